//! The formats of constrained systems.

use nestrel::certificate::Subject;
use nestrel::format::constrained::{Format, read_problem, write_problem};
use nestrel::{Context, Result};

use crate::meaning::fingerprint;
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
        round_trip(subject, writer(format), reader(format), difference);
    }
}

fn difference(first: &Subject, second: &Subject) -> Option<&'static str> {
    let meaning = |subject| {
        let mut text = Vec::new();
        writer(Format::Ari)(subject, &mut text, &Context::new()).ok()?;
        Some(fingerprint(str::from_utf8(&text).unwrap()))
    };
    first.difference(second).filter(|&part| match part {
        "the rules" | "the equations" => {
            meaning(first).zip(meaning(second)).is_some_and(|(first, second)| first != second)
        }
        _ => true,
    })
}

fn writer(format: Format) -> impl Fn(&Subject, &mut Vec<u8>, &Context) -> Result<()> {
    move |subject, out, context| match subject {
        Subject::Constrained(problem) => write_problem(problem, format, out, context),
        _ => unreachable!("the reader gives no other"),
    }
}

fn reader(format: Format) -> impl Fn(&[u8], &Context) -> Result<Subject> {
    move |text, context| read_problem(text, NAME, format, context).map(Subject::Constrained)
}
