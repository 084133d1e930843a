//! The reachable part of a provider.

use nestrel_base::workspace::WorkVec;
use nestrel_base::{Call, Context, Result, owned};

use super::frame_sets::Frames;
use super::mask::{Mask, Materialized};
use super::tabulation::{Recorder, SummaryId, Tabulation};
use crate::nwa::{Pair, Provider, Semantics, StackTop, State, Transition};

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
            let contexts = Reachable::explore(self, semantics, Contexts::OfAll, call)?.contexts;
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

#[derive(Clone, Copy, PartialEq)]
enum Contexts {
    None,
    OfExits,
    OfFinalStates,
    OfAll,
}

struct Finds {
    wanted: Contexts,
    returns: WorkVec<Transition>,
    contexts: WorkVec<(State, StackTop)>,
}

impl Recorder for Finds {
    fn needs_all_meetings(&self) -> bool {
        self.wanted == Contexts::OfExits
    }

    #[inline]
    fn met(&mut self, exit: State, top: StackTop) -> Result<()> {
        if self.wanted == Contexts::OfExits { self.contexts.push((exit, top)) } else { Ok(()) }
    }

    #[inline]
    fn returned(&mut self, _: u32, transition: Transition, _: Option<SummaryId>) -> Result<()> {
        self.returns.push(transition)
    }
}

impl Mask {
    pub(in crate::nwa) fn reachable(provider: &Provider, semantics: Semantics, call: &Call) -> Result<Self> {
        Ok(Reachable::explore(provider, semantics, Contexts::None, call)?.mask)
    }
}

impl Reachable {
    /// The reachable part, with the stack tops of the states that may return.
    pub(in crate::nwa) fn with_exit_contexts(
        provider: &Provider,
        semantics: Semantics,
        call: &Call,
    ) -> Result<Self> {
        Self::explore(provider, semantics, Contexts::OfExits, call)
    }

    /// The reachable part, with the stack tops of the final states, whether they can return or not.
    pub(in crate::nwa) fn with_final_contexts(
        provider: &Provider,
        semantics: Semantics,
        call: &Call,
    ) -> Result<Self> {
        Self::explore(provider, semantics, Contexts::OfFinalStates, call)
    }

    /// The reachable part, with the stack tops of all states that a return can read.
    pub(in crate::nwa) fn with_all_contexts(
        provider: &Provider,
        semantics: Semantics,
        call: &Call,
    ) -> Result<Self> {
        let mut all = Self::explore(provider, semantics, Contexts::OfAll, call)?;
        if !semantics.has_pending_returns() {
            let mut matched = WorkVec::new(call.scratch()?);
            matched.extend(all.contexts.iter().copied().filter(|context| context.1 != StackTop::BOTTOM))?;
            all.contexts = matched;
        }
        Ok(all)
    }

    fn explore(provider: &Provider, semantics: Semantics, wanted: Contexts, call: &Call) -> Result<Self> {
        let scratch = call.scratch()?;
        let finds = Finds { wanted, returns: WorkVec::new(scratch), contexts: WorkVec::new(scratch) };
        let tabulation = Tabulation::run(provider, semantics, finds, call)?;
        let mut keeps = WorkVec::new(scratch);
        keeps.extend(
            (0..tabulation.sets.state_bound() as u32).map(|state| tabulation.sets.is_reached(State(state))),
        )?;
        let mut contexts = match wanted {
            Contexts::None | Contexts::OfExits => tabulation.recorder.contexts,
            Contexts::OfFinalStates | Contexts::OfAll => contexts_in(&tabulation)?,
        };
        contexts.sort_distinct_from(0, |&context| context, call)?;
        Ok(Self { mask: Mask { keeps, returns: tabulation.recorder.returns }, contexts })
    }
}

/// The contexts of all states or of the final ones. For the latter, the empty stack counts only if a return can read it.
fn contexts_in(tabulation: &Tabulation<Finds>) -> Result<WorkVec<(State, StackTop)>> {
    let (call, wants_all) = (tabulation.call, tabulation.recorder.wanted == Contexts::OfAll);
    let mut contexts = WorkVec::new(call.scratch()?);
    for cell in tabulation.sets.cells() {
        call.tick(1)?;
        let (state, frames) = (tabulation.sets.state(cell), tabulation.sets.reached(cell));
        if !frames.is_empty() && (wants_all || tabulation.provider.accepts_in(state)?) {
            let is_at_bottom = !frames.within(Frames::BOTTOM).is_empty()
                && (wants_all || tabulation.semantics.has_pending_returns());
            let tops = frames.iter().flat_map(|frame| tabulation.callers_of(frame)).map(StackTop::from);
            let start = contexts.len();
            contexts.extend(tops.chain(is_at_bottom.then_some(StackTop::BOTTOM)).map(|top| (state, top)))?;
            if wants_all {
                contexts.sort_distinct_from(start, |context| context.1, call)?;
                call.limits().allow_relation_pairs(contexts.len())?;
            }
        }
    }
    Ok(contexts)
}
