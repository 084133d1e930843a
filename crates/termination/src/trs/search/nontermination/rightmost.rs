//! Long loops of string rewriting, by rightmost steps.
//!
//! Closures that differ only in the order of their steps are too many to reach such a loop. Here a word has one
//! sequence, and only its normal form is extended over the right end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;
use nestrel_proof::{Attempt, Effort, Halt};

use super::witness;
use super::words::{WordRule, Words};
use crate::trs::ProblemData;
use crate::trs::kernel::nontermination::Loop;

const MAX_STEPS: usize = 1024;
const LONGEST_WORD: usize = 4000;
const MAX_STORED_LETTERS: usize = 50 << 20;

/// A word under rightmost steps.
pub(super) struct Run<'a> {
    words: &'a Words,
    pub(super) word: Vec<u8>,
    /// No redex begins here or later.
    cursor: usize,
    /// The rule and the offset of each.
    pub(super) steps: Vec<(u32, usize)>,
}

impl<'a> Run<'a> {
    pub(super) fn new(words: &'a Words, word: Vec<u8>) -> Self {
        Self { words, cursor: word.len(), word, steps: Vec::new() }
    }

    /// Gives the rule and the offset of the next step, unless the word is normal or too long.
    pub(super) fn advance(&mut self, effort: &Effort) -> Attempt<(&'a WordRule, usize)> {
        let mut tried = 0;
        for offset in (0..self.cursor).rev().filter(|_| self.word.len() < LONGEST_WORD) {
            let candidates = self.words.starting_with(self.word[offset]);
            tried += 1 + candidates.len();
            let matches =
                |&&rule: &&u32| self.word[offset..].starts_with(&self.words.rules[rule as usize].lhs);
            let Some(&index) = candidates.iter().find(matches) else { continue };
            let rule = &self.words.rules[index as usize];
            effort.spend(2 + (tried + rule.rhs.len()) / 16)?;
            self.word.splice(offset..offset + rule.lhs.len(), rule.rhs.iter().copied());
            self.steps.push((index, offset));
            self.cursor = offset + rule.rhs.len();
            return Ok(Some((rule, offset)));
        }
        self.cursor = 0;
        effort.spend(2 + tried / 32).map(|()| None)
    }

    /// A loop if the factor of the last word that the steps after some earlier word have touched stands there again, at
    /// the cursor. That word is the one after 1, 2, 4 or more steps, as in Brent's search for a cycle.
    fn recurrence(&mut self, effort: &Effort) -> Result<Option<Loop>, Halt> {
        while self.steps.len() < MAX_STEPS {
            let (earlier, cursor, done) = (self.word.clone(), self.cursor, self.steps.len());
            // How many letters are untouched at either end.
            let (mut before, mut after, mut counts) = (cursor, earlier.len() - cursor, false);
            for _ in 0..done.max(1) {
                let Some((rule, offset)) = self.advance(effort)? else { return Ok(None) };
                let rest = self.word.len() - self.cursor;
                (before, after, counts) = (before.min(offset), after.min(rest), counts || !rule.is_weak);
                let touched = &earlier[before..earlier.len() - after];
                let has_room = self.cursor >= cursor && rest >= earlier.len() - cursor;
                if counts && has_room && self.word[self.cursor - (cursor - before)..].starts_with(touched) {
                    let steps = self.steps[done..].iter().map(|&(rule, offset)| (rule, offset - before));
                    return Ok(Some(self.words.spell(touched, steps)));
                }
            }
        }
        Ok(None)
    }
}

pub(super) fn find_loop(words: &Words, problem: &ProblemData, effort: &Effort) -> Attempt<Loop> {
    let (mut known, mut waiting, mut stored) = (HashSet::default(), BinaryHeap::new(), 0);
    let mut starts = Vec::from_iter(words.rules.iter().map(|rule| rule.lhs.clone()));
    while stored < MAX_STORED_LETTERS {
        for start in starts.drain(..) {
            let mut run = Run::new(words, start);
            if let Some(found) = run.recurrence(effort)? {
                return witness::complete(problem, found, effort);
            }
            effort.spend(4 + run.word.len() / 32)?;
            if run.cursor == 0 && known.insert(run.word.clone()) {
                stored += 2 * run.word.len() + 100;
                waiting.push(Reverse((run.word.len(), run.word)));
            }
        }
        let Some(Reverse((_, word))) = waiting.pop() else { break };
        for WordRule { lhs, .. } in &words.rules {
            effort.spend(lhs.len() / 16)?;
            let overlaps = (1..lhs.len()).filter(|&length| word.ends_with(&lhs[..length]));
            starts.extend(overlaps.map(|length| [&word, &lhs[length..]].concat()));
        }
    }
    Ok(None)
}
