//! The integer values of ground terms, and tests on them.
//!
//! Each ground term has a *value*. Where Prolog evaluates the term to an integer, it is that integer. Elsewhere it is
//! some integer that agrees with the operators below, so that the value of `A + B` is always the sum of two values.

use nestrel_constrained::terms::{Expr, Op, Sort};
use nestrel_proof::term::{Head, Signature, Symbol, Term};
use num_bigint::BigInt;

/// The value of a larger term counts as unknown.
const MAX_EXPRESSION_SIZE: usize = 200;
const MAX_SHIFT: u32 = 64;

/// The functions of the standard and of SWI-Prolog that may give something other than an integer, or a new result each
/// time. `infinite` stands for no number where it is a bound.
const INEXACT_FUNCTIONS: &str = "/ ** ^ acos acosh acot acoth asin asinh atan atan2 atanh copysign cos cosh cot cputime e \
    epsilon erf erfc exp float float_fractional_part float_integer_part inf infinite lgamma log log10 log2 nan \
    nexttoward pi random random_float rational rationalize rdiv realtime roundtoward sin sinh sqrt tan tanh";

/// What is known of ground terms. The comparisons are about their values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Test {
    Ground,
    Less,
    AtMost,
    Equal,
    Unequal,
}

/// A predicate for each [`Test`]. Its answers are the ground instances that pass the test.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tests {
    first: Symbol,
}

impl Tests {
    const ALL: [(Test, &str, usize); 5] = [
        (Test::Ground, "ground", 1),
        (Test::Less, "<", 2),
        (Test::AtMost, "=<", 2),
        (Test::Equal, "=:=", 2),
        (Test::Unequal, "=\\=", 2),
    ];

    /// They are new symbols, whatever the program has made of their names.
    pub(crate) fn add_to(signature: &mut Signature) -> Self {
        Self { first: Self::ALL.map(|(_, name, arity)| signature.add(name, arity))[0] }
    }

    pub(crate) fn of(self, symbol: Symbol) -> Option<Test> {
        Self::ALL.get(symbol.index().checked_sub(self.first.index())?).map(|entry| entry.0)
    }

    pub(crate) fn atom(self, test: Test, arguments: impl IntoIterator<Item = Term>) -> Term {
        Term::apply(Symbol(self.first.0 + test as u32), arguments)
    }

    /// The atom that holds just if the comparison does not.
    pub(crate) fn denial(self, test: Test, [first, second]: [Term; 2]) -> Term {
        match test {
            Test::Less => self.atom(Test::AtMost, [second, first]),
            Test::AtMost => self.atom(Test::Less, [second, first]),
            Test::Equal => self.atom(Test::Unequal, [first, second]),
            Test::Unequal => self.atom(Test::Equal, [first, second]),
            Test::Ground => unreachable!("it is no comparison"),
        }
    }
}

pub(crate) fn is_number(signature: &Signature, symbol: Symbol) -> bool {
    signature.name(symbol).trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit())
}

/// Each integer has one name, so two symbols have two values.
pub(crate) fn integer(signature: &Signature, symbol: Symbol) -> Option<BigInt> {
    let name = Some(signature.name(symbol))
        .filter(|_| signature.arity(symbol) == 0 && is_number(signature, symbol))?;
    name.parse().ok().filter(|value: &BigInt| value.to_string() == name)
}

/// Whether evaluating a term with this symbol may give something other than its value.
pub(crate) fn is_inexact(signature: &Signature, symbol: Symbol) -> bool {
    match is_number(signature, symbol) {
        true => integer(signature, symbol).is_none(),
        false => {
            signature.arity(symbol) <= 2
                && INEXACT_FUNCTIONS.split(' ').any(|name| name == signature.name(symbol))
        }
    }
}

/// Writes values as terms over the integers. A variable keeps its number, and stands for its value.
pub(crate) struct Values<'a> {
    /// A symbol beyond it is no operator.
    signature: &'a Signature,
    /// The next variable for a value that is not known.
    unknown: usize,
    /// Whether Prolog evaluates all terms so far without an error, if their variables are integers.
    pub(crate) is_total: bool,
}

