//! Non-termination by two counters: one runs down, and then starts again from the other. (Payet, Non-termination in Term
//! Rewriting and Logic Programming, 2024.)
//!
//! A counter is a *tower*: so many copies of a context around a ground base. `F(i, j)` is a frame with towers of the
//! heights `i` and `j`. For all `i` and `j`, two sequences must lead from the left term to one that holds the right:
//!
//! - the *descent*: `F(i, j + top)` and `F(i + gain, j + rest)`, with `top > rest`;
//! - the *restart*: `F(i, bottom)` and `F(reset, i + refill)`, or `F(i + reset, i + refill)`.
//!
//! Take the terms in which `i - first` and `j - bottom` are natural multiples of `top - rest`. The conditions say that one
//! of the sequences applies to each, and leads to another. So none of them terminates.

use nestrel_proof::term::{Substitution, Term, Variable};
use nestrel_proof::{Effort, Halt, require, require_room};
use serde::{Deserialize, Serialize};

use super::loops::{self, Rewrite};
use crate::trs::{ProblemData, Strategy};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RecurrentPair {
    /// Its variables 0 and 1 stand for the two towers.
    pub(crate) frame: Term,
    /// Its variable 0 is the hole.
    pub(crate) context: Term,
    pub(crate) base: Term,
    pub(crate) descent: Sequence,
    pub(crate) restart: Sequence,
    pub(crate) first: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sequence {
    /// Of the second tower in the first term: `top` or `bottom`.
    pub(crate) height: usize,
    pub(crate) steps: Vec<Rewrite>,
    /// Where the last term holds the frame.
    pub(crate) position: Vec<usize>,
}

/// The two sequences, each with its first term, and the heights in their last terms.
pub struct ReplayedPair {
    pub(crate) terms: [Vec<Term>; 2],
    pub(crate) gain: usize,
    pub(crate) rest: usize,
    pub(crate) reset: usize,
    pub(crate) refill: usize,
    /// Whether the restart keeps the first tower.
    pub(crate) keeps: bool,
}

/// The term inside so many copies of the context.
pub(crate) fn tower(context: &Term, height: usize, mut term: Term, effort: &Effort) -> Result<Term, Halt> {
    for _ in 0..height {
        effort.spend(context.size())?;
        term = context.map_variables(&mut |_| Some(term.clone()));
        require_room!(term.is_within_limits(), "a tower is too large");
    }
    Ok(term)
}

/// The term, and what is left each time that a copy of the context is taken off. The context must be no variable.
pub(crate) fn floors(context: &Term, term: &Term) -> impl Iterator<Item = Term> {
    std::iter::successors(Some(term.clone()), |term| {
        Substitution::matching(context, term)?.get(Variable(0)).cloned()
    })
}

pub(crate) fn check(
    problem: &ProblemData,
    pair: &RecurrentPair,
    effort: &Effort,
) -> Result<ReplayedPair, Halt> {
    let RecurrentPair { frame, context, base, descent, restart, first } = pair;
    // The sequences are lifted to all instances and contexts, which only full rewriting allows.
    require!(
        problem.strategy == Strategy::Full && problem.frozen.is_empty(),
        "recurrent pairs are not checked under a strategy"
    );
    require!(
        [frame, context, base].iter().all(|term| problem.signature.admits(term)),
        "a term does not fit the signature"
    );
    require!(
        [frame, context, base].map(Term::variable_bound) == [2, 1, 0] && context.symbol().is_some(),
        "the frame, the context or the base has other variables than it should"
    );
    let [x, y] = [0, 1].map(|number| Term::variable(Variable(number)));
    let replay = |Sequence { height, steps, position }: &Sequence, ground: &Term| {
        let second = tower(context, *height, ground.clone(), effort)?;
        let start = frame.map_variables(&mut |variable| (variable == Variable(1)).then(|| second.clone()));
        require_room!(start.is_within_limits(), "a tower is too large");
        let terms = loops::run(problem, &start, steps, effort)?.0;
        let towers = terms.last().and_then(|last| Substitution::matching(frame, last.at(position)?));
        let towers =
            towers.and_then(|found| Some([found.get(Variable(0))?.clone(), found.get(Variable(1))?.clone()]));
        let towers = towers
            .ok_or_else(|| Halt::invalid("the last term has no instance of the frame at that position"))?;
        Ok::<_, Halt>(([vec![start], terms].concat(), towers))
    };
    let ((descending, lowered), (restarting, renewed)) = (replay(descent, &y)?, replay(restart, base)?);
    let height = |term: &Term, ground: &Term| floors(context, term).position(|floor| floor == *ground);
    let kept = height(&renewed[0], &x);
    let (Some(gain), Some(rest), Some(reset), Some(refill)) = (
        height(&lowered[0], &x),
        height(&lowered[1], &y),
        kept.or_else(|| height(&renewed[0], base)),
        height(&renewed[1], &x),
    ) else {
        return Err(Halt::invalid("the last term has something else than the towers"));
    };
    let (top, bottom) = (descent.height, restart.height);
    require!(rest < top, "the descent does not lower the second tower");
    // Each second tower above the bottom must be high enough for the descent.
    require!(rest <= bottom, "the descent stops above the bottom");
    let is_stride_above =
        |height: usize, least| height >= least && (height - least).is_multiple_of(top - rest);
    require!(is_stride_above(gain, 0), "the descent leads out of the set");
    require!(
        is_stride_above(reset, if kept.is_some() { 0 } else { *first })
            && first.checked_add(refill).is_some_and(|height| is_stride_above(height, bottom)),
        "the restart leads out of the set"
    );
    Ok(ReplayedPair { terms: [descending, restarting], gain, rest, reset, refill, keeps: kept.is_some() })
}
