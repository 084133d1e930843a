//! Reading ARI text of the format LCTRS.

mod definitions;
mod terms;
pub(super) mod transitions;

use definitions::{Binding, Definition};
use foldhash::{HashMap, HashSet};
use nestrel_base::text::s_expressions::scan;
use nestrel_base::text::tokens::{Kind, Reader, Token, excerpt, in_file};
use nestrel_base::text::{Source, check_length};
use nestrel_base::{Context, Result};
use nestrel_proof::MAX_FILE_BYTES;
use nestrel_proof::term::check_name;

use crate::input::{Draft, SortName, is_literal};
use crate::terms::Sort;
use crate::{Builder, TermId};

const THEORIES: [&str; 5] = ["Core", "Ints", "FixedSizeBitVectors", "Arrays", "IntArrays"];

/// Whether the text names the format LCTRS before any symbol or rule.
pub fn is_constrained(source: Source) -> bool {
    let tokens = std::iter::successors(scan(source, 0).ok(), |&(_, end)| scan(source, end).ok())
        .map(|(token, _)| token);
    let mut names =
        tokens.take_while(|token| token.kind != Kind::End).skip_while(|token| !token.is_word("format"));
    names.nth(1).is_some_and(|name| name.is_word("LCTRS"))
}

struct File<'a, 'b> {
    reader: Reader<'a, ()>,
    builder: &'b mut Builder,
    definitions: HashMap<&'a str, Definition>,
    /// What each name stands for, the innermost binding last. It hides a symbol or a definition.
    bindings: HashMap<&'a str, Vec<Binding>>,
    /// The declared symbols.
    symbols: HashSet<&'a str>,
    /// Each use of a sort that is not built in.
    sorts: Vec<(&'a str, Token<'a>)>,
    is_in_definition: bool,
    has_arrays: bool,
    has_rules: bool,
}

/// A text that holds one term.
pub(crate) fn read_term(text: &str, builder: &mut Builder) -> Result<TermId> {
    let (name, context) = ("the term", Context::new());
    check_length(text.as_bytes(), name, MAX_FILE_BYTES)?;
    let mut file = File::new(Source::new(text.as_bytes(), name)?, builder, &context);
    let term = file.term(0)?;
    file.reader.expect(Kind::End, "the end of the term").map(|_| term)
}

pub(super) fn read(source: Source, builder: &mut Builder, context: &Context) -> Result<()> {
    let mut file = File::new(source, builder, context);
    let mut has_format = false;
    while !(has_format && file.reader.eat(Kind::End)?) {
        file.reader.expect(
            Kind::Open,
            if has_format { "`(` to start a declaration or a rule" } else { "`(format LCTRS)`" },
        )?;
        let command = file.reader.expect(Kind::Name, "a command")?;
        match &command.text.to_ascii_lowercase()[..] {
            b"meta-info" => file.skip_rest()?,
            b"format" if !has_format => {
                file.one_of(&["LCTRS"], "the format")?;
                file.reader
                    .eat_mark(":smtlib")?
                    .then(|| file.reader.expect(Kind::Name, "a version"))
                    .transpose()?;
                has_format = true;
            }
            _ if !has_format => return Err(file.reader.unexpected(command, "`format` first")),
            b"theory" => file.has_arrays |= file.one_of(&THEORIES, "a theory")?.ends_with("Arrays"),
            b"sort" => file.declare_sort()?,
            b"define-fun" => file.definition(command)?,
            b"fun" => file.function()?,
            b"entrypoint" if file.builder.has_entry_point() => {
                return Err(file.reader.error(command, "the file has a second entry point"));
            }
            b"entrypoint" => {
                let (name, token) = file.name("the name of a symbol")?;
                file.builder.enter_at(name, token.offset);
            }
            b"rule" => file.rule(command, false)?,
            b"equivalence" => file.rule(command, true)?,
            _ => {
                return Err(file.reader.error(
                    command,
                    format!("`{}` is no command of the format LCTRS", excerpt(command.text)),
                ));
            }
        }
        file.reader.expect(Kind::Close, "`)`")?;
    }
    match file.sorts.iter().find(|(name, _)| !file.builder.sorts.contains(*name)) {
        Some(&(name, token)) => {
            let message = format!("the sort `{name}` is unknown; to declare it, add `(sort {name})`");
            Err(file.reader.error(token, message))
        }
        None => Ok(()),
    }
}

impl<'a, 'b> File<'a, 'b> {
    fn new(source: Source<'a>, builder: &'b mut Builder, context: &'a Context) -> Self {
        let (definitions, bindings, symbols, sorts, is_in_definition, has_arrays, has_rules) =
            Default::default();
        let reader = Reader::new(source, scan, context);
        Self {
            reader,
            builder,
            definitions,
            bindings,
            symbols,
            sorts,
            is_in_definition,
            has_arrays,
            has_rules,
        }
    }

    fn is_quoted(&self, token: Token) -> bool {
        self.reader.source.bytes[token.offset] == b'|'
    }

    /// The name of something that is being introduced.
    fn new_name(&mut self, wanted: &str) -> Result<(&'a str, Token<'a>)> {
        let (name, token) = self.name(wanted)?;
        match is_literal(name) {
            true => Err(self
                .reader
                .error(token, format!("`{name}` is spelled like a value; choose another name"))),
            false => Ok((name, token)),
        }
    }

    fn check_is_new(&self, name: &str, token: Token) -> Result<()> {
        match self.definitions.contains_key(name) {
            true => Err(self.reader.error(token, format!("`{}` is defined above", excerpt(token.text)))),
            false => Ok(()),
        }
    }

