//! Making automata smaller without changing their language.

mod bisimulation;
mod classes;
mod colouring;
mod contexts;
mod game_quotient;
mod hopcroft;
mod partition;
mod pipeline;
mod pruner;
mod quotient;
mod simulation_quotient;

pub(super) use pipeline::optional;
pub use pruner::Pruner;
pub use quotient::Reduction;
