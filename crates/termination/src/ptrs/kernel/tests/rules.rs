use std::sync::Arc;

use nestrel_proof::Engine;
use nestrel_proof::term::{Term, Variable};
use num_rational::BigRational;

use super::script::run;
use super::{check, problem_data};
use crate::ptrs::Probabilistic;
use crate::ptrs::kernel::Step;
use crate::trs::chances::Fraction;
use crate::trs::testing::{effort, symbol};
use crate::trs::{Condition, ProblemData, Property};

fn chances(numerators: &[i32]) -> Vec<Fraction> {
    numerators.iter().map(|&numerator| Fraction(BigRational::new(numerator.into(), 2.into()))).collect()
}

#[test]
fn only_a_plain_probabilistic_system_enters() {
    let enters = |change: fn(&mut ProblemData)| {
        let mut problem = problem_data("f(x) -> 1:f(x) || 1:a  a -> b");
        change(&mut problem);
        let goal = Probabilistic::root(&Arc::new(problem));
        goal.and_then(|goal| Probabilistic::apply(&goal, &Step::Entry, &effort())).is_ok()
    };
    assert!(enters(|_| {}));
    let changes: [fn(&mut ProblemData); 12] = [
        |problem| problem.property = Property::Termination,
        |problem| problem.unknown.push("(STRATEGY LAZY)".into()),
        |problem| problem.start_terms = Some("automaton".into()),
        |problem| problem.frozen = [(symbol(&problem.signature, "f"), 0)].into(),
        |problem| problem.rules[2].is_weak = true,
        |problem| problem.rules[2].rhs = Term::variable(Variable(0)),
        |problem| problem.rules[2].lhs = Term::variable(Variable(0)),
        |problem| {
            problem.conditions =
                [(2, vec![Condition::Join(problem.rules[2].sides().map(Term::clone))])].into()
        },
        |problem| problem.chances = [(0, chances(&[1, 2]))].into(),
        |problem| problem.chances = [(0, chances(&[0, 2]))].into(),
        |problem| problem.chances = [(1, chances(&[1, 1]))].into(),
        |problem| problem.chances = [(2, chances(&[1, 1]))].into(),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        assert!(!enters(change), "change {index}");
    }
}

#[test]
fn the_entry_keeps_only_the_innermost_strategy() {
    check(
        run,
        &[
            ("innermost basic? a -> b", "", "innermost basic: a -> 1 b"),
            ("outermost? a -> b", "", "full: a -> 1 b"),
            ("a -> b", "graph", "!another sort of goal"),
        ],
    );
}

#[test]
fn only_idle_branches_beside_others_are_dropped() {
    check(
        run,
        &[
            ("a -> 1:a || 1:b || 2:c", "idle", "full: a -> 1/3 b | 2/3 c"),
            ("a -> 1:a || 1:a", "idle", "full: a -> 1/2 a | 1/2 a"),
            ("f(x,y) -> 1:f(y,x) || 1:b", "idle", "full: f(x, y) -> 1/2 f(y, x) | 1/2 b"),
        ],
    );
}

#[test]
fn the_innermost_switch_needs_orthogonal_rules_that_copy_no_redex() {
    let (accepted, refused) = ("innermost...", "!may differ");
    let cases = [
        ("f(x,y) -> 1:g(y,x) || 1:a", accepted),
        ("f(x,y) -> 1:a || 1:g(x,x)", refused),
        ("f(x,x) -> a", refused),
        ("basic? f(x,x) -> a", refused),
        ("a -> b  a -> c", refused),
        ("f(a) -> b  a -> c", refused),
        ("f(f(x)) -> a", refused),
        ("f(x,a) -> b  f(c,x) -> b", refused),
        ("f(x,a) -> b  f(c,b) -> b", accepted),
        ("basic? f(x) -> g(x,x)  t -> f(b)  a -> b", accepted),
        ("basic? f(x) -> g(x,x)  t -> f(a)  a -> b", refused),
        ("basic? f(x) -> g(x,x)  h(c(x)) -> f(x)  t -> h(c(a))  a -> b", refused),
        ("basic? f(x) -> g(x,x)  h(c(x)) -> f(x)  t -> h(d(a))  a -> b", accepted),
        ("innermost? a -> b", refused),
    ];
    check(run, &cases.map(|(problem, expected)| (problem, "innermost", expected)));
}

