//! The reachable part of a provider.

use nestrel_base::workspace::WorkVec;
use nestrel_base::{Call, Context, Phase, Result, owned};

use super::frame_sets::Frames;
use super::mask::{Mask, Materialized};
use super::tabulation::{Recorder, SummaryId, Tabulation};
use crate::nwa::{Kind, Pair, Provider, Semantics, StackTop, State, Transition};

impl Provider {
    /// An explicit copy of what runs can reach: those states, and only the returns whose hierarchical
    /// predecessor can be on top of the stack there.
    pub fn materialize(&self, semantics: Semantics, context: &Context) -> Result<Materialized> {
        self.call(context, |call| Mask::reachable(self, semantics, call)?.copy_out(self, call))
    }

    /// Each state that a run reaches, with each caller that can be on top of the stack there.
    ///
    /// It explores this provider fully. The pairs count against
    /// [`Limits::relation_pairs`](nestrel_base::Limits::relation_pairs).
    pub fn reachable_pairs(&self, semantics: Semantics, context: &Context) -> Result<ReachablePairs> {
        self.call(context, |call| {
            let contexts = Framed::explore(self, semantics, call)?.contexts(Wanted::All)?;
            let (mut pairs, mut callers) =
                (owned::with_capacity(contexts.len())?, owned::with_capacity(contexts.len())?);
            for &(up, down) in contexts.iter() {
                call.tick(1)?;
                pairs.push(Pair { down, up });
                callers.push(down);
            }
            Ok(ReachablePairs { pairs, callers })
        })
    }
}

/// The (caller, state) pairs that the runs of a provider reach. The caller is `BOTTOM` on the empty stack.
#[derive(Clone, Debug)]
pub struct ReachablePairs {
    pairs: Vec<Pair>,
    /// The `down` of each pair.
    callers: Vec<StackTop>,
}

impl ReachablePairs {
    /// All pairs, ordered by their states and then by their callers.
    pub fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    /// The callers of a state in rising order, with `BOTTOM` last. There are none if no run reaches it.
    pub fn callers(&self, state: State) -> &[StackTop] {
        let start = self.pairs.partition_point(|pair| pair.up < state);
        &self.callers[start..self.pairs.partition_point(|pair| pair.up <= state)]
    }
}

pub(in crate::nwa) struct Reachable {
    pub(in crate::nwa) mask: Mask,
    /// Sorted states, each with a stack top that it can be reached under.
    pub(in crate::nwa) contexts: WorkVec<(State, StackTop)>,
}

/// The states whose contexts are listed.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    /// For them, the empty stack counts only if a return can read it.
    Final,
    All,
}

struct Returns(WorkVec<Transition>);

impl Recorder for Returns {
    #[inline]
    fn returned(&mut self, _: u32, transition: Transition, _: Option<SummaryId>) -> Result<()> {
        self.0.push(transition)
    }
}

impl Mask {
    pub(in crate::nwa) fn reachable(provider: &Provider, semantics: Semantics, call: &Call) -> Result<Self> {
        match call.hot(Phase::Reachability, |_| Self::reachable_without_stack(provider, call))? {
            Some(mask) => Ok(mask),
            None => Ok(Framed::explore(provider, semantics, call)?.into_mask()),
        }
    }

    /// A plain search through a graph, which gives up at the first sign of a call or a return.
    fn reachable_without_stack(provider: &Provider, call: &Call) -> Result<Option<Self>> {
        if provider.as_explicit().is_some_and(|automaton| automaton.rows(Kind::Call).len() > 0) {
            return Ok(None);
        }
        let scratch = call.scratch()?;
        let (mut keeps, mut found) = (WorkVec::new(scratch), WorkVec::new(scratch));
        let (mut targets, mut done) = (provider.initial(call)?, 0);
        loop {
            call.tick(1 + targets.len())?;
            for &target in targets {
                if !std::mem::replace(keeps.slot(target.index(), false)?, true) {
                    found.push(target)?;
                }
            }
            call.limits().allow_relation_pairs(found.len())?;
            let Some(&state) = found.get(done) else {
                return Ok(Some(Self { keeps, returns: WorkVec::new(scratch) }));
            };
            let moves = provider.moves(state, call)?;
            if moves.may_return || !moves.calls.is_empty() {
                return Ok(None);
            }
            (targets, done) = (moves.internal.targets(), done + 1);
        }
    }
}

