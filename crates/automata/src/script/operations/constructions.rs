//! Operations that build an automaton. Each result is explored in full.

use nestrel_base::{Error, ErrorKind, Result};

use super::{ONE, Operands, Operation, TWO, TWO_AND_SWITCH, WORDS, operation};
use crate::format::ats::syntax::Type::{Automaton, Boolean};
use crate::nwa::Provider;
use crate::script::value::Value;

pub(super) const OPERATIONS: &[Operation] = &[
    operation("intersect", TWO, Automaton, intersection),
    operation("intersectDD", TWO, Automaton, intersection),
    operation("intersectDD", TWO_AND_SWITCH, Automaton, intersection),
    operation("buchiIntersect", TWO, Automaton, buchi_intersection),
    operation("buchiIntersectDD", TWO, Automaton, buchi_intersection),
    operation("buchiIntersectDD", TWO_AND_SWITCH, Automaton, buchi_intersection),
    operation("buchiClosure", ONE, Automaton, |o| {
        o.automaton(0).buchi_closure(o.context).map(Value::Automaton)
    }),
    operation("union", TWO, Automaton, |o| explored(o.provider(0).union(&o.provider(1), o.context)?, o)),
    operation("concatenate", TWO, Automaton, |o| {
        o.automaton(0).concatenate(o.automaton(1), WORDS, o.context).map(Value::Automaton)
    }),
    operation("star", ONE, Automaton, |o| o.automaton(0).star(WORDS, o.context).map(Value::Automaton)),
    operation("reverse", ONE, Automaton, |o| {
        // No word of a script has a pending return, so none is reversed and none results.
        let forwards = o.provider(0).materialize(WORDS, o.context)?.automaton;
        explored(forwards.reverse(o.context)?.provider(), o)
    }),
    operation("determinize", ONE, Automaton, determinization),
    operation("determinizeSadd", ONE, Automaton, determinization),
    operation("determinizeDD", ONE, Automaton, |o| {
        explored(o.provider(0).determinize(o.context)?.totalize(o.context)?, o)
    }),
    operation("totalize", ONE, Automaton, |o| explored(o.provider(0).totalize(o.context)?, o)),
    operation("complement", ONE, Automaton, complement),
    operation("complementDD", ONE, Automaton, complement),
    operation("complementSadd", ONE, Automaton, complement),
    operation("difference", TWO, Automaton, difference),
    operation("differenceDD", TWO, Automaton, difference),
    operation("differenceSadd", TWO, Automaton, difference),
    operation("differenceSenwa", TWO, Automaton, difference),
    operation("differenceWithTraps", TWO, Automaton, |o| {
        let traps = o.provider(1).certify_traps(WORDS, o.context)?;
        explored(o.provider(0).difference_with_traps(&traps, o.context)?, o)
    }),
    operation("removeUnreachable", ONE, Automaton, reachable),
    operation("reachableStatesCopy", ONE, Automaton, reachable),
    operation(
        "reachableStatesCopy",
        &[Automaton, Boolean, Boolean, Boolean, Boolean],
        Automaton,
        copy_by_switches,
    ),
    operation("relabel", ONE, Automaton, reachable),
    operation("senwa", ONE, Automaton, reachable),
    operation("removeDeadEnds", ONE, Automaton, |o| pruned(o.provider(0), o)),
    operation("removeNonLiveStates", ONE, Automaton, |o| live(o.provider(0), o)),
];

/// The step of a refinement loop. Most of a difference is dead, so it is pruned without being copied first.
pub(super) static PRUNED_DIFFERENCE: Operation =
    operation("removeDeadEnds(difference)", TWO, Automaton, |o| {
        negating(o.provider(1), |negated| pruned(o.provider(0).difference(negated, o.context)?, o))
    });

pub(super) fn explored(provider: Provider, operands: &Operands) -> Result<Value> {
    Ok(Value::Automaton(provider.materialize(WORDS, operands.context)?.automaton))
}

fn pruned(provider: Provider, operands: &Operands) -> Result<Value> {
    Ok(Value::Automaton(provider.remove_dead_ends(WORDS, operands.context)?.automaton))
}

pub(super) fn live(provider: Provider, operands: &Operands) -> Result<Value> {
    Ok(Value::Automaton(provider.remove_non_live(WORDS, operands.context)?.automaton))
}

fn reachable(operands: &Operands) -> Result<Value> {
    explored(operands.provider(0), operands)
}

fn intersection(operands: &Operands) -> Result<Value> {
    explored(operands.provider(0).intersection(&operands.provider(1), operands.context)?, operands)
}

fn determinization(operands: &Operands) -> Result<Value> {
    explored(operands.provider(0).determinize(operands.context)?, operands)
}

fn complement(operands: &Operands) -> Result<Value> {
    negating(operands.provider(0), |negated| explored(negated.complement(operands.context)?, operands))
}

fn difference(o: &Operands) -> Result<Value> {
    negating(o.provider(1), |negated| explored(o.provider(0).difference(negated, o.context)?, o))
}

/// A copy that is totalised, complemented, without dead ends and without states that are not live, as the switches say.
fn copy_by_switches(operands: &Operands) -> Result<Value> {
    let ([totalizes, complements, prunes, keeps_live], context) =
        ([1, 2, 3, 4].map(|position| *operands.boolean(position)), operands.context);
    negating(operands.provider(0), |operand| {
        let mut copy = match (totalizes, complements) {
            (true, true) => operand.complement(context)?,
            (true, false) => operand.totalize(context)?,
            (false, false) => operand.clone(),
            (false, true) => {
                return Err(Error::new(ErrorKind::InvalidArgument, "a complement must be totalised"));
            }
        };
        if prunes {
            copy = copy.remove_dead_ends(WORDS, context)?.automaton.provider();
        }
        if keeps_live { live(copy, operands) } else { explored(copy, operands) }
    })
}

fn buchi_intersection(operands: &Operands) -> Result<Value> {
    explored(operands.provider(0).buchi_intersection(&operands.provider(1), operands.context)?, operands)
}

/// Determinises `negated` only if the construction meets a choice in it. Sizes then agree with Ultimate's.
fn negating(negated: Provider, construct: impl Fn(&Provider) -> Result<Value>) -> Result<Value> {
    match construct(&negated.assume_deterministic()) {
        Err(error) if error.kind() == ErrorKind::NotDeterministic => construct(&negated),
        result => result,
    }
}
