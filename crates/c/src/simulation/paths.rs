//! Follows the paths from a node, and decides on each which program goes on.

use std::mem::take;

use foldhash::HashSet;
use nestrel_c_language::program::Scalar;

use super::machine::{Machine, Stop};
use super::nodes::Scope;
use super::plan::{Setback, Walked, refuse};
use super::state::{Check, Slot, State};
use super::terms::{Term, Terms};
use super::walk::Walk;

/// How often on one path a program may pass the head of a loop while the two are out of step.
const MAX_PASSES: usize = 3;

#[derive(Clone)]
pub(super) struct Path {
    pub(super) state: State,
    /// Whether each program has moved since the node.
    pub(super) moves: [bool; 2],
    /// How many branches each has taken without the other.
    branches: [usize; 2],
    passes: usize,
}

impl Path {
    pub(super) fn new(state: State) -> Self {
        Self { state, moves: [false; 2], branches: [0; 2], passes: 0 }
    }
}

/// What becomes of a path.
pub(super) enum Progress {
    GoesOn,
    /// It needs nothing more.
    Closed,
    /// It ends at a node.
    Arrived,
    /// The programs do different things, unless no run takes the path.
    Stuck(&'static str),
}

impl Walk<'_, '_> {
    pub(super) fn follow(&mut self, number: usize, scope: Scope, state: State) -> Walked<()> {
        let mut path = Path::new(state);
        if path.state.threads[0].frames.is_empty() {
            self.start(scope, &mut path)?;
        }
        let mut paths = vec![path];
        while let Some(mut path) = paths.pop() {
            match self.advance(scope, &mut path, &mut paths)? {
                Progress::GoesOn => paths.push(path),
                Progress::Closed => {}
                Progress::Arrived => {
                    self.unify(&mut path.state)?;
                    // A node that has been widened is followed again.
                    if !self.arrive(number, path.moves, scope, path.state)? {
                        break;
                    }
                }
                Progress::Stuck(_)
                    if self.oracle.shows(&mut self.shop.terms, &path.state.facts, Terms::ZERO)? => {}
                Progress::Stuck(reason) => return refuse(format!("{reason}{}", self.place(&path.state))),
            }
        }
        Ok(())
    }

    fn place(&self, state: &State) -> String {
        let lines = self.shop.subject.codes.iter().zip(&state.threads).map(|(code, thread)| {
            let lines = thread.frames.iter().rev().map(|frame| {
                let block = &code.program.functions[frame.function].blocks[frame.block];
                block.instructions.get(frame.index).map_or(block.end.0, |next| next.0).number
            });
            lines.clone().find(|&line| line > 0).unwrap_or(0)
        });
        let [first, second] = Vec::from_iter(lines)[..] else { unreachable!("there are two") };
        format!(" at lines {first} and {second}")
    }

    pub(super) fn on_side<T>(
        &mut self,
        side: usize,
        path: &mut Path,
        work: impl FnOnce(&mut Machine) -> Walked<T>,
    ) -> Walked<(T, Vec<Check>)> {
        let mut machine = Machine::new(self.shop, side, &mut path.state.threads[side], &path.state.facts);
        let result = work(&mut machine)?;
        path.moves[side] |= machine.has_moved;
        Ok((result, machine.checks))
    }

    /// The checks of the first program become facts, since only runs that pass them count. The second owes its own.
    pub(super) fn book(&mut self, state: &mut State, [assumed, owed]: [Vec<Check>; 2]) {
        assumed.iter().for_each(|check| state.facts.add(check.truth));
        let mut seen = HashSet::from_iter(state.owed.iter().map(|check| check.truth));
        state.owed.extend(owed.into_iter().filter(|check| seen.insert(check.truth)));
    }

    /// Runs both programs until they wait, with all that can be learnt on the way.
    fn run(&mut self, path: &mut Path) -> Walked<[Stop; 2]> {
        loop {
            let before = take(&mut path.moves);
            let is_early = self.on_side(0, path, |machine| Ok(machine.is_in_assumption()))?.0;
            // Both know the same, so that the same code gives the same terms. Both learn before the walk starts again.
            let first = self.on_side(0, path, |machine| machine.run());
            if matches!(first, Ok((Stop::Failed, _))) {
                return Ok([Stop::Failed, Stop::Failed]);
            }
            let second = if is_early {
                Ok((Stop::Ready, Vec::new()))
            } else {
                self.on_side(1, path, |machine| machine.run())
            };
            let [(first, assumed), (second, owed)] = match [first, second] {
                [Err(Setback::Replan), _] | [_, Err(Setback::Replan)] => return Err(Setback::Replan),
                [first, second] => [first?, second?],
            };
            let (has_moved, count) = (path.moves.contains(&true), path.state.facts.iter().len());
            path.moves = [0, 1].map(|side| path.moves[side] || before[side]);
            self.book(&mut path.state, [assumed, owed]);
            if first != Stop::Ready && (!has_moved || count == path.state.facts.iter().len()) {
                return Ok([first, second]);
            }
        }
    }

