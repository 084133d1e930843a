//! Interpretations of strings, by local search. It finds large sparse ones that are out of the reach of SAT.
//!
//! Each entry in which a right side exceeds its left side has a weight, and so has the lack of a strict decrease. A
//! random change stays unless it raises their weighted sum. The weight of what stays violated grows, which drives the
//! search out of a local minimum. (Morris, The Breakout Method for Escaping from Local Minima, 1993.)

mod matrices;
mod periodic;
mod suffixes;

use fastrand::Rng;
use nestrel_proof::{Attempt, Effort, Halt};
use suffixes::{Constraint, Suffixes};
use wide::i16x8;

use super::task::Task;
use crate::trs::kernel::orders::matrices::{Affine, Semiring};
use crate::trs::kernel::orders::{Matrices, Step};

const WIDTH: usize = 8;
const CHANGES_PER_REWEIGHING: u32 = 24;
const REWEIGHINGS_PER_DECAY: u32 = 16;
const LEAST_WEIGHT_OF_LACK: i32 = 5;
const MAX_WEIGHT: i16 = 200;
/// How often a change that raises an entry stays although it gains nothing. Sparse solutions are the easier to find.
const NEUTRAL_GROWTH: f32 = 0.2;
/// Beyond this budget the search gives up, after some minutes.
const MAX_BUDGET: u64 = 1 << 31;

type Row = [i16; WIDTH];
/// The interpretation of a letter, or of a word.
type Table = [Row; WIDTH];

#[derive(Clone, Copy)]
pub(super) enum Template {
    Matrices(Semiring),
    Periodic,
}

/// A kind of interpretation, of one size.
trait Algebra {
    /// How many rows of its table a word has. It is `is_top` if it is a side of a pair.
    fn rows(&self, is_top: bool) -> usize;

    fn first_guess(&self) -> Table;

    fn identity(&self) -> Table;

    /// Puts a letter before a word, and gives the count of the operations.
    fn apply(&self, letter: &Table, word: &Table, result: &mut [Row]) -> usize;

    /// By how much each entry on the right is too great, up to a small limit.
    fn excess(&self, left: i16x8, right: i16x8) -> i16x8;

    /// How far a weak decrease is from a strict one.
    fn lack(&self, left: &[Row], right: &[Row]) -> i32;

    /// Makes a small random change, or none.
    fn change(&self, state: &mut State);

    /// The semiring and the dimension of its matrices.
    fn shape(&self) -> (Semiring, usize);

    fn affine(&self, letter: &Table, is_top: bool) -> Affine;
}

/// An entry in which a constraint is violated.
#[derive(Clone, Copy)]
struct Violation {
    constraint: usize,
    row: usize,
    column: usize,
}

/// What a change works on.
struct State<'a> {
    suffixes: &'a Suffixes,
    letters: Vec<Table>,
    /// By suffix, as of the last evaluation.
    values: Vec<Table>,
    /// As of the last reweighing.
    violations: Vec<Violation>,
    /// The letter, row, column and old value of each entry that this change has set.
    replaced: Vec<(usize, usize, usize, i16)>,
    random: Rng,
}

impl State<'_> {
    fn set(&mut self, letter: usize, row: usize, column: usize, value: i16) {
        let old = std::mem::replace(&mut self.letters[letter][row][column], value);
        self.replaced.extend((old != value).then_some((letter, row, column, old)));
    }
}

struct Search<'a, A> {
    algebra: A,
    state: State<'a>,
    /// By constraint.
    weights: Vec<Table>,
    weight_of_lack: i32,
    effort: &'a Effort<'a>,
}

impl Template {
    /// Each size gets an equal part of the budget, which also seeds the search, so that no attempt repeats the last.
    pub(super) fn search(self, task: &Task) -> Attempt<Step> {
        let (effort, seed) = (task.effort, task.effort.remaining());
        let Some(suffixes) = Suffixes::of(task)?.filter(|_| seed < MAX_BUDGET) else { return Ok(None) };
        let sizes: &[usize] = match self {
            Self::Matrices(Semiring::Natural) => &[4, 6, 8],
            Self::Matrices(Semiring::Arctic) => &[3, 4, 5, 7],
            Self::Periodic if suffixes.constraints.iter().any(|rule| rule.letters.is_empty()) => {
                return Ok(None);
            }
            Self::Periodic => &[3, 4, 5, 6, 7, 8, 9, 10, 12],
        };
        for &size in sizes {
            let found = effort.part(seed / sizes.len() as u64, |effort| match self {
                Self::Matrices(semiring) => {
                    Search::new(matrices::Matrices::new(semiring, size, task), &suffixes, seed, effort).run()
                }
                Self::Periodic => Search::new(periodic::Periodic(size), &suffixes, seed, effort).run(),
            });
            if !matches!(found, Err(Halt::Spent)) {
                return found.map(|order| Some(Step::Matrices(order)));
            }
        }
        Err(Halt::Spent)
    }
}

