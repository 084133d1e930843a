//! Disproofs by a run of Prolog, with its cuts and errors, that never ends.
//!
//! A *family* is a pattern of calls with conditions on their values. Every way from the query, and every way from a
//! call of the family, must come to a further call of the family before the run can end. Then no call of the family ever
//! fails for good, and the run ends only if an answer of one leads to a cut or an error. So either the family has no
//! answers, or the goals that wait for them have no cut and raise no error.

use nestrel_constrained::kernel::implication::Implications;
use nestrel_constrained::terms::{self, Expr};
use nestrel_proof::term::{Signature, Term};
use nestrel_proof::{Effort, Halt, require};
use serde::{Deserialize, Serialize};

use super::machine::{Call, Event, Machine, Purpose};
use super::safety::Safety;
use super::state::{Kind, Pattern, State, Task};
use super::vocabulary::{NewSymbols, Vocabulary};
use crate::logic::ProblemData;
use crate::logic::kernel::arithmetic::Values;

/// After the last stop, so many calls may still be unfolded on ways that no run takes.
const MAX_LATE_CALLS: usize = 100;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EndlessRun {
    pub(crate) symbols: NewSymbols,
    pub(crate) query: Term,
    pub(crate) family: Pattern,
    /// Atoms of the tests, over the family's integer variables.
    pub(crate) conditions: Vec<Term>,
    /// The numbers of the calls at which the ways from the query stop, in order. All other calls are unfolded.
    pub(crate) approach: Vec<usize>,
    /// The same for the ways from the family.
    pub(crate) turn: Vec<usize>,
}

/// A call that the check has met.
pub(crate) struct Visit {
    pub(crate) atom: Term,
    /// If the way stops there, the tests that hold on it.
    pub(crate) stop: Option<Vec<Term>>,
}

pub struct ReplayedRun {
    pub(crate) signature: Signature,
    pub(crate) approach: Vec<Visit>,
    pub(crate) turn: Vec<Visit>,
    pub(crate) has_answers: bool,
}

/// The calls of one evaluation, and the states at its stops.
#[derive(Default)]
struct Ways {
    visits: Vec<Visit>,
    stops: Vec<State>,
    has_answers: bool,
}

/// The one call of a query, whose variables are unbound.
pub(crate) fn call_of(query: &Term) -> Pattern {
    Pattern { atom: query.clone(), kinds: vec![Kind::Free; query.variable_bound() as usize] }
}

/// Whether the tests of the state imply these, or with `None` contradict each other.
pub(crate) fn implies(
    state: &State,
    wanted: Option<&[Term]>,
    vocabulary: &Vocabulary,
    effort: &Effort,
) -> Result<bool, Halt> {
    let mut values = Values::new(&vocabulary.signature, state.kinds.len());
    let mut conjunction =
        |tests: &[Term]| Expr::all(tests.iter().map(|test| values.formula(vocabulary.tests, test)));
    effort.spend(10 * state.tests.iter().chain(wanted.unwrap_or(&[])).map(Term::size).sum::<usize>())?;
    let (facts, conclusion) = (conjunction(&state.tests), wanted.map_or(Expr::truth(false), conjunction));
    if conclusion.is(true) || (facts.is(true) && conclusion.is(false)) {
        return Ok(conclusion.is(true));
    }
    Implications::new(&terms::Signature::default(), effort).shows(&facts.conjuncts(), &conclusion)
}

/// Whether each call that this one stands for is of the family.
pub(crate) fn is_member(
    call: &Call,
    family: &Pattern,
    conditions: &[Term],
    vocabulary: &Vocabulary,
    effort: &Effort,
) -> Result<bool, Halt> {
    let Some(images) = family.covers(&call.atom, &call.state, vocabulary) else { return Ok(false) };
    let instance = |test: &Term| test.map_variables(&mut |variable| Some(images[variable.index()].clone()));
    implies(&call.state, Some(&Vec::from_iter(conditions.iter().map(instance))), vocabulary, effort)
}

impl EndlessRun {
    pub(crate) fn check(&self, problem: &ProblemData, effort: &Effort) -> Result<ReplayedRun, Halt> {
        let Self { symbols, query, family, conditions, approach, turn } = self;
        let (vocabulary, start) = (Vocabulary::new(problem, symbols, effort)?, call_of(query));
        [&start, family].iter().try_for_each(|pattern| pattern.validate(&vocabulary))?;
        require!(problem.query.has(query), "the query does not have the moding");
        let is_condition = |test: &Term| {
            vocabulary.signature.admits(test)
                && test.symbol().is_some_and(|root| vocabulary.tests.of(root).is_some())
                && test.variables().all(|variable| family.kinds.get(variable.index()) == Some(&Kind::Integer))
        };
        require!(conditions.iter().all(is_condition), "a condition is malformed");
        // A call of the family leads to a further one, and not just to itself.
        require!(!turn.contains(&0), "the turn has no step");
        let mut machine = Machine::new(vocabulary, Purpose::Run, effort);
        machine.start(&start, &[]);
        let approach = self.follow(&mut machine, approach, effort)?;
        machine.start(family, conditions);
        let turn = self.follow(&mut machine, turn, effort)?;
        if turn.has_answers {
            let safety = Safety::new(&machine.vocabulary, query, effort)?;
            for mut state in approach.stops.into_iter().chain(turn.stops) {
                for task in &state.top().tasks {
                    let is_harmless = match task {
                        Task::Solve(goal, _) => !machine.vocabulary.has_cut(goal) && safety.is_quiet(goal)?,
                        _ => false,
                    };
                    require!(is_harmless, "an answer may lead to a cut or an error");
                }
            }
        }
        let signature = machine.vocabulary.signature;
        Ok(ReplayedRun {
            signature,
            approach: approach.visits,
            turn: turn.visits,
            has_answers: turn.has_answers,
        })
    }

    fn follow(&self, machine: &mut Machine, stops: &[usize], effort: &Effort) -> Result<Ways, Halt> {
        let last = stops.last().map_or(0, |last| last.saturating_add(MAX_LATE_CALLS));
        let (mut ways, mut stops) = (Ways::default(), stops.iter().peekable());
        while let Some(event) = machine.next_event()? {
            let is_impossible = |state| implies(state, None, &machine.vocabulary, effort);
            match event {
                Event::Call(call) if stops.next_if_eq(&&call.number).is_some() => {
                    let stays =
                        is_member(&call, &self.family, &self.conditions, &machine.vocabulary, effort)?;
                    require!(stays || is_impossible(&call.state)?, "a way stops outside the family");
                    ways.visits.push(Visit { atom: call.atom, stop: Some(call.state.tests.clone()) });
                    ways.stops.extend(stays.then_some(call.state));
                }
                Event::Call(call) => {
                    // This bounds the work of the check.
                    require!(call.number <= last, "a way goes on long after the last stop");
                    ways.visits.push(Visit { atom: call.atom.clone(), stop: None });
                    machine.unfold(call);
                }
                Event::Answer(state) => ways.has_answers = ways.has_answers || !is_impossible(&state)?,
                Event::End(state) => require!(is_impossible(&state)?, "the run may fail or raise an error"),
            }
        }
        require!(stops.next().is_none(), "a stop is never reached");
        Ok(ways)
    }
}
