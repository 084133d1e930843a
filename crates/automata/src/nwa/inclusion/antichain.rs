//! Antichain pruning of the search through a difference (after De Wulf, Doyen, Henzinger and Raskin).
//!
//! Every step of the subset construction is monotone in its relations. So of two nodes with the same frame and
//! minuend state, the one with the smaller relation finds a counterexample whenever the other does.
//!
//! Small relations thus supersede the most, and are the likeliest to reject. If the length of a counterexample does not
//! matter, they go first. The oldest node still gets a share of the turns, so that no short counterexample waits for long.

use nestrel_base::workspace::{List, Lists, MinHeap, Table, WorkVec};
use nestrel_base::{Call, Result};

use crate::nwa::ops::relation::is_subset;
use crate::nwa::search::{Frame, NodeId, Policy};
use crate::nwa::{Pair, Provider, State};

/// One in so many turns goes to the oldest node.
const TURNS: u32 = 8;

pub(super) struct Antichain<'a> {
    difference: &'a Provider,
    call: &'a Call<'a>,
    /// The minimal relations of each frame and minuend state.
    minimal: Table<(Frame, State), List>,
    members: Lists<Member<'a>>,
    is_superseded: WorkVec<bool>,
    /// For each state, the last frame in which it was refused. It would be refused there again.
    refused_in: WorkVec<Frame>,
    /// If the smallest relation goes first, the waiting nodes with the sizes of theirs.
    waiting: Option<MinHeap<(u32, NodeId)>>,
    is_picked: WorkVec<bool>,
    /// All nodes before this one have been picked.
    oldest: usize,
}

#[derive(Clone, Copy)]
struct Member<'a> {
    relation: &'a [Pair],
    /// One bit for each pair, so that most subset tests fail without reading the relations.
    sketch: u64,
    node: NodeId,
}

impl Member<'_> {
    #[inline]
    fn is_within(self, other: Member) -> bool {
        self.sketch & !other.sketch == 0 && is_subset(self.relation, other.relation)
    }
}

impl<'a> Antichain<'a> {
    /// `difference` must have a determinised subtrahend.
    pub(super) fn new(difference: &'a Provider, is_smallest_first: bool, call: &'a Call<'a>) -> Result<Self> {
        let scratch = call.scratch()?;
        Ok(Self {
            difference,
            call,
            minimal: Table::new(scratch),
            members: Lists::new(scratch),
            is_superseded: WorkVec::new(scratch),
            refused_in: WorkVec::new(scratch),
            waiting: is_smallest_first.then(|| MinHeap::new(scratch)),
            is_picked: WorkVec::new(scratch),
            oldest: 0,
        })
    }
}

impl Policy for Antichain<'_> {
    const STOPS_AT_ACCEPTANCE: bool = true;

    fn admits(&mut self, frame: Frame, state: State, node: NodeId) -> Result<bool> {
        if self.refused_in.get(state.index()) == Some(&frame) {
            return Ok(false);
        }
        let origin = self.difference.origin_of(state)?;
        let bit = |pair: &Pair| 1u64 << (pair.key().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58);
        let new = Member {
            relation: origin.relation,
            sketch: origin.relation.iter().map(bit).fold(0, |a, b| a | b),
            node,
        };
        let (chain, _) =
            self.minimal.intern((frame, origin.left.expect("a difference has a left state")), List::EMPTY)?;
        for old in self.members.iter(self.minimal[chain]) {
            self.call.tick(1 + new.relation.len() / 16)?;
            if old.is_within(new) {
                *self.refused_in.slot(state.index(), Frame::NONE)? = frame;
                return Ok(false);
            }
        }
        self.is_superseded.slot(node as usize, false)?;
        self.members.retain(&mut self.minimal[chain], |old| {
            self.is_superseded[old.node as usize] = new.is_within(old);
            !self.is_superseded[old.node as usize]
        });
        self.members.push(&mut self.minimal[chain], new)?;
        if let Some(waiting) = &mut self.waiting {
            waiting.push((new.relation.len() as u32, node))?;
            self.is_picked.slot(node as usize, false)?;
        }
        Ok(true)
    }

    #[inline]
    fn pick(&mut self, taken: NodeId) -> NodeId {
        let Some(waiting) = &mut self.waiting else { return taken };
        let is_picked = &mut self.is_picked[..];
        let node = if taken.is_multiple_of(TURNS) {
            self.oldest += is_picked[self.oldest..].iter().take_while(|&&is_picked| is_picked).count();
            self.oldest as NodeId
        } else {
            let mut nodes = std::iter::from_fn(|| waiting.pop().map(|(_, node)| node));
            // A frame's first node has no rival, so it was admitted like all others.
            nodes.find(|&node| !is_picked[node as usize]).expect("a node is waiting")
        };
        is_picked[node as usize] = true;
        node
    }

    #[inline]
    fn skips(&self, node: NodeId) -> bool {
        self.is_superseded[node as usize]
    }
}
