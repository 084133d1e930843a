//! Loops and patterns, which are steps on the problem's own rules.

use nestrel_base::Result;
use nestrel_proof::CpfVersion;

use super::writer::Writer;
use super::{Proof, lack, patterns, refuse};
use crate::trs::kernel::Evidence;
use crate::trs::kernel::nontermination::Step;
use crate::trs::{ProblemData, Strategy};

/// Why no disproof of the problem can be written.
pub(crate) fn obstacle(problem: &ProblemData) -> Option<&'static str> {
    match problem.strategy {
        _ if problem.has_equations() => Some("modulo theories"),
        Strategy::Innermost if problem.rules.iter().any(|rule| rule.is_weak) => {
            Some("beside weak rules and a strategy")
        }
        _ => None,
    }
}

pub(super) fn write(out: &mut Writer, problem: &ProblemData, step: &Step, proof: &Proof) -> Result<()> {
    refuse(proof, obstacle(problem))?;
    let is_relative = problem.rules.iter().any(|rule| rule.is_weak);
    out.open(if is_relative { "relativeNonterminationProof" } else { "trsNonterminationProof" });
    match (step, proof.evidence) {
        (Step::Loop(found), Evidence::Loop(replayed)) => {
            out.open("loop");
            out.element("rewriteSequence", |out| {
                out.element("startTerm", |out| out.term(&found.start));
                for ((step, rule), term) in found.steps.iter().zip(&replayed.rules).zip(&replayed.terms) {
                    out.rewrite_step(&step.position, rule, term);
                }
            });
            out.substitution(&replayed.matcher);
            out.context(replayed.terms.last().unwrap_or(&found.start), &found.position);
        }
        (Step::Pattern(pattern), _) => {
            let translated = patterns::translate(problem, pattern);
            let translated = translated.ok_or_else(|| lack(proof, Some("with these powers")))?;
            if is_relative {
                if out.version == CpfVersion::Three {
                    out.open("ignoreRelativePart");
                }
                out.open("trsNonterminationProof");
            }
            translated.write(out);
        }
        _ => return Err(lack(proof, None)),
    }
    Ok(())
}
