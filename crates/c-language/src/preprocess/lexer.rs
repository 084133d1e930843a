//! Splits bytes into the tokens of the preprocessor, and those into directives and text.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashSet;
use nestrel_base::{Error, ErrorKind, Place};

use super::literal;
use crate::program::Line;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Name,
    Number,
    /// Both keep their prefix and their quotes. [`literal`] gives their values.
    Character,
    Text,
    Punctuator,
    /// What is no token of C. After preprocessing, its text is the complaint, which is made if a parser comes to it.
    Stray,
    End,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    pub(crate) text: Arc<str>,
    pub(crate) line: Line,
    pub(crate) column: u32,
    /// For a preprocessed token of a standard header, the user's line that includes it.
    pub(crate) include: Option<Line>,
    pub(crate) is_spaced: bool,
    /// The greatest alignment of a member that `#pragma pack` allows where it stands.
    pub(crate) packing: Option<u8>,
    /// It names a macro within that macro's own expansion, and so is never replaced.
    pub(super) is_final: bool,
}

impl Token {
    pub(crate) fn is(&self, text: &str) -> bool {
        *self.text == *text
    }

    /// Whether it stands in one of our standard headers. What their macros expand to has the line of the use.
    pub(crate) fn is_standard(&self) -> bool {
        self.line.number == 0
    }

    /// Another token in the same place.
    pub(super) fn with(&self, kind: Kind, text: &str) -> Self {
        Self { kind, text: text.into(), ..*self }
    }

    /// Its text, or that of the punctuator that it is a digraph for.
    pub(super) fn meaning(&self) -> &str {
        match &*self.text {
            "<:" => "[",
            ":>" => "]",
            "<%" => "{",
            "%>" => "}",
            "%:" => "#",
            "%:%:" => "##",
            text => text,
        }
    }

    pub(crate) fn error(&self, files: &[Arc<str>], kind: ErrorKind, message: impl Into<String>) -> Error {
        let file = files.get(self.line.file).map_or("", |file| file);
        Error::new(kind, message).at(Place::new(file.into(), self.line.number, self.column))
    }
}

#[derive(Debug)]
pub(super) enum Section {
    /// The tokens after a `#`, and the number of the line on which they end.
    Directive(Vec<Token>, u32),
    /// The tokens between two directives.
    Text(Vec<Token>),
    /// The last one. Its token is an `End`.
    End(Token, Option<Fault>),
}

/// Why a text cannot be split any further.
#[derive(Clone, Copy, Debug)]
pub(super) enum Fault {
    Utf16,
    OpenComment,
    RawString,
}

/// The sections of a user's file, or with no `file` those of a text of ours, whose lines all have the number 0.
pub(super) fn sections(text: &[u8], file: Option<usize>) -> Arc<[Section]> {
    let (bytes, starts) = splice(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text));
    let mut cursor = Cursor { bytes: &bytes, starts: &starts, position: 0, number: 1, column: 1 };
    let mut spellings: HashSet<Arc<str>> = HashSet::default();
    let (mut sections, mut tokens, mut position) = (Vec::new(), Vec::new(), 0);
    let (mut is_spaced, mut starts_line, mut is_directive) = (true, true, false);
    loop {
        let rest = &bytes[position..];
        let (length, found) = match rest {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] if position == 0 => (0, Found::End(Some(Fault::Utf16))),
            _ => scan(rest),
        };
        let mut placed = |kind, text| {
            let (number, column) = cursor.place(position);
            let line = file.map_or_else(Line::default, |file| Line { file, number });
            Token { kind, text, line, column, include: None, is_spaced, packing: None, is_final: false }
        };
        match found {
            Found::Space if rest[0] == b'\n' => {
                if std::mem::take(&mut is_directive) {
                    sections.push(Section::Directive(std::mem::take(&mut tokens), cursor.place(position).0));
                }
                (is_spaced, starts_line) = (true, true);
            }
            Found::Space => is_spaced = true,
            Found::Token(_) if starts_line && matches!(&rest[..length], b"#" | b"%:") => {
                if !tokens.is_empty() {
                    sections.push(Section::Text(std::mem::take(&mut tokens)));
                }
                (is_directive, starts_line) = (true, false);
            }
            Found::Token(kind) => {
                let spelling = literal::spelling(&rest[..length]);
                let spelling = if kind == Kind::Name { without_escapes(spelling) } else { spelling };
                let text = spellings.get(&*spelling).cloned().unwrap_or_else(|| {
                    let text: Arc<str> = spelling.into();
                    spellings.insert(text.clone());
                    text
                });
                tokens.push(placed(kind, text));
                (is_spaced, starts_line) = (false, false);
            }
            Found::End(fault) => {
                let end = placed(Kind::End, "".into());
                if fault.is_none() && is_directive {
                    sections.push(Section::Directive(tokens, end.line.number));
                } else if fault.is_none() && !tokens.is_empty() {
                    sections.push(Section::Text(tokens));
                }
                sections.push(Section::End(end, fault));
                return sections.into();
            }
        }
        position += length;
    }
}

