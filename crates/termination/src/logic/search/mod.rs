//! The untrusted part of the prover for logic programs: it comes up with steps.

mod families;
mod generalisation;
mod graphs;
mod modes;
mod queries;
mod ranking;
mod relations;
mod runs;
mod unfolding;

use std::borrow::Cow;

use graphs::Strategy;
use modes::Dropping;
use nestrel_constrained::kernel as constrained;
use nestrel_proof::{Attempt, Effort, Halt, accepted, within};
use ranking::Norm;

use super::kernel::recurrence::Recurrence;
use super::kernel::{self, Calls, Goal, Program, Step, resolution};
use super::{Logic, ProblemData};
use crate::trs::{self};

type Technique = nestrel_proof::Technique<Logic>;
type Proposal = nestrel_proof::Proposal<Logic>;

/// Each round looks one resolution step further, and multiplies the clauses.
const MAX_GENERATIONS: usize = 3;

/// The name and the weight of each way to build a symbolic evaluation graph.
const GRAPHS: [(&str, f64, Strategy); 5] = [
    ("graph-shallow", 0.02, Strategy { repeats: Some(0), depth: 0, keeps_tests: true }),
    ("graph-unfolded", 0.3, Strategy { repeats: Some(1), depth: 1, keeps_tests: true }),
    ("graph-calls", 0.5, Strategy { repeats: None, depth: 0, keeps_tests: true }),
    ("graph-deep", 1.0, Strategy { repeats: Some(2), depth: 3, keeps_tests: true }),
    ("graph-terms", 1.0, Strategy { repeats: Some(0), depth: 1, keeps_tests: false }),
];

/// Of attempts that cost the same, the earlier technique runs first.
pub(crate) fn techniques() -> Vec<Technique> {
    let on_programs = [
        Technique::proof("entry", 100_000, 0.0001, enter),
        on_program("modes-plain", 30_000, 0.01, |program, effort| moded(program, Dropping::Nothing, effort)),
        on_program("modes-voids", 30_000, 0.2, |program, effort| moded(program, Dropping::Voids, effort)),
        on_program("modes-elements", 30_000, 0.3, |program, effort| {
            moded(program, Dropping::Elements, effort)
        }),
        on_program("finite-tree", 10_000, 2.0, run_most_general),
        on_program("specialise", 30_000, 2.0, specialise),
        on_calls("norms-size", 100_000, 0.02, |goal, effort| ranked(goal, Norm::Size, effort)),
        on_calls("norms-length", 100_000, 0.03, |goal, effort| ranked(goal, Norm::Length, effort)),
        on_calls("integers-entry", 100_000, 0.05, |goal, effort| translate(goal, Step::Measure, 0.5, effort)),
        on_calls("rewriting-entry", 30_000, 0.2, |goal, effort| {
            translate(goal, Step::Translate, 1.2, effort)
        }),
        disproof("loops-unfolding", 20_000, 0.5, unfolding::search),
        disproof("loops-queries", 20_000, 3.0, queries::search),
        Technique::disproof("loops-runs", 100_000, 0.4, |_, problem, effort| {
            match is_definite(problem, effort)? {
                true => Ok(None),
                false => Ok(runs::search(problem, effort)?.map(Step::EndlessRun)),
            }
        }),
    ];
    let borrowed = trs::search::techniques().into_iter().filter(|technique| technique.name() != "entry");
    let borrowed =
        borrowed.filter_map(|technique| technique.lift("rewriting-", 1.0, rewriting, Step::Rewriting));
    let on_integers = nestrel_constrained::search::transition_provers().into_iter();
    let on_integers =
        on_integers.filter_map(|technique| technique.lift("integers-", 1.0, integers, on_transitions));
    on_programs.into_iter().chain((0..GRAPHS.len()).map(graph)).chain(borrowed).chain(on_integers).collect()
}

/// Whether the definite program has just the derivations of the problem, so that its own techniques do.
fn is_definite(problem: &ProblemData, effort: &Effort) -> Result<bool, Halt> {
    Ok(accepted(Program::of(problem, effort))?.is_some_and(|program| program.approximated.is_empty()))
}

fn enter(goal: &Goal, effort: &Effort) -> Attempt<Proposal> {
    let Goal::Input(problem) = goal else { return Ok(None) };
    let proposal = |program: Program| match program.approximated.is_empty() {
        true => Proposal::simplify(Step::Entry),
        false => Proposal::branch(Step::Entry, 1.0),
    };
    Ok(accepted(Program::of(problem, effort))?.map(|program| proposal(program).translating()))
}

