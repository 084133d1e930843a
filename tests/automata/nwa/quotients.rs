//! Hopcroft's minimisation and the bisimulation quotient.

use std::collections::{BTreeMap, BTreeSet};

use nestrel::nwa::{Acceptance, Alphabet, Reduction, Semantics, State, Via};
use nestrel::{Context, ErrorKind, Result};

use crate::nwa::{BothAnswers, assert_fails};
use crate::support::configurations::Configurations;
use crate::support::model::{Model, alphabet_of};
use crate::support::random::{Case, for_each_case};
use crate::support::simulator::{Machine, short_lassos};

/// Two copies of each state, with transitions that lead to either. One transition may then be missing.
fn with_twins(model: &Model, case: &mut Case) -> Model {
    let count = model.is_final.len() as u32;
    let mut twins = Model { is_final: model.is_final.repeat(2), transitions: Vec::new(), ..model.clone() };
    for transition in &model.transitions {
        let top = transition.top.state();
        let tops = top.map_or(vec![None], |caller| vec![Some(caller.0), Some(caller.0 + count)]);
        for (top, copy) in tops.into_iter().flat_map(|top| [(top, 0), (top, count)]) {
            let target = transition.target.0 + count * case.random.u32(..2);
            twins.add(transition.source.0 + copy, top, transition.letter, target);
        }
    }
    case.random.shuffle(&mut twins.transitions);
    twins.transitions.truncate(twins.transitions.len().saturating_sub(case.random.usize(..2)));
    twins
}

/// The number of distinct non-empty residual languages, by Moore's naive refinement.
fn minimal_size(dfa: &Model) -> usize {
    let live = Configurations::of(dfa, Semantics::Closed).live(Acceptance::Finite).states;
    let mut class: BTreeMap<State, usize> =
        live.iter().map(|&it| (it, usize::from(dfa.is_final(it)))).collect();
    for _ in 0..live.len() {
        let signature = |state: State| {
            let moves =
                dfa.leaving(state, Via::Internal).filter_map(|it| Some((it.letter, *class.get(&it.target)?)));
            (class[&state], BTreeSet::from_iter(moves))
        };
        let signatures: Vec<_> = live.iter().map(|&state| signature(state)).collect();
        let first_alike = |wanted| signatures.iter().position(|other| other == wanted).unwrap();
        class = live.iter().copied().zip(signatures.iter().map(first_alike)).collect();
    }
    BTreeSet::from_iter(class.values()).len()
}

/// Asserts that the state map takes every accepting run of `model` to one of the result.
fn assert_maps_runs(model: &Model, reduction: &Reduction, semantics: Semantics) {
    let (image, result) =
        (|state: State| reduction.state_map[state.0 as usize], Model::of(&reduction.automaton));
    let live = Configurations::to_depth(2, model, semantics).live(Acceptance::Finite).states;
    for &state in &live {
        let merged = image(state).expect("a live state stays");
        assert_eq!(result.is_final(merged), model.is_final(state));
        assert!(!model.initial.contains(&state) || result.initial.contains(&merged));
        for step in model.leaving(state, Via::Internal).filter(|step| live.contains(&step.target)) {
            assert!(
                result.targets(merged, Via::Internal, step.letter).contains(&image(step.target).unwrap())
            );
        }
    }
}

#[test]
fn hopcroft_gives_the_minimal_dfa() {
    for_each_case(200, |case| {
        case.alphabet = alphabet_of(["a", "a b", "a b c"][case.random.usize(..3)]);
        let dfa = with_twins(&case.deterministic_model(12), case);
        let (automaton, semantics, context) = (dfa.build(), case.semantics, &case.context);
        let reduction = automaton.minimize_dfa(context)?;
        assert_eq!(reduction.automaton.state_count(), minimal_size(&dfa));
        assert!(reduction.automaton.provider().is_equivalent(&automaton.provider(), semantics, context)?);
        assert_maps_runs(&dfa, &reduction, semantics);
        let trimmed = automaton.provider().remove_dead_ends(semantics, context)?.automaton;
        assert_eq!(
            trimmed.bisimulation_quotient(semantics, context)?.automaton.state_count(),
            minimal_size(&dfa)
        );
        Ok(())
    });
}

