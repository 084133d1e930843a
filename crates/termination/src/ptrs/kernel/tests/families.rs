//! A family is written `LAYERS; lemma LEFT RIGHT = NODES / NODES; ...; TERM+START = NODES; ...`. The layers have the
//! powers `P`, `Q` and `R`, each with its own counter. A step is `RULE@POSITION`, after `_` in the lowered term. An
//! occurrence is `POSITION:INDEX:COUNTS`, with counts such as `2n1&1n0`. Alone it uses a lemma, and in brackets it is
//! in a leaf.

use std::sync::Arc;

use nestrel_proof::term::Signature;
use nestrel_proof::{Conclusion, Engine, Halt};

use super::walks::{position, step};
use super::{check, problem_data};
use crate::ptrs::Probabilistic;
use crate::ptrs::kernel::families::layers::{Affine, Layer};
use crate::ptrs::kernel::families::tree::{Lemma, Node, Occurrence};
use crate::ptrs::kernel::families::{Family, Scheme};
use crate::trs::testing::{effort, term};

const NO: &str = "refuted";
const SLOW: &str = "!grows too slowly";

fn occurrence(text: &str) -> Occurrence {
    let [place, of, counts] = text.split(':').collect::<Vec<_>>()[..] else {
        panic!("`{text}` is no occurrence")
    };
    let count = |text: &str| {
        let (factor, offset) = text.split_once('n').unwrap();
        Affine { factor: factor.parse().unwrap(), offset: offset.parse().unwrap() }
    };
    Occurrence {
        position: position(place),
        of: of.parse().unwrap(),
        counts: counts.split('&').map(count).collect(),
    }
}

fn tree(text: &str) -> Vec<Node> {
    let node = |text: &str| match (text.strip_prefix('['), text.strip_prefix('_')) {
        (Some(leaf), _) => {
            Node::Leaf(leaf.trim_end_matches(']').split_terminator(',').map(occurrence).collect())
        }
        (_, Some(low)) => Node::LowStep(step(low)),
        _ if text.contains('@') => Node::Step(step(text)),
        _ => Node::Lemma(occurrence(text)),
    };
    text.split_whitespace().map(node).collect()
}

fn family(mut signature: Signature, text: &str) -> Family {
    for (name, arity) in [("atom", 0), ("P", 1), ("Q", 1), ("R", 1)] {
        signature.add(name, arity);
    }
    let (term, mut parts) = (|text: &str| term(&signature, text), text.split("; "));
    let layers = parts
        .next()
        .unwrap()
        .split(' ')
        .zip(0..)
        .map(|(text, counter)| Layer { context: term(text), counter });
    let mut family = Family { layers: layers.collect(), lemmas: Vec::new(), schemes: Vec::new() };
    for (head, nodes) in parts.map(|part| part.split_once(" = ").unwrap()) {
        if let ["lemma", lhs, rhs] = head.split(' ').collect::<Vec<_>>()[..] {
            let cases = <[_; 2]>::from(nodes.split_once('/').unwrap()).map(tree);
            family.lemmas.push(Lemma { lhs: term(lhs), rhs: term(rhs), cases });
        } else {
            let (root, start) = head.split_once('+').unwrap();
            family.schemes.push(Scheme {
                term: term(root),
                start: start.parse().unwrap(),
                tree: tree(nodes),
            });
        }
    }
    family
}

fn run(problem: &str, text: &str) -> Result<String, Halt> {
    let data = Arc::new(problem_data(problem));
    let step = family((*data.signature).clone(), text).into();
    let accepted = Probabilistic::apply(&Probabilistic::root(&data)?, &step, &effort())?;
    assert!(matches!(accepted.conclusion, Conclusion::Refuted));
    Ok(NO.into())
}

#[test]
fn a_walk_needs_its_drift() {
    let walk = "s(x); f(P(x))+1 = 0@e [e:0:1n0] [e:0:1n2]";
    let problem = |goal, down| format!("{goal}? f(s(x)) -> {down}:f(x) || 2:f(s(s(x)))");
    check(
        run,
        &[
            (&problem("ast", 1), walk, NO),
            (&problem("ast", 2), walk, "!lack a drift"),
            (&problem("past", 2), walk, NO),
            (&problem("sast", 3), walk, "!drifts downwards"),
            (&problem("outermost", 1), walk, "!outermost"),
        ],
    );
}

