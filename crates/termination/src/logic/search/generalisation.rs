//! Patterns for calls, and the symbols that a step needs for them.

use foldhash::HashMap;
use nestrel_proof::term::{Symbol, Term, Variable};

use crate::logic::kernel::symbolic::vocabulary::{NewSymbols, Vocabulary};
use crate::logic::renumbered;

/// The most special term of which all these are instances. `images` gains what each variable stands for in each.
pub(super) fn anti_unify(terms: Vec<Term>, images: &mut Vec<Vec<Term>>) -> Term {
    match terms[0].symbol() {
        Some(root) if terms.iter().all(|term| term.symbol() == Some(root)) => {
            let column = |index: usize| terms.iter().map(|term| term.arguments()[index].clone()).collect();
            Term::apply(root, (0..terms[0].arguments().len()).map(|index| anti_unify(column(index), images)))
        }
        _ => variable_for(terms, true, images),
    }
}

/// The variable that stands for something. With `is_shared`, that is an earlier one if there is one.
pub(super) fn variable_for<T: PartialEq>(image: T, is_shared: bool, images: &mut Vec<T>) -> Term {
    let index = images.iter().position(|other| is_shared && *other == image).unwrap_or(images.len());
    images.extend((index == images.len()).then_some(image));
    Term::variable(Variable(index as u32))
}

/// Renumbers the new symbols of the terms, so that a step need list no others.
pub(super) fn compact<'a>(
    terms: impl IntoIterator<Item = &'a mut Term>,
    vocabulary: &Vocabulary,
) -> NewSymbols {
    let (mut symbols, mut numbers, signature) =
        (NewSymbols::new(), HashMap::default(), &vocabulary.signature);
    let mut number = |old: Symbol| match old.index() < vocabulary.given() {
        true => old,
        false => *numbers.entry(old).or_insert_with(|| {
            symbols.push((signature.name(old).into(), signature.arity(old)));
            Symbol((vocabulary.given() + symbols.len() - 1) as u32)
        }),
    };
    terms.into_iter().for_each(|term| *term = renumbered(term, &mut number));
    symbols
}
