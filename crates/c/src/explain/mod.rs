//! Goals, steps and observations about C functions in English.

mod call;
mod claim;
mod exception;
mod items;
mod notation;
mod outcomes;
mod witness;

pub(super) use claim::describe;
use claim::names;
pub(super) use exception::exception;
pub(super) use items::items;
use nestrel_constrained::{self as lctrs, Constrained};
use nestrel_proof::{Engine, Page};
pub(super) use notation::quoted;
pub use witness::Witness;
pub(super) use witness::{counterexample, own_outcome, tested_call, witness};

use super::comparison::Comparison;
use super::kernel::divergence::Endless;
use super::kernel::{Evidence, Goal, Pair, Step};
use super::question::Meaning;
use super::search::observations::Observations;
use super::translate::{Encoding, Limits};

const TRANSLATION: &str =
    "Fuhs, Kop, Nishida: Verifying Procedural Programs via Constrained Rewriting Induction, 2017";

pub(super) fn explain(goal: &Goal, step: &Step, evidence: &Evidence, subgoals: &[&Goal], page: &mut Page) {
    match (goal, step, evidence) {
        (Goal::Constrained(goal), Step::Constrained(step), Evidence::Constrained(evidence)) => {
            let subgoals: Vec<_> = subgoals
                .iter()
                .filter_map(
                    |subgoal| if let Goal::Constrained(subgoal) = subgoal { Some(subgoal) } else { None },
                )
                .collect();
            Constrained::explain(goal, step, evidence, &subgoals, page)
        }
        (Goal::Pair(pair), Step::Instance(input), _) => {
            let comparison = pair.problem.known().expect("the reference has been run");
            page.title = "An input that counts".into();
            page.lines(
                "The claim is not empty, since the reference is defined on this call:",
                [witness::tested_call(comparison, input)],
            );
            if !comparison.interface.globals().is_empty() {
                page.paragraph("The globals that both files declare have the same initial values.");
            }
        }
        (_, Step::NullCases, _) => {
            page.title = "Null pointers".into();
            page.paragraph("Each pointer argument is null or is not, and each case is a claim of its own.");
        }
        (_, Step::Sameness, _) => {
            page.title = "The same code".into();
            page.paragraph(
                "The two functions, and all that they use, are the same but for names and layout.",
            );
        }
        (_, Step::Simulation(strategy), _) if strategy.exhausts => {
            page.title = "All runs".into();
            page.paragraph(
                "The inputs bound every loop, so each of the two is run to its end on a symbolic input, for each value \
                 that steers a loop. They print the same and end alike, and the second is defined wherever the first is.",
            );
        }
        (_, Step::Simulation(strategy), _) => {
            page.title = "Side by side".into();
            page.paragraph(
                "The two run side by side on the same symbolic input. Their loops go round together, they print the same \
                 and end alike, and the second is defined wherever the first is.",
            );
            let notes = [
                (strategy.unrolls, "Loops of a fixed length are unrolled."),
                (strategy.pairs_calls, "Each call is paired with one of the other program."),
                (strategy.asks_solver, "Where they compute differently, Z3 shows that the values agree."),
            ];
            notes.into_iter().filter(|note| note.0).for_each(|note| page.paragraph(note.1));
        }
        (Goal::Pair(_), Step::Translation(_), _) if subgoals.is_empty() => {
            page.title = "No such input".into();
            page.paragraph("No input of this case meets the assumption.");
        }
        (Goal::Pair(pair), &Step::Translation(encoding), &Evidence::Translation { limits, .. }) => {
            translation(pair, encoding, limits, page)
        }
        (_, Step::Through(source), _) => {
            page.title = "A third program".into();
            page.paragraph(format!(
                "The two are equivalent if both are equivalent to that of {}.",
                source.name
            ));
        }
        (Goal::Pair(pair), ..) => {
            let ([first, second], found) =
                (names(pair), witness(goal, step, evidence).expect("the step is a disproof"));
            page.title = "Counterexample".into();
            page.lines("Take this call:", [found.call]);
            page.lines(
                "The outcomes differ:",
                [format!("{first} {}", found.expected), format!("{second} {}", found.actual)],
            );
            if let (Step::Divergence(found), Evidence::Divergence(_, Endless { rules, replay, .. })) =
                (step, evidence)
            {
                let (at, number) = (&found.visit.at, found.visit.earlier + 1);
                page.paragraph(format!(
                    "In the rules of the one that does not end, now stands for call number {number} of {at}."
                ));
                let step = lctrs::kernel::Step::Recurrence(found.recurrence.clone());
                Constrained::explain(&lctrs::kernel::Goal::Input(rules.clone()), &step, replay, &[], page);
            }
        }
        _ => unreachable!("the kernel has accepted the step"),
    }
}

fn translation(pair: &Pair, encoding: Encoding, limits: Limits, page: &mut Page) {
    let [first, second] = names(pair);
    page.criterion("Translation to constrained rules", TRANSLATION);
    page.paragraph(format!(
        "The symbols that start with ref_ are of {first}, and those with new_ of {second}. A symbol f_line7 stands for line \
         7 of f, and f_after7 for the return from a call there. Their arguments are the C variables that matter at that \
         place. An array is a value, and a pointer p is p_block and p_offset."
    ));
    if pair.problem.question.meaning == Meaning::Compiled {
        page.paragraph("A run ends in excused if its input does not count, and in new_undefined if the second program has undefined behaviour.");
    }
    if encoding.may_overlap {
        page.paragraph("A pointer argument p points to the cell p_start of the array with the number p_array, where 0 is null.");
    }
    if limits.has_any() {
        page.paragraph("Each array that is given has fewer than 2147483647 cells.");
    }
    if limits.has_wrapping && !encoding.may_wrap {
        page.paragraph(
            "Where a value would wrap around, the rules give an outcome that equals no other. So none does.",
        );
    }
    if limits.has_overflow && !encoding.is_exact && pair.problem.question.meaning == Meaning::Compiled {
        page.paragraph("After an overflow that would excuse the input, the rules go on with the mathematical result. That only adds inputs.");
    }
}

/// The remarks on a MAYBE: what stood in the way, and how far testing got.
pub(super) fn account(comparison: &Comparison, observations: &Observations) -> Vec<String> {
    let mut remarks = Vec::new();
    for (side, reached) in comparison.sides.iter().zip(&observations.obstacles) {
        let written = side
            .program
            .obstacle()
            .map(|(line, what)| line.obstacle(&side.program.files, what) + " No test has reached it.");
        remarks.extend(reached.clone().or(written));
    }
    remarks.extend(
        observations
            .refusal
            .as_ref()
            .map(|reason| format!("A proof has not been tried in full, since {reason}.")),
    );
    remarks.extend(observations.doubt.map(|doubt| format!("Tests have not compared {doubt}.")));
    if let Some((input, side)) = &observations.endless {
        let file = &comparison.sides[*side].program.files[0];
        remarks
            .push(format!("{file} may not end on this input: {}", witness::tested_call(comparison, input)));
    }
    remarks.push(match observations.agreements {
        0 => "No test has run both programs to their ends.".into(),
        count => format!(
            "The programs agree on the {count} inputs that were tested, whose integers and lengths reach {}.",
            observations.largest
        ),
    });
    remarks
}
