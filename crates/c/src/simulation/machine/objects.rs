//! The life of objects, and the accesses to them in each of their forms.

use nestrel_c_language::program::{Cell, Comparison, Filling, Integer, Lifetime, Scalar, Size};

use super::Machine;
use crate::simulation::plan::Walked;
use crate::simulation::state::{Form, Holder, Object, Slot, Value};
use crate::simulation::terms::{Act, Flaw, Op, Term, Terms, Unknown};

/// The greatest offset of a cell that has a slot.
const MAX_OFFSET: i128 = 1 << 32;

/// Where an access goes.
enum Place {
    /// A cell of an object in cells.
    Cell(Holder, u64, Scalar),
    /// Somewhere in the bytes that this slot has.
    Bytes(Slot),
}

impl Machine<'_, '_> {
    /// A pair of calls lacks the private objects that may change, so those that it uses must be common.
    pub(super) fn object(&mut self, holder: Holder) -> Walked<Object> {
        let known =
            self.thread.objects.get(&holder).or_else(|| self.shop.constants[self.side].objects.get(&holder));
        known.copied().ok_or_else(|| self.demote(holder, Form::Common))
    }

    pub(super) fn bytes(&self, slot: Slot) -> Term {
        self.slot(slot).expect("the object exists").term
    }

    fn check_at_most(&mut self, first: Term, second: Term) {
        let truth = self.terms().compare(Comparison::AtMost, first, second);
        self.check(truth);
    }

    /// The checks of an access that do not depend on the bytes.
    fn check_reach(&mut self, cell: Cell, pointer: Value, is_written: bool) -> Walked<()> {
        let ((root, offset), mut base) =
            (self.terms().address(pointer.term), self.terms().split(pointer.term).0);
        let reach = Unknown::May(Act::Reach { cell, is_written });
        let Some(holder) = pointer.object else {
            let memory = self.thread.term(Slot::Memory);
            let terms = self.terms();
            let outline = terms.outline(memory);
            let truths = [terms.is_object(root), terms.unknown(reach, &[outline, base, offset])];
            truths.into_iter().for_each(|truth| self.check(truth));
            return Ok(());
        };
        if self.object(holder)?.is_read_only && is_written {
            self.check(Terms::ZERO);
        }
        let (size, end) =
            (self.bytes(Slot::Size(holder)), self.terms().sum(cell.size().into(), &[(offset, 1)]));
        if root != Terms::START {
            let truth = self.terms().unknown(reach, &[size, base, offset]);
            self.check(truth);
            return Ok(());
        }
        let mut is_packed = !matches!(cell, Cell::Whole(_));
        self.check_natural(offset);
        self.check_at_most(end, size);
        while base != root {
            let (op, operands) = (self.shop.terms.op(base).clone(), self.shop.terms.operands(base).to_vec());
            if let (Op::Narrowed, &[_, from, bytes]) = (&op, &operands[..]) {
                let to = self.terms().plus(from, bytes);
                self.check_at_most(from, offset);
                self.check_at_most(end, to);
            }
            is_packed |= op == Op::Packed;
            base = operands[0];
        }
        if !is_packed && cell.size() > 1 {
            let excess = self.terms().wrap(offset, Integer { bits: cell.size().ilog2(), is_signed: false });
            let is_aligned = self.terms().is_zero(excess);
            self.check(is_aligned);
        }
        Ok(())
    }

    /// The offset of a pointer into an object in cells.
    fn fixed_offset(&mut self, holder: Holder, pointer: Term) -> Walked<u64> {
        let (root, offset) = self.terms().address(pointer);
        match self.terms().as_constant(offset) {
            Some(offset @ 0..MAX_OFFSET) if root == Terms::START => Ok(offset as u64),
            _ => Err(self.demote(holder, Form::Whole)),
        }
    }

    pub(super) fn admit(&mut self, holder: Holder, offset: u64, kind: Scalar) -> Walked<()> {
        let is_admitted = self.shop.plan.admits(self.thread.site(self.side, holder), offset, kind);
        if is_admitted { Ok(()) } else { Err(self.demote(holder, Form::Whole)) }
    }

