//! Lemmas about helper functions: guessed from their values for 0 and 1, and proved by induction.

use nestrel_proof::term::Term;
use nestrel_proof::{Attempt, Halt, accepted};

use super::evaluation::Evaluator;
use crate::ptrs::kernel::families::Family;
use crate::ptrs::kernel::families::layers::Affine;
use crate::ptrs::kernel::families::tree::{Lemma, Node};

const MAX_FACTOR: usize = 8;
const MAX_LEMMAS: usize = 32;

impl Evaluator<'_> {
    /// Adds a lemma for each of these left sides that it can. One may need others, so it goes on while any succeeds.
    pub(super) fn learn(&mut self, mut wanted: Vec<Term>) -> Result<(), Halt> {
        loop {
            let (known, mut open) = (self.lemmas.len(), Vec::new());
            for lhs in wanted {
                if self.lemmas.len() < MAX_LEMMAS && !self.learn_one(&lhs)? {
                    open.push(lhs);
                }
            }
            if self.lemmas.len() == known {
                return Ok(());
            }
            wanted = open;
        }
    }

    fn learn_one(&mut self, lhs: &Term) -> Result<bool, Halt> {
        let Some(rhs) = self.guess(lhs)? else { return Ok(false) };
        let Some(base) = self.case(lhs, &rhs, Affine::ZERO)? else { return Ok(false) };
        self.lemmas.push(Lemma { lhs: lhs.clone(), rhs: rhs.clone(), cases: [base, Vec::new()] });
        self.has_hypothesis = true;
        let step = self.case(lhs, &rhs, Affine::shift(1))?;
        self.has_hypothesis = false;
        self.lemmas.last_mut().expect("it was just added").cases[1] = step.unwrap_or_default();
        let is_proved = accepted(self.layers.prove(&self.lemmas))?.is_some();
        self.lemmas.truncate(self.lemmas.len() - usize::from(!is_proved));
        Ok(is_proved)
    }

    fn at(&self, term: &Term, count: Affine) -> Attempt<Term> {
        accepted(self.layers.instance(term, &self.layers.with_first(count)))
    }

    /// The value for 0, with powers at the place where the value for 1 has more layers.
    fn guess(&self, lhs: &Term) -> Attempt<Term> {
        let value =
            |offset| self.at(lhs, Affine { factor: 0, offset })?.map_or(Ok(None), |term| self.value(term));
        let (Some(first), Some(second)) = (value(0)?, value(1)?) else { return Ok(None) };
        for (position, part) in first.positions() {
            let (mut literal, mut powers) = (part.clone(), part.clone());
            for _ in 0..=MAX_FACTOR {
                self.layers.effort.spend(4 + position.len())?;
                if first.replace(&position, literal.clone()).as_ref() == Some(&second) {
                    return Ok(first.replace(&position, powers));
                }
                (literal, powers) = (self.layers.layers[0].around(&literal), self.layers.power(0, powers));
            }
        }
        Ok(None)
    }

    fn case(&self, lhs: &Term, rhs: &Term, count: Affine) -> Attempt<Vec<Node>> {
        let (Some(root), Some(end)) = (self.at(lhs, count)?, self.at(rhs, count)?) else { return Ok(None) };
        self.tree(&root, &|term| Ok((*term == end).then(Vec::new)))
    }
}

/// Drops the lemmas that no scheme needs.
pub(super) fn prune(family: &mut Family) {
    for number in (0..family.lemmas.len()).rev() {
        let later = family.lemmas[number + 1..].iter_mut().flat_map(|lemma| &mut lemma.cases);
        let nodes = later.chain(family.schemes.iter_mut().map(|scheme| &mut scheme.tree)).flatten();
        let uses: Vec<_> = nodes
            .filter_map(|node| if let Node::Lemma(at) = node { Some(&mut at.of) } else { None })
            .collect();
        if uses.iter().all(|of| **of != number) {
            uses.into_iter().filter(|of| **of > number).for_each(|of| *of -= 1);
            family.lemmas.remove(number);
        }
    }
}
