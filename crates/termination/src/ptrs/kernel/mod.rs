//! The trusted part of the probabilistic prover: goals, steps, and the check of each step.
//!
//! A *scheduler* chooses each redex and rule, knowing the whole past. Every claim is about all schedulers. A proving
//! step only has to be sound, and a disproof is one step that is replayed on the problem itself.

pub(super) mod calls;
pub(super) mod families;
mod flow;
mod goal;
pub(super) mod interpretation;
mod opacity;
pub(super) mod rules;
#[cfg(test)]
mod tests;
pub(super) mod walks;

use std::sync::Arc;

pub(crate) use goal::{Claim, Goal, RandomRule, System};
use nestrel_proof::term::Term;
use nestrel_proof::{Accepted, Conclusion, Effort, Halt, require};
use serde::{Deserialize, Serialize};

use crate::trs::{self, ProblemData, Property};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Entry,
    Rules(rules::Step),
    Calls(calls::Step),
    /// A step of the termination prover, on one of its own goals.
    Plain(trs::kernel::Step),
    Walk(walks::Walk),
    Family(families::Family),
}

/// What the kernel works out in checking a step, beyond its subgoals.
pub enum Evidence {
    /// The goal, the step and the subgoals say it all.
    None,
    /// How each rule falls under an interpretation.
    Descents(Vec<interpretation::Descent>),
    /// For each symbol, whether it may lead to a coin.
    RandomSymbols(Vec<bool>),
    /// The sorted edges of the dependency graph.
    Edges(Vec<(u32, u32)>),
    /// For each rule, whether it is usable.
    UsableRules(Vec<bool>),
    /// The distinct ground calls, in the order of their weights.
    GroundCalls(Vec<Term>),
    Replacements(Vec<calls::AnnotatedPair>),
    /// That of a step of the termination prover.
    Plain(trs::kernel::Evidence),
    Walk(walks::ReplayedWalk),
    Family(Box<families::ReplayedFamily>),
}

/// The subgoals of a proving step, and its evidence.
type Reduction = (Vec<Goal>, Evidence);

pub(super) fn root(problem: &Arc<ProblemData>) -> Result<Goal, Halt> {
    problem.validate()?;
    require!(problem.property != Property::Termination, "the problem asks for certain termination");
    Ok(Goal::Input(problem.clone()))
}

pub(super) fn apply(goal: &Goal, step: &Step, effort: &Effort) -> Result<Accepted<Goal, Evidence>, Halt> {
    let (mut subgoals, evidence) = match (goal, step) {
        (Goal::Input(problem), Step::Entry) => (vec![Goal::Rules(System::of(problem)?)], Evidence::None),
        (Goal::Input(problem), Step::Walk(walk)) => {
            return Ok(Accepted::refuted(Evidence::Walk(walks::check(problem, walk, effort)?)));
        }
        (Goal::Input(problem), Step::Family(family)) => {
            return Ok(Accepted::refuted(Evidence::Family(families::check(problem, family, effort)?.into())));
        }
        (Goal::Rules(system), Step::Rules(step)) => rules::apply(system, step, effort)?,
        (Goal::Calls(problem), Step::Calls(step)) => calls::apply(problem, step, effort)?,
        (Goal::Plain(goal), Step::Plain(step)) => {
            let Accepted { conclusion, evidence } = trs::kernel::apply(goal, step, effort)?;
            // Certain termination implies the claim, but its failure does not refute it.
            let Conclusion::Reduced(goals) = conclusion else {
                return Err(Halt::invalid("an infinite sequence may have probability 0"));
            };
            (goals.into_iter().map(Goal::Plain).collect(), Evidence::Plain(evidence))
        }
        _ => return Err(Halt::invalid("the step is for another sort of goal")),
    };
    subgoals.retain(|subgoal| !subgoal.is_trivial());
    Ok(Accepted::reduced(subgoals, evidence))
}
