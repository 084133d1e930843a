//! `nestrel prove`: decides one problem with its proof, or many with a table.

mod batch;
pub(crate) mod job;
mod pool;
mod report;

use std::path::PathBuf;

use clap::Args;

use crate::console::{Status, Stdout};
use crate::output::Inputs;
use crate::problem::Question;
use crate::search::Search;

const JOBS: &str = "The threads that search one problem [default: 1], or the problems that are decided at once \
                    [default: one for each core]";

#[derive(Args)]
#[command(mut_arg("jobs", |jobs| jobs.help(JOBS)))]
pub(crate) struct Arguments {
    /// A .trs, .srs, .ptrs, .ctrs, .lctrs, .itrs, .koat, .smt2, .ari, .xml or .pl file, or - with --format. Several, or a folder of them, give a table
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    records: Records,
    #[command(flatten)]
    question: Question,
}

#[derive(Args)]
#[command(next_help_heading = "Many problems, each with its own timeout and work limit")]
struct Records {
    /// Save the table as .csv or .json; may be repeated
    #[arg(long, value_name = "FILE")]
    report: Vec<PathBuf>,
    /// Save the certificate of each YES or NO as FOLDER/PROBLEM.json
    #[arg(long, value_name = "FOLDER", value_hint = clap::ValueHint::DirPath)]
    certificates: Option<PathBuf>,
}

impl Records {
    fn are_kept(&self) -> bool {
        !self.report.is_empty() || self.certificates.is_some()
    }
}

pub(crate) fn run(arguments: &Arguments) -> Status {
    match &arguments.paths[..] {
        [file] if !file.is_dir() && !arguments.records.are_kept() => {
            arguments.search.run(Inputs::from_iter([file]), |context| arguments.question.read(file, context))
        }
        _ => {
            let mut out = Stdout::default();
            batch::run(arguments, &mut out).unwrap_or_else(|error| out.fail(&error))
        }
    }
}
