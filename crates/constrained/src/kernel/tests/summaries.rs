//! Summaries of nested calls.

use std::sync::Arc;

use nestrel_base::Context;
use nestrel_proof::{Effort, Halt};

use crate::format::{Format, read_problem};
use crate::kernel::termination::summaries::Summary;
use crate::kernel::{Goal, Step, apply};
use crate::terms::{Expr, Sort};

/// Why the kernel refuses a summary of `g`, over its argument `x` and its result.
fn refusal(rules: &str, is_innermost: bool, formula: &Expr, witness: &Expr) -> Option<String> {
    let (text, context) = (format!("(VAR x) (RULES f(x) -> f(g(x)) :|: x > 0 {rules})"), Context::new());
    let mut problem = read_problem(text.as_bytes(), "test", Format::Itrs, &context).unwrap().0;
    Arc::make_mut(&mut problem).is_innermost = is_innermost;
    let summary = Summary { formula: formula.clone(), witnesses: vec![witness.clone()] };
    let step = Step::Summaries([(1, summary)].into(), Default::default());
    match apply(&Goal::Input(problem), &step, &Effort::unlimited(&context)) {
        Ok(_) => None,
        Err(Halt::Refused(refusal)) => Some(refusal.reason),
        Err(other) => panic!("{other:?}"),
    }
}

#[test]
fn a_summary_is_inductive_allows_a_result_and_needs_the_innermost_strategy() {
    let [x, result, stray] = [0, 1, 2].map(|index| Expr::variable(index, Sort::Int));
    let (less, falls) = (x.plus(-1), result.at_most(&x.plus(-1)));
    for (rules, is_innermost, formula, witness, expected) in [
        ("g(x) -> x - 1", true, &falls, &less, ""),
        ("g(x) -> g(x - 1) + 1", true, &falls, &less, ""),
        ("g(x) -> g(x - 1) + 2", true, &falls, &less, "may break a summary"),
        ("g(x) -> x - 1 g(x) -> x", true, &falls, &less, "may break a summary"),
        ("g(x) -> x - 1", false, &falls, &less, "the innermost strategy"),
        ("g(x) -> x - 1", true, &falls, &x, "may allow no result"),
        ("g(x) -> g(x)", true, &Expr::truth(false), &less, "may allow no result"),
        ("g(x) -> x - 1", true, &result.at_most(&stray), &less, "does not fit"),
        ("g(x) -> x - 1", true, &falls, &result, "does not fit"),
    ] {
        let found = refusal(rules, is_innermost, formula, witness).unwrap_or_default();
        assert!(found.contains(expected) && found.is_empty() == expected.is_empty(), "{rules}: {found}");
    }
}
