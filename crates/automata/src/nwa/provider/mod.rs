//! The one interface to explicit, lazy and user-defined automata.

mod lazy;
mod naming;
mod operator;
mod queries;
mod user;

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use lazy::Lazy;
use nestrel_base::workspace::{Purpose, ShelfWriter};
use nestrel_base::{Call, Context, Error, ErrorKind, Result};
pub(super) use operator::{Operator, Parentage, Relation, RowBuffer, Work};
pub use queries::{CacheSize, Origin};
pub use user::{Output, UserAutomaton};

use super::row::Moves;
use super::{Alphabet, Automaton, Letter, Row, State, Via};

/// An automaton that answers queries: an explicit one, a lazy operator, or a user's own.
///
/// A provider keeps its operands alive and numbers its own states. Ids and borrowed ranges stay valid
/// across later queries and failures. Clones share one cache.
///
/// A lazy provider, with the operands under it, serves one thread at a time; a second thread gets
/// [`ErrorKind::Busy`]. Between calls it may move to another thread.
#[derive(Clone)]
pub struct Provider {
    source: Source,
    alphabet: Alphabet,
    properties: Properties,
    /// Replaces the source's initial states, so that several providers can share one cache.
    start: Option<Arc<Vec<State>>>,
    /// The user's promise that each final state accepts every continuation. No operator inherits it.
    has_final_traps: bool,
    /// Whether copies name their states. Every operator inherits it.
    keeps_names: bool,
}

#[derive(Clone)]
enum Source {
    Explicit(Automaton),
    Lazy(Arc<Lazy>),
}

/// What operators know about a provider without querying it.
#[derive(Clone, Copy)]
pub(super) struct Properties {
    pub(super) row_cost: RowCost,
    /// Whether it is known or assumed to be deterministic. An assumption can be wrong, so whoever relies on
    /// this checks each answer, and fails on a choice.
    pub(super) deterministic: bool,
    /// How many lazy providers are stacked here, this one included.
    depth: usize,
}

/// What it costs to list a whole row. A product lists the rows of its cheaper operand, and asks the other
/// about those letters only.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RowCost {
    /// A look-up, or work in proportion to an operand's stored row.
    Stored,
    /// A computation for each enabled letter.
    PerLetter,
    /// A computation for each letter of the alphabet.
    WholeAlphabet,
}

impl Properties {
    pub(super) fn new(row_cost: RowCost, deterministic: bool) -> Self {
        Self { row_cost, deterministic, depth: 0 }
    }
}

impl Provider {
    /// How deeply lazy operators can be stacked. Queries recurse through them, and this depth fits a
    /// 256 KiB stack. A complement or difference of a nondeterministic operand counts twice for it.
    pub const MAX_DEPTH: usize = 128;

    pub(super) fn explicit(automaton: Automaton) -> Self {
        let alphabet = automaton.alphabet().clone();
        Self {
            source: Source::Explicit(automaton),
            alphabet,
            properties: Properties::new(RowCost::Stored, false),
            start: None,
            has_final_traps: false,
            keeps_names: false,
        }
    }

    /// A provider around the operator that `make` builds in a workspace of its own.
    pub(super) fn lazy<O: Operator>(
        alphabet: &Alphabet,
        operands: &[&Provider],
        properties: Properties,
        context: &Context,
        make: impl FnOnce(&ShelfWriter) -> Result<O>,
    ) -> Result<Self> {
        let depth = Self::depth_above(operands)?;
        let shelf = ShelfWriter::new(context.workspace(Purpose::Provider)?);
        let lazy = Lazy::new(make(&shelf)?, operands.iter().copied().cloned().collect(), shelf);
        Ok(Self {
            source: Source::Lazy(Arc::new(lazy)),
            alphabet: alphabet.clone(),
            properties: Properties { depth, ..properties },
            start: None,
            has_final_traps: false,
            keeps_names: operands.iter().any(|operand| operand.keeps_names),
        })
    }

