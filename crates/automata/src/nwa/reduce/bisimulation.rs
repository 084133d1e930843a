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

use super::colouring::Colouring;
use super::partition::{BlockId, Partition};
use super::pipeline::optional;
use super::quotient::{Reduction, quotient};
use crate::nwa::graph::Adjacency;
use crate::nwa::search::Reachable;
use crate::nwa::{Automaton, Kind, Row, Semantics, StackTop, State, Transition, Via};

/// Whether a state that returns may share a block with one that does not, which it can if no caller has both.
#[derive(Clone, Copy, PartialEq)]
enum Exits {
    Apart,
    /// It takes the callers of all states, and not only those of the exits.
    Mixed,
}

/// There can be as many contexts as pairs of states, so only a small quotient gets a second pass with all of them.
const MOST_STATES_WITH_ALL_CONTEXTS: usize = 256;

impl Automaton {
    /// Merges states that behave alike wherever they can be reached, and drops those that cannot.
    /// It keeps the finite and the Büchi language, and gives a DFA without dead states its minimal size.
    pub fn bisimulation_quotient(&self, semantics: Semantics, context: &Context) -> Result<Reduction> {
        self.within_classes(None, context, &|automaton, call| {
            let mut result = automaton.merge_bisimilar(semantics, call)?;
            let small = &result.automaton;
            if small.state_count() <= MOST_STATES_WITH_ALL_CONTEXTS && small.rows(Kind::Return).len() > 0 {
                let reachable = optional(Reachable::with_all_contexts(&small.provider(), semantics, call))?;
                let merged =
                    reachable.map(|it| small.merge_in_contexts(&it, Exits::Mixed, call)).transpose()?;
                merged.map(|merged| result.continue_with(merged));
            }
            Ok(result)
        })
    }

    pub(super) fn merge_bisimilar(&self, semantics: Semantics, call: &Call) -> Result<Reduction> {
        let reachable = Reachable::with_exit_contexts(&self.provider(), semantics, call)?;
        self.merge_in_contexts(&reachable, Exits::Apart, call)
    }

