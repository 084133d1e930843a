//! Prolog, with its query.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| nestrel_fuzz::prolog::check(input));
