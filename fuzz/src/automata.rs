//! BA, HOA and Mata's format.

use nestrel::format::{ba, hoa, mata, read_automata, unite_alphabets};
use nestrel::nwa::{Automaton, Kind, Semantics};
use nestrel::{Context, ErrorKind, Result};

use crate::input::{is_one_in, parts};
use crate::reading::{assert_placed, context, untidy};

/// The input is one or two texts for a file of this name.
pub fn check(input: &[u8], name: &str) {
    let mut context = context(2000);
    (context.limits_mut().states, context.limits_mut().transitions) = (2000, 20_000);
    let automata = parts::<2>(input).into_iter().flatten().flat_map(|text| read(text, name, &context));
    let automata: Vec<_> = automata.collect();
    for automaton in &automata {
        within_limits(check_copies(automaton, &context));
    }
    if let [first, .., last] = &automata[..] {
        within_limits(check_union([first, last], &context));
    }
}

fn read(text: &[u8], name: &str, context: &Context) -> Vec<Automaton> {
    let read = |text: &[u8]| Result::Ok(read_automata(text, name, context)?.into_iter().map(|named| named.1));
    let Ok(automata) = read(text).inspect_err(|error| assert_placed(error, &[(name, text)])) else {
        return Vec::new();
    };
    let automata: Vec<_> = automata.collect();
    if is_one_in(4, text)
        && let Some(copies) = untidy(text).and_then(|text| within_limits(read(&text)))
    {
        assert!(automata.iter().map(sizes).eq(copies.map(|copy| sizes(&copy))));
    }
    automata
}

fn sizes(automaton: &Automaton) -> [usize; 3] {
    [automaton.state_count(), automaton.transition_count(), automaton.alphabet().len()]
}

#[track_caller]
fn within_limits<T>(result: Result<T>) -> Option<T> {
    match result {
        Err(error) if error.kind().is_resource() || error.kind() == ErrorKind::InputLimit => None,
        result => Some(result.expect("only a limit may stop this")),
    }
}

/// HOA and Mata's format keep every state and transition. BA may add and drop states, but keeps whether a word is accepted.
fn check_copies(automaton: &Automaton, context: &Context) -> Result<()> {
    let mut text = Vec::new();
    hoa::write_automaton(automaton, "copy", &mut text, context)?;
    check_same(automaton, &hoa::read_automata(&text, "copy", context)?[0].1, context)?;
    text.clear();
    match mata::write_automaton(automaton, &mut text, context) {
        Err(error) if error.message().contains("line break") => {}
        written => written.and_then(|()| {
            check_same(automaton, &mata::read_automata(&text, "copy", context)?[0].1, context)
        })?,
    }
    text.clear();
    ba::write_automaton(automaton, &mut text, context)?;
    assert_eq!(
        is_empty(&ba::read_automaton(&text, "copy", context)?, context)?,
        is_empty(automaton, context)?
    );
    Ok(())
}

fn check_same(automaton: &Automaton, copy: &Automaton, context: &Context) -> Result<()> {
    let [before, after] = unite_alphabets(automaton, copy, context)?;
    assert!(before.transitions(Kind::Internal).eq(after.transitions(Kind::Internal)));
    assert_eq!(before.initial_states(), after.initial_states());
    assert!(before.states().all(|state| before.is_final(state) == after.is_final(state)));
    Ok(())
}

fn check_union([first, second]: [&Automaton; 2], context: &Context) -> Result<()> {
    let united = match unite_alphabets(first, second, context) {
        Err(error) if error.kind() == ErrorKind::AlphabetMismatch => return Ok(()),
        united => united?,
    };
    for (before, after) in [first, second].into_iter().zip(&united) {
        assert!(after.transition_count() >= before.transition_count());
        assert_eq!(is_empty(before, context)?, is_empty(after, context)?);
    }
    Ok(())
}

fn is_empty(automaton: &Automaton, context: &Context) -> Result<bool> {
    automaton.provider().buchi_is_empty(Semantics::Open, context)
}
