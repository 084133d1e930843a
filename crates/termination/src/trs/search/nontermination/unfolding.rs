//! Loops by narrowing the open dependency pairs, smallest first, until the two sides of one semi-unify.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;
use nestrel_proof::term::{Rule, Substitution, Term, may_unify, unify};
use nestrel_proof::{Attempt, Effort, Halt};

use super::focus::{Focus, Part};
use super::semiunification::semiunify;
use super::witness;
use crate::trs::Strategy;
use crate::trs::kernel::nontermination::{Loop, Rewrite};
use crate::trs::kernel::pairs::TermIndex;

/// More would take too long to free.
const MAX_UNFOLDINGS: usize = 150_000;
const MAX_SIZE: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// Right sides, only where a symbol stands in the way of a rule.
    Needed,
    Forward,
    Backward,
    /// Right sides, at repeated variables too.
    Variables,
}

/// Its left side rewrites to a term that holds its right side. It is weak if all steps are.
struct Unfolding<'a> {
    pair: Rule,
    parent: Option<usize>,
    /// What was narrowed with, and where.
    part: &'a Part,
    position: Vec<usize>,
    length: usize,
}

/// Calls or rules, by the side that narrowing unifies with.
struct Narrowers<'a> {
    parts: &'a [Part],
    index: TermIndex,
}

struct Search<'a> {
    focus: &'a Focus<'a>,
    mode: Mode,
    calls: Narrowers<'a>,
    rules: Narrowers<'a>,
    /// The left sides of the problem, if it is innermost.
    redexes: Option<TermIndex>,
    /// No rule has a variable from here on.
    variable_bound: u32,
    unfoldings: Vec<Unfolding<'a>>,
    known: HashSet<Rule>,
    waiting: BinaryHeap<Reverse<(usize, usize)>>,
    effort: &'a Effort<'a>,
}

/// An unfolding, with the steps from its left side and where they leave its right side.
pub(super) struct Derived {
    pub(super) pair: Rule,
    pub(super) steps: Vec<Rewrite>,
    pub(super) hole: Vec<usize>,
}

/// It has the open pairs themselves.
fn start<'a>(focus: &'a Focus, mode: Mode, effort: &'a Effort) -> Result<Search<'a>, Halt> {
    let is_innermost = focus.problem.strategy == Strategy::Innermost;
    let side = usize::from(mode == Mode::Backward);
    let narrowers = |parts: &'_ [Part]| TermIndex::new(parts.iter().map(|part| part.rule.sides()[side]));
    let mut search = Search {
        focus,
        mode,
        calls: Narrowers { parts: &focus.calls, index: narrowers(&focus.calls) },
        rules: Narrowers { parts: &focus.rules, index: narrowers(&focus.rules) },
        redexes: is_innermost.then(|| TermIndex::new(focus.problem.rules.iter().map(|rule| &rule.lhs))),
        variable_bound: focus
            .calls
            .iter()
            .chain(&focus.rules)
            .map(|part| part.rule.variable_bound())
            .max()
            .unwrap_or(0),
        unfoldings: Vec::new(),
        known: HashSet::default(),
        waiting: BinaryHeap::new(),
        effort,
    };
    for part in &focus.calls {
        search.add(Unfolding {
            pair: part.rule.clone(),
            parent: None,
            part,
            position: Vec::new(),
            length: 1,
        })?;
    }
    Ok(search)
}

/// About so many of the smallest unfoldings.
pub(super) fn first(focus: &Focus, count: usize, effort: &Effort) -> Result<Vec<Derived>, Halt> {
    let mut search = start(focus, Mode::Forward, effort)?;
    while let Some(Reverse((_, id))) = search.waiting.pop().filter(|_| search.unfoldings.len() < count) {
        search.expand(id)?;
    }
    Ok((0..search.unfoldings.len()).map(|id| search.derived(id)).collect())
}

