//! Between letters and sets of valuations.
//!
//! A class of valuations is a letter whose name is its formula in braces. Long parts come first, as in
//! `{@0 = b & c; a & @0}`. Letters with other names are encoded in propositions.

use std::borrow::Cow;
use std::cmp::Reverse;

use nestrel_base::text::Source;
use nestrel_base::{Call, Context, Error, ErrorKind, Result, owned};

use super::bdd::{Bdd, Connective, FALSE, Node};
use super::classes::Classes;
use super::formula::{Formulas, Printer};
use super::header::{Header, allow_propositions};
use super::scanner::{Scanner, Token, is_word_byte, quoted};
use crate::format::name_table::NameTable;
use crate::format::unite::Images;
use crate::nwa::{Alphabet, Kind};

/// Up to this many named letters get a proposition each. More are numbered in binary.
const MOST_ONE_HOT: usize = 64;

/// The alphabet of an automaton with these labels, and the letters of each label.
pub(super) fn of_labels(header: &Header, labels: &[Node], bdd: &mut Bdd) -> Result<(Alphabet, Images)> {
    let classes = Classes::of(labels, bdd)?;
    Ok((spell(&classes.nodes, header.propositions.iter().map(|name| &**name), bdd)?, classes.of_label))
}

/// The same for labels that are written as the names of letters are. `blame` places the error of the label at an index.
pub(in crate::format) fn of_formula_labels(
    labels: &[&str],
    blame: &dyn Fn(usize, Error) -> Error,
    call: &Call,
) -> Result<(Alphabet, Images)> {
    let mut meanings = Meanings::new(call)?;
    let classes = Classes::of(&meanings.parse_all(labels, blame)?, meanings.bdd())?;
    Ok((spell(&classes.nodes, meanings.propositions.names(), &meanings.formulas.bdd)?, classes.of_label))
}

/// An alphabet with a letter for each class.
fn spell<'a>(classes: &[Node], propositions: impl Iterator<Item = &'a str>, bdd: &Bdd) -> Result<Alphabet> {
    let is_bare = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && name.bytes().all(is_word_byte)
            && !matches!(name, "t" | "f")
    };
    let propositions: Vec<_> =
        propositions.map(|name| if is_bare(name) { name.into() } else { quoted(name) }).collect();
    let (alphabet, mut printer) = (Alphabet::new(), Printer::new(&propositions));
    for &class in classes {
        let formula = printer.formula(class, bdd)?;
        let aliases = printer.take_aliases().map(|(number, part)| format!("@{number} = {part}; "));
        alphabet.intern(&format!("{{{}{formula}}}", aliases.collect::<String>()), Kind::Internal)?;
    }
    Ok(alphabet)
}

/// What the letters of some alphabets mean, over common propositions.
pub(super) struct Meanings<'a, 'c> {
    pub(super) propositions: NameTable<'a>,
    formulas: Formulas<'a, 'c>,
}

impl<'a, 'c> Meanings<'a, 'c> {
    pub(super) fn new(call: &'c Call<'c>) -> Result<Self> {
        Ok(Self { propositions: NameTable::default(), formulas: Formulas::new(call)? })
    }

    pub(super) fn bdd(&mut self) -> &mut Bdd<'c> {
        &mut self.formulas.bdd
    }

    /// The class of each letter, or `None` unless all the names are formulas that exclude each other.
    pub(super) fn of_classes(&mut self, names: &[&'a str]) -> Result<Option<Vec<Node>>> {
        // Names such as `{a}` and `{b}` give themselves away at once, and splitting them all would take long.
        let are_apart = names.len() < 2 || {
            let mut trial = Self::new(self.formulas.bdd.call)?;
            let Some(two) = trial.of_formulas(&names[..2])? else { return Ok(None) };
            trial.bdd().apply(Connective::And, two[0], two[1])? == FALSE
        };
        let nodes = if are_apart && !names.is_empty() { self.of_formulas(names)? } else { None };
        let Some(nodes) = nodes else { return Ok(None) };
        let classes = Classes::of(&nodes, self.bdd())?.of_label;
        let mut singles: Vec<_> = classes.iter().filter(|own| own.len() == 1).map(|own| own[0]).collect();
        singles.sort_unstable();
        singles.dedup();
        Ok((singles.len() == nodes.len()).then_some(nodes))
    }

    fn of_formulas(&mut self, names: &[&'a str]) -> Result<Option<Vec<Node>>> {
        match self.parse_all(names, &|_, error| error) {
            Err(error) if error.kind() == ErrorKind::Parse => Ok(None),
            nodes => nodes.map(Some),
        }
    }

    /// Propositions are numbered as the longest names mention them, since those show most of their file's order.
    fn parse_all(&mut self, names: &[&'a str], blame: &dyn Fn(usize, Error) -> Error) -> Result<Vec<Node>> {
        let mut order: Vec<_> = (0..names.len()).collect();
        order.sort_unstable_by_key(|&index| (Reverse(names[index].len()), names[index]));
        let mut nodes = owned::filled(names.len(), FALSE, self.formulas.bdd.call)?;
        for index in order {
            nodes[index] = self.parse(names[index]).map_err(|error| blame(index, error))?;
        }
        Ok(nodes)
    }

    fn parse(&mut self, name: &'a str) -> Result<Node> {
        let (Self { propositions, formulas }, scanner) =
            (self, &mut Scanner::new(Source::new(name.as_bytes(), "")?)?);
        let atom = &mut |scanner: &mut Scanner<'a>| {
            let name = match scanner.token {
                Token::Identifier(name) => scanner.advance().map(|_| name.into())?,
                _ => scanner.text()?.ok_or_else(|| scanner.expected("a proposition"))?,
            };
            number(name, propositions)
        };
        formulas.aliases.clear();
        scanner.expect(b'{')?;
        while let (Token::Alias(alias), Token::Sign(b'=')) = (scanner.token, { *scanner }.advance()?) {
            scanner.advance().and_then(|_| scanner.advance())?;
            let node = formulas.read(scanner, atom)?;
            formulas.aliases.insert(alias, node);
            scanner.expect(b';')?;
        }
        let node = formulas.read(scanner, atom)?;
        scanner.expect(b'}')?;
        if scanner.token == Token::EndOfText { Ok(node) } else { Err(scanner.expected("the end")) }
    }

    /// The valuation of each of some named letters. That is the one in which only its own proposition holds or, if
    /// `is_binary`, its position among the sorted names.
    pub(super) fn of_names(&mut self, names: &[&'a str], is_binary: bool) -> Result<Vec<Node>> {
        let mut sorted = names.to_vec();
        sorted.sort_unstable();
        let own = if is_binary { bits(&sorted) } else { sorted.iter().copied().map(Cow::Borrowed).collect() };
        let numbers =
            own.into_iter().map(|name| number(name, &mut self.propositions)).collect::<Result<Vec<_>>>()?;
        let count = self.propositions.len();
        let encode = |name| {
            let rank = sorted.binary_search(name).expect("it is one of the names");
            self.formulas.bdd.valuation(count, |proposition| match is_binary {
                true => numbers
                    .iter()
                    .position(|&bit| bit as usize == proposition)
                    .is_some_and(|bit| rank >> bit & 1 == 1),
                false => numbers[rank] as usize == proposition,
            })
        };
        names.iter().map(encode).collect()
    }
}

pub(super) fn needs_binary(names: &[&str]) -> bool {
    names.len() > MOST_ONE_HOT
}

fn number<'a>(name: Cow<'a, str>, propositions: &mut NameTable<'a>) -> Result<u32> {
    if let Some(number) = propositions.find(name.as_bytes()) {
        return Ok(number);
    }
    allow_propositions(propositions.len() + 1)?;
    propositions.add(name).map(|()| propositions.len() as u32 - 1)
}

/// The propositions of the binary code. Their names hold the FNV-1a hash of the letters, so that the codes of different
/// alphabets are never taken for one.
fn bits(sorted: &[&str]) -> Vec<Cow<'static, str>> {
    let bytes = sorted.iter().flat_map(|name| name.bytes().chain([0xff]));
    let hash = bytes.fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    (0..sorted.len().next_power_of_two().ilog2()).map(|bit| format!("bit{bit}_{hash:08x}").into()).collect()
}

