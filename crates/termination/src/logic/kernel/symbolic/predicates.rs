//! The steps of the evaluation for built-ins that call no goal.

use nestrel_proof::term::Term;
use nestrel_proof::{Halt, require, require_room};

use super::machine::Machine;
use super::state::{Kind, State, Task};
use crate::logic::kernel::arithmetic::{Test, Values, integer, is_number};
use crate::logic::kernel::builtins::{Builtin, Grounding, Type};
use crate::logic::kernel::program::predicate;
use crate::logic::{EMPTY_LIST, Problem};

const MAX_INTEGER_BITS: u64 = 1 << 12;

impl Machine<'_> {
    pub(super) fn solve_predicate(
        &mut self,
        mut state: State,
        goal: &Term,
        builtin: Builtin,
    ) -> Result<(), Halt> {
        self.effort.spend(4 * goal.size())?;
        let arguments = goal.arguments();
        match builtin {
            Builtin::Output => self.proceed(state, []),
            Builtin::Order => {
                self.fail_too(&state)?;
                self.proceed(state, []);
            }
            // The library throws where it does not know whether Prolog fails.
            Builtin::Stop => {
                self.raise_too(&state)?;
                self.proceed(state, [Task::Fail]);
            }
            Builtin::Format => {
                let calls_nothing =
                    !self.vocabulary.signature.has_name("portray") && self.is_plain_text(&arguments[0]);
                require!(
                    calls_nothing,
                    "the query can reach format/{} with a text that may call a goal",
                    arguments.len()
                );
                self.solve_opaque(state, goal, Grounding::Never)?;
            }
            Builtin::Is => self.assign(state, &arguments[0], &arguments[1])?,
            Builtin::Compare(test, is_swapped) => self.compare(
                state,
                test,
                [is_swapped, !is_swapped].map(|side| arguments[usize::from(side)].clone()),
            )?,
            Builtin::Type(wanted) => {
                let verdict = self.has_type(&state, &arguments[0], wanted);
                if verdict != Some(true) {
                    self.fail_too(&state)?;
                }
                match wanted {
                    _ if verdict == Some(false) => return Ok(()),
                    Type::Integer => self.learn_ground(&mut state, &arguments[0], Kind::Integer),
                    Type::Atom | Type::Number | Type::Float | Type::Atomic | Type::Ground => {
                        self.learn_ground(&mut state, &arguments[0], self.ground)
                    }
                    _ => {}
                }
                self.proceed(state, []);
            }
            Builtin::Identical(wanted) => {
                self.compare_terms(state, [0, 1].map(|side| arguments[side].clone()), wanted)?
            }
            Builtin::Univ | Builtin::Functor | Builtin::Arg => match self
                .inspection(&mut state, arguments, builtin)
            {
                Some(pair) => self.proceed(state, [Task::Unify(pair)]),
                None if builtin == Builtin::Arg => self.solve_opaque(state, goal, Grounding::From(&[1]))?,
                None if builtin == Builtin::Univ => {
                    self.solve_opaque(state, goal, Grounding::From(&[0, 1]))?
                }
                None => self.solve_opaque(state, goal, Grounding::From(&[0]))?,
            },
            Builtin::Opaque(grounding) => self.solve_opaque(state, goal, grounding)?,
            _ => unreachable!("a control construct is no predicate"),
        }
        Ok(())
    }

    /// Learns that a term without free variables is of a ground kind that it can have.
    pub(super) fn learn_ground(&self, state: &mut State, term: &Term, kind: Kind) {
        if state.has(term, Kind::Any) {
            state.tests.push(self.vocabulary.tests.atom(Test::Ground, [term.clone()]));
        }
        state.restrict(term, kind, &self.vocabulary);
    }

    fn solve_opaque(&mut self, mut state: State, goal: &Term, grounding: Grounding) -> Result<(), Halt> {
        self.raise_too(&state)?;
        let mut arguments = goal.arguments().to_vec();
        let is_ground = match grounding {
            Grounding::Never => false,
            Grounding::Always => true,
            Grounding::From(sources) => sources
                .iter()
                .any(|&index| state.kind_of(&arguments[index], &self.vocabulary) <= Kind::Ground),
        };
        self.answer_somehow(&mut state, &mut arguments)?;
        arguments
            .iter()
            .filter(|_| is_ground)
            .for_each(|term| self.learn_ground(&mut state, term, self.ground));
        self.proceed(state, []);
        Ok(())
    }

    /// Whether it is an atom or a list of codes without `~@` and `~W`, with which `format` may call a goal.
    fn is_plain_text(&self, text: &Term) -> bool {
        let character = |code: &&Term| {
            char::from_u32(integer(&self.vocabulary.signature, code.symbol()?)?.try_into().ok()?)
        };
        let text = match (self.vocabulary.shape(text), self.vocabulary.elements(text)) {
            (_, (codes, None)) => codes.iter().map(character).collect::<Option<String>>(),
            ((name, parts), _) => (!name.is_empty() && parts.is_empty()).then(|| name.into()),
        };
        // A backquote gives a directive any character as its argument.
        let calls = |rest: &str| {
            rest.trim_start_matches(|it: char| it.is_ascii_digit() || "*:".contains(it)).starts_with('W')
                || (rest.starts_with('`') && rest.contains('W'))
        };
        text.is_some_and(|text| !text.contains('@') && !text.split('~').skip(1).any(calls))
    }

    /// Evaluates terms. `None` if that is sure to raise an error, and otherwise whether they give their values.
    fn evaluate(&mut self, state: &mut State, terms: &[Term]) -> Result<Option<bool>, Halt> {
        let mut values = Values::new(&self.vocabulary.signature, state.kinds.len());
        terms.iter().for_each(|term| drop(values.of(term)));
        let mut variables = terms.iter().flat_map(Term::variables);
        if !values.is_total || variables.any(|variable| state.kinds[variable.index()] != Kind::Integer) {
            self.raise_too(state)?;
        }
        if terms.iter().any(|term| state.has(term, Kind::Free)) {
            return Ok(None);
        }
        terms.iter().for_each(|term| self.learn_ground(state, term, self.ground));
        Ok(Some(terms.iter().all(|term| state.kind_of(term, &self.vocabulary) <= Kind::Exact)))
    }

    fn assign(&mut self, mut state: State, target: &Term, expression: &Term) -> Result<(), Halt> {
        let Some(is_exact) = self.evaluate(&mut state, std::slice::from_ref(expression))? else {
            return Ok(());
        };
        let value = Values::new(&self.vocabulary.signature, state.kinds.len()).of(expression);
        let result = match value.as_integer() {
            _ if !is_exact => {
                let result = state.fresh(Kind::Any);
                self.learn_ground(&mut state, &result, Kind::Ground);
                result
            }
            Some(number) => {
                require_room!(number.bits() <= MAX_INTEGER_BITS, "an integer of the evaluation is too large");
                self.vocabulary.term(&number.to_string(), [])
            }
            None => {
                let result = state.fresh(Kind::Integer);
                state
                    .tests
                    .push(self.vocabulary.tests.atom(Test::Equal, [result.clone(), expression.clone()]));
                result
            }
        };
        self.proceed(state, [Task::Unify([target.clone(), result])]);
        Ok(())
    }

    fn compare(&mut self, mut state: State, test: Test, sides: [Term; 2]) -> Result<(), Halt> {
        let Some(is_exact) = self.evaluate(&mut state, &sides)? else { return Ok(()) };
        let (tests, failed) = (self.vocabulary.tests, self.copy(&state)?.backtracked());
        for (mut state, atom) in
            [(failed, tests.denial(test, sides.clone())), (state, tests.atom(test, sides))]
        {
            let formula = Values::new(&self.vocabulary.signature, state.kinds.len()).formula(tests, &atom);
            // A comparison of floats says nothing about values.
            if !is_exact || !formula.is(false) {
                state.tests.extend((is_exact && !formula.is(true)).then_some(atom));
                self.waiting.push(state);
            }
        }
        Ok(())
    }

    /// `==` or its negation.
    fn compare_terms(&mut self, state: State, pair: [Term; 2], wanted: bool) -> Result<(), Halt> {
        let (mut same, mut different) = (None, None);
        // A free variable is identical only to itself.
        let residue = state.residue(pair, self.effort)?.filter(|residue| {
            residue.bindings.is_empty() && !residue.sides.iter().any(|side| state.has(side, Kind::Free))
        });
        match residue.map(|residue| residue.sides) {
            None => different = Some(state),
            Some(sides) if sides[0].arguments().is_empty() => same = Some(state),
            Some(sides) => {
                let (mut first, mut second) = (self.copy(&state)?, state);
                same = first.identify(&sides, &self.vocabulary, self.effort)?.then_some(first);
                // Only ground terms that differ are sure not to unify.
                if !sides.iter().any(|side| second.has(side, Kind::Any)) {
                    second.separate(&sides, &self.vocabulary);
                }
                different = Some(second);
            }
        }
        let (passed, failed) = if wanted { (same, different) } else { (different, same) };
        self.waiting.extend(failed.map(State::backtracked).into_iter().chain(passed));
        Ok(())
    }

    /// `None` if that differs between the terms that it stands for, or between Prolog systems.
    fn has_type(&self, state: &State, term: &Term, wanted: Type) -> Option<bool> {
        let (kind, signature) = (state.kind_of(term, &self.vocabulary), &self.vocabulary.signature);
        let is_compound = !term.arguments().is_empty();
        Some(match (wanted, term.symbol()) {
            _ if state.is(term, Kind::Free) => wanted == Type::Var,
            _ if kind == Kind::Integer => {
                matches!(wanted, Type::Nonvar | Type::Number | Type::Integer | Type::Atomic | Type::Ground)
            }
            (Type::Ground, _) if state.has(term, Kind::Free) => false,
            (Type::Ground | Type::Nonvar, _) if kind <= Kind::Ground => true,
            (Type::Var, _) if kind <= Kind::Ground => false,
            (Type::Ground, _) | (_, None) => return None,
            (Type::List, _) => match self.vocabulary.elements(term).1 {
                Some(tail) if tail.symbol().is_none() && !state.is(tail, Kind::Free) => return None,
                tail => tail.is_none(),
            },
            (Type::Atom | Type::Callable, _) if self.vocabulary.shape(term) == (EMPTY_LIST, &[]) => {
                return None;
            }
            (Type::Var | Type::Integer, _) => false,
            (Type::Nonvar, _) => true,
            (Type::Number | Type::Float, Some(root)) => is_number(signature, root),
            (Type::Atom, Some(root)) => !is_compound && !is_number(signature, root),
            (Type::Callable, Some(root)) => !is_number(signature, root),
            (Type::Atomic, _) => !is_compound,
            (Type::Compound, _) => is_compound,
        })
    }

    /// The unification that `=..`, `functor` or `arg` comes to, if it is sure to raise no error.
    fn inspection(&mut self, state: &mut State, arguments: &[Term], builtin: Builtin) -> Option<[Term; 2]> {
        let vocabulary = &mut self.vocabulary;
        let count = |term: &Term| usize::try_from(integer(&vocabulary.signature, term.symbol()?)?).ok();
        // Systems differ in the name of the list cell, and in whether `[]` is an atom.
        let name = |term: &Term| {
            let is_list = vocabulary.elements(term) != (Vec::new(), Some(term));
            let is_named = !is_list && !is_number(&vocabulary.signature, term.symbol()?);
            is_named.then(|| vocabulary.signature.name(predicate(term)).to_owned())
        };
        let atom = |term: &Term| {
            name(term).filter(|name| term.arguments().is_empty() && !matches!(&name[..], "'.'" | "'[|]'"))
        };
        match (builtin, arguments) {
            (Builtin::Arg, [index, term, argument]) if !term.arguments().is_empty() => {
                Some([argument.clone(), term.arguments().get(count(index)?.checked_sub(1)?)?.clone()])
            }
            (Builtin::Univ, [term, list]) if state.is(term, Kind::Free) => {
                let (elements, None) = vocabulary.elements(list) else { return None };
                let (first, rest) = elements.split_first()?;
                let name = atom(first)?;
                Some([term.clone(), vocabulary.term(&name, Vec::from_iter(rest.iter().copied().cloned()))])
            }
            (Builtin::Univ, [term, list]) => {
                let tail = vocabulary.elements(list).1;
                let name = name(term).filter(|_| tail.is_none_or(|tail| state.is(tail, Kind::Free)))?;
                let elements = [&[vocabulary.term(&name, [])], term.arguments()].concat();
                Some([list.clone(), vocabulary.list(&elements)])
            }
            (Builtin::Functor, [term, root, arity]) if state.is(term, Kind::Free) => {
                let (name, arity) = (atom(root)?, count(arity).filter(|&arity| arity <= Problem::MAX_ARITY)?);
                Some([
                    term.clone(),
                    vocabulary.term(&name, Vec::from_iter((0..arity).map(|_| state.fresh(Kind::Free)))),
                ])
            }
            (Builtin::Functor, [term, ..]) => {
                let parts =
                    [name(term)?, term.arguments().len().to_string()].map(|name| vocabulary.term(&name, []));
                Some([vocabulary.list(&arguments[1..]), vocabulary.list(&parts)])
            }
            _ => None,
        }
    }
}
