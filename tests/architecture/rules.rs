//! What may import what.

use std::collections::BTreeSet;

use crate::tree::{Import, Tree, is_within};

/// Each top-level module, with earlier ones. It may import those, and all that they may.
const LAYERS: &[(&str, &[&str])] = &[
    ("context", &[]),
    ("math", &[]),
    ("nwa", &["context"]),
    ("term", &["context"]),
    ("proof", &["context", "math"]),
    ("solver", &["proof"]),
    ("trs", &["solver", "term"]),
    ("lctrs", &["solver", "term"]),
    ("ptrs", &["trs"]),
    ("logic", &["trs"]),
    ("c", &["lctrs"]),
    ("format", &["nwa", "lctrs", "logic"]),
    ("script", &["format"]),
    ("certificate", &["format", "ptrs", "c"]),
    ("decision", &["certificate"]),
    ("ffi", &["decision", "script"]),
    ("cli", &["decision", "script"]),
];
const SOLVER_CRATES: [&str; 2] = ["::batsat", "::z3_sys"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Breach {
    /// A top-level module is missing from [`LAYERS`].
    NoLayer,
    WrongDirection,
    SolverCrateOutsideSolver,
    /// A kernel, or code that it rests on, imports a search or an explanation.
    KernelReachesUntrustedCode,
    /// Such code, other than the constrained kernel, asks a solver.
    KernelAsksSolver,
}

fn layer(module: &str) -> &str {
    module.split_once("::").map_or(module, |(first, _)| first)
}

fn may_import(from: &str, to: &str, layers: &[(&str, &[&str])]) -> bool {
    let Some(place) = layers.iter().position(|(name, _)| *name == from) else { return false };
    from == to || layers[place].1.iter().any(|below| may_import(below, to, &layers[..place]))
}

/// Whether the module is in one of these parts of a layer that has a kernel.
fn is_part_of_prover(module: &str, parts: &[&str], tree: &Tree) -> bool {
    tree.has(&format!("{}::kernel", layer(module)))
        && module.split("::").nth(1).is_some_and(|part| parts.contains(&part))
}

/// The kernels, and each module whose code they can reach.
fn trusted<'a>(
    tree: &'a Tree,
    imports: &'a [Import],
    is_untrusted: impl Fn(&str) -> bool,
) -> BTreeSet<&'a str> {
    let mut waiting: Vec<_> =
        tree.modules().filter(|own| is_part_of_prover(own, &["kernel"], tree)).collect();
    let mut reached = BTreeSet::new();
    while let Some(module) = waiting.pop() {
        if !is_untrusted(module) && reached.insert(module) {
            let own = imports.iter().filter(|import| import.from == module && import.is_definition);
            waiting.extend(own.map(|import| &*import.to));
        }
    }
    reached
}

/// Trusted code has one way to a solver: from the constrained kernel, through its `smt`, to Z3.
fn keeps_to_the_way_to_z3(from: &str, to: &str) -> bool {
    const SMT: &str = "lctrs::kernel::smt";
    match layer(to) {
        "solver" => layer(from) == "solver" || (is_within(from, SMT) && is_within(to, "solver::z3")),
        _ => !is_within(to, SMT) || is_within(from, "lctrs::kernel"),
    }
}

/// Each with the import that causes it.
pub(crate) fn breaches(tree: &Tree, imports: &[Import]) -> BTreeSet<(Breach, String)> {
    let is_untrusted = |module: &str| is_part_of_prover(module, &["search", "explain"], tree);
    let (trusted, mut found) = (trusted(tree, imports, is_untrusted), BTreeSet::new());
    for top in tree.modules().map(layer).filter(|top| !top.is_empty()) {
        found.extend((!may_import(top, top, LAYERS)).then(|| (Breach::NoLayer, top.to_owned())));
    }
    for Import { from, to, .. } in imports {
        let (own, other, is_trusted) = (layer(from), layer(to), trusted.contains(&**from));
        let rules = [
            // The crate's root and other crates are in no layer.
            (Breach::WrongDirection, !own.is_empty() && !other.is_empty() && !may_import(own, other, LAYERS)),
            (Breach::SolverCrateOutsideSolver, SOLVER_CRATES.contains(&&**to) && own != "solver"),
            (Breach::KernelReachesUntrustedCode, is_trusted && is_untrusted(to)),
            (Breach::KernelAsksSolver, is_trusted && !keeps_to_the_way_to_z3(from, to)),
        ];
        let broken = rules.into_iter().filter(|(_, is_broken)| *is_broken);
        found.extend(broken.map(|(breach, _)| (breach, format!("{from} -> {to}"))));
    }
    found
}
