//! Each prover solves a system of its own, and none one that does not terminate.

use nestrel::proof::Verdict;

use super::{AST, INNERMOST_AST, INNERMOST_SAST, SAST, ptrs};
use crate::termination::support::{assert_verdict, prove, prove_within};

const PROVERS: [&str; 4] = ["rules", "calls", "interpretations", "plain"];

#[test]
fn each_step_on_rules_is_needed_for_a_system() {
    let halve = "h(s(s(x))) -> 1 : h(s(s(x))) || 1 : s(h(x))";
    for (technique, helpers, question, rules) in [
        ("rules-weights", &[][..], SAST, "a -> 1000 : p(a, a) || 1001 : o"),
        ("interpretations-sum/rules", &[], AST, "n(s(x)) -> 1 : n(x) || 1 : n(s(s(x)))"),
        ("interpretations-linear/rules", &[], SAST, "d(s(x)) -> 1 : s(d(x)) || 1 : d(s(x))"),
        (
            "interpretations-products/rules",
            &["interpretations-linear/"],
            SAST,
            "m(s(x), y) -> 1 : p(y, m(x, y)) || 1 : m(s(x), y)",
        ),
        (
            "interpretations-matrix-2/rules",
            &["interpretations-linear/"],
            AST,
            "a(a(x)) -> 1 : a(b(a(x))) || 1 : a(a(x))",
        ),
        ("rules-idle", &["rules-plain", "plain"], SAST, halve),
        (
            "rules-relative",
            &["rules-plain", "plain"],
            SAST,
            "a -> 1 : b || 1 : o  b -> 1 : a || 1 : o  d(x) -> p(x, x)",
        ),
    ] {
        assert_verdict(&ptrs(question, rules), &[helpers, &["entry"]].concat(), Verdict::Maybe);
        assert_verdict(&ptrs(question, rules), &[helpers, &[technique]].concat(), Verdict::Yes);
    }
}

#[test]
fn each_step_on_annotated_pairs_is_needed_for_a_system() {
    let (sum, none) = (&["interpretations-sum/calls"][..], &[][..]);
    let guarded =
        "l(x) -> i(g(x), x)  g(s(x)) -> t  g(o) -> f  i(t, x) -> 1 : l(p(x)) || 1 : l(s(x))  p(s(x)) -> x";
    for (techniques, helpers, question, rules) in [
        (&["calls-types"][..], none, SAST, "w(a) -> 1 : w(b) || 1 : w(c)  w(b) -> 1 : w(a) || 1 : w(b)"),
        (sum, none, AST, "f(x) -> 1 : o || 1 : f(d(x))  d(x) -> p(x, x)"),
        (sum, none, INNERMOST_SAST, "a -> 1 : o || 3 : d(a)  d(x) -> p(x, x)"),
        (&["calls-plain", "plain"], none, INNERMOST_AST, "f(s(x), y) -> f(x, c)  c -> 1 : s(o) || 1 : o"),
        (&["calls-pairs-subterm"], none, INNERMOST_AST, "f(s(x)) -> 1 : p(f(x), f(x)) || 1 : f(x)"),
        (
            &["calls-orders-max"],
            none,
            INNERMOST_AST,
            "f(s(x)) -> 1 : p(f(g(x)), f(x)) || 1 : f(x)  g(x) -> x",
        ),
        (&["calls-unfold", "calls-rewrite"], sum, INNERMOST_AST, guarded),
        (
            &["rules-innermost", "calls-unfold", "calls-rewrite"],
            sum,
            AST,
            "f(x) -> 1 : g(i(x)) || 1 : h(i(x))  i(a) -> a  i(b) -> b  g(a) -> p(f(a), f(a))  h(b) -> p(f(b), f(b))",
        ),
    ] {
        let helpers = [helpers, &["calls-entry", "calls-graph"]].concat();
        assert_verdict(&ptrs(question, rules), &helpers, Verdict::Maybe);
        assert_verdict(&ptrs(question, rules), &[&helpers, techniques].concat(), Verdict::Yes);
    }
}

