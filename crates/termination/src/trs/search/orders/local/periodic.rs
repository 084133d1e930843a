//! Quasi-periodic functions: weakly monotone ones on the naturals with `f(x + p) = f(x) + p`. They remove pairs.
//!
//! Each is an arctic matrix of dimension `p`, but has only `p` numbers to find. (Zantema, Waldmann, Termination by
//! Quasi-Periodic Interpretations, 2007.)

use wide::i16x8;

use super::{Algebra, Row, State, Table, WIDTH};
use crate::trs::kernel::orders::matrices::{Affine, Semiring};

/// A table has the values at `0..p`, each as `STRIDE * quotient + remainder` by `p`. That spares a division.
const STRIDE: i16 = 16;
/// On the value at 0, in periods.
const MAX_START: i16 = 3;

/// With its period.
pub(super) struct Periodic(pub(super) usize);

impl Periodic {
    fn values(&self, table: &Table) -> [i16; STRIDE as usize] {
        std::array::from_fn(|at| table.as_flattened()[at])
            .map(|code| code / STRIDE * self.0 as i16 + code % STRIDE)
    }
}

impl Algebra for Periodic {
    #[inline]
    fn rows(&self, _: bool) -> usize {
        self.0.div_ceil(WIDTH)
    }

    fn first_guess(&self) -> Table {
        self.identity()
    }

    fn identity(&self) -> Table {
        let mut table = Table::default();
        table.as_flattened_mut().iter_mut().zip(0..self.0 as i16).for_each(|(value, at)| *value = at);
        table
    }

    #[inline]
    fn apply(&self, letter: &Table, word: &Table, result: &mut [Row]) -> usize {
        for (result, &below) in result.as_flattened_mut().iter_mut().zip(&word.as_flattened()[..self.0]) {
            let remainder = below & (STRIDE - 1);
            *result = letter.as_flattened()[remainder as usize] + (below - remainder);
        }
        self.0
    }

    #[inline]
    fn excess(&self, left: i16x8, right: i16x8) -> i16x8 {
        right.simd_gt(left) & i16x8::ONE
    }

    #[inline]
    fn lack(&self, left: &[Row], right: &[Row]) -> i32 {
        let pairs = left.as_flattened().iter().zip(right.as_flattened()).take(self.0);
        pairs.filter(|(left, right)| left <= right).count() as i32
    }

    fn change(&self, state: &mut State) {
        let (period, random) = (self.0 as i16, &mut state.random);
        let letter = random.usize(..state.letters.len());
        let (old, place) = (self.values(&state.letters[letter]), random.i16(0..period));
        let (sign, kind, constant) =
            (if random.bool() { 1 } else { -1 }, random.u8(..15), random.i16(0..2 * period));
        let moved = old[place as usize] + sign * if random.bool() { 1 } else { random.i16(1..=period) };
        let new = |at: i16| match (kind, old[at as usize]) {
            (0, old) => old + sign,
            (1, _) => at + constant / 2,
            (2, _) => constant + if at > place { period } else { 0 },
            // One value moves, and takes along those that would be out of order.
            (_, old) if sign > 0 => old.max(if at >= place { moved } else { moved - period }),
            (_, old) => old.min(if at <= place { moved } else { moved + period }),
        };
        if (0..=MAX_START * period).contains(&new(0)) {
            for (at, value) in (0..period).map(new).enumerate() {
                state.set(letter, at / WIDTH, at % WIDTH, value / period * STRIDE + value % period);
            }
        }
    }

    fn shape(&self) -> (Semiring, usize) {
        (Semiring::Arctic, self.0)
    }

    /// The number `x` is the vector whose entry `i` is `x - i`, rounded down to a multiple of the period. A root gives
    /// its value itself.
    fn affine(&self, letter: &Table, is_top: bool) -> Affine {
        let (period, values) = (self.0 as i64, self.values(letter).map(i64::from));
        let entry = |row: i64, value: i64| match is_top {
            true => (row == 0).then_some(value),
            false => Some((value - row).div_euclid(period) * period),
        };
        let entries =
            (0..period).flat_map(|row| values[..self.0].iter().map(move |&value| entry(row, value)));
        Affine { factors: vec![entries.collect()], constant: vec![None; self.0] }
    }
}
