//! A thousand rounds of refinement, done incrementally or eagerly on the same subtrahends.

use nestrel::nwa::{Automaton, IncrementalInclusion, Kind, Letter, Provider, Semantics, Strategy};
use nestrel::{Context, Result};

use crate::support::families::{program, program_alphabet, with_prefix};
use crate::support::model::{Model, letter};

pub const ROUNDS: usize = 1000;

type Workload = (&'static str, fn() -> Rounds);

/// Named after the states of their programs.
pub const WORKLOADS: [Workload; 4] = [
    ("prefixes_1200", || Rounds::prefixes(1200)),
    ("prefixes_12000", || Rounds::prefixes(12_000)),
    ("assertions_1200", || Rounds::assertions(1200)),
    ("assertions_12000", || Rounds::assertions(12_000)),
];

pub struct Rounds {
    semantics: Semantics,
    program: Automaton,
    /// Each refutes the counterexample that incremental inclusion finds before it.
    subtrahends: Vec<Provider>,
}

impl Rounds {
    /// Each round removes the words that share a prefix with one trace, so the remainder grows.
    fn prefixes(states: u32) -> Self {
        let alphabet = program_alphabet();
        Self::record(Semantics::Closed, &program(&alphabet, states, 1), |trace| {
            with_prefix(&alphabet, &trace[..trace.len() - 1])
        })
    }

    /// Each round proves one assertion with an automaton that follows the whole program and never dies.
    /// The remainder shrinks.
    fn assertions(states: u32) -> Self {
        let alphabet = program_alphabet();
        let mut model = program(&alphabet, states, 1);
        let mut idle = Model::parse(&alphabet, &[0], &[1], "");
        alphabet
            .letters()
            .for_each(|(letter, _, kind)| idle.add(0, (kind == Kind::Return).then_some(0), letter, 0));
        model.is_final.fill(false);
        model.make_final(states);
        for location in 0..states {
            model.add(location, None, letter(&alphabet, &format!("fail{location}")), states);
        }
        Self::record(Semantics::PendingCalls, &model, |trace| {
            let mut proof = idle.clone();
            proof.add(0, None, trace[trace.len() - 1], 1);
            proof
        })
    }

    fn record(semantics: Semantics, program: &Model, refute: impl Fn(&[Letter]) -> Model) -> Self {
        let (program, context) = (program.build(), super::roomy_context());
        let mut inclusion = IncrementalInclusion::new(&program.provider(), semantics, &context).unwrap();
        let next = |_| {
            let counterexample = inclusion.counterexample().expect("traces remain");
            let subtrahend = refute(counterexample.run().unwrap().letters()).provider();
            inclusion.add(&subtrahend, &context).unwrap();
            subtrahend
        };
        Self { semantics, subtrahends: (0..ROUNDS).map(next).collect(), program }
    }

    /// Adds the first `rounds` subtrahends, with automatic compaction or with none.
    pub fn incrementally(
        &self,
        rounds: usize,
        compacts: bool,
        context: &Context,
    ) -> Result<IncrementalInclusion> {
        let mut inclusion = IncrementalInclusion::new(&self.program.provider(), self.semantics, context)?;
        inclusion.set_automatic_compaction(compacts);
        for subtrahend in &self.subtrahends[..rounds] {
            assert!(inclusion.add(subtrahend, context)?.is_some());
        }
        Ok(inclusion)
    }

    /// Makes the pruned difference in each round, and finds its counterexample.
    pub fn eagerly(&self, rounds: usize, context: &Context) -> Result<Automaton> {
        self.subtrahends[..rounds].iter().try_fold(self.program.clone(), |remainder, subtrahend| {
            let difference = remainder.provider().difference(subtrahend, context)?;
            let pruned = difference.remove_dead_ends(self.semantics, context)?.automaton;
            assert!(pruned.provider().accepting_run(Strategy::Fifo, self.semantics, context)?.is_some());
            Ok(pruned)
        })
    }
}
