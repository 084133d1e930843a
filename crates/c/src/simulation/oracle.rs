//! Decides what follows from the facts: plainly, and then by Z3 if the strategy allows that.

use foldhash::{HashMap, HashSet};
use nestrel_constrained::kernel::implication::Implications;
use nestrel_constrained::terms::Expr;
use nestrel_proof::Halt;

use super::cuts::Cut;
use super::facts::Facts;
use super::formulas::Formulas;
use super::terms::{Flaw, Term, Terms};

/// The work that Z3 may spend on one query.
const QUERY_BUDGET: u64 = 30_000_000;
/// The depths at which terms are cut, each with the work for its query. The first two are for values that differ nearby.
const CUTS: [(usize, u64); 4] = [(5, 1_000_000), (10, 2_000_000), (24, 5_000_000), (100, 10_000_000)];

pub(super) struct Oracle<'a> {
    solver: Option<Implications<'a>>,
    formulas: Formulas,
    /// Whether terms are deep, so that Z3 is first asked about their tops.
    cuts_terms: bool,
    /// A truth that is assumed beside the facts.
    pub(super) context: Term,
    /// For a truth and a context, the facts that have shown the one in the other.
    proofs: HashMap<[Term; 2], Vec<Term>>,
    /// What Z3 has said of the queries about tops, each with its conclusion last.
    answers: HashMap<Vec<Expr>, bool>,
}

impl<'a> Oracle<'a> {
    pub(super) fn new(solver: Option<Implications<'a>>, cuts_terms: bool) -> Self {
        let (formulas, proofs, answers) = Default::default();
        Self { solver, formulas, cuts_terms, context: Terms::ONE, proofs, answers }
    }

    pub(super) fn has_solver(&self) -> bool {
        self.solver.is_some()
    }

    /// The premises and then the conclusion, which is the first of the truths.
    fn query(formulas: &mut Formulas, terms: &mut Terms, truths: &[Term]) -> Vec<Expr> {
        let mut query = Vec::from_iter(truths.iter().map(|&truth| formulas.statement(terms, truth)));
        query.extend(formulas.axioms(terms, [&truths[1..], &truths[..1]].concat()));
        query.rotate_left(1);
        query
    }

    fn ask(&mut self, query: &[Expr], budget: u64) -> Result<bool, Halt> {
        let (Some(solver), Some((conclusion, premises))) = (&mut self.solver, query.split_last()) else {
            return Ok(false);
        };
        Ok(query.iter().all(Expr::is_within_limits) && solver.proves(premises, conclusion, budget)?)
    }

    /// Whether Z3 shows a truth from the tops of the terms, cut at one of these depths.
    fn proves_above(
        &mut self,
        terms: &mut Terms,
        facts: &Facts,
        truth: Term,
        cuts: &[(usize, u64)],
    ) -> Result<bool, Halt> {
        let goal = [truth, self.context];
        if self.proofs.get(&goal).is_some_and(|used| used.iter().all(|&fact| facts.contains(fact))) {
            return Ok(true);
        }
        let (mut cut, mut depth) = (Cut::new(terms, &goal), 0);
        for &(wanted, budget) in cuts {
            while depth < wanted && cut.deepen(terms) {
                (depth, terms.work) = (depth + 1, terms.work + cut.size());
            }
            let whole = cut.with_facts(terms, facts);
            terms.work += facts.iter().len();
            let query = Self::query(&mut Formulas::above(terms, &whole), terms, &whole.roots);
            let known = self.answers.get(&query).copied();
            let is_shown = known.map_or_else(|| self.ask(&query, budget), Ok)?;
            self.answers.insert(query, is_shown);
            if is_shown {
                self.proofs.insert(goal, whole.roots[goal.len()..].into());
            }
            if is_shown || depth < wanted {
                return Ok(is_shown);
            }
        }
        Ok(false)
    }

    /// Whether Z3 shows that the facts imply a truth.
    fn proves(&mut self, terms: &mut Terms, facts: &Facts, truth: Term) -> Result<bool, Halt> {
        if self.solver.is_none() {
            return Ok(false);
        } else if self.cuts_terms && self.proves_above(terms, facts, truth, &CUTS)? {
            return Ok(true);
        }
        // Only the facts that a chain of common symbols links to the truth can matter.
        let mut linked =
            Vec::from_iter([truth].into_iter().chain((self.context != Terms::ONE).then_some(self.context)));
        let (mut waiting, mut others) = (linked.clone(), Vec::from_iter(facts.iter()));
        if truth == Terms::ZERO {
            linked.append(&mut others);
        }
        while let Some(known) = waiting.pop() {
            let start = linked.len();
            linked.extend(others.extract_if(.., |fact| terms.may_share_symbols(*fact, known)));
            waiting.extend(&linked[start..]);
        }
        let query = Self::query(&mut self.formulas, terms, &linked);
        self.ask(&query, QUERY_BUDGET)
    }

    /// Like [`Self::shows`], for a truth that is not worth much work.
    pub(super) fn shows_nearby(
        &mut self,
        terms: &mut Terms,
        facts: &Facts,
        truth: Term,
    ) -> Result<bool, Halt> {
        Ok(truth == Terms::ONE || self.proves_above(terms, facts, truth, &CUTS[..2])?)
    }

    pub(super) fn shows(&mut self, terms: &mut Terms, facts: &Facts, truth: Term) -> Result<bool, Halt> {
        Ok(facts.shows(terms, truth) || self.proves(terms, facts, truth)?)
    }

    /// Whether two values of one kind are the same.
    pub(super) fn are_same(
        &mut self,
        terms: &mut Terms,
        facts: &Facts,
        pair: [Term; 2],
    ) -> Result<bool, Halt> {
        self.compare(terms, facts, pair, &mut HashSet::default())
    }

    /// The first pair that differs ends the comparison, so each that has been `seen` is the same.
    fn compare(
        &mut self,
        terms: &mut Terms,
        facts: &Facts,
        pair: [Term; 2],
        seen: &mut HashSet<[Term; 2]>,
    ) -> Result<bool, Halt> {
        let [first, second] = pair;
        if first == second || !seen.insert(pair) {
            return Ok(true);
        }
        let [(first_base, to), (second_base, from)] = pair.map(|value| terms.split(value));
        if first_base == second_base {
            return self.compare(terms, facts, [to, from], seen);
        }
        if terms.is_number(first) || terms.is_number(second) {
            let gap = terms.minus(first, second);
            let is_zero = terms.is_zero(gap);
            let are_values = pair.into_iter().all(|value| facts.flaw(terms, value) == Flaw::None);
            if are_values && is_zero != Terms::ZERO && self.shows(terms, facts, is_zero)? {
                return Ok(true);
            }
        }
        let [ours, theirs] = pair.map(|value| terms.operands(value).to_vec());
        let is_alike =
            terms.op(first) == terms.op(second) && ours.len() == theirs.len() && !terms.is_arithmetic(first);
        if !is_alike {
            return Ok(false);
        }
        for operands in ours.into_iter().zip(theirs) {
            terms.work += 4;
            if !self.compare(terms, facts, operands.into(), seen)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
