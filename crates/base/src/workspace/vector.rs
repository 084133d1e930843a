//! A growing array in a workspace.

use std::ops::{Deref, DerefMut};

use allocator_api2::vec::Vec;

use super::{Workspace, watch};
use crate::{Call, Result, sort_distinct};

/// Bytes copied or filled between two checks for cancellation.
const CHUNK_BYTES: usize = 1 << 20;

/// A growing array in a workspace. After a failure it holds what it held before, or for `grow_to` and
/// `extend` a prefix of what was to be added.
pub struct WorkVec<T>(Vec<T, Workspace>);

impl<T: Copy> WorkVec<T> {
    const CHUNK: usize = CHUNK_BYTES / size_of::<T>();

    pub fn new(workspace: &Workspace) -> Self {
        Self(Vec::new_in(workspace.clone()))
    }

    pub fn filled(length: usize, value: T, workspace: &Workspace) -> Result<Self> {
        let mut vector = Self::new(workspace);
        vector.grow_to(length, value)?;
        Ok(vector)
    }

    pub fn workspace(&self) -> &Workspace {
        self.0.allocator()
    }

    #[inline]
    pub fn push(&mut self, value: T) -> Result<()> {
        self.reserve(1)?;
        let length = self.0.len();
        // SAFETY: there is room for one more, and it is written before it counts.
        unsafe {
            self.0.as_mut_ptr().add(length).write(value);
            self.0.set_len(length + 1);
        }
        Ok(())
    }

    #[inline]
    pub fn extend(&mut self, values: impl IntoIterator<Item = T>) -> Result<()> {
        for value in values {
            if self.len() % Self::CHUNK == Self::CHUNK - 1 {
                watch::check()?;
            }
            self.push(value)?;
        }
        Ok(())
    }

    #[inline]
    pub fn extend_from_slice(&mut self, values: &[T]) -> Result<()> {
        self.reserve(values.len())?;
        let mut length = self.0.len();
        for (index, chunk) in values.chunks(Self::CHUNK).enumerate() {
            if index > 0 {
                watch::check()?;
            }
            // SAFETY: room for all of `values` is reserved, and they cannot lie in a vector borrowed mutably.
            unsafe { self.0.as_mut_ptr().add(length).copy_from_nonoverlapping(chunk.as_ptr(), chunk.len()) };
            length += chunk.len();
        }
        // SAFETY: everything up to `length` is written.
        unsafe { self.0.set_len(length) };
        Ok(())
    }

    /// Appends copies of `value` until there are at least `length` elements.
    pub fn grow_to(&mut self, length: usize, value: T) -> Result<()> {
        self.reserve(length.saturating_sub(self.len()))?;
        while length.saturating_sub(self.len()) > Self::CHUNK {
            self.0.resize(self.0.len() + Self::CHUNK, value);
            watch::check()?;
        }
        self.0.resize(length.max(self.0.len()), value);
        Ok(())
    }

    /// The element at `index`, in an array that reads as `default` beyond its end.
    #[inline]
    pub fn slot(&mut self, index: usize, default: T) -> Result<&mut T> {
        if index >= self.len() {
            // Ids arrive in rising order, so filling a little ahead saves most of these calls.
            self.grow_to((index + 1).next_multiple_of(32), default)?;
        }
        Ok(&mut self[index])
    }

    /// Sorts the elements from `start` on, and keeps one of each key among them.
    #[inline]
    pub fn sort_distinct_from<K: Ord>(
        &mut self,
        start: usize,
        key: impl Fn(&T) -> K,
        call: &Call,
    ) -> Result<()> {
        let kept = sort_distinct(&mut self[start..], key, call)?;
        self.truncate(start + kept);
        Ok(())
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.0.pop()
    }

    #[inline]
    pub fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }

    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub fn reserve(&mut self, additional: usize) -> Result<()> {
        if additional <= self.0.capacity() - self.0.len() { Ok(()) } else { self.relocate(additional) }
    }

    #[cold]
    fn relocate(&mut self, additional: usize) -> Result<()> {
        let workspace = self.workspace();
        let bytes = (self.len().checked_add(additional))
            .and_then(|length| length.checked_mul(size_of::<T>()))
            .and_then(|bytes| bytes.max(256).checked_next_power_of_two())
            .ok_or_else(|| workspace.spent())?;
        if self.0.capacity() == 0 {
            return self.0.try_reserve_exact(bytes / size_of::<T>()).map_err(|_| self.workspace().spent());
        }
        let mut larger = Self::new(workspace);
        larger.0.try_reserve_exact(bytes / size_of::<T>()).map_err(|_| workspace.spent())?;
        larger.extend_from_slice(self)?;
        *self = larger;
        Ok(())
    }
}

impl<T> Deref for WorkVec<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for WorkVec<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
