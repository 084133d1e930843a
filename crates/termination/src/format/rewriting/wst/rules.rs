//! The rules of WST text.

use nestrel_base::Result;
use nestrel_base::text::tokens::{Kind, Token, excerpt};

use super::scanner::{ends_with_bar, starts_with_bar, starts_with_weight};
use super::warnings::Mention;
use super::{File, Format, PendingCondition};
use crate::trs::{SymbolId, TermId, check_depth};

pub(super) const ARROW: &str = "`->` or `->=`";

impl<'a> File<'a> {
    pub(super) fn rules(&mut self, open: Token) -> Result<()> {
        self.has_rules = true;
        while !self.reader.eat(Kind::Close)? {
            if self.reader.eat(Kind::End)? {
                return Err(self.reader.error(open, "this parenthesis is never closed"));
            }
            match self.format {
                Format::Srs => self.string_rule(),
                Format::Ptrs => self.probabilistic_rule(),
                _ => self.term_rule(),
            }?;
        }
        Ok(())
    }

    fn term_rule(&mut self) -> Result<()> {
        let (start, lhs, arrow) = (self.reader.peek()?, self.term()?, self.arrow()?);
        let (head, rhs) = (self.reader.peek()?, self.term()?);
        self.refuse_joined_marks(start, head)?;
        let rule =
            self.reader.build(arrow, |builder| builder.add_any_rule([lhs, rhs], arrow.is_mark("->=")))?;
        let mut separator = "|";
        while self.reader.eat_mark(separator)? {
            let (first, relation) = (self.term()?, self.reader.next()?);
            if !matches!(relation.text, b"->" | b"-><-" | b"==") {
                return Err(self.reader.unexpected(relation, "`->`, `-><-` or `==` in a condition"));
            }
            let sides = [first, self.term()?];
            self.conditions.push(PendingCondition { rule, relation, sides });
            separator = ",";
        }
        Ok(())
    }

    /// Looks at the heads of the two sides just read. To the grammar, `a -> b| c -> d` is two rules, and `a -> 1:a`
    /// ends in the constant `1:a`.
    fn refuse_joined_marks(&self, lhs: Token, rhs: Token) -> Result<()> {
        let is_first = self.reader.builder.data.rules.is_empty();
        let bar = "the `|` before a condition needs spaces around it";
        let (name, advice) = if starts_with_bar(lhs.text) && !is_first {
            (lhs, bar)
        } else if ends_with_bar(rhs.text) && self.is_bare(rhs) {
            (rhs, bar)
        } else if starts_with_weight(rhs.text) {
            (rhs, "weights belong in a .ptrs file")
        } else {
            return Ok(());
        };
        Err(self.reader.error(name, format!("`{}` would be one name; {advice}", excerpt(name.text))))
    }

    /// Whether the term just read is only its head.
    fn is_bare(&self, head: Token) -> bool {
        self.reader.offset == head.offset + head.text.len()
    }

    pub(super) fn arrow(&mut self) -> Result<Token<'a>> {
        let token = self.reader.next()?;
        if token.is_mark("->") || token.is_mark("->=") {
            return Ok(token);
        }
        Err(self.reader.unexpected(token, ARROW))
    }

    pub(super) fn term(&mut self) -> Result<TermId> {
        // Each open application, with where its arguments start among the finished terms.
        let (mut open, mut finished) = (Vec::new(), Vec::new());
        loop {
            let head = self.reader.expect(Kind::Name, "a term")?;
            if self.reader.eat(Kind::Open)? && !self.reader.eat(Kind::Close)? {
                open.push((head, finished.len()));
                self.reader.build(head, |_| check_depth(open.len()))?;
                continue;
            }
            let mut term = self.leaf(head)?;
            loop {
                let Some(&(head, start)) = open.last() else { return Ok(term) };
                finished.push(term);
                if self.reader.eat_mark(",")? {
                    break;
                }
                self.reader.expect(Kind::Close, "`,` or `)`")?;
                term = self.apply(head, &finished[start..])?;
                finished.truncate(start);
                open.pop();
            }
        }
    }

    fn leaf(&mut self, head: Token<'a>) -> Result<TermId> {
        let name = self.reader.name(head)?;
        // After a sorted signature, a file needs no list of variables.
        let is_implied =
            !self.sorts.is_empty() && !self.has_variables && self.reader.builder.find_symbol(name).is_none();
        if is_implied && self.is_bare(head) {
            return self.reader.build(head, |builder| builder.variable(name));
        }
        if self.reader.builder.has_variable(name) && self.is_bare(head) {
            return self.reader.builder.variable(name);
        }
        self.apply(head, &[])
    }

    fn apply(&mut self, head: Token<'a>, arguments: &[TermId]) -> Result<TermId> {
        let symbol = self.symbol(head, arguments.len())?;
        self.reader.build(head, |builder| builder.apply(symbol, arguments))
    }

    pub(super) fn symbol(&mut self, token: Token<'a>, arity: usize) -> Result<SymbolId> {
        let name = self.reader.name(token)?;
        if !self.is_strings() && self.reader.builder.has_variable(name) {
            return Err(self
                .reader
                .error(token, format!("`{name}` is a variable, so it takes no arguments")));
        }
        let symbol = self.reader.build(token, |builder| builder.symbol(name, arity))?;
        if symbol.0 as usize == self.mentions.len() {
            self.mentions.push(Mention { token, is_bare: arity == 0 && self.is_bare(token) });
        }
        Ok(symbol)
    }
}
