//! Reducers within a given partition of the states.

use std::collections::BTreeSet;

use nestrel::nwa::{Acceptance, Automaton, Reduction, Semantics, Simulation};
use nestrel::{Context, ErrorKind, Result};

use crate::nwa::{BothAnswers, assert_fails};
use crate::support::model::{Model, alphabet_of};
use crate::support::random::for_each_case;
use crate::support::simulator::{Machine, short_lassos, short_words};

type Reducer = fn(&Automaton, Acceptance, Semantics, &Context) -> Result<Reduction>;

/// The first alone drops dead ends.
const REDUCERS: [Reducer; 4] = [
    Automaton::reduce,
    |it, _, semantics, context| it.bisimulation_quotient(semantics, context),
    |it, acceptance, semantics, context| {
        it.simulation_quotient(Simulation::Delayed, acceptance, semantics, context)
    },
    |it, acceptance, semantics, context| {
        it.game_quotient(Simulation::Delayed, acceptance, semantics, context)
    },
];

#[test]
fn no_reducer_merges_across_classes_or_changes_what_a_word_leads_to() {
    let mut shrinks = BothAnswers::default();
    for_each_case(16, |case| {
        let (half, semantics, context) = (case.model(2).provider(), case.semantics, &case.context.clone());
        let twice = half.union(&half, context)?.materialize(semantics, context)?.automaton;
        let classes: Vec<u32> = twice.states().map(|_| [7, 7, u32::MAX][case.random.usize(..3)]).collect();
        let (parted, model) = (twice.with_classes(&classes)?, Model::of(&twice));
        let words = short_words(&case.alphabet, semantics).into_iter().filter(|word| word.len() < 4);
        let words = Vec::from_iter(words);
        for (index, reducer) in REDUCERS.iter().enumerate() {
            let acceptance = if case.random.bool() { Acceptance::Finite } else { Acceptance::Buchi };
            let Reduction { automaton, state_map, .. } = reducer(&parted, acceptance, semantics, context)?;
            let (result, kept) = (Model::of(&automaton), automaton.classes().unwrap());
            shrinks.saw(automaton.state_count() < twice.state_count());
            assert!(
                state_map
                    .iter()
                    .zip(&classes)
                    .all(|(image, &class)| image.is_none_or(|it| kept[it.0 as usize] == class))
            );
            for word in &words {
                let reached = |model: &Model, classes: &[u32]| {
                    BTreeSet::from_iter(
                        model.states_after(word, semantics).iter().map(|it| classes[it.0 as usize]),
                    )
                };
                assert!(index == 0 || reached(&result, kept) == reached(&model, &classes));
                assert!(
                    acceptance == Acceptance::Buchi
                        || result.accepts(word, semantics) == model.accepts(word, semantics)
                );
            }
            for (stem, cycle) in
                short_lassos(&case.alphabet, if acceptance == Acceptance::Buchi { 2 } else { 0 })
            {
                assert_eq!(
                    result.accepts_lasso(&stem, &cycle, semantics),
                    model.accepts_lasso(&stem, &cycle, semantics)
                );
            }
        }
        Ok(())
    });
}

#[test]
fn two_error_locations_stay_apart_and_so_do_the_ways_to_them() -> Result<()> {
    let (context, semantics) = (Context::new(), Semantics::Open);
    let transitions = "0 a 1, 0 b 2, 0 c 3, 1 a 4, 2 a 5, 3 a 5, 0 d 6";
    let program = Model::parse(&alphabet_of("a b c d"), &[0], &[4, 5], transitions).build();
    assert_eq!(program.reduce(Acceptance::Finite, semantics, &context)?.automaton.state_count(), 3);
    let parted = program.with_classes(&[0, 0, 0, 0, 1, 2, 3])?;
    for reduction in [parted.reduce(Acceptance::Finite, semantics, &context)?, parted.minimize_dfa(&context)?]
    {
        assert_eq!(reduction.automaton.classes(), Some(&[0, 0, 0, 1, 2][..]));
        assert!(reduction.automaton.provider().is_equivalent(&program.provider(), semantics, &context)?);
    }
    let pruned = parted.provider().remove_dead_ends(semantics, &context)?.automaton;
    assert_eq!((pruned.classes(), program.classes()), (Some(&[0, 0, 0, 0, 1, 2][..]), None));
    assert_fails(program.with_classes(&[0]), ErrorKind::InvalidArgument, "7 states, and 1");
    Ok(())
}
