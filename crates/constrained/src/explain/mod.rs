//! Goals and steps in English.

mod induction;
mod items;
mod lockstep;
mod termination;

pub use items::counterexample_item;
pub(crate) use items::items;
use nestrel_proof::Page;

use super::Property;
use super::kernel::counterexample::{Difference, Peak};
use super::kernel::simplification::Simplification;
use super::kernel::{Evidence, Goal, Step};
use super::problem::ProblemData;
use super::system::Rule;
use super::terms::{Expr, Op, Signature, Sort, Value};

const KOP_NISHIDA: &str = "Kop, Nishida: Term Rewriting with Logical Constraints, 2013";
const CRITICAL_PAIRS: &str = "The critical pairs whose guards may hold:";

pub(super) fn describe(goal: &Goal, page: &mut Page) {
    match goal {
        Goal::Input(problem) => input(problem, page),
        Goal::Equation(equation) => induction::describe(equation, page),
        Goal::Transitions(transitions) => termination::describe(transitions, page),
    }
}

fn rules<'a>(
    introduction: &str,
    rules: impl IntoIterator<Item = &'a Rule>,
    relation: &str,
    signature: &Signature,
    page: &mut Page,
) {
    page.lines(introduction, rules.into_iter().map(|rule| rule.show(signature, relation)));
}

/// Introduces the operators that only proofs have, if these terms use them.
fn notation<'a>(terms: impl IntoIterator<Item = &'a Expr>, page: &mut Page) {
    if Expr::distinct_subterms(terms).any(|part| matches!(part.op(), Some(Op::Is(_) | Op::Field(..)))) {
        page.paragraph(
            "For a constructor c, is_c(x) says that x starts with c, and x.c1 is then its first argument.",
        );
    }
}

fn input(problem: &ProblemData, page: &mut Page) {
    let signature = &*problem.signature;
    match (problem.property, problem.entry_point) {
        (Property::Termination, None) if problem.is_innermost => {
            page.paragraph("Claim: no innermost rewrite sequence is infinite.")
        }
        (Property::Termination, None) => page.paragraph("Claim: no rewrite sequence is infinite."),
        (Property::Termination, Some(entry)) => page.paragraph(format!(
            "Claim: no rewrite sequence from {} applied to values is infinite.",
            signature.name(entry)
        )),
        (Property::Confluence, _) => page.paragraph("Claim: any two reducts of a term have a common reduct."),
        (Property::Completeness, _) => {
            page.paragraph("Claim: some rule applies to each defined symbol, on any values.")
        }
        (Property::Equivalence, _) => {
            let claim = "Claim: on each instance of these equations, every run of either side ends in one and the same value:";
            rules(claim, &problem.equations, "~", signature, page)
        }
    }
    rules("The rules:", &problem.rules, "->", signature, page);
}

pub(super) fn explain(goal: &Goal, step: &Step, evidence: &Evidence, subgoals: &[&Goal], page: &mut Page) {
    let has_subgoals = !subgoals.is_empty();
    match (goal, step, evidence) {
        (Goal::Equation(equation), Step::Induction(lemmas), Evidence::Induction(cases)) => {
            induction::explain(equation, lemmas, cases, has_subgoals, page)
        }
        (Goal::Equation(equation), Step::Lockstep(step), Evidence::Lockstep(cases)) => {
            lockstep::explain(equation, step, cases, has_subgoals, page)
        }
        (Goal::Transitions(transitions), Step::Termination(step), _) => {
            termination::explain(transitions, step, has_subgoals, page)
        }
        (Goal::Input(problem), ..) => on_input(problem, step, evidence, has_subgoals, page),
        _ => unreachable!("the kernel has accepted the step"),
    }
}

