//! C, with its preprocessor and the assumption.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| nestrel_fuzz::functions::check(input));
