//! Each certificate stands beside its problem, as `nestrel convert` wrote that. Both must keep their meaning.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use nestrel::Context;
use nestrel::certificate::{Judgement, Subject, check_file};
use serde_json::{Value, json};

use crate::proving::answers::checked;
use crate::proving::forgery::{changed, judge};
use crate::stored::{path, sample};

/// The files with a certificate on each line, and the version of those.
const IN_LINES: [(&str, u32); 3] =
    [("constrained-2.jsonl", 2), ("functions-2.jsonl", 2), ("functions-3.jsonl", 3)];

fn in_lines() -> Vec<(String, u32)> {
    let lines = |(name, version)| Vec::from_iter(sample(name).lines().map(|line| (line.into(), version)));
    IN_LINES.map(lines).concat()
}

/// Those that the tests of each prover keep and check.
const KEPT_ELSEWHERE: [&str; 4] = [
    include_str!("../../stored/termination-1.json"),
    include_str!("../../stored/constrained-1.jsonl"),
    include_str!("../../stored/logic-1.jsonl"),
    include_str!("../../stored/functions-1.jsonl"),
];

/// What the reader knows, and no certificate that checks can hold.
const NEVER_STORED: [&str; 2] = ["MAYBE", "predicate"];

/// The certificates, and the problems.
fn files() -> (Vec<PathBuf>, Vec<PathBuf>) {
    let files = fs::read_dir(path("certificates")).unwrap().map(|entry| entry.unwrap().path());
    files.partition(|file| file.extension().is_some_and(|extension| extension == "json"))
}

#[test]
fn each_certificate_still_proves_its_problem() {
    let ((certificates, problems), context) = (files(), Context::new());
    assert_eq!(certificates.len(), problems.len());
    for problem in problems {
        let judgement = check_file(&problem.with_extension("json"), &context);
        let Ok(Judgement::Confirmed(subject, outcome)) = judgement else {
            panic!("{problem:?}: {judgement:?}")
        };
        // Its certificate keeps the divisions that give 0 for the divisor 0, which a file now leaves open.
        let expected = problem.ends_with("operators.ctrs").then_some("the rules");
        assert_eq!(subject.difference(&Subject::load(&problem, &context).unwrap()), expected, "{problem:?}");
        checked(outcome);
    }
}

#[test]
fn each_certificate_from_version_2_on_checks() {
    for (line, version) in in_lines() {
        let certificate: Value = serde_json::from_str(&line).unwrap();
        let Ok(Judgement::Confirmed(_, outcome)) = judge(&certificate) else { panic!("{line}") };
        assert_eq!(
            (&certificate["version"], outcome.verdict().to_string()),
            (&json!(version), certificate["verdict"].as_str().unwrap().into())
        );
        checked(outcome);
    }
}

/// The reader takes an absent field for its default, so only a sample shows that it still knows the name.
#[test]
fn each_optional_field_for_c_has_a_sample() {
    let samples = sample("functions-3.jsonl");
    let fields =
        "folders withheld definitions linked other_function ignored meaning may_wrap is_exact may_overlap
                  calls globals objects command_line stream answers exhausts";
    for field in fields.split_whitespace() {
        assert!(samples.contains(&format!("\"{field}\":")), "{field}");
    }
}

#[test]
fn each_format_of_problems_has_a_sample() {
    let problems = files().1;
    for format in ["trs", "srs", "ptrs", "ctrs", "ari", "xml", "pl"] {
        assert!(
            problems.iter().any(|file| file.extension().is_some_and(|extension| extension == format)),
            "{format}"
        );
    }
}

/// The reader itself names the kinds that it knows, when it meets one that it does not. So a new kind of step,
/// operator or strategy fails this test until it has a sample.
#[test]
fn each_kind_of_step_and_of_its_parts_has_a_sample() {
    let in_files = files().0.into_iter().map(|file| fs::read_to_string(file).unwrap());
    let all = in_files
        .chain(KEPT_ELSEWHERE.iter().flat_map(|text| text.lines()).map(String::from))
        .chain(in_lines().into_iter().map(|(line, _)| line));
    let (mut asked, mut missing) = (BTreeSet::new(), BTreeMap::<Vec<String>, BTreeSet<String>>::new());
    let mut engines = BTreeSet::new();
    for text in all {
        let mut certificate: Value = serde_json::from_str(&text).unwrap();
        engines.insert(certificate["engine"].to_string());
        // An unknown last field spares the replay.
        certificate["~"] = json!(0);
        for (pointer, tag) in tags(&certificate, "") {
            let place = (
                certificate["engine"].to_string(),
                certificate["version"].as_u64(),
                pointer.replace(char::is_numeric, ""),
            );
            if asked.insert((place, tag.clone()))
                && let Some(kinds) = kinds_at(&certificate, &pointer)
            {
                missing.entry(kinds.clone()).or_insert_with(|| kinds.into_iter().collect()).remove(&tag);
            }
        }
    }
    assert_eq!(engines.len(), 5, "{engines:?}");
    let found: BTreeSet<_> = missing.values().flatten().map(String::as_str).collect();
    missing
        .iter()
        .filter(|(_, absent)| !absent.is_empty())
        .for_each(|(all, absent)| println!("{absent:?} of {all:?}"));
    assert_eq!(found, NEVER_STORED.into());
}

/// Each place that may hold a value of an enum, with the name that it has there.
fn tags(value: &Value, at: &str) -> Vec<(String, String)> {
    let below = |key: &dyn ToString, part| tags(part, &format!("{at}/{}", key.to_string()));
    let (name, mut found): (_, Vec<_>) = match value {
        Value::String(name) => (Some(name), Vec::new()),
        Value::Array(items) => (None, items.iter().zip(0..).flat_map(|(item, n)| below(&n, item)).collect()),
        Value::Object(fields) => (
            fields.keys().next().filter(|_| fields.len() == 1),
            fields.iter().flat_map(|(key, part)| below(key, part)).collect(),
        ),
        _ => (None, Vec::new()),
    };
    let is_word = |name: &&String| name.chars().all(|letter| letter.is_alphabetic() || "_-".contains(letter));
    found.extend(name.filter(is_word).map(|name| (at.into(), name.clone())));
    found
}

fn kinds_at(certificate: &Value, pointer: &str) -> Option<Vec<String>> {
    let error = judge(&changed(certificate, pointer, json!("?"))).unwrap_err();
    let (_, expected) = error.message().split_once("unknown variant `?`, expected")?;
    Some(expected.split('`').skip(1).step_by(2).map(String::from).collect())
}
