//! Symbolic values, which both programs share. Each is kept once and in a normal form, so that like values are one term.
//!
//! A term is a total function of its symbols. Where C's operation fails the term has some value in its range, and a
//! separate *check* says that it does not fail. A truth is a term that is 0 or 1.

mod choices;
mod integers;
mod memory;
mod sums;

use std::sync::Arc;

pub(super) use choices::Row;
use foldhash::HashMap;
use nestrel_c_language::program::{
    Cell, Channel, Comparison, Integer, IntegerModel, Numeral, Operator, Real, Scalar,
};
use smallvec::SmallVec;
pub(super) use sums::{Linear, Range};

/// The greatest height of a term.
const MAX_HEIGHT: u32 = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Term(u32);

/// What a variable may hold in place of a value. Each case includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Flaw {
    None,
    /// A byte that can only be copied, such as padding.
    Piece,
    Unset,
}

/// An input: an argument, or a field of the description of standard input, or an element or the length of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Name {
    Argument(usize),
    Field(usize),
    Element(usize, usize),
    Length(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Symbol(usize, Range, Flaw),
    /// A symbol that all cases have in common in which it has this range.
    Given(Name, Range),
    Unset,
    /// A constant, and a coefficient for each operand.
    Sum(i128, Box<[i128]>),
    /// The mathematical result of any operator but `+` and `-`.
    Exact(Operator),
    /// The quotient by a positive number, rounded down.
    Floor(i128),
    /// The value of the type that has the same lowest bits.
    Wrap(Integer),
    IsNatural,
    IsZero,
    /// Whether the value is without this flaw and any worse one.
    Lacks(Flaw),
    /// Of a truth and two values: the first value if it holds, and otherwise the second.
    Choice {
        is_number: bool,
    },
    /// The greatest or the least of some integers.
    Extreme {
        is_greatest: bool,
    },
    /// Of an offset and a value for each offset of the row: the value at that offset, or else the last.
    Pick {
        row: Row,
        is_number: bool,
    },

    Null,
    /// The start of a private object, which the term does not name.
    Start,
    /// A global's object or a function, by the name that it shares with its partner.
    Global(usize),
    Function(usize),
    /// A *base*, moved by so many bytes. A base is any pointer but this.
    At,
    /// A base whose bounds are cut to those from an offset on, and so many bytes.
    Narrowed,
    Widened,
    Packed,
    /// Whether two pointers coincide. Each is a root and an offset.
    Coincide,
    /// Whether a root points to an object.
    IsObject,
    /// The bytes of one object: its entries, written in their order over zeros or unset bytes.
    Table {
        is_zeroed: bool,
        /// Whether an entry was more than a character, after which unset bytes count as padding.
        may_have_padding: bool,
    },
    Entry(u64, Cell),
    /// Of a memory, a root and an offset. A store has the value too, and gives a memory.
    Load(Cell),
    Store(Cell),

    /// A function of which nothing is known but the range of its results.
    Unknown(Unknown),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Unknown {
    Real(Real, u64),
    RealArithmetic(Operator, Real),
    RealNegate(Real),
    RealCompare(Comparison, Real),
    ToReal(Real),
    Resize(Real),
    Truncate(Real, Integer),
    ToPointer,
    /// The bytes between two pointers.
    Distance,
    SameObject,
    /// A function of `math.h`, with the kind of its result.
    Pure(Arc<str>, Scalar),
    /// What only an assumption asks.
    Extent(u64),
    Terminator(Integer),
    /// That an operation is defined.
    May(Act),
    /// The memory or the input after an operation.
    After(Act),
    /// The pointer to the next object of a memory, and what `malloc` gives there for a size.
    NewObject,
    NewObjectOrNull,
    NextByte,
    NextNumber(Numeral, Scalar),
    NumberStatus(Numeral, Scalar),
    /// What is printed, by a conversion of `printf` or else as a byte.
    Printed(Channel, Option<Arc<str>>),
}

/// An operation that may fail, or that changes the memory or the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Act {
    Truncate(Real, Integer),
    Move,
    Subtract,
    /// An access as far as bounds, life and alignment go.
    Reach {
        cell: Cell,
        is_written: bool,
    },
    /// A load as far as the bytes go.
    Decode(Cell),
    Allocate {
        is_on_heap: bool,
    },
    Renew,
    Release,
    Free,
    Copy {
        may_overlap: bool,
        is_within_one: bool,
    },
    Fill,
    Peek,
    TakeByte,
    SkipSpace,
    TakeNumber(Numeral, Scalar),
}

