//! Replacing an annotated pair by more particular ones. (Kassing, Dollase, Giesl, A Complete Dependency Pair
//! Framework for Almost-Sure Innermost Termination of Probabilistic Term Rewriting, 2024.)
//!
//! None of these moves a scheduler's choice before a coin that it could have seen.

use nestrel_proof::math::over_common_denominator;
use nestrel_proof::term::{Rule, Substitution, Symbol, Term, unify};
use nestrel_proof::{Effort, Halt, require, require_room};
use serde::{Deserialize, Serialize};

use super::{AnnotatedPair, CallProblem};
use crate::ptrs::kernel::Evidence;
use crate::trs::Problem;
use crate::trs::kernel::pairs::Rewriting;

const MAX_NEW_SIZE: usize = 1 << 16;

/// A branch, and one of its calls.
pub(crate) type Site = (usize, usize);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Transformation {
    /// One instance for each call that may lead to the annotated pair. Only the start term's marks are left out.
    Instantiation,
    /// One instance for each way in which a call may go on. The steps that are left out have no children.
    ForwardInstantiation,
    /// One instance for each way in which a step may apply in the call or at its root, and a copy for all other
    /// instances, in which the call is a normal form.
    Overlap(Site),
    /// Takes a step in the call that must come before the call fires, and whose distribution is the same whichever
    /// rule is chosen. Tossing its coin early only tells the scheduler more.
    Rewriting(Site, Vec<usize>),
}

/// The transformations that keep a bound on the expected number of steps.
///
/// That number is a sum over lineages of marks, so it does not depend on whether two marks share a coin. Let each mark
/// take along a private copy of the run as it stands at the mark's birth, and follow that. This is a run in which no
/// calls nest, under a scheduler that tosses coins of its own, and every kind of step is as frequent in expectation. So
/// the calls may be taken not to nest.
///
/// After an overlap or a rewriting, each step of the old annotated pair is one of a new one with the same descendants.
/// The exceptions, also those of a forward instantiation, have no children, so they are at most a multiple of their
/// parents and of the start term's size.
pub(super) fn refine(
    problem: &CallProblem,
    index: usize,
    transformation: &Transformation,
    effort: &Effort,
) -> Result<(CallProblem, Evidence), Halt> {
    // It leaves out the start term's marks, whose descendants may take any number of steps.
    require!(!matches!(transformation, Transformation::Instantiation), "instantiation gives no bound");
    apply(&CallProblem { is_nested: false, ..problem.clone() }, index, transformation, effort)
}

pub(super) fn apply(
    problem: &CallProblem,
    index: usize,
    transformation: &Transformation,
    effort: &Effort,
) -> Result<(CallProblem, Evidence), Halt> {
    let new = replacements(problem, index, transformation, effort)?;
    let (before, after) = (&problem.adps[..index], &problem.adps[index + 1..]);
    let rest = problem.with_adps(before.iter().chain(&new).chain(after).cloned());
    Ok((rest, Evidence::Replacements(new)))
}

fn replacements(
    problem: &CallProblem,
    index: usize,
    transformation: &Transformation,
    effort: &Effort,
) -> Result<Vec<AnnotatedPair>, Halt> {
    let adp = problem.adps.get(index).ok_or_else(|| Halt::invalid("the annotated pair does not exist"))?;
    // The other transformations assume that the variables of a left side hold normal forms.
    let is_allowed = problem.system.is_innermost() || matches!(transformation, Transformation::Instantiation);
    require!(is_allowed, "the transformation needs innermost rewriting");
    let pairs = problem.pairs();
    effort.spend(pairs.pairs.len() + pairs.rules.len())?;
    let rewriting = Rewriting::of(&pairs, effort)?;
    let renamed = adp.mapped(|term| term.shifted(rewriting.variable_bound()));
    let transformer = Transformer { problem, rewriting, adp: renamed, effort };
    let new = match transformation {
        Transformation::Instantiation => transformer.instantiate(adp, &pairs.pairs),
        Transformation::ForwardInstantiation => transformer.instantiate_forwards(),
        Transformation::Overlap(site) => transformer.split(*site),
        Transformation::Rewriting(site, position) => transformer.rewrite(*site, position),
    }?;
    let size = new.iter().map(AnnotatedPair::size).sum();
    let is_shallow = new.iter().flat_map(|new| new.calls().chain([&new.lhs])).all(Term::is_within_limits);
    require_room!(size <= MAX_NEW_SIZE && is_shallow, "the new annotated pairs are too large");
    effort.spend(size)?;
    Ok(problem.with_adps(new.iter().map(AnnotatedPair::normalized)).adps)
}