fn moded(program: &Program, dropping: Dropping, effort: &Effort) -> Attempt<Proposal> {
    let Some(modes) = modes::infer(program, dropping, effort)? else { return Ok(None) };
    Ok(accepted(modes.apply(program, effort))?.map(|_| Proposal::branch(Step::Modes(modes), 1.0)))
}

fn run_most_general(program: &Program, effort: &Effort) -> Attempt<Proposal> {
    if program.generation > 0 || program.tests.is_some() {
        return Ok(None);
    }
    let nodes = accepted(resolution::count_nodes(program, u64::MAX, effort))?;
    Ok(nodes.map(|nodes| Proposal::simplify(Step::FiniteTree(nodes))))
}

fn specialise(program: &Program, effort: &Effort) -> Attempt<Proposal> {
    if program.generation == MAX_GENERATIONS || program.tests.is_some() {
        return Ok(None);
    }
    let Some((_, meanings)) = accepted(kernel::specialisation::specialise(program, effort))? else {
        return Ok(None);
    };
    let is_renaming = meanings.iter().all(|meaning| meaning.head.arguments() == meaning.body[0].arguments());
    Ok((!is_renaming).then(|| Proposal::branch(Step::Specialise, 2.0)))
}

fn ranked(goal: &Calls, norm: Norm, effort: &Effort) -> Attempt<Proposal> {
    Ok(ranking::search(goal, norm, effort)?.map(|ranking| Proposal::simplify(Step::Ranking(ranking))))
}

fn translate(goal: &Calls, step: Step, penalty: f64, effort: &Effort) -> Attempt<Proposal> {
    let translated = accepted(kernel::apply(&Goal::Calls(goal.clone()), &step, effort))?;
    Ok(translated.map(|_| Proposal::branch(step, penalty)))
}

fn integers<'a>(goal: &'a Goal, _: &Effort) -> Attempt<Cow<'a, constrained::Goal>> {
    Ok(if let Goal::Integers(goal) = goal { Some(Cow::Borrowed(goal)) } else { None })
}

fn on_transitions(step: constrained::Step) -> Step {
    let constrained::Step::Termination(step) = step else { unreachable!("the goal is one of transitions") };
    Step::Integers(step)
}

fn rewriting<'a>(goal: &'a Goal, _: &Effort) -> Attempt<Cow<'a, trs::kernel::Goal>> {
    Ok(if let Goal::Rewriting(goal) = goal { Some(Cow::Borrowed(goal)) } else { None })
}

type Search<G, T> = fn(&G, &Effort) -> Attempt<T>;

/// The technique of an entry of [`GRAPHS`]. It leaves a program that an earlier entry gives to that one.
fn graph(index: usize) -> Technique {
    let (name, weight, strategy) = GRAPHS[index];
    Technique::proof(name, 100_000, weight, move |goal, effort| {
        let Goal::Input(problem) = goal else { return Ok(None) };
        if is_definite(problem, effort)? {
            return Ok(None);
        }
        let Some((graph, program)) = graphs::search(problem, strategy, effort)? else { return Ok(None) };
        let work = effort.spent();
        for &(_, _, earlier) in &GRAPHS[..index] {
            let other = within(2 * work, effort, |effort| graphs::search(problem, earlier, effort))?;
            if other.flatten().is_some_and(|(_, other)| other.clauses == program.clauses) {
                return Ok(None);
            }
        }
        Ok(Some(Proposal::branch(Step::Evaluate(graph), 1.0).translating()))
    })
}

fn on_program(name: &str, first_budget: u64, weight: f64, search: Search<Program, Proposal>) -> Technique {
    Technique::proof(name, first_budget, weight, move |goal, effort| match goal {
        Goal::Program(program) => search(program, effort),
        _ => Ok(None),
    })
}

fn on_calls(name: &str, first_budget: u64, weight: f64, search: Search<Calls, Proposal>) -> Technique {
    Technique::proof(name, first_budget, weight, move |goal, effort| match goal {
        Goal::Calls(calls) => search(calls, effort),
        _ => Ok(None),
    })
}

fn disproof(name: &str, first_budget: u64, weight: f64, search: Search<Program, Recurrence>) -> Technique {
    Technique::disproof(name, first_budget, weight, move |_, problem, effort| {
        match accepted(Program::of(problem, effort))? {
            Some(program) if program.approximated.is_empty() => {
                Ok(search(&program, effort)?.map(Step::Recurrence))
            }
            _ => Ok(None),
        }
    })
}
