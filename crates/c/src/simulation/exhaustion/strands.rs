//! Runs one program to its end on all its paths at once. Paths that come to the same place are merged there.

use std::collections::BTreeMap;

use nestrel_c_language::program::Scalar;

use super::guards::Guard;
use super::inputs::Detour;
use super::{Exhaustion, MAX_NARROWINGS};
use crate::simulation::facts::Facts;
use crate::simulation::machine::{Machine, Stop};
use crate::simulation::plan::{Walked, refuse};
use crate::simulation::state::{Check, Slot, Thread, Value};
use crate::simulation::terms::{Term, Terms};

/// The most paths that stay apart at one place.
const MAX_STRANDS: usize = 130;
/// The most rounds of a loop that may end in each.
const MAX_OPEN_ROUNDS: usize = 256;
/// The most facts that decide branches, of those that hold everywhere and of a guard's own. More would cost each branch.
const MAX_PLAIN_FACTS: [usize; 2] = [48, 8];

/// The state of the runs that meet a guard. The guards of a program's strands exclude each other.
pub(super) struct Strand {
    pub(super) guard: Guard,
    pub(super) thread: Thread,
}

/// All that a program does in a case.
#[derive(Default)]
pub(super) struct Behaviour {
    /// Each is stated for the runs that make it. Those of one run are in their order, as is what it prints.
    pub(super) checks: Vec<Check>,
    pub(super) printed: Vec<(Guard, Term)>,
    pub(super) endings: Vec<(Stop, Strand)>,
}

/// The strands that wait, by their places.
type Waiting = BTreeMap<Vec<usize>, Vec<Strand>>;

