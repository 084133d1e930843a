//! Readers and writers of automata.

pub mod ats;
pub mod ba;
pub mod dot;
pub mod hoa;
pub mod mata;
mod name_table;
mod state_names;
mod unite;

use std::path::Path;

use nestrel_base::{Context, Error, ErrorKind, Result};
pub(crate) use state_names::StateNames;
pub use unite::unite_alphabets;

use crate::nwa::{Automaton, Kind};

/// The formats that automata are read from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// AutomataScript.
    Ats,
    /// The format of RABIT and GOAL.
    Ba,
    /// The Hanoi Omega-Automata format.
    Hoa,
    /// The format of the library Mata.
    Mata,
}

impl Format {
    /// HOA and Mata's format announce themselves, so they are recognised under any name.
    pub fn of(source: &[u8], file_name: &str) -> Self {
        let is =
            |wanted| Path::new(file_name).extension().is_some_and(|end| end.eq_ignore_ascii_case(wanted));
        match () {
            _ if is("hoa") || hoa::starts(source) => Self::Hoa,
            _ if is("ba") => Self::Ba,
            _ if is("mata") || mata::starts(source) => Self::Mata,
            _ => Self::Ats,
        }
    }
}

/// The automata of a text in any format, each with a name that AutomataScript allows.
///
/// The text is HOA if it starts with `HOA:` or `file_name` ends in `.hoa`. It is BA if that ends in `.ba`. It is
/// Mata's format if it starts with `@NFA` or the name ends in `.mata`, and otherwise AutomataScript.
pub fn read_automata(source: &[u8], file_name: &str, context: &Context) -> Result<Vec<(String, Automaton)>> {
    match Format::of(source, file_name) {
        Format::Ats => ats::read_automata(source, file_name, None, context),
        Format::Ba => Ok(vec![(name_after(file_name), ba::read_automaton(source, file_name, context)?)]),
        Format::Hoa => hoa::read_automata(source, file_name, context),
        Format::Mata => mata::read_automata(source, file_name, context),
    }
}

/// The name of an automaton that has none but its file's.
fn name_after(file_name: &str) -> String {
    ats::identifier(&Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy())
}

/// Fails unless `automaton` is one over plain words, which are all that `format` has.
fn require_no_calls(automaton: &Automaton, format: &str) -> Result<()> {
    for kind in [Kind::Call, Kind::Return] {
        if let Some(transition) = automaton.transitions(kind).next() {
            let letter = automaton.alphabet().name(transition.letter)?;
            let message =
                format!("{format} has no calls or returns, and the automaton has the {kind} `{letter}`");
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
    }
    Ok(())
}
