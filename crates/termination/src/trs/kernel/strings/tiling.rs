//! Sparse tiling: strings are replaced by the sequences of their factors of one width, between end markers.
//!
//! Only the tiles of some start strings and of their descendants are needed. Those are the right sides of forward
//! closures, or for relative termination of overlap closures. Each rule is copied for every context that these
//! tiles allow. (Geser, Hofbauer, Waldmann, Sparse Tiling through Overlap Closures for Termination of String
//! Rewriting, 2019.)

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use nestrel_proof::term::{Signature, Symbol};
use nestrel_proof::{Effort, Halt, require, require_room};
use serde::{Deserialize, Serialize};

use super::{StringRule, StringSystem, Weights, require_forward_closures};

pub(super) const MAX_WIDTH: usize = 32;
pub(super) const MAX_TILES: usize = 100_000;
pub(super) const MAX_SIZE: usize = 4 << 20;
const MAX_NAME_BYTES: usize = 60;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tiling {
    pub(crate) width: usize,
    /// Otherwise overlap closures.
    pub(crate) forward_closures: bool,
}

pub struct Tiled {
    /// Its letters are the tiles in lexicographic order, where the two markers follow the letters.
    pub(crate) system: StringSystem,
    /// For each tiled rule, the rule that it copies.
    pub(crate) origins: Vec<usize>,
    pub(crate) alphabet: TileAlphabet,
}

/// The factor that each tile stands for.
pub struct TileAlphabet {
    pub(crate) letters: Vec<Symbol>,
    pub(crate) width: usize,
    /// By tile.
    pub(super) codes: Vec<Code>,
}

impl TileAlphabet {
    /// With a unary symbol for each tile.
    pub(super) fn signature(&self, original: &Signature, effort: &Effort) -> Result<Arc<Signature>, Halt> {
        let mut signature = Signature::default();
        for (name, _) in self.names(original) {
            effort.spend(2 + self.width)?;
            signature.add(&name, 1);
        }
        Ok(Arc::new(signature))
    }

    /// The name of each tile, and its factor spelled out if that is too long for a name.
    pub(crate) fn names(&self, original: &Signature) -> impl Iterator<Item = (String, Option<String>)> {
        let names: Vec<_> =
            self.letters.iter().map(|&letter| original.name(letter)).chain(["<", ">"]).collect();
        let radix = names.len() as Code;
        self.codes.iter().enumerate().map(move |(index, code)| {
            let places = (0..self.width as u32).rev();
            let parts: Vec<_> =
                places.map(|place| names[(code / radix.pow(place) % radix) as usize]).collect();
            let factor = format!("[{}]", parts.join(","));
            if factor.len() <= MAX_NAME_BYTES {
                (factor, None)
            } else {
                (format!("[tile{index}]"), Some(factor))
            }
        })
    }
}

/// A string of letters and markers, as digits. A *context* is one shorter than a tile.
pub(super) type Code = u64;
/// A left context of a word, with the right contexts that can then follow.
type Surroundings = (Code, Vec<Vec<Code>>);

struct Tiles<'a> {
    radix: Code,
    context_count: Code,
    context_length: usize,
    known: HashSet<Code>,
    following: HashMap<Code, Vec<Code>>,
    /// By digit, the contexts that it may follow.
    preceding: Vec<Vec<Code>>,
    effort: &'a Effort<'a>,
}

