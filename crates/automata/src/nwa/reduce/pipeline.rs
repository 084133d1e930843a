//! The default reduction: the cheap passes, and then simulations for as long as a budget lasts.

use nestrel_base::{Call, Context, ErrorKind, Result};

use super::quotient::Reduction;
use crate::nwa::search::Mask;
use crate::nwa::simulation::Rules;
use crate::nwa::{Acceptance, Automaton, Kind, Semantics, Simulation};

impl Automaton {
    /// The budget of [`reduce`](Self::reduce). A unit of work is about one table access.
    pub const DEFAULT_BUDGET: u64 = 1 << 21;

    /// The reduction for every round of a verifier. It keeps the language that `acceptance` names.
    ///
    /// It drops what no accepting run uses and merges bisimilar states. Then it spends at most
    /// [`DEFAULT_BUDGET`](Self::DEFAULT_BUDGET) on simulation quotients and games, and for Büchi acceptance
    /// on fair simulation.
    pub fn reduce(
        &self,
        acceptance: Acceptance,
        semantics: Semantics,
        context: &Context,
    ) -> Result<Reduction> {
        self.reduce_with_budget(acceptance, semantics, Self::DEFAULT_BUDGET, context)
    }

    /// [`reduce`](Self::reduce) with another budget. It counts work and not time, so results repeat exactly.
    pub fn reduce_with_budget(
        &self,
        acceptance: Acceptance,
        semantics: Semantics,
        budget: u64,
        context: &Context,
    ) -> Result<Reduction> {
        self.within_classes(Some((acceptance, semantics)), context, &|automaton, call| {
            let rules = Rules::new(Simulation::Delayed, acceptance, semantics);
            let mut passes = Passes::start(automaton, rules, call)?;
            let mut merged = None;
            passes.within_budget(budget, |passes| {
                passes.merge_similar()?;
                passes.result.automaton.merge_by_games(rules, &mut merged, call)?;
                if acceptance == Acceptance::Buchi {
                    passes.take(&mut merged)?;
                    optional(passes.result.automaton.merge_fairly(semantics, &mut merged, call))?;
                    passes.take(&mut merged)?;
                    passes.prune_fairly()?;
                }
                Ok(())
            })?;
            passes.take(&mut merged)?;
            Ok(passes.result)
        })
    }

    /// The part of [`reduce`](Self::reduce) for Büchi acceptance that takes polynomial time, and whether a larger
    /// budget would be of no use.
    pub(in crate::nwa) fn reduce_by_preorders(
        &self,
        semantics: Semantics,
        budget: u64,
        call: &Call,
    ) -> Result<(Automaton, bool)> {
        let (rules, mut started) = (Rules::new(Simulation::Delayed, Acceptance::Buchi, semantics), None);
        // With many returns, even the cheap passes can cost more than the search that they are to help. They are then
        // left out for good.
        call.within_budget(budget, || Passes::start(self, rules, call).map(|passes| started = Some(passes)))?;
        let Some(mut passes) = started else { return Ok((self.clone(), true)) };
        let is_finished = passes.within_budget(budget, Passes::merge_similar)?;
        Ok((passes.result.automaton, is_finished))
    }
}

/// No simulation is finished in less than one unit of work for so many pairs of states.
const PAIRS_PER_UNIT: u64 = 64;

/// The result of a step that can be left out, or `None` if there was no room for it.
pub(in crate::nwa) fn optional<T>(result: Result<T>) -> Result<Option<T>> {
    use ErrorKind::{RelationPairLimit, StateLimit, TransitionLimit, WorkspaceLimit};
    match result {
        Err(error)
            if matches!(error.kind(), RelationPairLimit | StateLimit | TransitionLimit | WorkspaceLimit) =>
        {
            Ok(None)
        }
        result => result.map(Some),
    }
}

fn without_dead_ends(automaton: &Automaton, rules: Rules, call: &Call) -> Result<Reduction> {
    let live = Mask::live(&automaton.provider(), rules.acceptance, rules.semantics, call)?;
    Reduction::masked(automaton, &live, call)
}

struct Passes<'a> {
    result: Reduction,
    rules: Rules,
    call: &'a Call<'a>,
}

impl<'a> Passes<'a> {
    /// Makes the cheap passes.
    fn start(automaton: &Automaton, rules: Rules, call: &'a Call<'a>) -> Result<Self> {
        let mut passes = Self { result: without_dead_ends(automaton, rules, call)?, rules, call };
        passes.merge_bisimilar()?;
        Ok(passes)
    }

    /// Runs simulations, unless they are sure to be too large, and says whether they finished.
    fn within_budget(&mut self, budget: u64, simulate: impl FnOnce(&mut Self) -> Result<()>) -> Result<bool> {
        let (pairs, call) = ((self.result.automaton.state_count() as u64).pow(2), self.call);
        if pairs / PAIRS_PER_UNIT >= budget || pairs > call.limits().relation_pairs {
            return Ok(false);
        }
        call.within_budget(budget, || simulate(self))
    }

    /// Goes on from a certified quotient, if there is one.
    fn take(&mut self, merged: &mut Option<Reduction>) -> Result<()> {
        match merged.take().is_some_and(|merged| self.result.continue_with(merged)) {
            true => self.merge_bisimilar(),
            false => Ok(()),
        }
    }

    /// Takes the bisimulation quotient. A merge of callers can allow more merges, so it repeats while that pays.
    fn merge_bisimilar(&mut self) -> Result<()> {
        loop {
            let before = self.result.automaton.state_count();
            self.result
                .continue_with(self.result.automaton.merge_bisimilar(self.rules.semantics, self.call)?);
            let after = &self.result.automaton;
            let has_returns = after.rows(Kind::Return).len() > 0;
            if !has_returns || after.state_count() + before / 64 >= before {
                return Ok(());
            }
        }
    }

    fn prune_fairly(&mut self) -> Result<()> {
        let pruned = optional(self.result.automaton.prune_fairly(self.rules.semantics, self.call))?;
        let Some(pruned) = pruned.flatten() else { return Ok(()) };
        self.result.continue_with(pruned);
        self.result.continue_with(without_dead_ends(&self.result.automaton, self.rules, self.call)?);
        self.merge_bisimilar()
    }

    fn merge_similar(&mut self) -> Result<()> {
        let direct = Rules { simulation: Simulation::Direct, ..self.rules };
        // Without a choice, states that simulate each other directly are bisimilar.
        while self.result.automaton.has_choice(self.call)? && self.merge_similar_by(direct)? {}
        while self.rules.simulation == Simulation::Delayed && self.merge_similar_by(self.rules)? {}
        Ok(())
    }

    fn merge_similar_by(&mut self, rules: Rules) -> Result<bool> {
        let before = self.result.automaton.state_count();
        self.result.continue_with(self.result.automaton.merge_similar(rules, self.call)?);
        self.result.continue_with(without_dead_ends(&self.result.automaton, rules, self.call)?);
        self.merge_bisimilar()?;
        Ok(self.result.automaton.state_count() < before)
    }
}
