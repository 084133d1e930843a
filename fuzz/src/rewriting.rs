//! WST text, plain ARI and XTC.

use nestrel::certificate::Subject;
use nestrel::format::rewriting::{Format, read_problem, write_problem};
use nestrel::{Context, Result};

use crate::proofs;
use crate::reading::{self, NAME, assert_placed, round_trip};

/// Reads a problem, writes it in every format, and may prove it.
pub fn check(text: &[u8], format: Format) {
    let placed = |error: &_| assert_placed(error, &[(NAME, text)]);
    let Some(subject) = reading::problem(text, reader(format), placed) else { return };
    for format in [Format::Trs, Format::Srs, Format::Ptrs, Format::Ari, Format::Xtc] {
        let write = |subject: &Subject, out: &mut Vec<u8>, context: &Context| match subject {
            Subject::Rewriting(problem) => write_problem(problem, format, out, context),
            _ => unreachable!("the reader gives no other"),
        };
        round_trip(&subject, write, reader(format), Subject::difference);
    }
    proofs::try_some(&subject, 64, text);
}

fn reader(format: Format) -> impl Fn(&[u8], &Context) -> Result<Subject> {
    move |text, context| read_problem(text, NAME, format, context).map(Subject::Rewriting)
}
