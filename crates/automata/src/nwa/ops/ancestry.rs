//! What the states of a compacted remainder stand for, in the minuend and in the automata that it has released.

use bytemuck::{Pod, Zeroable};
use nestrel_base::workspace::{Table, WorkVec};
use nestrel_base::{Call, Result, owned};

use super::survivors::{Subtrahends, Survivors};
use crate::nwa::State;

/// A state of one of the automata that were added to an [`IncrementalInclusion`](crate::nwa::IncrementalInclusion).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct AddedState {
    /// Which automaton it is. They are numbered from 0, in the order in which they were added.
    pub automaton: u32,
    /// Its state.
    pub state: State,
}

/// A set of added states. Many states of a remainder differ in only a few, so sets share their parts.
type Set = u32;
const EMPTY: Set = Set::MAX;

/// A node refers only to older nodes.
#[derive(Clone, Copy)]
enum Node {
    Insert(AddedState, Set),
    /// What one compaction has released, and what the earlier ones have.
    Union(Set, Set),
}

#[derive(Default)]
pub(super) struct Ancestry {
    /// For each state of the copy, the minuend's state and its added states. It is empty before a compaction.
    of_state: Vec<(State, Set)>,
    nodes: Vec<Node>,
}

impl Ancestry {
    /// The original minuend's state for one of the present minuend.
    #[inline]
    pub(super) fn in_minuend(&self, state: State) -> State {
        self.entry(state).0
    }

    #[inline]
    fn entry(&self, state: State) -> (State, Set) {
        self.of_state.get(state.index()).copied().unwrap_or((state, EMPTY))
    }

    /// Appends the added states for a state of the present minuend.
    pub(super) fn list(&self, state: State, out: &mut WorkVec<AddedState>, call: &Call) -> Result<()> {
        let mut waiting = WorkVec::filled(1, self.entry(state).1, call.scratch()?)?;
        while let Some(set) = waiting.pop() {
            call.tick(1)?;
            match self.nodes.get(set as usize) {
                None => {}
                Some(&Node::Insert(added, rest)) => out.push(added).and_then(|()| waiting.push(rest))?,
                Some(&Node::Union(newer, older)) => waiting.extend([newer, older])?,
            }
        }
        Ok(())
    }

    /// The ancestry of a copy whose states are these states of the present minuend, each with its survivors.
    pub(super) fn extended(
        &self,
        states: impl ExactSizeIterator<Item = (State, Survivors)>,
        subtrahends: &Subtrahends,
        call: &Call,
    ) -> Result<Self> {
        let mut next =
            Self { of_state: owned::with_capacity(states.len())?, nodes: owned::copied(&self.nodes, call)? };
        let (mut sets, mut unfinished) = (Table::new(call.scratch()?), WorkVec::new(call.scratch()?));
        sets.add(Survivors::NONE, EMPTY)?;
        for (state, mut list) in states {
            let mut set = loop {
                call.tick(1)?;
                if let Some(known) = sets.get(list) {
                    break known;
                }
                unfinished.push(list)?;
                list = subtrahends.split_first(list).2;
            };
            while let Some(list) = unfinished.pop() {
                let (subtrahend, members, _) = subtrahends.split_first(list);
                for state in members {
                    set = next
                        .add(Node::Insert(AddedState { automaton: subtrahend.number, state }, set), call)?;
                }
                sets.add(list, set)?;
            }
            let entry = match (set, self.entry(state)) {
                (EMPTY, entry) => entry,
                (newer, (origin, EMPTY)) => (origin, newer),
                (newer, (origin, older)) => (origin, next.add(Node::Union(newer, older), call)?),
            };
            next.of_state.push(entry);
        }
        next.drop_unused(call).map(|()| next)
    }

    fn add(&mut self, node: Node, call: &Call) -> Result<Set> {
        call.tick(1)?;
        // The last id stands for the empty set.
        let id = Set::try_from(self.nodes.len() + 1).map_err(|_| owned::refused())? - 1;
        owned::reserve(&mut self.nodes, 1)?;
        self.nodes.push(node);
        Ok(id)
    }

    /// Drops the nodes that only dead ends needed.
    fn drop_unused(&mut self, call: &Call) -> Result<()> {
        const USED: Set = 0;
        let mut renamed = WorkVec::filled(self.nodes.len(), EMPTY, call.scratch()?)?;
        let mark = |renamed: &mut [Set], set: Set| {
            renamed.get_mut(set as usize).into_iter().for_each(|it| *it = USED)
        };
        self.of_state.iter().for_each(|entry| mark(&mut renamed, entry.1));
        for (id, &node) in self.nodes.iter().enumerate().rev() {
            call.tick(1)?;
            match node {
                _ if renamed[id] == EMPTY => {}
                Node::Insert(_, rest) => mark(&mut renamed, rest),
                Node::Union(newer, older) => {
                    [newer, older].into_iter().for_each(|set| mark(&mut renamed, set))
                }
            }
        }
        let rename = |renamed: &[Set], set: Set| renamed.get(set as usize).copied().unwrap_or(EMPTY);
        let mut kept = 0;
        for id in 0..self.nodes.len() {
            call.tick(1)?;
            if renamed[id] == USED {
                self.nodes[kept] = match self.nodes[id] {
                    Node::Insert(added, rest) => Node::Insert(added, rename(&renamed, rest)),
                    Node::Union(newer, older) => {
                        Node::Union(rename(&renamed, newer), rename(&renamed, older))
                    }
                };
                (renamed[id], kept) = (kept as Set, kept + 1);
            }
        }
        self.nodes.truncate(kept);
        self.of_state.iter_mut().for_each(|entry| entry.1 = rename(&renamed, entry.1));
        Ok(())
    }
}
