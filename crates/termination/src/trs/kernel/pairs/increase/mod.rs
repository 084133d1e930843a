//! Bounded increase: pairs decrease in an interpretation over the integers, and a test keeps some of them above a bound.
//!
//! No pair increases if another follows it. So a chain cannot have both infinitely many pairs that decrease and
//! infinitely many that are bounded. (Giesl, Thiemann, Swiderski, Schneider-Kamp, Proving Termination by Bounded
//! Increase, 2007.) [Sizes](super::sizes) prove more, but only this has a form in CPF.

pub(crate) mod calculus;

use std::collections::{BTreeMap, BTreeSet};

use calculus::{Constraint, Derivation};
use nestrel_proof::term::{Head, Rule, Symbol, Term};
use nestrel_proof::{Effort, Halt, require};
use serde::{Deserialize, Serialize};

use super::sizes::inequalities::Linear;
use super::usable::chosen;
use crate::trs::kernel::{Evidence, Goal, PairProblem, Reduction};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Increase {
    /// A term's value by those of its arguments. With another root it is 0.
    pub(crate) values: BTreeMap<Symbol, Linear>,
    /// The same for the sides of pairs, where entries may be negative.
    pub(crate) ranks: BTreeMap<Symbol, Linear>,
    /// Of several tests, whether the calculus looks into the last one first.
    pub(crate) prefers_last: bool,
}

pub struct Bounds {
    /// For each pair, one for each pair that may follow it.
    pub(crate) derivations: Vec<Vec<Derivation>>,
    /// By pair. If some pair is both, only those that are both are marked.
    pub(crate) is_strict: Vec<bool>,
    pub(crate) is_bounded: Vec<bool>,
    /// No bounded pair has a smaller rank.
    pub(crate) bound: i64,
    /// The usable rules, and whether each must not lose value, where the others must not gain any.
    pub(crate) usable: BTreeSet<(usize, bool)>,
}

pub(super) fn apply(problem: &PairProblem, step: &Increase, effort: &Effort) -> Result<Reduction, Halt> {
    let fits = |(symbol, form): (&Symbol, &Linear)| {
        symbol.index() < problem.signature.len() && form.0.len() <= 1 + problem.signature.arity(*symbol)
    };
    require!(step.values.iter().chain(&step.ranks).all(fits), "a coefficient has no argument");
    // Forms are compared entry by entry, and a step below a symbol must move its value in the same direction.
    require!(step.values.values().all(is_natural), "a value can be negative");
    let derivations = calculus::derive(problem, step.prefers_last, effort)?;
    let usable = step.usable_rules(problem, effort)?;
    let (mut is_strict, mut is_bounded, mut bound) = (Vec::new(), Vec::new(), 0);
    for (index, derivations) in derivations.iter().enumerate() {
        let (mut falls, mut stays_above) = (true, true);
        for Constraint { claim, assumed, .. } in derivations.iter().flat_map(Derivation::cases) {
            let (rank, fall) = step.rank_and_fall(claim, effort)?;
            let (other_rank, other_fall) =
                assumed.as_ref().map(|sides| step.rank_and_fall(sides, effort)).transpose()?.unzip();
            // The claim of an induction step may rest on the same claim for the hypothesis.
            let exceeds = |form: &Linear, other: Option<Linear>| {
                other.map_or(Ok(false), |other| form.clone().plus(-1, &other).map(|rest| is_natural(&rest)))
            };
            let inherits = exceeds(&fall, other_fall)?;
            require!(inherits || is_natural(&fall), "pair {index} can increase");
            falls &= inherits || fall.at(0) > 0;
            let is_least_at_zero = rank.0.iter().skip(1).all(|&entry| entry >= 0);
            stays_above &= is_least_at_zero || exceeds(&rank, other_rank)?;
            bound = bound.min(rank.at(0));
        }
        is_strict.push(falls);
        is_bounded.push(stays_above);
    }
    let both = Vec::from_iter(is_strict.iter().zip(&is_bounded).map(|(strict, bounded)| strict & bounded));
    if both.contains(&true) {
        (is_strict, is_bounded) = (both.clone(), both);
    }
    let without = |goes: &[bool]| {
        let stays = Vec::from_iter(goes.iter().map(|goes| !goes));
        Goal::Pairs(problem.with_pairs(chosen(&problem.pairs, &stays).cloned().collect()))
    };
    let mut subgoals = vec![without(&is_strict)];
    subgoals.extend((is_strict != is_bounded).then(|| without(&is_bounded)));
    Ok((subgoals, Evidence::Bounds(Bounds { derivations, is_strict, is_bounded, bound, usable })))
}

fn is_natural(form: &Linear) -> bool {
    form.0.iter().all(|&entry| entry >= 0)
}

impl Increase {
    fn by(&self, table: &BTreeMap<Symbol, Linear>, term: &Term, effort: &Effort) -> Result<Linear, Halt> {
        let form = match term.head() {
            Head::Variable(variable) => return Ok(Linear::variable(variable.index())),
            Head::Symbol(symbol) => table.get(&symbol).map_or(&[][..], |form| &form.0),
        };
        let mut sum = Linear::constant(form.first().copied().unwrap_or(0));
        for (&factor, argument) in
            form.iter().skip(1).zip(term.arguments()).filter(|(factor, _)| **factor != 0)
        {
            sum = sum.plus(factor, &self.by(&self.values, argument, effort)?)?;
            effort.spend(2 + sum.0.len() / 8)?;
        }
        Ok(sum)
    }

    /// The rank of the first side, and by how much that exceeds the rank of the second.
    fn rank_and_fall(&self, [lhs, rhs]: &[Term; 2], effort: &Effort) -> Result<(Linear, Linear), Halt> {
        let rank = self.by(&self.ranks, lhs, effort)?;
        Ok((rank.clone(), rank.plus(-1, &self.by(&self.ranks, rhs, effort)?)?))
    }

    /// Evaluating a right side must not raise its rank. So a rule must not gain value below a positive coefficient, and
    /// must not lose any below a negative one.
    fn usable_rules(&self, problem: &PairProblem, effort: &Effort) -> Result<BTreeSet<(usize, bool)>, Halt> {
        let mut waiting = Vec::from_iter(problem.pairs.iter().map(|pair| (&pair.rhs, &self.ranks, false)));
        let mut usable = BTreeSet::new();
        while let Some((term, table, is_negative)) = waiting.pop() {
            let Some(symbol) = term.symbol() else { continue };
            effort.spend(2 + problem.rules.len() / 16)?;
            for (argument, place) in term.arguments().iter().zip(1..) {
                let factor = table.get(&symbol).map_or(0, |form| form.at(place));
                waiting.extend((factor != 0).then_some((
                    argument,
                    &self.values,
                    is_negative != (factor < 0),
                )));
            }
            for (index, Rule { lhs, rhs, .. }) in problem.rules.iter().enumerate() {
                if lhs.symbol() == Some(symbol) && usable.insert((index, is_negative)) {
                    let [greater, lesser] = if is_negative { [rhs, lhs] } else { [lhs, rhs] };
                    let difference = self
                        .by(&self.values, greater, effort)?
                        .plus(-1, &self.by(&self.values, lesser, effort)?)?;
                    require!(is_natural(&difference), "usable rule {index} can raise a rank");
                    waiting.push((rhs, &self.values, is_negative));
                }
            }
        }
        Ok(usable)
    }
}
