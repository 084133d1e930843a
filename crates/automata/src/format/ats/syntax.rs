//! The syntax tree of a script. Each `at` is a byte offset in its source.

use std::fmt;

use crate::nwa::{Automaton, Kind, State};

pub(crate) struct File<'a> {
    pub(crate) definitions: Vec<Definition<'a>>,
    pub(crate) imports: Vec<Import>,
    pub(crate) statements: Vec<Statement<'a>>,
}

pub(crate) struct Definition<'a> {
    pub(crate) name: Name<'a>,
    pub(crate) body: Body,
}

pub(crate) struct Body {
    /// Any epsilon transitions are eliminated in it.
    pub(crate) automaton: Automaton,
    /// Present if the body has the key `epsilonTransitions`.
    pub(crate) epsilon: Option<WithEpsilon>,
}

/// An automaton as it was written: its transitions on letters, and its epsilon transitions.
pub(crate) type WithEpsilon = (Automaton, Vec<(State, State)>);

pub(crate) struct Import {
    pub(crate) path: String,
    pub(crate) at: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Name<'a> {
    pub(crate) text: &'a str,
    pub(crate) at: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Int,
    Boolean,
    String,
    Word,
    Lasso,
    Automaton,
    EpsilonAutomaton,
    Inclusion,
}

/// The first word for a type is the one that messages use.
const TYPE_WORDS: [(&str, Type); 11] = [
    ("int", Type::Int),
    ("boolean", Type::Boolean),
    ("String", Type::String),
    ("NestedWord", Type::Word),
    ("Word", Type::Word),
    ("NestedLassoWord", Type::Lasso),
    ("LassoWord", Type::Lasso),
    ("NestedWordAutomaton", Type::Automaton),
    ("FiniteAutomaton", Type::Automaton),
    ("EpsilonNestedWordAutomaton", Type::EpsilonAutomaton),
    ("IncrementalInclusion", Type::Inclusion),
];

impl Type {
    pub(super) fn named(word: &str) -> Option<Self> {
        TYPE_WORDS.iter().find(|entry| entry.0 == word).map(|entry| entry.1)
    }

    pub(super) fn words() -> impl Iterator<Item = &'static str> {
        TYPE_WORDS.iter().map(|entry| entry.0)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(TYPE_WORDS.iter().find(|entry| entry.1 == *self).ok_or(fmt::Error)?.0)
    }
}

/// Whether a word is a keyword outside automaton bodies, and so cannot name a variable.
pub(super) fn is_keyword(word: &str) -> bool {
    matches!(word, "if" | "else" | "while" | "for" | "break" | "continue" | "return" | "true" | "false")
        || Type::named(word).is_some()
}

pub(super) fn is_body_key(word: &str) -> bool {
    let stem = word.strip_suffix("Alphabet").or(word.strip_suffix("Transitions"));
    matches!(
        word,
        "alphabet" | "states" | "initialStates" | "finalStates" | "transitions" | "epsilonTransitions"
    ) || matches!(stem, Some("call" | "internal" | "return"))
}

pub(crate) enum Statement<'a> {
    Declare(Type, Name<'a>, Expression<'a>),
    Evaluate(Expression<'a>),
    /// The branches of `if` and each `else if`, and then that of `else`.
    If(Vec<(Expression<'a>, Vec<Statement<'a>>)>, Vec<Statement<'a>>),
    Loop(Box<Loop<'a>>),
    Break(usize),
    Continue(usize),
    Return,
}

/// A `for` loop, or a `while` loop with no `start` and `step`.
pub(crate) struct Loop<'a> {
    pub(crate) at: usize,
    pub(crate) start: Vec<Statement<'a>>,
    pub(crate) condition: Option<Expression<'a>>,
    pub(crate) step: Vec<Statement<'a>>,
    pub(crate) body: Vec<Statement<'a>>,
}

pub(crate) struct Expression<'a> {
    pub(crate) at: usize,
    pub(crate) form: Form<'a>,
}

pub(crate) enum Form<'a> {
    Int(i32),
    Boolean(bool),
    String(String),
    Word(Vec<Symbol>),
    Lasso(Vec<Symbol>, Vec<Symbol>),
    Variable(&'a str),
    Call(&'a str, Vec<Expression<'a>>),
    Not(Box<Expression<'a>>),
    /// A fold from the left, kept flat so that a long sum does not nest.
    Chain(Box<Expression<'a>>, Vec<Link<'a>>),
    /// `x = e`, or with an operator `x += e`.
    Assign(&'a str, Option<Operator>, Box<Expression<'a>>),
    /// `++x` or `--x`.
    Prefix(&'a str, Operator),
    /// `x++` or `x--`.
    Postfix(&'a str, Operator),
}

pub(crate) struct Link<'a> {
    pub(crate) at: usize,
    pub(crate) operator: Operator,
    pub(crate) operand: Expression<'a>,
}

/// A letter as a word spells it. It gets its number from the automaton that reads it.
#[derive(Clone)]
pub(crate) struct Symbol {
    pub(crate) name: Box<str>,
    pub(crate) kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    AtMost,
    AtLeast,
    Less,
    Greater,
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// Each operator with how tightly it binds. A symbol comes before those that are its prefixes.
pub(super) const OPERATORS: [(&str, Operator, u8); 12] = [
    ("||", Operator::Or, 0),
    ("&&", Operator::And, 1),
    ("==", Operator::Equal, 2),
    ("!=", Operator::Unequal, 2),
    ("<=", Operator::AtMost, 3),
    (">=", Operator::AtLeast, 3),
    ("<", Operator::Less, 3),
    (">", Operator::Greater, 3),
    ("+", Operator::Add, 4),
    ("-", Operator::Subtract, 4),
    ("*", Operator::Multiply, 5),
    ("/", Operator::Divide, 5),
];

impl fmt::Display for Operator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(OPERATORS.iter().find(|entry| entry.1 == *self).ok_or(fmt::Error)?.0)
    }
}

/// A name in lower case, and short enough to compare with many others.
fn folded(name: &str) -> String {
    name.chars().take(64).flat_map(char::to_lowercase).collect()
}

/// Whether `word` is `name` but for its case and two typing errors.
pub(crate) fn is_slip(word: &str, name: &str) -> bool {
    strsim::damerau_levenshtein(&folded(word), &folded(name)) <= 2
}

/// The candidate that `word` is most likely a slip for.
pub(crate) fn nearest<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = folded(word);
    // Relative to the length, or any short name would be as near as the one that `word` abbreviates.
    let likeness = |candidate| strsim::normalized_damerau_levenshtein(&word, &folded(candidate));
    let scored = candidates.map(|candidate| (likeness(candidate), candidate));
    scored.min_by(|first, second| second.0.total_cmp(&first.0).then(first.1.cmp(second.1))).map(|best| best.1)
}
