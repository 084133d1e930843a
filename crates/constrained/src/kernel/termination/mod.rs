//! Termination of transitions between locations, which are constrained dependency pairs on values.

mod division;
mod inlining;
pub mod pairs;
pub mod recurrence;
pub mod summaries;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use nestrel_proof::math::graph::{self, Graph};
use nestrel_proof::{Effort, Halt, require, require_room};
use serde::{Deserialize, Serialize};

use super::simplification::rules::chained;
use super::smt::{Arithmetic, Smt};
use crate::system::Rule;
use crate::terms::{Declaration, Expr, Op, Signature, Sort, Symbol};

const MAX_UNROLLED: usize = 2000;

/// The claim that no sequence of these rules at the root is infinite.
#[derive(Clone, Debug)]
pub struct Transitions {
    pub signature: Arc<Signature>,
    /// Each leads from a location applied to its first variables, to a location applied to terms without calls.
    pub rules: Vec<Rule>,
    /// If given, only the sequences count that these rules reach from this location.
    pub context: Option<(Symbol, Arc<[Rule]>)>,
}

/// A term over each location's arguments.
pub(crate) type ByLocation = BTreeMap<Symbol, Expr>;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Step {
    /// An infinite sequence ends up in one component of the locations' graph.
    Graph,
    /// Formulas that the context keeps true join the guards.
    Invariants(ByLocation),
    /// The measure never rises. So either the `falling` rules are taken finitely often, or it becomes negative for good,
    /// and then the `bounded` ones are not taken.
    Ranking { measures: ByLocation, falling: BTreeSet<usize>, bounded: BTreeSet<usize> },
    /// Each rule becomes a location, from which the rules lead that can follow it.
    Unroll,
}

/// A set of transitions that a step leaves. Each of its components that has a cycle is a subgoal.
#[derive(Clone, Debug)]
pub struct Branch {
    /// For each of their locations, the most components that a sequence from there can pass on to.
    pub heights: BTreeMap<Symbol, usize>,
    /// How many of the step's subgoals are its components. They follow those of the earlier branches.
    pub subgoals: usize,
}

impl From<Step> for super::Step {
    fn from(step: Step) -> Self {
        Self::Termination(step)
    }
}

pub fn ends(rule: &Rule) -> [Symbol; 2] {
    [&rule.lhs, &rule.rhs].map(|side| side.as_call().expect("both sides are locations"))
}

/// The terms of a rule's two locations, over the rule's variables.
pub(crate) fn before_and_after(terms: &ByLocation, rule: &Rule, otherwise: &Expr) -> [Expr; 2] {
    [&rule.lhs, &rule.rhs].map(|side| {
        side.as_call()
            .and_then(|location| terms.get(&location))
            .unwrap_or(otherwise)
            .substitute(side.arguments())
    })
}

impl Transitions {
    pub fn size(&self) -> usize {
        self.rules.iter().map(Rule::size).sum()
    }

    pub(crate) fn with_rules(&self, rules: impl IntoIterator<Item = Rule>) -> Self {
        Self {
            signature: self.signature.clone(),
            rules: rules.into_iter().collect(),
            context: self.context.clone(),
        }
    }

    /// The names of a location's arguments.
    pub(crate) fn parameters(&self, location: Symbol) -> Vec<Arc<str>> {
        let count = self.signature.symbols[location].arguments.len();
        let mut rules = self.rules.iter().chain(self.context.iter().flat_map(|(_, rules)| &**rules));
        match rules.find(|rule| ends(rule)[0] == location) {
            Some(rule) => rule.names[..count].to_vec(),
            None => (0..count).map(|index| format!("v{index}").into()).collect(),
        }
    }

    /// For each location, the number of its strongly connected component. No rule leads to a higher number.
    fn component_numbers(&self) -> Vec<usize> {
        graph::component_numbers(&Graph::from_edges(
            self.rules.iter().map(ends).map(|[from, to]| (from as u32, to as u32)),
        ))
    }

