//! Steps of the pairs family: dependency pairs, and what can be done with them without an order.

mod cap;
mod context_sensitive;
pub(crate) mod dependency;
pub(crate) mod graph;
pub(crate) mod increase;
mod index;
pub(crate) mod innermost;
pub(crate) mod isolated;
pub(crate) mod relative;
pub(crate) mod size_change;
pub(crate) mod sizes;
pub(crate) mod stacks;
pub(crate) mod subterm;
#[cfg(test)]
pub(super) mod tests;
pub(crate) mod transform;
pub(crate) mod usable;

use std::collections::BTreeSet;

pub(crate) use cap::{Calls, Rewriting};
pub(crate) use index::TermIndex;
use nestrel_proof::term::Symbol;
use nestrel_proof::{Effort, Halt};
use serde::{Deserialize, Serialize};

use super::{Evidence, Goal, Reduction};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Step {
    DependencyPairs,
    ContextSensitivePairs,
    RelativePairs,
    Graph(Vec<graph::Group>),
    Subterm(subterm::Projection),
    SizeChange,
    Innermost,
    UsableRules,
    Transform(transform::Changes),
    Sizes(sizes::Ranking),
    Increase(increase::Increase),
    Isolated(BTreeSet<Symbol>),
    /// The two arguments.
    Stacks([usize; 2]),
}

impl From<Step> for super::Step {
    fn from(step: Step) -> Self {
        Self::Pairs(step)
    }
}

pub(crate) fn apply(goal: &Goal, step: &Step, effort: &Effort) -> Result<Reduction, Halt> {
    let problem = match step {
        Step::DependencyPairs => dependency::dependency_pairs(goal.terms()?, effort)?,
        Step::ContextSensitivePairs => context_sensitive::dependency_pairs(goal.terms()?, effort)?,
        Step::RelativePairs => relative::dependency_pairs(goal.terms()?, effort)?,
        Step::Graph(groups) => return graph::split(goal.pairs()?, groups, effort),
        Step::Subterm(projection) => subterm::remove(goal.pairs()?, projection, effort)?,
        Step::SizeChange => {
            return Ok((Vec::new(), Evidence::SizeChanges(size_change::check(goal.pairs()?, effort)?)));
        }
        Step::Sizes(ranking) => {
            return Ok((Vec::new(), Evidence::Ranked(sizes::check(goal.pairs()?, ranking, effort)?)));
        }
        Step::Increase(step) => return increase::apply(goal.pairs()?, step, effort),
        Step::Isolated(symbols) => isolated::drop_rules(goal.pairs()?, symbols, effort)?,
        Step::Stacks(stacks) => return Ok((stacks::split(goal.pairs()?, *stacks, effort)?, Evidence::None)),
        Step::Innermost => innermost::switch(goal.pairs()?, effort)?,
        Step::UsableRules => usable::restrict(goal.pairs()?, effort)?,
        Step::Transform(changes) => {
            let (problem, replacements) = transform::apply(goal.pairs()?, changes, effort)?;
            return Ok((vec![Goal::Pairs(problem)], Evidence::Replacements(replacements)));
        }
    };
    Ok((vec![Goal::Pairs(problem)], Evidence::None))
}
