//! Terms, by the precedence of their operators.

use foldhash::HashMap;
use nestrel_base::text::Source;
use nestrel_base::{Context, Error, ErrorKind, Result};
use nestrel_proof::term::{Signature, Symbol, Term, Variable};

use super::operators::{Fixity, MAX_PRIORITY, Operator, Operators};
use super::quoted::spelling;
use super::scanner::{Scanner, Token};
use crate::logic::{EMPTY_LIST, LIST_CELL, Problem};

const ARGUMENT_PRIORITY: u32 = 999;
const TERMS_BETWEEN_CHECKS: usize = 1024;

pub(super) struct Parser<'a> {
    pub(super) scanner: Scanner<'a>,
    pub(super) token: Token,
    /// The offset of the token.
    pub(super) start: usize,
    pub(super) operators: Operators,
    pub(super) signature: Signature,
    symbols: HashMap<(String, usize), Symbol>,
    /// The named variables of the present clause.
    variables: HashMap<String, Term>,
    variable_count: usize,
    depth: usize,
    size: usize,
    context: &'a Context,
}

impl<'a> Parser<'a> {
    pub(super) fn new(source: Source<'a>, offset: usize, context: &'a Context) -> Result<Self> {
        let mut scanner = Scanner { source, offset, queries: Vec::new(), archaism: None };
        let (token, start) = scanner.next()?;
        Ok(Self {
            scanner,
            token,
            start,
            operators: Operators::predefined(),
            signature: Signature::default(),
            symbols: HashMap::default(),
            variables: HashMap::default(),
            variable_count: 0,
            depth: 0,
            size: 0,
            context,
        })
    }

    /// A term with variables of its own, numbered in the order of the text.
    pub(super) fn sentence(&mut self) -> Result<Term> {
        (self.variables, self.variable_count) = (HashMap::default(), 0);
        self.term(MAX_PRIORITY)
    }

    pub(super) fn advance(&mut self) -> Result<Token> {
        let next;
        (next, self.start) = self.scanner.next()?;
        Ok(std::mem::replace(&mut self.token, next))
    }

    pub(super) fn expected(&self, wanted: &str) -> Error {
        let source = self.scanner.source;
        let found = match self.token {
            Token::End => "the end of the text".into(),
            _ => {
                let text = String::from_utf8_lossy(&source.bytes[self.start..self.scanner.offset]);
                format!("`{}`", text.chars().take(40).collect::<String>())
            }
        };
        source.error(self.start, format!("expected {wanted}, but found {found}"))
    }

    fn skip(&mut self, mark: char) -> Result<bool> {
        if self.token == Token::Punctuation(mark) { self.advance().map(|_| true) } else { Ok(false) }
    }

