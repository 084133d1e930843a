//! WST text, as `.trs`, `.srs` and `.ptrs`.

#![no_main]

use nestrel::format::rewriting::Format;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for format in [Format::Trs, Format::Srs, Format::Ptrs] {
        nestrel_fuzz::rewriting::check(input, format);
    }
});
