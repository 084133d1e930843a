//! Steps on the rules as a whole.

use std::collections::BTreeSet;
use std::sync::Arc;

use nestrel_proof::term::{Rule, Symbol, Term, unify};
use nestrel_proof::{Effort, Halt, require};
use num_rational::BigRational;
use num_traits::Signed;
use serde::{Deserialize, Serialize};

use super::flow::Flow;
use super::interpretation::{Descent, Interpretation};
use super::{Claim, Evidence, Goal, RandomRule, Reduction, System, calls, opacity};
use crate::trs;
use crate::trs::kernel::pairs::TermIndex;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Step {
    DropIdleBranches,
    Innermost,
    /// The same switch for AST, where random results are [opaque](opacity).
    Opacity,
    Interpretation(Interpretation),
    /// The weak branches, by their places among all branches of all rules.
    Plain(BTreeSet<usize>),
    Calls,
    /// A bound, from AST and [confinement](calls::confinement).
    Confinement,
}

impl From<Step> for super::Step {
    fn from(step: Step) -> Self {
        Self::Rules(step)
    }
}

pub(crate) fn apply(system: &System, step: &Step, effort: &Effort) -> Result<Reduction, Halt> {
    effort.spend(system.size())?;
    let rest = match step {
        Step::DropIdleBranches => {
            Goal::Rules(System { rules: system.rules.iter().map(without_idling).collect(), ..system.clone() })
        }
        Step::Innermost => {
            // Innermost termination implies full termination only under the conditions of `strategies_agree`.
            require!(
                !system.is_innermost() && strategies_agree(system, effort)?,
                "the strategies may differ"
            );
            Goal::Rules(system.innermost())
        }
        Step::Opacity => {
            let (rest, is_random) = opacity::innermost(system, effort)?;
            return Ok((vec![Goal::Rules(rest)], Evidence::RandomSymbols(is_random)));
        }
        Step::Interpretation(interpretation) => {
            let (rest, descents) = remove_rules(system, interpretation, effort)?;
            return Ok((vec![Goal::Rules(rest)], Evidence::Descents(descents)));
        }
        Step::Plain(weak) => Goal::Plain(trs::kernel::Goal::Terms(forget_chances(system, weak)?)),
        Step::Calls => {
            let problems = calls::entry::problems(system, effort)?;
            return Ok((problems.into_iter().map(Goal::Calls).collect(), Evidence::None));
        }
        Step::Confinement => {
            let chains = Goal::Calls(calls::confinement::problem(system, effort)?);
            let ends = Goal::Rules(System { claim: Claim::Finite, ..system.clone() });
            return Ok((vec![chains, ends], Evidence::None));
        }
    };
    Ok((vec![rest], Evidence::None))
}

/// A branch that gives the left side back only delays the others, by a bounded number of steps on average.
pub(crate) fn without_idling(rule: &RandomRule) -> RandomRule {
    let moving = rule.branches.iter().filter(|(_, rhs)| *rhs != rule.lhs);
    let total: BigRational = moving.clone().map(|(chance, _)| chance).sum();
    let branches: Vec<_> = moving.map(|(chance, rhs)| (chance / &total, rhs.clone())).collect();
    if branches.is_empty() { rule.clone() } else { RandomRule { lhs: rule.lhs.clone(), branches } }
}

/// Whether full and innermost rewriting by these rules agree on AST, PAST and SAST: the rules do not overlap, are
/// left-linear, and copy no redex. (Kassing, Frohn, Giesl, From Innermost to Full Almost-Sure Termination of
/// Probabilistic Term Rewriting, 2024.)
pub(crate) fn strategies_agree(system: &System, effort: &Effort) -> Result<bool, Halt> {
    // Copies of a redex toss their coins apart, which no innermost sequence can mimic. From basic terms it is enough
    // that the rules are spare.
    let copies_redexes = match system.is_basic {
        true => Flow::of(system, &system.defined(), effort)?.copies_marks,
        false => !system.rules.iter().flat_map(RandomRule::results).all(Term::is_linear),
    };
    Ok(!copies_redexes && is_orthogonal(system, &|_| false, effort)?)
}

