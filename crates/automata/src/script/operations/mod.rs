//! The operations that scripts can call.

mod buchi;
mod constructions;
mod incremental;
mod membership;
mod operands;
mod questions;
mod reductions;

use nestrel_base::{Context, Error, ErrorKind, Result};
use operands::Operands;

use super::value::Value;
use crate::format::ats::syntax::Type;
use crate::nwa::Semantics;

/// The words that scripts are about. As in Ultimate, none has a pending return.
const WORDS: Semantics = Semantics::PendingCalls;

const ONE: &[Type] = &[Type::Automaton];
const TWO: &[Type] = &[Type::Automaton, Type::Automaton];
/// With a switch that tunes Ultimate's algorithm, and leaves the language alone.
const ONE_AND_SWITCH: &[Type] = &[Type::Automaton, Type::Boolean];
const TWO_AND_SWITCH: &[Type] = &[Type::Automaton, Type::Automaton, Type::Boolean];

pub(super) struct Operation {
    pub(super) name: &'static str,
    pub(super) parameters: &'static [Type],
    pub(super) result: Type,
    run: fn(&Operands) -> Result<Value>,
}

const fn operation(
    name: &'static str,
    parameters: &'static [Type],
    result: Type,
    run: fn(&Operands) -> Result<Value>,
) -> Operation {
    Operation { name, parameters, result, run }
}

impl Operation {
    pub(super) fn call(&self, values: &[Value], context: &Context) -> Result<Value> {
        if values.iter().any(|value| matches!(value, Value::Null)) {
            let message = format!("`{}` was given null: the search for that word found none", self.name);
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        (self.run)(&Operands { values, context })
    }

    /// One operation that does this one to the result of `inner`, if there is a faster way than both in turn.
    pub(super) fn fused_with(&self, inner: &Operation) -> Option<&'static Operation> {
        match (self.name, inner.name) {
            ("removeDeadEnds", "difference") => Some(&constructions::PRUNED_DIFFERENCE),
            ("removeNonLiveStates", name) if name.starts_with("buchiDifference") => {
                Some(&buchi::LIVE_DIFFERENCE)
            }
            ("removeNonLiveStates", name)
                if name.starts_with("buchiComplement") && inner.parameters == ONE =>
            {
                Some(&buchi::LIVE_COMPLEMENT)
            }
            _ => None,
        }
    }
}

pub(super) fn all() -> impl Iterator<Item = &'static Operation> {
    [
        membership::OPERATIONS,
        questions::OPERATIONS,
        constructions::OPERATIONS,
        buchi::OPERATIONS,
        reductions::OPERATIONS,
        incremental::OPERATIONS,
    ]
    .into_iter()
    .flatten()
}

/// The operations of this name, which differ in how many arguments they take.
pub(super) fn named(name: &str) -> Vec<&'static Operation> {
    all().filter(|operation| operation.name == name).collect()
}

/// Whether a name, which need not exist, says that it is about infinite words.
pub(super) fn is_about_infinite_words(name: &str) -> bool {
    let name = name.to_lowercase();
    ["buchi", "buechi", "lasso", "delayed", "fair", "nonlive"].iter().any(|word| name.contains(word))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    /// The manual's tables show each operation as `name(A, B)`, with as many arguments as it takes.
    #[test]
    fn the_manual_lists_exactly_the_operations_that_exist() {
        let (_, tables) =
            include_str!("../../../../../docs/scripts.md").split_once("\n## Operations\n").unwrap();
        let first_cells = tables.lines().filter_map(|line| line.strip_prefix("| ")?.split(" | ").next());
        let documented: BTreeSet<_> = first_cells
            .flat_map(|cell| cell.split('`').filter_map(|call| call.split_once('(')))
            .map(|(name, arguments)| (name, arguments.split(',').count()))
            .collect();
        let existing: BTreeSet<_> = super::all().map(|entry| (entry.name, entry.parameters.len())).collect();
        assert_eq!(existing.len(), super::all().count(), "an operation is in the table twice");
        assert_eq!(existing.symmetric_difference(&documented).next(), None);
    }
}
