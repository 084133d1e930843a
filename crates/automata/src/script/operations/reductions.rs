//! Reducers and simulations, under Ultimate's names and Nestrel's own.

use nestrel_base::{Error, ErrorKind, Result};

use super::questions::count;
use super::{ONE, ONE_AND_SWITCH, Operands, Operation, WORDS, operation};
use crate::format::ats::syntax::Type::{self, Automaton, Boolean, Int, String};
use crate::nwa::{self, Acceptance, Preorder, Simulation};
use crate::script::value::Value;

type Rules = (Simulation, Acceptance);

const DIRECT: Rules = (Simulation::Direct, Acceptance::Finite);
const DELAYED: Rules = (Simulation::Delayed, Acceptance::Buchi);

const WITH_RULES: &[Type] = &[Automaton, String];
const WITH_STATES: &[Type] = &[Automaton, String, String, String];
/// The options steer the order of Ultimate's splits.
const SHRINK_OPTIONS: &[Type] = &[Automaton, Boolean, Int, Boolean, Int, Boolean, Boolean];

pub(super) const OPERATIONS: &[Operation] = &[
    reducer("shrinkNwa", bisimulation_quotient),
    operation("shrinkNwa", SHRINK_OPTIONS, Automaton, bisimulation_quotient),
    reducer("shrinkNwaAsDfa", bisimulation_quotient),
    reducer("minimizeSevpa", bisimulation_quotient),
    reducer("minimizeNwaPattern", bisimulation_quotient),
    reducer("minimizeNwaMulti", bisimulation_quotient),
    reducer("minimizeDfaHopcroft", minimal_dfa),
    reducer("minimizeDfaHopcroftArrays", minimal_dfa),
    with_switch("minimizeDfaHopcroftArrays", minimal_dfa),
    reducer("minimizeDfaHopcroftLists", minimal_dfa),
    reducer("minimizeDfaHopcroftWiki", minimal_dfa),
    reducer("minimizeDfaHopcroftParallel", minimal_dfa),
    reducer("minimizeDfaIncremental", minimal_dfa),
    reducer("minimizeDfaIncrementalParallel", minimal_dfa),
    reducer("minimizeDfaParallel", minimal_dfa),
    reducer("minimizeDfaSymbolic", minimal_dfa),
    reducer("minimizeDfaTable", minimal_dfa),
    reducer("minimizeNfaBrzozowski", |o| {
        let dfa = o.provider(0).determinize(o.context)?.materialize(WORDS, o.context)?.automaton;
        dfa.minimize_dfa(o.context).map(smaller)
    }),
    reducer("reduceNwaDirectSimulation", |o| game_quotient(DIRECT, o)),
    with_switch("reduceNwaDirectSimulation", |o| game_quotient(DIRECT, o)),
    reducer("reduceNwaDirectSimulationB", |o| game_quotient(DIRECT, o)),
    reducer("reduceNwaDelayedSimulation", |o| game_quotient(DELAYED, o)),
    with_switch("reduceNwaDelayedSimulation", |o| game_quotient(DELAYED, o)),
    reducer("reduceNwaDelayedSimulationB", |o| game_quotient(DELAYED, o)),
    reducer("minimizeDfaSimulation", |o| simulation_quotient(DIRECT, o)),
    reducer("minimizeDfaSimulationB", |o| simulation_quotient(DIRECT, o)),
    reducer("buchiReduce", |o| simulation_quotient(DELAYED, o)),
    reducer("buchiReduceB", |o| simulation_quotient(DELAYED, o)),
    reducer("reduce", for_finite_words),
    reducer("minimizeNwaMaxSAT", for_finite_words),
    reducer("minimizeNwaMaxSat", for_finite_words),
    reducer("minimizeNwaPmaxSat", for_finite_words),
    reducer("minimizeNwaPmaxSatDirect", for_finite_words),
    reducer("minimizeNwaPmaxSatDirectBi", for_finite_words),
    reducer("reduceNwaDirectFullMultipebbleSimulation", for_finite_words),
    reducer("reduceBuchi", for_infinite_words),
    reducer("reduceBuchiFairSimulation", for_infinite_words),
    with_switch("reduceBuchiFairSimulation", for_infinite_words),
    reducer("reduceBuchiFairDirectSimulation", for_infinite_words),
    with_switch("reduceBuchiFairDirectSimulation", for_infinite_words),
    reducer("reduceNwaFairSimulation", for_infinite_words),
    with_switch("reduceNwaFairSimulation", for_infinite_words),
    reducer("minimizeNwaPmaxSatDelayed", for_infinite_words),
    reducer("minimizeNwaPmaxSatDelayedBi", for_infinite_words),
    reducer("reduceNwaDelayedFullMultipebbleSimulation", for_infinite_words),
    operation("reduceWithBudget", &[Automaton, Int], Automaton, |o| {
        reduce(Acceptance::Finite, o.amount(1, "budget")?, o)
    }),
    operation("reduceBuchiWithBudget", &[Automaton, Int], Automaton, |o| {
        reduce(Acceptance::Buchi, o.amount(1, "budget")?, o)
    }),
    operation("simulationQuotient", WITH_RULES, Automaton, |o| simulation_quotient(rules(o)?, o)),
    operation("gameQuotient", WITH_RULES, Automaton, |o| game_quotient(rules(o)?, o)),
    operation("inSimulationPreorder", WITH_STATES, Boolean, |o| relates(preorder, o)),
    operation("inSimulationGame", WITH_STATES, Boolean, |o| relates(game, o)),
    operation("numberOfPreorderPairs", WITH_RULES, Int, |o| count(preorder(o)?.pair_count())),
    operation("numberOfGamePairs", WITH_RULES, Int, |o| count(game(o)?.pair_count())),
    operation("isSimulatedBy", &[Automaton, Automaton, String], Boolean, |o| {
        let (simulation, acceptance) = rules(o)?;
        let verdict =
            o.automaton(0).is_simulated_by(o.automaton(1), simulation, acceptance, WORDS, o.context);
        verdict.map(Value::Boolean)
    }),
];

