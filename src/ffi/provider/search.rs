//! Questions about the language of one provider.

use bytemuck::CheckedBitPattern;

use crate::ffi::lasso::nestrel_lasso;
use crate::ffi::prelude::*;
use crate::nwa::Strategy;

/// How to search for an accepting run or lasso. For costs of your own, see `nestrel_guide`.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
#[allow(dead_code, reason = "C makes the values")]
pub enum nestrel_strategy {
    /// First in, first out over summaries. It is the fastest, and a call with its return counts as one step.
    Fifo = 0,
    /// A run with the fewest letters. A lasso counts those of its stem and of one round.
    Shortest = 1,
}

unsafe fn to_strategy(strategy: MaybeUninit<nestrel_strategy>) -> Fallible<Strategy<'static>> {
    Ok(match choice(strategy)? {
        nestrel_strategy::Fifo => Strategy::Fifo,
        nestrel_strategy::Shortest => Strategy::Shortest,
    })
}

/// Whether no finite word is accepted. It answers however long the shortest word is.
/// It says nothing of infinite words; `nestrel_provider_buchi_is_empty` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_is_empty(
    provider: *const nestrel_provider,
    semantics: MaybeUninit<nestrel_semantics>,
    context: *const nestrel_context,
    out_empty: *mut bool,
) -> nestrel_status {
    deliver(out_empty, || Ok(hold(provider)?.is_empty(to_semantics(semantics)?, &*read(context)?)?))
}

/// Whether only finitely many finite words are accepted. It explores the provider fully.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_is_finite(
    provider: *const nestrel_provider,
    semantics: MaybeUninit<nestrel_semantics>,
    context: *const nestrel_context,
    out_finite: *mut bool,
) -> nestrel_status {
    deliver(out_finite, || Ok(hold(provider)?.is_finite(to_semantics(semantics)?, &*read(context)?)?))
}

/// Whether no infinite word is accepted under Buchi acceptance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_buchi_is_empty(
    provider: *const nestrel_provider,
    semantics: MaybeUninit<nestrel_semantics>,
    context: *const nestrel_context,
    out_empty: *mut bool,
) -> nestrel_status {
    deliver(out_empty, || Ok(hold(provider)?.buchi_is_empty(to_semantics(semantics)?, &*read(context)?)?))
}

/// Whether every word has at most one run. Choices that no run reaches do not count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_is_deterministic(
    provider: *const nestrel_provider,
    semantics: MaybeUninit<nestrel_semantics>,
    context: *const nestrel_context,
    out_deterministic: *mut bool,
) -> nestrel_status {
    deliver(out_deterministic, || {
        Ok(hold(provider)?.is_deterministic(to_semantics(semantics)?, &*read(context)?)?)
    })
}

/// Whether no run has a choice once it has visited a final state. Choices that no run reaches do not count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_is_semi_deterministic(
    provider: *const nestrel_provider,
    semantics: MaybeUninit<nestrel_semantics>,
    context: *const nestrel_context,
    out_semi_deterministic: *mut bool,
) -> nestrel_status {
    deliver(out_semi_deterministic, || {
        Ok(hold(provider)?.is_semi_deterministic(to_semantics(semantics)?, &*read(context)?)?)
    })
}

/// Makes an accepting run, or gives NULL if the language is empty. It explores no more than it needs.
/// It says nothing of infinite words; `nestrel_provider_accepting_lasso_by` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_accepting_run(
    provider: *const nestrel_provider,
    strategy: MaybeUninit<nestrel_strategy>,
    semantics: MaybeUninit<nestrel_semantics>,
    context: *const nestrel_context,
    out_run: *mut *mut nestrel_run,
) -> nestrel_status {
    deliver_optional(out_run, || {
        let strategy = to_strategy(strategy)?;
        Ok(hold(provider)?.accepting_run(strategy, to_semantics(semantics)?, &*read(context)?)?)
    })
}

