//! The partition-refinement quotient of a nested-word automaton.
//!
//! The partition is a reachability-aware quotienting relation (Heizmann, Schilling and Tischner). States in a
//! block agree on finality and on the blocks that each internal or call letter leads to. And for each two blocks
//! X and H, all *reachable* pairs of a state in X under a caller in H agree on the blocks that each return letter
//! leads to. Every run of the quotient can then be followed step by step in the original, so the finite and the
//! Büchi language both stay.
//!
//! Letters that ignore the stack refine by signatures, recomputed only for predecessors of states that moved.
//! Returns leave a choice, since a conflict is cured by splitting either X or H. We split X only when one
//! caller forces it, as that copies a procedure.
//!
//! A few callers whose returns have changed may still suit the rest of their block, and only a look at all its members
//! shows that. A chain of calls would need such a look for each link. So the looks have an allowance, and once that is
//! spent a few callers leave a large block unasked.

use nestrel_base::workspace::{List, Lists, SliceTable, Table, WorkVec};
use nestrel_base::{Call, Context, Phase, Result};

use super::colouring::{Colouring, Entry};
use super::contexts::{Contexts, Zones};
use super::partition::{BlockId, Partition};
use super::pipeline::optional;
use super::quotient::{Reduction, quotient};
use crate::nwa::graph::Adjacency;
use crate::nwa::search::Framed;
use crate::nwa::{Automaton, Kind, Row, Semantics, StackTop, State, Transition, Via};

/// What one refinement may merge. The choices that returns leave are greedy, so each pass finds what the last has missed.
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    /// A state that returns shares no block with one that does not.
    Plain,
    /// They may share one if no caller has both. That takes the callers of all states, and not only those of the exits.
    Mixed,
    /// Like `Mixed`, but returns agree only if their very targets do. The other passes put an exit beside one whose
    /// targets still look alike, and leave it alone when those come apart, though a third exit would have suited it.
    Exact,
}

/// There can be as many contexts as pairs of states, so only a small quotient gets the passes with all of them.
const MOST_STATES_WITH_ALL_CONTEXTS: usize = 256;

impl Automaton {
    /// Merges states that behave alike wherever they can be reached, and drops those that cannot.
    /// It keeps the finite and the Büchi language, and gives a DFA without dead states its minimal size.
    pub fn bisimulation_quotient(&self, semantics: Semantics, context: &Context) -> Result<Reduction> {
        self.within_classes(None, context, &|automaton, call| {
            let mut result = automaton.merge_bisimilar(semantics, call)?;
            for pass in [Pass::Mixed, Pass::Exact] {
                let small = &result.automaton;
                if small.state_count() <= MOST_STATES_WITH_ALL_CONTEXTS && small.rows(Kind::Return).len() > 0
                {
                    let merged = optional(small.merge_in_pass(pass, semantics, call))?;
                    merged.map(|merged| result.continue_with(merged));
                }
            }
            Ok(result)
        })
    }

    pub(super) fn merge_bisimilar(&self, semantics: Semantics, call: &Call) -> Result<Reduction> {
        self.merge_in_pass(Pass::Plain, semantics, call)
    }

    fn merge_in_pass(&self, pass: Pass, semantics: Semantics, call: &Call) -> Result<Reduction> {
        let provider = self.provider();
        let mut reachable = Framed::explore(&provider, semantics, call)?;
        reachable.mask.sort_returns(call)?;
        let (blocks, mask) = call.hot(Phase::PartitionRefinement, |_| {
            let (refiner, mask) = (Refiner::new(self, &reachable, pass, call)?, reachable.into_mask());
            Ok((refiner.run()?, mask))
        })?;
        if (blocks.block_count(), mask.returns.len()) == (self.state_count(), self.rows(Kind::Return).len()) {
            return Reduction::identity(self, call);
        }
        let transitions = |kind| {
            // One member's steps are those of its whole block. Returns are taken from all members, since each
            // is reached under only some of the callers.
            let (representatives, returns) = match kind {
                Kind::Return => (0, &mask.returns[..]),
                _ => (blocks.block_count() as BlockId, &[][..]),
            };
            let representatives = (0..representatives).map(|block| State(blocks.members(block)[0]));
            representatives
                .flat_map(move |state| self.rows(kind).leaving(state))
                .chain(returns.iter().copied())
        };
        quotient(self, |state| blocks.block_if_inside(state.0), transitions, call)
    }
}

