//! Searches for steps of the transformations family.

use std::collections::BTreeSet;

use nestrel_proof::term::{Rule, Symbol, Term};
use nestrel_proof::{Attempt, Effort, accepted};

use super::{Proposal, Scope, Technique, on_terms};
use crate::trs::explain::cpf;
use crate::trs::kernel::System;
use crate::trs::kernel::strings::StringRule;
use crate::trs::kernel::transformations::decoding::{self, Roles};
use crate::trs::kernel::transformations::{Step, labelling, lifting, uncurrying};

const MAX_LABELLED_RULES: usize = 1500;

pub(super) fn techniques(scope: Scope) -> Vec<Technique> {
    vec![
        on_terms("transform-decode", 100_000, 0.0001, decode),
        on_terms("transform-uncurry", 10_000, 0.4, move |system, effort| uncurry(system, scope, effort)),
        on_terms("transform-lift", 30_000, 3.0, lift),
        on_terms("transform-label", 100_000, 6.0, move |system, effort| label_roots(system, scope, effort)),
    ]
}

fn decode(system: &System, effort: &Effort) -> Attempt<Proposal> {
    Ok(roles(system, effort)?.map(|roles| Proposal::branch(Step::Decode(roles), 0.3).translating()))
}

/// The two rules for `top` give all five roles, up to which of them is which.
pub(super) fn roles(system: &System, effort: &Effort) -> Attempt<Roles> {
    effort.spend(system.rules.len())?;
    let switch = |rule: &Rule| {
        let StringRule { lhs, rhs, .. } = StringRule::of(rule)?;
        let (&[top, before], &[same, after]) = (&lhs[..], &rhs[..]) else { return None };
        (top == same).then_some([top, before, after])
    };
    let switches: Vec<_> = system.rules.iter().filter_map(switch).collect();
    for &[top, mark, proper] in &switches {
        effort.spend(switches.len())?;
        for &[_, ok, active] in switches.iter().filter(|other| other[0] == top) {
            let roles = Roles { active, mark, proper, ok, top };
            if accepted(decoding::decode(system, &roles, effort))?.is_some() {
                return Ok(Some(roles));
            }
        }
    }
    Ok(None)
}

fn uncurry(system: &System, scope: Scope, effort: &Effort) -> Attempt<Proposal> {
    if !system.frozen.is_empty() {
        return Ok(None);
    }
    // The uncurrying of CPF forgets the strategy.
    let forgets = scope == Scope::Certifiable && !system.normal_forms.is_empty();
    let unrestricted = forgets.then(|| System::full(system.signature.clone(), system.rules.clone()));
    let system = unrestricted.as_ref().unwrap_or(system);
    let is_binary = |root: &Symbol| system.signature.arity(*root) == 2;
    let roots: BTreeSet<_> =
        system.rules.iter().filter_map(|rule| rule.lhs.symbol()).filter(is_binary).collect();
    for application in roots {
        effort.spend(system.rules.iter().map(Rule::size).sum::<usize>() / 4)?;
        let application_rules = || system.rules.iter().filter(|rule| rule.lhs.symbol() == Some(application));
        let is_nested = |term: &Term| matches!(uncurrying::spine(term, application), (Some(_), 2..));
        let is_curried = system.rules.iter().flat_map(Rule::sides).flat_map(Term::subterms).any(is_nested);
        if (is_curried || roots_of(system).count() == 1)
            && !application_rules().any(is_uncurrying_rule)
            && let Some(uncurried) = accepted(uncurrying::uncurry(system, application, effort))?
            && (scope == Scope::All || cpf::uncurrying::obstacle(system, &uncurried).is_none())
        {
            let is_only_function =
                system.signature.symbols().all(|f| f == application || system.signature.arity(f) == 0);
            let penalty = if is_only_function { 0.5 } else { 2.0 };
            let proposal = match forgets {
                true => {
                    Proposal::branch(Step::ForgetStrategy, 2.0 * penalty).then(Step::Uncurry(application))
                }
                false => Proposal::branch(Step::Uncurry(application), penalty),
            };
            return Ok(Some(proposal.translating()));
        }
    }
    Ok(None)
}

/// Takes the first defined symbol that hides a call in a frozen argument.
fn lift(system: &System, effort: &Effort) -> Attempt<Proposal> {
    if system.frozen.is_empty() {
        return Ok(None);
    }
    let (defined, mut hiding) = (BTreeSet::from_iter(roots_of(system)), BTreeSet::new());
    for term in system.rules.iter().flat_map(|rule| rule.rhs.subterms()) {
        effort.spend(1 + term.size() / 4)?;
        let hides = |&root: &Symbol| {
            let mut frozen = term
                .arguments()
                .iter()
                .enumerate()
                .filter(|&(index, _)| system.frozen.contains(&(root, index)));
            frozen.any(|(_, argument)| argument.symbols().any(|symbol| defined.contains(&symbol)))
        };
        hiding.extend(term.symbol().filter(|root| defined.contains(root)).filter(hides));
    }
    for symbol in hiding {
        if accepted(lifting::lift(system, symbol, effort))?.is_some() {
            return Ok(Some(Proposal::branch(Step::Lift(symbol), 1.2).translating()));
        }
    }
    Ok(None)
}

fn roots_of(system: &System) -> impl Iterator<Item = Symbol> {
    system.rules.iter().filter_map(|rule| rule.lhs.symbol()).collect::<BTreeSet<_>>().into_iter()
}

fn is_uncurrying_rule(rule: &Rule) -> bool {
    let [function, argument] = rule.lhs.arguments() else { return false };
    rule.rhs.depth() == 2 && function.arguments().iter().chain([argument]).eq(rule.rhs.arguments())
}

fn label_roots(system: &System, scope: Scope, effort: &Effort) -> Attempt<Proposal> {
    if !system.frozen.is_empty()
        || (scope == Scope::Certifiable && cpf::labelling::obstacle(system).is_some())
    {
        return Ok(None);
    }
    let symbols: BTreeSet<_> = system.rules.iter().flat_map(Rule::sides).flat_map(Term::symbols).collect();
    let copies = |rule: &Rule| symbols.len().saturating_pow(rule.variable_bound());
    if system.rules.iter().map(copies).fold(0, usize::saturating_add) > MAX_LABELLED_RULES {
        return Ok(None);
    }
    let labelled =
        accepted(labelling::label(system, effort))?.filter(|(new, _)| new.rules.len() <= MAX_LABELLED_RULES);
    Ok(labelled.map(|_| Proposal::branch(Step::RootLabel, 3.0).translating()))
}
