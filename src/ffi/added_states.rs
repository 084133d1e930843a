//! What a state of a remainder stands for in the automata that were added.

use bytemuck::{Pod, Zeroable};

use super::prelude::*;
use crate::nwa::AddedState;

/// A state of one of the automata that were added to a `nestrel_inclusion`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct nestrel_added_state {
    /// Which automaton it is. They are numbered from 0, in the order in which they were added.
    pub automaton: u32,
    /// Its state.
    pub state: nestrel_state,
}

/// A list of `nestrel_added_state`. Threads may share it.
pub struct nestrel_added_states;

impl Handle for nestrel_added_states {
    type Value = Vec<AddedState>;
    const NAME: &str = "list of added states";
}

/// Makes the list of the states that the added automata can be in where a `nestrel_inclusion_remainder` is in `state`. A
/// compaction keeps them. An automaton without a run on the words that lead there has none, and states of an explicit
/// automaton from which it accepts nothing may be left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_origin_in_added(
    remainder: *const nestrel_provider,
    state: nestrel_state,
    context: *const nestrel_context,
    out_states: *mut *mut nestrel_added_states,
) -> nestrel_status {
    deliver_handle(out_states, || Ok(hold(remainder)?.origin_in_added(State(state), &*read(context)?)?))
}

/// Frees a list of added states.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_added_states_free(states: *mut nestrel_added_states) {
    free(states);
}

/// A view of the states, ordered by their automata and then by their ids. It lives as long as the list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_added_states_items(
    states: *const nestrel_added_states,
    out_items: *mut *const nestrel_added_state,
    out_count: *mut usize,
) -> nestrel_status {
    deliver_both(out_items, out_count, || Ok(view(&hold(states)?)))
}
