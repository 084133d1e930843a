//! The program's commands for rewrite systems.

mod check;
mod convert;
mod cpf;
mod prove;
#[cfg(unix)]
mod runme;
#[cfg(unix)]
mod solver;
mod standard_input;

use crate::proving::folder::{Folder, NESTREL};

const PLUS: &str = "(VAR x y) (RULES plus(0, y) -> y  plus(s(x), y) -> s(plus(x, y)))";
/// It terminates only under the innermost strategy.
const LAZY_LOOP: &str = "(RULES f(a) -> f(a)  a -> b)";

impl Folder {
    fn new() -> Self {
        Self::with(&[("plus.trs", PLUS), ("loop.trs", LAZY_LOOP)])
    }
}
