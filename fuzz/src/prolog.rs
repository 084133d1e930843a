//! Logic programs and their queries.

use nestrel::certificate::Subject;
use nestrel::format::prolog::read_problem;
use nestrel::{Context, Error};

use crate::input::parts;
use crate::proofs;
use crate::reading::{self, NAME, assert_placed, assert_same, context, in_time};

/// The input is a program, and then perhaps a query.
pub fn check(input: &[u8]) {
    let [text, query] = parts(input);
    let (text, query) = (text.unwrap_or_default(), query.map(String::from_utf8_lossy));
    let read = |text: &[u8], query: Option<&str>, context: &Context| {
        read_problem(text, NAME, query, context).map(Subject::Logic)
    };
    let placed = |error: &Error| match &query {
        // This is a fault of neither text alone.
        Some(_) if error.message().starts_with("the query is about") => {}
        _ => assert_placed(error, &[(NAME, text), ("the query", query.as_deref().unwrap_or("").as_bytes())]),
    };
    let found = reading::problem(text, |text, context| read(text, query.as_deref(), context), placed);
    let Some(subject @ Subject::Logic(problem)) = &found else { return };
    if let Some(copy) = in_time(read(text, Some(&problem.query()), &context(10_000))) {
        assert_same(subject, &copy, "the query as it is shown");
    }
    proofs::try_some(subject, 64, input);
}
