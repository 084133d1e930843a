//! The English for bounded increase.

use nestrel_proof::Page;
use nestrel_proof::term::Term;

use super::sizes::{call, sum};
use crate::trs::kernel::PairProblem;
use crate::trs::kernel::pairs::increase::calculus::{Constraint, Derivation};
use crate::trs::kernel::pairs::increase::{Bounds, Increase};
use crate::trs::kernel::pairs::usable::chosen;

pub(super) fn explain(problem: &PairProblem, step: &Increase, bounds: &Bounds, page: &mut Page) {
    let signature = &problem.signature;
    page.criterion(
        "Bounded increase",
        "Giesl, Thiemann, Swiderski, Schneider-Kamp: Proving Termination by Bounded Increase, 2007",
    );
    let line = |(&symbol, form)| format!("|{}| = {}", call(signature, symbol), sum(form, false));
    page.lines("The sides of the pairs have these ranks, or 0:", step.ranks.iter().map(line));
    page.lines("The terms in them have these values, or 0:", step.values.iter().map(line));
    for (is_negative, introduction) in [
        (false, "These rules may apply below a positive coefficient, and gain no value:"),
        (true, "These rules may apply below a negative coefficient, and lose no value:"),
    ] {
        let usable = bounds.usable.iter().filter(|(_, direction)| *direction == is_negative);
        page.lines(introduction, usable.map(|&(rule, _)| signature.show_rule(&problem.rules[rule])));
    }
    let shown = |sides: &[Term; 2], tidy: &mut dyn FnMut(&Term) -> Term| {
        sides.each_ref().map(|side| signature.show(&tidy(side))).join(" -> ")
    };
    let case = |Constraint { claim, assumed, .. }: &Constraint| {
        let bound = claim.iter().chain(assumed.iter().flatten()).map(Term::variable_bound).max();
        let tidy = &mut Term::normalizer(bound.unwrap_or(0));
        let claim = shown(claim, tidy);
        assumed.as_ref().map_or(claim.clone(), |assumed| format!("{claim}, given {}", shown(assumed, tidy)))
    };
    page.lines(
        "The chains are innermost and minimal. By induction on the evaluation that leads to the next pair, a claim about a \
         pair in a chain holds if it does for these instances. Where one is given another, the claim may be assumed of that:",
        bounds.derivations.iter().flatten().flat_map(Derivation::cases).map(case),
    );
    let pairs = |marks| chosen(&problem.pairs, marks).map(|pair| signature.show_rule(pair));
    page.lines("So no pair raises the rank. These lower it:", pairs(&bounds.is_strict));
    page.lines(
        format!("The left sides of these have at least the rank {}:", bounds.bound),
        pairs(&bounds.is_bounded),
    );
    page.paragraph(
        "So an infinite chain ends up without the pairs of the first list, or without those of the second.",
    );
}
