//! Accesses to a small private array at an index that is not known, as choices among its cells.

use nestrel_c_language::program::{Cell, Scalar};

use super::Machine;
use crate::simulation::plan::Walked;
use crate::simulation::state::{Form, Holder, Slot, Value};
use crate::simulation::terms::{Flaw, Range, Row, Term, Terms};

/// The most cells that an access may choose among.
const MAX_CELLS: i128 = 512;

/// The cells of an object that an access may reach without failing.
pub(super) struct Reach {
    holder: Holder,
    kind: Scalar,
    offset: Term,
    row: Row,
    count: usize,
}

impl Machine<'_, '_> {
    pub(super) fn reach(&mut self, cell: Cell, pointer: Value) -> Option<Reach> {
        let (Some(holder), Cell::Whole(kind), true) = (pointer.object, cell, self.shop.strategy.exhausts)
        else {
            return None;
        };
        let (size, terms) = (self.slot(Slot::Size(holder))?.term, &self.shop.terms);
        let (root, offset) = terms.address(pointer.term);
        let (sum, last) = (terms.linear(offset), terms.as_constant(size)? - i128::from(kind.size()));
        let stride = Some(sum.content().abs()).filter(|&stride| stride >= kind.size().into())?;
        let [least, most] = terms.range(offset).meet(Range::between(0, last)).ends()?;
        let first = least + (sum.constant - least).rem_euclid(stride);
        let count = (most - first).div_euclid(stride) + 1;
        let is_plain = root == Terms::START && kind != Scalar::Pointer && (1..=MAX_CELLS).contains(&count);
        is_plain.then_some(Reach { holder, kind, offset, row: Row { first, stride }, count: count as usize })
    }

    /// It gives nothing if a cell may hold what is no value, other than a plain unset number.
    pub(super) fn load_among(
        &mut self,
        Reach { holder, kind, offset, row, count }: Reach,
    ) -> Walked<Option<Term>> {
        let (form, mut values, mut checks) = (self.object(holder)?.form, Vec::new(), Vec::new());
        for at in (0..count).map(|index| row.offset(index)) {
            let (value, is_set) = if form == Form::Cells {
                self.admit(holder, at as u64, kind)?;
                let (value, terms) = (self.cell(holder, at as u64, kind)?.term, self.terms());
                match terms.where_set(value) {
                    // Whether an unset character may be copied depends on the rest of its object.
                    _ if kind.size() == 1 => (value, Terms::ONE),
                    Terms::UNSET => (terms.zero(kind), Terms::ZERO),
                    set => (set, terms.lacks(value, Flaw::Unset)),
                }
            } else {
                let (bytes, terms) = (self.bytes(Slot::Content(holder)), self.terms());
                let at = terms.constant(at);
                let pointer = terms.moved(Terms::START, at);
                terms.load(Cell::Whole(kind), bytes, pointer)
            };
            if self.terms().flaw(value) != Flaw::None {
                return Ok(None);
            }
            values.push(value);
            checks.push(is_set);
        }
        let is_set = self.terms().pick(row, offset, &checks, true);
        self.check(is_set);
        let value = self.terms().pick(row, offset, &values, matches!(kind, Scalar::Integer(_)));
        self.shop.merged.push(value);
        Ok(Some(value))
    }

    /// It tells whether the object is in cells, as it must be for this.
    pub(super) fn store_among(
        &mut self,
        Reach { holder, kind, offset, row, count }: Reach,
        value: Term,
    ) -> Walked<bool> {
        if self.object(holder)?.form != Form::Cells {
            return Ok(false);
        }
        for at in (0..count).map(|index| row.offset(index)) {
            self.admit(holder, at as u64, kind)?;
            let (old, terms) = (self.cell(holder, at as u64, kind)?.term, self.terms());
            let (gap, new) = (terms.sum(-at, &[(offset, 1)]), terms.at_offset(value, offset, at));
            let is_here = terms.is_zero(gap);
            let both = terms.choice(is_here, [new, old], matches!(kind, Scalar::Integer(_)));
            self.thread.set(Slot::Cell(holder, at as u64), both);
            self.shop.merged.push(both);
        }
        Ok(true)
    }
}
