//! The normal forms of arithmetic on mathematical integers, and of comparisons.

use nestrel_c_language::program::{Comparison, Integer, Operator};

use super::{Linear, Op, Range, Task, Term, Terms};

/// The exponent of a power of two from 2 to 2^64.
fn exponent(number: i128) -> Option<u32> {
    (number > 1 && number.count_ones() == 1).then(|| number.ilog2()).filter(|&exponent| exponent <= 64)
}

fn unsigned(bits: u32) -> Integer {
    Integer { bits, is_signed: false }
}

impl Terms {
    pub(crate) fn exact(&mut self, operator: Operator, first: Term, second: Term) -> Term {
        let is_commutative =
            matches!(operator, Operator::Multiply | Operator::And | Operator::Or | Operator::Xor);
        // A constant comes last.
        let rank = |term| (self.as_constant(term).is_some(), term);
        let [first, second] =
            if is_commutative && rank(second) < rank(first) { [second, first] } else { [first, second] };
        let is_natural = self.range(first).is_natural();
        match (operator, self.as_constant(first), self.as_constant(second)) {
            (Operator::Add, ..) => self.plus(first, second),
            (Operator::Subtract, ..) => self.minus(first, second),
            (Operator::Multiply, _, Some(factor)) => self.times(first, factor),
            (Operator::Divide | Operator::Remainder | Operator::And, _, Some(0)) => Self::ZERO,
            (Operator::Divide, Some(first), Some(second)) => self.constant(first / second),
            (Operator::Remainder, Some(first), Some(second)) => self.constant(first % second),
            (Operator::And, Some(first), Some(second)) => self.constant(first & second),
            (Operator::Or, Some(first), Some(second)) => self.constant(first | second),
            (Operator::Xor, Some(first), Some(second)) => self.constant(first ^ second),
            (Operator::Divide, _, Some(1)) | (Operator::Or | Operator::Xor, _, Some(0)) => first,
            (Operator::Divide, _, Some(divisor @ 2..)) if is_natural => self.floor(first, divisor),
            (Operator::Remainder, _, Some(divisor)) if is_natural && let Some(bits) = exponent(divisor) => {
                self.wrap(first, unsigned(bits))
            }
            (Operator::And, _, Some(mask)) if let Some(bits) = exponent(mask + 1) => {
                self.wrap(first, unsigned(bits))
            }
            (Operator::Xor, _, Some(-1)) => self.sum(-1, &[(first, -1)]),
            (Operator::ShiftLeft, _, Some(count @ 0..64)) => self.times(first, 1_i128 << count),
            (Operator::ShiftRight, _, Some(count @ 0..64)) => self.floor(first, 1 << count),
            _ => self.node(Op::Exact(operator), &[first, second]),
        }
    }

    pub(crate) fn floor(&mut self, dividend: Term, divisor: i128) -> Term {
        let mut sum = self.linear(dividend);
        if sum.content() % divisor != 0 {
            return self.node(Op::Floor(divisor), &[dividend]);
        }
        sum.parts.iter_mut().for_each(|part| part.1 /= divisor);
        self.written(Linear { constant: sum.constant.div_euclid(divisor), ..sum })
    }

    /// A sum with the same lowest bits: without the inner wrappings that keep those, and with small numbers.
    pub(crate) fn congruent(&mut self, value: Term, bits: u32) -> Term {
        let reduced = |number: i128| number << (128 - bits) >> (128 - bits);
        let outer = self.linear(value);
        let mut sum = Linear::constant(outer.constant);
        for (term, coefficient) in outer.parts {
            let is_kept = matches!(self.op(term), Op::Wrap(inner) if inner.bits >= bits);
            let inner = self.linear(if is_kept { self.operands(term)[0] } else { term });
            let Some(next) = sum.plus(reduced(coefficient), &inner) else { return value };
            sum = next;
            sum.constant = reduced(sum.constant);
            sum.parts.iter_mut().for_each(|part| part.1 = reduced(part.1));
            sum.parts.retain(|part| part.1 != 0);
        }
        self.written(sum)
    }

