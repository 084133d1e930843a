//! `nestrel prove` on many problems: which files get a row, and what the row says.

use crate::cli::{Folder, LOOP, MALFORMED, PLUS};

const PROGRAM: &str = "%query: p(i).\np(0).\np(s(X)) :- p(X).\n";
const COUNTDOWN: &str = "SIGNATURE f ; RULES f(n) -> f(n - 1) [n > 0] ; QUERY termination";

/// With each time as `T`.
fn timeless(table: &str) -> String {
    let line = |line: &str| match line.split_once(" s  ").or(line.strip_suffix(" s").zip(Some(""))) {
        Some((start, details)) => {
            let (start, seconds) = start.rsplit_once(' ').unwrap();
            assert!(seconds.parse::<f64>().is_ok(), "{line}");
            format!("{} T {details}", start.trim_end()).trim_end().to_owned() + "\n"
        }
        None => format!("{line}\n"),
    };
    table.lines().map(line).collect()
}

#[test]
fn folders_give_each_problem_one_row_in_a_stable_order() {
    let folder = Folder::with(&[
        ("z.trs", LOOP),
        ("set/b/größe 2.TRS", PLUS),
        ("set/c.Pl", PROGRAM),
        ("set/a.CTRS", COUNTDOWN),
        ("set/d.srs/swap.Srs", "(RULES a b -> b a)"),
        ("set/.hidden/junk.trs", MALFORMED),
        ("set/README.md", ""),
    ]);
    let table = "\
z.trs               NO T
set/a.CTRS          YES T
set/b/größe 2.TRS   YES T
set/c.Pl            YES T
set/d.srs/swap.Srs  YES T

5 in all: 4 YES, 1 NO, 0 MAYBE
";
    let warning = "warning: left out, as not .trs, .srs, .ptrs, .ctrs, .lctrs, .itrs, .koat, .smt2, .ari, .xml or .pl: \"set/README.md\"\n";
    for jobs in [1, 5] {
        let run = folder.nestrel(&format!("prove z.trs set ./set/c.Pl --jobs {jobs}"));
        assert_eq!((run.code, &*timeless(&run.stdout), &*run.stderr), (0, table, warning));
    }
}

#[test]
fn a_bad_file_costs_its_own_row_and_the_exit_code() {
    let folder = Folder::with(&[("-bad.trs", MALFORMED), ("plus.trs", PLUS), ("a.c", "")]);
    let run = folder.nestrel("prove -- -bad.trs gone.trs a.c plus.trs");
    let table = "\
-bad.trs  ERROR T line 2, column 7: MESSAGE
gone.trs  ERROR T cannot read gone.trs: No such file or directory (os error 2)
a.c       ERROR T a.c is a C file, which `equiv` compares and `convert` translates
plus.trs  YES T

4 in all: 1 YES, 0 NO, 0 MAYBE, 3 ERROR
";
    let alone = folder.nestrel("prove -- -bad.trs").stderr;
    let table = table
        .replace("MESSAGE", alone.lines().next().unwrap().strip_prefix("-bad.trs:2:7: error: ").unwrap());
    assert_eq!((run.code, timeless(&run.stdout), &*run.stderr), (2, table, ""));
}

#[test]
fn the_question_and_the_effort_reach_every_problem() {
    let folder = Folder::with(&[("a.trs", "(RULES f(a) -> f(a)  a -> b)"), ("b.trs", PLUS)]);
    for (flags, verdicts, reason) in [
        ("--proof none", ["NO", "YES"], None),
        ("--strategy innermost", ["YES", "YES"], None),
        ("--goal confluence", ["ERROR", "ERROR"], None),
        ("--query p(i)", ["ERROR", "ERROR"], None),
        ("--without pears", ["ERROR", "ERROR"], None),
        ("--only entry", ["MAYBE", "MAYBE"], Some("exhausted")),
        ("--work-limit 0", ["MAYBE", "MAYBE"], Some("work_limit")),
        ("--timeout 0", ["MAYBE", "MAYBE"], Some("deadline")),
    ] {
        let run = folder.nestrel(&format!("prove a.trs b.trs --report out.json {flags}"));
        assert_eq!(run.code, if verdicts[0] == "ERROR" { 2 } else { 0 }, "{flags}");
        let rows = [format!("a.trs {}", verdicts[0]), format!("b.trs {}", verdicts[1])];
        assert_eq!(folder.verdicts("out.json"), rows, "{flags}");
        assert_eq!(folder.json("out.json")["problems"][1]["stop_reason"].as_str(), reason, "{flags}");
    }
}

#[test]
fn each_verdict_has_a_certificate_inside_the_folder() {
    let folder = Folder::with(&[("in/a/p.trs", PLUS), ("p.trs", LOOP), ("in/bad.trs", MALFORMED)]);
    let mut command =
        folder.command(&crate::cli::words("prove . ../p.trs --certificates ../kept --report ../r.json"));
    assert_eq!(command.current_dir(folder.path("in")).output().unwrap().status.code(), Some(2));
    let report = folder.json("r.json");
    let files = [0, 1, 2].map(|row| report["problems"][row]["certificate"].as_str());
    assert_eq!(files, [Some("../kept/a/p.trs.json"), None, Some("../kept/p.trs.json")]);
    assert_eq!(folder.nestrel("check kept/a/p.trs.json --problem in/a/p.trs").parts(), (0, "YES\n", ""));
    assert_eq!(folder.nestrel("check kept/p.trs.json --problem p.trs").parts(), (0, "NO\n", ""));
}

#[test]
fn a_run_that_cannot_succeed_is_refused_before_it_starts() {
    let folder =
        Folder::with(&[("a.trs", PLUS), ("b/a.trs", PLUS), ("empty/.keep", ""), ("old.csv", "kept")]);
    for (arguments, cause) in [
        ("empty", "no .trs, .srs"),
        ("b --report out.html", "must end in .csv or .json"),
        ("b --report absent/out.csv", "cannot write absent/out.csv"),
        ("b --certificates a.trs", "cannot write a.trs"),
        ("b/a.trs b/../a.trs --certificates c", "would share the certificate c/b/a.trs.json"),
        ("b --certificate c", "--certificate is for a single problem"),
        ("b --proof html", "--proof is for"),
        ("b --output p", "--output is for"),
        ("b --stats", "--stats is for"),
    ] {
        let run = folder.nestrel(&format!("prove {arguments} --report old.csv"));
        assert!((run.code, &*run.stdout) == (2, "") && run.stderr.contains(cause), "{}", run.stderr);
    }
    assert_eq!(folder.read("old.csv"), "kept");
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_pipes_are_not_read() {
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::symlink;

    let folder = Folder::with(&[("store/a.trs", PLUS), ("set/.keep", "")]);
    let links =
        [("a.trs", "../store/a.trs"), ("b", "../store"), ("c.trs", "gone"), (".#a.trs", "gone"), ("up", ".")];
    links.iter().for_each(|(name, target)| symlink(target, folder.path("set").join(name)).unwrap());
    assert!(std::process::Command::new("mkfifo").arg(folder.path("set/d.trs")).status().unwrap().success());
    std::fs::write(folder.path("set").join(std::ffi::OsStr::from_bytes(b"e\xff.trs")), LOOP).unwrap();
    assert_eq!(folder.nestrel("prove set --report out.json").code, 2);
    let rows =
        ["set/a.trs YES", "set/b/a.trs YES", "set/c.trs ERROR", "set/d.trs ERROR", "set/e\u{fffd}.trs NO"];
    assert_eq!(folder.verdicts("out.json"), rows);
}
