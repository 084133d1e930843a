//! What a verifier reads out of its automata: callers, origins, names, lifted runs, costs and caches.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use nestrel::nwa::{
    Acceptance, Builder, Guide, IncrementalInclusion, Kind, Letter, Penalties, Provider, Run, Semantics,
    StackTop, State, Strategy, Transition, Via,
};
use nestrel::{Context, ErrorKind, Result};

use crate::nwa::{BothAnswers, assert_fails};
use crate::support::configurations::Graph;
use crate::support::families::{program, program_alphabet, single_word, with_prefix};
use crate::support::model::{Model, alphabet_of, via_of, word};
use crate::support::random::for_each_case;
use crate::support::simulator::{Language, Machine, Queried};
use crate::support::user::{from_rule, hooked};

#[test]
fn the_reachable_pairs_are_the_tops_of_the_reachable_stacks() {
    for_each_case(60, |case| {
        let (model, semantics) = (case.sparse_model(4), case.semantics);
        let graph =
            Graph::explore(model.initial.iter().map(|&state| (state, Vec::new())), |(state, stack)| {
                let step = |transition: &Transition| {
                    let (mut stack, kind) = (Vec::<State>::clone(stack), model.kind(transition.letter));
                    let top = stack.pop_if(|_| kind == Kind::Return).map_or(StackTop::BOTTOM, StackTop::from);
                    stack.extend((kind == Kind::Call).then_some(*state));
                    let exists =
                        via_of(kind, top) != Via::Return(StackTop::BOTTOM) || semantics == Semantics::Open;
                    (exists && transition.top == top && stack.len() < 6)
                        .then_some(((), (transition.target, stack)))
                };
                model.transitions.iter().filter(|it| it.source == *state).filter_map(step).collect()
            });
        let top = |stack: &[State]| stack.last().map_or(StackTop::BOTTOM, |&caller| caller.into());
        let expected: BTreeSet<_> =
            graph.vertices.iter().map(|(state, stack)| (*state, top(stack))).collect();
        let found = hooked(&model, || Ok(()), &case.context).reachable_pairs(semantics, &case.context)?;
        assert!(found.pairs().iter().map(|pair| (pair.up, pair.down)).eq(expected.iter().copied()));
        for state in (0..5).map(State) {
            assert!(expected.iter().filter(|it| it.0 == state).map(|it| &it.1).eq(found.callers(state)));
        }
        Ok(())
    });
}

/// Checks the origins along a run of a remainder against the states that the simulator reaches in what was added.
fn assert_origins(remainder: &Provider, run: &Run, added: &[Model], semantics: Semantics) -> Result<()> {
    for (length, &state) in run.states().iter().enumerate() {
        let expected = added.iter().zip(0..).flat_map(|(model, number)| {
            model
                .states_after(&run.letters()[..length], semantics)
                .into_iter()
                .map(move |state| (number, state))
        });
        let found = remainder.origin_in_added(state, &Context::new())?;
        assert_eq!(Vec::from_iter(found.iter().map(|it| (it.automaton, it.state))), Vec::from_iter(expected));
    }
    Ok(())
}

#[test]
fn a_remainder_knows_the_states_of_all_that_was_added() {
    let mut answers = BothAnswers::default();
    for_each_case(60, |case| {
        let (minuend, semantics, context) = (case.model(3), case.semantics, &case.context.clone());
        let (mut inclusion, mut added) =
            (IncrementalInclusion::new(&minuend.provider(), semantics, context)?, Vec::new());
        for _ in 0..4 {
            let is_deterministic = case.random.bool();
            let mut model = if is_deterministic { case.deterministic_model(3) } else { case.model(3) };
            model.is_final[0] = false;
            let provider = hooked(&model, || Ok(()), context);
            inclusion
                .add(&if is_deterministic { provider.assume_deterministic() } else { provider }, context)?;
            added.push(model);
            if case.random.bool() {
                inclusion.compact(context)?;
            }
        }
        let remainder = inclusion.remainder();
        for _ in 0..30 {
            let word = case.word(4);
            let only = single_word(&case.alphabet, &word).provider();
            let outside = only.complement(context)?;
            let Some(run) = minuend.provider().inclusion_counterexample(&outside, semantics, context)? else {
                continue;
            };
            let lifted = remainder.lift_run(&run, context)?;
            assert_eq!(
                answers.saw(lifted.is_none()),
                added.iter().any(|model| model.accepts(&word, semantics))
            );
            if let Some(lifted) = lifted {
                remainder.validate_run(&lifted, semantics, context)?;
                assert_origins(&remainder, &lifted, &added, semantics)?;
            }
        }
        Ok(())
    });
}

