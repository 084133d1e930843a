//! Uncurrying. CPF states the extensions of the rules before they are uncurried.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use nestrel_proof::term::{Rule, Symbol, Term, Variable};

use super::names::{Names, fresh_variable, spell_as};
use super::systems;
use super::writer::Writer;
use crate::trs::kernel::System;

/// The uncurried rules with their extensions, and then one uncurrying rule for each new symbol.
fn parts<'a>(system: &System, uncurried: &'a System) -> (&'a [Rule], &'a [Rule]) {
    uncurried.rules.split_at(uncurried.rules.len() - (uncurried.signature.len() - system.signature.len()))
}

/// For each symbol that can take another argument, the symbol that has taken it.
fn successors(uncurrying: &[Rule]) -> BTreeMap<Symbol, Symbol> {
    uncurrying.iter().filter_map(|rule| rule.lhs.arguments()[0].symbol().zip(rule.rhs.symbol())).collect()
}

pub(crate) fn obstacle(system: &System, uncurried: &System) -> Option<&'static str> {
    let (rules, uncurrying) = parts(system, uncurried);
    let next = successors(uncurrying);
    let is_short = |rule: &Rule| rule.lhs.symbol().and_then(|root| next.get(next.get(&root)?)).is_some();
    let obstacles = [
        (!uncurried.normal_forms.is_empty(), "if it keeps the innermost strategy"),
        (uncurrying.is_empty(), "if no symbol is applied"),
        // CeTA takes the extension of an extension for a weak rule, and then misses it among the strict ones.
        (rules.iter().any(is_short), "if a left side lacks two arguments"),
    ];
    obstacles.into_iter().find_map(|(applies, obstacle)| applies.then_some(obstacle))
}

pub(super) fn write(out: &mut Writer, system: &System, application: Symbol, uncurried: &System) {
    let (rules, uncurrying) = parts(system, uncurried);
    let (next, mut rules) = (successors(uncurrying), rules.iter());
    let Variable(fresh) = fresh_variable(&out.names.all_spellings(&system.rules));
    let (mut extensions, mut spelled) = (Vec::new(), uncurrying.to_vec());
    for old in &system.rules {
        let mut models = out.names.spellings(old).to_vec();
        for (new, extra) in rules.by_ref().zip(fresh..) {
            spelled.extend(models.iter().map(|model| spell_as(new, model)));
            if !new.lhs.symbol().is_some_and(|root| next.contains_key(&root)) {
                break;
            }
            let applied =
                |side: &Term| Term::apply(application, [side.clone(), Term::variable(Variable(extra))]);
            models = models.iter().map(|model| model.map_sides(applied)).collect();
            extensions.extend_from_slice(&models);
        }
    }
    let mut names = Names::new(out.names.symbols.clone(), spelled);
    names.extend_to(&uncurried.signature);
    out.names = Rc::new(names);
    let heads: BTreeSet<_> = next.keys().filter(|head| head.index() < system.signature.len()).collect();
    systems::begin(out);
    out.open("uncurry");
    out.element("uncurryInformation", |out| {
        out.symbol(application);
        out.element("uncurriedSymbols", |out| {
            for &head in heads {
                out.element("uncurriedSymbolEntry", |out| {
                    out.symbol_with_arity(head, &system.signature);
                    let stages = std::iter::successors(Some(head), |stage| next.get(stage).copied());
                    stages.for_each(|stage| out.symbol(stage));
                });
            }
        });
        out.rules("uncurryRules", uncurrying);
        out.spelled_rules("etaRules", &extensions);
    });
    out.rules("trs", &uncurried.rules);
}
