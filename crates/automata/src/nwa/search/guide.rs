//! What a user tells a search for cheapest runs, and the prices that come of it.

use nestrel_base::workspace::{WorkVec, Workspace};
use nestrel_base::{Call, Context, Result};

use crate::nwa::{Kind, Run, StackTop, State, Transition};

/// The user's knowledge for an A* search. Its states are those of the provider being searched.
#[allow(unused_variables)]
pub trait Guide {
    /// The cost of taking a transition. The default is 1.
    fn cost(&mut self, transition: Transition) -> Result<u64> {
        Ok(1)
    }

    /// A lower bound on the cost from `state` to acceptance. If it overestimates, the run found is still
    /// accepting but may not be the cheapest. A search for a lasso does not ask. The default is 0.
    fn estimate(&mut self, state: State) -> Result<u64> {
        Ok(0)
    }

    /// Whether entering `state` costs [`Penalties::loop_head`]. The default is no.
    fn is_loop_head(&mut self, state: State) -> Result<bool> {
        Ok(false)
    }
}

/// The guide with every default.
impl Guide for () {}

/// Extra costs that steer an A* search towards simple runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Penalties {
    /// Added to each transition into a loop head.
    pub loop_head: u64,
    /// Added to each call.
    pub call: u64,
}

impl Run {
    /// What this run costs under a guide and the penalties, as a guided search counts it. The sum stops at `u64::MAX`.
    pub fn cost(&self, guide: &mut dyn Guide, penalties: Penalties, context: &Context) -> Result<u64> {
        context.call(|call| {
            let (states, mut sum) = (self.states(), 0u64);
            for (position, &letter) in self.letters().iter().enumerate() {
                let (kind, source, target) =
                    (self.alphabet().kind(letter)?, states[position], states[position + 1]);
                let opening =
                    usize::try_from(self.matching()[position]).ok().filter(|_| kind == Kind::Return);
                let top =
                    opening.and_then(|at| states.get(at)).map_or(StackTop::BOTTOM, |&caller| caller.into());
                let entering = penalties.for_entering(target, guide)?;
                let taking = penalties.for_taking(Transition { source, top, letter, target }, kind, guide)?;
                sum = sum.saturating_add(entering).saturating_add(taking);
                call.check()?;
            }
            Ok(sum)
        })
    }
}

impl Penalties {
    fn for_entering(self, state: State, guide: &mut dyn Guide) -> Result<u64> {
        Ok(if self.loop_head > 0 && guide.is_loop_head(state)? { self.loop_head } else { 0 })
    }

    /// The guide's cost of a transition, with the penalty if it is a call.
    fn for_taking(self, transition: Transition, kind: Kind, guide: &mut dyn Guide) -> Result<u64> {
        Ok(guide.cost(transition)?.saturating_add(if kind == Kind::Call { self.call } else { 0 }))
    }
}

pub(super) struct Prices<'a, 'g> {
    guide: Option<(&'g mut dyn Guide, Penalties)>,
    /// For each state: its estimate, and the penalty for entering it.
    known: WorkVec<Option<(u64, u64)>>,
    has_estimates: bool,
    call: &'a Call<'a>,
}

impl<'a, 'g> Prices<'a, 'g> {
    pub(super) fn new(
        guide: Option<(&'g mut dyn Guide, Penalties)>,
        scratch: &Workspace,
        call: &'a Call<'a>,
    ) -> Self {
        Self { guide, known: WorkVec::new(scratch), has_estimates: true, call }
    }

    /// Estimates bound the way to a final state, which says nothing of the way round a cycle.
    pub(super) fn without_estimates(self) -> Self {
        Self { has_estimates: false, ..self }
    }

    pub(super) fn of_state(&mut self, state: State) -> Result<(u64, u64)> {
        let Some((guide, penalties)) = &mut self.guide else { return Ok((0, 0)) };
        let known = self.known.slot(state.index(), None)?;
        if let Some(prices) = *known {
            return Ok(prices);
        }
        let penalty = penalties.for_entering(state, *guide)?;
        let estimate = if self.has_estimates { guide.estimate(state)? } else { 0 };
        let prices = *known.insert((estimate, penalty));
        self.call.check()?;
        Ok(prices)
    }

    #[inline]
    pub(super) fn of_transition(&mut self, transition: Transition, kind: Kind) -> Result<u64> {
        self.call.tick(1)?;
        if self.guide.is_none() { Ok(1) } else { self.ask(transition, kind) }
    }

    fn ask(&mut self, transition: Transition, kind: Kind) -> Result<u64> {
        let (_, entering) = self.of_state(transition.target)?;
        let Some((guide, penalties)) = &mut self.guide else { return Ok(1) };
        let cost = penalties.for_taking(transition, kind, *guide)?;
        self.call.check()?;
        Ok(cost.saturating_add(entering))
    }
}
