//! Builds the graph: each state that a path arrives with is an instance of a node, widens one, or becomes one.

use std::collections::BTreeSet;

use foldhash::HashMap;
use nestrel_constrained::kernel::implication::Implications;
use nestrel_constrained::terms::Signature;
use nestrel_proof::math::graph;
use nestrel_proof::{Effort, Halt};

use super::machine::{Beginning, Workshop};
use super::nodes::{Key, Pattern, Scope};
use super::oracle::Oracle;
use super::plan::{Plan, Setback, Walked, refuse};
use super::state::State;
use super::subject::Subject;
use super::terms::Terms;
use super::{Strategy, exhaustion};

/// The most nodes with one key. A further state widens the last, whatever that hides.
const MAX_VARIANTS: usize = 24;
/// How often a node may be widened.
const MAX_WIDENINGS: usize = 200;
/// The most slots and facts of all nodes together.
const MAX_SIZE: usize = 4_000_000;

pub(super) struct Node {
    pub(super) key: Key,
    pub(super) pattern: Pattern,
    /// The node from which it was first reached.
    parent: Option<usize>,
    /// The nodes that its paths lead to, and whether each program moves on the way.
    edges: Vec<(usize, [bool; 2])>,
    widenings: usize,
}

pub(super) struct Walk<'a, 'w> {
    pub(super) shop: &'w mut Workshop<'a>,
    pub(super) oracle: &'w mut Oracle<'a>,
    pub(super) beginning: Beginning,
    /// Those that were reached from a node before it was widened are removed.
    pub(super) nodes: Vec<Option<Node>>,
    variants: HashMap<Key, Vec<usize>>,
    /// The nodes whose paths are still to be followed, with those first that come first in the programs.
    waiting: BTreeSet<(Vec<usize>, usize)>,
    size: usize,
}

pub(super) fn check(subject: &Subject, strategy: Strategy, effort: &Effort) -> Result<(), Halt> {
    let (plan, terms, signature) =
        (Plan::new(subject), Terms::new(subject.interface.model), Signature::default());
    let (constants, case, merged) = Default::default();
    let mut shop = Workshop { subject, strategy, plan, terms, constants, case, merged, effort };
    let mut oracle =
        Oracle::new(strategy.asks_solver.then(|| Implications::new(&signature, effort)), strategy.exhausts);
    loop {
        let lessons = shop.plan.lessons;
        let outcome = shop.begin().and_then(|beginning| {
            let (nodes, variants, waiting) = Default::default();
            let mut walk =
                Walk { shop: &mut shop, oracle: &mut oracle, beginning, nodes, variants, waiting, size: 0 };
            if strategy.exhausts { exhaustion::check(&mut walk) } else { walk.complete() }
        });
        // Terms that are spoilt may have misled the walk.
        shop.pay(1)?;
        match outcome {
            Err(Setback::Halt(halt @ (Halt::Spent | Halt::Interrupted))) => return Err(halt),
            // A walk under a plan that has changed meanwhile shows nothing.
            _ if shop.plan.lessons > lessons => {}
            Ok(()) => return Ok(()),
            Err(Setback::Halt(halt)) => return Err(halt),
            Err(Setback::Replan) => return Err(Halt::invalid("no form suits an object")),
        }
    }
}

impl Walk<'_, '_> {
    fn complete(&mut self) -> Walked<()> {
        let threads = self.beginning.threads.clone();
        self.add(Scope::Compared, State { threads, ..State::default() }, None)?;
        self.require_pointed()?;
        while let Some((_, number)) = self.waiting.pop_first() {
            let Some(node) = &mut self.nodes[number] else { continue };
            node.edges.clear();
            let (scope, state) = (node.key.scope, node.pattern.state.clone());
            self.follow(number, scope, state)?;
        }
        for side in 0..2 {
            let edges = self.nodes.iter().enumerate().flat_map(|(from, node)| {
                let edges = node.iter().flat_map(|node| &node.edges);
                edges.filter(|edge| !edge.1[side]).map(move |edge| (from, edge.0))
            });
            if !graph::cyclic_components(&graph::from_edges(self.nodes.len(), edges)).is_empty() {
                return refuse("one program may go on for ever while the other waits");
            }
        }
        Ok(())
    }

    /// Asks for the graph of two functions that are called together.
    pub(super) fn require_pair(&mut self, functions: [usize; 2]) -> Walked<()> {
        let [first, second] = [0, 1].map(|side| {
            let function = &self.shop.subject.codes[side].program.functions[functions[side]];
            (
                Vec::from_iter(function.locals[..function.parameters].iter().map(|local| local.kind)),
                function.result,
            )
        });
        if first != second {
            return refuse("two functions that are called together have different types");
        } else if !self.variants.contains_key(&Key::of(Scope::Pair(functions), &State::default())) {
            self.add(Scope::Pair(functions), State::default(), None)?;
        }
        Ok(())
    }

