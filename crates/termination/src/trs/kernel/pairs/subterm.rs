//! The subterm criterion.
//!
//! Choose one argument of each root of a pair. If on every pair the right choice lies in the left one, then along
//! a chain the chosen term is only rewritten or replaced by a subterm. It terminates, because the chain is minimal
//! or the term is a normal form, so the pairs with a proper subterm occur finitely often. (Hirokawa, Middeldorp,
//! Dependency Pairs Revisited, 2004.) That holds modulo axioms too, since they keep a term's size.
//!
//! Beside frozen arguments, each subterm must be active in the chosen term, unless all chosen arguments are frozen and so
//! never rewritten. From the first active chosen argument on, the chosen term then terminates. A chain that has none
//! only takes subterms. (After Alarcón, Gutiérrez, Lucas, Context-Sensitive Dependency Pairs, 2010.)

use nestrel_proof::term::{Symbol, Term};
use nestrel_proof::{Effort, Halt, require};

use super::context_sensitive::occurrences;
use crate::trs::kernel::PairProblem;

pub(crate) type Projection = std::collections::BTreeMap<Symbol, usize>;

pub(super) fn remove(
    problem: &PairProblem,
    projection: &Projection,
    effort: &Effort,
) -> Result<PairProblem, Halt> {
    // With one active argument, passing to a frozen subterm could revive a term that does not terminate.
    let is_frozen = projection.iter().all(|(&f, &index)| problem.frozen.contains(&(f, index)));
    // The chosen term must terminate, unless it is never rewritten. Then rewriting and taking subterms is well founded
    // on it.
    require!(
        is_frozen || problem.has_terminating_arguments(),
        "the chains are neither minimal nor innermost"
    );
    let mut kept = Vec::new();
    for (index, pair) in problem.pairs.iter().enumerate() {
        effort.spend(pair.size())?;
        let [Some(left), Some(right)] = pair.sides().map(|side| project(projection, side)) else {
            return Err(Halt::invalid(format!("a root of pair {index} has no chosen argument")));
        };
        // No pair may do anything to the chosen term but keep it or pass to a subterm.
        require!(
            problem.descends(left, right, is_frozen),
            "the chosen argument does not shrink or stay in pair {index}"
        );
        if left == right {
            kept.push(pair.clone());
        }
    }
    Ok(problem.with_pairs(kept))
}

pub(crate) fn project<'a>(projection: &Projection, term: &'a Term) -> Option<&'a Term> {
    term.arguments().get(*projection.get(&term.symbol()?)?)
}

impl PairProblem {
    /// Whether `right` lies in `left`, at an active position unless both are frozen as a whole.
    pub(crate) fn descends(&self, left: &Term, right: &Term, is_frozen: bool) -> bool {
        match is_frozen || self.frozen.is_empty() {
            true => left.contains(right),
            false => {
                occurrences(left, &self.frozen).any(|(subterm, is_active)| is_active && subterm == right)
            }
        }
    }

    /// Whether the active arguments of the left sides terminate in every chain that counts.
    pub(crate) fn has_terminating_arguments(&self) -> bool {
        self.is_minimal || self.is_innermost
    }
}
