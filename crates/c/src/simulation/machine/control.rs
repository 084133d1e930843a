//! Jumps, branches and loops.

use std::mem::take;

use nestrel_c_language::program::{End, Expression};
use nestrel_proof::{Halt, require_room};

use super::{Machine, Stop};
use crate::simulation::plan::{Setback, Walked, refuse};
use crate::simulation::state::{Holder, Slot, Unrolling};
use crate::simulation::terms::{Term, Terms};

/// The most rounds of a loop that is unrolled.
const MAX_ROUNDS: usize = 130;
/// The most rounds of a loop in an exhaustion.
const MAX_EXHAUSTED_ROUNDS: usize = 20_000;
/// The most terms of a walk.
const MAX_TERMS: usize = 2_000_000;
/// The most empty blocks between the head of a loop and its test.
const MAX_JUMPS: usize = 8;

impl super::Workshop<'_> {
    /// Pays for the work on terms.
    pub(crate) fn pay(&mut self, more: usize) -> Result<(), Halt> {
        require_room!(!self.terms.is_spoilt && self.terms.count() <= MAX_TERMS, "the terms grow too large");
        self.effort.spend(more + take(&mut self.terms.work))
    }
}

impl Machine<'_, '_> {
    pub(crate) fn run(&mut self) -> Walked<Stop> {
        self.run_until(false)
    }

    /// It may also wait wherever other paths can join it: at the start of a block, and after a return.
    pub(crate) fn run_until(&mut self, waits_at_joins: bool) -> Walked<Stop> {
        let mut seen = 0;
        loop {
            self.shop.pay(2)?;
            let depth = self.thread.frames.len();
            let outcome = if self.thread.frames.is_empty() { Ok(Some(Stop::Failed)) } else { self.step() };
            if matches!(outcome, Err(Setback::Replan)) {
                return Err(Setback::Replan);
            }
            // Nothing after a failure is run, so it cannot be refused.
            if let Some(index) = self.checks[seen..].iter().position(|check| check.truth == Terms::ZERO) {
                self.checks.truncate(seen + index + 1);
                self.thread.frames.clear();
                return Ok(Stop::Failed);
            } else if let Some(stop) = outcome? {
                return Ok(stop);
            } else if waits_at_joins && (self.thread.frames.len() < depth || self.frame().index == 0) {
                return Ok(Stop::Head);
            }
            seen = self.checks.len();
        }
    }

    fn step(&mut self) -> Walked<Option<Stop>> {
        let (function, block, index) = (self.frame().function, self.frame().block, self.frame().index);
        if !self.frame().is_let_in && self.code().flows[function].is_head(block) && !self.passes_head()? {
            return Ok(Some(Stop::Head));
        }
        let code = &self.function().blocks[block];
        if let Some((_, instruction)) = code.instructions.get(index) {
            return self.execute(instruction);
        }
        match &code.end.1 {
            &End::Jump(target) => self.jump(target),
            End::Branch(test, targets) => {
                let truth = self.truth(test)?;
                let Some(holds) = self.facts.decide(&mut self.shop.terms, truth) else {
                    return Ok(Some(Stop::Branch(truth)));
                };
                let (loops, other) = (&self.code().flows[function].loops, targets[usize::from(holds)]);
                if matches!(truth, Terms::ZERO | Terms::ONE) && !self.shop.strategy.exhausts {
                    let left =
                        self.frame().unrollings.iter_mut().filter(|open| !loops[open.head].contains(&other));
                    left.for_each(|open| open.is_counted = true);
                }
                self.take_branch(holds);
            }
            End::Return(result) => return self.give_back(result.as_ref()),
            End::Exit(status) => return self.number(status).map(|status| Some(Stop::Exit(status))),
            End::Abort => return Ok(Some(Stop::Abort)),
            End::Fail(_) => self.check(Terms::ZERO),
            End::Unsupported(what) => return refuse(format!("{what} is not supported")),
        }
        Ok(None)
    }

    fn truth(&mut self, test: &Expression) -> Walked<Term> {
        self.number(test).map(|value| self.terms().truth(value))
    }

    /// Leaves the block that ends in a branch.
    pub(crate) fn take_branch(&mut self, holds: bool) {
        let block = self.frame().block;
        let target = self.function().blocks[block].end.1.targets()[usize::from(!holds)];
        self.jump(target);
    }

