//! The values of a running script. Cloning one is cheap.

use std::sync::Arc;

use nestrel_base::text::Sink;
use nestrel_base::{Result, owned};
use parking_lot::Mutex;

use super::Size;
use crate::format::ats::syntax::WithEpsilon;
use crate::format::ats::write;
use crate::nwa::{Alphabet, Automaton, IncrementalInclusion, Kind, Lasso, Letter, Run};

#[derive(Clone)]
pub(super) enum Value {
    /// The result of a search that found no word.
    Null,
    Int(i32),
    Boolean(bool),
    String(Arc<str>),
    Word(Arc<Word>),
    /// The stem and the loop.
    Lasso(Arc<[Word; 2]>),
    Automaton(Automaton),
    /// The automaton that operations take, and the one that is printed.
    EpsilonAutomaton(Automaton, Arc<WithEpsilon>),
    /// Copies of the value share one object.
    Inclusion(Arc<Mutex<IncrementalInclusion>>),
}

/// Letters that mean their names and kinds, so an automaton over any alphabet can read them.
pub(super) struct Word {
    pub(super) alphabet: Alphabet,
    pub(super) letters: Vec<Letter>,
}

impl Word {
    fn of(run: &Run) -> Result<Self> {
        let mut letters = owned::with_capacity(run.letters().len())?;
        letters.extend_from_slice(run.letters());
        Ok(Self { alphabet: run.alphabet().clone(), letters })
    }

    pub(super) fn spelling(&self) -> impl Iterator<Item = Result<(&str, Kind)>> {
        self.letters.iter().map(|&letter| Ok((self.alphabet.name(letter)?, self.alphabet.kind(letter)?)))
    }
}

impl Value {
    pub(super) fn of_run(run: Option<&Run>) -> Result<Self> {
        run.map_or(Ok(Self::Null), |run| Ok(Self::Word(Arc::new(Word::of(run)?))))
    }

    pub(super) fn of_lasso(lasso: Option<&Lasso>) -> Result<Self> {
        let Some(lasso) = lasso else { return Ok(Self::Null) };
        Ok(Self::Lasso(Arc::new([Word::of(lasso.stem())?, Word::of(lasso.cycle())?])))
    }

    pub(super) fn size(&self) -> Option<Size> {
        match self {
            Self::Word(word) => Some(Size::Word { letters: word.letters.len() }),
            Self::Lasso(parts) => {
                Some(Size::Word { letters: parts[0].letters.len() + parts[1].letters.len() })
            }
            Self::Automaton(automaton) => Some(Size::Automaton {
                states: automaton.state_count(),
                transitions: automaton.transition_count(),
            }),
            _ => None,
        }
    }

    /// Writes the value and a line end. An automaton becomes the definition of `name`.
    pub(super) fn print(&self, name: &str, sink: &mut Sink) -> Result<()> {
        match self {
            Self::Null => sink.put("null"),
            Self::Int(number) => write!(sink, "{number}"),
            Self::Boolean(truth) => write!(sink, "{truth}"),
            Self::String(text) => sink.put(text),
            Self::Word(word) => write::word([word.spelling()], sink),
            Self::Lasso(parts) => write::word(parts.iter().map(Word::spelling), sink),
            Self::Automaton(automaton) => return write::definition(automaton, None, name, sink),
            Self::EpsilonAutomaton(_, both) => return write::definition(&both.0, Some(&both.1), name, sink),
            Self::Inclusion(_) => unreachable!("the type check refuses to print it"),
        }?;
        sink.put("\n")
    }
}
