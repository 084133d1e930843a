//! What a prover must supply.

use std::any::Any;
use std::sync::Arc;

use nestrel_base::{Context, Error, ErrorKind};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::evidence::Item;
use super::{Effort, Halt, Page, Proof};

/// A prover's kernel, and the English for what it accepts.
pub trait Engine: Sized + 'static {
    /// Names the engine in certificates.
    const NAME: &'static str;
    /// Whether it has [`cpf`](Self::cpf), and heeds [`Options::certifiable`](super::Options::certifiable).
    const HAS_CPF: bool = false;

    type Problem: Serialize + DeserializeOwned + Send + Sync;
    /// A claim to be proved: the problem's own, or one that it was reduced to.
    type Goal: Send + Sync;
    /// Plain data, which may come from a faulty search or a forged certificate.
    type Step: Send + Sync;
    /// A step as a certificate holds it.
    type Record: Serialize + DeserializeOwned;
    /// What the kernel has worked out in checking a step. Every view of a proof shows this, and calls no kernel.
    type Evidence: Send + Sync;

    /// The problem's claim. It refuses a problem that is not well formed.
    fn root(problem: &Arc<Self::Problem>) -> Result<Self::Goal, Halt>;

    /// Checks the step's side conditions. It is the only way to close a goal.
    fn apply(
        goal: &Self::Goal,
        step: &Self::Step,
        effort: &Effort,
    ) -> Result<Accepted<Self::Goal, Self::Evidence>, Halt>;

    /// An accepted step, for its certificate.
    fn record(goal: &Self::Goal, step: &Self::Step, evidence: &Self::Evidence) -> Self::Record;

    /// Looks up the names in a certificate's step. No verdict rests on this, since `apply` checks the result.
    fn resolve(goal: &Self::Goal, record: Self::Record, effort: &Effort) -> Result<Self::Step, Halt>;

    /// The depth of the problem's deepest term, which sizes the stacks. An engine whose terms are at most a few
    /// thousand deep need not tell it.
    fn depth(_problem: &Self::Problem) -> usize {
        0
    }

    /// About how many bytes the goal holds.
    fn footprint(goal: &Self::Goal) -> usize;

    /// States a goal.
    fn describe(goal: &Self::Goal, page: &mut Page);

    /// Explains a step that `apply` has accepted.
    fn explain(
        goal: &Self::Goal,
        step: &Self::Step,
        evidence: &Self::Evidence,
        subgoals: &[&Self::Goal],
        page: &mut Page,
    );

    /// What a whole proof or disproof has found, for a calling tool.
    fn items(_proof: &Proof<Self>) -> Vec<Item> {
        Vec::new()
    }

    /// A whole proof or disproof in CPF.
    fn cpf(_proof: &Proof<Self>, _version: CpfVersion, _context: &Context) -> Result<String, Error> {
        Err(lack_of_cpf())
    }

    /// The names and values of the input, if an accepted disproof has one.
    fn counterexample(
        _goal: &Self::Goal,
        _step: &Self::Step,
        _evidence: &Self::Evidence,
    ) -> Vec<(String, String)> {
        Vec::new()
    }

    /// What else an accepted disproof shows, in a type of the engine's own.
    fn exhibit(
        _goal: &Self::Goal,
        _step: &Self::Step,
        _evidence: &Self::Evidence,
    ) -> Option<Arc<dyn Any + Send + Sync>> {
        None
    }
}

/// A version of the Certification Problem Format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CpfVersion {
    Two,
    Three,
}

pub(super) fn lack_of_cpf() -> Error {
    let message = "CPF is written only for the termination of term and string rewrite systems";
    Error::new(ErrorKind::InvalidArgument, message)
}

/// What a kernel makes of a valid step.
pub struct Accepted<G, E> {
    pub conclusion: Conclusion<G>,
    pub evidence: E,
}

impl<G, E> Accepted<G, E> {
    pub fn reduced(subgoals: Vec<G>, evidence: E) -> Self {
        Self { conclusion: Conclusion::Reduced(subgoals), evidence }
    }

    pub fn refuted(evidence: E) -> Self {
        Self { conclusion: Conclusion::Refuted, evidence }
    }
}

pub enum Conclusion<G> {
    /// The goal holds if all of these do.
    Reduced(Vec<G>),
    /// The goal is false. That is a verdict only for the problem's own claim.
    Refuted,
}
