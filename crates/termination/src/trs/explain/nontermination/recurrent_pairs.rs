//! The English for a recurrent pair.

use nestrel_proof::Page;
use nestrel_proof::term::Variable;

use super::{place, sequence};
use crate::trs::ProblemData;
use crate::trs::kernel::nontermination::recurrent_pairs::{RecurrentPair, ReplayedPair};

pub(super) fn explain(problem: &ProblemData, pair: &RecurrentPair, replayed: &ReplayedPair, page: &mut Page) {
    page.criterion("Recurrent pair", "Payet: Non-termination in Term Rewriting and Logic Programming, 2024");
    let (signature, &ReplayedPair { ref terms, gain, rest, reset, refill, keeps }) =
        (&problem.signature, replayed);
    let [x, y] = [0, 1].map(|number| signature.show_variable(Variable(number)));
    page.paragraph(format!(
        "Let C({x}) be {}. Let F(i, j) be {} with C^i({base}) for {x} and C^j({base}) for {y}.",
        signature.show(&pair.context),
        signature.show(&pair.frame),
        base = signature.show(&pair.base),
    ));
    let plus = |name: &str, number| if number == 0 { name.into() } else { format!("{name} + {number}") };
    let (top, bottom, first) = (pair.descent.height, pair.restart.height, pair.first);
    let renewed = if keeps { plus("i", reset) } else { reset.to_string() };
    let claims = [
        (&pair.descent, plus("j", top), plus("i", gain), plus("j", rest)),
        (&pair.restart, bottom.to_string(), renewed, plus("i", refill)),
    ];
    for ((found, before, i, j), terms) in claims.into_iter().zip(terms) {
        let claim =
            format!("F(i, {before}) rewrites to a term that has F({i}, {j}) at {}:", place(&found.position));
        let steps = found.steps.iter().map(|step| (step, &problem.rules[step.rule]));
        page.lines(claim, sequence(signature, &terms[0], &terms[1..], steps));
    }
    let stride = match top - rest {
        1 => String::new(),
        stride => format!(", each by a multiple of {stride}"),
    };
    page.paragraph(format!(
        "Take the terms F(i, j) with i from {first} on and j from {bottom} on{stride}. The second sequence applies to \
         those with j = {bottom}, and the first to the others. Each has a step that counts, and leads to a term \
         that holds such a term again. So F({first}, {bottom}) \
         does not terminate."
    ));
}
