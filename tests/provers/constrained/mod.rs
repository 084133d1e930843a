//! The prover for constrained rewriting from end to end: formats, goals, certificates and commands.

mod analyses;
mod certificates;
mod commands;
mod equivalence;
mod evidence;
mod folds;
mod formats;
mod lassos;
mod lockstep;
mod mutation;
mod support;
