//! What an order has to orient, and the search for one that removes something.

use std::collections::BTreeSet;

use nestrel_proof::solver::sat::{Bit, Sat};
use nestrel_proof::term::{Rule, Signature, Symbol, Term};
use nestrel_proof::{Attempt, Effort, Halt};

use crate::trs::kernel::orders::Step;
use crate::trs::kernel::pairs::{Rewriting, usable};
use crate::trs::kernel::{PairProblem, System};
use crate::trs::problem::Frozen;

/// Whether a left side is at least its right side, and whether it is greater.
#[derive(Clone, Copy)]
pub(super) struct Relation {
    pub(super) weak: Bit,
    pub(super) strict: Bit,
}

impl Relation {
    pub(super) const EQUAL: Self = Self { weak: Bit::TRUE, strict: Bit::FALSE };
    pub(super) const NONE: Self = Self { weak: Bit::FALSE, strict: Bit::FALSE };
}

/// A family of orders, with bits that choose one.
pub(super) trait Encoding {
    /// `strict` need not imply `weak`.
    fn compare(&mut self, sat: &mut Sat, lhs: &Term, rhs: &Term) -> Result<Relation, Halt>;

    fn depends_on(&self, sat: &mut Sat, symbol: Symbol, argument: usize) -> Bit;

    fn decode(&self, sat: &Sat) -> Step;
}

pub(super) struct Task<'a> {
    pub(super) signature: &'a Signature,
    pub(super) pairs: &'a [Rule],
    rules: &'a [Rule],
    /// By rule, whether any order can need it.
    is_usable: Vec<bool>,
    /// Set if the rules that are needed depend on the arguments that the order depends on.
    rewriting: Option<Rewriting<'a>>,
    /// Set if the order must be strictly monotone, except in these arguments.
    monotone_beside: Option<&'a Frozen>,
    pub(super) effort: &'a Effort<'a>,
}

impl<'a> Task<'a> {
    pub(super) fn of_rules(system: &'a System, effort: &'a Effort<'a>) -> Self {
        Self {
            signature: &system.signature,
            pairs: &[],
            rules: &system.rules,
            is_usable: vec![true; system.rules.len()],
            rewriting: None,
            monotone_beside: Some(&system.frozen),
            effort,
        }
    }

    /// A monotone order removes rules as well.
    pub(super) fn of_pairs(
        problem: &'a PairProblem,
        is_monotone: bool,
        effort: &'a Effort<'a>,
    ) -> Result<Self, Halt> {
        let rewriting = usable::analysis(problem, effort)?;
        let is_usable = match &rewriting {
            Some(rewriting) => rewriting.called_rules(&problem.pairs, &|_, _| true)?,
            None => vec![true; problem.rules.len()],
        };
        Ok(Self {
            signature: &problem.signature,
            pairs: &problem.pairs,
            rules: &problem.rules,
            is_usable,
            rewriting: rewriting.filter(|_| !is_monotone),
            monotone_beside: is_monotone.then_some(&*problem.frozen),
            effort,
        })
    }

    /// The pairs and the usable rules.
    pub(super) fn constraints(&self) -> impl Iterator<Item = &Rule> {
        self.pairs.iter().chain(usable::chosen(self.rules, &self.is_usable))
    }

    pub(super) fn symbols(&self) -> Result<BTreeSet<Symbol>, Halt> {
        self.effort.spend(self.constraints().map(Rule::size).sum::<usize>() / 4)?;
        Ok(self.constraints().flat_map(Rule::sides).flat_map(Term::symbols).collect())
    }

    /// The symbols that occur only at the root.
    pub(super) fn tops(&self) -> BTreeSet<Symbol> {
        self.pairs.iter().flat_map(Rule::sides).filter_map(Term::symbol).collect()
    }

    pub(super) fn is_monotone(&self) -> bool {
        self.monotone_beside.is_some()
    }

    pub(super) fn must_grow_with(&self, symbol: Symbol, argument: usize) -> bool {
        self.monotone_beside.is_some_and(|frozen| !frozen.contains(&(symbol, argument)))
    }

    pub(super) fn solve<E: Encoding>(&self, encode: impl FnOnce(&mut Sat) -> Attempt<E>) -> Attempt<Step> {
        Sat::attempt(self.effort, |sat| {
            let Some(mut encoding) = encode(sat)? else { return Ok(None) };
            let mut removals = Vec::new();
            for pair in self.pairs {
                let relation = encoding.compare(sat, &pair.lhs, &pair.rhs)?;
                sat.require(relation.weak);
                removals.push(relation.strict);
            }
            for (rule, is_needed) in self.rules.iter().zip(self.needed_rules(sat, &encoding)?) {
                if is_needed != Bit::FALSE {
                    let relation = encoding.compare(sat, &rule.lhs, &rule.rhs)?;
                    sat.require_any([!is_needed, relation.weak]);
                    removals.extend(self.is_monotone().then_some(relation.strict));
                }
            }
            let drops_unusable = self.is_monotone()
                && self
                    .rules
                    .iter()
                    .zip(&self.is_usable)
                    .any(|(rule, is_usable)| !is_usable && !rule.is_weak);
            sat.require_any(removals.iter().copied().chain([drops_unusable.into()]));
            Ok(sat.solve_for_many(&removals)?.then(|| encoding.decode(sat)))
        })
    }

    fn needed_rules(&self, sat: &mut Sat, encoding: &impl Encoding) -> Result<Vec<Bit>, Halt> {
        let Some(rewriting) = &self.rewriting else {
            return Ok(self.is_usable.iter().map(|&is_usable| is_usable.into()).collect());
        };
        let filter_keeps = |sat: &mut Sat, symbol, argument| encoding.depends_on(sat, symbol, argument);
        super::usable::needed_rules(rewriting, self.pairs, &self.is_usable, sat, filter_keeps)
    }
}
