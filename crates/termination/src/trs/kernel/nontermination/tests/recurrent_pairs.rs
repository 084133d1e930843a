use super::super::Rewrite;
use super::super::recurrent_pairs::{RecurrentPair, Sequence, check};
use super::expect;
use crate::trs::testing::{effort, problem_data, term};
use crate::trs::{ProblemData, Strategy};

/// The descent is the first rule, and the restart the second.
fn case(rules: &str, [top, bottom, first]: [usize; 3]) -> (ProblemData, RecurrentPair) {
    let problem = problem_data(rules);
    let sequence = |rule, height| {
        let steps = vec![Rewrite { rule, position: Vec::new(), fresh: None }];
        Sequence { height, steps, position: Vec::new() }
    };
    let [frame, context, base] = ["f(x,y)", "s(x)", "o"].map(|text| term(&problem.signature, text));
    (
        problem,
        RecurrentPair {
            frame,
            context,
            base,
            descent: sequence(0, top),
            restart: sequence(1, bottom),
            first,
        },
    )
}

#[test]
fn each_condition_on_the_heights_has_a_near_miss() {
    for (rules, heights, reason) in [
        ("f(x,s(y)) -> f(s(x),y)  f(x,o) -> f(s(o),x)", [1, 0, 0], ""),
        ("f(x,s(s(y))) -> f(s(s(x)),y)  f(x,o) -> f(s(o),s(x))", [2, 0, 1], ""),
        ("f(x,s(s(y))) -> f(s(x),y)  f(x,o) -> f(s(o),s(x))", [2, 0, 1], "the descent leads out"),
        ("f(x,s(s(y))) -> f(s(s(x)),y)  f(x,o) -> f(s(s(o)),s(x))", [2, 0, 1], "the restart leads out"),
        ("f(x,s(s(y))) -> f(s(s(x)),y)  f(x,o) -> f(s(o),x)", [2, 0, 1], "the restart leads out"),
        ("f(x,s(s(y))) -> f(x,y)  f(x,o) -> f(s(s(x)),x)", [2, 0, 0], ""),
        ("f(x,s(s(y))) -> f(x,y)  f(x,o) -> f(s(x),x)", [2, 0, 0], "the restart leads out"),
        ("f(x,s(s(y))) -> f(x,s(y))  f(x,s(o)) -> f(s(o),x)", [2, 1, 1], ""),
        ("f(x,s(s(y))) -> f(x,s(y))  f(x,s(o)) -> f(o,x)", [2, 1, 1], "the restart leads out"),
        ("f(x,s(s(y))) -> f(x,s(y))  f(x,s(o)) -> f(o,x)", [2, 1, 0], "the restart leads out"),
        ("f(x,s(s(y))) -> f(x,s(y))  f(x,o) -> f(s(o),s(x))", [2, 0, 0], "stops above the bottom"),
        ("f(x,s(y)) -> f(x,s(y))  f(x,o) -> f(o,x)", [1, 0, 0], "does not lower"),
        ("f(x,s(y)) -> f(a,y)  f(x,o) -> f(s(o),x)", [1, 0, 0], "something else than the towers"),
        ("f(x,s(y)) -> f(s(x),y)  f(x,o) -> f(a,x)", [1, 0, 0], "something else than the towers"),
        ("f(x,s(y)) -> g(s(x),y)  f(x,o) -> f(s(o),x)", [1, 0, 0], "no instance of the frame"),
    ] {
        let (problem, pair) = case(rules, heights);
        expect(check(&problem, &pair, &effort()), reason, rules);
    }
}

#[test]
fn each_condition_on_the_problem_and_the_terms_has_a_near_miss() {
    type Change = fn(&mut ProblemData, &mut RecurrentPair);
    let changes: [(Change, &str); 5] = [
        (|problem, _| problem.strategy = Strategy::Innermost, "under a strategy"),
        (|problem, _| problem.rules[1].is_weak = true, "strict rule"),
        (|problem, pair| pair.base = term(&problem.signature, "x"), "other variables"),
        (|problem, pair| pair.context = term(&problem.signature, "x"), "other variables"),
        (|problem, pair| pair.context = term(&problem.signature, "f(x,y)"), "other variables"),
    ];
    for (change, reason) in changes {
        let (mut problem, mut pair) = case("f(x,s(y)) -> f(s(x),y)  f(x,o) -> f(s(o),x)", [1, 0, 0]);
        change(&mut problem, &mut pair);
        expect(check(&problem, &pair, &effort()), reason, reason);
    }
}