    fn place(&mut self, cell: Cell, pointer: Value) -> Walked<Place> {
        let Some(holder) = pointer.object else { return Ok(Place::Bytes(Slot::Memory)) };
        match (self.object(holder)?.form, cell) {
            (Form::Cells, Cell::Whole(kind)) => {
                let offset = self.fixed_offset(holder, pointer.term)?;
                self.admit(holder, offset, kind).map(|()| Place::Cell(holder, offset, kind))
            }
            (Form::Cells, Cell::Field { .. }) => Err(self.demote(holder, Form::Whole)),
            _ => Ok(Place::Bytes(Slot::Content(holder))),
        }
    }

    /// What a cell holds, be it set or not.
    pub(crate) fn cell(&mut self, holder: Holder, offset: u64, kind: Scalar) -> Walked<Value> {
        let blank = if self.object(holder)?.is_zeroed { self.terms().zero(kind) } else { Terms::UNSET };
        Ok(self.slot(Slot::Cell(holder, offset)).unwrap_or(blank.into()))
    }

    pub(super) fn load(&mut self, cell: Cell, pointer: Value) -> Walked<Value> {
        self.check_reach(cell, pointer, false)?;
        if let Some(reach) = self.reach(cell, pointer)
            && let Some(value) = self.load_among(reach)?
        {
            return Ok(value.into());
        }
        match self.place(cell, pointer)? {
            Place::Cell(holder, offset, kind) => {
                let value = self.cell(holder, offset, kind)?;
                // Whether an unset character may be copied depends on the rest of its object.
                let is_alone = self.bytes(Slot::Size(holder)) == Terms::ONE;
                if kind.size() == 1 && !is_alone && self.terms().flaw(value.term) == Flaw::Unset {
                    return Err(self.demote(holder, Form::Whole));
                }
                Ok(self.checked_as_set(value))
            }
            Place::Bytes(slot) => {
                let memory = self.bytes(slot);
                let (value, is_set) = self.terms().load(cell, memory, pointer.term);
                self.check(is_set);
                Ok(value.into())
            }
        }
    }

    /// Only a character may be a piece.
    fn check_storable(&mut self, cell: Cell, value: Value) {
        if !matches!(cell, Cell::Whole(Scalar::Integer(Integer { bits: 8, .. }))) {
            self.check_lacks(value.term, Flaw::Piece);
        }
    }

    pub(super) fn store(&mut self, cell: Cell, pointer: Value, value: Value) -> Walked<()> {
        self.check_reach(cell, pointer, true)?;
        self.check_storable(cell, value);
        if let Some(reach) = self.reach(cell, pointer)
            && self.store_among(reach, value.term)?
        {
            return Ok(());
        }
        match self.place(cell, pointer)? {
            Place::Cell(holder, offset, _) => {
                _ = self.thread.values.insert(Slot::Cell(holder, offset), value)
            }
            Place::Bytes(slot) => {
                let (memory, value) = (self.bytes(slot), self.escaped(value)?);
                let memory = self.terms().store(cell, memory, pointer.term, value);
                self.thread.set(slot, memory);
            }
        }
        Ok(())
    }

    pub(super) fn size(&mut self, size: &Size) -> Walked<Term> {
        self.number(&size.count).map(|count| self.terms().times(count, size.unit))
    }

    fn initial_values(&mut self, cells: &[Filling]) -> Walked<Vec<Value>> {
        let mut values = Vec::new();
        for filling in cells {
            let value = self.evaluate(&filling.value)?;
            self.check_storable(filling.cell, value);
            values.push(value);
        }
        Ok(values)
    }

    /// The bytes of a new object.
    pub(super) fn table(&mut self, cells: &[Filling], is_zeroed: bool) -> Walked<Term> {
        let mut entries = Vec::new();
        for (filling, value) in cells.iter().zip(self.initial_values(cells)?) {
            entries.push((filling.offset, filling.cell, self.escaped(value)?));
        }
        Ok(self.terms().table(is_zeroed, entries))
    }

