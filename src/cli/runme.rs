//! `nestrel runme`: the entry point of the Termination Competition, by its rules of 2006.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use nestrel::format::prolog;
use nestrel::proof::Options;
use nestrel::{Context, Result};

use crate::answer::{Delivery, Style};
use crate::bounds::{Memory, seconds};
use crate::console::{Status, Stdout};
use crate::problem::Question;
use crate::search::{Decision, deadlines, decide, leave_behind};

#[derive(Args)]
pub(crate) struct Arguments {
    /// A .trs, .srs, .ptrs, .ctrs, .lctrs, .itrs, .koat, .smt2, .ari, .xml or .pl file
    file: PathBuf,
    /// The CPU time within which the answer is printed
    #[arg(value_parser = seconds)]
    seconds: Duration,
    /// For a logic program; it means nothing for a rewrite system
    query: Option<String>,
}

pub(crate) fn run(arguments: &Arguments) -> Status {
    let mut out = Stdout::default();
    answer(arguments, &mut out).unwrap_or_else(|error| out.fail(&error))
}

/// One thread works at a time, so the process cannot spend more CPU time than the clock shows.
fn answer(arguments: &Arguments, out: &mut Stdout) -> Result<Status> {
    let [search_end, proof_end] = deadlines(arguments.seconds, 0.01);
    let is_asked = |query: &String| prolog::is_program(&arguments.file) && !query.trim().is_empty();
    let question = Question::of_query(arguments.query.clone().filter(is_asked));
    let read = |context: &Context| question.read(&arguments.file, context);
    let outcome = match decide(read, &Options::default(), search_end, Memory::default())? {
        Decision::Outcome(outcome) => outcome,
        Decision::Bare(answer) => return Ok(out.conclude(answer)),
    };
    let mut context = Context::new();
    context.set_deadline(proof_end);
    let given = Delivery::default().give(&outcome, Style::Plain, &context, out);
    leave_behind(outcome, &context);
    Ok(given)
}
