//! Cheapest accepting runs: A* over frames and summaries, in the manner of Knuth's generalisation of
//! Dijkstra's algorithm to grammars.
//!
//! An item's priority is the cost of opening its frame, plus its cost within the frame, plus the estimate.
//! An estimate need only be admissible, so items are reopened when either cost falls.

use nestrel_base::workspace::{List, Lists, MinHeap, Table};
use nestrel_base::{Call, Result};

use super::derivation::{Derivations, Frame, How, Node, NodeId, Summary, SummaryId};
use super::emptiness::Verdict;
use super::guide::{Guide, Penalties, Prices};
use super::partners::{Newcomer, Partners};
use super::spine::{Shortcut, Spine, Vertices};
use crate::nwa::{Acceptance, Kind, Letter, Provider, Row, Semantics, StackTop, State, Transition, Via};

pub(super) fn search(
    provider: &Provider,
    guide: Option<(&mut dyn Guide, Penalties)>,
    semantics: Semantics,
    call: &Call,
) -> Result<Verdict> {
    let prices = Prices::new(guide, call.scratch()?, call);
    let mut search = Search::start(provider, prices, Acceptance::Finite, semantics, call)?;
    while let Some((_, id)) = search.next_item()? {
        if search.is_goal(id)? {
            return Ok(Verdict { accepting: Some(search.items[id].node), derivations: search.derivations });
        }
        search.expand(id)?;
    }
    Ok(Verdict { derivations: search.derivations, accepting: None })
}

type ItemId = u32;

#[derive(Clone, Copy)]
struct Item {
    cost: u64,
    /// The cheapest derivation so far. Improvements make new nodes, which keeps derivations acyclic.
    node: NodeId,
    is_queued: bool,
    was_expanded: bool,
}

#[derive(Clone, Copy)]
struct FrameInfo {
    opening_cost: u64,
    entry: NodeId,
    items: List,
    exits: List,
    calls: List,
}

#[derive(Clone, Copy)]
struct CallSite {
    caller: State,
    letter: Letter,
    cost: u64,
}

pub(super) struct Search<'a, 'g> {
    provider: &'a Provider,
    tracks_final_visits: bool,
    semantics: Semantics,
    call: &'a Call<'a>,
    prices: Prices<'a, 'g>,
    pub(super) derivations: Derivations,
    items: Table<(Frame, State), Item>,
    /// By entry state. The bottom frame has `NONE`.
    frames: Table<State, FrameInfo>,
    /// The expanded items and the summaries of each caller.
    callers: Table<State, (List, List)>,
    /// By caller, target, and whether a final state lies between.
    summaries: Table<(State, State, bool), (u64, SummaryId)>,
    id_lists: Lists<u32>,
    call_lists: Lists<CallSite>,
    partners: Partners<'a>,
    /// Priority, then the estimate, so that ties go to the item that seems closer to its goal.
    queue: MinHeap<(u64, u64, ItemId)>,
}

impl<'a, 'g> Search<'a, 'g> {
    pub(super) fn start(
        provider: &'a Provider,
        prices: Prices<'a, 'g>,
        acceptance: Acceptance,
        semantics: Semantics,
        call: &'a Call<'a>,
    ) -> Result<Self> {
        let scratch = call.scratch()?;
        let mut search = Self {
            provider,
            tracks_final_visits: acceptance == Acceptance::Buchi,
            semantics,
            call,
            prices,
            derivations: Derivations::new(scratch),
            items: Table::new(scratch),
            frames: Table::new(scratch),
            callers: Table::new(scratch),
            summaries: Table::new(scratch),
            id_lists: Lists::new(scratch),
            call_lists: Lists::new(scratch),
            partners: Partners::new(provider, call)?,
            queue: MinHeap::new(scratch),
        };
        search.add_frame(State::NONE, 0)?;
        for &state in provider.initial(call)? {
            search.relax(Frame::BOTTOM, state, 0, How::Start)?;
        }
        Ok(search)
    }

