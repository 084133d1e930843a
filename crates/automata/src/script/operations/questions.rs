//! Operations that answer with a Boolean, a number or a witness.

use nestrel_base::{Error, ErrorKind, Result};

use super::{ONE, Operands, Operation, TWO, WORDS, operation};
use crate::format::ats::syntax::Type::{Automaton, Boolean, Int, Lasso, String, Word};
use crate::nwa::{Guide, Kind, Penalties, State, Strategy, TrapCertificate};
use crate::script::value::Value;

pub(super) const OPERATIONS: &[Operation] = &[
    operation("numberOfStates", ONE, Int, |o| count(o.automaton(0).state_count())),
    operation("numberOfTransitions", ONE, Int, |o| count(o.automaton(0).transition_count())),
    operation("numberOfLetters", ONE, Int, |o| count(o.automaton(0).alphabet().len())),
    operation("length", &[Word], Int, |o| count(o.word(0).letters.len())),
    operation("isEmpty", ONE, Boolean, |o| o.provider(0).is_empty(WORDS, o.context).map(Value::Boolean)),
    operation("isEmptyHeuristic", ONE, Boolean, is_empty_by_guided_search),
    operation("buchiIsEmpty", ONE, Boolean, buchi_is_empty),
    operation("buchiIsEmptyXW", ONE, Boolean, buchi_is_empty),
    operation("isFinite", ONE, Boolean, |o| o.provider(0).is_finite(WORDS, o.context).map(Value::Boolean)),
    operation("hasUnreachableStates", ONE, Boolean, |o| {
        let reachable = o.provider(0).materialize(WORDS, o.context)?.automaton;
        Ok(Value::Boolean(reachable.state_count() < o.automaton(0).state_count()))
    }),
    operation("isDeterministic", ONE, Boolean, |o| {
        o.provider(0).is_deterministic(WORDS, o.context).map(Value::Boolean)
    }),
    operation("isSemiDeterministic", ONE, Boolean, |o| {
        o.provider(0).is_semi_deterministic(WORDS, o.context).map(Value::Boolean)
    }),
    operation("isTotal", ONE, Boolean, is_total),
    operation("isIncluded", TWO, Boolean, |o| {
        o.provider(0).is_included_in(&o.provider(1), WORDS, o.context).map(Value::Boolean)
    }),
    operation("isIncluded2", &[Automaton, Automaton, Automaton], Boolean, |o| {
        let either = o.provider(1).union(&o.provider(2), o.context)?;
        o.provider(0).is_included_in(&either, WORDS, o.context).map(Value::Boolean)
    }),
    operation("isEquivalent", TWO, Boolean, |o| {
        o.provider(0).is_equivalent(&o.provider(1), WORDS, o.context).map(Value::Boolean)
    }),
    operation("isTrapState", &[Automaton, String], Boolean, |o| certified(o, TrapCertificate::is_trap)),
    operation("isDeadState", &[Automaton, String], Boolean, |o| certified(o, TrapCertificate::is_dead)),
    operation("getAcceptedWord", ONE, Word, |o| accepted_word(Strategy::Shortest, o)),
    operation("getAnyAcceptedWord", ONE, Word, |o| accepted_word(Strategy::Fifo, o)),
    operation("getCheapestWord", &[Automaton, Int, Int, Word], Word, |o| cheapest(accepted_word, o)),
    operation("getAcceptedLassoWord", ONE, Lasso, |o| accepted_lasso(Strategy::Fifo, o)),
    operation("getShortestLassoWord", ONE, Lasso, |o| accepted_lasso(Strategy::Shortest, o)),
    operation("getCheapestLassoWord", &[Automaton, Int, Int, Word], Lasso, |o| cheapest(accepted_lasso, o)),
    operation("getInclusionCounterexample", TWO, Word, |o| {
        Value::of_run(o.provider(0).inclusion_counterexample(&o.provider(1), WORDS, o.context)?.as_ref())
    }),
    operation("getDistinguishingWord", TWO, Word, |o| {
        let distinction = o.provider(0).distinction(&o.provider(1), WORDS, o.context)?;
        Value::of_run(distinction.as_ref().map(|distinction| &distinction.run))
    }),
];

pub(super) fn count(count: usize) -> Result<Value> {
    let too_large = |_| Error::new(ErrorKind::InputLimit, format!("{count} does not fit in 32 bits"));
    i32::try_from(count).map(Value::Int).map_err(too_large)
}

fn buchi_is_empty(operands: &Operands) -> Result<Value> {
    operands.provider(0).buchi_is_empty(WORDS, operands.context).map(Value::Boolean)
}

fn accepted_word(strategy: Strategy, operands: &Operands) -> Result<Value> {
    Value::of_run(operands.provider(0).accepting_run(strategy, WORDS, operands.context)?.as_ref())
}

fn accepted_lasso(strategy: Strategy, operands: &Operands) -> Result<Value> {
    Value::of_lasso(operands.provider(0).accepting_lasso_by(strategy, WORDS, operands.context)?.as_ref())
}

fn is_empty_by_guided_search(operands: &Operands) -> Result<Value> {
    let penalties = Penalties { loop_head: 0, call: 1 };
    // With no room for a witness, the search answers without expanding one.
    let mut context = operands.context.clone();
    context.limits_mut().witness_length = 0;
    match operands.provider(0).accepting_run(Strategy::Guided(&mut (), penalties), WORDS, &context) {
        Err(error) if error.kind() == ErrorKind::WitnessLimit => Ok(Value::Boolean(false)),
        found => Ok(Value::Boolean(found?.is_none())),
    }
}

/// A guide that knows only the loop heads, which are sorted.
struct LoopHeads(Vec<State>);

impl Guide for LoopHeads {
    fn is_loop_head(&mut self, state: State) -> Result<bool> {
        Ok(self.0.binary_search(&state).is_ok())
    }
}

fn cheapest(search: fn(Strategy, &Operands) -> Result<Value>, operands: &Operands) -> Result<Value> {
    let penalties =
        Penalties { call: operands.amount(1, "penalty")?, loop_head: operands.amount(2, "penalty")? };
    let names = operands.word(3).spelling().map(|symbol| Ok(symbol?.0)).collect::<Result<Vec<_>>>()?;
    let mut heads = operands.states(names)?;
    heads.sort_unstable();
    search(Strategy::Guided(&mut LoopHeads(heads), penalties), operands)
}

fn certified(operands: &Operands, question: fn(&TrapCertificate, State) -> bool) -> Result<Value> {
    let state = operands.states([operands.string(1)])?[0];
    Ok(Value::Boolean(question(&operands.provider(0).certify_traps(WORDS, operands.context)?, state)))
}

/// Whether the automaton is total. It counts the distinct labels, which sorted transitions bring together.
fn is_total(operands: &Operands) -> Result<Value> {
    let automaton = operands.automaton(0);
    let states = automaton.state_count() as u128;
    let needed =
        automaton.alphabet().letters().map(|(.., kind)| states.pow(1 + u32::from(kind == Kind::Return)));
    operands.context.call(|call| {
        let (mut labels, mut last) = (0, None);
        for kind in [Kind::Internal, Kind::Call, Kind::Return] {
            for transition in automaton.transitions(kind) {
                call.tick(1)?;
                let label = Some((transition.source, transition.top, transition.letter));
                let counts = kind != Kind::Return || transition.top.state().is_some();
                labels += u128::from(counts && std::mem::replace(&mut last, label) != label);
            }
        }
        Ok(Value::Boolean(labels == needed.sum()))
    })
}
