//! What instructions do.

use std::sync::Arc;

use nestrel_c_language::program::{Channel, Instruction, Integer, IntegerModel, Numeral, Scalar};

use super::{Machine, Stop};
use crate::edges::Edge;
use crate::simulation::plan::{Walked, refuse};
use crate::simulation::state::{Slot, Value};
use crate::simulation::terms::{Act, Op, Range, Term, Terms, Unknown};

impl Machine<'_, '_> {
    pub(super) fn set_local(&mut self, local: usize, term: Term) {
        self.thread.set(Slot::Variable(self.local(local)), term);
    }

    fn print(&mut self, channel: Channel, format: Option<&Arc<str>>, value: Term) {
        if let (Some("%d"), Some(number)) = (format.map(|format| &**format), self.terms().as_constant(value))
        {
            for digit in number.to_string().bytes() {
                let digit = self.terms().constant(digit);
                self.print(channel, None, digit);
            }
        } else if self.shop.subject.interface.compares(channel) {
            let value = if format.is_none() { self.terms().wrap(value, Integer::BYTE) } else { value };
            let item = self.terms().unknown(Unknown::Printed(channel, format.cloned()), &[value]);
            self.thread.printed.push(item);
        }
    }

    fn advance(&mut self, input: Term, act: Act) {
        let input = self.terms().unknown(Unknown::After(act), &[input]);
        self.thread.set(Slot::Input, input);
    }

    /// The input for an operation that first passes over white space, so that it need not have been skipped.
    fn unskipped_input(&self) -> Term {
        let (input, terms) = (self.thread.term(Slot::Input), &self.shop.terms);
        let is_skipped = *terms.op(input) == Op::Unknown(Unknown::After(Act::SkipSpace));
        if is_skipped { terms.operands(input)[0] } else { input }
    }

    /// The value and the status of a read from a described input, which is known by how many numbers have been read.
    fn read_described(&mut self, numeral: Numeral, kind: Scalar) -> Walked<(Term, Term)> {
        let (terms, numbers) = (&mut self.shop.terms, self.shop.case.numbers.as_deref().unwrap_or_default());
        let Some(position) = terms.as_constant(self.thread.term(Slot::Input)) else {
            return refuse("it is not known how much has been read");
        };
        let Some(&(word, is_integer)) = numbers.get(position as usize) else {
            return Ok((terms.zero(kind), terms.constant(-1)));
        };
        let (range, next) = (terms.range(word), terms.constant(position + 1));
        self.thread.set(Slot::Input, next);
        match (numeral, kind) {
            (Numeral::Real(_), _) => {
                Ok((terms.unknown(Unknown::NextNumber(numeral, kind), &[word]), Terms::ONE))
            }
            (Numeral::Integer { base: 10, is_signed }, Scalar::Integer(kind))
                if is_integer && range.is_within(Range::of(kind)) && (is_signed || range.is_natural()) =>
            {
                Ok((word, Terms::ONE))
            }
            _ => refuse("a number may not be read as it is described"),
        }
    }