/// The names of the internal letters, in their order.
pub(super) fn internal_names(alphabet: &Alphabet) -> Vec<&str> {
    alphabet.letters().filter(|letter| letter.2 == Kind::Internal).map(|letter| letter.1).collect()
}

/// The common refinement of two alphabets, with the images of their letters. `None` if names are enough to match them.
///
/// The result does not depend on their order.
pub(in crate::format) fn refine(
    alphabets: [&Alphabet; 2],
    context: &Context,
) -> Result<Option<(Alphabet, [Images; 2])>> {
    context.call(|call| {
        let (names, mut meanings) = (alphabets.map(internal_names), Meanings::new(call)?);
        let shared = names[0].iter().filter(|name| alphabets[1].find(name, Kind::Internal).is_some()).count();
        if names.iter().all(|names| names.len() == shared) {
            return Ok(None);
        }
        let are_classes = |names| Result::Ok(Meanings::new(call)?.of_classes(names)?.is_some());
        let mut formulas = |names| Result::Ok(meanings.of_formulas(names)?.expect("they were parsed before"));
        let nodes = match [are_classes(&names[0])?, are_classes(&names[1])?] {
            [true, true] => formulas(&names.concat())?,
            [true, false] if shared == 0 => {
                [formulas(&names[0])?, beside_formulas(&names[1], &mut meanings)?].concat()
            }
            [false, true] if shared == 0 => {
                let second = formulas(&names[1])?;
                [beside_formulas(&names[0], &mut meanings)?, second].concat()
            }
            _ => return Ok(None),
        };
        let classes = Classes::of(&nodes, meanings.bdd())?;
        let united = spell(&classes.nodes, meanings.propositions.names(), &meanings.formulas.bdd)?;
        let (mut of_label, mut images) = (classes.of_label.into_iter(), <[Images; 2]>::default());
        for ((alphabet, names), images) in alphabets.into_iter().zip(&names).zip(&mut images) {
            let mut own = of_label.by_ref().take(names.len());
            for (_, name, kind) in alphabet.letters() {
                images.push(match kind {
                    Kind::Internal => own.next().unwrap_or_default(),
                    _ => vec![united.intern(name, kind)?],
                });
            }
        }
        Ok(Some((united, images)))
    })
}

/// Named letters in the code that the propositions so far suggest.
fn beside_formulas<'a>(names: &[&'a str], meanings: &mut Meanings<'a, '_>) -> Result<Vec<Node>> {
    let is_known = |name: &str| meanings.propositions.find(name.as_bytes()).is_some();
    let mut sorted = names.to_vec();
    sorted.sort_unstable();
    let is_binary = match meanings.propositions.names().next() {
        _ if names.is_empty() || names.iter().any(|name| is_known(name)) => false,
        _ if bits(&sorted).iter().any(|bit| is_known(bit)) => true,
        None => needs_binary(names),
        Some(proposition) => {
            let message = format!(
                "one automaton has letters such as `{}` and the other propositions such as `{proposition}`, \
                 and no label depends on a proposition that is named like a letter",
                sorted[0]
            );
            return Err(Error::new(ErrorKind::AlphabetMismatch, message));
        }
    };
    meanings.of_names(names, is_binary)
}
