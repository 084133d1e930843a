//! The prover for logic programs from end to end: syntax, verdicts, certificates and commands.

mod certificates;
mod commands;
mod random;
mod support;
mod syntax;
mod traps;
mod verdicts;