struct Refiner<'a> {
    automaton: &'a Automaton,
    call: &'a Call<'a>,
    pass: Pass,
    blocks: Partition,
    /// Blocks from this one on are new, and their members' predecessors have not been told.
    first_unannounced: BlockId,
    predecessors: Adjacency<State>,
    tops_returning_to: Adjacency<StackTop>,
    contexts: Contexts,
    /// The stack tops under which some return has a new target block, and whether each is among the `unchecked`.
    suspects: Table<StackTop, bool>,
    /// The ids of the suspects whose exits have not been compared since. The others' exits still agree.
    unchecked: WorkVec<u32>,
    signatures: SliceTable<u64>,
    signature: WorkVec<u64>,
    colouring: Colouring,
    zones: Zones,
    entries: WorkVec<Entry>,
    /// How many more members of large blocks may be looked at for the sake of a few suspects.
    allowance: usize,
}

/// The suspects of a block are few if it has this many members for each.
const MEMBERS_PER_SUSPECT: usize = 32;
/// The allowance, in looks at each state.
const LOOKS_PER_STATE: usize = 8;

impl<'a> Refiner<'a> {
    fn new(automaton: &'a Automaton, reachable: &Framed, pass: Pass, call: &'a Call<'a>) -> Result<Self> {
        let (scratch, count, mask) = (call.scratch()?, automaton.state_count(), &reachable.mask);
        let mut is_exit = WorkVec::filled(count, pass != Pass::Plain, scratch)?;
        mask.returns.iter().for_each(|transition| is_exit[transition.source.index()] = true);
        let key = |state: u32| {
            let (is_final, is_exit) = (automaton.is_final(State(state)), is_exit[state as usize]);
            mask.keeps[state as usize].then_some(2 * usize::from(is_final) + usize::from(is_exit))
        };
        let leaving = |state| {
            let rows = [Via::Internal, Via::Call].map(|via| automaton.row(state, via).targets());
            rows.into_iter().flatten().map(move |target| (target.index(), state))
        };
        let into = |transition: &Transition| (transition.target.index(), transition.top);
        Ok(Self {
            automaton,
            call,
            pass,
            blocks: Partition::by_key(count, 4, key, call)?,
            first_unannounced: 0,
            predecessors: Adjacency::group(count, mask.states().flat_map(leaving), call)?,
            tops_returning_to: Adjacency::group(count, mask.returns.iter().map(into), call)?,
            contexts: Contexts::new(reachable, &is_exit, call)?,
            suspects: Table::new(scratch),
            unchecked: WorkVec::new(scratch),
            signatures: SliceTable::new(scratch),
            signature: WorkVec::new(scratch),
            colouring: Colouring::new(scratch),
            zones: Zones::new(scratch),
            entries: WorkVec::new(scratch),
            allowance: LOOKS_PER_STATE * count,
        })
    }

    fn run(mut self) -> Result<Partition> {
        loop {
            self.refine_by_signatures()?;
            if self.suspects.is_empty() {
                return Ok(self.blocks);
            }
            // The forced splits and all that follows from them come before any choice.
            if !self.split_exits()? {
                self.split_callers()?;
                self.suspects.clear();
            }
        }
    }

    /// Splits blocks by their internal transitions and calls, until none splits any more.
    ///
    /// A marked state has a successor in a block that is newer than any which an unmarked one leads to. So the
    /// unmarked members of a block are a part of their own, and need no signature.
    fn refine_by_signatures(&mut self) -> Result<()> {
        let (mut touched, mut groups) =
            (WorkVec::new(self.call.scratch()?), WorkVec::new(self.call.scratch()?));
        while self.announce_new_blocks(&mut groups)? {
            self.blocks.take_touched(&mut touched);
            for &block in touched.iter() {
                groups.clear();
                self.signatures.clear();
                let marked = self.blocks.marked(block).len();
                for index in 0..marked {
                    let state = State(self.blocks.marked(block)[index]);
                    groups.push(if marked == 1 { 0 } else { self.signature_of(state)? })?;
                }
                self.blocks.split_by_groups(block, &groups, self.signatures.len().max(1), self.call)?;
            }
        }
        Ok(())
    }

