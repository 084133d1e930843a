use super::*;

#[test]
fn subterm_criterion() {
    let cases: [(&str, &[usize], &str); 18] = [
        ("F(s(x)) -> F(x); F(x) -> F(x)", &[0], "F(x) -> F(x)"),
        ("F(s(x)) -> F(x); F(x) -> F(s(x))", &[0], "!does not shrink"),
        ("F(s(x),y) -> F(y,s(x))", &[0], "!does not shrink"),
        ("F(s(x)) -> F(x)", &[1], "!no chosen argument"),
        ("F(s(x)) -> G(x); G(x) -> F(s(x))", &[0], "!no chosen argument"),
        ("nonminimal: F(s(x)) -> F(x); a -> s(a)", &[0], "!neither minimal"),
        ("nonminimal innermost: F(s(x)) -> F(x); a -> s(a)", &[0], ""),
        // `a` terminates while `s` freezes it.
        ("s.0: F(s(x)) -> F(x); a -> s(a)", &[0], "!does not shrink"),
        ("t.0: F(s(x)) -> F(x); a -> t(a)", &[0], ""),
        ("s.0 F.0: F(s(x)) -> F(x); a -> s(a)", &[0], ""),
        ("nonminimal F.0: F(s(x)) -> F(x); a -> s(a)", &[0], ""),
        ("s.0 F.0: F(s(x)) -> G(x); G(x) -> F(x); a -> s(a)", &[0, 0], "!does not shrink"),
        ("s.0 F.0: F(x) -> G(x); G(s(x)) -> F(x); a -> s(a)", &[0, 0], "!does not shrink"),
        ("F.0: F(s(x)) -> G(x); G(x) -> F(x); a -> s(a)", &[0, 0], "G(x) -> F(x)"),
        ("nonminimal F.0: F(s(x)) -> G(x); G(x) -> F(x); a -> s(a)", &[0, 0], "!neither minimal"),
        ("s.0 F.0 G.0: F(s(x)) -> G(x); G(x) -> F(x); a -> s(a)", &[0, 0], "G(x) -> F(x)"),
        ("F(s(x),y) -> G(y,x); G(y,x) -> F(x,y)", &[0, 1], "G(x,y) -> F(y,x)"),
        ("F(s(x),y) -> G(y,x); G(y,x) -> F(x,y)", &[0, 0], "!does not shrink"),
    ];
    for (text, chosen, expected) in cases {
        let signature = problem(text).signature;
        let projection =
            chosen.iter().zip(["F", "G"]).map(|(&index, root)| (symbol(&signature, root), index));
        check(text, &Step::Subterm(projection.collect()), expected);
    }
}

#[test]
fn size_change() {
    let cases = [
        ("F(s(x),y) -> F(y,x)", ""),
        ("F(x,y) -> F(y,x)", "!no argument shrinks"),
        ("F(s(x),y) -> F(s(x),x)", "!no argument shrinks"),
        // Each pair shrinks an argument, and together they loop.
        ("F(s(x),y) -> F(x,s(y)); F(x,s(y)) -> F(s(x),y)", "!no argument shrinks"),
        ("F(s(x),y) -> F(x,s(y)); F(x,s(y)) -> F(x,y)", ""),
        ("F(s(x)) -> G(x); G(x) -> F(s(x))", "!no argument shrinks"),
        ("F(s(x)) -> G(x); G(x) -> F(x)", ""),
        ("nonminimal: F(s(x)) -> F(x); a -> s(a)", "!neither minimal"),
        ("nonminimal innermost: F(s(x)) -> F(x); a -> s(a)", ""),
        ("s.0: F(s(x)) -> F(x); a -> s(a)", "!frozen"),
    ];
    for (text, expected) in cases {
        check(text, &Step::SizeChange, expected);
    }
}

