//! The first-order systems of the tool Cora, `.lctrs`.

use foldhash::HashSet;
use nestrel_base::text::Source;
use nestrel_base::text::tokens::Kind;
use nestrel_base::{Context, Result};

use super::{Dialect, File};
use crate::Builder;
use crate::input::SortName;
use crate::terms::Sort;

pub(in crate::format) fn read(source: Source, builder: &mut Builder, context: &Context) -> Result<()> {
    let (mut file, mut declared) = (File::new(source, Dialect::Cora, builder, context), HashSet::default());
    while !file.reader.eat(Kind::End)? {
        let offset = file.reader.offset;
        // Whether other systems may call a symbol does not matter to this one's termination.
        let first = file.reader.next()?;
        let has_access =
            matches!(first.text, b"private" | b"public") && file.reader.peek()?.kind == Kind::Name;
        let head = if has_access { file.reader.next()? } else { first };
        if head.kind == Kind::Name && file.reader.eat_mark("::")? {
            let (name, sorts) = (file.reader.name(head)?, file.sorts()?);
            declared.insert(name);
            file.build(head, |builder| builder.declare_at(name, Some(sorts), head.offset))?;
        } else {
            file.reader.offset = offset;
            let (lhs, arrow, rhs) = (file.call()?, file.arrow()?, file.term()?);
            let guard = file.reader.eat_mark("|")?.then(|| file.term()).transpose()?;
            file.add_rule([lhs, rhs], guard, arrow)?;
        }
    }
    // An undeclared name must not pass for an operator of the same name.
    match file
        .symbols
        .iter()
        .filter(|(name, _)| !declared.contains(*name))
        .min_by_key(|(_, token)| token.offset)
    {
        Some((name, &token)) => {
            Err(file.reader.error(token, format!("`{name}` is not declared; add a line `{name} :: SORTS`")))
        }
        None => Ok(()),
    }
}

impl File<'_, '_> {
    /// Of the arguments, and last of the result.
    fn sorts(&mut self) -> Result<Vec<SortName>> {
        let mut sorts = Vec::new();
        while sorts.is_empty() || self.eat_any(&["->", "→", "=>", "⇒", "*", "×"])? {
            let token = self.reader.expect(Kind::Name, "a sort of a first-order system")?;
            sorts.push(match self.reader.name(token)? {
                "Int" => SortName::Theory(Sort::Int),
                "Bool" => SortName::Theory(Sort::Bool),
                "String" => return Err(self.reader.error(token, "the theory of strings is not supported")),
                name => {
                    self.build(token, |builder| {
                        nestrel_proof::term::check_name(name).map(|()| builder.declare_sort(name))
                    })?;
                    SortName::User(name.into())
                }
            });
        }
        Ok(sorts)
    }
}
