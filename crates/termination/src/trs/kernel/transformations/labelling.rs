//! Root labelling: each symbol is labelled with the roots of its arguments.
//!
//! A rule that may change its root is first put directly under every symbol. No step then changes a label above its
//! rule, so a sequence under one more symbol is a sequence of the labelled rules. (Sternagel, Middeldorp,
//! Root-Labeling, 2008.) The labelled signature has only the symbols of its rules. Others cannot make a system
//! non-terminating, unless a weak rule has a new variable on the right.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;
use nestrel_proof::term::{Head, Rule, Signature, Symbol, Term, Variable};
use nestrel_proof::{Effort, Halt, require, require_room};

use crate::trs::kernel::System;

const MAX_SIZE: usize = 1 << 20;
/// Names would double with each round of labelling.
const MAX_NAME_BYTES: usize = 200;

/// What a labelled symbol is made of.
pub struct Label {
    pub(crate) symbol: Symbol,
    pub(crate) roots: Vec<Symbol>,
    /// Its name, if that is too long to spell out the label.
    pub(crate) abbreviation: Option<String>,
}

pub(crate) fn label(system: &System, effort: &Effort) -> Result<(System, Vec<Label>), Halt> {
    // A new variable could bring in a symbol that has no labelled rules.
    let invents = |rule: &Rule| rule.variable_counts().iter().any(|&[left, right]| left == 0 && right > 0);
    require!(!system.rules.iter().any(invents), "a rule has a new variable on the right");
    // For relative termination the whole signature is labelled, and otherwise the symbols of the rules are enough.
    let symbols: BTreeSet<_> = match system.is_relative() {
        true => system.signature.symbols().collect(),
        false => system.rules.iter().flat_map(Rule::sides).flat_map(Term::symbols).collect(),
    };
    let symbols = Vec::from_iter(symbols);
    let arity = |symbol| system.signature.arity(symbol);
    let parents: Vec<_> = symbols.iter().copied().filter(|&symbol| arity(symbol) > 0).collect();
    // A rule that changes its root needs a flat context, or it would be lost.
    require!(!parents.is_empty(), "all symbols are constants");

    let mut labels = Labels {
        old: &system.signature,
        new: Signature::default(),
        known: HashMap::default(),
        meanings: Vec::new(),
    };
    let (mut rules, mut size) = (Vec::new(), 0usize);
    for rule in &system.rules {
        // The roots must be a model: both sides of each labelled rule have the same one.
        let keeps_root = rule.lhs.symbol().is_some() && rule.lhs.symbol() == rule.rhs.symbol();
        let above = if keeps_root { &[] } else { &parents[..] };
        let holes = above.iter().flat_map(|&symbol| (0..arity(symbol)).map(move |index| (symbol, index)));
        for hole in holes.map(Some).chain(keeps_root.then_some(None)) {
            let rule =
                hole.map_or(rule.clone(), |(symbol, index)| in_context(rule, symbol, arity(symbol), index));
            let count = symbols.len().saturating_pow(rule.variable_bound());
            size = size.saturating_add(count.saturating_mul(rule.size()));
            require_room!(size <= MAX_SIZE, "the labelled system is too large");
            for choice in 0..count {
                effort.spend(3 * rule.size())?;
                let root_of = |x: Variable| symbols[choice / symbols.len().pow(x.0) % symbols.len()];
                rules.push(rule.map_sides(|side| labels.term(side, &root_of)));
            }
        }
    }
    Ok((System::full(Arc::new(labels.new), rules), labels.meanings))
}

fn in_context(rule: &Rule, symbol: Symbol, arity: usize, hole: usize) -> Rule {
    let other = |index: usize| Term::variable(Variable(rule.variable_bound() + index as u32));
    let around = |side: &Term| {
        Term::apply(symbol, (0..arity).map(|at| if at == hole { side.clone() } else { other(at) }))
    };
    rule.map_sides(around).normalized()
}

struct Labels<'a> {
    old: &'a Signature,
    new: Signature,
    known: HashMap<(Symbol, Vec<Symbol>), Symbol>,
    meanings: Vec<Label>,
}

impl Labels<'_> {
    fn term(&mut self, term: &Term, root_of: &dyn Fn(Variable) -> Symbol) -> Term {
        let Some(symbol) = term.symbol() else { return term.clone() };
        let root = |argument: &Term| match argument.head() {
            Head::Variable(variable) => root_of(variable),
            Head::Symbol(root) => root,
        };
        let key = (symbol, term.arguments().iter().map(root).collect::<Vec<_>>());
        let labelled = *self.known.entry(key).or_insert_with_key(|(_, roots)| {
            let (name, label) = (self.old.name(symbol), roots.iter().map(|&root| self.old.name(root)));
            let label = label.collect::<Vec<_>>().join(",");
            let is_long = !roots.is_empty() && name.len() + label.len() > MAX_NAME_BYTES;
            let abbreviation = is_long.then(|| format!("[labelled{}]", self.new.len()));
            let name = match &abbreviation {
                Some(short) => short.clone(),
                None if roots.is_empty() => name.into(),
                None => format!("{name}[{label}]"),
            };
            self.meanings.push(Label { symbol, roots: roots.clone(), abbreviation });
            self.new.add(&name, roots.len())
        });
        let arguments: Vec<_> =
            term.arguments().iter().map(|argument| self.term(argument, root_of)).collect();
        Term::apply(labelled, arguments)
    }
}
