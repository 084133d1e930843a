//! Symbolic evaluation graphs, endless runs, and the values of terms.
//!
//! A step takes its atoms from the clauses `at(ATOM)` of the problem, and its kinds from their first letters.

use nestrel_base::Context;
use nestrel_proof::term::Term;
use nestrel_proof::{Effort, Halt};

use super::super::arithmetic::{Test, Values};
use super::super::modes::{Flow, Mode, Modes};
use super::super::symbolic::endless::EndlessRun;
use super::super::symbolic::graph::{Graph, Node};
use super::super::symbolic::state::{Kind, Pattern};
use super::super::symbolic::vocabulary::Vocabulary;
use super::{Goal, Step, apply, check, problem_data, reduce, symbol};
use crate::logic::{Clause, ProblemData};

fn kinds(letters: &str) -> Vec<Kind> {
    let all = [Kind::Integer, Kind::Exact, Kind::Ground, Kind::Any, Kind::Free];
    letters.trim().chars().map(|letter| all["iegaf".find(letter).unwrap()]).collect()
}

fn atoms(problem: &ProblemData) -> Vec<&Clause> {
    let at = symbol(&problem.signature, "at");
    problem.clauses.iter().filter(|clause| clause.head.symbol() == Some(at)).collect()
}

/// A node is written `KINDS > EXITS : CALLS`, with `-` for a call that is unfolded.
fn evaluated(problem: &str, nodes: &str) -> Result<Goal, Halt> {
    let problem = problem_data(problem);
    let node = |(text, clause): (&str, &Clause)| {
        let [entries, exits, calls] = Vec::from_iter(text.split(['>', ':']))[..] else { panic!("{text}") };
        let pattern = Pattern { atom: clause.head.arguments()[0].clone(), kinds: kinds(entries) };
        Node {
            pattern,
            exits: kinds(exits),
            calls: calls.split_whitespace().map(|call| call.parse().ok()).collect(),
        }
    };
    let nodes = nodes.split(';').zip(atoms(&problem)).map(node).collect();
    let graph = Graph { symbols: Vec::new(), assumes_integers: true, collects_ground: true, nodes };
    Ok(reduce(&Goal::Input(problem), Step::Evaluate(graph))?.remove(0))
}

#[test]
fn a_graph_covers_the_queries_and_each_call_and_keeps_its_promises() {
    let run = |problem: &str, nodes: &str| match evaluated(problem, nodes)? {
        Goal::Program(program) => Ok(format!("{} clauses", program.clauses.len())),
        other => panic!("{other:?}"),
    };
    const COUNT: &str = "p(i) ? p(s(X)) :- p(X). p(0). at(p(X)).";
    const FRESH: &str = "p(i) ? p(X) :- q(X, _). q(_, _). at(p(X)). at(q(X, Y)).";
    const SHARED: &str = "p ? p :- q(X, f(X)). q(_, _). at(p). at(q(X, Y)).";
    check(
        run,
        &[
            (COUNT, "e > e : 0", "2 clauses"),
            (COUNT, "i > i : 0", "!not that of the queries"),
            (COUNT, "e > e :", "!more calls than it lists"),
            (COUNT, "e > e : 0 0", "!fewer calls than it lists"),
            (COUNT, "e > e : 1", "!no such node"),
            (COUNT, "e > i : 0", "!may lack its node's exits"),
            (COUNT, "e > f : 0", "!exits are malformed"),
            (FRESH, "e > e : 1; ef > ea :", "2 clauses"),
            (FRESH, "e > e : 1; ef > eg :", "!may lack its node's exits"),
            (FRESH, "e > e : 1; if > ia :", "!no instance"),
            (FRESH, "e > e : 1; eg > eg :", "!no instance"),
            (SHARED, "> : 1; aa > aa :", "2 clauses"),
            (SHARED, "> : 1; fa > aa :", "!no instance"),
            ("p ? p :- q(a). q(_). at(p). at(q(b)).", "> : 1; > :", "!no instance"),
            ("p ? p :- q(0.5). q(_). at(p). at(q(X)).", "> : 1; g > g :", "2 clauses"),
            ("p ? p :- q(0.5). q(_). at(p). at(q(X)).", "> : 1; e > e :", "!no instance"),
            ("p ? p. at(p). at(true).", "> :; > :", "!a pattern is malformed"),
            ("p ? p :- findall(a, true, _). at(p).", "> :", "1 clauses"),
            ("p ? p :- findall(_, true, _). at(p).", "> :", "!not ground"),
            // A way that fails after a call still makes that call.
            ("p ? p :- p, fail. at(p).", "> : 0", "1 clauses"),
            ("p ? p :- fail, p. at(p).", "> :", "0 clauses"),
        ],
    );
}

