//! Grammar rules, as the clauses that they stand for.

use nestrel_base::Result;
use nestrel_proof::term::Term;

use super::parser::Parser;
use super::program::shape;
use crate::logic::kernel::arithmetic::is_number;
use crate::logic::{EMPTY_LIST, LIST_CELL};

struct Translation<'a, 'b> {
    parser: &'a mut Parser<'b>,
    /// The offset of the rule.
    start: usize,
}

/// The clause for the rule that the parser has just read. Each nonterminal gains the list before it and the one after.
pub(super) fn translate(rule: &Term, start: usize, parser: &mut Parser) -> Result<Term> {
    let (mut translation, [head, body]) =
        (Translation { parser, start }, [0, 1].map(|side| &rule.arguments()[side]));
    let [before, after] = [translation.fresh()?, translation.fresh()?];
    let (head, body) = match shape(&translation.parser.signature, head) {
        // The terminals after the comma are put back.
        ("','", [head, terminals]) => {
            let rest = translation.fresh()?;
            let parts = vec![
                translation.body(body, &before, &rest)?,
                translation.terminals(terminals, &after, &rest)?,
            ];
            (head, translation.parser.apply("','", parts)?)
        }
        _ => (head, translation.body(body, &before, &after)?),
    };
    let head = translation.nonterminal(head, &before, &after)?;
    translation.parser.apply(":-", vec![head, body])
}

impl Translation<'_, '_> {
    fn fresh(&mut self) -> Result<Term> {
        self.parser.variable("_".into())
    }

    fn body(&mut self, body: &Term, before: &Term, after: &Term) -> Result<Term> {
        let name = shape(&self.parser.signature, body).0.to_owned();
        let goal = match (&name[..], body.arguments()) {
            ("", _) => return self.parser.apply("phrase", vec![body.clone(), before.clone(), after.clone()]),
            (EMPTY_LIST, []) | (LIST_CELL, [_, _]) => return self.terminals(body, before, after),
            ("','" | "->" | "*->", [first, second]) => {
                let middle = self.fresh()?;
                let parts = vec![self.body(first, before, &middle)?, self.body(second, &middle, after)?];
                return self.parser.apply(&name, parts);
            }
            (";" | "'|'", [first, second]) => {
                let parts = vec![self.body(first, before, after)?, self.body(second, before, after)?];
                return self.parser.apply(";", parts);
            }
            ("\\+", [only]) => {
                let unused = self.fresh()?;
                let inner = self.body(only, before, &unused)?;
                self.parser.apply(&name, vec![inner])?
            }
            ("!", []) => body.clone(),
            ("{}", []) => self.parser.apply("true", Vec::new())?,
            ("{}", [goal]) => goal.clone(),
            _ => return self.nonterminal(body, before, after),
        };
        // These take no terminal.
        let same = self.parser.apply("=", vec![before.clone(), after.clone()])?;
        self.parser.apply("','", vec![goal, same])
    }

    fn nonterminal(&mut self, term: &Term, before: &Term, after: &Term) -> Result<Term> {
        let (signature, source) = (&self.parser.signature, self.parser.scanner.source);
        let name = match shape(signature, term) {
            ("" | EMPTY_LIST | "!" | "{}" | "\\+" | "','" | ";" | "'|'" | "->" | LIST_CELL | ":", _) => None,
            (name, _) => term.symbol().filter(|&root| !is_number(signature, root)).map(|_| name.to_owned()),
        };
        let name = name.ok_or_else(|| {
            source.error(self.start, "this grammar rule has something else where a nonterminal belongs")
        })?;
        self.parser.apply(&name, [term.arguments(), &[before.clone(), after.clone()]].concat())
    }

    fn terminals(&mut self, mut list: &Term, before: &Term, after: &Term) -> Result<Term> {
        let mut elements = Vec::new();
        while let (LIST_CELL, [first, rest]) = shape(&self.parser.signature, list) {
            elements.push(first.clone());
            list = rest;
        }
        if shape(&self.parser.signature, list) != (EMPTY_LIST, &[]) {
            return Err(self
                .parser
                .scanner
                .source
                .error(self.start, "the terminals of a grammar rule must be a list that ends"));
        }
        let whole = self.parser.list(elements, Some(after.clone()))?;
        self.parser.apply("=", vec![before.clone(), whole])
    }
}
