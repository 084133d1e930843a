//! Verdicts, proofs and certificates.

use bytemuck::CheckedBitPattern;

use super::problem::nestrel_problem;
use crate::certificate::{self, Judgement};
use crate::ffi::prelude::*;
use crate::proof::{self, ProofFormat, StopReason, Verdict};

/// A prover's answer.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
pub enum nestrel_verdict {
    /// Neither proved nor refuted.
    Maybe = 0,
    /// The property is proved.
    Yes = 1,
    /// The property is refuted.
    No = 2,
}

impl From<Verdict> for nestrel_verdict {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Yes => Self::Yes,
            Verdict::No => Self::No,
            Verdict::Maybe => Self::Maybe,
        }
    }
}

/// Why a search ended.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
pub enum nestrel_stop_reason {
    /// The verdict is YES or NO.
    Decided = 0,
    /// The context's deadline passed.
    Deadline = 1,
    /// The work limit of the options was spent.
    WorkLimit = 2,
    /// Every technique has failed or does not apply, so more time would not help.
    Exhausted = 3,
    /// No technique has anything left to try, but some attempts did not fit the context's memory limit.
    MemoryLimit = 4,
}

/// How a proof is written.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
#[allow(dead_code, reason = "C makes the values")]
pub enum nestrel_proof_format {
    /// English text, whose first line is the verdict.
    Plain = 0,
    /// One page that loads nothing else.
    Html = 1,
    /// The same English in a JSON object.
    Json = 2,
    /// Version 3 of the Certification Problem Format, the XML that the verified checker CeTA reads. See
    /// `nestrel_options_set_certifiable`. A MAYBE, or a proof with a step that CPF lacks, gives
    /// `NESTREL_STATUS_INVALID_ARGUMENT`.
    Cpf = 3,
    /// The same in version 2, for CeTA 2.
    Cpf2 = 4,
}

/// A verdict with its proof, or with what remains unproved. Threads may share it.
pub struct nestrel_outcome;

impl Handle for nestrel_outcome {
    type Value = proof::Outcome;
    const NAME: &str = "outcome";
}

/// Frees an outcome.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_outcome_free(outcome: *mut nestrel_outcome) {
    free(outcome);
}

/// The answer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_outcome_verdict(
    outcome: *const nestrel_outcome,
    out_verdict: *mut nestrel_verdict,
) -> nestrel_status {
    deliver(out_verdict, || Ok(hold(outcome)?.verdict().into()))
}

/// Why the search ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_outcome_stop_reason(
    outcome: *const nestrel_outcome,
    out_reason: *mut nestrel_stop_reason,
) -> nestrel_status {
    deliver(out_reason, || {
        Ok(match hold(outcome)?.stop_reason() {
            None => nestrel_stop_reason::Decided,
            Some(StopReason::Deadline) => nestrel_stop_reason::Deadline,
            Some(StopReason::WorkLimit) => nestrel_stop_reason::WorkLimit,
            Some(StopReason::Exhausted) => nestrel_stop_reason::Exhausted,
            Some(StopReason::MemoryLimit) => nestrel_stop_reason::MemoryLimit,
            _ => unreachable!("clippy keeps this match complete"),
        })
    })
}

/// Writes the proof or, for MAYBE, what remains unproved and why. It needs a context whose deadline has not passed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_outcome_write_proof(
    outcome: *const nestrel_outcome,
    format: MaybeUninit<nestrel_proof_format>,
    context: *const nestrel_context,
    write: nestrel_write_callback,
    data: *mut c_void,
) -> nestrel_status {
    boundary(|| {
        let format = match choice(format)? {
            nestrel_proof_format::Plain => ProofFormat::Plain,
            nestrel_proof_format::Html => ProofFormat::Html,
            nestrel_proof_format::Json => ProofFormat::Json,
            nestrel_proof_format::Cpf => ProofFormat::Cpf,
            nestrel_proof_format::Cpf2 => ProofFormat::Cpf2,
        };
        Sink::display(write, data, hold(outcome)?.render(format, &*read(context)?)?)
    })
}

