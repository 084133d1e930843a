//! Deciding one problem within its time, for `prove`, `equiv`, `runme` and `solver`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use nestrel::certificate::Subject;
use nestrel::proof::{Options, Outcome, TechniqueStatistics, Verdict};
use nestrel::{Context, Error, ErrorKind, Result};
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Style};
use crate::bounds::{Memory, seconds};
use crate::console::{Status, Stdout, fail, note};
use crate::output::Inputs;
use crate::signals;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
/// How long the account of a MAYBE may take after the timeout.
const GRACE: Duration = Duration::from_millis(120);

/// How one problem is decided, and where the answer goes.
#[derive(Args)]
pub(crate) struct Search {
    #[command(flatten)]
    answer: Answer,
    /// Save the certificate of a YES or NO
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) effort: Budget,
    /// The threads that search [default: 1]
    #[arg(long, value_name = "N")]
    pub(crate) jobs: Option<NonZeroUsize>,
    /// Print each technique's attempts, work and time to stderr
    #[arg(long)]
    stats: bool,
}

/// What may be spent on one problem.
#[derive(Args, Clone, Serialize, Deserialize)]
pub(crate) struct Budget {
    /// Answer MAYBE after this long [default: 60, or none with --work-limit]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Answer MAYBE after this much work, whatever the machine's load; a unit takes about 100 ns
    #[arg(long, value_name = "UNITS")]
    work_limit: Option<u64>,
    #[command(flatten)]
    #[serde(flatten)]
    pub(crate) memory: Memory,
    /// Try only the techniques whose names start so; may be repeated
    #[arg(long, value_name = "PREFIX")]
    only: Vec<String>,
    /// Leave out the techniques whose names start so; may be repeated
    #[arg(long, value_name = "PREFIX")]
    without: Vec<String>,
}

impl Budget {
    pub(crate) fn timeout(&self) -> Option<Duration> {
        self.timeout.or(self.work_limit.is_none().then_some(DEFAULT_TIMEOUT))
    }

    /// For a problem that starts now.
    pub(crate) fn deadline(&self) -> Option<Instant> {
        Instant::now().checked_add(self.timeout()?)
    }

    /// For one thread.
    pub(crate) fn options(&self) -> Options {
        let mut options = Options::default();
        options.work_limit = self.work_limit;
        options.only.clone_from(&self.only);
        options.without.clone_from(&self.without);
        options
    }
}

impl Search {
    pub(crate) fn run(&self, inputs: Inputs, read: impl FnOnce(&Context) -> Result<Subject>) -> Status {
        let mut out = Stdout::default();
        self.prove(inputs, read, &mut out).unwrap_or_else(|error| out.fail(&error))
    }

    /// A flag that was given, and that a table of problems has no room for.
    pub(crate) fn flag_for_one_problem(&self) -> Option<&'static str> {
        let certificate = self.certificate.is_some().then_some("--certificate");
        self.answer.flag_for_proof().or(certificate).or(self.stats.then_some("--stats"))
    }

    fn prove(
        &self,
        inputs: Inputs,
        read: impl FnOnce(&Context) -> Result<Subject>,
        out: &mut Stdout,
    ) -> Result<Status> {
        let ((delivery, certificate), _older) = inputs.claim(|outputs| {
            let certificate = self.certificate.as_ref().map(|path| outputs.answer("--certificate", path));
            Ok((self.answer.claim(outputs), certificate))
        })?;
        let (deadline, mut options) = (self.effort.deadline(), self.effort.options());
        options.jobs = self.jobs.unwrap_or(options.jobs);
        options.certifiable = delivery.needs_certifiable_proof();
        let outcome = match decide(read, &options, deadline, self.effort.memory)? {
            Decision::Outcome(outcome) => outcome,
            Decision::Bare(answer) => return Ok(out.conclude(answer).max(delivery.save_evidence_of_maybe())),
        };
        if self.stats {
            outcome.statistics().iter().for_each(show_technique);
        }
        let certificate = certificate.and_then(|file| Some((file, outcome.certificate()?)));
        let saved = certificate.map_or(Ok(()), |(file, certificate)| file.save(&certificate));
        let mut context = self.effort.memory.context();
        if outcome.verdict() == Verdict::Maybe {
            context
                .set_deadline(deadline.and_then(|deadline| deadline.max(Instant::now()).checked_add(GRACE)));
        }
        let given = delivery.give(&outcome, Style::Plain, &context, out);
        leave_behind(outcome, &context);
        Ok(saved.map_or_else(|error| fail(&error), |()| Status::Done).max(given))
    }
}

/// When a search that starts now must end, and when its proof must be written, for an answer within this time.
pub(crate) fn deadlines(allowed: Duration, share_for_proof: f64) -> [Option<Instant>; 2] {
    // For stopping the search, and then for printing and leaving.
    let reserve = (allowed / 2).min(Duration::from_millis(400) + allowed.mul_f64(share_for_proof));
    [reserve, reserve / 2].map(|reserve| Instant::now().checked_add(allowed - reserve))
}

pub(crate) enum Decision {
    Outcome(Outcome),
    /// A MAYBE without an outcome, as it is printed.
    Bare(&'static str),
}

pub(crate) fn decide(
    read: impl FnOnce(&Context) -> Result<Subject>,
    options: &Options,
    deadline: Option<Instant>,
    memory: Memory,
) -> Result<Decision> {
    let mut context = memory.context();
    context.set_deadline(deadline);
    // The system may allow less CPU time than the timeout does.
    context.set_token(signals::cpu_limit()?.into());
    let is_late = |error: &Error| matches!(error.kind(), ErrorKind::Timeout | ErrorKind::Cancelled);
    context.metered(|| {
        let problem = match read(&context) {
            Err(error) if is_late(&error) => {
                note("warning: the time ran out while the file was read");
                return Ok(Decision::Bare("MAYBE\n"));
            }
            problem => problem?,
        };
        let outcome = problem.prove(options, &context);
        leave_behind(problem, &context);
        match outcome {
            Err(error) if is_late(&error) => Ok(Decision::Bare("MAYBE\n\nThe time ran out.\n")),
            outcome => outcome.map(Decision::Outcome),
        }
    })
}

/// The end of the program frees memory much faster than the program can.
pub(crate) fn leave_behind<T>(value: T, context: &Context) {
    std::mem::forget(value);
    context.detach_stragglers();
}

fn show_technique(technique: &TechniqueStatistics) {
    let TechniqueStatistics { name, attempts, successes, work, time, fault, .. } = technique;
    let fault = fault.as_ref().map(|reason| format!(", fault: {reason}")).unwrap_or_default();
    let time = time.as_secs_f64();
    note(format_args!(
        "{name}: {attempts} attempts, {successes} successes, {work} units, {time:.6} s{fault}"
    ));
}
