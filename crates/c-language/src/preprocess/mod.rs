//! The preprocessor, which does what `gcc -E` does. It reads nothing but the source that it is given, and standard
//! headers of our own.

mod builtins;
mod condition;
mod directives;
mod expansion;
mod headers;
mod include;
mod lexer;
pub(crate) mod literal;
mod macros;
mod packing;
mod pragmas;
#[cfg(test)]
pub(crate) mod tests;
mod unread;

use std::sync::{Arc, OnceLock};

use builtins::Builtin;
use directives::Frame;
use expansion::Input;
use foldhash::{HashMap, HashSet};
pub(crate) use include::{Entry, Header, Lookup, mentioned_headers};
use lexer::Section;
pub(crate) use lexer::{Kind, Token};
pub(crate) use macros::Macros;
use macros::Meaning;
use nestrel_base::{Context, Error, ErrorKind, Result};

use crate::{Dialect, Source, Supported};

/// The most tokens that are read, made by macros and scanned again, in one translation unit.
pub(crate) const MAX_TOKENS: usize = 4_000_000;
/// How deep the arguments of macros nest, and the operands in a condition.
const MAX_NESTING: usize = 256;

/// A translation unit after preprocessing.
pub(crate) struct Preprocessed {
    /// The last is an `End`.
    pub(crate) tokens: Vec<Token>,
    /// Those at its end.
    pub(crate) macros: Macros,
}

/// Preprocesses one of a source's translation units. `files` holds the names that the lines of all units refer to.
pub(crate) fn unit(
    source: &Source,
    index: usize,
    dialect: Dialect,
    files: &mut Vec<Arc<str>>,
    context: &Context,
) -> Result<Supported<Preprocessed>> {
    source.check_size()?;
    index_of(files, &source.name);
    unit_with(source.unit(index), &mut |path| Ok(source.entry(index, path)), dialect, files, context)
}

/// Preprocesses the first file of a source, with `lookup` in the place of its includes.
pub(crate) fn unit_with<'a>(
    source: &'a Source,
    lookup: &'a mut Lookup<'a>,
    dialect: Dialect,
    files: &'a mut Vec<Arc<str>>,
    context: &'a Context,
) -> Result<Supported<Preprocessed>> {
    let sections = lexer::sections(&source.text, Some(index_of(files, &source.name)));
    let macros = predefined(dialect)?.clone();
    let mut preprocessor =
        Preprocessor { dialect, ..Preprocessor::new(source, lookup, files, macros, context) };
    let defined = source.definitions.iter().try_for_each(|definition| preprocessor.define(definition));
    settle(defined.and_then(|()| preprocessor.finish(sections)))
}

/// Preprocesses an assumption. It sees a file's macros, and those of `limits.h`, `stdint.h`, `stdbool.h` and
/// `stddef.h` unless the file uses their names otherwise.
pub(crate) fn assumption(
    text: &str,
    macros: &Macros,
    files: &mut Vec<Arc<str>>,
    context: &Context,
) -> Result<Supported<Preprocessed>> {
    let source = Source::new("the assumption", text);
    source.check_size()?;
    let mut visible = ours(headers::FOR_ASSUMPTIONS, predefined(Dialect::Gcc)?.clone(), context)?.macros;
    visible.defined.retain(|name, _| !macros.plain.contains(name));
    visible.defined.extend(macros.defined.clone());
    let sections = lexer::sections(&source.text, Some(index_of(files, &source.name)));
    settle(Preprocessor::new(&source, &mut |_| Ok(Entry::Missing), files, visible, context).finish(sections))
}

/// Preprocesses C of our own, which may include the standard headers. Every token has the line 0.
pub(crate) fn library(text: &str, context: &Context) -> Result<Vec<Token>> {
    Ok(ours(text, predefined(Dialect::Gcc)?.clone(), context)?.tokens)
}

/// The declarations of all standard headers, and an `End`.
pub(crate) fn standard_declarations(context: &Context) -> Result<&'static [Token]> {
    static TOKENS: OnceLock<Vec<Token>> = OnceLock::new();
    Ok(once(&TOKENS, || library(&headers::all(), context))?)
}

