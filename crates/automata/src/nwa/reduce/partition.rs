//! A partition that can be refined in time proportional to the part that moves (Valmari and Lehtinen).

use nestrel_base::workspace::WorkVec;
use nestrel_base::{Call, Result};

pub(super) type BlockId = u32;

/// Each block is a range of `elements`, with its marked members at the front.
pub(super) struct Partition {
    elements: WorkVec<u32>,
    places: WorkVec<Place>,
    blocks: WorkVec<Block>,
    /// The blocks that have marks.
    touched: WorkVec<BlockId>,
    group_ends: WorkVec<u32>,
    regrouped: WorkVec<u32>,
}

#[derive(Clone, Copy)]
struct Place {
    block: BlockId,
    position: u32,
}

#[derive(Clone, Copy)]
struct Block {
    start: u32,
    unmarked: u32,
    end: u32,
}

const NO_BLOCK: BlockId = BlockId::MAX;

impl Partition {
    /// Partitions the numbers below `count` by a key below `keys`, which are few. Those with no key stay outside.
    pub(super) fn by_key(
        count: usize,
        keys: usize,
        key: impl Fn(u32) -> Option<usize>,
        call: &Call,
    ) -> Result<Self> {
        let scratch = call.scratch()?;
        let mut partition = Self {
            elements: WorkVec::new(scratch),
            places: WorkVec::filled(count, Place { block: NO_BLOCK, position: 0 }, scratch)?,
            blocks: WorkVec::new(scratch),
            touched: WorkVec::new(scratch),
            group_ends: WorkVec::new(scratch),
            regrouped: WorkVec::new(scratch),
        };
        partition.elements.reserve(count)?;
        for wanted in 0..keys {
            let start = partition.elements.len() as u32;
            call.tick(count / 8)?;
            partition.elements.extend((0..count as u32).filter(|&element| key(element) == Some(wanted)))?;
            if partition.elements.len() as u32 > start {
                partition.add_block(start, partition.elements.len() as u32, call)?;
            }
        }
        Ok(partition)
    }

    pub(super) fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// The block of an element, which must have one.
    #[inline]
    pub(super) fn block_of(&self, element: u32) -> BlockId {
        self.places[element as usize].block
    }

    pub(super) fn block_if_inside(&self, element: u32) -> Option<BlockId> {
        Some(self.block_of(element)).filter(|&block| block != NO_BLOCK)
    }

    #[inline]
    pub(super) fn members(&self, block: BlockId) -> &[u32] {
        let Block { start, end, .. } = self.blocks[block as usize];
        &self.elements[start as usize..end as usize]
    }

    #[inline]
    pub(super) fn marked(&self, block: BlockId) -> &[u32] {
        let Block { start, unmarked, .. } = self.blocks[block as usize];
        &self.elements[start as usize..unmarked as usize]
    }

    /// Whether an element, which must have a block, is its only member.
    #[inline]
    pub(super) fn is_alone(&self, element: u32) -> bool {
        let Block { start, end, .. } = self.blocks[self.block_of(element) as usize];
        end - start == 1
    }

    /// Marks an element, which must have a block, unless it is alone there.
    #[inline]
    pub(super) fn mark(&mut self, element: u32) -> Result<()> {
        let Place { block: id, position } = self.places[element as usize];
        let block = &mut self.blocks[id as usize];
        if position < block.unmarked || block.end - block.start == 1 {
            return Ok(());
        }
        if block.unmarked == block.start {
            self.touched.push(id)?;
        }
        let displaced = std::mem::replace(&mut self.elements[block.unmarked as usize], element);
        self.elements[position as usize] = displaced;
        self.places[displaced as usize].position = position;
        self.places[element as usize].position = block.unmarked;
        block.unmarked += 1;
        Ok(())
    }

    /// Makes some members the first of their block, which must then be split. No block may have marks.
    pub(super) fn move_to_front(
        &mut self,
        block: BlockId,
        mut members: impl Iterator<Item = u32>,
    ) -> Result<()> {
        members.try_for_each(|member| self.mark(member))?;
        debug_assert_eq!(self.touched[..], [block]);
        self.touched.clear();
        Ok(())
    }

    /// Moves the blocks with marks to `out`. Each must then be split.
    pub(super) fn take_touched(&mut self, out: &mut WorkVec<BlockId>) {
        out.clear();
        std::mem::swap(out, &mut self.touched);
    }

    /// Splits every block into its marked and its unmarked members. The smaller part is the new block.
    pub(super) fn split_marked(&mut self, call: &Call) -> Result<()> {
        while let Some(id) = self.touched.pop() {
            let Block { start, unmarked, end } = self.blocks[id as usize];
            let (kept, moved) = match unmarked - start < end - unmarked {
                true => ((unmarked, end), (start, unmarked)),
                false => ((start, unmarked), (unmarked, end)),
            };
            self.blocks[id as usize] = Block { start: kept.0, unmarked: kept.0, end: kept.1 };
            if moved.0 < moved.1 {
                self.add_block(moved.0, moved.1, call)?;
            }
        }
        Ok(())
    }

    /// Splits a block: its first members by `groups`, whose values are all of `0..count`, and the rest as one
    /// more part. The largest part keeps the block's id, and the marks are cleared.
    pub(super) fn split_by_groups(
        &mut self,
        id: BlockId,
        groups: &[u32],
        count: usize,
        call: &Call,
    ) -> Result<()> {
        let Block { start, end, .. } = self.blocks[id as usize];
        self.group_ends.clear();
        if count == 1 {
            self.group_ends.push(start + groups.len() as u32)?;
        } else {
            self.sort_into_groups(start, groups, count, call)?;
        }
        if self.group_ends.last() != Some(&end) {
            self.group_ends.push(end)?;
        }
        let part =
            |ends: &[u32], index: usize| (if index == 0 { start } else { ends[index - 1] }, ends[index]);
        let size = |&index: &usize| part(&self.group_ends, index).1 - part(&self.group_ends, index).0;
        let largest = (0..self.group_ends.len()).max_by_key(size).expect("a block has a part");
        for index in 0..self.group_ends.len() {
            let (start, end) = part(&self.group_ends, index);
            match index == largest {
                true => self.blocks[id as usize] = Block { start, unmarked: start, end },
                false => self.add_block(start, end, call)?,
            }
        }
        Ok(())
    }

    fn sort_into_groups(&mut self, start: u32, groups: &[u32], count: usize, call: &Call) -> Result<()> {
        self.group_ends.grow_to(count, 0)?;
        groups.iter().for_each(|&group| self.group_ends[group as usize] += 1);
        let mut next = start;
        for cursor in self.group_ends.iter_mut() {
            next += std::mem::replace(cursor, next);
        }
        self.regrouped.clear();
        self.regrouped.extend_from_slice(&self.elements[start as usize..][..groups.len()])?;
        for (&element, &group) in self.regrouped.iter().zip(groups) {
            call.tick(1)?;
            let position = &mut self.group_ends[group as usize];
            self.elements[*position as usize] = element;
            self.places[element as usize].position = *position;
            *position += 1;
        }
        Ok(())
    }

    fn add_block(&mut self, start: u32, end: u32, call: &Call) -> Result<()> {
        let block = self.blocks.len() as BlockId;
        for position in start..end {
            call.tick(1)?;
            self.places[self.elements[position as usize] as usize] = Place { block, position };
        }
        self.blocks.push(Block { start, unmarked: start, end })
    }
}
