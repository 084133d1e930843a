//! The termination prover from end to end: formats, techniques, certificates and commands.

mod certificates;
mod commands;
mod cpf;
mod formats;
mod nontermination;
mod orders;
mod pairs;
mod probabilistic;
mod proofs;
mod strings;
mod support;
mod transformations;