/// Fails unless the text is one that GCC takes after `-D`.
pub(crate) fn check_definition(definition: &str) -> Result<()> {
    let (source, context) = (Source::new("", ""), Context::new());
    let (mut lookup, mut files) = (|_: &str| Ok(Entry::Missing), vec!["".into()]);
    let mut preprocessor = Preprocessor::new(&source, &mut lookup, &mut files, Macros::default(), &context);
    settle(preprocessor.define(definition)).map(drop)
}

fn predefined(dialect: Dialect) -> Result<&'static Macros> {
    static MACROS: [OnceLock<Macros>; 2] = [OnceLock::new(), OnceLock::new()];
    let (cell, text, builtins) = match dialect {
        Dialect::Gcc => (&MACROS[0], headers::PREDEFINED, &builtins::ALL[..]),
        Dialect::Lenient => (&MACROS[1], headers::lenient::PREDEFINED, &[("__LINE__", Builtin::Line)][..]),
    };
    once(cell, || {
        let mut macros = Macros::default();
        macros
            .defined
            .extend(builtins.iter().map(|&(name, builtin)| (name.into(), Meaning::Builtin(builtin))));
        Ok(ours(text, macros, &Context::new())?.macros)
    })
}

/// What a cell holds. A failure leaves it empty.
fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}

fn ours(text: &str, macros: Macros, context: &Context) -> Result<Preprocessed> {
    let (source, mut files) = (Source::new("", ""), vec!["the C library".into()]);
    let sections = lexer::sections(text.as_bytes(), None);
    let result =
        Preprocessor::new(&source, &mut |_| Ok(Entry::Missing), &mut files, macros, context).finish(sections);
    settle(result)?.map_err(|sentence| Error::new(ErrorKind::Parse, sentence))
}

/// The number of a file's name, which is added if it is new.
fn index_of(files: &mut Vec<Arc<str>>, name: &str) -> usize {
    files.iter().position(|file| **file == *name).unwrap_or_else(|| {
        files.push(name.into());
        files.len() - 1
    })
}

/// Why preprocessing ends early.
enum Stop {
    Failed(Error),
    Unsupported(String),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

type Step<T> = Result<T, Stop>;

fn settle<T>(step: Step<T>) -> Result<Supported<T>> {
    match step {
        Ok(value) => Ok(Ok(value)),
        Err(Stop::Unsupported(sentence)) => Ok(Err(sentence)),
        Err(Stop::Failed(error)) => Err(error),
    }
}

struct Preprocessor<'a> {
    source: &'a Source,
    lookup: &'a mut Lookup<'a>,
    dialect: Dialect,
    context: &'a Context,
    files: &'a mut Vec<Arc<str>>,
    /// The user's files, by their paths.
    found: HashMap<String, include::File<'a>>,
    frame: Frame,
    includers: Vec<Frame>,
    /// It gets the blame for what goes wrong within a standard header.
    last_include: Option<Token>,
    macros: Macros,
    /// The macros whose replacements are being scanned.
    active: HashSet<Arc<str>>,
    /// What `#pragma push_macro` has saved.
    pushed: HashMap<String, Vec<Option<Meaning>>>,
    packing: packing::Packing,
    counter: u32,
    headers: Vec<&'static str>,
    spent: usize,
}

impl<'a> Preprocessor<'a> {
    fn new(
        source: &'a Source,
        lookup: &'a mut Lookup<'a>,
        files: &'a mut Vec<Arc<str>>,
        macros: Macros,
        context: &'a Context,
    ) -> Self {
        Self {
            source,
            lookup,
            dialect: Dialect::Gcc,
            context,
            files,
            found: HashMap::default(),
            frame: Frame::default(),
            includers: Vec::new(),
            last_include: None,
            macros,
            active: HashSet::default(),
            pushed: HashMap::default(),
            packing: packing::Packing::default(),
            counter: 0,
            headers: Vec::new(),
            spent: 0,
        }
    }

