//! Goals in English.

use nestrel_constrained::Constrained;
use nestrel_proof::{Engine, Halt, Page};

use super::notation;
use crate::logic::ProblemData;
use crate::logic::kernel::calls::{Call, ModedProgram};
use crate::logic::kernel::{Calls, Goal, Program};
use crate::trs::Termination;

pub(crate) fn describe(goal: &Goal, page: &mut Page) {
    match goal {
        Goal::Input(problem) => input(problem, page),
        Goal::Program(program) => {
            let query = program.query.show(&program.signature);
            page.paragraph(format!("Claim: no query {query} has an infinite derivation."));
            clauses(program, page);
        }
        Goal::Calls(goal) => calls(goal, page),
        Goal::Rewriting(goal) => Termination::describe(goal, page),
        Goal::Integers(goal) => Constrained::describe(goal, page),
    }
}

fn input(problem: &ProblemData, page: &mut Page) {
    page.paragraph(format!(
        "Claim: every query {}, with ground terms for i and any terms for o, has a finite search tree. \
         Goals are solved from left to right, and unification has the occurs check.",
        problem.query.show(&problem.signature)
    ));
    if problem.has_arithmetic() {
        page.paragraph(
            "Numbers are taken to be unbounded integers: a part of the query that is evaluated gives an integer, and \
             the same one each time. An error ends the search.",
        );
    }
}

/// What may have kept the techniques from an answer: the reason why the problem has no definite program.
pub(crate) fn hindrance(problem: &ProblemData, program: &Result<Program, Halt>) -> Option<String> {
    let Err(Halt::Refused(obstacle)) = program else { return None };
    Some(match problem.unknown.is_empty() {
        true => {
            format!("As far as the text shows, {obstacle}. No technique follows a run past an unknown goal.")
        }
        false => format!("No technique applies, since {obstacle}."),
    })
}

pub(super) fn approximated(program: &Program) -> String {
    let names = program.approximated.iter().map(|&symbol| notation::indicator(&program.signature, symbol));
    names.collect::<Vec<_>>().join(", ")
}

pub(super) fn clauses(program: &Program, page: &mut Page) {
    let numbered = program.clauses.iter().zip(1..);
    let shown = numbered
        .map(|(clause, number)| format!("{number}: {}", notation::clause(&program.signature, clause)));
    page.lines("The clauses:", shown);
    if program.tests.is_some() {
        page.paragraph(
            "The answers of a comparison, and of ground/1, are its ground instances that are true.",
        );
    }
}

/// Its clause, up to the call.
pub(super) fn call(program: &ModedProgram, call: Call) -> String {
    let clause = &program.clauses[call.clause];
    notation::moded_clause(program, clause, Some(call.index))
}

fn calls(goal: &Calls, page: &mut Page) {
    page.paragraph(
        "Claim: on ground terms, a query cannot lead to these calls following one another for ever.",
    );
    page.lines(
        "Each leads from the head to the last atom, once the atoms before it have succeeded:",
        goal.calls.iter().map(|&site| call(&goal.program, site)),
    );
}
