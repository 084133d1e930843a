//! Natural weights under which no row of a matrix is negative, and as many as possible are positive.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;

use super::z3::{Answer, Expression, Primitive, Solver, SortId};
use crate::math::over_common_denominator;
use crate::{Attempt, Effort, Halt};

const MAX_SWEEPS: usize = 200;
/// How many rows Z3 gets at first.
const ROWS_PER_COLUMN: usize = 2;

/// Columns with their entries, none of which is 0.
pub type Row = Vec<(usize, i64)>;

/// The weights that make no row negative. Their sums do not either, so one of them makes every row positive that
/// any does.
pub struct Cone<'a> {
    columns: usize,
    /// Distinct, and without the columns that must be 0.
    rows: Vec<Row>,
    /// Columns without a negative entry in `rows` or in the rows of later ones, each with the rows that it settles.
    gaining: Vec<(usize, Vec<Row>)>,
    effort: &'a Effort<'a>,
}

fn product(row: &Row, weights: &[BigInt]) -> BigInt {
    row.iter().map(|&(column, entry)| &weights[column] * entry).sum()
}

impl<'a> Cone<'a> {
    /// Settles what the signs alone decide, which is often everything.
    pub fn new(columns: usize, rows: &[Row], effort: &'a Effort<'a>) -> Result<Self, Halt> {
        let mut cone = Self { columns, rows: rows.to_vec(), gaining: Vec::new(), effort };
        loop {
            effort.spend(columns / 8 + cone.rows.iter().map(|row| 2 + row.len() / 2).sum::<usize>())?;
            let (mut is_zero, mut loses) = (vec![false; columns], vec![false; columns]);
            for row in &cone.rows {
                let never_gains = row.iter().all(|&(_, entry)| entry < 0);
                for &(column, entry) in row {
                    is_zero[column] |= never_gains;
                    loses[column] |= entry < 0;
                }
            }
            let (mut settled, mut rest) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
            for mut row in cone.rows {
                row.retain(|&(column, _)| !is_zero[column]);
                match row.iter().find(|&&(column, _)| !loses[column]) {
                    Some(&(column, _)) => settled.entry(column).or_default().push(row),
                    None => rest.extend((!row.is_empty()).then_some(row)),
                }
            }
            rest.sort_unstable();
            rest.dedup();
            cone.rows = rest;
            if settled.is_empty() && !is_zero.contains(&true) {
                return Ok(cone);
            }
            cone.gaining.extend(settled);
        }
    }

    /// `None` if no row can be positive, or the weights are too large.
    pub fn widest_point(&self) -> Attempt<Vec<u64>> {
        let mut weights = vec![BigInt::ZERO; self.columns];
        match self.interior_point()? {
            Some(point) => weights = point.into_iter().map(BigInt::from).collect(),
            None => self.widen(&mut weights)?,
        }
        for (column, rows) in self.gaining.iter().rev() {
            for row in rows {
                self.effort.spend(2 * row.len())?;
                let entry = row.iter().find(|(place, _)| place == column).map_or(1, |&(_, entry)| entry);
                let missing = Integer::div_ceil(&(BigInt::from(1) - product(row, &weights)), &entry.into());
                weights[*column] += missing.max(BigInt::ZERO);
            }
        }
        let weights: Option<Vec<u64>> = weights.iter().map(|weight| weight.try_into().ok()).collect();
        Ok(weights.filter(|weights| weights.iter().any(|&weight| weight > 0)))
    }

    /// Weights that make every row positive, by adding each row that is not to them. If there is much room, that ends
    /// soon and with small weights. (Motzkin, Schoenberg, The Relaxation Method for Linear Inequalities, 1954.)
    fn interior_point(&self) -> Attempt<Vec<i64>> {
        let (mut weights, size) = (vec![0i64; self.columns], self.rows.iter().map(Vec::len).sum::<usize>());
        for _ in 0..MAX_SWEEPS.min(self.rows.len() + 1) {
            self.effort.spend(1 + size / 64)?;
            let mut is_inside = true;
            for row in &self.rows {
                let parts =
                    row.iter().map(|&(column, entry)| i128::from(weights[column]) * i128::from(entry));
                if parts.sum::<i128>() <= 0 {
                    is_inside = false;
                    for &(column, entry) in row {
                        weights[column] = weights[column].saturating_add(entry).max(0);
                    }
                }
            }
            if is_inside {
                return Ok(Some(weights));
            }
        }
        Ok(None)
    }