    /// A function whose address is taken may be called by anyone, so it must do what its partner does.
    fn require_pointed(&mut self) -> Walked<()> {
        let pointed = &self.shop.subject.codes[0].pointed;
        pointed.iter().try_for_each(|&(function, partner)| {
            partner.map_or(Ok(()), |partner| self.require_pair([function, partner]))
        })
    }

    fn node(&mut self, number: usize) -> &mut Node {
        self.nodes[number].as_mut().expect("the node has not been removed")
    }

    fn enqueue(&mut self, number: usize) {
        let (codes, mut rank) = (&self.shop.subject.codes, Vec::new());
        for (code, thread) in codes.iter().zip(&self.node(number).pattern.state.threads) {
            rank.extend(code.rank(thread));
        }
        self.waiting.insert((rank, number));
    }

    fn add(&mut self, scope: Scope, state: State, parent: Option<usize>) -> Walked<usize> {
        self.size += 8 + state.size();
        if self.size > MAX_SIZE {
            return Err(Halt::out_of_resources("the states grow too large").into());
        }
        let (key, number) = (Key::of(scope, &state), self.nodes.len());
        self.variants.entry(key.clone()).or_default().push(number);
        let pattern = Pattern { state, own: Vec::new() };
        self.nodes.push(Some(Node { key, pattern, parent, edges: Vec::new(), widenings: 0 }));
        self.enqueue(number);
        Ok(number)
    }

    /// Puts a more general pattern in the place of a node's. What was first reached from it is found anew.
    fn widen(&mut self, number: usize, pattern: Pattern) -> Walked<()> {
        let old = self.node(number).pattern.state.clone();
        // The paths that led to the old pattern now lead to an instance of the new one.
        let has_key = Key::of(self.node(number).key.scope, &pattern.state) == self.node(number).key;
        if !has_key || !self.shop.covers(&pattern, &old) || self.node(number).widenings == MAX_WIDENINGS {
            return refuse("no relation is found for a loop");
        }
        let node = self.node(number);
        (node.pattern, node.widenings) = (pattern, node.widenings + 1);
        self.enqueue(number);
        if std::mem::take(&mut self.node(number).edges).is_empty() && self.nodes.len() == number + 1 {
            return Ok(());
        }
        self.shop.pay(self.nodes.len() / 16)?;
        let mut has_removed = false;
        for later in number + 1..self.nodes.len() {
            let parent = self.nodes[later].as_ref().and_then(|node| node.parent);
            if parent.is_some_and(|parent| parent == number || self.nodes[parent].is_none()) {
                self.size = self
                    .size
                    .saturating_sub(self.nodes[later].take().map_or(0, |node| node.pattern.state.size()));
                has_removed = true;
            }
        }
        for other in (0..self.nodes.len()).filter(|_| has_removed) {
            if self.nodes[other].iter().flat_map(|node| &node.edges).any(|edge| self.nodes[edge.0].is_none())
            {
                self.enqueue(other);
            }
        }
        Ok(())
    }

    /// Ends a path from a node with a settled state. It tells whether that node is still what it was.
    pub(super) fn arrive(
        &mut self,
        from: usize,
        moves: [bool; 2],
        scope: Scope,
        mut state: State,
    ) -> Walked<bool> {
        let mut variants = self.variants.get(&Key::of(scope, &state)).cloned().unwrap_or_default();
        variants.retain(|&number| self.nodes[number].is_some());
        self.shop.pay((2 + variants.len()) * (4 + state.size() / 2))?;
        for &number in &variants {
            let pattern = &mut self.nodes[number].as_mut().expect("it is there").pattern;
            self.shop.match_cells([&mut pattern.state, &mut state])?;
            if self.shop.covers(pattern, &state) {
                self.node(from).edges.push((number, moves));
                return Ok(true);
            }
        }
        let line = std::iter::successors(Some(from), |&number| self.nodes[number].as_ref()?.parent);
        let ancestor = line
            .take_while(|number| Some(number) >= variants.first() && !variants.is_empty())
            .find(|number| variants.contains(number));
        let forced = ancestor.or(variants.get(MAX_VARIANTS - 1).copied());
        for number in forced.map_or(variants, |number| vec![number]) {
            let pattern = &mut self.nodes[number].as_mut().expect("it is there").pattern;
            self.shop.match_cells([&mut pattern.state, &mut state])?;
            self.shop.pay(2 * state.size())?;
            let proposal = self.shop.generalise(pattern, &state);
            if (proposal.is_balanced || forced.is_some()) && self.shop.covers(&proposal.pattern, &state) {
                self.node(from).edges.push((number, moves));
                self.widen(number, proposal.pattern)?;
                return Ok(number != from && self.nodes[from].is_some());
            } else if forced.is_some() {
                return refuse("no relation is found for a loop");
            }
        }
        let number = self.add(scope, state, Some(from))?;
        self.node(from).edges.push((number, moves));
        Ok(true)
    }
}
