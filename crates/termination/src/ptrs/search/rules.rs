//! Searches for steps on the rules as a whole, apart from interpretations.

use std::collections::BTreeSet;

use nestrel_proof::term::Rule;
use nestrel_proof::{Attempt, Effort, accepted};

use super::{Proposal, Technique, on_rules, recursive_components, weights};
use crate::ptrs::kernel::calls::{confinement, entry};
use crate::ptrs::kernel::rules::{self, Step, may_enlarge, strategies_agree, without_idling};
use crate::ptrs::kernel::{Claim, System};

pub(super) fn techniques() -> Vec<Technique> {
    vec![
        on_rules("rules-idle", 10_000, 0.001, |system, _| {
            let idles = system.rules.iter().any(|rule| without_idling(rule) != *rule);
            Ok(idles.then(|| Proposal::simplify(Step::DropIdleBranches)))
        }),
        on_rules("rules-innermost", 10_000, 0.002, |system, effort| {
            let agree = !system.is_innermost() && strategies_agree(system, effort)?;
            Ok(agree.then(|| Proposal::simplify(Step::Innermost)))
        }),
        on_rules("rules-opaque", 10_000, 0.003, |system, effort| {
            Ok(accepted(rules::apply(system, &Step::Opacity, effort))?
                .map(|_| Proposal::simplify(Step::Opacity)))
        }),
        on_rules("rules-weights", 750_000, 0.02, weights::of_symbols),
        on_rules("rules-plain", 10_000, 0.5, forget_chances),
        on_rules("rules-relative", 10_000, 4.0, weaken_recursion),
        on_rules("calls-entry", 100_000, 0.03, enter_calls),
        on_rules("calls-confinement", 10_000, 1.0, |system, effort| {
            let chains = accepted(confinement::problem(system, effort))?;
            Ok(chains.map(|_| Proposal::branch(Step::Confinement, 1.5)))
        }),
    ]
}

fn enter_calls(system: &System, effort: &Effort) -> Attempt<Proposal> {
    Ok(accepted(entry::problems(system, effort))?.map(|_| Proposal::branch(Step::Calls, 1.0)))
}

/// A branch that holds its own left side.
fn loops(rule: &Rule) -> bool {
    rule.rhs
        .subterms()
        .any(|subterm| nestrel_proof::term::Substitution::matching(&rule.lhs, subterm).is_some())
}

fn forget_chances(system: &System, _: &Effort) -> Attempt<Proposal> {
    let step = Step::Plain(BTreeSet::new());
    Ok(if system.rules.iter().all(|rule| rule.branches.len() == 1) {
        Some(Proposal::simplify(step))
    } else {
        (!system.plain().any(|rule| loops(&rule))).then(|| Proposal::branch(step, 2.0))
    })
}

/// Makes weak the recursive branches of each rule that has another.
fn weaken_recursion(system: &System, _: &Effort) -> Attempt<Proposal> {
    let components = recursive_components(system);
    let is_recursive = |rule: &Rule| {
        let component = rule.lhs.symbol().and_then(|root| components[root.index()]);
        component.is_some() && rule.rhs.symbols().any(|symbol| components[symbol.index()] == component)
    };
    let may_be_weak = |rule: &Rule| system.claim == Claim::Finite || !may_enlarge(rule);
    let mut weak = BTreeSet::new();
    for (first, rule) in system.first_branches().zip(&*system.rules) {
        let recursive =
            rule.plain().zip(first..).filter(|(branch, _)| is_recursive(branch) && may_be_weak(branch));
        let recursive: Vec<_> = recursive.map(|(_, place)| place).collect();
        if recursive.len() < rule.branches.len() {
            weak.extend(recursive);
        }
    }
    Ok((!weak.is_empty()).then(|| Proposal::branch(Step::Plain(weak), 3.0)))
}
