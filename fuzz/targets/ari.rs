//! ARI text, plain and constrained.

#![no_main]

use nestrel::format::{constrained, rewriting};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    nestrel_fuzz::rewriting::check(input, rewriting::Format::Ari);
    nestrel_fuzz::constrained::check(input, constrained::Format::Ari);
});
