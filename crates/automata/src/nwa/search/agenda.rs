//! The order in which a search takes up its work, if any order will do.
//!
//! First in, first out visits thousands of procedures in turn, and misses the processor's cache at nearly every state.
//! But the states of a procedure lie side by side. So a long search goes by *regions* of neighbouring states: it finishes
//! what it can in one, and goes on to the next higher one with work, round and round. Within a region it stays first in,
//! first out. So does a short search as a whole, and one in an automaton that is not [large](Provider::is_large).
//!
//! A call or a return touches a state far away. The search can leave that part as an *errand* for the state's region.

use nestrel_base::Result;
use nestrel_base::workspace::{MinHeap, WorkVec, Workspace};

use crate::nwa::{Provider, State};

/// So many items come before the regions count.
const SHORT_SEARCH: usize = 1 << 12;
/// How many states a region has.
const REGION: u32 = 1 << 7;
/// The tasks of a region are filed in batches of this many, so that reading them is no chase of pointers.
const BATCH: usize = 16;
const END: usize = usize::MAX;

#[derive(Clone, Copy)]
pub(super) enum Task<E> {
    Item(u32),
    Errand(E),
}

pub(super) struct Agenda<'a, E> {
    provider: &'a Provider,
    /// The items of the present region.
    this_round: WorkVec<u32>,
    next_round: WorkVec<u32>,
    position: usize,
    /// How many more items come before the regions count, or `None` once that is settled.
    countdown: Option<usize>,
    regions: Option<Regions<E>>,
}

/// The work that waits for its region.
struct Regions<E> {
    present: u32,
    /// How often the search has gone round.
    lap: u64,
    /// The other regions with work, each after its lap.
    waiting: MinHeap<(u64, u32)>,
    /// For each region, the place of its latest task in `filed`.
    latest: WorkVec<usize>,
    filed: WorkVec<Task<E>>,
    /// For each batch, the place of the task that its region had before.
    earlier: WorkVec<usize>,
    /// The first place of each free batch.
    free: WorkVec<usize>,
    /// What waited for the present region. The earliest is last.
    due: WorkVec<Task<E>>,
}

impl<'a, E: Copy> Agenda<'a, E> {
    pub(super) fn new(provider: &'a Provider, workspace: &Workspace) -> Self {
        let (this_round, next_round) = (WorkVec::new(workspace), WorkVec::new(workspace));
        Self {
            provider,
            this_round,
            next_round,
            position: 0,
            countdown: provider.is_large().then_some(SHORT_SEARCH),
            regions: None,
        }
    }

    /// Adds an item of work on a state.
    #[inline(always)]
    pub(super) fn push(&mut self, item: u32, state: State) -> Result<()> {
        if self.puts_off(Task::Item(item), state)? { Ok(()) } else { self.next_round.push(item) }
    }

    /// Keeps a task for later if its state lies in another region, and says whether it does.
    #[inline(always)]
    pub(super) fn puts_off(&mut self, task: Task<E>, state: State) -> Result<bool> {
        let Some(regions) = &mut self.regions else { return Ok(false) };
        // A lazy provider numbers its states as they are found, so it is their skeleton that has neighbours.
        match self.provider.skeleton(state)?.map(|(_, state)| state.0 / REGION) {
            Some(region) if region != regions.present => regions.file(task, region).map(|()| true),
            _ => Ok(false),
        }
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Result<Option<Task<E>>> {
        let Some(&item) = self.this_round.get(self.position) else { return self.pop_between_rounds() };
        self.position += 1;
        Ok(Some(Task::Item(item)))
    }

    #[inline]
    fn pop_between_rounds(&mut self) -> Result<Option<Task<E>>> {
        let taken = std::mem::take(&mut self.position);
        self.this_round.clear();
        if let Some(regions) = &mut self.regions {
            if !regions.due.is_empty() || self.next_round.is_empty() {
                return regions.pop();
            }
        } else if let Some(countdown) = self.countdown {
            self.countdown = countdown.checked_sub(taken);
            if self.countdown.is_none() {
                self.regions = Some(Regions::new(self.this_round.workspace()));
            }
        }
        std::mem::swap(&mut self.this_round, &mut self.next_round);
        self.position = self.this_round.len().min(1);
        Ok(self.this_round.first().copied().map(Task::Item))
    }
}

impl<E: Copy> Regions<E> {
    #[cold]
    fn new(workspace: &Workspace) -> Self {
        Self {
            present: 0,
            lap: 0,
            waiting: MinHeap::new(workspace),
            latest: WorkVec::new(workspace),
            filed: WorkVec::new(workspace),
            earlier: WorkVec::new(workspace),
            free: WorkVec::new(workspace),
            due: WorkVec::new(workspace),
        }
    }

    fn file(&mut self, task: Task<E>, region: u32) -> Result<()> {
        let latest = *self.latest.slot(region as usize, END)?;
        if latest == END {
            self.waiting.push((self.lap + u64::from(region < self.present), region))?;
        }
        let mut place = latest.wrapping_add(1);
        if place.is_multiple_of(BATCH) {
            place = self.free.pop().unwrap_or(self.filed.len());
            self.filed.grow_to(place + BATCH, task)?;
            *self.earlier.slot(place / BATCH, END)? = latest;
        }
        (self.filed[place], self.latest[region as usize]) = (task, place);
        Ok(())
    }

    /// A task that is due. If there is none, it goes on to the next region.
    fn pop(&mut self) -> Result<Option<Task<E>>> {
        if self.due.is_empty()
            && let Some(next) = self.waiting.pop()
        {
            (self.lap, self.present) = next;
            let mut last = std::mem::replace(&mut self.latest[self.present as usize], END);
            while last != END {
                let first = last - last % BATCH;
                self.due.extend(self.filed[first..=last].iter().rev().copied())?;
                self.free.push(first)?;
                last = self.earlier[first / BATCH];
            }
        }
        Ok(self.due.pop())
    }
}
