//! The body of an automaton definition, read straight into a builder.

use nestrel_base::{Error, Result, owned};

use super::Alphabets;
use super::scanner::Scanner;
use super::syntax::{Body, is_body_key};
use crate::format::name_table::NameTable;
use crate::nwa::{Builder, Kind, Letter, StackTop, State};

/// The hierarchical predecessor of a return on the empty stack. It is no name, since it has no letter.
pub(super) const BOTTOM: &str = "_";

/// The long form's keys for letters and for transitions, in their order.
pub(super) const LONG_KEYS: &[(Kind, &str, &str)] = &[
    (Kind::Call, "callAlphabet", "callTransitions"),
    (Kind::Internal, "internalAlphabet", "internalTransitions"),
    (Kind::Return, "returnAlphabet", "returnTransitions"),
];
const SHORT_KEYS: &[(Kind, &str, &str)] = &[(Kind::Internal, "alphabet", "transitions")];

/// Whether a body comes next, and not an expression in parentheses.
pub(super) fn is_next(mut scanner: Scanner) -> bool {
    scanner.eat("(") && {
        let is_key = is_body_key(scanner.take_word().text);
        if scanner.eat("=") { is_key || scanner.sees("{") } else { scanner.sees("{") }
    }
}

pub(super) fn read(scanner: &mut Scanner, alphabets: &mut Alphabets) -> Result<Body> {
    scanner.expect("(")?;
    let keys = match scanner.peek_word() {
        "alphabet" => SHORT_KEYS,
        "callAlphabet" => LONG_KEYS,
        _ => return Err(scanner.expected("`callAlphabet` or `alphabet`")),
    };
    let mut declared = Declared::default();
    for &(kind, key, _) in keys {
        let table = &mut declared.letter_names[kind as usize];
        list(scanner, key, |scanner| {
            let name = scanner.name("a letter or `}`")?;
            if table.find(name.as_bytes()).is_some() { Ok(()) } else { table.add(name) }
        })?;
        scanner.expect(",")?;
    }
    let mut builder = declared.intern_letters(alphabets, scanner)?;
    declared.read_states(scanner, &mut builder)?;
    for &(kind, _, key) in keys {
        scanner.expect(",")?;
        list(scanner, key, |scanner| declared.read_transition(kind, scanner, &mut builder))?;
    }
    let has_epsilon = keys == LONG_KEYS && scanner.eat(",");
    let epsilon = has_epsilon.then(|| declared.read_epsilon(scanner)).transpose()?;
    scanner.expect(")")?;
    drop(declared);
    let written = builder.build(scanner.context)?;
    let Some(edges) = epsilon else { return Ok(Body { automaton: written, epsilon: None }) };
    edges.iter().try_for_each(|&(source, target)| builder.add_epsilon(source, target))?;
    Ok(Body { automaton: builder.build(scanner.context)?, epsilon: Some((written, edges)) })
}

/// Reads `key = { item ... }`.
#[inline]
fn list<'a>(
    scanner: &mut Scanner<'a>,
    key: &str,
    mut item: impl FnMut(&mut Scanner<'a>) -> Result<()>,
) -> Result<()> {
    if !scanner.eat_word(key) {
        return Err(scanner.expected_token(key));
    }
    scanner.expect("=")?;
    scanner.expect("{")?;
    while !scanner.eat("}") {
        scanner.tick()?;
        item(scanner)?;
    }
    Ok(())
}

#[derive(Default)]
struct Declared<'a> {
    states: NameTable<'a>,
    /// Both are indexed by [`Kind`].
    letter_names: [NameTable<'a>; 3],
    letters: [Vec<Letter>; 3],
}

impl<'a> Declared<'a> {
    fn intern_letters(&mut self, alphabets: &mut Alphabets, scanner: &mut Scanner) -> Result<Builder> {
        let tables = &self.letter_names;
        let all = LONG_KEYS
            .iter()
            .flat_map(|&(kind, ..)| tables[kind as usize].names().map(move |name| (name, kind)));
        let alphabet = alphabets.choose(all.clone());
        for (name, kind) in all {
            scanner.tick()?;
            self.letters[kind as usize].push(alphabet.intern(name, kind)?);
        }
        Ok(Builder::new(&alphabet))
    }

