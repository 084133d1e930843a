//! A proof as plain text, HTML or JSON. All three show the same sections. CPF is left to the proof's engine.
//!
//! The public modules also serve the reports on many files.

pub mod csv;
mod drawing;
mod html;
pub mod page;
mod plain;
pub mod table;
mod tree;
pub mod visible;

use std::fmt;

use nestrel_base::{Context, Result};
use serde::Serialize;

use super::document::Section;
use super::{CpfVersion, Outcome, StopReason, Verdict};

/// How a proof is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ProofFormat {
    /// English text, whose first line is the verdict.
    Plain,
    /// One page that loads nothing else, with its graphs drawn.
    Html,
    /// The same English in a JSON object.
    Json,
    /// Version 3 of the Certification Problem Format, the XML that the verified checker CeTA reads. A YES or NO has it if
    /// its search was [certifiable](crate::Options::certifiable). Otherwise the error names a step that CPF lacks.
    Cpf,
    /// The same in version 2, for CeTA 2.
    Cpf2,
}

#[derive(Serialize)]
struct Document {
    format: &'static str,
    version: u32,
    verdict: Verdict,
    stop_reason: Option<StopReason>,
    #[serde(skip_serializing_if = "Option::is_none")]
    finding: Option<String>,
    remarks: Vec<String>,
    goals: Vec<Section>,
}

impl Outcome {
    /// The proof or, for MAYBE, what remains unproved and why.
    ///
    /// It fails if the context stops it, so do not pass one whose deadline the search has used up.
    pub fn render(&self, format: ProofFormat, context: &Context) -> Result<String> {
        self.view(context, move |outcome, context| outcome.write(format, context))
    }

    fn write(&self, format: ProofFormat, context: &Context) -> Result<String> {
        Ok(match format {
            ProofFormat::Plain => {
                let mut text = String::new();
                plain::write(&self.document(context)?, &mut text).expect("a string takes any text");
                visible::lines(&text).into_owned()
            }
            ProofFormat::Html => html::write(&self.document(context)?),
            ProofFormat::Json => {
                let text = serde_json::to_string(&self.document(context)?).expect("it is plain data");
                visible::json(&text).into_owned() + "\n"
            }
            ProofFormat::Cpf => self.derivation.cpf(CpfVersion::Three, context)?,
            ProofFormat::Cpf2 => self.derivation.cpf(CpfVersion::Two, context)?,
        })
    }

    fn document(&self, context: &Context) -> Result<Document> {
        Ok(Document {
            format: "nestrel-proof",
            version: 1,
            verdict: self.verdict(),
            stop_reason: self.stop_reason,
            finding: self.finding.clone(),
            remarks: self.remarks.clone(),
            goals: self.derivation.sections(context)?,
        })
    }
}

/// A part of a sentence. On a page, the number of a goal is a link.
#[derive(Clone, Copy)]
enum Phrase {
    Words(&'static str),
    Goal(usize),
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Words(words) => words.fmt(f),
            Self::Goal(number) => number.fmt(f),
        }
    }
}

impl Document {
    fn summary(&self) -> Vec<Phrase> {
        let reason = match (self.verdict, self.stop_reason) {
            (Verdict::Yes, _) => return words("The claim of goal 1 holds, as every goal below is proved."),
            (Verdict::No, _) => return words("The claim of goal 1 is false."),
            (_, Some(StopReason::Exhausted) | None) => {
                "Every technique has given up, so more time would not help."
            }
            (_, Some(reason)) => reason.sentence(),
        };
        let open: Vec<_> =
            self.goals.iter().filter(|goal| goal.step.is_none()).map(|goal| goal.number).collect();
        [words(reason), words(" "), what_remains(&open)].concat()
    }

    /// The sentence that ends a section.
    fn conclusion(&self, goal: &Section) -> Vec<Phrase> {
        match (&goal.step, &goal.subgoals[..]) {
            (None, _) => words("This goal is neither proved nor refuted."),
            _ if self.verdict == Verdict::No => words("This refutes the claim."),
            (_, []) => words("This proves the claim."),
            (_, subgoals) => what_remains(subgoals),
        }
    }
}

fn words(text: &'static str) -> Vec<Phrase> {
    vec![Phrase::Words(text)]
}

fn what_remains(goals: &[usize]) -> Vec<Phrase> {
    let listed = goals.iter().enumerate().flat_map(|(index, &goal)| {
        let before = match (index, index + 1 == goals.len()) {
            (0, true) => " goal ",
            (0, false) => " goals ",
            (_, false) => ", ",
            (_, true) => " and ",
        };
        [Phrase::Words(before), Phrase::Goal(goal)]
    });
    [words("It remains to prove"), listed.collect(), words(".")].concat()
}
