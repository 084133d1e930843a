//! Random systems, against rewriting their short strings.

use std::collections::{BTreeSet, VecDeque};

use fastrand::Rng;
use nestrel_proof::term::Symbol;

use super::super::{MatchBound, Step, StringRule, StringSystem, Tiling, match_bounds};
use super::{after, show, strings};
use crate::trs::testing::effort;

const LONGEST: usize = 7;

/// Every other one is relative, and may have empty left sides.
fn random_systems(seed: u64, count: usize) -> impl Iterator<Item = StringSystem> {
    let (mut random, signature) = (Rng::with_seed(seed), strings("a b c ->").signature);
    (0..count).map(move |index| {
        let (is_relative, rule_count) = (index % 2 == 1, random.usize(1..=3));
        let rules = (0..rule_count).map(|rule| {
            let shortest = usize::from(!is_relative || random.u8(..4) > 0);
            let lengths = [random.usize(shortest..=3), random.usize(0..=3)];
            let [lhs, rhs] = lengths.map(|length| (0..length).map(|_| Symbol(random.u32(..3))).collect());
            StringRule { lhs, rhs, is_weak: is_relative && rule > 0 }
        });
        StringSystem { signature: signature.clone(), rules: rules.collect() }
    })
}

/// Up to a length, those in which each letter may follow the one before it.
fn words(letters: &[Symbol], longest: usize, follows: impl Fn(Symbol, Symbol) -> bool) -> Vec<Vec<Symbol>> {
    let (mut found, mut done) = (vec![Vec::new()], 0);
    while let Some(word) = found.get(done).filter(|word| word.len() < longest).cloned() {
        let next = letters.iter().filter(|&&next| word.last().is_none_or(|&last| follows(last, next)));
        found.extend(next.map(|&next| [&word[..], &[next]].concat()));
        done += 1;
    }
    found
}

fn occurrences(factor: &[Symbol], word: &[Symbol]) -> impl Iterator<Item = usize> {
    (0..=word.len()).filter(move |&at| word[at..].starts_with(factor))
}

/// The nearest states.
fn reachable<T: Clone + Ord>(
    starts: Vec<T>,
    limit: usize,
    mut next: impl FnMut(&T) -> Vec<T>,
) -> BTreeSet<T> {
    let (mut seen, mut waiting) = (BTreeSet::new(), VecDeque::from(starts));
    while let Some(state) = waiting.pop_front().filter(|_| seen.len() < limit) {
        if seen.insert(state.clone()) {
            waiting.extend(next(&state));
        }
    }
    seen
}

/// For each loop from a string, the union of the marks of its rules.
fn loops(system: &StringSystem, start: &[Symbol], limit: usize, mark: impl Fn(usize) -> u8) -> Vec<u8> {
    let states = reachable(vec![(start.to_vec(), 0)], limit, |(word, marks)| {
        let mut next = Vec::new();
        for (index, StringRule { lhs, rhs, .. }) in system.rules.iter().enumerate() {
            let results =
                occurrences(lhs, word).map(|at| [&word[..at], rhs, &word[at + lhs.len()..]].concat());
            next.extend(results.map(|result| (result, marks | mark(index))));
        }
        next
    });
    let looping =
        states.into_iter().filter(|(word, marks)| *marks != 0 && occurrences(start, word).count() > 0);
    looping.map(|(_, marks)| marks).collect()
}

/// The rules of each short loop that has a strict one.
fn looping_rules(system: &StringSystem) -> Vec<Vec<&StringRule>> {
    let starts = words(&system.letters(), 3, |_, _| true);
    let sets: BTreeSet<_> =
        starts.iter().flat_map(|start| loops(system, start, 30, |rule| 1 << rule)).collect();
    let rules = |set: u8| (0..system.rules.len()).filter(move |rule| set >> rule & 1 == 1);
    let all = sets.into_iter().map(|set| rules(set).map(|rule| &system.rules[rule]).collect::<Vec<_>>());
    all.filter(|rules| rules.iter().any(|rule| !rule.is_weak)).collect()
}

fn closure_choices(system: &StringSystem) -> &'static [bool] {
    if system.allows_forward_closures() { &[false, true] } else { &[false] }
}

