//! What the rows of a price table say.

use multiagent_model::Error;

use super::{
    amounts,
    body::Row,
    cells::{Cell, Kind},
    layout::Layout,
    problem::TableProblem,
    role::Role,
    sheet::Sheet,
    summary::Summary,
};

/// A row of a price table that has a price.
pub(super) struct Offer<'a> {
    pub(super) item: Cell<'a>,
    pub(super) buy: Option<Cell<'a>>,
    pub(super) sell: Option<Cell<'a>>,
    /// What `buy` and `sell` are measured in. Most tables say nothing of that.
    units: Option<Box<[Unit<'a>; 2]>>,
    pub(super) stock: Stock<'a>,
    pub(super) shop: Option<Cell<'a>>,
    pub(super) currency: Option<Cell<'a>>,
    pub(super) restocks: Option<bool>,
    pub(super) is_fixed: bool,
}

/// The `€` and the `64` of `5 € per 64`.
#[derive(Default)]
pub(super) struct Unit<'a> {
    pub(super) sign: Option<Cell<'a>>,
    pub(super) quantity: Option<Cell<'a>>,
}

pub(super) enum Stock<'a> {
    NoColumn,
    Empty,
    Unlimited,
    Count(Cell<'a>),
}

impl<'a> Offer<'a> {
    /// `None` for a row with no price.
    pub(super) fn read(layout: &Layout<'_, 'a>, row: &Row<'_, 'a>) -> Result<Option<Self>, Error> {
        let sheet = layout.sheet;
        let (mut prices, mut units) = ([None, None], [Unit::default(), Unit::default()]);
        for (side, role) in [Role::Buy, Role::Sell].into_iter().enumerate() {
            let Some(at) = layout.column(role) else { continue };
            let (cell, heading) = (row.at(at), &sheet.header.0[at]);
            if !amounts::is_untraded(&cell) {
                let (cell, per) = amounts::split_per(&cell, amounts::PER);
                let (price, sign) = amounts::price(sheet, &cell)?;
                let stated = row.filled(Role::Quantity).map(|it| amounts::number(sheet, &it));
                let quantity = quantity(sheet, [stated.transpose()?, per, heading.per.clone()])?;
                units[side] = Unit { sign: sign.or_else(|| heading.sign.clone()), quantity };
                prices[side] = Some(price);
            }
        }
        let [buy, sell] = prices;
        // An empty cell may mean "as above" or "the usual one", so a row with a price must fill it.
        let [shop, currency] = [Role::Shop, Role::Currency].map(|role| row.get(role));
        let is_unplaced = shop.iter().chain(&currency).any(Cell::is_empty);
        if buy.is_none() && sell.is_none() || is_unplaced && Summary::named(&row.key()).is_some() {
            return Ok(None);
        }
        let stock = match row.get(Role::Stock) {
            Some(cell) => stock(sheet, &cell)?,
            // A shop that only buys has nothing to run out of.
            None if layout.column(Role::Buy).is_none() => Stock::Empty,
            None => Stock::NoColumn,
        };
        let named = |cell: Option<Cell<'a>>| cell.map(|it| it.into_name(sheet)).transpose();
        let answer = |role| row.filled(role).map(|it| it.yes_or_no(sheet)).transpose();
        let is_said = units.iter().any(|it| it.sign.is_some() || it.quantity.is_some());
        Ok(Some(Self {
            item: row.key().into_name(sheet)?,
            buy,
            sell,
            units: is_said.then(|| Box::new(units)),
            stock,
            shop: named(shop)?,
            currency: named(currency)?,
            restocks: answer(Role::Restocks)?,
            is_fixed: answer(Role::Fixed)?.unwrap_or(false),
        }))
    }

    pub(super) fn prices(&self) -> impl Iterator<Item = &Cell<'_>> {
        self.buy.iter().chain(&self.sell)
    }

    pub(super) fn signed_prices(&self) -> impl Iterator<Item = (&Cell<'_>, Option<&Cell<'_>>)> {
        let prices = [&self.buy, &self.sell].into_iter().enumerate();
        prices.filter_map(|(at, it)| {
            Some((it.as_ref()?, self.units.as_ref().and_then(|it| it[at].sign.as_ref())))
        })
    }

    /// How many `buy` is for, and how many `sell` is for, where the table says.
    pub(super) fn quantities(&self) -> [Option<&Cell<'a>>; 2] {
        [0, 1].map(|at| self.units.as_ref()?[at].quantity.as_ref())
    }

    pub(super) fn amounts(&mut self) -> impl Iterator<Item = &mut Cell<'a>> {
        let count = if let Stock::Count(count) = &mut self.stock { Some(count) } else { None };
        let quantities = self.units.iter_mut().flat_map(|units| units.iter_mut());
        let prices = self.buy.iter_mut().chain(&mut self.sell);
        prices.chain(count).chain(quantities.filter_map(|unit| unit.quantity.as_mut()))
    }

    /// Whether it has the names and the prices of another, as the rows of one recipe may.
    pub(super) fn repeats(&self, other: &Self) -> bool {
        let texts = |it: &Self| {
            let cells = [
                Some(&it.item),
                it.buy.as_ref(),
                it.sell.as_ref(),
                it.shop.as_ref(),
                it.currency.as_ref(),
            ];
            cells.map(|cell| cell.map(|cell| cell.text.clone()))
        };
        texts(self) == texts(other)
    }
}

/// How many a price is for. Its row, its cell and its header must not say different things.
fn quantity<'a>(sheet: &Sheet, said: [Option<Cell<'a>>; 3]) -> Result<Option<Cell<'a>>, Error> {
    let mut said = said.into_iter().flatten();
    let Some(first) = said.next() else { return Ok(None) };
    if said.any(|other| other.text != first.text) {
        return Err(sheet.refuse(TableProblem::TwoQuantities, first.span));
    } else if first.is_zero() {
        return Err(sheet.refuse(TableProblem::ZeroQuantity, first.span));
    }
    Ok(Some(first))
}

fn stock<'a>(sheet: &Sheet, cell: &Cell<'a>) -> Result<Stock<'a>, Error> {
    // `none` may mean no stock or no limit, and a dash says no more than an empty cell does.
    if cell.is_nothing() && !cell.text.eq_ignore_ascii_case("none") {
        return Ok(Stock::Empty);
    }
    if ["unlimited", "infinite", "∞"].iter().any(|it| cell.text.eq_ignore_ascii_case(it)) {
        return Ok(Stock::Unlimited);
    }
    match amounts::price(sheet, cell) {
        // What a workbook shows beside a count is only its format.
        Ok((count, sign)) if sign.is_none() || cell.kind == Kind::Value => Ok(Stock::Count(count)),
        _ => {
            let problem =
                cell.fault().unwrap_or_else(|| TableProblem::Stock(cell.text.to_string()));
            Err(sheet.refuse(problem, cell.span))
        }
    }
}
