//! Inclusion, complement and difference of infinite words.
//!
//! Ultimate has a name for each construction, and many suit only some operands. Here one exact engine serves them all.

use nestrel_base::{Error, ErrorKind, Result};

use super::constructions::{explored, live};
use super::{ONE, Operands, Operation, TWO, WORDS, operation};
use crate::format::ats::syntax::Type::{Automaton, Boolean, Int, Lasso, String};
use crate::script::value::Value;

pub(super) const OPERATIONS: &[Operation] = &[
    inclusion("buchiIsIncluded"),
    inclusion("isIncludedBuchi"),
    inclusion("buchiIsIncludedNCSB"),
    inclusion("buchiIsIncludedNCSBSimple"),
    inclusion("buchiIsIncludedNCSBSimple2"),
    inclusion("buchiIsIncludedNCSBLazy"),
    inclusion("buchiIsIncludedNCSBLazy2"),
    operation("buchiIsEquivalent", TWO, Boolean, |o| {
        o.provider(0).buchi_is_equivalent(&o.provider(1), WORDS, o.context).map(Value::Boolean)
    }),
    operation("getBuchiInclusionCounterexample", TWO, Lasso, |o| {
        Value::of_lasso(
            o.provider(0).buchi_inclusion_counterexample(&o.provider(1), WORDS, o.context)?.as_ref(),
        )
    }),
    operation("getDistinguishingLassoWord", TWO, Lasso, |o| {
        let distinction = o.provider(0).buchi_distinction(&o.provider(1), WORDS, o.context)?;
        Value::of_lasso(distinction.as_ref().map(|distinction| &distinction.lasso))
    }),
    complement("buchiComplement"),
    complement("buchiComplementFKV"),
    operation("buchiComplementFKV", &[Automaton, String, Int], Automaton, complement_by_ranks),
    complement("buchiComplementNCSB"),
    operation("buchiComplementNCSB", &[Automaton, Boolean], Automaton, whole_complement),
    complement("buchiComplementNCSBSimple"),
    complement("buchiComplementNCSBSimple2"),
    complement("buchiComplementNCSBLazy"),
    complement("buchiComplementNCSBLazy2"),
    complement("buchiComplementNCSBLazy3"),
    complement("buchiComplementDeterministic"),
    complement("buchiComplementSVW"),
    complement("buchiComplementRE"),
    difference("buchiDifference"),
    difference("buchiDifferenceFKV"),
    difference("buchiDifferenceNCSB"),
    difference("buchiDifferenceNCSBSimple"),
    difference("buchiDifferenceNCSBSimple2"),
    difference("buchiDifferenceNCSBLazy"),
    difference("buchiDifferenceNCSBLazy2"),
    difference("buchiDifferenceNCSBLazy3"),
];

/// Much of a complement or a difference is not live, so it is pruned without being copied first.
pub(super) static LIVE_COMPLEMENT: Operation =
    operation("removeNonLiveStates(buchiComplement)", ONE, Automaton, |o| {
        live(o.provider(0).buchi_complement(o.context)?, o)
    });
pub(super) static LIVE_DIFFERENCE: Operation =
    operation("removeNonLiveStates(buchiDifference)", TWO, Automaton, |o| {
        live(o.provider(0).buchi_difference(&o.provider(1), o.context)?, o)
    });

const RANKINGS: [&str; 6] = ["ELASTIC", "HEIMAT1", "HEIMAT2", "SCHEWE", "HIGH_EVEN", "TIGHT_LEVEL_RANKINGS"];

const fn inclusion(name: &'static str) -> Operation {
    operation(name, TWO, Boolean, |o| {
        o.provider(0).buchi_is_included_in(&o.provider(1), WORDS, o.context).map(Value::Boolean)
    })
}

const fn complement(name: &'static str) -> Operation {
    operation(name, ONE, Automaton, whole_complement)
}

const fn difference(name: &'static str) -> Operation {
    operation(name, TWO, Automaton, |o| {
        explored(o.provider(0).buchi_difference(&o.provider(1), o.context)?, o)
    })
}

fn whole_complement(operands: &Operands) -> Result<Value> {
    explored(operands.provider(0).buchi_complement(operands.context)?, operands)
}

/// The arguments are checked and then unused. A highest rank would only lose words.
fn complement_by_ranks(operands: &Operands) -> Result<Value> {
    if !RANKINGS.contains(&operands.string(1)) {
        let message =
            format!("a kind of ranking is one of {}, not \"{}\"", RANKINGS.join(", "), operands.string(1));
        return Err(Error::new(ErrorKind::InvalidArgument, message));
    }
    operands.amount(2, "rank")?;
    whole_complement(operands)
}
