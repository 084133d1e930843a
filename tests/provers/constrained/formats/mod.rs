//! Reading, building and writing problems.

mod building;
mod errors;
mod integer_programs;
mod meaning;
mod operators;
mod reading;
mod writing;

use nestrel::lctrs::Problem;

/// An ARI file with these commands after its head.
fn ari(commands: &str) -> String {
    format!("(format LCTRS) (theory Ints)\n{commands}")
}

#[track_caller]
fn assert_same(first: &Problem, second: &Problem) {
    assert_eq!(first.difference(second), None, "{first:?}\n{second:?}");
}