impl<'a, A: Algebra> Search<'a, A> {
    fn new(algebra: A, suffixes: &'a Suffixes, seed: u64, effort: &'a Effort<'a>) -> Self {
        let state = State {
            suffixes,
            letters: vec![algebra.first_guess(); suffixes.letters.len()],
            values: vec![algebra.identity(); suffixes.nodes.len()],
            violations: Vec::new(),
            replaced: Vec::new(),
            random: Rng::with_seed(seed),
        };
        let weights = vec![[[1; WIDTH]; WIDTH]; suffixes.constraints.len()];
        Self { algebra, state, weights, weight_of_lack: LEAST_WEIGHT_OF_LACK, effort }
    }

    fn run(mut self) -> Result<Matrices, Halt> {
        let mut reweighings = 0u32;
        loop {
            reweighings = reweighings.wrapping_add(1);
            self.reweigh(reweighings.is_multiple_of(REWEIGHINGS_PER_DECAY))?;
            let mut cost = self.cost(i32::MAX)?;
            for _ in 0..CHANGES_PER_REWEIGHING {
                if cost == 0 {
                    return Ok(self.order());
                }
                cost = self.try_change(cost)?;
            }
        }
    }

    /// Gives the new cost.
    fn try_change(&mut self, cost: i32) -> Result<i32, Halt> {
        self.state.replaced.clear();
        self.algebra.change(&mut self.state);
        let State { letters, replaced, random, .. } = &mut self.state;
        if replaced.is_empty() {
            return Ok(cost);
        }
        let grows = replaced.iter().any(|&(letter, row, column, old)| letters[letter][row][column] > old);
        let bound = cost - i32::from(grows && random.f32() >= NEUTRAL_GROWTH);
        let new_cost = self.cost(bound)?;
        if new_cost <= bound {
            return Ok(new_cost);
        }
        for &(letter, row, column, old) in self.state.replaced.iter().rev() {
            self.state.letters[letter][row][column] = old;
        }
        Ok(cost)
    }

    fn sides(&self, constraint: &Constraint) -> [&[Row]; 2] {
        constraint.sides.map(|side| &self.state.values[side][..self.algebra.rows(constraint.is_pair)])
    }

    /// It stops once the cost is above `bound`.
    fn cost(&mut self, bound: i32) -> Result<i32, Halt> {
        let suffixes = self.state.suffixes;
        let (mut cost, mut lack, mut evaluated, mut operations) = (0, i32::MAX, 1, 0);
        for (constraint, weights) in suffixes.constraints.iter().zip(&self.weights) {
            while evaluated <= constraint.sides[0].max(constraint.sides[1]) {
                let (letter, rest) = suffixes.nodes[evaluated];
                let (known, unknown) = self.state.values.split_at_mut(evaluated);
                let result = &mut unknown[0][..self.algebra.rows(suffixes.letters[letter].1)];
                operations += self.algebra.apply(&self.state.letters[letter], &known[rest], result);
                evaluated += 1;
            }
            let [left, right] = self.sides(constraint);
            let mut sum = i16x8::ZERO;
            for ((&left, &right), &weights) in left.iter().zip(right).zip(weights) {
                sum += self.algebra.excess(left.into(), right.into()) * i16x8::from_array(weights);
            }
            operations += 4 + 2 * left.len();
            cost += sum.dot(i16x8::ONE).reduce_add();
            if cost > bound {
                break;
            }
            if constraint.may_go {
                lack = lack.min(self.algebra.lack(left, right));
            }
        }
        self.effort.spend(1 + operations / 32)?;
        Ok(if cost > bound { cost } else { cost + self.weight_of_lack * lack })
    }

    fn reweigh(&mut self, decays: bool) -> Result<(), Halt> {
        self.cost(i32::MAX)?;
        let (constraints, mut violations) =
            (&self.state.suffixes.constraints, std::mem::take(&mut self.state.violations));
        violations.clear();
        let mut is_strict = false;
        for (index, constraint) in constraints.iter().enumerate() {
            let mut weights = self.weights[index];
            let [left, right] = self.sides(constraint);
            is_strict |= constraint.may_go && self.algebra.lack(left, right) == 0;
            for (row, (&left, &right)) in left.iter().zip(right).enumerate() {
                let excess = self.algebra.excess(left.into(), right.into()).to_array();
                for (column, (excess, weight)) in excess.into_iter().zip(&mut weights[row]).enumerate() {
                    violations.extend((excess > 0).then_some(Violation { constraint: index, row, column }));
                    *weight = if excess > 0 {
                        MAX_WEIGHT.min(*weight + 1)
                    } else {
                        1.max(*weight - i16::from(decays))
                    };
                }
            }
            self.weights[index] = weights;
        }
        self.state.violations = violations;
        self.weight_of_lack = match is_strict {
            true => LEAST_WEIGHT_OF_LACK.max(self.weight_of_lack - i32::from(decays)),
            false => (self.weight_of_lack + 1).min(1 << 20),
        };
        self.effort.spend(constraints.len())
    }

    fn order(&self) -> Matrices {
        let (semiring, dimension) = self.algebra.shape();
        let letters = self.state.suffixes.letters.iter().zip(&self.state.letters);
        let symbols = letters.map(|(&(symbol, is_top), table)| (symbol, self.algebra.affine(table, is_top)));
        Matrices { semiring, dimension, symbols: symbols.collect() }
    }
}
