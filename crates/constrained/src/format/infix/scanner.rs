//! The tokens of the infix formats.

use nestrel_base::Result;
use nestrel_base::text::Source;
use nestrel_base::text::tokens::{Kind, Token, skip_while};

/// Longest first. Any other character is a mark by itself.
const MARKS: [&str; 15] =
    [":|:", "<=>", "->", "=>", "<=", ">=", "==", "!=", "&&", "||", "/\\", "\\/", "::", "**", "-{"];

/// Cora's text has comments in `/*` and `*/`. The others have them from `#` to the end of the line.
pub(super) fn scan<const IS_CORA: bool>(source: Source<'_>, mut offset: usize) -> Result<(Token<'_>, usize)> {
    let bytes = source.bytes;
    loop {
        offset = skip_while(bytes, offset, |byte| byte.is_ascii_whitespace());
        match &bytes[offset..] {
            [b'#', ..] if !IS_CORA => {
                offset = skip_while(bytes, offset, |byte| !matches!(byte, b'\n' | b'\r'))
            }
            [b'/', b'*', rest @ ..] if IS_CORA => {
                let end = memchr::memmem::find(rest, b"*/");
                offset += 4 + end.ok_or_else(|| source.error(offset, "this comment is never closed"))?;
            }
            _ => break,
        }
    }
    let rest = &bytes[offset..];
    let name = name_length(rest);
    let (kind, length) = match rest {
        [] => (Kind::End, 0),
        [b'(', ..] => (Kind::Open, 1),
        [b')', ..] => (Kind::Close, 1),
        _ if name > 0 => (Kind::Name, name),
        _ => {
            let mark = MARKS.iter().find(|mark| rest.starts_with(mark.as_bytes()));
            (
                Kind::Mark,
                mark.map_or_else(|| first_character(rest).map_or(1, char::len_utf8), |mark| mark.len()),
            )
        }
    };
    // In `.itrs`, a number or an operator may say that it is one of the integers.
    let is_marked = !IS_CORA && rest[length..].starts_with(b"@z");
    Ok((Token { kind, text: &rest[..length], offset }, offset + length + if is_marked { 2 } else { 0 }))
}

fn first_character(bytes: &[u8]) -> Option<char> {
    bytes[..bytes.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

fn name_length(bytes: &[u8]) -> usize {
    let mut length = 0;
    while let Some(next) =
        first_character(&bytes[length..]).filter(|&next| next.is_alphanumeric() || "_'.$".contains(next))
    {
        length += next.len_utf8();
    }
    length
}
