//! Measures of calls, whose sum over all marks never rises in expectation.
//!
//! The sum is never negative, so it converges, and an annotated pair with a branch in which it falls steps finitely
//! often. If its expectation falls, the start term's sum bounds the expected number of those steps.

use foldhash::HashMap;
use nestrel_proof::term::{Substitution, Term};
use nestrel_proof::{Effort, Halt, require};
use num_rational::BigRational;
use num_traits::{One, Signed};

use super::{AnnotatedPair, CallProblem};
use crate::ptrs::kernel::interpretation::{Descent, Interpretation};
use crate::ptrs::kernel::{Claim, Evidence, rules};
use crate::trs::kernel::pairs::Rewriting;

/// The reduction pair processor. A step below other marks changes their values too, so a usable rule must not rise
/// in expectation, and a fall of its annotated pair holds only in a branch in which the rule does not rise.
pub(super) fn by_interpretation(
    problem: &CallProblem,
    interpretation: &Interpretation,
    effort: &Effort,
) -> Result<(CallProblem, Evidence), Halt> {
    let rules = usable_descents(problem, interpretation, effort)?;
    let rest = settle(problem, |adp| {
        let as_pair = descent(adp, interpretation, effort)?;
        // Below another mark the step is also one of the rule, whose rise in that branch could outweigh the fall.
        let as_rule = rules[adp.rule].as_ref().filter(|_| problem.is_nested);
        let falls_in =
            |branch| as_pair.falls_in(branch) && as_rule.is_none_or(|rule| rule.branches[branch].is_some());
        Ok(match problem.system.claim {
            Claim::Finite => (0..adp.branches.len()).any(falls_in),
            Claim::Bounded => as_pair.expected.is_positive(),
            Claim::Confined => false,
        })
    })?;
    Ok((rest, Evidence::UsableRules(rules.iter().map(Option::is_some).collect())))
}

/// Validates the interpretation, and gives the descent of each rule that is usable under it.
pub(super) fn usable_descents(
    problem: &CallProblem,
    interpretation: &Interpretation,
    effort: &Effort,
) -> Result<Vec<Option<Descent>>, Halt> {
    interpretation.validate(&problem.system.signature, effort)?;
    let is_usable =
        problem.usable_rules(&|symbol, argument| interpretation.depends_on(symbol, argument), effort)?;
    // No usable rule may raise the expectation, since its steps change the values of the marks above.
    let rules = problem.system.rules.iter().zip(&is_usable);
    rules
        .map(|(rule, is_usable)| is_usable.then(|| rules::descent(rule, interpretation, effort)).transpose())
        .collect()
}

pub(crate) fn descent(
    adp: &AnnotatedPair,
    interpretation: &Interpretation,
    effort: &Effort,
) -> Result<Descent, Halt> {
    let mut branches = Vec::new();
    for (chance, calls) in &adp.branches {
        let mut sum = interpretation.zero();
        calls.iter().try_for_each(|call| {
            sum.add(&interpretation.value(call, effort)?, &BigRational::one(), effort)
        })?;
        branches.push((chance, sum));
    }
    Descent::of(&interpretation.value(&adp.lhs, effort)?, &branches, effort)?
        .ok_or_else(|| Halt::invalid("an annotated pair's expectation may rise"))
}

/// The distinct calls, if all are ground and have normal arguments. Then no step changes one, and the problem is a
/// branching decision process of finitely many types. (Etessami, Stewart, Yannakakis, Greatest Fixed Points of
/// Probabilistic Min/Max Polynomial Equations, and Reachability for Branching Markov Decision Processes, 2018.)
pub(crate) fn types(problem: &CallProblem, effort: &Effort) -> Result<Option<Types>, Halt> {
    let (pairs, mut types) = (problem.pairs(), Types::default());
    let rewriting = Rewriting::of(&pairs, effort)?;
    for pair in &pairs.pairs {
        // A call is a type only if it has one instance, which no step changes.
        if !pair.rhs.is_ground() || rewriting.cap_below_root(&rewriting.renamed(pair))? != pair.rhs {
            return Ok(None);
        }
        if *types.numbers.entry(pair.rhs.clone()).or_insert(types.calls.len()) == types.calls.len() {
            types.calls.push(pair.rhs.clone());
        }
    }
    Ok(Some(types))
}

#[derive(Default)]
pub(crate) struct Types {
    pub(crate) calls: Vec<Term>,
    pub(crate) numbers: HashMap<Term, usize>,
}

impl Types {
    /// Those that the annotated pair applies to. Any other mark is one of the start term, and fires once.
    pub(crate) fn matched_by(&self, adp: &AnnotatedPair, effort: &Effort) -> Result<Vec<usize>, Halt> {
        effort.spend(self.calls.len() * (1 + adp.lhs.size() / 8))?;
        Ok((0..self.calls.len())
            .filter(|&index| Substitution::matching(&adp.lhs, &self.calls[index]).is_some())
            .collect())
    }
}

pub(crate) fn by_types(
    problem: &CallProblem,
    weights: &[u64],
    effort: &Effort,
) -> Result<(CallProblem, Evidence), Halt> {
    let types =
        types(problem, effort)?.ok_or_else(|| Halt::invalid("a call is not ground, or may be rewritten"))?;
    require!(weights.len() == types.calls.len(), "there is not one weight for each call");
    let weight = |index: usize| BigRational::from_integer(weights[index].into());
    let rest = settle(problem, |adp| {
        effort.spend(adp.branches.iter().map(|(chance, _)| chance.denom().bits() as usize).sum())?;
        let sum = |calls: &[Term]| calls.iter().map(|call| weight(types.numbers[call])).sum::<BigRational>();
        let expected: BigRational = adp.branches.iter().map(|(chance, calls)| chance * sum(calls)).sum();
        let Some(least) = types.matched_by(adp, effort)?.into_iter().min_by_key(|&index| weights[index])
        else {
            return Ok(true);
        };
        // The sum must not rise for any type that the annotated pair applies to, and the lightest is the hardest.
        require!(weight(least) >= expected, "an annotated pair's expectation rises");
        Ok(match problem.system.claim {
            Claim::Finite => adp.branches.iter().any(|(_, calls)| weight(least) > sum(calls)),
            Claim::Bounded => weight(least) > expected,
            Claim::Confined => false,
        })
    })?;
    Ok((rest, Evidence::GroundCalls(types.calls)))
}

/// An annotated pair whose steps are bounded keeps its calls, since they may still be large.
fn settle(
    problem: &CallProblem,
    falls: impl Fn(&AnnotatedPair) -> Result<bool, Halt>,
) -> Result<CallProblem, Halt> {
    let mut adps = Vec::new();
    for adp in &problem.adps {
        match (falls(adp)?, problem.system.claim) {
            (true, Claim::Finite) => {}
            (falls, _) => adps.push(AnnotatedPair { counts: adp.counts && !falls, ..adp.clone() }),
        }
    }
    Ok(problem.with_adps(adps))
}
