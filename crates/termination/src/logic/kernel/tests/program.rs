//! The definite program, its specialisation, and finite search trees.

use std::sync::Arc;

use nestrel_proof::term::Term;
use nestrel_proof::{Engine, Halt};

use super::{Goal, Program, Step, check, problem_data, program, reduce, show};
use crate::logic::Logic;

/// The clauses, and then the built-ins that were left out.
fn show_program(program: &Program) -> String {
    let signature = &program.signature;
    let clauses = program
        .clauses
        .iter()
        .map(|clause| clause.atoms().map(|atom| show(signature, atom)).collect::<Vec<_>>().join(" ") + ".");
    let left_out = program.approximated.iter().map(|&symbol| format!("[{}]", signature.name(symbol)));
    clauses.chain(left_out).collect::<Vec<_>>().join(" ")
}

fn definite(problem: &str, _: &str) -> Result<String, Halt> {
    program(problem).map(|program| show_program(&program))
}

#[test]
fn the_problem_of_a_certificate_is_well_formed() {
    let run = |problem: &str, change: &str| {
        let mut forged = Arc::unwrap_or_clone(problem_data(problem));
        match change {
            "short query" => forged.query.inputs.clear(),
            "short atom" => forged.clauses[0].body[0] = Term::apply(forged.query.predicate, []),
            "true as a head" => forged.clauses[0].head = forged.clauses[0].body[1].clone(),
            "second p" => _ = Arc::make_mut(&mut forged.signature).add("p", 1),
            _ => {}
        }
        Logic::root(&Arc::new(forged)).map(|_| "accepted".into())
    };
    const PROBLEM: &str = "p(i) ? p(s(X)) :- p(X), true.";
    check(
        run,
        &[
            (PROBLEM, "", "accepted"),
            (PROBLEM, "short query", "!the query fits no clause"),
            (PROBLEM, "short atom", "!a clause is malformed"),
            (PROBLEM, "true as a head", "!is no predicate"),
            (PROBLEM, "second p", "!the same name and arity"),
        ],
    );
}

#[test]
fn pure_control_has_an_exact_form() {
    check(
        definite,
        &[
            ("p ? p :- q. q. r :- r, unknown.", "", "p q. q."),
            ("p ? p :- true, call((q, q)), fail, false. q.", "", "p q q fail false. q."),
            ("p ? p :- (q | p ; q). q.", "", "p or$1. or$1 q. or$1 or$2. q. or$2 p. or$2 q."),
            ("p(i) ? p(X) :- X = f(Y), p(Y).", "", "p(A) =(A,f(B)) p(B). =(A,A)."),
            (
                "p(i) ? p(X) :- (p(Y) ; p(X), p(a) ; true), p(Y).",
                "",
                "p(A) or$1(A,B) p(B). or$1(A,B) p(B). or$1(A,B) p(A) p(a). or$1(A,B).",
            ),
        ],
    );
}

#[test]
fn what_prunes_or_binds_is_left_out_but_its_goals_are_not() {
    check(
        definite,
        &[
            ("p ? p :- !, p.", "", "p p. [!]"),
            ("p ? p :- once(q), p. q.", "", "p q p. q. [once]"),
            ("p ? p :- (q -> p ; r). q. r.", "", "p or$1. or$1 q p. or$1 r. q. r. [->]"),
            ("p ? p :- (q *-> p). q.", "", "p q p. q. [*->]"),
            ("p ? p :- not(q). q.", "", "p probe$2. probe$2 q fail$1. probe$2. q. [not]"),
            ("p(i) ? p(X) :- Y is X - 1, Y > 0, p(Y).", "", "p(A) p(B). [is] [>]"),
            (
                "p ? p :- \\+ q(X), q(X). q(a).",
                "",
                "p probe$2(A) q(A). probe$2(A) q(A) fail$1. probe$2(A). q(a). [\\+]",
            ),
            (
                "p ? p :- findall(X, q(X), L), q(L). q(a).",
                "",
                "p probe$2(A) q(B). probe$2(A) q(A) fail$1. probe$2(A). q(a). [findall]",
            ),
        ],
    );
}

