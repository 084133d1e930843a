//! The moding that is asked about.

use std::collections::BTreeSet;
use std::ops::Range;

use nestrel_base::text::Source;
use nestrel_base::{Context, Error, ErrorKind, Result};
use nestrel_proof::term::Signature;

use super::parser::Parser;
use super::program::shape;
use super::scanner::Token;
use crate::logic::{Clause, Query};

const LISTED_PREDICATES: usize = 50;

/// The spelling of a predicate, and for each argument whether it is an input.
type Moding = (String, Vec<bool>);

/// The caller's query, or else that of the comments.
pub(super) fn choose(
    source: Source,
    given: Option<&str>,
    comments: &[(Range<usize>, bool)],
    signature: &Signature,
    clauses: &[Clause],
    context: &Context,
) -> Result<Query> {
    let defined: BTreeSet<_> = clauses.iter().filter_map(|clause| clause.head.symbol()).collect();
    let choices = || {
        let listed = defined.iter().take(LISTED_PREDICATES);
        let names: Vec<_> = listed
            .map(|&predicate| format!("{}/{}", signature.name(predicate), signature.arity(predicate)))
            .collect();
        match defined.len() - names.len() {
            _ if names.is_empty() => "the program defines no predicate".into(),
            0 => format!("the program defines {}", names.join(", ")),
            more => format!("the program defines {} and {more} more", names.join(", ")),
        }
    };
    let (moding, place) = match given {
        Some(text) => (moding(Source::new(text.as_bytes(), "the query")?, 0, context)?, None),
        None => stated(source, comments, context)?.map(|(moding, place)| (moding, Some(place))).ok_or_else(
            || {
                let advice = "give one such as p(i,o), or add a line `%query: p(i,o).`";
                source.error(0, format!("there is no query: {advice}; {}", choices()))
            },
        )?,
    };
    let (name, inputs) = moding;
    match defined
        .iter()
        .find(|&&candidate| signature.name(candidate) == name && signature.arity(candidate) == inputs.len())
    {
        Some(&predicate) => Ok(Query { predicate, inputs }),
        None => {
            let message =
                format!("the query is about {name}/{}, which has no clauses; {}", inputs.len(), choices());
            Err(match place {
                Some(offset) => source.error(offset, message),
                None => Error::new(ErrorKind::InvalidArgument, message),
            })
        }
    }
}

/// The query that the comments state. One such as `% Query: ...` may be prose, so beside a `%query:` it counts only
/// if it is a moding with arguments.
fn stated(
    source: Source,
    comments: &[(Range<usize>, bool)],
    context: &Context,
) -> Result<Option<(Moding, usize)>> {
    let (has_exact, mut found) = (comments.iter().any(|(_, is_exact)| *is_exact), None);
    for (range, is_exact) in comments {
        let mut line = source;
        line.bytes = &source.bytes[..range.end];
        let stated = moding(line, range.start, context);
        context.check()?;
        if has_exact && !is_exact && !stated.as_ref().is_ok_and(|(_, inputs)| !inputs.is_empty()) {
            continue;
        }
        let stated = stated?;
        if found.get_or_insert_with(|| (stated.clone(), range.start)).0 != stated {
            return Err(source.error(range.start, "this query differs from an earlier one; keep one of them"));
        }
    }
    Ok(found)
}

fn moding(source: Source, offset: usize, context: &Context) -> Result<Moding> {
    let mut parser = Parser::new(source, offset, context)?;
    let (start, query) = (parser.start, parser.sentence()?);
    if parser.token == Token::Stop {
        parser.advance()?;
    }
    if parser.token != Token::End {
        return Err(parser.expected("the end of a query such as p(i,o)"));
    }
    let (name, arguments) = shape(&parser.signature, &query);
    let inputs = arguments.iter().map(|argument| match shape(&parser.signature, argument) {
        ("i" | "g" | "b", []) => Some(true),
        ("o" | "f" | "a", []) => Some(false),
        _ => None,
    });
    let inputs = inputs.collect::<Option<_>>().filter(|_| !name.is_empty());
    let advice =
        "a query is a predicate with i for each ground argument and o for each other one, such as p(i,o)";
    Ok((name.into(), inputs.ok_or_else(|| source.error(start, advice))?))
}
