//! The top of some terms. Each term below it is any number in its range, which can only make a claim harder to show.

use foldhash::{HashMap, HashSet};

use super::facts::Facts;
use super::formulas::below;
use super::terms::{Op, Term, Terms};

/// The fewest leaves of a group.
const MIN_GROUP: usize = 4;
/// How many levels of a fact may lie above the cut: a guard, a comparison and their sums.
const FACT_DEPTH: usize = 5;

#[derive(Clone)]
pub(super) struct Cut {
    /// The truths whose formulas are wanted.
    pub(super) roots: Vec<Term>,
    /// The terms that are spelt out, and the operands of those that are not.
    open: Vec<Term>,
    pub(super) leaves: Vec<Term>,
    seen: HashSet<Term>,
}

impl Cut {
    pub(super) fn new(terms: &Terms, roots: &[Term]) -> Self {
        let mut cut =
            Self { roots: roots.into(), open: Vec::new(), leaves: Vec::new(), seen: HashSet::default() };
        roots.iter().for_each(|&root| cut.add_leaf(terms, terms.literal(root).0));
        cut
    }

    pub(super) fn size(&self) -> usize {
        self.seen.len()
    }

    fn add_leaf(&mut self, terms: &Terms, term: Term) {
        if terms.as_constant(term).is_none() && self.seen.insert(term) {
            self.leaves.push(term);
        }
    }

    /// Sets of leaves that occur only in sums, and in each with one coefficient. Only their total matters.
    pub(super) fn groups(&self, terms: &Terms) -> Vec<Vec<Term>> {
        let mut columns = HashMap::from_iter(self.leaves.iter().map(|&leaf| (leaf, Vec::new())));
        self.roots.iter().for_each(|&root| _ = columns.remove(&terms.literal(root).0));
        for &term in &self.open {
            for (index, operand) in below(terms, term).iter().enumerate() {
                match terms.op(term) {
                    Op::Sum(_, factors) => {
                        _ = columns.get_mut(operand).map(|it| it.push((term, factors[index])))
                    }
                    _ => _ = columns.remove(operand),
                }
            }
        }
        let (mut groups, mut numbers) = (Vec::<Vec<Term>>::new(), HashMap::default());
        for (leaf, column) in self.leaves.iter().filter_map(|leaf| Some((*leaf, columns.get(leaf)?))) {
            let number = *numbers.entry(column).or_insert(groups.len());
            groups.resize_with(groups.len().max(number + 1), Vec::new);
            groups[number].push(leaf);
        }
        groups.retain(|group| group.len() >= MIN_GROUP);
        groups
    }

    /// Spells out each leaf that is in no group, and tells whether there was one.
    pub(super) fn deepen(&mut self, terms: &Terms) -> bool {
        let grouped = HashSet::from_iter(self.groups(terms).into_iter().flatten());
        let is_next = |leaf: &mut Term| !grouped.contains(leaf) && !below(terms, *leaf).is_empty();
        let next = Vec::from_iter(self.leaves.extract_if(.., is_next));
        for &term in &next {
            below(terms, term).iter().for_each(|&operand| self.add_leaf(terms, operand));
        }
        self.open.extend(&next);
        !next.is_empty()
    }

    /// Whether a term is made of those of the cut within so many levels. `new` gets the terms in between.
    fn covers(&self, terms: &Terms, term: Term, depth: usize, new: &mut Vec<Term>) -> bool {
        if self.seen.contains(&term) || terms.as_constant(term).is_some() {
            return true;
        }
        new.push(term);
        let operands = below(terms, term);
        depth > 0 && !operands.is_empty() && operands.iter().all(|&it| self.covers(terms, it, depth - 1, new))
    }

    /// The cut with the facts that need no further leaves.
    pub(super) fn with_facts(&self, terms: &Terms, facts: &Facts) -> Self {
        let mut cut = self.clone();
        for fact in facts.iter() {
            let mut new = Vec::new();
            if self.covers(terms, terms.literal(fact).0, FACT_DEPTH, &mut new) {
                cut.roots.push(fact);
                cut.open.extend(new.into_iter().filter(|&term| cut.seen.insert(term)));
            }
        }
        cut
    }
}
