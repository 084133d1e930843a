//! The English for transitions.

use nestrel_proof::Page;

use super::{notation, show, simplified};
use crate::kernel::coverage::parameters;
use crate::kernel::simplification::Simplification;
use crate::kernel::termination::recurrence::{Recurrence, Replay, TransitionStep};
use crate::kernel::termination::summaries::Summaries;
use crate::kernel::termination::{ByLocation, Step, Transitions};
use crate::problem::ProblemData;
use crate::system::{Rule, distinct_name};
use crate::terms::{Expr, Op};

const KOP: &str = "Kop: Termination of LCTRSs, 2013";
const MAX_SHOWN_STEPS: usize = 50;

pub(super) fn describe(goal: &Transitions, page: &mut Page) {
    let reached = goal
        .context
        .as_ref()
        .map(|(entry, _)| format!(" that a run from {} reaches", goal.signature.name(*entry)));
    let claim =
        format!("Claim: no sequence of these transitions{} is infinite:", reached.unwrap_or_default());
    page.lines(
        claim,
        goal.rules
            .iter()
            .zip(1..)
            .map(|(rule, number)| format!("({number}) {}", rule.show(&goal.signature, "->"))),
    );
    notation(goal.rules.iter().flat_map(Rule::parts), page);
}

pub(super) fn explain_pairs(simplification: &Simplification, has_subgoals: bool, page: &mut Page) {
    page.criterion("Dependency pairs", KOP);
    explain_transitions(simplification, has_subgoals, page);
}

pub(super) fn explain_summaries(
    problem: &ProblemData,
    summaries: &Summaries,
    simplification: &Simplification,
    has_subgoals: bool,
    page: &mut Page,
) {
    page.criterion("Dependency pairs, with summaries of nested calls", KOP);
    let (system, signature) = (problem.system(), &*problem.signature);
    let lines = summaries.iter().map(|(&symbol, summary)| {
        let mut names = system.parameters(symbol);
        names.push(distinct_name("result", &names));
        let (printer, call) =
            (signature.printer(&names), signature.apply(symbol, parameters(signature, symbol)));
        format!("{} ->* {}: {}", printer.show(&call), names[names.len() - 1], printer.show(&summary.formula))
    });
    page.lines("Z3 shows that each rule keeps these facts about normal forms, if the calls in it do:", lines);
    page.paragraph(
        "It also shows that they allow some result for any arguments, which a stuck call is taken to stand for. The \
         weight of a value is the number of its constructors. Each call on a right side gives a transition, in which \
         a nested call becomes any value that these facts allow.",
    );
    simplified(simplification, page);
    if !has_subgoals {
        page.paragraph("No transition is left.");
    }
}

pub(super) fn explain_transitions(simplification: &Simplification, has_subgoals: bool, page: &mut Page) {
    page.paragraph(
        "Each call on a right side gives a transition, in which a nested call becomes an arbitrary value.",
    );
    simplified(simplification, page);
    if !has_subgoals {
        page.paragraph("No transition is left.");
    }
}

fn by_location(goal: &Transitions, terms: &ByLocation) -> Vec<String> {
    let line = |(&location, term)| {
        let names = goal.parameters(location);
        let printer = goal.signature.printer(&names);
        format!(
            "{}: {}",
            printer.show(&goal.signature.apply(location, parameters(&goal.signature, location))),
            printer.show(term)
        )
    };
    terms.iter().map(line).collect()
}

fn numbers<'a>(indices: impl IntoIterator<Item = &'a usize>) -> String {
    indices.into_iter().map(|index| format!("({})", index + 1)).collect::<Vec<_>>().join(", ")
}

