//! The public queries of a provider, which check their ids.

use nestrel_base::{Context, Result};

use super::{Provider, Source};
use crate::nwa::automaton::unknown_state;
use crate::nwa::{Letter, Pair, Row, State, Via};

/// What a state of a lazy operator stands for in its operands.
///
/// | operator | filled in |
/// |---|---|
/// | intersections | `left` and `right` |
/// | union | `left` or `right` |
/// | totalisation, a pruned view | `left` |
/// | determinisation | `relation` |
/// | complement | `relation`, or `left` for a deterministic operand |
/// | difference | `left`, with `relation`, or with `right` for a deterministic subtrahend |
///
/// A sink stands for nothing, and so does a state of an explicit or user-defined automaton.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origin<'a> {
    /// The state of the first operand.
    pub left: Option<State>,
    /// The state of the second operand.
    pub right: Option<State>,
    /// The sorted pairs of the operand that was determinised.
    pub relation: &'a [Pair],
}

/// How much of a lazy provider has been worked out. Its operands have caches of their own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheSize {
    /// The states about whose transitions it has been asked.
    pub states: usize,
    /// The transitions in its answers. One that was asked for by its letter and again with its row counts twice.
    pub transitions: usize,
}

impl Provider {
    /// The states and transitions that this provider has cached. An explicit automaton caches none.
    pub fn cache_size(&self, context: &Context) -> Result<CacheSize> {
        context.call(|call| self.as_lazy().map_or(Ok(CacheSize::default()), |lazy| lazy.cache_size(call)))
    }

    /// The initial states.
    pub fn initial_states(&self, context: &Context) -> Result<&[State]> {
        context.call(|call| self.initial(call))
    }

    /// Whether a state is final.
    pub fn is_final(&self, state: State) -> Result<bool> {
        self.require_state(state)?;
        self.accepts_in(state)
    }

    /// What a state stands for in the operands. A callback may ask this of the providers in use.
    pub fn origin(&self, state: State) -> Result<Origin<'_>> {
        self.require_state(state)?;
        self.origin_of(state)
    }

    /// All transitions of one sort that leave a state.
    pub fn transitions(&self, state: State, via: Via, context: &Context) -> Result<Row<'_>> {
        self.require_query(state, via)?;
        context.call(|call| self.row(state, via, call))
    }

    /// The letters on which a state has a transition of one sort, in rising order.
    pub fn enabled_letters(&self, state: State, via: Via, context: &Context) -> Result<&[Letter]> {
        self.require_query(state, via)?;
        context.call(|call| match &self.source {
            Source::Explicit(automaton) => automaton.enabled_letters(state, via, call),
            Source::Lazy(lazy) => lazy.enabled_letters(state, via, call),
        })
    }

    /// The targets of a state's transitions on one letter, whose kind must suit `via`.
    pub fn successors(&self, state: State, via: Via, letter: Letter, context: &Context) -> Result<&[State]> {
        self.require_query(state, via)?;
        self.alphabet.require(letter, via.kind())?;
        context.call(|call| self.targets(state, via, letter, call))
    }

    fn require_query(&self, state: State, via: Via) -> Result<()> {
        self.require_state(state)?;
        via.top().state().map_or(Ok(()), |caller| self.require_state(caller))
    }

    pub(in crate::nwa) fn require_state(&self, state: State) -> Result<()> {
        if self.has_state(state)? { Ok(()) } else { Err(unknown_state(state)) }
    }
}
