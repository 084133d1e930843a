//! The estimated dependency graph.
//!
//! A chain is a path in the graph. If the pairs are put in groups and no edge leads to an earlier group, then an
//! infinite chain ends up in one group. (Arts, Giesl, Termination of Term Rewriting Using Dependency Pairs, 2000.)
//!
//! `u -> v` can follow `s -> t` only if the cap of `t` unifies with `u`, and `t` with the cap of `u` under the
//! reversed rules that are usable for `t`, both in a way that leaves the left sides normal.

use std::collections::HashMap;
use std::rc::Rc;

use foldhash::fast::FixedState;
use nestrel_proof::term::{Rule, Term, may_unify, unify};
use nestrel_proof::{Effort, Halt, require};
use serde::{Deserialize, Serialize};

use super::{Rewriting, TermIndex};
use crate::trs::kernel::{Evidence, Goal, PairProblem, Reduction};

/// The check needs only the edges that might lead back. A graph of this many pairs is worked out whole, to be drawn.
pub(crate) const MAX_DRAWN_NODES: usize = 24;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Group {
    /// A pair that cannot follow itself.
    Passing(usize),
    /// It becomes a subgoal, with its pairs in this order.
    Component(Vec<usize>),
}

pub(super) fn split(problem: &PairProblem, groups: &[Group], effort: &Effort) -> Result<Reduction, Halt> {
    // A pair's successors must not stand before the second number.
    let mut places = vec![None; problem.pairs.len()];
    let mut subgoals = Vec::new();
    for (place, group) in groups.iter().enumerate() {
        let (members, least) = match group {
            Group::Passing(pair) => (std::slice::from_ref(pair), place + 1),
            Group::Component(pairs) => (&pairs[..], place),
        };
        effort.spend(1 + members.len())?;
        for &pair in members {
            // The groups must partition the pairs: this and the next check.
            require!(places.get(pair) == Some(&None), "pair {pair} is in two groups, or does not exist");
            places[pair] = Some((place, least));
        }
        if least == place {
            let pairs = members.iter().map(|&pair| problem.pairs[pair].clone()).collect();
            subgoals.push(Goal::Pairs(problem.with_pairs(pairs)));
        }
    }
    let places: Vec<_> =
        places.into_iter().collect::<Option<_>>().ok_or_else(|| Halt::invalid("a pair is in no group"))?;
    let mut graph = Graph::new(problem, effort)?;
    let first_place = |pairs: &Vec<usize>| pairs.iter().map(|&pair| places[pair].0).min();
    let first_places: Vec<_> = graph.entries.iter().map(first_place).collect();
    for (pair, &(_, least)) in places.iter().enumerate() {
        // With no edge to an earlier group, and none from a passing pair to itself, an infinite chain ends up in one
        // component.
        let earlier = graph.successors(pair, |entry| first_places[entry] < Some(least))?;
        require!(earlier.is_empty(), "an edge may lead back from pair {pair}");
    }
    let is_drawn = problem.pairs.len() <= MAX_DRAWN_NODES;
    Ok((subgoals, if is_drawn { Evidence::Edges(graph.edges()?) } else { Evidence::None }))
}

pub(crate) struct Graph<'a> {
    problem: &'a PairProblem,
    pub(crate) rewriting: Rewriting<'a>,
    /// The pairs, gathered by their left sides. Edges lead to entries, which saves most of them.
    pub(crate) entries: Vec<Vec<usize>>,
    index: TermIndex,
    /// For a set of usable rules, the backward cap of each entry; nothing if a rule collapses, which caps all.
    backward_caps: HashMap<Vec<bool>, Option<Rc<[Term]>>, FixedState>,
    effort: &'a Effort<'a>,
}

impl<'a> Graph<'a> {
    pub(crate) fn new(problem: &'a PairProblem, effort: &'a Effort<'a>) -> Result<Self, Halt> {
        let (mut entries, mut known) = (Vec::new(), HashMap::with_hasher(FixedState::default()));
        for (index, pair) in problem.pairs.iter().enumerate() {
            let entry = *known.entry(&pair.lhs).or_insert(entries.len());
            entries.resize(known.len(), Vec::new());
            entries[entry].push(index);
        }
        let index = TermIndex::new(entries.iter().map(|pairs| &problem.pairs[pairs[0]].lhs));
        let rewriting = Rewriting::of(problem, effort)?;
        Ok(Self { problem, rewriting, entries, index, backward_caps: HashMap::default(), effort })
    }

