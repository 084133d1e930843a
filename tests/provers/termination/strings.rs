//! Each technique for strings solves a system of its own.

use nestrel::proof::Verdict;

use crate::termination::support::{assert_verdict, prove_within, srs, trs};

#[test]
fn each_technique_solves_a_system() {
    for (technique, rules, criterion) in [
        ("strings-weights", "a a -> b b b, b b b b b -> a a a", "Weights"),
        ("strings-bounds/plain", "a a -> a b a", "Match-bounds"),
        ("strings-bounds/reversed", "a a b -> a b a", "Reversal"),
        ("strings-exact-bounds/", "a a b b -> b b b a a a", "Match-bounds"),
        ("strings-tiled-bounds/", "a a -> a b a", "tiling"),
        ("strings-tiled-weights-2/", "a a -> a b a", "tiling"),
        ("strings-tiled-weights", "a a -> a b a, b ->= b b", "overlap closures"),
    ] {
        let proof = assert_verdict(&srs(rules), &["strings-enter", technique], Verdict::Yes);
        assert!(proof.contains(criterion), "{proof}");
    }
}

#[test]
fn the_tiled_system_and_the_pairs_are_goals_of_their_own() {
    let rules = srs("a a -> a b a");
    assert_verdict(&rules, &["strings-enter", "strings-tile/", "strings-weights"], Verdict::Yes);
    assert_verdict(&rules, &["strings-enter", "strings-pairs", "pairs-graph"], Verdict::Yes);
}

#[test]
fn a_loop_of_the_stripped_system_refutes_nothing() {
    assert_verdict(&srs("c a b -> c b b a a"), &["strings-enter", "strings-strip", "loops"], Verdict::Maybe);
}

#[test]
fn the_inverted_system_has_pairs_of_its_own() {
    let only = ["strings-enter", "strings-inverted-pairs", "pairs-graph"];
    assert!(assert_verdict(&srs("a a -> a b"), &only, Verdict::Yes).contains("Inversion"));
}

#[test]
fn a_rule_with_an_empty_side_is_put_in_contexts() {
    let (rules, mut only) =
        (srs("a c -> b c, ->= a b, a b ->="), vec!["strings-enter", "orders-local-arctic"]);
    assert_eq!(prove_within(&rules, &only, 300_000).verdict(), Verdict::Maybe);
    only.push("strings-contexts");
    assert!(assert_verdict(&rules, &only, Verdict::Yes).contains("Context closure"));
}

#[test]
fn two_stacks_are_read_as_one_string() {
    let moves = "f(a(x), y) -> f(x, a(y))  f(b(x), y) -> f(x, b(y))";
    let only = ["pairs-dependency", "pairs-isolated", "pairs-stacks", "pairs-subterm", "strings-bounds"];
    let proof =
        assert_verdict(&trs(&format!("f(x, a(a(y))) -> f(a(b(a(x))), y)  {moves}")), &only, Verdict::Yes);
    assert!(proof.contains("Two stacks"), "{proof}");
    let to_and_fro = trs(&format!("f(x, a(a(y))) -> f(a(b(a(x))), y)  f(x, a(y)) -> f(a(x), y)  {moves}"));
    assert_eq!(prove_within(&to_and_fro, &only, 300_000).verdict(), Verdict::Maybe);
}

/// Provers and disprovers share no code, so each checks the other.
#[test]
fn no_random_system_is_both_proved_and_refuted() {
    let (mut random, mut verdicts) = (fastrand::Rng::with_seed(7), Vec::new());
    for _ in 0..60 {
        let mut word = |lengths| {
            (0..random.usize(lengths)).map(|_| ["a ", "b ", "c "][random.usize(..5) % 3]).collect::<String>()
        };
        let mut rules: Vec<_> = (0..3).map(|_| format!("{} -> {}", word(2..4), word(0..5))).collect();
        if random.bool() {
            rules[2] = rules[2].replace("->", "->=");
        }
        let problem = srs(&rules.join(","));
        let [proof, disproof] =
            [&["strings", "pairs", "orders"][..], &["strings-enter", "loops", "patterns"]]
                .map(|only| prove_within(&problem, only, 100_000).verdict());
        assert!((proof, disproof) != (Verdict::Yes, Verdict::No), "{rules:?}");
        verdicts.extend([proof, disproof]);
    }
    for verdict in [Verdict::Yes, Verdict::No] {
        assert!(verdicts.iter().filter(|&&found| found == verdict).count() >= 10, "{verdicts:?}");
    }
}
