//! The tokens of HOA.

use std::borrow::Cow;

use nestrel_base::text::Source;
use nestrel_base::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    Int(u32),
    /// What stands between the quotes.
    String(&'a str),
    /// `t` and `f` too.
    Identifier(&'a str),
    /// Without its `@`.
    Alias(&'a str),
    /// Without its colon.
    Header(&'a str),
    Sign(u8),
    Body,
    End,
    Abort,
    EndOfText,
}

const DIVIDERS: [(&str, Token); 3] =
    [("--BODY--", Token::Body), ("--END--", Token::End), ("--ABORT--", Token::Abort)];

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

/// One token of a text. Copying it is how a parser looks ahead.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    pub(super) source: Source<'a>,
    pub(super) token: Token<'a>,
    /// Where the token starts and ends.
    pub(super) at: usize,
    pub(super) end: usize,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(source: Source<'a>) -> Result<Self> {
        let mut scanner = Self { source, token: Token::EndOfText, at: 0, end: 0 };
        scanner.advance().map(|_| scanner)
    }

    /// Moves to the next token, and gives it.
    pub(super) fn advance(&mut self) -> Result<Token<'a>> {
        self.skip_blanks()?;
        let rest = &self.source.bytes[self.at..];
        let word = |from: usize| {
            let length = rest[from..].iter().take_while(|&&byte| is_word_byte(byte)).count();
            str::from_utf8(&rest[from..from + length]).expect("a word is ASCII")
        };
        let (token, length) = match rest.first() {
            None => (Token::EndOfText, 0),
            Some(b'0'..=b'9') => self.number(rest)?,
            Some(&sign @ (b'[' | b']' | b'{' | b'}' | b'(' | b')' | b'!' | b'&' | b'|' | b'=' | b';')) => {
                (Token::Sign(sign), 1)
            }
            Some(b'a'..=b'z' | b'A'..=b'Z' | b'_') => match word(0) {
                name if rest.get(name.len()) == Some(&b':') => (Token::Header(name), name.len() + 1),
                name => (Token::Identifier(name), name.len()),
            },
            Some(b'@') if !word(1).is_empty() => (Token::Alias(word(1)), 1 + word(1).len()),
            Some(b'"') => self.string(rest)?,
            Some(_) => match DIVIDERS.iter().find(|divider| rest.starts_with(divider.0.as_bytes())) {
                Some(&(text, token)) => (token, text.len()),
                None => {
                    let start = String::from_utf8_lossy(&rest[..rest.len().min(4)]);
                    return Err(
                        self.error(format!("unexpected `{}`", start.chars().next().unwrap_or_default()))
                    );
                }
            },
        };
        (self.token, self.end) = (token, self.at + length);
        Ok(token)
    }

    fn skip_blanks(&mut self) -> Result<()> {
        let (bytes, mut next, mut depth) = (self.source.bytes, self.end, 0usize);
        loop {
            if depth == 0 {
                self.at = next;
            }
            (next, depth) = match (&bytes[next..], depth) {
                ([b'/', b'*', ..], _) => (next + 2, depth + 1),
                ([b' ' | b'\t' | b'\n' | b'\r', ..], _) => (next + 1, depth),
                (_, 0) => return Ok(()),
                ([], _) => return Err(self.error("this comment has no end")),
                ([b'*', b'/', ..], _) => (next + 2, depth - 1),
                _ => (next + 1, depth),
            };
        }
    }

    fn number(&self, rest: &[u8]) -> Result<(Token<'a>, usize)> {
        let digits = &rest[..rest.iter().take_while(|byte| byte.is_ascii_digit()).count()];
        let value = digits
            .iter()
            .try_fold(0i32, |value, digit| value.checked_mul(10)?.checked_add(i32::from(digit - b'0')));
        match (value, digits) {
            (_, [b'0', _, ..]) => Err(self.error("a number has no leading zero")),
            (None, _) => Err(self.error("a number is less than 2^31")),
            (Some(value), _) => Ok((Token::Int(value as u32), digits.len())),
        }
    }

    fn string(&self, rest: &'a [u8]) -> Result<(Token<'a>, usize)> {
        let mut end = 1;
        while *rest.get(end).ok_or_else(|| self.error("this string has no end"))? != b'"' {
            end += 1 + usize::from(rest[end] == b'\\');
        }
        let text = str::from_utf8(&rest[1..end]).map_err(|_| self.error("this string is not UTF-8"))?;
        Ok((Token::String(text), end + 1))
    }

    #[inline]
    pub(super) fn eat(&mut self, sign: u8) -> Result<bool> {
        if self.token == Token::Sign(sign) { self.advance().map(|_| true) } else { Ok(false) }
    }

    pub(super) fn expect(&mut self, sign: u8) -> Result<()> {
        if self.eat(sign)? { Ok(()) } else { Err(self.expected(&format!("`{}`", char::from(sign)))) }
    }

    pub(super) fn int(&mut self, what: &str) -> Result<u32> {
        let Token::Int(value) = self.token else { return Err(self.expected(what)) };
        self.advance().map(|_| value)
    }

    /// The number of one of the `count` things that `header` declares.
    pub(super) fn index(&mut self, what: &str, count: u32, header: &str) -> Result<u32> {
        match self.token {
            Token::Int(value) if value >= count => Err(self
                .error(format!("there is no {what} {value}: `{header}` declares {count}, numbered from 0"))),
            Token::Int(value) => self.advance().map(|_| value),
            _ => Err(self.expected(&format!("the number of the {what}"))),
        }
    }

    /// A string, if one comes next.
    pub(super) fn text(&mut self) -> Result<Option<Cow<'a, str>>> {
        let Token::String(raw) = self.token else { return Ok(None) };
        self.advance().map(|_| Some(unquoted(raw)))
    }

    #[cold]
    pub(super) fn error(&self, message: impl Into<String>) -> Error {
        self.source.error(self.at, message)
    }

    #[cold]
    pub(super) fn expected(&self, what: &str) -> Error {
        let found: String =
            String::from_utf8_lossy(&self.source.bytes[self.at..self.end]).chars().take(40).collect();
        match self.token {
            Token::EndOfText => self.error(format!("expected {what}, found the end of the file")),
            _ => self.error(format!("expected {what}, found `{found}`")),
        }
    }
}

/// A backslash makes the next character plain.
fn unquoted(raw: &str) -> Cow<'_, str> {
    let mut characters = raw.chars();
    let plain = std::iter::from_fn(|| {
        characters.next().and_then(|next| if next == '\\' { characters.next() } else { Some(next) })
    });
    if raw.contains('\\') { Cow::Owned(plain.collect()) } else { Cow::Borrowed(raw) }
}

pub(in crate::format) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