    /// Drops the checks that the facts show, and what both programs have printed.
    pub(super) fn settle(&mut self, state: &mut State) -> Walked<()> {
        let (waives_overflow, terms) = (self.shop.subject.waives_overflow(), &mut self.shop.terms);
        for check in take(&mut state.owed) {
            // An overflow excuses the input only if nothing has failed before it.
            if check.is_overflow && waives_overflow && state.owed.is_empty() {
                state.facts.add(check.truth);
            } else if check.truth == Terms::ZERO || !self.oracle.shows(terms, &state.facts, check.truth)? {
                state.owed.push(check);
            }
        }
        let [first, second] = state.threads.each_mut().map(|thread| &mut thread.printed);
        let mut common = 0;
        while let (Some(&ours), Some(&theirs)) = (first.get(common), second.get(common))
            && self.oracle.are_same(terms, &state.facts, [ours, theirs])?
        {
            common += 1;
        }
        [first, second].into_iter().for_each(|printed| _ = printed.drain(..common));
        Ok(())
    }

    fn advance(&mut self, scope: Scope, path: &mut Path, others: &mut Vec<Path>) -> Walked<Progress> {
        let stops = self.run(path)?;
        if stops[0] == Stop::Failed {
            return Ok(Progress::Closed);
        }
        self.settle(&mut path.state)?;
        if path.state.facts.contains(Terms::ZERO) {
            return Ok(Progress::Closed);
        }
        let test = |side: usize| if let Stop::Branch(truth) = stops[side] { Some(truth) } else { None };
        let tests = [test(0), test(1)];
        let is_in_step = match tests.map(|truth| truth.map(|truth| self.shop.terms.literal(truth).0)) {
            [Some(first), Some(second)] => first == second,
            _ => stops == [Stop::Head, Stop::Head],
        };
        if is_in_step && path.state.is_settled() && path.moves.contains(&true) {
            for side in 0..2 {
                self.on_side(side, path, |machine| {
                    machine.forget_dead();
                    Ok(())
                })?;
            }
            return Ok(Progress::Arrived);
        }
        if let Some(side) =
            (0..2).filter(|&side| tests[side].is_some()).min_by_key(|&side| path.branches[side])
        {
            path.branches[side] += usize::from(!is_in_step);
            return self.branch(side, tests[side].expect("it is at a branch"), is_in_step, path, others);
        }
        if !stops.contains(&Stop::Head) {
            return self.meet(scope, path, stops);
        }
        path.passes += usize::from(path.moves.contains(&true));
        for side in (0..2).filter(|&side| stops[side] == Stop::Head) {
            self.on_side(side, path, |machine| {
                machine.let_in();
                Ok(())
            })?;
        }
        Ok(if path.passes > MAX_PASSES {
            Progress::Stuck("the loops are out of step")
        } else {
            Progress::GoesOn
        })
    }

    /// Takes each way out of a branch that is not shown to be impossible.
    fn branch(
        &mut self,
        side: usize,
        truth: Term,
        is_in_step: bool,
        path: &Path,
        others: &mut Vec<Path>,
    ) -> Walked<Progress> {
        let cases = [self.shop.terms.not(truth), truth];
        for holds in [false, true] {
            // Where the programs agree, a path that no run takes does no harm, and is quicker followed than ruled out.
            let opposite = cases[usize::from(!holds)];
            if is_in_step || !self.oracle.shows(&mut self.shop.terms, &path.state.facts, opposite)? {
                self.shop.pay(2 + path.state.size() / 4)?;
                let mut next = path.clone();
                next.state.facts.add(cases[usize::from(holds)]);
                self.on_side(side, &mut next, |machine| {
                    machine.take_branch(holds);
                    Ok(())
                })?;
                others.push(next);
            }
        }
        Ok(Progress::Closed)
    }

    /// Where Z3 shows that a value of the second program is one of the first's, it gets that one's term.
    fn unify(&mut self, state: &mut State) -> Walked<()> {
        if !self.oracle.has_solver() {
            return Ok(());
        }
        let terms = state
            .threads
            .each_ref()
            .map(|thread| HashSet::from_iter(thread.values.values().map(|value| value.term)));
        let [ours, theirs] = [0, 1].map(|side| {
            let lonely =
                state.threads[side].values.iter().filter(|(_, value)| !terms[1 - side].contains(&value.term));
            let class = |slot: Slot| match self.shop.kind(&state.threads[side], side, slot) {
                Some(Scalar::Integer(_)) => Some(Scalar::INT),
                kind => kind,
            };
            Vec::from_iter(lonely.map(|(&slot, value)| (slot, class(slot), value.term)))
        });
        for (slot, class, term) in theirs {
            for &(_, _, other) in ours.iter().filter(|other| other.1 == class) {
                if self.oracle.are_same(&mut self.shop.terms, &state.facts, [other, term])? {
                    state.threads[1].values.entry(slot).and_modify(|value| value.term = other);
                    break;
                }
            }
        }
        Ok(())
    }
}
