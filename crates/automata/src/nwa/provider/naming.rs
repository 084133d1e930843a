//! Names for the states of lazy operators, made of the names in their operands.

use nestrel_base::{Call, Result, owned};

use super::{Parentage, Provider, Relation, Source};
use crate::nwa::automaton::Names;
use crate::nwa::{Pair, State};

impl Provider {
    /// The same provider, whose copies name each state after the states that it stands for. So do the copies of all
    /// operators that are built on it.
    ///
    /// A pair of states is `(p, q)`, a relation `{p, c/q}` with the caller before the slash, and a state without a name
    /// `q` and its id.
    pub fn keep_names(&self) -> Self {
        Self { keeps_names: true, ..self.clone() }
    }

    pub(in crate::nwa) fn keeps_names(&self) -> bool {
        self.keeps_names
    }

    /// The names for a copy whose states stand for `origins`.
    pub(in crate::nwa) fn names_of(&self, origins: &[State], call: &Call) -> Result<Names> {
        if let Some(automaton) = self.as_explicit() {
            return automaton.names().select(origins, call);
        }
        let (mut names, mut name) = (Names::default(), Name { text: String::new(), call });
        for (&origin, id) in origins.iter().zip(0..).take_while(|_| self.keeps_names) {
            name.text.clear();
            name.put_state(self, origin)?;
            names.append(State(id), &name.text)?;
        }
        Ok(names)
    }
}

/// A name being written. The recursion is as deep as the operators are stacked.
struct Name<'a> {
    text: String,
    call: &'a Call<'a>,
}

impl Name<'_> {
    fn put(&mut self, text: &str) -> Result<()> {
        self.call.tick(1 + text.len() / 8)?;
        self.text.try_reserve(text.len()).map_err(|_| owned::refused())?;
        self.text.push_str(text);
        Ok(())
    }

    fn put_id(&mut self, state: State) -> Result<()> {
        self.put(&format!("q{}", state.0))
    }

    fn put_state(&mut self, provider: &Provider, state: State) -> Result<()> {
        let lazy = match &provider.source {
            Source::Lazy(lazy) => lazy,
            Source::Explicit(automaton) => {
                return match automaton.state_name(state) {
                    Some(name) => self.put(name),
                    None => self.put_id(state),
                };
            }
        };
        let (parentage, followed) =
            lazy.inspect(|operator| (operator.origin(state), operator.followed(state)))?;
        let Parentage { left, right, relation } = parentage?;
        let right = match relation {
            Relation::Stored(_) => return self.put_relation(&lazy.operands[0], lazy.origin(state)?.relation),
            Relation::OfLastOperand(right) => Some(right),
            Relation::None => right,
        };
        let own =
            lazy.operands.first().zip(followed.or(left)).into_iter().chain(lazy.operands.last().zip(right));
        let added = provider.living_subtrahends(state)?;
        let parts: Vec<_> = own.chain(added.iter().map(|(provider, state)| (provider, *state))).collect();
        match parts[..] {
            [] => self.put_id(state),
            [(operand, state)] => self.put_state(operand, state),
            _ => {
                for (position, (operand, state)) in parts.into_iter().enumerate() {
                    self.put(if position == 0 { "(" } else { ", " })?;
                    self.put_state(operand, state)?;
                }
                self.put(")")
            }
        }
    }

    fn put_relation(&mut self, operand: &Provider, relation: &[Pair]) -> Result<()> {
        self.put("{")?;
        for (position, pair) in relation.iter().enumerate() {
            self.put(if position == 0 { "" } else { ", " })?;
            if let Some(caller) = pair.down.state() {
                self.put_state(operand, caller)?;
                self.put("/")?;
            }
            self.put_state(operand, pair.up)?;
        }
        self.put("}")
    }
}
