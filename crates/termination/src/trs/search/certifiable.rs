//! The portfolio of a search whose proof must have a form in CPF.

use super::{Scope, Technique, techniques_in};
use crate::trs::explain::cpf;
use crate::trs::{ProblemData, Strategy};

/// The techniques whose names start so propose only steps that CPF lacks.
const EXCLUDED: [&str; 12] = [
    "transform-decode",
    "pairs-restricted",
    "pairs-isolated",
    "pairs-sizes",
    "strings-strip",
    "strings-tile",
    "strings-inverted-pairs",
    "orders-negative-max",
    "orders-negative-either",
    "loops-modulo",
    "variants-unravel",
    "variants-outermost",
];

/// Factors on the weights of the techniques whose names have these parts. Without forward closures, strings need
/// dependency pairs sooner.
const FACTORS: [(&str, f64); 2] = [("strings-pairs", 0.25), ("/string-pairs", 1.0)];

pub(crate) fn techniques(problem: &ProblemData) -> Vec<Technique> {
    let is_stated = cpf::obstacle(problem).is_none();
    let may_prove = is_stated && problem.strategy != Strategy::Outermost;
    let may_disprove = is_stated && cpf::disproofs::obstacle(problem).is_none();
    let is_allowed = |name: &str| {
        let is_disproof = name.starts_with("loops-") || name == "patterns";
        (if is_disproof { may_disprove } else { may_prove })
            && !EXCLUDED.iter().any(|start| name.starts_with(start))
    };
    let factor = |name: &str| {
        FACTORS.iter().filter(|(part, _)| name.contains(part)).map(|(_, factor)| factor).product()
    };
    let allowed =
        techniques_in(Scope::Certifiable).into_iter().filter(|technique| is_allowed(technique.name()));
    let weighted = |technique: Technique| {
        let factor = factor(technique.name());
        technique.weighted(factor)
    };
    allowed.map(weighted).collect()
}