pub(super) fn explain(goal: &Transitions, step: &Step, has_subgoals: bool, page: &mut Page) {
    match step {
        Step::Graph => page.criterion("Dependency graph", KOP),
        Step::Invariants(invariants) => {
            page.criterion("Invariants", "Floyd: Assigning Meanings to Programs, 1967");
            page.lines("Z3 shows that every transition from the entry point on keeps these true, so they join the guards:", by_location(goal, invariants));
        }
        Step::Ranking { measures, falling, bounded } => {
            let is_single = |wanted: Option<Op>| measures.values().all(|measure| measure.op() == wanted);
            match (is_single(None), is_single(Some(Op::Weight))) {
                (true, _) => page.criterion("Value criterion", KOP),
                (_, true) => page.criterion("Subterm criterion", KOP),
                _ => page.criterion("Ranking function", "Podelski, Rybalchenko: A Complete Method for the Synthesis of Linear Ranking Functions, 2004"),
            }
            if measures.values().flat_map(Expr::subterms).any(|part| part.op() == Some(Op::Weight)) {
                page.paragraph("The weight of a value is the number of its constructors.");
            }
            page.lines("Z3 shows that no transition raises this measure:", by_location(goal, measures));
            page.paragraph(match (falling.is_subset(bounded), bounded.is_empty()) {
                (true, _) => format!("It falls in {}, and is not negative there. So those transitions are taken finitely often, and are removed.", numbers(falling)),
                (_, true) => format!("It falls in {}. So from some step on, either those transitions are not taken, or the measure is negative.", numbers(falling)),
                _ => format!(
                    "It falls in {}. So from some step on, either those transitions are not taken, or the measure is negative, which rules out {}.",
                    numbers(falling),
                    numbers(bounded)
                ),
            });
        }
        Step::Unroll => {
            page.title = "Unrolling".into();
            page.paragraph("Each transition becomes a location. From there it leads to each transition that Z3 cannot rule out as the next.");
        }
    }
    page.paragraph(match has_subgoals {
        true => "An infinite sequence ends up within one strongly connected component, so each is a goal of its own.",
        false => "No cycle of transitions is left.",
    });
}

pub(super) fn explain_recurrence(found: &Recurrence, replay: &Replay, page: &mut Page) {
    page.criterion(
        "Recurrent set",
        "Gupta, Henzinger, Majumdar, Rybalchenko, Xu: Proving Non-Termination, 2008",
    );
    let Replay { transitions, location, state, .. } = replay;
    let location = *location;
    let signature = &*transitions.signature;
    let used: std::collections::BTreeSet<_> =
        found.stem.iter().chain(found.cycles.iter().flatten()).map(|taken| taken.rule).collect();
    let introduction =
        "Each of these transitions is a chain of the rules, without the arguments that do not matter:";
    page.lines(
        introduction,
        used.iter()
            .map(|&index| format!("({}) {}", index + 1, transitions.rules[index].show(signature, "->"))),
    );
    let taken = |TransitionStep { rule, choices }: &TransitionStep| {
        let names = &transitions.rules[*rule].names;
        let open = names[names.len() - choices.len()..].iter().zip(choices);
        let open: Vec<_> = open
            .map(|(name, choice)| format!("{name} = {}", signature.printer(names).show(choice)))
            .collect();
        format!("({}){}{}", rule + 1, if open.is_empty() { "" } else { " with " }, open.join(", "))
    };
    page.paragraph(format!(
        "Start from {}.",
        signature.printer(&[]).show(&signature.apply(found.start, found.values.clone()))
    ));
    let more = found
        .stem
        .len()
        .checked_sub(MAX_SHOWN_STEPS + 1)
        .map(|more| format!("and {} more, which the certificate lists", more + 1));
    page.lines("Take these steps:", found.stem.iter().take(MAX_SHOWN_STEPS).map(taken).chain(more));
    let values = state
        .iter()
        .zip(&signature.symbols[location].arguments)
        .map(|(value, sort)| show(value, sort, signature));
    let set = by_location(transitions, &[(location, found.set.clone())].into());
    page.lines(
        format!(
            "The state is now {}({}), which is in this set:",
            signature.name(location),
            values.collect::<Vec<_>>().join(", ")
        ),
        set,
    );
    for (index, cycle) in found.cycles.iter().enumerate() {
        let introduction = if index == 0 {
            "Z3 shows that from each state in the set, these steps lead into the set again:"
        } else {
            "Or else these do:"
        };
        page.lines(introduction, cycle.iter().map(taken));
    }
}
