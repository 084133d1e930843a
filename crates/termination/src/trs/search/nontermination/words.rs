//! The rules of a string system over bytes, for the searches for its loops.

use foldhash::HashMap;
use nestrel_proof::term::Symbol;
use nestrel_proof::{Attempt, Effort};

use crate::trs::ProblemData;
use crate::trs::kernel::nontermination::{Loop, Rewrite};
use crate::trs::kernel::strings::{StringRule, StringSystem};

/// A rule of the problem, over letters that are numbered anew.
pub(super) struct WordRule {
    pub(super) index: usize,
    pub(super) lhs: Vec<u8>,
    pub(super) rhs: Vec<u8>,
    pub(super) is_weak: bool,
}

/// A system, or its mirror image.
pub(super) struct Words {
    pub(super) rules: Vec<WordRule>,
    /// By the first letter of their left sides. Those without one come last.
    starting_with: Vec<Vec<u32>>,
    letters: Vec<Symbol>,
    is_reversed: bool,
}

/// A rewrite sequence in the making, as steps of the problem.
pub(super) struct Sequence<'a> {
    words: &'a Words,
    pub(super) last: Vec<u8>,
    found: Loop,
}

impl Words {
    /// `None` if a rule is not the problem's, or the letters do not fit a byte.
    pub(super) fn new(
        system: &StringSystem,
        problem: &ProblemData,
        is_reversed: bool,
        effort: &Effort,
    ) -> Attempt<Self> {
        effort.spend(problem.rules.iter().map(|rule| rule.size()).sum::<usize>() / 2)?;
        let letters = system.letters();
        let numbered = problem.rules.iter().enumerate();
        let indices: HashMap<_, _> =
            numbered.filter_map(|(index, rule)| Some((StringRule::of(rule)?, index))).collect();
        let rule = |rule: &StringRule| {
            let turned = if is_reversed { rule.reversed() } else { rule.clone() };
            let number = |letter: &Symbol| u8::try_from(letters.binary_search(letter).ok()?).ok();
            let [lhs, rhs] =
                [turned.lhs, turned.rhs].map(|word| word.iter().map(number).collect::<Option<Vec<_>>>());
            Some(WordRule { index: *indices.get(rule)?, lhs: lhs?, rhs: rhs?, is_weak: rule.is_weak })
        };
        let Some(rules) = system.rules.iter().map(rule).collect::<Option<Vec<_>>>() else { return Ok(None) };
        let mut starting_with = vec![Vec::new(); letters.len() + 1];
        for (rule, index) in rules.iter().zip(0..) {
            starting_with[rule.lhs.first().map_or(letters.len(), |&first| first.into())].push(index);
        }
        Ok(Some(Self { rules, starting_with, letters, is_reversed }))
    }

    pub(super) fn starting_with(&self, letter: u8) -> &[u32] {
        &self.starting_with[usize::from(letter)]
    }

    pub(super) fn with_empty_lhs(&self) -> &[u32] {
        &self.starting_with[self.letters.len()]
    }

    pub(super) fn letter_count(&self) -> usize {
        self.letters.len()
    }

    /// For each letter, a rule that erases it or turns it into another.
    pub(super) fn changers(&self) -> Vec<Option<u32>> {
        let changes = |&rule: &u32| {
            let WordRule { lhs, rhs, .. } = &self.rules[rule as usize];
            lhs.len() == 1 && rhs.len() <= 1 && lhs != rhs
        };
        self.starting_with.iter().map(|rules| rules.iter().copied().find(changes)).collect()
    }

    pub(super) fn sequence(&self, start: &[u8]) -> Sequence<'_> {
        let found =
            Loop { start: StringSystem::term(&self.symbols(start)), steps: Vec::new(), position: Vec::new() };
        Sequence { words: self, last: start.to_vec(), found }
    }

    /// The loop, without its position, that takes these rules at these offsets.
    pub(super) fn spell(&self, start: &[u8], steps: impl IntoIterator<Item = (u32, usize)>) -> Loop {
        let mut sequence = self.sequence(start);
        steps.into_iter().for_each(|(rule, offset)| sequence.rewrite(rule, offset));
        sequence.into_loop()
    }

    /// The word as the problem has it.
    pub(super) fn symbols(&self, word: &[u8]) -> Vec<Symbol> {
        let mut letters: Vec<_> = word.iter().map(|&letter| self.letters[usize::from(letter)]).collect();
        if self.is_reversed {
            letters.reverse();
        }
        letters
    }
}

/// The shortest word of which this one is a power.
pub(super) fn root(word: &[u8]) -> &[u8] {
    let repeats =
        |&period: &usize| word.len().is_multiple_of(period) && word[period..] == word[..word.len() - period];
    &word[..(1..word.len()).find(repeats).unwrap_or(word.len())]
}

impl Sequence<'_> {
    pub(super) fn rewrite(&mut self, rule: u32, offset: usize) {
        let WordRule { index, lhs, rhs, .. } = &self.words.rules[rule as usize];
        let depth = if self.words.is_reversed { self.last.len() - offset - lhs.len() } else { offset };
        self.found.steps.push(Rewrite { rule: *index, position: vec![0; depth], fresh: None });
        self.last.splice(offset..offset + lhs.len(), rhs.iter().copied());
    }

    /// Without its position.
    pub(super) fn into_loop(self) -> Loop {
        self.found
    }
}