const fn reducer(name: &'static str, run: fn(&Operands) -> Result<Value>) -> Operation {
    operation(name, ONE, Automaton, run)
}

const fn with_switch(name: &'static str, run: fn(&Operands) -> Result<Value>) -> Operation {
    operation(name, ONE_AND_SWITCH, Automaton, run)
}

/// The simulation that the last argument names.
fn rules(operands: &Operands) -> Result<Rules> {
    match operands.string(operands.values.len() - 1) {
        "direct" => Ok(DIRECT),
        "buchiDirect" => Ok((Simulation::Direct, Acceptance::Buchi)),
        "delayed" => Ok(DELAYED),
        other => {
            let message = format!(r#"a simulation is "direct", "buchiDirect" or "delayed", not "{other}""#);
            Err(Error::new(ErrorKind::InvalidArgument, message))
        }
    }
}

fn smaller(reduction: nwa::Reduction) -> Value {
    Value::Automaton(reduction.automaton)
}

fn bisimulation_quotient(operands: &Operands) -> Result<Value> {
    operands.automaton(0).bisimulation_quotient(WORDS, operands.context).map(smaller)
}

fn minimal_dfa(operands: &Operands) -> Result<Value> {
    operands.automaton(0).minimize_dfa(operands.context).map(smaller)
}

fn simulation_quotient((simulation, acceptance): Rules, operands: &Operands) -> Result<Value> {
    operands.automaton(0).simulation_quotient(simulation, acceptance, WORDS, operands.context).map(smaller)
}

fn game_quotient((simulation, acceptance): Rules, operands: &Operands) -> Result<Value> {
    operands.automaton(0).game_quotient(simulation, acceptance, WORDS, operands.context).map(smaller)
}

fn for_finite_words(operands: &Operands) -> Result<Value> {
    reduce(Acceptance::Finite, nwa::Automaton::DEFAULT_BUDGET, operands)
}

fn for_infinite_words(operands: &Operands) -> Result<Value> {
    reduce(Acceptance::Buchi, nwa::Automaton::DEFAULT_BUDGET, operands)
}

fn reduce(acceptance: Acceptance, budget: u64, operands: &Operands) -> Result<Value> {
    operands.automaton(0).reduce_with_budget(acceptance, WORDS, budget, operands.context).map(smaller)
}

fn preorder(operands: &Operands) -> Result<Preorder> {
    let (simulation, acceptance) = rules(operands)?;
    operands.automaton(0).simulation_preorder(simulation, acceptance, WORDS, operands.context)
}

fn game(operands: &Operands) -> Result<Preorder> {
    let (simulation, acceptance) = rules(operands)?;
    operands.automaton(0).simulation_game(simulation, acceptance, WORDS, operands.context)
}

fn relates(relation: fn(&Operands) -> Result<Preorder>, operands: &Operands) -> Result<Value> {
    let states = operands.states([operands.string(1), operands.string(2)])?;
    Ok(Value::Boolean(relation(operands)?.contains(states[0], states[1])))
}