    fn depth_above(operands: &[&Provider]) -> Result<usize> {
        let depth = 1 + operands.iter().map(|operand| operand.properties.depth).max().unwrap_or(0);
        if depth > Self::MAX_DEPTH {
            let message =
                format!("lazy operators nest at most {} deep; materialise an operand", Self::MAX_DEPTH);
            return Err(Error::new(ErrorKind::InputLimit, message));
        }
        Ok(depth)
    }

    /// A provider with the same cache and one more operand. `extend` adds that to the operator, and returns
    /// the new initial states.
    pub(super) fn extended<O: Operator>(
        &self,
        operand: &Provider,
        extend: impl FnOnce(&O) -> Result<Vec<State>>,
    ) -> Result<Self> {
        let properties = Properties {
            depth: self.properties.depth.max(Self::depth_above(&[operand])?),
            ..self.properties
        };
        let (start, keeps_names) =
            (Some(Arc::new(self.with_operator(extend)?)), self.keeps_names || operand.keeps_names);
        Ok(Self { properties, start, keeps_names, ..self.clone() })
    }

    /// Lends out the operator of a provider that was made around an `O`.
    pub(super) fn with_operator<O: Operator, T>(&self, work: impl FnOnce(&O) -> Result<T>) -> Result<T> {
        self.as_lazy().expect("the provider has an operator").with_operator(work)
    }

    /// Whether this provider was made around an `O`.
    pub(super) fn has_operator<O: Operator>(&self) -> Result<bool> {
        self.as_lazy().map_or(Ok(false), |lazy| lazy.inspect(|operator| (operator as &dyn Any).is::<O>()))
    }

    /// The minuend, if this is a difference of finite words.
    pub(super) fn minuend(&self) -> Result<Option<Provider>> {
        self.as_lazy().map_or(Ok(None), |lazy| lazy.inspect(|operator| operator.minuend().cloned()))
    }

    /// The operands, if this is an intersection of finite words.
    pub(super) fn intersected(&self) -> Result<Option<&[Provider; 2]>> {
        let Some(lazy) = self.as_lazy() else { return Ok(None) };
        Ok(lazy
            .inspect(|operator| operator.is_intersection())?
            .then(|| lazy.operands.first_chunk())
            .flatten())
    }

    /// An explicit automaton whose transitions those of this provider follow, and the state there that `state` follows.
    #[inline]
    pub(super) fn skeleton(&self, mut state: State) -> Result<Option<(&Automaton, State)>> {
        let mut provider = self;
        while let Some(lazy) = provider.as_lazy() {
            let Some(followed) = lazy.inspect(|operator| operator.followed(state))? else { return Ok(None) };
            (provider, state) = (&lazy.operands[0], followed);
        }
        Ok(provider.as_explicit().map(|automaton| (automaton, state)))
    }

    /// Whether this provider, or the first operand under it, is an explicit automaton that outgrows the processor's cache.
    pub(super) fn is_large(&self) -> bool {
        match &self.source {
            Source::Explicit(automaton) => automaton.state_count() >= 1 << 16,
            Source::Lazy(lazy) => lazy.operands.first().is_some_and(Self::is_large),
        }
    }

    /// The alphabet that the letters belong to. An operator has that of its first operand.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// The same provider, with the promise that it has no choice. Complement and difference then add a
    /// sink and skip determinisation; if they do meet a choice, the query fails with
    /// [`ErrorKind::NotDeterministic`].
    pub fn assume_deterministic(&self) -> Self {
        Self { properties: Properties { deterministic: true, ..self.properties }, ..self.clone() }
    }

    /// The same provider, with the promise that its final states are traps: each accepts every continuation.
    ///
    /// As a subtrahend of a difference or an inclusion, it is then asked nothing about a final state, and the word is
    /// followed no further. Nothing checks the promise. If it is false, the words that have an accepted prefix are
    /// subtracted all the same.
    pub fn assume_final_traps(&self) -> Self {
        Self { has_final_traps: true, ..self.clone() }
    }

    pub(super) fn has_final_traps(&self) -> bool {
        self.has_final_traps
    }

