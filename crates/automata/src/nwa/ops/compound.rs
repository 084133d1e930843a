//! The hash-consed states of an operator.

use std::cell::RefCell;
use std::hash::Hash;

use nestrel_base::workspace::{ShelfWriter, WorkVec};
use nestrel_base::{Call, Result};

use crate::nwa::State;
use crate::nwa::state_table::Chains;

/// Gives an id to each pair of an operand's state and a partner, and remembers whether it is final.
pub(in crate::nwa) struct CompoundStates<P>(RefCell<Pairs<P>>);

struct Pairs<P> {
    keys: Chains<P>,
    is_final: WorkVec<bool>,
}

impl<P: Copy + Eq + Hash> CompoundStates<P> {
    pub(in crate::nwa) fn new(shelf: &ShelfWriter) -> Self {
        let workspace = shelf.workspace();
        Self(RefCell::new(Pairs { keys: Chains::new(workspace), is_final: WorkVec::new(workspace) }))
    }

    #[inline(always)]
    pub(in crate::nwa) fn intern(
        &self,
        key: (State, P),
        call: &Call,
        is_final: impl FnOnce() -> Result<bool>,
    ) -> Result<State> {
        call.tick(1)?;
        if let Some(known) = self.0.borrow().keys.find(key) {
            return Ok(State(known));
        }
        let is_final = is_final()?;
        self.0.borrow_mut().add(key, is_final, call)
    }

    #[inline]
    pub(in crate::nwa) fn key(&self, state: State) -> (State, P) {
        self.0.borrow().keys.key(state.0)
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
    fn add(&mut self, key: (State, P), is_final: bool, call: &Call) -> Result<State> {
        call.limits().allow_states(self.keys.len() + 1)?;
        // Room comes first, so that a failure leaves no half-made state.
        self.is_final.reserve(1)?;
        let new = self.keys.add(key, ())?;
        self.is_final.push(is_final).map(|()| State(new))
    }
}
