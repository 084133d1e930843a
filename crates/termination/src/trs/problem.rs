//! A termination problem, as it was asked.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use nestrel_base::Error;
use nestrel_base::text::Warnings;
use nestrel_proof::term::{Rule, Signature, Symbol, Term};
use num_rational::BigRational;
use num_traits::One;
use serde::{Deserialize, Serialize};

use super::chances::Fraction;

/// How much is kept of the parts that are not understood. They are only shown.
const UNKNOWN_PARTS: usize = 20;
const UNKNOWN_PART_CHARACTERS: usize = 200;

/// A rewrite system, and the sense in which it should terminate. Clones share the data.
#[derive(Clone, Debug)]
pub struct Problem(#[doc(hidden)] pub Arc<ProblemData>, pub(crate) Warnings);

#[doc(hidden)]
impl From<Arc<ProblemData>> for Problem {
    fn from(data: Arc<ProblemData>) -> Self {
        Self(data, Warnings::default())
    }
}

/// Which redexes may be contracted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Strategy {
    /// Any.
    #[default]
    Full,
    /// Those with no redex below them. For strings, the rightmost.
    Innermost,
    /// Those with no redex above them. For strings, the leftmost.
    Outermost,
}

impl Strategy {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Full => "FULL",
            Self::Innermost => "INNERMOST",
            Self::Outermost => "OUTERMOST",
        }
    }

    pub(crate) fn named(name: &[u8]) -> Option<Self> {
        [Self::Full, Self::Innermost, Self::Outermost]
            .into_iter()
            .find(|strategy| name.eq_ignore_ascii_case(strategy.name().as_bytes()))
    }
}

/// What is asked of a rewrite system. All but termination concern its probabilities, and hold only if they do for
/// every choice of redexes and rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Property {
    /// No rewrite sequence is infinite, whatever its probability.
    #[default]
    Termination,
    /// Almost-sure termination: rewriting ends with probability 1.
    Ast,
    /// Strong almost-sure termination: each start term has a bound on the expected number of steps.
    Sast,
    /// Positive almost-sure termination: the expected number of steps is finite.
    Past,
}

impl Property {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Termination => "TERMINATION",
            Self::Ast => "AST",
            Self::Sast => "SAST",
            Self::Past => "PAST",
        }
    }

    pub(crate) fn named(name: &[u8]) -> Option<Self> {
        [Self::Termination, Self::Ast, Self::Sast, Self::Past]
            .into_iter()
            .find(|property| name.eq_ignore_ascii_case(property.name().as_bytes()))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProblemData {
    pub(crate) property: Property,
    pub(crate) signature: Arc<Signature>,
    /// The names of the variables in the file.
    pub(crate) variables: Vec<String>,
    /// The word `a b` is the term `a(b(x))`.
    pub(crate) rules: Vec<Rule>,
    /// A probabilistic rule stands in `rules` once for each branch. If it has several, their probabilities are here,
    /// by the index of the first.
    pub(crate) chances: BTreeMap<usize, Vec<Fraction>>,
    /// The conditions of each conditional rule, by its index.
    pub(crate) conditions: BTreeMap<usize, Vec<Condition>>,
    pub(crate) strategy: Strategy,
    pub(crate) frozen: Frozen,
    pub(crate) theories: BTreeMap<Symbol, Theory>,
    pub(crate) equations: Vec<[Term; 2]>,
    /// Only some terms may start a sequence. A proof for all terms covers them, and a disproof does not.
    pub(crate) start_terms: Option<String>,
    /// Parts of the file that change the question in a way that no technique knows.
    pub(crate) unknown: Vec<String>,
    /// Whether the file has sorts that change no answer, except under the outermost strategy.
    #[serde(skip)]
    pub(crate) has_dropped_sorts: bool,
}

/// The arguments, from 0, in which context-sensitive rewriting takes no step.
pub(crate) type Frozen = BTreeSet<(Symbol, usize)>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Condition {
    /// The first term rewrites to the second.
    Oriented([Term; 2]),
    Join([Term; 2]),
}

impl Condition {
    pub(crate) fn sides(&self) -> [&Term; 2] {
        let (Self::Oriented(sides) | Self::Join(sides)) = self;
        sides.each_ref()
    }
}

/// The laws of a binary symbol, modulo which terms are rewritten.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Theory {
    /// Associativity.
    A,
    /// Commutativity.
    C,
    /// Both.
    #[serde(rename = "AC")]
    Ac,
}

impl Theory {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::A => "A",
            Self::C => "C",
            Self::Ac => "AC",
        }
    }

    pub(crate) fn named(name: &[u8]) -> Option<Self> {
        [Self::A, Self::C, Self::Ac]
            .into_iter()
            .find(|theory| name.eq_ignore_ascii_case(theory.name().as_bytes()))
    }
}

