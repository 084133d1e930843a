//! Rewrites a term with counters from the inside out, until it holds what is wanted.

use nestrel_proof::term::Term;
use nestrel_proof::{Attempt, Halt, accepted};

use crate::ptrs::kernel::families::layers::{Affine, Layers};
use crate::ptrs::kernel::families::tree::{Lemma, Node, Occurrence};
use crate::ptrs::kernel::walks::Move;

const MAX_TERM_SIZE: usize = 300;
/// A step uses up one unit, and one with a coin uses [`COIN_FUEL`].
const FUEL: usize = 30;
const COIN_FUEL: usize = 12;

/// The occurrences that make a term a leaf, or `None` if it should be rewritten further.
pub(super) type Target<'a> = &'a dyn Fn(&Term) -> Attempt<Vec<Occurrence>>;

pub(super) struct Evaluator<'a> {
    pub(super) layers: &'a Layers<'a>,
    pub(super) lemmas: Vec<Lemma>,
    /// Whether the last lemma is the hypothesis of an induction.
    pub(super) has_hypothesis: bool,
}

impl Evaluator<'_> {
    /// Reads the counts off a term that has the pattern's shape.
    fn read_counts(&self, pattern: &Term, term: &Term, counts: &mut [Affine]) -> bool {
        let Some(number) = self.layers.layer_at(pattern) else {
            let mut pairs = pattern.arguments().iter().zip(term.arguments());
            return pattern.symbol().is_none()
                || (pattern.head() == term.head()
                    && pairs.all(|(pattern, term)| self.read_counts(pattern, term, counts)));
        };
        let (layer, mut core, mut count) = (&self.layers.layers[number], term.clone(), Affine::ZERO);
        while let Some(inner) = layer.inside(&core) {
            (core, count.offset) = (inner, count.offset + 1);
        }
        while core.head() == pattern.head() {
            (core, count.factor) = (core.arguments()[0].clone(), count.factor + 1);
        }
        counts[layer.counter] = count;
        self.read_counts(&pattern.arguments()[0], &core, counts)
    }

    fn occurrence(&self, term: &Term, position: &[usize], pattern: &Term, of: usize) -> Attempt<Occurrence> {
        let mut counts = self.layers.with_first(Affine::shift(0));
        self.layers.effort.spend(2)?;
        if !self.read_counts(pattern, term.at(position).expect("the position exists"), &mut counts) {
            return Ok(None);
        }
        let matcher = accepted(self.layers.matcher(term, position, pattern, &counts))?;
        Ok(matcher.map(|_| Occurrence { position: position.to_vec(), of, counts }))
    }

    /// The outermost occurrences that keep all counters, and have at least this offset.
    pub(super) fn occurrences(
        &self,
        term: &Term,
        pattern: &Term,
        of: usize,
        least: usize,
    ) -> Attempt<Vec<Occurrence>> {
        let mut found = Vec::<Occurrence>::new();
        for (position, _) in term.positions() {
            if found.last().is_none_or(|last| !position.starts_with(&last.position)) {
                let is_high =
                    |at: &Occurrence| at.counts.iter().all(|count| count.factor > 0 && count.offset >= least);
                found.extend(self.occurrence(term, &position, pattern, of)?.filter(is_high));
            }
        }
        Ok((!found.is_empty()).then_some(found))
    }

    /// The steps by rules at a position, each with its results.
    fn steps_at(&self, term: &Term, position: &[usize]) -> Result<Vec<(Move, Vec<Term>)>, Halt> {
        let (redex, mut steps) = (term.at(position).expect("the position exists"), Vec::new());
        self.layers.effort.spend(2)?;
        for rule in redex.symbol().into_iter().flat_map(|_| self.layers.setting.left_sides.candidates(redex))
        {
            let step = Move { position: position.to_vec(), rule };
            steps.extend(accepted(self.layers.step(term, &step))?.map(|results| (step, results)));
        }
        Ok(steps)
    }

    /// All steps by rules, inner ones first. Those in the lowered term count only if there are no others.
    pub(super) fn steps(&self, term: &Term) -> Result<Vec<(Node, Vec<Term>)>, Halt> {
        let steps = self.steps_in(term, Node::Step)?;
        if steps.is_empty()
            && let Some(lowered) = accepted(self.layers.lowered(term))?.filter(|low| low != term)
        {
            return self.steps_in(&lowered, Node::LowStep);
        }
        Ok(steps)
    }

    fn steps_in(&self, term: &Term, node: fn(Move) -> Node) -> Result<Vec<(Node, Vec<Term>)>, Halt> {
        let mut steps = Vec::new();
        for position in inside_out(term) {
            steps.extend(
                self.steps_at(term, &position)?.into_iter().map(|(step, results)| (node(step), results)),
            );
        }
        Ok(steps)
    }

    /// An innermost use of a lemma or, failing that at its position, a step.
    fn next(&self, term: &Term) -> Attempt<(Node, Vec<Term>)> {
        for position in inside_out(term) {
            for (of, lemma) in self.lemmas.iter().enumerate() {
                let is_hypothesis = self.has_hypothesis && of + 1 == self.lemmas.len();
                if let Some(at) = self.occurrence(term, &position, &lemma.lhs, of)?
                    && (!is_hypothesis || at.counts == self.layers.with_first(Affine::shift(0)))
                    && let Some(result) = accepted(self.layers.rewrite(term, lemma, &at))?
                    && result != *term
                {
                    return Ok(Some((Node::Lemma(at), vec![result])));
                }
            }
            if let Some((step, results)) = self.steps_at(term, &position)?.into_iter().next() {
                return Ok(Some((Node::Step(step), results)));
            }
        }
        Ok(self.steps(term)?.into_iter().next())
    }

    /// The normal form, if a few steps without a coin reach it.
    pub(super) fn value(&self, mut term: Term) -> Attempt<Term> {
        for _ in 0..FUEL {
            match self.next(&term)? {
                None => return Ok(Some(term)),
                Some((_, results)) if results.len() == 1 && results[0].size() <= MAX_TERM_SIZE => {
                    term = results[0].clone()
                }
                Some(_) => break,
            }
        }
        Ok(None)
    }

    /// A tree in which some leaf meets the target.
    pub(super) fn tree(&self, term: &Term, target: Target) -> Attempt<Vec<Node>> {
        self.tree_within(term, target, FUEL)
    }

    fn tree_within(&self, term: &Term, target: Target, fuel: usize) -> Attempt<Vec<Node>> {
        if term.size() > MAX_TERM_SIZE {
            return Ok(None);
        }
        if let Some(occurrences) = target(term)? {
            return Ok(Some(vec![Node::Leaf(occurrences)]));
        }
        let Some((node, results)) = self.next(term)? else { return Ok(None) };
        let Some(fuel) = fuel.checked_sub(if results.len() > 1 { COIN_FUEL } else { 1 }) else {
            return Ok(None);
        };
        let children = results.iter().map(|result| self.tree_within(result, target, fuel));
        Ok(joined(node, children.collect::<Result<_, _>>()?))
    }
}

/// The tree of a node with these children, if one of them is of use. The others become empty leaves.
pub(super) fn joined(node: Node, children: Vec<Option<Vec<Node>>>) -> Option<Vec<Node>> {
    children.iter().any(Option::is_some).then(|| {
        let below =
            children.into_iter().flat_map(|child| child.unwrap_or_else(|| vec![Node::Leaf(Vec::new())]));
        [node].into_iter().chain(below).collect()
    })
}

/// Each position after those below it.
fn inside_out(term: &Term) -> impl Iterator<Item = Vec<usize>> {
    Vec::from_iter(term.positions().map(|(position, _)| position)).into_iter().rev()
}
