//! The normal forms of values that depend on a branch or on an index.
//!
//! A sum, a count and a maximum come out the same in whatever order or number of passes they are taken.

use foldhash::HashMap;

use super::{Flaw, Linear, Op, Range, Task, Term, Terms};

/// The most cases of an offset that are told apart.
const MAX_CASES: usize = 2000;

/// The offsets `first`, `first + stride` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Row {
    pub(crate) first: i128,
    pub(crate) stride: i128,
}

impl Row {
    pub(crate) fn offset(self, index: usize) -> i128 {
        self.first + self.stride * index as i128
    }

    /// The value at an offset, or the last if the row has no such offset.
    pub(crate) fn value<T: Copy>(self, values: &[T], offset: i128) -> T {
        let distance = offset - self.first;
        let index = usize::try_from(distance / self.stride).ok().filter(|_| distance % self.stride == 0);
        *index.and_then(|index| values.get(index)).or(values.last()).expect("a row has a value")
    }
}

impl Terms {
    /// The first value if the truth holds, and otherwise the second.
    pub(crate) fn choice(&mut self, truth: Term, mut values: [Term; 2], is_number: bool) -> Term {
        if truth == Self::ONE || values[0] == values[1] {
            return values[0];
        } else if truth == Self::ZERO {
            return values[1];
        }
        let (test, holds) = self.literal(truth);
        values.swap(0, usize::from(!holds));
        self.once(Task::Choice(test, values, is_number), |terms| terms.new_choice(test, values, is_number))
    }

    fn new_choice(&mut self, test: Term, values: [Term; 2], is_number: bool) -> Term {
        if !is_number || values.iter().any(|&value| self.flaw(value) != Flaw::None) {
            return self.node(Op::Choice { is_number }, &[test, values[0], values[1]]);
        } else if let Some(extreme) = self.as_extreme(test, values) {
            return extreme;
        }
        let [mut yes, mut no] = values.map(|value| self.linear(value));
        let mut common = Linear::constant(std::mem::take(&mut no.constant));
        common.parts.extend(yes.parts.iter().copied().filter(|part| no.parts.binary_search(part).is_ok()));
        for sum in [&mut yes, &mut no] {
            sum.parts.retain(|part| common.parts.binary_search(part).is_err());
        }
        let (constant, [yes, no, common]) = (common.constant, [yes, no, common].map(|sum| self.written(sum)));
        let yes = self.sum(-constant, &[(yes, 1)]);
        let rest = match self.as_constant(yes) {
            Some(step) if no == Self::ZERO => self.times(test, step),
            _ => self.node(Op::Choice { is_number }, &[test, yes, no]),
        };
        self.plus(common, rest)
    }

    /// The truth that one truth implies another.
    pub(crate) fn implies(&mut self, premise: Term, conclusion: Term) -> Term {
        self.choice(premise, [conclusion, Self::ONE], true)
    }

    /// The greater or the less of two values, if the test chooses that.
    fn as_extreme(&mut self, test: Term, [yes, no]: [Term; 2]) -> Option<Term> {
        if *self.op(test) != Op::IsNatural {
            return None;
        }
        let is_greatest = [true, false].into_iter().find(|&is_greatest| {
            let sign = if is_greatest { 1 } else { -1 };
            [0, -1].into_iter().any(|slack| {
                let gap = self.sum(slack, &[(yes, sign), (no, -sign)]);
                self.is_natural(gap) == test
            })
        })?;
        let (op, mut all) = (Op::Extreme { is_greatest }, Vec::new());
        for value in [yes, no] {
            all.extend(if *self.op(value) == op {
                self.operands(value)
            } else {
                std::slice::from_ref(&value)
            });
        }
        all.sort_unstable();
        all.dedup();
        Some(self.node(op, &all))
    }

    /// The value of a row at an offset.
    pub(crate) fn pick(&mut self, row: Row, offset: Term, values: &[Term], is_number: bool) -> Term {
        self.pick_by_cases(row, offset, (values, is_number), &mut HashMap::default())
    }

    /// An offset that is a choice gives a choice of values, so the element at the index of a maximum is that maximum.
    fn pick_by_cases(
        &mut self,
        row: Row,
        offset: Term,
        (values, is_number): (&[Term], bool),
        known: &mut HashMap<Term, Term>,
    ) -> Term {
        if let Some(&value) = known.get(&offset) {
            return value;
        }
        let sum = self.linear(offset);
        let (factor, test, cases) = match sum.parts[..] {
            [] => return row.value(values, sum.constant),
            _ if values.iter().all(|&value| value == values[0]) => return values[0],
            _ if known.len() > MAX_CASES => {
                return self.node(Op::Pick { row, is_number }, &[&[offset], values].concat());
            }
            [(part, factor)]
                if let (Op::Choice { .. }, &[test, yes, no]) = (self.op(part), self.operands(part)) =>
            {
                (factor, test, [yes, no])
            }
            [(part, factor)] if self.range(part) == Range::TRUTH => (factor, part, [Self::ONE, Self::ZERO]),
            _ => return self.node(Op::Pick { row, is_number }, &[&[offset], values].concat()),
        };
        let cases = cases.map(|case| {
            let offset = self.sum(sum.constant, &[(case, factor)]);
            self.pick_by_cases(row, offset, (values, is_number), known)
        });
        let value = self.choice(test, cases, is_number);
        *known.entry(offset).or_insert(value)
    }

    /// What a value is where an offset has this number. So `count[i]++` adds one to each cell's own value.
    pub(crate) fn at_offset(&mut self, value: Term, offset: Term, number: i128) -> Term {
        self.once(Task::AtOffset([value, offset], number), |terms| terms.with_picked(value, offset, number))
    }

    fn with_picked(&mut self, value: Term, offset: Term, number: i128) -> Term {
        let picked = |part: Term| match (self.op(part), self.operands(part)) {
            (&Op::Pick { row, .. }, [its, values @ ..]) if *its == offset => row.value(values, number),
            _ => part,
        };
        let sum = self.linear(value);
        let parts = Vec::from_iter(sum.parts.iter().map(|&(part, factor)| (picked(part), factor)));
        if parts[..] == sum.parts[..] { value } else { self.sum(sum.constant, &parts) }
    }

    /// What a value is where it is set.
    pub(crate) fn where_set(&self, mut value: Term) -> Term {
        while let (Op::Choice { .. }, &[_, Self::UNSET, only] | &[_, only, Self::UNSET]) =
            (self.op(value), self.operands(value))
        {
            value = only;
        }
        value
    }
}
