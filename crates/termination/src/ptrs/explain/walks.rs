//! The English for random walks.

use nestrel_proof::term::Signature;
use nestrel_proof::{Block, Page};
use num_traits::{One, Signed};

use super::notation;

use crate::ptrs::kernel::walks::{Counting, Node, Occurrence, Replay, ReplayedWalk, Visit, Walk};
use crate::trs::{ProblemData, Strategy};

pub(super) const STRATEGIES_AGREE: &str =
    "The rules are orthogonal and copy no redex, so full and innermost rewriting agree.";

pub(super) fn explain(problem: &ProblemData, walk: &Walk, replayed: &ReplayedWalk, page: &mut Page) {
    let (signature, ReplayedWalk { trees: replays, approach, is_innermost }) =
        (&*problem.signature, replayed);
    let (title, argument) = method(signature, walk);
    page.criterion(
        title,
        "After Kassing, Nagel, Schlecht, Giesl: Disproving (Positive) Almost-Sure Termination of Probabilistic Term \
         Rewriting via Random Walks, 2026",
    );
    page.paragraph(format!("A tree can be replayed on any instance of its root, in any context. {argument}"));
    if !matches!(walk.counting, Counting::EveryLeaf | Counting::Pattern(_) | Counting::Payload(_)) {
        page.paragraph(
            "An occurrence is an instance of a type's term. It is worth that type's weight, which is 1 unless one is given.",
        );
    }
    if !matches!(walk.counting, Counting::EveryLeaf) {
        page.paragraph("A term's worth is the sum over the occurrences that are counted in it.");
    }
    if *is_innermost {
        page.paragraph("Each step is innermost once the variables hold normal forms, and they are rewritten to those first. If that \
                 never ends, neither does the run. Repeated and pumped variables already hold normal forms.");
    } else if problem.strategy == Strategy::Innermost {
        page.paragraph(STRATEGIES_AGREE);
    }
    page.lines(
        "A basic term reaches the walk by these steps:",
        approach.iter().map(|term| signature.show(term)),
    );
    for (index, replay) in replays.iter().enumerate() {
        tree(signature, walk, index, replay, page);
    }
    let drifts = replays
        .iter()
        .enumerate()
        .map(|(index, replay)| &replay.expectation - walk.value(index, walk.types[index].power));
    page.paragraph(match walk.counting {
        Counting::EveryLeaf => "So rewriting never ends, whichever branches are taken.",
        Counting::Payload(_) => "So each round adds at least a fixed amount to the expected number of steps, which is infinite.",
        _ if drifts.into_iter().all(|drift| drift.is_positive()) => {
            "The worth of the whole term is a walk whose falls are bounded and that drifts upwards, so \
             with positive probability rewriting never ends."
        }
        _ => {
            "The worth of the whole term is a walk whose falls are bounded and that does not drift downwards, and a tree applies \
             until it has fallen below its start. If that took finitely many steps in expectation, then by the optional \
             stopping theorem the expected worth at the end would be at least that at the start. So the expected \
             number of steps is infinite."
        }
    });
}

fn method(signature: &Signature, walk: &Walk) -> (&'static str, String) {
    let is_single = walk.types.len() == 1;
    let (single, several, argument) = match &walk.counting {
        Counting::EveryLeaf => ("A loop in every leaf", "A closed set of terms", "Every leaf holds an instance of a root.".into()),
        Counting::Parallel => (
            "Random walk on parallel occurrences",
            "Branching process on parallel occurrences",
            "The counted occurrences are parallel, so a replay in one keeps the others.".into(),
        ),
        Counting::Linear => (
            "Random walk on nested occurrences of a linear term",
            "Branching process on nested occurrences",
            "A counted occurrence lies in another only below a variable that the outer root has once. So a replay in \
             the lowest keeps the others."
                .into(),
        ),
        Counting::VariablesKept => (
            "Random walk on nested occurrences, with no variable lost",
            "Branching process on nested occurrences, with no variable lost",
            "The counted occurrences do not overlap, and no leaf has a variable less often than its root. So a replay \
             in the highest keeps the others."
                .into(),
        ),
        Counting::Pattern(pump) => (
            "Random walk on the powers of a pattern",
            "Random walk on one counter",
            format!(
                "A power of a term is its instance by that many applications of {}. Each type has a term as its base, and \
                 an occurrence is an instance of a power of a base. Each leaf holds one whose matcher lets further \
                 powers through. An occurrence is worth its power plus its type's weight. The occurrences of a leaf are \
                 parallel, and the walk starts from one that is worth at least {}.",
                signature.show_substitution(pump),
                walk.threshold()
            ),
        ),
        Counting::Payload(variable) => (
            "Growing payload",
            "Growing payload",
            format!(
                "Let {} hold a redex. An occurrence is worth its type's weight times the copies that it has in that \
                 place, and a leaf without one contracts all its copies.",
                signature.show_variable(*variable)
            ),
        ),
    };
    (if is_single { single } else { several }, argument)
}

fn tree(signature: &Signature, walk: &Walk, index: usize, replay: &Replay, page: &mut Page) {
    let walk_type = &walk.types[index];
    let is_counted = !matches!(walk.counting, Counting::EveryLeaf);
    let (name, term) = (format!("Type {}", index + 1), signature.show(&walk_type.term));
    page.paragraph(match walk.counting {
        Counting::Pattern(_) => format!(
            "{name} has the base {term} and weight {}. Its tree starts from power {}:",
            walk_type.weight, walk_type.power
        ),
        _ if walk_type.weight.0.is_one() => {
            format!("{name} is {term}. Its tree, with the probability of each node:")
        }
        _ => format!(
            "{name} is {term}, with weight {}. Its tree, with the probability of each node:",
            walk_type.weight
        ),
    });
    let occurrence = |Occurrence { position, of, power }: &Occurrence| {
        let power = matches!(walk.counting, Counting::Pattern(_)).then(|| format!("power {power} of "));
        format!("{}type {} at {}", power.unwrap_or_default(), of + 1, notation::position(position))
    };
    let label = |Visit { depth, chance, term, node, value }: &Visit| {
        let remark = match node {
            Node::Step(step) => notation::step(step),
            Node::Leaf(none) if none.is_empty() => "worth 0".into(),
            Node::Leaf(found) => {
                let found = found.iter().map(occurrence).collect::<Vec<_>>().join(", ");
                if is_counted { format!("worth {value}: {found}") } else { found }
            }
        };
        (*depth, format!("{chance} : {}    [{remark}]", signature.show(term)))
    };
    page.blocks.push(Block::Tree(replay.visits.iter().map(label).collect()));
    if is_counted {
        let (root, leaves) = (walk.value(index, walk_type.power), &replay.expectation);
        page.paragraph(format!(
            "The root is worth {root} and the leaves {leaves} in expectation, so the drift is {}.",
            leaves - &root
        ));
    }
}
