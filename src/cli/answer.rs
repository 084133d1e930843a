//! Printing a verdict and its proof.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use nestrel::Context;
use nestrel::proof::{Outcome, ProofFormat};

use crate::console::{Status, Stdout, fail, note};
use crate::output::save;

#[derive(Args, Default)]
pub(crate) struct Answer {
    /// How the proof is written after the verdict
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    proof: Option<Style>,
    /// Save the proof here, and print only the verdict
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Style {
    Plain,
    Html,
    Json,
    None,
}

impl Answer {
    /// The verdict goes out first, so that a long proof cannot delay it. A file is saved even if stdout fails.
    pub(crate) fn give(
        &self,
        outcome: &Outcome,
        usual: Style,
        context: &Context,
        out: &mut Stdout,
    ) -> Status {
        let first_line = format!("{}\n", outcome.verdict());
        let status = out.conclude(&first_line);
        let format = match self.style(usual) {
            _ if status != Status::Done && self.output.is_none() => return status,
            Style::Plain => ProofFormat::Plain,
            Style::Html => ProofFormat::Html,
            Style::Json => ProofFormat::Json,
            Style::None => return status,
        };
        match (outcome.render(format, context), &self.output) {
            (Ok(proof), Some(path)) => save(path, &proof).map_or_else(|error| fail(&error), |()| status),
            (Ok(proof), None) => out.conclude(proof.strip_prefix(&first_line).unwrap_or(&proof)),
            (Err(cause), _) => {
                note(format_args!("warning: only the verdict is written: {cause}"));
                status
            }
        }
    }

    /// The flag that asks for a proof, if one was given.
    pub(crate) fn flag_for_proof(&self) -> Option<&'static str> {
        let proof = self.proof.is_some_and(|style| style != Style::None).then_some("--proof");
        proof.or(self.output.is_some().then_some("--output"))
    }

    fn style(&self, usual: Style) -> Style {
        let by_name = |path: &PathBuf| {
            let named = path.extension().and_then(|end| Style::from_str(end.to_str()?, true).ok());
            named.filter(|&style| style != Style::None).unwrap_or(Style::Plain)
        };
        self.proof.or(self.output.as_ref().map(by_name)).unwrap_or(usual)
    }
}
