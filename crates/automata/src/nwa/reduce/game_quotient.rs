//! Reduction by the pushdown simulation games, and by fair simulation.
//!
//! States that simulate each other from empty stacks may still differ under a caller, so the game only
//! *proposes* merges. A quotient accepts all that the original does. It is kept if the original simulates it
//! from its initial states, which gives the other inclusion. A batch of merges that fails is halved.

use nestrel_base::workspace::WorkVec;
use nestrel_base::{Call, Context, Phase, Result, sort_by_key};

use super::quotient::{Reduction, quotient};
use crate::nwa::simulation::{BitMatrix, Game, Rules, candidates, fair};
use crate::nwa::{Acceptance, Automaton, Semantics, Simulation, State};

impl Automaton {
    /// Merges bisimilar states, and then as many of those that simulate each other in
    /// [`simulation_game`](Self::simulation_game) as a second game can certify. It keeps the language that
    /// `acceptance` names. Only the context bounds its work; [`reduce`](Self::reduce) has a budget.
    pub fn game_quotient(
        &self,
        simulation: Simulation,
        acceptance: Acceptance,
        semantics: Semantics,
        context: &Context,
    ) -> Result<Reduction> {
        self.within_classes(None, context, &|automaton, call| {
            let (mut result, mut merged) = (automaton.merge_bisimilar(semantics, call)?, None);
            result.automaton.merge_by_games(
                Rules::new(simulation, acceptance, semantics),
                &mut merged,
                call,
            )?;
            merged.map(|merged| result.continue_with(merged));
            Ok(result)
        })
    }

    /// Tries the merges that the game proposes. Each certified quotient replaces `best`, so that there is a
    /// result even if the budget runs out.
    pub(super) fn merge_by_games(
        &self,
        rules: Rules,
        best: &mut Option<Reduction>,
        call: &Call,
    ) -> Result<()> {
        let possible = candidates(self, rules, call)?;
        let merges = call.hot(rules.game_phase(), |_| {
            let provider = self.provider();
            let mut game = Game::within(&provider, rules, call)?;
            let wins = |member, leader| {
                Ok(game.duplicator_wins(member, leader)? && game.duplicator_wins(leader, member)?)
            };
            self.propose_merges(&possible, wins, call)
        })?;
        self.try_merges(merges, |quotient| quotient.is_answered_by(self, rules, call), best, call)
    }

    /// Tries to merge states that simulate each other fairly. Such a merge can add infinite words even without
    /// calls, so each is certified by inclusion.
    pub(super) fn merge_fairly(
        &self,
        semantics: Semantics,
        best: &mut Option<Reduction>,
        call: &Call,
    ) -> Result<()> {
        let related = fair(self, (self.state_count(), 0), semantics, call)?;
        let merges =
            call.hot(Phase::FairSimulation, |_| self.propose_merges(&related, |_, _| Ok(true), call))?;
        self.try_merges(merges, |quotient| quotient.is_buchi_subset_of(self, semantics, call), best, call)
    }

    /// Keeps those merges after which the quotient still `adds_no_word`.
    fn try_merges(
        &self,
        mut merges: WorkVec<Merge>,
        adds_no_word: impl Fn(&Automaton) -> Result<bool>,
        best: &mut Option<Reduction>,
        call: &Call,
    ) -> Result<()> {
        let scratch = call.scratch()?;
        let mut leaders = WorkVec::new(scratch);
        leaders.extend(self.states())?;
        let (mut batches, mut refused) = (WorkVec::new(scratch), WorkVec::new(scratch));
        while !merges.is_empty() {
            batches.push((0, merges.len()))?;
            while let Some((start, end)) = batches.pop() {
                merges[start..end].iter().for_each(|merge| leaders[merge.member.index()] = merge.leader);
                let leader_of = |state: State| Some(leaders[state.index()].0);
                let attempt = quotient(self, leader_of, |kind| self.transitions(kind), call)?;
                if adds_no_word(&attempt.automaton)? {
                    *best = Some(attempt);
                    continue;
                }
                merges[start..end].iter().for_each(|merge| leaders[merge.member.index()] = merge.member);
                match start.midpoint(end) {
                    middle if middle == start => refused.push(merges[start])?,
                    middle => batches.extend([(middle, end), (start, middle)])?,
                }
            }
            // Those that their leader could not take may still suit each other.
            merges.clear();
            for class in refused.chunk_by(|first: &Merge, second| first.leader == second.leader) {
                merges.extend(class[1..].iter().map(|&merge| Merge { leader: class[0].member, ..merge }))?;
            }
            refused.clear();
        }
        Ok(())
    }

    /// For each class of states that are related both ways in `possible` and pass `are_alike`, the merges into its
    /// first member.
    fn propose_merges(
        &self,
        possible: &BitMatrix,
        mut are_alike: impl FnMut(State, State) -> Result<bool>,
        call: &Call,
    ) -> Result<WorkVec<Merge>> {
        let scratch = call.scratch()?;
        let (mut merges, mut is_leader) = (WorkVec::new(scratch), WorkVec::new(scratch));
        'members: for member in self.states() {
            call.tick(1 + self.state_count() / 256)?;
            for other in possible.columns(member.index()).take_while(|&other| other < member.index()) {
                call.tick(1)?;
                let leader = State(other as u32);
                if is_leader[other] && possible.has(other, member.index()) && are_alike(member, leader)? {
                    merges.push(Merge { leader, member })?;
                    is_leader.push(false)?;
                    continue 'members;
                }
            }
            is_leader.push(true)?;
        }
        sort_by_key(&mut merges, |merge| (merge.leader, merge.member), call)?;
        Ok(merges)
    }
}

#[derive(Clone, Copy)]
struct Merge {
    leader: State,
    member: State,
}
