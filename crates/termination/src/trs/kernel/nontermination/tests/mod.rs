//! Accepted disproofs, beside near misses.

mod encoded;
mod loops;
mod patterns;
mod powers;
mod recurrent_pairs;

use fastrand::Rng;
use nestrel_proof::Halt;
use nestrel_proof::term::{Signature, Term, Variable};

use crate::trs::testing::{is_refusal_for, symbol};

/// An empty reason means that the step is accepted.
#[track_caller]
fn expect<T>(result: Result<T, Halt>, reason: &str, case: &str) {
    let result = result.map(drop);
    let is_expected = match &result {
        Ok(()) => reason.is_empty(),
        Err(Halt::Refused(given)) => !reason.is_empty() && is_refusal_for(given, reason),
        Err(_) => false,
    };
    assert!(is_expected, "{case}: {result:?} instead of `{reason}`");
}

/// Over `x`, `y` and the symbols that are named.
fn random_term(signature: &Signature, names: &[&str], depth: usize, random: &mut Rng) -> Term {
    if depth == 0 || random.u8(..5) == 0 {
        return Term::variable(Variable(random.u32(..2)));
    }
    let root = symbol(signature, names[random.usize(..names.len())]);
    Term::apply(root, (0..signature.arity(root)).map(|_| random_term(signature, names, depth - 1, random)))
}
