//! When an incremental inclusion compacts by itself.
//!
//! A lazy round costs what its search visits and caches, and that grows with the rounds since the last compaction. An
//! eager round costs the size of the remainder. So a compaction is due once the lazy rounds have cost a part of what
//! eager ones would have, and several times what one copy does.

/// Less work than this fits the processor's cache, and no compaction can make it faster.
const LEAST_WORK: u64 = 1 << 14;
/// How many times the size of the remainder the rounds must have cost.
const COPIES: u64 = 16;
/// The lazy rounds may cost what the eager ones would, divided by this.
const SHARE: u64 = 4;
/// The budget of a compaction for each unit of the rounds' work, which takes several accesses to tables.
const BUDGET_PER_UNIT: u64 = 64;

/// What has happened since the last compaction.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Schedule {
    rounds: u64,
    searched: u64,
    /// The work at which an attempt has run out of its budget. The remainder may well be infinite.
    failed_at: u64,
}

impl Schedule {
    /// Counts a round whose search has visited so many nodes.
    pub(super) fn count_round(&mut self, nodes: usize) {
        (self.rounds, self.searched) = (self.rounds + 1, self.searched + nodes as u64);
    }

    /// The budget for a compaction, if one is due. Unless that succeeds, the next is put off.
    pub(super) fn attempt(&mut self, cached: usize, size: Option<usize>) -> Option<u64> {
        let (work, size) = (self.searched + cached as u64, size.unwrap_or(0) as u64);
        // A compaction takes each subtrahend as far as it lives. The part of the work that was new tells how far that is.
        let eager = u128::from(self.rounds) * u128::from(size) * cached as u128 / u128::from(work.max(1));
        let due = LEAST_WORK.max(COPIES * size).max(u64::try_from(eager).unwrap_or(u64::MAX) / SHARE);
        (work >= due.max(self.failed_at.saturating_mul(BUDGET_PER_UNIT))).then(|| {
            self.failed_at = work;
            work.saturating_mul(BUDGET_PER_UNIT)
        })
    }
}
