//! What the bytes of an input decide besides its text.

use std::hash::{DefaultHasher, Hash, Hasher};

use memchr::memmem;

const SEPARATOR: &[u8] = b"\n====\n";

/// The texts of a target that needs several. The first is always there.
pub(crate) fn parts<const N: usize>(input: &[u8]) -> [Option<&[u8]>; N] {
    let mut rest = Some(input);
    std::array::from_fn(|_| {
        let text = rest?;
        let end = memmem::find(text, SEPARATOR);
        rest = end.map(|end| &text[end + SEPARATOR.len()..]);
        Some(&text[..end.unwrap_or(text.len())])
    })
}

pub(crate) fn digest(input: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    hasher.finish()
}

/// Picks the inputs for a slow check. An input is always picked or never, so a finding can be repeated.
pub(crate) fn is_one_in(count: u64, input: &[u8]) -> bool {
    digest(input).is_multiple_of(count)
}
