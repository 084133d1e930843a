//! Trees of steps on terms with counters, and the lemmas that they prove by induction and use.

use nestrel_proof::term::Term;
use nestrel_proof::{Halt, require, require_room};
use num_rational::BigRational;
use num_traits::One;
use serde::{Deserialize, Serialize};

use super::layers::{Affine, Layers, within_limits};
use crate::ptrs::kernel::walks::Move;

const MAX_NODES: usize = 1 << 12;
/// Of all its terms together.
const MAX_TREE_SIZE: usize = 1 << 20;
const MAX_BITS: u64 = 1 << 12;

/// A tree is a list of these in preorder.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Node {
    /// It has a child for each branch.
    Step(Move),
    /// A step in the [lowered](Layers::lowered) term.
    LowStep(Move),
    Lemma(Occurrence),
    Leaf(Vec<Occurrence>),
}

/// An instance of a lemma's left side, or in a leaf of a scheme's term.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Occurrence {
    pub(crate) position: Vec<usize>,
    /// The index of the lemma or scheme.
    pub(crate) of: usize,
    /// For each counter.
    pub(crate) counts: Vec<Affine>,
}

/// The left side surely rewrites to the right, for all values of the counters and variables. The proof is by induction
/// on the first counter, and may use earlier lemmas.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lemma {
    pub(crate) lhs: Term,
    pub(crate) rhs: Term,
    /// For 0, and for the counter plus 1.
    pub(crate) cases: [Vec<Node>; 2],
}

pub(crate) struct Visit {
    pub(crate) depth: usize,
    pub(crate) chance: BigRational,
    /// Lowered if the node is a step in the lowered term.
    pub(crate) term: Term,
    pub(crate) node: Node,
}

impl Layers<'_> {
    /// The counts that change only the first counter.
    pub(crate) fn with_first(&self, first: Affine) -> Vec<Affine> {
        (0..self.counters).map(|counter| if counter == 0 { first } else { Affine::shift(0) }).collect()
    }

    pub(crate) fn rewrite(&self, term: &Term, lemma: &Lemma, at: &Occurrence) -> Result<Term, Halt> {
        let matcher = self.matcher(term, &at.position, &lemma.lhs, &at.counts)?;
        let result = term.replace(&at.position, matcher.apply(&self.instance(&lemma.rhs, &at.counts)?));
        self.raised(&within_limits(result.expect("the position exists"))?)
    }

    pub(super) fn replay(&self, root: Term, tree: &[Node], lemmas: &[Lemma]) -> Result<Vec<Visit>, Halt> {
        require_room!(tree.len() <= MAX_NODES, "a tree is too large");
        let (mut open, mut visits, mut size) = (vec![(0, BigRational::one(), root)], Vec::new(), 0);
        for node in tree {
            let (depth, chance, mut term) =
                open.pop().ok_or_else(|| Halt::invalid("a node has no parent"))?;
            if matches!(node, Node::LowStep(_)) {
                term = self.lowered(&term)?;
            }
            size += term.size();
            require_room!(size <= MAX_TREE_SIZE && chance.denom().bits() <= MAX_BITS, "a tree is too large");
            self.effort.spend(10 + chance.denom().bits() as usize)?;
            match node {
                Node::Step(step) | Node::LowStep(step) => {
                    let results = self.step(&term, step)?;
                    let branches = self.setting.system.rules[step.rule].branches.iter().zip(results).rev();
                    open.extend(branches.map(|((share, _), result)| (depth + 1, &chance * share, result)));
                }
                Node::Lemma(at) => {
                    let lemma =
                        lemmas.get(at.of).ok_or_else(|| Halt::invalid("a lemma is not yet proved"))?;
                    open.push((depth + 1, chance.clone(), self.rewrite(&term, lemma, at)?));
                }
                Node::Leaf(_) => {}
            }
            visits.push(Visit { depth, chance, term, node: node.clone() });
            // The probabilities of the leaves must sum to 1.
            require!(visits.len() + open.len() <= tree.len(), "a tree leaves a branch out");
        }
        require!(open.is_empty(), "a tree leaves a branch out");
        Ok(visits)
    }

    /// Checks the last of the lemmas.
    pub(crate) fn prove(&self, lemmas: &[Lemma]) -> Result<[Vec<Visit>; 2], Halt> {
        let (Lemma { lhs, rhs, cases }, earlier) = lemmas.split_last().expect("there is a lemma");
        require!(
            self.signature.admits(lhs) && self.signature.admits(rhs),
            "a lemma does not fit the signature"
        );
        // The hypothesis holds only for the value before.
        let unchanged = self.with_first(Affine::shift(0));
        let is_founded = |node: &Node| !matches!(node, Node::Lemma(at) if at.of == earlier.len() && at.counts != unchanged);
        require!(cases[1].iter().all(is_founded), "the hypothesis is used for another value");
        let case = |first, tree: &[Node], lemmas| {
            let counts = self.with_first(first);
            let (visits, end) =
                (self.replay(self.instance(lhs, &counts)?, tree, lemmas)?, self.instance(rhs, &counts)?);
            let is_marked = |node: &Node| matches!(node, Node::Leaf(occurrences) if !occurrences.is_empty());
            require!(!tree.iter().any(is_marked), "a leaf of a lemma has an occurrence");
            let mut leaves = visits.iter().filter(|visit| matches!(visit.node, Node::Leaf(_)));
            require!(leaves.all(|leaf| leaf.term == end), "a lemma's tree does not end in its right side");
            Ok(visits)
        };
        Ok([case(Affine::ZERO, &cases[0], earlier)?, case(Affine::shift(1), &cases[1], lemmas)?])
    }
}
