//! The portfolio of a search whose proof must have a form in CPF.

use super::{Scope, Technique, techniques_in};
use crate::trs::explain::cpf;
use crate::trs::{ProblemData, Strategy};

/// The techniques whose names start so propose only steps that CPF lacks.
const EXCLUDED: [&str; 16] = [
    "transform-decode",
    "transform-lift",
    "pairs-restricted",
    "pairs-isolated",
    "pairs-sizes",
    "pairs-stacks",
    "strings-strip",
    "strings-tile",
    "strings-inverted-pairs",
    "orders-negative-either",
    "loops-modulo",
    "loops-encoded",
    "patterns-strings",
    "recurrent-pairs",
    "variants-unravel",
    "variants-outermost",
];

/// Factors on the weights of the techniques whose names start and end so.
const FACTORS: [(&str, &str, f64); 11] = [
    // CeTA checks weights on tiles much faster than an automaton.
    ("strings-bounds", "", 5.0),
    ("strings-exact-bounds", "", 5.0),
    // Without forward closures, strings mostly need dependency pairs and arctic matrices.
    ("strings-pairs", "", 0.4),
    ("orders-arctic", "/string-pairs", 0.4),
    ("orders-arctic-2", "/string-pairs", 2.0),
    ("orders", "/string-rules", 3.0),
    // Without decoding, encoded systems need matrices, and their pairs can be transformed for ever.
    ("orders-matrix-2", "/pairs", 0.5),
    ("pairs-sharpen", "", 2.0),
    ("pairs-unfold", "", 3.0),
    ("transform-label", "", 2.0),
    // Proofs have become dearer, and loops have not.
    ("loops", "", 2.0),
];

pub(crate) fn techniques(problem: &ProblemData) -> Vec<Technique> {
    let is_stated = cpf::obstacle(problem).is_none();
    let may_prove = is_stated && problem.strategy != Strategy::Outermost;
    let may_disprove = is_stated && cpf::disproofs::obstacle(problem).is_none();
    let is_allowed = |name: &str| {
        let is_disproof = name.starts_with("loops-") || name == "patterns";
        (if is_disproof { may_disprove } else { may_prove })
            && !EXCLUDED.iter().any(|start| name.starts_with(start))
    };
    let weighted = |technique: Technique| {
        let name = technique.name();
        let factors = FACTORS.iter().filter(|(start, end, _)| name.starts_with(start) && name.ends_with(end));
        let factor = factors.map(|(.., factor)| factor).product();
        technique.weighted(factor)
    };
    let all = techniques_in(Scope::Certifiable).into_iter();
    all.filter(|technique| is_allowed(technique.name())).map(weighted).collect()
}
