//! Searches for steps of the strings family.

mod weights;

use nestrel_proof::term::Symbol;
use nestrel_proof::{Attempt, Effort, Halt, accepted};

use super::{Proposal, Scope, Technique};
use crate::trs::explain::cpf;
use crate::trs::kernel::strings::{
    MatchBound, Step, StringRule, StringSystem, Tiling, full_tiling, match_bounds, tiling,
};
use crate::trs::kernel::{self, Goal, pairs};

const MAX_TILED_SIZE: usize = 100_000;
/// Weights are all that is tried on such a system. Its CPF takes about 130 bytes for each letter.
const MAX_WEIGHED_SIZE: usize = 450_000;
const MAX_CPF_TRANSITIONS: usize = 1200;
const MAX_TILINGS: usize = 4;
const LOW_TOPS: [u8; 4] = [0, 1, 2, 3];

pub(super) fn techniques(scope: Scope) -> Vec<Technique> {
    let mut techniques = vec![
        Technique::proof("strings-enter", 10_000, 0.001, from_terms),
        on_strings("strings-weights", 200_000, 0.15, |system, effort| {
            Ok(weights::remove_rules(system, effort)?
                .map(|weights| Proposal::simplify(Step::Weights(weights))))
        }),
        on_strings("strings-strengthen", 10_000, 4.0, |system, _| {
            Ok(is_relative(system).then(|| Proposal::branch(Step::Strengthen, 1.5).translating()))
        }),
    ];
    for (name, weight, ends) in
        [("both", 0.5, [true, true]), ("prefix", 8.0, [true, false]), ("suffix", 8.0, [false, true])]
    {
        let search = move |system: &StringSystem, _: &Effort| Ok(strip(system, ends));
        techniques.push(on_strings(&format!("strings-strip/{name}"), 100_000, weight, search));
    }
    if scope == Scope::Certifiable {
        techniques.extend(full_tilings());
    }
    for is_reversed in [false, true] {
        let mut add = |name: &str, first_budget, weight, search: Box<Directed>| {
            // On all strings, a system and its mirror image have the same match-bounds.
            if scope == Scope::Certifiable && is_reversed && name.contains("bounds") {
                return;
            }
            techniques.push(directed(name, first_budget, weight, is_reversed, search));
        };
        for (name, first_budget, weight, is_exact, tops) in [
            ("strings-bounds", 10_000, 0.2, false, &LOW_TOPS[..]),
            ("strings-exact-bounds-low", 30_000, 1.0, true, &[1, 2, 3, 4]),
            ("strings-exact-bounds", 30_000, 1.0, true, &[40]),
        ] {
            let search = move |system: &StringSystem, effort: &Effort| {
                Ok(bound(system, is_exact, tops, scope, effort)?
                    .map(|(bound, _)| Found::Removal(Step::MatchBound(bound))))
            };
            add(name, first_budget, weight, Box::new(search));
        }
        for (width, weight) in [(2, 0.5), (3, 1.0), (4, 2.0), (5, 4.0), (7, 8.0)] {
            let search =
                Box::new(move |system: &StringSystem, effort: &Effort| weigh_tiles(system, width, effort));
            add(&format!("strings-tiled-weights-{width}"), 200_000, weight, search);
        }
        add("strings-tiled-bounds", 100_000, 0.5, Box::new(bound_tiles));
        add("strings-contexts", 10_000, 4.0, Box::new(close_contexts));
        add("strings-tile", 100_000, 4.0, Box::new(tile));
        add(
            "strings-pairs",
            10_000,
            6.0,
            Box::new(move |system, effort| dependency_pairs(system, scope, effort)),
        );
        add("strings-inverted-pairs", 10_000, 30.0, Box::new(inverted_pairs));
    }
    techniques
}

/// They stand in for sparse tiling, which is stronger but has no form in CPF. Both directions give the same tiles.
fn full_tilings() -> Vec<Technique> {
    let mut techniques = Vec::new();
    for (width, weight) in [(2, 0.3), (3, 0.6), (4, 1.0), (5, 2.0), (6, 4.0)] {
        let search = move |system: &StringSystem, effort: &Effort| {
            let Some(tiled) = fully_tiled(system, width, MAX_WEIGHED_SIZE, effort)? else { return Ok(None) };
            let weights =
                weights::remove_copies(&tiled, system.rules.len(), effort)?.and_then(|mut all| all.pop());
            Ok(weights.map(|weights| Proposal::simplify(Step::FullTiledWeights(width, weights))))
        };
        techniques.push(on_strings(&format!("strings-full-weights-{width}"), 200_000, weight, search));
    }
    for (width, weight, penalty) in [(2, 4.0, 2.0), (3, 24.0, 4.0)] {
        let search = move |system: &StringSystem, effort: &Effort| {
            let tiled = fully_tiled(system, width, MAX_TILED_SIZE, effort)?;
            Ok(tiled.map(|_| Proposal::branch(Step::FullTile(width), penalty).translating()))
        };
        techniques.push(on_strings(&format!("strings-full-tile-{width}"), 100_000, weight, search));
    }
    techniques
}

