//! Symbolic evaluation graphs and endless runs in English.

use nestrel_proof::Page;
use nestrel_proof::term::Signature;

use super::notation;
use crate::logic::kernel::Program;
use crate::logic::kernel::symbolic::endless::{EndlessRun, ReplayedRun, Visit};
use crate::logic::kernel::symbolic::graph::Graph;
use crate::logic::kernel::symbolic::state::Kind;
use crate::logic::{Clause, ProblemData};

const SOURCE: &str =
    "Giesl, Ströder, Schneider-Kamp, Emmes, Fuhs, Symbolic Evaluation Graphs and Term Rewriting, 2012";
const MAX_SHOWN_CALLS: usize = 100;

/// Such as `A is an integer, B is ground`, for the variables that `kinds` gives a kind.
fn ranges(kinds: impl IntoIterator<Item = Option<Kind>>) -> String {
    let words = kinds.into_iter().enumerate().filter_map(|(index, kind)| {
        let words = match kind? {
            Kind::Integer => "an integer",
            Kind::Exact => "exact",
            Kind::Ground => "ground",
            Kind::Any => "any term",
            Kind::Free => "unbound and unshared",
        };
        Some(format!("{} is {words}", notation::variable(index)))
    });
    words.collect::<Vec<_>>().join(", ")
}

fn prefixed(words: &str, text: String) -> String {
    if text.is_empty() { text } else { format!("{words}{text}") }
}

fn clauses(problem: &ProblemData, page: &mut Page) {
    page.lines(
        "The clauses:",
        problem.clauses.iter().map(|clause| notation::clause(&problem.signature, clause)),
    );
}

pub(super) fn graph(
    problem: &ProblemData,
    graph: &Graph,
    program: &Program,
    meanings: &[Clause],
    page: &mut Page,
) {
    page.criterion("A symbolic evaluation graph", SOURCE);
    clauses(problem, page);
    let nodes = graph.nodes.iter().zip(meanings).map(|(node, meaning)| {
        let kinds = &node.pattern.kinds;
        let gained =
            node.exits.iter().zip(kinds).map(|(&exit, &kind)| (exit < kind.min(Kind::Any)).then_some(exit));
        format!(
            "{} stands for {}{}{}",
            notation::term(&program.signature, &meaning.head),
            notation::terms(&program.signature, &meaning.body),
            prefixed(", where ", ranges(kinds.iter().copied().map(Some))),
            prefixed("; in each answer, ", ranges(gained)),
        )
    });
    page.lines("Each of these nodes is a class of calls, and the first has all queries:", nodes);
    if graph
        .nodes
        .iter()
        .any(|node| node.pattern.kinds.iter().chain(&node.exits).any(|&kind| kind == Kind::Exact))
    {
        page.paragraph(
            "A term is exact if it is ground, and each part of it evaluates to an integer or to an error.",
        );
    }
    page.paragraph(
        "Each node is run as Prolog runs it, with a case for each way in which a unification or a test can go. A way is \
         dropped if a cut prunes it, if it raises an error, or if it needs a unification that has failed before. Each \
         call on a way is either followed into its clauses, or belongs to a node and may then have any answers of that \
         node.",
    );
    page.paragraph(
        "Each way to an answer becomes a clause of the next goal, with the nodes that it calls. A way to a call that no \
         longer way starts with becomes a clause that ends in fail. Each node has finitely many ways, so an endless run \
         would call node within node for ever, and give those clauses an infinite derivation.",
    );
}

pub(super) fn endless_run(problem: &ProblemData, run: &EndlessRun, replayed: &ReplayedRun, page: &mut Page) {
    page.criterion("An endless run", SOURCE);
    let signature = &replayed.signature;
    page.paragraph(format!("The search of the query {} never ends.", notation::term(signature, &run.query)));
    clauses(problem, page);
    page.paragraph(format!(
        "Say that a call is recurrent if it is {}{}{}.",
        notation::term(signature, &run.family.atom),
        prefixed(", where ", ranges(run.family.kinds.iter().copied().map(Some))),
        prefixed(", and ", notation::terms(signature, &run.conditions)),
    ));
    page.lines(
        "With its cuts, and without an error, the query makes these calls:",
        calls(signature, &replayed.approach),
    );
    page.lines(
        "Whichever way its unifications and tests go, a recurrent call makes a further one before it can fail or raise \
         an error. These are the calls on all those ways:",
        calls(signature, &replayed.turn),
    );
    page.paragraph(match replayed.has_answers {
        false => "It has no answer before that, so no recurrent call ever returns.",
        true => {
            "It may have answers before that. The goals that wait for those have no cut and can raise no error, so the \
             search either stays in them for ever or comes back for the next recurrent call."
        }
    });
}

fn calls(signature: &Signature, visits: &[Visit]) -> Vec<String> {
    let line = |Visit { atom, stop }: &Visit| {
        let note = match stop.as_deref() {
            None => String::new(),
            Some([]) => "    [recurrent]".into(),
            Some(tests) => format!("    [recurrent whenever {}]", notation::terms(signature, tests)),
        };
        notation::term(signature, atom) + &note
    };
    let skipped = visits.len().saturating_sub(MAX_SHOWN_CALLS);
    let start = (skipped > 0).then(|| format!("{skipped} calls, and then"));
    start.into_iter().chain(visits[skipped..].iter().map(line)).collect()
}
