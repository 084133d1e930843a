//! Finds values of the second program that may be values of the first, by what they are on some samples.
//!
//! One that Z3 confirms is replaced at once, so each later difference is small. The samples need not be trusted.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use nestrel_c_language::program::Operator;

use super::Exhaustion;
use crate::simulation::plan::Walked;
use crate::simulation::state::Thread;
use crate::simulation::terms::{Flaw, Op, Range, Term, Terms};

const SAMPLES: usize = 32;
/// How many more guesses may be wrong than right.
const MAX_MISSES: isize = 12;

type Samples = [i64; SAMPLES];

#[derive(Default)]
pub(super) struct Sweeper {
    samples: HashMap<Term, Samples>,
    /// The first program's values, and those of them that are not yet in the table.
    seen: HashSet<Term>,
    fresh: Vec<Term>,
    /// Each by its samples less the first, so that values a constant apart are found too.
    table: HashMap<Samples, Term>,
    misses: isize,
}

/// Samples of different spreads, so that equal values and large ones both occur.
fn drawn(range: Range, sample: usize, seed: impl Hash) -> i64 {
    let spread = [2, 6, 50, 100_000][sample % 4];
    let centre = range.most.map_or(0, |most| most.min(0)).max(range.least.unwrap_or(i128::MIN));
    let [least, most] =
        range.meet(Range::between(centre - spread, centre + spread)).ends().expect("it has ends");
    (least + i128::from(FixedState::default().hash_one((sample, seed))) % (most - least + 1).max(1)) as i64
}

fn sample_of(op: &Op, range: Range, sample: usize, values: &[i64]) -> i64 {
    match (op, values) {
        (Op::Sum(constant, factors), _) => (factors.iter().zip(values))
            .fold(*constant as i64, |sum, (&factor, value)| {
                sum.wrapping_add(value.wrapping_mul(factor as i64))
            }),
        (Op::Exact(Operator::Multiply), &[first, second]) => first.wrapping_mul(second),
        (Op::Exact(Operator::Divide), &[first, second]) => first.checked_div(second).unwrap_or(0),
        (Op::Exact(Operator::Remainder), &[first, second]) => first.checked_rem(second).unwrap_or(0),
        (&Op::Floor(divisor), &[only]) => i128::from(only).div_euclid(divisor) as i64,
        (&Op::Wrap(kind), &[only]) => {
            let least = kind.limits()[0];
            ((i128::from(only) - least).rem_euclid(1 << kind.bits) + least) as i64
        }
        (Op::IsNatural, &[only]) => (only >= 0).into(),
        (Op::IsZero, &[only]) => (only == 0).into(),
        (Op::Choice { .. }, &[truth, yes, no]) => [yes, no][usize::from(truth == 0)],
        (Op::Extreme { is_greatest: true }, _) => values.iter().copied().fold(i64::MIN, i64::max),
        (Op::Extreme { .. }, _) => values.iter().copied().fold(i64::MAX, i64::min),
        (Op::Pick { row, .. }, [offset, values @ ..]) => row.value(values, (*offset).into()),
        _ => drawn(range, sample, (op, values)),
    }
}

impl Sweeper {
    /// Forgets the values of the last case.
    pub(super) fn start_case(&mut self) {
        (self.seen, self.fresh, self.table) = Default::default();
    }

    fn samples(&mut self, terms: &mut Terms, term: Term) -> Samples {
        if let Some(&known) = self.samples.get(&term) {
            return known;
        }
        let below =
            Vec::from_iter(terms.operands(term).to_vec().into_iter().map(|it| self.samples(terms, it)));
        let mut values = Vec::new();
        terms.work += 4 + below.len();
        let samples = std::array::from_fn(|sample| {
            values.splice(.., below.iter().map(|operand| operand[sample]));
            sample_of(terms.op(term), terms.range(term), sample, &values)
        });
        *self.samples.entry(term).or_insert(samples)
    }

    /// A term over the first program's values that has the samples of this one.
    fn guess(&mut self, terms: &mut Terms, term: Term) -> Option<Term> {
        let key =
            |samples: Samples, sign| samples.map(|value| value.wrapping_sub(samples[0]).wrapping_mul(sign));
        for value in std::mem::take(&mut self.fresh) {
            let samples = self.samples(terms, value);
            self.table.insert(key(samples, 1), value);
        }
        let samples = Some(self.samples(terms, term)).filter(|&samples| key(samples, 1) != [0; SAMPLES])?;
        let (sign, other) =
            [1, -1].into_iter().find_map(|sign| Some((sign, *self.table.get(&key(samples, sign))?)))?;
        let constant = i128::from(samples[0]) - i128::from(sign) * i128::from(self.samples[&other][0]);
        Some(terms.sum(constant, &[(other, sign.into())]))
    }
}

impl Exhaustion<'_, '_, '_> {
    /// Notes a value of the first program, or gives one of its for a value of the second.
    pub(super) fn swept(&mut self, side: usize, term: Term) -> Walked<Term> {
        let (sweeper, terms) = (&mut self.sweeper, &mut self.walk.shop.terms);
        let is_known = [term, terms.literal(term).0].iter().any(|term| sweeper.seen.contains(term));
        if is_known || !terms.is_arithmetic(term) || terms.flaw(term) != Flaw::None {
            return Ok(term);
        } else if side == 0 {
            sweeper.seen.insert(term);
            sweeper.fresh.push(term);
        } else if sweeper.misses < MAX_MISSES
            && let Some(guess) = sweeper.guess(terms, term).filter(|&guess| guess != term)
            // A truth must stay one that its range shows to be.
            && (terms.range(term) != Range::TRUTH || terms.range(guess) == Range::TRUTH)
        {
            let gap = terms.minus(term, guess);
            let is_zero = terms.is_zero(gap);
            let is_same = self.walk.oracle.shows_nearby(terms, &self.facts, is_zero)?;
            sweeper.misses += if is_same { -1 } else { 1 };
            return Ok(if is_same { guess } else { term });
        }
        Ok(term)
    }

    /// Sweeps the values that have been merged since the last time.
    pub(super) fn sweep(&mut self, side: usize, thread: &mut Thread) -> Walked<()> {
        let mut merged = std::mem::take(&mut self.walk.shop.merged);
        merged.sort_unstable();
        for value in thread.values.values_mut().take_while(|_| !merged.is_empty()) {
            if merged.binary_search(&value.term).is_ok() {
                value.term = self.swept(side, value.term)?;
            }
        }
        Ok(())
    }
}
