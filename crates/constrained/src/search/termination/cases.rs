//! Invariants with cases: what holds on each of a few ways into a location.

use std::collections::{BTreeMap, BTreeSet};

use nestrel_proof::{Attempt, Effort, Halt};

use crate::kernel::coverage::parameters;
use crate::kernel::smt::Smt;
use crate::kernel::termination::ends;
use crate::system::Rule;
use crate::terms::{Expr, Op, Signature, Symbol};

const MAX_CASES: usize = 6;

/// Formulas over a location's arguments, which all hold.
type Case = BTreeSet<Expr>;

/// For each location, the disjunction of its cases if it has several. The rules pass on the facts about arguments that
/// they leave alone, and the values that they give. With `calculates`, those may come from earlier values.
pub(super) fn disjunctions(
    start: Symbol,
    rules: &[&Rule],
    calculates: bool,
    signature: &Signature,
    smt: &mut Smt,
    effort: &Effort,
) -> Result<Vec<(Symbol, Expr)>, Halt> {
    let mut cases = BTreeMap::from([(start, vec![Case::new()])]);
    let mut waiting = vec![(start, Case::new())];
    while let Some((location, case)) = waiting.pop() {
        let leaving = rules.iter().filter(|rule| ends(rule)[0] == location);
        for (rule, guard) in
            leaving.flat_map(|rule| ways_through(&rule.guard).map(move |guard| (rule, guard)))
        {
            effort.spend(20 * rule.size())?;
            let Some(mut next) = successor(rule, &guard, &case, calculates, signature, smt)? else {
                continue;
            };
            let known = cases.entry(ends(rule)[1]).or_default();
            if known.iter().any(|other| other.is_subset(&next)) {
                continue;
            }
            // Too many cases become one, with what they share.
            if known.len() == MAX_CASES {
                next.retain(|fact| known.iter().all(|other| other.contains(fact)));
            }
            known.retain(|other| !next.is_subset(other));
            known.push(next.clone());
            waiting.push((ends(rule)[1], next));
        }
    }
    let formulas =
        cases.into_iter().map(|(location, all)| (location, Expr::any(all.into_iter().map(Expr::all))));
    let has_cases =
        |formula: &Expr| formula.conjuncts().iter().any(|part| matches!(part.op(), Some(Op::Or | Op::Not)));
    Ok(formulas.filter(|(_, formula)| has_cases(formula)).collect())
}

/// The guard with each part of its first disjunction in place of that.
fn ways_through(guard: &Expr) -> impl Iterator<Item = Expr> {
    let mut conjuncts = guard.conjuncts();
    let disjunction = conjuncts.iter().position(|part| part.op() == Some(Op::Or));
    let parts =
        disjunction.map_or(vec![Expr::truth(true)], |index| conjuncts.remove(index).arguments().to_vec());
    parts.into_iter().map(move |part| Expr::all(conjuncts.iter().cloned().chain([part])))
}

/// `None` if the rule is not taken in the case.
fn successor(
    rule: &Rule,
    guard: &Expr,
    case: &Case,
    calculates: bool,
    signature: &Signature,
    smt: &mut Smt,
) -> Attempt<Case> {
    let facts = Vec::from_iter(case.iter().cloned().chain(guard.conjuncts()));
    if !case.is_empty() && smt.proves(&facts, &Expr::truth(false))? {
        return Ok(None);
    }
    let (mut values, mut images, mut next) = (rule.variables(), vec![None; rule.sorts.len()], Case::new());
    for fact in facts.iter().filter(|fact| calculates && fact.op() == Some(Op::Equal)) {
        if let (Some(variable), Some(_)) =
            (fact.arguments()[0].as_variable(), fact.arguments()[1].as_integer())
        {
            values[variable] = fact.arguments()[1].clone();
        }
    }
    for (update, parameter) in rule.rhs.arguments().iter().zip(parameters(signature, ends(rule)[1])) {
        let value = update.substitute(&values);
        next.extend(value.as_integer().map(|_| parameter.equals(&value)));
        if let Some(variable) = update.as_variable() {
            images[variable].get_or_insert(parameter);
        }
    }
    let carried = facts.iter().filter(|fact| fact.variables().all(|variable| images[variable].is_some()));
    next.extend(carried.map(|fact| fact.replace(&mut |part| images[part.as_variable()?].clone())));
    Ok(Some(next))
}