    fn read_states(&mut self, scanner: &mut Scanner<'a>, builder: &mut Builder) -> Result<()> {
        list(scanner, "states", |scanner| {
            let (at, name) = (scanner.at, scanner.name("a state or `}`")?);
            if self.states.find(name.as_bytes()).is_some() {
                return Err(scanner.source.error(at, format!("the state `{name}` is declared twice")));
            }
            scanner.context.limits().allow_states(builder.state_count() + 1)?;
            builder.add_named_state(&name)?;
            self.states.add(name)
        })?;
        scanner.expect(",")?;
        list(scanner, "initialStates", |scanner| builder.set_initial(self.state(scanner)?, true))?;
        scanner.expect(",")?;
        list(scanner, "finalStates", |scanner| builder.set_final(self.state(scanner)?, true))
    }

    #[inline(always)]
    fn read_transition(&self, kind: Kind, scanner: &mut Scanner, builder: &mut Builder) -> Result<()> {
        let shape = match kind {
            Kind::Return => "(source caller letter target)",
            _ => "(source letter target)",
        };
        tuple(scanner, shape, |scanner| {
            let source = self.state(scanner)?;
            let top = match kind != Kind::Return || (scanner.sees(BOTTOM) && scanner.eat_word(BOTTOM)) {
                true => StackTop::BOTTOM,
                false => self.state(scanner)?.into(),
            };
            let (letter, target) = (self.letter(kind, scanner)?, self.state(scanner)?);
            match kind {
                Kind::Internal => builder.add_internal(source, letter, target),
                Kind::Call => builder.add_call(source, letter, target),
                Kind::Return => builder.add_return(source, top, letter, target),
            }
        })
    }

    fn read_epsilon(&self, scanner: &mut Scanner) -> Result<Vec<(State, State)>> {
        let mut edges = Vec::new();
        list(scanner, "epsilonTransitions", |scanner| {
            tuple(scanner, "(source target)", |scanner| {
                owned::reserve(&mut edges, 1)?;
                edges.push((self.state(scanner)?, self.state(scanner)?));
                Ok(())
            })
        })?;
        Ok(edges)
    }

    #[inline(always)]
    fn state(&self, scanner: &mut Scanner) -> Result<State> {
        let (at, name) = (scanner.at, scanner.raw_name("a state")?);
        self.states.find(&name).map(State).ok_or_else(|| undeclared("state", &name, at, scanner))
    }

    #[inline(always)]
    fn letter(&self, kind: Kind, scanner: &mut Scanner) -> Result<Letter> {
        let (at, name) = (scanner.at, scanner.raw_name("a letter")?);
        match self.letter_names[kind as usize].find(&name) {
            Some(number) => Ok(self.letters[kind as usize][number as usize]),
            None => Err(undeclared(&format!("{kind} letter"), &name, at, scanner)),
        }
    }
}

#[inline(always)]
fn tuple<'a>(
    scanner: &mut Scanner<'a>,
    shape: &str,
    inside: impl FnOnce(&mut Scanner<'a>) -> Result<()>,
) -> Result<()> {
    let start = scanner.at;
    if !scanner.eat("(") {
        return Err(scanner.expected(&format!("`{shape}` or `}}`")));
    }
    inside(scanner).and_then(|()| scanner.expect(")")).map_err(|error| {
        scanner.at = start;
        wrong_length(*scanner, shape).unwrap_or(error)
    })
}

/// The error for a tuple whose length is wrong. Reading it fails on some name, but its length is the cause to report.
#[cold]
fn wrong_length(mut scanner: Scanner, shape: &str) -> Option<Error> {
    let start = scanner.at;
    scanner.eat("(");
    let length = std::iter::from_fn(|| scanner.raw_name("a name").ok()).take(64).count();
    (scanner.sees(")") && length != shape.split(' ').count())
        .then(|| scanner.source.error(start, format!("this transition must have the form `{shape}`")))
}

#[cold]
fn undeclared(what: &str, name: &[u8], at: usize, scanner: &Scanner) -> Error {
    scanner.source.error(at, format!("the {what} `{}` is not declared", String::from_utf8_lossy(name)))
}
