//! Supporting invariants: constraints that the rules pass on from location to location, as far as they stay true.

use std::collections::BTreeSet;

use nestrel_proof::{Attempt, Effort};
use num_traits::{One, Signed};

use super::cases::disjunctions;
use super::cubes::constraint;
use crate::kernel::coverage::parameters;
use crate::kernel::smt::{Arithmetic, Smt};
use crate::kernel::termination::{ByLocation, Step, Transitions, ends};
use crate::search::houdini::{Clause, Houdini};
use crate::search::redundancy::irredundant;
use crate::system::Rule;
use crate::terms::{Expr, Op, Polynomial, Sort, Symbol};

const ROUNDS: usize = 6;
const MAX_CANDIDATES: usize = 120;
/// The most rules on the ways to a goal for which invariants with cases are looked for.
const MAX_RULES_FOR_CASES: usize = 12;
const QUERY_BUDGET: u64 = 200_000;

/// With `needs_cases`, some location of the goal must get an invariant with cases.
pub(super) fn find(goal: &Transitions, needs_cases: bool, effort: &Effort) -> Attempt<Step> {
    let Some((start, all)) = &goal.context else { return Ok(None) };
    let rules = leading_to(goal, all, effort)?;
    let mut candidates = vec![Vec::new(); goal.signature.symbols.len()];
    let mut smt = Smt::new(&goal.signature, Arithmetic::Exact, effort);
    smt.query_budget = QUERY_BUDGET;
    let mut with_cases = Vec::new();
    for calculates in [false, true].into_iter().filter(|_| needs_cases && rules.len() <= MAX_RULES_FOR_CASES)
    {
        with_cases.extend(disjunctions(*start, &rules, calculates, &goal.signature, &mut smt, effort)?);
    }
    if needs_cases
        && !with_cases.iter().any(|(location, _)| goal.rules.iter().any(|rule| ends(rule)[0] == *location))
    {
        return Ok(None);
    }
    for round in 0..ROUNDS {
        for rule in &rules {
            let [from, to] = ends(rule);
            effort.spend(20 * (rule.size() + 5 * candidates[from].len()))?;
            for candidate in
                consequences(rule, &candidates[from], round == 0, &parameters(&goal.signature, to))
            {
                let at_target: &mut Vec<_> = &mut candidates[to];
                at_target.extend(
                    (to != *start && at_target.len() < MAX_CANDIDATES && !at_target.contains(&candidate))
                        .then_some(candidate),
                );
            }
        }
    }
    with_cases.into_iter().for_each(|(location, formula)| candidates[location].push(formula));
    let predicate =
        |side: &Expr| Expr::apply(Op::Predicate(side.as_call().expect("it is a location")), side.arguments());
    let parts: Vec<_> =
        rules.iter().map(|rule| ([predicate(&rule.lhs), rule.guard.clone()], predicate(&rule.rhs))).collect();
    let clauses = parts.iter().map(|(facts, conclusion)| Clause { facts, conclusion }).collect();
    let mut houdini = Houdini { clauses, inputs: &[], candidates };
    houdini.weaken(&mut smt)?;
    let invariants: ByLocation = irredundant(&houdini.formulas(|_| true), &goal.signature, effort)?
        .into_iter()
        .enumerate()
        .filter(|(_, formula)| !formula.is(true))
        .collect();
    Ok(goal
        .rules
        .iter()
        .any(|rule| invariants.contains_key(&ends(rule)[0]))
        .then_some(Step::Invariants(invariants)))
}