impl<'a> Values<'a> {
    /// All variables of the terms are below `variables`.
    pub(crate) fn new(signature: &'a Signature, variables: usize) -> Self {
        Self { signature, unknown: variables, is_total: true }
    }

    pub(crate) fn of(&mut self, term: &Term) -> Expr {
        let known = match term.head() {
            Head::Variable(variable) => Some(Expr::variable(variable.index(), Sort::Int)),
            Head::Symbol(symbol)
                if symbol.index() < self.signature.len() && term.size() <= MAX_EXPRESSION_SIZE =>
            {
                integer(self.signature, symbol).map(Expr::integer).or_else(|| self.operation(symbol, term))
            }
            Head::Symbol(_) => None,
        };
        known.filter(Expr::is_within_limits).unwrap_or_else(|| {
            (self.unknown, self.is_total) = (self.unknown + 1, false);
            Expr::variable(self.unknown - 1, Sort::Int)
        })
    }

    /// What an atom of the tests says.
    pub(crate) fn formula(&mut self, tests: Tests, atom: &Term) -> Expr {
        let op = match atom.symbol().and_then(|root| tests.of(root)) {
            None | Some(Test::Ground) => return Expr::truth(true),
            Some(Test::Less) => Op::Less,
            Some(Test::AtMost) => Op::AtMost,
            Some(Test::Equal) => Op::Equal,
            Some(Test::Unequal) => return self.pair(atom, Op::Equal).negated(),
        };
        self.pair(atom, op)
    }

    fn pair(&mut self, term: &Term, op: Op) -> Expr {
        Expr::apply(op, [0, 1].map(|index| self.of(&term.arguments()[index])))
    }

    fn operation(&mut self, symbol: Symbol, term: &Term) -> Option<Expr> {
        let (name, zero) = (self.signature.name(symbol), Expr::integer(0));
        let minus = |value: &Expr| Expr::apply(Op::Negate, [value.clone()]);
        let choice = |condition, first, second| Expr::apply(Op::Ite, [condition, first, second]);
        Some(match (name, term.arguments()) {
            ("+", [only]) => self.of(only),
            ("-", [only]) => minus(&self.of(only)),
            ("abs", [only]) => {
                let value = self.of(only);
                choice(zero.at_most(&value), value.clone(), minus(&value))
            }
            ("+", [_, _]) => self.pair(term, Op::Add),
            ("-", [_, _]) => self.pair(term, Op::Subtract),
            ("*", [_, _]) => self.pair(term, Op::Multiply),
            ("min" | "max", [first, second]) => {
                let (first, second) = (self.of(first), self.of(second));
                let is_first = if name == "min" { first.at_most(&second) } else { second.at_most(&first) };
                choice(is_first, first, second)
            }
            (">>" | "<<", [number, places]) => {
                let places =
                    u32::try_from(self.of(places).as_integer()?).ok().filter(|&count| count <= MAX_SHIFT)?;
                let op = if name == ">>" { Op::Div } else { Op::Multiply };
                self.of(number).with(op, &Expr::integer(BigInt::from(1) << places))
            }
            // The operators of the terms are Euclidean. `//` and `rem` round to 0, and `div` and `mod` round down.
            ("//" | "rem" | "div" | "mod", [dividend, divisor]) => {
                let (dividend, divisor) = (self.of(dividend), self.of(divisor));
                self.is_total &= divisor.as_integer().is_some_and(|value| *value != BigInt::ZERO);
                let op = if matches!(name, "//" | "div") { Op::Div } else { Op::Mod };
                let signed = if matches!(name, "//" | "rem") { &dividend } else { &divisor };
                let mirrored = match name {
                    "div" => minus(&dividend).with(op, &minus(&divisor)),
                    _ => minus(&minus(&dividend).with(op, &divisor)),
                };
                choice(zero.at_most(signed), dividend.with(op, &divisor), mirrored)
            }
            _ => return None,
        })
    }
}
