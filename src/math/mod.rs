//! Graphs and exact arithmetic, as all provers need them.

mod fractions;
pub(crate) mod graph;

pub(crate) use fractions::over_common_denominator;
