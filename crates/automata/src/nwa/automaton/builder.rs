//! Making and editing explicit automata.

use std::fmt;

use nestrel_base::{Context, Error, ErrorKind, Result, owned};

use super::{Automaton, Names, Parts, Rows, unknown_state};
use crate::nwa::{Alphabet, Kind, Letter, StackTop, State, Transition};

/// An automaton under construction. A failed edit changes nothing, and repeated transitions count once.
#[derive(Clone)]
pub struct Builder {
    alphabet: Alphabet,
    pub(super) is_initial: Vec<bool>,
    pub(super) is_final: Vec<bool>,
    /// Indexed by [`Kind`].
    pub(super) transitions: [Vec<Transition>; 3],
    /// Sources and targets.
    pub(super) epsilon: Vec<(State, State)>,
    pub(super) names: Names,
}

impl Builder {
    /// An automaton with no states.
    pub fn new(alphabet: &Alphabet) -> Self {
        Self {
            alphabet: alphabet.clone(),
            is_initial: Vec::new(),
            is_final: Vec::new(),
            transitions: Default::default(),
            epsilon: Vec::new(),
            names: Names::default(),
        }
    }

    /// A copy of `automaton` that can be edited.
    pub fn from_automaton(automaton: &Automaton) -> Result<Self> {
        let mut builder = Self::new(automaton.alphabet());
        builder.copy_states(automaton)?;
        for (copy, rows) in builder.transitions.iter_mut().zip(&automaton.0.parts.rows) {
            owned::reserve(copy, rows.len())?;
            copy.extend(rows.iter());
        }
        Ok(builder)
    }

    /// The alphabet that the letters belong to.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// How many states there are so far.
    pub fn state_count(&self) -> usize {
        self.is_final.len()
    }

    /// Adds a state that is neither initial nor final.
    pub fn add_state(&mut self) -> Result<State> {
        self.add_states(1)
    }

    /// Adds `count` states with consecutive ids, and returns the first id.
    pub fn add_states(&mut self, count: usize) -> Result<State> {
        let first = self.state_count();
        if count > i32::MAX as usize - first {
            return Err(Error::new(ErrorKind::InputLimit, "an automaton holds fewer than 2^31 states"));
        }
        owned::reserve(&mut self.is_initial, count)?;
        owned::reserve(&mut self.is_final, count)?;
        self.is_initial.resize(first + count, false);
        self.is_final.resize(first + count, false);
        Ok(State(first as u32))
    }

    /// Adds a state with a name for printing. Names need not be distinct.
    pub fn add_named_state(&mut self, name: &str) -> Result<State> {
        let state = self.add_state()?;
        self.names.append(state, name).inspect_err(|_| {
            self.is_initial.pop();
            self.is_final.pop();
        })?;
        Ok(state)
    }

    /// Adds a state with the name of a state of `automaton`, if that has one.
    pub(crate) fn add_state_like(&mut self, automaton: &Automaton, state: State) -> Result<State> {
        match automaton.state_name(state) {
            Some(name) => self.add_named_state(name),
            None => self.add_state(),
        }
    }

    /// Adds the states of `automaton` to a builder that has none: with their names, and initial or final as they are.
    pub(crate) fn copy_states(&mut self, automaton: &Automaton) -> Result<()> {
        self.add_states(automaton.state_count())?;
        self.is_final.copy_from_slice(&automaton.0.parts.is_final);
        self.names = automaton.names().clone();
        automaton.initial_states().iter().try_for_each(|&state| self.set_initial(state, true))
    }

    /// Says whether a state is initial.
    pub fn set_initial(&mut self, state: State, is_initial: bool) -> Result<()> {
        self.require(state)?;
        self.is_initial[state.index()] = is_initial;
        Ok(())
    }

    /// Says whether a state is final.
    pub fn set_final(&mut self, state: State, is_final: bool) -> Result<()> {
        self.require(state)?;
        self.is_final[state.index()] = is_final;
        Ok(())
    }

