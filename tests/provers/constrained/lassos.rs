//! Loops that one technique decides, each beside a like one with the other answer.

use nestrel::proof::Verdict::{self, Maybe, No, Yes};

use crate::constrained::support::{prove_within, read};

/// A loop over `x`, `y` and `z` with this guard and these new values, which is entered under a condition.
fn verdict([entry, guard, next]: [&str; 3], without: &[&str]) -> Verdict {
    let text = format!(
        "(format LCTRS) (theory Ints) (fun start (-> Int Int Int Int)) (fun run (-> Int Int Int Int)) (entrypoint start)
         (rule (start x y z) (run x y z) :guard {entry}) (rule (run x y z) (run {next}) :guard {guard})"
    );
    prove_within(&read(&text), without, 10_000_000).verdict()
}

#[test]
fn each_technique_proves_a_loop_that_the_others_leave_open() {
    let others = ["termination-phases", "termination-unroll", "termination-recurrence"];
    for (technique, ends, [old, new]) in [
        ("termination-cases", ["(or (< x 0) (< y 0))", "(>= x 0)", "(+ x y) y z"], ["(< y 0)", "(< y 1)"]),
        ("termination-nested", ["true", "(>= x 0)", "(+ x y) (+ y z) (- z 1)"], ["(- z 1)", "z"]),
        (
            "termination-pieces",
            ["true", "(and (> x 0) (> y 0) (distinct z 0))", "(- x z) (+ y z) z"],
            ["(+ y z)", "(- y z)"],
        ),
    ] {
        assert_eq!(verdict(ends, &others), Yes, "{technique}");
        assert_eq!(verdict(ends, &[&others[..], &[technique]].concat()), Maybe, "{technique}");
        let loops = ends.map(|part| part.replace(old, new));
        assert_eq!(verdict(loops.each_ref().map(String::as_str), &others), Maybe, "{technique}");
        assert_eq!(verdict(loops.each_ref().map(String::as_str), &[]), No, "{technique}");
    }
}

#[test]
fn values_may_grow_by_a_factor_for_ever() {
    assert_eq!(verdict(["(= y 1)", "(>= (+ x y) 4)", "(- (* 5 x) 4) (* 3 y) z"], &[]), No);
}
