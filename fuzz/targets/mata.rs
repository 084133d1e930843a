//! Mata's format.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| nestrel_fuzz::automata::check(input, "input.mata"));
