//! Providers that the user implements.

use std::cell::RefCell;

use nestrel_base::workspace::{Span, Table, WorkVec};
use nestrel_base::{Call, Context, Result};

use super::{Operator, Parentage, Properties, Provider, RowBuffer, RowCost, Work};
use crate::nwa::{Alphabet, Kind, Letter, StackTop, State, Via};

/// An automaton whose transitions the user works out on demand. It may have infinitely many states.
///
/// The user numbers the states, densely from 0: tables are indexed by these ids, so an id counts against
/// the state limit as if all smaller ones existed. A question that was answered is not asked again.
/// An error stops the operation in progress and reaches its caller unchanged.
pub trait UserAutomaton: Send {
    /// Lists the initial states.
    fn initial_states(&mut self, out: &mut Output<'_, State>) -> Result<()>;

    /// Whether a state is final. It is asked when the state is first listed.
    fn is_final(&mut self, state: State) -> Result<bool>;

    /// Lists the targets of a state's transitions on one letter.
    fn successors(
        &mut self,
        state: State,
        via: Via,
        letter: Letter,
        out: &mut Output<'_, State>,
    ) -> Result<()>;

    /// Lists the letters of one kind on which the state may have a transition, under any stack. A letter
    /// too many is harmless. A subtrahend is never asked this.
    ///
    /// The answer is final: the state gets no transition on a letter that it left out, even one that the
    /// alphabet gains later. The default lists all letters of that kind that `alphabet` has at that moment.
    fn letters(
        &mut self,
        state: State,
        kind: Kind,
        alphabet: &Alphabet,
        out: &mut Output<'_, Letter>,
    ) -> Result<()> {
        let _ = state;
        alphabet.letters_of(kind).try_for_each(|letter| out.push(letter))
    }
}

/// Where a [`UserAutomaton`] lists its answer, in any order and with any repetition.
/// It lives in the provider's workspace, so pushing never touches the heap.
pub struct Output<'a, T>(&'a mut WorkVec<T>);

impl<T: Copy> Output<'_, T> {
    /// Adds one item.
    #[inline]
    pub fn push(&mut self, item: T) -> Result<()> {
        self.0.push(item)
    }

    /// Adds several items.
    pub fn extend_from_slice(&mut self, items: &[T]) -> Result<()> {
        self.0.extend_from_slice(items)
    }
}

impl Provider {
    /// A provider that asks `automaton` and caches its answers. It has the user's state ids.
    pub fn from_user(
        alphabet: &Alphabet,
        automaton: impl UserAutomaton + 'static,
        context: &Context,
    ) -> Result<Self> {
        let automaton: Box<dyn UserAutomaton> = Box::new(automaton);
        Self::lazy(alphabet, &[], Properties::new(RowCost::PerLetter, false), context, |shelf| {
            let workspace = shelf.workspace();
            let asker = Asker {
                automaton,
                states: WorkVec::new(workspace),
                letters: WorkVec::new(workspace),
                known_successors: Table::new(workspace),
                known_letters: Table::new(workspace),
            };
            let finality = RefCell::new(WorkVec::new(workspace));
            Ok(User { alphabet: alphabet.clone(), asker: RefCell::new(asker), finality })
        })
    }
}

struct User {
    alphabet: Alphabet,
    asker: RefCell<Asker>,
    /// `None` for an id that the user has not issued.
    finality: RefCell<WorkVec<Option<bool>>>,
}

/// The user's automaton with its answers so far, so that rows and one-letter queries never ask the same twice.
struct Asker {
    automaton: Box<dyn UserAutomaton>,
    states: WorkVec<State>,
    letters: WorkVec<Letter>,
    known_successors: Table<(State, StackTop, Letter), Span>,
    known_letters: Table<(State, Kind), Span>,
}

impl User {
    fn finality(&self, state: State) -> Option<bool> {
        self.finality.borrow().get(state.index()).copied().flatten()
    }

    /// Makes the states of the last answer distinct and known.
    fn register(&self, asker: &mut Asker, call: &Call) -> Result<()> {
        call.check()?;
        asker.states.sort_distinct_from(0, |&state| state, call)?;
        for &state in asker.states.iter().filter(|&&state| self.finality(state).is_none()) {
            call.limits().allow_states(state.index() + 1)?;
            let is_final = asker.automaton.is_final(state)?;
            *self.finality.borrow_mut().slot(state.index(), None)? = Some(is_final);
            call.check()?;
        }
        Ok(())
    }

    fn letters<'a>(&self, state: State, kind: Kind, work: Work<'a>) -> Result<&'a [Letter]> {
        let asker = &mut *self.asker.borrow_mut();
        if let Some(span) = asker.known_letters.get((state, kind)) {
            return Ok(work.shelf.shelf().get(span));
        }
        asker.letters.clear();
        asker.automaton.letters(state, kind, &self.alphabet, &mut Output(&mut asker.letters))?;
        work.call.check()?;
        asker.letters.sort_distinct_from(0, |&letter| letter, work.call)?;
        asker.letters.iter().try_for_each(|&letter| self.alphabet.require(letter, kind))?;
        let span = work.shelf.put(&asker.letters)?;
        asker.known_letters.add((state, kind), span)?;
        Ok(work.shelf.shelf().get(span))
    }
}

impl Operator for User {
    fn has_state(&self, state: State) -> Result<bool> {
        Ok(self.finality(state).is_some())
    }

    fn is_final(&self, state: State) -> Result<bool> {
        Ok(self.finality(state) == Some(true))
    }

    fn origin(&self, _: State) -> Result<Parentage> {
        Ok(Parentage::default())
    }

    fn initial(&self, out: &mut WorkVec<State>, work: Work) -> Result<()> {
        let asker = &mut *self.asker.borrow_mut();
        asker.states.clear();
        asker.automaton.initial_states(&mut Output(&mut asker.states))?;
        self.register(asker, work.call)?;
        out.extend_from_slice(&asker.states)
    }

    fn row(&self, state: State, via: Via, out: &mut RowBuffer, work: Work) -> Result<()> {
        for &letter in self.letters(state, via.kind(), work)? {
            out.push_with(letter, |targets| self.successors(state, via, letter, targets, work))?;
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
        let asker = &mut *self.asker.borrow_mut();
        let key = (state, via.top(), letter);
        if let Some(span) = asker.known_successors.get(key) {
            return out.extend_from_slice(work.shelf.shelf().get(span));
        }
        // Rows that were handed out cannot grow, and no other query may contradict them.
        let listed = asker.known_letters.get((state, via.kind()));
        if listed.is_some_and(|span| work.shelf.shelf().get(span).binary_search(&letter).is_err()) {
            return Ok(());
        }
        asker.states.clear();
        asker.automaton.successors(state, via, letter, &mut Output(&mut asker.states))?;
        self.register(asker, work.call)?;
        asker.known_successors.add(key, work.shelf.put(&asker.states)?)?;
        out.extend_from_slice(&asker.states)
    }

    fn may_return(&self, state: State, work: Work) -> Result<bool> {
        Ok(!self.letters(state, Kind::Return, work)?.is_empty())
    }
}