    /// Z3 gets a row only once a point has made it negative. Few of many rows bound the cone, and all would slow it down.
    fn widen(&self, weights: &mut [BigInt]) -> Result<(), Halt> {
        let (mut solver, mut variables) = (Solver::new(self.effort)?, BTreeMap::new());
        let reals = solver.reals()?;
        for &(column, _) in self.rows.iter().flatten() {
            if let Entry::Vacant(place) = variables.entry(column) {
                let variable = solver.constant(reals)?;
                let is_natural = at_least(&mut solver, reals, [(variable, 1)], 0)?;
                solver.require(is_natural)?;
                place.insert(variable);
            }
        }
        let batch = ROWS_PER_COLUMN * variables.len();
        let mut level: Vec<_> = self.rows.iter().collect();
        let mut new_rows: Vec<_> = self.rows.iter().step_by(self.rows.len().div_ceil(batch)).collect();
        while !level.is_empty() {
            for row in new_rows.drain(..) {
                let sum = row.iter().map(|&(column, entry)| (variables[&column], entry));
                let holds = at_least(&mut solver, reals, sum, 0)?;
                solver.require(holds)?;
            }
            let mut total = BTreeMap::<usize, i64>::new();
            level
                .iter()
                .copied()
                .flatten()
                .for_each(|&(column, entry)| *total.entry(column).or_default() += entry);
            let sum = total
                .into_iter()
                .filter(|&(_, entry)| entry != 0)
                .map(|(column, entry)| (variables[&column], entry));
            let some_rise = at_least(&mut solver, reals, sum, 1)?;
            match solver.decide(&[some_rise], u64::MAX)? {
                Answer::Satisfiable => {}
                Answer::Unsatisfiable => break,
                Answer::Unknown => return Err(Halt::Spent),
            }
            let fraction = |&variable| {
                solver
                    .evaluate(variable)?
                    .parse()
                    .map_err(|_| Halt::unknown("Z3 has given a value that is no fraction"))
            };
            let values = variables.values().map(fraction).collect::<Result<Vec<_>, _>>()?;
            let mut point = vec![BigInt::ZERO; self.columns];
            variables
                .keys()
                .zip(scaled_to_integers(&values))
                .for_each(|(&column, value)| point[column] = value);
            self.effort.spend(self.rows.iter().map(Vec::len).sum())?;
            let products = self.rows.iter().map(|row| (product(row, &point), row));
            let mut negative: Vec<_> = products.filter(|(value, _)| *value < BigInt::ZERO).collect();
            negative.sort_unstable();
            new_rows.extend(negative.into_iter().take(variables.len()).map(|(_, row)| row));
            if !new_rows.is_empty() {
                continue;
            }
            weights.iter_mut().zip(point).for_each(|(weight, value)| *weight += value);
            let count = level.len();
            level.retain(|row| product(row, weights) == BigInt::ZERO);
            if level.len() == count {
                return Err(Halt::unknown("Z3's model does not satisfy the constraints"));
            }
        }
        Ok(())
    }
}

/// The formula that a weighted sum is at least `bound`.
fn at_least(
    solver: &mut Solver,
    reals: SortId,
    sum: impl IntoIterator<Item = (Expression, i64)>,
    bound: i64,
) -> Result<Expression, Halt> {
    let (bound, mut parts) = (solver.numeral(&bound, reals)?, Vec::new());
    for (mut part, factor) in sum {
        if factor != 1 {
            let factor = solver.numeral(&factor, reals)?;
            part = solver.apply(Primitive::Multiply, &[factor, part])?;
        }
        parts.push(part);
    }
    if parts.is_empty() {
        parts.push(solver.numeral(&0, reals)?);
    }
    let sum = solver.apply(Primitive::Add, &parts)?;
    solver.apply(Primitive::AtLeast, &[sum, bound])
}

/// The least multiple that has no fractions.
fn scaled_to_integers(values: &[BigRational]) -> Vec<BigInt> {
    let (_, integers) = over_common_denominator(values.iter());
    let divisor = integers.iter().fold(BigInt::ZERO, |common, value| common.gcd(value)).max(BigInt::from(1));
    integers.into_iter().map(|value| value / &divisor).collect()
}

#[cfg(test)]
mod tests {
    use nestrel_base::Context;

    use super::*;

    #[test]
    fn the_point_is_as_wide_as_any_that_brute_force_finds() {
        let (context, mut random, mut solved) = (Context::new(), fastrand::Rng::with_seed(4), 0);
        let effort = Effort::unlimited(&context);
        let value = |row: &Row, weights: &[u64]| {
            row.iter().map(|&(at, entry)| entry * weights[at] as i64).sum::<i64>()
        };
        for _ in 0..150 {
            let mut row =
                || (0..3).map(|column| (column, random.i64(-2..=2))).filter(|entry| entry.1 != 0).collect();
            let rows: Vec<Row> = (0..4).map(|_| row()).collect();
            // Multiples change nothing, but that Z3 does not get all rows at once.
            let multiple = |row: &Row, factor| row.iter().map(|&(at, entry)| (at, factor * entry)).collect();
            let rows =
                Vec::from_iter(rows.iter().flat_map(|row| (1..4).map(move |factor| multiple(row, factor))));
            let found = Cone::new(3, &rows, &effort).unwrap().widest_point().unwrap();
            solved += usize::from(found.is_some());
            let found = found.unwrap_or(vec![0; 3]);
            assert!(rows.iter().all(|row| value(row, &found) >= 0), "{rows:?}");
            for other in (0..216).map(|code| [code % 6, code / 6 % 6, code / 36]) {
                if rows.iter().all(|row| value(row, &other) >= 0) {
                    assert!(
                        rows.iter().all(|row| value(row, &other) == 0 || value(row, &found) > 0),
                        "{rows:?}"
                    );
                }
            }
        }
        assert!((30..140).contains(&solved), "{solved}");
    }
}