    fn heights(&self) -> BTreeMap<Symbol, usize> {
        let numbers = self.component_numbers();
        let mut edges: Vec<_> =
            self.rules.iter().map(|rule| ends(rule).map(|location| numbers[location])).collect();
        edges.sort_unstable();
        let mut heights = vec![0; numbers.len()];
        for [from, to] in edges.into_iter().filter(|[from, to]| from != to) {
            heights[from] = heights[from].max(heights[to] + 1);
        }
        self.rules.iter().flat_map(ends).map(|location| (location, heights[numbers[location]])).collect()
    }

    /// The strongly connected components that have a cycle, in the order of their first rules.
    pub(crate) fn components(&self) -> Vec<Self> {
        let numbers = self.component_numbers();
        let (mut components, mut places) = (Vec::<Self>::new(), BTreeMap::new());
        for rule in &self.rules {
            let [from, to] = ends(rule).map(|location| numbers[location]);
            if from == to {
                let place = *places.entry(from).or_insert(components.len());
                components.resize_with(places.len(), || self.with_rules([]));
                components[place].rules.push(rule.clone());
            }
        }
        components
    }

    fn admits(&self, terms: &ByLocation, sort: &Sort, effort: &Effort) -> Result<(), Halt> {
        for (&location, term) in terms {
            effort.spend(term.size())?;
            let fits = self
                .signature
                .symbols
                .get(location)
                .is_some_and(|declaration| self.signature.admits(term, &declaration.arguments));
            // The term must be a function of the state alone, and a call may have several results or none.
            require!(fits && term.sort() == sort && !term.has_call(), "a term does not fit its location");
        }
        Ok(())
    }

    /// Adds each formula to the guard of its rule, and drops the rules whose guards are then unsatisfiable.
    fn strengthened<'a>(
        &self,
        rules: impl Iterator<Item = (&'a Rule, Expr)>,
        effort: &Effort,
    ) -> Result<Self, Halt> {
        let (mut smt, mut kept) = (Smt::new(&self.signature, Arithmetic::Linear, effort), Vec::new());
        for (rule, formula) in rules {
            effort.spend(rule.size())?;
            let guard = Expr::all(rule.guard.conjuncts().into_iter().chain(formula.conjuncts()));
            // A rule goes only on Z3's proof that it never applies.
            if guard == rule.guard || !smt.shows(std::slice::from_ref(&guard), &Expr::truth(false))? {
                kept.push(Rule { guard, ..rule.clone() });
            }
        }
        require_room!(kept.iter().all(Rule::is_within_limits), "a guard grows too large");
        Ok(self.with_rules(kept))
    }
}

pub fn apply(
    goal: &Transitions,
    step: &Step,
    effort: &Effort,
) -> Result<(Vec<Transitions>, Vec<Branch>), Halt> {
    effort.spend(goal.size() + goal.signature.symbols.len())?;
    let rest = match step {
        Step::Graph => vec![goal.clone()],
        Step::Invariants(invariants) => vec![add_invariants(goal, invariants, effort)?],
        Step::Ranking { measures, falling, bounded } => rank(goal, measures, falling, bounded, effort)?,
        Step::Unroll => vec![unroll(goal, effort)?],
    };
    let (mut subgoals, mut branches) = (Vec::new(), Vec::new());
    for transitions in rest {
        // An infinite sequence ends up within one component.
        let components = transitions.components();
        branches.push(Branch { heights: transitions.heights(), subgoals: components.len() });
        subgoals.extend(components);
    }
    Ok((subgoals, branches))
}

fn add_invariants(goal: &Transitions, invariants: &ByLocation, effort: &Effort) -> Result<Transitions, Halt> {
    let (start, context) =
        goal.context.as_ref().ok_or_else(|| Halt::invalid("sequences may start anywhere"))?;
    goal.admits(invariants, &Sort::Bool, effort)?;
    // Initiation: a run may start from any values.
    require!(!invariants.contains_key(start), "the entry point has an invariant");
    let (mut smt, truth) = (Smt::new(&goal.signature, Arithmetic::Exact, effort), Expr::truth(true));
    for rule in &**context {
        let [before, after] = before_and_after(invariants, rule, &truth);
        effort.spend(rule.size() + before.size() + after.size())?;
        let facts = [before.conjuncts(), rule.guard.conjuncts()].concat();
        let new = Expr::all(after.conjuncts().into_iter().filter(|conjunct| !facts.contains(conjunct)));
        // Consecution, for every rule that can lead to the goal and not only for its members.
        require!(smt.shows(&facts, &new)?, "a rule may break an invariant");
    }
    let rules =
        goal.rules.iter().map(|rule| (rule, invariants.get(&ends(rule)[0]).unwrap_or(&truth).clone()));
    Ok(Transitions { context: None, ..goal.strengthened(rules, effort)? })
}

