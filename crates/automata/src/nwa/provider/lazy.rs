//! The cache and the lock around an [`Operator`].
//!
//! Answers go on the provider's shelf, where they stay put for as long as the provider lives. The lock is
//! re-entrant, so that a callback can read the providers that its own call is using.

use std::any::Any;
use std::cell::{Cell, RefCell, RefMut};

use nestrel_base::workspace::{Shelf, ShelfWriter, Span, Table, WorkVec};
use nestrel_base::{Call, Error, ErrorKind, Result};
use parking_lot::{ReentrantMutex, ReentrantMutexGuard};

use super::operator::{Operator, Relation, RowBuffer, Work};
use super::{CacheSize, Origin, Provider};
use crate::nwa::row::Moves;
use crate::nwa::state_table::StateTable;
use crate::nwa::{Kind, Letter, Row, StackTop, State, Via};

pub(super) struct Lazy<O: ?Sized = dyn Operator> {
    pub(super) operands: Vec<Provider>,
    shelf: Shelf,
    locked: ReentrantMutex<Locked<O>>,
}

pub(super) struct Locked<O: ?Sized = dyn Operator> {
    writer: ShelfWriter,
    cache: RefCell<Cache>,
    /// Borrowed while the operator works, which keeps a callback from starting it again.
    buffer: RefCell<RowBuffer>,
    transitions: Cell<usize>,
    operator: O,
}

pub(super) type Guard<'a> = ReentrantMutexGuard<'a, Locked>;

struct Cache {
    initial: Option<Span>,
    expanded: WorkVec<Option<Expanded>>,
    return_rows: StateTable<StackTop, Span, 16>,
    successors: Table<(State, StackTop, Letter), Span>,
    distinct_letters: Table<(State, StackTop, Kind), Span>,
}

/// A row's span covers its letters and then as many targets.
#[derive(Clone, Copy)]
struct Expanded {
    internal: Span,
    calls: Span,
    may_return: bool,
}

impl<O: Operator> Lazy<O> {
    pub(super) fn new(operator: O, operands: Vec<Provider>, writer: ShelfWriter) -> Self {
        let workspace = writer.workspace();
        let cache = Cache {
            initial: None,
            expanded: WorkVec::new(workspace),
            return_rows: StateTable::new(operands.first().is_some_and(Provider::is_large), workspace),
            successors: Table::new(workspace),
            distinct_letters: Table::new(workspace),
        };
        let (shelf, buffer) = (writer.shelf().clone(), RefCell::new(RowBuffer::new(workspace)));
        let locked =
            Locked { writer, cache: RefCell::new(cache), buffer, transitions: Cell::new(0), operator };
        Self { operands, shelf, locked: ReentrantMutex::new(locked) }
    }
}

impl Lazy {
    #[inline]
    pub(super) fn lock(&self) -> Result<Guard<'_>> {
        self.locked
            .try_lock()
            .ok_or_else(|| Error::new(ErrorKind::Busy, "the provider is in use on another thread"))
    }

    pub(super) fn is_held_here(&self) -> bool {
        self.locked.is_owned_by_current_thread()
    }

    pub(super) fn with_operator<O: Operator, T>(&self, work: impl FnOnce(&O) -> Result<T>) -> Result<T> {
        let locked = self.lock()?;
        let _working = locked.empty_buffer()?;
        let operator: &dyn Any = &locked.operator;
        work(operator.downcast_ref().expect("the operator has the type that it was made with"))
    }

    /// Reads what the operator knows already, which it can tell even while it works.
    #[inline]
    pub(super) fn inspect<T>(&self, read: impl FnOnce(&dyn Operator) -> T) -> Result<T> {
        Ok(read(&self.lock()?.operator))
    }

    pub(super) fn cache_size(&self, call: &Call) -> Result<CacheSize> {
        let locked = self.lock()?;
        let cache = locked.cache.borrow();
        let mut is_asked = WorkVec::new(call.scratch()?);
        is_asked.extend(cache.expanded.iter().map(Option::is_some))?;
        let exits = (0..cache.return_rows.len() as u32).map(|id| cache.return_rows.key(id).0);
        for state in exits.chain((0..cache.successors.len() as u32).map(|id| cache.successors.key(id).0)) {
            call.tick(1)?;
            *is_asked.slot(state.index(), false)? = true;
        }
        let states = is_asked.iter().filter(|&&is_asked| is_asked).count();
        Ok(CacheSize { states, transitions: locked.transitions.get() })
    }

    pub(super) fn has_state(&self, state: State) -> Result<bool> {
        self.lock()?.operator.has_state(state)
    }

    #[inline]
    pub(super) fn is_final(&self, state: State) -> Result<bool> {
        self.lock()?.operator.is_final(state)
    }

    pub(super) fn origin(&self, state: State) -> Result<Origin<'_>> {
        let parentage = self.lock()?.operator.origin(state)?;
        let relation = match (parentage.relation, self.operands.last()) {
            (Relation::Stored(span), _) => self.shelf.get(span),
            (Relation::OfLastOperand(state), Some(operand)) => operand.origin_of(state)?.relation,
            _ => &[],
        };
        Ok(Origin { left: parentage.left, right: parentage.right, relation })
    }

    pub(super) fn initial(&self, call: &Call) -> Result<&[State]> {
        let locked = self.lock()?;
        if let Some(span) = locked.cache.borrow().initial {
            return Ok(self.shelf.get(span));
        }
        let mut buffer = locked.empty_buffer()?;
        locked.operator.initial(&mut buffer.targets, locked.work(call))?;
        let span = locked.writer.put(&buffer.targets)?;
        locked.cache.borrow_mut().initial = Some(span);
        Ok(self.shelf.get(span))
    }

    #[inline(always)]
    pub(super) fn moves(&self, state: State, call: &Call) -> Result<Moves<'_>> {
        let Expanded { internal, calls, may_return } = self.lock()?.expanded(state, call)?;
        Ok(Moves { internal: self.row_at(internal), calls: self.row_at(calls), may_return })
    }

    pub(super) fn may_return(&self, state: State, call: &Call) -> Result<bool> {
        let locked = self.lock()?;
        match locked.cached(state) {
            Some(expanded) => Ok(expanded.may_return),
            None => {
                let _working = locked.empty_buffer()?;
                locked.operator.may_return(state, locked.work(call))
            }
        }
    }

    pub(super) fn row(&self, state: State, via: Via, call: &Call) -> Result<Row<'_>> {
        let locked = self.lock()?;
        Ok(self.row_at(match via {
            Via::Internal => locked.expanded(state, call)?.internal,
            Via::Call => locked.expanded(state, call)?.calls,
            Via::Return(top) => locked.return_row(state, top, call)?,
        }))
    }

    pub(super) fn successors(&self, state: State, via: Via, letter: Letter, call: &Call) -> Result<&[State]> {
        let locked = self.lock()?;
        let key = (state, via.top(), letter);
        if let Some(span) = locked.cache.borrow().successors.get(key) {
            return Ok(self.shelf.get(span));
        }
        let mut buffer = locked.empty_buffer()?;
        locked.operator.successors(state, via, letter, &mut buffer.targets, locked.work(call))?;
        locked.count(buffer.targets.len(), call)?;
        let span = locked.writer.put(&buffer.targets)?;
        locked.cache.borrow_mut().successors.add(key, span)?;
        Ok(self.shelf.get(span))
    }

    pub(super) fn enabled_letters(&self, state: State, via: Via, call: &Call) -> Result<&[Letter]> {
        let locked = self.lock()?;
        let row = self.row(state, via, call)?;
        if !row.has_choice() {
            return Ok(row.letters());
        }
        let key = (state, via.top(), via.kind());
        if let Some(span) = locked.cache.borrow().distinct_letters.get(key) {
            return Ok(self.shelf.get(span));
        }
        let mut letters = WorkVec::new(locked.writer.workspace());
        letters.extend(row.by_letter().map(|(letter, _)| letter))?;
        let span = locked.writer.put(&letters)?;
        locked.cache.borrow_mut().distinct_letters.add(key, span)?;
        Ok(self.shelf.get(span))
    }

    #[inline(always)]
    fn row_at(&self, span: Span) -> Row<'_> {
        let words: &[u32] = self.shelf.get(span);
        let (letters, targets) = words.split_at(words.len() / 2);
        Row::new(bytemuck::cast_slice(letters), bytemuck::cast_slice(targets))
    }
}

