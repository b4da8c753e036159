//! Rows of price tables that open with `# `, and may be items all the same.

use dashu_ratio::RBig;
use rustc_hash::FxHashSet;

use super::{
    cells::Cell,
    doubts::Doubt,
    number::{DecimalMark, Written},
    tables::Tables,
    words::fold,
};
use crate::assembly::{Assembly, draws::ratio};

/// A comment that has a price.
pub(super) struct Comment<'a> {
    pub(super) name: Cell<'a>,
    /// `buy` and `sell`, as they are written.
    pub(super) prices: [Option<Cell<'a>>; 2],
}

impl Comment<'_> {
    /// Whether it sells for more than it costs, under either decimal mark.
    fn pays(&self) -> bool {
        let [Some(buy), Some(sell)] = &self.prices else { return false };
        [DecimalMark::Point, DecimalMark::Comma].into_iter().any(|mark| {
            let value = |price: &Cell| -> Option<RBig> {
                ratio(&Written::new(&price.text, mark)?.plain()).ok()
            };
            value(buy).zip(value(sell)).is_some_and(|(buy, sell)| sell > buy)
        })
    }
}

/// Asks about each that could be part of a loop if it were an item: by itself, with a second row,
/// or through a rate that names it.
pub(super) fn assume(tables: &Tables, assembly: &mut Assembly) {
    let comments = &tables.rest.comments;
    let assets = assembly.draft.document.assets.iter().filter(|it| it.name.starts_with("# "));
    let mut seen: FxHashSet<_> = assets.map(|asset| fold(&asset.name)).collect();
    let could_matter = comments.iter().filter(|it| !seen.insert(fold(&it.name.text)) || it.pays());
    let names = could_matter.map(|it| it.name.text["# ".len()..].trim_start()).collect();
    tables.accepted.assume(Doubt::Comments, names, |_| None, assembly);
}
