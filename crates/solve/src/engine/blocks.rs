//! A growing list of records of equal size, in blocks that never move.
//!
//! Growing copies nothing but the small first block, and a list can be rewritten block by block, so
//! the memory in use never jumps.

use std::ops::Range;

use multiagent_kernel::Stop;

use super::platform;

/// The most bytes in a block, unless one record is larger.
const BLOCK_BYTES: usize = 8 << 20;
/// The records that the first block starts with. It doubles until it is a whole block.
const FIRST_RECORDS: usize = 32;

pub(super) struct Blocks {
    blocks: Vec<Vec<u64>>,
    /// The words in a record.
    words: usize,
    /// A whole block has `1 << shift` records.
    shift: u32,
    len: usize,
    capacity: usize,
}

impl Blocks {
    /// An empty list whose blocks are small beside a limit on memory.
    pub(super) fn new(words: usize, memory: usize) -> Self {
        let records = BLOCK_BYTES.min(memory / 32) / (8 * words);
        Self { blocks: Vec::new(), words, shift: records.max(1).ilog2(), len: 0, capacity: 0 }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn capacity(&self) -> usize {
        self.capacity
    }

    /// The memory that it holds.
    pub(super) fn bytes(&self) -> usize {
        8 * self.words * self.capacity
    }

    /// Makes room for a record, with at most `spare` further bytes at any moment.
    pub(super) fn reserve(&mut self, spare: usize) -> Result<(), Stop> {
        if self.len < self.capacity {
            return Ok(());
        }
        let whole = 1 << self.shift;
        let records = (2 * self.capacity).max(FIRST_RECORDS).min(whole);
        let mut block = Vec::new();
        if 8 * self.words * records > spare
            || block.try_reserve_exact(self.words * records).is_err()
        {
            return Err(Stop::Memory);
        }
        platform::prefer_huge_pages(&mut block);
        if self.capacity < whole {
            block.extend_from_slice(&self.blocks.pop().unwrap_or_default());
            self.capacity = 0;
        }
        self.blocks.push(block);
        self.capacity += records;
        Ok(())
    }

    /// Adds a record, for which there has to be room.
    #[inline(always)]
    pub(super) fn push(&mut self, record: &[u64]) {
        self.blocks[self.len >> self.shift].extend_from_slice(record);
        self.len += 1;
    }

    /// A record. The caller passes its number of words, so that it can be a constant.
    #[inline(always)]
    pub(super) fn get(&self, index: usize, words: usize) -> &[u64] {
        let at = (index & ((1 << self.shift) - 1)) * words;
        &self.blocks[index >> self.shift][at..at + words]
    }

    /// Replaces the contents of a buffer with some records.
    pub(super) fn copy(&self, mut indices: Range<usize>, buffer: &mut Vec<u64>) {
        buffer.clear();
        while !indices.is_empty() {
            let first = indices.start & ((1 << self.shift) - 1);
            let records = indices.len().min((1 << self.shift) - first);
            let block = &self.blocks[indices.start >> self.shift];
            buffer.extend_from_slice(&block[first * self.words..][..records * self.words]);
            indices.start += records;
        }
    }

    /// Rewrites every record into an empty list, with at most `spare` further bytes at any moment.
    pub(super) fn rewrite(
        self,
        into: &mut Self,
        spare: usize,
        mut rewrite: impl FnMut(&[u64], &mut [u64]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (mut allowed, mut rewritten) = (spare, vec![0; into.words]);
        for block in self.blocks {
            for record in block.chunks_exact(self.words) {
                rewrite(record, &mut rewritten)?;
                into.reserve(allowed - into.bytes())?;
                into.push(&rewritten);
            }
            allowed += 8 * block.capacity();
        }
        Ok(())
    }
}
