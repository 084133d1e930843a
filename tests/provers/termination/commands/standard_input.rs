//! `--format`, for standard input and for files of any name.

use std::process::Command;

use super::{Folder, NESTREL, PLUS};
use crate::proving::folder::Run;

fn piped(folder: &Folder, text: &str, arguments: &str, code: i32) -> Run {
    let script = format!("printf %s \"$1\" | \"$0\" {arguments}");
    folder.run(Command::new("sh").args(["-c", &script, NESTREL, text]), code)
}

#[test]
fn standard_input_is_read_in_the_named_format() {
    let folder = Folder::new();
    for (text, format, verdict) in [
        (PLUS, "trs", "YES\n"),
        ("(RULES a -> b a)", "SRS", "NO\n"),
        ("(format TRS) (fun a 0) (rule a a)", "ari", "NO\n"),
        ("%query: p(i).\np(s(X)) :- p(X).", "pl", "YES\n"),
    ] {
        assert_eq!(
            piped(&folder, text, &format!("prove - --format {format} --proof none"), 0).stdout,
            verdict
        );
    }
    let error = piped(&folder, "(RULES a -> )", "prove - --format trs", 2).stderr;
    assert!(error.starts_with("<stdin>:1:13: error: "), "{error}");
}

#[test]
fn the_format_overrides_the_name_of_a_file() {
    let folder = Folder::with(&[("rules", PLUS), ("rules.pl", PLUS)]);
    folder.nestrel("prove rules --format trs --certificate proof.json", 0);
    assert_eq!(folder.nestrel("check proof.json --problem rules.pl --format trs", 0).stdout, "YES\n");
    assert!(folder.nestrel("prove rules rules.pl --format trs", 0).stdout.contains("2 YES"));
}

#[test]
fn a_missing_or_unknown_format_is_an_error() {
    let folder = Folder::new();
    folder.assert_fails("prove -", 2, "give --format");
    folder.assert_fails("prove - --format c", 2, "expected the extension");
    folder.assert_fails("prove - --format x.trs", 2, "expected the extension");
    folder.assert_fails("prove - plus.trs --format trs", 2, "single problem");
}
