//! Which exits are reached under which stack tops, without a list of the pairs.
//!
//! A procedure with many callers and many exits has their product of pairs, and few of those have a return. The stack
//! tops that open the same frames form a *cohort*, and have the same exits under them. So only the pairs with a return
//! are listed, and the others follow from the cohorts.

use nestrel_base::workspace::{SliceTable, Table, WorkVec, Workspace};
use nestrel_base::{Call, Result};

use super::partition::BlockId;
use crate::nwa::graph::Adjacency;
use crate::nwa::search::Framed;
use crate::nwa::{StackTop, State};

pub(super) type Cohort = u32;

const UNCOUNTED: BlockId = BlockId::MAX;

pub(super) struct Contexts {
    /// Stack tops are keyed by their `slot`.
    cohort_of_top: WorkVec<Cohort>,
    cohorts_of_exit: Adjacency<Cohort>,
    exits_of_cohort: Adjacency<State>,
    /// The pairs that have a return, from either side.
    tops_of_exit: Adjacency<StackTop>,
    exits_of_top: Adjacency<State>,
    /// For each exit, the block that it was last [counted in](Self::count_in).
    block_of_exit: WorkVec<BlockId>,
    /// How many exits of a block are reached under a cohort.
    census: Table<(Cohort, BlockId), u32>,
}

/// `BOTTOM` is 0, and state `q` is `q + 1`.
fn slot(top: StackTop) -> usize {
    top.state().map_or(0, |caller| caller.index() + 1)
}

impl Contexts {
    /// The contexts of the states that `is_exit` marks, among all those of an automaton. The returns must be sorted.
    pub(super) fn new(reachable: &Framed, is_exit: &[bool], call: &Call) -> Result<Self> {
        let (scratch, count) = (call.scratch()?, is_exit.len());
        let openings = reachable.openings()?;
        let frames_of_top =
            Adjacency::group(count + 1, openings.iter().map(|&(top, frame)| (slot(top), frame)), call)?;
        let (cohort_of_top, cohort_count) = frames_of_top.number_alike(call)?;
        let (mut cohorts, mut opened) = (0, WorkVec::new(scratch));
        for (top, &cohort) in cohort_of_top.iter().enumerate() {
            if cohort == cohorts {
                cohorts += 1;
                opened.extend(frames_of_top.of(top).iter().map(|&frame| (frame as usize, cohort)))?;
            }
        }
        let cohorts_of_frame = Adjacency::group(reachable.frame_count(), opened.iter().copied(), call)?;

        let mut pairs = WorkVec::new(scratch);
        for (exit, frames) in reachable.states().filter(|(state, _)| is_exit[state.index()]) {
            let (start, cohorts) = (pairs.len(), frames.flat_map(|it| cohorts_of_frame.of(it as usize)));
            pairs.extend(cohorts.map(|&cohort| (exit, cohort)))?;
            call.tick(1)?;
            pairs.sort_distinct_from(start, |pair| pair.1, call)?;
        }
        pairs.sort_distinct_from(0, |&(exit, cohort)| u64::from(exit.0) << 32 | u64::from(cohort), call)?;
        let mut returns = WorkVec::new(scratch);
        let rows =
            reachable.mask.returns.chunk_by(|one, next| (one.source, one.top) == (next.source, next.top));
        returns.extend(rows.map(|row| (row[0].source, row[0].top)))?;

        let (pairs, returns) = (pairs.iter().copied(), returns.iter().copied());
        Ok(Self {
            cohort_of_top,
            cohorts_of_exit: Adjacency::group(count, pairs.clone().map(|it| (it.0.index(), it.1)), call)?,
            exits_of_cohort: Adjacency::group(cohort_count, pairs.map(|it| (it.1 as usize, it.0)), call)?,
            tops_of_exit: Adjacency::group(count, returns.clone().map(|it| (it.0.index(), it.1)), call)?,
            exits_of_top: Adjacency::group(count + 1, returns.map(|it| (slot(it.1), it.0)), call)?,
            block_of_exit: WorkVec::filled(count, UNCOUNTED, scratch)?,
            census: Table::new(scratch),
        })
    }

    pub(super) fn cohort_of(&self, top: StackTop) -> Cohort {
        self.cohort_of_top[slot(top)]
    }

    /// The cohorts that an exit is reached under, in rising order.
    pub(super) fn cohorts_over(&self, exit: State) -> &[Cohort] {
        self.cohorts_of_exit.of(exit.index())
    }

    /// The stack tops under which an exit is reached and has a return.
    pub(super) fn tops_served_by(&self, exit: State) -> &[StackTop] {
        self.tops_of_exit.of(exit.index())
    }

    /// The exits that are reached under a stack top and have a return there.
    pub(super) fn exits_serving(&self, top: StackTop) -> &[State] {
        self.exits_of_top.of(slot(top))
    }

