//! What each technique did during a search.

use bytemuck::CheckedBitPattern;

use super::outcome::nestrel_outcome;
use crate::ffi::prelude::*;

/// A figure about one technique in a search.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
#[allow(dead_code, reason = "C makes the values")]
pub enum nestrel_technique_figure {
    /// How often it was tried.
    Attempts = 0,
    /// How many of its proposals the kernel accepted.
    Successes = 1,
    /// The units of work that it spent.
    Work = 2,
    /// The time that it took, with the kernel's.
    Nanoseconds = 3,
}

/// How many techniques were tried. The outcome of a certificate has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_outcome_technique_count(
    outcome: *const nestrel_outcome,
    out_count: *mut usize,
) -> nestrel_status {
    deliver(out_count, || Ok(hold(outcome)?.statistics().len()))
}

/// Writes the name that the options know one of those techniques by.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_outcome_write_technique_name(
    outcome: *const nestrel_outcome,
    index: usize,
    write: nestrel_write_callback,
    data: *mut c_void,
) -> nestrel_status {
    boundary(|| Sink::display(write, data, &entry(hold(outcome)?.statistics(), index)?.name))
}

/// Writes why the kernel refused a proposal of one of those techniques, or nothing if it never did. That is a fault
/// of the search, never of the verdict.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_outcome_write_technique_fault(
    outcome: *const nestrel_outcome,
    index: usize,
    write: nestrel_write_callback,
    data: *mut c_void,
) -> nestrel_status {
    boundary(|| {
        let outcome = hold(outcome)?;
        Sink::display(write, data, entry(outcome.statistics(), index)?.fault.as_deref().unwrap_or_default())
    })
}

/// A figure about one of those techniques.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_outcome_technique_figure(
    outcome: *const nestrel_outcome,
    index: usize,
    figure: MaybeUninit<nestrel_technique_figure>,
    out_value: *mut u64,
) -> nestrel_status {
    deliver(out_value, || {
        let outcome = hold(outcome)?;
        let technique = entry(outcome.statistics(), index)?;
        Ok(match choice(figure)? {
            nestrel_technique_figure::Attempts => technique.attempts,
            nestrel_technique_figure::Successes => technique.successes,
            nestrel_technique_figure::Work => technique.work,
            nestrel_technique_figure::Nanoseconds => technique.time.as_nanos() as u64,
        })
    })
}
