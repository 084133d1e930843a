//! Choosing who moves at each pair of loops, so that on sampled runs the sides compute the same values at the same time.
//!
//! The best alignment of each run is found as for two strings. Then the pairs get their moves one by one: each takes
//! those that do best if the pairs that are still open follow the best alignment.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use nestrel_proof::{Effort, Halt};

use super::machine::State;
use super::runs::Run;
use crate::kernel::lockstep::Moves;
use crate::terms::{Expr, Value};

const MAX_RUNS: usize = 16;
const MAX_DECISIONS: usize = 60;
/// What the arrival of both sides at one and the same new value is worth, beside 2 for moving alike.
const SHARED_VALUE: u32 = 5;

pub(super) const TOGETHER: Moves = Moves { rounds: [1, 1], waiting: [None; 4] };
/// A side that leaves its loop goes ahead, and the other keeps its round for the next pair.
pub(super) const IN_STEP: Moves = Moves { waiting: [None, Some(1), Some(0), None], ..TOGETHER };
pub(super) const ALONE: [Moves; 2] =
    [Moves { rounds: [1, 0], ..TOGETHER }, Moves { rounds: [0, 1], ..TOGETHER }];

/// A side that would leave its loop waits until the other would too.
const PATIENT: Moves = Moves { waiting: [None, Some(0), Some(1), None], ..TOGETHER };

/// That side has an inner loop in each round of the other.
const INNER: [Moves; 2] = [
    Moves { waiting: [Some(1), None, Some(1), None], ..TOGETHER },
    Moves { waiting: [Some(0), Some(0), None, None], ..TOGETHER },
];

/// Of two that do as well, the earlier is taken.
const CHOICES: [Moves; 8] = [
    IN_STEP,
    ALONE[0],
    ALONE[1],
    TOGETHER,
    INNER[0],
    INNER[1],
    Moves { rounds: [1, 2], ..IN_STEP },
    Moves { rounds: [2, 1], ..IN_STEP },
];

/// For two positions: the moves when the sides come from other ones, and those in later rounds.
pub(super) type Policy = HashMap<[Expr; 2], [Moves; 2]>;

/// One run, with what each alignment of it is worth.
struct Grid<'a> {
    states: [&'a [State]; 2],
    /// For each state, the hash and the worth of each value that the state before lacks.
    news: [Vec<Vec<(u64, u32)>>; 2],
    /// For each two states: the most that the rest can be worth, and the choice that gets it.
    best: Vec<(u32, usize)>,
}

fn news(before: &State, after: &State, counter_worth: u32) -> Vec<(u64, u32)> {
    let is_counted = |value: &Value| {
        let mut numbers = before.values.iter().filter_map(Value::as_integer);
        value.as_integer().is_some_and(|new| numbers.any(|old| (new - old).bits() == 1))
    };
    let new = after.values.iter().filter(|value| !before.values.contains(value));
    let mut news = Vec::from_iter(new.map(|value| {
        (FixedState::default().hash_one(value), if is_counted(value) { counter_worth } else { SHARED_VALUE })
    }));
    news.sort_unstable();
    news.dedup();
    news
}

impl<'a> Grid<'a> {
    fn new(run: &'a Run, counter_worth: u32, effort: &Effort) -> Result<Self, Halt> {
        let states = run.states.each_ref().map(|states| &states[..]);
        let [rows, columns] = states.map(<[_]>::len);
        effort.spend(2 * rows * columns + 10 * (rows + columns))?;
        let news = states.map(|states| {
            let later = states.windows(2).map(|pair| news(&pair[0], &pair[1], counter_worth));
            [Vec::new()].into_iter().chain(later).collect()
        });
        let mut grid = Self { states, news, best: vec![(0, 0); rows * columns] };
        for index in (0..rows * columns).rev() {
            let at = [index / columns, index % columns];
            let worths = CHOICES.iter().enumerate().rev().filter_map(|(choice, moves)| {
                let (next, worth) = grid.after(at, moves)?;
                Some((worth + grid.best[next[0] * columns + next[1]].0, choice))
            });
            grid.best[index] = worths.max_by_key(|&(worth, _)| worth).unwrap_or_default();
        }
        Ok(grid)
    }

    /// Where the moves lead, and what they are worth. `None` once either side has been followed to its last state.
    fn after(&self, at: [usize; 2], moves: &Moves) -> Option<([usize; 2], u32)> {
        let (mut next, mut leaves) = (at, [false; 2]);
        for (side, states) in self.states.iter().enumerate() {
            states.get(at[side] + 1)?;
            while next[side] < at[side] + moves.rounds[side] && !leaves[side] && next[side] + 1 < states.len()
            {
                next[side] += 1;
                leaves[side] = states[next[side]].position != states[at[side]].position;
            }
        }
        let goes = moves.who_goes(leaves);
        let next = [0, 1].map(|side| if goes[side] { next[side] } else { at[side] });
        if goes != [true; 2] {
            return Some((next, 0));
        }
        let (ours, theirs) = (&self.news[0][next[0]], &self.news[1][next[1]]);
        let shared = ours.iter().filter_map(|(hash, worth)| {
            theirs.iter().find(|(other, _)| other == hash).map(|(_, other)| *worth.min(other))
        });
        Some((next, shared.sum::<u32>() + if leaves[0] == leaves[1] { 2 } else { 0 }))
    }