/// The rules on the ways to the goal's, the nearest to the entry point first.
fn leading_to<'a>(
    goal: &Transitions,
    all: &'a [Rule],
    effort: &Effort,
) -> Result<Vec<&'a Rule>, nestrel_proof::Halt> {
    let (mut matters, mut count): (BTreeSet<Symbol>, _) = (goal.rules.iter().flat_map(ends).collect(), 0);
    while std::mem::replace(&mut count, matters.len()) != matters.len() {
        effort.spend(all.len())?;
        matters.extend(
            all.iter()
                .map(ends)
                .filter(|[_, to]| matters.contains(to))
                .map(|[from, _]| from)
                .collect::<Vec<_>>(),
        );
    }
    let (mut order, mut rules) = (Vec::from_iter(goal.context.as_ref().map(|context| context.0)), Vec::new());
    for next in 0.. {
        let Some(&location) = order.get(next) else { break };
        effort.spend(all.len())?;
        for rule in all.iter().filter(|rule| ends(rule)[0] == location && matters.contains(&ends(rule)[1])) {
            order.extend((!order.contains(&ends(rule)[1])).then_some(ends(rule)[1]));
            rules.push(rule);
        }
    }
    Ok(rules)
}

/// What may hold of the `target`'s arguments after a rule, given what may have held before.
fn consequences(rule: &Rule, before: &[Expr], is_first: bool, target: &[Expr]) -> Vec<Expr> {
    let updates = rule.rhs.arguments().iter().zip(target).filter(|(update, _)| *update.sort() == Sort::Int);
    let updates: Vec<_> = updates.map(|(update, parameter)| (Polynomial::of(update), parameter)).collect();
    // Each variable that an argument is, but for a sign and a constant, in terms of that argument.
    let mut images = vec![None; rule.sorts.len()];
    for (update, parameter) in &updates {
        if let [(factors, sign), constant @ ..] = update.monomials()
            && let [factor] = &factors[..]
            && let Some(variable) = factor
                .as_variable()
                .filter(|_| sign.abs().is_one() && constant.iter().all(|monomial| monomial.0.is_empty()))
        {
            let image = Polynomial::of(parameter)
                .minus(&Polynomial::constant(update.coefficient(&[])))
                .scaled(sign)
                .to_term();
            images[variable].get_or_insert((image, constant.is_empty()));
        }
    }
    let moved = |polynomial: &Polynomial, must_stay: bool| {
        let term = polynomial.to_term();
        let is_carried = term
            .variables()
            .all(|variable| images[variable].as_ref().is_some_and(|image| image.1 || !must_stay));
        is_carried.then(|| {
            Polynomial::of(&term.replace(&mut |part| Some(images[part.as_variable()?].as_ref()?.0.clone())))
        })
    };
    // Only the first round shifts what held before, or a counter would give a new fact in each.
    let mut found: Vec<_> =
        before.iter().filter_map(|fact| moved(&fact.as_inequality()?, !is_first)).collect();
    if is_first {
        let both = |polynomial: Polynomial| [polynomial.scaled(&(-1).into()), polynomial];
        for (polynomial, is_equation) in rule.guard.conjuncts().iter().filter_map(constraint) {
            found
                .extend(moved(&polynomial, false).into_iter().flat_map(both).skip(usize::from(!is_equation)));
        }
        for (place, (update, parameter)) in updates.iter().enumerate() {
            let parameter = Polynomial::of(parameter);
            found.extend(update.as_constant().into_iter().flat_map(|_| both(parameter.minus(update))));
            found.extend([parameter.clone(), parameter.minus(&Polynomial::constant(1))]);
            for (earlier, other) in
                updates[..place].iter().filter(|_| update.as_constant().is_none() || updates.len() <= 8)
            {
                let gap = update.minus(earlier);
                found.extend(
                    gap.as_constant()
                        .into_iter()
                        .flat_map(|_| both(parameter.minus(&Polynomial::of(other)).minus(&gap))),
                );
            }
        }
    }
    let formulas =
        found.iter().filter(|polynomial| polynomial.as_constant().is_none()).map(Polynomial::sides);
    formulas
        .map(|[larger, smaller]| smaller.at_most(&larger))
        .chain(is_first.then(|| Expr::truth(false)))
        .collect()
}
