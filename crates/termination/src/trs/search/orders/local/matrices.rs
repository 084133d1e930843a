//! Natural and arctic matrices. A natural one has its constant as the last column, above a last row `0 .. 0 1`.

use wide::i16x8;

use super::{Algebra, Row, State, Table, Violation, WIDTH};
use crate::trs::kernel::orders::matrices::{Affine, Semiring};
use crate::trs::search::orders::task::Task;

const MINUS_INFINITY: i16 = -16_000;
/// No finite value is as small, and no sum with minus infinity is greater.
const BELOW_FINITE: i16 = MINUS_INFINITY / 2;
/// Natural values stop here. That bounds a left side from below, and makes a right side too great for any left side.
const OVERFLOW: i16 = 500;
const MAX_ENTRY: i16 = 3;
const MAX_EXCESS: i16 = 3;
/// The share of the changes that aim at a violation.
const MENDING: f32 = 0.3;

pub(super) struct Matrices {
    is_arctic: bool,
    size: usize,
    zero: i16,
    /// The least value of the top left entry.
    corner: i16,
    /// The least value of any other that is not zero.
    least: i16,
}

impl Matrices {
    pub(super) fn new(semiring: Semiring, size: usize, task: &Task) -> Self {
        match semiring {
            Semiring::Natural => {
                Self { is_arctic: false, size, zero: 0, corner: task.is_monotone().into(), least: 1 }
            }
            Semiring::Arctic => {
                let least = if task.is_monotone() { -2 } else { 0 };
                Self { is_arctic: true, size, zero: MINUS_INFINITY, corner: 0, least }
            }
        }
    }

    /// That of the kernel's matrix.
    fn dimension(&self) -> usize {
        self.size - usize::from(!self.is_arctic)
    }

    fn is_nonzero(&self, value: i16) -> bool {
        value > self.zero / 2
    }

    fn new_entry(&self, state: &mut State) -> i16 {
        if self.is_arctic { state.random.i16(self.least.max(-1)..=1) } else { 1 }
    }

    /// Raises, lowers or clears one entry. Half of the time it looks for one that is not zero.
    fn change_entry(&self, state: &mut State) {
        let mut tries = if state.random.bool() { 8 } else { 0 };
        let (letter, row, column, old) = loop {
            let (letter, row) =
                (state.random.usize(..state.letters.len()), state.random.usize(..self.dimension()));
            let column = state.random.usize(..self.size);
            let old = state.letters[letter][row][column];
            if row < self.rows(state.suffixes.letters[letter].1) {
                if tries == 0 || old != self.zero {
                    break (letter, row, column, old);
                }
                tries -= 1;
            }
        };
        let (least, cleared) =
            if row + column == 0 { (self.corner, self.corner) } else { (self.least, self.zero) };
        let value = match state.random.u8(..3) {
            _ if old == self.zero => self.new_entry(state),
            0 if old < MAX_ENTRY => old + 1,
            1 if old > least => old - 1,
            _ => cleared,
        };
        state.set(letter, row, column, value);
    }

    /// A matrix is an automaton with weights. This adds a path for the left side, mostly along the transitions that it has.
    fn mend(&self, state: &mut State, Violation { constraint, mut row, column }: Violation) {
        let constraint = &state.suffixes.constraints[constraint];
        let mut rest = constraint.sides[0];
        for &letter in &constraint.letters {
            if row >= self.dimension() {
                return;
            }
            rest = state.suffixes.nodes[rest].1;
            let score = |&next: &usize| {
                let entries = [state.letters[letter][row][next], state.values[rest][next][column]];
                state.random.usize(..8)
                    + 3 * entries.into_iter().filter(|&entry| self.is_nonzero(entry)).count()
            };
            let next = if rest == 0 { column } else { (0..self.size).max_by_key(score).unwrap_or(0) };
            let old = state.letters[letter][row][next];
            if old == self.zero {
                let value = self.new_entry(state);
                state.set(letter, row, next, value);
            } else if old < MAX_ENTRY && state.random.usize(..2 * constraint.letters.len()) == 0 {
                state.set(letter, row, next, old + 1);
            }
            row = next;
        }
    }
}

