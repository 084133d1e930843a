//! A position among the tokens, the errors that are reported there, and the bound on nesting.

use std::sync::Arc;

use nestrel_base::{Context, Error, ErrorKind};

use super::keywords::{Role, role, usual_spelling};
use super::scopes::{Meaning, Scopes};
use super::tree::{Name, Position};
use super::{Input, MAX_NESTING};
use crate::Dialect;
use crate::arena::Arena;
use crate::preprocess::{Kind, Token};

/// How many tokens are read between two looks at the context.
const TOKENS_PER_CHECK: usize = 4096;

pub(super) type Parsed<T> = Result<T, Failure>;

pub(super) enum Failure {
    /// A fault of the text, after which other parts of it can still be read.
    Flaw(Position, ErrorKind, String),
    /// The arena is full, or the context has stopped the work.
    Fatal(Error),
}

impl Failure {
    pub(super) fn at(position: Position, message: impl Into<String>) -> Self {
        Self::Flaw(position, ErrorKind::Parse, message.into())
    }

    pub(super) fn into_error(self, files: &[Arc<str>]) -> Error {
        match self {
            Self::Flaw(position, kind, message) => position.error(files, kind, message),
            Self::Fatal(error) => error,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

pub(super) struct Parser<'a, 't> {
    pub(super) arena: &'a Arena,
    input: Input<'t>,
    context: &'t Context,
    /// That of the next token. The `End` is never passed.
    pub(super) index: usize,
    next_check: usize,
    pub(super) scopes: Scopes<'a>,
    depth: usize,
    /// The depth of the deepest node in the chain of operators that is being read.
    reach: usize,
}

impl<'a, 't> Parser<'a, 't> {
    pub(super) fn new(arena: &'a Arena, input: Input<'t>, context: &'t Context) -> Result<Self, Error> {
        let mut scopes = Scopes::default();
        for name in input.type_names {
            scopes.declare(arena.text(name)?, Meaning::Type);
        }
        Ok(Self { arena, input, context, index: 0, next_check: 0, scopes, depth: 0, reach: 0 })
    }

    pub(super) fn is_lenient(&self) -> bool {
        self.input.dialect == Dialect::Lenient
    }

    /// Whether a name that is not declared may be a type or a macro.
    pub(super) fn may_be_unread(&self, name: &str) -> bool {
        self.is_lenient() || self.input.macros.is_some_and(|macros| macros.unread_header(name).is_some())
    }

    pub(super) fn token(&self, distance: usize) -> &'t Token {
        &self.input.tokens[(self.index + distance).min(self.input.tokens.len() - 1)]
    }

    /// The one that was read last.
    pub(super) fn last_token(&self) -> &'t Token {
        &self.input.tokens[self.index.saturating_sub(1)]
    }

    /// The text of a token ahead, with a keyword in its usual spelling.
    pub(super) fn ahead(&self, distance: usize) -> &'t str {
        usual_spelling(&self.token(distance).text)
    }

