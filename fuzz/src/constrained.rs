//! Ctrl's text and constrained ARI.

use nestrel::certificate::Subject;
use nestrel::format::constrained::{Format, read_problem, write_problem};
use nestrel::{Context, Result};

use crate::proofs;
use crate::reading::{self, NAME, assert_placed, round_trip};

/// Reads a problem, writes it in both formats, and may prove it.
pub fn check(text: &[u8], format: Format) {
    let placed = |error: &_| assert_placed(error, &[(NAME, text)]);
    let Some(subject) = reading::problem(text, reader(format), placed) else { return };
    check_writing(&subject);
    proofs::try_some(&subject, 128, text);
}

pub(crate) fn check_writing(subject: &Subject) {
    for format in [Format::Ctrs, Format::Ari] {
        let write = |subject: &Subject, out: &mut Vec<u8>, context: &Context| match subject {
            Subject::Constrained(problem) => write_problem(problem, format, out, context),
            _ => unreachable!("the reader gives no other"),
        };
        round_trip(subject, write, reader(format));
    }
}

fn reader(format: Format) -> impl Fn(&[u8], &Context) -> Result<Subject> {
    move |text, context| read_problem(text, NAME, format, context).map(Subject::Constrained)
}
