//! The integer transition systems of the tool KoAT, `.koat`. They are read for their termination, whatever their goal.

use std::collections::BTreeMap;
use std::sync::Arc;

use nestrel_base::text::Source;
use nestrel_base::text::tokens::{Kind, Token};
use nestrel_base::{Context, Result};

use super::{Dialect, File};
use crate::input::{Role, SortName};
use crate::terms::Sort;
use crate::{Builder, TermId};

pub(in crate::format) fn read(source: Source, builder: &mut Builder, context: &Context) -> Result<()> {
    let (mut file, mut arities) = (File::new(source, Dialect::Koat, builder, context), None);
    while let Some(section) = file.section()? {
        match section.text {
            b"GOAL" => file.words(&["COMPLEXITY", "TERMINATION"], "`COMPLEXITY` or `TERMINATION`")?,
            b"STARTTERM" if !file.builder.has_entry_point() => file.start_term()?,
            b"VAR" => file.declare_variables()?,
            b"RULES" => {
                let arities = arities.get_or_insert_default();
                while !file.reader.eat(Kind::Close)? {
                    file.transition(arities)?;
                }
            }
            _ => return Err(file.reader.unexpected(section, "`GOAL`, one `STARTTERM`, `VAR` or `RULES`")),
        }
    }
    let arities = arities.ok_or_else(|| source.error(0, "the file has no RULES section"))?;
    // Without an entry point, a call must not be an argument of a start term.
    let integer = SortName::Theory(Sort::Int);
    let result =
        if file.builder.has_entry_point() { integer.clone() } else { SortName::User("Result".into()) };
    file.declare_symbols(|name| {
        Some([vec![integer.clone(); *arities.get(name)?], vec![result.clone()]].concat())
    })
}

impl<'a> File<'a, '_> {
    /// The rest of a section, which is one of these words.
    fn words(&mut self, words: &[&str], wanted: &str) -> Result<()> {
        let token = self.reader.next()?;
        if !words.iter().any(|word| token.is_word(word)) {
            return Err(self.reader.unexpected(token, wanted));
        }
        self.reader.expect(Kind::Close, "`)`").map(drop)
    }

    fn start_term(&mut self) -> Result<()> {
        if self.reader.next_if(|token| token.is_word("CONSTRUCTOR"))?.is_some() {
            self.reader.eat_mark("-")?;
            return self.words(&["BASED"], "`CONSTRUCTOR-BASED`");
        }
        let wanted = "`(FUNCTIONSYMBOLS` and one symbol";
        let [open, keyword, start] = [self.reader.next()?, self.reader.next()?, self.reader.next()?];
        if open.kind != Kind::Open || !keyword.is_word("FUNCTIONSYMBOLS") || start.kind != Kind::Name {
            return Err(self.reader.unexpected(open, wanted));
        }
        let name = self.reader.name(start)?;
        self.builder.enter_at(name, start.offset);
        (0..2).try_for_each(|_| self.reader.expect(Kind::Close, "`)`").map(drop))
    }

    /// `Com_n` makes several calls. One of them runs for ever if the whole does, so each gets a rule.
    fn transition(&mut self, arities: &mut BTreeMap<Arc<str>, usize>) -> Result<()> {
        let (lhs, arrow, mut calls) = (self.location(arities)?, self.weighted_arrow()?, Vec::new());
        let count =
            |token: &Token| str::from_utf8(token.text.strip_prefix(b"Com_")?).ok()?.parse::<usize>().ok();
        match self.reader.next_if(|token| count(token).is_some())? {
            None => calls.push(self.location(arities)?),
            Some(compound) => {
                self.reader.expect(Kind::Open, "`(`")?;
                while !self.reader.eat(Kind::Close)? {
                    calls.push(self.location(arities)?);
                    self.reader.eat_mark(",")?;
                }
                if count(&compound) != Some(calls.len()) {
                    return Err(self.reader.error(compound, format!("this has {} calls", calls.len())));
                }
            }
        }
        let is_bracketed = self.reader.eat_mark("[")?;
        let guard = (is_bracketed || self.reader.eat_mark(":|:")?).then(|| self.term()).transpose()?;
        if is_bracketed && !self.reader.eat_mark("]")? {
            return Err(self.reader.unexpected(self.reader.peek()?, "`]`"));
        }
        calls.into_iter().try_for_each(|rhs| self.add_rule([lhs, rhs], guard, arrow))
    }

    /// A call on polynomials.
    fn location(&mut self, arities: &mut BTreeMap<Arc<str>, usize>) -> Result<TermId> {
        let call = self.call()?;
        let syntax = self.builder.syntax(call)?;
        arities.entry(syntax.name.clone()).or_insert(syntax.arguments.len());
        let mut waiting = syntax.arguments.clone();
        while let Some(part) = waiting.pop().map(|part| self.builder.syntax(part)).transpose()? {
            if part.role == Role::Applied {
                return Err(self.reader.source.error(part.place, "an argument may hold no call"));
            }
            waiting.extend(&part.arguments);
        }
        Ok(call)
    }

    /// `->`, or `-{cost}>`. Costs do not matter to termination.
    fn weighted_arrow(&mut self) -> Result<Token<'a>> {
        let Some(start) = self.reader.next_if(|token| token.is_mark("-{"))? else { return self.arrow() };
        while !self.reader.eat_mark("}")? {
            if self.reader.next()?.kind == Kind::End {
                return Err(self.reader.error(start, "this cost is never closed"));
            }
        }
        if self.reader.eat_mark(">")? {
            Ok(start)
        } else {
            Err(self.reader.unexpected(self.reader.peek()?, "`>`"))
        }
    }
}
