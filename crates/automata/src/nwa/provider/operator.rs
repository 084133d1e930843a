//! What a lazy construction must supply.

use std::any::Any;

use nestrel_base::workspace::{ShelfWriter, Span, WorkVec, Workspace};
use nestrel_base::{Call, Result};

use crate::nwa::{Letter, Provider, State, Via};

/// A construction that works out transitions on demand. [`Lazy`](super::Lazy) caches what it answers.
///
/// A method may fail at any point, and is then asked again later. It holds no `RefCell` borrow on its
/// states while it queries an operand, because a user's callback down there may ask about those states.
pub(crate) trait Operator: Any + Send {
    fn has_state(&self, state: State) -> Result<bool>;

    fn is_final(&self, state: State) -> Result<bool>;

    fn origin(&self, state: State) -> Result<Parentage>;

    /// Appends the initial states, each once.
    fn initial(&self, out: &mut WorkVec<State>, work: Work) -> Result<()>;

    /// Appends the transitions in the order of their letters, each once.
    fn row(&self, state: State, via: Via, out: &mut RowBuffer, work: Work) -> Result<()>;

    /// Appends the targets for one letter, each once, and asks the operands about no other letter.
    fn successors(
        &self,
        state: State,
        via: Via,
        letter: Letter,
        out: &mut WorkVec<State>,
        work: Work,
    ) -> Result<()>;

    fn may_return(&self, state: State, work: Work) -> Result<bool>;

    /// The first operand's state, if each transition of this operator follows one of that operand.
    fn followed(&self, _: State) -> Option<State> {
        None
    }

    /// Whether this is the intersection of the finite words of its two operands.
    fn is_intersection(&self) -> bool {
        false
    }

    /// The minuend, if this is a difference of finite words. The `left` origins are its states.
    fn minuend(&self) -> Option<&Provider> {
        None
    }
}

/// The call in progress, and the shelf of the provider that works for it.
#[derive(Clone, Copy)]
pub(crate) struct Work<'a> {
    pub(crate) call: &'a Call<'a>,
    pub(crate) shelf: &'a ShelfWriter,
}

/// An [`Origin`](super::Origin) before its relation is looked up.
#[derive(Clone, Copy, Default)]
pub(crate) struct Parentage {
    pub(crate) left: Option<State>,
    pub(crate) right: Option<State>,
    pub(crate) relation: Relation,
}

#[derive(Clone, Copy, Default)]
pub(crate) enum Relation {
    #[default]
    None,
    /// It is stored on this provider's shelf.
    Stored(Span),
    /// It is the relation of this state of the last operand, a determinisation that the user never sees.
    OfLastOperand(State),
}

/// A row being written.
pub(crate) struct RowBuffer {
    pub(super) letters: WorkVec<Letter>,
    pub(super) targets: WorkVec<State>,
}

impl RowBuffer {
    pub(super) fn new(workspace: &Workspace) -> Self {
        Self { letters: WorkVec::new(workspace), targets: WorkVec::new(workspace) }
    }

    #[inline]
    pub(crate) fn push(&mut self, letter: Letter, target: State) -> Result<()> {
        self.letters.push(letter)?;
        self.targets.push(target)
    }

    /// Adds a transition on `letter` for each target that `append` adds.
    #[inline]
    pub(crate) fn push_with(
        &mut self,
        letter: Letter,
        append: impl FnOnce(&mut WorkVec<State>) -> Result<()>,
    ) -> Result<()> {
        append(&mut self.targets)?;
        while self.letters.len() < self.targets.len() {
            self.letters.push(letter)?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.letters.clear();
        self.targets.clear();
    }
}
