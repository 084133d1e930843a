//! Running small queries as Prolog does, in search of a run that never ends.
//!
//! A run that is still going after many calls has a long chain of calls within each other. Those of one predicate are
//! generalised to a family, and the comparisons that hold in all of them are its candidate conditions.

use std::collections::BTreeSet;

use foldhash::HashSet;
use nestrel_proof::term::{Term, Variable};
use nestrel_proof::{Attempt, Effort, Halt, accepted};
use num_bigint::BigInt;

use super::generalisation::{anti_unify, compact};
use super::queries::{Inputs, try_queries};
use crate::logic::kernel::arithmetic::{Test, integer};
use crate::logic::kernel::program::predicate;
use crate::logic::kernel::symbolic::endless::{EndlessRun, call_of, implies, is_member};
use crate::logic::kernel::symbolic::machine::{Event, Machine, Purpose};
use crate::logic::kernel::symbolic::state::{Kind, Pattern};
use crate::logic::kernel::symbolic::vocabulary::Vocabulary;
use crate::logic::{Clause, ProblemData};

/// A run of one query may use so much of its budget for each call that it is followed for.
const WORK_FOR_A_CALL: u64 = 400;
const LEAST_CALLS: u64 = 16;
const MOST_CALLS: u64 = 1500;
/// Of the ways from a family back to it.
const MAX_TURN_CALLS: usize = 60;
const LEAST_SAMPLES: usize = 3;
const MAX_SAMPLES: usize = 12;
const MAX_INTEGER_VARIABLES: usize = 6;

struct Search<'a, 'b> {
    machine: Machine<'a>,
    query: &'a Term,
    /// The families, with their conditions, from which some way does not come back.
    dead_ends: &'b mut HashSet<(Pattern, Vec<Term>)>,
    effort: &'a Effort<'a>,
}

pub(super) fn search(problem: &ProblemData, effort: &Effort) -> Attempt<EndlessRun> {
    let Some(mut vocabulary) = accepted(Vocabulary::new(problem, &Vec::new(), effort))? else {
        return Ok(None);
    };
    effort.spend(2 * problem.clauses.iter().map(Clause::size).sum::<usize>())?;
    let atoms = || problem.clauses.iter().flat_map(Clause::atoms);
    let leaves = atoms().flat_map(|atom| atom.subterms().skip(1)).filter(|part| part.arguments().is_empty());
    let mut constants: BTreeSet<_> = leaves.filter_map(Term::symbol).collect();
    let numbers = if problem.has_arithmetic() { -2..=5 } else { 0..=0 };
    constants.extend(numbers.map(|number| vocabulary.symbol(&number.to_string(), 0)));
    let data = atoms().filter(|atom| vocabulary.is_defined(atom) || vocabulary.shape(atom).0 == "=");
    let mut inputs = Inputs::new(data, constants.into_iter().map(|symbol| Term::apply(symbol, [])).collect());
    inputs.binds_outputs = true;
    let mut dead_ends = HashSet::default();
    try_queries(&problem.query, inputs, effort, |query, effort| {
        effort.spend(vocabulary.signature.len())?;
        let machine = Machine::new(vocabulary.clone(), Purpose::Run, effort);
        Search { machine, query, dead_ends: &mut dead_ends, effort }.refute()
    })
}

impl Search<'_, '_> {
    fn refute(&mut self) -> Attempt<EndlessRun> {
        let limit = (self.effort.remaining() / WORK_FOR_A_CALL).clamp(LEAST_CALLS, MOST_CALLS);
        let Some(chain) = self.longest_chain(limit as usize)? else { return Ok(None) };
        for root in BTreeSet::from_iter(chain.iter().map(predicate)) {
            let all = Vec::from_iter(chain.iter().filter(|atom| predicate(atom) == root));
            for (skipped, stride) in [(0, 1), (1, 1), (all.len() / 2, 1), (all.len() / 2, 2)] {
                let samples =
                    Vec::from_iter(all.iter().skip(skipped).step_by(stride).take(MAX_SAMPLES).copied());
                if samples.len() >= LEAST_SAMPLES
                    && let Some(run) = accepted(self.generalise(&samples, limit as usize))?.flatten()
                {
                    return Ok(Some(run));
                }
            }
        }
        if limit < MOST_CALLS { Err(Halt::Spent) } else { Ok(None) }
    }

    /// The calls around the deepest one, from the outside in. `None` if the run may end.
    fn longest_chain(&mut self, limit: usize) -> Attempt<Vec<Term>> {
        // Each with its caller and its depth.
        let mut calls = Vec::<(Term, Option<usize>, usize)>::new();
        self.machine.start(&call_of(self.query), &[]);
        // Most of the budget is left for the families.
        let reserve = self.effort.remaining() / 3 * 2;
        while calls.len() < limit && self.effort.remaining() > reserve {
            match accepted(self.machine.next_event())? {
                // The way has met an unknown goal or a limit. If it fails there, the run may still show a loop.
                None | Some(Some(Event::Answer(_))) => {}
                Some(None) => break,
                Some(Some(Event::End(_))) => return Ok(None),
                Some(Some(Event::Call(call))) => {
                    calls.push((
                        call.atom.clone(),
                        call.caller,
                        call.caller.map_or(0, |caller| calls[caller].2 + 1),
                    ));
                    self.machine.unfold(call);
                }
            }
        }
        let deepest = (0..calls.len()).max_by_key(|&number| calls[number].2);
        let chain = Vec::from_iter(std::iter::successors(deepest, |&number| calls[number].1));
        Ok((chain.len() >= LEAST_SAMPLES || self.effort.remaining() <= reserve)
            .then(|| chain.iter().rev().map(|&number| calls[number].0.clone()).collect()))
    }

