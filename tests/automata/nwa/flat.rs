//! Automata without calls, for which determinisation and the emptiness of products have ways of their own.

use std::collections::BTreeSet;

use fastrand::Rng;
use nestrel::nwa::{Alphabet, Kind, Letter, Provider, Semantics, State, Strategy, Via};
use nestrel::{Context, Result};

use crate::nwa::BothAnswers;
use crate::support::configurations::Graph;
use crate::support::model::Model;
use crate::support::random::for_each_case;
use crate::support::simulator::Machine;
use crate::support::user::hooked;

/// An NFA on a dozen states that are spread over several words of a bit set. Letters come in runs that move alike.
fn nfa(letters: u32, moves: usize, random: &mut Rng) -> Model {
    let alphabet = Alphabet::new();
    (0..letters).for_each(|number| drop(alphabet.intern(&number.to_string(), Kind::Internal)));
    let mut model = Model::parse(&alphabet, &[0, 17, 34], &[187], "");
    for _ in 0..moves {
        let (source, target, first) =
            (17 * random.u32(..12), 17 * random.u32(..12), random.u32(..letters / 2) * 2);
        (first..first + random.u32(1..=2)).for_each(|letter| model.add(source, None, Letter(letter), target));
    }
    model
}

#[test]
fn determinisation_gives_the_sets_that_words_reach() -> Result<()> {
    let (context, mut random) = (Context::new(), Rng::with_seed(1));
    for (letters, moves) in [(4, 30), (6, 40), (8, 50), (200, 60)].repeat(5) {
        let model = nfa(letters, moves, &mut random);
        let step = |set: &BTreeSet<State>, letter| -> BTreeSet<State> {
            let taken = model.transitions.iter().filter(|it| it.letter == letter && set.contains(&it.source));
            taken.map(|it| it.target).collect()
        };
        let row = |set: &BTreeSet<State>| -> Vec<_> {
            (0..letters).map(|id| (Letter(id), step(set, Letter(id)))).filter(|it| !it.1.is_empty()).collect()
        };
        let expected = Graph::explore([BTreeSet::from_iter(model.initial.iter().copied())], row);
        let subsets = model.provider().determinize(&context)?;
        let set =
            |state| BTreeSet::from_iter(subsets.origin(state).unwrap().relation.iter().map(|pair| pair.up));
        let states = subsets.materialize(Semantics::Open, &context)?.origins;
        assert_eq!(states.len(), expected.vertices.len());
        for state in states {
            let found = subsets.transitions(state, Via::Internal, &context)?;
            assert!(found.iter().map(|(letter, target)| (letter, set(target))).eq(row(&set(state))));
        }
    }
    Ok(())
}

#[test]
fn an_intersection_with_a_factor_without_calls_is_empty_as_the_lazy_one_is() {
    let mut answers = BothAnswers::default();
    for_each_case(100, |case| {
        let (semantics, context) = (case.semantics, &case.context.clone());
        let mut models: Vec<_> = (0..case.random.usize(2..5)).map(|_| case.model(4)).collect();
        let alphabet = &case.alphabet;
        models[1].transitions.retain(|transition| alphabet.kind(transition.letter).unwrap() != Kind::Call);
        let product = |provider: &dyn Fn(&Model) -> Provider| {
            models[1..]
                .iter()
                .try_fold(provider(&models[0]), |all, next| provider(next).intersection(&all, context))
        };
        let is_empty = answers.saw(product(&Model::provider)?.is_empty(semantics, context)?);
        let run = product(&|model| hooked(model, || Ok(()), context))?.accepting_run(
            Strategy::Fifo,
            semantics,
            context,
        )?;
        assert_eq!(is_empty, run.is_none());
        assert!(run.is_none_or(|run| models.iter().all(|model| model.accepts(run.letters(), semantics))));
        Ok(())
    });
}