    /// Obeys what follows a `-D`.
    fn define(&mut self, definition: &str) -> Step<()> {
        let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
        let problem = if definition.contains(['\n', '\r']) {
            "it has several lines".into()
        } else {
            match self.read(lexer::sections(format!("#define {name} {value}").as_bytes(), None)) {
                Err(Stop::Failed(error)) if error.kind() == ErrorKind::Parse => error.message().to_string(),
                result => return result.map(drop),
            }
        };
        Err(Error::new(ErrorKind::InvalidArgument, format!("{definition:?} defines no macro: {problem}"))
            .into())
    }

    fn finish(mut self, sections: Arc<[Section]>) -> Step<Preprocessed> {
        let tokens = self.read(sections)?;
        let names = tokens.iter().filter(|token| token.kind == Kind::Name && !token.is_standard());
        self.macros.plain.extend(names.map(|name| name.text.clone()));
        Ok(Preprocessed { tokens, macros: self.macros })
    }

    /// The tokens that a parser gets from a file, and its `End`.
    fn read(&mut self, sections: Arc<[Section]>) -> Step<Vec<Token>> {
        self.context.check()?;
        self.frame = Frame::new(sections, "", None);
        let (mut input, mut tokens) = (Input::of_file(), Vec::new());
        loop {
            let Some(token) = self.next_replaced(&mut input)? else {
                let Some(end) = self.leave_file()? else { continue };
                tokens.push(end);
                return self.without_open_texts(tokens);
            };
            let include =
                self.last_include.as_ref().filter(|_| token.is_standard()).map(|directive| directive.line);
            let token = Token { packing: self.packing.limit, include, ..token };
            match token.kind {
                Kind::Name if token.is("_Pragma") => self.pragma_operator(&token, &mut input)?,
                Kind::Stray => tokens.push(token.with(Kind::Stray, &lexer::complaint(&token.text))),
                Kind::Punctuator if !token.is(token.meaning()) => {
                    tokens.push(token.with(token.kind, token.meaning()))
                }
                _ => tokens.push(token),
            }
        }
    }

    /// Turns each row of strings that has `__FILE__` or the like into a call that is not supported.
    fn without_open_texts(&self, tokens: Vec<Token>) -> Step<Vec<Token>> {
        if !tokens.iter().any(builtins::is_open_text) {
            return Ok(tokens);
        }
        let mut output: Vec<Token> = Vec::new();
        for row in tokens.chunk_by(|left, right| left.kind == Kind::Text && right.kind == Kind::Text) {
            let Some(open) = row.iter().find(|token| builtins::is_open_text(token)) else {
                output.extend_from_slice(row);
                continue;
            };
            // The call would have another size than the string.
            if output.iter().rev().find(|token| !token.is("(")).is_some_and(|before| before.is("sizeof")) {
                return Err(self.unsupported(open, &format!("the size of `{}`", open.text)));
            }
            output.extend([
                open.with(Kind::Name, "__nestrel_unsupported"),
                open.with(Kind::Punctuator, "("),
                open.with(Kind::Text, &format!("\"`{}`\"", open.text)),
                open.with(Kind::Punctuator, ")"),
            ]);
        }
        Ok(output)
    }

    /// Counts the work on so many tokens against the limit.
    fn spend(&mut self, place: &Token, tokens: usize) -> Step<()> {
        let before = self.spent;
        self.spent += tokens;
        if self.spent > MAX_TOKENS {
            let message = format!("the preprocessor handles at most {MAX_TOKENS} tokens");
            return Err(self.failure(place, ErrorKind::InputLimit, message));
        }
        if before / 4096 == self.spent / 4096 { Ok(()) } else { Ok(self.context.check()?) }
    }

    fn blamed<'t>(&'t self, token: &'t Token) -> &'t Token {
        self.last_include.as_ref().filter(|_| token.is_standard()).unwrap_or(token)
    }

    fn failure(&self, token: &Token, kind: ErrorKind, message: impl Into<String>) -> Stop {
        self.blamed(token).error(self.files, kind, message).into()
    }

    fn error(&self, token: &Token, message: impl Into<String>) -> Stop {
        self.failure(token, ErrorKind::Parse, message)
    }

    fn unsupported(&self, token: &Token, construct: &str) -> Stop {
        Stop::Unsupported(self.blamed(token).line.obstacle(self.files, construct))
    }
}
