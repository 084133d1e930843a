//! Building a symbolic evaluation graph: which calls to unfold, and which nodes to make for the others.
//!
//! A new node promises that all its variables become integers. The graph is built again with weaker promises until
//! every answer keeps them.

use foldhash::{HashMap, HashSet};
use nestrel_proof::math::graph;
use nestrel_proof::term::{Symbol, Term};
use nestrel_proof::{Attempt, Effort, Halt, accepted, require_room};

use super::generalisation::{compact, variable_for};
use crate::logic::ProblemData;
use crate::logic::kernel::arithmetic::is_number;
use crate::logic::kernel::builtins::Builtin;
use crate::logic::kernel::program::{Program, predicate};
use crate::logic::kernel::symbolic::graph::{Graph, Node, exits, queries};
use crate::logic::kernel::symbolic::machine::{Call, Event, Machine, Purpose};
use crate::logic::kernel::symbolic::state::{Kind, Pattern};
use crate::logic::kernel::symbolic::vocabulary::Vocabulary;

/// Of the evaluation of one node.
const MAX_UNFOLDED_CALLS: usize = 120;
/// A predicate with more clauses is a table, whose cases would multiply.
const MAX_UNFOLDED_CLAUSES: usize = 10;
/// A predicate with more nodes gets no new one with structure, and with twice as many none for integers.
const MAX_VARIANTS: usize = 8;
const MAX_NODES: usize = 2000;
/// How deep the control constructs of a goal in an argument are kept.
const GOAL_DEPTH: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Strategy {
    /// How many calls of a recursive predicate may be unfolded within each other. With `None`, nothing is unfolded that
    /// takes no goal as an argument.
    pub(super) repeats: Option<usize>,
    /// How many levels of the arguments a node keeps.
    pub(super) depth: usize,
    pub(super) keeps_tests: bool,
}

struct Builder<'a> {
    machine: Machine<'a>,
    strategy: Strategy,
    is_recursive: Vec<bool>,
    /// The arguments of predicates that are called as goals.
    goals: HashSet<(Symbol, usize)>,
    promises: HashMap<Pattern, Vec<Kind>>,
    patterns: Vec<Pattern>,
}

pub(super) fn search(
    problem: &ProblemData,
    strategy: Strategy,
    effort: &Effort,
) -> Attempt<(Graph, Program)> {
    let Some(vocabulary) = accepted(Vocabulary::new(problem, &Vec::new(), effort))? else { return Ok(None) };
    for collects_ground in [true, false].into_iter().skip(usize::from(!problem.signature.has_name("findall")))
    {
        let assumes_integers = strategy.keeps_tests;
        let mut builder = Builder {
            is_recursive: recursive_predicates(problem, effort)?,
            goals: goal_arguments(&vocabulary, effort)?,
            machine: Machine::new(
                vocabulary.clone(),
                Purpose::Calls { assumes_integers, collects_ground },
                effort,
            ),
            strategy,
            promises: HashMap::default(),
            patterns: Vec::new(),
        };
        if let Some(mut nodes) = accepted(builder.nodes(queries(&problem.query, assumes_integers), effort))? {
            let symbols =
                compact(nodes.iter_mut().map(|node| &mut node.pattern.atom), &builder.machine.vocabulary);
            let graph = Graph { symbols, assumes_integers, collects_ground, nodes };
            return Ok(accepted(graph.apply(problem, effort))?.map(|(program, _)| (graph, program)));
        }
    }
    Ok(None)
}

/// For each symbol, whether it occurs in the clauses that its own clauses lead to.
fn recursive_predicates(problem: &ProblemData, effort: &Effort) -> Result<Vec<bool>, Halt> {
    let mut edges = Vec::new();
    for clause in &problem.clauses {
        effort.spend(clause.size())?;
        let callees = clause.body.iter().flat_map(Term::symbols);
        edges.extend(callees.map(|callee| (predicate(&clause.head).index(), callee.index())));
    }
    let mut is_recursive = vec![false; problem.signature.len()];
    let cycles = graph::cyclic_components(&graph::from_edges(is_recursive.len(), edges));
    cycles.into_iter().flatten().for_each(|symbol| is_recursive[symbol] = true);
    Ok(is_recursive)
}

fn goal_arguments(vocabulary: &Vocabulary, effort: &Effort) -> Result<HashSet<(Symbol, usize)>, Halt> {
    let mut places = HashSet::default();
    loop {
        let known = places.len();
        for clause in &vocabulary.problem.clauses {
            effort.spend(clause.size())?;
            let mut waiting = Vec::from_iter(&clause.body);
            while let Some(goal) = waiting.pop() {
                let arguments =
                    if goal.symbol().is_some() { goal.arguments() } else { clause.head.arguments() };
                for (index, argument) in arguments.iter().enumerate() {
                    if goal.symbol().is_none() {
                        places.extend((argument == goal).then_some((predicate(&clause.head), index)));
                    } else if takes_goal(vocabulary, &places, goal, index) {
                        waiting.push(argument);
                    }
                }
            }
        }
        if places.len() == known {
            return Ok(places);
        }
    }
}

fn takes_goal(vocabulary: &Vocabulary, places: &HashSet<(Symbol, usize)>, goal: &Term, index: usize) -> bool {
    match vocabulary.builtin(goal) {
        Some(Builtin::Call | Builtin::Once | Builtin::Not) => index == 0,
        Some(Builtin::FindAll) => index == 1,
        _ => vocabulary.is_connective(goal) || places.contains(&(predicate(goal), index)),
    }
}

