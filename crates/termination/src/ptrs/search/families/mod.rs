//! Searches for families of terms with counters. A round starts with the coin of a recursive rule, and each branch is
//! then evaluated until the family, or a cost, occurs in it.

mod evaluation;
mod lemmas;
mod shapes;

use evaluation::{Evaluator, joined};
use nestrel_proof::term::Term;
use nestrel_proof::{Attempt, Effort, Halt, accepted};
use shapes::{Slot, distinct};

use super::{Technique, recursive_components};
use crate::ptrs::kernel::families::layers::{Affine, Layer, Layers};
use crate::ptrs::kernel::families::tree::{Node, Occurrence};
use crate::ptrs::kernel::families::{self, COST, Family, ROUND, Scheme};
use crate::ptrs::kernel::walks::Setting;
use crate::ptrs::kernel::{Claim, Goal};
use crate::trs::ProblemData;

/// How many layers the tree of a round may take off.
const MAX_START: usize = 4;
const MAX_COST_START: usize = 2;

struct Search<'a> {
    problem: &'a ProblemData,
    evaluator: Evaluator<'a>,
    /// The left sides of the recursive rules, and of those among them that toss a coin.
    recursive: &'a [Term],
    random: &'a [Term],
    bases: Vec<Term>,
}

pub(super) fn techniques() -> Vec<Technique> {
    vec![
        technique("walks-layers", 1, |search| search.walk()),
        technique("walks-quadrant", 2, |search| search.quadrant()),
        technique("walks-growth", 1, |search| search.growth()),
    ]
}

fn technique(name: &str, counters: usize, find: fn(&mut Search) -> Attempt<Family>) -> Technique {
    Technique::disproof(name, 30_000, 1.5, move |goal, problem, effort| match goal {
        Goal::Input(_) => Ok(each_context(problem, counters, find, effort)?.map(Into::into)),
        _ => Ok(None),
    })
}

fn each_context(
    problem: &ProblemData,
    counters: usize,
    find: fn(&mut Search) -> Attempt<Family>,
    effort: &Effort,
) -> Attempt<Family> {
    let Some(setting) = accepted(Setting::of(problem, effort))? else { return Ok(None) };
    let components = recursive_components(&setting.system);
    let rules = setting.system.rules.iter();
    let rules = rules.filter(|rule| rule.lhs.symbol().is_some_and(|root| components[root.index()].is_some()));
    let recursive = distinct(rules.clone().map(|rule| rule.lhs.clone()));
    let random = distinct(rules.filter(|rule| rule.branches.len() > 1).map(|rule| rule.lhs.clone()));
    for context in shapes::contexts(&setting).into_iter().filter(|_| !random.is_empty()) {
        effort.spend(setting.system.size())?;
        let layers = Vec::from_iter((0..counters).map(|counter| Layer { context: context.clone(), counter }));
        let layers = Layers::new(&setting, &layers, effort)?;
        let evaluator = Evaluator { layers: &layers, lemmas: Vec::new(), has_hypothesis: false };
        let bases = shapes::bases(&setting, &context);
        if let Some(family) =
            find(&mut Search { problem, evaluator, recursive: &recursive, random: &random, bases })?
        {
            return Ok(Some(family));
        }
    }
    Ok(None)
}

