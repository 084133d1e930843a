//! The integer programs of other tools: `.itrs`, `.koat`, `.smt2` and `.lctrs`.

#![no_main]

use nestrel::format::constrained::Format;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for format in [Format::Itrs, Format::Koat, Format::Smt2, Format::Lctrs] {
        nestrel_fuzz::constrained::check(input, format);
    }
});
