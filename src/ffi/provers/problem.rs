//! Problems: reading, writing and deciding them.

use std::path::Path;

use bytemuck::CheckedBitPattern;

use super::options::nestrel_options;
use super::outcome::nestrel_outcome;
use super::rewriting::{nestrel_redexes, to_strategy};
use crate::certificate::Subject;
use crate::ffi::prelude::*;
use crate::format::rewriting::{self, Format};
use crate::format::{constrained, prolog};
use crate::proof::Options;
use crate::{lctrs, trs};

/// The format of a problem's text.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
#[allow(dead_code, reason = "C makes the values")]
pub enum nestrel_format {
    /// WST text for terms, `.trs`.
    Trs = 0,
    /// WST text for strings, `.srs`.
    Srs = 1,
    /// S-expressions, `.ari`.
    Ari = 2,
    /// XML, `.xml`.
    Xtc = 3,
    /// WST text with probabilities, `.ptrs`.
    Ptrs = 4,
    /// The text of the tool Ctrl for constrained systems, `.ctrs`.
    Ctrs = 5,
    /// Integer term rewrite systems, `.itrs`. This and the later ones are only read.
    Itrs = 6,
    /// The transition systems of the tool KoAT, `.koat`.
    Koat = 7,
    /// Transition systems in SMT-LIB, `.smt2`.
    Smt2 = 8,
    /// The first-order text of the tool Cora, `.lctrs`.
    Lctrs = 9,
}

/// What is asked of a problem.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
pub enum nestrel_goal {
    /// No rewrite sequence is infinite, whatever its probability.
    Termination = 0,
    /// Rewriting ends with probability 1.
    Ast = 1,
    /// Each start term has a bound on the expected number of steps.
    Sast = 2,
    /// The expected number of steps is finite.
    Past = 3,
    /// This and the next two are for constrained systems. Both sides of each equation have one and the same result.
    Equivalence = 4,
    /// Any two reducts of a term have a common one.
    Confluence = 5,
    /// Some rule applies to each defined symbol, on any values.
    Completeness = 6,
}

/// A question for a prover. It never changes, and threads may share it.
pub struct nestrel_problem;

impl Handle for nestrel_problem {
    type Value = Subject;
    const NAME: &str = "problem";
}

/// Makes the problem that `source` states. `file` only appears in errors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_problem_parse(
    source: *const c_char,
    source_length: usize,
    file: *const c_char,
    file_length: usize,
    format: MaybeUninit<nestrel_format>,
    context: *const nestrel_context,
    out_problem: *mut *mut nestrel_problem,
) -> nestrel_status {
    deliver_handle(out_problem, || {
        let (source, file) = (bytes(source, source_length)?, text(file, file_length)?);
        let context = &*read(context)?;
        let with_constraints =
            |format| constrained::read_problem(source, file, format, context).map(Subject::Constrained);
        Ok(match choice(format)? {
            nestrel_format::Ari => Subject::read_ari(source, file, context)?,
            nestrel_format::Ctrs => with_constraints(constrained::Format::Ctrs)?,
            nestrel_format::Itrs => with_constraints(constrained::Format::Itrs)?,
            nestrel_format::Koat => with_constraints(constrained::Format::Koat)?,
            nestrel_format::Smt2 => with_constraints(constrained::Format::Smt2)?,
            nestrel_format::Lctrs => with_constraints(constrained::Format::Lctrs)?,
            format @ (nestrel_format::Trs
            | nestrel_format::Srs
            | nestrel_format::Xtc
            | nestrel_format::Ptrs) => {
                Subject::Rewriting(rewriting::read_problem(source, file, to_format(format)?, context)?)
            }
        })
    })
}

/// Makes the problem of a logic program. `query` is a moding such as `append(i,i,o)`. If it is empty, `source` must
/// have a line `%query: append(i,i,o).` `file` only appears in errors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_problem_parse_prolog(
    source: *const c_char,
    source_length: usize,
    file: *const c_char,
    file_length: usize,
    query: *const c_char,
    query_length: usize,
    context: *const nestrel_context,
    out_problem: *mut *mut nestrel_problem,
) -> nestrel_status {
    deliver_handle(out_problem, || {
        let (source, file) = (bytes(source, source_length)?, text(file, file_length)?);
        let query = Some(text(query, query_length)?).filter(|query| !query.is_empty());
        Ok(Subject::Logic(prolog::read_problem(source, file, query, &*read(context)?)?))
    })
}

/// Makes the problem of a file, whose extension tells its format.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_problem_load(
    file: *const c_char,
    length: usize,
    context: *const nestrel_context,
    out_problem: *mut *mut nestrel_problem,
) -> nestrel_status {
    deliver_handle(out_problem, || Ok(Subject::load(Path::new(text(file, length)?), &*read(context)?)?))
}

/// Frees a problem.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_problem_free(problem: *mut nestrel_problem) {
    free(problem);
}

