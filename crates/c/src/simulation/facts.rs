//! What is known on a path, and what plainly follows from it.

use std::collections::BTreeSet;

use super::terms::{Flaw, Linear, Op, Range, Term, Terms};

/// Truths that hold.
#[derive(Clone, Default)]
pub(super) struct Facts(BTreeSet<Term>);

/// Sums that are not negative if the truth holds.
fn consequences(terms: &Terms, truth: Term) -> [Option<Linear>; 2] {
    let (test, holds) = terms.literal(truth);
    let moved = |constant, sign, term| Linear::constant(constant).plus(sign, &terms.linear(term));
    match (terms.op(test), terms.operands(test), holds) {
        (Op::IsNatural, &[value], true) => [moved(0, 1, value), moved(-1, 1, truth)],
        (Op::IsNatural, &[value], false) => [moved(-1, -1, value), moved(-1, 1, truth)],
        (Op::IsZero, &[value], true) => [moved(0, 1, value), moved(0, -1, value)],
        _ => [moved(-1, 1, truth), None],
    }
}

impl Facts {
    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = Term> {
        self.0.iter().copied()
    }

    pub(super) fn add(&mut self, truth: Term) {
        if truth != Terms::ONE {
            self.0.insert(truth);
        }
    }

    pub(super) fn contains(&self, truth: Term) -> bool {
        self.0.contains(&truth)
    }

    /// The range of a term that is no sum, as each fact by itself narrows it.
    pub(super) fn range(&self, terms: &Terms, value: Term) -> Range {
        let bounds = self.iter().flat_map(|fact| consequences(terms, fact)).flatten().filter_map(|known| {
            let coefficient = known.parts.iter().find(|part| part.0 == value)?.1;
            let others = known.parts.iter().copied().filter(|part| part.0 != value);
            let slack = terms.range_of_sum(known.constant, others).most?.div_euclid(coefficient.abs());
            Some(match coefficient {
                1.. => Range { least: slack.checked_neg(), most: None },
                _ => Range { least: None, most: Some(slack) },
            })
        });
        bounds.fold(terms.range(value), Range::meet)
    }

    /// Whether ranges and a multiple of one fact show that a value is not negative.
    fn bounds(&self, terms: &mut Terms, value: Term) -> bool {
        if terms.range(value).is_natural() || self.0.is_empty() {
            return terms.range(value).is_natural();
        }
        let (goal, mut work) = (terms.linear(value), self.0.len() / 8);
        let leaves_enough = |known: Linear| {
            let shared = known.parts.iter().find_map(|&(term, coefficient)| {
                let wanted = goal.parts.iter().find(|part| part.0 == term)?.1;
                Some(wanted / coefficient).filter(|&factor| factor > 0)
            });
            let rest = shared.and_then(|factor| goal.plus(-factor, &known));
            rest.is_some_and(|rest| terms.range_of_sum(rest.constant, rest.parts).is_natural())
        };
        let related = self.iter().filter(|&fact| terms.may_share_symbols(fact, value)).inspect(|_| work += 1);
        let is_shown = related.flat_map(|fact| consequences(terms, fact)).flatten().any(leaves_enough);
        terms.work += work;
        is_shown
    }

    fn shows_natural(&self, terms: &mut Terms, value: Term) -> bool {
        self.bounds(terms, value)
            || !self.0.is_empty() && {
                // `i < n` follows from `i <= n` and `i != n`.
                let next = terms.sum(1, &[(value, 1)]);
                let differs = terms.truth(next);
                self.0.contains(&differs) && self.bounds(terms, next)
            }
    }

    pub(super) fn shows(&self, terms: &mut Terms, truth: Term) -> bool {
        if truth == Terms::ONE || self.0.contains(&truth) {
            return true;
        }
        let (test, holds) = terms.literal(truth);
        let &[value] = terms.operands(test) else { return false };
        let op = terms.op(test).clone();
        let mut is_natural = |constant, sign| {
            let value = terms.sum(constant, &[(value, sign)]);
            self.shows_natural(terms, value)
        };
        match (op, holds) {
            (Op::IsNatural, true) => is_natural(0, 1),
            (Op::IsNatural, false) => is_natural(-1, -1),
            (Op::IsZero, true) => is_natural(0, 1) && is_natural(0, -1),
            (Op::IsZero, false) => is_natural(-1, 1) || is_natural(-1, -1),
            (Op::Lacks(Flaw::Unset), true) => self.0.contains(&terms.lacks(value, Flaw::Piece)),
            _ => false,
        }
    }

    /// Whether a truth holds, if that is plain.
    pub(super) fn decide(&self, terms: &mut Terms, truth: Term) -> Option<bool> {
        let opposite = terms.not(truth);
        if self.shows(terms, truth) { Some(true) } else { self.shows(terms, opposite).then_some(false) }
    }

    pub(super) fn shows_within(&self, terms: &mut Terms, value: Term, range: Range) -> bool {
        terms.range(value).is_within(range)
            || terms.limits(value, range).into_iter().all(|limit| self.shows(terms, limit))
    }

    /// The worst flaw that a value may have.
    pub(super) fn flaw(&self, terms: &mut Terms, value: Term) -> Flaw {
        let mut lacks = |flaw| {
            let truth = terms.lacks(value, flaw);
            self.shows(terms, truth)
        };
        if lacks(Flaw::Piece) {
            Flaw::None
        } else if lacks(Flaw::Unset) {
            Flaw::Piece
        } else {
            Flaw::Unset
        }
    }
}