    /// Runs the next instruction, or tells why it must wait.
    pub(super) fn execute(&mut self, instruction: &Instruction) -> Walked<Option<Stop>> {
        let subject = self.shop.subject;
        let is_reference = self.side == 0 && subject.has_reference;
        match instruction {
            Instruction::Assign(variable, value) => {
                let (holder, value) = (self.holder(*variable), self.evaluate(value)?);
                self.assign(holder, value)?;
            }
            Instruction::Unset(local) => self.set_local(*local, Terms::UNSET),
            Instruction::Store { cell, pointer, value } => {
                let (pointer, value) = (self.evaluate(pointer)?, self.evaluate(value)?);
                self.store(*cell, pointer, value)?;
            }
            Instruction::Allocate { local, size, cells, is_zeroed, lifetime } => {
                self.allocate(*local, size, (cells, *is_zeroed), *lifetime)?
            }
            Instruction::Release(local) => {
                let holder = self.local(*local);
                self.release(|object| object == holder)?;
                self.set_local(*local, Terms::UNSET);
            }
            Instruction::Free(pointer) => {
                let pointer = self.evaluate(pointer)?;
                if let Value { object: Some(holder), term: Terms::START } = pointer
                    && self.object(holder)?.is_on_heap
                {
                    self.release(|object| object == holder)?;
                } else if let pointer = self.escaped(pointer)?
                    && pointer != Terms::NULL
                {
                    let (memory, terms) = (self.thread.term(Slot::Memory), self.terms());
                    let outline = terms.outline(memory);
                    let may_free = terms.unknown(Unknown::May(Act::Free), &[outline, pointer]);
                    self.check(may_free);
                    self.act(Act::Free, &[pointer]);
                }
            }
            Instruction::Copy { to, from, size, may_overlap } => {
                let (pointers, size) = ([self.evaluate(to)?, self.evaluate(from)?], self.size(size)?);
                self.copy(pointers, size, *may_overlap)?;
            }
            Instruction::Fill { to, byte, size } => {
                let (to, byte, size) = (self.evaluate(to)?, self.number(byte)?, self.size(size)?);
                self.fill(to, byte, size)?;
            }
            Instruction::Call { function, arguments, result } => {
                return self.call(*function, &Vec::from_iter(arguments), *result);
            }
            Instruction::Invoke { callee, arguments, result } => {
                return self.invoke(callee, arguments, *result);
            }
            Instruction::PrintByte(channel, value) => {
                self.number(value).map(|value| self.print(*channel, None, value))?
            }
            Instruction::PrintNumber { channel, format, value } => {
                self.number(value).map(|value| self.print(*channel, Some(format), value))?
            }
            &Instruction::ReadByte { local, is_consumed } => {
                let input = self.thread.term(Slot::Input);
                let byte = self.terms().unknown(Unknown::NextByte, &[input]);
                self.set_local(local, byte);
                if is_consumed || subject.reads_natively {
                    self.advance(input, if is_consumed { Act::TakeByte } else { Act::Peek });
                }
            }
            Instruction::SkipSpace if self.shop.case.numbers.is_some() => {}
            &Instruction::ReadNumber { numeral, value, status } if self.shop.case.numbers.is_some() => {
                let kind = self.function().locals[value].kind;
                let (number, count) = self.read_described(numeral, kind)?;
                self.set_local(value, number);
                self.set_local(status, count);
            }
            Instruction::SkipSpace => self.advance(self.unskipped_input(), Act::SkipSpace),
            &Instruction::ReadNumber { numeral, value, status } => {
                let (input, kind) = (self.unskipped_input(), self.function().locals[value].kind);
                for (local, function) in [
                    (value, Unknown::NextNumber(numeral, kind)),
                    (status, Unknown::NumberStatus(numeral, kind)),
                ] {
                    let term = self.terms().unknown(function, &[input]);
                    self.set_local(local, term);
                }
                if self.model() == IntegerModel::Checked {
                    let fits = self.terms().unknown(Unknown::May(Act::TakeNumber(numeral, kind)), &[input]);
                    self.note(fits, true);
                }
                self.advance(input, Act::TakeNumber(numeral, kind));
            }
            // These keep an input from counting, as a failure of the reference does.
            Instruction::InputLacks { is_noticed: false }
                if is_reference && subject.interface.ignores(Edge::BadInput) =>
            {
                self.check(Terms::ZERO)
            }
            Instruction::Exclude if is_reference => self.check(Terms::ZERO),
            Instruction::InputLacks { .. } | Instruction::Exclude => {}
            Instruction::Unordered(_) => return refuse("a compiler may order operands in two ways"),
        }
        self.go_on();
        Ok(None)
    }

    pub(super) fn go_on(&mut self) {
        self.frame().index += 1;
        self.has_moved = true;
    }
}
