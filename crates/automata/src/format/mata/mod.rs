//! The format of the library Mata, for finite automata with explicit letters or with labels over bits.
//!
//! Labels over bits become letters as those of [HOA](super::hoa) do: the valuations that no label tells apart make one
//! letter, whose name is its formula in braces.

mod lines;
mod section;
mod write;

use lines::Lines;
use nestrel_base::text::{Source, check_length};
use nestrel_base::{Context, Result};
use section::Section;
pub use write::write_automaton;

use super::ats::MAX_FILE_BYTES;
use super::name_after;
use crate::nwa::Automaton;

/// The automata of a text, one for each section. `file_name` appears in errors.
///
/// Each has its own alphabet. The first is named after the file, and later ones get `_2`, `_3` and so on after that name.
pub fn read_automata(source: &[u8], file_name: &str, context: &Context) -> Result<Vec<(String, Automaton)>> {
    check_length(source, file_name, MAX_FILE_BYTES)?;
    let mut lines = Lines::new(Source::new(source, file_name)?)?;
    context.call(|call| {
        let (mut automata, stem) = (Vec::new(), name_after(file_name));
        lines.advance(call)?;
        loop {
            let start = lines.start();
            let automaton = Section::read(&mut lines, call).and_then(Section::build).map_err(|error| {
                if error.kind().is_resource() { error } else { lines.source.locate(error, start) }
            })?;
            let name =
                if automata.is_empty() { stem.clone() } else { format!("{stem}_{}", automata.len() + 1) };
            automata.push((name, automaton));
            if lines.tokens.is_empty() {
                return Ok(automata);
            }
        }
    })
}

/// Whether the first line of a text, after any comments, opens the section of an NFA.
pub(super) fn starts(source: &[u8]) -> bool {
    let bytes = Source::new(source, "").map_or(&[][..], |source| source.bytes);
    let mut rest = bytes.trim_ascii_start();
    while rest.starts_with(b"#") {
        rest = rest[memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())..].trim_ascii_start();
    }
    rest.starts_with(b"@NFA")
}
