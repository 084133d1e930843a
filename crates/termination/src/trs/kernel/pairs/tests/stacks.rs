use super::super::stacks::split;
use super::{expect, problem, show};
use crate::trs::testing::effort;

#[test]
fn two_stacks_give_string_rules_and_moves() {
    for (text, stacks, expected) in [
        (
            "F(x,a(b(y))) -> F(a(c(x)),y); F(a(x),y) -> F(x,a(y))",
            [0, 1],
            "a(b(x)) -> c(a(x)) | F(a(x),y) -> F(x,a(y))",
        ),
        ("F(a(b(x)),z,y) ->= G(x,o,a(b(y)))", [0, 2], "b(a(x)) -> a(b(x)) | "),
        ("F(a(b(x)),y) ->= F(x,b(a(y)))", [0, 1], " | F(a(b(x)),y) ->= F(x,b(a(y)))"),
        ("F(a(x),y) -> F(x,y); a(x) -> a(a(x))", [0, 1], "!there are rules"),
        ("F(a(x),y) -> F(b(x),y)", [0, 0], "a(a(x)) -> b(b(x)) | "),
        ("F(a(x),y) -> F(y,x)", [0, 1], "!as stacks"),
        ("F(a(x),y) -> F(x,x)", [0, 1], "!as stacks"),
        ("F(a(x),y) -> F(o,y)", [0, 1], "!as stacks"),
        ("F(c(x,z),y) -> F(x,y)", [0, 1], "!as stacks"),
        ("F(a(x),y) -> G(x)", [0, 1], "!as stacks"),
        ("F(a(x),y) -> F(x,y)", [0, 2], "!as stacks"),
    ] {
        let shown = split(&problem(text), stacks, &effort()).map(|goals| {
            let (strings, moves) =
                (goals[0].strings().unwrap().to_terms().unwrap(), goals[1].pairs().unwrap());
            [&strings.rules, &moves.pairs].map(|rules| show(&strings.signature, rules)).join(" | ")
        });
        expect(text, shown, expected);
    }
}
