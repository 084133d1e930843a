//! The certificate checker.

#![no_main]

use libfuzzer_sys::{fuzz_crossover, fuzz_mutator, fuzz_target, fuzzer_mutate};
use nestrel_fuzz::{certificate, json};

fuzz_target!(|input: &[u8]| certificate::check(input));

fuzz_mutator!(|room: &mut [u8], size: usize, most: usize, seed: u32| {
    let changed = if seed.is_multiple_of(5) { None } else { json::mutate(&room[..size], seed) };
    deliver(changed, &mut room[..most]).unwrap_or_else(|| fuzzer_mutate(room, size, most))
});

fuzz_crossover!(|text: &[u8], other: &[u8], room: &mut [u8], seed: u32| {
    deliver(json::cross(text, other, seed), room).unwrap_or(0)
});

fn deliver(text: Option<Vec<u8>>, room: &mut [u8]) -> Option<usize> {
    let text = text?;
    room.get_mut(..text.len())?.copy_from_slice(&text);
    Some(text.len())
}
