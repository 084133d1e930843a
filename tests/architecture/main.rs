//! The imports of `src` are those that docs/architecture.md allows. Unit tests may import anything.

mod reading;
mod rules;
mod tree;

use std::sync::LazyLock;

use rules::Breach;
use tree::{Import, Tree};

static SOURCE: LazyLock<Tree> = LazyLock::new(Tree::of_crate);
static IMPORTS: LazyLock<Vec<Import>> = LazyLock::new(|| SOURCE.imports(|_| true));

#[test]
fn the_source_keeps_the_rules() {
    let lines: Vec<_> =
        rules::breaches(&SOURCE, &IMPORTS).iter().map(|(breach, at)| format!("{breach:?}: {at}")).collect();
    assert!(lines.is_empty(), "\n{}", lines.join("\n"));
}

/// The rules that the source breaks once these modules have this code too.
fn breaches_with(additions: &[(&str, &str)]) -> Vec<Breach> {
    let mut tree = SOURCE.clone();
    additions.iter().for_each(|(module, code)| tree.add(module, code));
    let is_changed = |module: &str| !SOURCE.has(module) || additions.iter().any(|own| own.0 == module);
    let imports = [IMPORTS.clone(), tree.imports(is_changed)].concat();
    rules::breaches(&tree, &imports).into_iter().map(|(breach, _)| breach).collect()
}

#[track_caller]
fn assert_breach(breach: Breach, additions: &[(&str, &str)]) {
    let found = breaches_with(additions);
    assert!(found.contains(&breach), "{additions:?} gives {found:?}");
}

#[test]
fn a_path_is_seen_however_it_is_written() {
    for code in [
        "use crate::trs::search::techniques;",
        "use super::super::search::techniques as all;",
        "use crate::{term::Term, trs::{kernel, search::{self}}};",
        "use crate::trs::search::*;",
        "use crate::trs as own; fn f() { own::search::techniques(); }",
        "fn f() { use crate::trs; let _ = vec![(1, trs::search::techniques())]; }",
        "fn f(_: Vec<crate::trs::search::Proposal>) {}",
        "mod inner { pub use super::super::super::search::techniques; }",
        "#[cfg(not(test))] use crate::trs::search::techniques;",
    ] {
        assert_breach(Breach::KernelReachesUntrustedCode, &[("trs::kernel::goal", code)]);
    }
}

#[test]
fn a_detour_does_not_hide_a_search() {
    let user = ("trs::kernel", "use crate::trs::chances::detour;");
    for additions in [
        &[user, ("trs::chances", "pub use super::search::techniques as detour;")][..],
        &[user, ("trs::chances", "pub fn detour() { super::search::techniques(); }")],
        &[("trs", "pub use search::*;"), ("ptrs::kernel", "use crate::trs::semiunify;")],
        &[("trs::search", "impl super::kernel::System { fn guess(&self) {} }")],
        &[("c::kernel", "use crate::lctrs::Constrained;")],
    ] {
        assert_breach(Breach::KernelReachesUntrustedCode, additions);
    }
}

#[test]
fn imports_against_the_direction_are_found() {
    for addition in [
        ("context", "use crate::nwa::State;"),
        ("nwa::ops", "use crate::term::Term;"),
        ("proof", "use crate::solver::sat::Sat;"),
        ("lctrs::search", "use crate::trs::Problem;"),
        ("trs::builder", "use crate::format::Source;"),
        ("script", "use crate::ffi;"),
    ] {
        assert_breach(Breach::WrongDirection, &[addition]);
    }
    assert_breach(Breach::WrongDirection, &[("", "pub use trs::Problem;"), ("nwa", "use crate::Problem;")]);
    assert_breach(Breach::NoLayer, &[("", "mod utilities {}")]);
}

#[test]
fn solvers_out_of_place_are_found() {
    for additions in [
        &[("trs::search", "use batsat::Lit;")][..],
        &[("cli", "fn f() { ::z3_sys::Z3_mk_config(); }")],
        &[("ffi", "extern crate z3_sys as z3;")],
        &[("solver", "pub use batsat::Lit;"), ("logic::search", "use crate::solver::Lit;")],
    ] {
        assert_breach(Breach::SolverCrateOutsideSolver, additions);
    }
    for addition in [
        ("logic::kernel::norms", "use crate::solver::linear::Cone;"),
        ("c::interpreter", "use crate::solver::z3::Solver;"),
        ("c::kernel", "use crate::lctrs::kernel::smt::Smt;"),
        ("lctrs::kernel::smt", "use crate::solver::sat::Sat;"),
    ] {
        assert_breach(Breach::KernelAsksSolver, &[addition]);
    }
}

#[test]
fn what_only_looks_like_an_import_is_none() {
    let code = r#"
        /// See [`crate::trs::search::techniques`].
        pub(in crate::trs) fn f(search: u8) -> String { format!("crate::trs::search {}", search) }
        #[cfg(test)] mod checks { use crate::trs::search::techniques; }"#;
    assert_eq!(breaches_with(&[("trs::kernel", code)]), breaches_with(&[]));
}
