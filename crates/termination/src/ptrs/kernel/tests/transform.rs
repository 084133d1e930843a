use super::check;
use super::script::{goals, run};
use crate::ptrs::kernel::Goal;

#[test]
fn instantiation_covers_whatever_a_call_may_become() {
    let cases = [
        ("f(x) -> 1:f(a) || 1:f(b)", "flat: f#(a) -> f#(a) | f#(b); f#(b) -> f#(a) | f#(b)"),
        ("f(x) -> g(x)  g(x) -> f(a)", "flat: f#(a) -> g#(a); g#(x) -> f#(a)"),
        ("f(x) -> f(g)  g -> 1:a || 1:b", "flat: f#(x) -> f#(g)"),
        ("innermost? f(x,y) -> f(x,x)", "nested: f#(x, x) -> f#(x, x)"),
        ("f(x,y) -> f(x,x)", "flat: f#(x, y) -> f#(x, x)"),
        ("innermost? f(x) -> f(s(x))", "nested: f#(s(x)) -> f#(s(s(x)))"),
    ];
    check(run, &cases.map(|(problem, expected)| (problem, "calls / instantiate 0", expected)));
}

#[test]
fn forward_instantiation_serves_each_call_and_keeps_the_others() {
    let cases = [
        (
            "innermost? f(x) -> c(g(x),h(x))  g(a) -> f(a)  h(b) -> f(b)",
            "flat: f#(a) -> g#(a) h#(a); f#(b) -> g#(b) h#(b); g#(a) -> f#(a); h#(b) -> f#(b)",
        ),
        ("innermost? f(x) -> g(k(x))  g(a) -> f(a)  k(x) -> x", "flat: f#(x) -> g#(k(x)); g#(a) -> f#(a)"),
        ("innermost? f(s(x)) -> f(x)", "flat: f#(s(s(x))) -> f#(s(x))"),
        ("f(s(x)) -> f(x)", "!needs innermost"),
    ];
    check(run, &cases.map(|(problem, expected)| (problem, "calls / graph / forward 0", expected)));
}

#[test]
fn an_overlap_keeps_the_calls_that_step_in_other_instances() {
    let problem = |argument| {
        format!("innermost? f(x) -> c(g(k(x)),h(x))  k(a) -> b  g(b) -> f(a)  h({argument}) -> f(d)")
    };
    let (first, second) = ("calls / graph / overlap 0 0 0", "calls / graph / overlap 0 0 1");
    check(
        run,
        &[
            (&problem("a"), first, "flat: f#(a) -> g#(k(a)) h#(a); g#(b)..."),
            (&problem("d"), first, "flat: f#(a) -> g#(k(a)) h#(a); f#(x) -> h#(x); g#(b)..."),
            (&problem("x"), first, "flat: f#(a) -> g#(k(a)) h#(a); f#(x) -> h#(x); g#(b)..."),
            (&problem("d"), second, "flat: f#(d) -> g#(k(d)) h#(d); f#(x) -> g#(k(x)); g#(b)..."),
            (&problem("d"), "calls / overlap 0 1 0", "!call does not exist"),
            (&problem("d"), "calls / overlap 9 0 0", "!annotated pair does not exist"),
            ("f(s(x)) -> f(x)", first, "!needs innermost"),
        ],
    );
}

