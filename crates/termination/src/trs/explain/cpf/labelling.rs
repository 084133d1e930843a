//! Closures under flat contexts. In CPF, root labelling and full tiling are such a closure and then a semantic labelling.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashSet;
use nestrel_base::Result;
use nestrel_proof::term::{Rule, Symbol, Term, Variable};

use super::names::{Names, fresh_variable};
use super::writer::{Writer, removed};
use super::{Proof, counted, orders, remaining, systems};
use crate::trs::kernel::System;
use crate::trs::kernel::strings::tiling::Tiled;
use crate::trs::kernel::strings::{StringRule, StringSystem, Weights};
use crate::trs::kernel::transformations::labelling::Label;

fn symbols(rules: &[Rule]) -> BTreeSet<Symbol> {
    rules.iter().flat_map(Rule::sides).flat_map(Term::symbols).collect()
}

/// For relative termination the kernel labels the whole signature, and CeTA only the symbols of the rules.
pub(crate) fn obstacle(system: &System) -> Option<&'static str> {
    (system.is_relative() && symbols(&system.rules).len() < system.signature.len())
        .then_some("beside weak rules, if some symbol is in no rule")
}

pub(super) fn label_roots(out: &mut Writer, system: &System, labels: &[Label], labelled: &[Rule]) {
    fn unlabelled(term: &Term, labels: &[Label]) -> Term {
        let arguments = term.arguments().iter().map(|argument| unlabelled(argument, labels));
        term.symbol().map_or(term.clone(), |symbol| Term::apply(labels[symbol.index()].symbol, arguments))
    }
    let parents = symbols(&system.rules).into_iter().map(|symbol| (symbol, system.signature.arity(symbol)));
    let keeps_root = |rule: &Rule| rule.lhs.symbol().is_some() && rule.lhs.symbol() == rule.rhs.symbol();
    let closure = close(out, &out.names.all_spellings(&system.rules), &Vec::from_iter(parents), keeps_root);
    let closure = Names::new(Vec::new(), closure);
    let old = |symbol: &Symbol| &*out.names.symbols[symbol.index()];
    let symbol = |Label { symbol, roots, .. }: &Label| {
        let roots: String = roots.iter().map(old).collect();
        format!("<labeledSymbol>{}<symbolLabel>{roots}</symbolLabel></labeledSymbol>", old(symbol))
    };
    let spell = |rule: &Rule| closure.inherited(rule, &rule.map_sides(|side| unlabelled(side, labels)));
    out.names = Rc::new(Names::new(labels.iter().map(symbol).collect(), labelled.iter().flat_map(spell)));
    systems::begin(out);
    out.open("semlab");
    out.element("model", |out| out.empty("rootLabeling"));
    out.rules("trs", labelled);
}

/// Puts spelled rules directly under each of some symbols, which come with their arities. Gives the new spelled rules.
fn close(
    out: &mut Writer,
    rules: &[Rule],
    parents: &[(Symbol, usize)],
    stays: fn(&Rule) -> bool,
) -> Vec<Rule> {
    let first = fresh_variable(rules).0;
    let variable = |index: usize| Term::variable(Variable(first + index as u32));
    let holes = |&(symbol, arity): &(Symbol, usize)| {
        (0..arity).map(move |index| (Term::apply(symbol, (0..arity).map(variable)), [index]))
    };
    let contexts: Vec<_> = parents.iter().flat_map(holes).collect();
    let mut closure = Vec::from_iter(rules.iter().filter(|rule| stays(rule)).cloned());
    for rule in rules.iter().filter(|rule| !stays(rule)) {
        for (context, hole) in &contexts {
            closure
                .push(rule.map_sides(|side| context.replace(hole, side.clone()).expect("it has the hole")));
        }
    }
    systems::begin(out);
    out.open("flatContextClosure");
    out.element("flatContexts", |out| contexts.iter().for_each(|(context, hole)| out.context(context, hole)));
    out.spelled_rules("trs", &closure);
    closure
}

