//! Lazy operators, and explicit copies of providers.

use crate::ffi::prelude::*;
use crate::ffi::state_map::{deliver_mapped, nestrel_state_map};

/// Makes the same provider with the promise that it has no choice. Complement and difference then skip
/// determinisation, and fail with `NESTREL_STATUS_NOT_DETERMINISTIC` if they do meet a choice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_assume_deterministic(
    provider: *const nestrel_provider,
    out_provider: *mut *mut nestrel_provider,
) -> nestrel_status {
    deliver_handle(out_provider, || Ok(hold(provider)?.assume_deterministic()))
}

/// Makes the same provider with the promise that each final state accepts every continuation. As a subtrahend of a
/// difference or an inclusion, it is then asked nothing about a final state. Nothing checks the promise. If it is false,
/// the words that have an accepted prefix are subtracted all the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_assume_final_traps(
    provider: *const nestrel_provider,
    out_provider: *mut *mut nestrel_provider,
) -> nestrel_status {
    deliver_handle(out_provider, || Ok(hold(provider)?.assume_final_traps()))
}

/// Makes the same provider, whose explicit copies name each state after the states that it stands for, as in `(p, q)`. So
/// do the copies of all operators that are built on it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_keep_names(
    provider: *const nestrel_provider,
    out_provider: *mut *mut nestrel_provider,
) -> nestrel_status {
    deliver_handle(out_provider, || Ok(hold(provider)?.keep_names()))
}

/// Makes a lazy deterministic provider for the same finite words. Transitions into its sink are left out.
/// It does not keep infinite words, and nothing can: some Buchi languages have no deterministic automaton.
/// `nestrel_provider_buchi_complement` needs none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_determinize(
    provider: *const nestrel_provider,
    context: *const nestrel_context,
    out_provider: *mut *mut nestrel_provider,
) -> nestrel_status {
    deliver_handle(out_provider, || Ok(hold(provider)?.determinize(&*read(context)?)?))
}

/// Makes a lazy provider with a rejecting sink, so that every word over the present letters has a run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_totalize(
    provider: *const nestrel_provider,
    context: *const nestrel_context,
    out_provider: *mut *mut nestrel_provider,
) -> nestrel_status {
    deliver_handle(out_provider, || Ok(hold(provider)?.totalize(&*read(context)?)?))
}

/// Makes a lazy provider of the finite words over the present letters that `provider` rejects.
/// It does not keep infinite words; `nestrel_provider_buchi_complement` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_complement(
    provider: *const nestrel_provider,
    context: *const nestrel_context,
    out_provider: *mut *mut nestrel_provider,
) -> nestrel_status {
    deliver_handle(out_provider, || Ok(hold(provider)?.complement(&*read(context)?)?))
}

/// Makes a lazy provider of the finite words that both accept.
/// It does not keep infinite words; `nestrel_provider_buchi_intersection` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_intersection(
    left: *const nestrel_provider,
    right: *const nestrel_provider,
    context: *const nestrel_context,
    out_provider: *mut *mut nestrel_provider,
) -> nestrel_status {
    deliver_handle(out_provider, || Ok(hold(left)?.intersection(&*hold(right)?, &*read(context)?)?))
}

/// Makes a lazy provider of the infinite words that both accept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_buchi_intersection(
    left: *const nestrel_provider,
    right: *const nestrel_provider,
    context: *const nestrel_context,
    out_provider: *mut *mut nestrel_provider,
) -> nestrel_status {
    deliver_handle(out_provider, || Ok(hold(left)?.buchi_intersection(&*hold(right)?, &*read(context)?)?))
}

/// Makes a lazy provider of the words, finite or infinite, that either accepts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_union(
    left: *const nestrel_provider,
    right: *const nestrel_provider,
    context: *const nestrel_context,
    out_provider: *mut *mut nestrel_provider,
) -> nestrel_status {
    deliver_handle(out_provider, || Ok(hold(left)?.union(&*hold(right)?, &*read(context)?)?))
}

/// Makes a lazy provider of the finite words that `minuend` accepts and `subtrahend` rejects. It asks the
/// subtrahend only about letters that the minuend can take.
/// It does not keep infinite words; `nestrel_provider_buchi_difference` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_difference(
    minuend: *const nestrel_provider,
    subtrahend: *const nestrel_provider,
    context: *const nestrel_context,
    out_provider: *mut *mut nestrel_provider,
) -> nestrel_status {
    deliver_handle(out_provider, || Ok(hold(minuend)?.difference(&*hold(subtrahend)?, &*read(context)?)?))
}

/// Makes an explicit copy of the states and returns that runs can reach.
/// `out_origins` may be NULL, and leads from the copy's states to the provider's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_materialize(
    provider: *const nestrel_provider,
    semantics: MaybeUninit<nestrel_semantics>,
    context: *const nestrel_context,
    out_automaton: *mut *mut nestrel_automaton,
    out_origins: *mut *mut nestrel_state_map,
) -> nestrel_status {
    deliver_mapped(out_automaton, out_origins, || {
        Ok(hold(provider)?.materialize(to_semantics(semantics)?, &*read(context)?)?)
    })
}

/// Makes an explicit copy of the states and returns that lie on an accepting run of a finite word.
/// `out_origins` may be NULL, and leads from the copy's states to the provider's.
/// It does not keep infinite words; `nestrel_provider_remove_non_live` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_remove_dead_ends(
    provider: *const nestrel_provider,
    semantics: MaybeUninit<nestrel_semantics>,
    context: *const nestrel_context,
    out_automaton: *mut *mut nestrel_automaton,
    out_origins: *mut *mut nestrel_state_map,
) -> nestrel_status {
    deliver_mapped(out_automaton, out_origins, || {
        Ok(hold(provider)?.remove_dead_ends(to_semantics(semantics)?, &*read(context)?)?)
    })
}

/// Makes an explicit copy of the states and returns that lie on an accepting infinite run.
/// `out_origins` may be NULL, and leads from the copy's states to the provider's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_remove_non_live(
    provider: *const nestrel_provider,
    semantics: MaybeUninit<nestrel_semantics>,
    context: *const nestrel_context,
    out_automaton: *mut *mut nestrel_automaton,
    out_origins: *mut *mut nestrel_state_map,
) -> nestrel_status {
    deliver_mapped(out_automaton, out_origins, || {
        Ok(hold(provider)?.remove_non_live(to_semantics(semantics)?, &*read(context)?)?)
    })
}
