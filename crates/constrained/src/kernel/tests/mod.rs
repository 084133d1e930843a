//! Each condition of the kernel, by a step that it accepts beside one that it must refuse or that must leave a goal.
//!
//! A problem is written `SYMBOLS ? RULES ? QUERY` in Ctrl's notation, and asks for termination if it has no query. Steps
//! are as [`script`] reads them. The expected result is `YES`, `NO`, `open`, or `!` and a part of a refusal's reason.
//! A symbol `excuse` is the problem's excuse, a sort `Trace` is its trace, and `? may diverge` may follow the query.

mod analyses;
mod disproofs;
mod excuses;
mod formulas;
mod induction;
mod limits;
mod lockstep;
mod overflow;
mod random;
mod script;
mod simplification;
mod summaries;
mod termination;
mod theories;

use std::sync::Arc;

use nestrel_base::Context;
use nestrel_proof::{Conclusion, Effort, Engine, Halt};
use script::Tree;

use crate::Constrained;
use crate::format::{Format, read_problem};
use crate::problem::ProblemData;
use crate::terms::Sort;

fn problem_data(text: &str) -> Arc<ProblemData> {
    let parts: Vec<_> = text.split('?').collect();
    let query = parts.get(2).unwrap_or(&"termination");
    let keyword = if query.contains("-><-") { "equivalence" } else { "" };
    let file = format!("SIGNATURE {} RULES {} QUERY {keyword} {query}", parts[0], parts[1]);
    let mut data = read_problem(file.as_bytes(), "test", Format::Ctrs, &Context::new()).expect(text).0;
    let ProblemData { signature, excuse, may_diverge, traces, .. } = Arc::make_mut(&mut data);
    *excuse = signature.symbols.iter().position(|symbol| &*symbol.name == "excuse");
    *may_diverge = parts.get(3).is_some_and(|part| part.trim() == "may diverge");
    traces.extend(signature.sorts.iter().position(|sort| &**sort == "Trace").map(Sort::Term));
    data
}

fn with_effort<T>(work: impl FnOnce(&Effort) -> T) -> T {
    work(&Effort::unlimited(&Context::new()))
}

/// Takes the steps in preorder, and each that is accepted once more as a certificate would deliver it.
fn run(problem: &str, steps: &str, effort: &Effort) -> Result<&'static str, Halt> {
    let mut open = vec![Constrained::root(&problem_data(problem))?];
    for tree in Tree::read(steps).items() {
        let Some(goal) = open.pop() else { return Ok("a step too many") };
        let step = script::step(tree, &goal, effort)?;
        let evidence = super::apply(&goal, &step, effort)?.evidence;
        let stored = serde_json::to_string(&Constrained::record(&goal, &step, &evidence)).unwrap();
        let step =
            Constrained::resolve(&goal, serde_json::from_str(&stored).unwrap(), effort).expect(&stored);
        match super::apply(&goal, &step, effort).expect(&stored).conclusion {
            Conclusion::Reduced(goals) => open.extend(goals.into_iter().rev()),
            Conclusion::Refuted => return Ok("NO"),
        }
    }
    Ok(if open.is_empty() { "YES" } else { "open" })
}

/// Each case is a problem, its steps, and the expected result.
fn check(cases: &[(&str, &str, &str)]) {
    let fault = |&(problem, steps, expected): &(&str, &str, &str)| {
        let result = with_effort(|effort| run(problem, steps, effort));
        let is_expected = match (&result, expected.strip_prefix('!')) {
            (Err(Halt::Refused(reason)), Some(part)) => reason.contains(part),
            _ => result == Ok(expected),
        };
        (!is_expected).then(|| format!("{problem}\n  {steps}\n  gives {result:?}\n  and not {expected}\n"))
    };
    let faults: String = cases.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{faults}");
}

/// The text with its one occurrence of `old` replaced.
fn but(text: &str, old: &str, new: &str) -> String {
    assert_eq!(text.matches(old).count(), 1, "`{old}` in `{text}`");
    text.replace(old, new)
}

#[test]
fn a_step_fits_its_question_and_its_goal() {
    let rules = "f ? f(x) -> f(x - 1) [x > 0]; f(x) -> 0 [x <= 0]";
    let [complete, confluent, equal] =
        ["completeness", "confluence", "f(x) -><- 0"].map(|query| format!("{rules} ? {query}"));
    check(&[
        (&complete, "coverage", "YES"),
        (&confluent, "orthogonal", "YES"),
        (rules, "coverage", "!another question"),
        (&confluent, "coverage", "!another question"),
        (&complete, "orthogonal", "!another question"),
        (&equal, "joinable", "!another question"),
        (&confluent, "entry", "!another question"),
        (rules, "graph", "!another question"),
        (rules, "entry entry", "!another sort of goal"),
        (&equal, "entry graph", "!another sort of goal"),
    ]);
}
