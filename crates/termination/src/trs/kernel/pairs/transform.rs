//! Replacing pairs by more precise ones: narrowing, rewriting and instantiation.
//!
//! Each occurrence of a changed pair in a chain, but the first, can be replaced by one of its replacements. The
//! argument for one occurrence leaves the others alone, so all changes of a step refer to the old problem. (Giesl,
//! Thiemann, Schneider-Kamp, Falke, Mechanizing and Improving Dependency Pairs, 2006.)

use std::cell::OnceCell;
use std::collections::BTreeMap;

use nestrel_proof::term::{Rule, Substitution, Term, unify};
use nestrel_proof::{Effort, Halt, require, require_room};
use serde::{Deserialize, Serialize};

use super::dependency::{MAX_NEW_SIZE, NewPairs, without_repetitions};
use super::graph::Graph;
use super::innermost::Overlaps;
use super::usable::chosen;
use crate::trs::kernel::PairProblem;

/// By the index of the pair.
pub(crate) type Changes = BTreeMap<usize, Change>;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Change {
    /// All narrowings at or below a position of the right side.
    Narrow(Vec<usize>),
    Rewrite {
        position: Vec<usize>,
        rule: usize,
    },
    /// The instances that the pairs before it allow.
    Instantiate,
    /// The instances that the pairs after it allow.
    InstantiateForwards,
}

/// What has become of a changed pair.
pub struct Replacement {
    pub(crate) pairs: Vec<Rule>,
    /// The rules that the change has taken into account, if those are the usable ones of an innermost chain.
    pub(crate) is_usable: Option<Vec<bool>>,
}

/// Gives the replacements of each changed pair too.
pub(crate) fn apply(
    problem: &PairProblem,
    changes: &Changes,
    effort: &Effort,
) -> Result<(PairProblem, Vec<Replacement>), Halt> {
    require!(changes.keys().all(|&pair| pair < problem.pairs.len()), "a changed pair does not exist");
    let mut transformer = Transformer::new(problem, effort)?;
    let (mut pairs, mut all_replacements, mut new_size) = (Vec::new(), Vec::new(), 0);
    for (index, pair) in problem.pairs.iter().enumerate() {
        match changes.get(&index) {
            Some(change) => {
                let replacements = transformer.replacements(index, change)?;
                new_size += replacements.iter().map(Rule::size).sum::<usize>();
                require_room!(new_size <= MAX_NEW_SIZE, "the new pairs are too large");
                pairs.extend_from_slice(&replacements);
                let is_usable = transformer.usable_rules(pair, change)?;
                all_replacements.push(Replacement { pairs: replacements, is_usable });
            }
            None => pairs.push(pair.clone()),
        }
    }
    // Rewriting may anticipate a step that the chain takes later, so the new right side need not terminate.
    let is_minimal =
        problem.is_minimal && !changes.values().any(|change| matches!(change, Change::Rewrite { .. }));
    Ok((PairProblem { is_minimal, ..problem.with_pairs(without_repetitions(pairs)) }, all_replacements))
}

pub(crate) struct Transformer<'a> {
    problem: &'a PairProblem,
    graph: Graph<'a>,
    /// Each pair's left side and the cap of its right side, renamed apart from all pairs.
    caps: OnceCell<Vec<[Term; 2]>>,
    effort: &'a Effort<'a>,
}

impl<'a> Transformer<'a> {
    pub(crate) fn new(problem: &'a PairProblem, effort: &'a Effort<'a>) -> Result<Self, Halt> {
        Ok(Self { problem, graph: Graph::new(problem, effort)?, caps: OnceCell::new(), effort })
    }

    pub(crate) fn replacements(&mut self, pair: usize, change: &Change) -> Result<Vec<Rule>, Halt> {
        let mut new = NewPairs::default();
        match change {
            Change::Narrow(position) => self.narrow(pair, position, &mut new),
            Change::Rewrite { position, rule } => {
                new.add(&self.rewrite(&self.problem.pairs[pair], position, *rule)?, self.effort)
            }
            Change::Instantiate => self.instantiate(&self.problem.pairs[pair], &mut new),
            Change::InstantiateForwards => self.instantiate_forwards(pair, &mut new),
        }?;
        Ok(new.finish())
    }

    fn usable_rules(&self, pair: &Rule, change: &Change) -> Result<Option<Vec<bool>>, Halt> {
        let rewritten = match change {
            Change::Rewrite { position, .. } => pair.rhs.at(position),
            Change::InstantiateForwards if self.problem.is_innermost => Some(&pair.rhs),
            _ => None,
        };
        let call = rewritten.map(|rhs| Rule { rhs: rhs.clone(), ..pair.clone() });
        call.map(|call| self.graph.rewriting.usable_rules(&[call])).transpose()
    }