/// Makes an accepting infinite run, or gives NULL if the Buchi language is empty. It stops at the first that it meets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_accepting_lasso(
    provider: *const nestrel_provider,
    semantics: MaybeUninit<nestrel_semantics>,
    context: *const nestrel_context,
    out_lasso: *mut *mut nestrel_lasso,
) -> nestrel_status {
    deliver_optional(out_lasso, || {
        Ok(hold(provider)?.accepting_lasso(to_semantics(semantics)?, &*read(context)?)?)
    })
}

/// Makes an accepting infinite run by this strategy, or gives NULL if the Buchi language is empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_accepting_lasso_by(
    provider: *const nestrel_provider,
    strategy: MaybeUninit<nestrel_strategy>,
    semantics: MaybeUninit<nestrel_semantics>,
    context: *const nestrel_context,
    out_lasso: *mut *mut nestrel_lasso,
) -> nestrel_status {
    deliver_optional(out_lasso, || {
        let strategy = to_strategy(strategy)?;
        Ok(hold(provider)?.accepting_lasso_by(strategy, to_semantics(semantics)?, &*read(context)?)?)
    })
}

/// Whether a finite word is accepted. It takes polynomial time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_accepts(
    provider: *const nestrel_provider,
    word: *const nestrel_letter,
    length: usize,
    semantics: MaybeUninit<nestrel_semantics>,
    context: *const nestrel_context,
    out_accepted: *mut bool,
) -> nestrel_status {
    deliver(out_accepted, || {
        Ok(hold(provider)?.accepts(items(word, length)?, to_semantics(semantics)?, &*read(context)?)?)
    })
}

/// Whether the word of `stem` and then `cycle` for ever is accepted under Buchi acceptance. Brackets match
/// along the infinite word. An empty cycle is rejected.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_buchi_accepts(
    provider: *const nestrel_provider,
    stem: *const nestrel_letter,
    stem_length: usize,
    cycle: *const nestrel_letter,
    cycle_length: usize,
    semantics: MaybeUninit<nestrel_semantics>,
    context: *const nestrel_context,
    out_accepted: *mut bool,
) -> nestrel_status {
    deliver(out_accepted, || {
        let (stem, cycle) = (items(stem, stem_length)?, items(cycle, cycle_length)?);
        Ok(hold(provider)?.buchi_accepts(stem, cycle, to_semantics(semantics)?, &*read(context)?)?)
    })
}

/// Replays a run, and fails with `NESTREL_STATUS_INVALID_WITNESS` and the reason unless it starts in an initial
/// state, follows transitions, has the right brackets for `semantics` and ends in a final state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_validate_run(
    provider: *const nestrel_provider,
    run: *const nestrel_run,
    semantics: MaybeUninit<nestrel_semantics>,
    context: *const nestrel_context,
) -> nestrel_status {
    boundary(|| Ok(hold(provider)?.validate_run(&*hold(run)?, to_semantics(semantics)?, &*read(context)?)?))
}

/// Replays a lasso, and fails with `NESTREL_STATUS_INVALID_WITNESS` and the reason unless it can repeat for
/// ever, visits a final state in its cycle, and suits `semantics`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_validate_lasso(
    provider: *const nestrel_provider,
    lasso: *const nestrel_lasso,
    semantics: MaybeUninit<nestrel_semantics>,
    context: *const nestrel_context,
) -> nestrel_status {
    boundary(|| {
        Ok(hold(provider)?.validate_lasso(&*hold(lasso)?, to_semantics(semantics)?, &*read(context)?)?)
    })
}

/// Makes the run of a difference or a remainder whose left origins are `run`, a run of the minuend. It gives NULL unless
/// that run is accepting there. It searches nothing, and asks the subtrahends only about this word.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_lift_run(
    difference: *const nestrel_provider,
    run: *const nestrel_run,
    context: *const nestrel_context,
    out_run: *mut *mut nestrel_run,
) -> nestrel_status {
    deliver_optional(out_run, || Ok(hold(difference)?.lift_run(&*hold(run)?, &*read(context)?)?))
}
