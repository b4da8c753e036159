//! The rows of a table of modifiers: ranks, perks and sales.

use dashu_ratio::RBig;
use multiagent_model::{Error, Errors};
use rustc_hash::FxHashMap;

use super::{
    amounts::{self, Share},
    body::Row,
    cells::Cell,
    heading::Heading,
    problem::TableProblem,
    role::Role,
    sheet::Sheet,
    tables::Tables,
    words::{fold, is_among},
};
use crate::assembly::{Assembly, Modifier, Rounding};

pub(super) struct ModifierRow<'a> {
    name: Cell<'a>,
    /// What it does to `buy`, and to `sell`.
    factors: [Option<Factor<'a>>; 2],
    group: Option<Cell<'a>>,
    shop: Option<Cell<'a>>,
    pub(super) item: Option<Cell<'a>>,
    round: Option<Rounding>,
}

/// `0.9`, `90%` or `-10%`.
struct Factor<'a> {
    share: Share<'a>,
    /// Whether the share is added to the price, or taken off it. With no sign it is the factor.
    is_added: Option<bool>,
    /// Whether its header may well mean a change, as `Discount` does.
    may_be_change: bool,
}

impl<'a> ModifierRow<'a> {
    /// `None` for a heading.
    pub(super) fn read(sheet: &Sheet, row: &Row<'_, 'a>) -> Result<Option<Self>, Error> {
        let factor = |role| {
            let filled = row.filled(role).zip(row.layout.column(role));
            filled.map(|(cell, at)| Factor::read(sheet, &cell, &sheet.header.0[at])).transpose()
        };
        let factors = [factor(Role::Buy)?, factor(Role::Sell)?];
        if factors.iter().all(Option::is_none) {
            return Ok(None);
        }
        let round = row.filled(Role::Round).map(|cell| match &*cell.text.to_lowercase() {
            "down" => Ok(Rounding::Down),
            "up" => Ok(Rounding::Up),
            "nearest" => Ok(Rounding::Nearest),
            other => {
                let problem = TableProblem::Expected("`down`, `up` or `nearest`", other.into());
                Err(sheet.refuse(problem, cell.span))
            }
        });
        let named = |role| row.filled(role).map(|cell| cell.into_name(sheet)).transpose();
        Ok(Some(Self {
            name: row.key().into_name(sheet)?,
            factors,
            group: named(Role::Group)?,
            shop: named(Role::Shop)?,
            item: named(Role::Item)?,
            round: round.transpose()?,
        }))
    }

    pub(super) fn amounts(&mut self) -> impl Iterator<Item = &mut Cell<'a>> {
        self.factors.iter_mut().flatten().map(|factor| &mut factor.share.number)
    }
}

impl<'a> Factor<'a> {
    fn read(sheet: &Sheet, cell: &Cell<'a>, heading: &Heading) -> Result<Self, Error> {
        let rest = cell.text.strip_prefix(['+', '-', '−', '–']).filter(|it| it.ends_with('%'));
        let start = rest.map(|rest| cell.text.len() - rest.len());
        let share = amounts::share(sheet, &cell.part(start.unwrap_or(0)..cell.text.len()), false)?;
        let is_change = |word: &str| is_among(word, "discount off rebate reduction bonus markup");
        let may_be_change = share.is_percent() && heading.is_given()
            || fold(&heading.cell.text).split(' ').any(is_change);
        Ok(Self { share, is_added: rest.map(|_| cell.text.starts_with('+')), may_be_change })
    }

    /// With no sign, one below `least` is more likely a discount or a bonus than the new price.
    fn value(&self, least: RBig, assembly: &Assembly) -> Result<RBig, Error> {
        let share = self.share.value(assembly)?;
        match self.is_added {
            Some(true) => Ok(RBig::ONE + share),
            Some(false) if share <= RBig::ONE => Ok(RBig::ONE - share),
            None if share >= least && !self.may_be_change => Ok(share),
            _ => {
                let Cell { text, span, .. } = &self.share.number;
                let text = format!("{text}{}", if self.share.is_percent() { "%" } else { "" });
                Err(assembly.draft.error(TableProblem::NotAFactor(text), *span))
            }
        }
    }
}

/// A slip in an item or a shop would leave a modifier with no effect, and hide its loops. Only where
/// the tables are `alone` are all the shops known.
pub(super) fn declare(
    tables: &Tables,
    is_alone: bool,
    assembly: &mut Assembly,
) -> Result<(), Error> {
    if tables.modifiers.is_empty() {
        return Ok(());
    }
    let shops = tables.offers.iter().filter_map(|offer| offer.shop.as_ref());
    let shops: FxHashMap<_, _> = shops.map(|shop| (fold(&shop.text), &*shop.text)).collect();
    Errors::each(&tables.modifiers, |row| {
        let unknown = |what, Cell { text, span, .. }: &Cell| {
            Err(assembly
                .draft
                .error(TableProblem::NotTraded { what, name: text.to_string() }, *span))
        };
        let shop = row.shop.as_ref().map(|cell| match shops.get(&fold(&cell.text)) {
            Some(shop) => Ok((*shop).to_owned()),
            None if is_alone => unknown("shop", cell),
            None => Ok(cell.text.to_string()),
        });
        let item = row.item.as_ref().map(|cell| match assembly.asset(&cell.text) {
            Some(item) if !assembly.is_set(&item.name) => Ok(item.name.clone()),
            _ => unknown("item", cell),
        });
        let [buy, sell] = &row.factors;
        // A `sell` of `50%`, or a lone one of `0.5`, would only hurt the player.
        let sell = sell.as_ref().map(|it| {
            let is_suspect = it.share.is_percent() || buy.is_none();
            it.value(RBig::from(u8::from(is_suspect)), assembly)
        });
        let buy = buy.as_ref().map(|it| {
            it.value(RBig::from(u8::from(it.share.is_percent())) / RBig::from(2u8), assembly)
        });
        assembly.add_modifier(Modifier {
            name: row.name.text.to_string(),
            buy: buy.transpose()?,
            sell: sell.transpose()?,
            group: row.group.as_ref().map(|group| group.text.to_string()),
            shop: shop.transpose()?,
            item: item.transpose()?,
            keep: None,
            round: row.round,
            span: row.name.span,
        });
        Ok(())
    })
}