    /// Adds a transition on an internal letter.
    #[inline]
    pub fn add_internal(&mut self, source: State, letter: Letter, target: State) -> Result<()> {
        self.add(Kind::Internal, Transition::new(source, letter, target))
    }

    /// Adds a transition on a call letter. It pushes `source`.
    #[inline]
    pub fn add_call(&mut self, source: State, letter: Letter, target: State) -> Result<()> {
        self.add(Kind::Call, Transition::new(source, letter, target))
    }

    /// Adds a transition on a return letter, taken when `top` is the caller or, for `BOTTOM`, there is none.
    #[inline]
    pub fn add_return(
        &mut self,
        source: State,
        top: impl Into<StackTop>,
        letter: Letter,
        target: State,
    ) -> Result<()> {
        self.add(Kind::Return, Transition { source, top: top.into(), letter, target })
    }

    /// Adds an epsilon transition, which reads no letter and leaves the stack alone. A call after it pushes `target`.
    ///
    /// [`build`](Self::build) replaces these by transitions on letters, for the same finite and infinite words. All states
    /// keep their ids. One that they lead to through a final state may get a final copy, with a higher id.
    pub fn add_epsilon(&mut self, source: State, target: State) -> Result<()> {
        self.require(source)?;
        self.require(target)?;
        owned::reserve(&mut self.epsilon, 1).map(|()| self.epsilon.push((source, target)))
    }

    /// Adds transitions of any kinds: all of them or, after an error, none.
    pub fn add_transitions(&mut self, transitions: &[Transition]) -> Result<()> {
        let lengths = self.transitions.each_ref().map(Vec::len);
        let added = transitions.iter().try_for_each(|&next| self.add(self.alphabet.kind(next.letter)?, next));
        if added.is_err() {
            self.transitions.iter_mut().zip(lengths).for_each(|(list, length)| list.truncate(length));
        }
        added
    }

    /// The automaton as it is now. Later edits do not reach it.
    pub fn build(&self, context: &Context) -> Result<Automaton> {
        context.call(|call| {
            if !self.epsilon.is_empty() {
                return self.without_epsilon(call)?.build(context);
            }
            let states = self.state_count();
            call.limits().allow_states(states)?;
            let rows = |kind| {
                Rows::from_unsorted(states, kind, self.transitions[kind as usize].iter().copied(), call)
            };
            let mut initial = owned::with_capacity(self.is_initial.iter().filter(|&&is| is).count())?;
            initial.extend((0..states as u32).map(State).filter(|state| self.is_initial[state.index()]));
            let parts = Parts {
                alphabet: self.alphabet.clone(),
                initial,
                is_final: owned::copied(&self.is_final, call)?,
                rows: [rows(Kind::Internal)?, rows(Kind::Call)?, rows(Kind::Return)?],
                names: self.names.clone(),
            };
            Automaton::from_parts(parts, call)
        })
    }

    #[inline]
    pub(crate) fn add(&mut self, kind: Kind, transition: Transition) -> Result<()> {
        self.alphabet.require(transition.letter, kind)?;
        self.require(transition.source)?;
        self.require(transition.target)?;
        if let Some(caller) = transition.top.state() {
            if kind != Kind::Return {
                let message = "only a return has a hierarchical predecessor; other transitions take BOTTOM";
                return Err(Error::new(ErrorKind::InvalidArgument, message));
            }
            self.require(caller)?;
        }
        let list = &mut self.transitions[kind as usize];
        owned::reserve(list, 1)?;
        list.push(transition);
        Ok(())
    }

    #[inline]
    fn require(&self, state: State) -> Result<()> {
        if state.index() < self.state_count() { Ok(()) } else { Err(unknown_state(state)) }
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("states", &self.state_count()).finish_non_exhaustive()
    }
}
