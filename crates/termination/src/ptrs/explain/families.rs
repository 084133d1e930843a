//! The English for families of terms with counters.

use nestrel_proof::term::{Signature, Symbol};
use nestrel_proof::{Block, Page};
use num_traits::{One, Signed};

use super::notation;
use super::walks::STRATEGIES_AGREE;
use crate::ptrs::kernel::families::layers::{Affine, COUNTER_NAMES};
use crate::ptrs::kernel::families::tree::{Node, Occurrence, Visit};
use crate::ptrs::kernel::families::{COST, Family, ROUND, Reason, ReplayedFamily};
use crate::trs::{ProblemData, Strategy};

const SCHEMES: [&str; 2] = ["round", "cost"];

pub(super) fn explain(problem: &ProblemData, family: &Family, replayed: &ReplayedFamily, page: &mut Page) {
    let signature = &replayed.signature;
    page.title = match replayed.reason {
        Reason::Drifts(_) => "Random walk on repeated contexts",
        Reason::Growth { .. } => "A cost that outgrows its probability",
    }
    .into();
    let added = |place: usize| signature.name(Symbol((problem.signature.len() + place) as u32));
    let layers = family.layers.iter().zip(1..).map(|(layer, number)| {
        let (context, counter) = (signature.show(&layer.context), COUNTER_NAMES[layer.counter]);
        format!("{} applies this context {counter} times: {context}", added(number))
    });
    page.lines("Counters range over the naturals, and the variable of a context is its hole:", layers);
    page.paragraph(format!(
        "Where {} occurs, it is a variable that is never instantiated. Each tree below holds for all values of the \
         counters and variables, and in any context. A copy of a context commutes with its own repetitions.",
        added(0)
    ));
    if replayed.is_innermost {
        page.paragraph(
            "The variables hold normal forms, in each occurrence too, and the arguments of each redex are normal for all \
             values of the counters. So every step is innermost.",
        );
    } else if problem.strategy == Strategy::Innermost {
        page.paragraph(STRATEGIES_AGREE);
    }
    for ((lemma, [base, step]), number) in family.lemmas.iter().zip(&replayed.lemmas).zip(1..) {
        let (lhs, rhs) = (signature.show(&lemma.lhs), signature.show(&lemma.rhs));
        page.paragraph(format!(
            "Lemma {number}: {lhs} rewrites to {rhs}. The proof is by induction on n. For 0:"
        ));
        tree(signature, base, page);
        page.paragraph("For n + 1, where the lemma may be used for n:");
        tree(signature, step, page);
    }
    for ((scheme, visits), name) in family.schemes.iter().zip(&replayed.schemes).zip(SCHEMES) {
        page.paragraph(format!(
            "The {name} is {}. Its tree, with {} added to each counter, and the probability of each node:",
            signature.show(&scheme.term),
            scheme.start
        ));
        tree(signature, visits, page);
    }
    conclude(family, &replayed.reason, page);
    let kind = if problem.start_terms.is_some() { "basic term" } else { "term" };
    page.paragraph(format!(
        "So the property fails for the {kind} {}.",
        problem.signature.show(&replayed.start)
    ));
}

fn count(Affine { factor, offset }: Affine, name: &str) -> String {
    let multiple = if factor == 1 { name.into() } else { format!("{factor}{name}") };
    match (factor, offset) {
        (0, _) => offset.to_string(),
        (_, 0) => multiple,
        _ => format!("{multiple} + {offset}"),
    }
}

fn tree(signature: &Signature, visits: &[Visit], page: &mut Page) {
    let place = |at: &Occurrence| {
        let counts: Vec<_> =
            at.counts.iter().zip(COUNTER_NAMES).map(|(&value, name)| count(value, name)).collect();
        format!("for {} at {}", counts.join(" and "), notation::position(&at.position))
    };
    let lines = visits.iter().map(|visit| {
        let remark = match &visit.node {
            Node::Step(step) | Node::LowStep(step) => notation::step(step),
            Node::Lemma(at) => format!("lemma {} {}", at.of + 1, place(at)),
            Node::Leaf(found) => {
                let named =
                    found.iter().filter_map(|at| Some(format!("the {} {}", SCHEMES.get(at.of)?, place(at))));
                named.reduce(|all, next| format!("{all}, {next}")).unwrap_or("end".into())
            }
        };
        (visit.depth, format!("{} : {}    [{remark}]", visit.chance, signature.show(&visit.term)))
    });
    page.blocks.push(Block::Tree(lines.collect()));
}

fn conclude(family: &Family, reason: &Reason, page: &mut Page) {
    let start = family.schemes[ROUND].start;
    match reason {
        Reason::Drifts(drifts) => {
            let each = drifts.iter().zip(COUNTER_NAMES).map(|(drift, name)| format!("{name}: {drift}"));
            page.lines("The drift of a counter is its expected change in a round:", each);
            page.paragraph(format!(
                "The counters start at {}, and rounds are replayed until one is below {start}. Let h be a counter plus 1, minus {start}. Give it \
                 the factor h if its drift is 0, and otherwise 1 - r^h, with r < 1 so near 1 that the factor does not \
                 fall in expectation. There is such an r, since the drift is positive and the jumps are bounded. At most one counter moves in a round, so the product of the factors does not fall \
                 in expectation either. It is positive at first, and at most 0 when the rounds end.",
                2 * start + 1
            ));
            page.paragraph(match drifts.iter().all(Signed::is_positive) {
                true => "The product is bounded. So by the optional stopping theorem, with positive probability the rounds never end.",
                false => {
                    "Suppose that the expected number of rounds is finite. By Wald's identity and Doob's inequality, the \
                     square of the greatest value of a counter without drift has a finite expectation. There are at most \
                     two such counters, so the greatest size of the product has one too. By dominated convergence the \
                     product then has a positive expectation at the end, which is absurd. So the expected number of \
                     steps is infinite."
                }
            });
        }
        Reason::Growth { chance, next, copies } => {
            page.paragraph(format!(
                "A replay of the cost takes a step, and leaves d = {copies} parallel occurrences in expectation, each with \
                 a counter that is lower by at most 1. So the cost for {} takes at least 1 + d + ... + d^n steps in \
                 expectation.",
                count(Affine::shift(family.schemes[COST].start), "n")
            ));
            let growth = match next.factor {
                1 if next.offset == start + 1 => "the counter has risen by i, and p * d is at least 1".into(),
                1 => {
                    format!("the counter has risen by {0}i, and p * d^{0} is at least 1", next.offset - start)
                }
                factor if copies.is_one() => {
                    format!(
                        "the counter is at least a constant times {factor}^i, and p * {factor} is at least 1"
                    )
                }
                factor => format!("the counter is at least a constant times {factor}^i, and d is above 1"),
            };
            page.paragraph(format!(
                "With probability p = {chance} a round takes the counter from {} to {}. With a fixed positive probability \
                 it passes at least n to the cost instead. Start from the counter {}. After i rounds {growth}. So for all \
                 large i, the runs that turn to the cost after exactly i rounds add at least a fixed amount to the \
                 expected number of steps, which is therefore infinite.",
                count(Affine::shift(start), "n"),
                count(*next, "n"),
                2 * start + 1
            ));
        }
    }
}
