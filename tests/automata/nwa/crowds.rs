//! Procedures with many callers and many exits, where searches and reducers take short cuts.

use fastrand::Rng;
use nestrel::nwa::{Acceptance, Letter, Provider, Semantics, Strategy};
use nestrel::{Context, Result};

use crate::support::families::deterministic_monitor;
use crate::support::model::{Model, alphabet_of};
use crate::support::random::for_each_case;
use crate::support::user::hooked;

const LETTERS: &str = "a b c< >r";
const CALL: Letter = Letter(2);
const RETURN: Letter = Letter(3);

/// A caller leads to later ones through two procedures, whose exits each serve a few callers.
fn crowded(size: u32, random: &mut Rng) -> Model {
    let mut model = Model::parse(&alphabet_of(LETTERS), &[0], &[size], "");
    let exit = |procedure: u32, place: u32| (1 + procedure) * (size + 1) + place;
    for place in 0..size {
        let procedure = u32::from(random.u8(..4) == 0);
        model.add(place, None, CALL, exit(procedure, 0));
        for target in [place + 1, random.u32(..=place)] {
            model.add(exit(procedure, random.u32(..=size)), Some(place), RETURN, target);
        }
        (0..2).for_each(|procedure| {
            model.add(exit(procedure, place), None, Letter(0), exit(procedure, place + 1))
        });
    }
    model
}

/// A user's provider does not tell which exits return to which callers, so the searches try all pairs in it.
#[test]
fn searches_find_the_same_without_trying_every_exit_with_every_caller() {
    for_each_case(4, |case| {
        let (model, semantics, context) = (crowded(60, &mut case.random), case.semantics, &case.context);
        let monitor = deterministic_monitor(&model.alphabet, 2, case.random.u64(..)).provider();
        let findings = |provider: Provider| {
            let product = provider.difference(&monitor, context)?;
            let each = |it: &Provider| {
                let (all, live) =
                    (it.materialize(semantics, context)?, it.remove_non_live(semantics, context)?);
                let shortest =
                    it.accepting_run(Strategy::Shortest, semantics, context)?.map(|run| run.letters().len());
                let sizes = [all, live].map(|copy| copy.automaton.transition_count());
                Result::Ok((sizes, shortest, it.is_empty(semantics, context)?))
            };
            Result::Ok([each(&provider)?, each(&product)?])
        };
        assert_eq!(findings(model.provider())?, findings(hooked(&model, || Ok(()), context))?);
        Ok(())
    });
}

/// Two chains of callers of one procedure, which count down to a final state. `period` says where they read `b`.
fn chains(length: u32, periods: [u32; 2]) -> Model {
    let mut model = Model::parse(&alphabet_of(LETTERS), &[0], &[1], "0 a 3, 2 a 2");
    model.add(0, None, Letter(1), 3 + length);
    for (first, period) in [3, 3 + length].into_iter().zip(periods) {
        for place in 0..length {
            model.add(first + place, None, CALL, 2);
            model.add(2, Some(first + place), RETURN, if place + 1 < length { first + place + 1 } else { 1 });
            if place % period == period - 1 {
                model.add(first + place, None, Letter(1), 1);
            }
        }
    }
    model
}

#[test]
fn a_long_chain_of_callers_is_reduced_as_far_as_a_short_one() -> Result<()> {
    let (context, semantics) = (Context::new(), Semantics::Closed);
    // The second chain differs at its 700th link, and so in all that come before.
    for (periods, states) in [([2000, 2000], 1003), ([2000, 700], 1703)] {
        let automaton = chains(1000, periods).build();
        let reduced = automaton.reduce_with_budget(Acceptance::Finite, semantics, 0, &context)?.automaton;
        assert_eq!(reduced.state_count(), states);
        assert!(reduced.provider().is_equivalent(&automaton.provider(), semantics, &context)?);
    }
    Ok(())
}