/// Two rules for a symbol that `may_coincide` may overlap at the root, if each has one branch and the results are equal.
pub(super) fn is_orthogonal(
    system: &System,
    may_coincide: &dyn Fn(Symbol) -> bool,
    effort: &Effort,
) -> Result<bool, Halt> {
    // With a repeated variable on the left, a step inside a redex could destroy it.
    if !system.rules.iter().all(|rule| rule.lhs.is_linear()) {
        return Ok(false);
    }
    // With an overlap, the order of two steps could decide which rule applies.
    let left_sides = TermIndex::new(system.rules.iter().map(|rule| &rule.lhs));
    for (outer, rule) in system.rules.iter().enumerate() {
        for (place, subterm) in
            rule.lhs.subterms().enumerate().filter(|(_, subterm)| subterm.symbol().is_some())
        {
            for inner in left_sides.candidates(subterm).filter(|&inner| (inner, place) != (outer, 0)) {
                let (other, offset) = (&system.rules[inner], rule.lhs.variable_bound());
                effort.spend(other.lhs.size() + subterm.size())?;
                let Some(unifier) = unify(subterm, &other.lhs.shifted(offset)) else { continue };
                let ([(_, first)], [(_, second)]) = (&rule.branches[..], &other.branches[..]) else {
                    return Ok(false);
                };
                if place > 0 || !subterm.symbol().is_some_and(may_coincide) {
                    return Ok(false);
                }
                let (first, second) = (unifier.apply(first), unifier.apply(&second.shifted(offset)));
                effort.spend(first.size().min(Term::MAX_SIZE))?;
                if !first.is_within_limits() || first != second {
                    return Ok(false);
                }
            }
        }
    }
    Ok(true)
}

pub(crate) fn descent(
    rule: &RandomRule,
    interpretation: &Interpretation,
    effort: &Effort,
) -> Result<Descent, Halt> {
    let branches = rule.branches.iter().map(|(chance, rhs)| Ok((chance, interpretation.value(rhs, effort)?)));
    let branches = branches.collect::<Result<Vec<_>, _>>()?;
    Descent::of(&interpretation.value(&rule.lhs, effort)?, &branches, effort)?
        .ok_or_else(|| Halt::invalid("a rule's expectation may rise"))
}

/// A term's value is a supermartingale that is never negative, so it converges. A rule with a branch in which it
/// falls therefore applies finitely often, and the other rules go on from some term, which need not be basic. If the
/// expectation falls in every rule, the start term's value bounds the expected number of steps.
fn remove_rules(
    system: &System,
    interpretation: &Interpretation,
    effort: &Effort,
) -> Result<(System, Vec<Descent>), Halt> {
    interpretation.validate(&system.signature, effort)?;
    // A fall at the redex must be at least as large a fall of the whole term.
    require!(interpretation.is_monotone(&system.signature), "the interpretation is not strictly monotone");
    let (mut kept, mut descents) = (Vec::new(), Vec::new());
    for (index, rule) in system.rules.iter().enumerate() {
        let descent = descent(rule, interpretation, effort)?;
        match system.claim {
            Claim::Bounded => {
                // A ranking supermartingale: every step lowers the expectation by a fixed amount.
                require!(descent.expected.is_positive(), "the expectation may stay in rule {index}")
            }
            // A fall with a fixed positive probability cannot recur for ever in a value that converges.
            Claim::Finite if (0..rule.branches.len()).any(|branch| descent.falls_in(branch)) => {}
            Claim::Finite | Claim::Confined => kept.push(rule.clone()),
        }
        descents.push(descent);
    }
    Ok((System { rules: kept.into(), is_basic: false, ..system.clone() }, descents))
}

/// Each step takes a strict branch with a probability above some bound. So if no sequence takes infinitely many, it
/// ends almost surely. If moreover the weak branches never enlarge a term, each term has finitely many successors by
/// a strict step after weak ones, and König's lemma bounds the number of strict steps.
fn forget_chances(system: &System, weak: &BTreeSet<usize>) -> Result<trs::kernel::System, Halt> {
    let marked = |(place, rule)| Rule { is_weak: weak.contains(&place), ..rule };
    let rules: Vec<_> = system.plain().enumerate().map(marked).collect();
    for (first, rule) in system.first_branches().zip(&*system.rules) {
        let branches = &rules[first..first + rule.branches.len()];
        // Each step must have a fixed positive probability of being strict.
        require!(branches.iter().any(|branch| !branch.is_weak), "all branches of a rule are weak");
    }
    // König's lemma needs finitely many terms between two strict steps.
    let is_bounded = || rules.iter().all(|rule| !rule.is_weak || !may_enlarge(rule));
    require!(system.claim == Claim::Finite || is_bounded(), "a weak branch may enlarge a term");
    let (signature, normal_forms) = (system.signature.clone(), system.normal_forms.clone());
    Ok(trs::kernel::System { signature, rules, normal_forms, frozen: Arc::default() })
}

pub(crate) fn may_enlarge(rule: &Rule) -> bool {
    rule.rhs.size() > rule.lhs.size() || rule.is_duplicating()
}