pub(crate) fn tile(system: &StringSystem, tiling: &Tiling, effort: &Effort) -> Result<Tiled, Halt> {
    // Forward closures cover only strict rules with non-empty left sides. Overlap closures cover all.
    if tiling.forward_closures {
        require_forward_closures(system)?;
    }
    let letters = system.letters();
    let digit = |letter: &Symbol| letters.partition_point(|other| other < letter) as Code;
    let digits = |word: &[Symbol]| word.iter().map(digit).collect::<Vec<_>>();
    let rules: Vec<_> = system.rules.iter().map(|rule| [digits(&rule.lhs), digits(&rule.rhs)]).collect();
    let mut tiles = Tiles::new(letters.len(), tiling.width, effort)?;
    loop {
        // The tiles must be closed under all rules, so that every descendant of a start string is made of them.
        let before = tiles.known.len();
        rules.iter().try_for_each(|[lhs, rhs]| tiles.close_under(lhs, rhs, tiling.forward_closures))?;
        if tiles.known.len() == before {
            break;
        }
    }

    let sorted = Vec::from_iter(BTreeSet::from_iter(tiles.known.iter().copied()));
    let (mut tiled, mut origins, mut size) = (Vec::new(), Vec::new(), 0);
    for (origin, [lhs, rhs]) in rules.iter().enumerate() {
        // Every step between such strings must be a tiled step, so the rule is copied for all their contexts.
        for (left, rights) in tiles.redexes(lhs)? {
            for right in rights {
                let length = lhs.len() + rhs.len() + 2 * right.len();
                size += length;
                effort.spend(2 + length / 2)?;
                require_room!(size <= MAX_SIZE, "the tiled system is too large");
                let [lhs, rhs] = [lhs, rhs].map(|side| {
                    let codes = tiles.along(left, side.iter().chain(&right));
                    codes.map(|tile| Symbol(sorted.partition_point(|&other| other < tile) as u32)).collect()
                });
                tiled.push(StringRule { lhs, rhs, is_weak: system.rules[origin].is_weak });
                origins.push(origin);
            }
        }
    }
    let alphabet = TileAlphabet { letters, width: tiling.width, codes: sorted };
    let signature = alphabet.signature(&system.signature, effort)?;
    Ok(Tiled { system: StringSystem { signature, rules: tiled }, origins, alphabet })
}

impl Tiled {
    /// A sequence ends up using only the tiled rules that the weights leave, and so only their originals.
    pub(crate) fn untile(
        &self,
        original: &StringSystem,
        rounds: &[Weights],
        effort: &Effort,
    ) -> Result<StringSystem, Halt> {
        let mut stays = vec![false; original.rules.len()];
        'rules: for (rule, &origin) in self.system.rules.iter().zip(&self.origins) {
            // Each round speaks only of the rules that the earlier ones have left.
            for weights in rounds {
                effort.spend(1 + (rule.lhs.len() + rule.rhs.len()) / 16)?;
                if !rule.keeps_weight(weights)? {
                    continue 'rules;
                }
            }
            stays[origin] = true;
        }
        Ok(original.keeping(&stays))
    }
}

impl<'a> Tiles<'a> {
    fn new(letters: usize, width: usize, effort: &'a Effort<'a>) -> Result<Self, Halt> {
        // A tile has a context of at least one letter, by which it is joined to the next.
        require!(width >= 2, "the width is below 2");
        require_room!(width <= MAX_WIDTH, "the width is above {MAX_WIDTH}");
        let radix = letters as Code + 2;
        let count = radix
            .checked_pow(width as u32)
            .ok_or_else(|| Halt::out_of_resources("the tiles are too wide"))?;
        Ok(Self {
            radix,
            context_count: count / radix,
            context_length: width - 1,
            known: HashSet::default(),
            following: HashMap::default(),
            preceding: vec![Vec::new(); letters + 2],
            effort,
        })
    }

    fn end_marker(&self) -> Code {
        self.radix - 1
    }

    fn beginning(&self) -> Code {
        (0..self.context_length).fold(0, |code, _| code * self.radix + self.radix - 2)
    }

