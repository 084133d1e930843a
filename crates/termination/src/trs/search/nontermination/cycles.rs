//! Cycles of a string system whose rules keep the length, by a search through all words, shortest first.
//!
//! It is Gabow's search for strongly connected components, which stops once one of them has a strict step.

use std::collections::VecDeque;

use foldhash::HashMap;
use nestrel_proof::{Attempt, Effort, Halt};
use smallvec::SmallVec;

use super::witness;
use super::words::Words;
use crate::trs::ProblemData;
use crate::trs::kernel::nontermination::Loop;

const MAX_WORDS: usize = 1 << 25;
const UNSEEN: u32 = 0;
const FINISHED: u32 = u32::MAX;

/// A word is the number that has its letters as digits, the first being the least.
#[derive(Clone, Copy)]
struct Edge {
    from: u32,
    to: u32,
    rule: u32,
    offset: u8,
}

/// The words of one length, and the steps between them.
struct Graph<'a> {
    words: &'a Words,
    /// The value of a digit in each place.
    places: Vec<u32>,
    effort: &'a Effort<'a>,
}

pub(super) fn find_loop(words: &Words, problem: &ProblemData, effort: &Effort) -> Attempt<Loop> {
    let radix = words.letter_count();
    if radix < 2 || words.rules.iter().any(|rule| rule.lhs.len() != rule.rhs.len()) {
        return Ok(None);
    }
    let (mut graph, mut count) = (Graph { words, places: Vec::new(), effort }, 1);
    while count * radix <= MAX_WORDS {
        graph.places.push(count as u32);
        count *= radix;
        if let Some(edge) = graph.strict_edge_on_cycle(count)? {
            let cycle = [edge].into_iter().chain(graph.path(edge.to, edge.from)?);
            let found =
                words.spell(&graph.letters(edge.from), cycle.map(|edge| (edge.rule, edge.offset.into())));
            return witness::complete(problem, found, effort);
        }
    }
    Ok(None)
}

impl Graph<'_> {
    fn letters(&self, mut word: u32) -> SmallVec<[u8; 32]> {
        let radix = self.words.letter_count() as u32;
        let digit = |_| {
            let digit = word % radix;
            word /= radix;
            digit as u8
        };
        self.places.iter().map(digit).collect()
    }

    fn add_edges(&self, from: u32, edges: &mut Vec<Edge>) -> Result<(), Halt> {
        let (letters, mut tried) = (self.letters(from), 0);
        for (offset, &letter) in letters.iter().enumerate() {
            let value = |side: &[u8]| -> u32 {
                side.iter().zip(&self.places[offset..]).map(|(&digit, place)| u32::from(digit) * place).sum()
            };
            for &rule in self.words.starting_with(letter) {
                let (sides, rest) = (&self.words.rules[rule as usize], &letters[offset..]);
                tried += 1;
                if sides.lhs.len() <= rest.len()
                    && sides.lhs.iter().zip(rest).all(|(wanted, letter)| wanted == letter)
                {
                    let to = from - value(&sides.lhs) + value(&sides.rhs);
                    edges.push(Edge { from, to, rule, offset: offset as u8 });
                }
            }
        }
        self.effort.spend(1 + tried / 12)
    }

    fn strict_edge_on_cycle(&self, count: usize) -> Attempt<Edge> {
        self.effort.spend(count / 16)?;
        self.effort.reserve(count * size_of::<u32>())?;
        // For a word whose component is not finished, its place in `unfinished`, from 1 on.
        let mut numbers = vec![UNSEEN; count];
        let (mut unfinished, mut edges) = (Vec::new(), Vec::new());
        // The words from the root to the current one, each with the count of the edges that were waiting before it.
        let mut path = Vec::new();
        // The first word of each unfinished component, and the edge that has led to it.
        let mut roots: Vec<(u32, Option<Edge>)> = Vec::new();
        let is_strict = |edge: &Edge| !self.words.rules[edge.rule as usize].is_weak;
        for root in 0..count as u32 {
            let mut next = (numbers[root as usize] == UNSEEN).then_some((root, None));
            loop {
                if let Some((word, edge)) = next.take() {
                    unfinished.push(word);
                    numbers[word as usize] = unfinished.len() as u32;
                    roots.push((unfinished.len() as u32, edge));
                    path.push((word, edges.len()));
                    self.add_edges(word, &mut edges)?;
                }
                let Some(&(word, waiting)) = path.last() else { break };
                if edges.len() == waiting {
                    path.pop();
                    if let Some((first, _)) = roots.pop_if(|(first, _)| *first == numbers[word as usize]) {
                        unfinished
                            .drain(first as usize - 1..)
                            .for_each(|word| numbers[word as usize] = FINISHED);
                    }
                    continue;
                }
                let edge = edges.pop().expect("one is waiting");
                match numbers[edge.to as usize] {
                    UNSEEN => next = Some((edge.to, Some(edge))),
                    FINISHED => {}
                    number => {
                        let joined = std::iter::from_fn(|| roots.pop_if(|(first, _)| *first > number)?.1);
                        if let Some(strict) = joined.chain([edge]).find(is_strict) {
                            return Ok(Some(strict));
                        }
                    }
                }
            }
        }
        Ok(None)
    }

    /// A shortest one, where there is one.
    fn path(&self, from: u32, to: u32) -> Result<Vec<Edge>, Halt> {
        let (mut arrivals, mut waiting) = (HashMap::from_iter([(from, None)]), VecDeque::from([from]));
        let mut edges = Vec::new();
        while !arrivals.contains_key(&to) {
            self.add_edges(waiting.pop_front().expect("there is a path"), &mut edges)?;
            for edge in edges.drain(..) {
                arrivals.entry(edge.to).or_insert_with(|| {
                    waiting.push_back(edge.to);
                    Some(edge)
                });
            }
        }
        let mut path = Vec::from_iter(std::iter::successors(arrivals[&to], |edge| arrivals[&edge.from]));
        path.reverse();
        Ok(path)
    }
}
