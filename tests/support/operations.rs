//! Every long operation behind one signature, for the checks that concern them all.

use nestrel::nwa::{
    Acceptance, Automaton, Builder, IncrementalInclusion, Penalties, Provider, Pruner, Run, Semantics,
    Simulation, State, Strategy,
};
use nestrel::{Context, Result};

use super::families::{self, LOCATIONS};
use super::model::Model;

pub const SEMANTICS: Semantics = Semantics::Closed;

/// Explicit inputs that grow with one number.
#[derive(Clone)]
pub struct Inputs {
    pub program: Automaton,
    /// The program with no final state, which no search can leave early.
    pub safe_program: Automaton,
    /// The program's transitions in random order.
    pub builder: Builder,
    pub monitor: Automaton,
    /// Small enough for its Büchi complement to be explored.
    pub small_monitor: Automaton,
    pub dfa: Automaton,
    /// An automaton with one run, which is about as long as the program is large.
    pub doubling: Automaton,
    pub long_run: Run,
}

impl Inputs {
    pub fn new(states: u32) -> Self {
        let alphabet = families::program_alphabet();
        let mut program = families::program(&alphabet, states, 1);
        fastrand::Rng::with_seed(1).shuffle(&mut program.transitions);
        let safe_program = Model { is_final: vec![false; program.is_final.len()], ..program.clone() }.build();
        let doubling = families::doubling(&Default::default(), states.max(LOCATIONS).ilog2() - 1).build();
        let long_run = doubling.provider().accepting_run(Strategy::Fifo, SEMANTICS, &Context::new());
        Self {
            program: program.build(),
            safe_program,
            builder: program.builder(),
            monitor: families::monitor(&alphabet, 3, 1).build(),
            small_monitor: families::monitor(&alphabet, 2, 1).build(),
            dfa: families::dfa(states, 1).build(),
            long_run: long_run.unwrap().unwrap(),
            doubling,
        }
    }
}

/// The inputs with their providers. Lazy ones keep their caches from one operation to the next.
pub struct Operands {
    pub inputs: Inputs,
    pub program: Provider,
    pub safe_program: Provider,
    pub monitor: Provider,
    pub small_monitor: Provider,
    pub doubling: Provider,
}

impl Operands {
    pub fn explicit(inputs: &Inputs) -> Self {
        Self::through(inputs, Automaton::provider)
    }

    pub fn through(inputs: &Inputs, mut provider: impl FnMut(&Automaton) -> Provider) -> Self {
        Self {
            program: provider(&inputs.program),
            safe_program: provider(&inputs.safe_program),
            monitor: provider(&inputs.monitor),
            small_monitor: provider(&inputs.small_monitor),
            doubling: provider(&inputs.doubling),
            inputs: inputs.clone(),
        }
    }
}

/// Runs an operation, and sums its answer up in a number that does not depend on state ids.
pub type Operation = fn(&Operands, &Context) -> Result<usize>;

fn size(automaton: &Automaton) -> usize {
    automaton.state_count() + automaton.transition_count()
}

fn explored(provider: Provider, context: &Context) -> Result<usize> {
    Ok(size(&provider.materialize(SEMANTICS, context)?.automaton))
}

fn run_length(provider: &Provider, strategy: Strategy, context: &Context) -> Result<usize> {
    Ok(provider.accepting_run(strategy, SEMANTICS, context)?.map_or(0, |run| 1 + run.letters().len()))
}

