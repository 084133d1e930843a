//! Concatenation and star (after Alur and Madhusudan).
//!
//! Each factor of a word runs as if it had the stack to itself. So a state of a factor also says whether a call of that
//! factor is open. If none is, a return is pending for the factor, whichever caller it pops.

use nestrel_base::{Call, Context, Result, owned};

use crate::nwa::{Automaton, Builder, Kind, Semantics, StackTop, State, Transition};

impl Automaton {
    /// The finite words that are a word of this automaton and then a word of `second`.
    ///
    /// Both parts are words of `semantics`. Under [`Semantics::Open`], the pending returns of the second close the pending
    /// calls of the first.
    pub fn concatenate(
        &self,
        second: &Automaton,
        semantics: Semantics,
        context: &Context,
    ) -> Result<Automaton> {
        context.call(|call| {
            let second =
                second.provider().over(self.alphabet(), call)?.materialize(semantics, context)?.automaton;
            let mut chain = Chain::new(self, semantics, call);
            let (first, second) = (chain.add(self)?, chain.add(&second)?);
            chain.link(&first.ends, &second.starts)?;
            chain.finish(&first.starts, &second.ends)
        })
    }

    /// The finite words that are any number of this automaton's words in a row, as in [`concatenate`](Self::concatenate).
    pub fn star(&self, semantics: Semantics, context: &Context) -> Result<Automaton> {
        context.call(|call| {
            let mut chain = Chain::new(self, semantics, call);
            let (factor, between) = (chain.add(self)?, [chain.builder.add_state()?]);
            chain.link(&factor.ends, &between)?;
            chain.link(&between, &factor.starts)?;
            chain.finish(&between, &between)
        })
    }
}

struct Chain<'a> {
    builder: Builder,
    semantics: Semantics,
    call: &'a Call<'a>,
    callers: Vec<State>,
    pending_returns: Vec<Transition>,
}

/// The states in which the words of a factor start and end.
struct Factor {
    starts: Vec<State>,
    ends: Vec<State>,
}

impl<'a> Chain<'a> {
    fn new(first: &Automaton, semantics: Semantics, call: &'a Call<'a>) -> Self {
        let builder = Builder::new(first.alphabet());
        Self { builder, semantics, call, callers: Vec::new(), pending_returns: Vec::new() }
    }

    /// Adds the states of a factor: at level 0 for where none of its calls is open, and at level 1 for where one is.
    fn add(&mut self, factor: &Automaton) -> Result<Factor> {
        let (first, count) = (self.builder.state_count(), factor.state_count());
        let levels = if factor.rows(Kind::Call).len() > 0 { 2 } else { 1 };
        let at = |state: State, level: usize| State((first + level * count + state.index()) as u32);
        let mut ends = Vec::new();
        for (level, state) in (0..levels).flat_map(|level| factor.states().map(move |state| (level, state))) {
            self.call.tick(1)?;
            let added = self.builder.add_state_like(factor, state)?;
            if factor.is_final(state) && (level == 0 || self.semantics.has_pending_calls()) {
                owned::reserve(&mut ends, 1).map(|()| ends.push(added))?;
            }
            if !factor.rows(Kind::Call).range(state).is_empty() {
                owned::reserve(&mut self.callers, 1).map(|()| self.callers.push(added))?;
            }
        }
        for (level, old) in
            (0..levels).flat_map(|level| factor.all_transitions().map(move |old| (level, old)))
        {
            self.call.tick(1)?;
            let level_with =
                Transition { source: at(old.source, level), target: at(old.target, level), ..old };
            match (factor.alphabet().kind(old.letter)?, old.top.state()) {
                (Kind::Internal, _) => self.builder.add(Kind::Internal, level_with)?,
                (Kind::Call, _) => {
                    self.builder.add(Kind::Call, Transition { target: at(old.target, 1), ..level_with })?
                }
                (Kind::Return, Some(caller)) if levels == 2 => {
                    let (source, top) = (at(old.source, 1), at(caller, level).into());
                    self.builder.add(Kind::Return, Transition { source, top, ..level_with })?
                }
                (Kind::Return, None) if level == 0 && self.semantics.has_pending_returns() => {
                    owned::reserve(&mut self.pending_returns, 1)
                        .map(|()| self.pending_returns.push(level_with))?
                }
                (Kind::Return, _) => {}
            }
        }
        let mut starts = owned::copied(factor.initial_states(), self.call)?;
        starts.iter_mut().for_each(|state| *state = at(*state, 0));
        Ok(Factor { starts, ends })
    }

    fn link(&mut self, sources: &[State], targets: &[State]) -> Result<()> {
        // A state in the middle keeps the number of epsilon transitions linear.
        let middle = self.builder.add_state()?;
        self.call.tick(sources.len() + targets.len())?;
        sources.iter().try_for_each(|&source| self.builder.add_epsilon(source, middle))?;
        targets.iter().try_for_each(|&target| self.builder.add_epsilon(middle, target))
    }

    fn finish(mut self, initial: &[State], finals: &[State]) -> Result<Automaton> {
        initial.iter().try_for_each(|&state| self.builder.set_initial(state, true))?;
        finals.iter().try_for_each(|&state| self.builder.set_final(state, true))?;
        self.call
            .limits()
            .allow_transitions(self.pending_returns.len().saturating_mul(self.callers.len()))?;
        for &pending in &self.pending_returns {
            self.call.tick(1 + self.callers.len())?;
            let mut tops = self.callers.iter().map(|&caller| caller.into()).chain([StackTop::BOTTOM]);
            tops.try_for_each(|top| self.builder.add(Kind::Return, Transition { top, ..pending }))?;
        }
        let context = self.call.context();
        Ok(self.builder.build(context)?.provider().materialize(self.semantics, context)?.automaton)
    }
}
