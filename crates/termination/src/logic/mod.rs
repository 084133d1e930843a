//! Logic programs, and the prover of their termination.

mod explain;
pub(crate) mod kernel;
mod problem;
pub(crate) mod search;

use std::sync::Arc;

use kernel::{Evidence, Goal, Program, Step};
use nestrel_base::{Context, Result};
use nestrel_proof::evidence::Item;
use nestrel_proof::term::Term;
use nestrel_proof::{Accepted, Effort, Engine, Halt, Page, Proof};
use nestrel_proof::{Options, Outcome, Verdict, on_deep_stack_in};
pub use problem::Problem;
pub(crate) use problem::{Clause, EMPTY_LIST, LIST_CELL, ProblemData, Query, renumbered};

impl Problem {
    /// Proves or disproves termination. When the deadline passes the answer is MAYBE; cancellation is an error.
    pub fn prove(&self, options: &Options, context: &Context) -> Result<Outcome> {
        // The search may use up the time, so this comes first.
        let hindrance = on_deep_stack_in(context, || {
            Ok(explain::hindrance(&self.0, &Program::of(&self.0, &Effort::unlimited(context))))
        });
        let outcome = nestrel_proof::prove(self.0.clone(), search::techniques(), options, context)?;
        let hindrance = hindrance.ok().flatten().filter(|_| outcome.verdict() == Verdict::Maybe);
        Ok(outcome.with_remarks(hindrance.into_iter().collect()))
    }
}

/// The prover for logic programs.
pub struct Logic;

impl Engine for Logic {
    const NAME: &'static str = "logic";

    type Problem = ProblemData;
    type Goal = Goal;
    type Step = Step;
    type Record = Step;
    type Evidence = Evidence;

    fn root(problem: &Arc<ProblemData>) -> Result<Goal, Halt> {
        problem.validate().map(|()| Goal::Input(problem.clone()))
    }

    fn apply(goal: &Goal, step: &Step, effort: &Effort) -> Result<Accepted<Goal, Evidence>, Halt> {
        kernel::apply(goal, step, effort)
    }

    fn record(_: &Goal, step: &Step, _: &Self::Evidence) -> Step {
        step.clone()
    }

    fn resolve(_: &Goal, step: Step, _: &Effort) -> Result<Step, Halt> {
        Ok(step)
    }

    fn depth(problem: &ProblemData) -> usize {
        problem
            .clauses
            .iter()
            .flat_map(|clause| clause.body.iter().chain([&clause.head]))
            .map(Term::depth)
            .max()
            .unwrap_or(0)
    }

    fn footprint(goal: &Goal) -> usize {
        goal.footprint()
    }

    fn describe(goal: &Goal, page: &mut Page) {
        explain::describe(goal, page);
    }

    fn explain(goal: &Goal, step: &Step, evidence: &Evidence, subgoals: &[&Goal], page: &mut Page) {
        explain::explain(goal, step, evidence, subgoals, page);
    }

    fn items(proof: &Proof<Self>) -> Vec<Item> {
        explain::items(proof)
    }

    fn counterexample(_: &Goal, step: &Step, evidence: &Evidence) -> Vec<(String, String)> {
        explain::counterexample(step, evidence)
    }
}
