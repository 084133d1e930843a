//! `nestrel compare`: decides inclusion or equivalence for the automata of two files.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use nestrel::format::{ats, unite_alphabets};
use nestrel::nwa::{Automaton, Kind, Semantics, Side};
use nestrel::{Context, Result};
use nestrel_automata::format::Format;
use nestrel_proof::render::visible;

use crate::automata::AutomataFile;
use crate::bounds::Bounds;
use crate::console::{Status, Stdout};
use crate::problem::misuse;

#[derive(Args)]
pub(crate) struct Arguments {
    /// An .ats, .ba, .hoa or .mata file
    first: PathBuf,
    /// Another, in any of these formats
    second: PathBuf,
    /// What to decide
    #[arg(long, value_enum, default_value_t = Goal::Equivalence, ignore_case = true)]
    goal: Goal,
    /// Which words count [default: finite if each file is in AutomataScript or Mata's format, and otherwise infinite]
    #[arg(long, value_enum, ignore_case = true)]
    words: Option<Words>,
    /// The automaton of the first file, if it has several
    #[arg(long = "first", value_name = "NAME")]
    first_name: Option<String>,
    /// The automaton of the second file, if it has several
    #[arg(long = "second", value_name = "NAME")]
    second_name: Option<String>,
    #[command(flatten)]
    bounds: Bounds,
}

#[derive(Clone, Copy, ValueEnum)]
enum Goal {
    /// Both accept the same words
    Equivalence,
    /// The second accepts every word of the first
    Inclusion,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Words {
    /// Those that end in a final state
    Finite,
    /// Those that visit final states for ever, as in a Büchi automaton
    #[value(alias = "buchi")]
    Infinite,
}

pub(crate) fn run(arguments: &Arguments) -> Status {
    let mut out = Stdout::default();
    match answer(arguments) {
        Ok(text) => out.conclude(&text),
        Err(error) => out.fail(&error),
    }
}

fn answer(arguments: &Arguments) -> Result<String> {
    let context = &arguments.bounds.context();
    let files =
        [AutomataFile::read(&arguments.first, context)?, AutomataFile::read(&arguments.second, context)?];
    let words = words(arguments.words, &files)?;
    let (first, first_name) = choose(&files[0], arguments.first_name.as_deref(), "--first")?;
    let (second, second_name) = choose(&files[1], arguments.second_name.as_deref(), "--second")?;
    let witness = witness(&unite_alphabets(first, second, context)?, arguments.goal, words, context)?;
    let word = if words == Words::Finite { "finite word" } else { "infinite word" };
    Ok(match (witness, arguments.goal) {
        (None, Goal::Equivalence) => {
            format!("YES\n{first_name} and {second_name} accept the same {word}s.\n")
        }
        (None, Goal::Inclusion) => format!("YES\n{second_name} accepts every {word} of {first_name}.\n"),
        (Some((side, text)), _) => {
            let [yes, no] =
                if side == Side::Left { [first_name, second_name] } else { [second_name, first_name] };
            format!("NO\n{yes} accepts this {word}, and {no} does not:\n{text}\n")
        }
    })
}

fn words(asked: Option<Words>, files: &[AutomataFile; 2]) -> Result<Words> {
    match (asked, files.iter().find(|file| file.format == Format::Hoa)) {
        (Some(Words::Finite), Some(file)) => {
            Err(misuse(format!("{} is in HOA, which has no finite words", file.name)))
        }
        (Some(words), _) => Ok(words),
        (None, _) if files.iter().all(|file| matches!(file.format, Format::Ats | Format::Mata)) => {
            Ok(Words::Finite)
        }
        (None, _) => Ok(Words::Infinite),
    }
}

/// An automaton, and what the answer calls it.
fn choose<'a>(file: &'a AutomataFile, wanted: Option<&str>, flag: &str) -> Result<(&'a Automaton, String)> {
    let (name, automaton) = file.one(wanted, flag)?;
    let file_name = visible::line(&file.name);
    Ok((automaton, if wanted.is_some() { format!("{name} in {file_name}") } else { file_name.into_owned() }))
}

/// A word that settles the goal as false, and which automaton accepts it.
fn witness(
    automata: &[Automaton; 2],
    goal: Goal,
    words: Words,
    context: &Context,
) -> Result<Option<(Side, String)>> {
    // Words with pending returns count. Where no transition reads one, the search need not know of them.
    let mut returns = automata.iter().flat_map(|automaton| automaton.transitions(Kind::Return));
    let semantics =
        if returns.any(|it| it.top.state().is_none()) { Semantics::Open } else { Semantics::PendingCalls };
    let ([first, second], mut text) = (automata.each_ref().map(Automaton::provider), Vec::new());
    let side = match words {
        Words::Finite => {
            let found = match goal {
                Goal::Inclusion => {
                    first.inclusion_counterexample(&second, semantics, context)?.map(|run| (Side::Left, run))
                }
                Goal::Equivalence => {
                    first.distinction(&second, semantics, context)?.map(|it| (it.side, it.run))
                }
            };
            found.map(|(side, run)| ats::write_run(&run, &mut text, context).map(|()| side))
        }
        Words::Infinite => {
            let found = match goal {
                Goal::Inclusion => first
                    .buchi_inclusion_counterexample(&second, semantics, context)?
                    .map(|lasso| (Side::Left, lasso)),
                Goal::Equivalence => {
                    first.buchi_distinction(&second, semantics, context)?.map(|it| (it.side, it.lasso))
                }
            };
            found.map(|(side, lasso)| ats::write_lasso(&lasso, &mut text, context).map(|()| side))
        }
    };
    Ok(side.transpose()?.map(|side| (side, String::from_utf8_lossy(&text).into_owned())))
}
