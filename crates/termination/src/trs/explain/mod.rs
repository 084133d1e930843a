//! Goals and steps in English, what a proof has found as data, and proofs in CPF.

pub(crate) mod cpf;
pub(crate) mod formulas;
mod goal;
pub(crate) mod items;
mod nontermination;
mod orders;
mod pairs;
mod strings;
#[cfg(test)]
pub(crate) mod tests;
mod transformations;
mod variants;

pub(super) use goal::describe;
pub(super) use items::items;
use nestrel_proof::Page;

use super::kernel::{Evidence, Goal, Step};

pub(super) fn explain(goal: &Goal, step: &Step, evidence: &Evidence, subgoals: &[&Goal], page: &mut Page) {
    match step {
        Step::Entry => goal::explain_entry(goal, page),
        Step::Pairs(step) => pairs::explain(goal, step, evidence, page),
        Step::Orders(step) => orders::explain(goal, step, evidence, subgoals, page),
        Step::Transformations(step) => transformations::explain(goal, step, evidence, page),
        Step::Strings(step) => strings::explain(goal, step, evidence, subgoals, page),
        Step::Nontermination(step) => nontermination::explain(goal, step, evidence, page),
        Step::Variants(step) => variants::explain(goal, step, evidence, page),
    }
}
