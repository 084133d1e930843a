//! Annotated dependency pairs, which the code abbreviates as `adp`. (Kassing, Giesl, The Annotated Dependency Pair
//! Framework for Almost-Sure Termination of Probabilistic Term Rewriting, 2024; with Spitzer, Dependency Pairs for
//! Expected Innermost Runtime Complexity and Strong Almost-Sure Termination of Probabilistic Term Rewriting, 2025.)
//!
//! Some defined symbols of a term carry a mark. A step at a marked symbol may be taken by an annotated pair, which
//! marks its calls in the result. Any step may be taken by a rule, which makes no mark. No mark is ever copied. So the
//! annotated pairs' steps form a finitely branching forest, in which a step's parent made its mark.
//!
//! If a forest is infinite, it has an infinite path. And if with positive probability the path ends up among certain
//! calls, then after some finite history one mark has infinitely many descendants through those calls alone, again
//! with positive probability. That is why calls may be dropped that no infinite path takes infinitely often.

pub(crate) mod confinement;
pub(crate) mod entry;
pub(crate) mod graph;
pub(crate) mod measure;
pub(crate) mod transform;
mod trimming;

use std::sync::Arc;

use foldhash::HashSet;
use nestrel_proof::term::{Rule, Symbol, Term};
use nestrel_proof::{Accepted, Conclusion, Effort, Halt, require};
use num_rational::BigRational;
use serde::{Deserialize, Serialize};

use super::interpretation::Interpretation;
use super::{Claim, Evidence, Goal, Reduction, System};
use crate::trs;
use crate::trs::kernel::pairs::Rewriting;
use crate::trs::kernel::{PairProblem, Step as PlainStep, pairs};

/// An instance of a rule, with the calls in each branch. The roots of these terms are marked copies.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AnnotatedPair {
    pub(crate) rule: usize,
    /// Its variables are numbered as they occur.
    pub(crate) lhs: Term,
    /// If calls nest, these belong to the rule's branches in their order.
    pub(crate) branches: Vec<(BigRational, Vec<Term>)>,
    /// If not, and it directly precedes one that counts, the expected number of its steps may be taken as bounded.
    pub(crate) counts: bool,
    /// Only for [`Claim::Confined`]: whether its call is a whole branch of the rule.
    pub(crate) is_tail: bool,
}

/// The system's claim, about the steps of the annotated pairs that count.
#[derive(Clone, Debug)]
pub struct CallProblem {
    pub(crate) system: System,
    /// Each has a call. The steps of one without are at most a multiple of the others'.
    pub(crate) adps: Vec<AnnotatedPair>,
    /// If not, the state is a multiset of marked terms: rules rewrite below their roots, and an annotated pair replaces
    /// one by its calls.
    pub(crate) is_nested: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Step {
    Graph,
    /// The graph, with each part [trimmed](trimming) to the rules that it needs.
    TrimmedGraph,
    Interpretation(Interpretation),
    /// A weight for each distinct call, in the order of their first occurrence.
    Types(Vec<u64>),
    /// An order or the subterm criterion, on the [pairs](CallProblem::pairs).
    Pairs(PlainStep),
    Plain,
    Transform(usize, transform::Transformation),
    /// A transformation [for a bound](transform::refine).
    Refine(usize, transform::Transformation),
    /// Shows that all chains are [confined](confinement::by_sizes).
    Sizes(Interpretation),
}

impl From<Step> for super::Step {
    fn from(step: Step) -> Self {
        Self::Calls(step)
    }
}

pub(crate) fn apply(problem: &CallProblem, step: &Step, effort: &Effort) -> Result<Reduction, Halt> {
    effort.spend(problem.size() + problem.system.size())?;
    let claim = problem.system.claim;
    match step {
        Step::Graph => {}
        // Expectations say nothing of a single chain, and which terms are inert depends on all rules.
        Step::Interpretation(_) | Step::Types(_) | Step::TrimmedGraph => {
            require!(claim != Claim::Confined, "the step confines no chain")
        }
        // These keep the infinite paths, which bounds no expectation.
        Step::Pairs(_) | Step::Plain | Step::Transform(..) => {
            require!(claim != Claim::Bounded, "the step gives no bound")
        }
        Step::Refine(..) => require!(claim == Claim::Bounded, "the claim is no bound"),
        Step::Sizes(_) => require!(claim == Claim::Confined, "the claim is not confinement"),
    }
    let (rest, evidence) = match step {
        Step::Graph | Step::TrimmedGraph => {
            let (parts, edges) = graph::split(problem, matches!(step, Step::TrimmedGraph), effort)?;
            return Ok((parts.into_iter().map(Goal::Calls).collect(), edges));
        }
        Step::Interpretation(interpretation) => measure::by_interpretation(problem, interpretation, effort)?,
        Step::Types(weights) => measure::by_types(problem, weights, effort)?,
        Step::Pairs(step) => remove_calls(problem, step, effort)?,
        Step::Plain => {
            return Ok((vec![Goal::Plain(trs::kernel::Goal::Pairs(problem.pairs()))], Evidence::None));
        }
        Step::Transform(adp, transformation) => transform::apply(problem, *adp, transformation, effort)?,
        Step::Refine(adp, transformation) => transform::refine(problem, *adp, transformation, effort)?,
        Step::Sizes(sizes) => return Ok((Vec::new(), confinement::by_sizes(problem, sizes, effort)?)),
    };
    Ok((vec![Goal::Calls(rest)], evidence))
}

/// A path of the forest is a chain of the pairs, and these two steps remove only pairs that no chain has infinitely
/// often.
fn remove_calls(
    problem: &CallProblem,
    step: &PlainStep,
    effort: &Effort,
) -> Result<(CallProblem, Evidence), Halt> {
    // A step that merely keeps some infinite chain, as narrowing does, says nothing of the paths of a given forest.
    let removes_pairs = matches!(step, PlainStep::Orders(_) | PlainStep::Pairs(pairs::Step::Subterm(_)));
    require!(removes_pairs, "the step is neither an order nor the subterm criterion");
    let goal = trs::kernel::Goal::Pairs(problem.pairs());
    let Accepted { conclusion, evidence } = trs::kernel::apply(&goal, step, effort)?;
    let kept: HashSet<_> = match conclusion {
        Conclusion::Reduced(mut goals) => match goals.pop() {
            Some(trs::kernel::Goal::Pairs(rest)) => rest.pairs.into_iter().collect(),
            _ => HashSet::default(),
        },
        Conclusion::Refuted => unreachable!("neither step refutes"),
    };
    let rest = problem.adps.iter().map(|adp| adp.retaining(|call| kept.contains(&adp.pair(call))));
    Ok((problem.with_adps(rest), Evidence::Plain(evidence)))
}

impl AnnotatedPair {
    pub(crate) fn calls(&self) -> impl Iterator<Item = &Term> + Clone {
        self.branches.iter().flat_map(|(_, calls)| calls)
    }

