//! Many subtrahends run in step, as hash-consed lists of those that are still alive.
//!
//! The newest subtrahend comes first, and the rest of the list is what the same word gave before it was added.
//! So adding one leaves every known step in place, and where it has died the list is an old one.

use nestrel_base::workspace::{SliceTable, Table, WorkVec, Workspace};
use nestrel_base::{Call, Result, owned};

use super::TrapCertificate;
use super::relation::{self, Step};
use super::total::sole;
use crate::nwa::{Kind, Letter, Pair, Provider, StackTop, State, Via};

/// The subtrahends that have a run on some word, each with its state.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Survivors(u32);

impl Survivors {
    pub(super) const NONE: Self = Self(u32::MAX);
    /// One of them accepts every extension of the word.
    pub(super) const TRAPPED: Self = Self(u32::MAX - 1);
}

pub(super) struct Subtrahend {
    pub(super) provider: Provider,
    /// How many were added before it, those that a compaction has released included.
    pub(super) number: u32,
    pub(super) is_deterministic: bool,
    pub(super) has_final_traps: bool,
    pub(super) certificate: Option<TrapCertificate>,
}

impl Subtrahend {
    #[inline]
    fn is_alive_in(&self, state: State) -> bool {
        self.certificate.as_ref().is_none_or(|certificate| !certificate.is_dead(state))
    }

