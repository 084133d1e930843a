//! The interpretations and walks of a proof, as items of evidence.

use nestrel_proof::Proof;
use nestrel_proof::evidence::{Item, Kind};
use nestrel_proof::term::{Signature, Symbol, Term};

use crate::ptrs::Probabilistic;
use crate::ptrs::kernel::interpretation::{Interpretation, Monomial};
use crate::ptrs::kernel::walks::{Node, Replay, ReplayedWalk, Walk};
use crate::ptrs::kernel::{Evidence, Goal, Step, calls, rules};
use crate::trs::explain::formulas::{self, Arguments, INT, integer, polynomial};
use crate::trs::{self};

pub(crate) fn items(proof: &Proof<Probabilistic>) -> Vec<Item> {
    proof.preorder().flat_map(of_step).collect()
}

fn of_step(&Proof { number, goal, step, evidence, .. }: &Proof<Probabilistic>) -> Vec<Item> {
    match (goal, step, evidence) {
        (Goal::Rules(system), Step::Rules(rules::Step::Interpretation(found)), _) => {
            interpretation(number, &system.signature, found)
        }
        (
            Goal::Calls(problem),
            Step::Calls(calls::Step::Interpretation(found) | calls::Step::Sizes(found)),
            _,
        ) => interpretation(number, &problem.system.signature, found),
        (Goal::Calls(problem), Step::Calls(calls::Step::Types(weights)), Evidence::GroundCalls(calls)) => {
            let item = |(call, &weight): (&Term, &u64)| {
                let at = problem.system.signature.show(call);
                Item::new(number, Kind::Interpretation, at, Vec::new(), vec![integer(weight.into())])
            };
            calls.iter().zip(weights).map(item).collect()
        }
        (Goal::Calls(problem), Step::Calls(calls::Step::Pairs(step)), Evidence::Plain(evidence)) => {
            trs::explain::items::of_step(number, &trs::kernel::Goal::Pairs(problem.pairs()), step, evidence)
        }
        (Goal::Plain(goal), Step::Plain(step), Evidence::Plain(evidence)) => {
            trs::explain::items::of_step(number, goal, step, evidence)
        }
        (Goal::Input(problem), Step::Walk(found), Evidence::Walk(replayed)) => {
            walk(number, &problem.signature, found, replayed)
        }
        (Goal::Input(problem), _, Evidence::Family(replayed)) => {
            vec![start_item(number, &problem.signature, &replayed.start)]
        }
        _ => Vec::new(),
    }
}

fn interpretation(goal: usize, signature: &Signature, found: &Interpretation) -> Vec<Item> {
    let arguments = Arguments { dimension: found.dimension, sort: INT };
    let component = |monomials: &Vec<Monomial>| {
        polynomial(monomials.iter().map(|(coefficient, factors)| {
            (
                (*coefficient).into(),
                factors.iter().map(|&(argument, component)| arguments.variable(argument, component)),
            )
        }))
    };
    let item = |(&symbol, components): (&Symbol, &Vec<_>)| {
        arguments.interpretation(goal, signature, symbol, components.iter().map(component).collect())
    };
    found.symbols.iter().map(item).collect()
}

fn start_item(goal: usize, signature: &Signature, start: &Term) -> Item {
    formulas::start_item(goal, signature, start, &|number| signature.show_variable(number))
}

/// The basic start term if there is one, and a loop for each tree if all of them lead on to some tree.
fn walk(goal: usize, signature: &Signature, walk: &Walk, replayed: &ReplayedWalk) -> Vec<Item> {
    let start = replayed.approach.first().map(|start| start_item(goal, signature, start));
    let paths: Option<Vec<_>> = replayed.trees.iter().map(|tree| path_to_a_root(walk, tree)).collect();
    start
        .into_iter()
        .chain(paths.iter().flatten().map(|path| formulas::loop_item(goal, signature, path)))
        .collect()
}

/// The terms down to the first leaf that holds an instance of some tree's root.
fn path_to_a_root<'a>(walk: &Walk, tree: &'a Replay) -> Option<Vec<&'a Term>> {
    let mut path = Vec::new();
    for visit in &tree.visits {
        path.truncate(visit.depth);
        path.push(&visit.term);
        if let Node::Leaf(occurrences) = &visit.node
            && occurrences.iter().any(|occurrence| occurrence.power >= walk.types[occurrence.of].power)
        {
            return Some(path);
        }
    }
    None
}
