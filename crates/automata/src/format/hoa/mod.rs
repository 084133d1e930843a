//! The Hanoi Omega-Automata format, version 1.
//!
//! A label is a formula over propositions. The valuations that no label tells apart make one letter, whose name is its
//! formula in braces, such as `{a & !b}`. So an automaton with many propositions and few labels has few letters.

mod acceptance;
mod bdd;
mod body;
mod classes;
mod formula;
mod header;
mod letters;
mod scanner;
mod write;

use std::collections::HashSet;

pub(super) use letters::{of_formula_labels, refine};
use nestrel_base::text::{Source, check_length};
use nestrel_base::{Context, ErrorKind, Result};
pub(super) use scanner::quoted;
use scanner::{Scanner, Token};
pub(super) use write::Labels;
pub use write::write_automaton;

use super::ats::{MAX_FILE_BYTES, identifier};
use super::name_after;
use crate::nwa::Automaton;

/// The most propositions of an automaton, or of two that are given one alphabet.
pub const MAX_PROPOSITIONS: usize = 1 << 10;

/// The most letters that labels may split the valuations into.
pub const MAX_LETTERS: usize = 1 << 18;

/// The automata of a HOA text as Büchi automata, in its order. `file_name` appears in errors.
///
/// Each has its own alphabet, and a distinct name that AutomataScript allows, made of its `name:` or of `file_name`.
/// Marks on edges and generalised acceptance are turned into final states. `Fin` and alternation are refused.
pub fn read_automata(source: &[u8], file_name: &str, context: &Context) -> Result<Vec<(String, Automaton)>> {
    check_length(source, file_name, MAX_FILE_BYTES)?;
    let mut scanner = Scanner::new(Source::new(source, file_name)?)?;
    let (mut automata, mut taken) = (Vec::new(), HashSet::new());
    loop {
        match read_next(&mut scanner, context) {
            Ok((name, automaton)) => {
                let mut name = name.map_or_else(|| name_after(file_name), |name| identifier(&name));
                while !taken.insert(name.clone()) {
                    name = format!("{name}_{}", automata.len() + 1);
                }
                automata.push((name, automaton));
            }
            // The writer has withdrawn this automaton, wherever it had got to.
            Err(error)
                if error.kind() == ErrorKind::Parse
                    && let Some(abort) = abort_ahead(scanner) =>
            {
                scanner = abort
            }
            Err(error) if error.kind().is_resource() => return Err(error),
            Err(error) => return Err(scanner.source.locate(error, scanner.at)),
        }
        if scanner.advance()? == Token::EndOfText {
            return Ok(automata);
        }
    }
}

/// The scanner at the `--ABORT--` that ends the present automaton, if one does.
fn abort_ahead(mut scanner: Scanner) -> Option<Scanner> {
    while !matches!(scanner.token, Token::Abort | Token::End | Token::EndOfText | Token::Header("HOA")) {
        scanner.advance().ok()?;
    }
    (scanner.token == Token::Abort).then_some(scanner)
}

/// Reads up to `--END--`.
fn read_next(scanner: &mut Scanner, context: &Context) -> Result<(Option<String>, Automaton)> {
    context.call(|call| {
        let mut formulas = formula::Formulas::new(call)?;
        let header = header::Header::read(scanner, &mut formulas)?;
        let body = body::Body::read(scanner, &header, &mut formulas)?;
        let (alphabet, images) = letters::of_labels(&header, &body.labels, &mut formulas.bdd)?;
        let builder = header.acceptance.apply(&body, &alphabet, &images, call)?;
        Ok((header.name, builder.build(context)?))
    })
}

/// Whether the first token of a text is `HOA:`.
pub(super) fn starts(source: &[u8]) -> bool {
    Source::new(source, "").and_then(Scanner::new).is_ok_and(|scanner| scanner.token == Token::Header("HOA"))
}
