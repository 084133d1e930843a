//! Where the inputs bound all loops, each program is run to its end, and the two outcomes are compared.
//!
//! This is bounded model checking in which no run is cut short (Clarke, Kroening, Yorav, Behavioral Consistency of C and
//! Verilog Programs, 2003). The programs need not run in step, so they may take their data in any order and any number
//! of passes.
//!
//! The inputs are split into cases by the values that steer loops ([`inputs`]). In a case, each run of a program meets
//! the guard of just one of its [`strands`], which has the run's state unless a check has failed. So if the first
//! program's checks imply the second's, the same [`outputs`] and the same ending, the second does what the first does.

mod guards;
mod inputs;
mod outputs;
mod strands;
mod sweeping;

use guards::{Guard, Guards};
pub(super) use inputs::Case;
use inputs::Detour;
use nestrel_proof::Halt;
use strands::Strand;
use sweeping::Sweeper;

use super::facts::Facts;
use super::machine::Stop;
use super::nodes::Scope;
use super::paths::{Path, Progress};
use super::plan::{Walked, refuse};
use super::state::{Frame, Slot, State};
use super::terms::{Range, Terms};
use super::walk::Walk;

/// How often a case starts again with narrower ranges. `a < b && b < a` would narrow them by one each time.
const MAX_NARROWINGS: usize = 3;
/// The cases are given up if they seem to need more work, since other techniques need the time.
const MAX_WORK: u64 = 50_000_000;
/// After how many cases that forecast counts in full.
const SURE_CASES: u64 = 16;

struct Exhaustion<'a, 'w, 'e> {
    walk: &'e mut Walk<'a, 'w>,
    guards: Guards,
    /// The size of the guards that has been paid for.
    paid: usize,
    sweeper: Sweeper,
    /// What holds of the inputs of the case that count.
    facts: Facts,
    /// A few truths that hold of each run that has passed its checks.
    plain: Facts,
}

pub(super) fn check(walk: &mut Walk) -> Walked<()> {
    if walk.shop.subject.codes.iter().any(|code| !code.pointed.is_empty()) {
        return refuse("the address of a function is taken");
    }
    let (guards, sweeper, facts, plain) = Default::default();
    let (mut work, mut cases) =
        (Exhaustion { walk, guards, paid: 0, sweeper, facts, plain }, vec![Case::default()]);
    let (start, mut done) = (work.walk.shop.effort.spent(), 0);
    while let Some(mut case) = cases.pop() {
        work.walk.shop.case = case.clone();
        work.sweeper.start_case();
        let outcome = work.compare()?;
        // Guards that have outgrown their room may have misled the comparison.
        work.pay()?;
        match outcome {
            Err(Detour::Empty) => {}
            Ok(()) => {
                done += 1;
                // Later cases are smaller, so each is taken to cost a third of those so far.
                let forecast = (work.walk.shop.effort.spent() - start) / done * cases.len() as u64 / 3;
                if forecast / SURE_CASES * done.min(SURE_CASES) > MAX_WORK {
                    return Err(Halt::out_of_resources("the cases are too many and too long").into());
                }
            }
            Err(Detour::Narrowed(ranges)) => {
                case.ranges.extend(ranges);
                cases.push(Case { narrowings: case.narrowings + 1, ..case });
            }
            // The greatest value comes first, since it is the likeliest to be refused.
            Err(Detour::Split(name, multiple, [least, most])) => {
                (case.room, case.narrowings) = (case.room / (most - least + 1), 0);
                for value in least..=most {
                    work.walk.shop.pay(4)?;
                    match multiple.as_deref() {
                        Some(&multiple) => _ = case.excesses.insert(name, (multiple, value)),
                        None => _ = case.ranges.insert(name, Range::only(value)),
                    }
                    cases.push(case.clone());
                }
            }
        }
    }
    Ok(())
}

impl Exhaustion<'_, '_, '_> {
    fn pay(&mut self) -> Walked<()> {
        let size = self.guards.size();
        if self.guards.is_spoilt() {
            return Err(Halt::out_of_resources("the guards grow too large").into());
        }
        Ok(self.walk.shop.pay(4 + size - std::mem::replace(&mut self.paid, size))?)
    }

    /// Does some work for the runs that meet a guard.
    fn under<T>(&mut self, guard: Guard, work: impl FnOnce(&mut Walk, &Facts) -> Walked<T>) -> Walked<T> {
        self.walk.oracle.context = self.guards.truth(&mut self.walk.shop.terms, guard);
        let result = work(self.walk, &self.facts);
        self.walk.oracle.context = Terms::ONE;
        result
    }

    fn is_impossible(&mut self, guard: Guard) -> Walked<bool> {
        self.under(guard, |walk, facts| Ok(walk.oracle.shows(&mut walk.shop.terms, facts, Terms::ZERO)?))
    }

    /// Compares the programs in the case at hand.
    fn compare(&mut self) -> Walked<Result<(), Detour>> {
        let mut path = Path::new(State { threads: self.walk.beginning.threads.clone(), ..State::default() });
        if let Err(detour) = self.walk.shop.describe(&mut path.state.facts)? {
            return Ok(Err(detour));
        }
        self.walk.start(Scope::Compared, &mut path)?;
        let State { threads, facts, mut owed } = path.state;
        (self.facts, self.plain) = Default::default();
        facts.iter().for_each(|fact| self.learn(0, fact));
        let mut behaviours = Vec::new();
        for (side, mut thread) in threads.into_iter().enumerate() {
            if self.walk.shop.case.numbers.is_some() {
                thread.set(Slot::Input, Terms::ZERO);
            }
            match self.run(side, thread)? {
                Ok(behaviour) => behaviours.push(behaviour),
                Err(detour) => return Ok(Err(detour)),
            }
        }
        owed.append(&mut behaviours[1].checks);
        let (waives_overflow, terms) = (self.walk.shop.subject.waives_overflow(), &mut self.walk.shop.terms);
        for check in owed {
            // All earlier checks hold, so an overflow here is the run's first failure.
            let is_waived = check.is_overflow && waives_overflow;
            if is_waived {
                self.facts.add(check.truth);
            } else if !self.walk.oracle.shows(terms, &self.facts, check.truth)? {
                return refuse("only the second program may be undefined");
            }
        }
        if !self.print_alike([&behaviours[0].printed, &behaviours[1].printed])? {
            return refuse("the programs may print different things");
        }
        for first in &behaviours[0].endings {
            behaviours[1].endings.iter().try_for_each(|second| self.end_alike([first, second]))?;
        }
        Ok(Ok(()))
    }

    fn end_alike(&mut self, endings: [&(Stop, Strand); 2]) -> Walked<()> {
        self.pay()?;
        let guard = self.guards.and(endings[0].1.guard, endings[1].1.guard);
        if guard == Guard::NEVER {
            return Ok(());
        }
        let mut threads = endings.map(|ending| ending.1.thread.clone());
        threads.iter_mut().for_each(|thread| thread.frames.push(Frame::new(0)));
        let obstacle = self.under(guard, |walk, facts| {
            let mut path = Path::new(State { threads, facts: facts.clone(), owed: Vec::new() });
            Ok(match walk.meet(Scope::Compared, &mut path, endings.map(|ending| ending.0.clone()))? {
                Progress::Closed => None,
                Progress::Stuck(reason) => Some(reason),
                // A later call then starts as this one has.
                _ if path.state.threads == walk.beginning.threads => None,
                _ => Some("a call may leave something for the next"),
            })
        })?;
        match obstacle {
            Some(reason) if !self.is_impossible(guard)? => refuse(reason),
            _ => Ok(()),
        }
    }
}
