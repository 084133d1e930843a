//! What holds for every reader.

use std::time::Duration;

use nestrel::certificate::Subject;
use nestrel::{Context, Error, ErrorKind, Result};

use crate::input::is_one_in;

/// The name under which an input is read.
pub(crate) const NAME: &str = "input";

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub(crate) fn context(milliseconds: u64) -> Context {
    let mut context = Context::new();
    context.set_timeout(Duration::from_millis(milliseconds));
    context
}

/// The value of a call that only the deadline may stop.
#[track_caller]
pub(crate) fn in_time<T>(result: Result<T>) -> Option<T> {
    match result {
        Err(error) if error.kind() != ErrorKind::Timeout => panic!("unexpected error: {error}"),
        result => result.ok(),
    }
}

/// An error about a text names a cause and a place, which lies in that text.
#[track_caller]
pub(crate) fn assert_placed(error: &Error, texts: &[(&str, &[u8])]) {
    assert!(!error.message().is_empty());
    if error.kind().is_resource() {
        return;
    }
    let place = error.place().unwrap_or_else(|| panic!("no place: {error}"));
    let (_, text) = texts.iter().find(|(name, _)| *name == place.file).expect("a file that was given");
    let text = String::from_utf8_lossy(text).replace("\r\n", "\n");
    let line = text.split(['\n', '\r']).nth(place.line as usize - 1);
    // A reader may count a byte that is not UTF-8 as a column, and the lossy text has three bytes for it.
    let is_inside = line.is_some_and(|line| (1..=line.len() + 1).contains(&(place.column as usize)));
    assert!(is_inside, "the place is outside the text: {error}");
}

/// The text as an editor on Windows saves it, unless it has something of that already.
pub(crate) fn untidy(text: &[u8]) -> Option<Vec<u8>> {
    let lines: Vec<_> = text.split(|&byte| byte == b'\n').collect();
    let is_tidy = !text.contains(&b'\r') && !text.starts_with(BYTE_ORDER_MARK);
    is_tidy.then(|| [BYTE_ORDER_MARK, &lines.join(&b"\r\n"[..])].concat())
}

/// Reads a problem, and checks the error if there is none. Now and then it reads the untidy text too.
pub(crate) fn problem(
    text: &[u8],
    read: impl Fn(&[u8], &Context) -> Result<Subject>,
    check_error: impl Fn(&Error),
) -> Option<Subject> {
    let context = &context(10_000);
    let subject = read(text, context).inspect_err(check_error).ok()?;
    if is_one_in(4, text)
        && let Some(copy) = untidy(text).and_then(|text| in_time(read(&text, context)))
    {
        assert_same(&subject, &copy, "the untidy text");
    }
    Some(subject)
}

/// A problem with a part that is not understood differs even from itself.
#[track_caller]
pub(crate) fn assert_same(subject: &Subject, copy: &Subject, what: &str) {
    assert_eq!(subject.difference(copy), subject.difference(subject), "{what} asks another question");
}

/// What is written reads back as the same question, but for names that the format cannot hold.
pub(crate) fn round_trip(
    subject: &Subject,
    write: impl Fn(&Subject, &mut Vec<u8>, &Context) -> Result<()>,
    read: impl Fn(&[u8], &Context) -> Result<Subject>,
    difference: impl Fn(&Subject, &Subject) -> Option<&'static str>,
) {
    let context = &context(10_000);
    let mut text = Vec::new();
    match write(subject, &mut text, context) {
        Err(error) if error.kind() == ErrorKind::InvalidArgument => {
            return assert!(text.is_empty(), "a refusal wrote something");
        }
        written if in_time(written.clone()).is_none() => return,
        _ => {}
    }
    let Some(copy) = in_time(read(&text, context)) else { return };
    match difference(subject, &copy) {
        None => {}
        // The names of the copy fit the format, so it has no such excuse.
        Some("the symbols") => {
            text.clear();
            if let Some(last) = in_time(write(&copy, &mut text, context).and_then(|()| read(&text, context)))
            {
                assert_eq!(difference(&copy, &last), None, "the second copy asks another question");
            }
        }
        Some(part) => panic!("writing changes {part}:\n{}", String::from_utf8_lossy(&text)),
    }
}
