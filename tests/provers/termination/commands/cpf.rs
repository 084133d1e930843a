//! `--proof cpf` on `prove` and `check`.

use super::Folder;

/// The usual search proves it by match-bounds on forward closures.
const BOUNDED: &str = "(RULES a a -> a b a)";

#[test]
fn the_verdict_comes_before_the_proof_and_maybe_stands_alone() {
    let folder = Folder::with(&[("bounded.srs", BOUNDED)]);
    for (format, version) in [("cpf", "3.0"), ("cpf2", "2.1")] {
        let printed = folder.nestrel(&format!("prove bounded.srs --proof {format}"), 0).stdout;
        assert!(printed.starts_with("YES\n<?xml ") && printed.contains(&format!("<cpfVersion>{version}<")));
    }
    let run = folder.nestrel("prove bounded.srs --proof cpf --strategy outermost --work-limit 10000", 0);
    assert_eq!((&*run.stdout, &*run.stderr), ("MAYBE\n", ""));
}

#[test]
fn check_exports_a_certificate_or_names_its_step() {
    let folder = Folder::with(&[("bounded.srs", BOUNDED)]);
    folder.nestrel("prove bounded.srs --output proof.cpf --certificate certifiable.json", 0);
    let exported = folder.nestrel("check certifiable.json --proof cpf", 0).stdout;
    assert_eq!(exported, format!("YES\n{}", folder.read("proof.cpf")));
    folder.nestrel("prove bounded.srs --certificate usual.json", 0);
    assert!(folder.nestrel("check usual.json --proof cpf", 2).stderr.contains("on forward closures"));
}

#[test]
fn an_earlier_proof_is_known_as_ours_although_it_is_named_like_a_problem() {
    let folder = Folder::new();
    folder.write("printed.xml", &folder.nestrel("prove plus.trs --proof cpf2", 0).stdout);
    for file in ["printed.xml", "saved.xml", "saved.xml"] {
        folder.nestrel(&format!("prove plus.trs --proof cpf --output {file}"), 0);
    }
    folder.nestrel("prove plus.trs --proof cpf --output saved.xml --only loops", 0);
    assert!(!folder.path("saved.xml").exists() && folder.read("saved.xml.old").contains("<yes/>"));
    folder.write("problem.xml", &folder.nestrel("convert plus.trs --to xtc", 0).stdout);
    folder.assert_fails("prove plus.trs --proof cpf --output problem.xml", 2, "problem.xml");
}
