//! Shared, growing sets of letters.

use std::fmt;
use std::sync::Arc;

use hashbrown::HashTable;
use nestrel_base::workspace::hash_of;
use nestrel_base::{Error, ErrorKind, Result};
use parking_lot::Mutex;

use super::{Kind, Letter};

/// Numbers letters, each a name with a kind, densely from 0.
///
/// Clones share the letters, and threads may share an alphabet. Letters are only ever added, so automata
/// stay valid while their alphabet grows.
#[derive(Clone, Default)]
pub struct Alphabet(Arc<Letters>);

#[derive(Default)]
struct Letters {
    entries: boxcar::Vec<(Box<str>, Kind)>,
    /// Finds a letter by its name and kind. Its lock also serialises additions, so that `entries` has no gaps.
    index: Mutex<HashTable<Letter>>,
}

impl Alphabet {
    /// An alphabet with no letters.
    pub fn new() -> Self {
        Self::default()
    }

    /// The letter with this name and kind, which is added if it is new.
    pub fn intern(&self, name: &str, kind: Kind) -> Result<Letter> {
        let hash = hash_of(&(name, kind));
        let mut index = self.0.index.lock();
        if let Some(&letter) = index.find(hash, |&letter| self.entry(letter) == Some((name, kind))) {
            return Ok(letter);
        }
        if index.len() >= i32::MAX as usize {
            return Err(Error::new(ErrorKind::InputLimit, "an alphabet holds fewer than 2^31 letters"));
        }
        let letter = Letter(self.0.entries.push((name.into(), kind)) as u32);
        index.insert_unique(hash, letter, |&known| hash_of(&self.entry(known).expect("an indexed letter")));
        Ok(letter)
    }

    /// The letter with this name and kind, if there is one.
    pub fn find(&self, name: &str, kind: Kind) -> Option<Letter> {
        let index = self.0.index.lock();
        index.find(hash_of(&(name, kind)), |&letter| self.entry(letter) == Some((name, kind))).copied()
    }

    /// How many letters there are now.
    pub fn len(&self) -> usize {
        self.0.entries.count()
    }

    /// Whether there is no letter yet.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The name of a letter.
    pub fn name(&self, letter: Letter) -> Result<&str> {
        self.entry(letter).map(|(name, _)| name).ok_or_else(|| self.unknown(letter))
    }

    /// The kind of a letter.
    #[inline]
    pub fn kind(&self, letter: Letter) -> Result<Kind> {
        self.entry(letter).map(|(_, kind)| kind).ok_or_else(|| self.unknown(letter))
    }

    /// The letters that there are now, with their names and kinds.
    pub fn letters(&self) -> impl Iterator<Item = (Letter, &str, Kind)> {
        let ids = (0..self.len() as u32).map(Letter);
        ids.filter_map(|letter| self.entry(letter).map(|(name, kind)| (letter, name, kind)))
    }

    /// The letters of one kind that there are now, in rising order.
    pub fn letters_of(&self, kind: Kind) -> impl Iterator<Item = Letter> {
        self.letters().filter(move |entry| entry.2 == kind).map(|entry| entry.0)
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    #[inline]
    pub(crate) fn require(&self, letter: Letter, expected: Kind) -> Result<()> {
        match self.kind(letter)? {
            kind if kind == expected => Ok(()),
            kind => {
                let name = self.name(letter)?;
                let message = format!("the kind of letter `{name}` is {kind}, but it is used as {expected}");
                Err(Error::new(ErrorKind::InvalidId, message))
            }
        }
    }

    /// Fails, naming the first letter that differs, unless both operands have the same letters.
    pub(crate) fn require_same_letters(&self, second: &Self) -> Result<()> {
        self.letters().try_for_each(|(_, name, kind)| second.counterpart(name, kind, "first").map(drop))?;
        second.letters().try_for_each(|(_, name, kind)| self.counterpart(name, kind, "second").map(drop))
    }

    /// The letter with this name and kind. If there is none, the error names `owner` as the operand that has it.
    pub(crate) fn counterpart(&self, name: &str, kind: Kind, owner: &str) -> Result<Letter> {
        self.find(name, kind).ok_or_else(|| {
            let message =
                format!("the alphabets differ: only the {owner} operand has the {kind} letter `{name}`");
            Error::new(ErrorKind::AlphabetMismatch, message)
        })
    }

    #[inline]
    fn entry(&self, letter: Letter) -> Option<(&str, Kind)> {
        self.0.entries.get(letter.index()).map(|(name, kind)| (&**name, *kind))
    }

    #[cold]
    fn unknown(&self, letter: Letter) -> Error {
        let message = format!("there is no letter {}: the alphabet has {}", letter.0, self.len());
        Error::new(ErrorKind::InvalidId, message)
    }
}

impl fmt::Debug for Alphabet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.letters().map(|(_, name, kind)| (name, kind))).finish()
    }
}