/// The kind of the token that is spelled so, if it is one.
pub(super) fn kind_of(text: &str) -> Option<Kind> {
    match scan(text.as_bytes()) {
        (length, Found::Token(kind)) if length == text.len() => Some(kind),
        _ => None,
    }
}

/// What is wrong with a `Stray` that is spelled so.
pub(super) fn complaint(text: &str) -> String {
    let first = text.chars().next().unwrap_or_default();
    match literal::raw_byte(first) {
        _ if text.contains(['"', '\'']) => "this quotation has no end on its line".into(),
        Some(byte) => format!("the byte {byte:#04x} is not C"),
        None => format!("the character {first:?} (U+{:04X}) is not C", u32::from(first)),
    }
}

/// A text whose lines all end in `\n`, and are joined where they ended in a backslash; and where each of the lines
/// that it had starts in that.
fn splice(mut text: &[u8]) -> (Vec<u8>, Vec<usize>) {
    let (mut bytes, mut starts) = (Vec::with_capacity(text.len()), Vec::new());
    loop {
        starts.push(bytes.len());
        let (line, rest) = text.split_at(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
        let last = line.iter().rposition(|byte| !matches!(byte, b' ' | b'\t' | 0x0b | 0x0c | 0));
        let backslash = last.filter(|&last| line[last] == b'\\' && !rest.is_empty());
        bytes.extend(&line[..backslash.unwrap_or(line.len())]);
        if rest.is_empty() {
            return (bytes, starts);
        }
        if backslash.is_none() {
            bytes.push(b'\n');
        }
        text = rest.strip_prefix(b"\r\n").unwrap_or(&rest[1..]);
    }
}

/// Finds the lines and columns of ascending positions in a spliced text.
struct Cursor<'a> {
    bytes: &'a [u8],
    starts: &'a [usize],
    position: usize,
    number: u32,
    column: u32,
}

impl Cursor<'_> {
    fn place(&mut self, position: usize) -> (u32, u32) {
        while let Some(&start) = self.starts.get(self.number as usize).filter(|&&start| start <= position) {
            (self.position, self.number, self.column) = (start, self.number + 1, 1);
        }
        let passed = &self.bytes[self.position..position];
        self.column += passed.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u32;
        self.position = position;
        (self.number, self.column)
    }
}

enum Found {
    Token(Kind),
    Space,
    End(Option<Fault>),
}