    /// Notes the new block of a state.
    #[inline]
    pub(super) fn count_in(&mut self, block: BlockId, state: State, call: &Call) -> Result<()> {
        let old = std::mem::replace(&mut self.block_of_exit[state.index()], block);
        for &cohort in self.cohorts_of_exit.of(state.index()) {
            call.tick(1)?;
            if old != UNCOUNTED
                && let Some(id) = self.census.find((cohort, old))
            {
                self.census[id] -= 1;
            }
            let (id, _) = self.census.intern((cohort, block), 0)?;
            self.census[id] += 1;
        }
        Ok(())
    }

    /// The block that an exit was last counted in.
    pub(super) fn block_of(&self, exit: State) -> BlockId {
        self.block_of_exit[exit.index()]
    }

    /// How many exits of a block are reached under a cohort, with a return or without.
    pub(super) fn exits_in(&self, block: BlockId, cohort: Cohort) -> u32 {
        self.census.get((cohort, block)).unwrap_or(0)
    }
}

/// The blocks of exits that return to some callers, in *zones*: the blocks of a zone are reached under the same of them.
pub(super) struct Zones {
    zone_of_block: Table<BlockId, u32>,
    /// For each cohort of the callers, its range in `zones`.
    cohorts: Table<Cohort, (u32, u32)>,
    zones: WorkVec<u32>,
    /// The cohorts over each zone, by their ids in `cohorts`.
    covers: SliceTable<u32>,
    cover: WorkVec<u32>,
    pairs: WorkVec<(u32, u32)>,
}

impl Zones {
    pub(super) fn new(workspace: &Workspace) -> Self {
        Self {
            zone_of_block: Table::new(workspace),
            cohorts: Table::new(workspace),
            zones: WorkVec::new(workspace),
            covers: SliceTable::new(workspace),
            cover: WorkVec::new(workspace),
            pairs: WorkVec::new(workspace),
        }
    }

    /// Forgets the last callers, and works out the zones for these.
    pub(super) fn survey(&mut self, callers: &[u32], contexts: &Contexts, call: &Call) -> Result<()> {
        self.zone_of_block.clear();
        self.cohorts.clear();
        for top in callers.iter().map(|&caller| StackTop::from(State(caller))) {
            call.tick(1 + contexts.exits_serving(top).len())?;
            self.cohorts.intern(contexts.cohort_of(top), (0, 0))?;
            for &exit in contexts.exits_serving(top) {
                self.zone_of_block.intern(contexts.block_of(exit), 0)?;
            }
        }
        self.pair_blocks_with_cohorts(contexts, call)?;
        self.covers.clear();
        for same in self.pairs.chunk_by(|first, second| first.0 == second.0) {
            call.tick(same.len())?;
            self.cover.clear();
            self.cover.extend(same.iter().map(|pair| pair.1))?;
            self.zone_of_block[same[0].0] = self.covers.intern(&self.cover)?;
        }
        self.pairs.clear();
        for zone in 0..self.covers.len() as u32 {
            self.pairs.extend(self.covers.get(zone).iter().map(|&cohort| (cohort, zone)))?;
        }
        self.pairs.sort_distinct_from(0, |&pair| pair, call)?;
        self.zones.clear();
        for same in self.pairs.chunk_by(|first, second| first.0 == second.0) {
            let start = self.zones.len() as u32;
            self.zones.extend(same.iter().map(|pair| pair.1))?;
            self.cohorts[same[0].0] = (start, self.zones.len() as u32);
        }
        Ok(())
    }

    /// Lists the ids of each block and each cohort over it, in order. A cohort looks at its exits or at the blocks,
    /// whichever are fewer.
    fn pair_blocks_with_cohorts(&mut self, contexts: &Contexts, call: &Call) -> Result<()> {
        self.pairs.clear();
        let blocks = &self.zone_of_block;
        for id in 0..self.cohorts.len() as u32 {
            let cohort = self.cohorts.key(id);
            let exits = contexts.exits_of_cohort.of(cohort as usize);
            call.tick(1 + exits.len().min(blocks.len()))?;
            if exits.len() < blocks.len() {
                let under = exits.iter().filter_map(|&exit| blocks.find(contexts.block_of(exit)));
                self.pairs.extend(under.map(|block| (block, id)))?;
            } else {
                let under =
                    (0..blocks.len() as u32).filter(|&it| contexts.exits_in(blocks.key(it), cohort) > 0);
                self.pairs.extend(under.map(|block| (block, id)))?;
            }
        }
        self.pairs.sort_distinct_from(0, |&pair| pair, call)
    }

    /// The zone of a block that returns to one of the callers.
    pub(super) fn of_block(&self, block: BlockId) -> u32 {
        self.zone_of_block.get(block).expect("the block was surveyed")
    }

    /// The zones that are reached under the cohort of one of the callers, in rising order.
    pub(super) fn under(&self, cohort: Cohort) -> &[u32] {
        let (start, end) = self.cohorts.get(cohort).expect("the cohort was surveyed");
        &self.zones[start as usize..end as usize]
    }
}