/// A computation whose result is kept, since its terms may be long and it may come again in each case.
#[derive(PartialEq, Eq, Hash)]
enum Task {
    Sum(i128, [(Term, i128); 2]),
    IsNatural(Term),
    IsZero(Term),
    Lacks(Term, Flaw),
    Choice(Term, [Term; 2], bool),
    AtOffset([Term; 2], i128),
}

type Operands = SmallVec<[Term; 4]>;

struct Node {
    op: Op,
    operands: Operands,
    range: Range,
    flaw: Flaw,
    /// A bit for each symbol in it, by that symbol's number modulo 64.
    symbols: u64,
    height: u32,
}

pub(super) struct Terms {
    model: IntegerModel,
    nodes: Vec<Node>,
    known: HashMap<(Op, Operands), Term>,
    results: HashMap<Task, Term>,
    /// Whether a number or a term has grown too large. From then on the terms mean nothing.
    pub(super) is_spoilt: bool,
    /// The work since this was last taken.
    pub(super) work: usize,
}

/// A value for each of some symbols, with what is known of its effect on other terms.
#[derive(Default)]
pub(super) struct Substitution {
    images: HashMap<Term, Term>,
    symbols: u64,
    /// The images that may have a worse flaw than the term that each stands for, with that term's flaw. So `x + y`
    /// becomes `x` where `y` is 0, and is then a value only if `x` is.
    pub(super) exposed: Vec<(Term, Flaw)>,
}

impl Terms {
    pub(super) const ZERO: Term = Term(0);
    pub(super) const ONE: Term = Term(1);
    pub(super) const UNSET: Term = Term(2);
    pub(super) const NULL: Term = Term(3);
    pub(super) const START: Term = Term(4);

    pub(super) fn new(model: IntegerModel) -> Self {
        let (nodes, known, results) = Default::default();
        let mut terms = Self { model, nodes, known, results, is_spoilt: false, work: 0 };
        for op in [Op::Sum(0, [].into()), Op::Sum(1, [].into()), Op::Unset, Op::Null, Op::Start] {
            terms.node(op, &[]);
        }
        terms
    }

    pub(super) fn count(&self) -> usize {
        self.nodes.len() + self.results.len() / 2
    }

    pub(super) fn op(&self, term: Term) -> &Op {
        &self.nodes[term.0 as usize].op
    }

    pub(super) fn operands(&self, term: Term) -> &[Term] {
        &self.nodes[term.0 as usize].operands
    }

    pub(super) fn range(&self, term: Term) -> Range {
        self.nodes[term.0 as usize].range
    }

    pub(super) fn flaw(&self, term: Term) -> Flaw {
        self.nodes[term.0 as usize].flaw
    }

    pub(super) fn is_arithmetic(&self, term: Term) -> bool {
        matches!(
            self.op(term),
            Op::Sum(..)
                | Op::Exact(_)
                | Op::Floor(_)
                | Op::Wrap(_)
                | Op::IsNatural
                | Op::IsZero
                | Op::Choice { is_number: true }
                | Op::Extreme { .. }
                | Op::Pick { is_number: true, .. }
        )
    }

    /// It is true only of an integer, though not of each.
    pub(super) fn is_number(&self, term: Term) -> bool {
        self.is_arithmetic(term) || self.range(term) != Range::ALL
    }

    /// It is false only if the two have no symbol in common.
    pub(super) fn may_share_symbols(&self, first: Term, second: Term) -> bool {
        self.nodes[first.0 as usize].symbols & self.nodes[second.0 as usize].symbols != 0
    }

