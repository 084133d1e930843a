//! Epsilon transitions, concatenation, star, reversal and finiteness.

use std::collections::BTreeSet;

use nestrel::nwa::{Alphabet, Kind, Letter, Semantics, State, Transition, Via};
use nestrel::{Context, ErrorKind, Result};

use crate::nwa::{BothAnswers, assert_fails};
use crate::support::families::doubling;
use crate::support::model::{Model, alphabet_of};
use crate::support::random::for_each_case;
use crate::support::simulator::{Language, Machine, short_lassos, short_words};

/// Simulates epsilon transitions by following them after each letter. A state is twice the model's, plus one if they have
/// passed a final state.
struct WithEpsilon<'a> {
    model: &'a Model,
    epsilon: &'a [(State, State)],
}

impl WithEpsilon<'_> {
    /// Where epsilon transitions lead, and whether they have passed a final state.
    fn closure(&self, state: State) -> BTreeSet<(State, bool)> {
        let mut reached = BTreeSet::from([(state, self.model.is_final(state))]);
        loop {
            let steps = reached.iter().flat_map(|&(from, passed)| {
                let targets = self.epsilon.iter().filter(move |edge| edge.0 == from);
                targets.map(move |edge| (edge.1, passed || self.model.is_final(edge.1)))
            });
            let more: BTreeSet<_> = reached.iter().copied().chain(steps).collect();
            if std::mem::replace(&mut reached, more).len() == reached.len() {
                return reached;
            }
        }
    }

    fn states(&self, entered: State) -> Vec<State> {
        self.closure(entered)
            .into_iter()
            .map(|(state, passed)| State(2 * state.0 + u32::from(passed)))
            .collect()
    }
}

impl Machine for WithEpsilon<'_> {
    fn alphabet(&self) -> &Alphabet {
        &self.model.alphabet
    }

    fn initial(&self) -> Vec<State> {
        self.model.initial.iter().flat_map(|&state| self.states(state)).collect()
    }

    fn is_final(&self, state: State) -> bool {
        state.0 % 2 == 1
    }

    fn targets(&self, state: State, via: Via, letter: Letter) -> Vec<State> {
        let via = match via {
            Via::Return(top) => top.state().map_or(via, |caller| Via::Return(State(caller.0 / 2).into())),
            _ => via,
        };
        self.model
            .targets(State(state.0 / 2), via, letter)
            .into_iter()
            .flat_map(|it| self.states(it))
            .collect()
    }
}

#[test]
fn epsilon_transitions_keep_the_finite_and_the_infinite_words() {
    let mut copies = BothAnswers::default();
    for_each_case(30, |case| {
        let (model, semantics) = (case.sparse_model(4), case.semantics);
        let mut state = || State(case.random.u32(..4));
        let epsilon = [(); 3].map(|()| (state(), state()));
        let mut builder = model.builder();
        epsilon.iter().try_for_each(|&(source, target)| builder.add_epsilon(source, target))?;
        let (built, expected) =
            (Model::of(&builder.build(&case.context)?), WithEpsilon { model: &model, epsilon: &epsilon });
        copies.saw(built.is_final.len() > 4);
        assert!(
            built.is_final[..4] == model.is_final
                && built.language(semantics) == expected.language(semantics)
        );
        for (stem, cycle) in short_lassos(&case.alphabet, 2) {
            assert_eq!(
                built.accepts_lasso(&stem, &cycle, semantics),
                expected.accepts_lasso(&stem, &cycle, semantics)
            );
        }
        Ok(())
    });
}

#[test]
fn only_a_final_state_between_letters_makes_an_infinite_word() -> Result<()> {
    let (alphabet, context) = (alphabet_of("a"), Context::new());
    for (epsilon, is_empty) in [([(1, 2), (2, 0)], false), ([(1, 0), (1, 2)], true), ([(1, 2), (2, 2)], true)]
    {
        let mut builder = Model::parse(&alphabet, &[0], &[2], "0 a 1").builder();
        epsilon.iter().try_for_each(|&(source, target)| builder.add_epsilon(State(source), State(target)))?;
        assert_eq!(builder.build(&context)?.provider().buchi_is_empty(Semantics::Open, &context)?, is_empty);
        assert_fails(builder.add_epsilon(State(0), State(3)), ErrorKind::InvalidId, "no state 3");
    }
    Ok(())
}

