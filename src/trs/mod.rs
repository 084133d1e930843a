//! Rewrite systems, with or without probabilities, and the prover of their termination.

mod builder;
pub(crate) mod chances;
mod comparison;
mod explain;
pub(crate) mod kernel;
mod problem;
pub(crate) mod search;
#[cfg(test)]
pub(crate) mod testing;
mod validation;

use std::sync::Arc;

use crate::proof::{Conclusion, Effort, Engine, Halt, Page, require};
pub(crate) use builder::check_depth;
pub use builder::{Builder, RuleId, SymbolId, TermId};
use kernel::{Goal, Step};
pub(crate) use problem::{Condition, Statement};
pub use problem::{Problem, Property, Strategy, Theory};

pub(crate) struct Termination;

impl Engine for Termination {
    const NAME: &'static str = "termination";

    type Problem = Statement;
    type Goal = Goal;
    type Step = Step;

    fn root(problem: &Arc<Statement>) -> Result<Goal, Halt> {
        problem.validate()?;
        require!(problem.property == Property::Termination, "the problem asks for more than termination");
        Ok(Goal::Input(problem.clone()))
    }

    fn apply(goal: &Goal, step: &Step, effort: &Effort) -> Result<Conclusion<Goal>, Halt> {
        let is_understood = !matches!(goal, Goal::Input(problem) if !problem.unknown.is_empty());
        require!(is_understood, "the problem has a part that is not understood");
        kernel::apply(goal, step, effort)
    }

    fn footprint(goal: &Goal) -> usize {
        goal.footprint()
    }

    fn describe(goal: &Goal, page: &mut Page) {
        explain::describe(goal, page);
    }

    fn explain(goal: &Goal, step: &Step, subgoals: &[&Goal], page: &mut Page) {
        explain::explain(goal, step, subgoals, page);
    }
}
