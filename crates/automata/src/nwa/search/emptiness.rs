//! Emptiness of the finite-word language, with a witness.

use nestrel_base::{Call, Context, Phase, Result};

use super::cheapest;
use super::derivation::{Derivations, NodeId};
use super::guide::{Guide, Penalties};
use super::saturation::{Policy, Saturation};
use crate::nwa::{Kind, Provider, Run, Semantics};

/// How to search for an accepting run or lasso. Every strategy stops at the first run that it settles on, and
/// explores no more of a lazy provider. For a lasso it may go on until it has explored twice as much.
#[non_exhaustive]
pub enum Strategy<'a> {
    /// First in, first out over summaries. It is the fastest, and a call with its return counts as one step.
    /// For a lasso of a lazy provider, it takes turns with a depth-first search.
    Fifo,
    /// A run with the fewest letters.
    Shortest,
    /// A* for a cheapest run under the guide's costs and the penalties.
    Guided(&'a mut dyn Guide, Penalties),
}

struct FirstAcceptance;

impl Policy for FirstAcceptance {
    const STOPS_AT_ACCEPTANCE: bool = true;
}

/// The outcome of a search, before any witness is spelled out.
pub(in crate::nwa) struct Verdict {
    pub(super) derivations: Derivations,
    pub(super) accepting: Option<NodeId>,
}

impl Verdict {
    pub(in crate::nwa) fn is_empty(&self) -> bool {
        self.accepting.is_none()
    }

    /// How many nodes the search has reached.
    pub(in crate::nwa) fn node_count(&self) -> usize {
        self.derivations.nodes.len()
    }

    pub(in crate::nwa) fn run(&self, provider: &Provider, call: &Call) -> Result<Option<Run>> {
        let expand = |end| self.derivations.expand([end], provider.alphabet(), call).map(|[run]| run);
        self.accepting.map(expand).transpose()
    }
}

impl Provider {
    /// Whether no finite word is accepted. It answers however long the shortest word is.
    pub fn is_empty(&self, semantics: Semantics, context: &Context) -> Result<bool> {
        self.call(context, |call| {
            if let Some(is_empty) = self.is_empty_product(semantics, call)? {
                return Ok(is_empty);
            }
            match self.as_explicit().is_some_and(|automaton| automaton.rows(Kind::Call).len() > 0) {
                true => call.hot(Phase::FifoSearch, |scratch| {
                    let mut search =
                        Saturation::start(self, semantics, FirstAcceptance, scratch, call)?.in_any_order()?;
                    while search.accepting.is_none() && search.expand_next()?.is_some() {}
                    Ok(search.accepting.is_none())
                }),
                false => Ok(self.search(Strategy::Fifo, semantics, call)?.is_empty()),
            }
        })
    }

    /// An accepting run, or `None` if the language is empty.
    pub fn accepting_run(
        &self,
        strategy: Strategy,
        semantics: Semantics,
        context: &Context,
    ) -> Result<Option<Run>> {
        self.call(context, |call| self.search(strategy, semantics, call)?.run(self, call))
    }

    pub(in crate::nwa) fn search(
        &self,
        strategy: Strategy,
        semantics: Semantics,
        call: &Call,
    ) -> Result<Verdict> {
        match strategy {
            Strategy::Fifo => self.search_with(FirstAcceptance, Phase::FifoSearch, semantics, call),
            Strategy::Shortest => {
                call.hot(Phase::ShortestSearch, |_| cheapest::search(self, None, semantics, call))
            }
            Strategy::Guided(guide, penalties) => call.hot(Phase::GuidedSearch, |_| {
                cheapest::search(self, Some((guide, penalties)), semantics, call)
            }),
        }
    }

    pub(in crate::nwa) fn search_with(
        &self,
        policy: impl Policy,
        phase: Phase,
        semantics: Semantics,
        call: &Call,
    ) -> Result<Verdict> {
        let search = call.hot(phase, |scratch| Saturation::run(self, semantics, policy, scratch, call))?;
        Ok(Verdict { derivations: search.derivations, accepting: search.accepting })
    }
}