impl Problem {
    /// The greatest depth of a term. A constant has depth 1, and a word one more than its length.
    pub const MAX_DEPTH: usize = 10_000;
    /// The most occurrences of symbols and variables in a problem. One term may have a quarter of them.
    pub const MAX_SIZE: usize = 1 << 22;
    /// The most function symbols.
    pub const MAX_SYMBOLS: usize = 100_000;
    /// The most arguments of a symbol.
    pub const MAX_ARITY: usize = 1000;
    /// The most names of variables.
    pub const MAX_VARIABLES: usize = 10_000;
    /// The longest name.
    pub const MAX_NAME_BYTES: usize = nestrel_proof::term::MAX_NAME_BYTES;
    /// The most bits in the common denominator of a rule's probabilities.
    pub const MAX_CHANCE_BITS: u64 = 1024;
    /// The most branches of a probabilistic rule.
    pub const MAX_BRANCHES: usize = 1000;

    /// What is asked.
    pub fn property(&self) -> Property {
        self.0.property
    }

    /// Which redexes may be contracted.
    pub fn strategy(&self) -> Strategy {
        self.0.strategy
    }

    /// What in its file is valid but may not be meant, such as constants that are named like variables.
    pub fn warnings(&self) -> &[Error] {
        self.1.as_slice()
    }

    /// Replaces the file's strategy, even one that is not understood. Frozen arguments stay frozen.
    pub fn set_strategy(&mut self, strategy: Strategy) {
        let data = Arc::make_mut(&mut self.0);
        data.strategy = strategy;
        data.forget_unknown(&["STRATEGY", "strategy"]);
        data.recall_sorts();
    }

    /// Replaces the file's goal, even one that is not understood, such as complexity.
    pub fn set_property(&mut self, property: Property) {
        let data = Arc::make_mut(&mut self.0);
        data.property = property;
        data.forget_unknown(&["GOAL", "PROBLEM", "problem type"]);
    }
}

impl ProblemData {
    /// The one value of `start_terms` that the formats can write.
    pub(crate) const CONSTRUCTOR_BASED: &str = "constructor-based";
    /// The part that is not understood if a file's sorts may change the answer.
    pub(crate) const SORTS: &[u8] = b"the sorts of SIG";

    /// An ill-sorted term may have an outermost loop where no well-sorted one has.
    pub(crate) fn recall_sorts(&mut self) {
        if self.strategy == Strategy::Outermost && std::mem::take(&mut self.has_dropped_sorts) {
            self.add_unknown(Self::SORTS);
        }
    }

    /// Keeps the start of a part, on one line.
    pub(crate) fn add_unknown(&mut self, part: &[u8]) {
        let text = String::from_utf8_lossy(&part[..part.len().min(20 * UNKNOWN_PART_CHARACTERS)]);
        let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
        let mut part = words.collect::<Vec<_>>().join(" ");
        if let Some((end, _)) = part.char_indices().nth(UNKNOWN_PART_CHARACTERS) {
            part.replace_range(end.., "...");
        }
        if self.unknown.len() >= UNKNOWN_PARTS {
            part = "and more".into();
        }
        if !self.unknown.contains(&part) {
            self.unknown.push(part);
        }
    }

    /// Forgets the WST sections and XML elements that start with one of these headings. One that has a group inside
    /// stays, since that may be a replacement map or another section.
    fn forget_unknown(&mut self, headings: &[&str]) {
        self.unknown.retain(|part| {
            let text = part.trim_start_matches(['(', '<', ' ']);
            text.contains('(')
                || !headings
                    .iter()
                    .filter_map(|start| text.strip_prefix(start))
                    .any(|rest| rest.starts_with([' ', '>', '=']))
        });
    }

    /// Each probabilistic rule: where its branches stand in `rules`, and their probabilities.
    pub(crate) fn distributions(&self) -> impl Iterator<Item = (Range<usize>, &[Fraction])> {
        static CERTAIN: LazyLock<Vec<Fraction>> = LazyLock::new(|| vec![Fraction(BigRational::one())]);
        let mut next = 0;
        std::iter::from_fn(move || {
            let (first, chances) = (next, self.chances.get(&next).unwrap_or(&CERTAIN));
            next += chances.len();
            (first < self.rules.len()).then_some((first..next, &chances[..]))
        })
    }

    pub(crate) fn conditions_of(&self, rule: usize) -> &[Condition] {
        self.conditions.get(&rule).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn has_equations(&self) -> bool {
        !self.theories.is_empty() || !self.equations.is_empty()
    }

    /// Whether the term has this position, and it is in no frozen argument.
    pub(crate) fn is_active(&self, term: &Term, position: &[usize]) -> bool {
        let mut indices = position.iter();
        let reached = indices.try_fold(term, |term, &index| {
            let is_frozen = self.frozen.contains(&(term.symbol()?, index));
            term.arguments().get(index).filter(|_| !is_frozen)
        });
        reached.is_some()
    }

    /// The sides of all rules, conditions and equations.
    pub(crate) fn terms(&self) -> impl Iterator<Item = &Term> {
        let conditions = self.conditions.values().flatten().flat_map(Condition::sides);
        self.rules.iter().flat_map(Rule::sides).chain(conditions).chain(self.equations.iter().flatten())
    }

    /// A name for each variable up to the greatest that occurs. A certificate need not give any.
    pub(crate) fn variable_names(&self) -> impl Iterator<Item = String> {
        let count = self.terms().map(Term::variable_bound).max().unwrap_or(0) as usize;
        (0..count).map(|index| self.variables.get(index).cloned().unwrap_or_else(|| format!("x{index}")))
    }
}
