//! Writing an automaton as one section.

use std::io::Write;

use nestrel_base::text::Sink;
use nestrel_base::text::tokens::excerpt;
use nestrel_base::{Context, Error, ErrorKind, Result};

use super::lines::is_name_byte;
use crate::format::hoa::{Labels, quoted};
use crate::format::{StateNames, require_no_calls};
use crate::nwa::{Automaton, Kind, Letter, State};

/// Writes `automaton`, which has no calls or returns. Reading it back gives the same states, with the same ids.
///
/// Letters that are formulas, as those from `@NFA-bits` and HOA are, become labels over bits. Any others are explicit.
/// The format cannot hold a name with a line break.
pub fn write_automaton(automaton: &Automaton, out: &mut dyn Write, context: &Context) -> Result<()> {
    require_no_calls(automaton, "Mata's format")?;
    let (alphabet, names) = (automaton.alphabet(), StateNames::new(automaton, context)?);
    let states = automaton.states().map(|state| spelled(names.of(state))).collect::<Result<Vec<_>>>()?;
    let bits = Labels::plain(automaton, spelled, context)?;
    let internal = alphabet.letters().filter(|_| bits.is_none());
    let letters = internal.map(|(_, name, kind)| (kind == Kind::Internal).then(|| spelled(name)).transpose());
    let letters = letters.collect::<Result<Vec<_>>>()?;
    Sink::with(out, context, |sink| {
        let state = |state: State| &states[state.index()];
        sink.put(if bits.is_some() { "@NFA-bits\n" } else { "@NFA-explicit\n" })?;
        key(
            "%Alphabet-enum",
            letters.iter().flatten().chain(bits.iter().flat_map(|bits| &bits.header)),
            sink,
        )?;
        key("%States-enum", states.iter(), sink)?;
        key("%Initial", automaton.initial_states().iter().copied().map(state), sink)?;
        key("%Final", automaton.states().filter(|&it| automaton.is_final(it)).map(state), sink)?;
        let Some(bits) = &bits else {
            let letter = |letter: Letter| letters[letter.index()].as_deref().unwrap_or_default();
            let mut all = automaton.transitions(Kind::Internal);
            return all.try_for_each(|it| {
                writeln!(sink, "{} {} {}", state(it.source), letter(it.letter), state(it.target))
            });
        };
        bits.edges.iter().try_for_each(|&(source, label, target)| match bits.texts[label].as_str() {
            "t" => writeln!(sink, r"{} \true {}", state(source), state(target)),
            formula => writeln!(sink, "{} ({formula}) {}", state(source), state(target)),
        })
    })
}

fn key<'a>(key: &str, mut values: impl Iterator<Item = &'a String>, sink: &mut Sink) -> Result<()> {
    sink.put(key)?;
    values.try_for_each(|value| write!(sink, " {value}"))?;
    sink.put("\n")
}

/// A name, in quotes unless every reader takes it for a name without them.
fn spelled(name: &str) -> Result<String> {
    if name.contains(['\n', '\r']) {
        let message =
            format!("Mata's format has no name with a line break, such as `{}`", excerpt(name.as_bytes()));
        return Err(Error::new(ErrorKind::InvalidArgument, message));
    }
    let is_bare =
        name.bytes().all(|byte| is_name_byte(byte) && byte.is_ascii_graphic() && !b"#%@".contains(&byte))
            && !matches!(name, "" | "t" | "true" | "false");
    Ok(if is_bare { name.to_owned() } else { quoted(name) })
}
