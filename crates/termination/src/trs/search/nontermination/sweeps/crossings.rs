//! Short sequences `p m -> t^j p` and `m p -> p t^j`. By induction, the carrier `p` then crosses any power of `m`.

use foldhash::HashSet;
use nestrel_proof::{Effort, Halt};

use crate::trs::search::nontermination::words::{Words, root};

const LONGEST_CARRIER: usize = 2;
const LONGEST_BASE: usize = 2;
const LONGEST_IMAGE: usize = 4;
/// Of one length.
const MAX_STARTS: usize = 2000;
/// From one start.
const MAX_DESCENDANTS: usize = 60;

/// The rule and the offset of each.
type Steps = Vec<(u32, usize)>;

pub(super) struct Crossing {
    pub(super) carrier: Vec<u8>,
    /// The places of `m` and `t` among the bases, and `j`.
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) factor: usize,
    pub(super) goes_right: bool,
    pub(super) steps: Steps,
}

#[derive(Default)]
pub(super) struct Crossings {
    /// None is a power of a shorter word.
    pub(super) bases: Vec<Vec<u8>>,
    pub(super) all: Vec<Crossing>,
}

impl Crossings {
    pub(super) fn find(words: &Words, effort: &Effort) -> Result<Self, Halt> {
        let (mut this, mut starts) = (Self::default(), vec![Vec::new()]);
        // Where `m` becomes `t^j` by itself, no carrier is needed.
        let mut unaided = HashSet::default();
        for _ in 0..LONGEST_CARRIER + LONGEST_BASE {
            if starts.len() * words.letter_count() > MAX_STARTS {
                break;
            }
            let longer = |start: &Vec<u8>| {
                Vec::from_iter((0..words.letter_count()).map(|letter| [&start[..], &[letter as u8]].concat()))
            };
            starts = starts.iter().flat_map(longer).collect();
            for start in &starts {
                for (end, steps) in descendants(words, start, effort)? {
                    for (carrier, base, image, goes_right) in splits(start, &end) {
                        let is_idle = steps.is_empty() && base == image;
                        let key = (base.to_vec(), image.to_vec());
                        if root(base) != base
                            || root(image).len() > LONGEST_BASE
                            || is_idle
                            || unaided.contains(&key)
                        {
                            continue;
                        }
                        unaided.extend(carrier.is_empty().then_some(key));
                        let [from, to] = [base, root(image)].map(|base| this.place(base));
                        let (carrier, factor) = (carrier.to_vec(), image.len() / root(image).len());
                        this.all.push(Crossing {
                            carrier,
                            from,
                            to,
                            factor,
                            goes_right,
                            steps: steps.clone(),
                        });
                    }
                }
            }
        }
        Ok(this)
    }

    fn place(&mut self, base: &[u8]) -> usize {
        self.bases.iter().position(|known| known == base).unwrap_or_else(|| {
            self.bases.push(base.to_vec());
            self.bases.len() - 1
        })
    }
}

/// The carrier, `m` and `t^j` of each way to read a sequence as a crossing, and whether that goes right.
fn splits<'a>(start: &'a [u8], end: &'a [u8]) -> impl Iterator<Item = (&'a [u8], &'a [u8], &'a [u8], bool)> {
    let lengths = start.len().saturating_sub(LONGEST_BASE)..start.len().min(LONGEST_CARRIER + 1);
    let both = lengths.flat_map(|length| {
        let ((front, rest), (other, back)) = (start.split_at(length), start.split_at(start.len() - length));
        let right = end.strip_suffix(front).map(|image| (front, rest, image, true));
        [right, end.strip_prefix(back).map(|image| (back, other, image, false))]
    });
    both.flatten().filter(|(_, _, image, _)| (1..=LONGEST_IMAGE).contains(&image.len()))
}

/// The nearest ones, beginning with the word itself.
fn descendants(words: &Words, start: &[u8], effort: &Effort) -> Result<Vec<(Vec<u8>, Steps)>, Halt> {
    let (mut found, mut done) = (vec![(start.to_vec(), Steps::new())], 0);
    while let Some((word, steps)) = found.get(done).filter(|_| found.len() < MAX_DESCENDANTS).cloned() {
        done += 1;
        for (offset, &letter) in word.iter().enumerate() {
            effort.spend(1 + words.starting_with(letter).len() / 16)?;
            for &index in words.starting_with(letter) {
                let rule = &words.rules[index as usize];
                let Some(rest) = word[offset..].strip_prefix(&rule.lhs[..]) else { continue };
                let next = [&word[..offset], &rule.rhs, rest].concat();
                effort.spend(4 + rule.rhs.len() / 64)?;
                if next.len() <= LONGEST_CARRIER + LONGEST_IMAGE + 2
                    && found.iter().all(|(known, _)| *known != next)
                {
                    found.push((next, [&steps[..], &[(index, offset)]].concat()));
                }
            }
        }
    }
    Ok(found)
}
