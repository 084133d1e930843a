//! The formats of other tools, against the same problems in ARI.

use nestrel::format::constrained::Format::{self, Ari, Itrs, Koat, Lctrs, Smt2};
use nestrel::format::constrained::{read_problem, write_problem};
use nestrel::lctrs::{Problem, Property};
use nestrel::proof::Verdict::{Maybe, No, Yes};
use nestrel::{Context, Result};

use super::{ari, assert_same};
use crate::constrained::support::{decided, prove_within, proved, read};

const HELPERS: &str =
    "(declare-sort Loc 0) (declare-const a Loc) (declare-const b Loc) (assert (distinct a b))
    (define-fun cfg_init ((pc Loc) (src Loc) (rel Bool)) Bool (and (= pc src) rel))
    (define-fun cfg_trans2 ((p Loc) (s Loc) (q Loc) (d Loc) (r Bool)) Bool (and (= p s) (= q d) r))";

fn try_read(text: &str, format: Format) -> Result<Problem> {
    read_problem(text.as_bytes(), "test", format, &Context::new())
}

#[track_caller]
fn itrs(rules: &str) -> Problem {
    try_read(&format!("(VAR x y b l) (RULES {rules})"), Itrs).unwrap()
}

fn smt2(initial: &str, transitions: &str) -> String {
    format!(
        "{HELPERS}\n(define-fun init_main ((pc Loc) (x^0 Int)) Bool (cfg_init pc a {initial}))
         (define-fun next_main ((pc Loc) (x^0 Int) (pc1 Loc) (x^post Int)) Bool (or {transitions}))"
    )
}

fn as_ari(problem: &Problem) -> Result<Problem> {
    let mut text = Vec::new();
    write_problem(problem, Ari, &mut text, &Context::new()).map(|()| read(str::from_utf8(&text).unwrap()))
}

#[test]
fn each_format_reads_as_its_ari_and_converts_to_it() {
    for (format, text, commands) in [
        (
            Itrs,
            "# a comment\n(VAR x y) (RULES f(x, TRUE) -> f(x -@z 1@z - 2 * y, !(x < y)) :|: x > 0 && y > 0 || x = -1)",
            "(sort Result) (fun f (-> Int Bool Result))
             (rule (f x true) (f (- (- x 1) (* 2 y)) (not (< x y))) :guard (or (and (> x 0) (> y 0)) (= x (- 1))))",
        ),
        (
            Koat,
            "(GOAL COMPLEXITY) (STARTTERM (FUNCTIONSYMBOLS f)) (VAR A B)
             (RULES f(A) -> Com_2(g(-A^2), f(B)) :|: A != 5 && B >= A  g(A) -{2, A}> g(A - 1) [ A > 0 ])",
            "(fun f (-> Int Int)) (fun g (-> Int Int)) (entrypoint f)
             (rule (f A) (g (- (* A A))) :guard (and (distinct A 5) (>= B A)))
             (rule (f A) (f B) :guard (and (distinct A 5) (>= B A))) (rule (g A) (g (- A 1)) :guard (> A 0))",
        ),
        (
            Lctrs,
            "nil :: list cons :: Int -> list -> list /* down */ private f :: Int → list
             f(x) -> nil | x ≤ 0 ∨ ¬(x ≠ 7)  f(x) → cons(x % 2, f(x / 2)) | x > 0 /\\ not (x = 7)",
            "(sort list) (fun nil list) (fun cons (-> Int list list)) (fun f (-> Int list))
             (rule (f x) nil :guard (or (<= x 0) (not (distinct x 7))))
             (rule (f x) (cons (mod x 2) (f (div x 2))) :guard (and (> x 0) (not (= x 7))))",
        ),
        (
            Smt2,
            &smt2("(> x^0 0)", "(cfg_trans2 pc a pc1 b (< x^post x^0)) (cfg_trans2 pc b pc1 a true)"),
            "(fun a (-> Int Int)) (fun b (-> Int Int)) (fun init_main (-> Int Int)) (entrypoint init_main)
             (rule (init_main x) (a x) :guard (> x 0)) (rule (a x) (b y) :guard (< y x)) (rule (b x) (a y))",
        ),
    ] {
        let problem = try_read(text, format).unwrap();
        assert_same(&problem, &read(&ari(commands)));
        assert_same(&problem, &as_ari(&problem).unwrap());
        assert!(write_problem(&problem, format, &mut Vec::new(), &Context::new()).is_err());
    }
}

#[test]
fn each_format_keeps_its_own_division() {
    let pairs = || (-7i32..=7).step_by(2).flat_map(|a| [-3, -2, 2, 3].map(|b| (a, b)));
    let guard = |quotient: fn(i32, i32) -> i32, rest: fn(i32, i32) -> i32| {
        let facts = pairs()
            .map(|(a, b)| format!("({a}) / ({b}) = {} && ({a}) % ({b}) = {}", quotient(a, b), rest(a, b)));
        facts.collect::<Vec<_>>().join(" && ")
    };
    let (truncating, euclidean) =
        (guard(|a, b| a / b, |a, b| a % b), guard(i32::div_euclid, i32::rem_euclid));
    for (guard, in_itrs, in_cora) in [(truncating, No, Yes), (euclidean, Yes, No)] {
        decided(&itrs(&format!("f(x) -> f(x) :|: {guard}")), in_itrs);
        decided(&try_read(&format!("f :: Int -> Int f(x) -> f(x) | {guard}"), Lctrs).unwrap(), in_cora);
    }
    // A division by 0 is stuck.
    assert_eq!(prove_within(&itrs("f(x) -> f(x) :|: x / 0 = x / 0"), &[], 1_000_000).verdict(), Maybe);
}