fn fully_tiled(system: &StringSystem, width: usize, most: usize, effort: &Effort) -> Attempt<tiling::Tiled> {
    if system.letters().len() < 2 || full_tiling::size(system, width).is_none_or(|size| size > most) {
        return Ok(None);
    }
    accepted(full_tiling::tile(system, width, effort))
}

enum Found {
    Removal(Step),
    Branch(Vec<kernel::Step>, f64),
}

type Directed = dyn Fn(&StringSystem, &Effort) -> Attempt<Found> + Send + Sync;

fn on_strings(
    name: &str,
    first_budget: u64,
    weight: f64,
    search: impl Fn(&StringSystem, &Effort) -> Attempt<Proposal> + Send + Sync + 'static,
) -> Technique {
    Technique::proof(name, first_budget, weight, move |goal, effort| match goal {
        Goal::Strings(system) => effort.spend(system.size() / 8).and_then(|()| search(system, effort)),
        _ => Ok(None),
    })
}

/// A search on the system or on its mirror image. After a removal the rest is turned back, for the disprovers.
fn directed(
    name: &str,
    first_budget: u64,
    weight: f64,
    is_reversed: bool,
    search: Box<Directed>,
) -> Technique {
    let name = format!("{name}/{}", if is_reversed { "reversed" } else { "plain" });
    on_strings(&name, first_budget, weight, move |system, effort| {
        let found = if is_reversed { search(&system.reversed(), effort) } else { search(system, effort) };
        Ok(found?.and_then(|found| match found {
            Found::Removal(step) if is_reversed => {
                Some(Proposal::simplify(Step::Reverse).then(step).then(Step::Reverse))
            }
            Found::Removal(step) => Some(Proposal::simplify(step)),
            Found::Branch(steps, penalty) => {
                let mut steps = is_reversed.then(|| Step::Reverse.into()).into_iter().chain(steps);
                let first = Proposal::branch(steps.next()?, penalty);
                Some(steps.fold(first, Proposal::then).translating())
            }
        }))
    })
}

fn is_relative(system: &StringSystem) -> bool {
    system.rules.iter().any(|rule| rule.is_weak)
}

/// Strings have no strategy, so where there is one the terms stay of use.
fn from_terms(goal: &Goal, effort: &Effort) -> Attempt<Proposal> {
    let Goal::Terms(system) = goal else { return Ok(None) };
    effort.spend(system.rules.len())?;
    Ok(accepted(StringSystem::from_terms(system))?.map(|_| {
        match system.normal_forms.is_empty() && system.frozen.is_empty() {
            true => Proposal::simplify(Step::FromTerms),
            false => Proposal::branch(Step::FromTerms, 1.5).translating(),
        }
    }))
}

/// It keeps a letter of each left side. If a rule then plainly loops, nothing is gained.
fn strip(system: &StringSystem, [at_start, at_end]: [bool; 2]) -> Option<Proposal> {
    let ends_of = |StringRule { lhs, rhs, .. }: &StringRule| {
        let room = rhs.len().min(lhs.len().saturating_sub(1));
        let is_same = |(left, right): &(&Symbol, &Symbol)| left == right;
        let start = lhs.iter().zip(rhs).take(if at_start { room } else { 0 }).take_while(is_same).count();
        let backwards = lhs.iter().rev().zip(rhs.iter().rev());
        [start, backwards.take(if at_end { room - start } else { 0 }).take_while(is_same).count()]
    };
    let ends: Vec<_> = system.rules.iter().map(ends_of).collect();
    let loops = |rule: &StringRule| {
        !rule.is_weak
            && (rule.lhs.is_empty() || rule.rhs.windows(rule.lhs.len()).any(|factor| factor == rule.lhs))
    };
    let helps =
        ends.iter().any(|&ends| ends != [0, 0]) && !system.stripped(&ends).ok()?.rules.iter().any(loops);
    helps.then(|| Proposal::branch(Step::Strip(ends), 2.0).translating())
}

