//! The automata engine, through its public interface.

mod alphabets;
mod buchi;
mod buchi_inclusion;
mod building;
mod classes;
mod crowds;
mod emptiness;
mod flat;
mod inclusion;
mod incremental;
mod loops;
mod membership;
mod operators;
mod origins;
mod providers;
mod pruning;
mod quotients;
mod regions;
mod regular;
mod scale;
mod stopping;
mod threads;
mod traps;
mod user;
mod validation;

use nestrel::{ErrorKind, Result};

/// Asserts that an operation failed with `kind` and a message that has `cause` in it.
#[track_caller]
fn assert_fails<T>(result: Result<T>, kind: ErrorKind, cause: &str) {
    let Err(error) = result else { panic!("expected {kind:?}, but the operation succeeded") };
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.message().contains(cause), "`{error}` does not mention `{cause}`");
}

/// Counts the answers that a property test meets, and fails at its end unless both were common.
#[derive(Default)]
struct BothAnswers([usize; 2]);

impl BothAnswers {
    fn saw(&mut self, answer: bool) -> bool {
        self.0[usize::from(answer)] += 1;
        answer
    }
}

impl Drop for BothAnswers {
    fn drop(&mut self) {
        let [no, yes] = self.0;
        let is_balanced = 30 * no.min(yes) > no + yes;
        assert!(is_balanced || std::thread::panicking(), "the cases are lopsided: {yes} yes, {no} no");
    }
}
