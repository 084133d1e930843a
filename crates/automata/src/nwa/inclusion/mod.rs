//! Inclusion and equivalence of finite-word languages.

mod antichain;
mod incremental;
mod schedule;

use antichain::Antichain;
pub use incremental::{Counterexample, IncrementalInclusion};
use nestrel_base::{Call, Context, Phase, Result};

use super::search::Verdict;
use super::{Provider, Run, Semantics, Strategy};

/// One of two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The first.
    Left,
    /// The second.
    Right,
}

/// A word that just one of two providers accepts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Distinction {
    /// The provider that accepts it.
    pub side: Side,
    /// That provider's accepting run.
    pub run: Run,
}

impl Provider {
    /// Whether `larger` accepts every finite word that this provider accepts.
    pub fn is_included_in(&self, larger: &Provider, semantics: Semantics, context: &Context) -> Result<bool> {
        self.search_outside(larger, true, semantics, context, |verdict, _, _| Ok(verdict.is_empty()))
    }

    /// An accepting run of this provider on a word that `larger` rejects, or `None` if there is none.
    pub fn inclusion_counterexample(
        &self,
        larger: &Provider,
        semantics: Semantics,
        context: &Context,
    ) -> Result<Option<Run>> {
        self.search_outside(larger, false, semantics, context, |verdict, difference, call| {
            let in_minuend = |state| difference.in_minuend(state);
            verdict.run(difference, call)?.map(|run| run.map_states(in_minuend, call)).transpose()
        })
    }

    /// Whether both providers accept the same finite words.
    pub fn is_equivalent(&self, other: &Provider, semantics: Semantics, context: &Context) -> Result<bool> {
        Ok(self.is_included_in(other, semantics, context)?
            && other.is_included_in(self, semantics, context)?)
    }

    /// A finite word that just one of the providers accepts, or `None` if they are equivalent.
    pub fn distinction(
        &self,
        other: &Provider,
        semantics: Semantics,
        context: &Context,
    ) -> Result<Option<Distinction>> {
        for (side, accepting, rejecting) in [(Side::Left, self, other), (Side::Right, other, self)] {
            if let Some(run) = accepting.inclusion_counterexample(rejecting, semantics, context)? {
                return Ok(Some(Distinction { side, run }));
            }
        }
        Ok(None)
    }

    fn search_outside<T>(
        &self,
        larger: &Provider,
        is_smallest_first: bool,
        semantics: Semantics,
        context: &Context,
        conclude: impl FnOnce(Verdict, &Provider, &Call) -> Result<T>,
    ) -> Result<T> {
        let (difference, is_plain) =
            context.call(|call| Ok((self.subtract(larger, call)?, larger.counts_as_deterministic(call)?)))?;
        difference.call(context, |call| {
            let verdict = match is_plain {
                true => difference.search(Strategy::Fifo, semantics, call)?,
                false => difference.search_with(
                    Antichain::new(&difference, is_smallest_first, call)?,
                    Phase::Antichain,
                    semantics,
                    call,
                )?,
            };
            conclude(verdict, &difference, call)
        })
    }
}
