//! Grouping of partial maps so that the maps in a group agree wherever two are defined.
//!
//! The fewest groups are as hard to find as a graph colouring, so this is greedy.
//!
//! The keys come in *zones*, on each of which a map is defined either wholly or not at all. A whole zone then counts as
//! one key, and the keys at which a map has the commonest value need no entries.

use nestrel_base::workspace::{SliceTable, Table, WorkVec, Workspace};
use nestrel_base::{Call, Result, sort_by_key};

/// How many colours are tried for a map that shares no entry with one.
const BLIND_TRIES: u32 = 32;

/// The part of a map on a zone where it has no entry.
const BLANK: u32 = u32::MAX;

/// A zone, a key in it, and a value.
pub(super) type Entry = (u32, u32, u64);

pub(super) struct Colouring {
    /// The entries that a map has in one zone.
    parts: SliceTable<Entry>,
    /// Each map as its zones, with the ids of their parts.
    maps: SliceTable<(u32, u32)>,
    map: WorkVec<(u32, u32)>,
    /// For each map added: first its id in `maps`, and after `solve` its colour.
    pub(super) groups: WorkVec<u32>,
    order: WorkVec<u32>,
    colour_of_map: WorkVec<u32>,
    /// By colour and zone.
    values: Table<(u32, u32), u32>,
    /// A colour that has this part in this zone.
    holders: Table<(u32, u32), u32>,
}

impl Colouring {
    pub(super) fn new(workspace: &Workspace) -> Self {
        Self {
            parts: SliceTable::new(workspace),
            maps: SliceTable::new(workspace),
            map: WorkVec::new(workspace),
            groups: WorkVec::new(workspace),
            order: WorkVec::new(workspace),
            colour_of_map: WorkVec::new(workspace),
            values: Table::new(workspace),
            holders: Table::new(workspace),
        }
    }

    pub(super) fn clear(&mut self) {
        self.parts.clear();
        self.maps.clear();
        self.groups.clear();
    }

    /// Adds a map that is defined on some zones, with its entries in those. Both are sorted.
    pub(super) fn add(&mut self, zones: &[u32], mut entries: &[Entry], call: &Call) -> Result<()> {
        call.tick(1 + zones.len())?;
        self.map.clear();
        for &zone in zones {
            let part;
            (part, entries) = entries.split_at(entries.iter().take_while(|entry| entry.0 == zone).count());
            self.map.push((zone, if part.is_empty() { BLANK } else { self.parts.intern(part)? }))?;
        }
        assert!(entries.is_empty(), "each entry lies in one of the zones");
        let id = self.maps.intern(&self.map)?;
        self.groups.push(id)
    }

    /// Colours the maps added, and returns how many colours that took.
    pub(super) fn solve(&mut self, call: &Call) -> Result<usize> {
        if self.maps.len() == 1 {
            return Ok(1);
        }
        self.values.clear();
        self.holders.clear();
        self.order.clear();
        self.order.extend(0..self.maps.len() as u32)?;
        self.colour_of_map.grow_to(self.maps.len(), 0)?;
        // The most constrained maps choose first.
        sort_by_key(&mut self.order, |&id| (std::cmp::Reverse(self.maps.get(id).len()), id), call)?;
        let mut colours = 0;
        for &id in self.order.iter() {
            let map = self.maps.get(id);
            call.tick(1 + map.len())?;
            let fits = |&colour: &u32| {
                map.iter()
                    .all(|&(key, value)| self.values.get((colour, key)).is_none_or(|held| held == value))
            };
            let related = map.iter().filter_map(|&entry| self.holders.get(entry)).take(BLIND_TRIES as usize);
            let colour = related.chain(0..colours.min(BLIND_TRIES)).find(fits).unwrap_or(colours);
            colours = colours.max(colour + 1);
            self.colour_of_map[id as usize] = colour;
            for &(key, value) in map {
                self.values.intern((colour, key), value)?;
                self.holders.intern((key, value), colour)?;
            }
        }
        self.groups.iter_mut().for_each(|group| *group = self.colour_of_map[*group as usize]);
        Ok(colours as usize)
    }
}
