//! Each condition of the kernel, by a step that it accepts beside one that it must refuse or that must keep something.
//!
//! A problem is written `MODING ? CLAUSES`. An expected result that starts with `!` is a part of the reason for a
//! refusal.

mod modes;
mod norms;
mod polyhedra;
mod program;
mod recurrence;
mod symbolic;

use std::sync::Arc;

use nestrel_base::Context;
use nestrel_proof::term::{Signature, Symbol, Term};
use nestrel_proof::{Conclusion, Effort, Halt};

use super::modes::{Flow, Mode, Modes};
use super::{Calls, Goal, Program, Step, apply};
use crate::format::prolog::read_problem;
use crate::logic::ProblemData;
use crate::trs::testing::is_refusal_for;

fn problem_data(text: &str) -> Arc<ProblemData> {
    let (query, clauses) = text.split_once('?').expect(text);
    read_problem(clauses.as_bytes(), "test", Some(query), &Context::new()).expect(text).0
}

fn program(text: &str) -> Result<Program, Halt> {
    Program::of(&problem_data(text), &Effort::unlimited(&Context::new()))
}

fn reduce(goal: &Goal, step: Step) -> Result<Vec<Goal>, Halt> {
    match apply(goal, &step, &Effort::unlimited(&Context::new()))?.conclusion {
        Conclusion::Reduced(goals) => Ok(goals),
        Conclusion::Refuted => panic!("a proving step refutes its goal"),
    }
}

fn symbol(signature: &Signature, name: &str) -> Symbol {
    signature.symbols().find(|&symbol| signature.name(symbol) == name).expect(name)
}

/// In prefix notation, with capital letters for variables.
fn show(signature: &Signature, term: &Term) -> String {
    let Some(root) = term.symbol() else { return char::from(b'A' + term.variable_bound() as u8 - 1).into() };
    let arguments: Vec<_> = term.arguments().iter().map(|argument| show(signature, argument)).collect();
    let name = signature.name(root);
    if arguments.is_empty() { name.into() } else { format!("{name}({})", arguments.join(",")) }
}

/// The cycles that a step leaves, in which `p:io-` is a mode, and `f.0` drops the first argument of `f`.
fn cycles(problem: &str, words: &str) -> Result<Vec<Calls>, Halt> {
    let program = program(problem)?;
    let mut step = Modes { filter: Default::default(), modes: Vec::new() };
    for word in words.split_whitespace() {
        let (name, rest) = word.split_once([':', '.']).expect(word);
        let flow = |letter| match letter {
            'i' => Flow::Input,
            'o' => Flow::Output,
            _ => Flow::Unknown,
        };
        let root = symbol(&program.signature, name);
        match rest.parse() {
            Ok(index) => step.filter.extend([(root, index)]),
            Err(_) => step.modes.push(Mode { predicate: root, arguments: rest.chars().map(flow).collect() }),
        }
    }
    reduce(&Goal::Program(program), Step::Modes(step)).map(calls)
}

fn calls(goals: Vec<Goal>) -> Vec<Calls> {
    goals
        .into_iter()
        .map(|goal| if let Goal::Calls(calls) = goal { calls } else { panic!("{goal:?}") })
        .collect()
}

/// Each call as the numbers of its moded clause and of its atom, with a bar between cycles.
fn show_cycles(cycles: &[Calls]) -> String {
    let show = |cycle: &Calls| {
        cycle.calls.iter().map(|call| format!("{}.{}", call.clause, call.index)).collect::<Vec<_>>().join(" ")
    };
    cycles.iter().map(show).collect::<Vec<_>>().join(" | ")
}

/// Each case is a problem, what is done with it, and the expected result.
#[track_caller]
fn check(run: impl Fn(&str, &str) -> Result<String, Halt>, cases: &[(&str, &str, &str)]) {
    let fault = |&(problem, step, expected): &(&str, &str, &str)| {
        let result = run(problem, step);
        let is_expected = match (&result, expected.strip_prefix('!')) {
            (Err(Halt::Refused(reason)), Some(part)) => is_refusal_for(reason, part),
            (Ok(shown), None) => shown == expected,
            _ => false,
        };
        (!is_expected).then(|| format!("{problem}\n  {step}\n  gives {result:?}\n  and not {expected}\n"))
    };
    let faults: String = cases.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{faults}");
}
