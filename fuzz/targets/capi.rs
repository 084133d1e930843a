//! Sequences of calls to the C interface.

#![no_main]

use nestrel_fuzz::capi;

libfuzzer_sys::fuzz_target!(init: capi::hear_panics(), |input: &[u8]| capi::check(input));
