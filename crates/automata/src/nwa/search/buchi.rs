//! Büchi emptiness on the fly, and accepting lassos.
//!
//! A search expands states one by one, with summaries that remember a visit to a final state. Whenever the expanded
//! part has grown by some factor, we look for an accepting cycle in its spine. All these looks together cost a
//! constant multiple of the last, and no state waits for ever, so a lasso is found even in an infinite automaton.

use nestrel_base::workspace::WorkVec;
use nestrel_base::{Call, Context, Phase, Result};

use super::Strategy;
use super::cheapest::Search;
use super::derivation::{Derivations, Frame, NodeId};
use super::guide::Prices;
use super::lassos::{Goal, Route};
use super::saturation::{Policy, Saturation};
use super::spine::{Spine, Vertices};
use crate::nwa::{Acceptance, Lasso, Provider, Semantics};

impl Provider {
    /// Whether no infinite word is accepted under Büchi acceptance. It stops soon after it has met a lasso.
    pub fn buchi_is_empty(&self, semantics: Semantics, context: &Context) -> Result<bool> {
        self.call(context, |call| Ok(!self.has_accepting_cycle(semantics, call)?))
    }

    /// An accepting infinite run, or `None` if the Büchi language is empty. It is found by [`Strategy::Fifo`].
    pub fn accepting_lasso(&self, semantics: Semantics, context: &Context) -> Result<Option<Lasso>> {
        self.accepting_lasso_by(Strategy::Fifo, semantics, context)
    }

    /// An accepting infinite run that `strategy` finds, or `None` if the Büchi language is empty.
    ///
    /// The length or cost of a lasso is that of its stem and one round of its cycle. A guide's estimates are not used.
    pub fn accepting_lasso_by(
        &self,
        strategy: Strategy,
        semantics: Semantics,
        context: &Context,
    ) -> Result<Option<Lasso>> {
        self.call(context, |call| {
            let (phase, guide) = match strategy {
                Strategy::Fifo => return self.find_lasso(semantics, call),
                Strategy::Shortest => (Phase::ShortestSearch, None),
                Strategy::Guided(guide, penalties) => (Phase::GuidedSearch, Some((guide, penalties))),
            };
            let found = call.hot(phase, |scratch| {
                let prices = Prices::new(guide, scratch, call).without_estimates();
                self.cheapest_route(prices, semantics, call)
            })?;
            found.map(|(route, derivations)| self.spell_out(&route, derivations, call)).transpose()
        })
    }

    pub(in crate::nwa) fn has_accepting_cycle(&self, semantics: Semantics, call: &Call) -> Result<bool> {
        Ok(self.explore_to_cycle(self.as_explicit().is_some(), semantics, call)?.is_some())
    }

    pub(in crate::nwa) fn find_lasso(&self, semantics: Semantics, call: &Call) -> Result<Option<Lasso>> {
        let Some(found) = self.explore_to_cycle(false, semantics, call)? else { return Ok(None) };
        let route = Route::find(&found.spine, &found.vertices, Goal::Cheap, call)?;
        self.spell_out(&route, found.derivations, call).map(Some)
    }

    /// The spine of all that runs reach.
    pub(super) fn whole_spine<'a>(
        &'a self,
        semantics: Semantics,
        call: &'a Call<'a>,
    ) -> Result<(Vertices<'a>, Spine)> {
        call.hot(Phase::AcceptingSummaries, |scratch| {
            let mut search =
                Saturation::start(self, semantics, FinalVisits, scratch, call)?.in_any_order()?;
            while search.expand_next()?.is_some() {}
            let mut vertices = Vertices::new(self, semantics, call)?;
            for node in search.derivations.nodes.iter() {
                vertices.add(node.state, node.frame == Frame::BOTTOM)?;
            }
            let spine = search.spine(&vertices)?;
            Ok((vertices, spine))
        })
    }

    /// It expands the nodes [in any order](Saturation::in_any_order), or else in [`Turns`].
    fn explore_to_cycle<'a>(
        &'a self,
        in_any_order: bool,
        semantics: Semantics,
        call: &'a Call<'a>,
    ) -> Result<Option<Found<'a>>> {
        call.hot(Phase::AcceptingSummaries, |scratch| {
            let mut search = Saturation::start(self, semantics, FinalVisits, scratch, call)?;
            let mut vertices = Vertices::new(self, semantics, call)?;
            let (mut turns, mut looks) = (Turns::new(&search)?, Looks::new(self));
            if in_any_order {
                search = search.in_any_order()?;
            }
            let mut count = 0;
            loop {
                let expanded =
                    if in_any_order { search.expand_next()? } else { turns.expand_next(&mut search)? };
                count += 1;
                if let Some(node) = expanded.map(|id| search.derivations.node(id)) {
                    vertices.add(node.state, node.frame == Frame::BOTTOM)?;
                }
                if vertices.has_final() && (looks.is_due(count) || expanded.is_none()) {
                    let spine = search.spine(&vertices)?;
                    if spine.has_accepting_cycle() {
                        return Ok(Some(Found { vertices, spine, derivations: search.derivations }));
                    }
                }
                if expanded.is_none() {
                    return Ok(None);
                }
            }
        })
    }

    /// Items are expanded in the order of their costs. So a lasso that costs no more than the next item is the cheapest.
    fn cheapest_route(
        &self,
        prices: Prices,
        semantics: Semantics,
        call: &Call,
    ) -> Result<Option<(Route, Derivations)>> {
        let mut search = Search::start(self, prices, Acceptance::Buchi, semantics, call)?;
        let mut vertices = Vertices::new(self, semantics, call)?;
        let (mut looks, mut expanded, mut best) = (Looks::new(self), 0, None);
        loop {
            let next = search.next_item()?;
            let is_settled = |cost| next.is_none_or(|(least, _)| cost <= least);
            if vertices.has_final()
                && (looks.is_due(expanded) || next.is_none() || best.is_some_and(is_settled))
            {
                let spine = search.spine(&vertices)?;
                if spine.has_accepting_cycle() {
                    let route = Route::find(&spine, &vertices, Goal::Cheapest, call)?;
                    if is_settled(route.cost) {
                        return Ok(Some((route, search.derivations)));
                    }
                    best = Some(route.cost);
                }
            }
            let Some((_, item)) = next else { return Ok(None) };
            let (frame, state) = search.expand(item)?;
            vertices.add(state, frame == Frame::BOTTOM)?;
            // A cycle that leaves calls pending may start before any is.
            vertices.add(state, false)?;
            expanded += 1;
        }
    }

    fn spell_out(&self, route: &Route, mut derivations: Derivations, call: &Call) -> Result<Lasso> {
        let ends = call.hot(Phase::LassoSearch, |_| route.derive(&mut derivations, call))?;
        let [stem, cycle] = derivations.expand(ends, self.alphabet(), call)?;
        Ok(Lasso::new(stem, cycle))
    }
}

