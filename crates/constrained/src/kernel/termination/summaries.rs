//! What the results of nested calls have to do with their arguments, under the innermost strategy.
//!
//! A normal form need not be a value, since a call may be stuck. So let each stuck call stand for a value that its
//! summary allows, of which there must always be one. If each rule keeps its symbol's summary provided that the calls
//! in it keep theirs, then the normal form of every call does, by induction on the steps to it.

use std::collections::BTreeMap;

use nestrel_proof::{Effort, Halt, require, require_room};
use serde::{Deserialize, Serialize};

use super::pairs;
use crate::kernel::coverage::parameters;
use crate::kernel::smt::{Arithmetic, Smt};
use crate::problem::ProblemData;
use crate::terms::{Expr, Op, Signature, Sort, Symbol};

pub type Summaries = BTreeMap<Symbol, Summary>;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Summary {
    /// Over the symbol's arguments, and then its result.
    pub formula: Expr,
    /// Terms over the arguments. Whatever those are, the formula allows one of these as the result.
    pub witnesses: Vec<Expr>,
}

/// That each of the terms has a constructor, if it is of a user sort. The solver knows only that no weight is negative.
pub(crate) fn positive_weights(terms: &[Expr]) -> impl Iterator<Item = Expr> {
    let weighed = terms.iter().filter(|term| !term.sort().is_theory());
    weighed.map(|term| Expr::integer(1).at_most(&Expr::apply(Op::Weight, [term.clone()])))
}

/// The summary of a symbol at some arguments and a result.
pub(crate) fn instance(summaries: &Summaries, symbol: Symbol, terms: &[Expr]) -> Option<Expr> {
    Some(summaries.get(&symbol)?.formula.substitute(terms))
}

impl Summary {
    /// Facts, and a formula that follows from them just if there is always a witness.
    pub(crate) fn totality(&self, symbol: Symbol, signature: &Signature) -> (Vec<Expr>, Expr) {
        let arguments = parameters(signature, symbol);
        let allows = |witness: &Expr| {
            self.formula.substitute(&[&arguments[..], std::slice::from_ref(witness)].concat())
        };
        (positive_weights(&arguments).collect(), Expr::any(self.witnesses.iter().map(allows)))
    }
}

pub(crate) fn check(problem: &ProblemData, summaries: &Summaries, effort: &Effort) -> Result<(), Halt> {
    // Otherwise a rule may copy a call, and only one copy be rewritten.
    require!(problem.is_innermost, "summaries need the innermost strategy");
    let signature = &*problem.signature;
    let mut smt = Smt::new(signature, Arithmetic::Exact, effort);
    for (&symbol, summary @ Summary { formula, witnesses }) in summaries {
        effort.spend(formula.size() * (1 + witnesses.len()))?;
        let declaration = signature.symbols.get(symbol).filter(|declaration| !declaration.is_constructor);
        let declaration = declaration.ok_or_else(|| Halt::invalid("a summary is for no function"))?;
        let (arguments, result) = (&declaration.arguments, &declaration.result);
        let is_term = |term: &Expr, variables: &[Sort], sort: &Sort| {
            signature.admits(term, variables) && term.sort() == sort && !term.has_call()
        };
        let fits = is_term(formula, &[&arguments[..], std::slice::from_ref(result)].concat(), &Sort::Bool)
            && witnesses.iter().all(|witness| is_term(witness, arguments, result));
        require!(fits, "a summary does not fit its symbol");
        let (facts, allows_one) = summary.totality(symbol, signature);
        require_room!(allows_one.is_within_limits(), "a summary is too large");
        require!(smt.shows(&facts, &allows_one)?, "a summary may allow no result");
    }
    let known = |symbol, terms: &[Expr]| instance(summaries, symbol, terms);
    for (facts, conclusion) in pairs::obligations(problem, &known, effort)? {
        require_room!(
            facts.iter().chain([&conclusion]).all(Expr::is_within_limits),
            "a summary is too large"
        );
        require!(smt.shows(&facts, &conclusion)?, "a rule may break a summary");
    }
    Ok(())
}
