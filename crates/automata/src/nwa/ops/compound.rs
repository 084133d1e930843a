//! The hash-consed states of an operator.

use std::cell::RefCell;
use std::hash::Hash;

use nestrel_base::workspace::{ShelfWriter, Table, WorkVec};
use nestrel_base::{Call, Result};

use crate::nwa::State;

/// Gives an id to each pair of an operand's state and a partner, and remembers whether it is final.
pub(in crate::nwa) struct CompoundStates<P>(RefCell<Pairs<P>>);

struct Pairs<P> {
    keys: WorkVec<(State, P)>,
    is_final: WorkVec<bool>,
    /// For each state of the operand, the id of its first pair. Most have one partner, and neighbours are looked
    /// up together, so this spares most of the hashing and its cache misses.
    first: WorkVec<State>,
    further: Table<(State, P), State>,
}

impl<P: Copy + Eq + Hash> CompoundStates<P> {
    pub(in crate::nwa) fn new(shelf: &ShelfWriter) -> Self {
        let workspace = shelf.workspace();
        Self(RefCell::new(Pairs {
            keys: WorkVec::new(workspace),
            is_final: WorkVec::new(workspace),
            first: WorkVec::new(workspace),
            further: Table::new(workspace),
        }))
    }

    #[inline(always)]
    pub(in crate::nwa) fn intern(
        &self,
        key: (State, P),
        call: &Call,
        is_final: impl FnOnce() -> Result<bool>,
    ) -> Result<State> {
        call.tick(1)?;
        if let Some(known) = self.0.borrow().find(key) {
            return Ok(known);
        }
        let is_final = is_final()?;
        self.0.borrow_mut().add(key, is_final, call)
    }

    #[inline]
    pub(in crate::nwa) fn key(&self, state: State) -> (State, P) {
        self.0.borrow().keys[state.index()]
    }

    #[inline]
    pub(in crate::nwa) fn is_final(&self, state: State) -> bool {
        self.0.borrow().is_final[state.index()]
    }

    pub(in crate::nwa) fn count(&self) -> usize {
        self.0.borrow().keys.len()
    }

    pub(in crate::nwa) fn contains(&self, state: State) -> bool {
        state.index() < self.count()
    }
}

impl<P: Copy + Eq + Hash> Pairs<P> {
    #[inline(always)]
    fn find(&self, key: (State, P)) -> Option<State> {
        let first = self.first.get(key.0.index())?.if_some()?;
        if self.keys[first.index()].1 == key.1 { Some(first) } else { self.further.get(key) }
    }

    #[inline(always)]
    fn add(&mut self, key: (State, P), is_final: bool, call: &Call) -> Result<State> {
        let new = State(self.keys.len() as u32);
        call.limits().allow_states(self.keys.len() + 1)?;
        // Room comes first, so that a failure leaves no half-made state.
        self.keys.reserve(1)?;
        self.is_final.reserve(1)?;
        match self.first.slot(key.0.index(), State::NONE)? {
            first if *first == State::NONE => *first = new,
            _ => drop(self.further.add(key, new)?),
        }
        self.keys.push(key)?;
        self.is_final.push(is_final)?;
        Ok(new)
    }
}
