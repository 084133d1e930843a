//! The norms, ranks and queries of a proof, as items of evidence.

use std::collections::BTreeSet;

use nestrel_proof::Proof;
use nestrel_proof::evidence::{Item, Kind, Term};
use nestrel_proof::term::Symbol;

use super::notation;
use crate::logic::Logic;
use crate::logic::kernel::modes::{Filter, Flow};
use crate::logic::kernel::norms::Ranking;
use crate::logic::kernel::{Calls, Evidence, Goal, Step};
use crate::trs;
use crate::trs::explain::formulas::{self, Arguments, integer, operator, polynomial};

pub(crate) fn items(proof: &Proof<Logic>) -> Vec<Item> {
    let (mut items, mut filter) = (Vec::new(), &Filter::new());
    for part in proof.preorder() {
        match (part.goal, part.step, part.evidence) {
            // A proof has one such step at most, and all ranks lie below it.
            (_, Step::Modes(modes), _) => filter = &modes.filter,
            (Goal::Calls(goal), Step::Ranking(step), _) => {
                items.extend(norm(part.number, goal, step, filter));
                items.extend(relations(part.number, goal, step));
                // While a cycle of calls remains, the rank need not fall from one visit to the next.
                let kind =
                    if part.subproofs.is_empty() { Kind::RankingFunction } else { Kind::Interpretation };
                items.extend(ranks(part.number, kind, goal, step));
            }
            (Goal::Rewriting(goal), Step::Rewriting(step), Evidence::Rewriting(evidence)) => {
                items.extend(trs::explain::items::of_step(part.number, goal, step, evidence));
            }
            (_, step, evidence) => {
                items.extend(super::endless_query(step, evidence).map(|(signature, query)| {
                    formulas::start_item(part.number, signature, query, &|variable| {
                        notation::variable(variable.index())
                    })
                }))
            }
        }
    }
    items
}

/// A constant and a factor for each of these arguments, as a term.
fn linear(sum: &[i64], arguments: impl Iterator<Item = usize>) -> Term {
    let variables = arguments.map(|argument| Some(Arguments::INTEGERS.variable(argument, 0)));
    polynomial(sum[1..].iter().map(|&factor| factor.into()).zip(variables).chain([(sum[0].into(), None)]))
}

/// Over all arguments of each symbol, the filtered ones too.
fn norm<'a>(
    number: usize,
    goal: &'a Calls,
    step: &'a Ranking,
    filter: &'a Filter,
) -> impl Iterator<Item = Item> {
    let signature = &goal.program.signature;
    // The signature ends in a shorter copy of each of these.
    let filtered = Vec::from_iter(filter.iter().map(|&(symbol, _)| symbol).collect::<BTreeSet<Symbol>>());
    let first_copy = signature.len() - filtered.len();
    step.norm.iter().filter_map(move |(&symbol, sum)| {
        let original = match symbol.index().checked_sub(first_copy) {
            Some(copy) => filtered[copy],
            None if filtered.binary_search(&symbol).is_ok() => return None,
            None => symbol,
        };
        let kept = (0..signature.arity(original)).filter(|&index| !filter.contains(&(original, index)));
        Some(Arguments::INTEGERS.interpretation(number, signature, original, vec![linear(sum, kept)]))
    })
}

fn relations<'a>(number: usize, goal: &'a Calls, step: &'a Ranking) -> impl Iterator<Item = Item> {
    step.relations.iter().filter(|(_, sums)| !sums.is_empty()).map(move |(&predicate, sums)| {
        let arguments = || places(goal, predicate, Flow::Input).chain(places(goal, predicate, Flow::Output));
        let formulas = sums.iter().map(|sum| operator(">=", [linear(sum, arguments()), integer(0)]));
        at_predicate(number, Kind::Lemma, goal, predicate, formulas.collect())
    })
}

fn ranks<'a>(number: usize, kind: Kind, goal: &'a Calls, step: &'a Ranking) -> impl Iterator<Item = Item> {
    let predicates: BTreeSet<_> =
        goal.calls.iter().map(|&call| goal.program.parts(call).0.predicate).collect();
    predicates.into_iter().map(move |predicate| {
        let sum = step.ranks.get(&predicate).map_or(&[0][..], Vec::as_slice);
        at_predicate(number, kind, goal, predicate, vec![linear(sum, places(goal, predicate, Flow::Input))])
    })
}

fn places(goal: &Calls, predicate: usize, flow: Flow) -> impl Iterator<Item = usize> {
    let flows = &goal.program.predicates[predicate].arguments;
    (0..flows.len()).filter(move |&index| flows[index] == flow)
}

fn at_predicate(number: usize, kind: Kind, goal: &Calls, predicate: usize, terms: Vec<Term>) -> Item {
    let mode = &goal.program.predicates[predicate];
    let parameters = Arguments::INTEGERS.parameters(mode.arguments.len());
    Item::new(number, kind, mode.name(&goal.program.signature), parameters, terms)
}
