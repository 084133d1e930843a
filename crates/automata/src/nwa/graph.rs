//! Adjacency arrays, and strongly connected components.

use std::hash::Hash;

use nestrel_base::workspace::{IdTable, WorkVec, Workspace, hash_of};
use nestrel_base::{Call, Result};

/// For each key in `0..len`, a slice of values.
pub(super) struct Adjacency<T> {
    starts: WorkVec<usize>,
    values: WorkVec<T>,
}

impl<T: Copy> Adjacency<T> {
    /// For values that arrive key by key, through `push` and `end_key`.
    pub(super) fn new(workspace: &Workspace) -> Result<Self> {
        Ok(Self { starts: WorkVec::filled(1, 0, workspace)?, values: WorkVec::new(workspace) })
    }

    #[inline]
    pub(super) fn push(&mut self, value: T) -> Result<()> {
        self.values.push(value)
    }

    #[inline]
    pub(super) fn end_key(&mut self) -> Result<()> {
        self.starts.push(self.values.len())
    }

    /// Groups entries by key with a counting sort, which keeps their order.
    pub(super) fn group(
        keys: usize,
        entries: impl Iterator<Item = (usize, T)> + Clone,
        call: &Call,
    ) -> Result<Self> {
        Self::group_in(call.scratch()?, keys, entries, call)
    }

    /// [`group`](Self::group), in a workspace that may outlive the call.
    pub(super) fn group_in(
        workspace: &Workspace,
        keys: usize,
        entries: impl Iterator<Item = (usize, T)> + Clone,
        call: &Call,
    ) -> Result<Self> {
        // Counts sit two places on, so that placing the values turns them into starts.
        let mut starts = WorkVec::filled(keys + 2, 0, workspace)?;
        entries.clone().try_for_each(|(key, _)| {
            starts[key + 2] += 1;
            call.tick(1)
        })?;
        for key in 2..starts.len() {
            starts[key] += starts[key - 1];
        }
        let mut values = WorkVec::new(workspace);
        if let Some((_, filler)) = entries.clone().next() {
            values.grow_to(starts[keys + 1], filler)?;
        }
        entries.into_iter().try_for_each(|(key, value)| {
            values[starts[key + 1]] = value;
            starts[key + 1] += 1;
            call.tick(1)
        })?;
        starts.pop();
        Ok(Self { starts, values })
    }

    #[inline]
    pub(super) fn key_count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(super) fn value_count(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub(super) fn of(&self, key: usize) -> &[T] {
        &self.values[self.starts[key]..self.starts[key + 1]]
    }

    #[inline]
    pub(super) fn of_mut(&mut self, key: usize) -> &mut [T] {
        &mut self.values[self.starts[key]..self.starts[key + 1]]
    }

    /// Numbers the keys in rising order so that those with equal values share a number, and says how many there are.
    pub(super) fn number_alike(&self, call: &Call) -> Result<(WorkVec<u32>, usize)>
    where
        T: Eq + Hash,
    {
        let scratch = call.scratch()?;
        let (mut ids, mut numbers) = (IdTable::new(scratch), WorkVec::new(scratch));
        // For each number, its hash and its first key.
        let mut firsts = WorkVec::<(u64, usize)>::new(scratch);
        let mut number_of_none = None;
        for key in 0..self.key_count() {
            let values = self.of(key);
            // Most keys may have no values, and `memcmp` can be very slow to compare nothing at a dangling pointer.
            if let ([], Some(known)) = (values, number_of_none) {
                call.tick(1).and_then(|()| numbers.push(known))?;
                continue;
            }
            let hash = hash_of(values);
            call.tick(1 + values.len() / 8)?;
            numbers.push(
                match ids.find(hash, |id| firsts[id].0 == hash && self.of(firsts[id].1) == values) {
                    Some(known) => known,
                    None => {
                        ids.reserve(|id| firsts[id].0)?;
                        firsts.push((hash, key)).map(|()| ids.add(hash))?
                    }
                },
            )?;
            if values.is_empty() {
                number_of_none = Some(numbers[key]);
            }
        }
        Ok((numbers, firsts.len()))
    }

    /// Numbers the strongly connected components, by Tarjan's algorithm with an explicit stack.
    pub(super) fn components(&self, target: impl Fn(T) -> u32, call: &Call) -> Result<WorkVec<u32>> {
        const UNSEEN: u32 = 0;
        const FINISHED: u32 = u32::MAX;
        let scratch = call.scratch()?;
        let mut low = WorkVec::filled(self.key_count(), UNSEEN, scratch)?;
        let mut component = WorkVec::filled(self.key_count(), 0, scratch)?;
        let mut unassigned = WorkVec::<u32>::new(scratch);
        // A vertex, its discovery number, and its next edge.
        let mut path = WorkVec::<(u32, u32, usize)>::new(scratch);
        let (mut discovered, mut components) = (0, 0);
        for root in 0..self.key_count() as u32 {
            let mut entering = Some(root).filter(|&root| low[root as usize] == UNSEEN);
            loop {
                call.tick(1)?;
                if let Some(vertex) = entering.take() {
                    discovered += 1;
                    low[vertex as usize] = discovered;
                    unassigned.push(vertex)?;
                    path.push((vertex, discovered, 0))?;
                }
                let Some((vertex, number, next_edge)) = path.last_mut() else { break };
                let vertex = *vertex as usize;
                if let Some(&edge) = self.of(vertex).get(*next_edge) {
                    // An edge to a new vertex is looked at again after that vertex is done.
                    match low[target(edge) as usize] {
                        UNSEEN => entering = Some(target(edge)),
                        reached => (low[vertex], *next_edge) = (low[vertex].min(reached), *next_edge + 1),
                    }
                    continue;
                }
                if low[vertex] == *number {
                    while low[vertex] != FINISHED {
                        call.tick(1)?;
                        let member = unassigned.pop().expect("the root is still unassigned") as usize;
                        (low[member], component[member]) = (FINISHED, components);
                    }
                    components += 1;
                }
                path.pop();
            }
        }
        Ok(component)
    }
}
