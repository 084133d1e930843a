//! Emptiness of an intersection of explicit automata without calls.
//!
//! No witness is wanted and no stack is needed, so a state of the product is just a number, and a bit says whether it has
//! been reached. That is many times smaller than a lazy product's cache, which is left as it is.

use nestrel_base::workspace::{Table, WorkVec};
use nestrel_base::{Call, Phase, Result};

use crate::nwa::{Automaton, Kind, Provider, Row, Semantics, State, Via};

/// More factors than this seldom have fewer than 2^64 tuples of states.
const MOST_FACTORS: usize = 16;

impl Provider {
    /// Whether no finite word is accepted, or `None` unless this is such an intersection.
    pub(super) fn is_empty_product(&self, semantics: Semantics, call: &Call) -> Result<Option<bool>> {
        let mut factors = Vec::new();
        let is_product = self.as_explicit().is_none() && self.list_factors(&mut factors)?;
        let has_no_stack = |factor: &&Automaton| {
            factor.rows(Kind::Call).len() == 0
                && !(semantics.has_pending_returns() && factor.has_pending_returns())
        };
        let tuples =
            factors.iter().try_fold(1u64, |tuples, factor| tuples.checked_mul(factor.state_count() as u64));
        if !is_product || !factors.iter().any(has_no_stack) || tuples.is_none() {
            return Ok(None);
        }
        call.hot(Phase::FifoSearch, |scratch| {
            let (reached, waiting, tuples, longer) =
                (Table::new(scratch), WorkVec::new(scratch), WorkVec::new(scratch), WorkVec::new(scratch));
            Search { factors: &factors, call, reached, count: 0, waiting, tuples, longer }
                .finds_none()
                .map(Some)
        })
    }

    /// Appends the explicit automata that this provider is the intersection of, and says whether there is nothing else.
    fn list_factors<'a>(&'a self, factors: &mut Vec<&'a Automaton>) -> Result<bool> {
        if let Some(automaton) = self.as_explicit() {
            factors.push(automaton);
            return Ok(factors.len() <= MOST_FACTORS);
        }
        let Some([left, right]) = self.intersected()? else { return Ok(false) };
        Ok(left.list_factors(factors)? && right.list_factors(factors)?)
    }
}

/// A tuple of states is a number with a digit for each factor. The last one's is the lowest.
struct Search<'a> {
    factors: &'a [&'a Automaton],
    call: &'a Call<'a>,
    /// The bits of 64 tuples in a row.
    reached: Table<u64, u64>,
    count: usize,
    waiting: WorkVec<u64>,
    tuples: WorkVec<u64>,
    longer: WorkVec<u64>,
}

impl<'a> Search<'a> {
    fn finds_none(mut self) -> Result<bool> {
        let (factors, mut rows) = (self.factors, [Row::default(); MOST_FACTORS]);
        self.reach(|index| factors[index].initial_states())?;
        while let Some(mut tuple) = self.waiting.pop() {
            let mut is_final = true;
            for (factor, row) in factors.iter().zip(&mut rows).rev() {
                let state = State((tuple % factor.state_count() as u64) as u32);
                tuple /= factor.state_count() as u64;
                is_final &= factor.is_final(state);
                *row = factor.row(state, Via::Internal);
            }
            if is_final {
                return Ok(false);
            }
            let lead = (0..factors.len()).min_by_key(|&index| rows[index].len()).unwrap_or(0);
            self.call.tick(1)?;
            for (letter, targets) in rows[lead].by_letter() {
                self.reach(|index| if index == lead { targets } else { rows[index].successors(letter) })?;
            }
        }
        Ok(true)
    }

    /// Reaches each tuple that takes one of `choices(index)` for each factor.
    #[inline]
    fn reach(&mut self, choices: impl Fn(usize) -> &'a [State]) -> Result<()> {
        let mut all = [&[][..]; MOST_FACTORS];
        self.call.tick(self.factors.len())?;
        for (index, states) in all[..self.factors.len()].iter_mut().enumerate() {
            *states = choices(index);
            if states.is_empty() {
                return Ok(());
            }
        }
        self.tuples.clear();
        self.tuples.push(0)?;
        for (factor, states) in self.factors.iter().zip(all) {
            let base = factor.state_count() as u64;
            if let [only] = states {
                self.tuples.iter_mut().for_each(|tuple| *tuple = *tuple * base + u64::from(only.0));
                continue;
            }
            self.call.limits().allow_states(self.tuples.len().saturating_mul(states.len()))?;
            self.longer.clear();
            for tuple in self.tuples.iter() {
                self.call.tick(states.len())?;
                self.longer.extend(states.iter().map(|state| tuple * base + u64::from(state.0)))?;
            }
            std::mem::swap(&mut self.tuples, &mut self.longer);
        }
        for &tuple in self.tuples.iter() {
            self.call.tick(1)?;
            let (id, bit) = (self.reached.intern(tuple / 64, 0)?.0, 1 << (tuple % 64));
            if self.reached[id] & bit == 0 {
                self.reached[id] |= bit;
                self.count += 1;
                self.call.limits().allow_states(self.count)?;
                self.waiting.push(tuple)?;
            }
        }
        Ok(())
    }
}
