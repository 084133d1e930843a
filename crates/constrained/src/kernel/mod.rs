//! The trusted part of the prover for constrained rewriting: goals, steps, and the check of each step.
//!
//! It asks Z3 whether formulas are unsatisfiable, and takes no other answer as a fact. A disproof is one step on the
//! problem itself.

pub(crate) mod confluence;
pub mod counterexample;
pub(crate) mod coverage;
pub mod evaluation;
pub mod implication;
pub mod induction;
pub mod lockstep;
pub mod simplification;
pub(crate) mod smt;
pub mod termination;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use induction::Equation;
use nestrel_proof::{Accepted, Effort, Halt, require};
use simplification::{Positions, Simplification};
use termination::summaries::{self, Summaries};
use termination::{Transitions, pairs};

use super::Property;
use super::problem::ProblemData;
use crate::system::Rule;
use crate::terms::{Expr, Value};

#[derive(Clone, Debug)]
pub enum Goal {
    Input(Arc<ProblemData>),
    Equation(Equation),
    Transitions(Transitions),
}

#[derive(Clone, Debug)]
pub enum Step {
    /// From the question of equivalence to each equation. Each has an instance, which shows that it says something.
    Equations {
        simplification: Simplification,
        instances: Vec<Vec<Expr>>,
    },
    /// From the question of termination to the dependency pairs.
    Pairs(Simplification),
    /// The same, with what is known of the results of nested calls.
    Summaries(Summaries, Simplification),
    Induction(induction::Lemmas),
    Lockstep(lockstep::Lockstep),
    Termination(termination::Step),
    Coverage,
    Orthogonality,
    /// The critical pairs are joinable, which leaves the termination of the dependency pairs.
    CriticalPairs(Simplification),
    Difference(counterexample::Difference),
    Peak(counterexample::Peak),
    Stuck(counterexample::Stuck),
    Recurrence(termination::recurrence::Recurrence),
}

/// What the check of a step has worked out.
pub enum Evidence {
    None,
    Simplified(Positions),
    Induction(induction::Cases),
    Lockstep(Vec<lockstep::Case>),
    Branches(Vec<termination::Branch>),
    /// The critical pairs whose guards may hold.
    CriticalPairs(Vec<Rule>),
    /// The values of an equation's two sides.
    Results([Value; 2]),
    /// A term, and two of its results.
    Peak(Expr, [Value; 2]),
    Recurrence(termination::recurrence::Replay),
}

pub fn root(problem: &Arc<ProblemData>) -> Result<Goal, Halt> {
    problem.validate()?;
    Ok(Goal::Input(problem.clone()))
}

pub fn apply(goal: &Goal, step: &Step, effort: &Effort) -> Result<Accepted<Goal, Evidence>, Halt> {
    match (goal, step) {
        (Goal::Input(problem), _) => on_input(problem, step, effort),
        (Goal::Equation(equation), Step::Induction(lemmas)) => {
            let (transitions, cases) = induction::check(equation, lemmas, effort)?;
            Ok(leaving(transitions, Evidence::Induction(cases)))
        }
        (Goal::Equation(equation), Step::Lockstep(step)) => {
            let (transitions, cases) = lockstep::check(equation, step, effort)?;
            Ok(leaving(transitions, Evidence::Lockstep(cases)))
        }
        (Goal::Transitions(transitions), Step::Termination(step)) => {
            let (components, branches) = termination::apply(transitions, step, effort)?;
            Ok(Accepted::reduced(
                components.into_iter().map(Goal::Transitions).collect(),
                Evidence::Branches(branches),
            ))
        }
        _ => Err(Halt::invalid("the step is for another sort of goal")),
    }
}

/// Accepts a step, with the termination of these transitions as its subgoal if there are any.
fn leaving(transitions: Transitions, evidence: Evidence) -> Accepted<Goal, Evidence> {
    Accepted::reduced(
        Vec::from_iter((!transitions.rules.is_empty()).then_some(Goal::Transitions(transitions))),
        evidence,
    )
}

fn on_input(problem: &ProblemData, step: &Step, effort: &Effort) -> Result<Accepted<Goal, Evidence>, Halt> {
    Ok(match (problem.property, step) {
        (Property::Equivalence, Step::Equations { simplification, instances }) => {
            // An equation without an instance would hold whatever its sides are.
            require!(
                problem.is_translation || instances.len() == problem.equations.len(),
                "an equation has no instance"
            );
            for (equation, values) in problem.equations.iter().zip(instances) {
                counterexample::instance(equation, values, &problem.signature, effort)?;
            }
            let (equations, positions) = Equation::all_of(problem, simplification, effort)?;
            Accepted::reduced(
                equations.into_iter().map(Goal::Equation).collect(),
                Evidence::Simplified(positions),
            )
        }
        (Property::Equivalence, Step::Difference(found)) => {
            Accepted::refuted(Evidence::Results(found.replay(problem, effort)?))
        }
        (Property::Termination, Step::Pairs(simplification)) => {
            let (transitions, positions) = pairs::of(problem, problem.entry_point, simplification, effort)?;
            leaving(transitions, Evidence::Simplified(positions))
        }
        (Property::Termination, Step::Summaries(known, simplification)) => {
            summaries::check(problem, known, effort)?;
            let (transitions, positions) = pairs::summarised(problem, None, known, simplification, effort)?;
            leaving(transitions, Evidence::Simplified(positions))
        }
        (Property::Termination, Step::Recurrence(found)) => {
            Accepted::refuted(Evidence::Recurrence(found.replay(problem, effort)?))
        }
        (Property::Completeness, Step::Coverage) => {
            coverage::check_complete(&problem.system(), effort)?;
            Accepted::reduced(Vec::new(), Evidence::None)
        }
        (Property::Completeness, Step::Stuck(found)) => {
            found.replay(problem, effort)?;
            Accepted::refuted(Evidence::None)
        }
        (Property::Confluence, Step::Orthogonality) => {
            Accepted::reduced(Vec::new(), Evidence::CriticalPairs(confluence::check(problem, false, effort)?))
        }
        (Property::Confluence, Step::CriticalPairs(simplification)) => {
            let critical_pairs = confluence::check(problem, true, effort)?;
            // Newman's lemma needs the termination of all terms, whatever the entry point is.
            leaving(
                pairs::of(problem, None, simplification, effort)?.0,
                Evidence::CriticalPairs(critical_pairs),
            )
        }
        (Property::Confluence, Step::Peak(found)) => {
            let (term, results) = found.replay(problem, effort)?;
            Accepted::refuted(Evidence::Peak(term, results))
        }
        _ => return Err(Halt::invalid("the step is for another question")),
    })
}
