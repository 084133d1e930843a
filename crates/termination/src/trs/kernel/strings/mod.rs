//! Steps on string rewrite systems. Matrices are an [order](super::orders) like any other.

pub(crate) mod full_tiling;
pub(crate) mod match_bounds;
mod system;
#[cfg(test)]
mod tests;
pub(crate) mod tiling;

pub(crate) use match_bounds::MatchBound;
use nestrel_proof::{Effort, Halt, require};
use serde::{Deserialize, Serialize};
pub(crate) use system::{StringRule, StringSystem, Weights};
pub(crate) use tiling::Tiling;

use super::{Evidence, Goal, Reduction};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Step {
    FromTerms,
    ToTerms,
    Reverse,
    /// Makes the weak rules strict.
    Strengthen,
    /// For each rule, how many letters both sides lose at their start and at their end.
    Strip(Vec<[usize; 2]>),
    /// Swaps the sides of all rules, which must keep the length.
    Invert,
    /// Replaces each rule that has an empty side by a copy with each letter in front.
    ContextClosure,
    Weights(Weights),
    MatchBound(MatchBound),
    Tile(Tiling),
    /// Tiles, removes tiled rules by each of the weights in turn, and keeps the rules that still have a tiled copy.
    TiledWeights(Tiling, Vec<Weights>),
    /// [`Tile`](Self::Tile) with all tiles of this width.
    FullTile(usize),
    /// [`TiledWeights`](Self::TiledWeights) with all tiles of this width, and one round.
    FullTiledWeights(usize, Weights),
}

impl From<Step> for super::Step {
    fn from(step: Step) -> Self {
        Self::Strings(step)
    }
}

pub(crate) fn apply(goal: &Goal, step: &Step, effort: &Effort) -> Result<Reduction, Halt> {
    if let Step::FromTerms = step {
        return Ok((vec![Goal::Strings(StringSystem::from_terms(goal.terms()?)?)], Evidence::None));
    }
    let system = goal.strings()?;
    effort.spend(system.size() / 8)?;
    let (rest, evidence) = match step {
        Step::FromTerms => unreachable!("it has been handled"),
        Step::ToTerms => return Ok((vec![Goal::Terms(system.to_terms()?)], Evidence::None)),
        Step::Reverse => (system.reversed(), Evidence::None),
        // If no sequence is infinite, none has infinitely many strict steps.
        Step::Strengthen => {
            (system.map_rules(|rule| StringRule { is_weak: false, ..rule.clone() }), Evidence::None)
        }
        Step::Strip(ends) => (system.stripped(ends)?, Evidence::None),
        Step::Invert => (system.inverted()?, Evidence::None),
        Step::ContextClosure => (system.context_closure(effort)?, Evidence::None),
        Step::Weights(weights) => {
            let stays = system.rules.iter().map(|rule| rule.keeps_weight(weights));
            (system.keeping(&stays.collect::<Result<Vec<_>, _>>()?), Evidence::None)
        }
        Step::MatchBound(bound) => {
            let completed = match_bounds::complete(system, bound, effort)?;
            (system.keeping(&completed.reaches_top), Evidence::Automaton(completed.automaton()))
        }
        Step::Tile(tiling) => {
            let tiled = tiling::tile(system, tiling, effort)?;
            (tiled.system, Evidence::Tiles(tiled.alphabet))
        }
        Step::TiledWeights(tiling, rounds) => {
            let tiled = tiling::tile(system, tiling, effort)?;
            (tiled.untile(system, rounds, effort)?, Evidence::TiledRules(Box::new(tiled)))
        }
        Step::FullTile(width) => {
            let tiled = full_tiling::tile(system, *width, effort)?;
            (tiled.system.clone(), Evidence::TiledRules(Box::new(tiled)))
        }
        Step::FullTiledWeights(width, weights) => {
            let tiled = full_tiling::tile(system, *width, effort)?;
            let rest = tiled.untile(system, std::slice::from_ref(weights), effort)?;
            (rest, Evidence::TiledRules(Box::new(tiled)))
        }
    };
    Ok((vec![Goal::Strings(rest)], evidence))
}

/// A system with an infinite sequence has one from the right side of a forward closure (Dershowitz, Termination of
/// Linear Rewriting Systems, 1981). That fails if some rules are weak, or apply to the empty string.
fn require_forward_closures(system: &StringSystem) -> Result<(), Halt> {
    require!(
        system.allows_forward_closures(),
        "forward closures need strict rules with non-empty left sides"
    );
    Ok(())
}
