//! Readers and writers.

pub mod ats;
#[cfg(feature = "provers")]
pub mod constrained;
pub mod dot;
mod file;
#[cfg(feature = "provers")]
pub mod prolog;
#[cfg(feature = "provers")]
pub mod rewriting;
mod sink;
mod source;
mod state_names;

pub(crate) use file::{check_length, check_size, read_bounded};
pub(crate) use sink::Sink;
pub(crate) use source::Source;
pub(crate) use state_names::StateNames;
