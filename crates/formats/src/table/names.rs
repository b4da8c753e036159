//! The names that are known while sums are read. A listed name always wins over the grammar.

use std::{
    borrow::Cow,
    cell::{Cell, OnceCell},
};

use rustc_hash::FxHashSet;

use super::words::fold;

/// The most parts of a sum that are put together again to spell one name.
const PARTS: usize = 8;

pub(super) struct Names<'a> {
    /// Those of price tables, of sets and loot, and of the other files.
    listed: FxHashSet<Cow<'a, str>>,
    /// Most tables spell each name alike, and never need these.
    folded: OnceCell<FxHashSet<String>>,
    /// The `potion` of a listed `potion (2)`, folded. Another number after it may be a name too.
    numbered: FxHashSet<String>,
    /// The most parts that the grammar would cut a listed name into.
    pub(super) parts: usize,
    /// Whether one is like `7 up`.
    pub(super) any_opens_with_digit: bool,
    /// What a first reading of the sums has named, folded.
    mentioned: FxHashSet<String>,
    /// Whether some sum has a count like that of `wheat (3)`, so that `flour (2)` has one too.
    pub(super) has_counts_after: Cell<bool>,
    /// Whether a reading has turned on a name that was not known.
    pub(super) was_missed: Cell<bool>,
}

impl<'a> Names<'a> {
    pub(super) fn new(listed: FxHashSet<Cow<'a, str>>) -> Self {
        let parts = |name: &str| name.split(|c: char| !c.is_alphanumeric() && c != '_').count();
        let has_joint =
            |name: &&Cow<str>| name.contains(|c: char| !c.is_alphanumeric() && c != '_');
        let stem = |name: &Cow<str>| {
            let inner = name.trim_end_matches([')', ']']);
            let stem = inner.trim_end_matches(|c: char| c.is_ascii_digit());
            let bare = stem.trim_end_matches([' ', '(', '[', ':']);
            (stem.len() < inner.len() && bare.len() < stem.len()).then(|| fold(bare))
        };
        let (folded, mentioned, has_counts_after, was_missed) = Default::default();
        Self {
            numbered: listed.iter().filter_map(stem).collect(),
            parts: listed
                .iter()
                .filter(has_joint)
                .map(|it| parts(it))
                .max()
                .unwrap_or(1)
                .min(PARTS),
            any_opens_with_digit: listed.iter().any(|it| it.starts_with(char::is_numeric)),
            listed,
            folded,
            mentioned,
            has_counts_after,
            was_missed,
        }
    }

    pub(super) fn is_listed(&self, name: &str) -> bool {
        let folded = || self.folded.get_or_init(|| self.listed.iter().map(|it| fold(it)).collect());
        self.listed.contains(name) || folded().contains(&fold(&name.replace("\"\"", "\"")))
    }

    /// Whether it is listed, or stands by itself in some sum.
    pub(super) fn is_known(&self, name: &str) -> bool {
        let is_known = self.is_listed(name) || self.mentioned.contains(&fold(name));
        self.was_missed.set(self.was_missed.get() || !is_known);
        is_known
    }

    pub(super) fn is_numbered(&self, name: &str) -> bool {
        !self.numbered.is_empty() && self.numbered.contains(&fold(name))
    }

    /// Notes the names of a first reading, for a second.
    pub(super) fn mention<'n>(&mut self, names: impl Iterator<Item = &'n str>) {
        let names: FxHashSet<_> = names.collect();
        let is_counted = |name: &&str| {
            let stem = name.trim_end_matches([')', ']']).trim_end_matches(char::is_numeric);
            stem.len() < name.len() && stem.trim_end().ends_with(['(', '[', ':'])
        };
        // With recipes alone, a number after every name is its count.
        *self.has_counts_after.get_mut() |= self.listed.is_empty() && names.iter().all(is_counted);
        self.mentioned = names.into_iter().map(fold).collect();
    }
}