    pub(crate) fn left_side(&self, entry: usize) -> &'a Term {
        &self.problem.pairs[self.entries[entry][0]].lhs
    }

    /// Those of the wanted entries that may follow a pair.
    pub(crate) fn successors(
        &mut self,
        pair: usize,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Result<Vec<usize>, Halt> {
        let pair = &self.problem.pairs[pair];
        let renamed = self.rewriting.renamed(pair);
        let cap = self.rewriting.cap_below_root(&renamed)?;
        let (candidates, mut successors) = (self.index.candidates(&cap), Vec::new());
        self.effort.spend(pair.size() + candidates.size_hint().1.unwrap_or(self.entries.len()) / 64)?;
        for entry in candidates.filter(|&entry| is_wanted(entry)) {
            if self.meets(&renamed.lhs, &cap, self.left_side(entry))? {
                successors.push(entry);
            }
        }
        // The forward test is an estimate by itself. The backward test can only take edges away.
        if successors.is_empty() || cap == renamed.rhs {
            return Ok(successors);
        }
        let usable = self.rewriting.usable_rules(std::slice::from_ref(pair))?;
        let Some(caps) = self.backward_caps(usable)? else { return Ok(successors) };
        let mut confirmed = Vec::new();
        for entry in successors {
            // A backward cap stands for a term that is yet to be rewritten, so it need not be normal.
            self.effort.spend(2 + (pair.rhs.size() + caps[entry].size()) / 32)?;
            if let Some(unifier) = unify(&pair.rhs, &caps[entry])
                && self.rewriting.allows(&pair.lhs, &unifier)?
            {
                confirmed.push(entry);
            }
        }
        Ok(confirmed)
    }

    fn edges(&mut self) -> Result<Vec<(usize, usize)>, Halt> {
        let mut edges = Vec::new();
        for pair in 0..self.problem.pairs.len() {
            for entry in self.successors(pair, |_| true)? {
                edges.extend(self.entries[entry].iter().map(|&next| (pair, next)));
            }
        }
        edges.sort_unstable();
        Ok(edges)
    }

    fn meets(&self, lhs: &Term, cap: &Term, next: &Term) -> Result<bool, Halt> {
        // Without a strategy the cap is linear, and two linear terms unify unless they clash.
        if self.problem.normal_forms.is_empty() && next.is_linear() {
            self.effort.spend(1 + next.size() / 32)?;
            return Ok(may_unify(cap, next));
        }
        Ok(self.rewriting.meet(lhs, cap, next)?.is_some())
    }

    /// The caps share no variable with the pairs.
    pub(super) fn backward_caps(&mut self, usable: Vec<bool>) -> Result<Option<Rc<[Term]>>, Halt> {
        self.effort.spend(usable.len() / 64)?;
        if let Some(known) = self.backward_caps.get(&usable) {
            return Ok(known.clone());
        }
        let caps = self.cap_backwards(&usable)?;
        self.backward_caps.insert(usable, caps.clone());
        Ok(caps)
    }

    fn cap_backwards(&self, usable: &[bool]) -> Result<Option<Rc<[Term]>>, Halt> {
        let rules = self.problem.rules.iter().zip(usable).filter(|(_, is_usable)| **is_usable);
        let reversed: Vec<_> = rules
            .map(|(rule, _)| Rule { lhs: rule.rhs.clone(), rhs: rule.lhs.clone(), is_weak: false })
            .collect();
        // A collapsing rule, read backwards, applies to every term.
        if reversed.iter().any(|rule| rule.lhs.symbol().is_none()) {
            return Ok(None);
        }
        let backwards = Rewriting::full(&reversed, self.effort)?;
        let cap = |entry| {
            let lhs = self.left_side(entry);
            let cap =
                backwards.cap_below_root(&Rule { lhs: lhs.clone(), rhs: lhs.clone(), is_weak: false })?;
            Ok(cap.shifted(self.rewriting.variable_bound()))
        };
        (0..self.entries.len()).map(cap).collect::<Result<_, _>>().map(Some)
    }
}
