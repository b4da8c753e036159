//! Patterns over the names of rates, such as `sell(*)`.

use regex::Regex;

/// A name in which `*` is any text. One with no brackets is held against the name before the
/// brackets, so that `*cake*` does not take in `sell(cake)`.
pub struct Pattern {
    regex: Regex,
    is_whole: bool,
}

impl Pattern {
    /// There is none for a text that is far too long.
    pub fn new(text: &str) -> Option<Self> {
        let pieces: Vec<_> = text.split('*').map(regex::escape).collect();
        let regex = format!("^{}$", pieces.join(".*").replace(", ", ",").replace(',', ", ?"));
        Some(Self { regex: Regex::new(&regex).ok()?, is_whole: text.contains('(') })
    }

    /// Whether it takes in a rate.
    pub fn fits(&self, rate: &str) -> bool {
        self.regex.is_match(if self.is_whole { rate } else { family(rate) })
    }
}

/// `grow` for `grow(wheat)`.
pub(crate) fn family(rate: &str) -> &str {
    rate.split('(').next().unwrap_or(rate)
}
