//! What is left of a minuend after any number of differences, as one operator with one cache.
//!
//! A state is a state of the minuend with the [subtrahends that are still alive](super::survivors). Each
//! further difference only starts from other states, so all of them share their ids and transitions.

use std::cell::RefCell;

use nestrel_base::workspace::WorkVec;
use nestrel_base::{Call, Context, Error, ErrorKind, Result, owned};

use super::ancestry::{AddedState, Ancestry};
use super::compound::CompoundStates;
use super::survivors::{Subtrahend, Subtrahends, Survivors};
use crate::nwa::provider::{Operator, Parentage, Properties, RowBuffer, Work};
use crate::nwa::search::Mask;
use crate::nwa::{Acceptance, Letter, Materialized, Provider, Run, Semantics, StackTop, State, Via};

#[derive(Clone, Debug)]
pub(in crate::nwa) struct Remainder {
    provider: Provider,
    semantics: Semantics,
    /// The states and transitions of the minuend, if it is explicit.
    minuend_size: Option<usize>,
    /// How many automata have been subtracted.
    added: u32,
}

impl Remainder {
    /// All of `minuend`.
    pub(in crate::nwa) fn whole(minuend: &Provider, semantics: Semantics, call: &Call) -> Result<Self> {
        Self::of_copy(minuend, (minuend.clone(), Ancestry::default()), semantics, call)
    }

    /// All of `minuend`, whose states stand for those of `original` as `ancestry` says.
    fn of_copy(
        minuend: &Provider,
        (original, ancestry): (Provider, Ancestry),
        semantics: Semantics,
        call: &Call,
    ) -> Result<Self> {
        let properties =
            Properties::new(minuend.properties().row_cost, minuend.counts_as_deterministic(call)?);
        let provider = Provider::lazy(minuend.alphabet(), &[minuend], properties, call.context(), |shelf| {
            Ok(Differences {
                minuend: minuend.clone(),
                original,
                ancestry,
                semantics,
                states: CompoundStates::new(shelf),
                subtrahends: RefCell::new(Subtrahends::new(shelf.workspace())),
            })
        })?;
        let minuend_size = minuend.as_explicit().map(|it| it.state_count() + it.transition_count());
        Ok(Self { provider, semantics, minuend_size, added: 0 })
    }

    pub(in crate::nwa) fn provider(&self) -> &Provider {
        &self.provider
    }

    pub(in crate::nwa) fn minuend_size(&self) -> Option<usize> {
        self.minuend_size
    }

    /// The states and the steps of subtrahends that all rounds since the last compaction have cached.
    pub(in crate::nwa) fn cached(&self) -> Result<usize> {
        self.provider
            .with_operator(|it: &Differences| Ok(it.states.count() + it.subtrahends.borrow().step_count()))
    }

    pub(in crate::nwa) fn without(&self, subtrahend: &Provider, call: &Call) -> Result<Self> {
        // An explicit minuend can offer no letter that a trap certificate has not seen.
        let wants_certificate = self.minuend_size.is_some() && subtrahend.as_explicit().is_some();
        let too_many = || Error::new(ErrorKind::InputLimit, "fewer than 2^32 automata can be added");
        let added = self.added.checked_add(1).ok_or_else(too_many)?;
        let new = Subtrahend {
            provider: subtrahend.over(self.provider.alphabet(), call)?,
            number: self.added,
            is_deterministic: subtrahend.counts_as_deterministic(call)?,
            has_final_traps: subtrahend.has_final_traps(),
            certificate: wants_certificate
                .then(|| subtrahend.certify_traps(self.semantics, call.context()))
                .transpose()?,
        };
        let before = self.provider.initial(call)?;
        let provider = self.provider.extended(&new.provider.clone(), |operator: &Differences| {
            let Some(&first) = before.first() else { return Ok(Vec::new()) };
            let start = operator.subtrahends.borrow_mut().add(new, operator.states.key(first).1, call)?;
            let mut initial = WorkVec::new(call.scratch()?);
            operator.pair_up(operator.minuend.initial(call)?, start, &mut initial, call)?;
            owned::copied(&initial, call)
        })?;
        Ok(Self { provider, added, ..*self })
    }

    /// The same words over an explicit copy without dead ends, and what becomes of an accepting run.
    pub(in crate::nwa) fn compacted(&self, run: Option<&Run>, call: &Call) -> Result<(Self, Option<Run>)> {
        let old = &self.provider;
        let Materialized { automaton, origins } =
            Mask::live(old, Acceptance::Finite, self.semantics, call)?.copy_out(old, call)?;
        let past = old.with_operator(|operator: &Differences| {
            let states = origins.iter().map(|&state| operator.states.key(state));
            Ok((
                operator.original.clone(),
                operator.ancestry.extended(states, &operator.subtrahends.borrow(), call)?,
            ))
        })?;
        let copy = if old.keeps_names() { automaton.provider().keep_names() } else { automaton.provider() };
        let new = Self { added: self.added, ..Self::of_copy(&copy, past, self.semantics, call)? };
        let run = new.provider.with_operator(|operator: &Differences| {
            let embed = |state| {
                let in_copy = State(origins.binary_search(&state).expect("an accepting run is live") as u32);
                operator.intern(in_copy, Survivors::NONE, call)
            };
            run.map(|run| run.clone().map_states(embed, call)).transpose()
        })?;
        Ok((new, run))
    }
}

