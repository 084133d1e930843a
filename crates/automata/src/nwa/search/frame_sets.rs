//! For each state a set of frames, as a sparse bit matrix that is processed a word at a time.

use nestrel_base::workspace::{WorkVec, Workspace};
use nestrel_base::{Call, Result};

use super::agenda::Agenda;
use crate::nwa::state_table::StateTable;
use crate::nwa::{Provider, State};

/// Some of the 64 frames of one block.
#[derive(Clone, Copy)]
pub(super) struct Frames {
    pub(super) block: u32,
    pub(super) bits: u64,
}

impl Frames {
    /// Frame 0, where the stack is empty.
    pub(super) const BOTTOM: Self = Self { block: 0, bits: 1 };

    pub(super) fn one(frame: u32) -> Self {
        Self { block: frame / 64, bits: 1 << (frame % 64) }
    }

    #[inline]
    pub(super) fn within(self, other: Self) -> Self {
        Self { bits: if self.block == other.block { self.bits & other.bits } else { 0 }, ..self }
    }

    #[inline]
    pub(super) fn without(self, other: Self) -> Self {
        Self { bits: self.bits & !self.within(other).bits, ..self }
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.bits == 0
    }

    #[inline]
    pub(super) fn iter(mut self) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            let lowest = (self.bits != 0).then(|| self.bits.trailing_zeros())?;
            self.bits &= self.bits - 1;
            Some(64 * self.block + lowest)
        })
    }
}

/// One block of one state. Most states have just one, whose id is the state's, so no hashing is needed.
#[derive(Clone, Copy)]
pub(super) struct CellId(pub(super) u32);

const FURTHER: u32 = 1 << 31;

#[derive(Clone, Copy, Default)]
struct Cell {
    reached: u64,
    /// The bits that have not been passed on yet. The cell waits in the queue unless there are none.
    fresh: u64,
    /// Backwards, the reached bits that are not known to be live. Forwards, the bits that have been passed on.
    rest: u64,
    block: u32,
}

/// The frames that a cell has gained since it was last taken from the queue.
#[derive(Clone, Copy)]
pub(super) struct Delta {
    pub(super) cell: CellId,
    pub(super) state: State,
    pub(super) frames: Frames,
    /// Whether this is the first delta of its cell. Only the search forwards sets it.
    pub(super) is_first: bool,
}

pub(super) struct FrameSets<'a, E> {
    first: WorkVec<Cell>,
    further: StateTable<u32, Cell>,
    count: usize,
    /// Its items are cells. It is breadth first in each region, so that bits which travel the same way meet and
    /// go on together.
    pub(super) agenda: Agenda<'a, E>,
}

impl<'a, E: Copy> FrameSets<'a, E> {
    pub(super) fn new(provider: &'a Provider, workspace: &Workspace) -> Result<Self> {
        let expected_states = provider.as_explicit().map_or(0, |automaton| automaton.state_count());
        Ok(Self {
            first: WorkVec::filled(expected_states, Cell::default(), workspace)?,
            further: StateTable::new(provider.is_large(), workspace),
            count: 0,
            agenda: Agenda::new(provider, workspace),
        })
    }

    /// A number above every state reached.
    pub(super) fn state_bound(&self) -> usize {
        self.first.len()
    }

    pub(super) fn is_reached(&self, state: State) -> bool {
        self.first[state.index()].reached != 0
    }

    #[inline]
    pub(super) fn reached(&self, id: CellId) -> Frames {
        let cell = if id.0 < FURTHER { &self.first[id.0 as usize] } else { &self.further[id.0 - FURTHER] };
        Frames { block: cell.block, bits: cell.reached }
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = CellId> + use<E> {
        (0..self.first.len() as u32).chain(FURTHER..FURTHER + self.further.len() as u32).map(CellId)
    }

    #[inline]
    pub(super) fn state(&self, id: CellId) -> State {
        if id.0 < FURTHER { State(id.0) } else { self.further.key(id.0 - FURTHER).0 }
    }

    /// Adds some frames, which must not be none, to the set of a state.
    #[inline(always)]
    pub(super) fn reach(&mut self, state: State, frames: Frames, call: &Call) -> Result<()> {
        let first = self.first.slot(state.index(), Cell::default())?;
        let (id, cell) = if first.reached == 0 || first.block == frames.block {
            (CellId(state.0), first)
        } else {
            let (id, _) = self.further.intern((state, frames.block), Cell::default())?;
            (CellId(FURTHER + id), &mut self.further[id])
        };
        let new = frames.bits & !cell.reached;
        if new == 0 {
            return Ok(());
        }
        if cell.reached == 0 {
            self.count += 1;
            call.limits().allow_relation_pairs(self.count)?;
        }
        (cell.block, cell.reached) = (frames.block, cell.reached | new);
        if cell.fresh == 0 {
            self.agenda.push(id.0, state)?;
        }
        cell.fresh |= new;
        Ok(())
    }

    /// Marks a state as live in those of `frames` that reach it, and says whether any does.
    /// The search forwards must be over.
    #[inline(always)]
    pub(super) fn mark_live(&mut self, state: State, frames: Frames) -> Result<bool> {
        let id = match self.first[state.index()].block == frames.block {
            true => Some(CellId(state.0)),
            false => self.further.find((state, frames.block)).map(|id| CellId(FURTHER + id)),
        };
        let Some(id) = id else { return Ok(false) };
        let cell = self.cell_mut(id);
        let (new, is_reached, was_idle) =
            (frames.bits & cell.rest, frames.bits & cell.reached != 0, cell.fresh == 0);
        (cell.rest, cell.fresh) = (cell.rest & !new, cell.fresh | new);
        if new != 0 && was_idle {
            self.agenda.push(id.0, state)?;
        }
        Ok(is_reached)
    }

    /// [`take`](Self::take) for the search forwards.
    #[inline(always)]
    pub(super) fn take_reached(&mut self, id: CellId) -> Delta {
        let delta = self.take(id);
        let cell = self.cell_mut(id);
        Delta { is_first: std::mem::replace(&mut cell.rest, cell.reached) == 0, ..delta }
    }

    /// What a cell that the agenda has handed out has gained.
    #[inline(always)]
    pub(super) fn take(&mut self, id: CellId) -> Delta {
        let cell = self.cell_mut(id);
        let frames = Frames { block: cell.block, bits: std::mem::take(&mut cell.fresh) };
        Delta { cell: id, state: self.state(id), frames, is_first: false }
    }

    #[inline(always)]
    fn cell_mut(&mut self, id: CellId) -> &mut Cell {
        if id.0 < FURTHER { &mut self.first[id.0 as usize] } else { &mut self.further[id.0 - FURTHER] }
    }
}

impl Delta {
    /// A state's first cell is also the first to have a delta.
    #[inline]
    pub(super) fn is_first_of_state(self) -> bool {
        self.is_first && self.cell.0 < FURTHER
    }
}
