//! The options of the provers.

use parking_lot::RwLock;

use crate::ffi::prelude::*;
use crate::proof::Options;

/// How a prover searches. A change that overlaps another call gives `NESTREL_STATUS_BUSY`.
pub struct nestrel_options;

impl Handle for nestrel_options {
    type Value = RwLock<Options>;
    const NAME: &str = "set of options";
}

/// Makes the defaults: one thread, all techniques, and no limit on work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_options_new(out_options: *mut *mut nestrel_options) -> nestrel_status {
    deliver_handle(out_options, || Ok(Options::default()))
}

/// Frees a set of options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_options_free(options: *mut nestrel_options) {
    free(options);
}

/// Sets how many threads search. With one, a problem always gets the same proof if time allows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_options_set_jobs(
    options: *mut nestrel_options,
    jobs: usize,
) -> nestrel_status {
    boundary(|| {
        let none = |_| Failure::new(nestrel_status::InvalidArgument, "a search needs at least one job");
        write(options)?.jobs = jobs.try_into().map_err(none)?;
        Ok(())
    })
}

/// The verdict is MAYBE once this much work is spent, of which a unit takes about 100 ns. `UINT64_MAX` lifts it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_options_set_work_limit(
    options: *mut nestrel_options,
    units: u64,
) -> nestrel_status {
    boundary(|| write(options).map(|mut options| options.work_limit = Some(units)))
}

/// Keeps the search to steps that `NESTREL_PROOF_FORMAT_CPF` can write, so it decides fewer problems. Any question but
/// the termination of a rewrite system then gives `NESTREL_STATUS_INVALID_ARGUMENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_options_set_certifiable(
    options: *mut nestrel_options,
    certifiable: bool,
) -> nestrel_status {
    boundary(|| write(options).map(|mut options| options.certifiable = certifiable))
}

/// Tries only the techniques whose names start with this prefix, or with another that was added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_options_add_only(
    options: *mut nestrel_options,
    prefix: *const c_char,
    length: usize,
) -> nestrel_status {
    boundary(|| {
        write(options)?.only.push(text(prefix, length)?.into());
        Ok(())
    })
}

/// Leaves out the techniques whose names start with this prefix.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_options_add_without(
    options: *mut nestrel_options,
    prefix: *const c_char,
    length: usize,
) -> nestrel_status {
    boundary(|| {
        write(options)?.without.push(text(prefix, length)?.into());
        Ok(())
    })
}
