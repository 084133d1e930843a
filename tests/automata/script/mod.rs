//! The AutomataScript reader, writers and interpreter, through their public interfaces.

mod ba;
mod bounds;
mod errors;
mod formats;
mod hoa;
mod imports;
mod language;
mod mata;
mod operations;
mod reducers;

use nestrel::format::ats;
use nestrel::nwa::{Alphabet, Automaton, Semantics};
use nestrel::script::{Report, Script};
use nestrel::{Context, Error, ErrorKind, Result};

use crate::support::model::{Model, alphabet_of};
use crate::support::random::{Case, for_each_case};

/// The calls and returns of `balanced` match, and `a` stands only inside a call.
const BALANCED: &str = "NestedWordAutomaton balanced = (
  callAlphabet = {c}, internalAlphabet = {a}, returnAlphabet = {r},
  states = {top inside}, initialStates = {top}, finalStates = {top},
  callTransitions = {(top c inside) (inside c inside)},
  internalTransitions = {(inside a inside)},
  returnTransitions = {(inside top r top) (inside inside r inside)}
);
";

/// One line that defines a finite automaton over `a` and `b`. Its first state is the initial one.
fn finite(name: &str, states: &str, finals: &str, transitions: &str) -> String {
    let initial = states.split(' ').next().unwrap();
    format!(
        "FiniteAutomaton {name} = (alphabet = {{a b}}, states = {{{states}}}, initialStates = {{{initial}}}, \
         finalStates = {{{finals}}}, transitions = {{{transitions}}});\n"
    )
}

fn written(automaton: &Automaton, name: &str) -> String {
    let mut text = Vec::new();
    ats::write_automaton(automaton, name, &mut text, &Context::new()).unwrap();
    String::from_utf8(text).unwrap()
}

fn run_under(text: impl AsRef<[u8]>, context: &Context) -> Result<(String, Report)> {
    let mut out = Vec::new();
    let report = Script::parse(text.as_ref(), "test.ats", context)?.run(&mut out, context);
    Ok((String::from_utf8(out).unwrap(), report))
}

/// What a script prints. It must run to its end, with every assertion true.
#[track_caller]
fn printed(text: impl AsRef<[u8]>) -> String {
    let (out, report) = run_under(text, &Context::new()).unwrap();
    assert!(report.succeeded(), "{:?} {:?}", report.error, report.failures);
    out
}

/// The error that stops a script, while it is read or while it runs.
#[track_caller]
fn error_under(text: impl AsRef<[u8]>, context: &Context) -> Error {
    run_under(text, context).map_or_else(Some, |(_, report)| report.error).expect("the script should fail")
}

/// Checks what each expression prints, after `definitions`.
#[track_caller]
fn assert_values(definitions: &str, cases: &[(&str, &str)]) {
    for (expression, value) in cases {
        assert_eq!(printed(format!("{definitions} print({expression});")).trim_end(), *value, "{expression}");
    }
}

/// The automaton that an expression gives, read back over `alphabet` from what the script prints.
fn evaluate(definitions: &str, expression: &str, alphabet: &Alphabet) -> Model {
    let text = printed(format!("{definitions} print({expression});"));
    Model::of(&ats::read_automata(text.as_bytes(), "printed", Some(alphabet), &Context::new()).unwrap()[0].1)
}

/// A random automaton over two internal letters.
fn call_free_model(case: &mut Case) -> Model {
    case.alphabet = alphabet_of("a b");
    case.model(4)
}

/// Asserts that `read` fails on `text` at the place that a `§` marks in it.
#[track_caller]
fn assert_placed<T>(text: &str, kind: ErrorKind, cause: &str, read: impl Fn(&str) -> Result<T>) {
    let Err(error) = read(&text.replace('§', "")) else { panic!("{text} was read") };
    assert!(error.kind() == kind && error.message().contains(cause), "{text}: {error}");
    let lines: Vec<_> = text.split_once('§').unwrap().0.split('\n').collect();
    let (place, column) = (error.place().unwrap(), lines[lines.len() - 1].chars().count() + 1);
    assert_eq!((place.line as usize, place.column as usize), (lines.len(), column), "{text}: {error}");
}

/// Like `for_each_case`, for the words of scripts alone.
fn for_each_script_case(seeds: u64, property: impl Fn(&mut Case)) {
    for_each_case(seeds, |case| {
        if case.semantics == Semantics::PendingCalls {
            property(case);
        }
        Ok(())
    });
}
