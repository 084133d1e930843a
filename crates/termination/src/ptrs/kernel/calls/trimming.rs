//! Dropping the rules that a part of the dependency graph does not need, so that its cost does not depend on them.
//!
//! If marks start with normal arguments and steps are innermost, each variable holds a normal form. So a step below a
//! mark is at a symbol that the arguments of a call reach. And a step that is innermost for all rules is so for fewer.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use nestrel_proof::term::{Symbol, Term};
use nestrel_proof::{Effort, Halt, require};

use super::CallProblem;
use crate::ptrs::kernel::System;

pub(super) struct Trimmer {
    rules_by_root: HashMap<Symbol, Vec<usize>>,
}

impl Trimmer {
    pub(super) fn new(problem: &CallProblem) -> Result<Self, Halt> {
        require!(problem.starts_normal(), "a variable may hold a redex of any rule");
        let mut rules_by_root = HashMap::<_, Vec<_>>::default();
        for (index, rule) in problem.system.rules.iter().enumerate() {
            rules_by_root.entry(rule.lhs.symbol().expect("the rule is proper")).or_default().push(index);
        }
        Ok(Self { rules_by_root })
    }

    /// The part must have the rules of the whole problem. Each annotated pair keeps its own rule too.
    pub(super) fn trimmed(&self, mut part: CallProblem, effort: &Effort) -> Result<CallProblem, Halt> {
        let all = &part.system.rules;
        let mut kept: BTreeSet<_> = part.adps.iter().map(|adp| adp.rule).collect();
        let calls = part.adps.iter().flat_map(|adp| adp.calls());
        let mut waiting: Vec<_> = calls.flat_map(Term::arguments).flat_map(Term::symbols).collect();
        let mut seen = HashSet::default();
        while let Some(symbol) = waiting.pop() {
            for &rule in self.rules_by_root.get(&symbol).filter(|_| seen.insert(symbol)).into_iter().flatten()
            {
                effort.spend(all[rule].size())?;
                kept.insert(rule);
                waiting.extend(all[rule].results().flat_map(Term::symbols));
            }
        }
        let kept = Vec::from_iter(kept);
        let rules = kept.iter().map(|&rule| all[rule].clone()).collect();
        part.adps.iter_mut().for_each(|adp| adp.rule = kept.partition_point(|&rule| rule < adp.rule));
        Ok(CallProblem { system: System { rules, ..part.system }.innermost(), ..part })
    }
}
