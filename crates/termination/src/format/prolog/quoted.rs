//! Quoted atoms and texts, with their escapes.

use nestrel_base::Result;

use super::scanner::{Scanner, is_alphanumeric, is_graphic, starts_atom};

impl Scanner<'_> {
    pub(super) fn quoted(&mut self, quote: char) -> Result<String> {
        let (start, mark, mut text) = (self.offset, quote.to_string(), String::new());
        self.offset += 1;
        loop {
            if !self.skip(&mark) {
                text.extend(self.quoted_character(start)?);
            } else if self.skip(&mark) {
                text.push(quote);
            } else {
                return Ok(text);
            }
        }
    }

    /// `None` for a line that is continued.
    pub(super) fn quoted_character(&mut self, start: usize) -> Result<Option<char>> {
        let (source, place) = (self.source, self.offset);
        match self.take() {
            None if !self.rest().is_empty() => {
                Err(source.error(place, "this is not UTF-8; save the file as UTF-8"))
            }
            None | Some('\n' | '\r') => Err(source.error(start, "this quote is not closed on its line")),
            Some('\\') if self.skip("\r\n") || self.skip("\n") || self.skip("\r") => Ok(None),
            Some('\\') if self.peek().is_some_and(|next| next != '\\' && is_graphic(next)) => {
                self.archaism = Some("a backslash that starts no escape");
                Ok(Some('\\'))
            }
            Some('\\') => {
                self.escape().map(Some).ok_or_else(|| source.error(place, "this escape is not known"))
            }
            other => Ok(other),
        }
    }

    fn escape(&mut self) -> Option<char> {
        let radix = if self.skip("x") { 16 } else { 8 };
        let digits = self.take_while(|next| next.is_digit(radix));
        if radix == 16 || !digits.is_empty() {
            return char::from_u32(u32::from_str_radix(&digits, radix).ok()?).filter(|_| self.skip("\\"));
        }
        let letter = self.take()?;
        "abtnvfr\\'\"`"
            .chars()
            .zip("\x07\x08\t\n\x0b\x0c\r\\'\"`".chars())
            .find(|pair| pair.0 == letter)
            .map(|pair| pair.1)
    }
}

/// An atom as Prolog writes it, which no number or other atom shares.
pub(super) fn spelling(atom: &str) -> String {
    let is_word = atom.starts_with(starts_atom) && atom.chars().all(is_alphanumeric);
    let is_sign = !matches!(atom, "" | ".") && !atom.starts_with("/*") && atom.chars().all(is_graphic);
    if is_word || is_sign || matches!(atom, "[]" | "{}" | "!" | ";") {
        return atom.into();
    }
    let escaped = atom.chars().map(|character| match character {
        '\'' | '\\' => format!("\\{character}"),
        _ if character.is_control() => format!("\\x{:x}\\", u32::from(character)),
        _ => character.into(),
    });
    format!("'{}'", escaped.collect::<String>())
}
