//! A walk is written `COUNTING; TYPE; ...; from APPROACH`, and a type `TERM^POWER*WEIGHT = NODES`. A step is
//! `RULE@POSITION`, with `/BRANCH` in an approach, and a leaf `[POSITION:TYPE^POWER,...]`. The root is `e`.

use std::sync::Arc;

use nestrel_proof::term::{Signature, Term};
use nestrel_proof::{Conclusion, Engine, Halt};

use super::{check, problem_data};
use crate::ptrs::Probabilistic;
use crate::ptrs::kernel::walks::{Approach, Counting, Move, Node, Occurrence, Type, Walk};
use crate::trs::chances::Fraction;
use crate::trs::testing::{effort, term};

const NO: &str = "refuted";
const DRIFT: &str = "!the drift of type 0";
const OVERLAP: &str = "!overlap";
const UNSUITED: &str = "!does not suit";

/// The text before a mark, and the number after it.
fn suffix(text: &str, mark: char) -> (&str, usize) {
    text.split_once(mark).map_or((text, 0), |(rest, number)| (rest, number.parse().unwrap()))
}

pub(super) fn position(text: &str) -> Vec<usize> {
    text.split('.').filter(|&index| index != "e").map(|index| index.parse().unwrap()).collect()
}

pub(super) fn step(text: &str) -> Move {
    let (rule, place) = text.split_once('@').unwrap();
    Move { position: position(place), rule: rule.parse().unwrap() }
}

fn leaf(text: &str) -> Vec<Occurrence> {
    let occurrence = |text| {
        let (rest, power) = suffix(text, '^');
        let (place, of) = suffix(rest, ':');
        Occurrence { position: position(place), of, power }
    };
    text.trim_matches(['[', ']']).split_terminator(',').map(occurrence).collect()
}

/// After `%`, a term is as in a certificate.
fn walk(signature: &Signature, text: &str) -> Walk {
    let term =
        |text: &str| text.strip_prefix('%').and_then(Term::decode).unwrap_or_else(|| term(signature, text));
    let variable = |text| term(text).as_variable().unwrap();
    let mut parts = text.split("; ");
    let counting = match parts.next().unwrap().split(' ').collect::<Vec<_>>()[..] {
        ["every"] => Counting::EveryLeaf,
        ["parallel"] => Counting::Parallel,
        ["linear"] => Counting::Linear,
        ["kept"] => Counting::VariablesKept,
        ["payload", name] => Counting::Payload(variable(name)),
        ["pattern", name, image] => Counting::Pattern([(variable(name), term(image))].into_iter().collect()),
        _ => panic!("`{text}` has no way of counting"),
    };
    let mut walk = Walk { counting, types: Vec::new(), approach: None };
    for part in parts {
        match &part.split(' ').collect::<Vec<_>>()[..] {
            ["from", start, steps @ .., end] => {
                let steps =
                    steps.iter().map(|text| suffix(text, '/')).map(|(text, branch)| (step(text), branch));
                walk.approach =
                    Some(Approach { start: term(start), steps: steps.collect(), end: leaf(end).remove(0) });
            }
            [head, "=", nodes @ ..] => {
                let (rest, weight) = head.split_once('*').unwrap_or((*head, "1"));
                let (root, power) = suffix(rest, '^');
                let node = |text: &&str| {
                    if text.contains('@') { Node::Step(step(text)) } else { Node::Leaf(leaf(text)) }
                };
                let (weight, tree) = (Fraction(weight.parse().unwrap()), nodes.iter().map(node).collect());
                walk.types.push(Type { term: term(root), power, weight, tree });
            }
            _ => panic!("`{part}` is no type"),
        }
    }
    walk
}

fn run(problem: &str, text: &str) -> Result<String, Halt> {
    let problem = Arc::new(problem_data(problem));
    let step = walk(&problem.signature, text).into();
    let conclusion = Probabilistic::apply(&Probabilistic::root(&problem)?, &step, &effort())?.conclusion;
    Ok(if matches!(conclusion, Conclusion::Refuted) { NO } else { "reduced" }.into())
}

