//! Proofs in CPF. `NESTREL_CETA` may name CeTA 2, which then checks each one.
//!
//! `exports` has both versions of each stored certificate that CPF can state. CeTA 2.42 has accepted those of version 2.
//! To write them anew, set `NESTREL_UPDATE_CPF` beside `NESTREL_CETA`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use fastrand::Rng;
use nestrel::certificate::{Judgement, Subject, check_file};
use nestrel::proof::{Options, Outcome, ProofFormat, Verdict};
use nestrel::trs::{Problem, Strategy};
use nestrel::{Context, ErrorKind, Result};

use super::support::{srs, trs};
use crate::proving::answers::checked;
use crate::proving::folder::Folder;

fn in_tests(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(path)
}

/// Whether a CeTA is named. It must then accept the proof.
fn is_certified(proof: &str) -> bool {
    let Some(ceta) = env::var_os("NESTREL_CETA") else { return false };
    let folder = Folder::with(&[("proof.xml", proof)]);
    assert_eq!(folder.run(Command::new(ceta).arg("proof.xml"), 0).stdout, "CERTIFIED\n");
    true
}

fn stored(name: &str) -> Outcome {
    let judgement = check_file(&in_tests(&format!("stored/certificates/{name}.json")), &Context::new());
    let Ok(Judgement::Confirmed(_, outcome)) = judgement else { panic!("{name}: {judgement:?}") };
    outcome
}

fn export(outcome: &Outcome, format: ProofFormat) -> Result<String> {
    outcome.render(format, &Context::new())
}

fn certifiable(work_limit: u64) -> Options {
    let mut options = Options::default();
    (options.certifiable, options.work_limit) = (true, Some(work_limit));
    options
}

fn prove(problem: &Problem, work_limit: u64) -> Outcome {
    checked(problem.prove(&certifiable(work_limit), &Context::new()).unwrap())
}

#[test]
fn stored_certificates_give_what_ceta_accepts() {
    let folder = in_tests("provers/termination/cpf/exports");
    let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> = files.filter_map(|file| Some(file.strip_suffix(".2.xml")?.to_owned())).collect();
    assert!(names.len() > 30);
    for name in names {
        let outcome = stored(&name);
        let [two, three] =
            [ProofFormat::Cpf2, ProofFormat::Cpf].map(|format| export(&outcome, format).unwrap());
        let is_certified = is_certified(&two);
        for (version, proof) in [(2, two), (3, three)] {
            let path = folder.join(format!("{name}.{version}.xml"));
            let proof = proof.replace(&format!("{}</", env!("CARGO_PKG_VERSION")), "VERSION</");
            if is_certified && env::var_os("NESTREL_UPDATE_CPF").is_some() {
                fs::write(&path, &proof).unwrap();
            }
            assert!(
                (is_certified && version == 2) || proof == fs::read_to_string(path).unwrap(),
                "{name}: {proof}"
            );
        }
    }
}

#[test]
fn what_cpf_lacks_is_named() {
    for (name, cause) in [
        ("decoding", "goal 2, \"Undoing the context-sensitive encoding\""),
        ("match-bounds", "\"Match-bounds\" on forward closures"),
        ("tiling", "\"Sparse tiling\""),
        ("relative-pairs", "\"Relative dependency pairs\""),
        ("loop-modulo", "modulo theories"),
        ("outermost-values", "only disproofs"),
        ("context-sensitive", "frozen arguments"),
        ("unravelling", "conditions"),
        ("equations", "equations other than"),
        ("finite-tree", "only for the termination of term and string rewrite systems"),
    ] {
        let error = export(&stored(name), ProofFormat::Cpf).unwrap_err();
        assert!(
            error.kind() == ErrorKind::InvalidArgument && error.message().contains(cause),
            "{name}: {error}"
        );
    }
}

#[test]
fn a_certifiable_search_gives_no_verdict_without_cpf() {
    for text in [
        "(RULES f(a) -> f(a)) (STRATEGY CONTEXTSENSITIVE (f))",
        "(RULES a -> b) (STRATEGY OUTERMOST)",
        "(RULES a -> b | b -> c) (CONDITIONTYPE ORIENTED)",
        "(THEORY (C f)) (RULES f(a, b) -> f(b, a))",
    ] {
        let problem = trs(text);
        assert_ne!(super::support::prove(&problem, &[]).verdict(), Verdict::Maybe, "{text}");
        let outcome = prove(&problem, 200_000);
        assert_eq!(outcome.verdict(), Verdict::Maybe, "{text}");
        assert!(export(&outcome, ProofFormat::Cpf).unwrap_err().message().contains("MAYBE"));
    }
    let program = Subject::load(&in_tests("stored/certificates/finite-tree.pl"), &Context::new()).unwrap();
    assert_eq!(
        program.prove(&certifiable(1), &Context::new()).unwrap_err().kind(),
        ErrorKind::InvalidArgument
    );
}

fn random_term(random: &mut Rng, depth: usize) -> String {
    let (symbol, arity) =
        [("x", 0), ("y", 0), ("a", 0), ("g", 1), ("h", 1), ("f", 2)][random.usize(..3 + 3 * depth.min(1))];
    let arguments: Vec<_> = (0..arity).map(|_| random_term(random, depth - 1)).collect();
    if arity == 0 { symbol.into() } else { format!("{symbol}({})", arguments.join(", ")) }
}

fn random_problem(random: &mut Rng) -> Problem {
    let arrow = |random: &mut Rng| if random.u8(..5) == 0 { "->=" } else { "->" };
    if random.bool() {
        let word = |random: &mut Rng| {
            String::from_iter((0..random.usize(2..5)).map(|_| ["a ", "b "][random.usize(..2)]))
        };
        return srs(&[(); 2]
            .map(|()| format!("{} {} {}", word(random), arrow(random), word(random)))
            .join(", "));
    }
    let rule = |()| {
        format!(
            "f({}, g(y)) {} {}",
            random_term(random, 2).replace('a', "x"),
            arrow(random),
            random_term(random, 3)
        )
    };
    let mut problem = trs(&[(); 2].map(rule).join("  "));
    problem.set_strategy([Strategy::Full, Strategy::Innermost, Strategy::Outermost][random.usize(..3)]);
    problem
}

#[test]
fn each_verdict_of_a_certifiable_search_has_cpf() {
    let (mut random, mut verdicts) = (Rng::with_seed(21), Vec::new());
    for _ in 0..50 {
        let outcome = prove(&random_problem(&mut random), 100_000);
        verdicts.push(outcome.verdict());
        if outcome.verdict() != Verdict::Maybe {
            let answer = format!("<answer><{}/></answer>", outcome.verdict().to_string().to_lowercase());
            assert!(export(&outcome, ProofFormat::Cpf).unwrap().contains(&answer));
            is_certified(&export(&outcome, ProofFormat::Cpf2).unwrap());
        }
    }
    for verdict in [Verdict::Yes, Verdict::No] {
        assert!(verdicts.iter().filter(|&&found| found == verdict).count() >= 5, "{verdicts:?}");
    }
}
