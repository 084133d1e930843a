//! A part of a provider, and its copy as an explicit automaton.

use nestrel_base::workspace::WorkVec;
use nestrel_base::{Call, Result, owned, sort_by_key};

use crate::nwa::automaton::{Parts, Rows};
use crate::nwa::{Automaton, Kind, Provider, State, Transition};

/// An explicit copy of a part of a provider.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Materialized {
    /// The copy.
    pub automaton: Automaton,
    /// For each of its states, the provider's state. They are in rising order.
    pub origins: Vec<State>,
}

/// Some states, the internal transitions and calls between them, and some of the returns between them.
pub(in crate::nwa) struct Mask {
    /// For each state, whether it is kept. States beyond the end are not.
    pub(in crate::nwa) keeps: WorkVec<bool>,
    /// The returns that are kept, in any order and with repetitions.
    pub(in crate::nwa) returns: WorkVec<Transition>,
}

/// A [`Mask`] that outlives its call.
#[derive(Debug)]
pub(in crate::nwa) struct StoredMask {
    keeps: Vec<bool>,
    /// Sorted.
    returns: Vec<Transition>,
}

fn kept(keeps: &[bool]) -> impl Iterator<Item = State> + Clone {
    (0..keeps.len() as u32).map(State).filter(|state| keeps[state.index()])
}

impl Mask {
    pub(in crate::nwa) fn states(&self) -> impl Iterator<Item = State> + Clone {
        kept(&self.keeps)
    }

    pub(in crate::nwa) fn copy_out(&self, provider: &Provider, call: &Call) -> Result<Materialized> {
        copy_out(provider, &self.keeps, &self.returns, call)
    }

    /// Sorts the returns, and keeps one of each.
    pub(in crate::nwa) fn sort_returns(&mut self, call: &Call) -> Result<()> {
        let join = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let key = |it: &Transition| (join(it.source.0, it.top.0), join(it.letter.0, it.target.0));
        self.returns.sort_distinct_from(0, key, call)
    }

    pub(in crate::nwa) fn store(mut self, call: &Call) -> Result<StoredMask> {
        self.sort_returns(call)?;
        Ok(StoredMask {
            keeps: owned::copied(&self.keeps, call)?,
            returns: owned::copied(&self.returns, call)?,
        })
    }
}

impl StoredMask {
    #[inline]
    pub(in crate::nwa) fn keeps(&self, state: State) -> bool {
        self.keeps.get(state.index()) == Some(&true)
    }

    pub(in crate::nwa) fn keeps_return(&self, transition: Transition) -> bool {
        self.returns.binary_search(&transition).is_ok()
    }

    pub(in crate::nwa) fn copy_out(&self, provider: &Provider, call: &Call) -> Result<Materialized> {
        copy_out(provider, &self.keeps, &self.returns, call)
    }
}

fn copy_out(
    provider: &Provider,
    keeps: &[bool],
    returns: &[Transition],
    call: &Call,
) -> Result<Materialized> {
    let count = keeps.iter().filter(|&&keep| keep).count();
    call.limits().allow_states(count)?;
    let mut origins = owned::with_capacity(count)?;
    let mut renamed = WorkVec::filled(keeps.len(), State::NONE, call.scratch()?)?;
    for state in kept(keeps) {
        call.tick(1)?;
        renamed[state.index()] = State(origins.len() as u32);
        origins.push(state);
    }
    let rename = |state: State| renamed.get(state.index()).and_then(|state| state.if_some());

    let returns = returns.iter().map(|transition| Transition {
        source: renamed[transition.source.index()],
        top: transition.top.map(|caller| renamed[caller.index()]),
        letter: transition.letter,
        target: renamed[transition.target.index()],
    });
    let returns = Rows::from_unsorted(count, Kind::Return, returns, call)?;
    if let Some(whole) = provider.as_explicit()
        && (whole.state_count(), whole.rows(Kind::Return).len()) == (count, returns.len())
    {
        call.limits().allow_transitions(whole.transition_count())?;
        return Ok(Materialized { automaton: whole.clone(), origins });
    }

    let mut rows = [Rows::with_capacity(count, 2 * count)?, Rows::with_capacity(count, 0)?, returns];
    let mut is_final = owned::with_capacity(count)?;
    for &state in &origins {
        is_final.push(provider.accepts_in(state)?);
        let moves = provider.moves(state, call)?;
        call.tick(1 + moves.internal.len() + moves.calls.len())?;
        rows[Kind::Internal as usize].append(moves.internal, rename)?;
        rows[Kind::Call as usize].append(moves.calls, rename)?;
        call.limits().allow_transitions(rows.iter().map(Rows::len).sum())?;
    }

    let initial = provider.initial(call)?;
    let mut kept_initial = owned::with_capacity(initial.len())?;
    kept_initial.extend(initial.iter().filter_map(|&state| rename(state)));
    sort_by_key(&mut kept_initial, |&state| state, call)?;
    let names = provider.names_of(&origins, call)?;
    let parts = Parts { alphabet: provider.alphabet().clone(), initial: kept_initial, is_final, rows, names };
    let mut automaton = Automaton::from_parts(parts, call)?;
    if let Some(whole) = provider.as_explicit() {
        automaton = automaton.with_classes_of(whole, origins.iter().copied(), call)?;
    }
    Ok(Materialized { automaton, origins })
}