#[test]
fn a_rule_goes_if_no_expectation_rises_and_a_branch_falls() {
    check(
        run,
        &[
            ("a -> 1:c(a,a) || 1:b", "remove a: 1", "proved"),
            ("a -> 2:c(a,a) || 1:b", "remove a: 1", "!may rise"),
            ("a -> 1:b || 1:b  b -> a", "remove a: 1", "!may rise"),
            ("a -> 1:a || 1:c(a)", "remove a: 1", "full: a -> 1/2 a | 1/2 c(a)"),
            // A fall in the constant does not make up for a larger coefficient.
            ("f(x) -> c(x,x)", "remove f: x + 9", "!may rise"),
            ("f(x) -> 1:c(x,x) || 1:a", "remove f: x + 1; a: 2", "full: f(x) -> 1/2 c(x, x) | 1/2 a"),
            ("f(x) -> 1:c(x,x) || 1:a", "remove f: x + 1; c: x + y + 2", "proved"),
            // What is left may start from any term, and keeps its normal forms.
            ("basic? t -> a  a -> a", "remove t: 1", "full: a -> 1 a"),
            ("innermost? t -> a  f(t) -> f(t)", "remove t: 1 / calls / graph", "proved"),
        ],
    );
}

#[test]
fn a_bound_needs_every_expectation_to_fall() {
    check(
        run,
        &[
            ("sast? a -> 1:c(a,a) || 2:b", "remove a: 1", "proved"),
            ("sast? a -> 1:c(a,a) || 1:b", "remove a: 1", "!may stay in rule 0"),
            ("past? a -> 1:c(a,a) || 1:b", "remove a: 1", "!may stay in rule 0"),
            ("sast? a -> b  b -> c", "remove a: 1", "!may stay in rule 1"),
        ],
    );
}

#[test]
fn an_interpretation_of_rules_is_multilinear_and_monotone() {
    let problem = "f(x,y) -> 1:x || 1:y";
    let cases = [
        ("remove f: x*y + x + y + 1", "proved"),
        ("remove f: x*x + x + y + 1", "!not multilinear"),
        ("remove f: x*y*x + x + y + 1", "!not multilinear"),
        ("remove f: x*y + x + 1", "!not strictly monotone"),
        ("remove f: x + 0*y + 1", "!not strictly monotone"),
        ("remove f: x + y + z + 1", "!does not exist"),
        ("remove f: x + y + x' + 1", "!does not exist"),
        ("remove f: none", "!lacks a symbol"),
        ("remove f: x + y + x*y' + 1, x' + y'", "proved"),
        ("remove f: x + y + x*x' + 1, x' + y'", "!not multilinear"),
        ("remove f: x' + y + 1, x + x' + y'", "!not strictly monotone"),
        ("remove f: x + y + 1, x'", "!may rise"),
        ("remove f: x + y, x' + y' + 1", "full: f(x, y)..."),
        ("remove f: x + y + 1, x' + y'; f: x + y + 1", "!wrong dimension"),
        ("remove f: 0, 0, 0, 0, 0, 0, 0, 0, 0", "!dimension is above"),
    ];
    check(run, &cases.map(|(steps, expected)| (problem, steps, expected)));
    check(
        run,
        &[
            ("a -> 1:b || 1:c", "remove a: 1, 1; b: 0, 1; c: 2, 1", "proved"),
            ("a -> 1:b || 1:c", "remove a: 1, 1; b: 0, 2; c: 2, 0", "full: a -> 1/2 b | 1/2 c"),
        ],
    );
}

