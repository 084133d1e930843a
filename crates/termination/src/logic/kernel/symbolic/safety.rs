//! Goals that raise no error, wherever the run of a query calls them.
//!
//! Most built-ins that are allowed here never raise one. Arithmetic does not if the whole run is *typed*: its operators
//! are total, each variable in it can only be bound to an integer, and it is bound by then. A constraint of
//! `library(clpfd)` does not need the last of these.

use std::collections::BTreeMap;

use foldhash::HashSet;
use nestrel_proof::term::{Symbol, Term, Variable};
use nestrel_proof::{Effort, Halt};

use super::vocabulary::Vocabulary;
use crate::logic::Clause;
use crate::logic::kernel::arithmetic::{Values, integer};
use crate::logic::kernel::builtins::Builtin;
use crate::logic::kernel::program::predicate;

pub(super) struct Safety<'a> {
    vocabulary: &'a Vocabulary<'a>,
    is_typed: bool,
    effort: &'a Effort<'a>,
}

/// What a goal does, as far as errors go.
enum Effect<'t> {
    Call,
    /// Its arguments are goals.
    Control,
    Harmless,
    Evaluates(&'t [Term]),
    Constrains,
    MayRaise,
}

/// For a predicate and the arguments that are ground at its call, those that are ground in each answer.
type Promises = BTreeMap<(Symbol, Vec<bool>), Vec<bool>>;

impl<'a> Safety<'a> {
    pub(super) fn new(
        vocabulary: &'a Vocabulary<'a>,
        query: &Term,
        effort: &'a Effort<'a>,
    ) -> Result<Self, Halt> {
        let mut safety = Self { vocabulary, is_typed: true, effort };
        let start = Clause { head: query.clone(), body: vec![query.clone()] };
        safety.is_typed = match safety.reached(query)? {
            Some(clauses) => {
                safety.has_only_integers(&[&clauses[..], &[&start]].concat())?
                    && safety.is_well_moded(query)?
            }
            None => false,
        };
        Ok(safety)
    }

    pub(super) fn is_quiet(&self, goal: &Term) -> Result<bool, Halt> {
        Ok(self.reached(goal)?.is_some())
    }