    /// Makes a private object, or makes it afresh.
    pub(super) fn create(
        &mut self,
        holder: Holder,
        mut object: Object,
        size: Term,
        cells: &[Filling],
    ) -> Walked<()> {
        if object.form == Form::Whole {
            let table = self.table(cells, object.is_zeroed)?;
            self.thread.set(Slot::Content(holder), table);
        } else {
            let (values, mut filled) = (self.initial_values(cells)?, 0);
            self.thread.values.retain(|slot, _| !matches!(*slot, Slot::Cell(owner, _) if owner == holder));
            for (&Filling { offset, cell, .. }, value) in cells.iter().zip(values) {
                let Cell::Whole(kind) = cell else { return Err(self.demote(holder, Form::Whole)) };
                self.admit(holder, offset, kind)?;
                if self.thread.values.insert(Slot::Cell(holder, offset), value).is_none() {
                    filled += kind.size();
                }
            }
            object.is_zeroed &= self.terms().as_constant(size) != Some(filled.into());
        }
        self.thread.objects.insert(holder, object);
        self.thread.set(Slot::Size(holder), size);
        Ok(())
    }

    /// Does something to the common memory.
    pub(super) fn act(&mut self, act: Act, operands: &[Term]) {
        let operands = [&[self.thread.term(Slot::Memory)], operands].concat();
        let memory = self.terms().unknown(Unknown::After(act), &operands);
        self.thread.set(Slot::Memory, memory);
    }

    pub(super) fn allocate(
        &mut self,
        local: usize,
        size: &Size,
        (cells, is_zeroed): (&[Filling], bool),
        lifetime: Lifetime,
    ) -> Walked<()> {
        let (holder, size, is_on_heap) = (self.local(local), self.size(size)?, lifetime == Lifetime::Heap);
        let mut form = self.shop.plan.form(self.thread.site(self.side, holder));
        // An exhaustion keeps a block of the heap private, as long as it is the only one from here and cannot be refused.
        let is_small = self.terms().as_constant(size).is_some_and(|size| (0..MAX_OFFSET).contains(&size));
        if is_on_heap && self.thread.objects.contains_key(&holder) {
            return Err(self.demote(holder, Form::Common));
        } else if is_on_heap && !(is_small && self.shop.strategy.exhausts) {
            form = Form::Common;
        }
        let object = Object { form, is_zeroed, is_read_only: false, is_on_heap };
        if !is_on_heap {
            self.check_natural(size);
        }
        if form != Form::Common {
            self.create(holder, object, size, cells)?;
            self.thread
                .values
                .insert(Slot::Variable(holder), Value { object: Some(holder), term: Terms::START });
            return Ok(());
        }
        let table = self.table(cells, is_zeroed)?;
        let pointer = match self.slot(Slot::Content(holder)) {
            Some(Value { term: pointer, .. }) => {
                self.act(Act::Renew, &[pointer, size, table]);
                pointer
            }
            None => {
                let memory = self.thread.term(Slot::Memory);
                let outline = self.terms().outline(memory);
                self.act(Act::Allocate { is_on_heap }, &[size, table]);
                self.terms().new_object(outline, is_on_heap.then_some(size))
            }
        };
        if !is_on_heap {
            self.thread.objects.insert(holder, Object { is_zeroed: false, ..object });
            self.thread.set(Slot::Content(holder), pointer);
        }
        self.thread.set(Slot::Variable(holder), pointer);
        Ok(())
    }

    /// Ends the objects of these locals. A variable that points to a private one is dropped.
    pub(super) fn release(&mut self, has_ended: impl Fn(Holder) -> bool) -> Walked<()> {
        let ended = Vec::from_iter(self.thread.objects.extract_if(.., |&holder, _| has_ended(holder)));
        if ended.is_empty() {
            return Ok(());
        }
        let common = ended.iter().filter(|(_, object)| object.form == Form::Common);
        let mut pointers = Vec::from_iter(common.map(|&(holder, _)| self.thread.term(Slot::Content(holder))));
        pointers.sort_unstable();
        pointers.into_iter().for_each(|pointer| self.act(Act::Release, &[pointer]));
        self.terms().work += self.thread.values.len() / 4;
        self.thread.values.retain(|slot, value| match *slot {
            Slot::Cell(owner, _) | Slot::Content(owner) | Slot::Size(owner) => !has_ended(owner),
            _ => !value.object.is_some_and(&has_ended),
        });
        let dangling =
            self.thread.values.values().find_map(|value| value.object.filter(|&object| has_ended(object)));
        dangling.map_or(Ok(()), |object| Err(self.demote(object, Form::Common)))
    }

