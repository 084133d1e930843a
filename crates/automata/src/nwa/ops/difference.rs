//! Difference: the minuend, run in step with a deterministic subtrahend.
//!
//! The subtrahend is asked only about the letters that the minuend takes, and not at all once it has died.

use nestrel_base::workspace::WorkVec;
use nestrel_base::{Call, Context, Error, ErrorKind, Result};

use super::TrapCertificate;
use super::compound::CompoundStates;
use super::powerset::TRAPPED;
use super::total::sole;
use crate::nwa::provider::{Operator, Parentage, Properties, Relation, RowBuffer, Work};
use crate::nwa::{Letter, Provider, StackTop, State, Via};

impl Provider {
    /// The finite words that this provider accepts and `subtrahend` rejects.
    pub fn difference(&self, subtrahend: &Provider, context: &Context) -> Result<Provider> {
        context.call(|call| self.subtract(subtrahend, call))
    }

    /// The difference with the final-is-trap shortcut: it does not follow a word once the certified
    /// subtrahend is sure to accept all its extensions.
    ///
    /// The result is over the words that the certificate covers. Unless that was made for open words, it has
    /// no pending returns. If the alphabet has grown since, the traps no longer hold and this is the plain
    /// difference; if it grows later and the minuend offers a new letter, the query fails with
    /// [`ErrorKind::Stale`].
    pub fn difference_with_traps(
        &self,
        certificate: &TrapCertificate,
        context: &Context,
    ) -> Result<Provider> {
        context.call(|call| {
            let subtrahend = certificate.provider().over(self.alphabet(), call)?;
            let traps = Some(certificate).filter(|certificate| certificate.is_current());
            let scope = Scope {
                is_determinized: true,
                has_pending_returns: certificate.covers_pending_returns(),
                has_final_traps: certificate.provider().has_final_traps(),
                certified_letters: traps.map(|_| self.alphabet().len()),
            };
            self.subtract_deterministic(subtrahend.powerset(traps, call)?, scope, call)
        })
    }

    pub(in crate::nwa) fn subtract(&self, subtrahend: &Provider, call: &Call) -> Result<Provider> {
        let is_determinized = !subtrahend.counts_as_deterministic(call)?;
        let aligned = subtrahend.over(self.alphabet(), call)?;
        let right = if is_determinized { aligned.powerset(None, call)? } else { aligned };
        let has_final_traps = subtrahend.has_final_traps();
        let scope =
            Scope { is_determinized, has_pending_returns: true, has_final_traps, certified_letters: None };
        self.subtract_deterministic(right, scope, call)
    }

    fn subtract_deterministic(&self, right: Provider, scope: Scope, call: &Call) -> Result<Provider> {
        let properties = Properties::new(self.properties().row_cost, self.properties().deterministic);
        Provider::lazy(self.alphabet(), &[self, &right], properties, call.context(), |shelf| {
            Ok(Difference {
                left: self.clone(),
                right: right.clone(),
                scope,
                states: CompoundStates::new(shelf),
            })
        })
    }
}

#[derive(Clone, Copy)]
struct Scope {
    is_determinized: bool,
    has_pending_returns: bool,
    /// Whether the user has promised that the subtrahend's final states are traps.
    has_final_traps: bool,
    /// The size of the alphabet for which the traps were certified, or `None` if no traps are used.
    certified_letters: Option<usize>,
}

struct Difference {
    left: Provider,
    right: Provider,
    scope: Scope,
    /// The right state is `NONE` once the subtrahend has died.
    states: CompoundStates<State>,
}

/// A query, as the operands see it.
struct Query {
    left: (State, Via),
    right: Option<(State, Via)>,
}

impl Difference {
    #[inline(always)]
    fn query(&self, state: State, via: Via) -> Option<Query> {
        if via == Via::Return(StackTop::BOTTOM) && !self.scope.has_pending_returns {
            return None;
        }
        let (left, right) = self.states.key(state);
        let left_via = via.project(|caller| Some(self.states.key(caller).0))?;
        let right_via = via.project(|caller| self.states.key(caller).1.if_some());
        Some(Query { left: (left, left_via), right: right.if_some().zip(right_via) })
    }

    #[inline(always)]
    fn follow(
        &self,
        query: &Query,
        letter: Letter,
        lefts: &[State],
        out: &mut WorkVec<State>,
        call: &Call,
    ) -> Result<()> {
        if self.scope.certified_letters.is_some_and(|count| letter.index() >= count) {
            return Err(uncertified_letter());
        }
        let right = match query.right {
            Some((state, via)) => sole(self.right.targets(state, via, letter, call)?)?,
            None => None,
        };
        self.pair_up(lefts, right, out, call)
    }

    #[inline(always)]
    fn pair_up(
        &self,
        lefts: &[State],
        right: Option<State>,
        out: &mut WorkVec<State>,
        call: &Call,
    ) -> Result<()> {
        let right_accepts = || right.map_or(Ok(false), |right| self.right.accepts_in(right));
        if (self.scope.certified_letters.is_some() && right == Some(TRAPPED))
            || (self.scope.has_final_traps && right_accepts()?)
        {
            return Ok(());
        }
        for &left in lefts {
            let is_final = || Ok(self.left.accepts_in(left)? && !right_accepts()?);
            out.push(self.states.intern((left, right.unwrap_or(State::NONE)), call, is_final)?)?;
        }
        Ok(())
    }
}

#[cold]
fn uncertified_letter() -> Error {
    Error::new(
        ErrorKind::Stale,
        "the minuend offers a letter that is newer than the subtrahend's trap certificate",
    )
}

impl Operator for Difference {
    fn has_state(&self, state: State) -> Result<bool> {
        Ok(self.states.contains(state))
    }

    fn is_final(&self, state: State) -> Result<bool> {
        Ok(self.states.is_final(state))
    }

    fn origin(&self, state: State) -> Result<Parentage> {
        let (left, right) = self.states.key(state);
        Ok(match right.if_some() {
            Some(right) if self.scope.is_determinized => {
                Parentage { left: Some(left), right: None, relation: Relation::OfLastOperand(right) }
            }
            right => Parentage { left: Some(left), right, relation: Relation::None },
        })
    }

    fn initial(&self, out: &mut WorkVec<State>, Work { call, .. }: Work) -> Result<()> {
        self.pair_up(self.left.initial(call)?, sole(self.right.initial(call)?)?, out, call)
    }

    fn row(&self, state: State, via: Via, out: &mut RowBuffer, Work { call, .. }: Work) -> Result<()> {
        let Some(query) = self.query(state, via) else { return Ok(()) };
        for (letter, lefts) in self.left.row(query.left.0, query.left.1, call)?.by_letter() {
            out.push_with(letter, |out| self.follow(&query, letter, lefts, out, call))?;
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
        let Some(query) = self.query(state, via) else { return Ok(()) };
        let lefts = self.left.targets(query.left.0, query.left.1, letter, work.call)?;
        if lefts.is_empty() { Ok(()) } else { self.follow(&query, letter, lefts, out, work.call) }
    }

    fn may_return(&self, state: State, work: Work) -> Result<bool> {
        self.left.may_return(self.states.key(state).0, work.call)
    }

    fn followed(&self, state: State) -> Option<State> {
        Some(self.states.key(state).0)
    }

    fn minuend(&self) -> Option<&Provider> {
        Some(&self.left)
    }
}