pub(super) fn find_loop(focus: &Focus, mode: Mode, effort: &Effort) -> Attempt<Loop> {
    if focus.problem.strategy == Strategy::Innermost && mode != Mode::Forward {
        return Ok(None);
    }
    let (mut search, mut tested) = (start(focus, mode, effort)?, 0);
    loop {
        for id in std::mem::replace(&mut tested, search.unfoldings.len())..tested {
            if let Some(found) = search.close(id)? {
                return Ok(Some(found));
            }
        }
        let Some(Reverse((_, id))) = search.waiting.pop().filter(|_| tested < MAX_UNFOLDINGS) else {
            return Ok(None);
        };
        search.expand(id)?;
    }
}

impl<'a> Search<'a> {
    fn add(&mut self, unfolding: Unfolding<'a>) -> Result<(), Halt> {
        let pair = &unfolding.pair;
        self.effort.spend(2 + pair.size() / 2)?;
        if self.has_normal_arguments(&pair.lhs) && self.may_go_on(pair) && self.known.insert(pair.clone()) {
            self.waiting.push(Reverse((pair.size() + unfolding.length / 2, self.unfoldings.len())));
            self.unfoldings.push(unfolding);
        }
        Ok(())
    }

    fn has_normal_arguments(&self, term: &Term) -> bool {
        self.redexes.as_ref().is_none_or(|redexes| {
            term.subterms().skip(1).filter(|subterm| subterm.symbol().is_some()).all(|subterm| {
                let mut candidates =
                    redexes.candidates(subterm).map(|index| &self.focus.problem.rules[index].lhs);
                candidates.all(|lhs| Substitution::matching(lhs, subterm).is_none())
            })
        })
    }

    /// Whether the right side may still come to fit a call.
    fn may_go_on(&self, pair: &Rule) -> bool {
        let fits = |part: &Part| self.may_become(&pair.rhs, &part.rule.lhs);
        self.mode == Mode::Backward || self.calls.parts.iter().any(fits)
    }

    fn may_become(&self, term: &Term, target: &Term) -> bool {
        let may_fit = |(term, target): (&Term, &Term)| match (term.symbol(), target.symbol()) {
            (Some(root), Some(_)) => self.rules.index.has_root(root) || self.may_become(term, target),
            _ => true,
        };
        term.head() == target.head() && term.arguments().iter().zip(target.arguments()).all(may_fit)
    }

    fn expand(&mut self, id: usize) -> Result<(), Halt> {
        let pair = self.unfoldings[id].pair.map_sides(|side| side.shifted(self.variable_bound));
        self.effort.spend(3 * pair.size())?;
        let side = if self.mode == Mode::Backward { &pair.lhs } else { &pair.rhs };
        let positions = match self.mode {
            Mode::Needed => self.needed_positions(&pair)?,
            _ => {
                let counts = pair.variable_counts();
                let is_narrowed = |term: &Term| {
                    term.as_variable()
                        .is_none_or(|x| self.mode == Mode::Variables && counts[x.index()][1] > 1)
                };
                side.positions().filter(|(_, term)| is_narrowed(term)).map(|(position, _)| position).collect()
            }
        };
        for position in positions {
            let Some(target) = side.at(&position).filter(|_| self.focus.problem.is_active(side, &position))
            else {
                continue;
            };
            let Narrowers { parts, index } = if position.is_empty() { &self.calls } else { &self.rules };
            let parts: &'a [Part] = parts;
            for part in index.candidates(target).map(|index| &parts[index]).collect::<Vec<_>>() {
                self.effort.spend(3)?;
                if let Some(pair) = self.narrow(&pair, &position, target, &part.rule)? {
                    let length = self.unfoldings[id].length + 1;
                    self.add(Unfolding { pair, parent: Some(id), part, position: position.clone(), length })?;
                }
            }
        }
        Ok(())
    }

