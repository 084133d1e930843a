//! Runs words on sets of configurations, each with its whole stack.

use std::collections::BTreeSet;

use nestrel::Context;
use nestrel::nwa::{Alphabet, Kind, Letter, Provider, Run, Semantics, StackTop, State, Via};

use super::configurations::Graph;
use super::model::{Model, via_of};

pub type Word = Vec<Letter>;
pub type Language = BTreeSet<Word>;
type Configuration = (State, Vec<State>);

/// Whatever can be simulated.
pub trait Machine {
    fn alphabet(&self) -> &Alphabet;
    fn initial(&self) -> Vec<State>;
    fn is_final(&self, state: State) -> bool;
    fn targets(&self, state: State, via: Via, letter: Letter) -> Vec<State>;

    fn accepts(&self, word: &[Letter], semantics: Semantics) -> bool {
        may_end(self, &self.after(word, semantics), semantics)
    }

    /// The states in which the runs on a word end.
    fn states_after(&self, word: &[Letter], semantics: Semantics) -> BTreeSet<State> {
        self.after(word, semantics).into_iter().map(|configuration| configuration.0).collect()
    }

    /// The states and stacks in which the runs on a word end.
    fn after(&self, word: &[Letter], semantics: Semantics) -> BTreeSet<Configuration> {
        word.iter().fold(start(self), |before, &letter| step(self, &before, letter, semantics))
    }

    /// The accepted words among [`short_words`].
    fn language(&self, semantics: Semantics) -> Language {
        let (mut language, mut waiting) = (Language::new(), vec![(Word::new(), start(self))]);
        while let Some((word, configurations)) = waiting.pop() {
            if word.len() < short_length(self.alphabet()) && !configurations.is_empty() {
                for (letter, ..) in self.alphabet().letters() {
                    let longer = [&word[..], &[letter]].concat();
                    waiting.push((longer, step(self, &configurations, letter, semantics)));
                }
            }
            if may_end(self, &configurations, semantics) {
                language.insert(word);
            }
        }
        language
    }

    /// Whether this is an accepting run, with just the states that it claims.
    fn has_accepting_run(&self, run: &Run, semantics: Semantics) -> bool {
        let mut configurations = start(self);
        for (position, &state) in run.states().iter().enumerate() {
            configurations.retain(|configuration| configuration.0 == state);
            if let Some(&letter) = run.letters().get(position) {
                configurations = step(self, &configurations, letter, semantics);
            }
        }
        may_end(self, &configurations, semantics)
    }

    /// Büchi acceptance of `stem` and then `cycle` for ever.
    ///
    /// A call that never returns is not pushed, which leaves finitely many configurations.
    fn accepts_lasso(&self, stem: &[Letter], cycle: &[Letter], semantics: Semantics) -> bool {
        let letters = [stem, cycle].concat();
        let next = |position: usize| if position + 1 < letters.len() { position + 1 } else { stem.len() };
        let kind = |position: usize| self.alphabet().kind(letters[position]).unwrap();
        let stays_pending = |call: usize| {
            let (mut position, mut height) = (call, 0);
            (0..letters.len() * (letters.len() + 2)).all(|_| {
                height += i32::from(kind(position) == Kind::Call) - i32::from(kind(position) == Kind::Return);
                position = next(position);
                height > 0
            })
        };
        let is_pending: Vec<bool> = (0..letters.len()).map(stays_pending).collect();
        if semantics == Semantics::Closed && is_pending.contains(&true) {
            return false;
        }
        let graph = Graph::explore(start(self).into_iter().map(|first| (0, first)), |(position, before)| {
            let after = step(self, &BTreeSet::from([before.clone()]), letters[*position], semantics);
            let edge = |(state, mut stack): Configuration| {
                stack.truncate(stack.len() - usize::from(is_pending[*position]));
                ((), (next(*position), (state, stack)))
            };
            after.into_iter().map(edge).collect()
        });
        let is_final = |vertex: usize| self.is_final(graph.vertices[vertex].1.0);
        (0..graph.vertices.len()).any(|vertex| is_final(vertex) && graph.after([vertex])[vertex])
    }
}

fn start(machine: &(impl Machine + ?Sized)) -> BTreeSet<Configuration> {
    machine.initial().into_iter().map(|state| (state, Vec::new())).collect()
}

