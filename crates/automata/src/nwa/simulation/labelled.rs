//! An automaton's transitions as a labelled graph without a stack.
//!
//! A return from `x` under `h` is seen twice: as an edge from `x` whose label names `h`, and as an edge from
//! the caller `h` whose label names `x`.

use nestrel_base::workspace::{Table, WorkVec};
use nestrel_base::{Call, Result};

use super::bits::{self, BitMatrix, WORDS_PER_TICK};
use crate::nwa::graph::Adjacency;
use crate::nwa::{Automaton, Kind, Letter, Semantics, StackTop, Transition, Via};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Edges {
    /// Internal transitions and calls.
    Steps,
    ReturnsFromExits,
    ReturnsFromCallers,
}

/// A label, and the state at the other end of the edge.
pub(super) type Neighbour = (u32, u32);

pub(super) struct Labelled {
    /// Sources and targets.
    by_label: Adjacency<(u32, u32)>,
    /// Both are sorted by label.
    outgoing: Adjacency<Neighbour>,
    incoming: Adjacency<Neighbour>,
}

impl Labelled {
    pub(super) fn new(
        automaton: &Automaton,
        wanted: &[Edges],
        semantics: Semantics,
        call: &Call,
    ) -> Result<Self> {
        let scratch = call.scratch()?;
        let mut labels = Table::<(Edges, Letter, StackTop)>::new(scratch);
        let (mut edges, mut label_of_letter) = (WorkVec::new(scratch), WorkVec::new(scratch));
        for &sort in wanted {
            let kinds =
                if sort == Edges::Steps { &[Kind::Internal, Kind::Call][..] } else { &[Kind::Return] };
            for transition in kinds.iter().flat_map(|&kind| automaton.transitions(kind)) {
                call.tick(1)?;
                let Transition { source, top, letter, target } = transition;
                let can_be_on_top = match top.state() {
                    Some(caller) => !automaton.row(caller, Via::Call).is_empty(),
                    None => semantics.has_pending_returns(),
                };
                let (from, named) = match (sort, top.state()) {
                    (Edges::Steps, _) => (source, top),
                    (Edges::ReturnsFromExits, _) if can_be_on_top => (source, top),
                    (Edges::ReturnsFromCallers, Some(caller)) if can_be_on_top => (caller, source.into()),
                    _ => continue,
                };
                let label = match sort {
                    // A hash look-up for each transition would cost more than the rest of a small simulation.
                    Edges::Steps => match label_of_letter.slot(letter.index(), None)? {
                        Some(known) => *known,
                        unknown => *unknown.insert(labels.add((sort, letter, named), ())?),
                    },
                    _ => labels.intern((sort, letter, named), ())?.0,
                };
                edges.push((label as usize, (from.0, target.0)))?;
            }
        }
        let by_label = Adjacency::group(labels.len(), edges.iter().copied(), call)?;
        // Labels with the same edges ask the same of a simulation, so the first of them is enough.
        let (numbers, mut distinct) = (by_label.number_alike(call)?.0, WorkVec::new(scratch));
        for (label, &number) in (0u32..).zip(numbers.iter()) {
            distinct.extend((number as usize == distinct.len()).then_some(label))?;
        }
        let sorted = (distinct.iter().copied())
            .flat_map(|label| by_label.of(label as usize).iter().map(move |&(from, to)| (from, label, to)));
        let states = automaton.state_count();
        let leaving = sorted.clone().map(|(from, label, to)| (from as usize, (label, to)));
        let entering = sorted.map(|(from, label, to)| (to as usize, (label, from)));
        let (outgoing, incoming) =
            (Adjacency::group(states, leaving, call)?, Adjacency::group(states, entering, call)?);
        Ok(Self { by_label, outgoing, incoming })
    }

    #[inline]
    pub(super) fn incoming(&self, state: usize) -> &[Neighbour] {
        self.incoming.of(state)
    }

    /// Sets `out` to the states with an edge under `label` to one that `relation` relates `target` to.
    pub(super) fn answers(
        &self,
        (label, target): (u32, usize),
        relation: &BitMatrix,
        out: &mut [u64],
        call: &Call,
    ) -> Result<()> {
        let (edges, related) = (self.by_label.of(label as usize), relation.row(target));
        out.fill(0);
        // Walking back from a few related states is cheaper than trying every edge of a common label.
        let is_sparse = edges.len() > 4 * related.len() && 8 * bits::count(related) < edges.len();
        if !is_sparse {
            for &(from, to) in edges {
                out[from as usize / 64] |= u64::from(bits::has(related, to as usize)) << (from % 64);
            }
            return call.tick(1 + out.len() / WORDS_PER_TICK + edges.len() / 4);
        }
        for state in relation.columns(target) {
            let all = self.incoming(state);
            let first = all.partition_point(|edge| edge.0 < label);
            let sources = all[first..].iter().take_while(|edge| edge.0 == label);
            call.tick(1 + sources.map(|edge| bits::insert(out, edge.1 as usize)).count())?;
        }
        call.tick(1 + out.len() / WORDS_PER_TICK)
    }

    /// Keeps in `set` the states that answer each edge of `state` with one into `relation`.
    pub(super) fn keep_answering(
        &self,
        state: usize,
        relation: &BitMatrix,
        set: &mut [u64],
        buffer: &mut [u64],
        call: &Call,
    ) -> Result<()> {
        for &(label, target) in self.outgoing.of(state) {
            self.answers((label, target as usize), relation, buffer, call)?;
            bits::intersect(set, buffer);
        }
        call.tick(1 + set.len() / WORDS_PER_TICK)
    }
}
