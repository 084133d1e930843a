//! Groundness analysis, and the choice of a filter.
//!
//! Each new mode promises that all its arguments become ground, and promises are withdrawn until every clause keeps
//! them. A filter drops the places of variables that stay unbound, so that the structure around them counts as ground.

use std::collections::BTreeMap;

use nestrel_proof::term::{InferredSorts, Symbol, Term};
use nestrel_proof::{Attempt, Effort, Halt};

use crate::logic::Clause;
use crate::logic::kernel::Program;
use crate::logic::kernel::modes::{Filter, Flow, Ground, Mode, Modes, filtered};
use crate::logic::kernel::program::predicate;

const MAX_MODES: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dropping {
    Nothing,
    /// The places of unbound variables that occur once in their clause.
    Voids,
    /// The places of all unbound variables, except those that hold the rest of a recursive structure.
    Elements,
}

/// `None` if an earlier kind of dropping gives the same filter.
pub(super) fn infer(program: &Program, dropping: Dropping, effort: &Effort) -> Attempt<Modes> {
    let Some(plain) = analyse(program, Filter::new(), effort)? else { return Ok(None) };
    if dropping == Dropping::Nothing {
        return Ok(Some(plain.modes));
    }
    let voids: Filter = plain.gaps.iter().filter(|(_, is_void)| **is_void).map(|(place, _)| *place).collect();
    let filter = if dropping == Dropping::Voids {
        voids
    } else {
        let recursive = recursive_places(program, effort)?;
        let elements: Filter = plain.gaps.into_keys().filter(|place| !recursive.contains(place)).collect();
        if elements == voids { Filter::new() } else { elements }
    };
    if filter.is_empty() {
        return Ok(None);
    }
    Ok(analyse(program, filter, effort)?.map(|analysis| analysis.modes))
}

struct Analysis {
    modes: Modes,
    /// The places of variables that a clause leaves unbound, and whether one of them occurs nowhere else.
    gaps: BTreeMap<(Symbol, usize), bool>,
}

fn analyse(program: &Program, filter: Filter, effort: &Effort) -> Attempt<Analysis> {
    let (_, clauses) = filtered(program, &filter, effort)?;
    let hopeful = |(predicate, inputs): &(Symbol, Vec<bool>)| Mode {
        predicate: *predicate,
        arguments: inputs.iter().map(|&is_input| if is_input { Flow::Input } else { Flow::Output }).collect(),
    };
    let query = (program.query.predicate, program.query.inputs.clone());
    // Each with the last round that has reached it.
    let mut table = BTreeMap::from([(query.clone(), (hopeful(&query), 0))]);
    for round in 1.. {
        let (mut reached, mut modes, mut gaps) = (vec![query.clone()], Vec::new(), BTreeMap::new());
        let mut is_stable = true;
        table.entry(query.clone()).and_modify(|(_, last)| *last = round);
        while let Some(pattern) = reached.get(modes.len()).cloned() {
            let mut mode = table[&pattern].0.clone();
            for clause in program.definition(mode.predicate).map(|(number, _)| &clauses[number]) {
                effort.spend(2 * clause.size() + 4 * clause.body.len())?;
                let mut ground = Ground::on_entry(clause, &mode);
                for atom in &clause.body {
                    if program.is_test(atom) {
                        ground.add([atom]);
                        continue;
                    }
                    let call = ground.pattern(atom);
                    let (called, last) = table.entry(call.clone()).or_insert_with(|| (hopeful(&call), 0));
                    ground.add(called.select(atom, Flow::Output));
                    reached.extend((std::mem::replace(last, round) != round).then_some(call));
                }
                for (flow, argument) in mode.arguments.iter_mut().zip(clause.head.arguments()) {
                    if *flow == Flow::Output && !ground.covers(argument) {
                        (*flow, is_stable) = (Flow::Unknown, false);
                    }
                }
                note_gaps(clause, &ground, &mut gaps);
            }
            if table.len() > MAX_MODES {
                return Ok(None);
            }
            table.insert(pattern, (mode.clone(), round));
            modes.push(mode);
        }
        if is_stable {
            return Ok(Some(Analysis { modes: Modes { filter, modes }, gaps }));
        }
    }
    Ok(None)
}

fn note_gaps(clause: &Clause, ground: &Ground, gaps: &mut BTreeMap<(Symbol, usize), bool>) {
    let mut counts = vec![0; clause.variable_bound() as usize];
    clause.atoms().flat_map(Term::variables).for_each(|variable| counts[variable.index()] += 1);
    for term in clause.atoms().flat_map(|atom| atom.subterms().skip(1)) {
        for (index, argument) in term.arguments().iter().enumerate() {
            if let (Some(root), Some(variable)) = (term.symbol(), argument.as_variable())
                && !ground.has(variable)
            {
                *gaps.entry((root, index)).or_default() |= counts[variable.index()] == 1;
            }
        }
    }
}

/// The arguments that have the sort of their symbol's result.
fn recursive_places(program: &Program, effort: &Effort) -> Result<Filter, Halt> {
    let signature = &program.signature;
    let mut sorts = InferredSorts::new(signature);
    effort.spend(sorts.place_count())?;
    for clause in &program.clauses {
        effort.spend(clause.size())?;
        sorts.add(clause.atoms().map(|atom| (atom, predicate(atom))), clause.variable_bound());
    }
    let places = signature.symbols().flat_map(|f| (0..signature.arity(f)).map(move |index| (f, index)));
    Ok(places.filter(|&(f, index)| sorts.of_argument(f, index) == sorts.of_result(f)).collect())
}
