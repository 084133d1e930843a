//! Which reader and which prover a problem needs.

use std::path::Path;

use nestrel_base::text::{Source, read_bounded};
use nestrel_base::{Context, Error, ErrorKind, Result};

use crate::certificate::Subject;
use crate::format::rewriting::MAX_FILE_BYTES;
use crate::format::{constrained, prolog, rewriting};
use crate::proof::{Options, Outcome};
use crate::trs;

impl Subject {
    /// Reads the problem of a file, whose extension tells its format.
    pub fn load(path: &Path, context: &Context) -> Result<Self> {
        Self::read_as(&read_bounded(path, MAX_FILE_BYTES)?, &path.to_string_lossy(), path, context)
    }

    /// Reads a problem in the format that the extension of `path` tells. `name` stands in the places of errors.
    #[doc(hidden)]
    pub fn read_as(bytes: &[u8], name: &str, path: &Path, context: &Context) -> Result<Self> {
        match constrained::Format::of_path(path) {
            Some(constrained::Format::Ari) => Self::read_ari(bytes, name, context),
            Some(format) => constrained::read_problem(bytes, name, format, context).map(Self::Constrained),
            None if prolog::is_program(path) => {
                prolog::read_problem(bytes, name, None, context).map(Self::Logic)
            }
            None => read_rewriting(bytes, name, path, context).map(Self::Rewriting),
        }
    }

    /// Reads ARI text of any format.
    pub(crate) fn read_ari(bytes: &[u8], name: &str, context: &Context) -> Result<Self> {
        match nestrel_constrained::format::is_constrained(Source::new(bytes, name)?) {
            true => constrained::read_problem(bytes, name, constrained::Format::Ari, context)
                .map(Self::Constrained),
            false => {
                rewriting::read_problem(bytes, name, rewriting::Format::Ari, context).map(Self::Rewriting)
            }
        }
    }

    /// What in the problem's file is valid but may not be meant. Each warning has its place.
    pub fn warnings(&self) -> &[crate::Error] {
        match self {
            Self::Rewriting(problem) => problem.warnings(),
            Self::Constrained(_) | Self::Logic(_) | Self::Functions(_) => &[],
        }
    }

    /// Proves or disproves what the problem asks.
    pub fn prove(&self, options: &Options, context: &Context) -> Result<Outcome> {
        match self {
            Self::Rewriting(problem) => problem.prove(options, context),
            Self::Constrained(problem) => problem.prove(options, context),
            Self::Logic(problem) => problem.prove(options, context),
            Self::Functions(problem) => problem.prove(options, context),
        }
    }

    /// Names a part in which the two ask different questions, such as `"the rules"`.
    pub fn difference(&self, other: &Self) -> Option<&'static str> {
        match (self, other) {
            (Self::Rewriting(problem), Self::Rewriting(other)) => problem.difference(other),
            (Self::Constrained(problem), Self::Constrained(other)) => problem.difference(other),
            (Self::Logic(problem), Self::Logic(other)) => problem.difference(other),
            (Self::Functions(problem), Self::Functions(other)) => problem.difference(other),
            _ => Some("the kind of question"),
        }
    }
}

/// Reads a rewrite system in the format that the extension of `path` tells.
fn read_rewriting(bytes: &[u8], name: &str, path: &Path, context: &Context) -> Result<trs::Problem> {
    let format = rewriting::Format::of_path(path).ok_or_else(|| {
        let message = format!(
            "the name of {name} must end in .trs, .srs, .ptrs, .ctrs, .lctrs, .itrs, .koat, .smt2, .ari, .xml or .pl, which tells its format"
        );
        Error::new(ErrorKind::InvalidArgument, message)
    })?;
    rewriting::read_problem(bytes, name, format, context)
}
