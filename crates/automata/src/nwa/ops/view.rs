//! A provider seen through a liveness mask.

use std::sync::Arc;

use nestrel_base::workspace::WorkVec;
use nestrel_base::{Context, Result};

use crate::nwa::provider::{Operator, Parentage, RowBuffer, Work};
use crate::nwa::search::StoredMask;
use crate::nwa::{Letter, Provider, State, Transition, Via};

/// The part of `operand` that `mask` keeps, with the same state ids.
pub(in crate::nwa) fn view(operand: &Provider, mask: Arc<StoredMask>, context: &Context) -> Result<Provider> {
    let make = |_: &_| Ok(View { operand: operand.clone(), mask });
    Provider::lazy(operand.alphabet(), &[operand], operand.properties(), context, make)
}

struct View {
    operand: Provider,
    mask: Arc<StoredMask>,
}

impl View {
    fn keeps(&self, source: State, via: Via, letter: Letter, target: State) -> bool {
        match via {
            Via::Return(top) => self.mask.keeps_return(Transition { source, top, letter, target }),
            _ => self.mask.keeps(target),
        }
    }
}

impl Operator for View {
    fn has_state(&self, state: State) -> Result<bool> {
        Ok(self.mask.keeps(state))
    }

    fn is_final(&self, state: State) -> Result<bool> {
        self.operand.accepts_in(state)
    }

    fn origin(&self, state: State) -> Result<Parentage> {
        Ok(Parentage { left: Some(state), ..Parentage::default() })
    }

    fn initial(&self, out: &mut WorkVec<State>, work: Work) -> Result<()> {
        out.extend(self.operand.initial(work.call)?.iter().copied().filter(|&state| self.mask.keeps(state)))
    }

    fn row(&self, state: State, via: Via, out: &mut RowBuffer, work: Work) -> Result<()> {
        let row = self.operand.row(state, via, work.call)?;
        let mut kept = row.iter().filter(|&(letter, target)| self.keeps(state, via, letter, target));
        kept.try_for_each(|(letter, target)| out.push(letter, target))
    }

    fn successors(
        &self,
        state: State,
        via: Via,
        letter: Letter,
        out: &mut WorkVec<State>,
        work: Work,
    ) -> Result<()> {
        let targets = self.operand.targets(state, via, letter, work.call)?;
        out.extend(targets.iter().copied().filter(|&target| self.keeps(state, via, letter, target)))
    }

    fn may_return(&self, state: State, work: Work) -> Result<bool> {
        self.operand.may_return(state, work.call)
    }

    fn followed(&self, state: State) -> Option<State> {
        Some(state)
    }
}