    fn generalise(&mut self, samples: &[&Term], limit: usize) -> Attempt<EndlessRun> {
        self.effort.spend(samples.iter().map(|atom| 4 * atom.size()).sum())?;
        let mut images = Vec::new();
        let atom = anti_unify(samples.iter().copied().cloned().collect(), &mut images);
        let values = Vec::from_iter(images.iter().map(|column| {
            let value = |term: &Term| integer(&self.machine.vocabulary.signature, term.symbol()?);
            column.iter().map(value).collect::<Option<Vec<_>>>()
        }));
        let is_free = |column: &[Term]| {
            let is_alone = |(sample, term): (usize, &Term)| {
                images.iter().filter(|other| other[sample].contains(term)).count() == 1
            };
            column.iter().all(|term| term.symbol().is_none()) && column.iter().enumerate().all(is_alone)
        };
        let kinds = images.iter().zip(&values).map(|(column, values)| match values {
            Some(_) => Kind::Integer,
            None if column.iter().all(Term::is_ground) => Kind::Ground,
            None if is_free(column) => Kind::Free,
            None => Kind::Any,
        });
        let (family, candidates) = (Pattern { atom, kinds: kinds.collect() }, self.candidates(&values));
        if let Some(run) = self.confirmed(&family, &[], limit)? {
            return Ok(Some(run));
        }
        let mut conditions = candidates;
        let Some(mut run) = self.confirmed(&family, &conditions, limit)? else { return Ok(None) };
        // Fewer conditions are easier to read. There may be no budget for finding them.
        for index in (0..conditions.len()).rev() {
            let fewer = [&conditions[..index], &conditions[index + 1..]].concat();
            match self.confirmed(&family, &fewer, limit) {
                Ok(Some(shorter)) => (run, conditions) = (shorter, fewer),
                Ok(None) => {}
                Err(_) => break,
            }
        }
        Ok(Some(run))
    }

    /// For each integer that only rises or only falls, its first value as a bound, and how such integers compare.
    fn candidates(&mut self, values: &[Option<Vec<BigInt>>]) -> Vec<Term> {
        let known = values
            .iter()
            .zip(0..)
            .filter_map(|(column, index)| Some((column.as_ref()?, Term::variable(Variable(index)))));
        let (known, vocabulary) =
            (Vec::from_iter(known.take(MAX_INTEGER_VARIABLES)), &mut self.machine.vocabulary);
        let mut candidates = Vec::new();
        for (column, variable) in &known {
            let first = vocabulary.term(&column[0].to_string(), []);
            if column.is_sorted() {
                candidates.push(vocabulary.tests.atom(Test::AtMost, [first, variable.clone()]));
            } else if column.iter().rev().is_sorted() {
                candidates.push(vocabulary.tests.atom(Test::AtMost, [variable.clone(), first]));
            }
            for (others, other) in &known {
                let gaps =
                    Vec::from_iter(others.iter().zip(*column).map(|(larger, smaller)| larger - smaller));
                if gaps.is_sorted() && gaps[0] > BigInt::ZERO {
                    candidates.push(vocabulary.tests.atom(Test::Less, [variable.clone(), other.clone()]));
                }
            }
        }
        candidates
    }

    fn confirmed(&mut self, family: &Pattern, conditions: &[Term], limit: usize) -> Attempt<EndlessRun> {
        // The symbols of one query's run mean nothing in the next.
        let given = self.machine.vocabulary.given() as u32;
        let is_lasting =
            conditions.iter().chain([&family.atom]).flat_map(Term::symbols).all(|symbol| symbol.0 < given);
        let key = (family.clone(), conditions.to_vec());
        if self.dead_ends.contains(&key) {
            return Ok(None);
        }
        self.machine.start(family, conditions);
        let Some(turn) = accepted(self.stops(family, conditions, 1, MAX_TURN_CALLS))?.flatten() else {
            self.dead_ends.extend(is_lasting.then_some(key));
            return Ok(None);
        };
        self.machine.start(&call_of(self.query), &[]);
        let Some(approach) = accepted(self.stops(family, conditions, 0, limit))?.flatten() else {
            return Ok(None);
        };
        let (mut query, (mut family, mut conditions)) = (self.query.clone(), key);
        let symbols =
            compact(conditions.iter_mut().chain([&mut query, &mut family.atom]), &self.machine.vocabulary);
        let run = EndlessRun { symbols, query, family, conditions, approach, turn };
        Ok(accepted(run.check(self.machine.vocabulary.problem, self.effort))?.map(|_| run))
    }

    /// Stops each way at its first call of the family, from the call with the number `first` on.
    fn stops(
        &mut self,
        family: &Pattern,
        conditions: &[Term],
        first: usize,
        limit: usize,
    ) -> Attempt<Vec<usize>> {
        let mut stops = Vec::new();
        while let Some(event) = self.machine.next_event()? {
            let (vocabulary, effort) = (&self.machine.vocabulary, self.effort);
            match event {
                Event::Call(call) if call.number > limit => return Ok(None),
                Event::Call(call)
                    if call.number >= first
                        && (is_member(&call, family, conditions, vocabulary, effort)?
                            || implies(&call.state, None, vocabulary, effort)?) =>
                {
                    stops.push(call.number)
                }
                Event::Call(call) => self.machine.unfold(call),
                Event::End(state) if !implies(&state, None, vocabulary, effort)? => return Ok(None),
                Event::End(_) | Event::Answer(_) => {}
            }
        }
        Ok(Some(stops))
    }
}
