//! What the kernel works out in checking a step, beyond its subgoals.

use nestrel_proof::term::Term;

use super::nontermination::loops::ReplayedLoop;
use super::nontermination::recurrent_pairs::ReplayedPair;
use super::nontermination::recursion::ReplayedRecursion;
use super::orders::Orientation;
use super::pairs::increase::Bounds;
use super::pairs::size_change::SizeChange;
use super::pairs::sizes::Ranked;
use super::pairs::transform::Replacement;
use super::strings::match_bounds::Automaton;
use super::strings::tiling::{TileAlphabet, Tiled};
use super::transformations::labelling::Label;
use super::transformations::lifting::Occurrences;

pub enum Evidence {
    /// The goal, the step and the subgoals say it all.
    None,
    /// The sorted edges of a dependency graph that is small enough to draw.
    Edges(Vec<(usize, usize)>),
    /// The graph of each pair.
    SizeChanges(Vec<SizeChange>),
    Ranked(Ranked),
    Bounds(Bounds),
    /// For each changed pair.
    Replacements(Vec<Replacement>),
    Orientation(Orientation),
    /// By labelled symbol.
    Labels(Vec<Label>),
    Occurrences(Occurrences),
    Automaton(Automaton),
    Tiles(TileAlphabet),
    TiledRules(Box<Tiled>),
    /// The patterns that each value of the outermost labelling stands for.
    Values(Vec<Vec<Term>>),
    Loop(ReplayedLoop),
    /// For each lemma of a pattern, the term at which its induction step ends.
    LemmaEnds(Vec<Term>),
    Recursion(ReplayedRecursion),
    RecurrentPair(ReplayedPair),
}