    /// Takes the most promising item out of the queue, and gives it with its priority.
    pub(super) fn next_item(&mut self) -> Result<Option<(u64, ItemId)>> {
        while let Some((priority, _, id)) = self.queue.pop() {
            self.call.tick(4)?;
            if std::mem::take(&mut self.items[id].is_queued) {
                return Ok(Some((priority, id)));
            }
        }
        Ok(None)
    }

    /// The spine among expanded states, with the cheapest summaries so far.
    pub(super) fn spine(&mut self, vertices: &Vertices) -> Result<Spine> {
        let summaries_of = |caller| {
            let list = self.callers.get(caller).map_or(List::EMPTY, |lists| lists.1);
            self.id_lists.iter(list).map(|id| {
                let ((_, target, visits_final), (cost, summary)) =
                    (self.summaries.key(id), self.summaries[id]);
                Shortcut { summary, target, cost, visits_final }
            })
        };
        Spine::connect(vertices, summaries_of, &mut self.prices)
    }

    fn is_goal(&self, id: ItemId) -> Result<bool> {
        let (frame, state) = self.items.key(id);
        Ok((frame == Frame::BOTTOM || self.semantics.has_pending_calls())
            && self.provider.accepts_in(state)?)
    }

    pub(super) fn expand(&mut self, id: ItemId) -> Result<(Frame, State)> {
        let (frame, state) = self.items.key(id);
        let is_first_time = !std::mem::replace(&mut self.items[id].was_expanded, true);
        let moves = self.provider.moves(state, self.call)?;
        self.take_steps(id, moves.internal, Kind::Internal)?;
        if !moves.calls.is_empty() {
            self.take_calls(id, moves.calls, is_first_time)?;
        }
        if moves.may_return && frame != Frame::BOTTOM {
            let info = &mut self.frames[frame.index() as u32];
            if is_first_time {
                self.id_lists.push(&mut info.exits, id)?;
            }
            let all = (frame.index() as u32, info.calls);
            let mut sites =
                self.partners.of(Newcomer::Exit(state), all, &mut self.call_lists, &|site| site.caller)?;
            while let Some(site) = self.call_lists.next(&mut sites) {
                self.join(site, id)?;
            }
        } else if moves.may_return && self.semantics.has_pending_returns() {
            self.take_steps(
                id,
                self.provider.row(state, Via::Return(StackTop::BOTTOM), self.call)?,
                Kind::Return,
            )?;
        }
        Ok((frame, state))
    }

    fn take_steps(&mut self, id: ItemId, row: Row, kind: Kind) -> Result<()> {
        let ((frame, source), Item { cost, node, .. }) = (self.items.key(id), self.items[id]);
        for (letter, target) in row.iter() {
            let step = self.prices.of_transition(Transition::new(source, letter, target), kind)?;
            self.relax(frame, target, cost.saturating_add(step), How::Step(node, letter))?;
        }
        Ok(())
    }

    fn take_calls(&mut self, id: ItemId, calls: Row, is_first_time: bool) -> Result<()> {
        let ((frame, caller), Item { cost, node, .. }) = (self.items.key(id), self.items[id]);
        let (caller_id, is_new_caller) = self.callers.intern(caller, (List::EMPTY, List::EMPTY))?;
        if is_first_time {
            self.id_lists.push(&mut self.callers[caller_id].0, id)?;
        }
        let mut summaries = self.callers[caller_id].1;
        while let Some(summary) = self.id_lists.next(&mut summaries) {
            self.replay(id, summary)?;
        }
        let so_far = self.frames[frame.index() as u32].opening_cost.saturating_add(cost);
        for (letter, entry) in calls.iter() {
            let cost = self.prices.of_transition(Transition::new(caller, letter, entry), Kind::Call)?;
            let callee = self.open(entry, so_far.saturating_add(cost), How::Entry(node, letter))?;
            if is_new_caller {
                let site = CallSite { caller, letter, cost };
                self.call_lists.push(&mut self.frames[callee].calls, site)?;
                let (all, state_of) = ((callee, self.frames[callee].exits), |exit| self.items.key(exit).1);
                let mut exits =
                    self.partners.of(Newcomer::Caller(caller), all, &mut self.id_lists, &state_of)?;
                while let Some(exit) = self.id_lists.next(&mut exits) {
                    self.join(site, exit)?;
                }
            }
        }
        Ok(())
    }