    fn effect<'t>(&self, goal: &'t Term) -> Effect<'t> {
        use Builtin::*;
        match (self.vocabulary.builtin(goal), self.vocabulary.shape(goal)) {
            _ if self.vocabulary.is_defined(goal) => Effect::Call,
            (Some(Conjunction | Disjunction | IfThen | SoftIfThen | Once | Not), _) => Effect::Control,
            (Some(True | Fail | Cut | Unify | NotUnify | Identical(_) | Order | Type(_) | Output), _) => {
                Effect::Harmless
            }
            (Some(Is), (_, arguments)) => Effect::Evaluates(&arguments[1..]),
            (Some(Compare(..)), (_, arguments)) => Effect::Evaluates(arguments),
            (None, ("#=" | "#\\=" | "#<" | "#>" | "#=<" | "#>=", [_, _]))
                if self.vocabulary.problem.has_clpfd =>
            {
                Effect::Constrains
            }
            _ => Effect::MayRaise,
        }
    }

    /// The goals of a body that are no control constructs.
    fn leaves<'t>(&self, goals: &'t [Term]) -> Vec<&'t Term> {
        let (mut waiting, mut leaves) = (Vec::from_iter(goals), Vec::new());
        while let Some(goal) = waiting.pop() {
            match self.effect(goal) {
                Effect::Control => waiting.extend(goal.arguments()),
                _ => leaves.push(goal),
            }
        }
        leaves
    }

    /// The clauses that a goal can reach, unless it can reach something that may raise an error.
    fn reached(&self, goal: &Term) -> Result<Option<Vec<&'a Clause>>, Halt> {
        let (mut waiting, mut seen, mut clauses) =
            (self.leaves(std::slice::from_ref(goal)), HashSet::default(), Vec::new());
        while let Some(goal) = waiting.pop() {
            self.effort.spend(goal.size())?;
            match self.effect(goal) {
                Effect::Call if seen.insert(predicate(goal)) => {
                    for clause in self.vocabulary.clauses(predicate(goal)) {
                        waiting.extend(self.leaves(&clause.body));
                        clauses.push(clause);
                    }
                }
                Effect::Evaluates(_) | Effect::Constrains if !self.is_typed => return Ok(None),
                Effect::MayRaise => return Ok(None),
                _ => {}
            }
        }
        Ok(Some(clauses))
    }

    /// Whether some arguments of symbols hold only integers and variables, each variable stands at such places only or
    /// at none, and those of expressions are of the first sort. Unification then binds them to nothing else.
    fn has_only_integers(&self, clauses: &[&Clause]) -> Result<bool, Halt> {
        let (signature, mut numeric, mut places) =
            (&self.vocabulary.signature, HashSet::default(), HashSet::default());
        let is_integer = |term: &Term| term.symbol().is_some_and(|root| integer(signature, root).is_some());
        // Each with the number of its clause, and its place.
        let mut occurrences = Vec::new();
        for (number, clause) in clauses.iter().enumerate() {
            self.effort.spend(4 * clause.size())?;
            for goal in self.leaves(&clause.body).into_iter().chain([&clause.head]) {
                let mut values = Values::new(signature, clause.variable_bound() as usize);
                let expressions = match self.effect(goal) {
                    Effect::Evaluates(terms) => terms,
                    Effect::Constrains => goal.arguments(),
                    _ => &[],
                };
                expressions.iter().for_each(|term| drop(values.of(term)));
                let is_polynomial = |part: &Term| {
                    is_integer(part)
                        || matches!(self.vocabulary.shape(part), ("", _) | ("-", _) | ("+" | "*", [_, _]))
                };
                let is_constraint = matches!(self.effect(goal), Effect::Constrains);
                if !values.is_total
                    || (is_constraint && !expressions.iter().flat_map(Term::subterms).all(is_polynomial))
                {
                    return Ok(false);
                }
                numeric
                    .extend(expressions.iter().flat_map(Term::variables).map(|variable| (number, variable)));
                // The two sides of a unification are one place.
                let is_equation =
                    matches!(self.vocabulary.builtin(goal), Some(Builtin::Unify | Builtin::NotUnify));
                if is_equation || matches!(self.effect(goal), Effect::Call) {
                    for (term, depth) in goal.subterms().zip(0usize..) {
                        let place = |index| {
                            (predicate(term), if is_equation && depth == 0 { None } else { Some(index) })
                        };
                        occurrences.extend(
                            term.arguments()
                                .iter()
                                .enumerate()
                                .map(|(index, part)| (number, place(index), part)),
                        );
                    }
                }
            }
        }
        loop {
            self.effort.spend(occurrences.len())?;
            let known = numeric.len() + places.len();
            for &(number, place, term) in &occurrences {
                match term.as_variable() {
                    Some(variable) if places.contains(&place) => _ = numeric.insert((number, variable)),
                    Some(variable) if numeric.contains(&(number, variable)) => _ = places.insert(place),
                    None if places.contains(&place) && !is_integer(term) => return Ok(false),
                    _ => {}
                }
            }
            if known == numeric.len() + places.len() {
                return Ok(true);
            }
        }
    }

    /// Whether each expression is ground when it is evaluated. Promises are withdrawn until every clause keeps them.
    fn is_well_moded(&self, query: &Term) -> Result<bool, Halt> {
        let mut promises = Promises::new();
        self.solve(query, &mut HashSet::default(), &mut promises);
        loop {
            let before = promises.clone();
            for key @ (root, inputs) in before.keys() {
                for clause in self.vocabulary.clauses(*root) {
                    self.effort.spend(4 * clause.size())?;
                    let given = clause.head.arguments().iter().zip(inputs).filter(|(_, is_input)| **is_input);
                    let mut ground = given.flat_map(|(term, _)| term.variables()).collect();
                    if !clause.body.iter().all(|goal| self.solve(goal, &mut ground, &mut promises)) {
                        return Ok(false);
                    }
                    for (promise, term) in
                        promises.get_mut(key).into_iter().flatten().zip(clause.head.arguments())
                    {
                        *promise &= covers(&ground, term);
                    }
                }
            }
            if promises == before {
                return Ok(true);
            }
        }
    }

    /// Adds the variables that an answer of the goal makes ground, and tells whether all its expressions are ground.
    fn solve(&self, goal: &Term, ground: &mut HashSet<Variable>, promises: &mut Promises) -> bool {
        let arguments = goal.arguments();
        let inputs = Vec::from_iter(arguments.iter().map(|term| covers(ground, term)));
        let outputs = match (self.effect(goal), self.vocabulary.builtin(goal)) {
            (Effect::Call, _) => {
                promises.entry((predicate(goal), inputs)).or_insert(vec![true; arguments.len()]).clone()
            }
            (_, Some(Builtin::Not)) => return self.solve(&arguments[0], &mut ground.clone(), promises),
            (_, Some(Builtin::Disjunction)) => {
                let mut other = ground.clone();
                let is_sound = self.solve(&arguments[0], ground, promises)
                    && self.solve(&arguments[1], &mut other, promises);
                ground.retain(|variable| other.contains(variable));
                return is_sound;
            }
            (Effect::Control, _) => return arguments.iter().all(|part| self.solve(part, ground, promises)),
            (Effect::Evaluates(terms), _) if !terms.iter().all(|term| covers(ground, term)) => return false,
            (Effect::Evaluates(_), _) => vec![true; 2],
            (_, Some(Builtin::Unify)) => vec![inputs.contains(&true); 2],
            _ => Vec::new(),
        };
        ground.extend(
            arguments
                .iter()
                .zip(outputs)
                .filter(|(_, is_ground)| *is_ground)
                .flat_map(|(term, _)| term.variables()),
        );
        true
    }
}

fn covers(ground: &HashSet<Variable>, term: &Term) -> bool {
    term.variables().all(|variable| ground.contains(&variable))
}
