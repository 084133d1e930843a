use std::collections::BTreeMap;

use super::super::Step;
use super::super::increase::Increase;
use super::super::sizes::inequalities::Linear;
use super::{check, problem};
use crate::trs::testing::symbol;

const GREATER: &str = "g(s(x),s(y)) -> g(x,y); g(s(x),o) -> t; g(o,y) -> n";
const COUNT: &str = "F(t,x,y) -> F(g(x,y),x,s(y))";
const DISTANCE: &str = "F 0 0 1 -1, s 1 1";

/// Such as `F 0 1 -1, s 1 1`: for each symbol, a constant and the coefficients.
#[track_caller]
fn leaves(text: &str, forms: &str, expected: &str) {
    let signature = problem(text).signature;
    let forms = forms.split(", ").map(|form| {
        let (name, entries) = form.split_once(' ').unwrap();
        (symbol(&signature, name), Linear(entries.split(' ').map(|entry| entry.parse().unwrap()).collect()))
    });
    let (ranks, values): (BTreeMap<_, _>, _) =
        forms.partition(|(symbol, _)| signature.name(*symbol).starts_with(char::is_uppercase));
    check(text, &Step::Increase(Increase { values, ranks, prefers_last: false }), expected);
}

#[test]
fn a_pair_goes_only_if_its_test_bounds_it() {
    leaves(&format!("innermost: {COUNT}; {GREATER}"), DISTANCE, "");
    for rules in [
        format!("{GREATER}; g(x,s(y)) -> t"),
        format!("{GREATER}; g(x,s(y)) -> g(x,y)"),
        format!("{GREATER}; g(x,s(y)) -> g(h(x),y); h(x) -> s(x)"),
        format!("{GREATER}; g(o,y) -> g(h(y),y); h(y) -> s(y)"),
        format!("{GREATER}; g(x,y) -> h(x); h(x) -> t"),
        format!("{GREATER}; n -> t"),
        "g(x,y) -> x".into(),
    ] {
        leaves(&format!("innermost: {COUNT}; {rules}"), DISTANCE, &format!(" | {COUNT}"));
    }
    // The test may stay as it is, and it may be about other numbers.
    for pair in
        ["F(g(x,y),z,u) -> F(g(z,u),z,s(u))", "F(t,x,y) -> F(g(y,x),x,s(y))", "F(x,y,z) -> F(g(y,z),y,s(z))"]
    {
        let text = format!("innermost: {pair}; {GREATER}");
        leaves(&text, DISTANCE, &format!(" | {pair}"));
    }
}

#[test]
fn a_hypothesis_needs_all_its_conditions() {
    let pair = "F(t,x,y) -> F(g(x,l(y)),x,s(y))";
    leaves(&format!("innermost: {pair}; {GREATER}; l(o) -> o; l(s(x)) -> s(l(x))"), DISTANCE, "");
    let constant = "l(o) -> o; l(s(x)) -> s(l(o))";
    leaves(&format!("innermost: {pair}; {GREATER}; {constant}"), DISTANCE, &format!(" | {pair}"));
    // Its own variable cannot stand for a call.
    let text = format!("innermost: {pair}; {GREATER}; l(o) -> o; l(s(x)) -> s(l(h(x))); h(x) -> o");
    leaves(&text, &format!("{DISTANCE}, h 0 1"), &format!(" | {pair}"));
}

#[test]
fn a_test_is_read_with_its_repeated_variables_and_its_calls() {
    for (pair, goes) in [
        ("F(t,x,y) -> F(g(s(x),x),x,s(y))", false),
        ("F(t,x,y) -> F(g(h(x),y),x,s(y))", false),
        ("F(t,x,y) -> F(e(x,y),x,s(y))", true),
        ("F(t,x,y) -> F(e(x,x),x,s(y))", false),
    ] {
        let text = format!("innermost: {pair}; {GREATER}; h(x) -> h(s(x)); h(x) -> x; e(x,x) -> t");
        leaves(&text, DISTANCE, &if goes { String::new() } else { format!(" | {pair}") });
    }
}

#[test]
fn a_fall_is_inherited_only_as_a_whole() {
    let with = |rules: &str| format!("innermost: F(t,x,y) -> F(g(x,y),y,x); {rules}");
    let (forms, stays) = ("F 0 0 1 0, s 1 1", "F(t,x,y) -> F(g(x,y),y,x) | ");
    leaves(&with(GREATER), forms, "");
    leaves(&with("g(s(x),s(y)) -> g(x,y); g(x,o) -> t"), forms, stays);
    leaves(&with("g(s(x),s(s(y))) -> g(x,y); g(s(x),o) -> t"), forms, "!can increase");
    leaves(&with("g(s(x),s(y)) -> g(x,y); g(o,s(y)) -> t"), forms, "!can increase");
}

#[test]
fn each_successor_must_have_the_test() {
    let (other, last) = ("F(n,x,y) -> G(x)", "G(x) -> H(x)");
    leaves(&format!("innermost: {COUNT}; {last}; {GREATER}"), DISTANCE, "");
    leaves(&format!("innermost: {COUNT}; {other}; {GREATER}"), DISTANCE, COUNT);
}

#[test]
fn the_falling_and_the_bounded_pairs_go_in_separate_goals() {
    let (test, step) = ("F(x,y) -> G(g(x,y),x,y)", "G(t,x,y) -> F(x,s(y))");
    let text = format!("innermost: {test}; {step}; {GREATER}");
    leaves(&text, "F 0 1 -1, G 0 0 1 -1, s 1 1", &format!("{test} | {step}"));
    leaves(&text, "F 0 1 -1, G 1 0 1 -1, s 1 1", "!pair 0 can increase");
    leaves(&text, "F 0 1 1, G 0 0 1 1, s 1 1", "!pair 1 can increase");
}

#[test]
fn a_usable_rule_follows_the_sign_above_it() {
    let with = |rhs, rule| format!("innermost: F(t,x,y) -> F(g(x,y),{rhs}); {GREATER}; {rule}");
    let (forms, raises) = ("F 0 0 1 -1, s 1 1, h 0 1", "!can raise a rank");
    leaves(&with("h(x),s(y)", "h(s(x)) -> x"), forms, "");
    leaves(&with("h(x),s(y)", "h(x) -> s(x)"), forms, raises);
    leaves(&with("x,s(h(y))", "h(x) -> s(x)"), forms, "");
    leaves(&with("x,s(h(y))", "h(s(x)) -> x"), forms, raises);
    leaves(&with("h(x),s(h(y))", "h(x) -> x"), forms, "");
    leaves(&with("h(x),s(h(y))", "h(x) -> s(x)"), forms, raises);
    leaves(&with("h(x),s(h(y))", "h(s(x)) -> x"), forms, raises);
    leaves(&with("x,s(h(y))", "h(x) -> k(x); k(s(x)) -> x"), &format!("{forms}, k 0 1"), raises);
}

#[test]
fn the_chains_are_innermost_and_minimal_and_the_values_natural() {
    let rules = format!("{COUNT}; {GREATER}");
    leaves(&rules, DISTANCE, "!not innermost and minimal");
    leaves(&format!("innermost nonminimal: {rules}"), DISTANCE, "!not innermost and minimal");
    leaves(&format!("innermost: {rules}"), "F 0 0 0 1, s -1 1", "!can be negative");
    leaves(&format!("innermost: {rules}"), "F 0 0 1 -1, s 1 1 1", "!has no argument");
}
