//! Merging classes of states.

use nestrel_base::workspace::WorkVec;
use nestrel_base::{Call, Result, owned};

use crate::nwa::automaton::{Parts, Rows};
use crate::nwa::search::Mask;
use crate::nwa::{Automaton, Kind, Row, State, Transition, Via};

/// A smaller automaton, and where each state of the original went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reduction {
    /// The smaller automaton.
    pub automaton: Automaton,
    /// For each state of the original, the state that replaces it, or `None` if it was dropped.
    pub state_map: Vec<Option<State>>,
}

impl Reduction {
    /// The reduction that changes nothing.
    pub(super) fn identity(automaton: &Automaton, call: &Call) -> Result<Self> {
        call.limits().allow_states(automaton.state_count())?;
        call.limits().allow_transitions(automaton.transition_count())?;
        let mut state_map = owned::with_capacity(automaton.state_count())?;
        state_map.extend(automaton.states().map(Some));
        Ok(Self { automaton: automaton.clone(), state_map })
    }

    /// What `mask` keeps of `automaton`.
    pub(super) fn masked(automaton: &Automaton, mask: &Mask, call: &Call) -> Result<Self> {
        let kept = mask.copy_out(&automaton.provider(), call)?;
        let mut state_map = owned::filled(automaton.state_count(), None, call)?;
        for (state, origin) in kept.automaton.states().zip(kept.origins) {
            call.tick(1)?;
            state_map[origin.index()] = Some(state);
        }
        Ok(Self { automaton: kept.automaton, state_map })
    }

    /// Goes on to a reduction of the present result, and says whether that has fewer states.
    pub(super) fn continue_with(&mut self, next: Reduction) -> bool {
        let has_shrunk = next.automaton.state_count() < self.automaton.state_count();
        for image in &mut self.state_map {
            *image = image.and_then(|state| next.state_map[state.index()]);
        }
        self.automaton = next.automaton;
        has_shrunk
    }
}

/// Merges the states of each class, and drops those that have none. Classes are numbered below the state count.
///
/// The result has the images of `transitions(kind)`, as far as their states remain. A merged state is initial
/// or final if one of its members is.
pub(super) fn quotient<I: Iterator<Item = Transition> + Clone>(
    automaton: &Automaton,
    class_of: impl Fn(State) -> Option<u32>,
    transitions: impl Fn(Kind) -> I,
    call: &Call,
) -> Result<Reduction> {
    let merging = Merging::new(automaton, class_of, call)?;
    let state_map = &merging.state_map;
    let image = |Transition { source, top, letter, target }| {
        let top = top.state().map_or(Some(top), |caller| state_map[caller.index()].map(Into::into))?;
        Some(Transition {
            source: state_map[source.index()]?,
            top,
            letter,
            target: state_map[target.index()]?,
        })
    };
    let rows = |kind| {
        Rows::from_unsorted(merging.first_members.len(), kind, transitions(kind).filter_map(image), call)
    };
    let rows = [rows(Kind::Internal)?, rows(Kind::Call)?, rows(Kind::Return)?];
    merging.finish(automaton, rows, call)
}

/// The [`quotient`] of a DFA by a congruence. One member's row is that of its class, and needs no sorting.
pub(super) fn quotient_of_dfa(
    dfa: &Automaton,
    class_of: impl Fn(State) -> Option<u32>,
    call: &Call,
) -> Result<Reduction> {
    let merging = Merging::new(dfa, class_of, call)?;
    let count = merging.first_members.len();
    let rows = merging.first_members.iter().map(|&state| dfa.row(state, Via::Internal));
    let mut internal = Rows::with_capacity(count, rows.clone().map(Row::len).sum())?;
    for row in rows {
        call.tick(1 + row.len())?;
        internal.append(row, |target| merging.state_map[target.index()])?;
    }
    merging.finish(dfa, [internal, Rows::empty(count, call)?, Rows::empty(count, call)?], call)
}

/// The states of a quotient, which are numbered as their first members are ordered.
struct Merging {
    first_members: WorkVec<State>,
    is_final: WorkVec<bool>,
    state_map: Vec<Option<State>>,
}

impl Merging {
    fn new(automaton: &Automaton, class_of: impl Fn(State) -> Option<u32>, call: &Call) -> Result<Self> {
        let scratch = call.scratch()?;
        let mut merged_state = WorkVec::filled(automaton.state_count(), State::NONE, scratch)?;
        let (mut first_members, mut is_final) = (WorkVec::new(scratch), WorkVec::new(scratch));
        let mut state_map = owned::with_capacity(automaton.state_count())?;
        for state in automaton.states() {
            call.tick(1)?;
            let Some(class) = class_of(state) else {
                state_map.push(None);
                continue;
            };
            let merged = &mut merged_state[class as usize];
            if *merged == State::NONE {
                *merged = State(first_members.len() as u32);
                first_members.push(state)?;
                is_final.push(false)?;
            }
            is_final[merged.index()] |= automaton.is_final(state);
            state_map.push(Some(*merged));
        }
        Ok(Self { first_members, is_final, state_map })
    }

    fn finish(self, automaton: &Automaton, rows: [Rows; 3], call: &Call) -> Result<Reduction> {
        let mut initial = WorkVec::new(call.scratch()?);
        initial
            .extend(automaton.initial_states().iter().filter_map(|state| self.state_map[state.index()]))?;
        initial.sort_distinct_from(0, |&state| state, call)?;
        let parts = Parts {
            alphabet: automaton.alphabet().clone(),
            initial: owned::copied(&initial, call)?,
            is_final: owned::copied(&self.is_final, call)?,
            rows,
            names: automaton.names().select(&self.first_members, call)?,
        };
        Ok(Reduction { automaton: Automaton::from_parts(parts, call)?, state_map: self.state_map })
    }
}
