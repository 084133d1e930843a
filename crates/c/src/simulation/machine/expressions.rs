//! The values of expressions.

use nestrel_c_language::program::{Comparison, Expression, Integer, Variable};

use super::Machine;
use crate::simulation::plan::{Walked, refuse};
use crate::simulation::state::{Form, Holder, Slot, Value};
use crate::simulation::terms::{Act, Flaw, Op, Term, Terms, Unknown};

impl Machine<'_, '_> {
    pub(super) fn holder(&self, variable: Variable) -> Holder {
        match variable {
            Variable::Local(local) => self.local(local),
            Variable::Global(global) => Holder::Global(global),
        }
    }

    pub(super) fn slot(&self, slot: Slot) -> Option<Value> {
        self.thread.values.get(&slot).or_else(|| self.shop.constants[self.side].values.get(&slot)).copied()
    }

    /// What a variable holds. A pair of calls lacks the private globals, so those that it uses must be common.
    pub(super) fn content(&mut self, holder: Holder) -> Walked<Value> {
        if let (Some((cell, address)), Some(memory)) = (self.place_in_memory(holder), self.slot(Slot::Memory))
        {
            return Ok(self.terms().load(cell, memory.term, address).0.into());
        }
        match (self.slot(Slot::Variable(holder)), holder) {
            (Some(value), _) => Ok(value),
            (None, Holder::Global(_))
                if self.shop.plan.form(self.thread.site(self.side, holder)) != Form::Common =>
            {
                Err(self.demote(holder, Form::Common))
            }
            (None, _) => refuse("a pointer to an object that has ended is used"),
        }
    }

    /// The value of an expression that must be a number.
    pub(super) fn number(&mut self, expression: &Expression) -> Walked<Term> {
        let value = self.evaluate(expression)?.term;
        self.check_lacks(value, Flaw::Piece);
        Ok(value)
    }

    fn numbers(&mut self, [first, second]: &[Expression; 2]) -> Walked<[Term; 2]> {
        Ok([self.number(first)?, self.number(second)?])
    }

    fn pointers(&mut self, [first, second]: &[Expression; 2]) -> Walked<[Value; 2]> {
        Ok([self.evaluate(first)?, self.evaluate(second)?])
    }

    fn unknown(&mut self, function: Unknown, expression: &Expression) -> Walked<Term> {
        let operands = expression.operands().iter().map(|operand| self.number(operand));
        let operands = operands.collect::<Walked<Vec<_>>>()?;
        Ok(self.terms().unknown(function, &operands))
    }

    /// Only a pointer to an object may be moved by more than nothing, unless it was made from a number.
    fn moved(&mut self, pointer: Value, bytes: Term) -> Value {
        let terms = self.terms();
        if pointer.object.is_none() && bytes != Terms::ZERO {
            let (root, offset) = terms.address(pointer.term);
            let may_move = match root {
                Terms::NULL => Terms::ZERO,
                _ => terms.unknown(Unknown::May(Act::Move), &[root, offset, bytes]),
            };
            let reasons = [(terms.is_object(root), 1), (terms.is_zero(bytes), 1), (may_move, 1)];
            let any = terms.sum(-1, &reasons);
            self.check_natural(any);
        }
        Value { term: self.terms().moved(pointer.term, bytes), ..pointer }
    }

    fn coincide(&mut self, [first, second]: [Value; 2]) -> Term {
        let (facts, terms) = (self.facts, self.terms());
        let is_apart_from_null = [(first, second), (second, first)].into_iter().any(|(pointer, null)| {
            null == Terms::NULL.into() && {
                let is_object = terms.is_object(pointer.term);
                facts.shows(terms, is_object)
            }
        });
        if first.object != second.object || is_apart_from_null {
            return Terms::ZERO;
        }
        let [(root, to), (other_root, from)] = [first, second].map(|pointer| terms.address(pointer.term));
        let is_object = terms.is_object(root);
        if root == other_root && facts.shows(terms, is_object) {
            return terms.compare(Comparison::Equal, to, from);
        }
        terms.coincide(first.term, second.term)
    }

    fn distance(&mut self, unit: u64, [first, second]: [Value; 2]) -> Walked<Term> {
        if first.object != second.object || unit == 0 {
            return refuse("two pointers without a distance are subtracted");
        }
        let [(first_root, to), (second_root, from)] =
            [first, second].map(|end| self.terms().address(end.term));
        let mut bytes = self.terms().minus(to, from);
        if first_root != second_root {
            let may_subtract = self.terms().unknown(Unknown::May(Act::Subtract), &[first_root, second_root]);
            self.check(may_subtract);
            let between = self.terms().unknown(Unknown::Distance, &[first_root, second_root]);
            bytes = self.terms().plus(bytes, between);
        }
        Ok(self.terms().floor(bytes, unit.into()))
    }

    fn same_object(&mut self, [first, second]: [Value; 2]) -> Term {
        if first.object.is_some() || second.object.is_some() {
            return if first.object == second.object { Terms::ONE } else { Terms::ZERO };
        }
        let roots = [first, second].map(|pointer| self.terms().address(pointer.term).0);
        self.terms().unknown(Unknown::SameObject, &roots)
    }

