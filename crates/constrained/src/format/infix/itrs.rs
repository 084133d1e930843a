//! Integer term rewrite systems, `.itrs`, which ask for innermost termination from every term.
//!
//! The files have no sorts. Innermost termination is the same question with the sorts that the rules fit. (Fuhs, Giesl,
//! Parting, Schneider-Kamp, Swiderski, Proving Termination by Dependency Pairs and Inductive Theorem Proving, 2011.)

use foldhash::HashSet;
use nestrel_base::text::Source;
use nestrel_base::text::tokens::{Kind, Token};
use nestrel_base::{Context, Result};

use super::{Dialect, File};
use crate::input::{Role, SortName};
use crate::{Builder, TermId};

pub(in crate::format) fn read(source: Source, builder: &mut Builder, context: &Context) -> Result<()> {
    let (mut file, mut rules, mut has_rules) =
        (File::new(source, Dialect::Itrs, builder, context), Vec::new(), false);
    while let Some(section) = file.section()? {
        match section.text {
            b"VAR" => file.declare_variables()?,
            b"RULES" => {
                has_rules = true;
                while !file.reader.eat(Kind::Close)? {
                    let (lhs, arrow, rhs) = (file.call()?, file.arrow()?, file.term()?);
                    rules.push((
                        [lhs, rhs],
                        file.reader.eat_mark(":|:")?.then(|| file.term()).transpose()?,
                        arrow,
                    ));
                }
            }
            _ => return Err(file.reader.unexpected(section, "`VAR` or `RULES`")),
        }
    }
    if !has_rules {
        return Err(source.error(0, "the file has no RULES section"));
    }
    let is_flat = is_flat(&rules, file.builder, context)?;
    for ([mut lhs, rhs], guard, arrow) in rules {
        if is_flat {
            lhs = file
                .build(arrow, |builder| builder.sorted(lhs, SortName::User("Result".into()), arrow.offset))?;
        }
        file.add_rule([lhs, rhs], guard, arrow)?;
    }
    file.declare_symbols(|_| None)
}

/// Whether each side is a call with no call in it. The calls can then have a sort that no argument has.
fn is_flat(
    rules: &[([TermId; 2], Option<TermId>, Token)],
    builder: &Builder,
    context: &Context,
) -> Result<bool> {
    let roots = rules.iter().map(|([lhs, _], ..)| Ok(&*builder.syntax(*lhs)?.name));
    let defined = roots.collect::<Result<HashSet<_>>>()?;
    let mut waiting = Vec::from_iter(rules.iter().flat_map(|(sides, ..)| sides.map(|side| (side, true))));
    let mut seen = HashSet::default();
    while let Some((term, is_root)) = waiting.pop() {
        let syntax = builder.syntax(term)?;
        if is_root != (syntax.role == Role::Applied && defined.contains(&*syntax.name)) {
            return Ok(false);
        }
        waiting.extend(syntax.arguments.iter().filter(|&&part| seen.insert(part)).map(|&part| (part, false)));
    }
    context.check().map(|()| true)
}