#[test]
fn a_tree_takes_real_steps_and_has_every_branch() {
    let problem = "g(x) -> 1:g(s(x)) || 1:c(g(x))";
    let cases = [
        ("every; g(x) = 0@e [e] [0]", NO),
        ("every; g(x) = 0@e [e] 0@0 [0] [0.0]", NO),
        ("every", "!no type"),
        ("every; g(x) = [e]", "!takes no step"),
        ("every; g(x) =", "!takes no step"),
        ("every; g(x) = 0@e [e]", "!leaves a branch out"),
        ("every; g(x) = 0@e [e] [0] [0]", "!too many nodes"),
        ("every; g(x) = 0@e [e] []", "!no occurrence"),
        ("every; g(x) = 0@e [e] [e]", "!does not match"),
        ("every; g(s(x)) = 0@e [e] [0]; g(c(x)) = 0@e [e:1] [0]", "!does not match"),
        ("every; g(x) = 0@0 [e] [0]", "!rule does not match"),
        ("every; g(x) = 1@e [e] [0]", "!does not exist"),
        ("every; g(x) = 0@1 [e] [0]", "!does not exist"),
        ("every; g(x) = 0@e [e] [1]", "!does not exist"),
        ("every; g(x) = 0@e [e] [0:1]", "!does not exist"),
        ("every; g(x) = 0@e [e] [0^1]", "!only a pattern has powers"),
        ("every; g(x)^1 = 0@e [e] [0]", "!a pattern or a variable"),
        ("every; x = 0@e [e] [e]", "!a pattern or a variable"),
        ("every; %f0(x0,x0) = 0@e [e] [0]", "!does not fit"),
        ("pattern x %f9; g(x) = 0@e [e] [0]", UNSUITED),
    ];
    check(run, &cases.map(|(walk, expected)| (problem, walk, expected)));
    check(
        run,
        &[
            ("f(x,a) -> f(a,x)", "every; f(x,a) = 0@e [e]", "!does not match"),
            ("a -> f(a)", "every; a = 0@e [0]", NO),
            ("outermost? a -> f(a)", "every; a = 0@e [0]", "!outermost"),
        ],
    );
}

#[test]
fn every_type_needs_a_drift_and_for_ast_a_positive_one() {
    let (double, two) = ("parallel; a = 0@e [0,1] []", "a -> c(b,b,b)  b -> 1:a || 1:d");
    check(
        run,
        &[
            ("a -> 2:c(a,a) || 1:b", double, NO),
            ("a -> 1:c(a,a) || 1:b", double, DRIFT),
            ("sast? a -> 1:c(a,a) || 1:b", double, NO),
            ("past? a -> 1:c(a,a) || 1:b", double, NO),
            ("sast? a -> 99999999999999999999:c(a,a) || 100000000000000000000:b", double, DRIFT),
            ("sast? a -> b", "parallel; a*0 = 0@e []", "!weight is too small"),
            ("a -> b", "parallel; a*-1 = 0@e []", "!weight is too small"),
            (two, "parallel; a*5 = 0@e [0:1,1:1,2:1]; b*2 = 1@e [e] []", NO),
            (two, "parallel; a = 0@e [0:1,1:1,2:1]; b = 1@e [e] []", "!the drift of type 1"),
        ],
    );
}

#[test]
fn nested_occurrences_count_only_where_a_replay_keeps_them() {
    let (unary, overlapping) = ("f(x) -> 2:a || 3:f(f(a))", "h(h(x)) -> 3:x || 2:h(h(h(h(x))))");
    let (square, kept) = ("f(x,x) -> 1:c(x,x) || 1:f(f(x,x),f(x,x))", "kept; f(x,x) = 0@e [] [e,0,1]");
    check(
        run,
        &[
            (unary, "linear; f(x) = 0@e [] [e,0]", NO),
            (unary, "linear; f(x) = 0@e [] [e,e]", OVERLAP),
            (unary, "parallel; f(x) = 0@e [] [e,0]", OVERLAP),
            (unary, "parallel; f(x) = 0@e [] [0,e]", OVERLAP),
            (unary, "kept; f(x) = 0@e [] [e,0]", "!loses a variable"),
            (overlapping, "linear; h(h(x)) = 0@e [] [e,0,0.0]", OVERLAP),
            (overlapping, "kept; h(h(x)) = 0@e [] [e,0,0.0]", OVERLAP),
            ("f(x,x,y) -> 2:a || 3:f(b,b,f(b,b,y))", "linear; f(x,x,y) = 0@e [] [e,2]", NO),
            (square, "linear; f(x,x) = 0@e [] [e,0,1]", OVERLAP),
            (square, kept, NO),
            ("f(x,x) -> 1:x || 1:f(f(x,x),f(x,x))", kept, "!loses a variable"),
            (&format!("innermost? {square}"), kept, UNSUITED),
        ],
    );
}

