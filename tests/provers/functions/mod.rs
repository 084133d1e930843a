//! The comparison of C functions through the public interface: the language, its limits, files and certificates.

mod certificates;
mod constructs;
mod edges;
mod exhaustion;
mod files;
mod near_misses;
mod obstacles;
mod programs;
mod questions;
mod semantics;
mod simulation;
mod support;
