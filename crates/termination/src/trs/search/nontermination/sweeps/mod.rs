//! Non-looping sequences of strings, in which a short word sweeps to and fro over a growing power.
//!
//! It enumerates closures that start from `m^n`, shortest first, until the last string holds a later member of the
//! first. (After Oppelt, Automatische Erkennung von Ableitungsmustern in nichtterminierenden Wortersetzungssystemen, 2008.)

mod crossings;
mod spelling;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use crossings::{Crossing, Crossings};
use foldhash::HashSet;
use nestrel_proof::{Attempt, Effort, Halt, accepted};

use super::words::{WordRule, Words};
use crate::trs::ProblemData;
use crate::trs::kernel::nontermination::{Pattern, patterns};

const MAX_CLOSURES: usize = 300_000;
const MAX_FACTOR: usize = 8;
const MAX_CONSTANT: usize = 40;
const LONGEST_END: usize = 40;

/// `before base^(factor * n + constant) after`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Family {
    before: Vec<u8>,
    /// Its place among the bases of the crossings.
    base: usize,
    factor: usize,
    constant: usize,
    after: Vec<u8>,
}

#[derive(Clone, Copy)]
enum By {
    Rule(u32),
    Crossing(usize),
}

/// A step from the last string of the parent, once that is extended.
struct Action {
    parent: usize,
    /// The letters that are added at either end.
    extension: [Vec<u8>; 2],
    /// The extended string, with the copies of the base where the step needs them.
    string: Family,
    offset: usize,
    by: By,
}

#[derive(PartialEq, Eq, Hash)]
struct Closure {
    first: Family,
    last: Family,
    has_strict_step: bool,
}

struct Search<'a> {
    words: &'a Words,
    crossings: &'a Crossings,
    closures: Vec<(Rc<Closure>, Option<Action>)>,
    known: HashSet<Rc<Closure>>,
    waiting: BinaryHeap<Reverse<(usize, usize)>>,
    effort: &'a Effort<'a>,
}

pub(super) fn find(words: &Words, problem: &ProblemData, effort: &Effort) -> Attempt<Pattern> {
    let crossings = &Crossings::find(words, effort)?;
    let (closures, known, waiting) = Default::default();
    let mut search = Search { words, crossings, closures, known, waiting, effort };
    for base in 0..crossings.bases.len() {
        let first = Family { base, factor: 1, ..Family::default() };
        search.add(Closure { last: first.clone(), first, has_strict_step: false }, None)?;
    }
    while let Some(Reverse((_, id))) = search.waiting.pop().filter(|_| search.closures.len() < MAX_CLOSURES) {
        let closure = search.closures[id].0.clone();
        if closure.recurs() {
            let pattern = spelling::spell(&search, id, &problem.signature);
            return Ok(accepted(patterns::check(problem, &pattern, effort))?.map(|_| pattern));
        }
        search.rewrite(id, &closure.last)?;
        search.cross(id, &closure.last)?;
    }
    Ok(None)
}

impl Closure {
    fn recurs(&self) -> bool {
        let Self { first, last, has_strict_step } = self;
        let is_later = last.base == first.base && last.constant >= first.constant;
        *has_strict_step
            && is_later
            && last.before.ends_with(&first.before)
            && last.after.starts_with(&first.after)
    }
}

impl Family {
    fn extended(&self, [front, back]: &[Vec<u8>; 2]) -> Self {
        Self { before: [&front[..], &self.before].concat(), after: [&self.after[..], back].concat(), ..*self }
    }

    /// Counts the copies of the base beside the power as part of it.
    fn absorb(&mut self, base: &[u8]) {
        while self.before.ends_with(base) {
            self.before.truncate(self.before.len() - base.len());
            self.constant += 1;
        }
        while self.after.starts_with(base) {
            self.after.drain(..base.len());
            self.constant += 1;
        }
    }
}

