//! Divisions whose result for the divisor 0 is open, as the total ones that transitions have.
//!
//! With an entry point, the Termination Competition's rules hold: a step needs its guard to be true in *some* model of
//! the integers, and each new argument to have one value in *all*. Without one, a verdict must hold whichever single
//! model is meant.

use nestrel_proof::{Halt, require, require_room};

use crate::system::{Rule, distinct_name};
use crate::terms::{Expr, Head, Op, Polynomial, Sort};

/// Each two of a guard's divisions get a condition.
const MAX_DIVISIONS: usize = 100;

pub(super) fn open_divisions(term: &Expr) -> impl Iterator<Item = &Expr> {
    Expr::distinct_subterms([term]).filter(|part| part.op().and_then(Op::closed).is_some())
}

/// Under a quantifier, one division stands for many.
fn is_under_quantifier(division: &Expr) -> bool {
    division.subterms().any(|part| matches!(part.head(), Head::Bound(_)))
}

fn is_zero(term: &Expr) -> Expr {
    Expr::unfolded(Op::Equal, [term.clone(), Expr::integer(0)])
}

/// The same term where no divisor is 0. `conditions` gains what says so.
fn without_zero(term: &Expr, conditions: &mut Vec<Expr>) -> Expr {
    term.rebuilt(&mut |part| match part.op().and_then(Op::closed) {
        Some(total) => {
            conditions.push(Expr::unfolded(Op::Not, [is_zero(&part.arguments()[1])]));
            Expr::unfolded(total, part.arguments())
        }
        None => part,
    })
}

/// The term with a new variable of the rule for each open result. Gives the divisions with their variables too.
fn with_any_results(term: &Expr, rule: &mut Rule) -> Result<(Expr, Vec<(Expr, Expr)>), Halt> {
    require!(!open_divisions(term).any(is_under_quantifier), "a divisor under a quantifier may be 0");
    require_room!(open_divisions(term).count() <= MAX_DIVISIONS, "a rule has too many divisions");
    let mut results = Vec::<(Expr, Expr)>::new();
    let term = term.rebuilt(&mut |part| {
        let Some(total) = part.op().and_then(Op::closed).filter(|_| part.is_within_limits()) else {
            return part;
        };
        let known = results.iter().find(|(division, _)| *division == part).map(|(_, result)| result.clone());
        let result = known.unwrap_or_else(|| {
            rule.names.push(distinct_name("by_zero", &rule.names));
            rule.sorts.push(Sort::Int);
            results.push((part.clone(), Expr::variable(rule.sorts.len() - 1, Sort::Int)));
            results[results.len() - 1].1.clone()
        });
        Expr::unfolded(
            Op::Ite,
            [is_zero(&part.arguments()[1]), result, Expr::unfolded(total, part.arguments())],
        )
    });
    require_room!(term.is_within_limits(), "a rule has too many divisions");
    Ok((term, results))
}

/// Conditions that the rule's variables, new ones included, can meet just if the guard is true in some model.
fn in_some_model(rule: &mut Rule) -> Result<Vec<Expr>, Halt> {
    let (guard, results) = with_any_results(&rule.guard.clone(), rule)?;
    let mut conditions = vec![guard];
    // In one model, the result for the divisor 0 is a function of the dividend.
    for (index, (division, result)) in results.iter().enumerate() {
        for (other, other_result) in results[..index].iter().filter(|(other, _)| other.op() == division.op())
        {
            conditions.push(
                division.arguments()[0].equals(&other.arguments()[0]).implies(&result.equals(other_result)),
            );
        }
    }
    Ok(conditions)
}

/// Whether the argument's value changes with that of its one open division, and so is open where the divisor is 0.
fn shows_its_division(argument: &Expr) -> bool {
    let [division] = &open_divisions(argument).collect::<Vec<_>>()[..] else { return false };
    let polynomial = Polynomial::of(argument);
    let mut with_division = polynomial
        .monomials()
        .iter()
        .map(|(factors, _)| factors)
        .filter(|factors| factors.iter().any(|factor| open_divisions(factor).next().is_some()));
    with_division.next().is_some_and(|factors| factors[..] == [(*division).clone()])
        && with_division.next().is_none()
}

fn has_open_division(rule: &Rule) -> bool {
    [&rule.rhs, &rule.guard].into_iter().flat_map(open_divisions).next().is_some()
}

fn with_guard(rule: Rule, conditions: Vec<Expr>) -> Result<Rule, Halt> {
    let rule = Rule { guard: Expr::unfolded(Op::And, conditions), ..rule };
    require_room!(rule.is_within_limits(), "a rule has too many divisions");
    Ok(rule)
}

/// A rule that takes every step that this one may take. A transition system has an entry point and no nested call.
pub(super) fn overapproximated(rule: &Rule, is_transition_system: bool) -> Result<Rule, Halt> {
    let mut rule = rule.clone();
    if !has_open_division(&rule) {
        return Ok(rule);
    }
    let (mut conditions, mut rhs) = (in_some_model(&mut rule)?, rule.rhs.clone());
    // In a transition system, a step is not taken if a new argument differs between models.
    if is_transition_system && rhs.as_call().is_some() {
        let arguments = rhs.arguments().iter().map(|argument| match shows_its_division(argument) {
            true => without_zero(argument, &mut conditions),
            false => argument.clone(),
        });
        rhs = Expr::new(rhs.head().clone(), arguments.collect(), rhs.sort().clone());
    }
    // Any other open result may be any integer.
    rule.rhs = with_any_results(&rhs, &mut rule)?.0;
    with_guard(rule, conditions)
}

/// For a rule whose right side has no call below its root, one that takes only steps that it must take.
pub(super) fn underapproximated(mut rule: Rule, has_entry_point: bool) -> Result<Rule, Halt> {
    if !has_open_division(&rule) {
        return Ok(rule);
    }
    if [&rule.rhs, &rule.guard].into_iter().flat_map(open_divisions).any(is_under_quantifier) {
        // One condition cannot exclude 0 for each value of the bound variable, so no step is claimed.
        return Ok(Rule { guard: Expr::truth(false), ..rule });
    }
    let mut conditions = Vec::new();
    if has_entry_point {
        conditions = in_some_model(&mut rule)?;
    } else {
        // The step must be taken in every model, which it is where no divisor is 0.
        let guard = without_zero(&rule.guard, &mut conditions);
        conditions.push(guard);
    }
    rule.rhs = without_zero(&rule.rhs, &mut conditions);
    with_guard(rule, conditions)
}
