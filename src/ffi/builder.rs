//! Builders of explicit automata.

use parking_lot::RwLock;

use super::prelude::*;
use crate::nwa::{Builder, StackTop};

/// An automaton under construction. A failed edit changes nothing, and repeated transitions count once.
/// An edit that overlaps another call gives `NESTREL_STATUS_BUSY`.
pub struct nestrel_builder;

impl Handle for nestrel_builder {
    type Value = RwLock<Builder>;
    const NAME: &str = "builder";
}

/// Makes a builder with no states.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_builder_new(
    alphabet: *const nestrel_alphabet,
    out_builder: *mut *mut nestrel_builder,
) -> nestrel_status {
    deliver_handle(out_builder, || Ok(Builder::new(&*hold(alphabet)?)))
}

/// Makes a builder that holds a copy of an automaton.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_builder_from_automaton(
    automaton: *const nestrel_automaton,
    out_builder: *mut *mut nestrel_builder,
) -> nestrel_status {
    deliver_handle(out_builder, || Ok(Builder::from_automaton(&*hold(automaton)?)?))
}

/// Makes an independent copy of a builder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_builder_clone(
    builder: *const nestrel_builder,
    out_builder: *mut *mut nestrel_builder,
) -> nestrel_status {
    deliver_handle(out_builder, || Ok(read(builder)?.clone()))
}

/// Frees a builder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_builder_free(builder: *mut nestrel_builder) {
    free(builder);
}

/// Makes a handle to the builder's alphabet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_builder_alphabet(
    builder: *const nestrel_builder,
    out_alphabet: *mut *mut nestrel_alphabet,
) -> nestrel_status {
    deliver_handle(out_alphabet, || Ok(read(builder)?.alphabet().clone()))
}

/// How many states there are so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_builder_state_count(
    builder: *const nestrel_builder,
    out_count: *mut usize,
) -> nestrel_status {
    deliver(out_count, || Ok(read(builder)?.state_count()))
}

/// Adds `count` states with consecutive ids, neither initial nor final, and gives the first id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_builder_add_states(
    builder: *mut nestrel_builder,
    count: usize,
    out_first: *mut nestrel_state,
) -> nestrel_status {
    deliver(out_first, || Ok(write(builder)?.add_states(count)?.0))
}

/// Adds a state with a name for printing. Names need not be distinct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_builder_add_named_state(
    builder: *mut nestrel_builder,
    name: *const c_char,
    length: usize,
    out_state: *mut nestrel_state,
) -> nestrel_status {
    deliver(out_state, || Ok(write(builder)?.add_named_state(text(name, length)?)?.0))
}

/// Says whether a state is initial.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_builder_set_initial(
    builder: *mut nestrel_builder,
    state: nestrel_state,
    is_initial: bool,
) -> nestrel_status {
    boundary(|| Ok(write(builder)?.set_initial(State(state), is_initial)?))
}

/// Says whether a state is final.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_builder_set_final(
    builder: *mut nestrel_builder,
    state: nestrel_state,
    is_final: bool,
) -> nestrel_status {
    boundary(|| Ok(write(builder)?.set_final(State(state), is_final)?))
}

/// Adds a transition on an internal letter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_builder_add_internal(
    builder: *mut nestrel_builder,
    source: nestrel_state,
    letter: nestrel_letter,
    target: nestrel_state,
) -> nestrel_status {
    boundary(|| Ok(write(builder)?.add_internal(State(source), Letter(letter), State(target))?))
}

/// Adds a transition on a call letter. It pushes `source`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_builder_add_call(
    builder: *mut nestrel_builder,
    source: nestrel_state,
    letter: nestrel_letter,
    target: nestrel_state,
) -> nestrel_status {
    boundary(|| Ok(write(builder)?.add_call(State(source), Letter(letter), State(target))?))
}

/// Adds a transition on a return letter, taken when `top` is the caller or, for `NESTREL_BOTTOM`, there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_builder_add_return(
    builder: *mut nestrel_builder,
    source: nestrel_state,
    top: nestrel_state,
    letter: nestrel_letter,
    target: nestrel_state,
) -> nestrel_status {
    let top: StackTop = bytemuck::cast(top);
    boundary(|| Ok(write(builder)?.add_return(State(source), top, Letter(letter), State(target))?))
}

/// Adds an epsilon transition, which reads no letter and leaves the stack alone. A call after it pushes `target`.
/// `nestrel_builder_build` replaces these by transitions on letters, for the same finite and infinite words. All states
/// keep their ids. One that they lead to through a final state may get a final copy, with a higher id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_builder_add_epsilon(
    builder: *mut nestrel_builder,
    source: nestrel_state,
    target: nestrel_state,
) -> nestrel_status {
    boundary(|| Ok(write(builder)?.add_epsilon(State(source), State(target))?))
}

/// Adds transitions of any kinds: all of them or, after a failure, none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_builder_add_transitions(
    builder: *mut nestrel_builder,
    transitions: *const nestrel_transition,
    count: usize,
) -> nestrel_status {
    boundary(|| Ok(write(builder)?.add_transitions(items(transitions, count)?)?))
}

/// Makes the automaton as it is now. Later edits do not reach it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_builder_build(
    builder: *const nestrel_builder,
    context: *const nestrel_context,
    out_automaton: *mut *mut nestrel_automaton,
) -> nestrel_status {
    deliver_handle(out_automaton, || Ok(read(builder)?.build(&*read(context)?)?))
}