/// Makes the same problem under another strategy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_problem_with_strategy(
    problem: *const nestrel_problem,
    redexes: MaybeUninit<nestrel_redexes>,
    out_problem: *mut *mut nestrel_problem,
) -> nestrel_status {
    deliver_handle(out_problem, || {
        let mut subject = Subject::clone(&*hold(problem)?);
        match (&mut subject, to_strategy(redexes)?) {
            (Subject::Rewriting(system), strategy) => system.set_strategy(strategy),
            (Subject::Constrained(system), trs::Strategy::Full) if !system.0.is_innermost => {}
            (Subject::Constrained(system), trs::Strategy::Innermost) if system.0.is_innermost => {}
            _ => return Err(misfit("strategy")),
        }
        Ok(subject)
    })
}

/// Makes the same problem with another goal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_problem_with_goal(
    problem: *const nestrel_problem,
    goal: MaybeUninit<nestrel_goal>,
    out_problem: *mut *mut nestrel_problem,
) -> nestrel_status {
    deliver_handle(out_problem, || {
        let mut subject = Subject::clone(&*hold(problem)?);
        match (&mut subject, choice(goal)?) {
            (Subject::Rewriting(system), nestrel_goal::Termination) => {
                system.set_property(trs::Property::Termination)
            }
            (Subject::Rewriting(system), nestrel_goal::Ast) => system.set_property(trs::Property::Ast),
            (Subject::Rewriting(system), nestrel_goal::Sast) => system.set_property(trs::Property::Sast),
            (Subject::Rewriting(system), nestrel_goal::Past) => system.set_property(trs::Property::Past),
            (Subject::Constrained(system), nestrel_goal::Termination) => {
                system.set_property(lctrs::Property::Termination)?
            }
            (Subject::Constrained(system), nestrel_goal::Equivalence) => {
                system.set_property(lctrs::Property::Equivalence)?
            }
            (Subject::Constrained(system), nestrel_goal::Confluence) => {
                system.set_property(lctrs::Property::Confluence)?
            }
            (Subject::Constrained(system), nestrel_goal::Completeness) => {
                system.set_property(lctrs::Property::Completeness)?
            }
            (Subject::Logic(_), nestrel_goal::Termination) => {}
            (Subject::Functions(_), nestrel_goal::Equivalence) => {}
            _ => return Err(misfit("goal")),
        }
        Ok(subject)
    })
}

/// Whether two problems ask the same. The names of variables do not count, nor, without constraints, the order of rules.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_problem_is_same(
    problem: *const nestrel_problem,
    other: *const nestrel_problem,
    out_same: *mut bool,
) -> nestrel_status {
    deliver(out_same, || Ok(hold(problem)?.difference(&*hold(other)?).is_none()))
}

/// Writes the problem so that it reads back as the same question, or nothing if the format cannot state it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_problem_write(
    problem: *const nestrel_problem,
    format: MaybeUninit<nestrel_format>,
    context: *const nestrel_context,
    write: nestrel_write_callback,
    data: *mut c_void,
) -> nestrel_status {
    boundary(|| {
        let (problem, format, context) = (hold(problem)?, choice(format)?, read(context)?);
        Sink::lend(write, data, |out| {
            Ok(match (&*problem, format) {
                (Subject::Rewriting(system), format) => {
                    rewriting::write_problem(system, to_format(format)?, out, &context)
                }
                (Subject::Constrained(system), nestrel_format::Ari) => {
                    constrained::write_problem(system, constrained::Format::Ari, out, &context)
                }
                (Subject::Constrained(system), nestrel_format::Ctrs) => {
                    constrained::write_problem(system, constrained::Format::Ctrs, out, &context)
                }
                _ => return Err(misfit("format")),
            }?)
        })
    })
}

/// Decides the problem, and makes the outcome. `options` may be NULL. When the context's deadline passes the
/// verdict is MAYBE, but cancellation is a status. The context's limits concern only automata.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_problem_prove(
    problem: *const nestrel_problem,
    options: *const nestrel_options,
    context: *const nestrel_context,
    out_outcome: *mut *mut nestrel_outcome,
) -> nestrel_status {
    deliver_handle(out_outcome, || {
        let options = if options.is_null() { Options::default() } else { read(options)?.clone() };
        Ok(hold(problem)?.prove(&options, &*read(context)?)?)
    })
}

pub(super) fn misfit(what: &str) -> Failure {
    Failure::new(nestrel_status::InvalidArgument, format!("this {what} is for another kind of problem"))
}

fn to_format(format: nestrel_format) -> Fallible<Format> {
    Ok(match format {
        nestrel_format::Ctrs
        | nestrel_format::Itrs
        | nestrel_format::Koat
        | nestrel_format::Smt2
        | nestrel_format::Lctrs => return Err(misfit("format")),
        nestrel_format::Trs => Format::Trs,
        nestrel_format::Srs => Format::Srs,
        nestrel_format::Ari => Format::Ari,
        nestrel_format::Xtc => Format::Xtc,
        nestrel_format::Ptrs => Format::Ptrs,
    })
}