#[test]
fn rewriting_takes_only_a_step_that_is_forced() {
    let (step, choice) = ("calls / graph / rewrite 0 0 0 0", "!choice of rules");
    let (coin, inner) = (
        "innermost? f(a) -> f(g)  g -> 1:a || 2:b",
        "innermost? f(a) -> f(g(k))  g(x) -> x  k -> 1:a || 1:b",
    );
    check(
        run,
        &[
            (coin, step, "flat: f#(a) -> f#(a) | f#(b)"),
            (coin, "calls / graph / rewrite 0 0 0", "!no such argument"),
            (coin, "calls / graph / rewrite 0 0 0 1", "!no such argument"),
            ("f(a) -> f(g)  g -> 1:a || 2:b", step, "!needs innermost"),
            ("innermost? f(x) -> 1:f(f(x)) || 1:x", step, "!below a mark"),
            (inner, step, "!may come before"),
            (inner, "calls / graph / rewrite 0 0 0 0 0", "flat: f#(a) -> f#(g(a)) | f#(g(b))"),
            ("innermost? f(x) -> f(g(k(x)))  g(x) -> x  k(a) -> b", step, "!may come before"),
            ("innermost? f(x) -> f(g(x))  g(b) -> a", step, "!no rule matches"),
            ("innermost? f(x) -> f(g(x))  g(x) -> x  g(b) -> b", step, "flat: f#(x) -> f#(x)"),
            ("innermost? f(x) -> f(g(x))  g(x) -> x  g(b) -> a", step, choice),
            ("innermost? f(x) -> f(g(x))  g(x) -> x  g(s(x)) -> a", step, choice),
            (
                "innermost? f(a) -> f(g)  g -> 1:a || 2:b  g -> 2:a || 4:b",
                step,
                "flat: f#(a) -> f#(a) | f#(b)",
            ),
            ("innermost? f(a) -> f(g)  g -> 1:a || 2:b  g -> 2:a || 1:b", step, choice),
        ],
    );
}

#[test]
fn rewriting_multiplies_the_probabilities() {
    let problem = "innermost? f(a) -> 3:b || 1:f(g)  g -> 1:a || 2:b";
    let goals = goals(problem, "calls / graph / rewrite 0 1 0 0").unwrap();
    let [Goal::Calls(problem)] = &goals[..] else { panic!("{goals:?}") };
    let chances: Vec<_> = problem.adps[0].branches.iter().map(|(chance, _)| chance.to_string()).collect();
    assert_eq!(chances, ["3/4", "1/12", "1/6"]);
}

#[test]
fn the_probabilities_of_an_adp_keep_a_short_common_denominator() {
    let weight = format!("1{}", "0".repeat(200));
    let problem =
        format!("innermost? f(a) -> 1:f(g) || 1:f(h)  g -> 1:a || {weight}:b  h -> 3:a || {weight}:b");
    check(
        run,
        &[
            (&problem, "calls / graph / rewrite 0 1 0 0", "flat..."),
            (&problem, "calls / graph / rewrite 0 1 0 0 / rewrite 0 0 0 0", "!too long"),
        ],
    );
}

#[test]
fn a_bound_survives_all_transformations_but_instantiation() {
    let problem = "sast innermost? f(s(x)) -> 1:f(p(x)) || 1:f(s(s(x)))  p(s(x)) -> x";
    let overlap = "calls / graph / refine overlap 0 0 0";
    let rest = "f#(s(x)) -> - | f#(s(s(x)))";
    check(
        run,
        &[
            (problem, overlap, &format!("flat: f#(s(s(x))) -> f#(p(s(x))) | f#(s(s(s(x)))); {rest}")),
            (problem, &format!("{overlap} / refine rewrite 0 0 0 0"), "flat: f#(s(s(x))) -> f#(x) | ..."),
            (problem, "calls / graph / refine instantiate 0", "!gives no bound"),
            ("sast innermost? f(s(x)) -> f(x)", "calls / refine forward 0", "flat: f#(s(s(x))) -> f#(s(x))"),
            ("sast? f(s(x)) -> f(x)", "calls / refine forward 0", "!needs innermost"),
            ("innermost? f(x) -> 1:f(f(x)) || 1:x", "calls / refine rewrite 0 0 0 0", "!no bound"),
            (
                "sast innermost? f(a) -> f(g)  g -> a  g -> b",
                "calls / refine rewrite 0 0 0 0",
                "!choice of rules",
            ),
            (
                "sast innermost? t(x) -> f(p(x))  f(a) -> f(a)  p(b) -> a",
                "calls / graph / refine overlap 0 0 0",
                "flat: ~t#(b) -> f#(p(b)); f#(a) -> f#(a)",
            ),
        ],
    );
}
