//! Searches for steps on transitions, and for recurrent sets.

mod cases;
mod cubes;
mod invariants;
mod phases;
mod pieces;
mod ranking;
mod reachability;
mod recurrence;
pub(super) mod summaries;

use nestrel_proof::{Attempt, Effort, Halt, accepted};
pub use recurrence::find as find_recurrence;

use super::{Proposal, Technique};
use crate::kernel::Goal;
use crate::kernel::termination::{self, Step, Transitions};

const MAX_UNROLLED_RULES: usize = 24;

/// They work on transitions, and propose only steps on those.
pub fn techniques() -> Vec<Technique> {
    vec![
        on_transitions("termination-graph", 0.001, |goal, effort| {
            effort.spend(goal.size())?;
            let is_split = !matches!(&goal.components()[..], [only] if only.rules.len() == goal.rules.len());
            Ok(is_split.then(|| Proposal::simplify(Step::Graph)))
        }),
        on_transitions("termination-ranking", 0.1, |goal, effort| {
            Ok(ranking::find(goal, true, effort)?.map(Proposal::simplify))
        }),
        // It needs the ways into the goal, which the step of the next technique forgets.
        on_transitions("termination-cases", 0.39, |goal, effort| {
            Ok(invariants::find(goal, true, effort)?.map(|step| Proposal::branch(step, 2.0)))
        }),
        on_transitions("termination-invariants", 0.4, |goal, effort| {
            Ok(invariants::find(goal, false, effort)?.map(Proposal::simplify))
        }),
        on_transitions("termination-nested", 0.9, phases::find),
        on_transitions("termination-pieces", 2.0, |goal, effort| {
            Ok(pieces::find(goal, effort)?.map(Proposal::simplify))
        }),
        on_transitions("termination-phases", 1.0, |goal, effort| {
            Ok(ranking::find(goal, false, effort)?.map(|step| Proposal::branch(step, 1.5)))
        })
        .with_backoff(),
        on_transitions("termination-unroll", 1.0, |goal, _| {
            Ok((goal.rules.len() <= MAX_UNROLLED_RULES).then(|| Proposal::branch(Step::Unroll, 2.0)))
        })
        .with_backoff(),
    ]
}

fn on_transitions(
    name: &str,
    weight: f64,
    search: fn(&Transitions, &Effort) -> Attempt<Proposal>,
) -> Technique {
    Technique::proof(name, 1_000_000, weight, move |goal, effort| match goal {
        Goal::Transitions(transitions) => Ok(accepted(search(transitions, effort))?.flatten()),
        _ => Ok(None),
    })
}

/// Whether lexicographic ranking functions alone show termination.
pub(super) fn is_plain(transitions: Transitions, effort: &Effort) -> Result<bool, Halt> {
    let mut open = transitions.components();
    while let Some(goal) = open.pop() {
        let Some(step) = ranking::find(&goal, true, effort)? else { return Ok(false) };
        let Some((rest, _)) = accepted(termination::apply(&goal, &step, effort))? else { return Ok(false) };
        open.extend(rest);
    }
    Ok(true)
}