struct Transformer<'a> {
    problem: &'a CallProblem,
    rewriting: Rewriting<'a>,
    /// It shares no variable with the problem.
    adp: AnnotatedPair,
    effort: &'a Effort<'a>,
}

impl AnnotatedPair {
    fn mapped(&self, image: impl Fn(&Term) -> Term) -> Self {
        let branches =
            self.branches.iter().map(|(chance, calls)| (chance.clone(), calls.iter().map(&image).collect()));
        Self { lhs: image(&self.lhs), branches: branches.collect(), ..*self }
    }

    fn normalized(&self) -> Self {
        let renamed = self.lhs.normalized();
        let renaming = Substitution::matching(&self.lhs, &renamed).expect("it is a variant");
        self.mapped(|term| renaming.apply(term))
    }

    pub(crate) fn call(&self, (branch, call): Site) -> Result<&Term, Halt> {
        let call = self.branches.get(branch).and_then(|(_, calls)| calls.get(call));
        call.ok_or_else(|| Halt::invalid("the call does not exist"))
    }
}

impl Transformer<'_> {
    fn instance(
        &self,
        adp: &AnnotatedPair,
        unifier: &Substitution,
        new: &mut Vec<AnnotatedPair>,
    ) -> Result<(), Halt> {
        self.effort.spend(adp.size())?;
        require_room!(new.len() * adp.size() <= MAX_NEW_SIZE, "there are too many new annotated pairs");
        new.push(adp.mapped(|term| unifier.apply(term)));
        Ok(())
    }

    fn instantiate(&self, adp: &AnnotatedPair, pairs: &[Rule]) -> Result<Vec<AnnotatedPair>, Halt> {
        let mut new = Vec::new();
        for earlier in pairs.iter().filter(|pair| pair.rhs.head() == adp.lhs.head()) {
            let earlier = self.rewriting.renamed(earlier);
            let cap = self.rewriting.cap_below_root(&earlier)?;
            if let Some(unifier) = self.rewriting.meet(&earlier.lhs, &cap, &adp.lhs)? {
                self.instance(adp, &unifier, &mut new)?;
            }
        }
        Ok(new)
    }

    fn instantiate_forwards(&self) -> Result<Vec<AnnotatedPair>, Halt> {
        let (adp, mut new) = (&self.adp, Vec::new());
        for call in adp.calls() {
            let cap = self.rewriting.cap_below_root(&adp.pair(call))?;
            for next in &self.problem.adps {
                if let Some(unifier) = self.rewriting.meet(&adp.lhs, &cap, &next.lhs)? {
                    self.instance(adp, &unifier, &mut new)?;
                }
            }
        }
        Ok(new)
    }

    /// The unifiers under which some step applies to a part of the call. The annotated pair's arguments stay normal.
    fn narrowings(&self, call: &Term) -> Result<Vec<Substitution>, Halt> {
        let rules = self.problem.system.rules.iter().map(|rule| &rule.lhs);
        let left_sides = rules.chain(self.problem.adps.iter().map(|adp| &adp.lhs));
        let mut unifiers = Vec::new();
        for subterm in call.subterms().filter(|subterm| subterm.symbol().is_some()) {
            self.effort.spend(1 + (self.problem.system.rules.len() + self.problem.adps.len()) / 16)?;
            for lhs in left_sides.clone().filter(|lhs| lhs.head() == subterm.head()) {
                unifiers.extend(self.rewriting.meet(&self.adp.lhs, subterm, lhs)?);
                require_room!(unifiers.len() <= Problem::MAX_BRANCHES, "the call has too many narrowings");
            }
        }
        Ok(unifiers)
    }

    fn split(&self, site: Site) -> Result<Vec<AnnotatedPair>, Halt> {
        let (adp, mut new) = (&self.adp, Vec::new());
        self.narrowings(adp.call(site)?)?
            .iter()
            .try_for_each(|unifier| self.instance(adp, unifier, &mut new))?;
        require_room!(
            new.iter().all(|new| new.lhs.size() <= MAX_NEW_SIZE),
            "the new annotated pairs are too large"
        );
        // The copy for all other instances keeps each call that can take a step in an instance which no new annotated
        // pair covers.
        let mut may_step = Vec::new();
        for call in adp.calls() {
            let mut is_uncovered = false;
            for unifier in self.narrowings(call)? {
                self.effort.spend(new.iter().map(|new| new.lhs.size()).sum())?;
                let lhs = unifier.apply(&adp.lhs);
                is_uncovered |= lhs.size() > MAX_NEW_SIZE
                    || new.iter().all(|new| Substitution::matching(&new.lhs, &lhs).is_none());
            }
            may_step.push(is_uncovered);
        }
        let mut may_step = may_step.into_iter();
        new.push(adp.retaining(|_| may_step.next() == Some(true)));
        Ok(new)
    }

    fn rewrite(&self, site: Site, position: &[usize]) -> Result<Vec<AnnotatedPair>, Halt> {
        // The step is taken as a rule's, so it must not be one that an annotated pair could take and make marks with.
        require!(!self.problem.is_nested, "an annotated pair may step below a mark");
        let (adp, call) = (&self.adp, self.adp.call(site)?);
        let redex = call.at(position).filter(|redex| redex.symbol().is_some() && !position.is_empty());
        let redex = redex.ok_or_else(|| Halt::invalid("the call has no such argument"))?;
        // The arguments of the redex are normal in every instance, so this step is the next in the redex.
        require!(
            self.rewriting.cap_below_root(&adp.pair(redex))? == *redex,
            "a step may come before this one"
        );
        let results = self.distribution(redex, redex.symbol().expect("it is no variable"))?;
        let (mut new, (chance, calls)) = (adp.clone(), &adp.branches[site.0]);
        require_room!(
            new.branches.len() + results.len() <= Problem::MAX_BRANCHES,
            "there are too many branches"
        );
        require_room!(calls.len() * results.len() <= MAX_NEW_SIZE, "the new annotated pairs are too large");
        let mut branches = Vec::new();
        for (share, result) in results {
            let (chance, mut calls) = (chance * share, calls.clone());
            self.effort.spend(calls.len() + position.len())?;
            calls[site.1] = call.replace(position, result).expect("the position exists");
            branches.push((chance, calls));
        }
        new.branches.splice(site.0..=site.0, branches);
        let bits = over_common_denominator(new.branches.iter().map(|(chance, _)| chance)).0.bits();
        require_room!(bits <= Problem::MAX_CHANCE_BITS, "the probabilities are too long");
        self.effort.spend(new.branches.len() * bits as usize)?;
        Ok(vec![new])
    }

    /// The results of a rule that matches, if every rule that unifies gives the same.
    fn distribution(
        &self,
        redex: &Term,
        root: Symbol,
    ) -> Result<Vec<(&num_rational::BigRational, Term)>, Halt> {
        let rules = self.problem.system.rules.iter().filter(|rule| rule.lhs.symbol() == Some(root));
        let matching = rules.clone().find_map(|rule| Some((rule, Substitution::matching(&rule.lhs, redex)?)));
        let (rule, matcher) = matching.ok_or_else(|| Halt::invalid("no rule matches"))?;
        let results: Vec<_> =
            rule.branches.iter().map(|(chance, rhs)| (chance, matcher.apply(rhs))).collect();
        require_room!(
            results.iter().all(|(_, result)| result.size() <= MAX_NEW_SIZE),
            "the results are too large"
        );
        for other in rules {
            self.effort.spend(other.size() + redex.size())?;
            // Any rule that applies to an instance must give the same distribution, or the scheduler would lose a
            // choice.
            let Some(unifier) = unify(redex, &other.lhs) else { continue };
            self.effort.spend(results.iter().map(|(_, result)| result.size()).sum())?;
            require!(other.branches.len() == results.len(), "the scheduler has a choice of rules");
            for ((chance, rhs), (first_chance, result)) in other.branches.iter().zip(&results) {
                let other_result = unifier.apply(rhs);
                require_room!(other_result.size() <= MAX_NEW_SIZE, "the results are too large");
                let is_same = chance == *first_chance && other_result == unifier.apply(result);
                require!(is_same, "the scheduler has a choice of rules");
            }
        }
        Ok(results)
    }
}