impl Algebra for Matrices {
    #[inline]
    fn rows(&self, is_top: bool) -> usize {
        if is_top { 1 } else { self.dimension() }
    }

    fn first_guess(&self) -> Table {
        let mut table = [[self.zero; WIDTH]; WIDTH];
        table[0][0] = self.corner;
        table
    }

    /// All values start as this, and keep its last row if they are natural.
    fn identity(&self) -> Table {
        let mut table = [[self.zero; WIDTH]; WIDTH];
        (0..self.size).for_each(|index| table[index][index] = i16::from(!self.is_arctic));
        table
    }

    #[inline]
    fn apply(&self, letter: &Table, word: &Table, result: &mut [Row]) -> usize {
        let (zero, mut operations) = (i16x8::splat(self.zero), result.len());
        for (result, factors) in result.iter_mut().zip(letter) {
            let (mut sum, mut nonzero) = (zero, i16x8::from_array(*factors).simd_gt(zero).to_bitmask());
            while nonzero != 0 {
                let index = nonzero.trailing_zeros() as usize % WIDTH;
                let (factor, below) = (i16x8::splat(factors[index]), i16x8::from_array(word[index]));
                sum = if self.is_arctic { sum.max(factor + below) } else { sum + factor * below };
                nonzero &= nonzero - 1;
                operations += 1;
            }
            *result = if self.is_arctic { sum } else { sum.min(i16x8::splat(OVERFLOW)) }.to_array();
        }
        operations
    }

    #[inline]
    fn excess(&self, left: i16x8, right: i16x8) -> i16x8 {
        let difference = match self.is_arctic {
            true => (right - left) & right.simd_gt(i16x8::splat(BELOW_FINITE)),
            false => right - left.min(i16x8::splat(OVERFLOW - 1)),
        };
        difference.max(i16x8::ZERO).min(i16x8::splat(MAX_EXCESS))
    }

    #[inline]
    fn lack(&self, left: &[Row], right: &[Row]) -> i32 {
        if !self.is_arctic {
            return (left[0][self.size - 1] <= right[0][self.size - 1]).into();
        }
        let level = |(&left, &right): (&Row, &Row)| {
            let least = i16x8::from_array(left).max(i16x8::splat(BELOW_FINITE));
            i16x8::from_array(right).simd_gt(least - i16x8::ONE).to_bitmask().count_ones() as i32
        };
        left.iter().zip(right).map(level).sum()
    }

    fn change(&self, state: &mut State) {
        if state.random.f32() >= MENDING {
            return self.change_entry(state);
        }
        // Any constraint that may go can stand for the lack of a strict decrease.
        let violation = state.violations.get(state.random.usize(..=state.violations.len())).copied();
        let violation = violation.unwrap_or_else(|| {
            let constraints = &state.suffixes.constraints;
            let mut picks = std::iter::repeat_with(|| state.random.usize(..constraints.len()));
            let constraint = picks.find(|&index| constraints[index].may_go).unwrap_or(0);
            let column = if self.is_arctic { state.random.usize(..self.size) } else { self.size - 1 };
            Violation { constraint, row: 0, column }
        });
        self.mend(state, violation);
    }

    fn shape(&self) -> (Semiring, usize) {
        (if self.is_arctic { Semiring::Arctic } else { Semiring::Natural }, self.dimension())
    }

    fn affine(&self, letter: &Table, _: bool) -> Affine {
        let entry = |&value: &i16| (value != MINUS_INFINITY).then_some(value.into());
        let rows = letter[..self.dimension()].iter();
        Affine {
            factors: vec![rows.clone().flat_map(|row| &row[..self.dimension()]).map(entry).collect()],
            constant: rows.map(|row| entry(&row[self.size - 1]).filter(|_| !self.is_arctic)).collect(),
        }
    }
}
