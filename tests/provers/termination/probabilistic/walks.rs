//! Each disprover refutes a system of its own, and none one that terminates.

use nestrel::Context;
use nestrel::proof::{ProofFormat, Verdict};

use super::{AST, INNERMOST_AST, INNERMOST_SAST, SAST, ptrs};
use crate::termination::support::{assert_verdict, prove, prove_within};

const THEOREMS: [(&str, &str); 5] = [
    ("walks-every-leaf", "a -> 1 : b(a) || 2 : c(a)"),
    ("walks-linear", "f(x) -> 1 : o || 2 : f(f(o))"),
    ("walks-variables-kept", "e(x, x) -> 1 : l(x, x) || 1 : k(x, x, e(e(o, o), e(o, o)))"),
    ("walks-parallel", "e(x, x) -> 1 : o || 2 : p(e(o, o), e(o, o))"),
    ("walks-pattern", "n(s(x)) -> 1 : n(x) || 2 : n(s(s(x)))"),
];

#[test]
fn each_theorem_refutes_a_system() {
    for (technique, rules) in THEOREMS {
        assert_verdict(&ptrs(AST, rules), &[technique], Verdict::No);
    }
}

/// The other theorems get enough work for the small trees, though a deep one may yet serve them.
#[test]
fn each_theorem_has_a_system_that_no_other_refutes() {
    for (expected, question, rules) in [
        ("walks-every-leaf", AST, "a -> 1 : b(a) || 2 : c(a)"),
        ("walks-linear", SAST, "f(x) -> 1 : o || 1 : f(f(o))"),
        (
            "walks-variables-kept",
            SAST,
            "e(x, x, y) -> 2 : l(y, x, x) || 1 : e(x, x, h(e(x, x, k(e(x, x, y)))))",
        ),
        ("walks-parallel", SAST, "e(x, x) -> 1 : o || 1 : p(e(h(x), h(x)), e(h(x), h(x)))"),
        ("walks-pattern", SAST, "n(s(x)) -> 1 : n(x) || 1 : n(s(s(x)))"),
    ] {
        for (technique, _) in THEOREMS {
            let verdict = prove_within(&ptrs(question, rules), &[technique], 300_000).verdict();
            assert_eq!(verdict == Verdict::No, technique == expected, "{technique} on {rules}");
        }
    }
}

#[test]
fn further_walks_refute_what_the_theorems_do_not() {
    let two_types = "a -> 1 : o || 1 : p(a, b)  b -> 1 : o || 1 : p(b, p(a, o)) ";
    for (technique, question, rules, criterion) in [
        ("walks-types", SAST, two_types, "Branching process"),
        ("walks-states", AST, "a -> 1 : a || 1 : b  b -> 1 : b || 1 : a  c -> o", ""),
        ("walks-counter", SAST, "n(s(s(x))) -> 1 : n(x) || 2 : n(s(s(s(x))))", "from power 2"),
        (
            "walks-counter",
            SAST,
            "u(s(x)) -> 1 : u(s(s(x))) || 1 : d(s(x))  d(s(x)) -> 1 : d(x) || 1 : u(s(x))",
            "one counter",
        ),
        ("walks-payload", "(GOAL PAST)", "h(x) -> 1 : x || 1 : h(p(x, x))", "Growing payload"),
        ("walks", INNERMOST_AST, "f(x) -> 1 : x || 2 : f(g(f(x)))  g(x) -> p(x, x)", "is innermost"),
        (
            "walks",
            "(STARTTERM BASIC)",
            "m -> f(t)  t -> 1 : o || 1 : t  f(x) -> f(s(x))  s(t) -> o",
            "A basic term",
        ),
    ] {
        let proof = assert_verdict(&ptrs(question, rules), &[technique], Verdict::No);
        assert!(proof.contains(criterion), "{proof}");
    }
}

