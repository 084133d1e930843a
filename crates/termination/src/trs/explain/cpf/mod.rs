//! Proofs in the Certification Problem Format, which the verified checker CeTA reads.
//!
//! One walk over the proof writes either version. CPF 2 wraps more elements, lists what a removal leaves where CPF 3
//! lists what it deletes, and gives a matrix by columns. (Sternagel, Thiemann, The Certification Problem Format, 2014.)
//!
//! CeTA works out each subgoal for itself, so a step is written only if it leads to the same one there. The functions
//! named `obstacle` say when it does not, and a [certifiable](crate::trs::search::certifiable) search asks them too.

pub(crate) mod bounds;
pub(crate) mod disproofs;
mod increase;
pub(crate) mod labelling;
mod names;
pub(crate) mod orders;
pub(crate) mod pairs;
mod paths;
pub(crate) mod patterns;
mod systems;
pub(crate) mod uncurrying;
mod writer;

use nestrel_base::{Context, Error, ErrorKind, Result};
use nestrel_proof::term::Rule;
use nestrel_proof::{CpfVersion, Engine, Page};
use writer::{Writer, removed};

use crate::trs::kernel::{Goal, Step};
use crate::trs::{ProblemData, Strategy, Termination, Theory};

type Proof<'a> = nestrel_proof::Proof<'a, Termination>;

/// The sort of problem that this is, if no proof about it can be written.
pub(crate) fn obstacle(problem: &ProblemData) -> Option<&'static str> {
    let is_relative = problem.rules.iter().any(|rule| rule.is_weak);
    let is_plain = problem.strategy == Strategy::Full && !is_relative;
    let matches_all = problem.rules.iter().any(|rule| rule.lhs.symbol().is_none());
    let obstacles = [
        (matches_all && problem.strategy != Strategy::Full, "a variable as a left side under a strategy"),
        (!problem.unknown.is_empty(), "a part that is not understood"),
        (!problem.conditions.is_empty(), "conditions"),
        (!problem.frozen.is_empty(), "frozen arguments"),
        (!problem.equations.is_empty(), "equations other than associativity and commutativity"),
        (!problem.theories.is_empty() && !is_plain, "theories beside weak rules or a strategy"),
        (problem.strategy == Strategy::Outermost && is_relative, "weak rules under the outermost strategy"),
    ];
    obstacles.into_iter().find_map(|(applies, obstacle)| applies.then_some(obstacle))
}

pub(in crate::trs) fn write(proof: &Proof, version: CpfVersion, context: &Context) -> Result<String> {
    let Goal::Input(problem) = proof.goal else { unreachable!("a proof starts from its problem") };
    if let Some(obstacle) = obstacle(problem) {
        return Err(refusal(format!("CPF is not written for a problem with {obstacle}")));
    }
    let is_disproof = matches!(proof.step, Step::Nontermination(_));
    let mut out = Writer::new(problem, version, context);
    out.open("certificationProblem");
    match version {
        CpfVersion::Two => {
            input(&mut out, problem);
            out.leaf("cpfVersion", "2.1");
        }
        CpfVersion::Three => {
            out.leaf("cpfVersion", "3.0");
            out.empty("lookupTables");
            input(&mut out, problem);
            out.element("property", |out| out.empty("termination"));
            out.element("answer", |out| out.empty(if is_disproof { "no" } else { "yes" }));
        }
    }
    out.element("proof", |out| match proof.step {
        Step::Nontermination(step) => disproofs::write(out, problem, step, proof),
        _ if problem.strategy == Strategy::Outermost => {
            Err(refusal("CPF has no proofs of outermost termination, only disproofs".into()))
        }
        _ => systems::write(out, Some(proof)),
    })?;
    origin(&mut out);
    out.finish()
}

fn input(out: &mut Writer, problem: &ProblemData) {
    let of_kind = |is_weak| problem.rules.iter().filter(move |rule| rule.is_weak == is_weak);
    out.element("input", |out| {
        out.open(if out.is_equational { "acRewriteSystem" } else { "trsInput" });
        out.spelled_rules("trs", of_kind(false));
        if out.is_equational {
            for (name, other) in [("Asymbols", Theory::C), ("Csymbols", Theory::A)] {
                let symbols = problem.theories.iter().filter(|(_, theory)| **theory != other);
                out.element(name, |out| symbols.for_each(|(&symbol, _)| out.symbol(symbol)));
            }
        }
        match problem.strategy {
            Strategy::Full => {}
            Strategy::Innermost => out.element("strategy", |out| out.empty("innermost")),
            Strategy::Outermost => out.element("strategy", |out| out.empty("outermost")),
        }
        if of_kind(true).next().is_some() {
            out.spelled_rules("relativeRules", of_kind(true));
        }
    });
}

fn origin(out: &mut Writer) {
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    if out.version == CpfVersion::Two {
        ["origin", "proofOrigin", "tool"].into_iter().for_each(|name| out.open(name));
        out.leaf("name", "Nestrel");
        out.leaf("version", VERSION);
    } else {
        ["metaInformation", "toolInfos"].into_iter().for_each(|name| out.open(name));
        out.leaf("toolInfo", "Nestrel");
        out.leaf("toolInfo", format_args!("version: {VERSION}"));
    }
}

fn refusal(message: String) -> Error {
    Error::new(ErrorKind::InvalidArgument, message)
}

/// The error that CPF lacks the proof's first step, which is named as in the English proof.
fn lack(proof: &Proof, obstacle: Option<&str>) -> Error {
    let (subgoals, mut page) =
        (Vec::from_iter(proof.subproofs.iter().map(|below| below.goal)), Page::default());
    Termination::explain(proof.goal, proof.step, proof.evidence, &subgoals, &mut page);
    let detail = obstacle.map(|obstacle| format!(" {obstacle}")).unwrap_or_default();
    refusal(format!("CPF has no step for that of goal {}, \"{}\"{detail}", proof.number, page.title))
}

/// Fails if there is an obstacle to writing the proof's first step.
fn refuse(proof: &Proof, obstacle: Option<&str>) -> Result<()> {
    obstacle.map_or(Ok(()), |obstacle| Err(lack(proof, Some(obstacle))))
}

/// The rules of a system, or the pairs of a goal that has some.
fn counted(goal: &Goal) -> Vec<Rule> {
    match goal {
        Goal::Input(problem) => problem.rules.iter().map(Rule::normalized).collect(),
        Goal::Terms(system) => system.rules.clone(),
        Goal::Pairs(problem) => problem.pairs.clone(),
        Goal::Strings(system) => system.rules.iter().map(|rule| rule.to_terms()).collect(),
        Goal::Equational(system) => system.rules.clone(),
    }
}

/// What a removal leaves of those. A goal with only weak ones is not in the proof, so then they are taken to stay.
fn remaining(proof: &Proof) -> Vec<Rule> {
    match proof.subproofs.first() {
        Some(rest) => counted(rest.goal),
        None => {
            let (weak, strict): (Vec<_>, Vec<_>) =
                counted(proof.goal).into_iter().partition(|rule| rule.is_weak);
            // CPF cannot remove a strict rule and keep its weak twin.
            removed(&weak, &strict).cloned().collect()
        }
    }
}
