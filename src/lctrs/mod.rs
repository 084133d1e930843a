//! Logically constrained rewriting: equivalence, termination, confluence and sufficient completeness.

mod explain;
pub(crate) mod input;
pub(crate) mod kernel;
pub(crate) mod logic;
pub(crate) mod problem;
pub(crate) mod search;
pub(crate) mod system;

use std::sync::Arc;

use crate::proof::{Conclusion, Effort, Engine, Halt, Page};
pub use input::{Builder, TermId};
use kernel::{Goal, Step};
use problem::Statement;
pub use problem::{Problem, Property};

pub(crate) struct Constrained;

impl Engine for Constrained {
    const NAME: &'static str = "constrained";

    type Problem = Statement;
    type Goal = Goal;
    type Step = Step;

    fn root(problem: &Arc<Statement>) -> Result<Goal, Halt> {
        kernel::root(problem)
    }

    fn apply(goal: &Goal, step: &Step, effort: &Effort) -> Result<Conclusion<Goal>, Halt> {
        kernel::apply(goal, step, effort)
    }

    fn footprint(goal: &Goal) -> usize {
        match goal {
            Goal::Input(_) => 0,
            Goal::Equation(equation) => 16 * equation.system.size(),
            Goal::Transitions(transitions) => 64 * transitions.size(),
        }
    }

    fn describe(goal: &Goal, page: &mut Page) {
        explain::describe(goal, page);
    }

    fn explain(goal: &Goal, step: &Step, subgoals: &[&Goal], page: &mut Page) {
        explain::explain(goal, step, subgoals, page);
    }

    fn counterexample(goal: &Goal, step: &Step) -> Vec<(String, String)> {
        explain::counterexample(goal, step)
    }
}
