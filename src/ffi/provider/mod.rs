//! Providers, and the queries that they answer.

mod user;

mod operators;

mod search;

mod guide;

mod comparison;

mod buchi;

use super::prelude::*;
use crate::nwa::Provider;

/// An automaton that answers queries: an explicit one, a lazy operator, or the host's own. It keeps its
/// operands alive. Its ids and views stay valid across later queries and failures.
///
/// A lazy provider, with the operands under it, serves one thread at a time; a second thread gets
/// `NESTREL_STATUS_BUSY`. Between calls it may move to another thread, and be freed there.
pub struct nestrel_provider;

impl Handle for nestrel_provider {
    type Value = Provider;
    const NAME: &str = "provider";
}

/// How deeply lazy operators can be stacked. A complement or difference of a nondeterministic operand counts
/// twice for that operand.
pub const NESTREL_MAX_PROVIDER_DEPTH: usize = 128;
const _: () = assert!(NESTREL_MAX_PROVIDER_DEPTH == Provider::MAX_DEPTH);

/// Makes one more handle to the same provider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_share(
    provider: *const nestrel_provider,
    out_provider: *mut *mut nestrel_provider,
) -> nestrel_status {
    deliver(out_provider, || share(provider))
}

/// Frees a handle to a provider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_free(provider: *mut nestrel_provider) {
    free(provider);
}

/// Makes a handle to the provider's alphabet. An operator has that of its first operand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_alphabet(
    provider: *const nestrel_provider,
    out_alphabet: *mut *mut nestrel_alphabet,
) -> nestrel_status {
    deliver_handle(out_alphabet, || Ok(hold(provider)?.alphabet().clone()))
}

/// A view of the initial states. It lives as long as the provider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_initial_states(
    provider: *const nestrel_provider,
    context: *const nestrel_context,
    out_states: *mut *const nestrel_state,
    out_count: *mut usize,
) -> nestrel_status {
    deliver_both(out_states, out_count, || Ok(view(hold(provider)?.initial_states(&*read(context)?)?)))
}

/// Whether a state is final.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_is_final(
    provider: *const nestrel_provider,
    state: nestrel_state,
    out_final: *mut bool,
) -> nestrel_status {
    deliver(out_final, || Ok(hold(provider)?.is_final(State(state))?))
}

/// Views of all transitions of one kind that leave a state, as parallel arrays sorted by letter. They live as
/// long as the provider. `top` is the hierarchical predecessor of returns, and otherwise `NESTREL_BOTTOM`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_transitions(
    provider: *const nestrel_provider,
    state: nestrel_state,
    kind: MaybeUninit<nestrel_kind>,
    top: nestrel_state,
    context: *const nestrel_context,
    out_letters: *mut *const nestrel_letter,
    out_targets: *mut *const nestrel_state,
    out_count: *mut usize,
) -> nestrel_status {
    deliver_both(out_targets, out_count, || {
        let (provider, out_letters) = (hold(provider)?, output(out_letters)?);
        let row = provider.transitions(State(state), to_via(kind, top)?, &*read(context)?)?;
        out_letters.write(view(row.letters()).0);
        Ok(view(row.targets()))
    })
}

/// A view of the distinct letters of `nestrel_provider_transitions`. It lives as long as the provider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_enabled_letters(
    provider: *const nestrel_provider,
    state: nestrel_state,
    kind: MaybeUninit<nestrel_kind>,
    top: nestrel_state,
    context: *const nestrel_context,
    out_letters: *mut *const nestrel_letter,
    out_count: *mut usize,
) -> nestrel_status {
    deliver_both(out_letters, out_count, || {
        Ok(view(hold(provider)?.enabled_letters(State(state), to_via(kind, top)?, &*read(context)?)?))
    })
}

/// A view of the targets of a state's transitions on one letter of that kind. It lives as long as the provider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_successors(
    provider: *const nestrel_provider,
    state: nestrel_state,
    kind: MaybeUninit<nestrel_kind>,
    top: nestrel_state,
    letter: nestrel_letter,
    context: *const nestrel_context,
    out_targets: *mut *const nestrel_state,
    out_count: *mut usize,
) -> nestrel_status {
    deliver_both(out_targets, out_count, || {
        let via = to_via(kind, top)?;
        Ok(view(hold(provider)?.successors(State(state), via, Letter(letter), &*read(context)?)?))
    })
}

/// The states of the first and second operand that a state of a lazy operator stands for. Each is
/// `NESTREL_NO_STATE` where there is none: in a sink, in the other side of a union, in an operand that was
/// determinised, and in a provider that is no operator.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_origin(
    provider: *const nestrel_provider,
    state: nestrel_state,
    out_left: *mut nestrel_state,
    out_right: *mut nestrel_state,
) -> nestrel_status {
    deliver_both(out_left, out_right, || {
        let provider = hold(provider)?;
        let origin = provider.origin(State(state))?;
        Ok((state_or_none(origin.left), state_or_none(origin.right)))
    })
}

/// A view of the sorted pairs that a state stands for in the operand that a determinisation, complement or
/// difference has determinised. It is empty for other providers, and lives as long as the provider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_origin_relation(
    provider: *const nestrel_provider,
    state: nestrel_state,
    out_pairs: *mut *const nestrel_pair,
    out_count: *mut usize,
) -> nestrel_status {
    deliver_both(out_pairs, out_count, || Ok(view(hold(provider)?.origin(State(state))?.relation)))
}

/// For how many states a lazy provider has cached transitions, and how many transitions its cached answers hold.
/// Its operands have caches of their own, and an explicit automaton has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_cache_size(
    provider: *const nestrel_provider,
    context: *const nestrel_context,
    out_states: *mut usize,
    out_transitions: *mut usize,
) -> nestrel_status {
    deliver_both(out_states, out_transitions, || {
        let size = hold(provider)?.cache_size(&*read(context)?)?;
        Ok((size.states, size.transitions))
    })
}
