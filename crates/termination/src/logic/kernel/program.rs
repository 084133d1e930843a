//! From the clauses that a query can reach to a definite program.
//!
//! Conjunction, disjunction, `true`, `fail` and `=` have exact definite forms. A cut or a commitment only prunes the
//! tree, and an opaque built-in only fails or instantiates the goals after it. So by the lifting lemma each
//! derivation is still there when they are left out, though others may be added.

use std::collections::BTreeSet;
use std::sync::Arc;

use nestrel_proof::term::{Signature, Symbol, Term, Variable};
use nestrel_proof::{Effort, Halt, require_room};

use super::arithmetic::Tests;
use super::builtins::{Builtin, builtin};
use crate::logic::{Clause, Problem, ProblemData, Query};

/// No step builds a program with more occurrences of symbols and variables.
pub(super) const MAX_SIZE: usize = 2 * Problem::MAX_SIZE;

pub(super) const VARIABLE_GOAL: &str = "the query can reach a variable as a goal";

/// The claim that no query of the moding has an infinite derivation. A predicate without clauses fails, unless it is a
/// test.
#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) signature: Arc<Signature>,
    /// Normalized. No atom is a variable.
    pub(crate) clauses: Vec<Clause>,
    /// For each symbol, the numbers of its clauses.
    definitions: Vec<Vec<usize>>,
    pub(crate) query: Query,
    /// The built-ins whose effect was left out. Without any, the search trees are those of the problem.
    pub(crate) approximated: BTreeSet<Symbol>,
    /// The predicates of the tests, if a clause has one.
    pub(crate) tests: Option<Tests>,
    /// How often it was specialised.
    pub(crate) generation: usize,
}

pub(crate) fn predicate(atom: &Term) -> Symbol {
    atom.symbol().expect("no atom of a definite program is a variable")
}

/// The variables of a term, each once and in order.
pub(super) fn parameters(term: &Term) -> Vec<Term> {
    term.variables().collect::<BTreeSet<_>>().into_iter().map(Term::variable).collect()
}

/// The refusal of a predicate without clauses. It may be one of a library, which need not terminate.
pub(super) fn undefined(signature: &Signature, predicate: Symbol) -> Halt {
    let (name, arity) = (signature.name(predicate), signature.arity(predicate));
    Halt::invalid(format!("the query can reach {name}/{arity}, which has no clauses"))
}

pub(super) fn definitions(signature: &Signature, clauses: &[Clause]) -> Vec<Vec<usize>> {
    let mut definitions = vec![Vec::new(); signature.len()];
    for (number, clause) in clauses.iter().enumerate() {
        definitions[predicate(&clause.head).index()].push(number);
    }
    definitions
}

impl Program {
    /// It is refused, with the reason in words, if the query can reach something whose behaviour is not known.
    pub(crate) fn of(problem: &ProblemData, effort: &Effort) -> Result<Self, Halt> {
        problem.require_known()?;
        effort.spend(problem.signature.len() + problem.clauses.len())?;
        let mut reader = Translation {
            problem,
            definitions: definitions(&problem.signature, &problem.clauses),
            signature: (*problem.signature).clone(),
            reached: BTreeSet::new(),
            waiting: Vec::new(),
            approximated: BTreeSet::new(),
            size: 0,
            effort,
        };
        reader.reach(problem.query.predicate);
        let mut clauses = Vec::new();
        while let Some(Clause { head, body: goals }) = reader.waiting.get(clauses.len()).cloned() {
            let mut body = Vec::new();
            goals.iter().try_for_each(|goal| reader.translate(goal, &mut body))?;
            let clause = Clause { head, body };
            effort.spend(2 * clause.size() + clause.variable_bound() as usize / 8)?;
            clauses.push(clause.normalized());
        }
        // A constant for the inputs of queries, which the program may lack.
        let mut name = String::from("a");
        while reader.signature.has_name(&name) {
            effort.spend(reader.signature.len())?;
            name.push('a');
        }
        reader.signature.add(&name, 0);
        let program = Self::new(reader.signature, clauses, problem.query.clone(), None);
        Ok(Self { approximated: reader.approximated, ..program })
    }

    pub(super) fn new(
        signature: Signature,
        clauses: Vec<Clause>,
        query: Query,
        tests: Option<Tests>,
    ) -> Self {
        let (definitions, approximated) = (definitions(&signature, &clauses), BTreeSet::new());
        Self {
            signature: Arc::new(signature),
            clauses,
            definitions,
            query,
            approximated,
            tests,
            generation: 0,
        }
    }

    pub(super) fn successor(&self, signature: Signature, clauses: Vec<Clause>, query: Query) -> Self {
        let (approximated, generation) = (self.approximated.clone(), self.generation + 1);
        Self { approximated, generation, ..Self::new(signature, clauses, query, None) }
    }

