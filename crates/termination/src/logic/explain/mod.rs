//! Goals and steps in English, and what a proof has found as data.

mod disproofs;
mod goal;
mod items;
mod notation;
mod proofs;
mod symbolic;

pub(super) use goal::{describe, hindrance};
pub(super) use items::items;
use nestrel_constrained::Constrained;
use nestrel_proof::term::{Signature, Term};
use nestrel_proof::{Engine, Page};

use super::kernel::{Evidence, Goal, Step};
use crate::trs::Termination;

pub(super) fn explain(goal: &Goal, step: &Step, evidence: &Evidence, subgoals: &[&Goal], page: &mut Page) {
    match (goal, step, evidence, subgoals) {
        (_, Step::Entry, _, [Goal::Program(program)]) => proofs::entry(program, page),
        (_, Step::Recurrence(step), Evidence::Recurrence(program, replayed), _) => {
            disproofs::explain(program, step, replayed, page)
        }
        (Goal::Program(program), &Step::FiniteTree(nodes), ..) => proofs::finite_tree(program, nodes, page),
        (_, Step::Specialise, Evidence::Meanings(meanings), [Goal::Program(special)]) => {
            proofs::specialisation(special, meanings, page)
        }
        (Goal::Program(program), Step::Modes(step), Evidence::Moded(moded), _) => {
            proofs::modes(program, step, moded, page)
        }
        (Goal::Calls(goal), Step::Ranking(step), Evidence::RankChanges(changes), _) => {
            proofs::ranking(goal, step, changes, page)
        }
        (_, Step::Translate, ..) => proofs::translation(page),
        (Goal::Rewriting(goal), Step::Rewriting(step), Evidence::Rewriting(evidence), _) => {
            let subgoals = subgoals
                .iter()
                .filter_map(|goal| if let Goal::Rewriting(goal) = goal { Some(goal) } else { None });
            Termination::explain(goal, step, evidence, &subgoals.collect::<Vec<_>>(), page);
        }
        (
            Goal::Input(problem),
            Step::Evaluate(graph),
            Evidence::Meanings(meanings),
            [Goal::Program(program)],
        ) => symbolic::graph(problem, graph, program, meanings, page),
        (Goal::Input(problem), Step::EndlessRun(run), Evidence::EndlessRun(replayed), _) => {
            symbolic::endless_run(problem, run, replayed, page)
        }
        (_, Step::Measure, ..) => proofs::measures(page),
        (Goal::Integers(goal), Step::Integers(step), Evidence::Integers(evidence), _) => {
            let subgoals = subgoals
                .iter()
                .filter_map(|goal| if let Goal::Integers(goal) = goal { Some(goal) } else { None });
            Constrained::explain(goal, &step.clone().into(), evidence, &subgoals.collect::<Vec<_>>(), page);
        }
        _ => unreachable!("the kernel has accepted the step"),
    }
}

pub(super) fn counterexample(step: &Step, evidence: &Evidence) -> Vec<(String, String)> {
    Vec::from_iter(
        endless_query(step, evidence)
            .map(|(signature, query)| ("query".into(), notation::term(signature, query))),
    )
}

/// The query of a disproof.
fn endless_query<'a>(step: &'a Step, evidence: &'a Evidence) -> Option<(&'a Signature, &'a Term)> {
    match (step, evidence) {
        (Step::Recurrence(step), Evidence::Recurrence(program, _)) => Some((&program.signature, &step.query)),
        (Step::EndlessRun(run), Evidence::EndlessRun(replayed)) => Some((&replayed.signature, &run.query)),
        _ => None,
    }
}
