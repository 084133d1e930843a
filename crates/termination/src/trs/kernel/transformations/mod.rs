//! Steps that replace a term rewrite system by another.

pub(crate) mod decoding;
pub(crate) mod labelling;
pub(crate) mod lifting;
#[cfg(test)]
mod tests;
pub(crate) mod uncurrying;

use nestrel_proof::term::Symbol;
use nestrel_proof::{Effort, Halt};
use serde::{Deserialize, Serialize};

use super::{Evidence, Goal, Reduction, System};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Step {
    /// With the symbol that applies a function to an argument.
    Uncurry(Symbol),
    Decode(decoding::Roles),
    RootLabel,
    /// With the symbol whose frozen arguments are lifted.
    Lift(Symbol),
    /// Allows every step. That only adds sequences.
    ForgetStrategy,
}

impl From<Step> for super::Step {
    fn from(step: Step) -> Self {
        Self::Transformations(step)
    }
}

pub(crate) fn apply(goal: &Goal, step: &Step, effort: &Effort) -> Result<Reduction, Halt> {
    let system = goal.terms()?;
    let (transformed, evidence) = match step {
        Step::Uncurry(application) => (uncurrying::uncurry(system, *application, effort)?, Evidence::None),
        Step::Decode(roles) => (decoding::decode(system, roles, effort)?, Evidence::None),
        Step::Lift(symbol) => {
            let (lifted, occurrences) = lifting::lift(system, *symbol, effort)?;
            (lifted, Evidence::Occurrences(occurrences))
        }
        Step::RootLabel => {
            let (labelled, labels) = labelling::label(system, effort)?;
            (labelled, Evidence::Labels(labels))
        }
        Step::ForgetStrategy => {
            (System::full(system.signature.clone(), system.rules.clone()), Evidence::None)
        }
    };
    Ok((vec![Goal::Terms(transformed)], evidence))
}
