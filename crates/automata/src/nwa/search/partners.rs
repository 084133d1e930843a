//! Which callers and exits of a frame can have a return between them.
//!
//! A search joins each caller of a frame with each of its exits. Where there are many of both, few of those pairs have a
//! return. If the provider has a [skeleton](Provider::skeleton), the returns of that say which, and a search then costs
//! what the transitions do and not the product of the two lists.

use nestrel_base::workspace::{List, Lists, Table, WorkVec};
use nestrel_base::{Call, Result};

use crate::nwa::graph::Adjacency;
use crate::nwa::{Automaton, Kind, Provider, State};

/// A list that is no longer than this is cheaper to try than to look into.
const FEW: usize = 16;

/// A state that has just become a caller or an exit of a frame.
#[derive(Clone, Copy)]
pub(super) enum Newcomer {
    Caller(State),
    Exit(State),
}

pub(super) struct Partners<'a> {
    provider: &'a Provider,
    call: &'a Call<'a>,
    /// The callers, or else the exits, of a frame by their state in the skeleton. Under `NONE` is the frame's whole list
    /// as far as it has been filed.
    filed: Table<(bool, u32, State), List>,
    /// For each caller in the skeleton, the sources of the returns under it, in rising order.
    exits_under: Option<Adjacency<State>>,
    /// The exits that were tried for want of `exits_under`. It is made once they have cost as much as it does.
    tried: usize,
    wanted: WorkVec<State>,
}

impl<'a> Partners<'a> {
    pub(super) fn new(provider: &'a Provider, call: &'a Call<'a>) -> Result<Self> {
        let (filed, wanted) = (Table::new(call.scratch()?), WorkVec::new(call.scratch()?));
        Ok(Self { provider, call, filed, exits_under: None, tried: 0, wanted })
    }

    /// A list of those among `all` that the newcomer may have a return with. `all` has the frame's exits for a new caller,
    /// and its callers for a new exit. It may only grow from one question to the next.
    #[inline]
    pub(super) fn of<T: Copy>(
        &mut self,
        newcomer: Newcomer,
        (frame, all): (u32, List),
        lists: &mut Lists<T>,
        state_of: &dyn Fn(T) -> State,
    ) -> Result<List> {
        if lists.iter(all).nth(FEW).is_none() {
            Ok(all)
        } else {
            self.select(newcomer, (frame, all), lists, state_of)
        }
    }

    #[inline(never)]
    fn select<T: Copy>(
        &mut self,
        newcomer: Newcomer,
        (frame, all): (u32, List),
        lists: &mut Lists<T>,
        state_of: &dyn Fn(T) -> State,
    ) -> Result<List> {
        let (Newcomer::Caller(state) | Newcomer::Exit(state)) = newcomer;
        let Some((skeleton, state)) = self.provider.skeleton(state)? else { return Ok(all) };
        let are_callers = matches!(newcomer, Newcomer::Exit(_));
        if !are_callers && self.exits_under.is_none() {
            self.count_tries(lists.iter(all).count(), skeleton)?;
        }
        let wanted = match &self.exits_under {
            _ if are_callers => bytemuck::cast_slice(skeleton.rows(Kind::Return).tops_of(state)),
            Some(exits_under) => exits_under.of(state.index()),
            None => return Ok(all),
        };
        if lists.iter(all).nth(FEW + wanted.len()).is_none() {
            return Ok(all);
        }
        self.wanted.clear();
        self.wanted.extend(wanted.chunk_by(PartialEq::eq).filter_map(|same| same[0].if_some()))?;

        let (progress, _) = self.filed.intern((are_callers, frame, State::NONE), List::EMPTY)?;
        let (mut unfiled, end) = (all, std::mem::replace(&mut self.filed[progress], all));
        while unfiled != end
            && let Some(item) = lists.next(&mut unfiled)
        {
            self.call.tick(1)?;
            let (_, state) =
                self.provider.skeleton(state_of(item))?.expect("all states have a skeleton, or none");
            let (id, _) = self.filed.intern((are_callers, frame, state), List::EMPTY)?;
            lists.push(&mut self.filed[id], item)?;
        }
        let mut partners = List::EMPTY;
        for &state in self.wanted.iter() {
            self.call.tick(1)?;
            let mut filed = self.filed.get((are_callers, frame, state)).unwrap_or(List::EMPTY);
            if partners.is_empty() {
                partners = filed;
                continue;
            }
            while let Some(item) = lists.next(&mut filed) {
                lists.push(&mut partners, item)?;
            }
        }
        Ok(partners)
    }

    fn count_tries(&mut self, exits: usize, skeleton: &Automaton) -> Result<()> {
        let returns = skeleton.rows(Kind::Return);
        self.tried += exits;
        if self.tried > skeleton.state_count() + returns.len() {
            let matched = returns.iter().filter_map(|it| Some((it.top.state()?.index(), it.source)));
            self.exits_under = Some(Adjacency::group(skeleton.state_count(), matched, self.call)?);
        }
        Ok(())
    }
}