/// The first of the tops that removes a rule, and for each rule whether it stays.
fn bound(
    system: &StringSystem,
    is_exact: bool,
    tops: &[u8],
    scope: Scope,
    effort: &Effort,
) -> Attempt<(MatchBound, Vec<bool>)> {
    for &top in tops {
        let forward_closures = scope == Scope::All && system.allows_forward_closures();
        let bound = MatchBound { top, forward_closures, is_exact };
        let Some(automaton) = accepted(match_bounds::complete(system, &bound, effort))? else { break };
        if automaton.reaches_top.contains(&false)
            && (scope == Scope::All || suits_ceta(&automaton.automaton()))
        {
            return Ok(Some((bound, automaton.reaches_top)));
        }
    }
    Ok(None)
}

/// The match-bounds of CPF remove all rules or none, and CeTA needs minutes for a large automaton.
fn suits_ceta(automaton: &match_bounds::Automaton) -> bool {
    let is_small = || cpf::bounds::transitions(automaton).nth(MAX_CPF_TRANSITIONS).is_none();
    automaton.bounds_all && automaton.letters.len() <= 4 * MAX_CPF_TRANSITIONS && is_small()
}

fn tiled(
    system: &StringSystem,
    width: usize,
    effort: &Effort,
) -> Result<Option<(Tiling, tiling::Tiled)>, Halt> {
    let tiling = Tiling { width, forward_closures: system.allows_forward_closures() };
    let tiled = accepted(tiling::tile(system, &tiling, effort))?;
    Ok(tiled.filter(|tiled| tiled.system.size() <= MAX_TILED_SIZE).map(|tiled| (tiling, tiled)))
}

fn weigh_tiles(system: &StringSystem, width: usize, effort: &Effort) -> Attempt<Found> {
    let Some((tiling, tiled)) = tiled(system, width, effort)? else { return Ok(None) };
    let rounds = weights::remove_copies(&tiled, system.rules.len(), effort)?;
    Ok(rounds.map(|rounds| Found::Removal(Step::TiledWeights(tiling, rounds))))
}

fn tile(system: &StringSystem, effort: &Effort) -> Attempt<Found> {
    Ok(tiled(system, 2, effort)?.map(|(tiling, _)| Found::Branch(vec![Step::Tile(tiling).into()], 2.0)))
}

/// Tiles again whenever match-bounds remove no more rules. It proposes only a whole proof, since each goal on the way is
/// large and would take time from all other techniques.
fn bound_tiles(system: &StringSystem, effort: &Effort) -> Attempt<Found> {
    let (mut system, mut steps) = (system.clone(), Vec::new());
    for _ in 0..MAX_TILINGS {
        let Some((tiling, tiled)) = tiled(&system, 2, effort)? else { break };
        system = tiled.system;
        steps.push(Step::Tile(tiling).into());
        while !system.is_trivial()
            && let Some((bound, stays)) = bound(&system, false, &LOW_TOPS, Scope::All, effort)?
        {
            system = system.keeping(&stays);
            steps.push(Step::MatchBound(bound).into());
        }
        if system.is_trivial() {
            return Ok(Some(Found::Branch(steps, 1.0)));
        }
    }
    Ok(None)
}

/// An empty side is the identity matrix, and in a context it need not be.
fn close_contexts(system: &StringSystem, effort: &Effort) -> Attempt<Found> {
    if !is_relative(system) || !system.rules.iter().any(StringRule::has_empty_side) {
        return Ok(None);
    }
    let closure = accepted(system.context_closure(effort))?;
    Ok(closure.map(|_| Found::Branch(vec![Step::ContextClosure.into()], 1.0)))
}

fn dependency_pairs(system: &StringSystem, scope: Scope, effort: &Effort) -> Attempt<Found> {
    effort.spend(
        system.rules.iter().map(|rule| 4 * (rule.lhs.len() + rule.rhs.len()) * rule.rhs.len()).sum(),
    )?;
    if system.rules.iter().any(|rule| rule.lhs.is_empty()) || system.to_terms().is_err() {
        return Ok(None);
    }
    let step = if is_relative(system) && scope == Scope::All {
        pairs::Step::RelativePairs
    } else {
        pairs::Step::DependencyPairs
    };
    Ok(Some(Found::Branch(vec![Step::ToTerms.into(), step.into()], 1.0)))
}

/// Orders for strings do not gain by the inversion, but dependency pairs do.
fn inverted_pairs(system: &StringSystem, effort: &Effort) -> Attempt<Found> {
    let Some(inverted) = accepted(system.inverted())? else { return Ok(None) };
    let Some(Found::Branch(steps, penalty)) = dependency_pairs(&inverted, Scope::All, effort)? else {
        return Ok(None);
    };
    Ok(Some(Found::Branch([Step::Invert.into()].into_iter().chain(steps).collect(), penalty)))
}