    #[inline]
    fn is_trapped_in(&self, state: State) -> bool {
        self.certificate.as_ref().is_some_and(|certificate| certificate.is_trap(state))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cell {
    subtrahend: u32,
    /// The subtrahend's state if it is deterministic, and otherwise the id of its relation.
    state: u32,
    rest: Survivors,
}

/// A list, with the list at the matching call or `NONE`.
type Situation = (Survivors, Survivors);

pub(super) struct Subtrahends {
    all: Vec<Subtrahend>,
    /// The hash-consed cells. The value says whether any member of the list that starts there accepts.
    cells: Table<Cell, bool>,
    steps: Table<(Situation, Letter), Survivors>,
    relations: SliceTable<Pair>,
    relation_pairs: usize,
    pairs: WorkVec<Pair>,
    unfinished: WorkVec<Situation>,
}

impl Subtrahends {
    pub(super) fn new(workspace: &Workspace) -> Self {
        Self {
            all: Vec::new(),
            cells: Table::new(workspace),
            steps: Table::new(workspace),
            relations: SliceTable::new(workspace),
            relation_pairs: 0,
            pairs: WorkVec::new(workspace),
            unfinished: WorkVec::new(workspace),
        }
    }

    /// Adds a subtrahend, and gives the list for the empty word, which was `start` before.
    pub(super) fn add(&mut self, new: Subtrahend, start: Survivors, call: &Call) -> Result<Survivors> {
        self.pairs.clear();
        if new.is_deterministic {
            sole(new.provider.initial(call)?)?;
        }
        relation::start(&new.provider, |state| new.is_alive_in(state), &mut self.pairs, call)?;
        owned::reserve(&mut self.all, 1)?;
        self.all.push(new);
        self.prepend_pairs(self.all.len() as u32 - 1, start, call)
    }

    #[inline]
    pub(super) fn accept(&self, list: Survivors) -> bool {
        list != Survivors::NONE && self.cells[list.0]
    }

    /// How many steps are cached.
    pub(super) fn step_count(&self) -> usize {
        self.steps.len()
    }

    /// The first subtrahend of a list that is not empty, the states that it can be in, and the rest of the list.
    pub(super) fn split_first(
        &self,
        list: Survivors,
    ) -> (&Subtrahend, impl Iterator<Item = State>, Survivors) {
        let Cell { subtrahend, state, rest } = self.cells.key(list.0);
        let subtrahend = &self.all[subtrahend as usize];
        let (only, relation) = if subtrahend.is_deterministic {
            (Some(State(state)), &[][..])
        } else {
            (None, self.relations.get(state))
        };
        (subtrahend, only.into_iter().chain(relation.iter().map(|pair| pair.up)), rest)
    }

    /// The list after a letter. A matched return also reads the list `at_call`.
    #[inline]
    pub(super) fn step(
        &mut self,
        list: Survivors,
        at_call: Option<Survivors>,
        (letter, kind): (Letter, Kind),
        call: &Call,
    ) -> Result<Survivors> {
        self.unfinished.clear();
        let (mut list, mut at_call) = (list, at_call.unwrap_or(Survivors::NONE));
        let mut after = loop {
            call.tick(1)?;
            if list == Survivors::NONE {
                break Survivors::NONE;
            }
            if let Some(known) = self.steps.get(((list, at_call), letter)) {
                break known;
            }
            self.unfinished.push((list, at_call))?;
            // Whoever is alive now was alive at the call, but others may have died since.
            if !self.has_died_since_call((list, at_call)) {
                list = self.cells.key(list.0).rest;
            }
            if at_call != Survivors::NONE {
                at_call = self.cells.key(at_call.0).rest;
            }
        };
        while let Some(situation) = self.unfinished.pop() {
            call.tick(1)?;
            let is_skipped = self.has_died_since_call(situation);
            if !is_skipped {
                after = self.step_first(situation, (letter, kind), after, call)?;
            }
            if !is_skipped || self.unfinished.is_empty() {
                self.steps.add((situation, letter), after)?;
            }
        }
        Ok(after)
    }

    #[inline]
    fn has_died_since_call(&self, (list, at_call): Situation) -> bool {
        at_call != Survivors::NONE && self.cells.key(at_call.0).subtrahend > self.cells.key(list.0).subtrahend
    }

    /// Moves the first member of a list, and puts it before what became of the `rest`.
    fn step_first(
        &mut self,
        (list, at_call): Situation,
        (letter, kind): (Letter, Kind),
        rest: Survivors,
        call: &Call,
    ) -> Result<Survivors> {
        let Cell { subtrahend: index, state, .. } = self.cells.key(list.0);
        let caller = (at_call != Survivors::NONE).then(|| self.cells.key(at_call.0));
        // A user may ask about a caller that no run has on its stack, where this subtrahend had no state.
        if caller.is_some_and(|caller| caller.subtrahend != index) {
            return Ok(rest);
        }
        let caller = caller.map(|caller| caller.state);
        let subtrahend = &self.all[index as usize];
        self.pairs.clear();
        if subtrahend.is_deterministic {
            let via = Via::new(kind, caller.map_or(StackTop::BOTTOM, |caller| State(caller).into()));
            let target = sole(subtrahend.provider.targets(State(state), via, letter, call)?)?;
            let alive = target.filter(|&up| subtrahend.is_alive_in(up));
            self.pairs.extend(alive.map(|up| Pair { down: StackTop::BOTTOM, up }))?;
        } else {
            let saved = caller.map(|caller| self.relations.get(caller));
            let step = Step { current: self.relations.get(state), kind, saved };
            step.take(&subtrahend.provider, letter, |up| subtrahend.is_alive_in(up), &mut self.pairs, call)?;
        }
        self.prepend_pairs(index, rest, call)
    }

    /// Puts a subtrahend, in the states of `self.pairs`, before `rest`.
    fn prepend_pairs(&mut self, index: u32, rest: Survivors, call: &Call) -> Result<Survivors> {
        let subtrahend = &self.all[index as usize];
        if self.pairs.is_empty() || rest == Survivors::TRAPPED {
            return Ok(rest);
        }
        if self.pairs.iter().any(|pair| subtrahend.is_trapped_in(pair.up)) {
            return Ok(Survivors::TRAPPED);
        }
        let is_decided = self.accept(rest) && !subtrahend.has_final_traps;
        let first_accepts = !is_decided && relation::is_accepting(&subtrahend.provider, &self.pairs)?;
        if first_accepts && subtrahend.has_final_traps {
            return Ok(Survivors::TRAPPED);
        }
        let accepts = first_accepts || self.accept(rest);
        let mut state = self.pairs[0].up.0;
        if !subtrahend.is_deterministic {
            let known = self.relations.len();
            state = self.relations.intern(&self.pairs)?;
            self.relation_pairs += (self.relations.len() - known) * self.pairs.len();
        }
        call.limits().allow_relation_pairs(self.relation_pairs + self.cells.len() + 1)?;
        Ok(Survivors(self.cells.intern(Cell { subtrahend: index, state, rest }, accepts)?.0))
    }
}
