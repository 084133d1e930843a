//! The library predicates that a program calls without defining them. Their clauses are in `library.pl`.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;
use nestrel_base::text::Source;
use nestrel_base::{Context, Result};
use nestrel_proof::Effort;
use nestrel_proof::math::graph;
use nestrel_proof::term::{Signature, Symbol, Term};

use super::parser::Parser;
use super::program::{conjuncts, shape};
use super::scanner::Token;
use crate::logic::kernel::Program;
use crate::logic::{Clause, ProblemData, renumbered};

const TEXT: &str = include_str!("library.pl");

/// Adds the clauses of each library predicate whose name the program has, unless it needs none or defines that itself.
/// A predicate whose name is `declared` is the program's own too, even if it has no clauses.
pub(super) fn link(problem: &mut ProblemData, declared: &BTreeSet<String>, context: &Context) -> Result<()> {
    if !problem.unknown.is_empty() || Program::of(problem, &Effort::unlimited(context)).is_ok() {
        return Ok(());
    }
    context.check()?;
    let (library, clauses) = read(context)?;
    let mut signature = (*problem.signature).clone();
    let mut numbers =
        HashMap::from_iter(signature.symbols().map(|symbol| (indicator(&signature, symbol), symbol)));
    let defined = BTreeSet::from_iter(problem.clauses.iter().filter_map(|clause| clause.head.symbol()));
    let is_taken = |symbol: usize| {
        numbers.get(&indicator(&library, Symbol(symbol as u32))).is_some_and(|own| defined.contains(own))
    };
    let used = |symbol: usize| {
        let own = clauses.iter().filter(move |clause| clause.head.symbol() == Some(Symbol(symbol as u32)));
        own.flat_map(|clause| &clause.body).flat_map(Term::symbols).map(Symbol::index)
    };
    let needs = |roots: &[usize]| graph::reachable(library.len(), roots.iter().copied(), used);
    // The program's own clauses for a symbol would change what the library's clauses do.
    let is_intact = |&root: &usize| {
        !needs(&[root]).into_iter().enumerate().any(|(symbol, is_needed)| is_needed && is_taken(symbol))
    };
    let named = library.symbols().filter(|&symbol| {
        signature.has_name(library.name(symbol)) && !declared.contains(library.name(symbol))
    });
    let public = named.filter(|&symbol| !library.name(symbol).starts_with("'$")).map(Symbol::index);
    let is_linked = needs(&Vec::from_iter(public.filter(is_intact)));
    let mut symbol = |old: Symbol| {
        *numbers
            .entry(indicator(&library, old))
            .or_insert_with(|| signature.add(library.name(old), library.arity(old)))
    };
    let linked =
        clauses.iter().filter(|clause| clause.head.symbol().is_some_and(|root| is_linked[root.index()]));
    problem.clauses.extend(linked.map(|clause| clause.map(|atom| renumbered(atom, &mut symbol))));
    problem.signature = Arc::new(signature);
    Ok(())
}

fn indicator(signature: &Signature, symbol: Symbol) -> (String, usize) {
    (signature.name(symbol).into(), signature.arity(symbol))
}

fn read(context: &Context) -> Result<(Signature, Vec<Clause>)> {
    let (mut parser, mut clauses) =
        (Parser::new(Source::new(TEXT.as_bytes(), "the library")?, 0, context)?, Vec::new());
    while parser.token != Token::End {
        let sentence = parser.sentence()?;
        clauses.push(match shape(&parser.signature, &sentence) {
            (":-", [head, body]) => Clause { head: head.clone(), body: conjuncts(&parser.signature, body) },
            _ => Clause { head: sentence, body: Vec::new() },
        });
        parser.advance()?;
    }
    Ok((parser.signature, clauses))
}
