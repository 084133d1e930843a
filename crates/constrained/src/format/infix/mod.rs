//! Three formats of integer rules with infix terms: `.itrs`, KoAT's and Cora's. They share their tokens and terms.

pub(super) mod cora;
pub(super) mod itrs;
pub(super) mod koat;
mod scanner;
mod terms;

use std::collections::BTreeMap;

use nestrel_base::text::Source;
use nestrel_base::text::tokens::{Kind, Reader, Token, in_file};
use nestrel_base::{Context, Result};

use crate::input::{Draft, Role, SortName};
use crate::{Builder, TermId};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Itrs,
    Koat,
    Cora,
}

struct File<'a, 'b> {
    reader: Reader<'a, ()>,
    builder: &'b mut Builder,
    dialect: Dialect,
    /// The names of a section `VAR`.
    declared: foldhash::HashSet<&'a str>,
    /// Each with where it first stands. Cora's text declares its symbols, and so has none here.
    symbols: BTreeMap<&'a str, Token<'a>>,
    variables: BTreeMap<&'a str, Token<'a>>,
}

impl<'a, 'b> File<'a, 'b> {
    fn new(source: Source<'a>, dialect: Dialect, builder: &'b mut Builder, context: &'a Context) -> Self {
        let scan = if dialect == Dialect::Cora { scanner::scan::<true> } else { scanner::scan::<false> };
        let (declared, symbols, variables) = Default::default();
        Self { reader: Reader::new(source, scan, context), builder, dialect, declared, symbols, variables }
    }

    fn build<T>(&mut self, at: Token, call: impl FnOnce(&mut Builder) -> Result<T>) -> Result<T> {
        call(self.builder).map_err(|error| in_file(self.reader.source, at.offset, error))
    }

    fn node(&mut self, name: &str, arguments: Vec<TermId>, role: Role, at: Token) -> Result<TermId> {
        self.build(at, |builder| builder.term_at(name, arguments, role, at.offset))
    }

    /// Takes the next token if it is one of these marks.
    fn eat_any(&mut self, marks: &[&str]) -> Result<bool> {
        Ok(self.reader.next_if(|token| marks.iter().any(|mark| token.is_mark(mark)))?.is_some())
    }

    fn arrow(&mut self) -> Result<Token<'a>> {
        let token = self.reader.next()?;
        if token.is_mark("->") || token.is_mark("→") {
            Ok(token)
        } else {
            Err(self.reader.unexpected(token, "`->`"))
        }
    }

    fn add_rule(&mut self, sides: [TermId; 2], guard: Option<TermId>, at: Token) -> Result<()> {
        self.build(at, |builder| builder.add(Draft { sides, guard, variables: Vec::new() }, false))
    }

    /// The name of the next section, after its parenthesis. `None` at the end of the file.
    fn section(&mut self) -> Result<Option<Token<'a>>> {
        if self.reader.eat(Kind::End)? {
            return Ok(None);
        }
        self.reader.expect(Kind::Open, "`(` to start a section")?;
        self.reader.expect(Kind::Name, "the name of a section").map(Some)
    }

    /// The rest of a section `VAR`.
    fn declare_variables(&mut self) -> Result<()> {
        while !self.reader.eat(Kind::Close)? {
            let token = self.reader.expect(Kind::Name, "a variable or `)`")?;
            self.declared.insert(self.reader.name(token)?);
            self.reader.eat_mark(",")?;
        }
        Ok(())
    }

    /// Declares the symbols that the terms have. `sorts` gives those of a symbol, or `None` to have them inferred.
    fn declare_symbols(&mut self, sorts: impl Fn(&str) -> Option<Vec<SortName>>) -> Result<()> {
        let mut symbols = Vec::from_iter(std::mem::take(&mut self.symbols));
        symbols.sort_by_key(|(_, token)| token.offset);
        for (name, token) in symbols {
            if self.variables.contains_key(name) || self.declared.contains(name) {
                return Err(self
                    .reader
                    .error(token, format!("`{name}` is both a variable and a function symbol")));
            }
            self.build(token, |builder| builder.declare_at(name, sorts(name), token.offset))?;
        }
        Ok(())
    }
}
