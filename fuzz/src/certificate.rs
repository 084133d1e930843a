//! The certificate checker, with the kernels of all provers.

use nestrel::certificate::{self, Judgement};
use nestrel::proof::Verdict;

use crate::input::is_one_in;
use crate::proofs;
use crate::reading::{NAME, assert_placed, context};

/// A confirmed certificate gives a sound outcome, which no search contradicts.
pub fn check(text: &[u8]) {
    match certificate::check(text, NAME, &context(500)) {
        Err(error) => assert_placed(&error, &[(NAME, text)]),
        Ok(Judgement::Rejected(reason)) => assert!(!reason.is_empty()),
        Ok(Judgement::Confirmed(subject, outcome)) => {
            assert_ne!(outcome.verdict(), Verdict::Maybe);
            proofs::check_outcome(&subject, &outcome);
            if is_one_in(8, text)
                && let Some(found) = proofs::search(&subject)
            {
                assert!([Verdict::Maybe, outcome.verdict()].contains(&found.verdict()), "both YES and NO");
            }
        }
    }
}