#[test]
fn origins_lead_back_from_a_pruned_and_reduced_remainder() -> Result<()> {
    let (alphabet, context, semantics) = (alphabet_of("a b c"), Context::new(), Semantics::Open);
    let minuend = Model::parse(&alphabet, &[0], &[2], "0 a 1, 0 b 1, 1 c 2, 1 a 3").provider();
    let mut inclusion = IncrementalInclusion::new(&minuend, semantics, &context)?;
    inclusion.add(&Model::parse(&alphabet, &[0], &[3], "0 a 1, 0 b 2, 1 b 3, 2 b 3").provider(), &context)?;
    inclusion.compact(&context)?;
    let pruned = inclusion.remainder().remove_dead_ends(semantics, &context)?;
    let reduced = pruned.automaton.reduce(Acceptance::Finite, semantics, &context)?;
    let merged = pruned.origins.iter().zip(&reduced.state_map).filter(|entry| *entry.1 == Some(State(1)));
    let origins =
        merged.map(|entry| Ok(inclusion.remainder().origin_in_added(*entry.0, &context)?[0].state.0));
    assert_eq!(origins.collect::<Result<Vec<_>>>()?, [1, 2]);
    assert_fails(minuend.origin_in_added(State(0), &context), ErrorKind::InvalidArgument, "remainder");
    Ok(())
}

#[test]
fn an_automatic_compaction_keeps_words_origins_and_counterexamples() -> Result<()> {
    let (alphabet, context, semantics) = (program_alphabet(), Context::new(), Semantics::Closed);
    let minuend = program(&alphabet, 96, 1).provider();
    let [mut compacting, mut plain] =
        [(); 2].map(|()| IncrementalInclusion::new(&minuend, semantics, &context).unwrap());
    plain.set_automatic_compaction(false);
    let (mut held, mut added, mut compactions) = (Vec::new(), Vec::new(), 0);
    for _ in 0..250 {
        let (counterexample, before) = (compacting.counterexample().unwrap(), compacting.remainder());
        let letters = counterexample.run()?.letters().to_vec();
        added.push(with_prefix(&alphabet, &letters[..letters.len() - 1]));
        let subtrahend = hooked(&added[added.len() - 1], || Ok(()), &context);
        compacting.add(&subtrahend.assume_final_traps(), &context)?;
        plain.add(&subtrahend, &context)?;
        compactions +=
            usize::from(compacting.remainder().cache_size(&context)? != before.cache_size(&context)?);
        held.push((counterexample, before));
    }
    assert!((1..50).contains(&compactions), "{compactions}");
    held.iter().try_for_each(|(it, remainder)| remainder.validate_run(it.run()?, semantics, &context))?;
    assert!(compacting.remainder().is_equivalent(&plain.remainder(), semantics, &context)?);
    assert_origins(&compacting.remainder(), compacting.counterexample().unwrap().run()?, &added, semantics)
}

#[test]
fn an_infinite_remainder_is_left_as_it_is() -> Result<()> {
    let (alphabet, context) = (alphabet_of("a"), Context::new());
    let endless = from_rule(&alphabet, |state| state >= 100, |state, _, _| Ok(vec![state + 1]));
    let mut inclusion = IncrementalInclusion::new(&endless, Semantics::Open, &context)?;
    for length in 100..200 {
        let left = inclusion.add(&single_word(&alphabet, &vec![Letter(0); length]).provider(), &context)?;
        assert_eq!(left.unwrap().run()?.letters().len(), length + 1);
    }
    Ok(())
}

#[test]
fn a_promise_of_traps_subtracts_the_words_with_an_accepted_prefix() {
    for_each_case(30, |case| {
        let (minuend, subtrahend, semantics) = (case.model(3), case.sparse_model(3), case.semantics);
        let is_left = |word: &Vec<Letter>| {
            let mut reached = (0..=word.len()).flat_map(|at| subtrahend.states_after(&word[..at], semantics));
            !reached.any(|state| subtrahend.is_final(state))
        };
        let expected: Language = minuend.language(semantics).into_iter().filter(is_left).collect();
        let (promised, context) = (subtrahend.provider().assume_final_traps(), &case.context);
        let mut inclusion = IncrementalInclusion::new(&minuend.provider(), semantics, context)?;
        let is_included = inclusion.add(&promised, context)?.is_none();
        assert_eq!(minuend.provider().is_included_in(&promised, semantics, context)?, is_included);
        for rest in [minuend.provider().difference(&promised, context)?, inclusion.remainder()] {
            assert!(Queried(&rest, context).language(semantics) == expected);
        }
        Ok(())
    });
}