    pub(crate) fn wrap(&mut self, value: Term, kind: Integer) -> Term {
        if self.range(value).is_within(Range::of(kind)) {
            return value;
        }
        let (value, [least, _]) = (self.congruent(value, kind.bits), kind.limits());
        match self.as_constant(value) {
            Some(number) => self.constant((number - least).rem_euclid(1 << kind.bits) + least),
            None if self.range(value).is_within(Range::of(kind)) => value,
            None => self.node(Op::Wrap(kind), &[value]),
        }
    }

    /// The comparison or other test that a truth is about, and whether the truth says that it holds.
    pub(crate) fn literal(&self, truth: Term) -> (Term, bool) {
        match (self.op(truth), self.operands(truth)) {
            (Op::Sum(1, coefficients), &[test]) if **coefficients == [-1] => (test, false),
            _ => (truth, true),
        }
    }

    /// The opposite of a truth.
    pub(crate) fn not(&mut self, truth: Term) -> Term {
        self.sum(1, &[(truth, -1)])
    }

    /// The truth that a test gives for a sum, if that depends on no more than one other truth.
    fn by_cases(&mut self, sum: &Linear, test: fn(i128) -> bool) -> Option<Term> {
        let (truth, coefficient) = match sum.parts[..] {
            [] => (Self::ZERO, 0),
            [(truth, coefficient)] if self.range(truth) == Range::TRUTH => (truth, coefficient),
            _ => return None,
        };
        let [without, with] = [0, coefficient].map(|more| i128::from(test(sum.constant + more)));
        Some(self.sum(without, &[(truth, with - without)]))
    }

    pub(crate) fn is_natural(&mut self, value: Term) -> Term {
        match self.range(value) {
            range if range.is_natural() => Self::ONE,
            range if range.is_negative() => Self::ZERO,
            _ => self.once(Task::IsNatural(value), |terms| terms.sign_test(value)),
        }
    }

    fn sign_test(&mut self, value: Term) -> Term {
        let mut sum = self.linear(value);
        if let Some(truth) = self.by_cases(&sum, |number| number >= 0) {
            return truth;
        }
        let content = sum.content();
        if content < 0 {
            let opposite = self.sum(-1, &[(value, -1)]);
            let opposite = self.is_natural(opposite);
            return self.not(opposite);
        }
        sum.parts.iter_mut().for_each(|part| part.1 /= content);
        let value = self.written(Linear { constant: sum.constant.div_euclid(content), ..sum });
        self.node(Op::IsNatural, &[value])
    }

    pub(crate) fn is_zero(&mut self, value: Term) -> Term {
        self.once(Task::IsZero(value), |terms| terms.zero_test(value))
    }

    fn zero_test(&mut self, value: Term) -> Term {
        let (range, mut sum) = (self.range(value), self.linear(value));
        if let Some(truth) = self.by_cases(&sum, |number| number == 0) {
            return truth;
        }
        let content = sum.content();
        if !Range::only(0).is_within(range) || sum.constant % content != 0 {
            return Self::ZERO;
        } else if range.least == Some(0) || range.most == Some(0) {
            // At the end of a range, `x == 0` and `x <= 0` are one test.
            let beyond = self.times(value, if range.least == Some(0) { -1 } else { 1 });
            return self.is_natural(beyond);
        }
        sum.parts.iter_mut().for_each(|part| part.1 /= content);
        let value = self.written(Linear { constant: sum.constant / content, ..sum });
        self.node(Op::IsZero, &[value])
    }

    /// Whether an integer is not 0.
    pub(crate) fn truth(&mut self, value: Term) -> Term {
        let is_zero = self.is_zero(value);
        self.not(is_zero)
    }

    pub(crate) fn compare(&mut self, comparison: Comparison, first: Term, second: Term) -> Term {
        let gap = self.sum(-i128::from(comparison == Comparison::Less), &[(second, 1), (first, -1)]);
        match comparison {
            Comparison::Equal => self.is_zero(gap),
            Comparison::Unequal => self.truth(gap),
            Comparison::Less | Comparison::AtMost => self.is_natural(gap),
        }
    }

    /// The two truths that together say that a value lies in a range.
    pub(crate) fn limits(&mut self, value: Term, range: Range) -> [Term; 2] {
        [(range.least, 1), (range.most, -1)].map(|(end, sign)| {
            end.map_or(Self::ONE, |end| {
                let gap = self.sum(-sign * end, &[(value, sign)]);
                self.is_natural(gap)
            })
        })
    }
}
