//! Today's entry point of the competition.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::{Folder, NESTREL};

/// It terminates only under the innermost strategy, which ARI cannot state.
const LAZY_LOOP: &str = "(format TRS) (fun f 1) (fun a 0) (fun b 0) (rule (f a) (f a)) (rule a b)";
const NOBODY: u32 = 65534;

fn answer(text: &str, extension: &str, flags: &str) -> String {
    let file = format!("problem.{extension}");
    let printed =
        Folder::with(&[(&file, text)]).nestrel(&format!("solver --timeout=20 {flags} {file}"), 0).stdout;
    printed.lines().next().unwrap().into()
}

#[test]
fn the_category_asks_the_question() {
    for (category, expected) in [
        ("TRS_Standard", "NO"),
        ("TRS_Innermost", "YES"),
        ("TRS_Outermost", "NO"),
        ("Runtime_Complexity_Full_Rewriting", "MAYBE"),
    ] {
        assert_eq!(answer(LAZY_LOOP, "ari", &format!("--category={category}")), expected, "{category}");
    }
    assert_eq!(answer("%query: p(o).\np(s(X)) :- p(X).", "pl", "--category=Logic_Programming"), "NO");
}

#[test]
fn an_endless_condition_refutes_only_operational_termination() {
    let text = "(format CTRS oriented) (fun a 0) (fun b 0) (rule a b (= a b))";
    assert_eq!(answer(text, "ari", "--category=TRS_Conditional_Operational_Termination"), "NO");
    let folder = Folder::with(&[("problem.ari", text)]);
    let run = folder.nestrel("solver --timeout=0.4 --category=TRS_Conditional_Termination problem.ari", 0);
    assert_eq!(run.stdout, "MAYBE\n");
}

#[test]
fn a_probabilistic_answer_has_both_bounds() {
    for (down, up, expected) in [(2, 1, "?,SAST"), (1, 1, "Non-SAST,AST"), (1, 2, "Non-AST,?")] {
        let text = format!("(format PTRS) (fun g 1) (prule (g x) ((x :prob {down}) ((g (g x)) :prob {up})))");
        assert_eq!(answer(&text, "ari", "--category=PTRS_Standard"), format!("WORST_CASE({expected})"));
    }
}

#[test]
fn a_certified_run_gives_cpf_or_maybe() {
    let folder = Folder::with(&[("lazy.ari", LAZY_LOOP), ("bad.ari", "(format TRS")]);
    let printed = folder.nestrel("solver --cert --category=TRS_Innermost lazy.ari", 0).stdout;
    assert!(printed.starts_with("YES\n<?xml ") && printed.contains("<strategy><innermost/></strategy>"));
    assert_eq!(folder.nestrel("solver --cert --category=PTRS_Standard lazy.ari", 2).stdout, "MAYBE\n");
    let run = folder.nestrel("solver --category=TRS_Standard bad.ari", 2);
    assert!(run.stdout == "MAYBE\n" && run.stderr.starts_with("bad.ari:1:"));
    assert_eq!(folder.nestrel("solver --timeout=0 --category=TRS_Standard lazy.ari", 0).stdout, "MAYBE\n");
}

/// Only root can become another user.
#[test]
fn the_wrapper_serves_any_user_in_a_read_only_folder() {
    let folder =
        Folder::with(&[("lazy.ari", LAZY_LOOP), ("solver", include_str!("../../../../competition/solver"))]);
    fs::hard_link(NESTREL, folder.path("nestrel"))
        .or_else(|_| fs::copy(NESTREL, folder.path("nestrel")).map(drop))
        .unwrap();
    let allow = |mode| fs::set_permissions(&folder.0, Permissions::from_mode(mode)).unwrap();
    let run = |arguments: &[&str]| {
        let mut command = Command::new("sh");
        command.arg(folder.path("solver")).args(arguments).env("HOME", "/nonexistent");
        if fs::metadata(&folder.0).unwrap().uid() == 0 {
            command.uid(NOBODY).gid(NOBODY);
        }
        folder.run(&mut command, 0).stdout
    };
    allow(0o555);
    let printed = [run(&["--name"]), run(&["--timeout=60", "--category=TRS_Innermost", "lazy.ari"])];
    allow(0o755);
    assert!(printed[0] == "Nestrel\n" && printed[1].starts_with("YES\n"), "{printed:?}");
}
