//! Accepted steps on strings, beside near misses.

mod brute_force;

use nestrel_proof::Halt;
use nestrel_proof::term::Symbol;

use super::{MatchBound, Step, StringSystem, Tiling, apply};
use crate::trs::kernel::Goal;
use crate::trs::testing::{effort, enter, goal, string_problem_data};

fn strings(text: &str) -> StringSystem {
    StringSystem::from_terms(&enter(&string_problem_data(text))).unwrap()
}

fn after(system: &StringSystem, step: &Step) -> Result<StringSystem, Halt> {
    Ok(apply(&Goal::Strings(system.clone()), step, &effort())?.0[0].strings()?.clone())
}

fn show(system: &StringSystem) -> String {
    let word = |word: &[Symbol]| word.iter().map(|&a| system.signature.name(a)).collect::<String>();
    let rules = system.rules.iter().map(|rule| {
        format!("{}{}{}", word(&rule.lhs), if rule.is_weak { "->=" } else { "->" }, word(&rule.rhs))
    });
    rules.collect::<Vec<_>>().join(" ")
}

/// `None` if the step is refused.
#[track_caller]
fn leaves(text: &str, step: Step, expected: Option<&str>) {
    let rest = after(&strings(text), &step).ok().map(|rest| show(&rest));
    assert_eq!(rest.as_deref(), expected, "{text} by {step:?}");
}

#[test]
fn only_unary_rules_that_keep_their_variable_are_strings() {
    for (text, is_accepted) in [
        ("f(g(x)) -> x  x ->= g(x)", true),
        ("f(g(x)) -> f(y)", false),
        ("f(g(x)) -> f(a)", false),
        ("f(a) -> a", false),
        ("f(g(x, y)) -> g(x, y)", false),
    ] {
        assert_eq!(apply(&goal(text), &Step::FromTerms, &effort()).is_ok(), is_accepted, "{text}");
    }
}

#[test]
fn strings_forget_the_strategy() {
    let text = "(RULES a b -> a b, b ->= c)(STRATEGY RIGHTMOST)";
    let system = strings(text).to_terms().unwrap();
    assert_eq!(system.rules, enter(&string_problem_data(text)).rules);
    assert!(system.normal_forms.is_empty());
}

#[test]
fn only_common_ends_are_stripped() {
    let strip = |ends: &[[usize; 2]]| Step::Strip(ends.into());
    leaves("a b c -> a c b c, c a ->= c", strip(&[[1, 1], [1, 0]]), Some("b->cb a->="));
    leaves("a b -> c b", strip(&[[1, 0]]), None);
    leaves("a b -> a c", strip(&[[0, 1]]), None);
    leaves("a -> a a", strip(&[[1, 0]]), Some("->a"));
    leaves("a -> a a", strip(&[[1, 1]]), None);
    leaves("a a -> a", strip(&[[1, 1]]), None);
    leaves("a -> a", strip(&[[usize::MAX, 1]]), None);
    leaves("a b -> a, b -> b b", strip(&[[1, 0]]), None);
}

#[test]
fn only_rules_that_keep_the_length_are_inverted() {
    leaves("a b -> b c, c ->= a", Step::Invert, Some("bc->ab a->=c"));
    leaves("a -> a a", Step::Invert, None);
    leaves("a -> b, b ->= a a", Step::Invert, None);
}

#[test]
fn a_rule_with_an_empty_side_is_copied_for_each_letter() {
    leaves("a b -> b, ->= a, b ->", Step::ContextClosure, Some("ab->b a->=aa b->=ba ab->a bb->b"));
    leaves("a ->= b, ->", Step::ContextClosure, Some("a->=b a->a b->b"));
    leaves("->", Step::ContextClosure, None);
}

#[test]
fn reversing_and_strengthening_touch_every_rule() {
    leaves("a b -> b c c, c a ->= , -> a b", Step::Reverse, Some("ba->ccb ac->= ->ba"));
    leaves("a -> b, b ->= a", Step::Strengthen, Some("a->b b->a"));
}

#[test]
fn no_rule_may_gain_weight() {
    for (text, weights, expected) in [
        ("a -> b, b a -> a b", vec![1], Some("ba->ab")),
        ("a -> b, b ->= a", vec![1], None),
        ("a -> b, b ->= a", vec![1, 1], Some("a->b b->=a")),
        ("a -> b, ->= a", vec![1], None),
        ("a -> a a", vec![1 << 63], None),
        ("a a -> a", vec![1 << 63, 7, 7], Some("")),
    ] {
        leaves(text, Step::Weights(weights), expected);
    }
}