#[test]
fn a_promised_subtrahend_is_asked_only_what_the_difference_needs() -> Result<()> {
    let (alphabet, context, questions) = (alphabet_of("a"), Context::new(), Arc::new(AtomicUsize::new(0)));
    let counted = questions.clone();
    let successors = move |state, _, _| {
        counted.fetch_add(1, Ordering::Relaxed);
        Ok(vec![state + 1])
    };
    let endless = from_rule(&alphabet, |state| state >= 200, successors).assume_final_traps();
    let rest = Model::parse(&alphabet, &[0], &[0], "0 a 0").provider().difference(&endless, &context)?;
    assert_eq!(rest.cache_size(&context)?.states, 0);
    assert_eq!(rest.materialize(Semantics::Open, &context)?.automaton.state_count(), 200);
    let sizes = [&endless, &rest]
        .map(|it| it.cache_size(&context).map(|size| (size.states, size.transitions)).unwrap());
    assert_eq!((questions.load(Ordering::Relaxed), sizes), (200, [(200, 200), (200, 199)]));
    Ok(())
}

#[test]
fn names_pass_through_operators_only_where_they_are_asked_for() -> Result<()> {
    let (alphabet, context) = (alphabet_of("a c<"), Context::new());
    let named = |names: [&str; 2], targets: &[u32]| {
        let mut builder = Builder::new(&alphabet);
        names.iter().try_for_each(|name| builder.add_named_state(name).map(drop))?;
        builder.set_initial(State(0), true)?;
        builder.set_final(State(1), names[0] == "in")?;
        targets.iter().try_for_each(|&target| builder.add_call(State(0), Letter(1), State(target)))?;
        Result::Ok(builder.build(&context)?.provider())
    };
    let (program, proof) = (named(["in", "out"], &[1])?, named(["x", "y"], &[0, 1])?);
    let names = |provider: Provider| {
        let copy = provider.materialize(Semantics::Open, &context)?.automaton;
        Result::Ok(copy.states().filter_map(|state| copy.state_name(state)).collect::<Vec<_>>().join(" "))
    };
    assert_eq!(names(program.difference(&proof, &context)?)?, "");
    assert_eq!(names(program.difference(&proof, &context)?.keep_names())?, "(in, {x}) (out, {x/x, x/y})");
    assert_eq!(names(program.intersection(&proof.keep_names(), &context)?)?, "(in, x) (out, x) (out, y)");
    assert_eq!(names(program.keep_names().union(&proof, &context)?)?, "in x out y");

    let mut inclusion = IncrementalInclusion::new(&program.keep_names(), Semantics::Open, &context)?;
    inclusion.add(&named(["u", "v"], &[1])?.determinize(&context)?, &context)?;
    inclusion.compact(&context)?;
    inclusion.add(&proof.determinize(&context)?, &context)?;
    assert_eq!(names(inclusion.remainder())?, "((in, {u}), {x}) ((out, {u/v}), {x/x, x/y})");
    Ok(())
}

#[test]
fn only_a_run_of_the_minuend_is_lifted() -> Result<()> {
    let (alphabet, context) = (alphabet_of("a b"), Context::new());
    let minuend = Model::parse(&alphabet, &[0], &[1, 2], "0 a 1, 0 a 2, 0 b 1").provider();
    let rest = minuend.difference(&single_word(&alphabet, &word(&alphabet, "b")).provider(), &context)?;
    let run = |text, last| Run::new(&alphabet, word(&alphabet, text), vec![State(0), State(last)], &context);
    let lifted = rest.lift_run(&run("a", 2)?, &context)?.unwrap();
    assert_eq!(rest.origin(lifted.states()[1])?.left, Some(State(2)));
    assert!(rest.lift_run(&run("b", 1)?, &context)?.is_none());
    assert_fails(rest.lift_run(&run("b", 2)?, &context), ErrorKind::InvalidWitness, "not a transition");
    assert_fails(minuend.lift_run(&run("a", 1)?, &context), ErrorKind::InvalidArgument, "only a difference");
    Ok(())
}

#[test]
fn a_run_costs_its_transitions_and_their_penalties() -> Result<()> {
    /// A return costs 100 times its caller's id, and any other transition 1.
    struct ByCaller;
    impl Guide for ByCaller {
        fn cost(&mut self, transition: Transition) -> Result<u64> {
            Ok(transition.top.state().map_or(1, |caller| 100 * u64::from(caller.0)))
        }

        fn is_loop_head(&mut self, state: State) -> Result<bool> {
            Ok(state.0.is_multiple_of(2))
        }
    }
    let (alphabet, context) = (alphabet_of("a c< >r"), Context::new());
    let provider = single_word(&alphabet, &word(&alphabet, ">r a c< a >r")).provider();
    let run = provider.accepting_run(Strategy::Fifo, Semantics::Open, &context)?.unwrap();
    assert_eq!(
        run.cost(&mut ByCaller, Penalties { loop_head: 10, call: 5000 }, &context)?,
        4 + 200 + 2 * 10 + 5000
    );
    Ok(())
}
