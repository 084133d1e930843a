//! Explicit automata.

mod builder;
mod epsilon;
mod names;
mod rows;

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use builder::Builder;
pub(super) use names::Names;
use nestrel_base::{Call, Error, ErrorKind, Result, owned};
pub(super) use rows::Rows;

use super::row::Moves;
use super::{Alphabet, Kind, Letter, Provider, Row, StackTop, State, Transition, Via};

/// An explicit automaton that can no longer change. A [`Builder`] makes one.
///
/// Clones share the data, and threads may share an automaton. Operations that also suit lazy automata are
/// on its [`provider`](Self::provider); those that reduce it are here.
#[derive(Clone)]
pub struct Automaton(Arc<Frozen>, Option<Classes>);

/// For each state, its class in the user's partition.
type Classes = Arc<Vec<u32>>;

struct Frozen {
    parts: Parts,
    has_choice: OnceLock<bool>,
}

pub(super) struct Parts {
    pub(super) alphabet: Alphabet,
    /// Sorted.
    pub(super) initial: Vec<State>,
    pub(super) is_final: Vec<bool>,
    /// Indexed by [`Kind`].
    pub(super) rows: [Rows; 3],
    pub(super) names: Names,
}

impl Automaton {
    pub(super) fn from_parts(mut parts: Parts, call: &Call) -> Result<Self> {
        parts.rows.iter_mut().for_each(Rows::compact);
        let automaton = Self(Arc::new(Frozen { parts, has_choice: OnceLock::new() }), None);
        call.limits().allow_states(automaton.state_count())?;
        call.limits().allow_transitions(automaton.transition_count())?;
        Ok(automaton)
    }

    /// This automaton behind the interface that all operations take. It has the same state ids.
    pub fn provider(&self) -> Provider {
        Provider::explicit(self.clone())
    }

    /// The alphabet that the letters belong to.
    pub fn alphabet(&self) -> &Alphabet {
        &self.0.parts.alphabet
    }

    /// How many states there are, reachable or not.
    #[inline]
    pub fn state_count(&self) -> usize {
        self.0.parts.is_final.len()
    }

    /// How many transitions there are, of all kinds.
    pub fn transition_count(&self) -> usize {
        self.0.parts.rows.iter().map(Rows::len).sum()
    }

    /// All states.
    pub fn states(&self) -> impl ExactSizeIterator<Item = State> + Clone + use<> {
        (0..self.state_count() as u32).map(State)
    }

    /// The initial states, in rising order.
    pub fn initial_states(&self) -> &[State] {
        &self.0.parts.initial
    }

    /// Whether `state` is one of the final states.
    #[inline]
    pub fn is_final(&self, state: State) -> bool {
        self.0.parts.is_final.get(state.index()) == Some(&true)
    }

    /// The name of a state, if it has one. Pruning and reducing keep names.
    pub fn state_name(&self, state: State) -> Option<&str> {
        self.0.parts.names.get(state)
    }

    /// The same automaton with a partition of its states: `classes` has any number for each.
    ///
    /// No reducer merges states of two classes, and a word leads to the same classes afterwards as before, unless the
    /// reducer drops them as dead ends. Reducing and pruning keep the classes; a [`Builder`] and the operators do not.
    pub fn with_classes(&self, classes: &[u32]) -> Result<Automaton> {
        if classes.len() != self.state_count() {
            let message =
                format!("there are {} states, and {} have a class", self.state_count(), classes.len());
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        let mut copy = owned::with_capacity(classes.len())?;
        copy.extend_from_slice(classes);
        Ok(Self(self.0.clone(), Some(Arc::new(copy))))
    }

    /// The class of each state, if the states are [partitioned](Self::with_classes).
    pub fn classes(&self) -> Option<&[u32]> {
        self.1.as_ref().map(|classes| &classes[..])
    }

    /// This automaton with the classes that `origins`, one for each of its states, have in `original`.
    pub(super) fn with_classes_of(
        self,
        original: &Automaton,
        mut origins: impl Iterator<Item = State>,
        call: &Call,
    ) -> Result<Self> {
        let Some(theirs) = original.classes() else { return Ok(self) };
        let mut classes = owned::with_capacity(self.state_count())?;
        origins.try_for_each(|origin| call.tick(1).map(|()| classes.push(theirs[origin.index()])))?;
        Ok(Self(self.0, Some(Arc::new(classes))))
    }

    /// The transitions of all kinds.
    pub(crate) fn all_transitions(&self) -> impl Iterator<Item = Transition> + Clone {
        self.0.parts.rows.iter().flat_map(Rows::iter)
    }

    /// The transitions of one kind, ordered by source, hierarchical predecessor and letter.
    pub fn transitions(&self, kind: Kind) -> impl Iterator<Item = Transition> + Clone {
        self.rows(kind).iter()
    }

    pub(super) fn names(&self) -> &Names {
        &self.0.parts.names
    }

    #[inline]
    pub(super) fn rows(&self, kind: Kind) -> &Rows {
        &self.0.parts.rows[kind as usize]
    }

    #[inline(always)]
    fn range(&self, state: State, via: Via) -> Range<usize> {
        match via {
            Via::Return(top) => self.rows(Kind::Return).range_under(state, top),
            _ => self.rows(via.kind()).range(state),
        }
    }

    #[inline(always)]
    pub(super) fn row(&self, state: State, via: Via) -> Row<'_> {
        self.rows(via.kind()).row(self.range(state, via))
    }

    #[inline]
    pub(super) fn has_returns(&self, state: State) -> bool {
        !self.rows(Kind::Return).range(state).is_empty()
    }

    pub(super) fn has_pending_returns(&self) -> bool {
        self.rows(Kind::Return).len() > 0
            && self.states().any(|state| !self.row(state, Via::Return(StackTop::BOTTOM)).is_empty())
    }

    #[inline(always)]
    pub(super) fn moves(&self, state: State) -> Moves<'_> {
        Moves {
            internal: self.row(state, Via::Internal),
            calls: self.row(state, Via::Call),
            may_return: self.has_returns(state),
        }
    }

    pub(super) fn enabled_letters(&self, state: State, via: Via, call: &Call) -> Result<&[Letter]> {
        self.rows(via.kind()).distinct_letters(self.range(state, via), call)
    }

    /// Whether there is a choice anywhere, reachable or not.
    pub(super) fn has_choice(&self, call: &Call) -> Result<bool> {
        if let Some(&known) = self.0.has_choice.get() {
            return Ok(known);
        }
        let mut found = self.initial_states().len() > 1;
        for rows in &self.0.parts.rows {
            found = found || rows.has_choice(call)?;
        }
        Ok(*self.0.has_choice.get_or_init(|| found))
    }
}

impl fmt::Debug for Automaton {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Automaton")
            .field("states", &self.state_count())
            .field("transitions", &self.transition_count())
            .finish_non_exhaustive()
    }
}

#[cold]
pub(super) fn unknown_state(state: State) -> Error {
    Error::new(ErrorKind::InvalidId, format!("there is no state {}", state.0))
}
