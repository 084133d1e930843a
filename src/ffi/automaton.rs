//! Explicit automata.

use std::ptr;

use super::prelude::*;
use crate::nwa::{Automaton, Kind};

/// An explicit automaton that can no longer change. Threads may share it. Operations that also suit lazy
/// automata take its `nestrel_automaton_provider`.
pub struct nestrel_automaton;

impl Handle for nestrel_automaton {
    type Value = Automaton;
    const NAME: &str = "automaton";
}

/// Makes one more handle to the same automaton.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_automaton_share(
    automaton: *const nestrel_automaton,
    out_automaton: *mut *mut nestrel_automaton,
) -> nestrel_status {
    deliver(out_automaton, || share(automaton))
}

/// Frees a handle to an automaton.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_automaton_free(automaton: *mut nestrel_automaton) {
    free(automaton);
}

/// Makes a provider with the same state ids, and copies nothing. Threads may share this provider too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_automaton_provider(
    automaton: *const nestrel_automaton,
    out_provider: *mut *mut nestrel_provider,
) -> nestrel_status {
    deliver_handle(out_provider, || Ok(hold(automaton)?.provider()))
}

/// Makes a handle to the automaton's alphabet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_automaton_alphabet(
    automaton: *const nestrel_automaton,
    out_alphabet: *mut *mut nestrel_alphabet,
) -> nestrel_status {
    deliver_handle(out_alphabet, || Ok(hold(automaton)?.alphabet().clone()))
}

/// How many states there are, reachable or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_automaton_state_count(
    automaton: *const nestrel_automaton,
    out_count: *mut usize,
) -> nestrel_status {
    deliver(out_count, || Ok(hold(automaton)?.state_count()))
}

/// How many transitions there are, of all kinds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_automaton_transition_count(
    automaton: *const nestrel_automaton,
    out_count: *mut usize,
) -> nestrel_status {
    deliver(out_count, || Ok(hold(automaton)?.transition_count()))
}

/// A view of the initial states, in rising order. It lives as long as the automaton.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_automaton_initial_states(
    automaton: *const nestrel_automaton,
    out_states: *mut *const nestrel_state,
    out_count: *mut usize,
) -> nestrel_status {
    deliver_both(out_states, out_count, || Ok(view(hold(automaton)?.initial_states())))
}

/// Whether a state is final.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_automaton_is_final(
    automaton: *const nestrel_automaton,
    state: nestrel_state,
    out_final: *mut bool,
) -> nestrel_status {
    deliver(out_final, || {
        let automaton = hold(automaton)?;
        Ok(automaton.is_final(state_below(automaton.state_count(), state)?))
    })
}

/// A view of a state's name, with no closing NUL, or NULL if it has none. It lives as long as the automaton.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_automaton_state_name(
    automaton: *const nestrel_automaton,
    state: nestrel_state,
    out_name: *mut *const c_char,
    out_length: *mut usize,
) -> nestrel_status {
    deliver_both(out_name, out_length, || {
        let automaton = hold(automaton)?;
        let name = automaton.state_name(state_below(automaton.state_count(), state)?);
        Ok(name.map_or((ptr::null(), 0), |name| view(name.as_bytes())))
    })
}

/// Copies all transitions into an array with room for `capacity`, at least `nestrel_automaton_transition_count`:
/// the internal ones, the calls and then the returns, each ordered by source, top and letter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_automaton_copy_transitions(
    automaton: *const nestrel_automaton,
    capacity: usize,
    out_transitions: *mut nestrel_transition,
) -> nestrel_status {
    boundary(|| {
        let automaton = hold(automaton)?;
        let count = automaton.transition_count();
        if capacity < count {
            let message = format!("there are {count} transitions, and room for {capacity}");
            return Err(Failure::new(nestrel_status::InvalidArgument, message));
        }
        let all = [Kind::Internal, Kind::Call, Kind::Return].map(|kind| automaton.transitions(kind));
        for (position, transition) in all.into_iter().flatten().enumerate() {
            output(out_transitions)?.add(position).write(bytemuck::cast(transition));
        }
        Ok(())
    })
}

/// Makes the same automaton with a partition of its states: `classes` has any number for each. No reducer merges states
/// of two classes. Reducing and pruning keep the classes; a builder and the operators do not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_automaton_with_classes(
    automaton: *const nestrel_automaton,
    classes: *const u32,
    count: usize,
    out_automaton: *mut *mut nestrel_automaton,
) -> nestrel_status {
    deliver_handle(out_automaton, || Ok(hold(automaton)?.with_classes(items(classes, count)?)?))
}

/// A view of the class of each state, or NULL if the states are not partitioned. It lives as long as the automaton.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_automaton_classes(
    automaton: *const nestrel_automaton,
    out_classes: *mut *const u32,
    out_count: *mut usize,
) -> nestrel_status {
    deliver_both(out_classes, out_count, || Ok(hold(automaton)?.classes().map_or((ptr::null(), 0), view)))
}