    fn jump(&mut self, block: usize) {
        let (exhausts, flows, frame) = (self.shop.strategy.exhausts, &self.code().flows, self.frame());
        (frame.block, frame.index, frame.is_let_in) = (block, 0, false);
        let loops = &flows[frame.function].loops;
        frame.unrollings.retain(|open| loops[open.head].contains(&block));
        if exhausts && !loops[block].is_empty() {
            match frame.unrollings.iter_mut().find(|open| open.head == block) {
                Some(open) => open.rounds += 1,
                None => frame.unrollings.push(Unrolling { head: block, rounds: 0, is_counted: false }),
            }
        }
        self.has_moved = true;
    }

    /// If the branch at which the run waits may end a loop or a recursion, how many rounds that has had.
    pub(crate) fn rounds_ended_by_branch(&mut self) -> Option<usize> {
        let (function, block) = (self.frame().function, self.frame().block);
        let (targets, loops) =
            (self.function().blocks[block].end.1.targets(), &self.code().flows[function].loops);
        let mut left = self.frame().unrollings.iter();
        let rounds =
            left.find(|open| targets.iter().any(|it| !loops[open.head].contains(it))).map(|it| it.rounds);
        let calls = self.thread.frames.iter().filter(|frame| frame.function == function).count();
        rounds.or((calls > 1).then_some(calls))
    }

    /// The truth on which the loop at whose head the run is goes on, if the loop starts with that test.
    pub(crate) fn loop_test(&mut self) -> Option<Term> {
        let (function, mut block) = (self.frame().function, self.frame().block);
        let body = &self.code().flows[function].loops[block];
        for _ in 0..MAX_JUMPS {
            let code = &self.function().blocks[block];
            match &code.end.1 {
                _ if !code.instructions.is_empty() => break,
                &End::Jump(next) | &End::Branch(Expression::Constant(1), [next, _]) => block = next,
                End::Branch(test, [yes, no]) if body.contains(yes) != body.contains(no) => {
                    let count = self.checks.len();
                    let truth = self.truth(test).ok();
                    self.checks.truncate(count);
                    return truth
                        .map(|truth| if body.contains(yes) { truth } else { self.terms().not(truth) });
                }
                _ => break,
            }
        }
        None
    }

    /// Whether the run goes on at the head of a loop by itself, since the loop is unrolled or ends at once.
    fn passes_head(&mut self) -> Walked<bool> {
        let head = self.frame().block;
        if self.shop.strategy.exhausts {
            let is_endless =
                self.frame().unrollings.last().is_some_and(|open| open.rounds > MAX_EXHAUSTED_ROUNDS);
            return if is_endless { refuse("a loop has too many rounds") } else { Ok(true) };
        } else if self.shop.strategy.unrolls && !self.shop.plan.is_rolled(self.side, &self.thread.frames) {
            let unrollings = &mut self.frame().unrollings;
            match unrollings.iter_mut().find(|open| open.head == head) {
                None => unrollings.push(Unrolling { head, rounds: 0, is_counted: false }),
                Some(open) if open.is_counted && open.rounds < MAX_ROUNDS => {
                    (open.rounds, open.is_counted) = (open.rounds + 1, false)
                }
                Some(_) => return Err(self.shop.plan.roll(self.side, &self.thread.frames)),
            }
            self.frame().is_let_in = true;
        } else if let Some(goes_on) = self.loop_test() {
            let ends = self.terms().not(goes_on);
            self.frame().is_let_in = self.facts.shows(&mut self.shop.terms, ends);
        }
        Ok(self.frame().is_let_in)
    }

    pub(crate) fn let_in(&mut self) {
        self.frame().is_let_in = true;
    }

    /// Drops the locals that no run reads again.
    pub(crate) fn forget_dead(&mut self) {
        let code = self.code();
        let live = Vec::from_iter(self.thread.frames.iter().enumerate().map(|(depth, frame)| {
            // A frame that waits has passed its arguments.
            let index = frame.index + usize::from(depth + 1 < self.thread.frames.len());
            code.flows[frame.function].live_at(&code.program.functions[frame.function], frame.block, index)
        }));
        self.thread.values.retain(|slot, _| match *slot {
            Slot::Variable(Holder::Local { depth, local }) => live[depth].contains(&local),
            _ => true,
        });
    }
}