    /// Marks the predecessors of the states in new blocks, and says whether there were new blocks.
    fn announce_new_blocks(&mut self, moved: &mut WorkVec<u32>) -> Result<bool> {
        let new_blocks = self.first_unannounced..self.blocks.block_count() as BlockId;
        self.first_unannounced = new_blocks.end;
        // Copied first, because marking reorders the members.
        moved.clear();
        new_blocks.into_iter().try_for_each(|block| moved.extend_from_slice(self.blocks.members(block)))?;
        for &state in moved.iter() {
            self.call.tick(1)?;
            self.contexts.count_in(self.blocks.block_of(state), State(state), self.call)?;
            for predecessor in self.predecessors.of(state as usize) {
                self.call.tick(1)?;
                self.blocks.mark(predecessor.0)?;
            }
            for &top in self.tops_returning_to.of(state as usize) {
                self.call.tick(1)?;
                let (id, _) = self.suspects.intern(top, false)?;
                if !std::mem::replace(&mut self.suspects[id], true) {
                    self.unchecked.push(id)?;
                }
            }
        }
        Ok(!moved.is_empty())
    }

    /// Numbers the set of steps that a state has without a return.
    #[inline]
    fn signature_of(&mut self, state: State) -> Result<u32> {
        self.list_steps(
            &[self.automaton.row(state, Via::Internal), self.automaton.row(state, Via::Call)],
            false,
        )?;
        self.signatures.intern(&self.signature)
    }

    /// Makes `signature` the set of (letter, target block) steps of some rows. If it `is_exact`, each target counts as
    /// a block.
    #[inline(always)]
    fn list_steps(&mut self, rows: &[Row], is_exact: bool) -> Result<()> {
        self.signature.clear();
        for row in rows {
            self.call.tick(1 + row.len())?;
            let start = self.signature.len();
            for (letter, target) in row.iter() {
                let block = if is_exact { target.0 } else { self.blocks.block_of(target.0) };
                self.signature.push(u64::from(letter.0) << 32 | u64::from(block))?;
            }
            if row.has_choice() {
                self.signature.sort_distinct_from(start, |&entry| entry, self.call)?;
            }
        }
        Ok(())
    }

    /// A number for how an exit returns under a stack top. Most have one return, whose step is that number. No step has
    /// all bits of its letter set.
    #[inline]
    fn behaviour(&mut self, exit: State, top: StackTop) -> Result<u64> {
        let (row, is_exact) = (self.automaton.row(exit, Via::Return(top)), self.pass == Pass::Exact);
        self.list_steps(&[row], is_exact)?;
        match self.signature[..] {
            [step] => Ok(step),
            _ => Ok(!u64::from(self.signatures.intern(&self.signature)?)),
        }
    }

    /// Splits the blocks in which two states return differently to one caller, and says whether there were any.
    fn split_exits(&mut self) -> Result<bool> {
        let scratch = self.call.scratch()?;
        // For each block, how its first exit returns, and how many of its exits return so.
        let mut seen = Table::<BlockId, (u64, u32)>::new(scratch);
        let mut torn = Table::<BlockId>::new(scratch);
        for index in 0..self.unchecked.len() {
            let top = self.suspects.key(self.unchecked[index]);
            self.suspects[self.unchecked[index]] = false;
            seen.clear();
            self.signatures.clear();
            for index in 0..self.contexts.exits_serving(top).len() {
                let exit = self.contexts.exits_serving(top)[index];
                self.call.tick(1)?;
                if !self.blocks.is_alone(exit.0) {
                    let behaviour = self.behaviour(exit, top)?;
                    let (id, _) = seen.intern(self.blocks.block_of(exit.0), (behaviour, 0))?;
                    seen[id].1 += u32::from(seen[id].0 == behaviour);
                }
            }
            for id in 0..seen.len() as u32 {
                if seen[id].1 < self.contexts.exits_in(seen.key(id), self.contexts.cohort_of(top)) {
                    torn.intern(seen.key(id), ())?;
                }
            }
        }
        self.unchecked.clear();
        for index in 0..torn.len() as u32 {
            let block = torn.key(index);
            self.split_by_maps(block, self.blocks.members(block).len(), Self::add_map_of_exit)?;
        }
        Ok(!torn.is_empty())
    }

