//! Searches for steps of the pairs family.

mod graph;
mod increase;
mod isolated;
mod sizes;
mod subterm;
mod transform;

use nestrel_proof::{Attempt, Effort, Halt, accepted};
use sizes::Norm;

use super::{Proposal, Scope, Technique, on_pairs, on_terms};
use crate::trs::kernel::pairs::{Rewriting, Step, innermost, size_change, stacks};
use crate::trs::kernel::{Goal, PairProblem, System};

pub(super) fn techniques(scope: Scope) -> Vec<Technique> {
    let mut techniques = vec![
        on_terms("pairs-dependency", 10_000, 0.5, dependency_pairs),
        on_terms("pairs-restricted", 10_000, 1.0, restricted_pairs),
        on_pairs("pairs-innermost", 30_000, 0.001, switch_to_innermost),
        on_pairs("pairs-graph", 30_000, 0.002, graph::split),
        on_pairs("pairs-subterm", 30_000, 0.01, subterm::project),
        on_pairs("pairs-usable", 30_000, 0.02, drop_unusable_rules),
        on_pairs("pairs-isolated", 30_000, 0.2, isolated::drop_rules),
        on_pairs("pairs-stacks", 10_000, 1.0, read_as_stacks),
        on_pairs("pairs-size-change", 10_000, 0.3, move |problem, effort| {
            if scope == Scope::Certifiable && problem.has_axioms() {
                Ok(None)
            } else {
                check_size_change(problem, effort)
            }
        }),
        on_pairs("pairs-sizes/spine", 200_000, 0.25, |problem, effort| {
            rank(problem, Norm::Spine, false, effort)
        }),
        on_pairs("pairs-sizes/whole", 200_000, 1.0, |problem, effort| {
            rank(problem, Norm::Whole, false, effort)
        }),
        on_pairs("pairs-sizes/opened", 200_000, 2.0, |problem, effort| {
            rank(problem, Norm::Spine, true, effort)
        }),
        on_pairs("pairs-sharpen", 30_000, 2.0, move |problem, effort| {
            transform::sharpen(problem, scope, effort)
        })
        .with_backoff(),
        on_pairs("pairs-unfold", 30_000, 4.0, move |problem, effort| {
            transform::unfold(problem, scope, effort)
        })
        .with_backoff(),
    ];
    // It stands in for ranking by sizes.
    if scope == Scope::Certifiable {
        for (name, weight, prefers_last) in
            [("pairs-increase/first", 0.5, false), ("pairs-increase/last", 1.5, true)]
        {
            techniques.push(on_pairs(name, 100_000, weight, move |problem, effort| {
                increase::find(problem, prefers_last, effort)
            }));
        }
    }
    techniques
}

/// The pairs hold each right side once for each of its levels.
fn pay_for_pairs(system: &System, effort: &Effort) -> Result<(), Halt> {
    effort.spend(system.rules.iter().map(|rule| rule.size() * rule.rhs.depth()).sum())
}

fn dependency_pairs(system: &System, effort: &Effort) -> Attempt<Proposal> {
    pay_for_pairs(system, effort)?;
    let is_exact = system.frozen.is_empty() && !system.is_relative();
    let proposal = Proposal::branch(Step::DependencyPairs, if is_exact { 1.0 } else { 3.0 });
    Ok(Some(if is_exact { proposal } else { proposal.translating() }))
}

/// Pairs that profit from frozen arguments or from weak rules.
fn restricted_pairs(system: &System, effort: &Effort) -> Attempt<Proposal> {
    let step = match (system.frozen.is_empty(), system.is_relative()) {
        (true, false) => return Ok(None),
        (true, true) => Step::RelativePairs,
        (false, _) => Step::ContextSensitivePairs,
    };
    pay_for_pairs(system, effort)?;
    Ok(Some(Proposal::branch(step, 1.0).translating()))
}

fn switch_to_innermost(problem: &PairProblem, effort: &Effort) -> Attempt<Proposal> {
    if problem.is_innermost {
        return Ok(None);
    }
    Ok(accepted(innermost::switch(problem, effort))?.map(|_| Proposal::simplify(Step::Innermost)))
}

fn drop_unusable_rules(problem: &PairProblem, effort: &Effort) -> Attempt<Proposal> {
    let drops = problem.is_innermost
        && Rewriting::of(problem, effort)?.usable_rules(&problem.pairs)?.contains(&false);
    Ok(drops.then(|| Proposal::simplify(Step::UsableRules)))
}

/// Takes the two arguments that leave the fewest string rules, if any pair then only moves the cursor.
fn read_as_stacks(problem: &PairProblem, effort: &Effort) -> Attempt<Proposal> {
    let arity = problem
        .pairs
        .first()
        .filter(|_| problem.rules.is_empty())
        .map_or(0, |pair| pair.lhs.arguments().len());
    let mut best = (problem.pairs.len(), None);
    for arguments in (0..arity).flat_map(|right| (0..right).map(move |left| [left, right])) {
        if let Some([Goal::Strings(strings), _]) =
            accepted(stacks::split(problem, arguments, effort))?.as_deref()
            && (1..best.0).contains(&strings.rules.len())
        {
            best = (strings.rules.len(), Some(arguments));
        }
    }
    Ok(best.1.map(|arguments| Proposal::branch(Step::Stacks(arguments), 1.0).translating()))
}

fn check_size_change(problem: &PairProblem, effort: &Effort) -> Attempt<Proposal> {
    Ok(accepted(size_change::check(problem, effort))?.map(|_| Proposal::simplify(Step::SizeChange)))
}

fn rank(problem: &PairProblem, norm: Norm, opens_calls: bool, effort: &Effort) -> Attempt<Proposal> {
    Ok(sizes::find(problem, norm, opens_calls, effort)?
        .map(|ranking| Proposal::simplify(Step::Sizes(ranking))))
}
