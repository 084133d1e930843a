//! The C ABI. cbindgen turns it, doc comments included, into `include/nestrel.h`, in the order of the
//! modules below.
//!
//! Every export has the same safety contract, which opens the header: a pointer is null or valid for its
//! type and length. An export only hands its pointers to [`boundary`], which checks what can be checked.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn, clippy::missing_safety_doc)]
#![allow(non_camel_case_types, unreachable_pub, reason = "the items are public in C, under these names")]
// The engines' enums are non-exhaustive here, so only this lint notices a variant that C lacks.
#![warn(clippy::wildcard_enum_match_arm)]

mod boundary;

mod library;
mod status;
mod values;

mod context;
mod token;

mod alphabet;

mod builder;

mod automaton;
mod state_map;

mod provider;

mod lasso;
mod run;

mod pairs;
mod pruner;
mod traps;

mod preorder;
mod reducers;
mod regular;

mod inclusion;

mod counterexample;

mod added_states;

mod buchi_inclusion;

mod definitions;
mod writers;

mod script;

mod report;

#[cfg(feature = "provers")]
mod provers;

/// What nearly every file of exports needs.
mod prelude {
    pub(super) use std::ffi::{c_char, c_void};
    pub(super) use std::mem::MaybeUninit;

    pub(super) use super::alphabet::nestrel_alphabet;
    pub(super) use super::automaton::nestrel_automaton;
    pub(super) use super::boundary::*;
    pub(super) use super::context::nestrel_context;
    pub(super) use super::provider::nestrel_provider;
    pub(super) use super::run::nestrel_run;
    pub(super) use super::status::nestrel_status;
    pub(super) use super::values::*;
    pub(super) use crate::nwa::{Letter, State};
}
