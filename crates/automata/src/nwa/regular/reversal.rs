//! Reversal, in which calls and returns change places.
//!
//! Read backwards, a return comes before the call that it names. So a state of the reversal also holds the caller that
//! its stretch of the word must arrive at.

use nestrel_base::workspace::WorkVec;
use nestrel_base::{Call, Context, Result, sort_by_key};

use crate::nwa::graph::Adjacency;
use crate::nwa::ops::CompoundStates;
use crate::nwa::provider::{Operator, Parentage, Properties, RowBuffer, RowCost, Work};
use crate::nwa::{Alphabet, Automaton, Kind, Letter, Provider, Semantics, StackTop, State, Transition, Via};

impl Automaton {
    /// The finite words of this automaton, read backwards. A pending call becomes a pending return, and the reverse.
    ///
    /// The result has the same alphabet if all letters are internal. Otherwise it has a new one, with the same ids and
    /// names, in which the calls are returns and the returns are calls.
    pub fn reverse(&self, context: &Context) -> Result<Automaton> {
        context.call(|call| {
            let alphabet = mirrored(self.alphabet(), call)?;
            let properties = Properties::new(RowCost::Stored, false);
            let reversal = Provider::lazy(&alphabet, &[&self.provider()], properties, context, |shelf| {
                let entering = |kind| {
                    let all =
                        self.transitions(kind).map(|transition| (transition.target.index(), transition));
                    let mut entering = Adjacency::group_in(shelf.workspace(), self.state_count(), all, call)?;
                    let mut states = 0..self.state_count();
                    states.try_for_each(|state| sort_by_key(entering.of_mut(state), |it| it.letter, call))?;
                    Result::Ok(entering)
                };
                let entering = [entering(Kind::Internal)?, entering(Kind::Call)?, entering(Kind::Return)?];
                Ok(Reversal { original: self.clone(), entering, states: CompoundStates::new(shelf) })
            })?;
            let reversal = if self.names().is_empty() { reversal } else { reversal.keep_names() };
            Ok(reversal.materialize(Semantics::Open, context)?.automaton)
        })
    }
}

fn opposite(kind: Kind) -> Kind {
    match kind {
        Kind::Internal => Kind::Internal,
        Kind::Call => Kind::Return,
        Kind::Return => Kind::Call,
    }
}

fn mirrored(alphabet: &Alphabet, call: &Call) -> Result<Alphabet> {
    if alphabet.letters().all(|(.., kind)| kind == Kind::Internal) {
        return Ok(alphabet.clone());
    }
    let mirror = Alphabet::new();
    for (_, name, kind) in alphabet.letters() {
        call.tick(4)?;
        mirror.intern(name, opposite(kind))?;
    }
    Ok(mirror)
}

/// How the present stretch of the reversed word ends.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stretch {
    /// The stack is empty.
    Bottom,
    /// A return closes it, which is a call from this state in the original.
    From(State),
    /// Nothing closes it: it is before a pending return of the original.
    Pending,
}

struct Reversal {
    original: Automaton,
    /// Indexed by [`Kind`]: the transitions into each state, sorted by letter.
    entering: [Adjacency<Transition>; 3],
    states: CompoundStates<Stretch>,
}

impl Reversal {
    fn intern(&self, state: State, stretch: Stretch, call: &Call) -> Result<State> {
        let is_initial = || self.original.initial_states().binary_search(&state).is_ok();
        self.states.intern(
            (state, stretch),
            call,
            || Ok(!matches!(stretch, Stretch::From(_)) && is_initial()),
        )
    }

    /// Calls `visit` with each letter and target, in the order of the letters.
    fn for_each_move(
        &self,
        state: State,
        via: Via,
        call: &Call,
        mut visit: impl FnMut(Letter, State) -> Result<()>,
    ) -> Result<()> {
        let (state, stretch) = self.states.key(state);
        if let Some(top) = via.top().state() {
            let Stretch::From(caller) = stretch else { return Ok(()) };
            let mut calls = self.original.row(caller, Via::Call).iter().filter(|&(_, entry)| entry == state);
            return calls.try_for_each(|(letter, _)| {
                visit(letter, self.intern(caller, self.states.key(top).1, call)?)
            });
        }
        for transition in self.entering[opposite(via.kind()) as usize].of(state.index()) {
            let next = match (via, transition.top.state(), stretch) {
                (Via::Internal, ..) | (Via::Return(StackTop::BOTTOM), _, Stretch::Bottom) => stretch,
                (Via::Call, Some(caller), _) => Stretch::From(caller),
                (Via::Call, None, Stretch::Bottom | Stretch::Pending) => Stretch::Pending,
                _ => continue,
            };
            visit(transition.letter, self.intern(transition.source, next, call)?)?;
        }
        Ok(())
    }
}

impl Operator for Reversal {
    fn has_state(&self, state: State) -> Result<bool> {
        Ok(self.states.contains(state))
    }

    fn is_final(&self, state: State) -> Result<bool> {
        Ok(self.states.is_final(state))
    }

    fn origin(&self, state: State) -> Result<Parentage> {
        Ok(Parentage { left: Some(self.states.key(state).0), ..Parentage::default() })
    }

    fn initial(&self, out: &mut WorkVec<State>, work: Work) -> Result<()> {
        let mut finals = self.original.states().filter(|&state| self.original.is_final(state));
        finals.try_for_each(|state| out.push(self.intern(state, Stretch::Bottom, work.call)?))
    }

    fn row(&self, state: State, via: Via, out: &mut RowBuffer, work: Work) -> Result<()> {
        self.for_each_move(state, via, work.call, |letter, target| out.push(letter, target))
    }

    fn successors(
        &self,
        state: State,
        via: Via,
        letter: Letter,
        out: &mut WorkVec<State>,
        work: Work,
    ) -> Result<()> {
        self.for_each_move(state, via, work.call, |read, target| {
            out.extend((read == letter).then_some(target))
        })
    }

    fn may_return(&self, state: State, _: Work) -> Result<bool> {
        Ok(!self.entering[Kind::Call as usize].of(self.states.key(state).0.index()).is_empty())
    }
}
