//! Loops of string rewriting, by enumerating closures, shortest first.
//!
//! A closure is a rewrite sequence that touches every letter. It grows by a step inside its last string, or by one
//! that reaches over the right end. Relative loops may need steps that reach over the left end too.
//!
//! With a rule `a -> ε` or `a -> b`, closures that differ only in such changes would swamp the search. It can leave
//! these rules out, and change a letter only where that is in the way of a redex or of the loop's end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::FixedState;
use nestrel_proof::{Attempt, Effort, Halt};

use super::witness;
use super::words::{Sequence, WordRule, Words};
use crate::trs::ProblemData;
use crate::trs::kernel::nontermination::Loop;

const MAX_STORED_LETTERS: usize = 200 << 20;
const MAX_LENGTH: usize = 1000;

#[derive(Clone, Copy)]
pub(super) struct Mode {
    pub(super) changes_on_demand: bool,
    /// What a letter of the first string costs, where one of the last costs 1.
    pub(super) first_weight: u16,
}

#[derive(Clone, Copy)]
struct Closure {
    /// Where its first string begins in the store. Its last string follows.
    start: u32,
    lengths: [u16; 2],
    parent: Option<u32>,
    rule: u32,
    /// Of its last redex, in the parent's last string. It is negative if the redex reaches over the left end.
    offset: i16,
    is_weak: bool,
}

/// How much of a pattern the start of a string matches, and with how many letters, erased ones included.
#[derive(Clone, Copy, Default)]
struct Overlap {
    matched: usize,
    covered: usize,
}

struct Search<'a> {
    words: &'a Words,
    /// For each letter, the rule that changes it on demand.
    changers: Vec<Option<u32>>,
    mode: Mode,
    extends_left: bool,
    store: Vec<u8>,
    closures: Vec<Closure>,
    /// Only hashes, as a collision merely hides a closure.
    known: HashSet<u64>,
    waiting: BinaryHeap<Reverse<(u16, u32)>>,
    effort: &'a Effort<'a>,
}

pub(super) fn find_loop(words: &Words, mode: Mode, problem: &ProblemData, effort: &Effort) -> Attempt<Loop> {
    let changers: Vec<_> =
        words.changers().into_iter().map(|rule| rule.filter(|_| mode.changes_on_demand)).collect();
    if mode.changes_on_demand && changers.iter().all(Option::is_none) {
        return Ok(None);
    }
    let mut search = Search {
        words,
        changers,
        mode,
        extends_left: words.rules.iter().any(|rule| rule.is_weak),
        store: Vec::new(),
        closures: Vec::new(),
        known: HashSet::default(),
        waiting: BinaryHeap::new(),
        effort,
    };
    (0..words.rules.len() as u32).try_for_each(|rule| search.add(None, rule, 0, Overlap::default()))?;
    let mut tested = 0;
    loop {
        for id in std::mem::replace(&mut tested, search.closures.len())..tested {
            if let Some(offset) = search.recurrence(&search.closures[id]) {
                return witness::complete(problem, search.spell(id, offset), effort);
            }
        }
        let next = search.waiting.pop().filter(|_| search.store.len() + 60 * tested < MAX_STORED_LETTERS);
        let Some(Reverse((_, id))) = next else { return Ok(None) };
        search.expand(id)?;
    }
}

