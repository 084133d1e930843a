//! The steps of the subset construction on bit sets, for an explicit automaton without calls.
//!
//! Letters with the same transitions form a class, which takes one step for them all. A state's targets are stored as
//! words of bits, so a union takes up to 64 of them at once and needs no sorting.

use nestrel_base::workspace::{SliceTable, WorkVec, Workspace};
use nestrel_base::{Call, Result, sort_by_key};

use crate::nwa::graph::Adjacency;
use crate::nwa::provider::RowBuffer;
use crate::nwa::{Automaton, Kind, Letter, Pair, StackTop, State};

/// A set of states may take this many words for each member. Sparser ones are cheaper to sort.
const WORDS_PER_MEMBER: usize = 4;
/// The most words for the unions of one row.
const MOST_WORDS: usize = 1 << 20;

/// Some targets of a state on the letters of a class.
#[derive(Clone, Copy)]
struct Targets {
    class: u32,
    word: u32,
    bits: u64,
}

pub(super) struct BitSteps {
    width: usize,
    /// The letters that have a transition, in rising order, each with its class.
    letters: WorkVec<(Letter, u32)>,
    members: Adjacency<Letter>,
    targets: Adjacency<Targets>,
    /// For each class, the union so far. Only those of the `touched` classes are not empty.
    unions: WorkVec<u64>,
    touched: WorkVec<u32>,
    /// For each class that is touched, its successor once that is known. The others have `None`.
    successors: WorkVec<Option<State>>,
    /// The sets that have occurred, each with its state in the determinisation or `NONE`.
    sets: SliceTable<u64>,
    states: WorkVec<State>,
    row: WorkVec<(Letter, State)>,
}

impl BitSteps {
    /// Whether bit sets suit a set of so many states of an automaton.
    #[inline]
    pub(super) fn suit(automaton: &Automaton, members: usize) -> bool {
        let width = automaton.state_count().div_ceil(64);
        automaton.rows(Kind::Call).len() == 0
            && width <= WORDS_PER_MEMBER * members
            && width.saturating_mul(automaton.alphabet().len()) <= MOST_WORDS
    }

    pub(super) fn new(automaton: &Automaton, workspace: &Workspace, call: &Call) -> Result<Self> {
        let (rows, letter_count) = (automaton.rows(Kind::Internal), automaton.alphabet().len());
        let edges =
            rows.iter().map(|it| (it.letter.index(), u64::from(it.source.0) << 32 | u64::from(it.target.0)));
        let columns = Adjacency::group(letter_count, edges, call)?;
        let (classes, class_count) = columns.number_alike(call)?;
        let mut letters = WorkVec::new(workspace);
        let used = (0..letter_count).filter(|&letter| !columns.of(letter).is_empty());
        letters.extend(used.map(|letter| (Letter(letter as u32), classes[letter])))?;
        let by_class = letters.iter().map(|&(letter, class)| (class as usize, letter));
        let members = Adjacency::group_in(workspace, class_count, by_class, call)?;

        let mut targets = Adjacency::new(workspace)?;
        for state in automaton.states() {
            let row = rows.row(rows.range(state));
            call.tick(1 + row.len())?;
            for (letter, states) in row.by_letter() {
                let class = classes[letter.index()];
                if members.of(class as usize)[0] == letter {
                    for same in states.chunk_by(|first, second| first.0 / 64 == second.0 / 64) {
                        let bits = same.iter().fold(0, |bits, target| bits | 1 << (target.0 % 64));
                        targets.push(Targets { class, word: same[0].0 / 64, bits })?;
                    }
                }
            }
            targets.end_key()?;
        }
        let width = automaton.state_count().div_ceil(64);
        Ok(Self {
            width,
            letters,
            members,
            targets,
            unions: WorkVec::filled(class_count * width, 0, workspace)?,
            touched: WorkVec::new(workspace),
            successors: WorkVec::filled(class_count, None, workspace)?,
            sets: SliceTable::new(workspace),
            states: WorkVec::new(workspace),
            row: WorkVec::new(workspace),
        })
    }

    /// Writes the row of a relation. `intern` gives the state for a relation, which is put together in `pairs`.
    pub(super) fn row(
        &mut self,
        relation: &[Pair],
        out: &mut RowBuffer,
        (pairs, intern): (&mut WorkVec<Pair>, impl Fn(&[Pair]) -> Result<State>),
        call: &Call,
    ) -> Result<()> {
        self.unite(relation, call)?;
        // New states are then numbered in the order of their letters, as in any other row.
        sort_by_key(&mut self.touched, |&class| class, call)?;
        let mut length = 0;
        for &class in self.touched.iter() {
            call.tick(1 + self.width / 8)?;
            let set = &self.unions[class as usize * self.width..][..self.width];
            let state = self.states.slot(self.sets.intern(set)? as usize, State::NONE)?;
            if *state == State::NONE {
                list(set, pairs)?;
                *state = intern(pairs)?;
            }
            self.successors[class as usize] = Some(*state);
            length += self.members.of(class as usize).len();
        }
        self.row.clear();
        if 4 * length >= self.letters.len() {
            let mut all = self.letters.iter();
            return all.try_for_each(|&(letter, class)| {
                self.successors[class as usize].map_or(Ok(()), |it| out.push(letter, it))
            });
        }
        for &class in self.touched.iter() {
            let steps = self.members.of(class as usize).iter().copied();
            self.row.extend(steps.zip(self.successors[class as usize].into_iter().cycle()))?;
        }
        sort_by_key(&mut self.row, |step| step.0, call)?;
        self.row.iter().try_for_each(|&(letter, target)| out.push(letter, target))
    }

    /// Forgets the last row, which may have failed halfway, and unites the targets of a relation's states.
    fn unite(&mut self, relation: &[Pair], call: &Call) -> Result<()> {
        while let Some(class) = self.touched.pop() {
            self.unions[class as usize * self.width..][..self.width].fill(0);
            self.successors[class as usize] = None;
        }
        let (unions, successors) = (&mut self.unions[..], &mut self.successors[..]);
        for pair in relation {
            let targets = self.targets.of(pair.up.index());
            call.tick(1 + targets.len() / 2)?;
            for &Targets { class, word, bits } in targets {
                if successors[class as usize].is_none() {
                    self.touched.push(class)?;
                    successors[class as usize] = Some(State::NONE);
                }
                unions[class as usize * self.width + word as usize] |= bits;
            }
        }
        Ok(())
    }
}

/// Replaces `pairs` by the members of a set, on the empty stack.
fn list(set: &[u64], pairs: &mut WorkVec<Pair>) -> Result<()> {
    pairs.clear();
    for (&(mut bits), word) in set.iter().zip(0..) {
        while bits != 0 {
            pairs.push(Pair { down: StackTop::BOTTOM, up: State(64 * word + bits.trailing_zeros()) })?;
            bits &= bits - 1;
        }
    }
    Ok(())
}
