//! Tables of what criterion cannot measure: peak memory, how soon a cancellation is noticed, and how reading grows.
//!
//! `cargo bench --bench resources -- [scaling] [rounds] [cancellation] [reading]` prints the named tables, or all.
//! Memory is read from Linux's `/proc`.

#[path = "../../tests/support/mod.rs"]
mod support;
#[path = "../workloads/mod.rs"]
mod workloads;

mod cancellation;
mod memory;
#[cfg(feature = "provers")]
mod reading;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this program too, without the flag and without optimisation.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }
    let tables: &[(&str, fn())] = &[
        ("scaling", memory::scaling),
        ("rounds", memory::rounds),
        ("cancellation", cancellation::table),
        #[cfg(feature = "provers")]
        ("reading", reading::table),
    ];
    for &(name, print) in tables {
        if arguments.len() == 1 || arguments.iter().any(|argument| argument == name) {
            print();
        }
    }
}
