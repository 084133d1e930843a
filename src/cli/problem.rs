//! Reading the files of the provers' commands.

use std::path::Path;

use clap::{Args, ValueEnum};
use nestrel::certificate::Subject;
use nestrel::format::{constrained, prolog, rewriting};
use nestrel::{Context, Error, ErrorKind, Result, lctrs, trs};
use serde::{Deserialize, Serialize};

use crate::console::diagnose;
use crate::functions::is_c_file;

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
}

#[derive(Clone, Copy, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Goal {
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
enum Strategy {
    Full,
    Innermost,
    Outermost,
}

pub(crate) fn is_problem_file(path: &Path) -> bool {
    rewriting::Format::of_path(path).is_some()
        || constrained::Format::of_path(path).is_some()
        || prolog::is_program(path)
}

pub(crate) fn misuse(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidArgument, message)
}

impl Question {
    pub(crate) fn of_query(query: Option<String>) -> Self {
        Self { query, ..Self::default() }
    }

    pub(crate) fn is_given(&self) -> bool {
        self.goal.is_some() || self.strategy.is_some() || self.query.is_some()
    }

    pub(crate) fn read(&self, path: &Path, context: &Context) -> Result<Subject> {
        let name = path.display();
        if prolog::is_program(path) {
            if self.strategy.is_some() || !matches!(self.goal, None | Some(Goal::Termination)) {
                return Err(misuse(format!(
                    "{name} is a logic program, whose --goal is termination and which takes no --strategy"
                )));
            }
            return prolog::load_problem(path, self.query.as_deref(), context).map(Subject::Logic);
        }
        if is_c_file(path) {
            return Err(misuse(format!(
                "{name} is a C file, which `equiv` compares and `convert` translates"
            )));
        }
        if self.query.is_some() {
            return Err(misuse(format!("{name} is a rewrite system, which takes no --query")));
        }
        let mut subject = Subject::load(path, context)?;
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
