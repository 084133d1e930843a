//! Each order solves a system of its own, and none proves a looping one.

use nestrel::proof::Verdict;

use crate::termination::support::{assert_verdict, prove_within, srs, trs};

const PAIRS: [&str; 2] = ["pairs-dependency", "pairs-graph"];

#[test]
fn each_order_removes_rules() {
    for (order, rules, criterion) in [
        ("orders-sum/", "f(s(x), y) -> f(x, y)", "Polynomial"),
        ("orders-linear/", "d(s(x)) -> s(d(x))", "Polynomial"),
        ("orders-products/", "m(s(x), y) -> p(y, m(x, y))", "x1*x2"),
        ("orders-lpo/", "a(s(x), s(y)) -> a(x, a(s(x), y))", "Lexicographic"),
        ("orders-kbo/", "i(m(x, y)) -> m(i(y), i(x))  m(m(x, y), z) -> m(x, m(y, z))", "Weighted path"),
        ("orders-matrix-2/", "f(f(x, y), y) -> f(g(f(x, o)), y)", "Matrix"),
    ] {
        let proof = assert_verdict(&trs(rules), &[order], Verdict::Yes);
        assert!(proof.contains(criterion), "{proof}");
    }
}

#[test]
fn each_order_removes_pairs() {
    for (order, rules, criterion) in [
        ("orders-sum/pairs", "h(s(s(x))) -> s(h(x))  l(s(s(x))) -> l(s(h(x)))", "usable"),
        (
            "orders-max/",
            "f(c(x, y)) -> f(g(x))  g(x) -> d(x, x)  f(d(c(x, y), z)) -> f(x)  f(d(z, c(x, y))) -> f(y)",
            "max(",
        ),
        ("orders-negative-sum/", "f(s(x)) -> f(p(s(x)))  p(s(x)) -> x", "max(0, x1 - 1)"),
        ("orders-wpo-sum/", "a(s(x), s(y)) -> a(x, a(s(x), y))", "Weighted path"),
        ("orders-below-zero-2/", "f(s(x), y) -> f(p(s(x)), y)  p(s(x)) -> x", "Arctic"),
    ] {
        let proof = assert_verdict(&trs(rules), &[PAIRS[0], PAIRS[1], order], Verdict::Yes);
        assert!(proof.contains(criterion), "{proof}");
    }
}

#[test]
fn local_search_removes_pairs_of_strings() {
    for (order, rules) in [
        ("orders-local-matrix/string-pairs", "a a a -> b, a b b -> b a a b a"),
        ("orders-local-arctic/string-pairs", "a a -> b c, b b -> a c, c c -> a b"),
        ("orders-local-periodic/", "a b a a a -> a a a a b a b"),
    ] {
        let only = ["strings-enter", "strings-pairs", "pairs-graph", "orders-sum/string-pairs", order];
        assert_verdict(&srs(rules), &only, Verdict::Yes);
    }
}

#[test]
fn matrices_remove_string_rules() {
    for order in ["orders-arctic-3/", "orders-matrix-3/", "orders-local-arctic/", "orders-local-matrix/"] {
        assert_verdict(&srs("a a -> a b a"), &["strings-enter", order], Verdict::Yes);
        assert_verdict(&srs("a a -> a b a, b ->= b b"), &["strings-enter", order], Verdict::Yes);
    }
}

#[test]
fn no_prover_accepts_a_looping_system() {
    for rules in [
        "f(a, b, x) -> f(x, x, x)  g(x, y) -> x  g(x, y) -> y",
        "f(x) -> c(f(x))",
        "f(x) -> f(p(x))",
        "f(s(x), y) -> f(y, s(x))",
        "f(x, x) -> f(a, b)  a -> c  b -> c",
        "a -> b  c ->= d(a, c)",
        "a(b(x)) -> a(x)  c(x) ->= b(c(x))",
    ] {
        let outcome = prove_within(&trs(rules), &["orders", "pairs", "strings", "transform"], 3_000_000);
        assert_eq!(outcome.verdict(), Verdict::Maybe, "{rules}");
    }
}
