//! XTC.

#![no_main]

use nestrel::format::rewriting::Format;

libfuzzer_sys::fuzz_target!(|input: &[u8]| nestrel_fuzz::rewriting::check(input, Format::Xtc));