impl Provider {
    /// The states that the added automata can be in where this [remainder](crate::nwa::IncrementalInclusion::remainder)
    /// is in `state`, in rising order. A compaction keeps them.
    ///
    /// An automaton without a run on the words that lead there has none. States of an explicit automaton from which it
    /// accepts nothing may be left out.
    pub fn origin_in_added(&self, state: State, context: &Context) -> Result<Vec<AddedState>> {
        if !self.has_operator::<Differences>()? {
            let message = "only the remainder of an incremental inclusion has added automata";
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        self.require_state(state)?;
        context.call(|call| {
            let mut added = WorkVec::new(call.scratch()?);
            self.with_operator(|operator: &Differences| {
                operator.ancestry.list(operator.states.key(state).0, &mut added, call)?;
                operator.for_each_survivor(state, |it, state| {
                    added.push(AddedState { automaton: it.number, state })
                })
            })?;
            added.sort_distinct_from(0, |&added| added, call)?;
            owned::copied(&added, call)
        })
    }

    /// If this is a remainder, the states of the subtrahends that no compaction has released, the oldest first.
    pub(in crate::nwa) fn living_subtrahends(&self, state: State) -> Result<Vec<(Provider, State)>> {
        let mut living = Vec::new();
        if self.has_operator::<Differences>()? {
            self.with_operator(|operator: &Differences| {
                operator.for_each_survivor(state, |subtrahend, state| {
                    let entry = (subtrahend.number, state, subtrahend.provider.clone());
                    owned::reserve(&mut living, 1).map(|()| living.push(entry))
                })
            })?;
        }
        living.sort_unstable_by_key(|entry| (entry.0, entry.1));
        living.dedup_by_key(|entry| (entry.0, entry.1));
        Ok(living.into_iter().map(|(_, state, provider)| (provider, state)).collect())
    }
}

struct Differences {
    /// After a compaction, the copy.
    minuend: Provider,
    /// The minuend that the user gave.
    original: Provider,
    ancestry: Ancestry,
    semantics: Semantics,
    states: CompoundStates<Survivors>,
    subtrahends: RefCell<Subtrahends>,
}

impl Differences {
    fn for_each_survivor(
        &self,
        state: State,
        mut visit: impl FnMut(&Subtrahend, State) -> Result<()>,
    ) -> Result<()> {
        let (subtrahends, mut list) = (self.subtrahends.borrow(), self.states.key(state).1);
        while list != Survivors::NONE {
            let (subtrahend, mut states, rest) = subtrahends.split_first(list);
            states.try_for_each(|state| visit(subtrahend, state))?;
            list = rest;
        }
        Ok(())
    }

    /// The same query for the minuend. Traps hold only for the words of the semantics, so others are cut.
    #[inline]
    fn in_minuend(&self, state: State, via: Via) -> Option<(State, Via)> {
        if via == Via::Return(StackTop::BOTTOM) && !self.semantics.has_pending_returns() {
            return None;
        }
        Some((self.states.key(state).0, via.project(|caller| Some(self.states.key(caller).0))?))
    }

    #[inline]
    fn follow(
        &self,
        (state, via): (State, Via),
        (letter, targets): (Letter, &[State]),
        out: &mut WorkVec<State>,
        call: &Call,
    ) -> Result<()> {
        let at_call = via.top().state().map(|caller| self.states.key(caller).1);
        let label = (letter, via.kind());
        let survivors = self.subtrahends.borrow_mut().step(self.states.key(state).1, at_call, label, call)?;
        self.pair_up(targets, survivors, out, call)
    }

    #[inline]
    fn pair_up(
        &self,
        states: &[State],
        survivors: Survivors,
        out: &mut WorkVec<State>,
        call: &Call,
    ) -> Result<()> {
        if survivors == Survivors::TRAPPED {
            return Ok(());
        }
        states.iter().try_for_each(|&state| out.push(self.intern(state, survivors, call)?))
    }

    #[inline]
    fn intern(&self, state: State, survivors: Survivors, call: &Call) -> Result<State> {
        let is_final = || Ok(self.minuend.accepts_in(state)? && !self.subtrahends.borrow().accept(survivors));
        self.states.intern((state, survivors), call, is_final)
    }
}

impl Operator for Differences {
    fn has_state(&self, state: State) -> Result<bool> {
        Ok(self.states.contains(state))
    }

    fn is_final(&self, state: State) -> Result<bool> {
        Ok(self.states.is_final(state))
    }

    fn origin(&self, state: State) -> Result<Parentage> {
        let left = self.ancestry.in_minuend(self.states.key(state).0);
        Ok(Parentage { left: Some(left), ..Parentage::default() })
    }

    fn initial(&self, out: &mut WorkVec<State>, Work { call, .. }: Work) -> Result<()> {
        self.pair_up(self.minuend.initial(call)?, Survivors::NONE, out, call)
    }

    fn row(&self, state: State, via: Via, out: &mut RowBuffer, Work { call, .. }: Work) -> Result<()> {
        let Some((minuend_state, minuend_via)) = self.in_minuend(state, via) else { return Ok(()) };
        for moves in self.minuend.row(minuend_state, minuend_via, call)?.by_letter() {
            out.push_with(moves.0, |out| self.follow((state, via), moves, out, call))?;
        }
        Ok(())
    }

    fn successors(
        &self,
        state: State,
        via: Via,
        letter: Letter,
        out: &mut WorkVec<State>,
        Work { call, .. }: Work,
    ) -> Result<()> {
        let Some((minuend_state, minuend_via)) = self.in_minuend(state, via) else { return Ok(()) };
        match self.minuend.targets(minuend_state, minuend_via, letter, call)? {
            [] => Ok(()),
            targets => self.follow((state, via), (letter, targets), out, call),
        }
    }

    fn may_return(&self, state: State, work: Work) -> Result<bool> {
        self.minuend.may_return(self.states.key(state).0, work.call)
    }

    fn followed(&self, state: State) -> Option<State> {
        Some(self.states.key(state).0)
    }

    fn minuend(&self) -> Option<&Provider> {
        Some(&self.original)
    }
}
