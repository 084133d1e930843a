//! The untrusted part of the prover for constrained rewriting: it comes up with steps.

mod analyses;
pub(crate) mod entry;
mod formulas;
mod horn;
mod houdini;
pub mod inputs;
pub(crate) mod instances;
pub(crate) mod lemmas;
mod lockstep;
pub mod migration;
mod models;
mod mutation;
mod redundancy;
pub mod simplification;
mod strides;
mod support;
pub mod symbolic;
mod termination;
mod testing;

use nestrel_proof::{Attempt, Effort, accepted};
pub use termination::{find_recurrence, techniques as transition_provers};

use super::kernel::induction::Equation;
use super::kernel::{self, Goal, Step};
use super::problem::ProblemData;
use super::{Constrained, Property};

type Technique = nestrel_proof::Technique<Constrained>;
type Proposal = nestrel_proof::Proposal<Constrained>;

/// Of attempts that cost the same, the earlier technique runs first.
pub fn techniques() -> Vec<Technique> {
    let disprovers = vec![
        disproof("refute-tests", Property::Equivalence, 100_000, 1.0, testing::find_difference),
        disproof("refute-paths", Property::Equivalence, 300_000, 5.0, symbolic::find_difference),
        disproof("termination-recurrence", Property::Termination, 1_000_000, 1.0, find_recurrence),
    ];
    [equivalence_provers(), disprovers, analyses::techniques()].into_iter().flatten().collect()
}

/// They prove termination too.
pub fn equivalence_provers() -> Vec<Technique> {
    let entry = Technique::proof("entry", u64::MAX / 4, 1e-13, |goal, effort| {
        let Goal::Input(problem) = goal else { return Ok(None) };
        Ok(accepted(entry::first_step(problem, effort))?.map(|step| Proposal::simplify(step).translating()))
    });
    [vec![entry], lemmas::techniques(), lockstep::techniques(), termination::techniques()]
        .into_iter()
        .flatten()
        .collect()
}

/// A technique for equations. The first weight is for sides that must end, and the second for those that may diverge.
fn on_equations(
    name: String,
    first_budget: u64,
    weights: [f64; 2],
    search: impl Fn(&Equation, &Effort) -> Attempt<Proposal> + Copy + Send + Sync + 'static,
) -> [Technique; 2] {
    [false, true].map(|may_diverge| {
        Technique::proof(
            name.clone(),
            first_budget,
            weights[usize::from(may_diverge)],
            move |goal, effort| match goal {
                Goal::Equation(goal) if goal.may_diverge == may_diverge => {
                    Ok(accepted(search(goal, effort))?.flatten())
                }
                _ => Ok(None),
            },
        )
    })
}

/// For a step that takes no search.
fn if_accepted(goal: &Goal, step: Step, effort: &Effort) -> Attempt<Proposal> {
    let Goal::Input(_) = goal else { return Ok(None) };
    Ok(accepted(kernel::apply(goal, &step, effort))?.map(|_| Proposal::simplify(step)))
}

fn disproof(
    name: &str,
    property: Property,
    first_budget: u64,
    weight: f64,
    search: fn(&ProblemData, &Effort) -> Attempt<Step>,
) -> Technique {
    Technique::disproof(name, first_budget, weight, move |goal, problem, effort| match goal {
        Goal::Input(_) if problem.property == property => Ok(accepted(search(problem, effort))?.flatten()),
        _ => Ok(None),
    })
}
