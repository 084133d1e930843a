//! Logic programs in the syntax of standard Prolog.
//!
//! A directive that may change the program is never skipped. The problem is still read, and its answer is MAYBE.

mod grammar;
mod library;
mod operators;
mod parser;
mod program;
mod query;
mod quoted;
mod scanner;

use std::path::Path;
use std::sync::Arc;

use nestrel_base::text::{Source, check_length, read_bounded};
use nestrel_base::{Context, Result};
use nestrel_proof::on_deep_stack_in;

use super::rewriting::MAX_FILE_BYTES;
use crate::logic::Problem;

/// Whether the file's name ends in `.pl`, in either case.
pub fn is_program(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pl"))
}

/// Reads the program of a file, as [`read_problem`] does.
pub fn load_problem(path: &Path, query: Option<&str>, context: &Context) -> Result<Problem> {
    read_problem(&read_bounded(path, MAX_FILE_BYTES)?, &path.to_string_lossy(), query, context)
}

/// Reads a program. `name` stands in the places of errors.
///
/// `query` is a moding such as `append(i,i,o)`. Without it, the text must have a line `%query: append(i,i,o).`
pub fn read_problem(bytes: &[u8], name: &str, query: Option<&str>, context: &Context) -> Result<Problem> {
    context.check()?;
    check_length(bytes, name, MAX_FILE_BYTES)?;
    let source = Source::new(bytes, name)?;
    on_deep_stack_in(context, || program::read(source, query, context)).map(|data| Problem(Arc::new(data)))
}