#[test]
fn the_clauses_of_the_program_come_before_a_built_in() {
    check(
        definite,
        &[
            ("p ? p :- write(a). write(X) :- p.", "", "p write(a). write(A) p."),
            ("p ? p :- a = b. a = b.", "", "p =(a,b). =(a,b)."),
            ("p ? p :- not(p). not(_).", "", "p not(p). not(A)."),
        ],
    );
}

#[test]
fn nothing_of_unknown_behaviour_may_be_in_reach() {
    check(
        definite,
        &[
            ("p ? p :- read(_).", "", "!read/1"),
            ("p ? p :- format(a).", "", "!format/1"),
            ("p ? p :- assertz((p :- p)).", "", "!assertz/1"),
            ("p ? p :- catch(p, _, true).", "", "!catch/3"),
            ("p ? p :- q(a). q.", "", "!q/1"),
            ("p ? p :- \\+ (true ; once(q)).", "", "!q/0"),
            ("p(i) ? p(X) :- X.", "", "!a variable as a goal"),
            ("p(i) ? p(X) :- call(X).", "", "!a variable as a goal"),
            ("p(i) ? p(X) :- findall(a, X, _).", "", "!a variable as a goal"),
            ("p(i) ? p(X) :- call(p, X).", "", "!call/2"),
            ("p ? :- table p/0. p :- p.", "", "!the directive table/1"),
            ("p ? p. user:p :- p.", "", "!a clause for :/2"),
            ("p ? p. [(p :- p)].", "", "!a clause for '.'/2"),
            ("p ? term_expansion(q, (p :- p)). p. q.", "", "!term_expansion/2"),
        ],
    );
}

#[test]
fn a_finite_tree_is_that_of_the_most_general_query_with_all_its_branches() {
    let run = |problem: &str, nodes: &str| {
        let goals = reduce(&Goal::Program(program(problem)?), Step::FiniteTree(nodes.parse().unwrap()))?;
        Ok(format!("{} goals", goals.len()))
    };
    check(
        run,
        &[
            ("p(i) ? p(a). p(b) :- p(a).", "4", "0 goals"),
            ("p(i) ? p(a). p(b) :- p(a).", "3", "!more than 3"),
            ("p(i) ? p(a). p(b) :- p(a).", "5", "!fewer than 5"),
            ("p(i) ? p(a). p(b) :- p(b).", "100", "!more than 100"),
            // The occurs check, and clauses that are renamed apart.
            ("p ? p :- e(X, f(X)), p. e(X, X).", "2", "0 goals"),
            ("p ? p :- e(X), p. e(f(X)).", "2", "!more than 2"),
            // Only the leftmost goal is resolved.
            ("p ? p :- fail, p.", "2", "0 goals"),
            ("p ? p :- p, fail.", "2", "!more than 2"),
            // A branch that outgrows the limits is not a finite one.
            ("p ? p :- q(a). q(X) :- q(f(X, X)).", "100", "!too large"),
        ],
    );
}

#[test]
fn a_specialised_predicate_has_the_clauses_that_unify_with_its_atom() {
    let run = |problem: &str, _: &str| match &reduce(&Goal::Program(program(problem)?), Step::Specialise)?[..]
    {
        [Goal::Program(program)] => {
            Ok(format!("{} ? {}", program.query.show(&program.signature), show_program(program)))
        }
        goals => panic!("{goals:?}"),
    };
    check(
        run,
        &[
            ("p(i,o) ? p(a, X) :- p(b, X).", "", "p@1(i,o) ? p@1(a,A) p@2(A)."),
            ("p(i) ? p(f(X)) :- p(f(a)).", "", "p@1(i) ? p@1(f(A)) p@2. p@2 p@2."),
            ("p(i,o) ? p(X, f(X)) :- p(X, X).", "", "p@1(i,o) ? p@1(A,f(A)) p@2(A)."),
            ("p(i,o) ? p(X, f(Y)) :- p(X, X).", "", "p@1(i,o) ? p@1(A,f(B)) p@2(A). p@2(f(A)) p@2(f(A))."),
            ("p(i,o) ? p(X, Y) :- p(Y, X), !.", "", "p@1(i,o) ? p@1(A,B) p@1(B,A). [!]"),
        ],
    );
}
