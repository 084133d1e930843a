//! Runs one program symbolically, as the interpreter would, until it must wait for the other.
//!
//! Each operation that may fail leaves a check, which holds just if the interpreter would not fail there. The run goes
//! on as if it held. What has no meaning here is refused.

mod calls;
mod control;
mod expressions;
mod globals;
mod instructions;
mod numbers;
mod objects;
mod rows;

pub(super) use calls::{Call, Target};
pub(super) use globals::Beginning;
use nestrel_c_language::program::{Function, IntegerModel};
use nestrel_proof::Effort;

use super::Strategy;
use super::exhaustion::Case;
use super::facts::Facts;
use super::plan::{Plan, Setback, Walked};
use super::state::{Check, Form, Frame, Holder, Thread, Value};
use super::subject::{Code, Subject};
use super::terms::{Flaw, Term, Terms};

/// What the runs of one walk have in common.
pub(super) struct Workshop<'a> {
    pub(super) subject: &'a Subject<'a>,
    pub(super) strategy: Strategy,
    pub(super) plan: Plan,
    pub(super) terms: Terms,
    /// For each side, the globals and objects that no run changes.
    pub(super) constants: [Thread; 2],
    /// In an exhaustion: the case at hand, and the values that have lately been made of several.
    pub(super) case: Case,
    pub(super) merged: Vec<Term>,
    pub(super) effort: &'a Effort<'a>,
}

/// Where a run waits. To run it again from there finds the same, or more if more is known.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Stop {
    /// The assumption holds, and the function is about to start.
    Ready,
    /// At the head of a loop, or where it was asked to wait for other paths.
    Head,
    /// At a branch on a truth that is not known.
    Branch(Term),
    Call(Call),
    /// At the return from its first frame.
    Return(Option<Term>),
    Exit(Term),
    Abort,
    /// Its last check is false.
    Failed,
}

pub(super) struct Machine<'a, 'w> {
    pub(super) shop: &'w mut Workshop<'a>,
    pub(super) side: usize,
    pub(super) thread: &'w mut Thread,
    /// What was known before this run.
    facts: &'w Facts,
    pub(super) checks: Vec<Check>,
    /// Whether it has got past an instruction or the end of a block.
    pub(super) has_moved: bool,
}

impl<'a, 'w> Machine<'a, 'w> {
    pub(super) fn new(
        shop: &'w mut Workshop<'a>,
        side: usize,
        thread: &'w mut Thread,
        facts: &'w Facts,
    ) -> Self {
        Self { shop, side, thread, facts, checks: Vec::new(), has_moved: false }
    }

    fn code(&self) -> &'a Code<'a> {
        &self.shop.subject.codes[self.side]
    }

    fn frame(&mut self) -> &mut Frame {
        self.thread.frames.last_mut().expect("a function is running")
    }

    fn function(&mut self) -> &'a Function {
        &self.code().program.functions[self.frame().function]
    }

    fn terms(&mut self) -> &mut Terms {
        &mut self.shop.terms
    }

    pub(super) fn is_in_assumption(&self) -> bool {
        self.thread.frames.last().is_some_and(|frame| Some(frame.function) == self.code().program.assumption)
    }

    fn model(&self) -> IntegerModel {
        if self.is_in_assumption() { IntegerModel::Unbounded } else { self.shop.subject.interface.model }
    }

    fn local(&self, local: usize) -> Holder {
        Holder::Local { depth: self.thread.frames.len() - 1, local }
    }

    fn note(&mut self, truth: Term, is_overflow: bool) {
        if truth != Terms::ONE {
            self.checks.push(Check { truth, is_overflow });
        }
    }

    fn check(&mut self, truth: Term) {
        self.note(truth, false);
    }

    fn check_lacks(&mut self, value: Term, flaw: Flaw) {
        let truth = self.terms().lacks(value, flaw);
        self.check(truth);
    }

    /// A value that is read, and so must be set.
    fn checked_as_set(&mut self, value: Value) -> Value {
        self.check_lacks(value.term, Flaw::Unset);
        Value { term: self.shop.terms.where_set(value.term), ..value }
    }

    fn demote(&mut self, object: Holder, form: Form) -> Setback {
        self.shop.plan.demote(self.shop.subject, self.thread.site(self.side, object), form)
    }

    /// The term of a value that leaves the variables, and so must not point to a private object.
    fn escaped(&mut self, value: Value) -> Walked<Term> {
        value.object.map_or(Ok(value.term), |object| Err(self.demote(object, Form::Common)))
    }
}