    fn close(&mut self, mark: char) -> Result<()> {
        if self.skip(mark)? { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    fn limit(&self, count: usize, limit: usize, holder: &str, things: &str) -> Result<()> {
        if count <= limit {
            return Ok(());
        }
        let message = format!("{holder} has more than {limit} {things}, which is the limit");
        Err(self.scanner.source.locate(Error::new(ErrorKind::InputLimit, message), self.start))
    }

    fn counted(&mut self, term: Term) -> Result<Term> {
        self.size += 1;
        if self.size.is_multiple_of(TERMS_BETWEEN_CHECKS) {
            self.context.check()?;
        }
        self.limit(self.size, Problem::MAX_SIZE, "the program", "occurrences of symbols and variables")?;
        self.limit(term.depth(), Problem::MAX_DEPTH, "a term", "levels").map(|()| term)
    }

    pub(super) fn apply(&mut self, name: &str, arguments: Vec<Term>) -> Result<Term> {
        let arity = arguments.len();
        self.limit(arity, Problem::MAX_ARITY, "a symbol", "arguments")?;
        let symbol =
            *self.symbols.entry((name.into(), arity)).or_insert_with(|| self.signature.add(name, arity));
        self.counted(Term::apply(symbol, arguments))
    }

    pub(super) fn variable(&mut self, name: String) -> Result<Term> {
        if let Some(known) = self.variables.get(&name) {
            return self.counted(known.clone());
        }
        let new = Term::variable(Variable(self.variable_count as u32));
        self.variable_count += 1;
        self.limit(self.variable_count, Problem::MAX_VARIABLES, "a clause", "variables")?;
        if name != "_" {
            self.variables.insert(name, new.clone());
        }
        self.counted(new)
    }

    fn term(&mut self, greatest: u32) -> Result<Term> {
        self.depth += 1;
        self.limit(self.depth, Problem::MAX_DEPTH, "a term", "levels")?;
        let (mut left, mut priority) = self.operand(greatest)?;
        loop {
            let name = match &self.token {
                Token::Atom(atom) => spelling(atom),
                Token::Punctuation(',') => spelling(","),
                Token::Punctuation('|') if greatest > ARGUMENT_PRIORITY => spelling("|"),
                _ => break,
            };
            let [infix, postfix] = [Fixity::Infix, Fixity::Postfix].map(|fixity| {
                self.operators
                    .get(&name, fixity)
                    .filter(|operator| operator.priority <= greatest && priority <= operator.left)
            });
            let Some(operator) = infix.or(postfix) else { break };
            self.advance()?;
            let right = infix.map(|operator| self.term(operator.right)).transpose()?;
            (left, priority) =
                (self.apply(&name, [left].into_iter().chain(right).collect())?, operator.priority);
        }
        self.depth -= 1;
        Ok(left)
    }

    /// A term without an operator to the right of its start, and its priority.
    fn operand(&mut self, greatest: u32) -> Result<(Term, u32)> {
        if !self.starts_term() {
            return Err(self.expected("a term"));
        }
        let (start, after) = (self.start, self.scanner.peek());
        let term = match self.advance()? {
            Token::Atom(atom) => return self.named(&spelling(&atom), start, after, greatest),
            Token::Variable(name) => self.variable(name)?,
            Token::Number(number) => self.apply(&number, Vec::new())?,
            Token::Text(text) => {
                let codes = text.chars().map(|code| self.apply(&u32::from(code).to_string(), Vec::new()));
                let codes = codes.collect::<Result<_>>()?;
                self.list(codes, None)?
            }
            Token::Punctuation('[') if self.skip(']')? => self.apply(EMPTY_LIST, Vec::new())?,
            Token::Punctuation('[') => {
                let elements = self.arguments()?;
                let tail = self.skip('|')?.then(|| self.term(ARGUMENT_PRIORITY)).transpose()?;
                self.close(']')?;
                self.list(elements, tail)?
            }
            Token::Punctuation('{') if self.skip('}')? => self.apply("{}", Vec::new())?,
            Token::Punctuation('{') => {
                let inner = self.enclosed('}')?;
                self.apply("{}", vec![inner])?
            }
            _ => self.enclosed(')')?,
        };
        Ok((term, 0))
    }

    fn starts_term(&self) -> bool {
        !matches!(self.token, Token::Punctuation(')' | ']' | '}' | ',' | '|') | Token::Stop | Token::End)
    }

    /// What starts with the atom at `start`, which is directly followed by the character `after`.
    fn named(&mut self, name: &str, start: usize, after: Option<char>, greatest: u32) -> Result<(Term, u32)> {
        if after == Some('(') {
            self.advance()?;
            let arguments = self.arguments()?;
            self.close(')')?;
            return Ok((self.apply(name, arguments)?, 0));
        }
        if let ("-", Token::Number(number)) = (name, &self.token) {
            let negative = if number == "0" { number.clone() } else { format!("-{number}") };
            self.advance()?;
            return Ok((self.apply(&negative, Vec::new())?, 0));
        }
        match self.operators.get(name, Fixity::Prefix) {
            Some(prefix) if self.starts_term() && !self.is_left_operand(&prefix, start)? => {
                let operand = self.term(prefix.right.min(greatest))?;
                Ok((self.apply(name, vec![operand])?, prefix.priority.min(greatest)))
            }
            _ => Ok((self.apply(name, Vec::new())?, 0)),
        }
    }

    /// Whether the prefix operator at `start`, before the token, is an operand, as in `- = x` and `f(table - 1)`.
    ///
    /// The standard wants brackets around such an operand. Systems accept it without, each in its own way, so it is
    /// an error where there are two readings.
    fn is_left_operand(&self, prefix: &Operator, start: usize) -> Result<bool> {
        let as_prefix = self.operator(&self.token, Fixity::Prefix);
        let [as_infix, as_postfix] =
            [Fixity::Infix, Fixity::Postfix].map(|fixity| self.operator(&self.token, fixity));
        if as_infix.or(as_postfix).is_none() {
            return Ok(false);
        }
        if prefix.gives_way {
            return Ok(true);
        }
        let (source, following) = (self.scanner.source, self.scanner.look_ahead()?);
        let fits = |operator: Operator| operator.priority <= prefix.right;
        let is_sign =
            matches!((&self.token, &following), (Token::Atom(name), Token::Number(_)) if name == "-");
        if self.scanner.peek() == Some('(') || is_sign || as_prefix.is_some_and(fits) {
            // In quotes it is a plain atom to some systems, which read `'-' - a` as a difference.
            if source.bytes[start] != b'\'' {
                return Ok(false);
            }
        } else if let (None, Some(infix), None) = (as_prefix, as_infix, as_postfix) {
            // In `\+ = - a`, the operand may as well be `=`.
            let takes_left =
                [Fixity::Infix, Fixity::Postfix].map(|fixity| self.operator(&following, fixity).is_some());
            if !fits(infix) || !takes_left.contains(&true) {
                return Ok(true);
            }
        }
        let advice = "put brackets around the one that is an operand, as in `(-) - a`";
        Err(source.error(start, format!("Prolog systems read these two operators differently; {advice}")))
    }

    fn operator(&self, token: &Token, fixity: Fixity) -> Option<Operator> {
        let Token::Atom(name) = token else { return None };
        self.operators.get(&spelling(name), fixity)
    }

    fn enclosed(&mut self, mark: char) -> Result<Term> {
        let inner = self.term(MAX_PRIORITY)?;
        self.close(mark).map(|()| inner)
    }

    fn arguments(&mut self) -> Result<Vec<Term>> {
        let mut arguments = vec![self.term(ARGUMENT_PRIORITY)?];
        while self.skip(',')? {
            arguments.push(self.term(ARGUMENT_PRIORITY)?);
        }
        Ok(arguments)
    }

    pub(super) fn list(&mut self, elements: Vec<Term>, tail: Option<Term>) -> Result<Term> {
        let tail = tail.map_or_else(|| self.apply(EMPTY_LIST, Vec::new()), Ok)?;
        elements.into_iter().try_rfold(tail, |tail, element| self.apply(LIST_CELL, vec![element, tail]))
    }
}
