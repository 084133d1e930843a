//! Many-sorted signatures, which leave only the well-sorted terms to start from.
//!
//! The sorts make no difference to termination if no rule is collapsing, or if none is duplicating. (Zantema,
//! Termination of Term Rewriting: Interpretation and Type Elimination, 1994.) Nor do they if all variables have one sort.
//! (Aoto, Solution to the Problem of Zantema on a Persistent Property of Term Rewriting Systems, 2001.)

use foldhash::{HashMap, HashSet};
use nestrel_proof::term::{Head, Rule};

/// For the number of a symbol, the sorts of its arguments and last of its result.
pub(super) type Sorts<'a> = HashMap<u32, Vec<&'a [u8]>>;

/// Whether the rules are well sorted, and terminate just if they do without the sorts.
pub(super) fn can_be_dropped(sorts: &Sorts, rules: &[Rule]) -> bool {
    let Some(variables) = rules.iter().map(|rule| variable_sorts(sorts, rule)).collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    let is_duplicating = |rule: &Rule| {
        let mut counts = vec![0isize; rule.variable_bound() as usize];
        for (side, step) in [(&rule.lhs, -1), (&rule.rhs, 1)] {
            side.variables().for_each(|variable| counts[variable.index()] += step);
        }
        counts.iter().any(|&count| count > 0)
    };
    let all = variables.concat();
    let is_proper = |rule: &Rule| {
        let bound = HashSet::from_iter(rule.lhs.variables());
        !rule.is_weak && rule.rhs.variables().all(|variable| bound.contains(&variable))
    };
    rules.iter().all(is_proper)
        && (rules.iter().all(|rule| rule.rhs.symbol().is_some())
            || !rules.iter().any(is_duplicating)
            || all.iter().all(|sort| *sort == all[0]))
}

/// `None` unless the rule is well sorted.
fn variable_sorts<'a>(sorts: &Sorts<'a>, rule: &Rule) -> Option<Vec<&'a [u8]>> {
    let (result, mut variables) = (*sorts.get(&rule.lhs.symbol()?.0)?.last()?, HashMap::default());
    let mut waiting = vec![(&rule.lhs, result), (&rule.rhs, result)];
    while let Some((term, wanted)) = waiting.pop() {
        let found = match term.head() {
            Head::Variable(variable) => *variables.entry(variable).or_insert(wanted),
            Head::Symbol(symbol) => {
                let (result, arguments) = sorts.get(&symbol.0)?.split_last()?;
                waiting.extend(term.arguments().iter().zip(arguments.iter().copied()));
                result
            }
        };
        (found == wanted).then_some(())?;
    }
    Some(variables.into_values().collect())
}
