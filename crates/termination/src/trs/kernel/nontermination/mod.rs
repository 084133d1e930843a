//! Disproofs. Each is replayed on the problem as it was asked.

pub(crate) mod encoded;
mod future;
pub(crate) mod loops;
pub(crate) mod patterns;
pub(crate) mod powers;
pub(crate) mod recurrent_pairs;
pub(crate) mod recursion;
#[cfg(test)]
mod tests;

pub(crate) use loops::{Loop, Rewrite};
use nestrel_proof::term::Rule;
use nestrel_proof::{Effort, Halt, require};
pub(crate) use patterns::Pattern;
use serde::{Deserialize, Serialize};

use crate::trs::kernel::Evidence;
use crate::trs::kernel::variants::equational;
use crate::trs::{ProblemData, Strategy};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Step {
    Loop(Loop),
    Pattern(Pattern),
    /// Of the rules [with the equations](with_equations).
    LoopModulo(Loop),
    Recursion(recursion::Recursion),
    RecurrentPair(recurrent_pairs::RecurrentPair),
    EncodedLoop(encoded::EncodedLoop),
}

impl From<Step> for super::Step {
    fn from(step: Step) -> Self {
        Self::Nontermination(step)
    }
}

pub(crate) fn check(problem: &ProblemData, step: &Step, effort: &Effort) -> Result<Evidence, Halt> {
    // What is replayed must be a sequence of the problem: nothing that the replay ignores may forbid a step or a start
    // term.
    require!(is_in_reach(problem), "no disproof is known for such a problem");
    match step {
        Step::Loop(found) => loops::replay(problem, found, effort).map(Evidence::Loop),
        Step::Pattern(pattern) => patterns::check(problem, pattern, effort).map(Evidence::LemmaEnds),
        Step::LoopModulo(found) => {
            // It is not settled whether equations apply in frozen arguments, so neither reading is refuted.
            require!(
                problem.frozen.is_empty(),
                "no disproof with equations is known beside frozen arguments"
            );
            loops::replay(&with_equations(problem), found, effort).map(Evidence::Loop)
        }
        Step::Recursion(found) => recursion::replay(problem, found, effort).map(Evidence::Recursion),
        Step::EncodedLoop(found) => encoded::replay(problem, found, effort).map(Evidence::Loop),
        Step::RecurrentPair(pair) => {
            recurrent_pairs::check(problem, pair, effort).map(Evidence::RecurrentPair)
        }
    }
}

/// The problem with its equations as weak rules, after its own.
pub(crate) fn with_equations(problem: &ProblemData) -> ProblemData {
    let rules = problem.rules.iter().cloned().chain(equational::equations(problem)).collect();
    ProblemData { rules, theories: Default::default(), equations: Vec::new(), ..problem.clone() }
}

/// Without a strategy, equations and conditional rules only add steps. Under one they can forbid some.
pub(crate) fn is_in_reach(problem: &ProblemData) -> bool {
    let is_plain = problem.conditions.is_empty() && !problem.has_equations();
    (problem.strategy == Strategy::Full || is_plain)
        && problem.unknown.is_empty()
        && problem.start_terms.is_none()
}

fn unconditional(problem: &ProblemData, index: usize) -> Result<&Rule, Halt> {
    // A matching left side makes a step only if the rule has no condition.
    require!(problem.conditions_of(index).is_empty(), "rule {index} has a condition");
    problem.rules.get(index).ok_or_else(|| Halt::invalid(format!("there is no rule {index}")))
}
