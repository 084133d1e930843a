//! The programs of `traps.txt`, which `scripts/compare-prolog` also runs in SWI-Prolog.

use nestrel::proof::Verdict::{Maybe, No, Yes};

use crate::logic::support::{decided, prove_within, read};
use crate::proving::answers::text;

const PROVERS: [&str; 4] = ["graph", "modes", "finite-tree", "specialise"];
const BRIEF_WORK: u64 = 150_000;

fn traps(truths: [&str; 2]) -> Vec<(bool, nestrel::logic::Problem, &'static str)> {
    let lines = include_str!("traps.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('%'));
    let parts = lines.map(|line| (Vec::from_iter(line.splitn(3, " | ").map(str::trim)), line));
    let chosen = parts.filter(|(parts, _)| truths.contains(&parts[0]));
    chosen.map(|(parts, line)| (parts[0] == truths[0], read(parts[1], parts[2]), line)).collect()
}

// Each half of the portfolio also runs alone, since a quick answer of one would hide a false one of the other.

#[test]
fn a_program_that_ends_is_not_refuted() {
    for (is_provable, problem, line) in traps(["YES", "ends"]) {
        assert_eq!(prove_within(&problem, &PROVERS, BRIEF_WORK).verdict(), Maybe, "{line}");
        if is_provable {
            assert_eq!(prove_within(&problem, &["loops"], 20_000_000).verdict(), Yes, "{line}");
        }
    }
}

#[test]
fn a_program_that_loops_is_not_proved() {
    for (is_refutable, problem, line) in traps(["NO", "loops"]) {
        let without = ["loops", "finite-tree", "rewriting"];
        assert_eq!(prove_within(&problem, &without, BRIEF_WORK).verdict(), Maybe, "{line}");
        if is_refutable {
            assert_eq!(prove_within(&problem, &PROVERS, 20_000_000).verdict(), No, "{line}");
        }
    }
}

#[test]
fn the_claim_states_what_it_assumes_of_numbers() {
    let claim = |clauses| text(&decided(&read("p(i)", clauses), &[], Yes));
    assert!(claim("p(N) :- N > 0, M is N - 1, p(M).").contains("unbounded integers"));
    assert!(!claim("p(s(N)) :- !, p(N).").contains("unbounded integers"));
}
