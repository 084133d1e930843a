//! Full tiling: strings are replaced by the sequences of their factors of one width, and every factor is a tile.
//!
//! Each rule is copied for all contexts that are one letter shorter than a tile, on either side. A sequence of strings
//! that are padded with so many letters is then a sequence of the tiled rules. This is semantic labelling in the algebra
//! that remembers the next letters. (Zantema, Termination of Term Rewriting by Semantic Labelling, 1995.)

use nestrel_proof::term::Symbol;
use nestrel_proof::{Effort, Halt, require, require_room};

use super::tiling::{Code, MAX_SIZE, MAX_TILES, MAX_WIDTH, TileAlphabet, Tiled};
use super::{StringRule, StringSystem};

/// The number of letters and rules in the tiled system, unless that overflows.
pub(crate) fn size(system: &StringSystem, width: usize) -> Option<usize> {
    let padding = width.checked_sub(1)?.checked_mul(2)?;
    let copies = system.letters().len().checked_pow(padding.try_into().ok()?)?;
    copies.checked_mul(padding.checked_mul(system.rules.len())?.checked_add(system.size())?)
}

/// A tile's number has its letters as digits, the first being the greatest.
pub(crate) fn tile(system: &StringSystem, width: usize, effort: &Effort) -> Result<Tiled, Halt> {
    let letters = system.letters();
    // Without a letter to pad with, a rule would have no copy.
    require!(!letters.is_empty(), "the rules have no letter");
    require!(width >= 2, "the width is below 2");
    let is_small = width <= MAX_WIDTH && size(system, width).is_some_and(|size| size <= MAX_SIZE);
    require_room!(is_small, "the tiled system is too large");
    let radix = letters.len();
    let contexts = radix.pow(width as u32 - 1);
    require_room!(radix * contexts <= MAX_TILES, "there are too many tiles");
    let digits = |number: usize, length: usize| {
        (0..length as u32).rev().map(move |place| number / radix.pow(place) % radix)
    };
    let tiles = |left: usize, word: &[Symbol], right: usize| {
        let word = word.iter().map(|letter| letters.partition_point(|other| other < letter));
        let shift = |last: &mut usize, digit| {
            *last = *last % contexts * radix + digit;
            Some(Symbol(*last as u32))
        };
        word.chain(digits(right, width - 1)).scan(left, shift).collect()
    };
    let (mut rules, mut origins) = (Vec::new(), Vec::new());
    for (origin, StringRule { lhs, rhs, is_weak }) in system.rules.iter().enumerate() {
        // Every step between padded strings must be a tiled step, so no context is left out.
        for (left, right) in (0..contexts.pow(2)).map(|both| (both / contexts, both % contexts)) {
            effort.spend(2 + width + (lhs.len() + rhs.len()) / 2)?;
            rules.push(StringRule {
                lhs: tiles(left, lhs, right),
                rhs: tiles(left, rhs, right),
                is_weak: *is_weak,
            });
            origins.push(origin);
        }
    }
    // A code has room for the two markers of sparse tiling.
    let code = |tile| digits(tile, width).fold(0, |code, digit| code * (radix as Code + 2) + digit as Code);
    let alphabet = TileAlphabet { codes: (0..radix * contexts).map(code).collect(), letters, width };
    let signature = alphabet.signature(&system.signature, effort)?;
    Ok(Tiled { system: StringSystem { signature, rules }, origins, alphabet })
}
