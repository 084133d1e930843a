//! Near misses for each condition of the steps on pairs, and the means to write them.
//!
//! A goal is written as `options: rules`, or as its rules alone. Rules with a capital root are pairs. The options are
//! `innermost`, `nonminimal`, `f.0` for a frozen argument and `!t` for a term whose instances are not normal.

mod brute_force;
mod criteria;
mod dependency;
mod graph;
mod increase;
mod limits;
mod sizes;
mod stacks;
mod transform;

use std::sync::Arc;

use fastrand::Rng;
use nestrel_proof::Halt;
use nestrel_proof::term::{Rule, Signature, Symbol, Term, Variable};

use super::Step;
use crate::trs::kernel::{Goal, PairProblem, System};
use crate::trs::testing::{self, effort, is_refusal_for, symbol, term};

fn is_pair(signature: &Signature, rule: &Rule) -> bool {
    rule.lhs.symbol().is_some_and(|root| signature.name(root).starts_with(char::is_uppercase))
}

pub(in crate::trs::kernel) fn system(text: &str) -> System {
    let (options, rules) = text.split_once(':').unwrap_or(("", text));
    let System { signature, rules, .. } = testing::system(rules.replace(';', " ").trim());
    let (mut normal_forms, mut frozen) = (Vec::new(), Vec::new());
    for option in options.split_whitespace() {
        if let Some(redex) = option.strip_prefix('!') {
            normal_forms.push(term(&signature, redex));
        } else if let Some((name, index)) = option.split_once('.') {
            frozen.push((symbol(&signature, name), index.parse().unwrap()));
        } else if option == "innermost" {
            normal_forms
                .extend(rules.iter().filter(|rule| !is_pair(&signature, rule)).map(|r| r.lhs.clone()));
        } else {
            assert_eq!(option, "nonminimal");
        }
    }
    System {
        signature,
        rules,
        normal_forms: normal_forms.into(),
        frozen: Arc::new(frozen.into_iter().collect()),
    }
}

pub(in crate::trs::kernel) fn problem(text: &str) -> PairProblem {
    let System { signature, rules, normal_forms, frozen } = system(text);
    let (pairs, rules): (Vec<_>, Vec<_>) = rules.into_iter().partition(|rule| is_pair(&signature, rule));
    let (is_innermost, is_minimal) = (text.contains("innermost"), !text.contains("nonminimal"));
    PairProblem { signature, pairs, rules: rules.into(), normal_forms, frozen, is_innermost, is_minimal }
}

pub(in crate::trs::kernel) fn show(signature: &Signature, rules: &[Rule]) -> String {
    rules.iter().map(|rule| signature.show_rule(rule).replace(", ", ",")).collect::<Vec<_>>().join("; ")
}

/// Expects this text, or after a `!` a refusal whose reason has these words.
#[track_caller]
pub(in crate::trs::kernel) fn expect(case: &str, result: Result<String, Halt>, expected: &str) {
    match (result, expected.strip_prefix('!')) {
        (Ok(found), None) => assert_eq!(found, expected, "{case}"),
        (Err(Halt::Refused(reason)), Some(words)) => {
            assert!(is_refusal_for(&reason, words), "{case}: {reason}")
        }
        (result, _) => panic!("{case}: {result:?} instead of {expected}"),
    }
}

fn subgoals(goal: Goal, step: &Step) -> Result<Vec<PairProblem>, Halt> {
    Ok(super::apply(&goal, step, &effort())?.0.iter().map(|goal| goal.pairs().unwrap().clone()).collect())
}

/// The pairs of the subgoals.
fn result_of(goal: Goal, step: &Step) -> Result<String, Halt> {
    let shown = subgoals(goal, step)?.into_iter().map(|problem| show(&problem.signature, &problem.pairs));
    Ok(shown.collect::<Vec<_>>().join(" | "))
}

#[track_caller]
fn check(text: &str, step: &Step, expected: &str) {
    expect(text, result_of(Goal::Pairs(problem(text)), step), expected);
}

/// Over the symbols, of which some are constants, and the first few variables.
pub(in crate::trs::kernel) fn random_term(
    random: &mut Rng,
    symbols: &[(Symbol, usize)],
    variables: u32,
    depth: usize,
) -> Term {
    if variables > 0 && random.usize(..depth + 2) == 0 {
        return Term::variable(Variable(random.u32(..variables)));
    }
    let fitting: Vec<_> = symbols.iter().filter(|(_, arity)| depth > 0 || *arity == 0).collect();
    let &(symbol, arity) = random.choice(fitting).unwrap();
    Term::apply(symbol, (0..arity).map(|_| random_term(random, symbols, variables, depth - 1)))
}

/// A signature with the constants `a` and `b`, the unary `g` and `h`, and the binary `f`.
pub(in crate::trs::kernel) fn small_signature() -> (Signature, [(Symbol, usize); 5]) {
    let mut signature = Signature::default();
    let symbols = [("a", 0), ("b", 0), ("g", 1), ("h", 1), ("f", 2)];
    let symbols = symbols.map(|(name, arity)| (signature.add(name, arity), arity));
    (signature, symbols)
}
