//! Terms, clauses and sums as proofs show them. Terms are valid Prolog whatever operators are declared.

use nestrel_proof::term::{Head, Signature, Symbol, Term};

use crate::logic::kernel::calls::{Atom, ModedClause, ModedProgram};
use crate::logic::{Clause, EMPTY_LIST, LIST_CELL};

/// `A` to `Z`, then `A1` and so on.
pub(super) fn variable(index: usize) -> String {
    let letter = char::from(b'A' + (index % 26) as u8);
    if index < 26 { letter.into() } else { format!("{letter}{}", index / 26) }
}

pub(super) fn indicator(signature: &Signature, symbol: Symbol) -> String {
    format!("{}/{}", signature.name(symbol), signature.arity(symbol))
}

pub(super) fn term(signature: &Signature, term: &Term) -> String {
    let mut text = String::new();
    write(signature, term, &mut text);
    text
}

pub(super) fn terms<'a>(signature: &Signature, terms: impl IntoIterator<Item = &'a Term>) -> String {
    terms.into_iter().map(|part| term(signature, part)).collect::<Vec<_>>().join(", ")
}

fn write(signature: &Signature, mut term: &Term, text: &mut String) {
    let is = |term: &Term, name, arity| {
        term.arguments().len() == arity && term.symbol().is_some_and(|root| signature.name(root) == name)
    };
    if is(term, LIST_CELL, 2) {
        let mut separator = "[";
        while is(term, LIST_CELL, 2) {
            text.push_str(std::mem::replace(&mut separator, ", "));
            write(signature, &term.arguments()[0], text);
            term = &term.arguments()[1];
        }
        if !is(term, EMPTY_LIST, 0) {
            text.push('|');
            write(signature, term, text);
        }
        return text.push(']');
    }
    match term.head() {
        Head::Variable(number) => text.push_str(&variable(number.index())),
        Head::Symbol(symbol) => text.push_str(signature.name(symbol)),
    }
    for (index, argument) in term.arguments().iter().enumerate() {
        text.push_str(if index == 0 { "(" } else { ", " });
        write(signature, argument, text);
    }
    text.extend((!term.arguments().is_empty()).then_some(')'));
}

fn implication(head: String, body: String) -> String {
    if body.is_empty() { format!("{head}.") } else { format!("{head} :- {body}.") }
}

pub(super) fn clause(signature: &Signature, clause: &Clause) -> String {
    implication(term(signature, &clause.head), terms(signature, &clause.body))
}

/// A moded predicate with the texts of its inputs and outputs.
pub(super) fn applied(program: &ModedProgram, predicate: usize, inputs: &str, outputs: &str) -> String {
    let name = program.predicates[predicate].name(&program.signature);
    match (inputs, outputs) {
        ("", "") => name,
        (_, "") => format!("{name}({inputs})"),
        _ => format!("{name}({inputs}; {outputs})"),
    }
}

pub(super) fn atom(program: &ModedProgram, atom: &Atom) -> String {
    let [inputs, outputs] =
        [&atom.inputs, &atom.outputs].map(|arguments| terms(&program.signature, arguments));
    applied(program, atom.predicate, &inputs, &outputs)
}

/// The whole clause, or up to the atom of its body with the index `last`.
pub(super) fn moded_clause(program: &ModedProgram, clause: &ModedClause, last: Option<usize>) -> String {
    let mut body = Vec::new();
    for index in 0..=last.unwrap_or(clause.body.len()) {
        let tests = clause.tests.iter().filter(|(place, _)| *place == index);
        body.extend(tests.map(|(_, test)| term(&program.signature, test)));
        body.extend(clause.body.get(index).map(|goal| atom(program, goal)));
    }
    implication(atom(program, &clause.head), body.join(", "))
}

/// A constant and a factor for the size of each variable. Entries that are not positive are left out.
pub(super) fn sum(entries: impl IntoIterator<Item = i128>) -> String {
    let positive = entries.into_iter().enumerate().filter(|&(_, entry)| entry > 0);
    let shown = positive.map(|(index, entry)| match (index, entry) {
        (0, _) => entry.to_string(),
        (_, 1) => format!("|{}|", variable(index - 1)),
        _ => format!("{entry}|{}|", variable(index - 1)),
    });
    shown.reduce(|sum, next| format!("{sum} + {next}")).unwrap_or("0".into())
}
