//! The arguments of a call, whose types have been checked.

use nestrel_base::{Context, Error, ErrorKind, Result};
use parking_lot::Mutex;

use crate::format::StateNames;
use crate::nwa::{Automaton, IncrementalInclusion, Provider, State};
use crate::script::value::{Value, Word};

pub(super) struct Operands<'a> {
    pub(super) values: &'a [Value],
    pub(super) context: &'a Context,
}

macro_rules! accessor {
    ($name:ident, $variant:ident, $output:ty) => {
        pub(super) fn $name(&self, position: usize) -> &$output {
            let Value::$variant(value) = &self.values[position] else { unreachable!("the type was checked") };
            value
        }
    };
}

impl Operands<'_> {
    accessor!(int, Int, i32);
    accessor!(string, String, str);
    accessor!(word, Word, Word);
    accessor!(lasso, Lasso, [Word; 2]);
    accessor!(boolean, Boolean, bool);
    accessor!(inclusion, Inclusion, Mutex<IncrementalInclusion>);

    pub(super) fn automaton(&self, position: usize) -> &Automaton {
        match &self.values[position] {
            Value::Automaton(automaton) | Value::EpsilonAutomaton(automaton, _) => automaton,
            _ => unreachable!("the type was checked"),
        }
    }

    pub(super) fn amount(&self, position: usize, what: &str) -> Result<u64> {
        let negative = |_| Error::new(ErrorKind::InvalidArgument, format!("a {what} cannot be negative"));
        u64::try_from(*self.int(position)).map_err(negative)
    }

    pub(super) fn provider(&self, position: usize) -> Provider {
        self.automaton(position).provider()
    }

    /// The states of the first operand that `print` shows under these names.
    pub(super) fn states<'a>(&self, wanted: impl IntoIterator<Item = &'a str>) -> Result<Vec<State>> {
        let names = StateNames::new(self.automaton(0), self.context)?;
        let state = |name| {
            self.context.check()?;
            let unknown = || Error::new(ErrorKind::InvalidId, format!("the automaton has no state `{name}`"));
            names.find(name).ok_or_else(unknown)
        };
        wanted.into_iter().map(state).collect()
    }
}
