//! The symbols of a program and those that its evaluation makes, with what each of them does.

use foldhash::HashMap;
use nestrel_proof::term::{Signature, Symbol, Term};
use nestrel_proof::{Effort, Halt, require};

use crate::logic::kernel::arithmetic::{Tests, is_inexact};
use crate::logic::kernel::builtins::{Builtin, Grounding, builtin};
use crate::logic::kernel::program::definitions;
use crate::logic::problem::is_printable;
use crate::logic::{Clause, EMPTY_LIST, LIST_CELL, Problem, ProblemData};

/// The names and arities of the symbols that a step uses beyond those of the problem and the tests.
pub(crate) type NewSymbols = Vec<(String, usize)>;

#[derive(Clone)]
pub(crate) struct Vocabulary<'a> {
    pub(crate) problem: &'a ProblemData,
    /// The problem's symbols, then the tests, and then the new ones.
    pub(crate) signature: Signature,
    pub(crate) tests: Tests,
    numbers: HashMap<(String, usize), Symbol>,
    definitions: Vec<Vec<usize>>,
    is_inexact: Vec<bool>,
    /// The number of symbols before the new ones.
    given: usize,
}

impl<'a> Vocabulary<'a> {
    pub(crate) fn new(problem: &'a ProblemData, new: &NewSymbols, effort: &Effort) -> Result<Self, Halt> {
        problem.require_known()?;
        effort.spend(8 * (problem.signature.len() + new.len()) + problem.clauses.len())?;
        let mut signature = (*problem.signature).clone();
        let key = |symbol| ((signature.name(symbol).into(), signature.arity(symbol)), symbol);
        let (numbers, definitions) =
            (signature.symbols().map(key).collect(), definitions(&signature, &problem.clauses));
        let tests = Tests::add_to(&mut signature);
        let is_inexact = signature.symbols().map(|symbol| is_inexact(&signature, symbol)).collect();
        let given = signature.len();
        let mut vocabulary = Self { problem, signature, tests, numbers, definitions, is_inexact, given };
        for (name, arity) in new {
            let next = vocabulary.signature.len();
            // A second symbol of the same name would be shown like the first, and not unify with it.
            let is_new = is_printable(name)
                && *arity <= Problem::MAX_ARITY
                && vocabulary.symbol(name, *arity).index() == next;
            require!(is_new, "a new symbol is malformed or not new");
        }
        Ok(vocabulary)
    }

    pub(crate) fn symbol(&mut self, name: &str, arity: usize) -> Symbol {
        *self.numbers.entry((name.into(), arity)).or_insert_with(|| {
            let symbol = self.signature.add(name, arity);
            self.is_inexact.push(is_inexact(&self.signature, symbol));
            symbol
        })
    }

    /// A symbol that no term of the evaluation has, whatever its name is.
    pub(super) fn add_predicate(&mut self, name: &str, arity: usize) -> Symbol {
        self.is_inexact.push(false);
        self.signature.add(name, arity)
    }

    pub(crate) fn term(&mut self, name: &str, arguments: impl Into<Vec<Term>>) -> Term {
        let arguments = arguments.into();
        Term::apply(self.symbol(name, arguments.len()), arguments)
    }

    pub(crate) fn list(&mut self, elements: &[Term]) -> Term {
        let empty = self.term(EMPTY_LIST, []);
        elements.iter().rfold(empty, |tail, element| self.term(LIST_CELL, [element.clone(), tail]))
    }

    /// The elements before the first tail that is no list cell, and that tail unless it is `[]`.
    pub(crate) fn elements<'t>(&self, mut list: &'t Term) -> (Vec<&'t Term>, Option<&'t Term>) {
        let mut elements = Vec::new();
        while let (LIST_CELL, [first, rest]) = self.shape(list) {
            elements.push(first);
            list = rest;
        }
        (elements, Some(list).filter(|tail| self.shape(tail) != (EMPTY_LIST, &[])))
    }

    /// The name and the arguments. A variable has the empty name.
    pub(crate) fn shape<'t>(&self, term: &'t Term) -> (&str, &'t [Term]) {
        (term.symbol().map_or("", |root| self.signature.name(root)), term.arguments())
    }

    /// The number of symbols that are not new.
    pub(crate) fn given(&self) -> usize {
        self.given
    }

    /// Whether a term from a step is one of Prolog, which the tests are not.
    pub(crate) fn admits(&self, term: &Term) -> bool {
        self.signature.admits(term) && term.symbols().all(|symbol| self.tests.of(symbol).is_none())
    }

    /// The numbers of a predicate's clauses.
    pub(crate) fn definition(&self, predicate: Symbol) -> &[usize] {
        self.definitions.get(predicate.index()).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn clauses(&self, predicate: Symbol) -> impl Iterator<Item = &'a Clause> {
        self.definition(predicate).iter().map(|&number| &self.problem.clauses[number])
    }

    pub(crate) fn is_defined(&self, goal: &Term) -> bool {
        goal.symbol().is_some_and(|root| !self.definition(root).is_empty())
    }

    /// The built-in that a goal calls. The program's own clauses come first.
    pub(crate) fn builtin(&self, goal: &Term) -> Option<Builtin> {
        builtin(&self.signature, goal.symbol().filter(|_| !self.is_defined(goal))?)
    }

    /// Whether the goal's arguments are goals of the same body.
    pub(crate) fn is_connective(&self, goal: &Term) -> bool {
        use Builtin::{Conjunction, Disjunction, IfThen, SoftIfThen};
        matches!(self.builtin(goal), Some(Conjunction | Disjunction | IfThen | SoftIfThen))
    }

    /// Whether the goal has a cut that acts on the clause in which it stands. One in a condition does not.
    pub(crate) fn has_cut(&self, goal: &Term) -> bool {
        match self.builtin(goal) {
            Some(Builtin::Cut) => true,
            Some(Builtin::Conjunction | Builtin::Disjunction) => {
                goal.arguments().iter().any(|part| self.has_cut(part))
            }
            Some(Builtin::IfThen | Builtin::SoftIfThen) => self.has_cut(&goal.arguments()[1]),
            _ => false,
        }
    }

    pub(crate) fn is_inexact(&self, symbol: Symbol) -> bool {
        self.is_inexact[symbol.index()]
    }

    /// Whether no clause has an inexact symbol, or the name of a built-in that can make one.
    pub(crate) fn is_integral(&self) -> bool {
        let is_maker = |symbol| {
            matches!(
                builtin(&self.signature, symbol),
                Some(Builtin::Univ | Builtin::Functor | Builtin::Opaque(Grounding::Always))
            )
        };
        // `call/N` makes a goal of any arity from a name.
        let is_closure_call = |symbol| {
            builtin(&self.signature, symbol) == Some(Builtin::Call) && self.signature.arity(symbol) > 1
        };
        let mut symbols = self.problem.clauses.iter().flat_map(Clause::atoms).flat_map(Term::symbols);
        !symbols.any(|symbol| self.is_inexact(symbol) || is_maker(symbol) || is_closure_call(symbol))
    }
}
