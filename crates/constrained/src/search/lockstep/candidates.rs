//! Guessing the facts of a relation.

use foldhash::HashSet;
use nestrel_proof::Halt;
use num_bigint::BigInt;

use super::{conditions, gaps};
use crate::kernel::lockstep::positions::redex;
use crate::kernel::lockstep::{Lockstep, Variables};
use crate::search::lemmas::checks::{limits, within_limit};
use crate::search::lemmas::facts::{Guesser, Site, Stage};
use crate::search::lemmas::results::within_limits;
use crate::search::lemmas::samples::Sample;
use crate::terms::{Expr, Op, Sort};

/// For the relation with this number.
pub(super) fn guess(
    guesser: &Guesser,
    step: &Lockstep,
    number: usize,
    samples: &[Sample],
) -> Result<Vec<Expr>, Halt> {
    let (goal, variables) = (guesser.goal, step.variables(guesser.goal, number));
    let all = Expr::variables_of(&variables.sorts, 0);
    let calls =
        step.terms(number, &variables).iter().filter_map(|term| Some(redex(term)?.1.clone())).collect();
    let stage = if number < step.pairs.len() { Stage::Loop } else { Stage::Result };
    let site = Site { sorts: &variables.sorts, fixed: variables.fixed, stage, calls };
    let mut facts = guesser.without_calls(&site, samples)?;
    guesser.effort.spend(all.len() * all.len() * 3)?;
    facts.extend(equations(&all, goal.equation.sorts.len(), &variables, samples));
    let sides = [&all[variables.fixed..variables.right], &all[variables.right..]];
    let literals = conditions::literals(&site, samples, &goal.system, guesser.effort)?;
    facts.extend(conditions::clauses(&literals, variables.right));
    for sort in &goal.traces {
        if let [Some(left), Some(right)] = sides.map(|holes| holes.iter().rfind(|hole| hole.sort() == sort)) {
            facts.extend(gaps::leads(
                [left, right],
                &literals,
                samples,
                &goal.system.signature,
                guesser.effort,
            )?);
        }
    }
    facts.extend(sides.into_iter().flatten().flat_map(|hole| within_limits(hole, goal)));
    facts.extend(gaps::extremes(sides, samples, guesser.effort)?);
    if guesser.has_cases {
        facts.extend(gaps::of_integers(sides, &literals, samples, guesser.effort)?);
    }
    if stage == Stage::Result {
        facts.extend(gaps::choices(&all, goal, samples, guesser.effort)?);
    }
    let limits = limits(goal);
    for integers in sides.map(|holes| Vec::from_iter(holes.iter().filter(|hole| *hole.sort() == Sort::Int))) {
        for &term in &integers {
            facts.extend(limits.iter().map(|limit| within_limit(term, limit)));
            let index = term.as_variable().expect("it is a hole");
            let is_natural = |sample: &Sample| sample.values[index].as_integer() >= Some(&BigInt::ZERO);
            facts.extend(samples.iter().all(is_natural).then(|| Expr::integer(0).at_most(term)));
            // Often only huge inputs get to a pair, on which one side overflows and the other is bound to.
            if samples.is_empty() {
                let halves = limits.iter().flat_map(|limit| [limit.clone(), limit / 2, limit / 2 + 1]);
                facts.extend(halves.map(|limit| match limit < BigInt::ZERO {
                    true => term.at_most(&Expr::integer(limit)),
                    false => Expr::integer(limit).at_most(term),
                }));
                facts.extend(
                    integers.iter().flat_map(|other| [term.at_most(other), term.with(Op::Less, other)]),
                );
            }
        }
    }
    let mut seen = HashSet::default();
    facts.retain(|fact| !fact.is(true) && seen.insert(fact.clone()));
    Ok(facts)
}

/// All between two variables, and between integers of the two sides with a constant. The guesser states only enough to
/// imply the others, which are lost if one holds by chance.
fn equations(all: &[Expr], inputs: usize, variables: &Variables, samples: &[Sample]) -> Vec<Expr> {
    let mut facts = Vec::new();
    for (later, term) in all.iter().enumerate().skip(inputs) {
        for (earlier, other) in
            all[..later].iter().enumerate().filter(|(_, other)| other.sort() == term.sort())
        {
            let values = || samples.iter().map(|sample| (&sample.values[later], &sample.values[earlier]));
            let is_across = (variables.fixed..variables.right).contains(&earlier) && later >= variables.right;
            // Most flags are the same, and those of one side have little to do with each other.
            if (is_across || *term.sort() != Sort::Bool) && values().all(|(value, other)| value == other) {
                facts.push(term.equals(other));
            }
            if is_across && *term.sort() == Sort::Int {
                let mut gaps =
                    values().filter_map(|(value, other)| Some(value.as_integer()? - other.as_integer()?));
                let gaps = match gaps.next() {
                    Some(gap) => Vec::from_iter(gaps.all(|other| other == gap).then_some(gap)),
                    None => vec![BigInt::from(1), BigInt::from(-1)],
                };
                facts.extend(
                    gaps.into_iter().map(|gap| term.equals(&other.with(Op::Add, &Expr::integer(gap)))),
                );
            }
        }
    }
    facts
}