impl Builder<'_> {
    fn nodes(&mut self, queries: Pattern, effort: &Effort) -> Result<Vec<Node>, Halt> {
        loop {
            let (mut nodes, mut is_stable) = (Vec::new(), true);
            self.patterns = vec![queries.clone()];
            while let Some(pattern) = self.patterns.get(nodes.len()).cloned() {
                require_room!(self.patterns.len() <= MAX_NODES, "the graph has too many nodes");
                let promised = self.promise(&pattern);
                let node = self.evaluate(pattern, promised.clone(), effort)?;
                is_stable &= node.exits == promised;
                self.promises.insert(node.pattern.clone(), node.exits.clone());
                nodes.push(node);
            }
            if is_stable {
                return Ok(nodes);
            }
        }
    }

    fn promise(&self, pattern: &Pattern) -> Vec<Kind> {
        self.promises.get(pattern).cloned().unwrap_or_else(|| vec![Kind::Integer; pattern.kinds.len()])
    }

    fn evaluate(&mut self, pattern: Pattern, promised: Vec<Kind>, effort: &Effort) -> Result<Node, Halt> {
        self.machine.start(&pattern, &[]);
        // For each call, its predicate and its caller.
        let (mut node, mut history) = (Node { pattern, exits: promised, calls: Vec::new() }, Vec::new());
        while let Some(event) = self.machine.next_event()? {
            match event {
                Event::Call(call) => {
                    effort.spend(4 * call.atom.size() + self.patterns.len() / 4)?;
                    history.push((predicate(&call.atom), call.caller));
                    if call.number == 0 || self.is_worth_unfolding(&call, &history) {
                        node.calls.extend((call.number > 0).then_some(None));
                        self.machine.unfold(call);
                    } else {
                        let (target, arguments) = self.node_for(&call);
                        node.calls.push(Some(target));
                        self.machine.assume(
                            call.state,
                            target,
                            arguments,
                            &self.promise(&self.patterns[target]),
                        )?;
                    }
                }
                Event::Answer(state) => {
                    let kinds = exits(state, &self.machine.vocabulary);
                    node.exits.iter_mut().zip(kinds).for_each(|(exit, kind)| *exit = kind.max(*exit));
                }
                Event::End(_) => {}
            }
        }
        Ok(node)
    }

    fn is_worth_unfolding(&self, call: &Call, history: &[(Symbol, Option<usize>)]) -> bool {
        let root = predicate(&call.atom);
        let ancestors = std::iter::successors(call.caller, |&caller| history[caller].1);
        let repeats = ancestors.filter(|&ancestor| history[ancestor].0 == root).count();
        let takes_goal = (0..call.atom.arguments().len()).any(|index| self.goals.contains(&(root, index)));
        let is_small = self.machine.vocabulary.definition(root).len() <= MAX_UNFOLDED_CLAUSES;
        call.number <= MAX_UNFOLDED_CALLS
            && match (self.is_recursive[root.index()], self.strategy.repeats) {
                (false, limit) => takes_goal || (limit.is_some() && is_small),
                (true, limit) => limit.is_some_and(|limit| repeats < limit) && is_small,
            }
    }

    /// The number of a node that covers the call, and what its variables stand for.
    fn node_for(&mut self, call: &Call) -> (usize, Vec<Term>) {
        let variants =
            self.patterns.iter().filter(|pattern| pattern.atom.symbol() == call.atom.symbol()).count();
        let pattern_of = |depth: usize, least: Kind| {
            let mut images = Vec::new();
            let atom = self.goal_skeleton(&call.atom, depth, GOAL_DEPTH, &mut images);
            let kinds = call.state.kinds_of(&images, &self.machine.vocabulary);
            (Pattern { atom, kinds: kinds.into_iter().map(|kind| kind.max(least)).collect() }, images)
        };
        let choices = [(self.strategy.depth, MAX_VARIANTS), (0, 2 * MAX_VARIANTS)].into_iter();
        let mut choices = choices.map(|(depth, limit)| (pattern_of(depth, Kind::Integer), limit));
        let chosen =
            choices.find(|((pattern, _), limit)| variants < *limit || self.patterns.contains(pattern));
        let (pattern, images) = chosen.map_or_else(|| pattern_of(0, Kind::Exact), |(choice, _)| choice);
        let index = self.patterns.iter().position(|known| *known == pattern).unwrap_or(self.patterns.len());
        self.patterns.extend((index == self.patterns.len()).then_some(pattern));
        (index, images)
    }

    /// The goal with variables below `depth` levels of its arguments, but with the roots of the goals among them.
    fn goal_skeleton(&self, goal: &Term, depth: usize, nesting: usize, images: &mut Vec<Term>) -> Term {
        let Some(root) = goal.symbol().filter(|_| nesting > 0) else { return self.skeleton(goal, 0, images) };
        let arguments = goal.arguments().iter().enumerate().map(|(index, argument)| {
            match takes_goal(&self.machine.vocabulary, &self.goals, goal, index) {
                true => self.goal_skeleton(argument, depth, nesting - 1, images),
                false => self.skeleton(argument, depth, images),
            }
        });
        Term::apply(root, arguments)
    }

    /// Numbers and sums are left to the techniques for integers.
    fn skeleton(&self, term: &Term, depth: usize, images: &mut Vec<Term>) -> Term {
        let vocabulary = &self.machine.vocabulary;
        let is_numeric = |root| {
            is_number(&vocabulary.signature, root)
                || matches!(vocabulary.shape(term).0, "+" | "-" | "*" | "//")
        };
        match term.symbol().filter(|&root| depth > 0 && !is_numeric(root)) {
            Some(root) => {
                Term::apply(root, term.arguments().iter().map(|part| self.skeleton(part, depth - 1, images)))
            }
            None => variable_for(term.clone(), self.strategy.depth > 0 && term.symbol().is_none(), images),
        }
    }
}