impl Search<'_> {
    fn add(&mut self, mut closure: Closure, action: Option<Action>) -> Result<(), Halt> {
        let [first, last] = [&mut closure.first, &mut closure.last].map(|family| {
            let base = &self.crossings.bases[family.base];
            family.absorb(base);
            family.before.len() + base.len() * (family.factor + family.constant) + family.after.len()
        });
        let Family { before, factor, constant, after, .. } = &closure.last;
        let is_small = *factor <= MAX_FACTOR
            && *constant <= MAX_CONSTANT
            && before.len().max(after.len()) <= LONGEST_END;
        let closure = Rc::new(closure);
        if is_small && self.known.insert(closure.clone()) {
            self.waiting.push(Reverse((2 * first + last, self.closures.len())));
            self.closures.push((closure, action));
        }
        self.effort.spend(10)
    }

    fn take(&mut self, action: Action, last: Family) -> Result<(), Halt> {
        let parent = &self.closures[action.parent].0;
        let is_strict = matches!(action.by, By::Rule(rule) if !self.words.rules[rule as usize].is_weak);
        let first = parent.first.extended(&action.extension);
        self.add(Closure { first, last, has_strict_step: parent.has_strict_step || is_strict }, Some(action))
    }

    /// Steps by rules on either side of the power, which may reach over the ends.
    fn rewrite(&mut self, parent: usize, last: &Family) -> Result<(), Halt> {
        let copies = self.crossings.bases[last.base].repeat(last.constant);
        let bare = Family { constant: 0, ..last.clone() };
        let left = Family { before: [&last.before[..], &copies].concat(), ..bare.clone() };
        let right = Family { after: [&copies[..], &last.after].concat(), ..bare };
        for (WordRule { lhs, rhs, .. }, rule) in self.words.rules.iter().zip(0..) {
            self.effort.spend(1 + (left.before.len() + right.after.len()) / 16)?;
            for end in (1..=left.before.len()).filter(|&end| are_suffixes(&left.before[..end], lhs)) {
                let extension = [lhs[..lhs.len().saturating_sub(end)].to_vec(), Vec::new()];
                let (string, offset) = (left.extended(&extension), end.saturating_sub(lhs.len()));
                let before = [&left.before[..offset], rhs, &left.before[end..]].concat();
                let action = Action { parent, extension, string, offset, by: By::Rule(rule) };
                self.take(action, Family { before, ..left.clone() })?;
            }
            for start in (0..right.after.len()).filter(|&start| are_prefixes(&right.after[start..], lhs)) {
                let end = right.after.len().min(start + lhs.len());
                let extension = [Vec::new(), lhs[end - start..].to_vec()];
                let (string, offset) =
                    (right.extended(&extension), right.before.len() + right.factor + start);
                let after = [&right.after[..start], rhs, &right.after[end..]].concat();
                let action = Action { parent, extension, string, offset, by: By::Rule(rule) };
                self.take(action, Family { after, ..right.clone() })?;
            }
        }
        Ok(())
    }

    /// Steps in which a word beside the power crosses it.
    fn cross(&mut self, parent: usize, last: &Family) -> Result<(), Halt> {
        self.effort.spend(self.crossings.all.len() / 32)?;
        for (index, crossing) in self.crossings.all.iter().enumerate().filter(|(_, it)| it.from == last.base)
        {
            let Crossing { carrier, to, factor, goes_right, .. } = crossing;
            let (mut extension, mut next) = <([Vec<u8>; 2], Family)>::default();
            let mut offset = last.before.len();
            if *goes_right && are_suffixes(&last.before, carrier) {
                extension[0] = carrier[..carrier.len().saturating_sub(offset)].to_vec();
                offset = offset.saturating_sub(carrier.len());
                (next.before, next.after) =
                    (last.before[..offset].to_vec(), [&carrier[..], &last.after].concat());
            } else if !goes_right && are_prefixes(&last.after, carrier) {
                let taken = carrier.len().min(last.after.len());
                extension[1] = carrier[taken..].to_vec();
                (next.before, next.after) =
                    ([&last.before[..], carrier].concat(), last.after[taken..].to_vec());
            } else {
                continue;
            }
            (next.base, next.factor, next.constant) = (*to, last.factor * factor, last.constant * factor);
            let string = last.extended(&extension);
            self.take(Action { parent, extension, string, offset, by: By::Crossing(index) }, next)?;
        }
        Ok(())
    }
}

/// Whether one is a prefix of the other.
fn are_prefixes(first: &[u8], second: &[u8]) -> bool {
    first.starts_with(second) || second.starts_with(first)
}

fn are_suffixes(first: &[u8], second: &[u8]) -> bool {
    first.ends_with(second) || second.ends_with(first)
}