    pub(super) fn range_of(&self, kind: Scalar) -> Range {
        match kind {
            Scalar::Integer(kind) if kind.is_bounded(self.model) => Range::of(kind),
            _ => Range::ALL,
        }
    }

    /// A symbol that is in no other term.
    pub(super) fn symbol(&mut self, range: Range, flaw: Flaw) -> Term {
        self.node(Op::Symbol(self.nodes.len(), range, flaw), &[])
    }

    pub(super) fn unknown(&mut self, function: Unknown, operands: &[Term]) -> Term {
        self.apply(Op::Unknown(function), operands)
    }

    /// The normal form of an operator with these operands.
    pub(super) fn apply(&mut self, op: Op, operands: &[Term]) -> Term {
        match (&op, operands) {
            (Op::Sum(constant, coefficients), _) => {
                let parts = Vec::from_iter(operands.iter().copied().zip(coefficients.iter().copied()));
                self.sum(*constant, &parts)
            }
            (&Op::Exact(operator), &[first, second]) => self.exact(operator, first, second),
            (&Op::Floor(divisor), &[only]) => self.floor(only, divisor),
            (&Op::Wrap(kind), &[only]) => self.wrap(only, kind),
            (Op::IsNatural, &[only]) => self.is_natural(only),
            (Op::IsZero, &[only]) => self.is_zero(only),
            (&Op::Lacks(flaw), &[only]) => self.lacks(only, flaw),
            (&Op::Choice { is_number }, &[truth, yes, no]) => self.choice(truth, [yes, no], is_number),
            (Op::At, &[pointer, bytes]) => self.moved(pointer, bytes),
            (Op::Narrowed, &[pointer, from, bytes]) => self.narrowed(pointer, from, bytes),
            (Op::Widened, &[pointer]) => self.widened(pointer),
            (Op::Packed, &[pointer]) => self.packed(pointer),
            (Op::IsObject, &[pointer]) => self.is_object(pointer),
            (Op::Coincide, &[first, first_offset, second, second_offset]) => {
                let [first, second] = [self.moved(first, first_offset), self.moved(second, second_offset)];
                self.coincide(first, second)
            }
            (&Op::Load(cell), &[memory, root, offset]) => {
                let pointer = self.moved(root, offset);
                self.load(cell, memory, pointer).0
            }
            (&Op::Store(cell), &[memory, root, offset, value]) => {
                let pointer = self.moved(root, offset);
                self.store(cell, memory, pointer, value)
            }
            (
                Op::Unknown(Unknown::RealArithmetic(Operator::Add | Operator::Multiply, _)),
                &[first, second],
            )
            | (Op::Unknown(Unknown::RealCompare(Comparison::Equal, _)), &[first, second]) => {
                self.node(op, &[first.min(second), first.max(second)])
            }
            _ => self.node(op, operands),
        }
    }

    fn once(&mut self, task: Task, work: impl FnOnce(&mut Self) -> Term) -> Term {
        self.work += 1;
        if let Some(&known) = self.results.get(&task) {
            return known;
        }
        let result = work(self);
        *self.results.entry(task).or_insert(result)
    }

    /// The term as it is written.
    fn node(&mut self, op: Op, operands: &[Term]) -> Term {
        self.work += 2 + operands.len() / 4;
        let key = (op, Operands::from_slice(operands));
        if let Some(&term) = self.known.get(&key) {
            return term;
        }
        let (op, below) = (&key.0, || operands.iter().map(|operand| &self.nodes[operand.0 as usize]));
        let own = if matches!(op, Op::Symbol(..) | Op::Given(..)) { 1 << (self.nodes.len() % 64) } else { 0 };
        let height = below().map(|node| node.height + 1).max().unwrap_or(0);
        let node = Node {
            op: op.clone(),
            operands: key.1.clone(),
            range: self.new_range(op, operands),
            flaw: match op {
                Op::Symbol(_, _, flaw) => *flaw,
                Op::Unset => Flaw::Unset,
                Op::At => self.flaw(operands[0]),
                Op::Choice { .. } => self.flaw(operands[1]).max(self.flaw(operands[2])),
                Op::Load(Cell::Whole(Scalar::Integer(Integer { bits: 8, .. }))) => Flaw::Piece,
                _ => Flaw::None,
            },
            symbols: below().fold(own, |symbols, node| symbols | node.symbols),
            height,
        };
        if height > MAX_HEIGHT {
            self.is_spoilt = true;
            return Self::ZERO;
        }
        let term = Term(self.nodes.len() as u32);
        self.nodes.push(node);
        self.known.insert(key, term);
        term
    }