impl Reachable {
    /// The reachable part, with the stack tops of the final states, whether they can return or not.
    pub(in crate::nwa) fn with_final_contexts(
        provider: &Provider,
        semantics: Semantics,
        call: &Call,
    ) -> Result<Self> {
        let framed = Framed::explore(provider, semantics, call)?;
        Ok(Self { contexts: framed.contexts(Wanted::Final)?, mask: framed.mask })
    }
}

/// The reachable part by frames: a state is reached under each stack top that opens one of its frames.
pub(in crate::nwa) struct Framed<'a> {
    pub(in crate::nwa) mask: Mask,
    tabulation: Tabulation<'a, Returns>,
}

impl<'a> Framed<'a> {
    pub(in crate::nwa) fn explore(
        provider: &'a Provider,
        semantics: Semantics,
        call: &'a Call<'a>,
    ) -> Result<Self> {
        let scratch = call.scratch()?;
        let mut tabulation = Tabulation::run(provider, semantics, Returns(WorkVec::new(scratch)), call)?;
        let mut keeps = WorkVec::new(scratch);
        keeps.extend(
            (0..tabulation.sets.state_bound() as u32).map(|state| tabulation.sets.is_reached(State(state))),
        )?;
        let returns = std::mem::replace(&mut tabulation.recorder.0, WorkVec::new(scratch));
        Ok(Self { mask: Mask { keeps, returns }, tabulation })
    }

    /// Lets go of the frames.
    pub(in crate::nwa) fn into_mask(self) -> Mask {
        self.mask
    }

    /// The frames are numbered below this.
    pub(in crate::nwa) fn frame_count(&self) -> usize {
        self.tabulation.frame_count() as usize
    }

    /// Each stack top that a return can read, with each frame that it opens, in the order of the frames.
    pub(in crate::nwa) fn openings(&self) -> Result<WorkVec<(StackTop, u32)>> {
        let (tabulation, mut openings) = (&self.tabulation, WorkVec::new(self.tabulation.call.scratch()?));
        openings.extend(tabulation.semantics.has_pending_returns().then_some((StackTop::BOTTOM, 0)))?;
        for frame in 0..tabulation.frame_count() {
            openings.extend(tabulation.callers_of(frame).map(|caller| (caller.into(), frame)))?;
        }
        Ok(openings)
    }

    /// The states with their frames. A state may come several times, each with some of them.
    pub(in crate::nwa) fn states(&self) -> impl Iterator<Item = (State, impl Iterator<Item = u32>)> {
        let sets = &self.tabulation.sets;
        sets.cells().map(|cell| (sets.state(cell), sets.reached(cell).iter()))
    }

    /// Sorted states, each with a stack top that it can be reached under.
    fn contexts(&self, wanted: Wanted) -> Result<WorkVec<(State, StackTop)>> {
        let (tabulation, wants_all) = (&self.tabulation, wanted == Wanted::All);
        let (call, mut contexts) = (tabulation.call, WorkVec::new(tabulation.call.scratch()?));
        for cell in tabulation.sets.cells() {
            call.tick(1)?;
            let (state, frames) = (tabulation.sets.state(cell), tabulation.sets.reached(cell));
            if !frames.is_empty() && (wants_all || tabulation.provider.accepts_in(state)?) {
                let is_at_bottom = !frames.within(Frames::BOTTOM).is_empty()
                    && (wants_all || tabulation.semantics.has_pending_returns());
                let tops = frames.iter().flat_map(|frame| tabulation.callers_of(frame)).map(StackTop::from);
                let start = contexts.len();
                contexts
                    .extend(tops.chain(is_at_bottom.then_some(StackTop::BOTTOM)).map(|top| (state, top)))?;
                if wants_all {
                    contexts.sort_distinct_from(start, |context| context.1, call)?;
                    call.limits().allow_relation_pairs(contexts.len())?;
                }
            }
        }
        contexts.sort_distinct_from(0, |&context| context, call)?;
        Ok(contexts)
    }
}
