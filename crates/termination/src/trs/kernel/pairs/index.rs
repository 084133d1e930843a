//! Finds the few terms of a long list that may unify with a given one.

use std::ops::Range;

use foldhash::HashMap;
use nestrel_proof::term::{Symbol, Term};

const SLOTS: usize = 8;
/// Fewer terms with one root are just scanned.
const CROWD: usize = 64;

pub(crate) struct TermIndex {
    /// Sorted by root, with the variables first.
    entries: Vec<(Option<Symbol>, Sketch, usize)>,
    /// For the entries of a crowded root: those that have a symbol, or none, in a slot of their sketch.
    by_slot: HashMap<(Symbol, usize, Option<Symbol>), Vec<usize>>,
}

impl TermIndex {
    pub(crate) fn new<'a>(terms: impl IntoIterator<Item = &'a Term>) -> Self {
        let mut terms: Vec<_> = terms.into_iter().enumerate().collect();
        terms.sort_by_key(|(_, term)| term.symbol());
        let (mut entries, mut by_slot) = (Vec::new(), HashMap::<_, Vec<_>>::default());
        for group in terms.chunk_by(|(_, first), (_, second)| first.symbol() == second.symbol()) {
            for &(index, term) in group {
                let slots = slots(term);
                if let Some(root) = term.symbol().filter(|_| group.len() >= CROWD) {
                    for (slot, &symbol) in slots.iter().enumerate() {
                        by_slot.entry((root, slot, symbol)).or_default().push(entries.len());
                    }
                }
                entries.push((term.symbol(), Sketch::of(&slots), index));
            }
        }
        Self { entries, by_slot }
    }

    /// The places in the list of all terms that unify with `term` once renamed apart, and of some others.
    pub(crate) fn candidates(&self, term: &Term) -> impl Iterator<Item = usize> + use<'_> {
        let (variables, others) = self.entries.split_at(self.with_root(None).end);
        let others = term.symbol().map_or(others, |root| &self.entries[self.with_root(Some(root))]);
        let slots = if others.is_empty() { Slots::default() } else { slots(term) };
        let few = term.symbol().and_then(|root| self.few(root, &slots, others.len()));
        let scanned = if few.is_some() { &[] } else { others };
        let (others, sketch) =
            (few.unwrap_or_default().into_iter().map(|entry| &self.entries[entry]), Sketch::of(&slots));
        let agreeing = others.chain(scanned).filter(move |(_, other, _)| sketch.agrees_with(*other));
        variables.iter().chain(agreeing).map(|&(.., index)| index)
    }

    /// The entries of a crowded root that one slot leaves, in order, if they are a small part of its `count`.
    fn few(&self, root: Symbol, slots: &Slots, count: usize) -> Option<Vec<usize>> {
        let known = slots.iter().enumerate().filter(|(_, symbol)| symbol.is_some() && count >= CROWD);
        let list = |slot, symbol| self.by_slot.get(&(root, slot, symbol)).map_or(&[][..], Vec::as_slice);
        let lists = known.map(|(slot, &symbol)| [list(slot, symbol), list(slot, None)]);
        let size = |[same, open]: &[&[usize]; 2]| same.len() + open.len();
        let mut entries = lists.min_by_key(size).filter(|lists| size(lists) <= count / 8)?.concat();
        entries.sort_unstable();
        Some(entries)
    }

    pub(crate) fn has_root(&self, symbol: Symbol) -> bool {
        !self.with_root(Some(symbol)).is_empty()
    }

    fn with_root(&self, root: Option<Symbol>) -> Range<usize> {
        self.entries.partition_point(|entry| entry.0 < root)
            ..self.entries.partition_point(|entry| entry.0 <= root)
    }
}

/// Up to eight symbols near the root. Which position a slot stands for depends only on the symbols above it, so terms
/// that have different symbols in one slot have a clash.
type Slots = [Option<Symbol>; SLOTS];

fn slots(term: &Term) -> Slots {
    fn fill(term: &Term, slots: &mut [Option<Symbol>]) {
        let share = (slots.len() / term.arguments().len().max(1)).max(1);
        for (argument, slots) in term.arguments().iter().zip(slots.chunks_mut(share)) {
            slots[0] = argument.symbol();
            fill(argument, &mut slots[1..]);
        }
    }
    let mut slots = Slots::default();
    fill(term, &mut slots);
    slots
}

/// The low byte of each slot.
#[derive(Clone, Copy)]
struct Sketch {
    bytes: u64,
    known: u64,
}

impl Sketch {
    fn of(slots: &Slots) -> Self {
        Self {
            bytes: u64::from_le_bytes(slots.map(|symbol| symbol.map_or(0, |symbol| symbol.0 as u8))),
            known: u64::from_le_bytes(slots.map(|symbol| symbol.map_or(0, |_| u8::MAX))),
        }
    }

    fn agrees_with(self, other: Self) -> bool {
        (self.bytes ^ other.bytes) & self.known & other.known == 0
    }
}

#[cfg(test)]
mod tests {
    use nestrel_proof::term::{Variable, may_unify};

    use super::*;

    /// Symbol `n` has the arity `n % 4`.
    fn random_term(random: &mut fastrand::Rng, symbol: u32, depth: usize) -> Term {
        let mut argument = |_| match random.u32(..400) {
            ..10 => Term::variable(Variable(0)),
            symbol => {
                random_term(random, if depth == 0 { 4 * symbol } else { symbol }, depth.saturating_sub(1))
            }
        };
        Term::apply(Symbol(symbol), Vec::from_iter((0..symbol % 4).map(&mut argument)))
    }

    #[test]
    fn the_candidates_of_a_crowded_root_are_few_and_have_each_term_without_a_clash() {
        let mut random = fastrand::Rng::with_seed(1);
        let terms = Vec::from_iter((0..600).map(|index| random_term(&mut random, 2 + index % 2, 2)));
        let terms = [terms, vec![Term::variable(Variable(0))]].concat();
        let (index, mut narrowed) = (TermIndex::new(&terms), 0);
        for query in &terms {
            let candidates = Vec::from_iter(index.candidates(query));
            assert!(candidates[0] == 600 && (query.symbol().is_none() || candidates[1..].is_sorted()));
            assert!((0..terms.len()).all(|at| !may_unify(query, &terms[at]) || candidates.contains(&at)));
            narrowed +=
                usize::from(query.symbol().and_then(|root| index.few(root, &slots(query), 300)).is_some());
        }
        assert!(narrowed > 300, "{narrowed}");
    }
}
