//! Clauses and directives.

use std::collections::BTreeSet;
use std::sync::Arc;

use nestrel_base::text::Source;
use nestrel_base::{Context, Result};
use nestrel_proof::term::{Signature, Term};

use super::operators::Operators;
use super::parser::Parser;
use super::scanner::Token;
use super::{grammar, library, query};
use crate::logic::kernel::arithmetic;
use crate::logic::kernel::builtins::{builtin, is_control};
use crate::logic::{Clause, EMPTY_LIST, LIST_CELL, ProblemData};

/// The list cell of SWI-Prolog, and an ordinary symbol in the standard.
const SWI_LIST_CELL: &str = "'[|]'";

/// The libraries whose loading adds predicates and does nothing else.
const PLAIN_LIBRARIES: &str =
    "aggregate apply assoc between debug error lists ordsets pairs random readutil strings";

/// The least priority that the standard allows for `|`, which must bind more loosely than the comma.
const LEAST_BAR_PRIORITY: u32 = 1001;

pub(super) fn read(source: Source, query: Option<&str>, context: &Context) -> Result<ProblemData> {
    let mut parser = Parser::new(source, 0, context)?;
    let (mut clauses, mut unknown, mut directives) = (Vec::new(), Vec::new(), BTreeSet::new());
    let (mut has_clpfd, mut declared, mut imported) = (false, BTreeSet::new(), BTreeSet::new());
    while parser.token != Token::End {
        let (start, mut sentence) = (parser.start, parser.sentence()?);
        if parser.token != Token::Stop {
            return Err(parser.expected("an operator or the full stop of the clause"));
        }
        if let ("-->", [_, _]) = shape(&parser.signature, &sentence) {
            sentence = grammar::translate(&sentence, start, &mut parser)?;
        }
        let signature = &parser.signature;
        match shape(signature, &sentence) {
            (":-" | "?-", [goals]) => {
                for goal in conjuncts(signature, goals) {
                    directives.extend(goal.symbol());
                    if matches!(shape(signature, &goal).0, "dynamic" | "discontiguous") {
                        declared.extend(goal.symbols().map(|symbol| signature.name(symbol).to_owned()));
                    }
                    if let ("use_module", [_, list]) = shape(signature, &goal) {
                        imported.extend(list.symbols().map(|symbol| signature.name(symbol).to_owned()));
                    }
                    if loaded_library(signature, &goal) == Some("clpfd") {
                        parser.operators.load_clpfd();
                        has_clpfd = true;
                        continue;
                    }
                    unknown.extend(
                        obey(&goal, signature, &mut parser.operators)
                            .map_err(|message| source.error(start, message))?,
                    );
                }
            }
            ("end_of_file", []) => break,
            (":-", [head, body]) => clauses.push((start, head.clone(), conjuncts(signature, body))),
            _ => clauses.push((start, sentence.clone(), Vec::new())),
        }
        parser.advance()?;
    }
    unknown.extend(parser.scanner.archaism.map(String::from));
    let signature = parser.signature;
    for (start, head, body) in &clauses {
        match shape(&signature, head) {
            _ if head.symbol().is_none_or(|root| is_control(&signature, root))
                || is_number(&signature, head) =>
            {
                return Err(
                    source.error(*start, "a variable, number or control construct cannot be a clause's head")
                );
            }
            // Some systems load other clauses in place of these.
            (name @ (":" | "=>" | LIST_CELL | "term_expansion" | "goal_expansion"), [_, _, ..]) => {
                unknown.push(format!("a clause for {name}/{}", head.arguments().len()))
            }
            // SWI-Prolog keeps the library's.
            (name, _) if imported.contains(name) => unknown.push(format!("a clause for the imported {name}")),
            // The directive would run this rule, whatever its name means otherwise.
            (name, arguments)
                if !body.is_empty() && head.symbol().is_some_and(|root| directives.contains(&root)) =>
            {
                unknown.push(format!("the directive {name}/{}", arguments.len()))
            }
            _ => {}
        }
    }
    if signature
        .symbols()
        .any(|symbol| (signature.name(symbol), signature.arity(symbol)) == (SWI_LIST_CELL, 2))
    {
        unknown.push(format!("the symbol {SWI_LIST_CELL}/2"));
    }
    // A declaration hides a built-in in some systems, and is an error in others.
    for symbol in signature.symbols().filter(|&symbol| declared.contains(signature.name(symbol))) {
        let is_hidden = builtin(&signature, symbol).is_some() && !is_control(&signature, symbol);
        if is_hidden && clauses.iter().all(|(_, head, _)| head.symbol() != Some(symbol)) {
            unknown.push(format!("a declaration of the built-in {}", signature.name(symbol)));
        }
    }
    unknown.dedup();
    let clauses: Vec<_> = clauses.into_iter().map(|(_, head, body)| Clause { head, body }).collect();
    let query = query::choose(source, query, &parser.scanner.queries, &signature, &clauses, context)?;
    let mut problem = ProblemData { signature: Arc::new(signature), clauses, query, unknown, has_clpfd };
    library::link(&mut problem, &declared, context).map(|()| problem)
}