pub(super) fn close_empty_sides(out: &mut Writer, system: &StringSystem) {
    let rules = Vec::from_iter(system.rules.iter().map(StringRule::to_terms));
    let parents = Vec::from_iter(system.letters().into_iter().map(|letter| (letter, 1)));
    let stays = |rule: &Rule| rule.sides().iter().all(|side| side.symbol().is_some());
    let closure = close(out, &out.names.all_spellings(&rules), &parents, stays);
    out.names = Rc::new(Names::new(out.names.symbols.clone(), closure));
}

/// The value of a string is the number whose digits are its first letters, the first being the least.
pub(super) fn tile(out: &mut Writer, system: &StringSystem, tiled: &Tiled) {
    let (letters, length) = (&tiled.alphabet.letters, tiled.alphabet.width as u32 - 1);
    let (radix, rules) = (letters.len(), Vec::from_iter(system.rules.iter().map(StringRule::to_terms)));
    let (values, parents) = (radix.pow(length), Vec::from_iter(letters.iter().map(|&letter| (letter, 1))));
    let spelled = out.names.all_spellings(&rules);
    (0..length).fold(spelled, |rules, _| close(out, &rules, &parents, |_| false));
    let function = |out: &mut Writer, name, value| out.element("arithFunction", |out| out.leaf(name, value));
    systems::begin(out);
    out.open("semlab");
    out.element("model", |out| {
        out.open("finiteModel");
        out.leaf("carrierSize", values);
        for (digit, &letter) in letters.iter().enumerate() {
            out.element("interpret", |out| {
                out.symbol_with_arity(letter, &system.signature);
                ["arithFunction", "sum"].into_iter().for_each(|name| out.open(name));
                function(out, "natural", digit);
                ["arithFunction", "product"].into_iter().for_each(|name| out.open(name));
                function(out, "natural", radix);
                function(out, "variable", 1);
            });
        }
    });
    let symbol = |tile: usize| {
        let value = (0..length).fold(0, |value, place| value * radix + tile / radix.pow(place) % radix);
        let letter = &out.names.symbols[letters[tile / values].index()];
        format!("<labeledSymbol>{letter}<numberLabel><number>{value}</number></numberLabel></labeledSymbol>")
    };
    let copies = copies(tiled);
    let spelled =
        copies.iter().zip(&tiled.origins).flat_map(|(copy, &at)| out.names.inherited(copy, &rules[at]));
    out.names = Rc::new(Names::new((0..radix * values).map(symbol).collect(), spelled));
    out.rules("trs", &copies);
}

fn copies(tiled: &Tiled) -> Vec<Rule> {
    tiled.system.rules.iter().map(StringRule::to_terms).collect()
}

/// The rules that go are split off, and their copies are removed from the tiled system.
pub(super) fn weigh_tiles(
    out: &mut Writer,
    system: &StringSystem,
    tiled: &Tiled,
    weights: &Weights,
    proof: &Proof,
) -> Result<()> {
    let (rules, remaining) = (counted(proof.goal), remaining(proof));
    let removed: Vec<_> = removed(&rules, &remaining).cloned().collect();
    let relatively = |out: &mut Writer| {
        tile(out, system, tiled);
        let (copies, removed) = (copies(tiled), HashSet::from_iter(removed.iter().map(Rule::sides)));
        let staying =
            copies.iter().zip(&tiled.origins).filter(|(_, at)| !removed.contains(&rules[**at].sides()));
        systems::begin(out);
        out.open("ruleRemoval");
        orders::write_weights(out, weights, &tiled.system);
        out.removal("trs", &copies, &Vec::from_iter(staying.map(|(copy, _)| copy.clone())));
        systems::write(out, None)
    };
    systems::split(out, &removed, relatively, proof.subproofs.first())
}