    pub(super) fn peek(&self) -> &'t str {
        self.ahead(0)
    }

    pub(super) fn role(&self, distance: usize) -> Option<Role> {
        role(self.ahead(distance))
    }

    pub(super) fn position(&self) -> Position {
        position_of(self.token(0))
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.token(0).kind == Kind::End
    }

    pub(super) fn advance(&mut self) -> &'t str {
        let text = self.peek();
        self.index += usize::from(!self.is_at_end());
        text
    }

    pub(super) fn accept(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        self.index += usize::from(is_next);
        is_next
    }

    pub(super) fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.accept(text) { Ok(()) } else { Err(self.missing(&format!("`{text}`"))) }
    }

    /// Reads the `,` or the closing token after an item of a list, and tells whether it was a `,`.
    pub(super) fn continues(&mut self, close: &str) -> Parsed<bool> {
        if self.accept(",") {
            Ok(true)
        } else if self.accept(close) {
            Ok(false)
        } else {
            Err(self.missing(&format!("`,` or `{close}`")))
        }
    }

    /// Reads one item or more with commas between them, and the closing token.
    pub(super) fn list<T>(
        &mut self,
        close: &str,
        mut read: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = vec![read(self)?];
        while self.continues(close)? {
            items.push(read(self)?);
        }
        Ok(items)
    }

    pub(super) fn parenthesised<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect("(")?;
        let inner = read(self)?;
        self.expect(")")?;
        Ok(inner)
    }

    pub(super) fn is_name(&self, distance: usize) -> bool {
        self.token(distance).kind == Kind::Name && self.role(distance).is_none()
    }

    pub(super) fn is_undeclared(&self, distance: usize) -> bool {
        self.is_name(distance)
            && self.scopes.meaning(self.ahead(distance)).is_none()
            && !self.is_type_name(distance)
    }

    pub(super) fn name(&mut self) -> Parsed<Name<'a>> {
        if !self.is_name(0) {
            return Err(self.expected("a name"));
        }
        Ok(Name { position: self.position(), text: self.arena.text(self.advance())? })
    }

    pub(super) fn error(&self, message: impl Into<String>) -> Failure {
        Failure::at(self.position(), message)
    }

    pub(super) fn expected(&self, what: &str) -> Failure {
        let token = self.token(0);
        self.error(match token.kind {
            Kind::Stray => token.text.to_string(),
            Kind::End => format!("expected {what}, but the text ends"),
            _ => format!("expected {what}, but found `{:.40}`", token.text),
        })
    }

    /// The error for a token that is left out. If a line ends before the next token, it belongs on that line.
    pub(super) fn missing(&self, what: &str) -> Failure {
        let (last, next) = (self.last_token(), self.token(0));
        if last.line == next.line || last.line.number == 0 || matches!(next.kind, Kind::Stray | Kind::End) {
            return self.expected(what);
        }
        let message = format!("expected {what} after `{:.40}`, but found `{:.40}`", last.text, next.text);
        Failure::at(position_of(last), message)
    }

    /// Passes over a bracket and all up to its partner.
    pub(super) fn skip_group(&mut self, open: &str, close: &str) -> Parsed<()> {
        let (start, mut depth) = (self.position(), 1_usize);
        self.context.check()?;
        self.expect(open)?;
        while depth > 0 {
            if self.is_at_end() {
                return Err(Failure::at(start, format!("this `{open}` has no `{close}`")));
            }
            let text = self.advance();
            depth = depth + usize::from(text == open) - usize::from(text == close);
        }
        Ok(())
    }

    /// Stops if the context asks for that. Every loop over items calls it.
    pub(super) fn check_context(&mut self) -> Parsed<()> {
        if self.index >= self.next_check {
            self.next_check = self.index + TOKENS_PER_CHECK;
            self.context.check()?;
        }
        Ok(())
    }

    pub(super) fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let scope = self.scopes.open();
        let result = read(self);
        self.scopes.close(scope);
        result
    }

    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.descend(1)?;
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Notes a node so many levels below the present one.
    pub(super) fn descend(&mut self, levels: usize) -> Parsed<()> {
        self.reach = self.reach.max(self.depth + levels);
        self.check_depth(self.depth + levels)
    }

    /// Reads operators that group to the left, and so grow a tree from its root.
    pub(super) fn chain<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.reach, self.depth);
        let result = read(self);
        self.reach = self.reach.max(outer);
        result
    }

    /// Notes that the chain has a new root.
    pub(super) fn link(&mut self) -> Parsed<()> {
        self.reach += 1;
        self.check_depth(self.reach)
    }

    fn check_depth(&self, depth: usize) -> Parsed<()> {
        if depth <= MAX_NESTING {
            return Ok(());
        }
        let message = format!("statements, expressions and declarators nest at most {MAX_NESTING} deep");
        Err(Failure::Flaw(self.position(), ErrorKind::InputLimit, message))
    }
}

fn position_of(token: &Token) -> Position {
    Position { line: token.line, column: token.column, include: token.include }
}
