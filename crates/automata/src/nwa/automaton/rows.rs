//! The flat arrays of a frozen automaton.

use std::ops::Range;
use std::sync::OnceLock;

use nestrel_base::{Call, Result, owned, sort_distinct};

use crate::nwa::graph::Adjacency;
use crate::nwa::row::equal_range;
use crate::nwa::{Kind, Letter, Row, StackTop, State, Transition};

/// The transitions of one kind, as parallel arrays sorted by source, hierarchical predecessor and letter.
pub(crate) struct Rows {
    /// The transitions of state `q` are at `starts[q]..starts[q + 1]`.
    starts: Vec<u32>,
    /// Empty unless these are returns.
    tops: Vec<StackTop>,
    letters: Vec<Letter>,
    targets: Vec<State>,
    /// Like `letters`, but each row holds its distinct letters and then padding. Few users need it.
    distinct_letters: OnceLock<Vec<Letter>>,
}

const PADDING: Letter = Letter(u32::MAX);

impl Rows {
    /// Room for rows that arrive in order, through `push` and `end_row`.
    pub(crate) fn with_capacity(states: usize, transitions: usize) -> Result<Self> {
        let mut starts = owned::with_capacity(states + 1)?;
        starts.push(0);
        Ok(Self {
            starts,
            tops: Vec::new(),
            letters: owned::with_capacity(transitions)?,
            targets: owned::with_capacity(transitions)?,
            distinct_letters: OnceLock::new(),
        })
    }

    /// No transitions at all.
    pub(crate) fn empty(states: usize, call: &Call) -> Result<Self> {
        let (tops, letters, targets, distinct_letters) = Default::default();
        Ok(Self { starts: owned::filled(states + 1, 0, call)?, tops, letters, targets, distinct_letters })
    }

    #[inline]
    pub(crate) fn push(&mut self, letter: Letter, target: State) {
        self.letters.push(letter);
        self.targets.push(target);
    }

    #[inline]
    pub(crate) fn end_row(&mut self) {
        self.starts.push(self.letters.len() as u32);
    }

    /// Adds the next state's row, without the transitions whose target gets no new name.
    #[inline(always)]
    pub(crate) fn append(&mut self, row: Row, rename: impl Fn(State) -> Option<State>) -> Result<()> {
        if !row.is_empty() {
            owned::reserve(&mut self.letters, row.len())?;
            owned::reserve(&mut self.targets, row.len())?;
        }
        for (letter, target) in row.iter() {
            if let Some(target) = rename(target) {
                self.push(letter, target);
            }
        }
        self.end_row();
        Ok(())
    }

    /// Sorts transitions that come in any order and may repeat: by counting for the source, then row by row.
    pub(crate) fn from_unsorted(
        states: usize,
        kind: Kind,
        transitions: impl Iterator<Item = Transition> + Clone,
        call: &Call,
    ) -> Result<Self> {
        if transitions.clone().next().is_none() {
            return Self::empty(states, call);
        }
        let entries =
            transitions.map(|entry| (entry.source.index(), (entry.top, entry.letter, entry.target)));
        let mut by_source = Adjacency::group(states, entries, call)?;
        let mut rows = Self::with_capacity(states, by_source.value_count())?;
        if kind == Kind::Return {
            rows.tops = owned::with_capacity(by_source.value_count())?;
        }
        for source in 0..states {
            let row = by_source.of_mut(source);
            let distinct = sort_distinct(row, |&entry| entry, call)?;
            call.tick(1)?;
            call.limits().allow_transitions(rows.len() + distinct)?;
            for &(top, letter, target) in &row[..distinct] {
                if kind == Kind::Return {
                    rows.tops.push(top);
                }
                rows.push(letter, target);
            }
            rows.end_row();
        }
        Ok(rows)
    }

    /// Gives back spare capacity, if there is much of it.
    pub(super) fn compact(&mut self) {
        if self.len() < self.letters.capacity() / 8 * 7 {
            self.tops.shrink_to_fit();
            self.letters.shrink_to_fit();
            self.targets.shrink_to_fit();
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.letters.len()
    }

    #[inline]
    pub(crate) fn range(&self, state: State) -> Range<usize> {
        self.starts[state.index()] as usize..self.starts[state.index() + 1] as usize
    }

    #[inline]
    pub(crate) fn range_under(&self, state: State, top: StackTop) -> Range<usize> {
        let all = self.range(state);
        let within = equal_range(&self.tops[all.clone()], top);
        all.start + within.start..all.start + within.end
    }

    /// The hierarchical predecessor of each return that leaves a state, in rising order.
    #[inline]
    pub(crate) fn tops_of(&self, state: State) -> &[StackTop] {
        &self.tops[self.range(state)]
    }

    #[inline]
    pub(crate) fn row(&self, range: Range<usize>) -> Row<'_> {
        Row::new(&self.letters[range.clone()], &self.targets[range])
    }

    #[inline]
    pub(crate) fn leaving(&self, source: State) -> impl Iterator<Item = Transition> + Clone {
        self.range(source).map(move |at| Transition {
            source,
            top: self.top(at),
            letter: self.letters[at],
            target: self.targets[at],
        })
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Transition> + Clone {
        self.sources().flat_map(|source| self.leaving(source))
    }

    pub(super) fn has_choice(&self, call: &Call) -> Result<bool> {
        for range in self.sources().map(|source| self.range(source)) {
            call.tick(1 + range.len())?;
            if (range.start + 1..range.end).any(|at| self.repeats_label(at)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn distinct_letters(&self, range: Range<usize>, call: &Call) -> Result<&[Letter]> {
        if !self.row(range.clone()).has_choice() {
            return Ok(&self.letters[range]);
        }
        let all = match self.distinct_letters.get() {
            Some(all) => all,
            None => {
                let all = self.index_distinct_letters(call)?;
                self.distinct_letters.get_or_init(|| all)
            }
        };
        let padded = &all[range];
        Ok(&padded[..padded.partition_point(|&letter| letter != PADDING)])
    }

    fn index_distinct_letters(&self, call: &Call) -> Result<Vec<Letter>> {
        let mut all = owned::filled(self.len(), PADDING, call)?;
        for range in self.sources().map(|source| self.range(source)) {
            call.tick(1 + range.len())?;
            let mut next = range.start;
            for at in range.clone() {
                if at == range.start || self.top(at) != self.top(at - 1) {
                    next = at;
                } else if self.repeats_label(at) {
                    continue;
                }
                all[next] = self.letters[at];
                next += 1;
            }
        }
        Ok(all)
    }

    fn sources(&self) -> impl Iterator<Item = State> + Clone + use<> {
        (0..self.starts.len() as u32 - 1).map(State)
    }

    #[inline]
    fn top(&self, at: usize) -> StackTop {
        self.tops.get(at).copied().unwrap_or(StackTop::BOTTOM)
    }

    #[inline]
    fn repeats_label(&self, at: usize) -> bool {
        self.letters[at] == self.letters[at - 1] && self.top(at) == self.top(at - 1)
    }
}
