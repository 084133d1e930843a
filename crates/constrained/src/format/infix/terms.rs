//! Infix terms, by the precedence of their operators.

use nestrel_base::Result;
use nestrel_base::text::tokens::{Kind, Token};

use super::{Dialect, File};
use crate::input::{Role, is_literal};
use crate::{Problem, TermId};

/// From the loosest to the tightest, as in Java. Each operator has its name and then its signs.
const LEVELS: [&[(&str, &[&str])]; 7] = [
    &[("or", &["||", "\\/", "∨"])],
    &[("and", &["&&", "/\\", "∧"])],
    &[("=", &["=", "==", "<=>", "⇔"]), ("distinct", &["!=", "≠"])],
    &[("<", &["<"]), ("<=", &["<=", "≤"]), (">", &[">"]), (">=", &[">=", "≥"])],
    &[("+", &["+"]), ("-", &["-"])],
    &[("*", &["*"]), ("div", &["/"]), ("mod", &["%"])],
    &[("^", &["^", "**"])],
];
const DISJUNCTION: usize = 0;
const CONJUNCTION: usize = 1;
const POWER: usize = 6;

/// A term, and the level of the operator at its root unless that is in parentheses.
type Operand = (TermId, Option<usize>);

impl<'a> File<'a, '_> {
    pub(super) fn term(&mut self) -> Result<TermId> {
        Ok(self.level(0, 0)?.0)
    }

    /// A symbol with its arguments, whatever its name is.
    pub(super) fn call(&mut self) -> Result<TermId> {
        let head = self.reader.expect(Kind::Name, "a function symbol")?;
        self.application(head, 0)
    }

    fn level(&mut self, level: usize, depth: usize) -> Result<Operand> {
        let Some(operators) = LEVELS.get(level) else { return Ok((self.operand(depth)?, None)) };
        let name =
            |token: &Token| operators.iter().find(|(_, signs)| signs.iter().any(|sign| token.is_mark(sign)));
        let mut left = self.level(level + 1, depth)?;
        while let Some(sign) = self.reader.next_if(|token| name(token).is_some())? {
            let (name, right) = (name(&sign).expect("it was just found").0, self.level(level + 1, depth)?);
            let is_mixed = level == DISJUNCTION && [left.1, right.1].contains(&Some(CONJUNCTION));
            let refusal = match (self.dialect, name) {
                (Dialect::Cora, _) if is_mixed => Some("a disjunction of conjunctions needs parentheses"),
                (Dialect::Koat, "^") if left.1 == Some(POWER) => Some("a power of a power needs parentheses"),
                (Dialect::Koat, "div" | "mod") | (Dialect::Itrs | Dialect::Cora, "^") => {
                    Some("this format has no such operator")
                }
                _ => None,
            };
            left.0 = match (refusal, self.dialect, name) {
                (Some(refusal), ..) => return Err(self.reader.error(sign, refusal)),
                (_, Dialect::Itrs, "div" | "mod") => self.truncating(name, [left.0, right.0], sign)?,
                _ => self.node(name, vec![left.0, right.0], Role::Operator, sign)?,
            };
            left.1 = Some(level);
        }
        Ok(left)
    }

    /// Java's division or remainder. It is the Euclidean one for a dividend that is not negative, and symmetric about 0.
    fn truncating(&mut self, name: &str, [dividend, divisor]: [TermId; 2], at: Token) -> Result<TermId> {
        let zero = self.node("0", Vec::new(), Role::Bare, at)?;
        let mut apply =
            |name: &str, arguments: &[TermId]| self.node(name, arguments.into(), Role::Operator, at);
        let (is_natural, plain) = (apply("<=", &[zero, dividend])?, apply(name, &[dividend, divisor])?);
        let opposite = apply("-", &[dividend])?;
        let mirrored = apply(name, &[opposite, divisor])?;
        let mirrored = apply("-", &[mirrored])?;
        apply("ite", &[is_natural, plain, mirrored])
    }

    fn operand(&mut self, depth: usize) -> Result<TermId> {
        let token = self.reader.next()?;
        if depth > Problem::MAX_DEPTH {
            return self.build(token, |builder| builder.refuse_depth());
        }
        let is_negation = token.is_mark("!")
            || token.is_mark("¬")
            || (self.dialect == Dialect::Cora && token.text == b"not");
        match token.kind {
            // `-x^2` is the opposite of a square.
            _ if is_negation || token.is_mark("-") => {
                let only = self.level(POWER, depth + 1)?.0;
                self.node(if is_negation { "not" } else { "-" }, vec![only], Role::Operator, token)
            }
            Kind::Open => {
                let inner = self.level(0, depth + 1)?.0;
                self.reader.expect(Kind::Close, "an operator or `)`").map(|_| inner)
            }
            Kind::Name if self.reader.peek()?.kind == Kind::Open => self.application(token, depth),
            Kind::Name => self.leaf(token),
            _ => Err(self.reader.unexpected(token, "a term")),
        }
    }

    fn application(&mut self, head: Token<'a>, depth: usize) -> Result<TermId> {
        let (name, mut arguments) = (self.reader.name(head)?, Vec::new());
        if is_literal(name) {
            return Err(self
                .reader
                .error(head, format!("`{name}` is spelled like a value; choose another name")));
        }
        if self.reader.eat(Kind::Open)? && !self.reader.eat(Kind::Close)? {
            while arguments.is_empty() || self.reader.eat_mark(",")? {
                arguments.push(self.level(0, depth + 1)?.0);
            }
            self.reader.expect(Kind::Close, "`,` or `)`")?;
        }
        self.symbols.entry(name).or_insert(head);
        self.node(name, arguments, Role::Applied, head)
    }

    fn leaf(&mut self, token: Token<'a>) -> Result<TermId> {
        let name = match (self.dialect, self.reader.name(token)?) {
            (Dialect::Itrs | Dialect::Koat, "TRUE") => "true",
            (Dialect::Itrs | Dialect::Koat, "FALSE") => "false",
            (Dialect::Itrs, name) if !self.declared.contains(name) && !name.starts_with(char::is_numeric) => {
                return self.application(token, 0);
            }
            (Dialect::Itrs, name @ ("true" | "false")) => {
                return Err(self
                    .reader
                    .error(token, format!("`{name}` is spelled like a value; choose another name")));
            }
            (_, name) => name,
        };
        self.variables.entry(name).or_insert(token);
        self.node(name, Vec::new(), Role::Bare, token)
    }
}