#[test]
fn a_bound_follows_from_transformations_or_from_finitely_many_states() {
    let helpers = ["calls-entry", "calls-graph", "calls-pairs-subterm", "interpretations-sum/calls"];
    for (techniques, rules, criterion) in [
        (
            &["calls-unfold", "calls-rewrite"][..],
            "w(s(x)) -> 1 : w(s(s(x))) || 1 : w(p(p(x)))  p(s(x)) -> x",
            "The bound carries over",
        ),
        (
            &["calls-confinement"],
            "a(o, y) -> s(y)  a(s(x), o) -> a(x, s(o))  b(x, y) -> a(x, y)
             a(s(x), s(y)) -> 1 : a(x, a(s(x), y)) || 1 : b(s(x), s(y))",
            "Calls of bounded size",
        ),
    ] {
        let problem = ptrs(INNERMOST_SAST, rules);
        assert_verdict(&problem, &helpers, Verdict::Maybe);
        let proof = assert_verdict(&problem, &[&helpers, techniques].concat(), Verdict::Yes);
        assert!(proof.contains(criterion), "{proof}");
    }
}

#[test]
fn a_guard_may_copy_its_argument_under_full_rewriting() {
    let rules =
        "l(x) -> i(g(x), x)  g(s(x)) -> t  g(o) -> f  i(t, x) -> 1 : l(p(x)) || 1 : l(s(x))  p(s(x)) -> x";
    let helpers =
        ["calls-entry", "calls-graph", "calls-unfold", "calls-rewrite", "interpretations-sum/calls"];
    assert_verdict(&ptrs(AST, rules), &helpers, Verdict::Maybe);
    let proof = assert_verdict(&ptrs(AST, rules), &[&helpers[..], &["rules-opaque"]].concat(), Verdict::Yes);
    assert!(proof.contains("The random symbols are {l, i}"), "{proof}");
}

#[test]
fn independent_rules_cost_work_in_proportion_to_their_number() {
    for question in [AST, SAST] {
        let work = |count: usize| {
            let rule = |n| format!(" w{n}(s(x)) -> 2 : w{n}(x) || 1 : w{n}(s(s(x)))");
            let outcome = prove(&ptrs(question, &(0..count).map(rule).collect::<String>()), &[]);
            assert_eq!(outcome.verdict(), Verdict::Yes);
            outcome.statistics().iter().map(|technique| technique.work).sum::<u64>()
        };
        let (few, many) = (work(100), work(500));
        assert!(many <= 8 * few, "{question}: {few} and {many}");
    }
}

#[test]
fn a_proof_of_sast_gives_its_bound() {
    let proof =
        assert_verdict(&ptrs("(GOAL PAST)", "a -> 2 : b(a) || 1 : o"), &["rules-weights"], Verdict::Yes);
    assert!(proof.contains("the expected number of steps from a term is at most"), "{proof}");
}

#[test]
fn no_prover_accepts_a_system_without_the_property() {
    for (question, rules) in [
        (AST, "a -> 1 : o || 2 : d(a)  d(x) -> p(x, x)"),
        (AST, "a -> a  a -> o"),
        (AST, "c -> 1 : h || 1 : t  f(x, x) -> f(c, c)"),
        (INNERMOST_AST, "c -> 1 : h || 1 : t  g -> h  g -> t  f(h, h) -> f(g, c)  f(t, t) -> f(g, c)"),
        (SAST, "a -> 1 : o || 1 : p(a, a)"),
        (SAST, "h(x) -> 1 : x || 1 : h(p(x, x))"),
        (INNERMOST_SAST, "g -> 1 : o || 1 : s(g)  f(s(x)) -> p(f(x), f(x))"),
    ] {
        assert_eq!(
            prove_within(&ptrs(question, rules), &PROVERS, 1_000_000).verdict(),
            Verdict::Maybe,
            "{rules}"
        );
    }
}

#[test]
fn the_goal_termination_ignores_the_probabilities() {
    let rules = "a -> 1 : a || 99 : o";
    assert_verdict(&ptrs("(GOAL TERMINATION)", rules), &[], Verdict::No);
    assert_verdict(&ptrs("", rules), &[], Verdict::Yes);
}