/// The library that a directive loads with all that it exports.
fn loaded_library<'a>(signature: &'a Signature, directive: &'a Term) -> Option<&'a str> {
    let ("use_module" | "ensure_loaded", [file]) = shape(signature, directive) else { return None };
    library_name(signature, file)
}

fn library_name<'a>(signature: &'a Signature, file: &'a Term) -> Option<&'a str> {
    let ("library", [name]) = shape(signature, file) else { return None };
    Some(shape(signature, name).0).filter(|_| name.arguments().is_empty())
}

/// The name and the arguments. A variable has the empty name, which no symbol has.
pub(super) fn shape<'s, 't>(signature: &'s Signature, term: &'t Term) -> (&'s str, &'t [Term]) {
    (term.symbol().map_or("", |root| signature.name(root)), term.arguments())
}

fn is_number(signature: &Signature, term: &Term) -> bool {
    term.symbol().is_some_and(|root| arithmetic::is_number(signature, root))
}

pub(super) fn conjuncts(signature: &Signature, body: &Term) -> Vec<Term> {
    let (mut goals, mut waiting) = (Vec::new(), vec![body]);
    while let Some(goal) = waiting.pop() {
        match shape(signature, goal) {
            ("','", [first, second]) => waiting.extend([second, first]),
            _ => goals.push(goal.clone()),
        }
    }
    goals
}

/// The elements of a list, and then its tail unless that is `[]`. So any other term stands for itself.
fn elements<'a>(signature: &'a Signature, mut list: &'a Term) -> Vec<&'a Term> {
    let mut elements = Vec::new();
    while let (LIST_CELL, [first, rest]) = shape(signature, list) {
        elements.push(first);
        list = rest;
    }
    elements.extend((shape(signature, list) != (EMPTY_LIST, &[])).then_some(list));
    elements
}

/// Carries out a directive, or names it if its effect is not known.
fn obey(
    directive: &Term,
    signature: &Signature,
    operators: &mut Operators,
) -> Result<Option<String>, &'static str> {
    match shape(signature, directive) {
        ("op", [priority, kind, names]) => {
            for name in elements(signature, names) {
                declare([priority, kind, name], signature, operators)?;
            }
        }
        ("dynamic" | "discontiguous" | "mode", [_]) => {}
        // A list of imports may give a predicate another name, but only with `as`.
        ("use_module" | "ensure_loaded", [file] | [file, _])
            if library_name(signature, file)
                .is_some_and(|name| PLAIN_LIBRARIES.split(' ').any(|plain| plain == name))
                && directive.symbols().all(|symbol| signature.name(symbol) != "as") => {}
        ("set_prolog_flag", [flag, value])
            if [flag, value].map(|term| shape(signature, term).0) == ["double_quotes", "codes"] => {}
        // A module's own operators hold inside it too.
        ("module", [_, exports]) => {
            for export in elements(signature, exports) {
                if let ("op", [_, _, _]) = shape(signature, export) {
                    obey(export, signature, operators)?;
                }
            }
        }
        ("", _) => return Err("a variable cannot be a directive"),
        (name, arguments) => return Ok(Some(format!("the directive {name}/{}", arguments.len()))),
    }
    Ok(None)
}

/// Declares one operator. A declaration that systems reject is an error, since they read on without it.
fn declare(
    [priority, kind, name]: [&Term; 3],
    signature: &Signature,
    operators: &mut Operators,
) -> Result<(), &'static str> {
    const MALFORMED: &str =
        "op/3 takes a priority up to 1200, a kind such as xfy, and an atom or a list of atoms";
    let [(priority, []), (kind, []), (spelt, [])] = [priority, kind, name].map(|term| shape(signature, term))
    else {
        return Err(MALFORMED);
    };
    let priority = priority.parse().map_err(|_| MALFORMED)?;
    match (spelt, kind, priority) {
        ("'|'", "xfx" | "xfy" | "yfx", 0 | LEAST_BAR_PRIORITY..) => {}
        ("'|'", ..) => return Err("`|` can only be an infix operator, with a priority above 1000"),
        _ if matches!(spelt, "" | "','") || is_number(signature, name) => return Err(MALFORMED),
        _ => {}
    }
    operators.declare(priority, kind, spelt).ok_or(MALFORMED)
}
