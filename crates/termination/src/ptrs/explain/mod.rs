//! Goals and steps in English, and what a proof has found as data.

mod calls;
mod families;
mod goal;
mod items;
mod notation;
mod rules;
mod walks;

pub(super) use goal::describe;
pub(super) use items::items;
use nestrel_proof::{Engine, Page};

use super::kernel::{Evidence, Goal, Step};
use crate::trs::Termination;

pub(super) fn explain(goal: &Goal, step: &Step, evidence: &Evidence, subgoals: &[&Goal], page: &mut Page) {
    match (goal, step, evidence) {
        (Goal::Input(problem), Step::Entry, _) => goal::explain_entry(problem, page),
        (Goal::Input(problem), Step::Walk(walk), Evidence::Walk(replayed)) => {
            walks::explain(problem, walk, replayed, page)
        }
        (Goal::Input(problem), Step::Family(family), Evidence::Family(replayed)) => {
            families::explain(problem, family, replayed, page)
        }
        (Goal::Rules(system), Step::Rules(step), _) => rules::explain(system, step, evidence, page),
        (Goal::Calls(problem), Step::Calls(step), _) => {
            calls::explain(problem, step, evidence, subgoals, page)
        }
        (Goal::Plain(goal), Step::Plain(step), Evidence::Plain(evidence)) => {
            let subgoals = subgoals
                .iter()
                .filter_map(|goal| if let Goal::Plain(goal) = goal { Some(goal) } else { None });
            Termination::explain(goal, step, evidence, &subgoals.collect::<Vec<_>>(), page);
        }
        _ => unreachable!("the kernel has accepted the step"),
    }
}
