//! Reading and writing AutomataScript.

mod alphabets;
mod body;
mod expressions;
mod scanner;
mod statements;
pub(crate) mod syntax;
pub(crate) mod write;

use std::collections::HashSet;

pub(crate) use alphabets::Alphabets;
use nestrel_base::text::{Source, check_length};
use nestrel_base::{Context, Result};
pub(crate) use statements::parse;
pub use write::{write_automaton, write_lasso, write_run};

use crate::nwa::{Alphabet, Automaton};

/// The size of the largest text that is read. A script's imports count towards it, each as often as it is named.
pub const MAX_FILE_BYTES: usize = 1 << 30;

/// How deeply blocks and expressions may nest. Reading and running at this depth fit a 256 KiB stack.
pub const MAX_NESTING: usize = 100;

/// A name for an automaton that is as like `text` as the grammar allows.
pub(super) fn identifier(text: &str) -> String {
    let words = text.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    let is_allowed = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && !syntax::is_keyword(&name)
        && !syntax::is_body_key(&name);
    if is_allowed { name } else { format!("A{name}") }
}

/// The automata that a text defines, with their names, in its order. `file_name` appears in errors.
///
/// Statements are checked for syntax, but not run, and imports are not followed. Of two definitions with
/// one name, the later counts. Epsilon transitions are eliminated, as a [`Builder`](crate::nwa::Builder) does it.
///
/// With an `alphabet`, all letters are added to it, and stay there even after an error. Without one, each
/// automaton has just the letters that it declares, and automata with the same letters share an alphabet.
pub fn read_automata(
    source: &[u8],
    file_name: &str,
    alphabet: Option<&Alphabet>,
    context: &Context,
) -> Result<Vec<(String, Automaton)>> {
    check_length(source, file_name, MAX_FILE_BYTES)?;
    let source = Source::new(source, file_name)?;
    let mut alphabets = alphabet.map_or_else(Alphabets::default, Alphabets::only);
    let mut seen = HashSet::new();
    let mut automata = Vec::new();
    for definition in parse(source, &mut alphabets, context)?.definitions.into_iter().rev() {
        let name = definition.name;
        if !seen.insert(name.text) {
            continue;
        }
        automata.push((name.text.to_owned(), definition.body.automaton));
    }
    automata.reverse();
    Ok(automata)
}
