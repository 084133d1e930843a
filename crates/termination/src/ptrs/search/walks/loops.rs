//! Terms to start a tree from: left sides, calls, and the loops that narrowing the dependency pairs finds.

use std::collections::VecDeque;

use foldhash::HashSet;
use nestrel_proof::math::graph::Graph;
use nestrel_proof::term::{Rule, Symbol, Term, Variable, unify};
use nestrel_proof::{Effort, Halt};
use petgraph::graph::NodeIndex;
use petgraph::visit::{Dfs, Reversed, Walker};

use crate::ptrs::kernel::calls::entry::call_graph;
use crate::ptrs::kernel::walks::Setting;
use crate::ptrs::search::recursive_components;
use crate::trs::search::semiunify;

const MAX_ROOT_SIZE: usize = 60;
const MAX_PAIR_SIZE: usize = 120;
/// The number of narrowings with which the [fed roots](Loops::add_fed_roots) come in.
const FED_ROOTS_FROM: usize = 100;

pub(super) struct Loops<'a> {
    setting: &'a Setting,
    call_graph: Graph,
    /// For each symbol on a cycle of the call graph, its component.
    components: Vec<Option<usize>>,
    roots: Vec<Term>,
    known_roots: HashSet<Term>,
    /// The left side of each rewrites to a term that holds the right side.
    waiting: VecDeque<Rule>,
    known_pairs: HashSet<Rule>,
    narrowed: usize,
    has_fed_roots: bool,
    effort: &'a Effort<'a>,
}

impl<'a> Loops<'a> {
    pub(super) fn new(setting: &'a Setting, effort: &'a Effort<'a>) -> Result<Self, Halt> {
        let system = &setting.system;
        effort.spend(4 * system.size())?;
        let mut loops = Self {
            setting,
            call_graph: call_graph(system),
            components: recursive_components(system),
            roots: Vec::new(),
            known_roots: HashSet::default(),
            waiting: VecDeque::new(),
            known_pairs: HashSet::default(),
            narrowed: 0,
            has_fed_roots: false,
            effort,
        };
        system.rules.iter().for_each(|rule| loops.add_root(&rule.lhs));
        for rule in system.plain() {
            effort.spend(rule.size() * rule.rhs.depth().min(MAX_ROOT_SIZE))?;
            loops.calls(&rule.rhs).iter().for_each(|call| loops.add_root(call));
            loops.add_pairs(&rule.lhs, &rule.rhs);
        }
        Ok(loops)
    }

    pub(super) fn roots(&self) -> impl Iterator<Item = &Term> + Clone {
        self.roots.iter()
    }

    /// For each symbol, whether the call graph leads from it to this one.
    pub(super) fn leading_to(&self, symbol: Symbol) -> Result<Vec<bool>, Halt> {
        self.effort.spend(1 + self.call_graph.edge_count() / 4)?;
        let (graph, mut leads) = (Reversed(&self.call_graph), vec![false; self.components.len()]);
        Dfs::new(graph, NodeIndex::new(symbol.index()))
            .iter(graph)
            .for_each(|node| leads[node.index()] = true);
        Ok(leads)
    }

    fn component(&self, term: &Term) -> Option<usize> {
        self.components[term.symbol()?.index()]
    }

    /// Each recursive call, first with variables for the recursive calls in it, and then as it is.
    pub(super) fn calls(&self, term: &Term) -> Vec<Term> {
        let calls =
            term.subterms().filter(|call| self.component(call).is_some() && call.size() <= MAX_ROOT_SIZE);
        let both = |call: &Term| [self.without_calls(call, &mut call.variable_bound()), call.clone()];
        calls.flat_map(both).map(|call| call.normalized()).collect()
    }

    fn without_calls(&self, term: &Term, next: &mut u32) -> Term {
        let Some(symbol) = term.symbol() else { return term.clone() };
        let arguments = term.arguments().iter().map(|argument| match self.component(argument) {
            Some(_) => Term::variable(Variable(std::mem::replace(next, *next + 1))),
            None => self.without_calls(argument, next),
        });
        Term::apply(symbol, arguments)
    }

    fn add_root(&mut self, term: &Term) {
        if self.component(term).is_some() && self.known_roots.insert(term.normalized()) {
            self.roots.push(term.normalized());
        }
    }

    fn add_pairs(&mut self, lhs: &Term, rhs: &Term) {
        for call in rhs.subterms() {
            if self.component(call).is_some() && self.component(call) == self.component(lhs) {
                self.add_pair(Rule { lhs: lhs.clone(), rhs: call.clone(), is_weak: false });
            }
        }
    }

    fn add_pair(&mut self, pair: Rule) {
        if pair.size() <= MAX_PAIR_SIZE && self.known_pairs.insert(pair.normalized()) {
            self.waiting.push_back(pair.normalized());
        }
    }

    /// Left sides with a part of the pattern replaced by a random call that may yield it, as in `f(g)` for `f(s(x))`
    /// and a branch `g -> s(g)`.
    fn add_fed_roots(&mut self) -> Result<(), Halt> {
        let rules = &self.setting.system.rules;
        for rule in rules.iter().filter(|rule| rule.lhs.size() <= MAX_ROOT_SIZE) {
            for (position, part) in rule.lhs.positions().skip(1).filter(|(_, part)| part.symbol().is_some()) {
                self.effort.spend(rules.len())?;
                for source in rules.iter().filter(|source| source.branches.len() > 1) {
                    if source.results().any(|result| result.head() == part.head()) {
                        self.effort.spend(rule.lhs.size() + source.lhs.size())?;
                        let call = source.lhs.shifted(rule.lhs.variable_bound());
                        self.add_root(&rule.lhs.replace(&position, call).expect("the position exists"));
                    }
                }
            }
        }
        Ok(())
    }

    /// Goes on, breadth first, until this many pairs have been tried.
    pub(super) fn narrow(&mut self, count: usize) -> Result<(), Halt> {
        if count >= FED_ROOTS_FROM && !std::mem::replace(&mut self.has_fed_roots, true) {
            self.add_fed_roots()?;
        }
        while self.narrowed < count
            && let Some(pair) = self.waiting.pop_front()
        {
            self.narrowed += 1;
            if let Some(root) = semiunify(&pair, self.effort)? {
                self.add_root(&root);
            }
            let setting = self.setting;
            for (position, subterm) in pair.rhs.positions().filter(|(_, subterm)| subterm.symbol().is_some())
            {
                self.effort.spend(2)?;
                for rule in
                    setting.left_sides.candidates(subterm).flat_map(|rule| setting.system.rules[rule].plain())
                {
                    self.effort.spend(rule.size())?;
                    let rule = rule.map_sides(|side| side.shifted(pair.variable_bound()));
                    let Some(unifier) = unify(subterm, &rule.lhs) else { continue };
                    let rhs = pair.rhs.replace(&position, rule.rhs).expect("the position exists");
                    let next = Rule { rhs, ..pair.clone() }.map_sides(|side| unifier.apply(side));
                    if next.size() <= MAX_PAIR_SIZE {
                        self.effort.spend(6 * next.size())?;
                        if position.is_empty() {
                            self.add_pairs(&next.lhs, &next.rhs)
                        } else {
                            self.add_pair(next)
                        }
                    }
                }
            }
        }
        Ok(())
    }
}
