//! Each transformation opens a system to the simplest techniques.

use nestrel::proof::Verdict;

use crate::termination::support::{assert_verdict, prove_within, trs};

#[test]
fn each_transformation_is_needed_for_a_system() {
    let encoded = "act(n) -> mk(c(o, n))  act(c(x, y)) -> c(act(x), y)  c(mk(x), y) -> mk(c(x, y))
        pr(c(x, y)) -> c(pr(x), pr(y))  pr(n) -> ok(n)  pr(o) -> ok(o)  c(ok(x), ok(y)) -> ok(c(x, y))
        top(mk(x)) -> top(pr(x))  top(ok(x)) -> top(act(x))";
    for (transformation, helpers, rules) in [
        ("transform-uncurry", &["orders-lpo/rules"][..], "a(f, x) -> a(a(g, x), x)"),
        ("transform-label", &["orders-sum/"], "f(f(x)) -> f(g(f(x)))"),
        ("transform-decode", &["orders-sum/"], encoded),
    ] {
        assert_verdict(&trs(rules), helpers, Verdict::Maybe);
        assert_verdict(&trs(rules), &[helpers, &[transformation]].concat(), Verdict::Yes);
    }
}

#[test]
fn a_lazy_conditional_is_lifted() {
    let problem = |argument: &str| {
        trs(&format!(
            "(VAR x y) (RULES f(x) -> i(e(x), o, s(f({argument})))  i(t, x, y) -> x  i(n, x, y) -> y  e(o) -> t  e(s(x)) -> n
             p(s(x)) -> x) (STRATEGY CONTEXTSENSITIVE (i 1) (f 1) (e 1) (s 1) (p 1))"
        ))
    };
    let only = ["transform-lift", "pairs"];
    assert!(assert_verdict(&problem("p(x)"), &only, Verdict::Yes).contains("Lifting frozen arguments"));
    assert_eq!(prove_within(&problem("p(s(x))"), &only, 500_000).verdict(), Verdict::Maybe);
}
