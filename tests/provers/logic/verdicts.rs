//! Programs that end, each beside one that does not.

use nestrel::proof::Verdict::{Maybe, No, Yes};

use crate::logic::support::{APPEND, MERGESORT, decided, read};
use crate::proving::answers::text;

const ACKERMANN: &str = "ack(0, N, s(N)). ack(s(M), 0, R) :- ack(M, s(0), R).
    ack(s(M), s(N), R) :- ack(s(M), N, S), ack(M, S, R).";

#[test]
fn the_moding_decides() {
    for (clauses, ends, loops) in [
        (APPEND, "app(i,o,o)", "app(o,i,o)"),
        (APPEND, "app(o,o,i)", "app(o,o,o)"),
        (MERGESORT, "mergesort(i,o)", "mergesort(o,i)"),
        (ACKERMANN, "ack(i,i,o)", "ack(i,o,o)"),
    ] {
        decided(&read(ends, clauses), &[], Yes);
        decided(&read(loops, clauses), &[], No);
        decided(&read(loops, clauses), &["loops"], Maybe);
    }
}

#[test]
fn norms_and_rewriting_each_suffice() {
    let reverse = format!("{APPEND} rev([], []). rev([H|T], R) :- rev(T, S), app(S, [H], R).");
    let by = |without| text(&decided(&read("rev(i,o)", &reverse), &[without], Yes));
    assert_ne!(by("norms"), by("rewriting"));
}

#[test]
fn goals_are_solved_from_left_to_right() {
    decided(&read("p", "p :- fail, p."), &[], Yes);
    decided(&read("p", "p :- p, fail."), &[], No);
}

#[test]
fn unification_has_the_occurs_check() {
    decided(&read("p", "p :- X = f(X), p."), &[], Yes);
    decided(&read("p", "p :- X = f(Y), p."), &[], No);
}

#[test]
fn a_bar_joins_goals_as_a_semicolon_does_but_is_another_symbol() {
    decided(&read("p", "p :- (fail | p)."), &[], No);
    decided(&read("p", "p :- (a | b) = (a ; b), p."), &[], Yes);
}

#[test]
fn a_derivation_need_not_loop_to_be_infinite() {
    let counter = "p(s(X), Y) :- p(X, s(Y)). p(0, Y) :- p(s(Y), 0).";
    let outcome = decided(&read("p(i,i)", counter), &[], No);
    assert!(!outcome.counterexample().is_empty());
    decided(&read("p(i,i)", "p(s(X), Y) :- p(X, s(Y))."), &[], Yes);
}

#[test]
fn built_ins_give_only_what_stays_sound() {
    decided(&read("len(i,o)", "len([], 0). len([_|T], N) :- !, len(T, M), N is M + 1."), &[], Yes);
    for (clauses, named) in [
        ("p(X) :- assertz((q :- q)), q. q.", "assertz/1"),
        ("p(X) :- X.", "a variable as a goal"),
        (":- use_module(library(tabling)). p(a).", "use_module/1"),
        (":- use_module(library(lists), [as(reverse/2, append)]). p(a).", "use_module/2"),
        (":- op(300, fx, `). p(`a).", "a back quote"),
        ("p(\"\\^\").", "a backslash"),
        (":- table p/1. p(X) :- p(X).", "table"),
        ("p(X) :- '[|]'(X, []) = [X], p(X).", "'[|]'/2"),
        (":- dynamic p/1. p(a). mode(_) :- assertz((p(X) :- p(X))). :- mode(p(+)).", "mode/1"),
    ] {
        let account = text(&decided(&read("p(i)", clauses), &[], Maybe));
        assert!(account.contains(named), "{account}");
    }
    decided(&read("p(i)", "mode(_). :- mode(p(+)). p(a)."), &[], Yes);
    decided(&read("p(i)", "p(X) :- p(X). q :- assertz(q), !."), &[], No);
}