/// What a text starts with, and how long that is.
fn scan(rest: &[u8]) -> (usize, Found) {
    let (length, kind) = match rest {
        [] => return (0, Found::End(None)),
        // 0x1a ends the text files of DOS.
        [b' ' | b'\t'..=b'\r' | 0 | 0x1a, ..] => return (1, Found::Space),
        [b'/', b'/', ..] => return (memchr::memchr(b'\n', rest).unwrap_or(rest.len()), Found::Space),
        [b'/', b'*', inside @ ..] => {
            return match memchr::memmem::find(inside, b"*/") {
                Some(length) => (length + 4, Found::Space),
                None => (0, Found::End(Some(Fault::OpenComment))),
            };
        }
        [b'R', b'"', ..] | [b'L' | b'u' | b'U', b'R', b'"', ..] | [b'u', b'8', b'R', b'"', ..] => {
            return (0, Found::End(Some(Fault::RawString)));
        }
        [b'"' | b'\'', ..] => quotation(rest, 0),
        [b'L' | b'u' | b'U', b'"' | b'\'', ..] => quotation(rest, 1),
        [b'u', b'8', b'"', ..] => quotation(rest, 2),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let mut length = 1;
            loop {
                length += match rest[length - 1..] {
                    [_, b'.', ..] | [b'e' | b'E' | b'p' | b'P', b'+' | b'-', ..] => 1,
                    _ => match letter(&rest[length..]) {
                        Some((_, size)) => size,
                        None => break (length, Kind::Number),
                    },
                };
            }
        }
        _ if letter(rest).is_some() => {
            let mut length = 0;
            while let Some((_, size)) = letter(&rest[length..]) {
                length += size;
            }
            (length, Kind::Name)
        }
        [b'%', b':', b'%', b':', ..] => (4, Kind::Punctuator),
        [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] | [b'.', b'.', b'.', ..] => (3, Kind::Punctuator),
        [b'<' | b'>' | b'=' | b'!' | b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=', ..]
        | [b'-' | b':' | b'%', b'>', ..]
        | [b'<' | b'%', b':', ..]
        | [b'<', b'%', ..] => (2, Kind::Punctuator),
        [first, second, ..] if first == second && b"+-<>&|#".contains(first) => (2, Kind::Punctuator),
        [first, ..] if b"[](){}.&*+-~!/%<>^|?:;=,#".contains(first) => (1, Kind::Punctuator),
        _ => (character(rest).map_or(1, char::len_utf8), Kind::Stray),
    };
    (length, Found::Token(kind))
}

fn character(rest: &[u8]) -> Option<char> {
    rest[..rest.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

/// The character of a name that a text starts with, and how many bytes spell it.
fn letter(rest: &[u8]) -> Option<(char, usize)> {
    let (letter, length) = match rest {
        [byte @ (b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$'), ..] => {
            return Some((char::from(*byte), 1));
        }
        [b'\\', b'u' | b'U', ..] => literal::universal_character(rest)?,
        [0x80..=0xff, ..] => character(rest).map(|letter| (letter, letter.len_utf8()))?,
        _ => return None,
    };
    let is_letter =
        letter.is_alphanumeric() || matches!(letter, '\u{300}'..='\u{36f}' | '\u{10000}'..='\u{efffd}');
    is_letter.then_some((letter, length))
}

/// A name in which each `\u` has become the character that it stands for.
fn without_escapes(name: Cow<str>) -> Cow<str> {
    if !name.contains('\\') {
        return name;
    }
    let mut rest = name.as_bytes();
    let letters = std::iter::from_fn(|| {
        let (letter, length) = letter(rest)?;
        rest = &rest[length..];
        Some(letter)
    });
    letters.collect::<String>().into()
}

fn quotation(rest: &[u8], prefix: usize) -> (usize, Kind) {
    let (quote, mut length) = (rest[prefix], prefix + 1);
    loop {
        length += match rest[length..] {
            [] | [b'\n', ..] => return (length, Kind::Stray),
            [b'\\', escaped, ..] if escaped != b'\n' => 2,
            [b'"', ..] if quote == b'"' => return (length + 1, Kind::Text),
            [b'\'', ..] if quote == b'\'' => return (length + 1, Kind::Character),
            _ => 1,
        };
    }
}
