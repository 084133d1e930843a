//! Calls whose arguments hold further calls, followed through a few rules until they hold none.

use nestrel_proof::{Effort, Halt};

use super::division::open_divisions;
use crate::system::{Rule, System, distinct_name};
use crate::terms::Expr;

const MAX_STEPS: usize = 4;
const MAX_RULES: usize = 40;

/// Pairs without nested calls. On values, each takes the step of `pair` and then steps in the arguments of its call.
pub(super) fn flattened(pair: Rule, system: &System, effort: &Effort) -> Result<Vec<Rule>, Halt> {
    // A division by 0 is stuck, which putting terms together could hide.
    let is_total = |rule: &Rule| rule.parts().into_iter().flat_map(open_divisions).next().is_none();
    let (mut waiting, mut flat, mut count) = (vec![(pair, 0)], Vec::new(), 0);
    while let Some((pair, steps)) = waiting.pop() {
        let mut nested = pair.rhs.calls().skip(1);
        let Some((symbol, call)) = nested.find(|(_, call)| !call.arguments().iter().any(Expr::has_call))
        else {
            flat.push(pair.clone());
            continue;
        };
        for rule in
            system.rules[symbol].iter().filter(|rule| rule.is_plain() && is_total(rule) && is_total(&pair))
        {
            effort.spend(20 * (rule.size() + pair.size()))?;
            let mut names = pair.names.clone();
            let (conditions, images) = rule.applied_to(call.arguments(), &system.signature, |index, sort| {
                names.push(distinct_name(&rule.names[index], &names));
                Expr::variable(names.len() - 1, sort.clone())
            });
            // Equal calls all take this step, which is one of the ways in which they can go.
            let result = rule.rhs.substitute(&images);
            let arguments = pair
                .rhs
                .arguments()
                .iter()
                .map(|term| term.replace(&mut |part| (part == call).then(|| result.clone())));
            let rhs = pair.rhs.with_arguments(arguments.collect());
            let guard = Expr::all([pair.guard.clone()].into_iter().chain(conditions));
            count += 1;
            if steps < MAX_STEPS && count <= MAX_RULES && rhs.is_within_limits() && guard.is_within_limits() {
                let next = Rule::new([&pair.lhs, &rhs, &guard], &names);
                waiting.push((next.labelled(format!("{}+{}", pair.label, rule.label)), steps + 1));
            }
        }
    }
    Ok(flat)
}
