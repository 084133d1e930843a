//! The English for bounded increase.

use nestrel_proof::Page;
use nestrel_proof::term::Term;

use super::sizes::{call, sum};
use crate::trs::kernel::PairProblem;
use crate::trs::kernel::pairs::increase::calculus::Constraint;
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
    page.paragraph(
        "The chains are innermost and minimal, so the value of a variable is a natural number. Another pair follows a pair \
         only under a condition. By induction on the calls that this evaluates, a claim about the pair then holds if it does \
         for the instances below. Where one is given another, the claim may be assumed of that.",
    );
    for derivation in bounds.derivations.iter().flatten().filter(|derivation| !derivation.cases().is_empty())
    {
        let Constraint { conditions, claim, .. } = &derivation.constraint;
        let [lhs, rhs, next] = [&claim[0], &claim[1], &conditions[0][1]].map(|term| signature.show(term));
        page.lines(
            format!("For {lhs} -> {rhs}, if that leads to {next}:"),
            derivation.cases().into_iter().map(case),
        );
    }
    page.paragraph("No other succession is possible. So no pair raises the rank if another follows it.");
    let pairs = |marks| chosen(&problem.pairs, marks).map(|pair| signature.show_rule(pair));
    page.lines("These pairs then lower it:", pairs(&bounds.is_strict));
    let bounded =
        format!("These are then bounded, since their left sides have at least the rank {}:", bounds.bound);
    page.lines(bounded, pairs(&bounds.is_bounded));
    page.paragraph(
        "So an infinite chain ends up without the pairs that lower the rank, or without the bounded ones.",
    );
}