#[test]
fn no_step_takes_a_test_for_a_goal_that_fails() {
    let goal = evaluated("p(i) ? p(X) :- Y is X + 1, p(Y). at(p(X)).", "e > e : 0").unwrap();
    let is_refused = |goal: &Goal, step, words| matches!(reduce(goal, step), Err(Halt::Refused(why)) if why.contains(words));
    assert!(
        is_refused(&goal, Step::FiniteTree(2), "has tests")
            && is_refused(&goal, Step::Specialise, "has tests")
    );
    let Goal::Program(program) = &goal else { panic!("{goal:?}") };
    let modes = vec![Mode { predicate: program.query.predicate, arguments: vec![Flow::Input] }];
    let [calls] = &reduce(&goal, Step::Modes(Modes { filter: Default::default(), modes })).unwrap()[..]
    else {
        panic!("the call is one cycle")
    };
    assert!(is_refused(calls, Step::Translate, "only a test binds"));
    assert_eq!(reduce(calls, Step::Measure).unwrap().len(), 1);
}

#[test]
fn every_way_of_an_endless_run_comes_back_to_its_family() {
    // The atoms are the query and the family, whose body has its conditions. A step is `KINDS : APPROACH : TURN`.
    let run = |problem: &str, step: &str| {
        let (problem, context) = (problem_data(problem), Context::new());
        let (effort, [query, family]) = (Effort::unlimited(&context), &atoms(&problem)[..]) else {
            panic!("{step}")
        };
        let [letters, approach, turn] = Vec::from_iter(step.split(':'))[..] else { panic!("{step}") };
        let [approach, turn] =
            [approach, turn].map(|all| all.split_whitespace().map(|stop| stop.parse().unwrap()).collect());
        let tests = Vocabulary::new(&problem, &Vec::new(), &effort)?.tests;
        let conditions =
            family.body.iter().map(|less| tests.atom(Test::Less, less.arguments().to_vec())).collect();
        let family = Pattern { atom: family.head.arguments()[0].clone(), kinds: kinds(letters) };
        let query = query.head.arguments()[0].clone();
        let step =
            Step::EndlessRun(EndlessRun { symbols: Vec::new(), query, family, conditions, approach, turn });
        apply(&Goal::Input(problem.clone()), &step, &effort).map(|_| "refuted".into())
    };
    const GROWS: &str = "p(i) ? p(X) :- p(s(X)). at(p(0)). at(p(X)).";
    const RISES: &str = "p(i) ? p(N) :- N > 0, M is N + 1, p(M). at(p(1)). at(p(X)) :- 0 < X.";
    const FAILS: &str = "!may fail or raise an error";
    const OUTSIDE: &str = "!stops outside the family";
    const STOPPED: &str = "!may lead to a cut or an error";
    check(
        run,
        &[
            (GROWS, "g : 0 : 1", "refuted"),
            (GROWS, "g : 0 : 0", "!has no step"),
            (GROWS, "i : 0 : 1", OUTSIDE),
            (GROWS, "g : 0 : 1 2", "!never reached"),
            (GROWS, "g : 0 :", "!long after the last stop"),
            (&GROWS.replace("p(0)", "p(_)"), "a : 0 : 1", "!does not have the moding"),
            (&GROWS.replace("p(X) :-", "p(s(X)) :-"), "g : 0 : 1", FAILS),
            (RISES, "i : 0 : 1", "refuted"),
            (RISES, "e : 0 : 1", "!a condition is malformed"),
            (&RISES.replace(" :- 0 < X", ""), "i : 0 : 1", FAILS),
            (&RISES.replace("p(1)", "p(0)"), "i : 0 : 1", OUTSIDE),
            (&RISES.replace('+', "-"), "i : 0 : 1", OUTSIDE),
            ("p(i) ? p(N) :- _ is N, p(N). at(p(1)). at(p(X)).", "i : 0 : 1", "refuted"),
            ("p(i) ? p(N) :- _ is N, p(N). at(p(1)). at(p(X)).", "e : 0 : 1", FAILS),
            ("p(i) ? p(N) :- _ is 1 // N, p(N). at(p(1)). at(p(X)).", "i : 0 : 1", FAILS),
            ("p ? p :- q, true. q. q :- q. at(p). at(q).", ": 1 : 1", "refuted"),
            ("p ? p :- q, !. q :- q. at(p). at(q).", ": 1 : 1", "refuted"),
            ("p ? p :- q, !. q. q :- q. at(p). at(q).", ": 1 : 1", STOPPED),
            ("p ? p :- q. q. q :- q, !. at(p). at(q).", ": 1 : 1", STOPPED),
            ("p ? p :- \\+ q. q. q :- q. at(p). at(q).", ": 1 : 1", STOPPED),
            ("p ? p :- q, r. r :- halt. q. q :- q. at(p). at(q).", ": 1 : 1", STOPPED),
            ("p ? p :- q(X), X > 0. q(1). q(X) :- q(X). at(p). at(q(X)).", "f : 1 : 1", "refuted"),
            ("p ? p :- q(X), X > 0. q(a). q(X) :- q(X). at(p). at(q(X)).", "f : 1 : 1", STOPPED),
            ("p ? p :- q(X), X > 0. q(X) :- X = a. q(X) :- q(X). at(p). at(q(X)).", "f : 1 : 1", STOPPED),
            ("p ? p :- q(X), X > 0. q(_). q(X) :- q(X). at(p). at(q(X)).", "f : 1 : 1", STOPPED),
            (
                "p ? p :- q(X), X > 0. q(X) :- X = 1 ; true. q(X) :- q(X). at(p). at(q(X)).",
                "f : 1 : 1",
                STOPPED,
            ),
            ("p ? p :- q(X), 1 // X > 0. q(0). q(X) :- q(X). at(p). at(q(X)).", "f : 1 : 1", STOPPED),
        ],
    );
}