    fn add_frame(&mut self, entry: State, opening_cost: u64) -> Result<u32> {
        let (node, empty) = (self.derivations.nodes.len() as NodeId, List::EMPTY);
        self.frames
            .add(entry, FrameInfo { opening_cost, entry: node, items: empty, exits: empty, calls: empty })
    }

    fn open(&mut self, entry: State, cost: u64, how: How) -> Result<u32> {
        let Some(frame) = self.frames.find(entry) else {
            let frame = self.add_frame(entry, cost)?;
            self.relax(Frame::new(frame as usize), entry, 0, how)?;
            return Ok(frame);
        };
        let info = &mut self.frames[frame];
        if cost < info.opening_cost {
            info.opening_cost = cost;
            self.derivations.nodes[info.entry as usize].how = how;
            let mut items = info.items;
            while let Some(item) = self.id_lists.next(&mut items) {
                self.enqueue(item)?;
            }
        }
        Ok(frame)
    }

    fn join(&mut self, site: CallSite, exit: ItemId) -> Result<()> {
        self.call.tick(1)?;
        let ((frame, source), inside, top) = (self.items.key(exit), self.items[exit], site.caller.into());
        for (letter, target) in self.provider.row(source, Via::Return(top), self.call)?.iter() {
            let back = self.prices.of_transition(Transition { source, top, letter, target }, Kind::Return)?;
            let cost = site.cost.saturating_add(inside.cost).saturating_add(back);
            let (summary, is_new) =
                self.summaries.intern((site.caller, target, frame.has_visited_final()), (cost, 0))?;
            if !is_new && cost >= self.summaries[summary].0 {
                continue;
            }
            let derivation = Summary { call: site.letter, exit: inside.node, back: letter };
            self.summaries[summary] = (cost, self.derivations.add_summary(derivation, self.call)?);
            let caller_id = self.callers.find(site.caller).expect("a call site belongs to a known caller");
            if is_new {
                self.id_lists.push(&mut self.callers[caller_id].1, summary)?;
            }
            let mut items = self.callers[caller_id].0;
            while let Some(item) = self.id_lists.next(&mut items) {
                self.replay(item, summary)?;
            }
        }
        Ok(())
    }

    fn replay(&mut self, caller: ItemId, summary: u32) -> Result<()> {
        let (item, (cost, derivation)) = (self.items[caller], self.summaries[summary]);
        let (_, target, visits_final) = self.summaries.key(summary);
        let frame = self.items.key(caller).0.visiting(visits_final);
        self.relax(frame, target, item.cost.saturating_add(cost), How::Summary(item.node, derivation))
    }

    fn relax(&mut self, mut frame: Frame, state: State, cost: u64, how: How) -> Result<()> {
        self.call.tick(1)?;
        if self.tracks_final_visits && frame != Frame::BOTTOM {
            frame = frame.visiting(self.provider.accepts_in(state)?);
        }
        let fresh = Item { cost, node: 0, is_queued: false, was_expanded: false };
        let (id, is_new) = self.items.intern((frame, state), fresh)?;
        if is_new {
            self.id_lists.push(&mut self.frames[frame.index() as u32].items, id)?;
        } else if cost >= self.items[id].cost {
            return Ok(());
        }
        self.items[id].cost = cost;
        self.items[id].node = self.derivations.add_node(Node { frame, state, how }, self.call)?;
        self.enqueue(id)
    }

    fn enqueue(&mut self, id: ItemId) -> Result<()> {
        self.call.tick(1)?;
        let (frame, state) = self.items.key(id);
        let (estimate, _) = self.prices.of_state(state)?;
        let so_far = self.frames[frame.index() as u32].opening_cost.saturating_add(self.items[id].cost);
        self.items[id].is_queued = true;
        self.queue.push((so_far.saturating_add(estimate), estimate, id))
    }
}