    pub(crate) fn is_test(&self, atom: &Term) -> bool {
        self.tests.is_some_and(|tests| tests.of(predicate(atom)).is_some())
    }

    /// The clauses of a predicate, with their numbers.
    pub(crate) fn definition(&self, predicate: Symbol) -> impl DoubleEndedIterator<Item = (usize, &Clause)> {
        self.definitions[predicate.index()].iter().map(|&number| (number, &self.clauses[number]))
    }
}

struct Translation<'a> {
    problem: &'a ProblemData,
    definitions: Vec<Vec<usize>>,
    signature: Signature,
    reached: BTreeSet<Symbol>,
    waiting: Vec<Clause>,
    approximated: BTreeSet<Symbol>,
    /// Of the clauses for new predicates.
    size: usize,
    effort: &'a Effort<'a>,
}

impl Translation<'_> {
    fn reach(&mut self, predicate: Symbol) {
        if self.reached.insert(predicate) {
            let numbers = &self.definitions[predicate.index()];
            self.waiting.extend(numbers.iter().map(|&number| self.problem.clauses[number].clone()));
        }
    }

    fn translate(&mut self, goal: &Term, body: &mut Vec<Term>) -> Result<(), Halt> {
        self.effort.spend(1)?;
        // A variable as a goal may call anything.
        let symbol = goal.symbol().ok_or_else(|| Halt::invalid(VARIABLE_GOAL))?;
        // The symbols beyond the problem's own were made here.
        if self.definitions.get(symbol.index()).is_none_or(|numbers| !numbers.is_empty()) {
            if symbol.index() < self.definitions.len() {
                self.reach(symbol);
            }
            body.push(goal.clone());
            return Ok(());
        }
        let arguments = goal.arguments();
        // What these call depends on the values of their arguments.
        let is_static =
            |builtin: &_| *builtin != Builtin::Format && (*builtin != Builtin::Call || arguments.len() == 1);
        let builtin = builtin(&self.signature, symbol)
            .filter(is_static)
            .ok_or_else(|| undefined(&self.signature, symbol))?;
        // These are replaced by something with more derivations, which rules out a disproof.
        use Builtin::{Call, Conjunction, Disjunction, Fail, True, Unify};
        if !matches!(builtin, True | Fail | Unify | Conjunction | Disjunction | Call) {
            self.approximated.insert(symbol);
        }
        match builtin {
            Builtin::Fail => body.push(goal.clone()),
            Builtin::Unify => {
                if self.reached.insert(symbol) {
                    let head = Term::apply(symbol, [0, 0].map(Variable).map(Term::variable));
                    self.waiting.push(Clause { head, body: Vec::new() });
                }
                body.push(goal.clone());
            }
            Builtin::Conjunction | Builtin::Call | Builtin::IfThen | Builtin::SoftIfThen | Builtin::Once => {
                arguments.iter().try_for_each(|part| self.translate(part, body))?
            }
            Builtin::Disjunction => {
                let (mut bodies, mut rest) = (Vec::new(), goal);
                while rest.symbol() == Some(symbol) {
                    bodies.push(vec![rest.arguments()[0].clone()]);
                    rest = &rest.arguments()[1];
                }
                bodies.push(vec![rest.clone()]);
                body.push(self.choice("or", goal, bodies)?);
            }
            // These search for solutions of a goal, undo their bindings, and then have one answer at most.
            Builtin::Not | Builtin::FindAll => {
                let index = usize::from(builtin == Builtin::FindAll);
                let fail = Term::apply(self.new_predicate("fail", 0), []);
                let bodies = vec![vec![arguments[index].clone(), fail], Vec::new()];
                body.push(self.choice("probe", &arguments[index], bodies)?);
            }
            // The others call no goal, and have finitely many answers.
            _ => {}
        }
        Ok(())
    }

    /// The call of a new predicate over the variables of `goal`, which has a clause for each body.
    fn choice(&mut self, name: &str, goal: &Term, bodies: Vec<Vec<Term>>) -> Result<Term, Halt> {
        self.effort.spend(goal.size())?;
        let parameters = parameters(goal);
        let head = Term::apply(self.new_predicate(name, parameters.len()), parameters);
        self.size += goal.size() + (1 + bodies.len()) * head.size();
        require_room!(self.size <= MAX_SIZE, "the disjunctions and negations are too large");
        self.waiting.extend(bodies.into_iter().map(|body| Clause { head: head.clone(), body }));
        Ok(head)
    }

    fn new_predicate(&mut self, name: &str, arity: usize) -> Symbol {
        let number = self.signature.len() - self.definitions.len() + 1;
        self.signature.add(&format!("{name}${number}"), arity)
    }
}
