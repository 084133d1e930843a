use super::super::encoded::{EncodedLoop, replay};
use super::super::{Loop, Rewrite};
use super::expect;
use crate::trs::kernel::transformations::decoding::Roles;
use crate::trs::testing::{effort, problem_data, symbol, term};
use crate::trs::{ProblemData, Strategy};

/// The second argument of `f` is frozen. The loop needs each of these rules.
const RULES: [&str; 12] = [
    "active(g(x)) -> mark(f(g(x),b))",
    "active(f(x,y)) -> f(active(x),y)",
    "f(mark(x),y) -> mark(f(x,y))",
    "proper(f(y,x)) -> f(proper(y),proper(x))",
    "f(ok(x),ok(y)) -> ok(f(x,y))",
    "proper(g(x)) -> g(proper(x))",
    "g(ok(x)) -> ok(g(x))",
    "proper(a) -> ok(a)",
    "proper(b) -> ok(b)",
    "top(mark(x)) -> top(proper(x))",
    "top(ok(x)) -> top(active(x))",
    "active(h(a)) -> mark(a)",
];

const CONDITIONAL: &str = "(CONDITIONTYPE ORIENTED) (RULES a -> a  a -> a | a == a)";

fn case() -> (ProblemData, EncodedLoop) {
    let problem = problem_data(&RULES.join("  "));
    let [active, mark, proper, ok, top, constant] =
        ["active", "mark", "proper", "ok", "top", "a"].map(|name| symbol(&problem.signature, name));
    let steps = vec![Rewrite { rule: 0, position: Vec::new(), fresh: None }];
    let found = Loop { start: term(&problem.signature, "g(x)"), steps, position: vec![0] };
    (problem, EncodedLoop { roles: Roles { active, mark, proper, ok, top }, constant, found })
}

#[test]
fn the_rules_for_each_symbol_of_the_loop_must_be_there() {
    for (index, rule) in RULES.iter().enumerate().skip(1) {
        let (mut problem, step) = case();
        problem.rules.remove(index);
        expect(replay(&problem, &step, &effort()), if index == 11 { "" } else { "is missing" }, rule);
    }
}

#[test]
fn each_other_condition_has_a_near_miss() {
    type Change = fn(&mut ProblemData, &mut EncodedLoop);
    let changes: [(Change, &str); 10] = [
        (|_, _| (), ""),
        (|problem, _| drop(problem.rules.drain(1..3)), "the instance is frozen"),
        (|problem, _| problem.strategy = Strategy::Innermost, "a strategy"),
        (|problem, step| _ = problem.frozen.insert((step.roles.top, 0)), "a strategy"),
        (|problem, _| problem.conditions = problem_data(CONDITIONAL).conditions, "a condition"),
        (|problem, _| problem.rules[0].is_weak = true, "a weak rule"),
        (|problem, step| step.constant = symbol(&problem.signature, "g"), "the constant is none"),
        (|_, step| step.constant.0 = 99, "the constant is none"),
        (|problem, step| step.found.start = term(&problem.signature, "g(h(x))"), "is missing"),
        (
            |problem, step| step.found.start = term(&problem.signature, "g(top(x))"),
            "a symbol of the encoding",
        ),
    ];
    for (change, reason) in changes {
        let (mut problem, mut step) = case();
        change(&mut problem, &mut step);
        expect(replay(&problem, &step, &effort()), reason, reason);
    }
}
