//! The conditions under which runs take a path, as binary decision diagrams over the tests of branches.
//!
//! Paths that part and meet again get back the very guard that they had. The latest test is at the top.

use foldhash::HashMap;

use crate::simulation::terms::{Term, Terms};

/// The most results that are kept.
const MAX_SIZE: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Guard(usize);

#[derive(Default)]
pub(super) struct Guards {
    /// For each guard but the two constants: its test, and the guards where that holds and where it does not.
    nodes: Vec<(Term, [Guard; 2])>,
    known: HashMap<(Term, [Guard; 2]), Guard>,
    choices: HashMap<[Guard; 3], Guard>,
    separators: HashMap<[Guard; 2], Guard>,
    truths: HashMap<Guard, Term>,
}

impl Guard {
    pub(super) const NEVER: Self = Self(0);
    pub(super) const ALWAYS: Self = Self(1);
}

impl Guards {
    /// How much it holds, which is also the work that it has done.
    pub(super) fn size(&self) -> usize {
        self.choices.len() + self.separators.len()
    }

    /// Whether it holds too much. From then on its guards mean nothing.
    pub(super) fn is_spoilt(&self) -> bool {
        self.size() > MAX_SIZE
    }

    fn top(&self, guard: Guard) -> Option<(Term, [Guard; 2])> {
        Some(self.nodes[guard.0.checked_sub(2)?])
    }

    fn node(&mut self, test: Term, cases: [Guard; 2]) -> Guard {
        if cases[0] == cases[1] {
            return cases[0];
        }
        *self.known.entry((test, cases)).or_insert_with(|| {
            self.nodes.push((test, cases));
            Guard(self.nodes.len() + 1)
        })
    }

    /// The topmost test of some guards, and what each is in its two cases.
    fn split<const N: usize>(&self, guards: [Guard; N]) -> (Term, [[Guard; 2]; N]) {
        let tops = guards.map(|guard| self.top(guard));
        let test = tops.iter().flatten().map(|top| top.0).max().expect("one is not constant");
        let cases =
            |index: usize| tops[index].filter(|top| top.0 == test).map_or([guards[index]; 2], |top| top.1);
        (test, std::array::from_fn(cases))
    }

    pub(super) fn of(&mut self, terms: &Terms, truth: Term) -> Guard {
        match terms.literal(truth) {
            (Terms::ZERO, _) => Guard::NEVER,
            (Terms::ONE, _) => Guard::ALWAYS,
            (test, true) => self.node(test, [Guard::ALWAYS, Guard::NEVER]),
            (test, false) => self.node(test, [Guard::NEVER, Guard::ALWAYS]),
        }
    }

    /// If the first, then the second, else the third.
    fn choice(&mut self, guards: [Guard; 3]) -> Guard {
        match guards {
            [Guard::ALWAYS, only, _] | [Guard::NEVER, _, only] | [only, Guard::ALWAYS, Guard::NEVER] => only,
            [_, yes, no] if yes == no => yes,
            _ if let Some(&known) = self.choices.get(&guards) => known,
            _ if self.is_spoilt() => Guard::NEVER,
            _ => {
                let (test, parts) = self.split(guards);
                let cases = [0, 1].map(|case| self.choice(parts.map(|part| part[case])));
                let guard = self.node(test, cases);
                *self.choices.entry(guards).or_insert(guard)
            }
        }
    }

    pub(super) fn and(&mut self, first: Guard, second: Guard) -> Guard {
        if first == second { first } else { self.choice([first, second, Guard::NEVER]) }
    }

    pub(super) fn or(&mut self, first: Guard, second: Guard) -> Guard {
        if first == second { first } else { self.choice([first, Guard::ALWAYS, second]) }
    }

    pub(super) fn and_not(&mut self, first: Guard, second: Guard) -> Guard {
        self.choice([second, Guard::NEVER, first])
    }

    /// A guard with few tests that holds where the first does, and not where the second does. The two exclude each other.
    pub(super) fn separator(&mut self, pair: [Guard; 2]) -> Guard {
        match pair {
            [Guard::NEVER, _] => Guard::NEVER,
            [_, Guard::NEVER] => Guard::ALWAYS,
            _ if let Some(&known) = self.separators.get(&pair) => known,
            _ if self.is_spoilt() => Guard::NEVER,
            _ => {
                let (test, parts) = self.split(pair);
                let without = parts.map(|[yes, no]| self.or(yes, no));
                let guard = if self.and(without[0], without[1]) == Guard::NEVER {
                    self.separator(without)
                } else {
                    let cases = [0, 1].map(|case| self.separator(parts.map(|part| part[case])));
                    self.node(test, cases)
                };
                *self.separators.entry(pair).or_insert(guard)
            }
        }
    }

    pub(super) fn truth(&mut self, terms: &mut Terms, guard: Guard) -> Term {
        let Some((test, cases)) = self.top(guard) else {
            return if guard == Guard::ALWAYS { Terms::ONE } else { Terms::ZERO };
        };
        if let Some(&truth) = self.truths.get(&guard) {
            return truth;
        }
        let cases = cases.map(|case| self.truth(terms, case));
        *self.truths.entry(guard).or_insert(terms.choice(test, cases, true))
    }

    /// The first of the guard's tests that it decides, as a truth, and the rest of the guard.
    pub(super) fn first_literal(&self, terms: &mut Terms, guard: Guard) -> Option<(Term, Guard)> {
        match self.top(guard)? {
            (test, [rest, Guard::NEVER]) => Some((test, rest)),
            (test, [Guard::NEVER, rest]) => Some((terms.not(test), rest)),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use nestrel_c_language::program::IntegerModel;

    use super::*;
    use crate::simulation::terms::{Flaw, Range};

    /// Each guard beside its truth table, as a bit for each of the 32 valuations of five tests.
    #[test]
    fn guards_agree_with_truth_tables() {
        let (mut terms, mut guards) = (Terms::new(IntegerModel::C), Guards::default());
        let tests = [(); 5].map(|()| terms.symbol(Range::TRUTH, Flaw::None));
        let table = |guards: &mut Guards, terms: &mut Terms, guard| {
            let truth = guards.truth(terms, guard);
            (0..32_u32).fold(0, |table, row| {
                let values =
                    (0..5).map(|bit| (tests[bit], [Terms::ZERO, Terms::ONE][row as usize >> bit & 1]));
                let value = terms.substitute(truth, &mut terms.substitution(values));
                table | u32::try_from(terms.as_constant(value).unwrap()).unwrap() << row
            })
        };
        let rows = [0xAAAA_AAAA, 0xCCCC_CCCC, 0xF0F0_F0F0, 0xFF00_FF00, 0xFFFF_0000_u32];
        let mut all = Vec::from_iter(tests.map(|test| guards.of(&terms, test)).into_iter().zip(rows));
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let [(first, ours), (second, theirs)] = [(); 2].map(|()| all[rng.usize(..all.len())]);
            let rest = guards.and_not(first, second);
            let separator = guards.separator([rest, second]);
            let between = table(&mut guards, &mut terms, separator);
            assert_eq!((ours & !theirs & !between, theirs & between), (0, 0));
            let made = [guards.and(first, second), guards.or(first, second), rest];
            for (guard, expected) in made.into_iter().zip([ours & theirs, ours | theirs, ours & !theirs]) {
                assert_eq!(table(&mut guards, &mut terms, guard), expected);
                all.extend((guard > Guard::ALWAYS).then_some((guard, expected)));
            }
        }
    }
}