#[test]
fn switch_to_innermost() {
    let cases = [
        ("F(a) -> F(a); a -> b", "!overlaps the left side"),
        ("F(s(g(x))) -> F(s(g(x))); g(a) -> b", "!overlaps the left side"),
        ("F(b) -> F(a); a -> b", "F(b) -> F(a)"),
        ("F(a,b,x) -> F(x,x,x); c -> a; c -> b", "!not joined"),
        ("F(a,b,x) -> F(x,x,x); c -> a; c -> d; d -> a", "F(a,b,x) -> F(x,x,x)"),
        ("F(a,b,x) -> F(x,x,x); g(c) -> a; c -> d; g(d) -> b", "!not joined"),
        ("F(x) -> F(x); g(g(x)) -> a", "!not joined"),
        ("F(x) -> F(x); g(g(x)) -> x", "F(x) -> F(x)"),
        // The overlap shows only once the rules are renamed apart.
        ("F(x) -> F(x); g(x,s(y)) -> a; g(s(x),y) -> b", "!not joined"),
        ("nonminimal: F(s(x)) -> F(x); a -> s(a)", "!not minimal"),
        ("s.0: F(s(x)) -> F(x); a -> s(a)", "!strategy already"),
        ("!b: F(x) -> F(x); a -> b", "!strategy already"),
    ];
    for (text, expected) in cases {
        check(text, &Step::Innermost, expected);
    }
}

#[test]
fn innermost_chains_keep_their_usable_rules() {
    let cases = [
        ("F(a,b,x) -> F(x,x,x); c -> a; c -> b", "!not innermost"),
        ("!a: F(a,b,x) -> F(x,x,x); c -> a; c -> b", "!not innermost"),
        ("innermost: F(a,b,x) -> F(x,x,x); c -> a; c -> b", ""),
        ("innermost: F(x) -> F(s(a)); a -> s(b); b -> c; d -> c", "a -> s(b); b -> c"),
        ("innermost: F(x) -> F(g(a)); a -> b; g(b) -> c", "a -> b; g(b) -> c"),
        ("innermost: F(x) -> F(g(c)); a -> b; g(b) -> c", ""),
        ("innermost: F(g(x)) -> F(g(x)); g(b) -> c", ""),
        ("innermost: F(x,y) -> F(g(x,y),y); g(s(x),x) -> c", "g(s(x),x) -> c"),
    ];
    for (text, expected) in cases {
        let before = problem(text);
        let rules = subgoals(Goal::Pairs(before.clone()), &Step::UsableRules).map(|after| {
            assert_eq!(after[0].normal_forms, before.normal_forms);
            show(&before.signature, &after[0].rules)
        });
        expect(text, rules, expected);
    }
}

#[test]
fn isolated_symbols_show_in_nothing_that_stays() {
    for (text, expected) in [
        ("F(x, y) -> F(x, x); a -> b; a -> c; g(x) -> x", "minimal: g(x) -> x"),
        ("F(x, y) -> F(x, x); a -> b; a -> c; g(x, x) -> x", "g(x,x) -> x"),
        ("nonminimal: F(x, y) -> F(x, x); a -> b; a -> c; g(x) -> x", "g(x) -> x"),
        ("F(b, c, x) -> F(x, x, x); a -> b; a -> c", "!in a pair"),
        ("F(d, e, x) -> F(g(x), g(x), x); a -> b; a -> c; g(b) -> d; g(c) -> e", "!in a rule that stays"),
        ("F(d, e, x) -> F(x, x, x); a -> b; a -> c; b -> d; c -> e", "!to another term"),
        ("F(d, e, x) -> F(x, x, x); a(x, y) -> x; a(x, y) -> y; b -> c", "!to another term"),
        ("F(x, x) -> F(a, b); a -> b; a -> c", "!in a pair"),
        ("F(x, x) -> F(g, h); g -> a; h -> b; a -> b; a -> c", "!in a rule that stays"),
        ("innermost: F(x, y) -> F(x, x); a -> b; a -> c", "!a strategy"),
        ("F.0: F(x, y) -> F(x, x); a -> b; a -> c", "!a strategy"),
    ] {
        let problem = problem(text);
        let step = Step::Isolated(["a", "b", "c"].map(|name| symbol(&problem.signature, name)).into());
        let shown = |rest: Vec<PairProblem>| {
            format!(
                "{}{}",
                if rest[0].is_minimal { "minimal: " } else { "" },
                show(&rest[0].signature, &rest[0].rules)
            )
        };
        expect(text, subgoals(Goal::Pairs(problem), &step).map(shown), expected);
    }
}
