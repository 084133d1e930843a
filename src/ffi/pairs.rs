//! The reachable (caller, state) pairs.

use super::prelude::*;
use crate::nwa::ReachablePairs;

/// Each state that the runs of a provider reach, with each caller that can be on top of the stack there. That is
/// `NESTREL_BOTTOM` on the empty stack. Threads may share it.
pub struct nestrel_pairs;

impl Handle for nestrel_pairs {
    type Value = ReachablePairs;
    const NAME: &str = "set of pairs";
}

/// Explores a provider fully, and makes its reachable pairs. They count against `NESTREL_LIMIT_RELATION_PAIRS`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_reachable_pairs(
    provider: *const nestrel_provider,
    semantics: MaybeUninit<nestrel_semantics>,
    context: *const nestrel_context,
    out_pairs: *mut *mut nestrel_pairs,
) -> nestrel_status {
    deliver_handle(out_pairs, || {
        Ok(hold(provider)?.reachable_pairs(to_semantics(semantics)?, &*read(context)?)?)
    })
}

/// Frees a set of pairs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_pairs_free(pairs: *mut nestrel_pairs) {
    free(pairs);
}

/// A view of all pairs, ordered by their states and then by their callers. It lives as long as the set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_pairs_items(
    pairs: *const nestrel_pairs,
    out_items: *mut *const nestrel_pair,
    out_count: *mut usize,
) -> nestrel_status {
    deliver_both(out_items, out_count, || Ok(view(hold(pairs)?.pairs())))
}

/// A view of the callers of a state in rising order, which is empty if no run reaches it. It lives as long as the set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_pairs_callers(
    pairs: *const nestrel_pairs,
    state: nestrel_state,
    out_callers: *mut *const nestrel_state,
    out_count: *mut usize,
) -> nestrel_status {
    deliver_both(out_callers, out_count, || Ok(view(hold(pairs)?.callers(State(state)))))
}