impl Search<'_> {
    fn slots(&self, terms: &[Term], takes_variables: bool) -> Result<Vec<Slot>, Halt> {
        let Layers { layers, effort, .. } = self.evaluator.layers;
        let slots = terms.iter().map(|term| Slot::all(term, &layers[0].context, takes_variables, effort));
        Ok(slots.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// The terms with a stack of layers in one of their slots.
    fn stacks(&self, terms: &[Term], takes_variables: bool) -> Result<Vec<Term>, Halt> {
        let (layers, slots) = (self.evaluator.layers, self.slots(terms, takes_variables)?);
        layers.effort.spend(20 * slots.len() * self.bases.len())?;
        Ok(distinct(slots.iter().flat_map(|slot| slot.stacks(layers, &self.bases))))
    }

    fn learn(&mut self) -> Result<(), Halt> {
        let mut wanted = self.stacks(self.recursive, false)?;
        wanted.retain(|lhs| self.evaluator.layers.layer_at(lhs).is_none());
        self.evaluator.learn(wanted)
    }

    fn walk(&mut self) -> Attempt<Family> {
        self.learn()?;
        self.first(self.stacks(self.random, true)?, &[])
    }

    fn quadrant(&self) -> Attempt<Family> {
        let (layers, mut terms) = (self.evaluator.layers, Vec::new());
        for lhs in self.random {
            let slots = self.slots(std::slice::from_ref(lhs), true)?;
            for (place, slot) in slots.iter().enumerate() {
                layers.effort.spend(30 * place * self.bases.len())?;
                for earlier in &slots[..place] {
                    terms.extend(self.bases.iter().map(|base| earlier.beside(slot, layers, base)));
                }
            }
        }
        self.first(distinct(terms), &[])
    }

    /// The cost is called by the round itself, or it stands around the round and waits for its result.
    fn growth(&mut self) -> Attempt<Family> {
        let layers = self.evaluator.layers;
        if layers.setting.system.claim != Claim::Bounded {
            return Ok(None);
        }
        let (mut costs, mut consumers) = (Vec::new(), Vec::new());
        for slot in self.slots(self.recursive, false)? {
            for term in slot.stacks(layers, &self.bases) {
                if let Some(cost) = self.cost(term)? {
                    consumers.push((slot, cost.clone()));
                    costs.push(cost);
                    break;
                }
            }
        }
        if costs.is_empty() {
            return Ok(None);
        }
        self.learn()?;
        let mut rounds = self.stacks(self.random, true)?;
        if let Some(family) = self.first(rounds.clone(), &costs)? {
            return Ok(Some(family));
        }
        rounds.extend(self.random.iter().map(|lhs| layers.power(0, lhs.clone())));
        for (slot, cost) in consumers {
            if let Some(family) =
                self.first(distinct(rounds.iter().map(|round| slot.filled(round))), &[cost])?
            {
                return Ok(Some(family));
            }
        }
        Ok(None)
    }

    fn first_steps(&self, term: &Term, start: usize) -> Result<Vec<(Node, Vec<Term>)>, Halt> {
        let layers = self.evaluator.layers;
        let root = accepted(layers.instance(term, &vec![Affine::shift(start); layers.counters]))?;
        root.map_or(Ok(Vec::new()), |root| self.evaluator.steps(&root))
    }

    fn cost(&self, term: Term) -> Attempt<Scheme> {
        let term = term.normalized();
        for start in 1..=MAX_COST_START {
            for (node, results) in self.first_steps(&term, start)? {
                let target = |leaf: &Term| self.evaluator.occurrences(leaf, &term, COST, start - 1);
                let children = results.iter().map(|result| self.evaluator.tree(result, &target));
                if let Some(tree) = joined(node, children.collect::<Result<_, _>>()?) {
                    return Ok(Some(Scheme { term, start, tree }));
                }
            }
        }
        Ok(None)
    }

    /// The first term that makes a round, with the lowest start that it allows. Without costs the round is a walk.
    fn first(&self, terms: Vec<Term>, costs: &[Scheme]) -> Attempt<Family> {
        for term in terms {
            if let Some(family) = self.round(&term, MAX_START, costs)? {
                let lower = (0..MAX_START).find_map(|start| self.round(&term, start, costs).transpose());
                return Ok(Some(lower.transpose()?.unwrap_or(family)));
            }
        }
        Ok(None)
    }

    /// A tree from this term to single occurrences of a scheme's term.
    fn tree_to(&self, term: &Term, pattern: &Term, of: usize) -> Attempt<Vec<Node>> {
        let highest = |all: Vec<Occurrence>| {
            Vec::from_iter(all.into_iter().max_by_key(|at| (at.counts[0].factor, at.counts[0].offset)))
        };
        self.evaluator.tree(term, &|leaf| Ok(self.evaluator.occurrences(leaf, pattern, of, 0)?.map(highest)))
    }

    fn round(&self, term: &Term, start: usize, costs: &[Scheme]) -> Attempt<Family> {
        for (node, results) in self.first_steps(term, start)? {
            let again = results.iter().map(|result| self.tree_to(result, term, ROUND));
            let again = again.collect::<Result<Vec<_>, _>>()?;
            let scheme = |children| {
                joined(node.clone(), children).map(|tree| Scheme { term: term.clone(), start, tree })
            };
            if costs.is_empty()
                && again.iter().all(Option::is_some)
                && let Some(family) = self.checked(Vec::from_iter(scheme(again.clone())))?
            {
                return Ok(Some(family));
            }
            for cost in costs.iter().filter(|_| again.iter().any(Option::is_some)) {
                let mut children = again.clone();
                for (child, result) in children.iter_mut().zip(&results).filter(|(child, _)| child.is_none())
                {
                    *child = self.tree_to(result, &cost.term, COST)?;
                }
                if let Some(family) =
                    self.checked(scheme(children).into_iter().chain([cost.clone()]).collect())?
                {
                    return Ok(Some(family));
                }
            }
        }
        Ok(None)
    }

    fn checked(&self, schemes: Vec<Scheme>) -> Attempt<Family> {
        let Evaluator { layers, lemmas, .. } = &self.evaluator;
        layers.effort.spend(20 * lemmas.len())?;
        let mut family = Family { layers: layers.layers.to_vec(), lemmas: lemmas.clone(), schemes };
        lemmas::prune(&mut family);
        Ok(accepted(families::check(self.problem, &family, layers.effort))?.map(|_| family))
    }
}