#[test]
fn concatenation_and_star_accept_the_words_that_split() {
    for_each_case(30, |case| {
        let (first, second, semantics) = (case.model(2), case.sparse_model(3), case.semantics);
        let (left, right) = (first.language(semantics), second.language(semantics));
        let mut words = Vec::from_iter(short_words(&case.alphabet, semantics));
        words.sort_by_key(Vec::len);
        let splits = |word: &[Letter], heads: &Language, tails: &Language| {
            (0..=word.len()).any(|at| heads.contains(&word[..at]) && tails.contains(&word[at..]))
        };
        let both: Language = words.iter().filter(|word| splits(word, &left, &right)).cloned().collect();
        let joined = first.build().concatenate(&second.build(), semantics, &case.context)?;
        assert!(Model::of(&joined).language(semantics) == both);

        let mut many = Language::from([Vec::new()]);
        for word in words {
            many.extend(splits(&word, &many, &right).then_some(word));
        }
        assert!(Model::of(&second.build().star(semantics, &case.context)?).language(semantics) == many);
        Ok(())
    });
}

#[test]
fn reversal_exchanges_calls_and_returns() {
    for_each_case(40, |case| {
        if case.semantics != Semantics::PendingCalls {
            let model = case.model(3);
            let reversed = Model::of(&model.build().reverse(&case.context)?);
            let backwards =
                model.language(case.semantics).into_iter().map(|word| word.into_iter().rev().collect());
            assert!(reversed.language(case.semantics) == backwards.collect());
            assert_eq!(reversed.alphabet.find("c", Kind::Return), case.alphabet.find("c", Kind::Call));
        }
        Ok(())
    });
}

#[test]
fn a_language_is_finite_unless_it_has_long_words() {
    // A finite language of these models has no longer word, or the test would fail.
    const LONG: u32 = 24;
    let mut answers = BothAnswers::default();
    for_each_case(300, |case| {
        let mut model = case.sparse_model(4);
        model.transitions.truncate(case.random.usize(4..14));
        let mut long = Model::parse(&case.alphabet, &[0], &[LONG], "");
        for (length, (letter, _, kind)) in
            (0..=LONG).flat_map(|it| case.alphabet.letters().map(move |l| (it, l)))
        {
            let callers = (0..=length).filter(|_| kind == Kind::Return).map(Some);
            callers.chain([None]).for_each(|top| long.add(length, top, letter, LONG.min(length + 1)));
        }
        let (provider, context) = (model.provider(), &case.context);
        let has_none_long =
            provider.intersection(&long.provider(), context)?.is_empty(case.semantics, context)?;
        assert_eq!(answers.saw(provider.is_finite(case.semantics, context)?), has_none_long);
        Ok(())
    });
}

#[test]
fn recursion_that_cannot_be_used_leaves_a_language_finite() -> Result<()> {
    let (alphabet, context) = (alphabet_of("a c< >r"), Context::new());
    let is_finite = |model: &Model, semantics| model.provider().is_finite(semantics, &context);
    let three_returns = Model::parse(&alphabet, &[0], &[3], "0 c< 0, 0 >r/0 1, 1 >r/0 2, 2 >r/0 3");
    assert!(
        is_finite(&three_returns, Semantics::Closed)? && !is_finite(&three_returns, Semantics::PendingCalls)?
    );
    let mut nested = Model::parse(&alphabet, &[0], &[1], "0 c< 0, 0 a 1");
    assert!(
        is_finite(&nested, Semantics::Closed)? && is_finite(&doubling(&alphabet, 70), Semantics::Closed)?
    );
    let back = alphabet.find("r", Kind::Return).unwrap();
    nested.transitions.push(Transition { top: State(0).into(), ..Transition::new(State(1), back, State(1)) });
    assert!(!is_finite(&nested, Semantics::Closed)?);
    Ok(())
}
