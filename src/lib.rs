//! Nested-word automata and termination provers for software verifiers.
//!
//! Every operation that can take long receives a [`Context`], which can cancel it and bounds its time
//! and memory. The automata are in [`nwa`], and with the feature `provers` rewrite systems are in `trs`.

#[cfg(feature = "provers")]
pub mod c;
#[cfg(feature = "provers")]
pub mod certificate;
mod context;
#[cfg(feature = "provers")]
mod decision;
mod ffi;
pub mod format;
#[cfg(feature = "provers")]
pub mod lctrs;
#[cfg(feature = "provers")]
pub mod logic;
#[cfg(feature = "provers")]
mod math;
pub mod nwa;
#[cfg(feature = "provers")]
pub mod proof;
#[cfg(feature = "provers")]
mod ptrs;
pub mod script;
#[cfg(feature = "provers")]
mod solver;
#[cfg(feature = "provers")]
mod term;
#[cfg(feature = "provers")]
pub mod trs;

pub use context::{CancelToken, Context, Error, ErrorKind, Limits, Phase, PhaseEvent, Place, Result};
