//! The files of logically constrained rewrite systems: Ctrl's and ARI, and those of other tools for integer programs.

mod ari;
mod ctrs;
mod infix;
mod write;

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

pub use ari::is_constrained;
pub(crate) use ari::read_term;
use nestrel_base::text::tokens::in_file;
use nestrel_base::text::{Sink, Source, check_length};
use nestrel_base::{Context, Error, ErrorKind, Result};
use nestrel_proof::MAX_FILE_BYTES;
use nestrel_proof::{on_deep_stack, on_deep_stack_in};
pub(crate) use write::explicit_zero;

use crate::system::Rule;
use crate::terms::{Expr, Notation, Op, Sort};
use crate::{Builder, Problem, Property};

/// A file format for constrained rewrite systems.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The infix text of the tool Ctrl, `.ctrs`.
    Ctrs,
    /// S-expressions, `.ari`.
    Ari,
    /// Integer term rewrite systems, `.itrs`, which ask for innermost termination. This and the later ones are only read.
    Itrs,
    /// The transition systems of the tool KoAT, `.koat`.
    Koat,
    /// Transition systems in SMT-LIB, `.smt2`.
    Smt2,
    /// The first-order text of the tool Cora, `.lctrs`.
    Lctrs,
}

impl Format {
    /// The format that a file's extension names, in either case. An `.ari` file may also hold a system without
    /// constraints.
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "ctrs" => Some(Self::Ctrs),
            "ari" => Some(Self::Ari),
            "itrs" => Some(Self::Itrs),
            "koat" => Some(Self::Koat),
            "smt2" => Some(Self::Smt2),
            "lctrs" => Some(Self::Lctrs),
            _ => None,
        }
    }
}

/// Reads a problem. `name` stands in the places of errors.
pub fn read_problem(bytes: &[u8], name: &str, format: Format, context: &Context) -> Result<Problem> {
    context.check()?;
    check_length(bytes, name, MAX_FILE_BYTES)?;
    let (source, mut builder) = (Source::new(bytes, name)?, Builder::new());
    let query = on_deep_stack_in(context, || match format {
        Format::Ctrs => ctrs::read(source, &mut builder, context),
        Format::Ari => ari::read(source, &mut builder, context).map(|()| None),
        Format::Itrs => infix::itrs::read(source, &mut builder, context).map(|()| None),
        Format::Koat => infix::koat::read(source, &mut builder, context).map(|()| None),
        Format::Smt2 => ari::transitions::read(source, &mut builder, context).map(|()| None),
        Format::Lctrs => infix::cora::read(source, &mut builder, context).map(|()| None),
    })?;
    let mut problem = builder.build_with(&|offset, error| in_file(source, offset, error), context)?;
    Arc::make_mut(&mut problem.0).is_innermost = format == Format::Itrs;
    query.map_or(Ok(()), |property| problem.set_property(property)).map(|()| problem)
}

/// Writes a problem, or nothing if the format cannot state it. ARI states no goal but by its equations.
///
/// A name that the format cannot hold is replaced by a like one.
pub fn write_problem(
    problem: &Problem,
    format: Format,
    out: &mut dyn Write,
    context: &Context,
) -> Result<()> {
    if !matches!(format, Format::Ctrs | Format::Ari) {
        return Err(Error::new(
            ErrorKind::InvalidArgument,
            "this format is only read; write Ctrl's text or ARI",
        ));
    }
    let implied = if problem.0.equations.is_empty() { Property::Termination } else { Property::Equivalence };
    if problem.property() != implied && (format == Format::Ari || !problem.0.equations.is_empty()) {
        let message = "the format cannot state this goal here; write the problem with its own, and name the goal when proving";
        return Err(Error::new(ErrorKind::InvalidArgument, message));
    }
    let notation = if format == Format::Ari { Notation::Prefix } else { Notation::Infix };
    // Ctrl's text cannot declare a variable, and a text can pass a limit that its problem keeps to.
    let refusal = |cause| Error::new(ErrorKind::InvalidArgument, format!("the format cannot state {cause}"));
    let data = &problem.0;
    if data.is_innermost && data.sees_strategy() {
        return Err(refusal("the innermost strategy, on which the answer may depend".into()));
    }
    if !data.respelled.is_empty()
        && (problem.property() == Property::Confluence || data.rules.iter().any(sees_spelling))
    {
        return Err(refusal(
            "an operator that was respelled on reading, on which the answer may depend".into(),
        ));
    }
    let mut parts = Expr::distinct_subterms(data.rules.iter().chain(&data.equations).flat_map(Rule::parts));
    if on_deep_stack(|| {
        Ok(parts
            .any(|part| matches!(part.op(), Some(Op::Float(..) | Op::Unknown(_) | Op::IntOr | Op::IntXor))))
    })? {
        return Err(refusal("floating point, an unknown function, `int_or` or `int_xor`".into()));
    }
    let text = on_deep_stack_in(context, || Ok(write::text(data, notation)))?;
    let text = text.ok_or_else(|| {
        refusal("a division that gives 0 for the divisor 0, by a call or in a pattern".into())
    })?;
    let copy =
        read_problem(text.as_bytes(), "the text", format, context).map_err(|error| match error.kind() {
            ErrorKind::Parse | ErrorKind::InputLimit => refusal(format!("this problem: {}", error.message())),
            _ => error,
        })?;
    if !theory_sorts(problem).eq(theory_sorts(&copy)) {
        return Err(refusal("the sort of a variable that nothing else determines".into()));
    }
    if problem.0.rules.iter().any(sees_spelling) && !spelling(problem).eq(spelling(&copy)) {
        return Err(refusal("how a sum or a product is spelled, which a left side here can tell".into()));
    }
    Sink::with(out, context, |sink| sink.put(&text))
}

/// Whether matching can tell `x + -1` from `x - 1`, which infix text writes alike.
fn sees_spelling(rule: &Rule) -> bool {
    rule.has_operator_on_left() || rule.counts_on_left().into_iter().any(|count| count > 1)
}

/// The operators and arities in the sides. Guards are never matched.
fn spelling(problem: &Problem) -> impl Iterator<Item = (Option<&'static str>, usize)> {
    let sides = problem.0.rules.iter().chain(&problem.0.equations).flat_map(|rule| [&rule.lhs, &rule.rhs]);
    sides.flat_map(Expr::subterms).map(|part| (part.op().map(Op::name), part.arguments().len()))
}

/// Of the variables of each rule and equation, in the order in which they first occur.
fn theory_sorts(problem: &Problem) -> impl Iterator<Item = Option<&Sort>> {
    let rules = problem.0.rules.iter().chain(&problem.0.equations);
    rules
        .flat_map(|rule| Expr::distinct_subterms(rule.parts()))
        .filter(|part| part.as_variable().is_some())
        .map(|part| Some(part.sort()).filter(|sort| sort.is_theory()))
}
