//! The words that an order must compare, with each suffix stored once.

use foldhash::HashMap;
use nestrel_proof::Attempt;
use nestrel_proof::term::Symbol;

use crate::trs::kernel::strings::StringRule;
use crate::trs::search::orders::task::Task;

/// With longer words, their values could outgrow 16 bits.
const LONGEST_WORD: usize = 200;
/// With more, the weighted sum of their violations could outgrow 32 bits.
const MAX_CONSTRAINTS: usize = 5000;

pub(super) struct Constraint {
    /// The nodes of the left and the right side.
    pub(super) sides: [usize; 2],
    /// Those of the left side.
    pub(super) letters: Vec<usize>,
    pub(super) is_pair: bool,
    /// Whether a strict decrease removes it.
    pub(super) may_go: bool,
}

pub(super) struct Suffixes {
    /// The symbol of each letter, and whether that is the root of a pair.
    pub(super) letters: Vec<(Symbol, bool)>,
    /// The first letter of each suffix, and the earlier node of its rest. Node 0 is the empty word.
    pub(super) nodes: Vec<(usize, usize)>,
    /// The rules come first, since most changes fail at one of those.
    pub(super) constraints: Vec<Constraint>,
}

impl Suffixes {
    /// `None` unless the task is about strings of moderate size, and has a letter.
    pub(super) fn of(task: &Task) -> Attempt<Self> {
        let (symbols, tops) = (Vec::from_iter(task.symbols()?), task.tops());
        let letters = symbols.iter().map(|&symbol| (symbol, tops.contains(&symbol))).collect();
        let mut this = Self { letters, nodes: vec![(0, 0)], constraints: Vec::new() };
        let mut known = HashMap::default();
        let rules = task.constraints().skip(task.pairs.len()).map(|rule| (rule, false));
        for (rule, is_pair) in rules.chain(task.pairs.iter().map(|pair| (pair, true))) {
            let Some(StringRule { lhs, rhs, .. }) = StringRule::of(rule) else { return Ok(None) };
            if lhs.len().max(rhs.len()) > LONGEST_WORD || this.constraints.len() == MAX_CONSTRAINTS {
                return Ok(None);
            }
            let number = |symbol: &Symbol| symbols.partition_point(|other| other < symbol);
            let words = [lhs, rhs].map(|word| Vec::from_iter(word.iter().map(number)));
            let sides = words.each_ref().map(|word| {
                word.iter().rev().fold(0, |rest, &letter| {
                    *known.entry((letter, rest)).or_insert_with(|| {
                        this.nodes.push((letter, rest));
                        this.nodes.len() - 1
                    })
                })
            });
            let ([letters, _], may_go) = (words, is_pair || task.pairs.is_empty());
            this.constraints.push(Constraint { sides, letters, is_pair, may_go });
        }
        Ok((!this.letters.is_empty()).then_some(this))
    }
}
