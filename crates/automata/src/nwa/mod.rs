//! Nested-word automata: their storage, lazy operators, searches and reducers.

mod alphabet;
mod automaton;
mod buchi;
mod graph;
mod ids;
mod inclusion;
mod lasso;
mod ops;
mod provider;
mod reduce;
mod regular;
mod row;
mod run;
mod search;
mod simulation;
mod state_table;

pub use alphabet::Alphabet;
pub use automaton::{Automaton, Builder};
pub use buchi::{BuchiDistinction, IncrementalBuchiInclusion};
pub use ids::{Acceptance, Kind, Letter, Pair, Semantics, StackTop, State, Transition, Via};
pub use inclusion::{Counterexample, Distinction, IncrementalInclusion, Side};
pub use lasso::Lasso;
pub use ops::{AddedState, TrapCertificate};
pub use provider::{CacheSize, Origin, Output, Provider, UserAutomaton};
pub use reduce::{Pruner, Reduction};
pub use row::Row;
pub use run::Run;
pub use search::{Guide, Materialized, Penalties, ReachablePairs, Strategy};
pub use simulation::{Preorder, Simulation};