#[test]
fn a_round_is_a_whole_tree_whose_leaves_all_go_on() {
    let problem = "sast? f(s(x)) -> 1:f(x) || 1:f(s(s(x)))";
    let cases = [
        ("s(x); f(P(x))+1 = 0@e [] [e:0:1n2]", "!exactly one"),
        ("s(x); f(P(x))+1 = 0@e [e:0:1n0]", "!leaves a branch out"),
        ("s(x); f(P(x))+1 = 0@e [e:0:1n0] [e:0:1n2] []", "!no parent"),
        ("s(x); f(P(x))+1 = 0@e [e:0:1n1] [e:0:1n2]", "!does not match"),
        ("s(x); f(P(x))+1 = 0@e [e:0:0n0] [e:0:1n2]", "!is multiplied"),
        ("s(x); f(P(x))+1 = 0@e [e:1:1n0] [e:0:1n2]", "!scheme does not exist"),
        ("s(x); f(P(x))+1 = 0@e [1:0:1n0] [e:0:1n2]", "!position does not exist"),
        ("s(x); f(P(x))+1 = 0@e [e:0:1n0&1n0] [e:0:1n2]", "!one count for each"),
        ("s(x); f(P(x))+0 = 0@e [e:0:1n0] [e:0:1n1]", "!rule does not match"),
        ("s(x); f(P(x))+1 = [e:0:1n1]", "!takes no step"),
        ("s(x); f(Q(x))+1 = 0@e [] []", "!does not fit"),
        ("s(x); f(P(x))+999 = 0@e [] []", "!too many times"),
        ("s(x)", "!must be a round"),
        ("s(y); f(P(x))+1 = 0@e [] []", "!no context"),
        ("s(atom); f(P(x))+1 = 0@e [] []", "!no context"),
        ("P(x); f(P(x))+1 = 0@e [] []", "!no context"),
    ];
    check(run, &cases.map(|(family, expected)| (problem, family, expected)));
}

#[test]
fn only_a_basic_term_may_start_where_that_is_asked() {
    let problem = "basic? f(s(x)) -> f(s(s(x)))  a -> b";
    let walk = |base| format!("s(x); f(P({base}))+1 = 0@e [e:0:1n2]");
    check(run, &[(problem, &walk("atom"), NO), (problem, &walk("a"), "!not basic")]);
}

#[test]
fn counters_move_alone_and_at_most_two_are_fair() {
    let apart = "f(s(x),s(y)) -> 1:f(x,s(y)) || 1:f(s(s(x)),s(y)) || 1:f(s(x),y) || 1:f(s(x),s(s(y)))";
    let start = "s(x) s(x); f(P(x),Q(y))+1 = 0@e";
    let walk = format!("{start} [e:0:1n0&1n1] [e:0:1n2&1n1] [e:0:1n1&1n0] [e:0:1n1&1n2]");
    let three = "sast? f(x,y,z) -> f(x,y,z)  g -> s(g)";
    check(
        run,
        &[
            (&format!("sast? {apart}"), &walk, NO),
            (&format!("ast? {apart}"), &walk, "!lack a drift"),
            (
                "sast? f(s(x),s(y)) -> 1:f(x,s(s(y))) || 1:f(s(s(x)),y)",
                &format!("{start} [e:0:1n0&1n2] [e:0:1n2&1n0]"),
                "!move at once",
            ),
            (
                "ast? f(s(x),s(y)) -> 2:f(s(s(x)),s(y)) || 1:f(s(x),y) || 1:f(s(x),s(s(y)))",
                &format!("{start} [e:0:1n2&1n1] [e:0:1n1&1n0] [e:0:1n1&1n2]"),
                "!lack a drift",
            ),
            (
                "sast? f(s(x),s(y)) -> 3:f(s(s(x)),s(y)) || 1:f(s(x),y)",
                &format!("{start} [e:0:1n2&1n1] [e:0:1n1&1n0]"),
                "!drifts downwards",
            ),
            (three, "s(x) s(x) s(x); f(P(x),Q(y),R(z))+0 = 0@e [e:0:1n0&1n0&1n0]", "!lack a drift"),
        ],
    );
}

