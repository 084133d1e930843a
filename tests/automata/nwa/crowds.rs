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

#[test]
fn a_crowded_procedure_keeps_its_words_and_merges_with_its_copy() {
    for_each_case(10, |case| {
        let (model, semantics, context) = (crowded(12, &mut case.random), case.semantics, &case.context);
        let once = model.build().bisimulation_quotient(semantics, context)?.automaton;
        assert!(once.provider().is_equivalent(&model.provider(), semantics, context)?);
        let twice = model.provider().union(&model.provider(), context)?.materialize(semantics, context)?;
        let merged = twice.automaton.bisimulation_quotient(semantics, context)?.automaton;
        assert!(merged.provider().is_equivalent(&model.provider(), semantics, context)?);
        assert!(2 * merged.state_count() <= twice.automaton.state_count());
        Ok(())
    });
}

#[test]
fn callers_with_an_exit_each_are_reduced_without_a_list_of_their_pairs() -> Result<()> {
    const CALLERS: u32 = 3000;
    let mut context = Context::new();
    // It is less than a byte for each pair.
    context.limits_mut().workspace_bytes = 8 << 20;
    // Either a letter tells each exit from the next, or only their returns do.
    for is_chain in [true, false] {
        let (mut model, entry) = (Model::parse(&alphabet_of(LETTERS), &[0], &[CALLERS], ""), CALLERS + 1);
        for caller in 0..CALLERS {
            let exit = entry + 1 + caller;
            model.add(caller, None, CALL, entry);
            model.add(if is_chain { exit - 1 } else { entry }, None, Letter(0), exit);
            model.add(exit, Some(caller), RETURN, caller + 1);
        }
        let reduced = model.build().bisimulation_quotient(Semantics::Closed, &context)?.automaton;
        assert_eq!(reduced.state_count(), model.is_final.len());
        assert_eq!(reduced.transition_count(), model.transitions.len());
    }
    Ok(())
}
