//! The tokens of Prolog.

use std::ops::Range;

use nestrel_base::text::Source;
use nestrel_base::{Error, ErrorKind, Result};
use num_bigint::BigUint;

const MAX_TOKEN_BYTES: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    /// Without its quotes.
    Atom(String),
    Variable(String),
    /// In one spelling for each value.
    Number(String),
    /// In double quotes.
    Text(String),
    Punctuation(char),
    /// The full stop of a clause.
    Stop,
    End,
}

pub(super) struct Scanner<'a> {
    pub(super) source: Source<'a>,
    pub(super) offset: usize,
    /// What follows `query:` in line comments, and whether that came directly after the percent sign.
    pub(super) queries: Vec<(Range<usize>, bool)>,
    /// Something that was read as early systems read it, and that later ones read otherwise or reject.
    pub(super) archaism: Option<&'static str>,
}

pub(super) fn is_graphic(character: char) -> bool {
    "+-*/\\^<>=~:.?@#&$".contains(character)
}

pub(super) fn is_alphanumeric(character: char) -> bool {
    character == '_' || character.is_alphanumeric()
}

pub(super) fn starts_atom(character: char) -> bool {
    character.is_alphabetic() && !character.is_uppercase()
}

impl<'a> Scanner<'a> {
    pub(super) fn rest(&self) -> &'a [u8] {
        &self.source.bytes[self.offset..]
    }

    /// The next character, or `None` at the end and before bytes that are not UTF-8.
    pub(super) fn peek(&self) -> Option<char> {
        let rest = self.rest();
        rest[..rest.len().min(4)].utf8_chunks().next()?.valid().chars().next()
    }

    pub(super) fn take(&mut self) -> Option<char> {
        self.peek().inspect(|character| self.offset += character.len_utf8())
    }

    pub(super) fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> String {
        std::iter::from_fn(|| self.peek().filter(|&next| belongs(next)).and_then(|_| self.take())).collect()
    }

    pub(super) fn skip(&mut self, text: &str) -> bool {
        let is_next = self.rest().starts_with(text.as_bytes());
        self.offset += if is_next { text.len() } else { 0 };
        is_next
    }

    /// The next token and its offset.
    pub(super) fn next(&mut self) -> Result<(Token, usize)> {
        self.skip_layout()?;
        let start = self.offset;
        let token = match self.peek() {
            None if self.rest().is_empty() => Token::End,
            None => return Err(self.source.error(start, "this is not UTF-8; save the file as UTF-8")),
            Some('0'..='9') => Token::Number(self.number()?),
            Some('\'') => Token::Atom(self.quoted('\'')?),
            Some('"') => Token::Text(self.quoted('"')?),
            Some(first @ ('(' | ')' | '[' | ']' | '{' | '}' | ',' | '|' | '!' | ';')) => {
                self.offset += 1;
                if matches!(first, '!' | ';') { Token::Atom(first.into()) } else { Token::Punctuation(first) }
            }
            Some(first) if starts_atom(first) => Token::Atom(self.take_while(is_alphanumeric)),
            Some(first) if first == '_' || first.is_uppercase() => {
                Token::Variable(self.take_while(is_alphanumeric))
            }
            Some(first) if is_graphic(first) || first == '`' => {
                let name = self.take_while(|next| is_graphic(next) || next == '`');
                self.archaism = self.archaism.or(name.contains('`').then_some("a back quote"));
                let is_stop =
                    name == "." && self.peek().is_none_or(|next| next == '%' || next.is_whitespace());
                if is_stop { Token::Stop } else { Token::Atom(name) }
            }
            Some(other) => return Err(self.source.error(start, format!("no token starts with {other:?}"))),
        };
        if !matches!(token, Token::Text(_)) {
            self.check_length(start)?;
        }
        Ok((token, start))
    }

    /// The next token, which stays unread.
    pub(super) fn look_ahead(&self) -> Result<Token> {
        Ok(Self { queries: Vec::new(), ..*self }.next()?.0)
    }

    fn check_length(&self, start: usize) -> Result<()> {
        if self.offset - start <= MAX_TOKEN_BYTES {
            return Ok(());
        }
        let message = format!("a name or number has more than {MAX_TOKEN_BYTES} bytes, which is the limit");
        Err(self.source.locate(Error::new(ErrorKind::InputLimit, message), start))
    }

    fn skip_layout(&mut self) -> Result<()> {
        loop {
            let start = self.offset;
            if self.skip("%") {
                self.line_comment();
            } else if self.skip("/*") {
                let end = memchr::memmem::find(self.rest(), b"*/");
                self.offset +=
                    2 + end.ok_or_else(|| self.source.error(start, "this comment is never closed"))?;
            } else if self.peek().is_some_and(char::is_whitespace) {
                self.take();
            } else {
                return Ok(());
            }
        }
    }

    fn line_comment(&mut self) {
        let (start, rest) = (self.offset, self.rest());
        let line = &rest[..memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())];
        self.offset += line.len();
        if let Some(colon) = memchr::memchr(b':', line)
            && line[..colon].trim_ascii().eq_ignore_ascii_case(b"query")
        {
            self.queries.push((start + colon + 1..self.offset, line.starts_with(b"query:")));
        }
    }

    fn number(&mut self) -> Result<String> {
        let start = self.offset;
        if self.skip("0'") {
            let character = if self.skip("''") { Some('\'') } else { self.quoted_character(start)? };
            let character =
                character.ok_or_else(|| self.source.error(start, "a character must follow 0'"))?;
            return Ok(u32::from(character).to_string());
        }
        let radix = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find(|(prefix, _)| self.skip(prefix));
        let radix = radix.map_or(10, |(_, radix)| radix);
        let digits = self.take_while(|next| next.is_digit(radix));
        self.check_length(start)?;
        let value = if radix == 10 && matches!(self.rest(), [b'.', b'0'..=b'9', ..]) {
            self.offset += 1;
            self.take_while(|next| next.is_ascii_digit());
            if let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = self.rest()
            {
                self.offset += 2;
                self.take_while(|next| next.is_ascii_digit());
            }
            let value = String::from_utf8_lossy(&self.source.bytes[start..self.offset]).parse::<f64>();
            value.ok().filter(|value| value.is_finite()).map(|value| match format!("{value:?}") {
                shown if shown.contains('.') => shown,
                shown => shown.replace('e', ".0e"),
            })
        } else {
            BigUint::parse_bytes(digits.as_bytes(), radix).map(|value| value.to_string())
        };
        value.ok_or_else(|| self.source.error(start, "this number is malformed or too large"))
    }
}
