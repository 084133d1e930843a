//! Witnesses as shared derivations.
//!
//! A run can be exponentially longer than its automaton is large, so searches only record how each node was
//! reached. The length is known before a single letter is written.

use nestrel_base::workspace::{WorkVec, Workspace};
use nestrel_base::{Call, Phase, Result, owned};

use crate::nwa::{Alphabet, Letter, Run, State};

pub(in crate::nwa) type NodeId = u32;
pub(super) type SummaryId = u32;

/// The stretch of a run between a call and its return, shared by all calls that enter the same state.
/// The low bit says whether the stretch has visited a final state, in searches that track this.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::nwa) struct Frame(u32);

impl Frame {
    /// Where the stack is empty.
    pub(in crate::nwa) const BOTTOM: Self = Self(0);
    pub(in crate::nwa) const NONE: Self = Self(u32::MAX);

    #[inline]
    pub(super) fn new(index: usize) -> Self {
        Self((index as u32) << 1)
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        (self.0 >> 1) as usize
    }

    #[inline]
    pub(super) fn has_visited_final(self) -> bool {
        self.0 & 1 == 1
    }

    /// No return leaves the bottom frame, so visits there need no tracking.
    #[inline]
    pub(super) fn visiting(self, is_final: bool) -> Self {
        Self(self.0 | u32::from(is_final && self != Self::BOTTOM))
    }
}

/// A state, reached within a frame.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) frame: Frame,
    pub(super) state: State,
    pub(super) how: How,
}

/// Except in `Entry`, a node refers only to older nodes.
#[derive(Clone, Copy)]
pub(super) enum How {
    Start,
    /// The first node of a frame, with a call that opens the frame.
    Entry(NodeId, Letter),
    /// A transition that no summary covers.
    Step(NodeId, Letter),
    Summary(NodeId, SummaryId),
}

/// A call, a well-matched stretch up to `exit`, and the return.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    pub(super) call: Letter,
    pub(super) exit: NodeId,
    pub(super) back: Letter,
}

pub(super) struct Derivations {
    pub(super) nodes: WorkVec<Node>,
    pub(super) summaries: WorkVec<Summary>,
}

impl Derivations {
    pub(super) fn new(workspace: &Workspace) -> Self {
        Self { nodes: WorkVec::new(workspace), summaries: WorkVec::new(workspace) }
    }

    #[inline]
    pub(super) fn node(&self, id: NodeId) -> Node {
        self.nodes[id as usize]
    }

    #[inline]
    pub(super) fn add_node(&mut self, node: Node, call: &Call) -> Result<NodeId> {
        call.limits().allow_relation_pairs(self.nodes.len() + self.summaries.len() + 1)?;
        self.nodes.push(node)?;
        Ok(self.nodes.len() as NodeId - 1)
    }

    #[inline]
    pub(super) fn add_summary(&mut self, summary: Summary, call: &Call) -> Result<SummaryId> {
        call.limits().allow_relation_pairs(self.nodes.len() + self.summaries.len() + 1)?;
        self.summaries.push(summary)?;
        Ok(self.summaries.len() as SummaryId - 1)
    }

    /// The runs that end in the nodes `ends`. Together they count against the witness limit.
    pub(super) fn expand<const N: usize>(
        &self,
        ends: [NodeId; N],
        alphabet: &Alphabet,
        call: &Call,
    ) -> Result<[Run; N]> {
        let lengths = call.hot(Phase::WitnessExpansion, |scratch| self.lengths(ends, scratch, call))?;
        call.limits().allow_witness(lengths.into_iter().fold(0, u64::saturating_add))?;
        let mut runs = Vec::with_capacity(N);
        for (end, length) in ends.into_iter().zip(lengths) {
            let mut letters = owned::filled(length as usize, Letter(0), call)?;
            let mut states = owned::filled(length as usize + 1, State::NONE, call)?;
            call.hot(Phase::WitnessExpansion, |scratch| {
                self.spell(end, &mut letters, &mut states, scratch, call)
            })?;
            runs.push(Run::bracketed(alphabet, letters, states, call)?);
        }
        Ok(runs.try_into().expect("one run for each end"))
    }

    fn lengths<const N: usize>(
        &self,
        ends: [NodeId; N],
        scratch: &Workspace,
        call: &Call,
    ) -> Result<[u64; N]> {
        // For each node: its distance from the first node of its frame, and that first node.
        let mut within = WorkVec::<(u64, NodeId)>::new(scratch);
        within.reserve(self.nodes.len())?;
        for (id, node) in self.nodes.iter().enumerate() {
            call.tick(1)?;
            let further =
                |from: NodeId, by: u64| (within[from as usize].0.saturating_add(by), within[from as usize].1);
            within.push(match node.how {
                How::Start | How::Entry(..) => (0, id as NodeId),
                How::Step(from, _) => further(from, 1),
                How::Summary(from, summary) => {
                    further(from, within[self.summaries[summary as usize].exit as usize].0.saturating_add(2))
                }
            })?;
        }
        let mut lengths = [0u64; N];
        for (mut node, length) in ends.into_iter().zip(&mut lengths) {
            loop {
                call.tick(1)?;
                let (distance, first) = within[node as usize];
                *length = length.saturating_add(distance);
                let How::Entry(caller, _) = self.node(first).how else { break };
                (node, *length) = (caller, length.saturating_add(1));
            }
        }
        Ok(lengths)
    }

    /// Writes the run backwards from its end.
    fn spell(
        &self,
        end: NodeId,
        letters: &mut [Letter],
        states: &mut [State],
        scratch: &Workspace,
        call: &Call,
    ) -> Result<()> {
        let mut awaited_calls = WorkVec::new(scratch);
        let mut node = self.node(end);
        for position in (0..letters.len()).rev() {
            call.tick(1)?;
            states[position + 1] = node.state;
            let (before, letter) = match node.how {
                How::Start => unreachable!("the length was counted along the same derivation"),
                How::Entry(caller, letter) => awaited_calls.pop().unwrap_or((caller, letter)),
                How::Step(from, letter) => (from, letter),
                How::Summary(from, summary) => {
                    let summary = self.summaries[summary as usize];
                    awaited_calls.push((from, summary.call))?;
                    (summary.exit, summary.back)
                }
            };
            (node, letters[position]) = (self.node(before), letter);
        }
        states[0] = node.state;
        Ok(())
    }
}
