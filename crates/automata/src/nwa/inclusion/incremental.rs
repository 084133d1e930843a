//! Inclusion of one minuend in a union that grows.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use nestrel_base::{Call, Context, Error, ErrorKind, Result};

use super::schedule::Schedule;
use crate::nwa::ops::Remainder;
use crate::nwa::reduce::optional;
use crate::nwa::{Provider, Run, Semantics, Strategy};

/// Tests whether the automata added so far accept, between them, every finite word of a fixed minuend.
///
/// The rounds between two compactions share one lazy cache, whose workspace has the budget of the context given to
/// [`new`](Self::new) or to the call that last compacted. A call that fails leaves the object as it was.
#[derive(Debug)]
pub struct IncrementalInclusion {
    minuend: Provider,
    semantics: Semantics,
    remainder: Remainder,
    counterexample: Option<Arc<Run>>,
    /// A flag that the counterexamples handed out share. The next call of `compact` sets it.
    is_compacted: Arc<AtomicBool>,
    compacts_automatically: bool,
    schedule: Schedule,
}

/// A word of the minuend that no added automaton accepts.
#[derive(Clone, Debug)]
pub struct Counterexample {
    run: Arc<Run>,
    is_compacted: Arc<AtomicBool>,
}

impl Counterexample {
    /// The accepting run of the [`remainder`](IncrementalInclusion::remainder) that it was found in.
    /// After [`compact`](IncrementalInclusion::compact) this fails with [`ErrorKind::Stale`].
    pub fn run(&self) -> Result<&Run> {
        if self.is_compacted.load(Ordering::Relaxed) {
            return Err(Error::new(ErrorKind::Stale, "the counterexample is from before a compaction"));
        }
        Ok(&self.run)
    }
}

impl IncrementalInclusion {
    /// Starts with nothing added, and finds the first counterexample.
    pub fn new(minuend: &Provider, semantics: Semantics, context: &Context) -> Result<Self> {
        let remainder = context.call(|call| Remainder::whole(minuend, semantics, call))?;
        let run = remainder.provider().accepting_run(Strategy::Fifo, semantics, context)?;
        let counterexample = run.map(Arc::new);
        Ok(Self {
            minuend: minuend.clone(),
            semantics,
            remainder,
            counterexample,
            is_compacted: Arc::default(),
            compacts_automatically: true,
            schedule: Schedule::default(),
        })
    }

    /// Says whether [`add`](Self::add) compacts when that pays, as it does at first. Without compaction the remainder
    /// keeps its ids, and its dead ends, which a proof needs.
    pub fn set_automatic_compaction(&mut self, is_on: bool) {
        self.compacts_automatically = is_on;
    }

    /// A run of the minuend on a word that `candidate` rejects, whatever has been added. Nothing changes.
    pub fn check_candidate(&self, candidate: &Provider, context: &Context) -> Result<Option<Run>> {
        self.minuend.inclusion_counterexample(candidate, self.semantics, context)
    }

    /// Adds an automaton, and returns a counterexample unless the union now includes the minuend.
    /// If `subtrahend` rejects the last counterexample, that word is the answer again, without a search.
    /// It cannot be a lazy provider that is built on the [`remainder`](Self::remainder).
    ///
    /// It may compact, which gives the remainder new ids. Earlier counterexamples stay runs of their own remainders.
    pub fn add(&mut self, subtrahend: &Provider, context: &Context) -> Result<Option<Counterexample>> {
        // The remainder would own itself, and wait for its own answers.
        if subtrahend.call(context, |_| Ok(self.remainder.provider().is_held_here()))? {
            let message = "the subtrahend is built on the remainder; materialise it first";
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        let mut schedule = self.schedule;
        let (remainder, run) = self.remainder.provider().call(context, |call| {
            subtrahend.call(context, |_| {
                let remainder = self.remainder.without(subtrahend, call)?;
                let Some(last) = &self.counterexample else { return Ok((remainder, None)) };
                let run = self.next_counterexample(remainder.provider(), last, &mut schedule, call)?;
                let mut compacted = None;
                if self.compacts_automatically
                    && run.is_some()
                    && let Some(budget) = schedule.attempt(remainder.cached()?, remainder.minuend_size())
                {
                    let compact =
                        || remainder.compacted(run.as_ref(), call).map(|both| compacted = Some(both));
                    optional(call.within_budget(budget, compact))?;
                }
                Ok(compacted.inspect(|_| schedule = Schedule::default()).unwrap_or((remainder, run)))
            })
        })?;
        (self.remainder, self.counterexample, self.schedule) = (remainder, run.map(Arc::new), schedule);
        Ok(self.counterexample())
    }

    /// The present counterexample, or `None` if the union includes the minuend.
    pub fn counterexample(&self) -> Option<Counterexample> {
        Some(Counterexample { run: self.counterexample.clone()?, is_compacted: self.is_compacted.clone() })
    }

    /// The words of the minuend that no automaton added so far accepts. Later calls do not change it.
    /// The [`left`](crate::nwa::Origin::left) origin of a state is the minuend's state, and
    /// [`origin_in_added`](Provider::origin_in_added) gives those of the added automata.
    pub fn remainder(&self) -> Provider {
        self.remainder.provider().clone()
    }

    /// Replaces the remainder by an explicit copy without dead ends, and lets go of the added automata and
    /// the cache. States get new ids, so earlier counterexamples become stale; ask for the present one again.
    pub fn compact(&mut self, context: &Context) -> Result<()> {
        let compact = |call: &Call| self.remainder.compacted(self.counterexample.as_deref(), call);
        let (remainder, run) = self.remainder.provider().call(context, compact)?;
        (self.remainder, self.counterexample, self.schedule) =
            (remainder, run.map(Arc::new), Schedule::default());
        std::mem::take(&mut self.is_compacted).store(true, Ordering::Relaxed);
        Ok(())
    }

    fn next_counterexample(
        &self,
        remainder: &Provider,
        last: &Run,
        schedule: &mut Schedule,
        call: &Call,
    ) -> Result<Option<Run>> {
        if let Some(lifted) = remainder.lift(last, |state| remainder.in_minuend(state), call)? {
            schedule.count_round(0);
            return Ok(Some(lifted));
        }
        let verdict = remainder.search(Strategy::Fifo, self.semantics, call)?;
        schedule.count_round(verdict.node_count());
        verdict.run(remainder, call)
    }
}
