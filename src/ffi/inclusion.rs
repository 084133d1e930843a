//! Incremental inclusion.

use parking_lot::RwLock;

use super::counterexample::nestrel_counterexample;
use super::prelude::*;
use crate::nwa::IncrementalInclusion;

/// Tests whether the automata added so far accept, between them, every finite word of a fixed minuend.
/// A failed call leaves it as it was. It serves one thread at a time, as a lazy provider does, and a callback of
/// an `add` or `compact` that uses it gets `NESTREL_STATUS_BUSY`.
/// It does not keep infinite words; `nestrel_buchi_inclusion` does.
pub struct nestrel_inclusion;

impl Handle for nestrel_inclusion {
    type Value = RwLock<IncrementalInclusion>;
    const NAME: &str = "incremental inclusion";
}

/// Makes an inclusion test with nothing added, and finds its first counterexample. All rounds share one
/// workspace, with this context's budget.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_inclusion_new(
    minuend: *const nestrel_provider,
    semantics: MaybeUninit<nestrel_semantics>,
    context: *const nestrel_context,
    out_inclusion: *mut *mut nestrel_inclusion,
) -> nestrel_status {
    deliver_handle(out_inclusion, || {
        Ok(IncrementalInclusion::new(&*hold(minuend)?, to_semantics(semantics)?, &*read(context)?)?)
    })
}

/// Frees an inclusion test.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_inclusion_free(inclusion: *mut nestrel_inclusion) {
    free(inclusion);
}

/// Makes a run of the minuend on a word that `candidate` rejects, whatever has been added, or gives NULL if
/// there is none. Nothing changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_inclusion_check_candidate(
    inclusion: *const nestrel_inclusion,
    candidate: *const nestrel_provider,
    context: *const nestrel_context,
    out_run: *mut *mut nestrel_run,
) -> nestrel_status {
    deliver_optional(out_run, || Ok(read(inclusion)?.check_candidate(&*hold(candidate)?, &*read(context)?)?))
}

/// Adds an automaton and makes the next counterexample, or gives NULL if the union now includes the minuend.
/// It may compact, which gives the remainder new ids. Earlier counterexamples stay runs of their own remainders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_inclusion_add(
    inclusion: *mut nestrel_inclusion,
    subtrahend: *const nestrel_provider,
    context: *const nestrel_context,
    out_counterexample: *mut *mut nestrel_counterexample,
) -> nestrel_status {
    deliver_optional(out_counterexample, || Ok(write(inclusion)?.add(&*hold(subtrahend)?, &*read(context)?)?))
}

/// Makes a handle to the present counterexample, or gives NULL if the union includes the minuend.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_inclusion_counterexample(
    inclusion: *const nestrel_inclusion,
    out_counterexample: *mut *mut nestrel_counterexample,
) -> nestrel_status {
    deliver_optional(out_counterexample, || Ok(read(inclusion)?.counterexample()))
}

/// Makes a provider of the minuend's words that nothing added so far accepts. Later calls do not change it.
/// The left origin of a state is the minuend's state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_inclusion_remainder(
    inclusion: *const nestrel_inclusion,
    out_provider: *mut *mut nestrel_provider,
) -> nestrel_status {
    deliver_handle(out_provider, || Ok(read(inclusion)?.remainder()))
}

/// Replaces the remainder by an explicit copy without dead ends, and lets go of the added automata and the
/// cache. States get new ids, so earlier counterexamples become stale; ask for the present one again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_inclusion_compact(
    inclusion: *mut nestrel_inclusion,
    context: *const nestrel_context,
) -> nestrel_status {
    boundary(|| Ok(write(inclusion)?.compact(&*read(context)?)?))
}

/// Says whether `nestrel_inclusion_add` compacts when that pays, as it does at first. Without compaction the remainder
/// keeps its ids, and its dead ends, which a proof needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_inclusion_set_automatic_compaction(
    inclusion: *mut nestrel_inclusion,
    is_on: bool,
) -> nestrel_status {
    boundary(|| write(inclusion).map(|mut inclusion| inclusion.set_automatic_compaction(is_on)))
}