    /// What the policy's alignment is worth. `visit` gets the positions that it comes to.
    fn worth(&self, policy: &Policy, mut visit: impl FnMut(&[Expr; 2])) -> u32 {
        let (mut at, mut last, mut decided, mut total) = ([0, 0], None, None, 0);
        loop {
            let positions = [0, 1].map(|side| &self.states[side][at[side]].position);
            let is_later = last.replace(positions) == Some(positions);
            let entered = (!is_later).then(|| positions.map(Expr::clone));
            decided = entered.as_ref().map_or(decided, |positions| policy.get(positions));
            let free = &CHOICES[self.best[at[0] * self.states[1].len() + at[1]].1];
            let moves = decided.map_or(free, |moves| &moves[usize::from(is_later)]);
            let Some((next, worth)) = self.after(at, moves) else { return total };
            entered.iter().for_each(&mut visit);
            (at, total) = (next, total + worth);
        }
    }
}

/// Loops that count alike are often one round apart, so the caller says what equal counters are worth.
pub(super) fn policy(runs: &[Run], counter_worth: u32, effort: &Effort) -> Result<Policy, Halt> {
    let mut runs = Vec::from_iter(runs.iter().filter(|run| run.states.iter().all(|states| states.len() > 1)));
    // Short runs say little, and long ones cost much.
    runs.sort_by_key(|run| run.states[0].len().max(run.states[1].len()).abs_diff(20));
    let grids = runs.iter().take(MAX_RUNS).map(|run| Grid::new(run, counter_worth, effort));
    let (grids, mut policy) = (grids.collect::<Result<Vec<_>, _>>()?, Policy::default());
    let cost = grids.iter().map(|grid| grid.states[0].len() + grid.states[1].len()).sum::<usize>() / 3;
    // The second pass judges each choice by the others as they were made.
    for _pass in 0..2 {
        let mut decided = HashSet::default();
        while decided.len() < MAX_DECISIONS {
            effort.spend(3 * CHOICES.len() * cost)?;
            let mut open = None;
            for grid in &grids {
                grid.worth(&policy, |positions| {
                    if open.is_none() && !decided.contains(positions) {
                        open = Some(positions.clone());
                    }
                });
            }
            let Some(positions) = open else { break };
            let peeled = ALONE.into_iter().flat_map(|first| CHOICES.map(|later| [first, later]));
            let best = CHOICES.map(|moves| [moves; 2]).into_iter().chain(peeled).rev().max_by_key(|moves| {
                policy.insert(positions.clone(), *moves);
                let worth: u32 = grids.iter().map(|grid| grid.worth(&policy, |_| {})).sum();
                // Values also meet by chance, so an unusual choice must be clearly better.
                let oddity = if moves[1] == IN_STEP {
                    0
                } else if ALONE.contains(&moves[1]) {
                    1
                } else {
                    2
                };
                worth * (100 - oddity - 2 * u32::from(moves[0] != moves[1]))
            });
            policy.insert(positions.clone(), best.expect("there are choices"));
            decided.insert(positions);
        }
    }
    Ok(policy)
}

/// The sides leave their loops together. So one that stops at half the range, or at the root, still has its variables
/// while the other goes through rounds that change nothing.
pub(super) fn patient(runs: &[Run], effort: &Effort) -> Result<Policy, Halt> {
    let positions = |side: usize| {
        HashSet::from_iter(runs.iter().flat_map(|run| &run.states[side]).map(|state| &state.position))
    };
    let [left, right] = [0, 1].map(positions);
    effort.spend(
        runs.iter().flat_map(|run| &run.states).map(Vec::len).sum::<usize>() + left.len() * right.len(),
    )?;
    let pairs = left.iter().flat_map(|&left| right.iter().map(move |&right| [left.clone(), right.clone()]));
    Ok(pairs.map(|pair| (pair, [PATIENT; 2])).collect())
}

/// Whatever the values are, a side finishes a loop that lies deeper within others than the other side's does.
pub(super) fn by_nesting(runs: &[Run], effort: &Effort) -> Result<Policy, Halt> {
    let depths = [0, 1].map(|side| {
        // For each position, those that the side has come back to from it.
        let mut outer = HashMap::<&Expr, HashSet<&Expr>>::default();
        for run in runs {
            let mut way = Vec::new();
            for position in run.states[side].iter().map(|state| &state.position) {
                outer.entry(position).or_default();
                let Some(place) = way.iter().position(|&earlier| earlier == position) else {
                    way.push(position);
                    continue;
                };
                way.drain(place + 1..).for_each(|inner| _ = outer.entry(inner).or_default().insert(position));
            }
        }
        outer
    });
    effort.spend(
        runs.iter().flat_map(|run| &run.states).map(Vec::len).sum::<usize>()
            + depths[0].len() * depths[1].len(),
    )?;
    let pairs = depths[0].iter().flat_map(|left| depths[1].iter().map(move |right| [left, right]));
    let uneven = pairs.filter(|[left, right]| left.1.len() != right.1.len());
    let moves = |[left, right]: [(&&Expr, &HashSet<_>); 2]| {
        ([(*left.0).clone(), (*right.0).clone()], [INNER[usize::from(left.1.len() < right.1.len())]; 2])
    };
    Ok(uneven.map(moves).collect())
}
