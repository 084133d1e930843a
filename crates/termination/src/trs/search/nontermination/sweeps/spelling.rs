//! From a closure that recurs to the pattern that the kernel checks.

use nestrel_proof::term::{Signature, Symbol, Term};

use super::{Action, By, Crossing, Family, Search};
use crate::trs::kernel::nontermination::Pattern;
use crate::trs::kernel::nontermination::patterns::{Lemma, Move, Reason};
use crate::trs::kernel::nontermination::powers::{Exponent, Powers};
use crate::trs::kernel::strings::StringSystem;
use crate::trs::search::nontermination::words::WordRule;

struct Spelling<'a> {
    search: &'a Search<'a>,
    /// The base of each context.
    bases: Vec<usize>,
    powers: Powers<'a>,
}

pub(super) fn spell(search: &Search, id: usize, signature: &Signature) -> Pattern {
    let action = |id: usize| search.closures[id].1.as_ref();
    let history: Vec<_> = std::iter::successors(action(id), |later| action(later.parent)).collect();
    let (first, last) = (&search.closures[id].0.first, &search.closures[id].0.last);
    let mut bases = Vec::from_iter(history.iter().map(|action| action.string.base).chain([last.base]));
    bases.sort_unstable();
    bases.dedup();
    let context = |&base: &usize| StringSystem::term(&search.words.symbols(&search.crossings.bases[base]));
    let contexts: Vec<_> = bases.iter().map(context).collect();
    let spelling = Spelling { search, bases, powers: Powers { signature, contexts: &contexts } };

    let (mut moves, mut lemmas) = (Vec::new(), Vec::new());
    // What the later steps add at either end.
    let mut padding = <[Vec<u8>; 2]>::default();
    for Action { extension: [front, back], string, offset, by, .. } in history {
        let by = match *by {
            By::Rule(rule) => Reason::Rule(search.words.rules[rule as usize].index),
            By::Crossing(crossing) => {
                lemmas.push(spelling.lemma(&search.crossings.all[crossing]));
                Reason::Lemma(lemmas.len() - 1, exponent(string.constant, string.factor))
            }
        };
        let position = vec![0; padding[0].len() + offset];
        moves.push(Move { term: spelling.term(&string.extended(&padding)), position, by });
        padding = [[&padding[0][..], front].concat(), [&back[..], &padding[1]].concat()];
    }
    moves.reverse();
    let [start, end] = [first, last].map(|family| spelling.term(family));
    let mut next = [Exponent::default(); _];
    next[0] = exponent(last.constant - first.constant, last.factor);
    Pattern {
        contexts,
        lemmas,
        start,
        moves,
        end,
        position: vec![0; last.before.len() - first.before.len()],
        next,
    }
}

fn exponent(constant: usize, factor: usize) -> Exponent {
    Exponent([constant as u8, factor as u8, 0, 0])
}

impl Spelling<'_> {
    fn term(&self, Family { before, base, factor, constant, after }: &Family) -> Term {
        let context = self.bases.partition_point(|other| other < base);
        let rest = StringSystem::term(&self.search.words.symbols(after));
        let power = self.powers.raise(context, exponent(*constant, *factor), rest);
        let prefix = |rest, &letter: &Symbol| Term::apply(letter, [rest]);
        self.search.words.symbols(before).iter().rev().fold(power, prefix)
    }

    /// In its induction step the carrier crosses one copy of the base by the rules, and the others by the hypothesis.
    fn lemma(&self, Crossing { carrier, from, to, factor, goes_right, steps }: &Crossing) -> Lemma {
        let base = &self.search.crossings.bases[*from];
        let mut source = Family { base: *from, factor: 1, ..Family::default() };
        let mut target = Family { base: *to, factor: *factor, ..Family::default() };
        let step =
            |string: &Family, offset, by| Move { term: self.term(string), position: vec![0; offset], by };
        let mut moves = Vec::new();
        let mut string = if *goes_right {
            (source.before, target.after) = (carrier.clone(), carrier.clone());
            Family { before: [&carrier[..], base].concat(), ..source.clone() }
        } else {
            (source.after, target.before) = (carrier.clone(), carrier.clone());
            moves.push(step(
                &Family { before: base.clone(), ..source.clone() },
                base.len(),
                Reason::Hypothesis,
            ));
            Family { before: [&base[..], carrier].concat(), ..target.clone() }
        };
        for &(rule, offset) in steps {
            let WordRule { index, lhs, rhs, .. } = &self.search.words.rules[rule as usize];
            moves.push(step(&string, offset, Reason::Rule(*index)));
            string.before.splice(offset..offset + lhs.len(), rhs.iter().copied());
        }
        if *goes_right {
            moves.push(step(&string, string.before.len() - carrier.len(), Reason::Hypothesis));
        }
        Lemma { sides: [self.term(&source), self.term(&target)], moves }
    }
}
