//! Which states and returns lie on an accepting run.
//!
//! Liveness flows backwards over the (frame, state) pairs of a tabulation, in two strengths. A pair that accepts
//! without leaving its frame is live under every caller, and so makes the calls into its frame live. A pair that
//! must return first is live only for some caller, which the summary of that return makes live.

use nestrel_base::workspace::{List, Lists, WorkVec, Workspace};
use nestrel_base::{Call, Phase, Result};

use super::agenda::Task;
use super::frame_sets::{CellId, Delta, Frames};
use super::mask::Mask;
use super::tabulation::{Recorder, SummaryId, Tabulation};
use crate::nwa::{Acceptance, Provider, Row, Semantics, State, Transition};

impl Mask {
    pub(in crate::nwa) fn live(
        provider: &Provider,
        acceptance: Acceptance,
        semantics: Semantics,
        call: &Call,
    ) -> Result<Self> {
        let cycles = match acceptance {
            Acceptance::Finite => None,
            Acceptance::Buchi => Some(provider.whole_spine(semantics, call)?),
        };
        // Whether a run that is in a state is sure to accept, on the empty stack and under a call.
        let accepts = |state| match &cycles {
            None => provider
                .accepts_in(state)
                .map(|is_final| [is_final, is_final && semantics.has_pending_calls()]),
            Some((vertices, spine)) => {
                Ok([true, false].map(|at_bottom| spine.is_on_accepting_cycle(vertices, state, at_bottom)))
            }
        };
        let tabulation = Tabulation::run(provider, semantics, Edges::new(call.scratch()?), call)?;
        call.hot(Phase::Liveness, |scratch| Backwards::new(tabulation, scratch)?.run(accepts))
    }
}

/// The labels of the edges that are no summary: an internal transition, and a pending return.
const INTERNAL: SummaryId = SummaryId::MAX;
const PENDING: SummaryId = SummaryId::MAX - 1;

/// The edges within frames, by where they lead.
struct Edges {
    into_state: WorkVec<List>,
    sources: Lists<(State, SummaryId)>,
    /// A summary's returns, each with its frame. They are taken out when it turns out live.
    of_summary: WorkVec<List>,
    returns: Lists<(u32, Transition)>,
    pending_returns: WorkVec<Transition>,
}

impl Edges {
    fn new(scratch: &Workspace) -> Self {
        Self {
            into_state: WorkVec::new(scratch),
            sources: Lists::new(scratch),
            of_summary: WorkVec::new(scratch),
            returns: Lists::new(scratch),
            pending_returns: WorkVec::new(scratch),
        }
    }

    #[inline(always)]
    fn link(&mut self, source: State, target: State, summary: SummaryId) -> Result<()> {
        self.sources.push(self.into_state.slot(target.index(), List::EMPTY)?, (source, summary))
    }
}

impl Recorder for Edges {
    #[inline(always)]
    fn reached(&mut self, state: State, internal: Row) -> Result<()> {
        internal.targets().iter().try_for_each(|&target| self.link(state, target, INTERNAL))
    }

    #[inline]
    fn returned(&mut self, frame: u32, transition: Transition, summary: Option<SummaryId>) -> Result<()> {
        let Some((summary, caller)) = summary.zip(transition.top.state()) else {
            self.pending_returns.push(transition)?;
            return self.link(transition.source, transition.target, PENDING);
        };
        if summary as usize == self.of_summary.len() {
            self.of_summary.push(List::EMPTY)?;
            self.link(caller, transition.target, summary)?;
        }
        self.returns.push(&mut self.of_summary[summary as usize], (frame, transition))
    }
}

struct Backwards<'a> {
    tabulation: Tabulation<'a, Edges>,
    mask: Mask,
    is_live_at_bottom: WorkVec<bool>,
    /// The exits of live summaries, with their frames.
    exits: WorkVec<(u32, State)>,
}

impl<'a> Backwards<'a> {
    fn new(mut tabulation: Tabulation<'a, Edges>, scratch: &Workspace) -> Result<Self> {
        let states = tabulation.sets.state_bound();
        tabulation.recorder.into_state.grow_to(states, List::EMPTY)?;
        Ok(Self {
            tabulation,
            mask: Mask { keeps: WorkVec::filled(states, false, scratch)?, returns: WorkVec::new(scratch) },
            is_live_at_bottom: WorkVec::filled(states, false, scratch)?,
            exits: WorkVec::new(scratch),
        })
    }

    fn run(mut self, accepts: impl Fn(State) -> Result<[bool; 2]>) -> Result<Mask> {
        let (sets, call) = (&mut self.tabulation.sets, self.tabulation.call);
        for cell in sets.cells() {
            call.tick(1)?;
            let (state, frames) = (sets.state(cell), sets.reached(cell));
            if !frames.is_empty() {
                let parts = [frames.within(Frames::BOTTOM), frames.without(Frames::BOTTOM)];
                for (part, _) in parts.into_iter().zip(accepts(state)?).filter(|&(_, accepts)| accepts) {
                    sets.mark_live(state, part)?;
                }
            }
        }
        // The stronger liveness spreads first; the exits that it finds wait for the second pass.
        if self.tabulation.semantics.has_pending_calls() {
            self.spread(true)?;
        }
        self.spread(false)?;
        let pending = self.tabulation.recorder.pending_returns.iter().copied();
        self.mask
            .returns
            .extend(pending.filter(|transition| self.is_live_at_bottom[transition.target.index()]))?;
        Ok(self.mask)
    }

    fn spread(&mut self, crosses_calls: bool) -> Result<()> {
        loop {
            while !crosses_calls && let Some((frame, exit)) = self.exits.pop() {
                self.tabulation.call.tick(1)?;
                self.tabulation.sets.mark_live(exit, Frames::one(frame))?;
            }
            // Only the search forwards has errands.
            let Some(Task::Item(cell)) = self.tabulation.sets.agenda.pop()? else { return Ok(()) };
            let delta = self.tabulation.sets.take(CellId(cell));
            self.tabulation.call.tick(1)?;
            self.mask.keeps[delta.state.index()] = true;
            self.is_live_at_bottom[delta.state.index()] |= !delta.frames.within(Frames::BOTTOM).is_empty();
            self.pass_back(delta)?;
            if crosses_calls {
                self.tabulation.mark_callers_live(delta)?;
            }
        }
    }

    #[inline(always)]
    fn pass_back(&mut self, Delta { state, frames, .. }: Delta) -> Result<()> {
        let Tabulation { recorder: edges, sets, call, .. } = &mut self.tabulation;
        for (source, summary) in edges.sources.iter(edges.into_state[state.index()]) {
            call.tick(1)?;
            let frames = if summary == PENDING { frames.within(Frames::BOTTOM) } else { frames };
            if sets.mark_live(source, frames)? && summary < PENDING {
                let returns = std::mem::replace(&mut edges.of_summary[summary as usize], List::EMPTY);
                for (frame, transition) in edges.returns.iter(returns) {
                    call.tick(1)?;
                    self.exits.push((frame, transition.source))?;
                    self.mask.returns.push(transition)?;
                }
            }
        }
        Ok(())
    }
}
