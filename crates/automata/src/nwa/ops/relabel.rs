//! Lets an operand over another alphabet object take part, if it has the same letters in any order.

use std::cell::RefCell;

use nestrel_base::workspace::WorkVec;
use nestrel_base::{Call, Result, sort_by_key};

use crate::nwa::provider::{Operator, Parentage, RowBuffer, Work};
use crate::nwa::{Alphabet, Letter, Provider, State, Via};

impl Provider {
    /// This provider, with its state ids, speaking the letters of `alphabet`.
    pub(in crate::nwa) fn over(&self, alphabet: &Alphabet, call: &Call) -> Result<Provider> {
        if self.alphabet().is_same(alphabet) {
            return Ok(self.clone());
        }
        alphabet.require_same_letters(self.alphabet())?;
        Provider::lazy(alphabet, &[self], self.properties(), call.context(), |shelf| {
            let buffer = RefCell::new(WorkVec::new(shelf.workspace()));
            Ok(Relabel { operand: self.clone(), alphabet: alphabet.clone(), buffer })
        })
    }
}

/// Translates by name at each query, since both alphabets may go on growing.
struct Relabel {
    operand: Provider,
    alphabet: Alphabet,
    buffer: RefCell<WorkVec<(Letter, State)>>,
}

impl Operator for Relabel {
    fn has_state(&self, state: State) -> Result<bool> {
        self.operand.has_state(state)
    }

    fn is_final(&self, state: State) -> Result<bool> {
        self.operand.accepts_in(state)
    }

    fn origin(&self, state: State) -> Result<Parentage> {
        Ok(Parentage { left: Some(state), ..Parentage::default() })
    }

    fn initial(&self, out: &mut WorkVec<State>, work: Work) -> Result<()> {
        out.extend_from_slice(self.operand.initial(work.call)?)
    }

    fn row(&self, state: State, via: Via, out: &mut RowBuffer, work: Work) -> Result<()> {
        let buffer = &mut *self.buffer.borrow_mut();
        buffer.clear();
        for (letter, targets) in self.operand.row(state, via, work.call)?.by_letter() {
            let name = self.operand.alphabet().name(letter)?;
            let letter = self.alphabet.counterpart(name, via.kind(), "second")?;
            buffer.extend(targets.iter().map(|&target| (letter, target)))?;
        }
        sort_by_key(buffer, |&entry| entry, work.call)?;
        buffer.iter().try_for_each(|&(letter, target)| out.push(letter, target))
    }

    fn successors(
        &self,
        state: State,
        via: Via,
        letter: Letter,
        out: &mut WorkVec<State>,
        work: Work,
    ) -> Result<()> {
        match self.operand.alphabet().find(self.alphabet.name(letter)?, via.kind()) {
            Some(letter) => out.extend_from_slice(self.operand.targets(state, via, letter, work.call)?),
            None => Ok(()),
        }
    }

    fn may_return(&self, state: State, work: Work) -> Result<bool> {
        self.operand.may_return(state, work.call)
    }

    fn followed(&self, state: State) -> Option<State> {
        Some(state)
    }
}
