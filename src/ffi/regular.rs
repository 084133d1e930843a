//! Concatenation, star and reversal.

use super::prelude::*;

/// Makes an automaton of the finite words that are a word of `first` and then one of `second`. Both parts are words of
/// `semantics`. Where it has pending returns, those of the second part close the pending calls of the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_automaton_concatenate(
    first: *const nestrel_automaton,
    second: *const nestrel_automaton,
    semantics: MaybeUninit<nestrel_semantics>,
    context: *const nestrel_context,
    out_automaton: *mut *mut nestrel_automaton,
) -> nestrel_status {
    deliver_handle(out_automaton, || {
        Ok(hold(first)?.concatenate(&*hold(second)?, to_semantics(semantics)?, &*read(context)?)?)
    })
}

/// Makes an automaton of the finite words that are any number of words of `automaton` in a row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_automaton_star(
    automaton: *const nestrel_automaton,
    semantics: MaybeUninit<nestrel_semantics>,
    context: *const nestrel_context,
    out_automaton: *mut *mut nestrel_automaton,
) -> nestrel_status {
    deliver_handle(out_automaton, || Ok(hold(automaton)?.star(to_semantics(semantics)?, &*read(context)?)?))
}

/// Makes an automaton of the finite words read backwards. If there are call or return letters, it has a new alphabet with
/// the same ids and names, in which the two kinds have changed places.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_automaton_reverse(
    automaton: *const nestrel_automaton,
    context: *const nestrel_context,
    out_automaton: *mut *mut nestrel_automaton,
) -> nestrel_status {
    deliver_handle(out_automaton, || Ok(hold(automaton)?.reverse(&*read(context)?)?))
}