#[test]
fn a_pattern_carries_its_powers_through_every_leaf() {
    let unary = |tree| format!("pattern x s(x); q(x)^1*0 = 0@e {tree}");
    let (biased, commute) = ("q(s(x)) -> 2:q(x) || 3:q(s(s(x)))", "!does not commute");
    let (fork, comb) =
        ("q(s(x)) -> 1:q(x) || 1:c(q(s(x)),q(s(s(x))))", "pattern x c(x,y); q(x,y)^1*0 = 0@e [e] [e^2]");
    check(
        run,
        &[
            (biased, &unary("[e] [e^2]"), NO),
            (biased, &unary("[e] [e^3]"), "!does not match"),
            (biased, &unary("[e] [e^9999]"), "!power is too large"),
            (biased, "pattern x s(x); q(x)^1*-1 = 0@e [e] [e^2]", "!weight is too small"),
            ("q(s(x)) -> 1:q(x) || 1:q(s(s(x)))", &unary("[e] [e^2]"), DRIFT),
            ("q(s(x)) -> 1:a || 3:q(s(s(x)))", &unary("[] [e^2]"), "!no occurrence"),
            ("q(s(x)) -> 1:q(x) || 1:q(s(s(s(a))))", &unary("[e] [e^3]"), commute),
            ("q(s(x),y) -> 2:q(x,s(x)) || 3:q(s(s(x)),a)", "pattern x s(x); q(x,y)^1*0 = 0@e [e] [e^2]", NO),
            ("q(c(x,y),y) -> 2:q(x,y) || 3:q(c(c(x,y),y),y)", comb, NO),
            ("q(c(x,y),y) -> 2:q(x,a) || 3:q(c(c(x,y),y),y)", comb, commute),
            ("s(s(x)) -> 3:s(x) || 2:s(s(s(x)))", "pattern x s(x); s(x)^1*0 = 0@e [e] [e^2,0^1]", OVERLAP),
            (fork, &unary("[e] [0^1,1^2]"), NO),
            // These terminate: an occurrence that cannot be replayed must be worth nothing.
            ("q(s(x)) -> c(q(x),q(x),q(x))", "pattern x s(x); q(x)^1*1 = 0@e [0,1,2]", "!only one"),
            (
                "q(s(s(x))) -> c(q(s(x)),q(s(x)),q(s(x)))",
                "pattern x s(x); q(x)^2*0 = 0@e [0^1,1^1,2^1]",
                "!only one",
            ),
        ],
    );
}

#[test]
fn a_payload_must_grow_and_be_spent_by_full_rewriting() {
    let (rule, walk) = ("f(x) -> 1:f(c(x,x)) || 1:x", "payload x; f(x) = 0@e [e] []");
    check(
        run,
        &[
            (&format!("past? {rule}"), walk, NO),
            ("f(x) -> 2:f(c(x,x)) || 1:x", walk, UNSUITED),
            (&format!("sast innermost? {rule}"), walk, UNSUITED),
            (&format!("sast basic? {rule}"), &format!("{walk}; from f(x) [e]"), UNSUITED),
            (&format!("sast? {rule}"), &format!("{walk}; f(x) = 0@e [e] []"), "!no leaf spends"),
            ("sast? f(x) -> 1:f(c(x,x)) || 1:a", walk, "!no leaf spends"),
            ("sast? f(x) -> 1:f(c(x,x)) || 2:x", walk, DRIFT),
            ("sast? f(x,y) -> 1:f(x,c(x,x)) || 1:x", "payload x; f(x,y) = 0@e [e] []", DRIFT),
            ("sast? f(x) -> 1:f(f(x)) || 1:x", "payload x; f(x) = 0@e [e,0] []", "!only one"),
        ],
    );
}