#[test]
fn a_rule_stays_if_it_reaches_the_top() {
    for (text, top, forward_closures, expected) in [
        ("a a -> a b a", 2, false, Some("")),
        ("a a -> a b a", 1, false, Some("aa->aba")),
        ("a -> b, b -> c", 1, false, Some("b->c")),
        ("a -> a", u8::MAX, false, Some("a->a")),
        // The redex arises only where a closure is extended.
        ("a b -> b b a a", 2, true, Some("ab->bbaa")),
        ("a b -> b a", 0, true, Some("")),
        ("a b -> b a", 2, false, Some("ab->ba")),
        // The redex arises where a letter is erased.
        ("a a -> a b a, b ->", 3, true, Some("aa->aba b->")),
        ("a a -> a b a, b ->=", 3, false, Some("aa->aba b->=")),
        ("a -> b, ->= a", 2, false, Some("a->b ->=a")),
        ("->", 1, false, Some("->")),
        // No forward closure has `a b`.
        ("a b -> a, c -> b c", 0, true, Some("c->bc")),
        ("a b -> a, c ->= b c", 0, true, None),
        ("a b -> a, c ->= b c", 2, false, Some("ab->a c->=bc")),
        ("-> a", 1, true, None),
    ] {
        for is_exact in [false, true] {
            leaves(text, Step::MatchBound(MatchBound { top, forward_closures, is_exact }), expected);
        }
    }
}

#[test]
fn a_rule_is_copied_for_each_context() {
    let tile = |width, forward_closures| Step::Tile(Tiling { width, forward_closures });
    leaves("a -> a", tile(2, true), Some("[<,a][a,>]->[<,a][a,>]"));
    leaves("a ->= a", tile(3, false), Some("[<,<,a][<,a,>][a,>,>]->=[<,<,a][<,a,>][a,>,>]"));
    leaves("->", tile(2, false), Some("[<,>]->[<,>]"));
    for width in [0, 1, 33, usize::MAX] {
        leaves("a -> a", tile(width, true), None);
    }
    leaves("a -> b c", tile(32, true), None);
}

#[test]
fn a_rule_stays_if_a_closure_has_its_redex() {
    for (text, forward_closures, expected) in [
        ("a b -> a, c -> b c", true, Some("c->bc")),
        ("a b -> a, c ->= b c", true, None),
        ("-> a", true, None),
        ("-> a", false, Some("->a")),
        ("a b -> c", false, Some("")),
        // A closure supplies a prefix, a suffix, or two supply both.
        ("b a -> a, c ->= c b", false, Some("ba->a c->=cb")),
        ("a b -> a, c ->= b c", false, Some("ab->a c->=bc")),
        ("a b ->, c ->= c a, d ->= b d", false, Some("ab-> c->=ca d->=bd")),
        ("a m b -> m, c ->= c a, d ->= b d", false, Some("amb->m c->=ca d->=bd")),
        ("a m b -> n, c ->= c a, d ->= b d", false, Some("c->=ca d->=bd")),
    ] {
        for width in [2, 3] {
            leaves(text, Step::TiledWeights(Tiling { width, forward_closures }, Vec::new()), expected);
        }
    }
}

#[test]
fn a_rule_stays_unless_all_its_copies_lose_weight() {
    let step = |rounds: &[&[u64]]| {
        let rounds = rounds.iter().map(|weights| weights.to_vec()).collect();
        Step::TiledWeights(Tiling { width: 2, forward_closures: true }, rounds)
    };
    // The tiles are `aa`, `a>` and `<a`.
    leaves("a a a -> a a", step(&[&[1]]), Some(""));
    leaves("a a a -> a a", step(&[&[0, 1, 1]]), Some("aaa->aa"));
    leaves("a a -> a a a", step(&[&[1]]), None);
    // Only some copies of the first rule lose the tile `aa`.
    let text = "a -> b, c -> a a";
    let rest = after(&strings(text), &Step::Tile(Tiling { width: 2, forward_closures: true })).unwrap();
    let weights = |heavy: &dyn Fn(&str) -> bool| -> Vec<_> {
        rest.signature.symbols().map(|tile| heavy(rest.signature.name(tile)).into()).collect()
    };
    let (some, all) = (weights(&|tile| tile == "[a,a]"), weights(&|tile| tile.starts_with("[a")));
    leaves(text, step(&[&some]), Some("a->b"));
    leaves(text, step(&[&some, &all]), Some(""));
}

#[test]
fn full_tiling_copies_a_rule_for_every_context() {
    let copies =
        "[a,a][a,a]->[a,b][b,a] [a,a][a,b]->[a,b][b,b] [b,a][a,a]->[b,b][b,a] [b,a][a,b]->[b,b][b,b]";
    leaves("a -> b", Step::FullTile(2), Some(copies));
    leaves("a ->=", Step::FullTile(3), Some("[a,a,a][a,a,a][a,a,a]->=[a,a,a][a,a,a]"));
    for width in [0, 1, 20, usize::MAX] {
        leaves("a -> b", Step::FullTile(width), None);
    }
    leaves("->", Step::FullTile(2), None);
}

#[test]
fn a_rule_stays_unless_it_loses_weight_in_every_context() {
    let step = |weights: &[u64]| Step::FullTiledWeights(2, weights.into());
    // The tiles are `aa`, `ab`, `ba` and `bb`.
    leaves("a a -> a b a", step(&[1]), Some(""));
    leaves("a a -> a b a", step(&[1, 2]), None);
    leaves("a -> b", step(&[1]), Some("a->b"));
    leaves("a -> b", step(&[1, 1]), Some(""));
}
