//! Loops: a term rewrites to one that holds an instance of it.
//!
//! The steps then repeat for ever, under further applications of that substitution. They stay at active positions if
//! the instance is at one. The other strategies must allow [every turn](super::future).

use nestrel_proof::term::{Rule, Substitution, Term};
use nestrel_proof::{Effort, Halt, require, require_room};
use serde::{Deserialize, Serialize};

use super::future::Future;
use super::unconditional;
use crate::trs::{ProblemData, Strategy};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Loop {
    pub(crate) start: Term,
    pub(crate) steps: Vec<Rewrite>,
    /// Where the last term holds the instance.
    pub(crate) position: Vec<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rewrite {
    pub(crate) rule: usize,
    pub(crate) position: Vec<usize>,
    /// What the variables that occur only on the right stand for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) fresh: Option<Term>,
}

pub struct ReplayedLoop {
    /// The term after each step.
    pub(crate) terms: Vec<Term>,
    /// The rule of each step.
    pub(crate) rules: Vec<Rule>,
    /// It takes the first term to its instance in the last.
    pub(crate) matcher: Substitution,
}

/// The term after each step, and the redex of each. One step must be strict.
pub(super) fn run(
    problem: &ProblemData,
    start: &Term,
    steps: &[Rewrite],
    effort: &Effort,
) -> Result<(Vec<Term>, Vec<Term>), Halt> {
    // The sequence must consist of terms of the problem.
    let mut given = steps.iter().filter_map(|step| step.fresh.as_ref()).chain([start]);
    require!(given.all(|term| problem.signature.admits(term)), "a term does not fit the signature");
    let (mut terms, mut redexes, mut counts, mut size) = (Vec::<Term>::new(), Vec::new(), false, 0);
    for (number, step) in (1..).zip(steps) {
        let (term, rule) = (terms.last().unwrap_or(start), unconditional(problem, step.rule)?);
        let redex =
            term.at(&step.position).ok_or_else(|| Halt::invalid(format!("step {number} has no redex")))?;
        let Some(matcher) = Substitution::matching(&rule.lhs, redex) else {
            return Err(Halt::invalid(format!("the rule of step {number} does not match")));
        };
        // Under the innermost strategy, a new variable may be restricted to normal forms, and a variable on the left
        // blocks other steps.
        require!(
            problem.strategy != Strategy::Innermost || rule.is_proper(),
            "step {number} has an improper rule"
        );
        // The path to a position is the same in every instance, so an active step stays active.
        require!(problem.is_active(term, &step.position), "step {number} is at a frozen position");
        let contractum = rule.rhs.map_variables(&mut |x| matcher.get(x).or(step.fresh.as_ref()).cloned());
        let next = term.replace(&step.position, contractum).expect("the position exists");
        size += rule.size() + step.position.len();
        require_room!(next.is_within_limits() && size <= 8 * Term::MAX_SIZE, "the loop is too large");
        effort.spend(rule.size() + step.position.len() + next.size() / 16)?;
        counts |= !rule.is_weak;
        redexes.push(redex.clone());
        terms.push(next);
    }
    // Each turn must have a step that counts.
    require!(counts, "no step is by a strict rule");
    Ok((terms, redexes))
}

pub(crate) fn replay(problem: &ProblemData, found: &Loop, effort: &Effort) -> Result<ReplayedLoop, Halt> {
    let Loop { start, steps, position } = found;
    let (terms, redexes) = run(problem, start, steps, effort)?;
    // The loop closes: rewriting is closed under substitutions and contexts, so the steps apply again.
    let instance = terms.last().and_then(|last| last.at(position));
    let pumping = instance.and_then(|instance| Substitution::matching(start, instance));
    let pumping = pumping
        .ok_or_else(|| Halt::invalid("the last term has no instance of the first at that position"))?;
    // The next turn takes place below this position, so it must be active too.
    require!(terms.last().is_some_and(|last| problem.is_active(last, position)), "the instance is frozen");
    match problem.strategy {
        Strategy::Full => {}
        Strategy::Innermost => Future::new(problem, &pumping, effort).require_innermost(&redexes)?,
        Strategy::Outermost => Future::new(problem, &pumping, effort).require_outermost(found, &terms)?,
    }
    let rules = steps.iter().map(|step| problem.rules[step.rule].clone()).collect();
    Ok(ReplayedLoop { terms, rules, matcher: pumping })
}
