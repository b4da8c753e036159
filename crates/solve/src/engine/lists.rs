//! Many short lists in one allocation.

use super::platform;

/// The most items in a short list.
const SHORT: usize = 8;

/// A list for each key from zero up.
#[derive(Debug)]
pub(crate) struct Lists<T> {
    /// Where each list begins, and where the last one ends.
    starts: Vec<usize>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    /// No lists yet.
    pub(crate) fn new() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }

    /// No lists yet, with room for some items that will be read in no order.
    pub(crate) fn with_room(items: usize) -> Self {
        let mut items = Vec::with_capacity(items);
        platform::prefer_huge_pages(&mut items);
        Self { starts: vec![0], items }
    }

    /// Groups items by their keys, and keeps their order within each key.
    pub(crate) fn grouped(keys: usize, entries: &[(usize, T)]) -> Self {
        let mut starts = vec![0; keys + 1];
        for &(key, _) in entries {
            starts[key] += 1;
        }
        for key in 0..keys {
            starts[key + 1] += starts[key];
        }
        let mut items: Vec<_> = entries.iter().map(|entry| entry.1).collect();
        for &(key, item) in entries.iter().rev() {
            starts[key] -= 1;
            items[starts[key]] = item;
        }
        Self { starts, items }
    }

    /// Adds the list of the next key.
    pub(crate) fn push(&mut self, list: &[T]) {
        self.items.extend_from_slice(list);
        self.starts.push(self.items.len());
    }

    /// The number of lists.
    pub(crate) fn keys(&self) -> usize {
        self.starts.len() - 1
    }

    /// The list of a key.
    #[inline]
    pub(crate) fn get(&self, key: usize) -> &[T] {
        &self.items[self.starts[key]..self.starts[key + 1]]
    }

    /// Appends the list of a key to a vector. A short one takes a copy of fixed size, and no loop.
    #[inline(always)]
    pub(crate) fn append_to(&self, key: usize, vector: &mut Vec<T>) {
        let (list, len) = (self.get(key), vector.len());
        if let Some(chunk) = self.items[self.starts[key]..].first_chunk::<SHORT>() {
            vector.extend(*chunk);
        }
        vector.truncate(len + list.len());
        if vector.len() < len + list.len() {
            vector.extend_from_slice(&list[vector.len() - len..]);
        }
    }

    /// Every list, end to end.
    #[inline]
    pub(crate) fn items(&self) -> &[T] {
        &self.items
    }
}
