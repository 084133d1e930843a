//! One alphabet for automata that come from different files.

use nestrel_base::{Context, Result, owned};

use super::hoa;
use crate::nwa::{Alphabet, Automaton, Builder, Letter, Transition};

/// For each letter of an automaton, the letters that stand for it in another alphabet.
pub(super) type Images = Vec<Vec<Letter>>;

/// Both automata over one alphabet, with the same states and the same languages, so that they can be compared.
///
/// The letters of [HOA](hoa) and of [Mata's bit labels](super::mata) are formulas, and are split until they are equal or disjoint. Beside those, a named letter
/// is the valuation in which only the proposition of that name holds. All other letters are matched by name and kind.
pub fn unite_alphabets(first: &Automaton, second: &Automaton, context: &Context) -> Result<[Automaton; 2]> {
    let alphabets = [first.alphabet(), second.alphabet()];
    if alphabets[0].is_same(alphabets[1]) {
        return Ok([first.clone(), second.clone()]);
    }
    let (united, images) = match hoa::refine(alphabets, context)? {
        Some(refinement) => refinement,
        None => by_name(alphabets, context)?,
    };
    Ok([relabelled(first, &united, &images[0], context)?, relabelled(second, &united, &images[1], context)?])
}

fn by_name(alphabets: [&Alphabet; 2], context: &Context) -> Result<(Alphabet, [Images; 2])> {
    context.call(|call| {
        let (united, mut images) = (Alphabet::new(), <[Images; 2]>::default());
        for (alphabet, images) in alphabets.into_iter().zip(&mut images) {
            for (_, name, kind) in alphabet.letters() {
                call.tick(4)?;
                owned::reserve(images, 1)?;
                images.push(vec![united.intern(name, kind)?]);
            }
        }
        Ok((united, images))
    })
}

fn relabelled(
    automaton: &Automaton,
    alphabet: &Alphabet,
    images: &Images,
    context: &Context,
) -> Result<Automaton> {
    let mut builder = Builder::new(alphabet);
    context.call(|call| {
        builder.copy_states(automaton)?;
        let all = automaton.all_transitions();
        call.limits().allow_transitions(all.clone().map(|old| images[old.letter.index()].len()).sum())?;
        for old in all {
            for &letter in &images[old.letter.index()] {
                call.tick(1)?;
                builder.add_transitions(&[Transition { letter, ..old }])?;
            }
        }
        Ok(())
    })?;
    builder.build(context)
}
