//! A program and a small change of it, side by side. Where the simulation accepts them, no run may differ.

use std::ops::Range;

use fastrand::Rng;
use nestrel_proof::Effort;

use super::inputs::{MODELS, input, setting};
use super::programs::{PRELUDE, mutated, program};
use super::{FUEL, Tally};
use crate::simulation::{self, Strategy};
use crate::{Edge, IntegerModel, Problem, Source};

const INPUTS: usize = 40;
const BUDGET: u64 = 300_000;

fn trial(rng: &mut Rng, tally: &mut Tally, effort: &Effort) {
    let model = if rng.bool() { IntegerModel::C } else { MODELS[rng.usize(1..4)] };
    let (form, question, _) = setting(model, rng);
    let original = program(form, rng);
    let mut texts = [mutated(&original, rng), original];
    texts.swap(0, rng.usize(..2));
    let [reference, other] = texts.each_ref().map(|text| Source::new("random.c", format!("{PRELUDE}{text}")));
    let Ok(Problem(problem)) = Problem::new(&reference, &other, &question, effort.context()) else { return };
    let Ok(comparison) = problem.known() else { return };
    let (interface, sides) = (&comparison.interface, comparison.sides.each_ref());
    let strategy = Strategy {
        unrolls: rng.bool(),
        pairs_calls: rng.u8(..4) == 0,
        asks_solver: rng.u8(..4) == 0,
        exhausts: rng.u8(..3) == 0,
    };
    let check = |effort: &Effort| simulation::check(interface, sides, [true; 2], strategy, effort);
    let is_accepted = effort.part(BUDGET, check).is_ok();
    let has_one_call = interface.is_main() || interface.ignores(Edge::LaterCalls);
    let difference = (0..INPUTS).find_map(|_| {
        let input = input(interface, if has_one_call { 1 } else { rng.usize(1..4) }, rng);
        let runs = comparison.judge(&input, FUEL, effort).unwrap();
        runs.difference().is_some().then_some((input, runs.endings))
    });
    assert!(
        !is_accepted || difference.is_none(),
        "{question:?}, {strategy:?}\n{difference:?}\n{}",
        texts.join("\n")
    );
    tally.note(match (is_accepted, difference) {
        (true, _) => "accepted",
        (false, Some(_)) => "different",
        (false, None) => "open",
    });
}

fn assert_sound(seeds: Range<u64>) {
    let tally = Tally::of(seeds.clone(), trial);
    assert!(tally.count("accepted").min(tally.count("different")) > seeds.count() / 10, "{tally:?}");
}

#[test]
fn no_run_differs_where_programs_run_in_step() {
    assert_sound(0..200);
}

#[test]
#[ignore = "it takes minutes; run it after a change to the simulation"]
fn no_run_differs_where_many_more_programs_run_in_step() {
    assert_sound(10_000..16_000);
}