impl Exhaustion<'_, '_, '_> {
    /// One value for two, if there is one that loses nothing.
    fn merged_value(&mut self, truth: Term, kind: Option<Scalar>, pair: [Value; 2]) -> Option<Value> {
        let (terms, values) = (&mut self.walk.shop.terms, pair.map(|value| value.term));
        let term = match kind? {
            _ if pair[0].object != pair[1].object => return None,
            Scalar::Pointer => {
                let [(base, first), (other, second)] = values.map(|pointer| terms.split(pointer));
                let offset = terms.choice(truth, [first, second], true);
                (base == other).then(|| terms.moved(base, offset))?
            }
            kind => terms.choice(truth, values, matches!(kind, Scalar::Integer(_))),
        };
        self.walk.shop.merged.push(term);
        Some(Value { term, ..pair[0] })
    }

    /// Merges a strand into another, and tells whether that could be done.
    fn merge(&mut self, side: usize, into: &mut Strand, other: &mut Strand) -> Walked<bool> {
        let [ours, theirs] =
            [&into.thread, &other.thread].map(|it| (it.values.get(&Slot::Memory), &it.frames, &it.objects));
        if ours != theirs {
            return Ok(false);
        }
        let (shop, facts) = (&mut *self.walk.shop, Facts::default());
        for strand in [&mut *into, &mut *other] {
            Machine::new(shop, side, &mut strand.thread, &facts).forget_dead();
        }
        shop.pay(8 + into.thread.values.len() / 4)?;
        if !into.thread.values.keys().eq(other.thread.values.keys()) {
            shop.match_cells_of(side, [&mut into.thread, &mut other.thread])?;
            // What only one has is dead, or points to an object that has ended.
            into.thread.values.retain(|slot, _| other.thread.values.contains_key(slot));
            other.thread.values.retain(|slot, _| into.thread.values.contains_key(slot));
        }
        let (truth, mut changes) = (self.separator([into.guard, other.guard]), Vec::new());
        for ((&slot, &ours), &theirs) in into.thread.values.iter().zip(other.thread.values.values()) {
            if ours != theirs {
                let is_position = slot == Slot::Input && self.walk.shop.case.numbers.is_some();
                let kind =
                    self.walk.shop.kind(&into.thread, side, slot).or(is_position.then_some(Scalar::INT));
                let Some(value) = self.merged_value(truth, kind, [ours, theirs]) else { return Ok(false) };
                changes.push((slot, value));
            }
        }
        into.thread.values.extend(changes);
        into.guard = self.guards.or(into.guard, other.guard);
        self.sweep(side, &mut into.thread).map(|()| true)
    }

    fn separator(&mut self, guards: [Guard; 2]) -> Term {
        let separator = self.guards.separator(guards);
        self.guards.truth(&mut self.walk.shop.terms, separator)
    }

    fn enqueue(&mut self, side: usize, mut strand: Strand, waiting: &mut Waiting) -> Walked<()> {
        let code = &self.walk.shop.subject.codes[side];
        // The paths of the assumption stay apart, so that each of its tests becomes a fact.
        let is_early =
            strand.thread.frames.iter().any(|frame| Some(frame.function) == code.program.assumption);
        let rank = [usize::from(!is_early)].into_iter().chain(code.rank(&strand.thread));
        let here = waiting.entry(rank.collect()).or_default();
        for other in here.iter_mut().filter(|_| !is_early) {
            if self.merge(side, other, &mut strand)? {
                return Ok(());
            }
        }
        here.push(strand);
        if here.len() > MAX_STRANDS { refuse("too many paths stay apart") } else { Ok(()) }
    }

    fn end(&mut self, side: usize, stop: Stop, mut strand: Strand, behaviour: &mut Behaviour) -> Walked<()> {
        let subject = self.walk.shop.subject;
        if matches!(stop, Stop::Return(_)) && !subject.interface.is_main() {
            Machine::new(self.walk.shop, side, &mut strand.thread, &Facts::default()).leave()?;
        } else {
            // Nothing of the memory can be seen after a program has ended.
            strand.thread = Thread::default();
        }
        for (known, other) in &mut behaviour.endings {
            let truth = self.separator([other.guard, strand.guard]);
            let mut merged =
                |kind, pair: [Term; 2]| Some(self.merged_value(truth, kind, pair.map(Value::from))?.term);
            let both = match (&*known, &stop) {
                _ if *known == stop => Some(stop.clone()),
                (&Stop::Exit(ours), &Stop::Exit(theirs)) => {
                    merged(Some(Scalar::INT), [ours, theirs]).map(Stop::Exit)
                }
                (&Stop::Return(Some(ours)), &Stop::Return(Some(theirs))) => {
                    let kind = subject.codes[side].program.functions[0].result;
                    merged(kind, [ours, theirs]).map(|result| Stop::Return(Some(result)))
                }
                _ => None,
            };
            if let Some(both) = both
                && self.merge(side, other, &mut strand)?
            {
                *known = both;
                return Ok(());
            }
        }
        behaviour.endings.push((stop, strand));
        if behaviour.endings.len() > MAX_STRANDS { refuse("too many paths stay apart") } else { Ok(()) }
    }

    /// Notes a truth that holds of all runs that count. For the second program that rests on its checks so far.
    pub(super) fn learn(&mut self, side: usize, truth: Term) {
        if self.plain.iter().len() < MAX_PLAIN_FACTS[0] {
            self.plain.add(truth);
        }
        if side == 0 {
            self.facts.add(truth);
        }
    }

    /// All other paths have failed, so a run that has not is on this one.
    fn drop_guard(&mut self, side: usize, strand: &mut Strand) {
        while let Some((truth, rest)) = self.guards.first_literal(&mut self.walk.shop.terms, strand.guard) {
            self.learn(side, truth);
            strand.guard = rest;
        }
        let rest = self.guards.truth(&mut self.walk.shop.terms, strand.guard);
        self.learn(side, rest);
        strand.guard = Guard::ALWAYS;
    }

    fn facts_under(&mut self, mut guard: Guard) -> Facts {
        let mut facts = self.plain.clone();
        for _ in 0..MAX_PLAIN_FACTS[1] {
            let Some((truth, rest)) = self.guards.first_literal(&mut self.walk.shop.terms, guard) else {
                break;
            };
            facts.add(truth);
            guard = rest;
        }
        facts
    }

    fn branch(&mut self, side: usize, truth: Term, strand: Strand, waiting: &mut Waiting) -> Walked<()> {
        let truth = self.swept(side, truth)?;
        let test = self.guards.of(&self.walk.shop.terms, truth);
        let guards = [self.guards.and_not(strand.guard, test), self.guards.and(strand.guard, test)];
        self.walk.shop.pay(4 + strand.thread.values.len() / 8)?;
        for (holds, mut thread) in [(false, strand.thread.clone()), (true, strand.thread)] {
            let guard = guards[usize::from(holds)];
            if guard != Guard::NEVER {
                Machine::new(self.walk.shop, side, &mut thread, &self.plain).take_branch(holds);
                self.enqueue(side, Strand { guard, thread }, waiting)?;
            }
        }
        Ok(())
    }

    /// The checks of the first program become facts at once.
    pub(super) fn run(&mut self, side: usize, thread: Thread) -> Walked<Result<Behaviour, Detour>> {
        let (mut waiting, mut behaviour) = (Waiting::new(), Behaviour::default());
        let mut may_narrow = side == 0 && self.walk.shop.case.narrowings < MAX_NARROWINGS;
        self.enqueue(side, Strand { guard: Guard::ALWAYS, thread }, &mut waiting)?;
        while let Some(mut first) = waiting.first_entry() {
            let (is_early, mut strand) =
                (first.key()[0] == 0, first.get_mut().pop().expect("no place is empty"));
            first.get().is_empty().then(|| first.remove());
            if waiting.is_empty() && behaviour.endings.is_empty() {
                self.drop_guard(side, &mut strand);
            }
            if !is_early
                && std::mem::take(&mut may_narrow)
                && let Some(detour) = self.walk.shop.narrowing(&self.facts)
            {
                return Ok(Err(detour));
            }
            self.pay()?;
            let facts = self.facts_under(strand.guard);
            let mut machine = Machine::new(self.walk.shop, side, &mut strand.thread, &facts);
            let stop = machine.run_until(!waiting.is_empty())?;
            let rounds = matches!(stop, Stop::Branch(_)).then(|| machine.rounds_ended_by_branch()).flatten();
            for Check { truth, is_overflow } in machine.checks {
                let terms = &mut self.walk.shop.terms;
                let guard = self.guards.truth(terms, strand.guard);
                let truth = terms.implies(guard, truth);
                match side {
                    0 if is_early => self.learn(side, truth),
                    0 => self.facts.add(truth),
                    _ => behaviour.checks.push(Check { truth, is_overflow }),
                }
            }
            behaviour.printed.extend(strand.thread.printed.drain(..).map(|item| (strand.guard, item)));
            self.sweep(side, &mut strand.thread)?;
            match stop {
                Stop::Failed => {}
                Stop::Ready | Stop::Head => self.enqueue(side, strand, &mut waiting)?,
                Stop::Branch(truth) => match rounds.map(|rounds| (rounds, self.walk.shop.split_for(truth))) {
                    Some((_, Some(split))) => return Ok(Err(split)),
                    Some((MAX_OPEN_ROUNDS.., None)) => return refuse("a loop has no small bound"),
                    _ => self.branch(side, truth, strand, &mut waiting)?,
                },
                Stop::Call(_) => return refuse("a call cannot be followed"),
                Stop::Return(_) | Stop::Exit(_) | Stop::Abort => {
                    self.end(side, stop, strand, &mut behaviour)?
                }
            }
        }
        let is_void = side == 0 && (behaviour.endings.is_empty() || self.facts.contains(Terms::ZERO));
        Ok(if is_void { Err(Detour::Empty) } else { Ok(behaviour) })
    }
}