fn rank(
    goal: &Transitions,
    measures: &ByLocation,
    falling: &BTreeSet<usize>,
    bounded: &BTreeSet<usize>,
    effort: &Effort,
) -> Result<Vec<Transitions>, Halt> {
    goal.admits(measures, &Sort::Int, effort)?;
    require!(falling.union(bounded).all(|&index| index < goal.rules.len()), "a transition does not exist");
    let (mut smt, zero) = (Smt::new(&goal.signature, Arithmetic::Exact, effort), Expr::integer(0));
    let (mut staying, mut negative) = (Vec::new(), Vec::new());
    for (index, rule) in goal.rules.iter().enumerate() {
        let ([before, after], guard) = (before_and_after(measures, rule, &zero), rule.guard.conjuncts());
        effort.spend(before.size() + after.size())?;
        let (falls, is_bounded) = (falling.contains(&index), bounded.contains(&index));
        // Decrease: no rule raises the measure, and a falling one lowers it by 1 or more.
        require!(
            smt.shows(&guard, &after.plus(falls.into()).at_most(&before))?,
            "the measure may rise or stay in rule {index}"
        );
        // Boundedness: a bounded rule is not taken while the measure is negative.
        require!(
            !is_bounded || smt.shows(&guard, &zero.at_most(&before))?,
            "the measure may be negative in rule {index}"
        );
        staying.extend((!falls).then(|| rule.clone()));
        negative.extend((!is_bounded).then(|| (rule, before.with(Op::Less, &zero))));
    }
    // If each falling rule is bounded, it is taken finitely often. Otherwise the measure may stay negative for good.
    let negative =
        (!falling.is_subset(bounded)).then(|| goal.strengthened(negative.into_iter(), effort)).transpose()?;
    Ok([goal.with_rules(staying)].into_iter().chain(negative).collect())
}

fn unroll(goal: &Transitions, effort: &Effort) -> Result<Transitions, Halt> {
    let mut signature = (*goal.signature).clone();
    let (first, mut rules) = (signature.symbols.len(), Vec::new());
    for (index, rule) in goal.rules.iter().enumerate() {
        let source = &goal.signature.symbols[ends(rule)[0]];
        signature
            .symbols
            .push(Declaration { name: format!("{}.{}", source.name, index + 1).into(), ..source.clone() });
    }
    let mut smt = Smt::new(&goal.signature, Arithmetic::Linear, effort);
    for (from, rule) in goal.rules.iter().enumerate() {
        effort.spend(goal.rules.len())?;
        for (to, next) in goal.rules.iter().enumerate().filter(|(_, next)| ends(next)[0] == ends(rule)[1]) {
            effort.spend(20 * (rule.size() + next.size()))?;
            // The next rule's guard is looked at, but its step is not taken.
            let both = chained(rule, &Rule { rhs: next.lhs.clone(), ..next.clone() }, &goal.signature);
            require_room!(
                both.is_within_limits() && rules.len() < MAX_UNROLLED,
                "the unrolled rules are too large"
            );
            // Each two steps that may follow each other must get a rule, or a sequence would be lost.
            if !smt.shows(std::slice::from_ref(&both.guard), &Expr::truth(false))? {
                let [lhs, rhs] = [(from, &both.lhs), (to, &both.rhs)]
                    .map(|(index, side)| signature.apply(first + index, side.arguments().to_vec()));
                // Its two locations tell it apart.
                rules.push(Rule { lhs, rhs, label: Arc::default(), ..both });
            }
        }
    }
    Ok(Transitions { signature: Arc::new(signature), rules, context: None })
}