/// `b -> c  b -> d` keeps the two strategies apart.
#[test]
fn innermost_steps_stay_innermost_in_every_replay() {
    let (blocked, spoilt) = ("!may not be innermost", "!cannot be replayed");
    let (counter, pattern) =
        ("q(s(x)) -> 2:q(x) || 3:q(s(s(x)))", "pattern x s(x); q(x)^1*0 = 0@e [e] [e^2]");
    let (two_steps, equal) = ("every; f(x) = 0@e 1@e [e]", "every; f(x,x) = 0@e [e]");
    check(
        run,
        &[
            ("f(a) -> f(a)  a -> b", "every; f(a) = 0@e [e]", NO),
            ("innermost? f(a) -> f(a)  a -> b", "every; f(a) = 0@e [e]", blocked),
            ("innermost? f(x) -> h(s(g(x)))  h(s(g(x))) -> f(a)  g(a) -> b", two_steps, blocked),
            ("innermost? f(x) -> h(s(g(x)))  h(s(g(x))) -> f(s(a))  g(s(x)) -> b", two_steps, blocked),
            ("innermost? f(x) -> h(s(g(x)))  h(s(g(x))) -> f(d)  g(a) -> b", "every; f(d) = 0@e 1@e [e]", NO),
            ("innermost? f(x) -> g(b)  g(x) -> f(x)  b -> c", two_steps, NO),
            ("innermost? f(x) -> g(b)  g(x) -> f(x)  b -> c  b -> d", two_steps, blocked),
            ("f(x,x) -> f(b,b)  b -> 1:c || 1:d", equal, NO),
            ("innermost? f(x,x) -> f(b,b)  b -> 1:c || 1:d", equal, spoilt),
            ("innermost? f(x,x) -> f(c,c)  b -> 1:c || 1:d", equal, NO),
            ("innermost? f(x,y) -> f(b,b)  b -> c  b -> d", "every; f(x,y) = 0@e [e]", NO),
            (&format!("innermost? {counter}  b -> c  b -> d"), pattern, NO),
            (&format!("innermost? {counter}  s(s(s(x))) -> a"), pattern, UNSUITED),
            (
                &format!("innermost? {counter}  t -> q(s(c))  b -> c  b -> d"),
                &format!("{pattern}; from t 1@e [e^1]"),
                NO,
            ),
            (
                &format!("innermost? {counter}  t -> q(s(b))  b -> c  b -> d"),
                &format!("{pattern}; from t 1@e [e^1]"),
                spoilt,
            ),
        ],
    );
}

#[test]
fn a_basic_term_must_reach_the_walk() {
    let (problem, walk) = ("basic? f(a) -> f(a)  a -> b  t -> 1:b || 1:c(f(a))", "every; f(a) = 0@e [e]");
    let from = |approach| format!("{walk}; from {approach}");
    let (counter, pattern) =
        ("basic? q(s(x)) -> 2:q(x) || 3:q(s(s(x)))", "pattern x s(x); q(x)^1*0 = 0@e [e] [e^2]");
    check(
        run,
        &[
            (problem, &from("t 2@e/1 [0]"), NO),
            (problem, walk, "!no basic term"),
            (problem, &from("f(a) [e]"), "!not basic"),
            (problem, &from("c(t) 2@0/1 [0.0]"), "!not basic"),
            (problem, &from("%f99 [e]"), "!not basic"),
            (problem, &from("t 2@e/0 [e]"), "!does not match"),
            (problem, &from("t 2@e/2 [0]"), "!branch does not exist"),
            (counter, &format!("{pattern}; from q(s(x)) [e^1]"), NO),
            (counter, &format!("{pattern}; from q(x) [e]"), "!starts too low"),
        ],
    );
}

#[test]
fn the_roots_count_towards_the_size_of_the_trees() {
    let walk = |types| format!("pattern x c(x,x){}", "; q(x)^12*0 = 0@e [e]".repeat(types));
    let problem = "q(x) -> q(c(a,a))";
    check(run, &[(problem, &walk(1), "!does not commute"), (problem, &walk(600), "!tree is too large")]);
}