#[test]
fn loops_keep_their_rules() {
    let (mut looping, mut removals) = (0, 0);
    for system in random_systems(1, 600) {
        let loops = looping_rules(&system);
        if loops.is_empty() {
            continue;
        }
        looping += 1;
        for &forward_closures in closure_choices(&system) {
            let bounds = [(0, false), (1, true), (2, false), (3, true)]
                .map(|(top, is_exact)| Step::MatchBound(MatchBound { top, forward_closures, is_exact }));
            let tilings =
                [2, 3].map(|width| Step::TiledWeights(Tiling { width, forward_closures }, Vec::new()));
            for step in bounds.iter().chain(&tilings) {
                let rest = after(&system, step).unwrap();
                let stays = |rules: &Vec<&StringRule>| rules.iter().all(|rule| rest.rules.contains(rule));
                // Forward closures keep some loop, but not each.
                let is_sound =
                    if forward_closures { loops.iter().any(stays) } else { loops.iter().all(stays) };
                assert!(is_sound, "{} by {step:?}", show(&system));
                removals += system.rules.len() - rest.rules.len();
            }
        }
    }
    assert!(looping > 100 && removals > 100, "{looping} systems loop, and lose {removals} rules");
}

#[test]
fn a_looping_system_loops_when_tiled() {
    let looping: Vec<_> = random_systems(2, 300).filter(|system| !looping_rules(system).is_empty()).collect();
    assert!(looping.len() > 50);
    for system in looping {
        let sparse = |&forward_closures: &bool| Step::Tile(Tiling { width: 2, forward_closures });
        let full = (!system.letters().is_empty()).then_some(Step::FullTile(2));
        for step in closure_choices(&system).iter().map(sparse).chain(full) {
            let tiled = after(&system, &step).unwrap();
            let name = |tile| tiled.signature.name(tile).as_bytes();
            let starts = words(&tiled.letters(), 4, |first, second| name(first)[3] == name(second)[1]);
            let is_strict = |rule: usize| u8::from(!tiled.rules[rule].is_weak);
            let still_loops = starts.iter().any(|start| !loops(&tiled, start, 100, is_strict).is_empty());
            assert!(still_loops, "{} by {step:?}", show(&system));
        }
    }
}

#[test]
fn a_looping_system_loops_in_its_context_closure() {
    let is_changed = |system: &StringSystem| system.rules.iter().any(StringRule::has_empty_side);
    let systems = random_systems(4, 900).filter(|system| is_changed(system) && !system.letters().is_empty());
    let looping: Vec<_> = systems.filter(|system| !looping_rules(system).is_empty()).collect();
    assert!(looping.len() > 30);
    for system in looping {
        let closure = after(&system, &Step::ContextClosure).unwrap();
        let is_strict = |rule: usize| u8::from(!closure.rules[rule].is_weak);
        let starts = words(&closure.letters(), 4, |_, _| true);
        assert!(
            starts.iter().any(|start| !loops(&closure, start, 100, is_strict).is_empty()),
            "{}",
            show(&system)
        );
    }
}

/// The rules with a redex wholly at the top, in the strings that are nearest to the start strings.
fn rules_at_top(system: &StringSystem, bound: MatchBound) -> BTreeSet<usize> {
    let starts = match bound.forward_closures {
        true => system.rules.iter().map(|rule| rule.rhs.clone()).collect(),
        false => words(&system.letters(), 3, |_, _| true),
    };
    let starts = starts.into_iter().map(|word| (vec![0; word.len()], word)).collect();
    let mut found = BTreeSet::new();
    reachable(starts, 300, |(heights, word): &(Vec<u8>, Vec<Symbol>)| {
        let mut next = Vec::new();
        for (index, StringRule { lhs, rhs, .. }) in system.rules.iter().enumerate() {
            let mut replace = |from: usize, to: usize, height: u8| {
                let heights = [&heights[..from], &vec![height; rhs.len()], &heights[to..]].concat();
                next.push((heights, [&word[..from], rhs, &word[to..]].concat()));
            };
            for at in occurrences(lhs, word) {
                let least = heights[at..at + lhs.len()].iter().copied().min().unwrap_or(bound.top);
                found.extend((least == bound.top).then_some(index));
                replace(at, at + lhs.len(), bound.top.min(least + 1));
            }
            for length in (1..lhs.len()).filter(|&n| bound.forward_closures && word.ends_with(&lhs[..n])) {
                replace(word.len() - length, word.len(), 0);
            }
        }
        next.retain(|(_, word)| word.len() <= LONGEST);
        next
    });
    found
}

#[test]
fn the_automaton_has_every_redex_at_the_top() {
    let mut checked = 0;
    for (system, top) in random_systems(3, 600).zip((0..3).cycle()) {
        for &forward_closures in closure_choices(&system) {
            let bound = MatchBound { top, forward_closures, is_exact: false };
            let expected = rules_at_top(&system, bound);
            for bound in [bound, MatchBound { is_exact: true, ..bound }] {
                let reaches_top = match_bounds::complete(&system, &bound, &effort()).unwrap().reaches_top;
                assert!(expected.iter().all(|&rule| reaches_top[rule]), "{} by {bound:?}", show(&system));
            }
            checked += expected.len();
        }
    }
    assert!(checked > 300, "{checked}");
}