fn step(
    machine: &(impl Machine + ?Sized),
    before: &BTreeSet<Configuration>,
    letter: Letter,
    semantics: Semantics,
) -> BTreeSet<Configuration> {
    let (kind, mut after) = (machine.alphabet().kind(letter).unwrap(), BTreeSet::new());
    for (state, stack) in before {
        let (mut stack, mut top) = (stack.clone(), StackTop::BOTTOM);
        match kind {
            Kind::Internal => {}
            Kind::Call => stack.push(*state),
            Kind::Return => match stack.pop() {
                Some(caller) => top = caller.into(),
                None if semantics == Semantics::Open => {}
                None => continue,
            },
        }
        let targets = machine.targets(*state, via_of(kind, top), letter);
        after.extend(targets.into_iter().map(|target| (target, stack.clone())));
    }
    after
}

fn may_end(machine: &(impl Machine + ?Sized), last: &BTreeSet<Configuration>, semantics: Semantics) -> bool {
    last.iter().any(|(state, stack)| {
        machine.is_final(*state) && (stack.is_empty() || semantics != Semantics::Closed)
    })
}

fn short_length(alphabet: &Alphabet) -> usize {
    if alphabet.len() <= 3 { 6 } else { 5 }
}

/// All words of a length, whatever their brackets.
pub fn words_of_length(alphabet: &Alphabet, length: usize) -> Vec<Word> {
    (0..length).fold(vec![Word::new()], |words, _| {
        let extend = |word: &Word| alphabet.letters().map(|entry| [word, &[entry.0][..]].concat()).collect();
        words.iter().flat_map::<Vec<Word>, _>(extend).collect()
    })
}

/// The words that exist under `semantics`, up to a length that gives about a thousand of them.
pub fn short_words(alphabet: &Alphabet, semantics: Semantics) -> Language {
    let mut everything = Model::parse(alphabet, &[0], &[0], "");
    for (letter, _, kind) in alphabet.letters() {
        everything.add(0, None, letter, 0);
        everything.add(0, (kind == Kind::Return).then_some(0), letter, 0);
    }
    everything.language(semantics)
}

/// All stems and cycles of up to `length` letters together.
pub fn short_lassos(alphabet: &Alphabet, length: usize) -> Vec<(Word, Word)> {
    let words = (1..=length).flat_map(|length| words_of_length(alphabet, length));
    words
        .flat_map(|word| (0..word.len()).map(move |cut| (word[..cut].to_vec(), word[cut..].to_vec())))
        .collect()
}

impl Machine for Model {
    fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    fn initial(&self) -> Vec<State> {
        self.initial.clone()
    }

    fn is_final(&self, state: State) -> bool {
        self.is_final[state.0 as usize]
    }

    fn targets(&self, state: State, via: Via, letter: Letter) -> Vec<State> {
        let top = if let Via::Return(top) = via { top } else { StackTop::BOTTOM };
        let matching =
            self.transitions.iter().filter(|it| (it.source, it.letter, it.top) == (state, letter, top));
        matching.map(|transition| transition.target).collect()
    }
}

/// A provider, seen through its public queries. Each step checks that they agree with one another.
pub struct Queried<'a>(pub &'a Provider, pub &'a Context);

impl Machine for Queried<'_> {
    fn alphabet(&self) -> &Alphabet {
        self.0.alphabet()
    }

    fn initial(&self) -> Vec<State> {
        self.0.initial_states(self.1).unwrap().to_vec()
    }

    fn is_final(&self, state: State) -> bool {
        self.0.is_final(state).unwrap()
    }

    fn targets(&self, state: State, via: Via, letter: Letter) -> Vec<State> {
        let Self(provider, context) = self;
        let mut targets = provider.successors(state, via, letter, context).unwrap().to_vec();
        let row = provider.transitions(state, via, context).unwrap();
        let mut in_row: Vec<State> =
            row.iter().filter(|entry| entry.0 == letter).map(|entry| entry.1).collect();
        targets.sort();
        in_row.sort();
        assert_eq!(targets, in_row, "the row and the query for one letter differ");
        assert!(row.letters().is_sorted() && targets.is_sorted_by(|first, second| first < second));
        let enabled = provider.enabled_letters(state, via, context).unwrap();
        assert!(enabled.is_sorted_by(|first, second| first < second));
        assert_eq!(enabled.contains(&letter), !targets.is_empty());
        targets
    }
}
