//! Each disprover refutes a system of its own, and none a terminating one.

use nestrel::proof::Verdict;

use crate::termination::support::{assert_verdict, prove_within, srs, trs};

#[test]
fn each_search_finds_a_loop() {
    for (technique, rules) in [
        ("loops-improper", "f(x) -> g(y)"),
        ("loops-improper", "x -> a"),
        ("loops-needed", "f(s(x)) -> f(g(x))  g(s(x)) -> g(x)  g(o) -> s(s(o))"),
        ("loops-forward", "f(x, y, s(z)) -> f(y, s(x), y)"),
        ("loops-forward", "a -> b  c ->= d(a, c)"),
        ("loops-forward", "a -> b  f(x) ->= g(x, f(x))"),
        ("loops-forward", "(STRATEGY INNERMOST) (VAR x) (RULES f(x) -> f(g(x))  g(a) -> a)"),
        ("loops-backward", "f(a, b, x) -> f(x, x, x)  g(x, y) -> x  g(x, y) -> y"),
        ("loops-variables", "f(a, b, x) -> f(x, x, x)  c -> a  c -> b"),
    ] {
        assert_verdict(&trs(rules), &["pairs-dependency", technique], Verdict::No);
    }
}

#[test]
fn closures_loop_in_both_directions() {
    for technique in ["loops-closures/plain", "loops-closures/reversed"] {
        for rules in ["a b -> b b a a", "a b -> a, c ->= b c", "b a -> a, c ->= c b", "a -> , ->= a"] {
            assert_verdict(&srs(rules), &["strings-enter", technique], Verdict::No);
        }
    }
}

#[test]
fn letters_are_erased_where_they_are_in_the_way() {
    for technique in ["loops-closures-erasing/plain", "loops-closures-erasing-short/reversed"] {
        for rules in
            ["b b -> b a c, c -> a a b, a ->", "b c -> c a b a c, a ->=", "b -> a c, c ->= a b, a ->"]
        {
            assert_verdict(&srs(rules), &["strings-enter", technique], Verdict::No);
        }
    }
}

#[test]
fn letters_are_renamed_where_they_are_in_the_way() {
    let only = ["strings-enter", "loops-closures-erasing"];
    assert_verdict(&srs("a -> b, a b b c -> c c a a a a"), &only, Verdict::No);
}

#[test]
fn rightmost_steps_find_a_factor_that_recurs() {
    for direction in ["plain", "reversed"] {
        let only = ["strings-enter", &format!("loops-rightmost/{direction}")];
        for rules in ["a b -> b b a a", "A a -> B, B b -> C, C -> a A a b b", "a -> b c, b ->= a"] {
            assert_verdict(&srs(rules), &only, Verdict::No);
        }
        for rules in ["a b -> b b a", "a ->= a a, b -> c"] {
            assert_eq!(prove_within(&srs(rules), &only, 200_000).verdict(), Verdict::Maybe, "{rules}");
        }
    }
}

/// Whether some word of that length over `a` and `b` comes back by a strict step and any others.
fn has_cycle(rules: &[(String, String, bool)], length: usize) -> bool {
    let steps =
        |word: &str| {
            let places = (0..length).flat_map(|at| rules.iter().map(move |rule| (at, rule)));
            let redexes = places.filter(|(at, (lhs, ..))| word[*at..].starts_with(lhs));
            Vec::from_iter(redexes.map(|(at, (_, rhs, is_weak))| {
                ([&word[..at], rhs, &word[at + rhs.len()..]].concat(), *is_weak)
            }))
        };
    (0..1 << length).any(|code: usize| {
        let start = String::from_iter((0..length).map(|place| ['a', 'b'][code >> place & 1]));
        let mut waiting = Vec::from_iter(steps(&start).into_iter().filter(|(_, is_weak)| !is_weak));
        let mut seen = std::collections::BTreeSet::new();
        while let Some((word, _)) = waiting.pop() {
            if seen.insert(word.clone()) {
                waiting.extend(steps(&word));
            }
        }
        seen.contains(&start)
    })
}