#[test]
fn families_with_counters_refute_what_no_single_term_does() {
    let append = "a(n, z) -> z  a(c(x, y), z) -> c(x, a(y, z))";
    let queue = format!("q(c(x, y)) -> 1 : q(y) || 1 : q(a(y, c(x, c(x, n))))  {append}");
    let plane =
        "w(s(x), s(y)) -> 1 : w(x, s(y)) || 1 : w(s(s(x)), s(y)) || 1 : w(s(x), y) || 1 : w(s(x), s(s(y)))";
    for (technique, question, rules, criterion) in [
        ("walks-layers", INNERMOST_SAST, "t(t(x)) -> 1 : x || 1 : t(t(t(t(x))))", "n: 0"),
        ("walks-layers", INNERMOST_AST, "t(t(x)) -> 1 : x || 2 : t(t(t(t(x))))", "n: 2/3"),
        ("walks-layers", INNERMOST_SAST, &queue, "Lemma 1"),
        ("walks-quadrant", SAST, plane, "m: 0"),
        (
            "walks-growth",
            INNERMOST_SAST,
            "b(x) -> 1 : b(d(x)) || 1 : x  d(o) -> o  d(s(x)) -> s(s(d(x)))",
            "from n to 2n",
        ),
        ("walks-growth", INNERMOST_SAST, "g -> 1 : o || 1 : s(g)  f(s(x)) -> p(f(x), f(x))", "d = 2"),
        ("walks-linear", AST, "g -> 1 : o || 3 : s(g)  f(s(x)) -> p(f(x), f(x))", "f(g)"),
    ] {
        let proof = assert_verdict(&ptrs(question, rules), &[technique], Verdict::No);
        assert!(proof.contains(criterion), "{proof}");
    }
}

#[test]
fn the_drift_is_exact() {
    let cell = |question, up: &str, down: &str| {
        prove_within(&ptrs(question, &format!("a -> {up} : p(a, a) || {down} : o")), &[], 300_000).verdict()
    };
    let (low, high) = ("1000000000000000000000000000000", "1000000000000000000000000000001");
    assert_eq!([cell(AST, high, low), cell(AST, low, low)], [Verdict::No, Verdict::Yes]);
    assert_eq!([cell(SAST, low, low), cell(SAST, low, high)], [Verdict::No, Verdict::Yes]);
}

#[test]
fn no_walk_is_found_in_a_system_that_has_the_property() {
    for (question, rules) in [
        (AST, "a -> 1 : o || 1 : p(a, a)"),
        (SAST, "n(s(x)) -> 1 : o || 9 : n(s(s(x)))"),
        (SAST, "g(g(x)) -> 2 : x || 1 : g(g(g(g(x))))"),
        (INNERMOST_SAST, "a -> 1 : o || 9 : d(a)  d(x) -> p(x, x)"),
        (INNERMOST_SAST, "h(x) -> 1 : x || 1 : h(p(x, x))"),
        ("(STRATEGY OUTERMOST)", "a -> f(a)  f(x) -> o"),
        ("(STARTTERM BASIC)", "f(a) -> f(a)  a -> o"),
    ] {
        assert_eq!(
            prove_within(&ptrs(question, rules), &["walks"], 500_000).verdict(),
            Verdict::Maybe,
            "{rules}"
        );
    }
}

#[test]
fn a_disproof_shows_its_tree_and_drift() {
    let outcome = prove(&ptrs(AST, "a<b -> 1 : o || 3 : p(a<b, a<b)"), &[]);
    let [text, page, json] = [ProofFormat::Plain, ProofFormat::Html, ProofFormat::Json]
        .map(|style| outcome.render(style, &Context::new()).unwrap());
    assert!(text.contains("|   3/4 : p(a<b, a<b)    [worth 2: type 1 at 1, type 1 at 2]"), "{text}");
    assert!(text.contains("the drift is 1/2") && json.contains("\"tree\""));
    assert!(page.matches("<circle").count() == 3 && page.contains("a&lt;b") && !page.contains("a<b"));
}