    fn narrow(&self, pair: &Rule, position: &[usize], target: &Term, rule: &Rule) -> Attempt<Rule> {
        let is_backward = self.mode == Mode::Backward;
        let Some(unifier) = unify(target, rule.sides()[usize::from(is_backward)]) else { return Ok(None) };
        let mut longer = Rule { is_weak: pair.is_weak && rule.is_weak, ..pair.clone() };
        let (side, new) =
            if is_backward { (&mut longer.lhs, &rule.lhs) } else { (&mut longer.rhs, &rule.rhs) };
        *side = side.replace(position, new.clone()).expect("the position exists");
        let longer = longer.map_sides(|side| unifier.apply(side));
        self.effort.spend(2 * longer.size().min(MAX_SIZE) + rule.size())?;
        let is_allowed = || {
            self.redexes.is_none()
                || self.has_normal_arguments(
                    &unifier.apply(&pair.rhs.at(position).expect("it is a position").clone()),
                )
        };
        Ok((longer.size() <= MAX_SIZE && is_allowed()).then(|| longer.normalized()))
    }

    /// The root, and the calls that must be rewritten before the right side fits a call or its own left side.
    fn needed_positions(&self, pair: &Rule) -> Result<Vec<Vec<usize>>, Halt> {
        let (mut found, mut next) = (vec![Vec::new()], 0);
        while let Some(position) = found.get(next).cloned() {
            let term = pair.rhs.at(&position).expect("the position exists");
            let parts = if next == 0 { self.calls.parts } else { self.rules.parts };
            self.effort.spend(1 + parts.len() / 8 + found.len())?;
            let targets = parts.iter().map(|part| &part.rule.lhs).chain((next == 0).then_some(&pair.lhs));
            for target in targets.filter(|target| self.may_become(term, target)) {
                self.effort.spend(target.size())?;
                for below in obstacles(term, target) {
                    let whole = [&position[..], &below].concat();
                    let is_call = term
                        .at(&below)
                        .and_then(Term::symbol)
                        .is_some_and(|root| self.rules.index.has_root(root));
                    if is_call && !found.contains(&whole) {
                        found.push(whole);
                    }
                }
            }
            next += 1;
        }
        Ok(found)
    }

    fn close(&self, id: usize) -> Attempt<Loop> {
        let Some(start) = semiunify(&self.unfoldings[id].pair, self.effort)? else { return Ok(None) };
        let Derived { steps, hole, .. } = self.derived(id);
        witness::complete(self.focus.problem, Loop { start, steps, position: hole }, self.effort)
    }

    fn derived(&self, id: usize) -> Derived {
        let mut chain: Vec<_> =
            std::iter::successors(Some(&self.unfoldings[id]), |last| Some(&self.unfoldings[last.parent?]))
                .collect();
        if self.mode != Mode::Backward {
            chain.reverse();
        }
        let (mut steps, mut hole) = (Vec::new(), Vec::new());
        for Unfolding { part, position, .. } in chain {
            steps.push(Rewrite { rule: part.index, position: [&hole[..], position].concat(), fresh: None });
            hole.extend(&part.position);
        }
        Derived { pair: self.unfoldings[id].pair.clone(), steps, hole }
    }
}

/// The positions on the way to the leftmost clash. If only a repeated variable is in the way, all positions.
fn obstacles(term: &Term, target: &Term) -> Vec<Vec<usize>> {
    if may_unify(term, target) {
        let is_blocked = !target.is_linear() && Substitution::matching(target, term).is_none();
        return term.positions().filter(|_| is_blocked).map(|(position, _)| position).collect();
    }
    let (mut found, mut position, mut pair) = (Vec::new(), Vec::new(), (term, target));
    while pair.0.head() == pair.1.head() {
        let mut arguments = pair.0.arguments().iter().zip(pair.1.arguments()).enumerate();
        let Some((index, next)) = arguments.find(|(_, (term, target))| !may_unify(term, target)) else {
            break;
        };
        position.push(index);
        found.push(position.clone());
        pair = next;
    }
    found
}
