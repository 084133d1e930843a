//! More final states for the same infinite words.

use nestrel_base::{Context, Phase, Result};

use crate::nwa::graph::Adjacency;
use crate::nwa::{Automaton, Builder};

impl Automaton {
    /// The same automaton, in which every state is final unless it lies on a cycle of non-final states.
    ///
    /// A run that visits such a state for ever also visits a final one for ever. So the Büchi language is kept under
    /// every semantics, and the finite words are not. Reducers can often merge more states afterwards.
    pub fn buchi_closure(&self, context: &Context) -> Result<Automaton> {
        let mut builder = Builder::from_automaton(self)?;
        context.call(|call| {
            call.hot(Phase::Components, |_| {
                let edges = self
                    .all_transitions()
                    .filter(|edge| !self.is_final(edge.source))
                    .map(|edge| (edge.source.index(), edge.target.0));
                let graph = Adjacency::group(self.state_count(), edges, call)?;
                let component = graph.components(|target| target, call)?;
                self.states().try_for_each(|state| {
                    let targets = graph.of(state.index());
                    call.tick(1 + targets.len())?;
                    let stays = |&target: &u32| component[target as usize] == component[state.index()];
                    builder.set_final(state, !targets.iter().any(stays))
                })
            })
        })?;
        context.call(|call| builder.build(context)?.with_classes_of(self, self.states(), call))
    }
}