struct FinalVisits;

impl Policy for FinalVisits {
    const TRACKS_FINAL_VISITS: bool = true;
}

/// A part of an automaton that has an accepting cycle.
struct Found<'a> {
    vertices: Vertices<'a>,
    spine: Spine,
    derivations: Derivations,
}

/// When to look for a cycle. A state of a lazy provider may cost a solver call, so there we look more often.
struct Looks {
    next: usize,
    is_lazy: bool,
}

impl Looks {
    fn new(provider: &Provider) -> Self {
        Self { next: 1, is_lazy: provider.as_explicit().is_none() }
    }

    fn is_due(&mut self, expanded: usize) -> bool {
        let is_due = expanded >= self.next;
        if is_due {
            self.next = match (self.is_lazy, expanded) {
                (true, ..256) => expanded + 1 + expanded / 4,
                (true, _) => 2 * expanded,
                (false, _) => 4 * expanded,
            };
        }
        is_due
    }
}

/// The order of expansion: two walks over the tree in which each node lies under the one that discovered it.
///
/// The breadth-first walk finds a short lasso beside a long path. The depth-first walk finds a deep one in a wide
/// product. They take turns in a lazy provider; an explicit automaton is cheap to explore, so it gets only the first.
struct Turns {
    /// For each expanded node, the range of its children.
    children: WorkVec<Option<(NodeId, NodeId)>>,
    queue: WorkVec<NodeId>,
    queue_start: usize,
    stack: WorkVec<NodeId>,
    goes_deep: bool,
    expanded: usize,
}

impl Turns {
    fn new(search: &Saturation<FinalVisits>) -> Result<Self> {
        let (scratch, roots) = (search.call.scratch()?, 0..search.derivations.nodes.len() as NodeId);
        let (children, mut queue, mut stack) =
            (WorkVec::new(scratch), WorkVec::new(scratch), WorkVec::new(scratch));
        queue.extend(roots.clone())?;
        stack.extend(roots.rev())?;
        let goes_deep = search.provider.as_explicit().is_none();
        Ok(Self { children, queue, queue_start: 0, stack, goes_deep, expanded: 0 })
    }

    /// Expands one more node. When either walk ends, all nodes are expanded.
    fn expand_next(&mut self, search: &mut Saturation<FinalVisits>) -> Result<Option<NodeId>> {
        let is_deep = self.goes_deep && self.expanded % 2 == 1;
        loop {
            search.call.tick(1)?;
            let next = if is_deep { self.stack.pop() } else { self.queue.get(self.queue_start).copied() };
            let Some(node) = next else { return Ok(None) };
            let known = self.children.slot(node as usize, None)?;
            let (is_new, before) = (known.is_none(), search.derivations.nodes.len() as NodeId);
            if is_new {
                search.expand(node)?;
            }
            let (first, end) = *known.get_or_insert((before, search.derivations.nodes.len() as NodeId));
            if is_deep {
                self.stack.extend((first..end).rev())?;
            } else {
                self.queue_start += 1;
                self.queue.extend(first..end)?;
            }
            if is_new {
                self.expanded += 1;
                return Ok(Some(node));
            }
        }
    }
}
