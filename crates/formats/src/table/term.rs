//! One part of a sum.

use multiagent_model::Span;

use super::{
    amounts::{Count, Share},
    cells::Cell,
};

/// So many of an item, of a set, or of draws from a loot table.
pub(super) struct Term<'a> {
    pub(super) amount: Option<Cell<'a>>,
    /// For a choice, its whole text.
    pub(super) item: Cell<'a>,
    /// The item with its quotes, if it has any.
    pub(super) written: Span,
    /// Whether a mended copy can change its amount.
    pub(super) has_place: bool,
    /// Most terms have none of this.
    pub(super) more: Option<Box<More<'a>>>,
}

#[derive(Default)]
pub(super) struct More<'a> {
    /// The alternatives, if it is a choice.
    pub(super) choice: Vec<Term<'a>>,
    /// It comes only if each of these does.
    pub(super) chances: Vec<Share<'a>>,
    /// The least and the most, if it has no one amount.
    pub(super) range: Option<(u64, u64)>,
}

impl<'a> Term<'a> {
    pub(super) fn one(item: Cell<'a>, written: Span) -> Self {
        // A count before a name that is a number could not be told from the name.
        let has_place = !item.is_number();
        Self { amount: None, item, written, has_place, more: None }
    }

    pub(super) fn more(&mut self) -> &mut More<'a> {
        self.more.get_or_insert_default()
    }

    pub(super) fn count(&mut self, count: Count<'a>) {
        self.has_place = true;
        match count {
            Count::Amount(amount) => self.amount = Some(amount),
            Count::Range(least, most) => self.more().range = Some((least, most)),
        }
    }

    /// Its amount, and where that is written. An implied 1 is written as the item.
    pub(super) fn amount(&self) -> (&str, Span) {
        self.amount.as_ref().map_or(("1", self.written), |it| (&it.text, it.span))
    }

    pub(super) fn is_counted(&self) -> bool {
        self.amount.is_some() || self.range().is_some()
    }

    pub(super) fn is_quoted(&self) -> bool {
        self.written != self.item.span
    }

    pub(super) fn choice(&self) -> &[Self] {
        self.more.as_ref().map_or(&[], |more| &more.choice)
    }

    pub(super) fn chances(&self) -> &[Share<'a>] {
        self.more.as_ref().map_or(&[], |more| &more.chances)
    }

    pub(super) fn range(&self) -> Option<(u64, u64)> {
        self.more.as_ref()?.range
    }

    /// The terms that name an item: its alternatives, or else itself.
    pub(super) fn leaves(&self) -> &[Self] {
        if self.choice().is_empty() { std::slice::from_ref(self) } else { self.choice() }
    }

    /// Visits the name of each item in it.
    pub(super) fn each_name(&mut self, visit: &mut impl FnMut(&mut Cell<'a>)) {
        match self.more.as_mut().filter(|more| !more.choice.is_empty()) {
            Some(more) => more.choice.iter_mut().for_each(|term| visit(&mut term.item)),
            None => visit(&mut self.item),
        }
    }

    pub(super) fn amounts(&mut self) -> impl Iterator<Item = &mut Cell<'a>> {
        let more = self.more.iter_mut().flat_map(|more| {
            let More { choice, chances, .. } = &mut **more;
            let counts = choice.iter_mut().filter_map(|term| term.amount.as_mut());
            counts.chain(chances.iter_mut().map(|chance| &mut chance.number))
        });
        self.amount.iter_mut().chain(more)
    }
}
