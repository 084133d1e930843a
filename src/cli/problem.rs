//! Reading the files of the provers' commands.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use nestrel::certificate::Subject;
use nestrel::format::{constrained, prolog, rewriting};
use nestrel::{Context, Error, ErrorKind, Result, lctrs, trs};
use nestrel_base::text::{check_length, read_bounded};
use serde::{Deserialize, Serialize};

use crate::console::diagnose;
use crate::functions::is_c_file;
use crate::inputs::cannot_read;

/// The flags that override what a file asks.
#[derive(Args, Clone, Default, Serialize, Deserialize)]
#[command(next_help_heading = "The question, in place of the file's")]
pub(crate) struct Question {
    /// The property to decide
    #[arg(long, ignore_case = true)]
    goal: Option<Goal>,
    /// Which redexes may be contracted
    #[arg(long, ignore_case = true)]
    strategy: Option<Strategy>,
    /// For a logic program: a predicate with i for each ground argument and o for each other, such as 'p(i,o)'
    #[arg(long)]
    query: Option<String>,
    /// Read the problem as if its name had this extension, such as ari or trs. With it, - is standard input
    #[arg(long, value_name = "NAME", value_parser = format)]
    #[serde(rename = "problem_format", default, skip_serializing_if = "Option::is_none")]
    format: Option<String>,
}

#[derive(Clone, Copy, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Goal {
    Termination,
    Ast,
    Sast,
    Past,
    Confluence,
    Equivalence,
    Completeness,
}

#[derive(Clone, Copy, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Strategy {
    Full,
    Innermost,
    Outermost,
}

pub(crate) fn is_problem_file(path: &Path) -> bool {
    rewriting::Format::of_path(path).is_some()
        || constrained::Format::of_path(path).is_some()
        || prolog::is_program(path)
}

pub(crate) fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The name of some file of this format.
fn named_as(format: &str) -> PathBuf {
    format!("problem.{format}").into()
}

fn format(name: &str) -> Result<String, &'static str> {
    let is_known = name.bytes().all(|byte| byte.is_ascii_alphanumeric()) && is_problem_file(&named_as(name));
    is_known
        .then(|| name.into())
        .ok_or("expected the extension of a problem's file without its dot, such as ari or trs")
}

fn read_standard_input(name: &str) -> Result<Vec<u8>> {
    let (mut bytes, most) = (Vec::new(), rewriting::MAX_FILE_BYTES as u64 + 1);
    io::stdin().take(most).read_to_end(&mut bytes).map_err(|cause| cannot_read(name.as_ref(), &cause))?;
    check_length(&bytes, name, rewriting::MAX_FILE_BYTES).map(|()| bytes)
}

pub(crate) fn misuse(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidArgument, message)
}

impl Question {
    pub(crate) fn of_query(query: Option<String>) -> Self {
        Self { query, ..Self::default() }
    }

    pub(crate) fn new(goal: Goal, strategy: Option<Strategy>, format: Option<&str>) -> Self {
        Self { goal: Some(goal), strategy, query: None, format: format.map(Into::into) }
    }

    pub(crate) fn is_given(&self) -> bool {
        self.goal.is_some() || self.strategy.is_some() || self.query.is_some() || self.format.is_some()
    }

    pub(crate) fn read(&self, path: &Path, context: &Context) -> Result<Subject> {
        let is_piped = is_standard_input(path);
        if is_piped && self.format.is_none() {
            return Err(misuse("standard input has no extension to tell its format, so give --format"));
        }
        let name = if is_piped { "<stdin>".into() } else { path.to_string_lossy() };
        let bytes = || {
            if is_piped { read_standard_input(&name) } else { read_bounded(path, rewriting::MAX_FILE_BYTES) }
        };
        let path = &self.format.as_deref().map_or_else(|| path.into(), named_as);
        if prolog::is_program(path) {
            if self.strategy.is_some() || !matches!(self.goal, None | Some(Goal::Termination)) {
                return Err(misuse(format!(
                    "{name} is a logic program, whose --goal is termination and which takes no --strategy"
                )));
            }
            return prolog::read_problem(&bytes()?, &name, self.query.as_deref(), context)
                .map(Subject::Logic);
        }
        if is_c_file(path) {
            return Err(misuse(format!(
                "{name} is a C file, which `equiv` compares and `convert` translates"
            )));
        }
        if self.query.is_some() {
            return Err(misuse(format!("{name} is a rewrite system, which takes no --query")));
        }
        let mut subject = Subject::read_as(&bytes()?, &name, path, context)?;
        subject.warnings().iter().for_each(|warning| diagnose("warning", warning));
        let refusal = match &mut subject {
            Subject::Rewriting(problem) => self.ask_of_rewriting(problem),
            Subject::Constrained(problem) => self.ask_of_constrained(problem)?,
            _ => None,
        };
        refusal.map_or(Ok(subject), |refusal| Err(misuse(format!("{name} is {refusal}"))))
    }

    /// Tells why not, if the flags do not suit the problem.
    fn ask_of_rewriting(&self, problem: &mut trs::Problem) -> Option<&'static str> {
        match self.goal {
            Some(Goal::Termination) => problem.set_property(trs::Property::Termination),
            Some(Goal::Ast) => problem.set_property(trs::Property::Ast),
            Some(Goal::Sast) => problem.set_property(trs::Property::Sast),
            Some(Goal::Past) => problem.set_property(trs::Property::Past),
            Some(_) => return Some("a rewrite system, whose --goal is termination, ast, sast or past"),
            None => {}
        }
        match self.strategy? {
            Strategy::Full => problem.set_strategy(trs::Strategy::Full),
            Strategy::Innermost => problem.set_strategy(trs::Strategy::Innermost),
            Strategy::Outermost => problem.set_strategy(trs::Strategy::Outermost),
        }
        None
    }

    fn ask_of_constrained(&self, problem: &mut lctrs::Problem) -> Result<Option<&'static str>> {
        match self.goal {
            Some(Goal::Termination) => problem.set_property(lctrs::Property::Termination)?,
            Some(Goal::Equivalence) => problem.set_property(lctrs::Property::Equivalence)?,
            Some(Goal::Confluence) => problem.set_property(lctrs::Property::Confluence)?,
            Some(Goal::Completeness) => problem.set_property(lctrs::Property::Completeness)?,
            Some(_) => {
                return Ok(Some(
                    "a constrained system, whose --goal is equivalence, termination, confluence or completeness",
                ));
            }
            None => {}
        }
        Ok(match (self.strategy, problem.0.is_innermost) {
            (None, _) | (Some(Strategy::Full), false) | (Some(Strategy::Innermost), true) => None,
            (_, false) => Some("a constrained system, whose --strategy is full"),
            (_, true) => Some("an integer rewrite system, whose --strategy is innermost"),
        })
    }
}
