//! Undoing the complete encoding of a context-sensitive system.
//!
//! That encoding terminates if the context-sensitive system does, and then so does any subset of its rules. (Giesl,
//! Middeldorp, Transformation Techniques for Context-Sensitive Rewrite Systems, 2004.) Its rules are, for each rule
//! `l -> r`, each symbol `f` and each of its active arguments:
//!
//! ```text
//! active(l) -> mark(r)                    proper(f(x, ..)) -> f(proper(x), ..)    top(mark(x)) -> top(proper(x))
//! active(f(..x..)) -> f(..active(x)..)    proper(c) -> ok(c)                      top(ok(x)) -> top(active(x))
//! f(..mark(x)..) -> mark(f(..x..))        f(ok(x), ..) -> ok(f(x, ..))
//! ```

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;
use nestrel_proof::term::{Rule, Symbol, Term, Variable};
use nestrel_proof::{Effort, Halt, require, require_room};
use serde::{Deserialize, Serialize};

use crate::trs::kernel::System;

/// Bounds the sum of the squared arities, with which the encoding grows.
const MAX_SIZE: usize = 1 << 19;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Roles {
    pub(crate) active: Symbol,
    pub(crate) mark: Symbol,
    pub(crate) proper: Symbol,
    pub(crate) ok: Symbol,
    pub(crate) top: Symbol,
}

pub(crate) fn decode(system: &System, roles: &Roles, effort: &Effort) -> Result<System, Halt> {
    let signature = &system.signature;
    let special = roles.symbols();
    let is_unary = |symbol: &Symbol| symbol.index() < signature.len() && signature.arity(*symbol) == 1;
    // The encoding has five distinct new unary symbols.
    require!(special.len() == 5 && special.iter().all(is_unary), "the roles are not five unary symbols");
    let plain = || signature.symbols().filter(|symbol| !special.contains(symbol));

    let mut auxiliary = HashMap::from_iter(roles.top_rules().map(|sides| (sides, None)));
    let size = |symbol| (1 + signature.arity(symbol)).pow(2);
    require_room!(plain().map(size).sum::<usize>() <= MAX_SIZE, "the encoding is too large");
    for symbol in plain() {
        effort.spend(20 * size(symbol))?;
        auxiliary.extend(roles.rules_of(symbol, signature.arity(symbol)));
    }
    // An argument is active as soon as one rule of the encoding treats it so. The rules are then a subset of the
    // encoding.
    let mut frozen: BTreeSet<_> =
        plain().flat_map(|f| (0..signature.arity(f)).map(move |index| (f, index))).collect();
    let mut rules = Vec::new();
    for (index, rule) in system.rules.iter().enumerate() {
        effort.spend(rule.size())?;
        if let Some(opened) = auxiliary.get(&[rule.lhs.clone(), rule.rhs.clone()]) {
            if let Some(argument) = opened {
                frozen.remove(argument);
            }
            continue;
        }
        // Every other rule must be `active(l) -> mark(r)`, for a proper rule without the five symbols.
        let is_wrapped = rule.sides().map(Term::symbol) == [Some(roles.active), Some(roles.mark)];
        require!(is_wrapped, "rule {index} is not a part of the encoding");
        let inner = Rule { is_weak: false, ..rule.map_sides(|side| side.arguments()[0].clone()) };
        let is_plain =
            inner.sides().into_iter().flat_map(Term::symbols).all(|symbol| !special.contains(&symbol));
        require!(is_plain && inner.is_proper(), "rule {index} does not encode a proper rule");
        rules.push(inner);
    }
    Ok(System { frozen: Arc::new(frozen), ..System::full(signature.clone(), rules) })
}

fn variable(index: usize) -> Term {
    Term::variable(Variable(index as u32))
}

fn under(symbol: Symbol, term: Term) -> Term {
    Term::apply(symbol, [term])
}

/// A rule of the encoding, with the argument that it shows to be active.
type Sign = ([Term; 2], Option<(Symbol, usize)>);

impl Roles {
    pub(crate) fn symbols(&self) -> BTreeSet<Symbol> {
        BTreeSet::from([self.active, self.mark, self.proper, self.ok, self.top])
    }

    pub(crate) fn top_rules(&self) -> [[Term; 2]; 2] {
        [[self.mark, self.proper], [self.ok, self.active]]
            .map(|sides| sides.map(|role| under(self.top, under(role, variable(0)))))
    }

    pub(crate) fn rules_of(&self, symbol: Symbol, arity: usize) -> Vec<Sign> {
        let inside = |role: Symbol, only: Option<usize>| {
            let argument = |index| match only.is_none_or(|only| only == index) {
                true => under(role, variable(index)),
                false => variable(index),
            };
            Term::apply(symbol, (0..arity).map(argument))
        };
        let outside = |role| under(role, Term::apply(symbol, (0..arity).map(variable)));
        if arity == 0 {
            return vec![([outside(self.proper), outside(self.ok)], None)];
        }
        let mut rules = vec![
            ([outside(self.proper), inside(self.proper, None)], None),
            ([inside(self.ok, None), outside(self.ok)], None),
        ];
        for index in 0..arity {
            rules.push(([outside(self.active), inside(self.active, Some(index))], Some((symbol, index))));
            rules.push(([inside(self.mark, Some(index)), outside(self.mark)], Some((symbol, index))));
        }
        rules
    }
}
