//! Calls and returns. A call is inlined, or else waits to be made together with the other program's.

use std::sync::Arc;

use nestrel_c_language::interpreter::is_pure;
use nestrel_c_language::program::{Callee, Expression, Instruction, Scalar};

use super::{Machine, Stop};
use crate::simulation::plan::{Walked, refuse};
use crate::simulation::state::{Form, Frame, Holder, Slot, Value};
use crate::simulation::terms::{Flaw, Op, Term, Terms, Unknown};

/// The most frames that are inlined in each other.
const MAX_DEPTH: usize = 64;
/// The most frames of an exhaustion, which inlines recursion too.
const MAX_RECURSION: usize = 300;

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Target {
    /// A function of this side.
    Function(usize),
    /// The function at a pointer, which is the call's first argument.
    Pointer,
    Native(Arc<str>),
    Unknown(Arc<str>),
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Call {
    pub(crate) target: Target,
    pub(crate) arguments: Vec<(Scalar, Term)>,
    /// The kind of the result, if that is wanted.
    pub(crate) wanted: Option<Scalar>,
}

impl Machine<'_, '_> {
    /// Starts a frame. Its other locals are unset.
    pub(crate) fn enter(&mut self, function: usize, arguments: &[Value]) -> Walked<()> {
        if arguments.len() != self.code().program.functions[function].parameters {
            return refuse("a function gets other arguments than it takes");
        }
        self.thread.frames.push(Frame::new(function));
        for &local in self.code().flows[function].live_at_entry() {
            let value = arguments.get(local).copied().unwrap_or(Terms::UNSET.into());
            self.thread.values.insert(Slot::Variable(self.local(local)), value);
        }
        Ok(())
    }

    fn waiting(
        &mut self,
        target: Target,
        arguments: Vec<(Scalar, Value)>,
        result: Option<usize>,
    ) -> Walked<Stop> {
        let arguments = arguments.into_iter().map(|(kind, value)| Ok((kind, self.escaped(value)?)));
        let arguments = arguments.collect::<Walked<_>>()?;
        Ok(Stop::Call(Call {
            target,
            arguments,
            wanted: result.map(|local| self.function().locals[local].kind),
        }))
    }

    pub(super) fn call(
        &mut self,
        function: usize,
        arguments: &[&Expression],
        result: Option<usize>,
    ) -> Walked<Option<Stop>> {
        let values = arguments.iter().map(|argument| self.evaluate(argument)).collect::<Walked<Vec<_>>>()?;
        let (callee, frames) = (&self.code().program.functions[function], &self.thread.frames);
        let is_recursive = match self.shop.strategy.exhausts {
            true => frames.len() == MAX_RECURSION,
            false => frames.iter().any(|frame| frame.function == function) || frames.len() == MAX_DEPTH,
        };
        // The functions of the library have no lines.
        if is_recursive || (self.shop.strategy.pairs_calls && callee.line.number > 0) {
            let kinds = callee.locals.iter().map(|local| local.kind);
            return self.waiting(Target::Function(function), kinds.zip(values).collect(), result).map(Some);
        }
        self.has_moved = true;
        self.enter(function, &values).map(|()| None)
    }

    /// The function of this side that a pointer names, if it takes just these arguments.
    fn pointed_at(&mut self, pointer: Term, kinds: Vec<Scalar>, result: Option<usize>) -> Option<usize> {
        let &Op::Function(name) = self.terms().op(pointer) else { return None };
        let (subject, wanted) = (self.shop.subject, result.map(|local| self.function().locals[local].kind));
        let mut pointed = self.code().pointed.iter().map(|pair| pair.0);
        let number = pointed.find(|&function| subject.function_name(self.side, function) == Some(name))?;
        let callee = &self.code().program.functions[number];
        let parameters = callee.locals[..callee.parameters].iter().map(|local| local.kind);
        (parameters.eq(kinds) && (wanted.is_none() || wanted == callee.result)).then_some(number)
    }

    pub(super) fn invoke(
        &mut self,
        callee: &Callee,
        arguments: &[(Scalar, Expression)],
        result: Option<usize>,
    ) -> Walked<Option<Stop>> {
        let mut values = Vec::new();
        let target = match callee {
            Callee::Native(name)
                if is_pure(name)
                    && let Some(local) = result =>
            {
                let operands = arguments.iter().map(|argument| self.number(&argument.1));
                let (operands, kind) =
                    (operands.collect::<Walked<Vec<_>>>()?, self.function().locals[local].kind);
                let value = self.terms().unknown(Unknown::Pure(name.clone(), kind), &operands);
                self.set_local(local, value);
                self.go_on();
                return Ok(None);
            }
            Callee::Native(name) => Target::Native(name.clone()),
            Callee::Unknown(name) => Target::Unknown(name.clone()),
            Callee::Pointer(pointer) => {
                let (pointer, kinds) = (self.evaluate(pointer)?, arguments.iter().map(|argument| argument.0));
                if let Some(function) = self.pointed_at(pointer.term, kinds.collect(), result) {
                    return self.call(
                        function,
                        &Vec::from_iter(arguments.iter().map(|argument| &argument.1)),
                        result,
                    );
                }
                values.push((Scalar::Pointer, pointer));
                Target::Pointer
            }
        };
        for (kind, argument) in arguments {
            values.push((*kind, self.evaluate(argument)?));
        }
        self.waiting(target, values, result).map(Some)
    }

    /// Goes on after the call at which the frame waits. The value is unset if the call has returned none.
    pub(crate) fn deliver(&mut self, value: Value) {
        let (block, index) = (self.frame().block, self.frame().index);
        if let (
            _,
            Instruction::Call { result: Some(local), .. } | Instruction::Invoke { result: Some(local), .. },
        ) = self.function().blocks[block].instructions[index]
        {
            self.check_lacks(value.term, Flaw::Unset);
            self.thread.values.insert(Slot::Variable(self.local(local)), value);
        }
        self.go_on();
    }

    /// Ends the last frame, with its objects.
    pub(crate) fn leave(&mut self) -> Walked<()> {
        let last = self.thread.frames.len() - 1;
        let is_own = |holder| matches!(holder, Holder::Local { depth, .. } if depth == last);
        self.release(is_own)?;
        let own = [0, usize::MAX].map(|local| Slot::Variable(Holder::Local { depth: last, local }));
        self.thread.values.extract_if(own[0]..own[1], |_, _| true).for_each(drop);
        self.thread.frames.pop();
        Ok(())
    }

    pub(super) fn give_back(&mut self, result: Option<&Expression>) -> Walked<Option<Stop>> {
        let value = result.map(|result| self.evaluate(result)).transpose()?;
        let last = self.thread.frames.len() - 1;
        if self.is_in_assumption() {
            let holds = self.terms().truth(value.map_or(Terms::ZERO, |value| value.term));
            self.check(holds);
            self.has_moved = true;
            return self.leave().map(|()| Some(Stop::Ready));
        } else if last == 0 {
            return Ok(Some(Stop::Return(value.map(|value| self.escaped(value)).transpose()?)));
        } else if let Some(object @ Holder::Local { depth, .. }) = value.and_then(|value| value.object)
            && depth == last
        {
            return Err(self.demote(object, Form::Common));
        }
        self.leave()?;
        self.deliver(value.unwrap_or(Terms::UNSET.into()));
        Ok(None)
    }
}