fn on_input(problem: &ProblemData, step: &Step, evidence: &Evidence, has_subgoals: bool, page: &mut Page) {
    let signature = &*problem.signature;
    match (step, evidence) {
        (Step::Equations { simplification, instances }, _) => {
            page.title = "Simplification of the rules".into();
            let guarded =
                problem.equations.iter().zip(instances).filter(|(equation, _)| !equation.guard.is(true));
            let instances = guarded.map(|(equation, values)| {
                let values = named(&equation.names, values, signature)
                    .into_iter()
                    .map(|(name, value)| format!("{name} = {value}"));
                format!(
                    "{}: {}",
                    signature.printer(&equation.names).show(&equation.guard),
                    values.collect::<Vec<_>>().join(", ")
                )
            });
            page.lines("Some values meet each guard:", instances);
            page.paragraph(
                "Innermost runs give all results, since no rule can copy a call that has several.",
            );
            simplified(simplification, page);
        }
        (Step::Summaries(summaries, simplification), _) => {
            termination::explain_summaries(problem, summaries, simplification, has_subgoals, page)
        }
        (Step::Pairs(simplification), _) => termination::explain_pairs(simplification, has_subgoals, page),
        (Step::Coverage, _) => {
            page.criterion("Coverage of the guards", KOP_NISHIDA);
            page.paragraph("For each defined symbol, Z3 shows that any values match the pattern and meet the guard of some rule.");
        }
        (Step::Orthogonality, Evidence::CriticalPairs(pairs)) => {
            page.criterion("Weak orthogonality", KOP_NISHIDA);
            page.paragraph("The rules are left-linear. Under its guard, Z3 shows the sides of each critical pair to be the same.");
            rules(CRITICAL_PAIRS, pairs, "~", signature, page);
        }
        (Step::CriticalPairs(simplification), Evidence::CriticalPairs(pairs)) => {
            page.criterion("Joinable critical pairs", KOP_NISHIDA);
            page.paragraph("Under its guard, Z3 shows each critical pair to be joinable. So the rules are confluent if they terminate.");
            rules(CRITICAL_PAIRS, pairs, "~", signature, page);
            termination::explain_transitions(simplification, has_subgoals, page);
        }
        (Step::Difference(found), Evidence::Results(results)) => difference(problem, found, results, page),
        (Step::Peak(found), Evidence::Peak(term, results)) => peak(problem, found, term, results, page),
        (Step::Stuck(found), _) => {
            page.title = "A stuck term".into();
            let term = signature.apply(found.symbol, found.values.clone());
            page.lines(
                "No rule applies to this term, since each has a pattern that does not match or a guard that Z3 refutes:",
                [signature.printer(&[]).show(&term)],
            );
        }
        (Step::Recurrence(found), Evidence::Recurrence(replay)) => {
            termination::explain_recurrence(found, replay, page)
        }
        _ => unreachable!("the kernel has accepted the step"),
    }
}

fn simplified(
    Simplification { chained, dropped_rules, dropped_arguments }: &Simplification,
    page: &mut Page,
) {
    if !chained.is_empty() {
        let symbols = chained.join(", ");
        page.paragraph(format!(
            "These symbols go, as the rules that lead to each are chained with its own: {symbols}."
        ));
    }
    if !dropped_rules.is_empty() {
        page.paragraph(format!(
            "Z3 refutes the guards of {} of the rules and chains, which are dropped.",
            dropped_rules.len()
        ));
    }
    let arguments =
        dropped_arguments.iter().flatten().map(|(symbol, names)| format!("{symbol}: {}", names.join(", ")));
    page.lines("Nothing depends on these arguments, which are dropped:", arguments);
}

fn show(value: &Value, sort: &Sort, signature: &Signature) -> String {
    signature.printer(&[]).show(&value.to_term(sort, signature))
}

fn difference(problem: &ProblemData, found: &Difference, results: &[Value; 2], page: &mut Page) {
    let (signature, equation) = (&*problem.signature, &problem.equations[found.equation]);
    page.title = "Counterexample".into();
    page.lines(
        "Take these values:",
        named(&equation.names, &found.values, signature)
            .into_iter()
            .map(|(name, value)| format!("{name} = {value}")),
    );
    let runs = [&equation.lhs, &equation.rhs].into_iter().zip(results);
    let runs = runs.map(|(side, result)| {
        format!(
            "{} ->* {}",
            signature.printer(&equation.names).show(side),
            show(result, side.sort(), signature)
        )
    });
    page.lines("They meet the guard, and the two sides rewrite to different values:", runs);
    for (side, choices) in
        ["left", "right"].into_iter().zip(found.choices).filter(|(_, choices)| *choices != Default::default())
    {
        let rule = if choices.prefers_last { "last" } else { "first" };
        page.paragraph(format!(
            "On the {side} side, the {rule} rule that applies is taken, and a value that a rule leaves open is {}.",
            choices.arbitrary
        ));
    }
}

fn peak(problem: &ProblemData, found: &Peak, term: &Expr, results: &[Value; 2], page: &mut Page) {
    let signature = &*problem.signature;
    page.title = "Two results of one term".into();
    let runs = found.rules.iter().zip(results).map(|((rule, _), result)| {
        format!(
            "{} ->* {}, starting with rule {}",
            signature.printer(&[]).show(term),
            show(result, term.sort(), signature),
            rule + 1
        )
    });
    page.lines("One term rewrites to two different values, and values cannot be rewritten:", runs);
}

fn named(names: &[std::sync::Arc<str>], values: &[Expr], signature: &Signature) -> Vec<(String, String)> {
    names
        .iter()
        .zip(values)
        .map(|(name, value)| (name.to_string(), signature.printer(&[]).show(value)))
        .collect()
}

pub(super) fn counterexample(goal: &Goal, step: &Step) -> Vec<(String, String)> {
    let Goal::Input(problem) = goal else { return Vec::new() };
    let (names, values) = match step {
        Step::Difference(found) => (problem.equations[found.equation].names.clone(), &found.values),
        Step::Peak(Peak { rules: [(rule, values), _] }) => (problem.rules[*rule].names.clone(), values),
        Step::Stuck(found) => (problem.system().parameters(found.symbol), &found.values),
        Step::Recurrence(found) if problem.entry_point.is_some() => {
            (problem.system().parameters(found.start), &found.values)
        }
        _ => return Vec::new(),
    };
    named(&names, values, &problem.signature)
}
