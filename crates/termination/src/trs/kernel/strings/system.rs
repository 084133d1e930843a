//! String rewrite systems, and their weights.

use std::sync::Arc;

use nestrel_proof::term::{Rule, Signature, Symbol, Term, Variable};
use nestrel_proof::{Effort, Halt, require, require_room};

use super::tiling::MAX_SIZE;
use crate::trs::kernel::System;
use crate::trs::kernel::pairs::usable::chosen;

/// The claim that no sequence of strings has infinitely many steps by rules that are not weak.
#[derive(Clone, Debug)]
pub struct StringSystem {
    /// The letters of the rules are unary symbols.
    pub(crate) signature: Arc<Signature>,
    pub(crate) rules: Vec<StringRule>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StringRule {
    pub(crate) lhs: Vec<Symbol>,
    pub(crate) rhs: Vec<Symbol>,
    pub(crate) is_weak: bool,
}

/// By letter. Letters beyond the end weigh nothing.
pub(crate) type Weights = Vec<u64>;

impl StringRule {
    /// `None` unless the rule has the form `a(b(..(x))) -> c(..(x))`.
    pub(crate) fn of(rule: &Rule) -> Option<Self> {
        let word = |mut term: &Term| {
            let mut letters = Vec::new();
            while let (Some(letter), [rest]) = (term.symbol(), term.arguments()) {
                letters.push(letter);
                term = rest;
            }
            Some((letters, term.as_variable()?))
        };
        let ((lhs, end), (rhs, other_end)) = (word(&rule.lhs)?, word(&rule.rhs)?);
        (end == other_end).then_some(Self { lhs, rhs, is_weak: rule.is_weak })
    }

    pub(crate) fn to_terms(&self) -> Rule {
        Rule { lhs: StringSystem::term(&self.lhs), rhs: StringSystem::term(&self.rhs), is_weak: self.is_weak }
    }

    pub(crate) fn has_empty_side(&self) -> bool {
        self.lhs.is_empty() || self.rhs.is_empty()
    }

    pub(crate) fn reversed(&self) -> Self {
        let mirrored = |word: &[Symbol]| word.iter().rev().copied().collect();
        Self { lhs: mirrored(&self.lhs), rhs: mirrored(&self.rhs), is_weak: self.is_weak }
    }

    /// Each step of the old rule is one of the new rule, since that may stand in any context.
    pub(crate) fn stripped(&self, [start, end]: [usize; 2]) -> Result<Self, Halt> {
        fn cut(word: &[Symbol], start: usize, end: usize) -> Option<[&[Symbol]; 3]> {
            let (prefix, rest) = word.split_at_checked(start)?;
            let (middle, suffix) = rest.split_at(rest.len().checked_sub(end)?);
            Some([prefix, middle, suffix])
        }
        let (Some(left), Some(right)) = (cut(&self.lhs, start, end), cut(&self.rhs, start, end)) else {
            return Err(Halt::invalid("the stripped ends overlap"));
        };
        require!(left[0] == right[0] && left[2] == right[2], "a stripped end is not common to both sides");
        Ok(Self { lhs: left[1].into(), rhs: right[1].into(), is_weak: self.is_weak })
    }

    /// False if it loses weight. It must not gain any.
    pub(crate) fn keeps_weight(&self, weights: &Weights) -> Result<bool, Halt> {
        let of_letter = |letter: &Symbol| u128::from(weights.get(letter.index()).copied().unwrap_or(0));
        let [before, after] = [&self.lhs, &self.rhs].map(|word| word.iter().map(of_letter).sum::<u128>());
        // A string's weight is a natural number. If it never rises, it falls finitely often.
        require!(before >= after, "a rule gains weight");
        Ok(before == after)
    }
}

impl StringSystem {
    /// A term is a finite number of strings between other symbols, and steps never join two of them.
    pub(crate) fn from_terms(system: &System) -> Result<Self, Halt> {
        let rules = system.rules.iter().map(StringRule::of).collect::<Option<_>>();
        let rules = rules.ok_or_else(|| Halt::invalid("a rule is not a string rule"))?;
        Ok(Self { signature: system.signature.clone(), rules })
    }

