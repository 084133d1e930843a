//! Alphabets.

use super::prelude::*;
use crate::nwa::Alphabet;

/// Numbers letters, each a name with a kind, densely from 0. It only ever grows, so automata stay valid while
/// letters are added. Threads may share it.
pub struct nestrel_alphabet;

impl Handle for nestrel_alphabet {
    type Value = Alphabet;
    const NAME: &str = "alphabet";
}

/// Stands where there is no letter.
pub const NESTREL_NO_LETTER: u32 = u32::MAX;

/// Makes an alphabet with no letters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_alphabet_new(out_alphabet: *mut *mut nestrel_alphabet) -> nestrel_status {
    deliver_handle(out_alphabet, || Ok(Alphabet::new()))
}

/// Makes one more handle to the same alphabet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_alphabet_share(
    alphabet: *const nestrel_alphabet,
    out_alphabet: *mut *mut nestrel_alphabet,
) -> nestrel_status {
    deliver(out_alphabet, || share(alphabet))
}

/// Frees a handle to an alphabet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_alphabet_free(alphabet: *mut nestrel_alphabet) {
    free(alphabet);
}

/// The letter with this name and kind, which is added if it is new.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_alphabet_intern(
    alphabet: *mut nestrel_alphabet,
    name: *const c_char,
    length: usize,
    kind: MaybeUninit<nestrel_kind>,
    out_letter: *mut nestrel_letter,
) -> nestrel_status {
    deliver(out_letter, || Ok(hold(alphabet)?.intern(text(name, length)?, to_kind(kind)?)?.0))
}

/// The letter with this name and kind, or `NESTREL_NO_LETTER`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_alphabet_find(
    alphabet: *const nestrel_alphabet,
    name: *const c_char,
    length: usize,
    kind: MaybeUninit<nestrel_kind>,
    out_letter: *mut nestrel_letter,
) -> nestrel_status {
    deliver(out_letter, || {
        let letter = hold(alphabet)?.find(text(name, length)?, to_kind(kind)?);
        Ok(letter.map_or(NESTREL_NO_LETTER, |letter| letter.0))
    })
}

/// How many letters there are now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_alphabet_size(
    alphabet: *const nestrel_alphabet,
    out_size: *mut usize,
) -> nestrel_status {
    deliver(out_size, || Ok(hold(alphabet)?.len()))
}

/// A view of a letter's name, with no closing NUL. It lives as long as the alphabet, however that grows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_alphabet_name(
    alphabet: *const nestrel_alphabet,
    letter: nestrel_letter,
    out_name: *mut *const c_char,
    out_length: *mut usize,
) -> nestrel_status {
    deliver_both(out_name, out_length, || Ok(view(hold(alphabet)?.name(Letter(letter))?.as_bytes())))
}

/// The kind of a letter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_alphabet_kind(
    alphabet: *const nestrel_alphabet,
    letter: nestrel_letter,
    out_kind: *mut nestrel_kind,
) -> nestrel_status {
    deliver(out_kind, || Ok(hold(alphabet)?.kind(Letter(letter))?.into()))
}

/// Copies the letters of one kind, from `first` on and in rising order, into an array with room for `capacity`, and says
/// how many it has copied. Fewer than `capacity` means that there are no more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_alphabet_copy_letters(
    alphabet: *const nestrel_alphabet,
    kind: MaybeUninit<nestrel_kind>,
    first: nestrel_letter,
    capacity: usize,
    out_letters: *mut nestrel_letter,
    out_count: *mut usize,
) -> nestrel_status {
    deliver(out_count, || {
        let (alphabet, kind, mut count) = (hold(alphabet)?, to_kind(kind)?, 0);
        let later =
            (first..alphabet.len() as u32).filter(|&id| alphabet.kind(Letter(id)).is_ok_and(|it| it == kind));
        for letter in later.take(capacity) {
            output(out_letters)?.add(count).write(letter);
            count += 1;
        }
        Ok(count)
    })
}
