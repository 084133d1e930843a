//! Which rules an order on pairs must orient, and which it removes.

use super::*;

#[test]
fn usable_rules_must_decrease() {
    check(&[
        ("F(a) -> F(b); b -> a", "F = x; a = 1; b = 0", "!usable rule 0"),
        ("F(a) -> F(b); b -> c; c -> a", "F = x; a = 1; b = 0; c = 0", "!usable rule 1"),
        ("F(a) -> F(b); c -> a", "F = x; a = 1; b = 0", "|"),
        ("F(a) -> F(g(b)); b -> c; g(c) -> a", "F = x; a = 1; b = 0; c = 0; g = x", "!usable rule 1"),
        // Without minimality a variable can hold a term that grows for ever.
        ("F(s(x)) -> F(x); a -> s(a)", "F = x; s = x + 1; a = 0", "|"),
        ("nonminimal: F(s(x)) -> F(x); a -> s(a)", "F = x; s = x + 1; a = 0", "!usable rule 0"),
        ("nonminimal !s(a): F(s(x)) -> F(x); a -> s(a)", "F = x; s = x + 1; a = 0", "!usable rule 0"),
        ("nonminimal innermost: F(s(x)) -> F(x); a -> s(a)", "F = x; s = x + 1; a = 0", "|"),
    ]);
}

#[test]
fn calls_count_wherever_the_order_looks() {
    let goal = "F(s(x),y) -> F(x,a); a -> s(a)";
    let rest = "| a -> s(a)";
    check(&[
        (goal, "F = x; s = x + 1", rest),
        (goal, "F = x + y; s = x + 1; a = 0", "!usable rule"),
        (goal, "natural: F = 1, 0, 0; s = 1, 1", rest),
        (goal, "natural: F = 1, 1, 0; s = 1, 1; a = 0", "!usable rule"),
        (goal, "arctic: F = 0, _, _; s = 1, 1", rest),
        (goal, "arctic: F = 0, 0, _; s = 1, 1; a = 0", "!usable rule"),
        (goal, "path: F = x; s = 0x", rest),
        (goal, "path: F = 1xy; s = 0x; a = 0", "!usable rule"),
        (goal, "path: F = 1x; s = 0x; a = 0 / F = x + y; s = x + 1; a = 0", "!usable rule"),
    ]);
}

#[test]
fn a_migrating_variable_makes_all_rules_usable() {
    let order = "F = x; s = x + 1; a = 0; g = x; t = x";
    let others = "a -> s(a); g(t(x)) -> x";
    check(&[
        (&format!("s.0: F(s(x)) -> F(x); {others}"), order, "!usable rule 0"),
        (&format!("t.0: F(s(x)) -> F(x); {others}"), order, &format!("| {others}")),
        (&format!("t.0: F(s(x)) -> F(g(x)); {others}"), order, "!usable rule 0"),
        (&format!("t.0 F.0: F(s(x)) -> F(g(x)); {others}"), order, &format!("| {others}")),
    ]);
}

#[test]
fn rules_go_only_if_their_steps_decrease_strictly() {
    let cycle = "F(a,x) -> F(g,x); F(y,s(x)) -> F(y,x); g -> a";
    let toyama = "F(a,b,x) -> F(x,x,x); c -> a; c -> b";
    check(&[
        (&format!("innermost: {cycle}"), "F = y; s = x + 1", "F(a,x) -> F(g,x) | g -> a"),
        (toyama, "F = z; a = 0; b = 0", "F(a,b,x) -> F(x,x,x) | c -> a; c -> b"),
        ("F(x) -> F(a); a -> b", "F = 0; a = 1; b = 0", "F(x) -> F(a) | a -> b"),
        ("F(a) -> F(a); a -> b; c -> a", "F = x; a = 1; b = 0", "F(a) -> F(a) |"),
        ("F(a) -> F(a); a -> b; c -> a", "F = x; a = 0; b = 0", "F(a) -> F(a) | a -> b"),
        ("s.0: F(a) -> F(a); c -> s(a)", "F = x; a = 0", "F(a) -> F(a) | c -> s(a)"),
        ("F(x) -> F(x); g(x) -> x", "natural: F = 1, 0", "F(x) -> F(x) |"),
        ("F(x) -> F(x); g(x) -> x", "arctic: F = 0, _", "F(x) -> F(x) | g(x) -> x"),
    ]);
}

#[test]
fn arctic_entries_beside_the_corner_may_be_negative_and_an_empty_side_is_the_identity() {
    check(&[
        ("x ->= a(x)", "arctic: a = -1, _", "!can be negative"),
        ("x -> a(x)", "arctic: a = 0 _ _ -1, _ _", "x -> a(x)"),
        ("x -> a(x)", "arctic: a = 0 -1 _ -1, _ _", "!does not decrease"),
        ("a(x) -> b(x); x ->= b(x)", "arctic: a = 1 -1 _ 0, _ _; b = 0 _ _ -1, _ _", "x ->= b(x)"),
    ]);
}
