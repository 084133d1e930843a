//! Path orders.

use std::collections::BTreeMap;

use nestrel_proof::CpfVersion;
use nestrel_proof::term::{Signature, Symbol};

use super::orders::polynomials;
use super::writer::Writer;
use crate::trs::kernel::orders::path::Role;
use crate::trs::kernel::orders::{Order, PathOrder, Polynomials};

/// The weighted path order of CPF collapses no symbol, so an argument filter does that first. CeTA then takes the usable
/// rules from the filter alone, so that must drop all arguments that the order ignores.
pub(super) fn write(out: &mut Writer, order: &PathOrder, signature: &Signature) {
    // In CPF, a symbol without a status has all its arguments in it.
    let mut order = order.clone();
    for &symbol in order.weights.iter().flat_map(|weights| weights.0.keys()) {
        order.symbols.entry(symbol).or_insert(Role::Kept { precedence: 0, status: Vec::new() });
    }
    let order = &order;
    let collapses = order.symbols.values().any(|role| matches!(role, Role::Collapsed(_)));
    let Some(weights) = order.weights.as_ref().filter(|_| collapses) else {
        return path(out, order, signature);
    };
    let (mut filter, mut filtered) = (BTreeMap::new(), Signature::default());
    let (mut symbols, mut new_weights) = (BTreeMap::new(), BTreeMap::new());
    for symbol in signature.symbols() {
        let kept =
            Vec::from_iter((0..signature.arity(symbol)).filter(|&index| order.depends_on(symbol, index)));
        filtered.add(signature.name(symbol), kept.len());
        let renumbered =
            |old: &[usize]| Vec::from_iter(old.iter().map(|old| kept.partition_point(|index| index < old)));
        let role = order.symbols.get(&symbol);
        if let Some(Role::Collapsed(index)) = role {
            filter.insert(symbol, Role::Collapsed(*index));
            continue;
        }
        if let Some(Role::Kept { precedence, status }) = role {
            symbols.insert(symbol, Role::Kept { precedence: *precedence, status: renumbered(status) });
            filter.insert(symbol, Role::Kept { precedence: 0, status: kept.clone() });
        }
        if let Some(alternatives) = weights.0.get(&symbol) {
            let polynomial = |monomials: &Vec<(i64, Vec<usize>)>| {
                monomials.iter().map(|(value, factors)| (*value, renumbered(factors))).collect()
            };
            new_weights.insert(symbol, alternatives.iter().map(polynomial).collect());
        }
    }
    out.open("filteredRedPair");
    argument_filter(out, &filter, signature);
    path(out, &PathOrder { weights: Some(Polynomials(new_weights)), symbols }, &filtered);
}

/// Without weights, the status is an argument filter.
fn path(out: &mut Writer, order: &PathOrder, signature: &Signature) {
    let [name, list, entry] = match (&order.weights, out.version) {
        (Some(_), _) => ["weightedPathOrder", "precedenceStatus", "precedenceStatusEntry"],
        (None, CpfVersion::Two) => ["pathOrder", "statusPrecedence", "statusPrecedenceEntry"],
        (None, CpfVersion::Three) => ["recursivePathOrder", "statusPrecedence", "statusPrecedenceEntry"],
    };
    out.open(name);
    out.element(list, |out| {
        for (&symbol, role) in &order.symbols {
            let Role::Kept { precedence, status } = role else { continue };
            out.element(entry, |out| {
                out.symbol_with_arity(symbol, signature);
                out.leaf("precedence", precedence);
                match order.weights {
                    Some(_) => out.positions("status", status),
                    None => out.empty("lex"),
                }
            });
        }
    });
    match &order.weights {
        Some(weights) => polynomials(out, weights, signature),
        None => argument_filter(out, &order.symbols, signature),
    }
}

pub(super) fn argument_filter(out: &mut Writer, roles: &BTreeMap<Symbol, Role>, signature: &Signature) {
    out.element("argumentFilter", |out| {
        for (&symbol, role) in roles {
            out.element("argumentFilterEntry", |out| {
                out.symbol_with_arity(symbol, signature);
                match role {
                    Role::Collapsed(index) => out.leaf("collapsing", index + 1),
                    Role::Kept { status, .. } => out.positions("nonCollapsing", status),
                }
            });
        }
    });
}