    fn merge_in_contexts(&self, reachable: &Reachable, exits: Exits, call: &Call) -> Result<Reduction> {
        let refine = |_: &_| Refiner::new(self, reachable, exits, call)?.run();
        let blocks = call.hot(Phase::PartitionRefinement, refine)?;
        let transitions = |kind| {
            // One member's steps are those of its whole block. Returns are taken from all members, since each
            // is reached under only some of the callers.
            let (representatives, returns) = match kind {
                Kind::Return => (0, &reachable.mask.returns[..]),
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
    blocks: Partition,
    /// Blocks from this one on are new, and their members' predecessors have not been told.
    first_unannounced: BlockId,
    predecessors: Adjacency<State>,
    /// Stack tops are keyed by their `slot`.
    tops_returning_to: Adjacency<StackTop>,
    tops_of_exit: Adjacency<StackTop>,
    exits_under_top: Adjacency<State>,
    /// The stack tops under which some return has a new target block.
    suspects: Table<StackTop>,
    signatures: SliceTable<u64>,
    signature: WorkVec<u64>,
    colouring: Colouring,
    entries: WorkVec<(u32, u32)>,
    /// How many more members of large blocks may be looked at for the sake of a few suspects.
    allowance: usize,
}

/// The suspects of a block are few if it has this many members for each.
const MEMBERS_PER_SUSPECT: usize = 32;
/// The allowance, in looks at each state.
const LOOKS_PER_STATE: usize = 8;

/// `BOTTOM` is 0, and state `q` is `q + 1`.
fn slot(top: StackTop) -> usize {
    top.state().map_or(0, |caller| caller.index() + 1)
}

impl<'a> Refiner<'a> {
    fn new(
        automaton: &'a Automaton,
        reachable: &Reachable,
        exits: Exits,
        call: &'a Call<'a>,
    ) -> Result<Self> {
        let (scratch, count, mask) = (call.scratch()?, automaton.state_count(), &reachable.mask);
        let mut is_exit = WorkVec::filled(count, exits == Exits::Mixed, scratch)?;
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
        let contexts = reachable.contexts.iter().filter(|(exit, _)| is_exit[exit.index()]);
        Ok(Self {
            automaton,
            call,
            blocks: Partition::by_key(count, 4, key, call)?,
            first_unannounced: 0,
            predecessors: Adjacency::group(count, mask.states().flat_map(leaving), call)?,
            tops_returning_to: Adjacency::group(count, mask.returns.iter().map(into), call)?,
            tops_of_exit: Adjacency::group(
                count,
                contexts.clone().map(|&(exit, top)| (exit.index(), top)),
                call,
            )?,
            exits_under_top: Adjacency::group(
                count + 1,
                contexts.map(|&(exit, top)| (slot(top), exit)),
                call,
            )?,
            suspects: Table::new(scratch),
            signatures: SliceTable::new(scratch),
            signature: WorkVec::new(scratch),
            colouring: Colouring::new(scratch),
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
                    let rows = [Via::Internal, Via::Call].map(|via| self.automaton.row(state, via));
                    groups.push(if marked == 1 { 0 } else { self.signature_of(&rows)? })?;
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
            for predecessor in self.predecessors.of(state as usize) {
                self.call.tick(1)?;
                self.blocks.mark(predecessor.0)?;
            }
            for &top in self.tops_returning_to.of(state as usize) {
                self.call.tick(1)?;
                self.suspects.intern(top, ())?;
            }
        }
        Ok(!moved.is_empty())
    }

    /// Numbers the set of (letter, target block) pairs of some rows.
    #[inline]
    fn signature_of(&mut self, rows: &[Row]) -> Result<u32> {
        self.signature.clear();
        for row in rows {
            self.call.tick(1 + row.len())?;
            let start = self.signature.len();
            for (letter, target) in row.iter() {
                self.signature.push(u64::from(letter.0) << 32 | u64::from(self.blocks.block_of(target.0)))?;
            }
            if row.has_choice() {
                self.signature.sort_distinct_from(start, |&entry| entry, self.call)?;
            }
        }
        self.signatures.intern(&self.signature)
    }

    fn behaviour(&mut self, exit: State, top: StackTop) -> Result<u32> {
        self.signature_of(&[self.automaton.row(exit, Via::Return(top))])
    }

    /// Splits the blocks in which two states return differently to one caller, and says whether there were any.
    fn split_exits(&mut self) -> Result<bool> {
        let scratch = self.call.scratch()?;
        let (mut seen, mut torn) = (Table::<BlockId, u32>::new(scratch), Table::<BlockId>::new(scratch));
        for suspect in 0..self.suspects.len() as u32 {
            let top = self.suspects.key(suspect);
            seen.clear();
            self.signatures.clear();
            for index in 0..self.exits_under_top.of(slot(top)).len() {
                let exit = self.exits_under_top.of(slot(top))[index];
                let (block, behaviour) = (self.blocks.block_of(exit.0), self.behaviour(exit, top)?);
                let (first, _) = seen.intern(block, behaviour)?;
                if seen[first] != behaviour {
                    torn.intern(block, ())?;
                }
            }
        }
        for index in 0..torn.len() as u32 {
            let block = torn.key(index);
            self.split_by_maps(block, self.blocks.members(block).len(), |refiner, exit| {
                for index in 0..refiner.tops_of_exit.of(exit.index()).len() {
                    let top = refiner.tops_of_exit.of(exit.index())[index];
                    let behaviour = refiner.behaviour(exit, top)?;
                    refiner.entries.push((top.0, behaviour))?;
                }
                Ok(())
            })?;
        }
        Ok(!torn.is_empty())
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
            if count > MEMBERS_PER_SUSPECT * suspect_count {
                if let Some(rest) = self.allowance.checked_sub(count) {
                    self.allowance = rest;
                } else {
                    // The others agreed when they were last looked at, and nothing has changed for them.
                    self.blocks.move_to_front(block, lists.iter(suspects).map(|caller| caller.0))?;
                    count = suspect_count;
                }
            }
            self.split_by_maps(block, count, |refiner, caller| {
                for index in 0..refiner.exits_under_top.of(slot(caller.into())).len() {
                    let exit = refiner.exits_under_top.of(slot(caller.into()))[index];
                    let behaviour = refiner.behaviour(exit, caller.into())?;
                    refiner.entries.push((refiner.blocks.block_of(exit.0), behaviour))?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Splits the first `count` members off a block, so that the partial maps which `describe` leaves in `entries` agree
    /// within each part.
    fn split_by_maps(
        &mut self,
        block: BlockId,
        count: usize,
        describe: impl Fn(&mut Self, State) -> Result<()>,
    ) -> Result<()> {
        if self.blocks.members(block).len() == 1 {
            return Ok(());
        }
        self.colouring.clear();
        self.signatures.clear();
        for index in 0..count {
            self.call.tick(1)?;
            self.entries.clear();
            describe(self, State(self.blocks.members(block)[index]))?;
            self.entries.sort_distinct_from(0, |&entry| entry, self.call)?;
            self.colouring.add(&self.entries)?;
        }
        let colours = self.colouring.solve(self.call)?;
        self.blocks.split_by_groups(block, &self.colouring.groups, colours, self.call)
    }
}
