//! The lines of a text in Mata's format, as tokens.

use std::borrow::Cow;

use nestrel_base::text::Source;
use nestrel_base::text::tokens::skip_while;
use nestrel_base::{Call, Result, owned};

#[derive(Clone, PartialEq)]
pub(super) enum Token<'a> {
    /// A name, a key with its `%` or the type of a section with its `@`.
    Bare(&'a str),
    Quoted(Cow<'a, str>),
    /// A connective or a bracket.
    Sign(&'a str),
    Constant(bool),
}

impl<'a> Token<'a> {
    #[inline]
    pub(super) fn name(&self) -> Option<Cow<'a, str>> {
        match self {
            Self::Bare(name) => Some(Cow::Borrowed(name)),
            Self::Quoted(name) => Some(name.clone()),
            Self::Sign(_) | Self::Constant(_) => None,
        }
    }
}

const fn is_sign(byte: u8) -> bool {
    matches!(byte, b'&' | b'|' | b'!' | b'(' | b')')
}

pub(super) const fn is_name_byte(byte: u8) -> bool {
    !byte.is_ascii_whitespace() && !is_sign(byte) && !matches!(byte, b'"' | b'\\')
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// One line at a time. Blank lines and comments are passed over.
pub(super) struct Lines<'a> {
    pub(super) source: Source<'a>,
    pub(super) text: &'a str,
    /// The tokens of the present line, each with its offset. There are none at the end of the text.
    pub(super) tokens: Vec<(usize, Token<'a>)>,
    next: usize,
}

impl<'a> Lines<'a> {
    pub(super) fn new(source: Source<'a>) -> Result<Self> {
        let text = str::from_utf8(source.bytes)
            .map_err(|fault| source.error(fault.valid_up_to(), "this is not UTF-8"))?;
        Ok(Self { source, text, tokens: Vec::new(), next: 0 })
    }

    /// Where the present line starts.
    pub(super) fn start(&self) -> usize {
        self.tokens.first().map_or(self.text.len(), |first| first.0)
    }

    pub(super) fn advance(&mut self, call: &Call) -> Result<()> {
        let bytes = self.source.bytes;
        self.tokens.clear();
        while let Some(&byte) = bytes.get(self.next) {
            call.tick(1)?;
            let at = self.next;
            self.next += 1;
            let token = match byte {
                _ if is_line_end(byte) && !self.tokens.is_empty() => break,
                _ if byte.is_ascii_whitespace() => continue,
                b'#' => {
                    self.next = skip_while(bytes, at, |byte| !is_line_end(byte));
                    continue;
                }
                b'\\' => match self.after_backslash(at)? {
                    Some(constant) => constant,
                    None => continue,
                },
                b'"' => self.quoted(at)?,
                _ if is_sign(byte) => Token::Sign(&self.text[at..self.next]),
                _ => {
                    self.next = skip_while(bytes, at, is_name_byte);
                    Token::Bare(&self.text[at..self.next])
                }
            };
            owned::reserve(&mut self.tokens, 1)?;
            self.tokens.push((at, token));
        }
        Ok(())
    }

    /// A constant, or `None` if the backslash joins two lines.
    fn after_backslash(&mut self, at: usize) -> Result<Option<Token<'a>>> {
        let bytes = self.source.bytes;
        let (word_end, blanks_end) = (
            skip_while(bytes, at + 1, is_name_byte),
            skip_while(bytes, at + 1, |byte| matches!(byte, b' ' | b'\t')),
        );
        let (constant, next) = match (&self.text[at + 1..word_end], &bytes[blanks_end..]) {
            (word @ ("true" | "false"), _) => (Some(Token::Constant(word == "true")), word_end),
            (_, [b'\r', b'\n', ..]) => (None, blanks_end + 2),
            (_, [b'\r' | b'\n', ..] | []) => (None, blanks_end + 1),
            _ => {
                let message =
                    r"a backslash starts `\true` or `\false`, or ends a line that goes on in the next";
                return Err(self.source.error(at, message));
            }
        };
        self.next = next;
        Ok(constant)
    }

    fn quoted(&mut self, at: usize) -> Result<Token<'a>> {
        let (bytes, mut name, mut start) = (self.source.bytes, Cow::Borrowed(""), at + 1);
        loop {
            let end =
                skip_while(bytes, self.next, |byte| !is_line_end(byte) && !matches!(byte, b'"' | b'\\'));
            match bytes[end..] {
                [b'"', ..] => {
                    self.next = end + 1;
                    return Ok(Token::Quoted(name + &self.text[start..end]));
                }
                [b'\\', b'"' | b'\\', ..] => {
                    name += &self.text[start..end];
                    (start, self.next) = (end + 1, end + 2);
                }
                [b'\\', ..] => self.next = end + 1,
                _ => return Err(self.source.error(at, "this string has no end on its line")),
            }
        }
    }
}
