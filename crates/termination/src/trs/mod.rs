//! Rewrite systems, with or without probabilities, and the prover of their termination.

mod builder;
pub(crate) mod chances;
mod comparison;
pub(crate) mod explain;
pub(crate) mod kernel;
mod problem;
pub(crate) mod search;
#[cfg(test)]
pub(crate) mod testing;
mod validation;

use std::sync::Arc;

pub(crate) use builder::check_depth;
pub use builder::{Builder, RuleId, SymbolId, TermId};
use kernel::{Evidence, Goal, Step};
use nestrel_base::{Context, Result};
use nestrel_proof::evidence::Item;
use nestrel_proof::term::Term;
use nestrel_proof::{Accepted, CpfVersion, Effort, Engine, Halt, Page, Proof, require};
use nestrel_proof::{Options, Outcome};
pub(crate) use problem::{Condition, ProblemData};
pub use problem::{Problem, Property, Strategy, Theory};

impl Problem {
    /// Proves or disproves the property. When the deadline passes the answer is MAYBE; cancellation is an error.
    pub fn prove(&self, options: &Options, context: &Context) -> Result<Outcome> {
        match self.property() {
            Property::Termination if options.certifiable => nestrel_proof::prove(
                self.0.clone(),
                search::certifiable::techniques(&self.0),
                options,
                context,
            ),
            Property::Termination => {
                nestrel_proof::prove(self.0.clone(), search::techniques(), options, context)
            }
            _ => nestrel_proof::prove(self.0.clone(), crate::ptrs::search::techniques(), options, context),
        }
    }
}

/// The prover for term and string rewriting.
pub struct Termination;

impl Engine for Termination {
    const NAME: &'static str = "termination";
    const HAS_CPF: bool = true;

    type Problem = ProblemData;
    type Goal = Goal;
    type Step = Step;
    type Record = Step;
    type Evidence = Evidence;

    fn root(problem: &Arc<ProblemData>) -> Result<Goal, Halt> {
        problem.validate()?;
        require!(problem.property == Property::Termination, "the problem asks for more than termination");
        Ok(Goal::Input(problem.clone()))
    }

    fn apply(goal: &Goal, step: &Step, effort: &Effort) -> Result<Accepted<Goal, Evidence>, Halt> {
        // An unknown part may add steps or forbid some, so no step can speak of such a problem.
        let is_understood = !matches!(goal, Goal::Input(problem) if !problem.unknown.is_empty());
        require!(is_understood, "the problem has a part that is not understood");
        kernel::apply(goal, step, effort)
    }

    fn record(_: &Goal, step: &Step, _: &Self::Evidence) -> Step {
        step.clone()
    }

    fn resolve(_: &Goal, step: Step, _: &Effort) -> Result<Step, Halt> {
        Ok(step)
    }

    fn depth(problem: &ProblemData) -> usize {
        problem.terms().map(Term::depth).max().unwrap_or(0)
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

    fn cpf(proof: &Proof<Self>, version: CpfVersion, context: &Context) -> Result<String> {
        explain::cpf::write(proof, version, context)
    }
}