/// Writes the certificate, as JSON. MAYBE has none, which gives `NESTREL_STATUS_INVALID_ARGUMENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_outcome_write_certificate(
    outcome: *const nestrel_outcome,
    write: nestrel_write_callback,
    data: *mut c_void,
) -> nestrel_status {
    boundary(|| {
        let none = || Failure::new(nestrel_status::InvalidArgument, "MAYBE has no certificate");
        Sink::display(write, data, hold(outcome)?.certificate().ok_or_else(none)?)
    })
}

/// Replays a certificate, and makes the problem that it is about and the outcome that it proves. If the kernel
/// rejects it, the status is `NESTREL_STATUS_INVALID_WITNESS`, and if it cannot tell,
/// `NESTREL_STATUS_INCONCLUSIVE`. `file` only appears in errors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_certificate_check(
    source: *const c_char,
    source_length: usize,
    file: *const c_char,
    file_length: usize,
    context: *const nestrel_context,
    out_problem: *mut *mut nestrel_problem,
    out_outcome: *mut *mut nestrel_outcome,
) -> nestrel_status {
    deliver_both(out_problem, out_outcome, || {
        let (source, file) = (bytes(source, source_length)?, text(file, file_length)?);
        match certificate::check(source, file, &*read(context)?)? {
            Judgement::Confirmed(subject, outcome) => Ok((new_handle(subject), new_handle(outcome))),
            Judgement::Rejected(reason) => Err(Failure::new(nestrel_status::InvalidWitness, reason)),
        }
    })
}

/// Replays a certificate as `nestrel_certificate_check` does, and writes the queries that it rests on as one SMT-LIB
/// script, with `(reset)` after each. Another solver that answers `unsat` to all of them confirms Z3's part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_certificate_write_queries(
    source: *const c_char,
    source_length: usize,
    file: *const c_char,
    file_length: usize,
    context: *const nestrel_context,
    write: nestrel_write_callback,
    data: *mut c_void,
) -> nestrel_status {
    boundary(|| {
        let (source, file) = (bytes(source, source_length)?, text(file, file_length)?);
        match certificate::with_queries(&*read(context)?, |own| certificate::check(source, file, own))? {
            (Judgement::Rejected(reason), _) => Err(Failure::new(nestrel_status::InvalidWitness, reason)),
            (Judgement::Confirmed(..), queries) => {
                Sink::display(write, data, String::from_iter(queries.iter().flat_map(|it| [it, "(reset)\n"])))
            }
        }
    })
}

/// How many parts the input has because of which the verdict is NO. It is 0 if there is no such input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_outcome_counterexample_size(
    outcome: *const nestrel_outcome,
    out_size: *mut usize,
) -> nestrel_status {
    deliver(out_size, || Ok(hold(outcome)?.counterexample().len()))
}

/// Writes the name of one of those parts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_outcome_write_counterexample_name(
    outcome: *const nestrel_outcome,
    index: usize,
    write: nestrel_write_callback,
    data: *mut c_void,
) -> nestrel_status {
    boundary(|| Sink::display(write, data, counterexample_part(outcome, index)?.0))
}

/// Writes the value of one of those parts, as the problem's own language has it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_outcome_write_counterexample_value(
    outcome: *const nestrel_outcome,
    index: usize,
    write: nestrel_write_callback,
    data: *mut c_void,
) -> nestrel_status {
    boundary(|| Sink::display(write, data, counterexample_part(outcome, index)?.1))
}

unsafe fn counterexample_part(outcome: *const nestrel_outcome, index: usize) -> Fallible<(String, String)> {
    let missing =
        || Failure::new(nestrel_status::InvalidId, format!("the counterexample has no part {index}"));
    hold(outcome)?.counterexample().get(index).cloned().ok_or_else(missing)
}
