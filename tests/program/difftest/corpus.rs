//! What the scripts hold.

use sha2::{Digest, Sha256};

use crate::difftest::bench::{Bench, NESTREL, listed, text};

#[test]
fn the_default_corpus_is_large_mixed_and_avoids_ultimates_faults() {
    let bench = Bench::new();
    let outcome = bench.run("--corpus all");
    outcome.expect(0, "written");
    let names = outcome.list("scripts").iter().map(|script| text(&script["name"]));
    let corpus: String = names.map(|name| bench.read(&format!("all/{name}"))).collect();
    let hash: String = Sha256::digest(&corpus).iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(outcome.report["corpus_sha256"], hash);
    assert!(outcome.count("checks") > 200_000);
    assert_eq!(corpus.matches("\nassert(").count() as u64, outcome.count("checks"));
    assert_eq!(corpus.matches("\nassert(!").count() as u64, outcome.count("expected_false"));
    for (name, counts) in outcome.report["operations"].as_object().unwrap() {
        let share = counts["expected_true"].as_f64().unwrap() / counts["checks"].as_f64().unwrap();
        assert!((0.25..0.75).contains(&share), "{name}: {share}");
    }

    let operands = [trials_of(&corpus, "union"), trials_of(&corpus, "totalize")].concat();
    for trial in operands {
        assert!(listed(trial, "initialStates")[0].len() == 1, "{trial}");
    }
    for name in ["directGame", "delayedGame", "buchiDirectGame", "buchiDelayedGame"] {
        let sizes = trials_of(&corpus, name).into_iter().map(|trial| listed(trial, "states"));
        assert!(
            sizes.filter(|states| states.last().unwrap().len() < states[0].len()).count() > 100,
            "{name}"
        );
    }
    corpus.lines().filter(|line| line.contains("buchiAccepts")).for_each(check_lasso);

    for name in ["buchiInclusion", "buchiComplementFKV", "buchiDifferenceFKV"] {
        assert!(trials_of(&corpus, name).iter().all(|trial| listed(trial, "states")[0].len() <= 3), "{name}");
    }
    assert!(!["buchiIsEquivalent", "NCSBLazy", "NCSBSimple"].iter().any(|name| corpus.contains(name)));
    let mut preconditions = String::new();
    for (name, negated) in [("buchiComplementNCSB", 'A'), ("buchiDifferenceNCSB", 'B')] {
        for trial in trials_of(&corpus, name) {
            let (number, definitions) =
                (trial.split_once(':').unwrap().0, trial.split("assert(").next().unwrap());
            preconditions += &format!("// {definitions} assert(isSemiDeterministic({negated}{number}));\n");
        }
    }
    std::fs::write(bench.path("preconditions.ats"), preconditions).unwrap();
    assert_eq!(bench.exit_code(NESTREL, "ats preconditions.ats"), Some(0));

    for (right, wrong) in [("buchiIntersect", "intersect"), ("buchiDifferenceFKV", "difference")] {
        let trials = trials_of(&corpus, right);
        let noticed = trials[..100].iter().filter(|trial| notices(&bench, trial, right, wrong)).count();
        assert!(noticed >= 15, "{right}: {noticed}");
    }
}

/// Whether a trial fails when an operation on finite words stands in for the right one.
fn notices(bench: &Bench, trial: &str, right: &str, wrong: &str) -> bool {
    let script = format!("// {}", trial.replace(&format!("= {right}("), &format!("= {wrong}(")));
    std::fs::write(bench.path("plain.ats"), script).unwrap();
    bench.exit_code(NESTREL, "ats plain.ats") == Some(1)
}

fn trials_of<'a>(corpus: &'a str, operation: &str) -> Vec<&'a str> {
    let is_wanted = |trial: &&str| trial.split_whitespace().nth(1) == Some(operation);
    let trials: Vec<_> = corpus.split("// Trial ").filter(is_wanted).collect();
    assert!(trials.len() > 100, "{operation}");
    trials
}

fn check_lasso(line: &str) {
    let (stem, cycle) = line.split(['[', ']']).nth(1).unwrap().split_once(',').unwrap();
    assert!(!cycle.trim().is_empty(), "{line}");
    for part in [stem, cycle] {
        let is_matched = |(at, _)| part[..at].matches('<').count() > part[..at].matches('>').count();
        assert!(part.match_indices('>').all(is_matched), "{line}");
    }
}

#[test]
fn the_seed_fixes_the_corpus() {
    let report = |seed| Bench::new().run(&format!("--corpus all --checks 600 --seed {seed}")).report;
    assert_eq!(report(5), report(5));
    assert_ne!(report(5)["corpus_sha256"], report(6)["corpus_sha256"]);
}
