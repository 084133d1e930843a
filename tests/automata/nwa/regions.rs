//! Searches that are long enough to go by regions of states, against those that stay first in, first out.

use fastrand::Rng;
use nestrel::Result;
use nestrel::nwa::{Letter, Provider, Strategy};

use crate::nwa::BothAnswers;
use crate::support::families::deterministic_monitor;
use crate::support::model::{Model, alphabet_of};
use crate::support::random::for_each_case;
use crate::support::user::hooked;

const PROCEDURES: u32 = 2400;
const LOCATIONS: u32 = 6;

/// Procedures that call one another at random. Many steps need a call to return, and one state is final.
fn tangle(random: &mut Rng) -> Model {
    let states = PROCEDURES * LOCATIONS;
    let mut model = Model::parse(&alphabet_of("a c< >r"), &[0], &[random.u32(..states)], "");
    // Only a large automaton has regions. No run reaches the states that make it so.
    model.state(1 << 16);
    for location in 0..states {
        let (entry, next) = (location - location % LOCATIONS, location + 1);
        if next % LOCATIONS == 0 {
            model.add(location, None, Letter(0), random.u32(entry..next));
            continue;
        }
        if random.u8(..20) < 11 {
            model.add(location, None, Letter(0), next);
        }
        for _ in 0..if location == 0 { 20 } else { 2 } {
            let callee = LOCATIONS * random.u32(1..PROCEDURES);
            model.add(location, None, Letter(1), callee);
            model.add(callee + LOCATIONS - 1, Some(location), Letter(2), next);
        }
    }
    model
}

/// A user's provider has no regions, and neither has a search for a witness.
#[test]
fn the_order_of_a_long_search_changes_none_of_its_findings() {
    let (mut words, mut lassos) = (BothAnswers::default(), BothAnswers::default());
    for_each_case(2, |case| {
        let (model, semantics, context) = (tangle(&mut case.random), case.semantics, &case.context);
        let monitor = deterministic_monitor(&model.alphabet, 2, case.random.u64(..)).provider();
        let sizes = |it: Provider| {
            let copies = [
                it.materialize(semantics, context)?,
                it.remove_dead_ends(semantics, context)?,
                it.remove_non_live(semantics, context)?,
                it.difference(&monitor, context)?.materialize(semantics, context)?,
            ];
            Result::Ok(copies.map(|copy| (copy.automaton.state_count(), copy.automaton.transition_count())))
        };
        let (provider, expected) = (model.provider(), sizes(hooked(&model, || Ok(()), context))?);
        assert!(expected[0].0 > 4500, "the search is too short for regions");
        assert_eq!(sizes(provider.clone())?, expected);
        let has_no_word = provider.accepting_run(Strategy::Fifo, semantics, context)?.is_none();
        assert_eq!(provider.is_empty(semantics, context)?, words.saw(has_no_word));
        let has_no_lasso = provider.accepting_lasso(semantics, context)?.is_none();
        assert_eq!(provider.buchi_is_empty(semantics, context)?, lassos.saw(has_no_lasso));
        Ok(())
    });
}
