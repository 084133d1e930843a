//! Ctrl's text.

#![no_main]

use nestrel::format::constrained::Format;

libfuzzer_sys::fuzz_target!(|input: &[u8]| nestrel_fuzz::constrained::check(input, Format::Ctrs));
