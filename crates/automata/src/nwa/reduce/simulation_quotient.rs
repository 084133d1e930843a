//! Reduction by a simulation that holds under every stack.

use nestrel_base::workspace::WorkVec;
use nestrel_base::{Call, Context, Result};

use super::quotient::{Reduction, quotient};
use crate::nwa::search::Mask;
use crate::nwa::simulation::{BitMatrix, Rules, context_independent, fair};
use crate::nwa::{Acceptance, Automaton, Kind, Semantics, Simulation, State, Transition, Via};

impl Automaton {
    /// Drops the unreachable states, and merges those that simulate each other in
    /// [`simulation_preorder`](Self::simulation_preorder). It keeps the language that `acceptance` names.
    pub fn simulation_quotient(
        &self,
        simulation: Simulation,
        acceptance: Acceptance,
        semantics: Semantics,
        context: &Context,
    ) -> Result<Reduction> {
        self.within_classes(None, context, &|automaton, call| {
            let mut result = Reduction::masked(
                automaton,
                &Mask::reachable(&automaton.provider(), semantics, call)?,
                call,
            )?;
            let rules = Rules::new(simulation, acceptance, semantics);
            result.continue_with(result.automaton.merge_similar(rules, call)?);
            Ok(result)
        })
    }

    /// Merges the states that simulate each other.
    ///
    /// Under direct simulation it also drops each transition that has a sibling with a strictly greater target
    /// (Bustan and Grumberg). That would be wrong under delayed simulation, where the sibling may put off the
    /// final visit for ever.
    pub(super) fn merge_similar(&self, rules: Rules, call: &Call) -> Result<Reduction> {
        let relation = context_independent(self, rules, call)?;
        let mut leaders = WorkVec::new(call.scratch()?);
        for state in 0..self.state_count() {
            let mut tries = 0;
            let leader =
                relation.columns(state).inspect(|_| tries += 1).find(|&other| relation.has(other, state));
            leaders.push(leader.expect("a state simulates itself") as u32)?;
            call.tick(tries + self.state_count() / 256)?;
        }
        let dominance = Some(&relation).filter(|_| rules.simulation == Simulation::Direct);
        self.undominated(|state| leaders[state.index()], dominance, call)
    }

    /// Drops the transitions whose target a sibling's fairly simulates, and not the reverse. That can lose infinite words,
    /// so the result is certified by inclusion. It is `None` if there is nothing to drop, or too much.
    pub(super) fn prune_fairly(&self, semantics: Semantics, call: &Call) -> Result<Option<Reduction>> {
        if !self.has_choice(call)? {
            return Ok(None);
        }
        let relation = fair(self, (self.state_count(), 0), semantics, call)?;
        let pruned = self.undominated(|state| state.0, Some(&relation), call)?;
        let is_smaller = pruned.automaton.transition_count() < self.transition_count();
        Ok((is_smaller && self.is_buchi_subset_of(&pruned.automaton, semantics, call)?).then_some(pruned))
    }

    /// The quotient by `class_of`, without the transitions that have a sibling with a strictly greater target.
    fn undominated(
        &self,
        class_of: impl Fn(State) -> u32,
        dominance: Option<&BitMatrix>,
        call: &Call,
    ) -> Result<Reduction> {
        let needed = |kind| {
            let mut kept = WorkVec::new(call.scratch()?);
            for transition in self.transitions(kind) {
                call.tick(1)?;
                if !dominance
                    .map_or(Ok(false), |relation| self.is_dominated(transition, kind, relation, call))?
                {
                    kept.push(transition)?;
                }
            }
            Ok(kept)
        };
        let kept = [needed(Kind::Internal)?, needed(Kind::Call)?, needed(Kind::Return)?];
        quotient(self, |state| Some(class_of(state)), |kind| kept[kind as usize].iter().copied(), call)
    }

    fn is_dominated(
        &self,
        transition: Transition,
        kind: Kind,
        relation: &BitMatrix,
        call: &Call,
    ) -> Result<bool> {
        let Transition { source, top, letter, target } = transition;
        let siblings = self.row(source, Via::new(kind, top)).successors(letter);
        call.tick(siblings.len())?;
        let is_below = |lower: State, upper: State| relation.has(lower.index(), upper.index());
        Ok(siblings.iter().any(|&sibling| is_below(target, sibling) && !is_below(sibling, target)))
    }
}