impl Locked {
    #[inline]
    fn work<'a>(&'a self, call: &'a Call<'a>) -> Work<'a> {
        Work { call, shelf: &self.writer }
    }

    #[inline]
    fn empty_buffer(&self) -> Result<RefMut<'_, RowBuffer>> {
        let mut buffer = self.buffer.try_borrow_mut().map_err(|_| {
            Error::new(
                ErrorKind::Busy,
                "a callback asked for new transitions of a provider that is waiting for it",
            )
        })?;
        buffer.clear();
        Ok(buffer)
    }

    #[inline]
    fn count(&self, transitions: usize, call: &Call) -> Result<()> {
        call.limits().allow_transitions(self.transitions.get() + transitions)?;
        call.tick(1 + transitions)?;
        self.transitions.set(self.transitions.get() + transitions);
        Ok(())
    }

    #[inline(always)]
    fn cached(&self, state: State) -> Option<Expanded> {
        self.cache.borrow().expanded.get(state.index()).copied().flatten()
    }

    #[inline(always)]
    fn expanded(&self, state: State, call: &Call) -> Result<Expanded> {
        if let Some(expanded) = self.cached(state) {
            return Ok(expanded);
        }
        // A failed expansion starts afresh, and would count its first row twice.
        let counted = self.transitions.get();
        self.expand(state, call).inspect_err(|_| self.transitions.set(counted))
    }

    #[inline(never)]
    fn expand(&self, state: State, call: &Call) -> Result<Expanded> {
        let mut buffer = self.empty_buffer()?;
        let expanded = Expanded {
            internal: self.shelve_row(state, Via::Internal, &mut buffer, call)?,
            calls: self.shelve_row(state, Via::Call, &mut buffer, call)?,
            may_return: self.operator.may_return(state, self.work(call))?,
        };
        *self.cache.borrow_mut().expanded.slot(state.index(), None)? = Some(expanded);
        Ok(expanded)
    }

    fn return_row(&self, state: State, top: StackTop, call: &Call) -> Result<Span> {
        if let Cache { return_rows, .. } = &*self.cache.borrow()
            && let Some(id) = return_rows.find((state, top))
        {
            return Ok(return_rows[id]);
        }
        let span = self.shelve_row(state, Via::Return(top), &mut *self.empty_buffer()?, call)?;
        self.cache.borrow_mut().return_rows.add((state, top), span)?;
        Ok(span)
    }

    #[inline(always)]
    fn shelve_row(&self, state: State, via: Via, buffer: &mut RowBuffer, call: &Call) -> Result<Span> {
        buffer.clear();
        self.operator.row(state, via, buffer, self.work(call))?;
        self.count(buffer.targets.len(), call)?;
        self.writer.put_both(&buffer.letters, &buffer.targets)
    }
}
