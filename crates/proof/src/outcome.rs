//! What a prover returns.

use std::any::Any;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use nestrel_base::{Context, Error, ErrorKind, Result};
use serde::{Deserialize, Serialize};

use super::document::{self, Section};
use super::evidence::{self, Item};
use super::stack::Depth;
use super::{CpfVersion, Derivation, Engine};

/// Evidence is gathered by recursion, and a certificate can nest any number of steps.
const MAX_LEVELS: usize = 10_000;

/// A prover's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    /// The property is proved.
    Yes,
    /// The property is refuted.
    No,
    /// Neither.
    Maybe,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Yes => "YES",
            Self::No => "NO",
            Self::Maybe => "MAYBE",
        })
    }
}

/// Why a search ended without a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StopReason {
    /// The context's deadline passed.
    Deadline,
    /// [`Options::work_limit`](super::Options::work_limit) was spent, or left too little for a technique.
    WorkLimit,
    /// Every technique has failed or does not apply, so more time would not help.
    Exhausted,
    /// No technique has anything left to try, but some attempts did not fit
    /// [`Limits::memory_bytes`](nestrel_base::Limits::memory_bytes).
    MemoryLimit,
}

impl StopReason {
    #[doc(hidden)]
    pub fn sentence(self) -> &'static str {
        match self {
            Self::Deadline => "The time ran out.",
            Self::WorkLimit => "The work limit was reached.",
            Self::Exhausted => "More time would not help.",
            Self::MemoryLimit => "The memory limit was reached.",
        }
    }
}

/// What one technique did during a search.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TechniqueStatistics {
    /// The name that [`Options`](super::Options) knows it by.
    pub name: String,
    /// How often it was tried.
    pub attempts: u64,
    /// How many of its proposals the kernel accepted.
    pub successes: u64,
    /// Why the kernel refused a proposal, if it ever did. That is a fault of the search, never of the verdict.
    pub fault: Option<String>,
    /// The units of work that it spent.
    pub work: u64,
    /// The time that it took, with the kernel's.
    pub time: Duration,
}

/// A verdict with its proof, or with what remains unproved.
#[derive(Clone)]
pub struct Outcome {
    pub(super) derivation: Arc<dyn AnyDerivation>,
    pub(super) stop_reason: Option<StopReason>,
    pub(super) statistics: Vec<TechniqueStatistics>,
    pub(super) counterexample: Vec<(String, String)>,
    pub(super) exhibit: Option<Arc<dyn Any + Send + Sync>>,
    pub(super) finding: Option<String>,
    pub(super) remarks: Vec<String>,
}

/// A derivation of any engine.
pub(super) trait AnyDerivation: Send + Sync {
    fn verdict(&self) -> Verdict;

    /// The stack on which it can be walked.
    fn stack(&self) -> Depth;

    fn certificate_json(&self) -> Option<String>;

    fn sections(&self, context: &Context) -> Result<Vec<Section>>;

    fn items(&self) -> Result<Vec<Item>>;

    fn cpf(&self, version: CpfVersion, context: &Context) -> Result<String>;
}

impl<E: Engine> AnyDerivation for Derivation<E> {
    fn verdict(&self) -> Verdict {
        self.verdict
    }

    fn stack(&self) -> Depth {
        self.stack.plus(self.depth().min(MAX_LEVELS) / 1024 * 1024)
    }

    fn certificate_json(&self) -> Option<String> {
        Some(serde_json::to_string(&self.certificate()?).expect("steps are plain data") + "\n")
    }

    fn sections(&self, context: &Context) -> Result<Vec<Section>> {
        document::sections(self, context)
    }

    fn items(&self) -> Result<Vec<Item>> {
        crate::term::check_limit(self.depth(), MAX_LEVELS, "the proof has", "levels of steps")?;
        Ok(self.proof(0).map_or_else(Vec::new, |proof| E::items(&proof)))
    }

    fn cpf(&self, version: CpfVersion, context: &Context) -> Result<String> {
        crate::term::check_limit(self.depth(), MAX_LEVELS, "the proof has", "levels of steps")?;
        let none = || Error::new(ErrorKind::InvalidArgument, "MAYBE has no proof in CPF");
        E::cpf(&self.proof(0).ok_or_else(none)?, version, context)
    }
}

impl<E: Engine> From<Derivation<E>> for Outcome {
    fn from(derivation: Derivation<E>) -> Self {
        let root = &derivation.nodes[0];
        let disproof = root.step.as_deref().filter(|_| derivation.verdict == Verdict::No);
        Self {
            counterexample: disproof
                .map_or_else(Vec::new, |found| E::counterexample(&root.goal, &found.step, &found.evidence)),
            exhibit: disproof.and_then(|found| E::exhibit(&root.goal, &found.step, &found.evidence)),
            derivation: Arc::new(derivation),
            stop_reason: None,
            statistics: Vec::new(),
            finding: None,
            remarks: Vec::new(),
        }
    }
}

impl Outcome {
    /// The answer.
    pub fn verdict(&self) -> Verdict {
        self.derivation.verdict()
    }

    /// Why the answer is MAYBE, if it is.
    pub fn stop_reason(&self) -> Option<StopReason> {
        self.stop_reason
    }

    /// The certificate as JSON, unless the answer is MAYBE.
    pub fn certificate(&self) -> Option<String> {
        self.derivation.certificate_json()
    }

    /// If the answer is NO because of an input, the name and the value of each of its parts.
    pub fn counterexample(&self) -> &[(String, String)] {
        &self.counterexample
    }

    /// What the proof has found, such as ranking functions and invariants. A MAYBE has nothing.
    ///
    /// It fails if the context stops it, so do not pass one whose deadline the search has used up.
    pub fn evidence(&self, context: &Context) -> Result<Vec<Item>> {
        self.view(context, |outcome, _| outcome.derivation.items())
    }

    /// The same as JSON, with each term in SMT-LIB.
    pub fn evidence_json(&self, context: &Context) -> Result<String> {
        self.view(context, |outcome, context| {
            evidence::to_json(outcome.verdict(), &outcome.derivation.items()?, context)
        })
    }

    /// Makes something of the proof, within the context's time and memory.
    pub(super) fn view<T: Send + 'static>(
        &self,
        context: &Context,
        make: impl Fn(&Self, &Context) -> Result<T> + Send + Sync + 'static,
    ) -> Result<T> {
        context.check()?;
        let outcome = self.clone();
        self.derivation.stack().on_time(context, move |context| make(&outcome, context))
    }

    /// For C functions, one clause that says how near to right the other is, such as "right, except that line 5
    /// overflows from n = 46341". It is for people to read, and is no part of the proof.
    pub fn finding(&self) -> Option<&str> {
        self.finding.as_deref()
    }

    #[doc(hidden)]
    pub fn with_finding(self, finding: String) -> Self {
        Self { finding: Some(finding), ..self }
    }

    /// Sentences that belong with the verdict and are no part of its proof, such as how far testing got.
    pub fn remarks(&self) -> &[String] {
        &self.remarks
    }

    #[doc(hidden)]
    pub fn with_remarks(self, remarks: Vec<String>) -> Self {
        Self { remarks: [remarks, self.remarks].concat(), ..self }
    }

    #[doc(hidden)]
    pub fn exhibit<T: Any>(&self) -> Option<&T> {
        self.exhibit.as_deref()?.downcast_ref()
    }

    /// What each technique that was tried did.
    pub fn statistics(&self) -> &[TechniqueStatistics] {
        &self.statistics
    }
}

impl fmt::Debug for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outcome").field("verdict", &self.verdict()).finish_non_exhaustive()
    }
}
