//! Tables in which each key belongs to a state, and most states have few.
//!
//! A hash table scatters the keys of neighbouring states, and a large one misses the processor's cache at each look-up.
//! In [`Chains`] the keys of a state are a short list, found through an array. Only a state with more of them
//! hashes its keys.

use std::hash::Hash;
use std::ops::{Index, IndexMut};

use nestrel_base::Result;
use nestrel_base::workspace::{Table, WorkVec, Workspace};

use super::State;

/// What follows the last entry of a chain, and what stands for the chain of a state that has outgrown it.
const END: u32 = u32::MAX;
const HASHED: u32 = u32::MAX - 1;

/// Keys with values, numbered in the order of their arrival. A chain has at most `FEW` keys.
pub(super) struct Chains<K, V = (), const FEW: usize = 4> {
    chains: WorkVec<u32>,
    entries: WorkVec<Entry<K, V>>,
    hashed: Table<(State, K), u32>,
}

#[derive(Clone, Copy)]
struct Entry<K, V> {
    key: (State, K),
    value: V,
    next: u32,
}

impl<K: Copy + Eq + Hash, V: Copy, const FEW: usize> Chains<K, V, FEW> {
    pub(super) fn new(workspace: &Workspace) -> Self {
        Self {
            chains: WorkVec::new(workspace),
            entries: WorkVec::new(workspace),
            hashed: Table::new(workspace),
        }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(super) fn key(&self, id: u32) -> (State, K) {
        self.entries[id as usize].key
    }

    #[inline(always)]
    pub(super) fn find(&self, key: (State, K)) -> Option<u32> {
        match *self.chains.get(key.0.index())? {
            HASHED => self.hashed.get(key),
            first => self.chain(first).find(|&id| self.key(id).1 == key.1),
        }
    }

    /// Adds a key that is not there yet. A failure adds nothing.
    #[inline(always)]
    pub(super) fn add(&mut self, key: (State, K), value: V) -> Result<u32> {
        let id = i32::try_from(self.len()).map_err(|_| self.entries.workspace().spent())? as u32;
        self.entries.reserve(1)?;
        let first = self.chains.slot(key.0.index(), END)?;
        let next = *first;
        match next {
            END => *first = id,
            HASHED => drop(self.hashed.add(key, id)?),
            _ if self.chain(next).nth(FEW - 1).is_none() => self.chains[key.0.index()] = id,
            _ => self.hash_chain(key, id)?,
        }
        self.entries.push(Entry { key, value, next }).map(|()| id)
    }

    #[inline(always)]
    fn chain(&self, mut id: u32) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            self.entries.get(id as usize).map(|entry| std::mem::replace(&mut id, entry.next))
        })
    }

    /// Hashes the keys of a full chain, and one more. An earlier attempt may have left some.
    #[inline(never)]
    fn hash_chain(&mut self, key: (State, K), id: u32) -> Result<()> {
        let mut old = self.chains[key.0.index()];
        while let Some(entry) = self.entries.get(old as usize) {
            self.hashed.intern(entry.key, old)?;
            old = entry.next;
        }
        self.hashed.add(key, id)?;
        self.chains[key.0.index()] = HASHED;
        Ok(())
    }
}

/// Chains for a [large](super::Provider::is_large) automaton. While all fits the cache, hashing is faster.
pub(super) enum StateTable<K, V = (), const FEW: usize = 4> {
    Hashed(Table<(State, K), V>),
    Chained(Chains<K, V, FEW>),
}

impl<K: Copy + Eq + Hash, V: Copy, const FEW: usize> StateTable<K, V, FEW> {
    pub(super) fn new(is_large: bool, workspace: &Workspace) -> Self {
        if is_large { Self::Chained(Chains::new(workspace)) } else { Self::Hashed(Table::new(workspace)) }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Hashed(table) => table.len(),
            Self::Chained(chains) => chains.len(),
        }
    }

    #[inline]
    pub(super) fn key(&self, id: u32) -> (State, K) {
        match self {
            Self::Hashed(table) => table.key(id),
            Self::Chained(chains) => chains.key(id),
        }
    }

    #[inline(always)]
    pub(super) fn find(&self, key: (State, K)) -> Option<u32> {
        match self {
            Self::Hashed(table) => table.find(key),
            Self::Chained(chains) => chains.find(key),
        }
    }

    /// Adds a key that is not there yet.
    #[inline]
    pub(super) fn add(&mut self, key: (State, K), value: V) -> Result<u32> {
        match self {
            Self::Hashed(table) => table.add(key, value),
            Self::Chained(chains) => chains.add(key, value),
        }
    }

    /// The id of `key`, and whether it is new. A new key gets `value`.
    #[inline(always)]
    pub(super) fn intern(&mut self, key: (State, K), value: V) -> Result<(u32, bool)> {
        match self.find(key) {
            Some(id) => Ok((id, false)),
            None => Ok((self.add(key, value)?, true)),
        }
    }
}

impl<K, V, const FEW: usize> Index<u32> for StateTable<K, V, FEW> {
    type Output = V;

    #[inline]
    fn index(&self, id: u32) -> &V {
        match self {
            Self::Hashed(table) => &table[id],
            Self::Chained(chains) => &chains.entries[id as usize].value,
        }
    }
}

impl<K, V, const FEW: usize> IndexMut<u32> for StateTable<K, V, FEW> {
    #[inline]
    fn index_mut(&mut self, id: u32) -> &mut V {
        match self {
            Self::Hashed(table) => &mut table[id],
            Self::Chained(chains) => &mut chains.entries[id as usize].value,
        }
    }
}