#[test]
fn hopcroft_refuses_calls_returns_and_choices() {
    let minimize = |initial: &[u32], transitions| {
        Model::parse(&Alphabet::new(), initial, &[1], transitions).build().minimize_dfa(&Context::new())
    };
    assert_fails(minimize(&[0], "0 c< 1"), ErrorKind::InvalidArgument, "calls or returns");
    assert_fails(minimize(&[0], "0 >r/_ 1"), ErrorKind::InvalidArgument, "calls or returns");
    assert_fails(minimize(&[0], "0 a 1, 0 a 0"), ErrorKind::NotDeterministic, "deterministic");
    assert_fails(minimize(&[0, 1], "0 a 1"), ErrorKind::NotDeterministic, "deterministic");
}

#[test]
fn the_bisimulation_quotient_keeps_both_languages() {
    let mut merges = BothAnswers::default();
    for_each_case(300, |case| {
        let original = if case.random.bool() { case.deterministic_model(3) } else { case.sparse_model(3) };
        let model = with_twins(&original, case);
        let (automaton, semantics, context) = (model.build(), case.semantics, &case.context);
        let reduction = automaton.bisimulation_quotient(semantics, context)?;
        let (before, after) = (automaton.provider(), reduction.automaton.provider());
        assert!(after.is_equivalent(&before, semantics, context)?);
        for (stem, cycle) in short_lassos(&case.alphabet, 4).into_iter().filter(|_| case.random.u8(..32) == 0)
        {
            let expected = model.accepts_lasso(&stem, &cycle, semantics);
            assert_eq!(after.buchi_accepts(&stem, &cycle, semantics, context)?, expected);
        }
        merges.saw(reduction.automaton.state_count() < reduction.state_map.iter().flatten().count());
        assert_maps_runs(&model, &reduction, semantics);
        Ok(())
    });
}

#[test]
fn callers_and_exits_that_only_returns_tell_apart_are_not_both_merged() -> Result<()> {
    // Merging 1 with 2 and also 3 with 4 would accept `a c< >r` in both of 5 and 6.
    let transitions = "0 a 1, 0 b 2, 1 c< 3, 2 c< 4, 3 >r/1 5, 4 >r/2 6, 5 a 7, 6 b 7";
    let (model, context) = (Model::parse(&Alphabet::new(), &[0], &[7], transitions), Context::new());
    let merged = model.build().bisimulation_quotient(Semantics::Open, &context)?.automaton;
    assert_eq!(Model::of(&merged).language(Semantics::Open), model.language(Semantics::Open));
    assert_eq!(merged.state_count(), 7, "the two bodies can still be one");
    Ok(())
}

#[test]
fn an_exit_that_is_parted_from_its_look_alike_joins_another_that_suits_it() -> Result<()> {
    // The exits 5 and 6 look alike until their targets 8 and 9 come apart as callers. Exit 7 suits 6, and not 5.
    let transitions = "0 a 1, 0 b 2, 1 c< 3, 2 c< 4, 3 a 5, 3 b 6, 4 a 7, 4 b 5, 8 c< 10, 9 c< 10, 11 a 13, 12 b 13, \
                       5 >r/1 8, 6 >r/1 9, 5 >r/2 11, 7 >r/2 12, 10 >r/8 11, 10 >r/9 12";
    let (model, context) = (Model::parse(&Alphabet::new(), &[0], &[13], transitions), Context::new());
    let merged = model.build().bisimulation_quotient(Semantics::PendingCalls, &context)?.automaton;
    assert!(merged.provider().is_equivalent(&model.provider(), Semantics::PendingCalls, &context)?);
    assert_eq!(merged.state_count(), 12);
    Ok(())
}
