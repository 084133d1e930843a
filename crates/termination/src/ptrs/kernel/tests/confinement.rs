use super::check;
use super::script::run;

const DEPTH: &str = "!does not bound the depth";

#[test]
fn a_bound_needs_both_confinement_and_almost_sure_termination() {
    let rules = "f(s(x)) -> 1:c(f(x)) || 1:f(s(x))";
    let (problem, kept) =
        (format!("sast innermost? {rules}"), "innermost: f(s(x)) -> 1/2 c(f(x)) | 1/2 f(s(x))");
    check(
        run,
        &[
            (&problem, "confine", &format!("flat: f#(s(x)) -> f#(x); f#(s(x)) -> f#(s(x)) & {kept}")),
            (&problem, "confine / subterm f# / sizes s: x + 1", "proved"),
            (&problem, "confine / skip / remove s: x + 1", "proved"),
            (&format!("sast? {rules}"), "confine", "!needs innermost"),
            (&format!("ast innermost? {rules}"), "confine", "!no bound"),
            (&problem, "calls / sizes s: x + 1", "!not confinement"),
            (&format!("ast innermost? {rules}"), "calls / sizes s: x + 1", "!not confinement"),
        ],
    );
}

#[test]
fn expectations_confine_no_chain() {
    for step in ["measure f#: 1", "types 1", "trim"] {
        check(
            run,
            &[("sast innermost? f -> 1:c(f) || 1:a", &format!("confine / {step}"), "!confines no chain")],
        );
    }
}

#[test]
fn sizes_must_leave_finitely_many_calls() {
    let (size, inert) = ("s: x + 1", "s: x + 1; g: x");
    let cases = [
        ("f(s(x)) -> f(s(x))", size, "proved"),
        ("f(s(x)) -> c(f(s(x)))", size, "!no tail call"),
        ("f(s(x)) -> 1:f(s(x)) || 1:c(f(s(x)))", size, "!no tail call"),
        ("f(s(x)) -> 9:f(x) || 1:f(s(s(x)))", size, "!may rise"),
        ("f(s(x)) -> f(s(s(x)))", "s: x", DEPTH),
        ("f(s(x)) -> f(s(s(x)))", "s: 1", DEPTH),
        ("f(s(x)) -> f(s(s(x)))", "s: x + 1; f#: 0", DEPTH),
        ("f(x) -> f(g(x))  h(s(x)) -> a", inert, "proved"),
        ("f(x) -> f(g(x))  h(s(g(x))) -> a", inert, DEPTH),
        ("f(x) -> f(g(x))  h(s(x), x) -> a", inert, DEPTH),
        ("f(s(x)) -> f(g(x))  g(x) -> 1:x || 1:s(x)", "s: x + 1; g: x + 1", "proved"),
        ("f(s(x)) -> f(g(x))  g(x) -> 1:x || 1:s(s(x))", "s: x + 1; g: x + 1", "!branch of a rule may rise"),
        ("f(s(x)) -> 1:f(x) || 1:f(s(s(x)))", "s: x + 0", DEPTH),
        ("f(x,s(y)) -> 1:f(x,y) || 1:f(x,s(s(y)))", "s: x + 1; f#: x", DEPTH),
    ];
    for (rules, sizes, expected) in cases {
        check(
            run,
            &[(&format!("sast innermost? {rules}"), &format!("confine / graph / sizes {sizes}"), expected)],
        );
    }
}

#[test]
fn no_branch_of_a_rewritten_call_may_rise() {
    let problem = "sast innermost? f(s(x)) -> f(g(x))  g(x) -> 1:x || 1:s(s(x))";
    check(
        run,
        &[(problem, "confine / graph / rewrite 0 0 0 0 / sizes s: x + 1; g: x + 1", "!a call may rise")],
    );
}

#[test]
fn a_transformed_call_stays_no_tail_call() {
    let problem = "sast innermost? f(a) -> c(f(g(a)))  g(a) -> a";
    for steps in ["instantiate 0", "overlap 0 0 0", "rewrite 0 0 0 0"] {
        check(run, &[(problem, &format!("confine / graph / {steps} / sizes a: 0"), "!no tail call")]);
    }
}