    /// Runs a public operation, during which no other thread can use this provider or one under it.
    pub(super) fn call<T>(&self, context: &Context, operation: impl FnOnce(&Call) -> Result<T>) -> Result<T> {
        context.call(|call| {
            let mut guards = Vec::new();
            let mut next = self.as_lazy();
            let mut waiting = Vec::new();
            while let Some(lazy) = next {
                if !lazy.is_held_here() {
                    guards.push(lazy.lock()?);
                    waiting.extend(lazy.operands.iter().filter_map(Self::as_lazy));
                }
                next = waiting.pop();
            }
            operation(call)
        })
    }

    /// Whether an operation on this thread is using this provider.
    pub(super) fn is_held_here(&self) -> bool {
        self.as_lazy().is_some_and(Lazy::is_held_here)
    }

    fn as_lazy(&self) -> Option<&Lazy> {
        match &self.source {
            Source::Explicit(_) => None,
            Source::Lazy(lazy) => Some(lazy),
        }
    }

    pub(super) fn as_explicit(&self) -> Option<&Automaton> {
        match &self.source {
            Source::Explicit(automaton) => Some(automaton),
            Source::Lazy(_) => None,
        }
    }

    pub(super) fn properties(&self) -> Properties {
        self.properties
    }

    /// Whether operators may treat this provider as deterministic.
    pub(super) fn counts_as_deterministic(&self, call: &Call) -> Result<bool> {
        match &self.source {
            Source::Explicit(automaton) if !self.properties.deterministic => Ok(!automaton.has_choice(call)?),
            _ => Ok(self.properties.deterministic),
        }
    }

    // The rest are the queries for use inside the engine, which trust their ids.

    pub(super) fn has_state(&self, state: State) -> Result<bool> {
        match &self.source {
            Source::Explicit(automaton) => Ok(state.index() < automaton.state_count()),
            Source::Lazy(lazy) => lazy.has_state(state),
        }
    }

    #[inline]
    pub(super) fn accepts_in(&self, state: State) -> Result<bool> {
        match &self.source {
            Source::Explicit(automaton) => Ok(automaton.is_final(state)),
            Source::Lazy(lazy) => lazy.is_final(state),
        }
    }

    pub(super) fn origin_of(&self, state: State) -> Result<Origin<'_>> {
        self.as_lazy().map_or(Ok(Origin::default()), |lazy| lazy.origin(state))
    }

    pub(super) fn initial(&self, call: &Call) -> Result<&[State]> {
        match (&self.start, &self.source) {
            (Some(start), _) => Ok(start),
            (None, Source::Explicit(automaton)) => Ok(automaton.initial_states()),
            (None, Source::Lazy(lazy)) => lazy.initial(call),
        }
    }

    #[inline(always)]
    pub(super) fn moves(&self, state: State, call: &Call) -> Result<Moves<'_>> {
        match &self.source {
            Source::Explicit(automaton) => Ok(automaton.moves(state)),
            Source::Lazy(lazy) => lazy.moves(state, call),
        }
    }

    #[inline]
    pub(super) fn may_return(&self, state: State, call: &Call) -> Result<bool> {
        match &self.source {
            Source::Explicit(automaton) => Ok(automaton.has_returns(state)),
            Source::Lazy(lazy) => lazy.may_return(state, call),
        }
    }

    #[inline(always)]
    pub(super) fn row(&self, state: State, via: Via, call: &Call) -> Result<Row<'_>> {
        match &self.source {
            Source::Explicit(automaton) => Ok(automaton.row(state, via)),
            Source::Lazy(lazy) => lazy.row(state, via, call),
        }
    }

    #[inline(always)]
    pub(super) fn targets(&self, state: State, via: Via, letter: Letter, call: &Call) -> Result<&[State]> {
        match &self.source {
            Source::Explicit(automaton) => Ok(automaton.row(state, via).successors(letter)),
            Source::Lazy(lazy) => lazy.successors(state, via, letter, call),
        }
    }
}

impl fmt::Debug for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.source {
            Source::Explicit(automaton) => f.debug_tuple("Provider").field(automaton).finish(),
            Source::Lazy(_) => {
                f.debug_struct("Provider").field("depth", &self.properties.depth).finish_non_exhaustive()
            }
        }
    }
}