pub const OPERATIONS: &[(&str, Operation)] = &[
    ("build", |it, context| Ok(size(&it.inputs.builder.build(context)?))),
    ("materialize", |it, context| explored(it.program.clone(), context)),
    ("intersection", |it, context| explored(it.program.intersection(&it.monitor, context)?, context)),
    ("buchi_intersection", |it, context| {
        explored(it.program.buchi_intersection(&it.monitor, context)?, context)
    }),
    ("union", |it, context| explored(it.program.union(&it.monitor, context)?, context)),
    ("difference", |it, context| explored(it.program.difference(&it.monitor, context)?, context)),
    ("difference_with_traps", |it, context| {
        let certificate = it.monitor.certify_traps(SEMANTICS, context)?;
        explored(it.program.difference_with_traps(&certificate, context)?, context)
    }),
    ("certify_traps", |it, context| {
        let certificate = it.program.certify_traps(SEMANTICS, context)?;
        Ok(usize::from(certificate.is_dead(State(LOCATIONS - 2))))
    }),
    ("determinize", |it, context| explored(it.program.determinize(context)?, context)),
    ("totalize", |it, context| explored(it.inputs.dfa.provider().totalize(context)?, context)),
    ("complement", |it, context| explored(it.inputs.dfa.provider().complement(context)?, context)),
    ("is_deterministic", |it, context| it.program.is_deterministic(SEMANTICS, context).map(usize::from)),
    ("is_empty", |it, context| it.safe_program.is_empty(SEMANTICS, context).map(usize::from)),
    ("is_finite", |it, context| it.doubling.is_finite(SEMANTICS, context).map(usize::from)),
    ("reachable_pairs", |it, context| Ok(it.program.reachable_pairs(SEMANTICS, context)?.pairs().len())),
    ("star", |it, context| Ok(size(&it.inputs.program.star(SEMANTICS, context)?))),
    ("reverse", |it, context| Ok(size(&it.inputs.program.reverse(context)?))),
    ("shortest_search", |it, context| run_length(&it.safe_program, Strategy::Shortest, context)),
    ("guided_search", |it, context| {
        run_length(&it.safe_program, Strategy::Guided(&mut (), Penalties { loop_head: 1, call: 2 }), context)
    }),
    ("long_witness", |it, context| run_length(&it.doubling, Strategy::Shortest, context)),
    ("accepts", |it, context| {
        it.doubling.accepts(it.inputs.long_run.letters(), SEMANTICS, context).map(usize::from)
    }),
    ("validate_run", |it, context| {
        it.inputs.doubling.provider().validate_run(&it.inputs.long_run, SEMANTICS, context).map(|()| 1)
    }),
    ("buchi_is_empty", |it, context| it.safe_program.buchi_is_empty(SEMANTICS, context).map(usize::from)),
    ("accepting_lasso", |it, context| {
        let lasso = it.program.accepting_lasso(SEMANTICS, context)?;
        lasso.map_or(Ok(0), |lasso| it.program.validate_lasso(&lasso, SEMANTICS, context).map(|()| 1))
    }),
    ("buchi_accepts", |it, context| {
        it.doubling.buchi_accepts(&[], it.inputs.long_run.letters(), SEMANTICS, context).map(usize::from)
    }),
    ("inclusion", |it, context| {
        let larger = it.monitor.union(&it.program, context)?;
        it.program.is_included_in(&larger, SEMANTICS, context).map(usize::from)
    }),
    ("buchi_difference", |it, context| {
        explored(it.program.buchi_difference(&it.small_monitor, context)?, context)
    }),
    ("buchi_complement", |it, context| explored(it.small_monitor.buchi_complement(context)?, context)),
    ("buchi_inclusion", |it, context| {
        let lasso = it.program.buchi_inclusion_counterexample(&it.monitor, SEMANTICS, context)?;
        lasso.map_or(Ok(0), |lasso| it.program.validate_lasso(&lasso, SEMANTICS, context).map(|()| 1))
    }),
    ("incremental_inclusion", |it, context| {
        let mut inclusion = IncrementalInclusion::new(&it.program, SEMANTICS, context)?;
        inclusion.add(&it.monitor, context)?;
        inclusion.compact(context)?;
        Ok(usize::from(inclusion.add(&it.program, context)?.is_none()))
    }),
    ("remove_dead_ends", |it, context| Ok(size(&it.program.remove_dead_ends(SEMANTICS, context)?.automaton))),
    ("remove_non_live", |it, context| Ok(size(&it.program.remove_non_live(SEMANTICS, context)?.automaton))),
    ("stage_and_view", |it, context| {
        let mut pruner = Pruner::new(&it.program);
        pruner.stage(Acceptance::Finite, SEMANTICS, context)?;
        explored(pruner.view(context)?, context)
    }),
    ("minimize_dfa", |it, context| Ok(size(&it.inputs.dfa.minimize_dfa(context)?.automaton))),
    ("bisimulation_quotient", |it, context| {
        Ok(size(&it.inputs.program.bisimulation_quotient(SEMANTICS, context)?.automaton))
    }),
];

/// The operations whose cost grows faster than their input, so that they need smaller ones.
pub const SIMULATIONS: &[(&str, Operation)] = &[
    ("direct_preorder", |it, context| preorder(it, Simulation::Direct, context)),
    ("delayed_preorder", |it, context| preorder(it, Simulation::Delayed, context)),
    ("direct_quotient", |it, context| quotient(it, Simulation::Direct, context)),
    ("delayed_quotient", |it, context| quotient(it, Simulation::Delayed, context)),
    ("direct_game", |it, context| game(it, Simulation::Direct, context)),
    ("delayed_game", |it, context| game(it, Simulation::Delayed, context)),
    ("direct_game_quotient", |it, context| game_quotient(it, Simulation::Direct, context)),
    ("delayed_game_quotient", |it, context| game_quotient(it, Simulation::Delayed, context)),
    ("is_simulated_by", |it, context| {
        let program = &it.inputs.program;
        program
            .is_simulated_by(program, Simulation::Direct, Acceptance::Finite, SEMANTICS, context)
            .map(usize::from)
    }),
    ("reduce_buchi", |it, context| {
        Ok(size(&it.inputs.dfa.reduce(Acceptance::Buchi, SEMANTICS, context)?.automaton))
    }),
    ("reduce", |it, context| {
        Ok(size(&it.inputs.program.reduce(Acceptance::Finite, SEMANTICS, context)?.automaton))
    }),
];

fn preorder(it: &Operands, simulation: Simulation, context: &Context) -> Result<usize> {
    Ok(it.inputs.program.simulation_preorder(simulation, Acceptance::Buchi, SEMANTICS, context)?.pair_count())
}

fn quotient(it: &Operands, simulation: Simulation, context: &Context) -> Result<usize> {
    Ok(size(
        &it.inputs.program.simulation_quotient(simulation, Acceptance::Buchi, SEMANTICS, context)?.automaton,
    ))
}

fn game(it: &Operands, simulation: Simulation, context: &Context) -> Result<usize> {
    Ok(it.inputs.program.simulation_game(simulation, Acceptance::Buchi, SEMANTICS, context)?.pair_count())
}

fn game_quotient(it: &Operands, simulation: Simulation, context: &Context) -> Result<usize> {
    Ok(size(&it.inputs.program.game_quotient(simulation, Acceptance::Buchi, SEMANTICS, context)?.automaton))
}