    fn new_range(&self, op: &Op, operands: &[Term]) -> Range {
        let range = |index: usize| self.range(operands[index]);
        match op {
            Op::Symbol(_, range, _) | Op::Given(_, range) => *range,
            Op::Choice { .. } | Op::Pick { .. } => (2..operands.len()).map(range).fold(range(1), Range::hull),
            &Op::Extreme { is_greatest } => (1..operands.len())
                .map(range)
                .fold(range(0), |first, second| first.extreme(second, is_greatest)),
            Op::Unset => Range::only(0),
            Op::Sum(constant, coefficients) => {
                self.range_of_sum(*constant, operands.iter().copied().zip(coefficients.iter().copied()))
            }
            Op::Exact(operator) => Range::of_result(*operator, range(0), range(1)),
            Op::Floor(divisor) => range(0).floor(*divisor),
            Op::Wrap(kind) | Op::Load(Cell::Field { kind, .. }) => Range::of(*kind),
            Op::IsNatural | Op::IsZero | Op::Lacks(_) | Op::Coincide | Op::IsObject => Range::TRUTH,
            Op::Load(Cell::Whole(kind)) => self.range_of(*kind),
            Op::Unknown(function) => match *function {
                Unknown::RealCompare(..) | Unknown::SameObject | Unknown::May(_) => Range::TRUTH,
                Unknown::Truncate(_, kind) => self.range_of(Scalar::Integer(kind)),
                Unknown::Pure(_, kind) | Unknown::NextNumber(_, kind) => self.range_of(kind),
                Unknown::Extent(_) | Unknown::Terminator(_) => Range { least: Some(0), most: None },
                Unknown::NextByte => Range::between(-1, 255),
                Unknown::NumberStatus(..) => Range::between(-1, 1),
                _ => Range::ALL,
            },
            _ => Range::ALL,
        }
    }

    pub(super) fn lacks(&mut self, value: Term, flaw: Flaw) -> Term {
        match self.split(value).0 {
            base if self.flaw(base) < flaw => Self::ONE,
            Self::UNSET => Self::ZERO,
            base if let (Op::Choice { .. }, &[truth, yes, no]) = (self.op(base), self.operands(base)) => self
                .once(Task::Lacks(base, flaw), |terms| {
                    let cases = [yes, no].map(|case| terms.lacks(case, flaw));
                    terms.choice(truth, cases, true)
                }),
            base => self.node(Op::Lacks(flaw), &[base]),
        }
    }

    pub(super) fn substitution(&self, pairs: impl IntoIterator<Item = (Term, Term)>) -> Substitution {
        let images = HashMap::from_iter(pairs);
        let symbols =
            images.keys().fold(0, |symbols, symbol| symbols | self.nodes[symbol.0 as usize].symbols);
        Substitution { images, symbols, exposed: Vec::new() }
    }

    /// Replaces all the symbols at once.
    pub(super) fn substitute(&mut self, term: Term, substitution: &mut Substitution) -> Term {
        let node = &self.nodes[term.0 as usize];
        if node.symbols & substitution.symbols == 0 {
            return term;
        } else if let Some(&image) = substitution.images.get(&term) {
            return image;
        }
        let (op, old) = (node.op.clone(), node.operands.clone());
        let new = Operands::from_iter(old.iter().map(|&operand| self.substitute(operand, substitution)));
        let image = if new == old { term } else { self.apply(op, &new) };
        self.work += 1;
        if self.flaw(image) > self.flaw(term) {
            substitution.exposed.push((image, self.flaw(term)));
        }
        substitution.images.insert(term, image);
        image
    }
}
