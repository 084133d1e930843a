//! Ranking functions in two linear pieces, for a loop that goes one way or the other by a condition of its guards.

use std::sync::Arc;

use nestrel_proof::{Attempt, Effort};

use super::ranking;
use crate::kernel::termination::{Step, Transitions, ends};
use crate::system::Rule;
use crate::terms::{Expr, Head, Op, Sort, Symbol};

const MAX_RULES: usize = 4;
const MAX_CONDITIONS: usize = 2;

pub(super) fn find(goal: &Transitions, effort: &Effort) -> Attempt<Step> {
    for (location, condition) in conditions(goal).into_iter().filter(|_| goal.rules.len() <= MAX_RULES) {
        let (split, twin) = (split(goal, location, &condition, effort)?, goal.signature.symbols.len());
        let Some(split) = split else { continue };
        let Some(mut measures) = ranking::solve(&split, true, &mut ranking::solver(&split, effort), effort)?
        else {
            continue;
        };
        let pieces = [location, twin].map(|piece| measures.remove(&piece).unwrap_or(Expr::integer(0)));
        measures.insert(location, Expr::apply(Op::Ite, [&[condition][..], &pieces].concat()));
        if let Some(step) = ranking::step_for(goal, measures, true, &mut ranking::solver(goal, effort))? {
            return Ok(Some(step));
        }
    }
    Ok(None)
}

/// The comparisons of a location's arguments that hold on some of its ways and not on all.
fn conditions(goal: &Transitions) -> Vec<(Symbol, Expr)> {
    let mut found = Vec::new();
    for rule in &goal.rules {
        let location = ends(rule)[0];
        let is_shared = |part: &Expr| {
            let mut leaving = goal.rules.iter().filter(|other| ends(other)[0] == location);
            leaving.all(|other| other.guard.conjuncts().contains(part))
        };
        for part in Expr::distinct_subterms([&rule.guard])
            .filter(|part| part.variable_bound() <= rule.lhs.arguments().len())
        {
            let condition = match (part.op(), part.arguments()) {
                _ if found.len() == MAX_CONDITIONS
                    || part.subterms().any(|inner| matches!(inner.head(), Head::Bound(_))) =>
                {
                    continue;
                }
                (Some(Op::Less | Op::AtMost), _) if !is_shared(part) => part.clone(),
                (Some(Op::Not), [only]) if only.as_difference().is_some() => {
                    Expr::apply(Op::Less, only.arguments())
                }
                _ => continue,
            };
            let is_known = [&condition, &condition.negated()]
                .iter()
                .any(|&known| found.contains(&(location, known.clone())));
            found.extend((!is_known).then_some((location, condition)));
        }
    }
    // The greater of two integers is a measure in two pieces.
    if let Some(rule) = goal.rules.first()
        && let [first, second] =
            &Vec::from_iter(rule.lhs.arguments().iter().filter(|term| *term.sort() == Sort::Int))[..]
    {
        found.push((ends(rule)[0], first.with(Op::Less, second)));
    }
    found
}

/// The same transitions, with a new last location for the states of `location` in which the condition is false.
fn split(goal: &Transitions, location: Symbol, condition: &Expr, effort: &Effort) -> Attempt<Transitions> {
    let (mut signature, mut rules, mut smt) =
        ((*goal.signature).clone(), Vec::new(), ranking::solver(goal, effort));
    let twin = signature.symbols.len();
    signature.symbols.push(signature.symbols[location].clone());
    let cases = |side: &Expr| {
        let holds = condition.substitute(side.arguments());
        match side.as_call() == Some(location) {
            true => vec![
                (signature.apply(twin, side.arguments().to_vec()), holds.negated()),
                (side.clone(), holds),
            ],
            false => vec![(side.clone(), Expr::truth(true))],
        }
    };
    for rule in &goal.rules {
        effort.spend(40 * rule.size())?;
        for (lhs, before) in cases(&rule.lhs) {
            for (rhs, after) in cases(&rule.rhs) {
                let guard = Expr::all([rule.guard.clone(), before.clone(), after]);
                if !smt.proves(&guard.conjuncts(), &Expr::truth(false))? {
                    rules.push(Rule { lhs: lhs.clone(), rhs, guard, ..rule.clone() });
                }
            }
        }
    }
    Ok((!rules.is_empty()).then(|| Transitions { signature: Arc::new(signature), rules, context: None }))
}
