//! Intervals, and sums of terms with coefficients.

use nestrel_c_language::program::{Integer, Operator};
use smallvec::{SmallVec, smallvec};

use super::{Op, Task, Term, Terms};

/// The least and the greatest value, where they are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Range {
    pub(crate) least: Option<i128>,
    pub(crate) most: Option<i128>,
}

impl Range {
    pub(crate) const ALL: Self = Self { least: None, most: None };
    pub(crate) const TRUTH: Self = Self::between(0, 1);

    pub(crate) const fn between(least: i128, most: i128) -> Self {
        Self { least: Some(least), most: Some(most) }
    }

    pub(crate) const fn only(value: i128) -> Self {
        Self::between(value, value)
    }

    pub(crate) fn of(kind: Integer) -> Self {
        let [least, most] = kind.limits();
        Self::between(least, most)
    }

    pub(crate) fn is_natural(self) -> bool {
        self.least >= Some(0)
    }

    pub(crate) fn is_negative(self) -> bool {
        self.most.is_some_and(|most| most < 0)
    }

    pub(crate) fn is_within(self, other: Self) -> bool {
        self.least >= other.least
            && other.most.is_none_or(|limit| self.most.is_some_and(|most| most <= limit))
    }

    pub(crate) fn ends(self) -> Option<[i128; 2]> {
        Some([self.least?, self.most?])
    }

    pub(crate) fn is_empty(self) -> bool {
        self.ends().is_some_and(|[least, most]| least > most)
    }

    pub(crate) fn meet(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.into_iter().chain(other.most).min() }
    }

    pub(super) fn hull(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.zip(other.most).map(|(a, b)| a.max(b)) }
    }

    pub(super) fn extreme(self, other: Self, is_greatest: bool) -> Self {
        let (meet, hull) = (self.meet(other), self.hull(other));
        if is_greatest { Self { most: hull.most, ..meet } } else { Self { least: hull.least, ..meet } }
    }

    fn times(self, factor: i128) -> Self {
        let [least, most] = [self.least, self.most].map(|end| end?.checked_mul(factor));
        if factor < 0 { Self { least: most, most: least } } else { Self { least, most } }
    }

    fn plus(self, other: Self) -> Self {
        let add = |first: Option<i128>, second: Option<i128>| first?.checked_add(second?);
        Self { least: add(self.least, other.least), most: add(self.most, other.most) }
    }

    pub(super) fn floor(self, divisor: i128) -> Self {
        let [least, most] = [self.least, self.most].map(|end| end.map(|end| end.div_euclid(divisor)));
        Self { least, most }
    }

    fn magnitude(self) -> Option<i128> {
        Some(self.least?.checked_abs()?.max(self.most?.checked_abs()?))
    }

    /// A quotient by 0 is taken to be 0, as is a remainder and a shift by a negative count.
    pub(super) fn of_result(operator: Operator, first: Self, second: Self) -> Self {
        let around = |magnitude: Option<i128>, is_natural: bool| Self {
            least: if is_natural { Some(0) } else { magnitude.map(|magnitude| -magnitude) },
            most: magnitude,
        };
        let are_natural = first.is_natural() && second.is_natural();
        let towards_zero =
            Self { least: first.least.map(|least| least.min(0)), most: first.most.map(|most| most.max(0)) };
        match operator {
            Operator::Multiply => {
                let product = first.magnitude().zip(second.magnitude()).and_then(|(a, b)| a.checked_mul(b));
                around(product, are_natural)
            }
            Operator::Divide if let Some(divisor @ 1..) = second.least => {
                let [least, most] = [towards_zero.least, towards_zero.most].map(|end| Some(end? / divisor));
                Self { least, most }
            }
            Operator::Divide if second.is_natural() => towards_zero,
            Operator::Divide => around(first.magnitude(), false),
            Operator::Remainder => {
                let below_divisor = second.magnitude().map(|divisor| (divisor - 1).max(0));
                around(below_divisor.into_iter().chain(first.magnitude()).min(), first.is_natural())
            }
            Operator::ShiftRight => towards_zero,
            Operator::And if first.is_natural() || second.is_natural() => {
                let limits = [first, second].into_iter().filter(|range| range.is_natural());
                around(limits.filter_map(|range| range.most).min(), true)
            }
            Operator::And | Operator::Or | Operator::Xor => {
                // Both operands lie from -2^n to 2^n - 1, and so does the result.
                let ends = [first.least, first.most, second.least, second.most];
                let bits = ends.into_iter().try_fold(0, |bits, end| end.map(|end| bits | end.max(!end)));
                let most = bits.map(|bits| i128::MAX >> (bits.leading_zeros() - 1));
                Self { least: if are_natural { Some(0) } else { most.map(|most| !most) }, most }
            }
            Operator::ShiftLeft | Operator::Add | Operator::Subtract => Self::ALL,
        }
    }
}

