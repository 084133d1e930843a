//! The automata of a text.

use super::prelude::*;
use crate::format::{self, ats, ba, hoa, mata};
use crate::nwa::Automaton;

/// The named automata of a text, in its order. Threads may share it.
pub struct nestrel_definitions;

impl Handle for nestrel_definitions {
    type Value = Vec<(String, Automaton)>;
    const NAME: &str = "list of definitions";
}

/// Makes the automata that `source` defines. `file` only appears in errors. Statements are not run, and imports
/// are not followed. All letters are added to `alphabet`; if that is NULL, each automaton has just those that it
/// declares.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_definitions_read_ats(
    source: *const c_char,
    source_length: usize,
    file: *const c_char,
    file_length: usize,
    alphabet: *mut nestrel_alphabet,
    context: *const nestrel_context,
    out_definitions: *mut *mut nestrel_definitions,
) -> nestrel_status {
    deliver_handle(out_definitions, || {
        let (source, file) = (bytes(source, source_length)?, text(file, file_length)?);
        Ok(ats::read_automata(source, file, hold(alphabet).ok().as_deref(), &*read(context)?)?)
    })
}

/// Makes the Buchi automata of a text in the Hanoi Omega-Automata format. `file` only appears in errors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_definitions_read_hoa(
    source: *const c_char,
    source_length: usize,
    file: *const c_char,
    file_length: usize,
    context: *const nestrel_context,
    out_definitions: *mut *mut nestrel_definitions,
) -> nestrel_status {
    deliver_handle(out_definitions, || {
        let (source, file) = (bytes(source, source_length)?, text(file, file_length)?);
        Ok(hoa::read_automata(source, file, &*read(context)?)?)
    })
}

/// Makes the finite automata of a text in Mata's format, with explicit letters or labels over bits. They are named after
/// `file`, which also appears in errors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_definitions_read_mata(
    source: *const c_char,
    source_length: usize,
    file: *const c_char,
    file_length: usize,
    context: *const nestrel_context,
    out_definitions: *mut *mut nestrel_definitions,
) -> nestrel_status {
    deliver_handle(out_definitions, || {
        let (source, file) = (bytes(source, source_length)?, text(file, file_length)?);
        Ok(mata::read_automata(source, file, &*read(context)?)?)
    })
}

/// Makes the automata of a text in AutomataScript, HOA, `.ba` or `.mata`. The extension of `file` says which, or
/// else the start of the text. Each automaton has an alphabet of its own; see `nestrel_automaton_unite_alphabets`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_definitions_read(
    source: *const c_char,
    source_length: usize,
    file: *const c_char,
    file_length: usize,
    context: *const nestrel_context,
    out_definitions: *mut *mut nestrel_definitions,
) -> nestrel_status {
    deliver_handle(out_definitions, || {
        let (source, file) = (bytes(source, source_length)?, text(file, file_length)?);
        Ok(format::read_automata(source, file, &*read(context)?)?)
    })
}

/// Makes the Buchi automaton of a text in the `.ba` format. `file` only appears in errors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_automaton_read_ba(
    source: *const c_char,
    source_length: usize,
    file: *const c_char,
    file_length: usize,
    context: *const nestrel_context,
    out_automaton: *mut *mut nestrel_automaton,
) -> nestrel_status {
    deliver_handle(out_automaton, || {
        let (source, file) = (bytes(source, source_length)?, text(file, file_length)?);
        Ok(ba::read_automaton(source, file, &*read(context)?)?)
    })
}

/// Makes copies of two automata over one alphabet, so that those of two files can be compared. The labels of HOA are
/// split across both.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_automaton_unite_alphabets(
    first: *const nestrel_automaton,
    second: *const nestrel_automaton,
    context: *const nestrel_context,
    out_first: *mut *mut nestrel_automaton,
    out_second: *mut *mut nestrel_automaton,
) -> nestrel_status {
    deliver_both(out_first, out_second, || {
        let united = format::unite_alphabets(&*hold(first)?, &*hold(second)?, &*read(context)?)?;
        Ok(united.map(new_handle).into())
    })
}

/// Frees a list of definitions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_definitions_free(definitions: *mut nestrel_definitions) {
    free(definitions);
}

/// How many automata there are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_definitions_count(
    definitions: *const nestrel_definitions,
    out_count: *mut usize,
) -> nestrel_status {
    deliver(out_count, || Ok(hold(definitions)?.len()))
}

/// A view of an automaton's name, with no closing NUL. It lives as long as the list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_definitions_name(
    definitions: *const nestrel_definitions,
    index: usize,
    out_name: *mut *const c_char,
    out_length: *mut usize,
) -> nestrel_status {
    deliver_both(out_name, out_length, || Ok(view(entry(&hold(definitions)?, index)?.0.as_bytes())))
}

/// Makes a handle to an automaton.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_definitions_automaton(
    definitions: *const nestrel_definitions,
    index: usize,
    out_automaton: *mut *mut nestrel_automaton,
) -> nestrel_status {
    deliver_handle(out_automaton, || Ok(entry(&hold(definitions)?, index)?.1.clone()))
}