    /// The tiles of a word after a context.
    fn along<'w, I: IntoIterator<Item = &'w Code>>(
        &self,
        context: Code,
        word: I,
    ) -> impl Iterator<Item = Code> + use<'w, I> {
        let (radix, count) = (self.radix, self.context_count);
        word.into_iter().scan(context, move |last, digit| {
            *last = *last % count * radix + digit;
            Some(*last)
        })
    }

    /// The context after a word, if its tiles are known.
    fn read(&self, context: Code, word: &[Code]) -> Result<Option<Code>, Halt> {
        let known = self.along(context, word).take_while(|tile| self.known.contains(tile));
        let (length, last) = known.fold((0, context), |(length, _), tile| (length + 1, tile));
        self.effort.spend(1 + length / 4)?;
        Ok((length == word.len()).then_some(last % self.context_count))
    }

    fn add(&mut self, context: Code, word: &[Code]) -> Result<Code, Halt> {
        self.effort.spend(1 + word.len() / 4)?;
        let mut last = context;
        for tile in self.along(context, word) {
            if self.known.insert(tile) {
                self.following.entry(tile / self.radix).or_default().push(tile % self.radix);
                self.preceding[(tile % self.radix) as usize].push(tile / self.radix);
            }
            last = tile;
        }
        require_room!(self.known.len() <= MAX_TILES, "there are too many tiles");
        Ok(last % self.context_count)
    }

    /// The contexts that may follow a context, sorted.
    fn right_contexts(&self, context: Code) -> Result<Vec<Vec<Code>>, Halt> {
        let mut found = vec![(context, Vec::new())];
        for _ in 0..self.context_length {
            let mut longer = Vec::new();
            for (context, word) in found {
                for &digit in self.following.get(&context).into_iter().flatten() {
                    self.effort.spend(1)?;
                    longer.push((
                        (context * self.radix + digit) % self.context_count,
                        [&word[..], &[digit]].concat(),
                    ));
                }
                require_room!(longer.len() <= MAX_TILES, "there are too many contexts");
            }
            found = longer;
        }
        found.sort_unstable_by(|first, second| first.1.cmp(&second.1));
        Ok(found.into_iter().map(|(_, word)| word).collect())
    }

    /// Those that may stand before the word's first letter, or anywhere in a string if it has none. Sorted.
    fn left_contexts(&self, word: &[Code]) -> Result<Vec<Code>, Halt> {
        let mut found = match word.first() {
            Some(&first) => self.preceding[first as usize].clone(),
            None => {
                self.following.keys().copied().filter(|code| code % self.radix != self.end_marker()).collect()
            }
        };
        self.effort.spend(1 + found.len() / 4)?;
        found.sort_unstable();
        Ok(found)
    }

    fn redexes(&self, word: &[Code]) -> Result<Vec<Surroundings>, Halt> {
        let (mut found, mut count) = (Vec::new(), 0);
        for left in self.left_contexts(word)? {
            let Some(after) = self.read(left, word)? else { continue };
            let rights = self.right_contexts(after)?;
            count += rights.len() * self.context_length;
            require_room!(count <= MAX_SIZE, "the tiled system is too large");
            found.push((left, rights));
        }
        Ok(found)
    }

    fn rewrite<'r>(
        &mut self,
        left: Code,
        rhs: &[Code],
        rights: impl IntoIterator<Item = &'r Vec<Code>>,
    ) -> Result<(), Halt> {
        let after = self.add(left, rhs)?;
        rights.into_iter().try_for_each(|right| self.add(after, right).map(drop))
    }

    /// Besides rewriting, a closure may supply a prefix of the left side from its end. In overlap closures another
    /// may supply a suffix from its beginning. Any letters can stand between the two.
    fn close_under(&mut self, lhs: &[Code], rhs: &[Code], is_forward: bool) -> Result<(), Halt> {
        let mut rights = BTreeSet::from([vec![self.end_marker(); self.context_length]]);
        let lefts = self.left_contexts(lhs)?;
        for split in (1..lhs.len()).rev() {
            if !is_forward && let Some(after) = self.read(self.beginning(), &lhs[split..])? {
                rights.extend(self.right_contexts(after)?);
            }
            for &left in &lefts {
                let after = self.read(left, &lhs[..split])?;
                if after.is_some_and(|after| self.known.contains(&(after * self.radix + self.end_marker()))) {
                    self.rewrite(left, rhs, &rights)?;
                }
            }
        }
        self.rewrite(self.beginning(), rhs, &rights)?;
        self.redexes(lhs)?.iter().try_for_each(|(left, rights)| self.rewrite(*left, rhs, rights))
    }
}