#[test]
fn a_step_is_innermost_for_all_values() {
    let tower = "sast innermost? g(g(x)) -> 1:x || 1:g(g(g(g(x))))";
    let deep = |rest| format!("innermost? f(s(x)) -> f(s(s(x)))  d(x) -> c(x,x)  {rest}");
    let (walk, early) = ("s(x); f(P(atom))+1 = 0@e [e:0:1n2]", "!may not be innermost");
    check(
        run,
        &[
            (tower, "g(x); P(atom)+2 = _0@0 [e:0:1n0] [e:0:1n4]", NO),
            (tower, "g(x); P(atom)+2 = 0@e [e:0:1n0] [e:0:1n4]", early),
            (tower, "g(x); P(x)+2 = _0@0 [e:0:1n0] [e:0:1n4]", early),
            (&deep("s(s(a)) -> a"), walk, NO),
            (&deep("s(s(a)) -> a"), "s(x); f(P(a))+1 = 0@e [e:0:1n2]", early),
            (&deep("s(s(a)) -> a"), "s(x); f(P(x))+1 = 0@e [e:0:1n2]", early),
            (&deep("s(s(s(s(x)))) -> a"), walk, early),
            ("innermost? g(x) -> g(s(x))  f(x,x) -> o", "s(x); g(P(f(x,y)))+0 = 0@e [e:0:1n1]", early),
            ("innermost? f(x) -> f(c(x,a))  a -> b  a -> d", "c(x,a); f(P(b))+0 = 0@e [e:0:1n1]", early),
            (
                "innermost? f(s(x),y) -> f(s(s(x)),a)  a -> b  a -> d",
                "s(x); f(P(x),y)+1 = 0@e [e:0:1n2]",
                "!may hold a redex",
            ),
        ],
    );
}

#[test]
fn no_step_is_taken_in_several_copies_at_once() {
    let problem = "sast? a -> 1:c(a,a) || 1:a  b -> c(b,d)";
    check(
        run,
        &[
            (problem, "c(x,d); P(b)+0 = 1@0 [e:0:1n1]", NO),
            (problem, "c(x,x); P(a)+0 = 0@0 [e:0:1n1] [e:0:1n0]", "!several holes"),
        ],
    );
}

#[test]
fn a_lemma_is_proved_by_induction() {
    let problem = "innermost? f(s(x)) -> f(k(s(s(x))))  k(o) -> o  k(s(x)) -> s(k(x))";
    let round = "f(P(o))+1 = 0@e 0:0:1n2 [e:0:1n2]";
    let cases = [
        ("k(P(o)) P(o) = 1@e [] / 2@e 0:0:1n0 []", NO),
        ("k(P(o)) P(o) = 1@e [] / e:0:1n1 []", "!another value"),
        ("k(P(o)) P(o) = e:0:0n0 [] / 2@e 0:0:1n0 []", "!not yet proved"),
        ("k(P(o)) P(o) = 1@e [] / 2@e 0:1:1n0 []", "!not yet proved"),
        ("k(P(o)) s(P(o)) = 1@e [] / 2@e 0:0:1n0 []", "!does not end"),
        ("k(P(o)) P(P(o)) = 1@e [] / 2@e 0:0:1n0 []", "!does not end"),
        ("k(P(o)) P(o) = 1@e [] / ", "!leaves a branch out"),
        ("k(P(o)) P(o) = 1@e [e:0:1n0] / 2@e 0:0:1n0 []", "!has an occurrence"),
        ("k(P(o)) Q(o) = 1@e [] / []", "!does not fit"),
    ];
    for (lemma, expected) in cases {
        check(run, &[(problem, &format!("s(x); lemma {lemma}; {round}"), expected)]);
    }
    let lazy = "s(x); lemma f(P(o)) f(P(o)) = [] / []; f(P(o))+0 = e:0:1n0 [e:0:1n0]";
    let chancy = "innermost? k(o) -> 1:o || 1:a  k(s(x)) -> s(k(x))";
    let sure = "s(x); lemma k(P(o)) P(o) = 0@e [] [] / 1@e 0:0:1n0 []";
    let blocked = "innermost? f(b) -> k(a)  k(x) -> f(b)  k(b) -> b  a -> a  m -> s(m)";
    let early = "s(x); lemma k(x) f(b) = 1@e [] / 1@e []; f(b)+0 = 0@e e:0:1n0 [e:0:1n0]";
    check(run, &[(blocked, early, "!may hold a redex")]);
    check(run, &[(problem, lazy, "!takes no step"), (chancy, sure, "!does not end")]);
}

