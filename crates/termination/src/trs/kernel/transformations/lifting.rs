//! Lambda lifting of frozen arguments: `if(c, x, f(p(x)))` becomes `if'(c, x)`, and `if'(false, x) -> f(p(x))` makes the call.
//!
//! A new symbol stands for one occurrence of the old one on a right side. It has that one's active arguments, and then
//! the variables of the frozen ones, which stay frozen. Putting the occurrences back maps new terms to old ones, and
//! each step from the image of a term is the image of a step from that term.

use std::collections::BTreeSet;
use std::sync::Arc;

use nestrel_proof::term::{Rule, Signature, Substitution, Symbol, Term, Variable};
use nestrel_proof::{Effort, Halt, require, require_room};

use crate::trs::Problem;
use crate::trs::kernel::System;
use crate::trs::problem::Frozen;

const MAX_NEW_SIZE: usize = 100_000;
const MAX_NEW_SYMBOLS: usize = 40;

/// What each new symbol stands for.
pub struct Occurrences {
    pub(crate) signature: Arc<Signature>,
    pub(crate) meanings: Vec<[Term; 2]>,
}

struct Lifting<'a> {
    system: &'a System,
    symbol: Symbol,
    signature: Signature,
    frozen: Frozen,
    new_rules: Vec<Rule>,
    meanings: Vec<[Term; 2]>,
    size: usize,
    effort: &'a Effort<'a>,
}

pub(crate) fn lift(system: &System, symbol: Symbol, effort: &Effort) -> Result<(System, Occurrences), Halt> {
    effort.spend(system.rules.iter().map(Rule::size).sum::<usize>() + system.signature.len())?;
    // Under a strategy, the new rules could block other steps.
    require!(system.normal_forms.is_empty(), "there is a strategy");
    for Rule { lhs, .. } in &system.rules {
        // A left side must not tell apart two terms with the same image.
        require!(lhs.is_linear(), "a left side is not linear");
        require!(!lhs.symbols().skip(1).any(|other| other == symbol), "the symbol is inside a left side");
        let is_seen = |(index, argument): (usize, &Term)| {
            system.frozen.contains(&(symbol, index)) && argument.symbol().is_some()
        };
        let looks_inside = lhs.symbol() == Some(symbol) && lhs.arguments().iter().enumerate().any(is_seen);
        require!(!looks_inside, "a left side looks into a frozen argument");
    }
    // A new variable could stand for a term that no variable of the left side holds.
    require!(system.rules.iter().all(Rule::is_proper), "a rule is not proper");
    let (signature, frozen) = (Signature::clone(&system.signature), Frozen::clone(&system.frozen));
    let mut lifting = Lifting {
        system,
        symbol,
        signature,
        frozen,
        new_rules: Vec::new(),
        meanings: Vec::new(),
        size: 0,
        effort,
    };
    let mut rules = Vec::new();
    for rule in &system.rules {
        rules.push(Rule { rhs: lifting.lifted(&rule.rhs)?, ..rule.clone() });
    }
    require!(!lifting.meanings.is_empty(), "nothing is lifted");
    rules.extend(lifting.new_rules);
    let signature = Arc::new(lifting.signature);
    let lifted = System { frozen: Arc::new(lifting.frozen), ..System::full(signature.clone(), rules) };
    Ok((lifted, Occurrences { signature, meanings: lifting.meanings }))
}

impl Lifting<'_> {
    fn lifted(&mut self, term: &Term) -> Result<Term, Halt> {
        let Some(root) = term.symbol() else { return Ok(term.clone()) };
        let is_frozen = |index: &usize| root == self.symbol && self.system.frozen.contains(&(root, *index));
        let (mut frozen, mut active): (Vec<_>, Vec<_>) = (0..term.arguments().len()).partition(is_frozen);
        if frozen.iter().all(|&index| term.arguments()[index].symbol().is_none()) {
            (frozen, active) = (Vec::new(), (0..term.arguments().len()).collect());
        }
        let mut arguments = active
            .iter()
            .map(|&index| self.lifted(&term.arguments()[index]))
            .collect::<Result<Vec<_>, _>>()?;
        if frozen.is_empty() {
            return Ok(Term::apply(root, arguments));
        }
        let variables =
            BTreeSet::from_iter(frozen.iter().flat_map(|&index| term.arguments()[index].variables()));
        let variables = Vec::from_iter(variables.into_iter().map(Term::variable));
        let arity = active.len() + variables.len();
        require_room!(
            self.meanings.len() < MAX_NEW_SYMBOLS && arity <= Problem::MAX_ARITY,
            "the new symbols are too large"
        );
        self.effort.spend(self.signature.len() + self.system.rules.len())?;
        let new = self.signature.add_fresh(self.system.signature.name(root), arity);
        self.frozen.extend((0..variables.len()).map(|index| (new, active.len() + index)));
        for rule in self.system.rules.iter().filter(|rule| rule.lhs.symbol() == Some(root)) {
            let Rule { lhs, rhs, is_weak } = rule.map_sides(|side| side.shifted(term.variable_bound()));
            let binding = |&index: &usize| {
                Some((lhs.arguments()[index].as_variable()?, term.arguments()[index].clone()))
            };
            let rhs = Substitution::from_iter(frozen.iter().filter_map(binding)).apply(&rhs);
            let lhs = Term::apply(
                new,
                active.iter().map(|&index| &lhs.arguments()[index]).chain(&variables).cloned(),
            );
            self.size = self.size.saturating_add(lhs.size()).saturating_add(rhs.size());
            require_room!(
                self.size <= MAX_NEW_SIZE && lhs.is_within_limits() && rhs.is_within_limits(),
                "the new rules are too large"
            );
            self.new_rules.push(Rule { lhs, rhs, is_weak }.normalized());
        }
        let general = |(index, argument): (usize, &Term)| match frozen.contains(&index) {
            true => argument.clone(),
            false => Term::variable(Variable(term.variable_bound() + index as u32)),
        };
        let old = Term::apply(root, term.arguments().iter().enumerate().map(general));
        let parts = active.iter().map(|&index| &old.arguments()[index]).chain(&variables).cloned();
        let Rule { lhs, rhs, .. } =
            Rule { lhs: Term::apply(new, parts), rhs: old.clone(), is_weak: false }.normalized();
        self.meanings.push([lhs, rhs]);
        arguments.extend(variables);
        Ok(Term::apply(new, arguments))
    }
}