    pub(crate) fn to_terms(&self) -> Result<System, Halt> {
        let fits = |rule: &StringRule| rule.lhs.len().max(rule.rhs.len()) < Term::MAX_DEPTH;
        require_room!(self.rules.iter().all(fits), "a string is too long for a term");
        Ok(System::full(self.signature.clone(), self.rules.iter().map(StringRule::to_terms).collect()))
    }

    pub(crate) fn term(word: &[Symbol]) -> Term {
        word.iter().rev().fold(Term::variable(Variable(0)), |rest, &letter| Term::apply(letter, [rest]))
    }

    pub(crate) fn map_rules(&self, image: impl FnMut(&StringRule) -> StringRule) -> Self {
        Self { signature: self.signature.clone(), rules: self.rules.iter().map(image).collect() }
    }

    pub(crate) fn reversed(&self) -> Self {
        self.map_rules(StringRule::reversed)
    }

    pub(crate) fn stripped(&self, ends: &[[usize; 2]]) -> Result<Self, Halt> {
        require!(ends.len() == self.rules.len(), "the ends are not listed for each rule");
        let rules = self.rules.iter().zip(ends).map(|(rule, &ends)| rule.stripped(ends));
        Ok(Self { signature: self.signature.clone(), rules: rules.collect::<Result<_, _>>()? })
    }

    /// A sequence with infinitely many strict steps among finitely many strings has a cycle with one. That cycle runs
    /// backwards by the swapped rules.
    pub(crate) fn inverted(&self) -> Result<Self, Halt> {
        // So a sequence meets only finitely many strings.
        require!(self.rules.iter().all(|rule| rule.lhs.len() == rule.rhs.len()), "a rule changes the length");
        Ok(self.map_rules(|rule| StringRule { lhs: rule.rhs.clone(), rhs: rule.lhs.clone(), ..*rule }))
    }

    /// Letters that are in no rule cut a string into a fixed number of parts, so some part has infinitely many strict
    /// steps if the whole has. With one more letter in front of that part, a letter stands before each of its redexes.
    pub(crate) fn context_closure(&self, effort: &Effort) -> Result<Self, Halt> {
        let (letters, mut rules, mut size) = (self.letters(), Vec::new(), 0);
        // Without a letter to put in front, a rule would have no copy.
        require!(!letters.is_empty(), "the rules have no letter");
        for rule in &self.rules {
            if !rule.has_empty_side() {
                rules.push(rule.clone());
                continue;
            }
            let length = letters.len() * (3 + rule.lhs.len() + rule.rhs.len());
            size += length;
            require_room!(size <= MAX_SIZE, "the closure is too large");
            effort.spend(length)?;
            rules.extend(letters.iter().map(|&letter| {
                let [lhs, rhs] = [&rule.lhs, &rule.rhs].map(|side| [&[letter], &side[..]].concat());
                StringRule { lhs, rhs, is_weak: rule.is_weak }
            }));
        }
        Ok(Self { signature: self.signature.clone(), rules })
    }

    pub(crate) fn keeping(&self, stays: &[bool]) -> Self {
        Self { signature: self.signature.clone(), rules: chosen(&self.rules, stays).cloned().collect() }
    }

    /// Those of the rules, sorted.
    pub(crate) fn letters(&self) -> Vec<Symbol> {
        let mut occurs = vec![false; self.signature.len()];
        let letters = self.rules.iter().flat_map(|rule| rule.lhs.iter().chain(&rule.rhs));
        letters.for_each(|letter| occurs[letter.index()] = true);
        self.signature.symbols().filter(|letter| occurs[letter.index()]).collect()
    }

    pub(crate) fn size(&self) -> usize {
        self.rules.iter().map(|rule| 1 + rule.lhs.len() + rule.rhs.len()).sum()
    }

    pub(crate) fn allows_forward_closures(&self) -> bool {
        self.rules.iter().all(|rule| !rule.is_weak && !rule.lhs.is_empty())
    }

    pub(crate) fn is_trivial(&self) -> bool {
        self.rules.iter().all(|rule| rule.is_weak)
    }

    pub(crate) fn footprint(&self) -> usize {
        self.rules.len() * size_of::<StringRule>() + size_of::<Symbol>() * self.size()
    }
}
