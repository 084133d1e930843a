//! Implications between formulas, for a kernel that rests on this one.

use nestrel_proof::{Effort, Halt};

use super::smt::{Arithmetic, Smt};
use crate::terms::{Expr, Signature};

pub struct Implications<'a>(Smt<'a>);

impl<'a> Implications<'a> {
    pub fn new(signature: &'a Signature, effort: &'a Effort<'a>) -> Self {
        Self(Smt::new(signature, Arithmetic::Exact, effort))
    }

    /// Whether the facts imply the conclusion. It fails as unknown if Z3 gives up.
    pub fn shows(&mut self, facts: &[Expr], conclusion: &Expr) -> Result<bool, Halt> {
        self.0.shows(facts, conclusion)
    }

    /// Whether Z3 shows with so much work that the facts imply the conclusion.
    pub fn proves(&mut self, facts: &[Expr], conclusion: &Expr, budget: u64) -> Result<bool, Halt> {
        self.0.query_budget = budget;
        self.0.proves(facts, conclusion)
    }
}
