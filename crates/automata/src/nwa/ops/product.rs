//! Intersection, of finite-word and of Büchi languages.
//!
//! The Büchi product carries a turn: it waits for a final state on the left, then for one on the right.
//! The turn runs straight through calls and returns, so visits inside a call count.

use nestrel_base::workspace::WorkVec;
use nestrel_base::{Call, Context, Result};

use super::compound::CompoundStates;
use crate::nwa::provider::{Operator, Parentage, Properties, RowBuffer, RowCost, Work};
use crate::nwa::{Acceptance, Letter, Provider, State, Via};

impl Provider {
    /// The finite words that both providers accept.
    pub fn intersection(&self, other: &Provider, context: &Context) -> Result<Provider> {
        context.call(|call| self.product(other, Acceptance::Finite, call))
    }

    /// The infinite words that both providers accept.
    pub fn buchi_intersection(&self, other: &Provider, context: &Context) -> Result<Provider> {
        context.call(|call| self.product(other, Acceptance::Buchi, call))
    }

    pub(in crate::nwa) fn product(
        &self,
        other: &Provider,
        acceptance: Acceptance,
        call: &Call,
    ) -> Result<Provider> {
        let right = other.over(self.alphabet(), call)?;
        let (first, second) = (self.properties(), right.properties());
        let properties =
            Properties::new(first.row_cost.min(second.row_cost), first.deterministic && second.deterministic);
        Provider::lazy(self.alphabet(), &[self, &right], properties, call.context(), |shelf| {
            Ok(Product {
                sides: [self.clone(), right.clone()],
                acceptance,
                states: CompoundStates::new(shelf),
            })
        })
    }
}

struct Product {
    sides: [Provider; 2],
    acceptance: Acceptance,
    states: CompoundStates<Partner>,
}

/// The right state. State ids have 31 bits, which leaves the top bit for the turn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Partner(u32);

impl Partner {
    #[inline]
    fn new(right: State, turn: usize) -> Self {
        Self((turn as u32) << 31 | right.0)
    }
}

/// A query, as the operands see it.
struct Query {
    states: [State; 2],
    vias: [Via; 2],
    next_turn: usize,
}

impl Product {
    /// The two states, and the turn.
    #[inline]
    fn parts(&self, state: State) -> ([State; 2], usize) {
        let (left, Partner(partner)) = self.states.key(state);
        ([left, State(partner & u32::MAX >> 1)], (partner >> 31) as usize)
    }

    #[inline]
    fn query(&self, state: State, via: Via) -> Result<Query> {
        let (states, turn) = self.parts(state);
        let passes = self.acceptance == Acceptance::Buchi && self.sides[turn].accepts_in(states[turn])?;
        let vias = match via.top().state() {
            Some(caller) => self.parts(caller).0.map(|caller| Via::Return(caller.into())),
            None => [via; 2],
        };
        Ok(Query { states, vias, next_turn: turn ^ usize::from(passes) })
    }

    #[inline]
    fn pair_up(
        &self,
        targets: [&[State]; 2],
        turn: usize,
        out: &mut WorkVec<State>,
        call: &Call,
    ) -> Result<()> {
        for &left in targets[0] {
            for &right in targets[1] {
                let is_final = || match self.acceptance {
                    Acceptance::Finite => {
                        Ok(self.sides[0].accepts_in(left)? && self.sides[1].accepts_in(right)?)
                    }
                    Acceptance::Buchi => Ok(turn == 0 && self.sides[0].accepts_in(left)?),
                };
                out.push(self.states.intern((left, Partner::new(right, turn)), call, is_final)?)?;
            }
        }
        Ok(())
    }

    /// The indices of the operands, first the one whose rows are cheaper.
    #[inline]
    fn by_row_cost(&self) -> (usize, usize) {
        if self.sides[1].properties().row_cost < self.sides[0].properties().row_cost {
            (1, 0)
        } else {
            (0, 1)
        }
    }
}

impl Operator for Product {
    fn has_state(&self, state: State) -> Result<bool> {
        Ok(self.states.contains(state))
    }

    fn is_final(&self, state: State) -> Result<bool> {
        Ok(self.states.is_final(state))
    }

    fn origin(&self, state: State) -> Result<Parentage> {
        let [left, right] = self.parts(state).0;
        Ok(Parentage { left: Some(left), right: Some(right), ..Parentage::default() })
    }

    fn initial(&self, out: &mut WorkVec<State>, Work { call, .. }: Work) -> Result<()> {
        self.pair_up([self.sides[0].initial(call)?, self.sides[1].initial(call)?], 0, out, call)
    }

    fn row(&self, state: State, via: Via, out: &mut RowBuffer, Work { call, .. }: Work) -> Result<()> {
        let Query { states, vias, next_turn } = self.query(state, via)?;
        let (lead, mut follow) = self.by_row_cost();
        let mut lead_row = self.sides[lead].row(states[lead], vias[lead], call)?;
        if lead_row.is_empty() {
            return Ok(());
        }
        let mut follow_row = None;
        if self.sides[follow].properties().row_cost == RowCost::Stored {
            let mut row = self.sides[follow].row(states[follow], vias[follow], call)?;
            if row.len() < lead_row.len() {
                (follow, lead_row, row) = (lead, row, lead_row);
            }
            follow_row = Some(row);
        }
        for (letter, lead_targets) in lead_row.by_letter() {
            call.tick(1)?;
            let mut targets = [lead_targets; 2];
            targets[follow] = match follow_row {
                Some(row) => row.successors(letter),
                None => self.sides[follow].targets(states[follow], vias[follow], letter, call)?,
            };
            out.push_with(letter, |out| self.pair_up(targets, next_turn, out, call))?;
        }
        Ok(())
    }

    fn successors(
        &self,
        state: State,
        via: Via,
        letter: Letter,
        out: &mut WorkVec<State>,
        work: Work,
    ) -> Result<()> {
        let Query { states, vias, next_turn } = self.query(state, via)?;
        let (lead, follow) = self.by_row_cost();
        let mut targets = [self.sides[lead].targets(states[lead], vias[lead], letter, work.call)?; 2];
        if !targets[lead].is_empty() {
            targets[follow] = self.sides[follow].targets(states[follow], vias[follow], letter, work.call)?;
        }
        self.pair_up(targets, next_turn, out, work.call)
    }

    fn may_return(&self, state: State, Work { call, .. }: Work) -> Result<bool> {
        let states = self.parts(state).0;
        let (lead, follow) = self.by_row_cost();
        Ok(self.sides[lead].may_return(states[lead], call)?
            && (self.sides[follow].properties().row_cost != RowCost::Stored
                || self.sides[follow].may_return(states[follow], call)?))
    }

    fn is_intersection(&self) -> bool {
        self.acceptance == Acceptance::Finite
    }

    fn followed(&self, state: State) -> Option<State> {
        Some(self.states.key(state).0)
    }
}