#[test]
fn each_rule_keeps_a_strict_branch_and_for_a_bound_weak_ones_enlarge_nothing() {
    check(
        run,
        &[
            ("a -> 1:f(a) || 1:b  b -> c", "weaken 0", "plain full: a ->= f(a); a -> b; b -> c"),
            ("innermost? a -> 1:a || 1:b", "weaken 0 7", "plain innermost: a ->= a; a -> b"),
            ("a -> 1:f(a) || 1:b  b -> c", "weaken 0 1", "!all branches"),
            ("a -> 1:f(a) || 1:b  b -> c", "weaken 2", "!all branches"),
            ("sast? f(x,y) -> 1:f(y,x) || 1:c(x,x,x)", "weaken 0", "plain full..."),
            ("sast? f(x,y) -> 1:f(x,x) || 1:a", "weaken 0", "!may enlarge"),
            ("sast? f(x,y) -> 1:f(s(x),y) || 1:a", "weaken 0", "!may enlarge"),
        ],
    );
}

#[test]
fn ast_becomes_innermost_where_no_coin_is_copied_or_looked_at() {
    let (switched, copied, seen) = ("innermost...", "!may copy a random call", "!may look into");
    let cases = [
        ("f(x) -> 1:f(d(x)) || 1:o  d(x) -> c(x,x)", switched),
        ("f(x) -> 1:c(f(x),f(x)) || 1:o  d(s(x)) -> c(x,x)", switched),
        ("sast? f(x) -> 1:f(d(x)) || 1:o  d(x) -> c(x,x)", "!no bound"),
        ("innermost? f(x) -> 1:f(d(x)) || 1:o  d(x) -> c(x,x)", "!may differ"),
        ("f(x) -> 1:f(d(x)) || 1:o  d(x) -> c(x,x)  d(a) -> a", "!may differ"),
        ("f(x) -> 1:f(m(x,x)) || 1:o  m(a,x) -> x  m(x,a) -> x", switched),
        ("f(x) -> 1:f(m(x,x)) || 1:o  m(a,x) -> x  m(x,b) -> b", switched),
        ("f(x) -> 1:f(m(x,x)) || 1:o  m(a,x) -> x  m(x,b) -> x", "!may differ"),
        ("f -> 1:c || 1:o  m(a,x) -> f  m(x,a) -> f", "!may differ"),
        ("f(x) -> 1:c(x,x) || 1:o  m(k(x)) -> x  k(x) -> x", "!may differ"),
        ("f -> 1:a || 1:b  e(x,x) -> e(f,f)", "!may differ"),
        ("g -> 3:d(g) || 1:o  d(x) -> c(x,x)", copied),
        ("g -> 3:h || 1:o  h -> d(k)  k -> g  d(x) -> c(x,x)", copied),
        ("g -> 1:a || 1:b  f(a,b,x) -> f(x,x,x)", seen),
        ("g -> 1:a || 1:b  f(s(a),s(b),x) -> f(x,x,x)", seen),
        ("g(b) -> 1:g(a) || 1:g(c)  f(g(a),g(c),x) -> f(x,x,x)", seen),
        ("basic? g -> 1:a || 1:b  f(a,b,x) -> f(x,x,x)", switched),
        ("basic? g -> 1:a || 1:b  f(a,b,x) -> f(x,x,x)  t -> f(a,b,g)", copied),
        ("g -> 1:h || 1:k  h -> a  k -> b  f(a,b,x) -> f(x,x,x)", seen),
        ("g(x,y) -> 1:x || 1:y  f(a,b,x) -> f(x,x,x)", seen),
        ("g -> 1:i(a) || 1:i(b)  i(x) -> x  f(a,b,x) -> f(x,x,x)", seen),
    ];
    check(run, &cases.map(|(problem, expected)| (problem, "opaque", expected)));
}
