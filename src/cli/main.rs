//! The `nestrel` program.

mod answer;
mod ats;
mod automata;
mod bounds;
mod check;
mod compare;
mod completions;
mod console;
mod convert;
mod difftest;
mod equiv;
mod excerpt;
mod functions;
mod grade;
mod inputs;
mod machine;
mod output;
mod problem;
mod progress;
mod prove;
mod runme;
mod search;
mod signals;
mod solver;

use std::borrow::Cow;
use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use console::{Status, Stdout, fail};
use nestrel_proof::render::visible;

/// Nested-word automata, and provers of termination and equivalence, for software verifiers.
#[derive(Parser)]
#[command(version, after_help = EXIT_CODES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXIT_CODES: &str = "Exit codes: 0 done, 1 an assertion failed or a certificate was rejected, \
     2 bad input or usage, 3 a bound, the timeout, an interruption or an inconclusive check.";

#[derive(Subcommand)]
enum Command {
    /// Run AutomataScript files
    Ats(ats::Arguments),
    /// Decide equivalence or inclusion for the automata of two files
    Compare(compare::Arguments),
    /// Prove or disprove termination, equivalence or another property of rewrite systems or logic programs
    Prove(prove::Arguments),
    /// Prove two C functions equivalent, or find an input on which they differ
    Equiv(equiv::Arguments),
    /// Compare a class of C submissions with a reference solution
    Grade(grade::Arguments),
    /// Replay a certificate
    Check(check::Arguments),
    /// Answer as an entry of the Termination Competition
    Solver(solver::Arguments),
    /// Prove within a CPU time, by the competition's rules of 2006
    Runme(runme::Arguments),
    /// Write a rewrite system, a C function, or the automata of a file, in another format
    Convert(convert::Arguments),
    /// Have Ultimate, or another interpreter, judge Nestrel's answers on random automata
    Difftest(difftest::Arguments),
    /// Print the script with which a shell completes commands and flags
    Completions(completions::Arguments),
}

fn main() -> ExitCode {
    nestrel_z3::run_if_asked();
    nestrel_proof::solver::z3::use_own_program();
    let words: Vec<_> = std::env::args_os().collect();
    // Clap would offer even a hidden command as a completion.
    if let [_, flag, file] = &words[..]
        && flag == prove::job::FLAG
    {
        prove::job::run(file.as_ref());
    }
    let status = match (signals::survive_size_limit(), Arguments::try_parse_from(&words)) {
        (Err(error), _) => fail(&error),
        (_, Err(usage)) => Stdout::default().explain(&harmless(&usage, &words)),
        (_, Ok(arguments)) => run(arguments.command),
    };
    ExitCode::from(status as u8)
}

/// Clap quotes the words among its own colour codes, where the two cannot be told apart. So the message that is shown
/// is the one for the same words with their control characters spelt out.
fn harmless(usage: &clap::Error, words: &[OsString]) -> clap::Error {
    let spell_out = |word: &OsString| match visible::line(&word.to_string_lossy()) {
        Cow::Borrowed(_) => word.clone(),
        Cow::Owned(shown) => shown.into(),
    };
    let again = Arguments::try_parse_from(words.iter().map(spell_out)).err();
    again.filter(|again| again.kind() == usage.kind()).unwrap_or_else(|| clap::Error::new(usage.kind()))
}

fn run(command: Command) -> Status {
    match command {
        Command::Ats(arguments) => ats::run(&arguments),
        Command::Compare(arguments) => compare::run(&arguments),
        Command::Prove(arguments) => prove::run(&arguments),
        Command::Equiv(arguments) => equiv::run(&arguments),
        Command::Grade(arguments) => grade::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Solver(arguments) => solver::run(&arguments),
        Command::Runme(arguments) => runme::run(&arguments),
        Command::Convert(arguments) => convert::run(&arguments),
        Command::Difftest(arguments) => difftest::run(&arguments),
        Command::Completions(arguments) => completions::run(&arguments, Arguments::command()),
    }
}