    fn name(&mut self, wanted: &str) -> Result<(&'a str, Token<'a>)> {
        let token = self.reader.expect(Kind::Name, wanted)?;
        Ok((self.reader.name(token)?, token))
    }

    fn one_of(&mut self, names: &[&'static str], what: &str) -> Result<&'static str> {
        let token = self.reader.next()?;
        let wanted = || format!("{what}: {}", names.join(", "));
        names
            .iter()
            .copied()
            .find(|name| token.is_word(name))
            .ok_or_else(|| self.reader.unexpected(token, &wanted()))
    }

    /// Up to the parenthesis that closes the command.
    fn skip_rest(&mut self) -> Result<()> {
        let mut depth = 0usize;
        while depth > 0 || self.reader.peek()?.kind != Kind::Close {
            match self.reader.next()? {
                Token { kind: Kind::Open, .. } => depth += 1,
                Token { kind: Kind::Close, .. } => depth -= 1,
                end @ Token { kind: Kind::End, .. } => return Err(self.reader.unexpected(end, "`)`")),
                _ => {}
            }
        }
        Ok(())
    }

    fn build<T>(&mut self, at: Token, call: impl FnOnce(&mut Builder) -> Result<T>) -> Result<T> {
        call(self.builder).map_err(|error| in_file(self.reader.source, at.offset, error))
    }

    /// In the notation that [`SortName::parse`] reads.
    fn sort(&mut self, nesting: usize) -> Result<String> {
        let Some(open) = self.reader.next_if(|token| token.kind == Kind::Open)? else {
            let (name, token) = self.name("a sort")?;
            self.sorts.extend(matches!(SortName::parse(name), SortName::User(_)).then_some((name, token)));
            return self.build(token, |_| check_name(name)).map(|()| name.into());
        };
        let sort = match self.reader.next()? {
            head if head.is_word("_") => self
                .one_of(&["BitVec"], "an indexed sort")
                .and_then(|_| self.reader.number("a width"))
                .map(|width| format!("BitVec{width}"))?,
            head if head.is_word("Array") && nesting < Sort::MAX_NESTING => self.sort(nesting + 1)? + "Array",
            other => return Err(self.reader.unexpected(other, "`_` or `Array`")),
        };
        if matches!(SortName::parse(&sort), SortName::User(_)) {
            return Err(self.reader.error(open, "the cells of an array must be of a theory sort"));
        }
        let wanted =
            if sort.ends_with("Array") { "`)`, since an array sort names only its cells" } else { "`)`" };
        self.reader.expect(Kind::Close, wanted).map(|_| sort)
    }

    fn function(&mut self) -> Result<()> {
        let ((name, token), offset, mut sorts) =
            (self.name("the name of a symbol")?, self.reader.offset, Vec::new());
        if self.reader.eat(Kind::Open)? && self.reader.next()?.is_word("->") {
            while sorts.is_empty() || !self.reader.eat(Kind::Close)? {
                sorts.push(SortName::parse(&self.sort(0)?));
            }
        } else {
            self.reader.offset = offset;
            sorts.push(SortName::parse(&self.sort(0)?));
        }
        self.check_is_new(name, token)?;
        self.symbols.insert(name);
        self.build(token, |builder| builder.declare_at(name, Some(sorts), token.offset))
    }

    fn sorted_variable(&mut self) -> Result<(Token<'a>, SortName)> {
        self.reader.expect(Kind::Open, "`(` and a variable, or `)`")?;
        let variable = (self.new_name("a variable")?.1, SortName::parse(&self.sort(0)?));
        self.reader.expect(Kind::Close, "`)`").map(|_| variable)
    }

    fn sorted_variables(&mut self) -> Result<Vec<(Token<'a>, SortName)>> {
        self.reader.expect(Kind::Open, "a list of variables with their sorts")?;
        let mut variables = Vec::new();
        while !self.reader.eat(Kind::Close)? {
            variables.push(self.sorted_variable()?);
        }
        Ok(variables)
    }

    fn declare_sort(&mut self) -> Result<()> {
        let (name, token) = self.name("the name of a sort")?;
        if let SortName::Theory(_) = SortName::parse(name) {
            return Err(self.reader.error(token, format!("the sort `{name}` is built in")));
        }
        self.builder.declare_sort(name);
        Ok(())
    }

    fn rule(&mut self, command: Token, is_equation: bool) -> Result<()> {
        let mut draft = Draft { sides: [self.term(0)?, self.term(0)?], guard: None, variables: Vec::new() };
        self.has_rules = true;
        loop {
            if draft.guard.is_none() && self.reader.eat_mark(":guard")? {
                draft.guard = Some(self.term(0)?);
            } else if self.reader.eat_mark(":var")? {
                for (token, sort) in self.declared_variables()? {
                    let name = self.reader.name(token)?;
                    self.check_is_new(name, token)?;
                    draft.variables.push((name.into(), sort, token.offset));
                }
            } else {
                return self.build(command, |builder| builder.add(draft, is_equation));
            }
        }
    }

    /// After `:var`, the Confluence Competition has a list of variables, and the Termination Competition one.
    fn declared_variables(&mut self) -> Result<Vec<(Token<'a>, SortName)>> {
        let offset = self.reader.offset;
        let is_single = self.reader.eat(Kind::Open)? && self.reader.peek()?.kind == Kind::Name;
        self.reader.offset = offset;
        if is_single { Ok(vec![self.sorted_variable()?]) } else { self.sorted_variables() }
    }
}
