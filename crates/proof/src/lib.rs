//! What all provers share: options, verdicts, proofs and certificates.
//!
//! Search proposes, and the kernel decides. A proof is a tree of steps that an engine's kernel has accepted. Its
//! certificate is the problem with those steps, and its English text is a rendering of the same tree.

#![cfg_attr(not(test), deny(clippy::print_stderr, clippy::print_stdout))]
#![allow(missing_docs, reason = "only the modules that the root crate re-exports are an interface")]

mod attempt;
mod certificate;
mod derivation;
mod document;
mod effort;
mod engine;
#[warn(missing_docs)]
pub mod evidence;
mod halt;
pub mod math;
mod migration;
#[warn(missing_docs)]
mod options;
#[warn(missing_docs)]
mod outcome;
mod portfolio;
#[warn(missing_docs)]
pub mod render;
pub mod solver;
mod stack;
pub mod term;

pub use attempt::{Attempt, accepted, within};
pub use certificate::{Certificate, Confirmed, Header, check};
pub use derivation::{Derivation, Proof};
pub use document::{Block, Page};
pub use effort::Effort;
pub use engine::{Accepted, Conclusion, CpfVersion, Engine};
pub use halt::{Halt, Refusal, RefusalKind};
pub use migration::{Migration, check_earlier};
pub use options::Options;
pub use outcome::{Outcome, StopReason, TechniqueStatistics, Verdict};
pub use portfolio::{Proposal, Technique, prove};
pub use render::ProofFormat;
pub use stack::{affordable_jobs, join, on_deep_stack, on_deep_stack_in, on_time, safe_point, spawn};

/// The size of the largest file of a problem that is read.
pub const MAX_FILE_BYTES: usize = 64 << 20;
