//! Disproofs by a family of terms, in which counters say how often a context is repeated.
//!
//! A *scheme* is such a term with a tree of steps, which holds for all values of the counters from some value on and
//! can be replayed in any context. The leaves of the first scheme, the *round*, hold members of its family again. So
//! the counters take a random walk, or they grow until a second scheme, the *cost*, spends them.

pub(crate) mod layers;
pub(crate) mod tree;

use layers::{Affine, Layer, Layers};
use nestrel_proof::term::{Signature, Term};
use nestrel_proof::{Effort, Halt, require, require_room};
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};
use serde::{Deserialize, Serialize};
use tree::{Lemma, Node, Occurrence, Visit};

use super::Claim;
use super::walks::Setting;
use crate::trs::ProblemData;

/// The indices of the schemes.
pub(crate) const ROUND: usize = 0;
pub(crate) const COST: usize = 1;
const MAX_LEMMAS: usize = 64;
const MAX_BITS: u64 = 1 << 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Family {
    pub(crate) layers: Vec<Layer>,
    pub(crate) lemmas: Vec<Lemma>,
    /// The round, and perhaps the cost.
    pub(crate) schemes: Vec<Scheme>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scheme {
    pub(crate) term: Term,
    /// The root of the tree has this added to each counter.
    pub(crate) start: usize,
    pub(crate) tree: Vec<Node>,
}

impl From<Family> for super::Step {
    fn from(family: Family) -> Self {
        Self::Family(family)
    }
}

pub struct ReplayedFamily {
    /// With the atom and the powers.
    pub(crate) signature: Signature,
    pub(crate) lemmas: Vec<[Vec<Visit>; 2]>,
    pub(crate) schemes: Vec<Vec<Visit>>,
    pub(crate) reason: Reason,
    /// An ordinary term from which the property fails.
    pub(crate) start: Term,
    /// Whether the steps had to be innermost. They need not be where the strategies agree.
    pub(crate) is_innermost: bool,
}

pub(crate) enum Reason {
    /// The expected change of each counter in a round.
    Drifts(Vec<BigRational>),
    /// With the probability `chance` a round leads to the count `next`. A step of the cost leaves this expected number
    /// of `copies`.
    Growth { chance: BigRational, next: Affine, copies: BigRational },
}

pub(crate) fn check(problem: &ProblemData, family: &Family, effort: &Effort) -> Result<ReplayedFamily, Halt> {
    let setting = Setting::of(problem, effort)?;
    let layers = Layers::new(&setting, &family.layers, effort)?;
    require_room!(family.lemmas.len() <= MAX_LEMMAS, "there are too many lemmas");
    let lemmas = (1..=family.lemmas.len()).map(|count| layers.prove(&family.lemmas[..count]));
    let lemmas = lemmas.collect::<Result<_, _>>()?;
    require!(matches!(family.schemes.len(), 1 | 2), "there must be a round, and at most one cost");
    let fits = |scheme: &Scheme| layers.signature.admits(&scheme.term);
    require!(family.schemes.iter().all(fits), "a scheme does not fit the signature");
    let schemes = family.schemes.iter().map(|scheme| replay(&layers, family, scheme));
    let schemes = schemes.collect::<Result<Vec<_>, _>>()?;
    let round = &family.schemes[ROUND];
    let reason = match family.schemes.get(COST) {
        None => walk(&layers, round.start, &schemes[ROUND])?,
        Some(cost) => growth(&layers, round.start, &schemes[ROUND], copies(cost.start, &schemes[COST])?)?,
    };
    // This value is above the fixed point of any growth, and high enough for the round.
    let start = layers.ordinary(&round.term, 2 * round.start + 1)?;
    require!(!setting.system.is_basic || setting.is_basic(&start), "the start term is not basic");
    let is_innermost = setting.is_innermost;
    Ok(ReplayedFamily { signature: layers.signature, lemmas, schemes, reason, start, is_innermost })
}

fn replay(layers: &Layers, family: &Family, scheme: &Scheme) -> Result<Vec<Visit>, Halt> {
    // Each replay must cost a step, and a lemma may take none.
    require!(matches!(scheme.tree.first(), Some(Node::Step(_) | Node::LowStep(_))), "a tree takes no step");
    let root = layers.instance(&scheme.term, &vec![Affine::shift(scheme.start); layers.counters])?;
    let (visits, mut total) = (layers.replay(root, &scheme.tree, &family.lemmas)?, 0);
    for (leaf, occurrences) in leaves(&visits) {
        total += leaf.chance.denom().bits();
        require_room!(total <= MAX_BITS, "the probabilities are too long");
        layers.effort.spend(total as usize)?;
        for (place, Occurrence { position, of, counts }) in occurrences.iter().enumerate() {
            let scheme = family.schemes.get(*of).ok_or_else(|| Halt::invalid("a scheme does not exist"))?;
            layers.matcher(&leaf.term, position, &scheme.term, counts)?;
            layers.effort.spend(place * (1 + position.len()))?;
            // A replay in one occurrence must leave the others alone.
            let meets =
                |other: &Occurrence| position.iter().zip(&other.position).all(|(own, other)| own == other);
            require!(!occurrences[..place].iter().any(meets), "two occurrences are not parallel");
        }
    }
    Ok(visits)
}

fn leaves(visits: &[Visit]) -> impl Iterator<Item = (&Visit, &[Occurrence])> {
    visits.iter().filter_map(|visit| match &visit.node {
        Node::Leaf(occurrences) => Some((visit, &occurrences[..])),
        _ => None,
    })
}

/// The rounds go on until some counter is below `start`. Let `x` be a counter minus `start`, plus 1. Give it the factor
/// `x` if it has no drift, and otherwise `1 - r^x`, with `r < 1` so near 1 that the factor's expectation does not fall.
/// Only one counter moves at a time, so the product of the factors is a submartingale. It is positive at first, and at
/// most 0 when the rounds end. If all drifts are positive it is bounded, so the rounds may never end.
///
/// Otherwise suppose that the expected number of rounds is finite. By Wald's identity and Doob's inequality, the
/// greatest value of a counter without drift is square-integrable. So the product of two is integrable, and by
/// dominated convergence the submartingale's expectation is positive at the end too, which is absurd.
fn walk(layers: &Layers, start: usize, round: &[Visit]) -> Result<Reason, Halt> {
    let mut drifts = vec![BigRational::zero(); layers.counters];
    for (leaf, occurrences) in leaves(round) {
        // The walk has no value for a leaf at which it ends.
        let [Occurrence { counts, .. }] = occurrences else {
            return Err(Halt::invalid("a leaf has not exactly one occurrence"));
        };
        require!(counts.iter().all(|count| count.factor == 1), "a counter of a walk is multiplied");
        // Counters that move together may be each other's mirror image, and then one soon runs out.
        require!(
            counts.iter().filter(|count| count.offset != start).count() <= 1,
            "two counters move at once"
        );
        for (drift, count) in drifts.iter_mut().zip(counts) {
            *drift += &leaf.chance * (number(count.offset) - number(start));
        }
    }
    require!(!drifts.iter().any(Signed::is_negative), "a counter drifts downwards");
    // A fair walk ends almost surely, and the first of three does so in finite expected time.
    let most = if layers.setting.system.claim == Claim::Bounded { 2 } else { 0 };
    require!(
        drifts.iter().filter(|drift| drift.is_zero()).count() <= most,
        "more counters lack a drift than the claim allows"
    );
    Ok(Reason::Drifts(drifts))
}

/// The expected number `d` of occurrences that the cost leaves. Each has lost at most 1 of its counter, so from a
/// counter that is `j` above `start` the expected number of steps is at least `1 + d + ... + d^j`.
fn copies(start: usize, cost: &[Visit]) -> Result<BigRational, Halt> {
    let mut copies = BigRational::zero();
    for (leaf, occurrences) in leaves(cost) {
        let goes_on =
            |at: &Occurrence| at.of == COST && at.counts[0].factor >= 1 && at.counts[0].offset + 1 >= start;
        require!(occurrences.iter().all(goes_on), "the cost may lose more than 1 of its counter");
        copies += &leaf.chance * number(occurrences.len());
    }
    require!(copies >= BigRational::one(), "the cost may die out");
    Ok(copies)
}

/// With probability `p^i` times a constant, `i` rounds go on and the next one ends in the cost. These events exclude
/// each other. If the cost after `i` rounds is at least a constant times `p^-i`, each adds a fixed amount to the
/// expected number of steps, which is then infinite.
fn growth(layers: &Layers, start: usize, round: &[Visit], copies: BigRational) -> Result<Reason, Halt> {
    require!(layers.setting.system.claim == Claim::Bounded, "a cost does not refute AST");
    require!(layers.counters == 1, "a cost needs a single counter");
    let (mut chance, mut next, mut pays) = (BigRational::zero(), None, false);
    for (leaf, occurrences) in leaves(round) {
        match occurrences {
            [] => {}
            [Occurrence { of: ROUND, counts, .. }] => {
                require!(*next.get_or_insert(counts[0]) == counts[0], "the rounds grow in different ways");
                chance += &leaf.chance;
            }
            // The cost must get at least the counter, less a constant.
            [Occurrence { counts, .. }] => pays |= counts[0].factor >= 1,
            _ => return Err(Halt::invalid("a leaf of the round has several occurrences")),
        }
    }
    require!(pays, "no leaf passes the counter to the cost");
    let next = next.ok_or_else(|| Halt::invalid("no leaf starts another round"))?;
    let outgrows = match next.factor {
        0 => false,
        // The counter rises by a constant, and each unit multiplies the cost.
        1 => {
            let rise = next.offset.saturating_sub(start);
            layers.effort.spend(rise * copies.numer().bits() as usize)?;
            require_room!(rise as u64 * copies.numer().bits() <= MAX_BITS, "the growth is too long");
            rise > 0 && &chance * copies.pow(rise as i32) >= BigRational::one()
        }
        // The counter is multiplied, and the cost is exponential in it or at least proportional.
        factor => !copies.is_one() || &chance * number(factor) >= BigRational::one(),
    };
    require!(outgrows, "the cost grows too slowly");
    Ok(Reason::Growth { chance, next, copies })
}

fn number(value: usize) -> BigRational {
    BigRational::from_integer(value.into())
}