#[test]
fn each_short_cycle_that_brute_force_finds_is_found() {
    let (mut random, mut cyclic) = (fastrand::Rng::with_seed(3), 0);
    for _ in 0..60 {
        let mut word = || String::from_iter((0..3).map(|_| ['a', 'b'][random.usize(..2)]));
        let rules = [false, true, true].map(|is_weak| (word(), word(), is_weak));
        if has_cycle(&rules, 6) {
            let spaced = |word: &str| word.replace('a', "a ").replace('b', "b ");
            let text = rules.map(|(lhs, rhs, is_weak)| {
                [spaced(&lhs), spaced(&rhs)].join(if is_weak { "->= " } else { "-> " })
            });
            assert_verdict(&srs(&text.join(",")), &["strings-enter", "loops-cycles"], Verdict::No);
            cyclic += 1;
        }
    }
    assert!((10..55).contains(&cyclic), "{cyclic}");
}

#[test]
fn a_word_that_sweeps_over_a_growing_power_refutes_strings() {
    let only = ["strings-enter", "patterns-strings"];
    for rules in [
        "R a -> a R, a L -> L a, < L -> < R, R > -> L a >",
        "R a -> b b R, b L -> L a, < L -> < R, R > -> L >",
        "R a b -> b a R, b a L -> L a b, < L -> < a R, a R > -> a L a b >, < a R -> < R",
    ] {
        assert!(assert_verdict(&srs(rules), &only, Verdict::No).contains("induction hypothesis"));
    }
    for rules in [
        "R a -> a R, a L -> L a, < L -> < R, a R > -> L >",
        "R a ->= a R, a L ->= L a, < L ->= < R, R > ->= L a >, c -> d",
    ] {
        assert_eq!(prove_within(&srs(rules), &only, 300_000).verdict(), Verdict::Maybe, "{rules}");
    }
}

#[test]
fn a_loop_of_an_encoded_system_refutes_only_its_whole_encoding() {
    let rules =
        "active(a) -> mark(f(a))  active(f(x)) -> f(active(x))  f(mark(x)) -> mark(f(x))  proper(a) -> ok(a)
        proper(f(x)) -> f(proper(x))  top(mark(x)) -> top(proper(x))  top(ok(x)) -> top(active(x))";
    let proof =
        assert_verdict(&trs(&format!("{rules}  f(ok(x)) -> ok(f(x))")), &["loops-encoded"], Verdict::No);
    assert!(proof.contains("Loop of an encoded system"), "{proof}");
    assert_verdict(&trs(rules), &["loops-encoded"], Verdict::Maybe);
}

#[test]
fn a_pumped_word_loops() {
    for (direction, rule) in [("plain", "a b -> b b a a"), ("reversed", "b a -> a a b b")] {
        assert_verdict(&srs(rule), &["strings-enter", &format!("loops-pumping/{direction}")], Verdict::No);
    }
}

#[test]
fn patterns_refute_systems_without_a_loop() {
    for rules in [
        "h(t, x) -> h(n(x), s(x))  n(s(x)) -> n(x)  n(o) -> t",
        "h(t, x, y) -> h(g(x, y), d(x), s(y))  g(s(x), s(y)) -> g(x, y)  g(s(x), o) -> t  d(s(x)) -> s(s(d(x)))  d(o) -> o",
        "f(x, s(y)) -> f(s(x), y)  f(x, o) -> f(o, s(x))",
    ] {
        let proof = assert_verdict(&trs(rules), &["pairs-dependency", "patterns"], Verdict::No);
        assert!(proof.contains("induction hypothesis"), "{proof}");
    }
}

#[test]
fn no_disprover_accepts_a_terminating_system() {
    for rules in [
        "f(x, x) -> f(x, s(x))",
        "f(a, x) -> f(x, b)",
        "f(x, s(y)) -> f(s(x), y)  f(s(x), o) -> f(o, x)",
        "a -> b  c ->= d(c)",
        "(STRATEGY INNERMOST) (RULES f(a) -> f(a)  a -> b)",
        "(STRATEGY INNERMOST) (VAR x) (RULES f(s(x)) -> f(s(s(x)))  s(s(s(x))) -> a)",
    ] {
        let outcome = prove_within(&trs(rules), &["pairs-dependency", "loops", "patterns"], 500_000);
        assert_eq!(outcome.verdict(), Verdict::Maybe, "{rules}");
    }
}