impl Search<'_> {
    fn strings(&self, closure: &Closure) -> [&[u8]; 2] {
        let (first, rest) = self.store[closure.start as usize..].split_at(closure.lengths[0].into());
        [first, &rest[..closure.lengths[1].into()]]
    }

    /// What a letter becomes on demand.
    fn changed(&self, letter: u8) -> Option<&[u8]> {
        self.changers[usize::from(letter)].map(|rule| &self.words.rules[rule as usize].rhs[..])
    }

    /// The letter, and the one that it can become.
    fn readings(&self, letter: u8) -> impl Iterator<Item = u8> {
        [letter].into_iter().chain(self.changed(letter).into_iter().flatten().copied())
    }

    /// It ends where the pattern or the string does. `None` if a letter is in the way.
    fn overlap(&self, pattern: &[u8], string: &[u8]) -> Option<Overlap> {
        let (mut matched, mut covered) = (0, 0);
        while let (Some(wanted), Some(letter)) = (pattern.get(matched), string.get(covered)) {
            match (wanted == letter, self.changed(*letter)) {
                (true, _) => matched += 1,
                (_, Some([other])) if other == wanted => matched += 1,
                (_, Some([])) => {}
                _ => return None,
            }
            covered += 1;
        }
        Some(Overlap { matched, covered })
    }

    /// Where the last string holds the first.
    fn recurrence(&self, closure: &Closure) -> Option<usize> {
        let [first, last] = self.strings(closure);
        if closure.is_weak || first.len() > last.len() {
            return None;
        }
        if !self.mode.changes_on_demand || first.is_empty() {
            return memchr::memmem::find(last, first);
        }
        let holds = |&offset: &usize| {
            self.readings(last[offset]).any(|letter| letter == first[0])
                && self.overlap(first, &last[offset..]).is_some_and(|overlap| overlap.matched == first.len())
        };
        (0..=last.len() - first.len()).find(holds)
    }

    fn expand(&mut self, id: u32) -> Result<(), Halt> {
        let [_, last] = self.strings(&self.closures[id as usize]);
        let (mut redexes, mut tried) = (Vec::new(), 0);
        for offset in 0..=last.len() {
            let letters = last.get(offset).into_iter().flat_map(|&letter| self.readings(letter));
            let here = letters.flat_map(|letter| self.words.starting_with(letter));
            for &rule in here.chain(self.words.with_empty_lhs()) {
                tried += 1;
                let overlap = self.overlap(&self.words.rules[rule as usize].lhs, &last[offset..]);
                redexes.extend(overlap.map(|overlap| (rule, offset as i16, overlap)));
            }
        }
        for (WordRule { lhs, .. }, rule) in self.words.rules.iter().zip(0..).filter(|_| self.extends_left) {
            tried += lhs.len();
            let reaching = |skip| Some((rule, -(skip as i16), self.overlap(&lhs[skip..], last)?));
            redexes.extend((1..lhs.len().min(MAX_LENGTH)).filter_map(reaching));
        }
        self.effort.spend(2 + tried / 8)?;
        redexes.into_iter().try_for_each(|(rule, offset, overlap)| self.add(Some(id), rule, offset, overlap))
    }

    fn add(&mut self, parent: Option<u32>, rule: u32, offset: i16, overlap: Overlap) -> Result<(), Halt> {
        let WordRule { lhs, rhs, is_weak, .. } = &self.words.rules[rule as usize];
        if lhs.first().is_some_and(|&letter| self.changers[usize::from(letter)] == Some(rule)) {
            return Ok(());
        }
        let before = parent.map(|parent| self.closures[parent as usize]);
        let (from, [first, last]) =
            before.map_or((0, [0; 2]), |before| (before.start as usize, before.lengths.map(usize::from)));
        let (left, begin) = split(offset);
        let start = self.store.len();
        self.store.extend_from_slice(&lhs[..left]);
        self.store.extend_from_within(from..from + first);
        self.store.extend_from_slice(&lhs[left + overlap.matched..]);
        let middle = self.store.len();
        self.store.extend_from_within(from + first..from + first + begin);
        self.store.extend_from_slice(rhs);
        self.store.extend_from_within(from + first + begin + overlap.covered..from + first + last);

        let (length, is_weak) =
            (self.store.len() - start, *is_weak && before.is_none_or(|before| before.is_weak));
        let hash = FixedState::default().hash_one((&self.store[start..], middle - start, is_weak));
        if length > MAX_LENGTH || !self.known.insert(hash) {
            self.store.truncate(start);
            return self.effort.spend(1 + length / 64);
        }
        let lengths = [middle - start, self.store.len() - middle].map(|length| length as u16);
        self.waiting
            .push(Reverse((self.mode.first_weight * lengths[0] + lengths[1], self.closures.len() as u32)));
        self.closures.push(Closure { start: start as u32, lengths, parent, rule, offset, is_weak });
        self.effort.spend(3 + length / 32)
    }

    /// The loop of a closure whose first string recurs at `recurrence`.
    fn spell(&self, id: usize, recurrence: usize) -> Loop {
        let parent = |closure: &&Closure| Some(&self.closures[closure.parent? as usize]);
        let history: Vec<_> = std::iter::successors(Some(&self.closures[id]), parent).collect();
        let [first, _] = self.strings(history[0]);
        let mut sequence = self.words.sequence(first);
        // The letters that later steps have put in front.
        let mut prefix: usize = history.iter().map(|closure| split(closure.offset).0).sum();
        for closure in history.into_iter().rev() {
            let (left, begin) = split(closure.offset);
            prefix -= left;
            self.change(&mut sequence, &self.words.rules[closure.rule as usize].lhs, prefix + begin);
            sequence.rewrite(closure.rule, prefix + begin);
        }
        self.change(&mut sequence, first, recurrence);
        sequence.into_loop()
    }

    /// Changes the letters that keep `pattern` from standing at `offset`.
    fn change(&self, sequence: &mut Sequence, pattern: &[u8], offset: usize) {
        for (wanted, place) in pattern.iter().zip(offset..) {
            while sequence.last[place] != *wanted {
                sequence.rewrite(
                    self.changers[usize::from(sequence.last[place])].expect("it has matched"),
                    place,
                );
            }
        }
    }
}

/// How far a redex reaches over the left end, and where it begins otherwise.
fn split(offset: i16) -> (usize, usize) {
    (offset.min(0).unsigned_abs().into(), offset.max(0).unsigned_abs().into())
}
