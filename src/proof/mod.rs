//! What all provers share: options, verdicts, proofs and certificates.
//!
//! Search proposes, and the kernel decides. A proof is a tree of steps that an engine's kernel has accepted. Its
//! certificate is the problem with those steps, and its English text is a rendering of the same tree.

mod attempt;
mod certificate;
mod derivation;
mod document;
mod effort;
mod engine;
mod options;
mod outcome;
mod portfolio;
mod render;
mod stack;

pub(crate) use attempt::{Attempt, accepted, recomputed, within};
pub(crate) use certificate::Header;
pub(crate) use derivation::Derivation;
pub(crate) use document::{Block, Page};
pub(crate) use effort::{Effort, Halt, require};
pub(crate) use engine::{Conclusion, Engine};
pub use options::Options;
pub use outcome::{Outcome, StopReason, TechniqueStatistics, Verdict};
pub(crate) use portfolio::{Proposal, Technique, prove};
pub use render::ProofFormat;
pub(crate) use stack::{join, on_deep_stack, spawn};