    pub(super) fn evaluate(&mut self, expression: &Expression) -> Walked<Value> {
        self.terms().work += 1;
        Ok(Value::from(match expression {
            &Expression::Constant(number) => self.terms().constant(number),
            &Expression::RealConstant(kind, bits) => self.terms().unknown(Unknown::Real(kind, bits), &[]),
            Expression::Null => Terms::NULL,
            &Expression::Function(function) => match self.shop.subject.function_name(self.side, function) {
                Some(name) => self.terms().apply(Op::Function(name), &[]),
                None => return refuse("only one program takes the address of a function"),
            },
            &Expression::Read(variable) => {
                let value = self.content(self.holder(variable))?;
                return Ok(self.checked_as_set(value));
            }
            Expression::Load(cell, pointer) => {
                let pointer = self.evaluate(pointer)?;
                return self.load(*cell, pointer);
            }
            Expression::Offset(unit, pair) => {
                let (pointer, count) = (self.evaluate(&pair[0])?, self.number(&pair[1])?);
                let bytes = self.terms().times(count, *unit);
                return Ok(self.moved(pointer, bytes));
            }
            Expression::Member { offset, is_packed, pointer } => {
                let (pointer, bytes) = (self.evaluate(pointer)?, self.terms().constant(*offset));
                let pointer = self.moved(pointer, bytes);
                let term = self.terms().widened(pointer.term);
                return Ok(Value {
                    term: if *is_packed { self.terms().packed(term) } else { term },
                    ..pointer
                });
            }
            Expression::Narrow(pair) => {
                let (pointer, bytes) = (self.evaluate(&pair[0])?, self.number(&pair[1])?);
                return Ok(Value {
                    term: self.terms().narrowed(pointer.term, Terms::ZERO, bytes),
                    ..pointer
                });
            }
            Expression::Widen(pointer) => {
                let pointer = self.evaluate(pointer)?;
                return Ok(Value { term: self.terms().widened(pointer.term), ..pointer });
            }
            Expression::Index(pair) => {
                let [index, length] = self.numbers(pair)?;
                let is_below = self.terms().compare(Comparison::Less, index, length);
                self.check_natural(index);
                self.check(is_below);
                index
            }
            Expression::Distance(unit, pair) => {
                self.pointers(pair).and_then(|ends| self.distance(*unit, ends))?
            }
            Expression::Coincide(pair) => self.pointers(pair).map(|pointers| self.coincide(pointers))?,
            Expression::SameObject(pair) => self.pointers(pair).map(|pointers| self.same_object(pointers))?,
            &Expression::Extent(unit, ref pointer) => self.measure(Unknown::Extent(unit), pointer)?,
            &Expression::Terminator(kind, ref pointer) => self.measure(Unknown::Terminator(kind), pointer)?,
            Expression::ToPointer(_) => self.unknown(Unknown::ToPointer, expression)?,
            Expression::Address(pointer) => {
                let pointer = self.evaluate(pointer)?.term;
                match (self.shop.terms.op(pointer), self.shop.terms.operands(pointer)) {
                    (Op::Null, _) => Terms::ZERO,
                    (Op::Unknown(Unknown::ToPointer), &[number]) => number,
                    _ => return refuse("addresses differ from one program to another"),
                }
            }
            Expression::Convert(kind, value) => {
                self.number(value).map(|value| self.converted(value, *kind))?
            }
            Expression::Signed(value) => {
                self.number(value).map(|value| self.wrapped(value, Integer::LONG))?
            }
            Expression::Arithmetic(operator, kind, pair) => {
                self.numbers(pair).map(|operands| self.calculate(*operator, *kind, operands))?
            }
            Expression::Compare(comparison, pair) => {
                self.numbers(pair).map(|[first, second]| self.terms().compare(*comparison, first, second))?
            }
            &Expression::RealArithmetic(operator, kind, _) => {
                self.unknown(Unknown::RealArithmetic(operator, kind), expression)?
            }
            &Expression::RealNegate(kind, _) => self.unknown(Unknown::RealNegate(kind), expression)?,
            &Expression::RealCompare(Comparison::Unequal, kind, _) => {
                let is_equal = self.unknown(Unknown::RealCompare(Comparison::Equal, kind), expression)?;
                self.terms().not(is_equal)
            }
            &Expression::RealCompare(comparison, kind, _) => {
                self.unknown(Unknown::RealCompare(comparison, kind), expression)?
            }
            &Expression::ToReal(kind, _) => self.unknown(Unknown::ToReal(kind), expression)?,
            &Expression::Resize(kind, _) => self.unknown(Unknown::Resize(kind), expression)?,
            &Expression::Truncate(real, kind, ref value) => {
                if self.is_in_assumption() {
                    return refuse("the assumption truncates without bounds");
                }
                let value = self.number(value)?;
                let fits = self.terms().unknown(Unknown::May(Act::Truncate(real, kind)), &[value]);
                self.note(fits, true);
                self.terms().unknown(Unknown::Truncate(real, kind), &[value])
            }
        }))
    }

    /// What an assumption asks about the array at a pointer.
    fn measure(&mut self, question: Unknown, pointer: &Expression) -> Walked<Term> {
        let pointer = self.evaluate(pointer).and_then(|pointer| self.escaped(pointer))?;
        let memory = self.thread.term(Slot::Memory);
        let terms = self.terms();
        let (count, is_null) =
            (terms.unknown(question, &[memory, pointer]), terms.coincide(pointer, Terms::NULL));
        // This always holds. As a check of the first program it becomes a fact.
        let is_none = terms.is_zero(count);
        let has_none = terms.implies(is_null, is_none);
        self.check(has_none);
        Ok(count)
    }
}
