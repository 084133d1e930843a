//! A question about a logic program, as it was asked.

use std::sync::Arc;

use nestrel_proof::term::{Signature, Symbol, Term, Variable};
use nestrel_proof::{Halt, require};
use serde::{Deserialize, Serialize};

use super::kernel::builtins::{is_arithmetic, is_control};

pub(crate) const LIST_CELL: &str = "'.'";
pub(crate) const EMPTY_LIST: &str = "[]";

/// A logic program and a moding such as `append(i,i,o)`. It asks whether every query whose `i` arguments are ground
/// has a finite search tree, when goals are solved from left to right with the occurs check. Clones share the data.
#[derive(Clone, Debug)]
pub struct Problem(#[doc(hidden)] pub Arc<ProblemData>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProblemData {
    /// Predicates and function symbols alike. A name has quotes if Prolog needs them, so `0` and `'0'` differ.
    pub(crate) signature: Arc<Signature>,
    pub(crate) clauses: Vec<Clause>,
    pub(crate) query: Query,
    /// The parts of the file, such as directives, whose effect on the program is not known.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) unknown: Vec<String>,
    /// Whether the file loads `library(clpfd)`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_clpfd: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clause {
    pub(crate) head: Term,
    pub(crate) body: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Query {
    pub(crate) predicate: Symbol,
    /// For each argument, whether it is ground.
    pub(crate) inputs: Vec<bool>,
}

impl Problem {
    /// The greatest depth of a term, and so the greatest length of a list.
    pub const MAX_DEPTH: usize = 10_000;
    /// The most occurrences of symbols and variables in a program.
    pub const MAX_SIZE: usize = 1 << 20;
    /// The most arguments of a symbol.
    pub const MAX_ARITY: usize = 1000;
    /// The most variables of a clause.
    pub const MAX_VARIABLES: usize = 10_000;

    /// The moding, such as `append(i,i,o)`.
    pub fn query(&self) -> String {
        self.0.query.show(&self.0.signature)
    }

    /// Names a part in which the two ask different questions, such as `"the clauses"`. Order counts, and the names
    /// of variables do not.
    pub fn difference(&self, other: &Problem) -> Option<&'static str> {
        let (ours, theirs) = (&self.0, &other.0);
        let parts = [
            ("the clauses", ours.signature == theirs.signature && ours.clauses == theirs.clauses),
            ("the query", ours.query == theirs.query),
            ("the directives", ours.unknown == theirs.unknown && ours.has_clpfd == theirs.has_clpfd),
        ];
        parts.into_iter().find(|(_, is_same)| !is_same).map(|(part, _)| part)
    }
}

impl ProblemData {
    /// Checks that the problem is well formed, since a certificate can hold anything.
    pub(crate) fn validate(&self) -> Result<(), Halt> {
        let signature = &self.signature;
        let is_small = self.clauses.iter().map(Clause::size).sum::<usize>() <= Problem::MAX_SIZE
            && signature.symbols().all(|symbol| signature.arity(symbol) <= Problem::MAX_ARITY);
        require!(is_small, "the program is too large");
        // Built-ins are known by their names, and proofs show them.
        let mut indicators = foldhash::HashSet::default();
        for (name, arity) in
            signature.symbols().map(|symbol| (signature.name(symbol), signature.arity(symbol)))
        {
            require!(indicators.insert((name, arity)), "two symbols have the same name and arity");
            require!(is_printable(name), "a symbol's name is empty or has a control character");
        }
        require!(self.unknown.iter().all(|part| is_printable(part)), "a directive is malformed");
        for clause in &self.clauses {
            require!(clause.atoms().all(|atom| signature.admits(atom)), "a clause is malformed");
            let is_predicate = clause.head.symbol().is_some_and(|root| !is_control(signature, root));
            require!(is_predicate, "the head of a clause is no predicate");
        }
        let Query { predicate, inputs } = &self.query;
        let is_defined = self.clauses.iter().any(|clause| clause.head.symbol() == Some(*predicate));
        require!(is_defined && signature.arity(*predicate) == inputs.len(), "the query fits no clause");
        Ok(())
    }

    /// Refuses a file with a part whose effect is not known. A directive may add clauses or change how they run.
    pub(crate) fn require_known(&self) -> Result<(), Halt> {
        require!(self.unknown.is_empty(), "the effect of {} is not known", self.unknown[0]);
        Ok(())
    }

    /// Whether a clause has `is` or a comparison of values.
    pub(crate) fn has_arithmetic(&self) -> bool {
        let mut symbols = self.clauses.iter().flat_map(|clause| &clause.body).flat_map(Term::symbols);
        symbols.any(|symbol| is_arithmetic(&self.signature, symbol))
    }
}

/// The term with `symbol` applied to each of its symbols.
pub(crate) fn renumbered(term: &Term, symbol: &mut impl FnMut(Symbol) -> Symbol) -> Term {
    let Some(root) = term.symbol() else { return term.clone() };
    Term::apply(symbol(root), Vec::from_iter(term.arguments().iter().map(|part| renumbered(part, symbol))))
}

pub(super) fn is_printable(text: &str) -> bool {
    !text.is_empty() && !text.contains(char::is_control)
}

impl Query {
    /// The query of which all others are instances.
    pub(crate) fn most_general(&self) -> Term {
        Term::apply(self.predicate, (0..self.inputs.len() as u32).map(Variable).map(Term::variable))
    }

    /// Whether it stands for this query.
    pub(crate) fn has(&self, query: &Term) -> bool {
        let fits = |(argument, &is_input): (&Term, &bool)| !is_input || argument.is_ground();
        query.symbol() == Some(self.predicate) && query.arguments().iter().zip(&self.inputs).all(fits)
    }

    pub(crate) fn show(&self, signature: &Signature) -> String {
        let modes: Vec<_> = self.inputs.iter().map(|&is_input| if is_input { "i" } else { "o" }).collect();
        let name = signature.name(self.predicate);
        if modes.is_empty() { name.into() } else { format!("{name}({})", modes.join(",")) }
    }
}

impl Clause {
    /// The head, and then the body.
    pub(crate) fn atoms(&self) -> impl Iterator<Item = &Term> {
        std::iter::once(&self.head).chain(&self.body)
    }

    pub(crate) fn size(&self) -> usize {
        self.atoms().map(Term::size).sum()
    }

    pub(crate) fn variable_bound(&self) -> u32 {
        self.atoms().map(Term::variable_bound).max().unwrap_or(0)
    }

    /// The clause with `image` applied to each atom, the head first.
    pub(crate) fn map(&self, mut image: impl FnMut(&Term) -> Term) -> Self {
        Self { head: image(&self.head), body: self.body.iter().map(image).collect() }
    }

    /// The clause with its variables numbered from 0 in the order of their first occurrence.
    pub(crate) fn normalized(&self) -> Self {
        self.map(Term::normalizer(self.variable_bound()))
    }
}
