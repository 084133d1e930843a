//! Long loops of string rewriting, from words that repeat the end of a left side.
//!
//! In such a loop a block is carried through many copies of another, so closures are far too many to reach it. Here
//! each word has one sequence, by rightmost steps.

use memchr::memmem::Finder;
use nestrel_proof::{Attempt, Effort};

use super::rightmost::Run;
use super::witness;
use super::words::{Words, root};
use crate::trs::ProblemData;
use crate::trs::kernel::nontermination::Loop;

const LONGEST_START: usize = 300;
/// A sequence has at most this many steps for each letter of its first word.
const STEPS_PER_LETTER: usize = 30;

pub(super) fn find_loop(words: &Words, problem: &ProblemData, effort: &Effort) -> Attempt<Loop> {
    for length in 2..=LONGEST_START {
        for lhs in words.rules.iter().map(|rule| &rule.lhs).filter(|lhs| lhs.len() < length) {
            effort.spend(1 + lhs.len() / 8)?;
            let added = length - lhs.len();
            for suffix in (0..lhs.len()).map(|from| &lhs[from..]) {
                if added.is_multiple_of(suffix.len()) && root(suffix) == suffix {
                    let start = [&lhs[..], &suffix.repeat(added / suffix.len())].concat();
                    let Some(steps) = run(words, &start, effort)? else { continue };
                    return witness::complete(problem, words.spell(&start, steps), effort);
                }
            }
        }
    }
    Ok(None)
}

/// The rules and offsets of the rightmost steps from `start` to a word that holds it.
fn run(words: &Words, start: &[u8], effort: &Effort) -> Attempt<Vec<(u32, usize)>> {
    let (finder, mut run, mut counts) = (Finder::new(start), Run::new(words, start.to_vec()), false);
    effort.spend(2)?;
    while run.steps.len() < STEPS_PER_LETTER * start.len()
        && let Some((rule, offset)) = run.advance(effort)?
    {
        effort.spend(start.len() / 128)?;
        counts |= !rule.is_weak;
        let near =
            offset.saturating_sub(start.len())..run.word.len().min(offset + rule.rhs.len() + start.len());
        if counts && finder.find(&run.word[near]).is_some() {
            return Ok(Some(run.steps));
        }
    }
    Ok(None)
}
