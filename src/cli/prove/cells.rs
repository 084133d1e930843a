//! Users' text in a table or a spreadsheet, where it must stay text. A test holds these rules to those of `grade`.

/// What starts a formula, with the full-width forms that some spreadsheets also take.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// An apostrophe goes before whatever could start a formula. That includes the place after a semicolon, a tab or a
/// line break, since a spreadsheet that expects another separator ignores our quotes and starts a cell there.
pub(super) fn csv(text: &str) -> String {
    let (mut quoted, mut may_start_cell) = (String::from('"'), true);
    for character in visible(text).chars() {
        if may_start_cell && FORMULA_STARTS.contains(&character) {
            quoted.push('\'');
        }
        quoted.extend(std::iter::repeat_n(character, if character == '"' { 2 } else { 1 }));
        let is_skipped = character.is_whitespace() || character == '"';
        may_start_cell = matches!(character, ';' | '\t' | '\n') || (may_start_cell && is_skipped);
    }
    quoted + "\""
}

pub(super) fn one_line(text: &str) -> String {
    visible(text).replace(['\n', '\t'], " ")
}

/// Spells out what would steer a terminal or reorder a line. Line breaks and tabs stay.
fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        match reorders || (character.is_control() && !matches!(character, '\n' | '\t')) {
            true => shown.extend(character.escape_default()),
            false => shown.push(character),
        }
    }
    shown
}
