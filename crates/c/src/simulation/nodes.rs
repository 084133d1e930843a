//! The nodes of the graph, and the test that a state is an instance of one.

use std::collections::BTreeSet;

use nestrel_c_language::program::Scalar;

use super::facts::Facts;
use super::machine::{Machine, Workshop};
use super::plan::Walked;
use super::state::{Frame, Holder, Object, Slot, State, Thread, Value};
use super::terms::{Op, Substitution, Term};

/// Which call a state is in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Scope {
    /// That of the compared functions.
    Compared,
    /// That of two functions that are called together.
    Pair([usize; 2]),
}

/// All of a state but its terms. Only states with one key can be instances of each other.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub(super) scope: Scope,
    /// They are empty before the call.
    frames: [Vec<Frame>; 2],
    objects: [Vec<(Holder, Object)>; 2],
    /// The slots that point to private objects.
    pointers: [Vec<(Slot, Holder)>; 2],
}

impl Key {
    pub(super) fn of(scope: Scope, State { threads, .. }: &State) -> Self {
        let threads = threads.each_ref();
        Self {
            scope,
            frames: threads.map(|thread| thread.frames.clone()),
            objects: threads
                .map(|thread| thread.objects.iter().map(|(&holder, &object)| (holder, object)).collect()),
            pointers: threads.map(|thread| {
                thread.values.iter().filter_map(|(&slot, value)| Some((slot, value.object?))).collect()
            }),
        }
    }
}

/// A slot of a side, and whether the offset of its pointer is meant or the rest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Part {
    pub(super) is_offset: bool,
    pub(super) side: usize,
    pub(super) slot: Slot,
}

/// A state that stands for all its instances. Its symbols may have any values in their ranges that meet its facts.
#[derive(Clone)]
pub(super) struct Pattern {
    pub(super) state: State,
    /// The symbols that an instance replaces, each with the part that tells by what. The others stay as they are.
    pub(super) own: Vec<(Term, Part)>,
}

impl Workshop<'_> {
    pub(super) fn kind(&self, thread: &Thread, side: usize, slot: Slot) -> Option<Scalar> {
        let program = self.subject.codes[side].program;
        match slot {
            Slot::Variable(Holder::Global(global)) => Some(program.globals[global].declaration.kind),
            Slot::Variable(Holder::Local { depth, local }) => {
                Some(program.functions[thread.frames[depth].function].locals[local].kind)
            }
            Slot::Cell(holder, offset) => Some(self.plan.layouts[&thread.site(side, holder)][&offset]),
            _ => None,
        }
    }

    /// Gives each state the cells that only the other has, with what they hold in it.
    pub(super) fn match_cells(&mut self, mut states: [&mut State; 2]) -> Walked<()> {
        (0..2).try_for_each(|side| {
            self.match_cells_of(side, states.each_mut().map(|state| &mut state.threads[side]))
        })
    }

    pub(super) fn match_cells_of(&mut self, side: usize, mut threads: [&mut Thread; 2]) -> Walked<()> {
        let slots = threads.iter().flat_map(|thread| thread.values.keys());
        for slot in BTreeSet::from_iter(slots.copied().filter(|slot| matches!(slot, Slot::Cell(..)))) {
            let (Slot::Cell(holder, offset), Some(kind)) = (slot, self.kind(threads[0], side, slot)) else {
                continue;
            };
            for thread in &mut threads {
                let value = Machine::new(self, side, thread, &Facts::default()).cell(holder, offset, kind)?;
                thread.values.insert(slot, value);
            }
        }
        Ok(())
    }

    pub(super) fn part(&self, state: &State, part: Part) -> Option<Term> {
        let (base, offset) = self.terms.split(state.threads[part.side].values.get(&part.slot)?.term);
        Some(if part.is_offset { offset } else { base })
    }

    /// Whether a symbol may stand for a value.
    pub(super) fn may_be(&mut self, symbol: Term, value: Term, state: &State) -> bool {
        let &Op::Symbol(_, range, flaw) = self.terms.op(symbol) else { return false };
        state.facts.flaw(&mut self.terms, value) <= flaw
            && state.facts.shows_within(&mut self.terms, value, range)
    }

    fn binding(&mut self, pattern: &Pattern, state: &State) -> Option<Substitution> {
        let mut pairs = Vec::new();
        for &(symbol, part) in &pattern.own {
            pairs.push((symbol, self.part(state, part).filter(|&value| self.may_be(symbol, value, state))?));
        }
        Some(self.terms.substitution(pairs))
    }

    /// Whether each concrete state that a settled state stands for is one of the pattern's. The two have one key, and
    /// the same cells.
    pub(super) fn covers(&mut self, pattern: &Pattern, state: &State) -> bool {
        let Some(mut binding) = self.binding(pattern, state) else { return false };
        let has_values = pattern.state.threads.iter().zip(&state.threads).all(|(general, thread)| {
            // A cell that the pattern lacks would be blank in it.
            let is_kept = |slot: &Slot| !matches!(slot, Slot::Cell(..)) || general.values.contains_key(slot);
            thread.values.keys().all(is_kept)
                && general.values.iter().all(|(slot, value)| {
                    let instance = Value { term: self.terms.substitute(value.term, &mut binding), ..*value };
                    thread.values.get(slot) == Some(&instance)
                })
        });
        has_values
            && pattern.state.facts.iter().all(|fact| {
                let instance = self.terms.substitute(fact, &mut binding);
                state.facts.shows(&mut self.terms, instance)
            })
            && binding.exposed.iter().all(|&(value, flaw)| state.facts.flaw(&mut self.terms, value) <= flaw)
    }
}
