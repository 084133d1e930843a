//! The symbolic state of the two programs.
//!
//! The programs have one *common memory* as long as they do the same to it. An object whose address never leaves the
//! variables is *private*: it is kept apart, has no name in any term, and need not have a like in the other program.

use std::collections::BTreeMap;

use nestrel_c_language::program::Scalar;

use super::facts::Facts;
use super::terms::Term;

/// A variable. That of a local or a global that is an object also names the object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Holder {
    Global(usize),
    /// By the position of its frame among the thread's.
    Local {
        depth: usize,
        local: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Slot {
    Memory,
    Input,
    /// One that the state lacks may not be read.
    Variable(Holder),
    /// The cell at this offset of an object in cells. One that the state lacks is zero or unset, as the object began.
    Cell(Holder, u64),
    /// The bytes of a whole object, or the pointer to a local that is in the common memory.
    Content(Holder),
    Size(Holder),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Value {
    /// For a pointer to a private object, that object. The term then tells only the offset and the bounds.
    pub(super) object: Option<Holder>,
    pub(super) term: Term,
}

impl From<Term> for Value {
    fn from(term: Term) -> Self {
        Self { object: None, term }
    }
}

/// How an object is kept. The walk takes the first form that suits all that it meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Form {
    /// Private, with a slot for each cell. Each access has a constant offset, and no two overlap in part.
    Cells,
    /// Private, with one term for all its bytes. It holds no pointer to a private object.
    Whole,
    Common,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Object {
    pub(super) form: Form,
    pub(super) is_zeroed: bool,
    pub(super) is_read_only: bool,
    pub(super) is_on_heap: bool,
}

/// The declaration of an object or a global, on a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Site {
    Global { side: usize, global: usize },
    Local { side: usize, function: usize, local: usize },
}

/// A loop that is being unrolled.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Unrolling {
    pub(super) head: usize,
    pub(super) rounds: usize,
    /// Whether a constant has decided in this round that the loop goes on.
    pub(super) is_counted: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Frame {
    pub(super) function: usize,
    pub(super) block: usize,
    /// The next instruction. In a frame that waits, that is the call.
    pub(super) index: usize,
    /// Whether it may go on in its block, if that is the head of a loop.
    pub(super) is_let_in: bool,
    /// From the outermost.
    pub(super) unrollings: Vec<Unrolling>,
}

impl Frame {
    pub(super) fn new(function: usize) -> Self {
        Self { function, block: 0, index: 0, is_let_in: false, unrollings: Vec::new() }
    }
}

/// The state of one program.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Thread {
    pub(super) frames: Vec<Frame>,
    pub(super) objects: BTreeMap<Holder, Object>,
    pub(super) values: BTreeMap<Slot, Value>,
    /// What it has printed and the other has not yet.
    pub(super) printed: Vec<Term>,
}

impl Thread {
    pub(super) fn site(&self, side: usize, holder: Holder) -> Site {
        match holder {
            Holder::Global(global) => Site::Global { side, global },
            Holder::Local { depth, local } => {
                Site::Local { side, function: self.frames[depth].function, local }
            }
        }
    }

    pub(super) fn term(&self, slot: Slot) -> Term {
        self.values[&slot].term
    }

    pub(super) fn set(&mut self, slot: Slot, term: Term) {
        self.values.insert(slot, term.into());
    }
}

/// That an operation does not fail.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Check {
    pub(super) truth: Term,
    /// Whether its failure is an overflow.
    pub(super) is_overflow: bool,
}

#[derive(Clone, Default)]
pub(super) struct State {
    pub(super) threads: [Thread; 2],
    pub(super) facts: Facts,
    /// The checks of the second program that the facts do not yet show, in their order.
    pub(super) owed: Vec<Check>,
}

impl State {
    /// Whether neither program is ahead of the other in what could tell them apart.
    pub(super) fn is_settled(&self) -> bool {
        self.owed.is_empty() && self.threads.iter().all(|thread| thread.printed.is_empty())
    }

    pub(super) fn size(&self) -> usize {
        self.facts.iter().len() + self.threads.iter().map(|thread| thread.values.len()).sum::<usize>()
    }
}

/// The cells of an object in cells that any run has accessed, by their offsets. No two overlap.
pub(super) type Layout = BTreeMap<u64, Scalar>;