    /// The slot with the bytes that a pointer leads to, and the operands that tell an access to them.
    fn span(&mut self, pointer: Value, is_written: bool) -> Walked<(Slot, [Term; 4])> {
        let (root, offset) = self.terms().address(pointer.term);
        let Some(holder) = pointer.object else {
            return Ok((Slot::Memory, [self.bytes(Slot::Memory), Terms::UNSET, root, offset]));
        };
        let object = self.object(holder)?;
        if object.form == Form::Cells {
            return Err(self.demote(holder, Form::Whole));
        } else if object.is_read_only && is_written {
            self.check(Terms::ZERO);
        }
        let [content, size] = [Slot::Content(holder), Slot::Size(holder)].map(|slot| self.bytes(slot));
        Ok((Slot::Content(holder), [content, size, root, offset]))
    }

    fn change(&mut self, slot: Slot, act: Act, operands: &[Term]) {
        let [may, after] =
            [Unknown::May, Unknown::After].map(|function| self.terms().unknown(function(act), operands));
        self.check(may);
        self.thread.set(slot, after);
    }

    pub(super) fn fill(&mut self, to: Value, byte: Term, size: Term) -> Walked<()> {
        let ((slot, target), byte) = (self.span(to, true)?, self.terms().wrap(byte, Integer::BYTE));
        self.change(slot, Act::Fill, &[&target[..], &[byte, size]].concat());
        Ok(())
    }

    pub(super) fn copy(&mut self, [to, from]: [Value; 2], size: Term, may_overlap: bool) -> Walked<()> {
        if self.copy_cells([to, from], size)? {
            return Ok(());
        }
        let ((slot, target), (other, source)) = (self.span(to, true)?, self.span(from, false)?);
        let act = Act::Copy { may_overlap, is_within_one: slot == other };
        self.change(slot, act, &[&target[..], &source, &[size]].concat());
        Ok(())
    }

    /// Copies a struct from one object in cells to another, and tells whether that was the case.
    fn copy_cells(&mut self, pointers: [Value; 2], size: Term) -> Walked<bool> {
        let ([Some(to), Some(from)], Some(bytes @ 2..MAX_OFFSET)) =
            (pointers.map(|pointer| pointer.object), self.terms().as_constant(size))
        else {
            return Ok(false);
        };
        let ([target, source], bytes) = ([self.object(to)?, self.object(from)?], bytes as u64);
        // A cell without a slot stays so, and must then mean the same.
        let is_plain = [target.form, source.form] == [Form::Cells; 2] && target.is_zeroed == source.is_zeroed;
        if !is_plain || to == from || target.is_read_only {
            return Ok(false);
        }
        let starts = [self.fixed_offset(to, pointers[0].term)?, self.fixed_offset(from, pointers[1].term)?];
        // Each cell that either range has becomes one of both.
        let mut cells = Vec::new();
        for (holder, start) in [to, from].into_iter().zip(starts) {
            let (end, size) = (self.terms().constant(start + bytes), self.bytes(Slot::Size(holder)));
            self.check_at_most(end, size);
            let layout = self.shop.plan.layouts.entry(self.thread.site(self.side, holder)).or_default();
            for (&offset, &kind) in
                layout.range(..start + bytes).filter(|cell| cell.0 + cell.1.size() > start)
            {
                if offset < start || offset + kind.size() > start + bytes {
                    return Ok(false);
                }
                cells.push((offset - start, kind));
            }
        }
        for (offset, kind) in cells {
            self.admit(to, starts[0] + offset, kind)?;
            self.admit(from, starts[1] + offset, kind)?;
            let value = self.cell(from, starts[1] + offset, kind)?;
            self.thread.values.insert(Slot::Cell(to, starts[0] + offset), value);
        }
        Ok(true)
    }
}