#[test]
fn a_cost_must_outgrow_its_probability() {
    let adding = |goal, stop, cost| format!("{goal}? f(x) -> 1:f(s(x)) || {stop}:g(x)  g(s(x)) -> {cost}");
    let family = |round, cost| format!("s(x); f(P(x))+0 = 0@e {round}; g(P(x))+1 = 1@e {cost}");
    let (round, twice, both) = ("[e:0:1n1] [e:1:1n0]", "c(g(x),g(x))", "[0:1:1n0,1:1:1n0]");
    let fair = adding("past", 1, twice);
    check(
        run,
        &[
            (&fair, &family(round, both), NO),
            (&adding("ast", 1, twice), &family(round, both), "!does not refute AST"),
            (&adding("sast", 2, twice), &family(round, both), SLOW),
            (&fair, &family(round, "[0:1:1n0]"), SLOW),
            (&fair, &family(round, "[0:1:1n0,0:1:1n0]"), "!not parallel"),
            (&adding("sast", 1, "g(g(x))"), &family(round, "[e:1:0n0,0:1:1n0]"), "!not parallel"),
            (&fair, &family(round, "[0:1:0n0,1:1:1n0]"), "!may lose more"),
            (&adding("sast", 1, "c(f(x),g(x))"), &family(round, "[0:0:1n0,1:1:1n0]"), "!may lose more"),
            (&fair, &family("[e:0:0n1] [e:1:1n0]", both), SLOW),
            (&fair, &family("[e:0:1n1] [e:1:0n0]", both), "!passes the counter"),
            (&fair, &family("[e:0:1n1] []", both), "!passes the counter"),
            (&fair, &family("[] [e:1:1n0]", both), "!another round"),
            (
                "sast? f(x) -> 1:f(s(x)) || 1:g(x)  g(s(s(x))) -> c(g(x),g(x))",
                &format!("s(x); f(P(x))+0 = 0@e {round}; g(P(x))+2 = 1@e {both}"),
                "!may lose more",
            ),
            (
                &format!("sast? f(x) -> 1:f(s(x)) || 3:f(x) || 4:g(x)  g(s(x)) -> {twice}"),
                &family("[e:0:1n1] [e:0:1n0] [e:1:1n0]", both),
                "!different ways",
            ),
            (
                &format!("sast? f(x) -> 1:f(s(x)) || 1:c(g(x),g(x))  g(s(x)) -> {twice}"),
                &family("[e:0:1n1] [0:1:1n0,1:1:1n0]", both),
                "!several occurrences",
            ),
            (
                &fair,
                "s(x) s(x); f(P(x))+0 = 0@e [e:0:1n1&1n0] [e:1:1n0&1n0]; g(P(x))+1 = 1@e [0:1:1n0&1n0]",
                "!single counter",
            ),
        ],
    );
}

#[test]
fn a_rise_counts_from_the_start_of_the_round() {
    for (next, stop, offset, expected) in [
        ("s(x)", 1, 1, SLOW),
        ("s(s(x))", 1, 2, NO),
        ("s(s(x))", 2, 2, SLOW),
        ("s(s(s(x)))", 3, 3, NO),
        ("s(s(s(x)))", 4, 3, SLOW),
    ] {
        let problem = format!("sast? f(s(x)) -> 1:f({next}) || {stop}:g(x)  g(s(x)) -> c(g(x),g(x))");
        let family =
            format!("s(x); f(P(x))+1 = 0@e [e:0:1n{offset}] [e:1:1n0]; g(P(x))+1 = 1@e [0:1:1n0,1:1:1n0]");
        check(run, &[(&problem, &family, expected)]);
    }
}

#[test]
fn a_doubled_counter_needs_only_a_proportional_cost() {
    let problem = |stop, cost| {
        format!("sast? f(x) -> 1:f(d(x)) || {stop}:g(x)  d(o) -> o  d(s(x)) -> s(s(d(x)))  g(s(x)) -> {cost}")
    };
    let family = |cost| {
        format!(
            "s(x); lemma d(P(o)) P(P(o)) = 1@e [] / 2@e 0.0:0:1n0 []; \
             f(P(o))+0 = 0@e 0:0:1n0 [e:0:2n0] [e:1:1n0]; g(P(o))+1 = 3@e {cost}"
        )
    };
    check(
        run,
        &[
            (&problem(1, "g(x)"), &family("[e:1:1n0]"), NO),
            (&problem(2, "g(x)"), &family("[e:1:1n0]"), SLOW),
            (&problem(9, "c(g(x),g(x))"), &family("[0:1:1n0,1:1:1n0]"), NO),
            (&problem(1, "9:g(x) || 1:o"), &family("[e:1:1n0] []"), "!may die out"),
        ],
    );
}
