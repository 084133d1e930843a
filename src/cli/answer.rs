//! Printing a verdict and its proof, and saving its evidence.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use nestrel::proof::{Outcome, ProofFormat, Verdict};
use nestrel::{Context, Result};
use nestrel_proof::evidence;

use crate::console::{Status, Stdout, fail, note};
use crate::output::{Destination, Outputs};

#[derive(Args)]
pub(crate) struct Answer {
    /// How the proof is written after the verdict. With cpf or cpf2, a search keeps to the steps that CeTA checks
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    proof: Option<Style>,
    /// Save the proof here, and print only the verdict
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Save what the proof has found, such as ranking functions, as JSON
    #[arg(long, value_name = "FILE")]
    evidence: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Style {
    Plain,
    Html,
    Json,
    Cpf,
    Cpf2,
    None,
}

impl Style {
    fn is_cpf(self) -> bool {
        matches!(self, Self::Cpf | Self::Cpf2)
    }
}

/// An [`Answer`] whose files may be written. The default is that of no flags.
#[derive(Default)]
pub(crate) struct Delivery {
    style: Option<Style>,
    output: Option<Destination>,
    evidence: Option<Destination>,
}

impl Answer {
    pub(crate) fn claim(&self, outputs: &mut Outputs) -> Delivery {
        let by_name = |path: &PathBuf| {
            let named = path.extension().and_then(|end| Style::from_str(end.to_str()?, true).ok());
            named.filter(|&style| style != Style::None).unwrap_or(Style::Plain)
        };
        Delivery {
            style: self.proof.or(self.output.as_ref().map(by_name)),
            output: self.output.as_ref().map(|path| outputs.answer("--output", path)),
            evidence: self.evidence.as_ref().map(|path| outputs.answer("--evidence", path)),
        }
    }

    /// The flag that asks for a proof or its evidence, if one was given.
    pub(crate) fn flag_for_proof(&self) -> Option<&'static str> {
        let proof = self.proof.is_some_and(|style| style != Style::None).then_some("--proof");
        proof
            .or(self.output.is_some().then_some("--output"))
            .or(self.evidence.is_some().then_some("--evidence"))
    }
}

impl Delivery {
    pub(crate) fn needs_certifiable_proof(&self) -> bool {
        self.style.is_some_and(Style::is_cpf)
    }

    /// The verdict goes out first, so that a long proof cannot delay it. A file is saved even if stdout fails.
    pub(crate) fn give(
        &self,
        outcome: &Outcome,
        usual: Style,
        context: &Context,
        out: &mut Stdout,
    ) -> Status {
        let printed = out.conclude(&first_line(outcome));
        let saved = match outcome.verdict() {
            Verdict::Yes | Verdict::No => self.save_evidence(|| outcome.evidence_json(context)),
            Verdict::Maybe => self.save_evidence_of_maybe(),
        };
        self.write_proof(outcome, usual, printed, context, out).max(saved)
    }

    /// That has no items, so it needs neither an outcome nor any time.
    pub(crate) fn save_evidence_of_maybe(&self) -> Status {
        self.save_evidence(|| evidence::to_json(Verdict::Maybe, &[], &Context::new()))
    }

    fn save_evidence(&self, json: impl FnOnce() -> Result<String>) -> Status {
        let saved = self.evidence.as_ref().map_or(Ok(()), |file| file.save(&json()?));
        saved.map_or_else(|error| fail(&error), |()| Status::Done)
    }

    /// `status` is that of printing the verdict.
    fn write_proof(
        &self,
        outcome: &Outcome,
        usual: Style,
        status: Status,
        context: &Context,
        out: &mut Stdout,
    ) -> Status {
        let style = self.style.unwrap_or(usual);
        let format = match style {
            _ if status != Status::Done && self.output.is_none() => return status,
            Style::Plain => ProofFormat::Plain,
            Style::Html => ProofFormat::Html,
            Style::Json => ProofFormat::Json,
            Style::Cpf | Style::Cpf2 if outcome.verdict() == Verdict::Maybe => return status,
            Style::Cpf => ProofFormat::Cpf,
            Style::Cpf2 => ProofFormat::Cpf2,
            Style::None => return status,
        };
        match (outcome.render(format, context), &self.output) {
            (Ok(proof), Some(file)) => file.save(&proof).map_or_else(|error| fail(&error), |()| status),
            (Ok(proof), None) => out.conclude(proof.strip_prefix(&first_line(outcome)).unwrap_or(&proof)),
            // Who asks for CPF does not take the verdict on trust.
            (Err(cause), _) if style.is_cpf() => fail(&cause),
            (Err(cause), _) => {
                note(format_args!("warning: only the verdict is written: {cause}"));
                status
            }
        }
    }
}

fn first_line(outcome: &Outcome) -> String {
    format!("{}\n", outcome.verdict())
}