    /// The subterm must be rewritten before any next pair fits, and no step above it can come first. That first
    /// step is not inside a variable: in an innermost chain variables are normal, and otherwise such steps can be
    /// moved to before the pair, provided that the variable occurs once.
    fn narrow(&mut self, index: usize, position: &[usize], new: &mut NewPairs) -> Result<(), Halt> {
        let (problem, pair) = (self.problem, &self.problem.pairs[index]);
        let target = pair.rhs.at(position).ok_or_else(|| Halt::invalid("the position does not exist"))?;
        self.effort.spend(pair.size() * (1 + position.len()))?;
        // No step above the position can come before the first step in the subterm.
        let mut above = (0..position.len()).filter_map(|length| pair.rhs.at(&position[..length])?.symbol());
        let left_sides = self.graph.rewriting.left_sides();
        require!(!above.any(|symbol| left_sides.has_root(symbol)), "a rule may apply above the position");
        // Steps inside a variable are moved to before the pair. That needs them to be allowed there, and the variable
        // to have no other copy on the right that stays as it is.
        if !problem.is_innermost {
            require!(problem.normal_forms.is_empty(), "the strategy is neither full nor innermost");
            require!(problem.frozen.is_empty(), "some arguments are frozen");
            let counts = pair.variable_counts();
            require!(
                target.variables().all(|x| counts[x.index()][1] == 1),
                "a variable of the subterm is repeated"
            );
        }
        // Some step must be taken in the subterm. A redex in an innermost chain is always rewritten, and otherwise no
        // next left side may fit the subterm as it stands.
        if !problem.is_innermost || self.graph.rewriting.is_normal(target) {
            let renamed = target.shifted(self.graph.rewriting.variable_bound());
            for entry in self.graph.successors(index, |_| true)? {
                let next = self.graph.left_side(entry).at(position);
                self.effort.spend(target.size())?;
                require!(
                    next.is_some_and(|next| unify(&renamed, next).is_none()),
                    "the subterm may stay as it is"
                );
            }
        }
        let rewriting = &self.graph.rewriting;
        let pair = rewriting.renamed(pair);
        let target = pair.rhs.at(position).expect("renaming keeps positions");
        for (below, redex) in target.positions().filter(|(_, redex)| redex.symbol().is_some()) {
            for rule in rewriting.left_sides().candidates(redex).map(|rule| &problem.rules[rule]) {
                let Some(unifier) = rewriting.meet(&pair.lhs, redex, &rule.lhs)? else { continue };
                self.effort.spend(pair.size() + rule.size())?;
                let rhs = pair
                    .rhs
                    .replace(&[position, &below].concat(), rule.rhs.clone())
                    .expect("it is a position");
                new.add(&Rule { rhs, ..pair.clone() }.map_sides(|side| unifier.apply(side)), self.effort)?;
            }
        }
        Ok(())
    }

    /// An innermost chain normalises the redex. If the rules that can take part do not overlap, the normal form
    /// is unique and the contractum has it too.
    fn rewrite(&self, pair: &Rule, position: &[usize], rule: usize) -> Result<Rule, Halt> {
        // Only an innermost chain is sure to normalise the redex before the next pair.
        require!(self.problem.is_innermost, "the chains are not innermost");
        let (redex, used) = (pair.rhs.at(position), self.problem.rules.get(rule));
        let matched = redex.zip(used).and_then(|(redex, used)| Substitution::matching(&used.lhs, redex));
        let (Some(redex), Some(used), Some(matcher)) = (redex, used, matched) else {
            return Err(Halt::invalid("the rule does not apply at the position"));
        };
        // Without overlaps among the rules that can take part, the contractum has the same normal form as the redex.
        let mut takes_part =
            self.graph.rewriting.usable_rules(&[Rule { rhs: redex.clone(), ..pair.clone() }])?;
        takes_part[rule] = true;
        let rules: Vec<_> = chosen(&self.problem.rules, &takes_part).cloned().collect();
        let overlaps = Overlaps::new(&rules, self.effort)?;
        for (index, outer) in rules.iter().enumerate() {
            require!(overlaps.critical_pairs(outer, Some(index))?.is_empty(), "the usable rules overlap");
        }
        let rhs = pair.rhs.replace(position, matcher.apply(&used.rhs)).expect("the position exists");
        Ok(Rule { rhs, ..pair.clone() })
    }

    fn instantiate(&self, pair: &Rule, new: &mut NewPairs) -> Result<(), Halt> {
        let rewriting = &self.graph.rewriting;
        if self.caps.get().is_none() {
            let renamed = self.problem.pairs.iter().map(|earlier| rewriting.renamed(earlier));
            let caps = renamed.map(|earlier| Ok([earlier.lhs.clone(), rewriting.cap_below_root(&earlier)?]));
            let _ = self.caps.set(caps.collect::<Result<_, Halt>>()?);
        }
        self.effort.spend(self.problem.pairs.len() / 16)?;
        for [lhs, cap] in
            self.caps.get().into_iter().flatten().filter(|[_, cap]| cap.head() == pair.lhs.head())
        {
            // After an earlier pair, the left side is an instance of the cap of that right side.
            if let Some(unifier) = rewriting.meet(lhs, cap, &pair.lhs)? {
                new.add(&pair.map_sides(|side| unifier.apply(side)), self.effort)?;
            }
        }
        Ok(())
    }

    fn instantiate_forwards(&mut self, index: usize, new: &mut NewPairs) -> Result<(), Halt> {
        let pair = &self.problem.pairs[index];
        let usable = self.graph.rewriting.usable_rules(std::slice::from_ref(pair))?;
        let successors = self.graph.successors(index, |_| true)?;
        // Before a later pair, the right side is an instance of the backward cap of that left side.
        let caps =
            self.graph.backward_caps(usable)?.ok_or_else(|| Halt::invalid("a usable rule collapses"))?;
        self.effort.spend(successors.len() * pair.size())?;
        let mut unifiers = successors.into_iter().filter_map(|entry| unify(&pair.rhs, &caps[entry]));
        unifiers.try_for_each(|unifier| new.add(&pair.map_sides(|side| unifier.apply(side)), self.effort))
    }
}
