//! The steps from a problem to its first goals.

use nestrel_proof::{Effort, Halt, require, within};

use super::instances::{self, Instance};
use super::simplification::{choosing, equations};
use super::termination::summaries;
use crate::Property;
use crate::kernel::Step;
use crate::kernel::termination::pairs;
use crate::problem::ProblemData;
use crate::terms::{Expr, Sort};

/// What may be spent on summaries before the pairs are formed without them.
const SUMMARY_BUDGET: u64 = 10_000_000;

/// For equivalence or termination.
pub(crate) fn first_step(problem: &ProblemData, effort: &Effort) -> Result<Step, Halt> {
    match problem.property {
        Property::Equivalence => {
            let (_, simplification) = equations(problem, effort)?;
            Ok(Step::Equations { simplification, instances: instances_of(problem, effort)? })
        }
        Property::Termination => {
            let summaries = problem
                .is_innermost
                .then(|| within(SUMMARY_BUDGET, effort, |effort| summaries::find(problem, effort)));
            if let Some(summaries) = summaries.transpose()?.flatten().filter(|found| !found.is_empty()) {
                let (_, simplification) =
                    choosing(|simplify| pairs::summarised(problem, None, &summaries, simplify, effort))?;
                return Ok(Step::Summaries(summaries, simplification));
            }
            Ok(Step::Pairs(choosing(|simplify| pairs::of(problem, problem.entry_point, simplify, effort))?.1))
        }
        _ => Err(Halt::invalid("the step is for another question")),
    }
}

pub(crate) fn critical_pairs(problem: &ProblemData, effort: &Effort) -> Result<Step, Halt> {
    require!(problem.property == Property::Confluence, "the step is for another question");
    Ok(Step::CriticalPairs(choosing(|simplify| pairs::of(problem, None, simplify, effort))?.1))
}

pub(crate) fn instances_of(problem: &ProblemData, effort: &Effort) -> Result<Vec<Vec<Expr>>, Halt> {
    let has_values = problem.signature.inhabited(|symbol| symbol.is_constructor);
    let equations = problem.equations.iter().filter(|_| !problem.is_translation).zip(1..);
    let instances = equations.map(|(equation, number): (_, usize)| {
        let is_empty =
            equation.sorts.iter().any(|sort| matches!(sort, Sort::Term(index) if !has_values[*index]));
        match if is_empty {
            Instance::Impossible
        } else {
            instances::find(equation, &problem.signature, effort)?
        } {
            Instance::Found(values) => Ok(values),
            Instance::Impossible => Err(Halt::invalid(format!("equation {number} has no instance"))),
            Instance::Unknown => Err(Halt::unknown(format!("no instance of equation {number} was found"))),
        }
    });
    instances.collect()
}