/// Its terms are in order, and are no sums. No coefficient is 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Linear {
    pub(crate) constant: i128,
    pub(crate) parts: SmallVec<[(Term, i128); 4]>,
}

/// Numbers stay below this, so that each may be negated or moved by one.
const LARGEST: i128 = 1 << 126;

impl Linear {
    pub(crate) fn constant(constant: i128) -> Self {
        Self { constant, parts: SmallVec::new() }
    }

    /// This and a multiple of another, unless a number grows too large.
    pub(crate) fn plus(&self, factor: i128, other: &Self) -> Option<Self> {
        let add = |old: i128, more: i128| {
            old.checked_add(more.checked_mul(factor)?).filter(|sum| (-LARGEST..LARGEST).contains(sum))
        };
        let (mut parts, mut ours) = (
            SmallVec::with_capacity(self.parts.len().max(other.parts.len())),
            self.parts.iter().copied().peekable(),
        );
        for &(term, coefficient) in &other.parts {
            while let Some(earlier) = ours.next_if(|part| part.0 < term) {
                parts.push(earlier);
            }
            match add(ours.next_if(|part| part.0 == term).map_or(0, |part| part.1), coefficient)? {
                0 => {}
                sum => parts.push((term, sum)),
            }
        }
        parts.extend(ours);
        Some(Self { constant: add(self.constant, other.constant)?, parts })
    }

    /// The greatest common divisor of the coefficients, with the sign of the first. It is 0 if there is none.
    pub(crate) fn content(&self) -> i128 {
        let divisor = self.parts.iter().fold(0, |divisor, part| num_integer::gcd(divisor, part.1));
        divisor * self.parts.first().map_or(0, |first| first.1.signum())
    }
}

impl Terms {
    pub(crate) fn linear(&self, term: Term) -> Linear {
        match self.op(term) {
            Op::Sum(constant, coefficients) => Linear {
                constant: *constant,
                parts: self.operands(term).iter().copied().zip(coefficients.iter().copied()).collect(),
            },
            _ => Linear { constant: 0, parts: smallvec![(term, 1)] },
        }
    }

    pub(crate) fn as_constant(&self, term: Term) -> Option<i128> {
        if let Op::Sum(constant, coefficients) = self.op(term) {
            coefficients.is_empty().then_some(*constant)
        } else {
            None
        }
    }

    pub(crate) fn range_of_sum(
        &self,
        constant: i128,
        parts: impl IntoIterator<Item = (Term, i128)>,
    ) -> Range {
        let add = |sum: Range, (term, coefficient)| sum.plus(self.range(term).times(coefficient));
        parts.into_iter().fold(Range::only(constant), add)
    }

    pub(super) fn written(&mut self, Linear { constant, parts }: Linear) -> Term {
        if let (0, &[(only, 1)]) = (constant, &parts[..]) {
            return only;
        }
        let operands = super::Operands::from_iter(parts.iter().map(|part| part.0));
        self.node(Op::Sum(constant, parts.iter().map(|part| part.1).collect()), &operands)
    }

    pub(crate) fn sum(&mut self, constant: i128, parts: &[(Term, i128)]) -> Term {
        let pair = match *parts {
            [] => [(Self::ZERO, 0); 2],
            [only] => [only, (Self::ZERO, 0)],
            [first, second] => [first, second],
            _ => return self.new_sum(constant, parts),
        };
        self.once(Task::Sum(constant, pair), |terms| terms.new_sum(constant, parts))
    }

    fn new_sum(&mut self, constant: i128, parts: &[(Term, i128)]) -> Term {
        let sum = Linear::constant(0).plus(1, &Linear::constant(constant)).and_then(|start| {
            parts.iter().try_fold(start, |sum, &(term, factor)| sum.plus(factor, &self.linear(term)))
        });
        self.is_spoilt |= sum.is_none();
        sum.map_or(Self::ZERO, |sum| self.written(sum))
    }

    pub(crate) fn constant(&mut self, value: impl Into<i128>) -> Term {
        self.sum(value.into(), &[])
    }

    pub(crate) fn plus(&mut self, first: Term, second: Term) -> Term {
        self.sum(0, &[(first, 1), (second, 1)])
    }

    pub(crate) fn minus(&mut self, first: Term, second: Term) -> Term {
        self.sum(0, &[(first, 1), (second, -1)])
    }

    pub(crate) fn times(&mut self, term: Term, factor: impl Into<i128>) -> Term {
        self.sum(0, &[(term, factor.into())])
    }
}