#[test]
fn a_new_symbol_is_new() {
    let (problem, context) = (problem_data("p ? p :- q(a)."), Context::new());
    let is_new =
        |name: &str| Vocabulary::new(&problem, &vec![(name.into(), 0)], &Effort::unlimited(&context)).is_ok();
    assert_eq!(["b", "a", ""].map(is_new), [true, false, false]);
}

#[test]
fn values_are_those_of_the_machine_s_arithmetic() {
    use num_integer::Integer;
    type Operation = fn(i64, i64) -> Option<i64>;
    let operations: [(&str, Operation); 8] = [
        ("//", i64::checked_div),
        ("rem", i64::checked_rem),
        ("div", |a, b| (b != 0).then(|| Integer::div_floor(&a, &b))),
        ("mod", |a, b| (b != 0).then(|| a.mod_floor(&b))),
        ("min", |a, b| Some(a.min(b))),
        ("max", |a, b| Some(a.max(b))),
        (">>", |a, b| (b >= 0).then(|| a >> b)),
        ("<<", |a, b| (b >= 0).then(|| a << b)),
    ];
    for (name, operation) in operations {
        let pairs = Vec::from_iter((-7..=7).flat_map(|a| (-3..=3).map(move |b| (a, b))));
        let terms = Vec::from_iter(pairs.iter().map(|(a, b)| format!("{name}({a}, {b})")));
        let problem = problem_data(&format!("p ? p. at({}).", terms.join(", ")));
        let terms: &[Term] = atoms(&problem)[0].head.arguments();
        for (&(a, b), term) in pairs.iter().zip(terms) {
            let mut values = Values::new(&problem.signature, 0);
            let value = values.of(term).as_integer().cloned().filter(|_| values.is_total);
            assert_eq!(value, operation(a, b).map(Into::into), "{a} {name} {b}");
        }
    }
}
