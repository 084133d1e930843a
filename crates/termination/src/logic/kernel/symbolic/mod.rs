//! Symbolic evaluation of Prolog, with its cuts, its errors and its built-ins.
//!
//! An abstract state stands for many states of a run, and every step of such a run is a step of the evaluation. A
//! [`graph`] folds the evaluation into a definite program, which gives proofs. An [`endless`] run is one of which every
//! branch comes back to where it has started. (Giesl, Ströder, Schneider-Kamp, Emmes, Fuhs, Symbolic Evaluation Graphs
//! and Term Rewriting, 2012.)

pub(crate) mod endless;
pub(crate) mod graph;
pub(crate) mod machine;
mod predicates;
mod safety;
pub(crate) mod state;
pub(crate) mod vocabulary;