#[test]
fn no_reading_or_writing_changes_the_question() {
    // Both end only since they calculate first.
    for rules in ["f(x) -> f(x / 0) :|: x = x", "f(1 + 1) -> f(1 + 1)"] {
        assert!(as_ari(&itrs(rules)).is_err(), "{rules}");
    }
    let hidden = smt2("true", "(cfg_trans2 pc a b b true)").replace("(pc1 Loc)", "(b Loc)");
    assert!(try_read(&hidden, Smt2).err().unwrap().to_string().contains("hides a location"));
    let started = |name| {
        try_read(&format!("(STARTTERM (FUNCTIONSYMBOLS {name})) (VAR x) (RULES start(x) -> start(x))"), Koat)
    };
    assert!(started("start").is_ok() && started("strat").is_err());
}

#[test]
fn runs_start_where_the_file_says() {
    let koat =
        |start| try_read(&format!("{start} (RULES f(A) -> g(1) g(A) -> g(A) :|: A < 0)"), Koat).unwrap();
    decided(&koat("(STARTTERM (FUNCTIONSYMBOLS f))"), Yes);
    decided(&koat("(STARTTERM CONSTRUCTOR-BASED)"), No);
    let stays = |initial| {
        try_read(&smt2(initial, "(cfg_trans2 pc a pc1 a (and (< x^0 0) (= x^post x^0)))"), Smt2).unwrap()
    };
    decided(&stays("(> x^0 0)"), Yes);
    decided(&stays("true"), No);
}

#[test]
fn an_integer_rewrite_system_is_asked_about_innermost_runs() {
    // Toyama's system, which loops only if a call is copied before it is rewritten.
    let mut problem = itrs("f(0, 1, x) -> f(x, x, x) g(x, y) -> x + 0 g(x, y) -> y");
    assert!(proved(&problem).contains("no innermost rewrite sequence"));
    assert!(as_ari(&problem).unwrap_err().to_string().contains("innermost"));
    assert!(problem.set_property(Property::Confluence).is_err());
}

#[test]
fn what_a_nested_call_gives_decides() {
    let sieve = "s(c(x, l)) -> s(d(l)) d(n) -> n d(c(x, l)) -> d(l) d(c(x, l)) -> c(x, d(l))";
    assert!(proved(&itrs(sieve)).contains("summaries"));
    decided(&itrs(&sieve.replace("d(n) -> n", "d(n) -> c(0, n)")), No);
    decided(&itrs("f(x) -> f(g(x)) :|: x > 0 g(x) -> x - 1"), Yes);
    decided(&itrs("f(x) -> f(g(x)) :|: x > 0 g(x) -> h(x) h(x) -> 2 * x"), No);
    // The call of g is stuck, and the rule without a guard takes that for an argument too.
    let stuck = itrs("f(x) -> f(g(x)) g(x) -> x :|: x > x");
    assert_ne!(prove_within(&stuck, &["termination-recurrence"], 1_000_000).verdict(), Yes);
}

#[test]
fn what_is_not_understood_is_an_error_with_its_place() {
    let system = smt2("true", "(cfg_trans2 pc a pc1 b true)");
    for (format, text, place, cause) in [
        (Itrs, "(VAR x)", "1:1", "no RULES"),
        (Itrs, "(STRATEGY FULL)", "1:2", "`VAR` or `RULES`"),
        (Itrs, "(VAR x) (RULES f(x) -> x ^ 2)", "1:26", "no such operator"),
        (Itrs, "(VAR x) (RULES f(x) -> x(1))", "1:24", "both a variable"),
        (Itrs, "(VAR x) (RULES f(x) -> f(x > x + TRUE))", "1:34", "sort"),
        (Koat, "(GOAL SAFETY)", "1:7", "`COMPLEXITY`"),
        (Koat, "(RULES f(A) -> f(A / 2))", "1:20", "no such operator"),
        (Koat, "(RULES f(A) -> f(g(A)))", "1:18", "no call"),
        (Koat, "(RULES f(A) -> Com_2(f(A)))", "1:16", "1 calls"),
        (Lctrs, "f :: Int -> Int f(x) -> abs(x)", "1:25", "not declared"),
        (Lctrs, "f :: (Int -> Int) -> Int", "1:6", "first-order"),
        (Lctrs, "f :: Bool -> Bool f(x) -> x /\\ x \\/ x", "1:34", "parentheses"),
        (Smt2, &system.replace("(assert (distinct a b))", ""), "1:37", "differ"),
        (Smt2, &system.replace("(and (= pc src)", "(or (= pc src)"), "2:17", "not the usual one"),
        (Smt2, &system.replace("b true", "b (> y 0)"), "5:", "no parameter"),
        (Smt2, &system.replace("pc a pc1", "pc1 a pc"), "5:", "`pc`"),
        (Smt2, &system.replace("(cfg_trans2 pc", "(cfg_trans3 pc"), "5:", "cfg_trans2"),
    ] {
        let error = try_read(text, format).unwrap_err().to_string();
        assert!(error.starts_with(&format!("test:{place}")) && error.contains(cause), "{text}: {error}");
    }
}