    /// Adds the map from stack tops to how an exit returns under them. Its zones are the cohorts.
    fn add_map_of_exit(&mut self, exit: State) -> Result<()> {
        for index in 0..self.contexts.tops_served_by(exit).len() {
            let top = self.contexts.tops_served_by(exit)[index];
            let behaviour = self.behaviour(exit, top)?;
            self.entries.push((self.contexts.cohort_of(top), top.0, behaviour))?;
        }
        self.entries.sort_distinct_from(0, |&entry| entry, self.call)?;
        self.colouring.add(self.contexts.cohorts_over(exit), &self.entries, self.call)
    }

    /// Splits the blocks of callers to which one block of exits returns differently.
    fn split_callers(&mut self) -> Result<()> {
        let scratch = self.call.scratch()?;
        let (mut suspects_in, mut lists) =
            (Table::<BlockId, (List, usize)>::new(scratch), Lists::new(scratch));
        for caller in (0..self.suspects.len() as u32).filter_map(|suspect| self.suspects.key(suspect).state())
        {
            self.call.tick(1)?;
            let (id, _) = suspects_in.intern(self.blocks.block_of(caller.0), (List::EMPTY, 0))?;
            lists.push(&mut suspects_in[id].0, caller)?;
            suspects_in[id].1 += 1;
        }
        for index in 0..suspects_in.len() as u32 {
            let (block, (suspects, suspect_count)) = (suspects_in.key(index), suspects_in[index]);
            let mut count = self.blocks.members(block).len();
            if count == 1 {
                continue;
            }
            if count > MEMBERS_PER_SUSPECT * suspect_count {
                if let Some(rest) = self.allowance.checked_sub(count) {
                    self.allowance = rest;
                } else {
                    // The others agreed when they were last looked at, and nothing has changed for them.
                    self.blocks.move_to_front(block, lists.iter(suspects).map(|caller| caller.0))?;
                    count = suspect_count;
                }
            }
            self.zones.survey(&self.blocks.members(block)[..count], &self.contexts, self.call)?;
            self.split_by_maps(block, count, Self::add_map_of_caller)?;
        }
        Ok(())
    }

    /// Adds the map from blocks of exits to how they return to a caller that has been surveyed.
    fn add_map_of_caller(&mut self, caller: State) -> Result<()> {
        let top = caller.into();
        for index in 0..self.contexts.exits_serving(top).len() {
            let exit = self.contexts.exits_serving(top)[index];
            let (block, behaviour) = (self.contexts.block_of(exit), self.behaviour(exit, top)?);
            self.entries.push((self.zones.of_block(block), block, behaviour))?;
        }
        self.entries.sort_distinct_from(0, |&entry| entry, self.call)?;
        self.colouring.add(self.zones.under(self.contexts.cohort_of(top)), &self.entries, self.call)
    }

    /// Splits the first `count` members off a block, so that their partial maps agree within each part.
    fn split_by_maps(
        &mut self,
        block: BlockId,
        count: usize,
        add_map: impl Fn(&mut Self, State) -> Result<()>,
    ) -> Result<()> {
        self.colouring.clear();
        self.signatures.clear();
        for index in 0..count {
            self.entries.clear();
            add_map(self, State(self.blocks.members(block)[index]))?;
        }
        let colours = self.colouring.solve(self.call)?;
        self.blocks.split_by_groups(block, &self.colouring.groups, colours, self.call)
    }
}