    pub(crate) fn pair(&self, call: &Term) -> Rule {
        Rule { lhs: self.lhs.clone(), rhs: call.clone(), is_weak: false }
    }

    /// `is_kept` sees the calls in order.
    fn retaining(&self, mut is_kept: impl FnMut(&Term) -> bool) -> Self {
        let mut adp = self.clone();
        adp.branches.iter_mut().for_each(|(_, calls)| calls.retain(&mut is_kept));
        adp
    }

    pub(crate) fn size(&self) -> usize {
        self.branches.len() + self.calls().map(|call| self.lhs.size() + call.size()).sum::<usize>()
    }
}

impl CallProblem {
    fn with_adps(&self, adps: impl IntoIterator<Item = AnnotatedPair>) -> Self {
        let mut seen = HashSet::default();
        let is_new = |adp: &AnnotatedPair| adp.calls().next().is_some() && seen.insert(adp.clone());
        Self { system: self.system.clone(), adps: adps.into_iter().filter(is_new).collect(), ..*self }
    }

    pub(crate) fn size(&self) -> usize {
        self.adps.iter().map(AnnotatedPair::size).sum()
    }

    /// A dependency pair for each call, in order, over all branches of all rules.
    pub(crate) fn pairs(&self) -> PairProblem {
        PairProblem {
            signature: self.system.signature.clone(),
            pairs: self.adps.iter().flat_map(|adp| adp.calls().map(|call| adp.pair(call))).collect(),
            rules: self.system.plain().collect(),
            normal_forms: self.system.normal_forms.clone(),
            frozen: Arc::default(),
            is_innermost: self.system.is_innermost(),
            is_minimal: false,
        }
    }

    /// Whether it is enough to start from one mark whose arguments are normal. A mark of any other start term fires
    /// once, with normal arguments, but their expected size may be infinite.
    pub(crate) fn starts_normal(&self) -> bool {
        self.system.is_innermost() && (self.system.claim != Claim::Bounded || self.system.is_basic)
    }

    /// For each rule, whether it may apply below a mark, in the arguments that the filter keeps.
    pub(crate) fn usable_rules(
        &self,
        filter_keeps: &dyn Fn(Symbol, usize) -> bool,
        effort: &Effort,
    ) -> Result<Vec<bool>, Halt> {
        // If the first arguments need not be normal, they may hold a redex of any rule.
        if !self.starts_normal() {
            return Ok(vec![true; self.system.rules.len()]);
        }
        let pairs = self.pairs();
        let is_called = Rewriting::of(&pairs, effort)?.called_rules(&pairs.pairs, filter_keeps)?;
        Ok(self.system.first_branches().map(|first| is_called[first]).collect())
    }
}
