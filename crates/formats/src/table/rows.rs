//! What the rows of a price table and of a recipe table say.

use multiagent_kernel::{Quantity, limits};
use multiagent_model::{Error, Grid, Span, parse_amount};

use super::{
    amounts,
    cells::{Cell, Kind, is_blank},
    doubts::Accepted,
    header::{PRICES, RECIPES},
    number::{DecimalMark, SEPARATORS},
    problem::TableProblem,
    sheet::{Rest, Sheet},
    unread::UnreadColumn,
};
use crate::file::composed;

/// The rows of all the tables. Each amount in them is plain digits and a point.
#[derive(Default)]
pub(crate) struct Tables<'a> {
    /// Each has a price.
    pub(super) offers: Vec<Offer<'a>>,
    /// The names in rows with no price, which may be items or headings.
    pub(super) untraded: Vec<Cell<'a>>,
    pub(super) recipes: Vec<Recipe<'a>>,
    /// What is not read, and might have mattered.
    pub(super) unread_columns: Vec<UnreadColumn<'a>>,
    pub(super) unread_rows: Vec<String>,
    pub(super) unread_sheets: Vec<&'a str>,
    /// The required columns of each table that has no price and no recipe.
    pub(super) empty: Vec<&'static str>,
    pub(super) accepted: Accepted,
}

pub(super) enum Row<'a> {
    Offer(Offer<'a>),
    /// A name with no price.
    Untraded(Cell<'a>),
    Recipe(Recipe<'a>),
}

/// A row of a price table.
pub(super) struct Offer<'a> {
    pub(super) item: Cell<'a>,
    pub(super) buy: Option<Cell<'a>>,
    pub(super) sell: Option<Cell<'a>>,
    /// The currency signs of `buy` and of `sell`. Most tables have none.
    signs: Option<Box<[Option<Cell<'a>>; 2]>>,
    pub(super) stock: Stock<'a>,
    pub(super) shop: Option<Cell<'a>>,
    pub(super) currency: Option<Cell<'a>>,
    pub(super) restocks: Option<bool>,
}

pub(super) enum Stock<'a> {
    NoColumn,
    Empty,
    Unlimited,
    Count(Cell<'a>),
}

pub(super) struct Recipe<'a> {
    pub(super) name: Cell<'a>,
    /// Inputs, outputs and tools.
    pub(super) sums: [Vec<Term<'a>>; 3],
}

/// `3 wheat`, or `wheat` for one.
pub(super) struct Term<'a> {
    pub(super) amount: Option<Cell<'a>>,
    pub(super) item: Cell<'a>,
    /// The item with its quotes, if it has any.
    pub(super) written: Span,
}

impl Term<'_> {
    pub(super) fn is_quoted(&self) -> bool {
        self.written != self.item.span
    }
}

impl<'a> Offer<'a> {
    pub(super) fn prices(&self) -> impl Iterator<Item = &Cell<'_>> {
        self.buy.iter().chain(&self.sell)
    }

    pub(super) fn signed_prices(&self) -> impl Iterator<Item = (&Cell<'_>, Option<&Cell<'_>>)> {
        let prices = [&self.buy, &self.sell].into_iter().enumerate();
        prices.filter_map(|(at, it)| {
            Some((it.as_ref()?, self.signs.as_ref().and_then(|it| it[at].as_ref())))
        })
    }

    fn amounts(&mut self) -> impl Iterator<Item = &mut Cell<'a>> {
        let count = if let Stock::Count(count) = &mut self.stock { Some(count) } else { None };
        self.buy.iter_mut().chain(&mut self.sell).chain(count)
    }
}

impl<'a> Tables<'a> {
    pub(super) fn add(
        &mut self,
        sheet: &Sheet<'a>,
        mark: Option<DecimalMark>,
    ) -> Result<(), Error> {
        let (offers, recipes) = (self.offers.len(), self.recipes.len());
        let rest = each_row(sheet, |row| {
            match row {
                Row::Offer(offer) => self.offers.push(offer),
                Row::Untraded(name) => self.untraded.push(name),
                Row::Recipe(recipe) => self.recipes.push(recipe),
            }
            Ok(())
        })?;
        let terms = self.recipes[recipes..].iter_mut().flat_map(|it| &mut it.sums).flatten();
        let counts = terms.filter_map(|term| term.amount.as_mut());
        let amounts = counts.chain(self.offers[offers..].iter_mut().flat_map(Offer::amounts));
        let decimal_comma = amounts::settle(sheet, amounts, mark)? == DecimalMark::Comma;
        if ends_in_total(&self.offers[offers..]) {
            self.offers.pop();
        }
        // A failed export leaves such a table, and the others alone would then be all clear.
        if (offers, recipes) == (self.offers.len(), self.recipes.len()) {
            self.empty.push(if sheet.holds_prices {
                "item,buy,sell"
            } else {
                "recipe,inputs,outputs"
            });
        }
        let grid = Grid { delimiter: sheet.rows.delimiter, decimal_comma, cells: rest.cells };
        sheet.sources.set_grid(sheet.file(), grid);
        self.unread_columns.extend(rest.columns);
        self.unread_rows.extend(rest.rows);
        Ok(())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.recipes.is_empty() && self.offers.is_empty()
    }
}

/// Hands over what each row says. Its amounts are still as they were written.
pub(super) fn each_row<'a>(
    sheet: &Sheet<'a>,
    mut take: impl FnMut(Row<'a>) -> Result<(), Error>,
) -> Result<Rest<'a>, Error> {
    if !sheet.holds_prices {
        return sheet.for_each(&RECIPES, |required, optional| {
            take(Row::Recipe(recipe(sheet, required, optional[0].as_ref())?))
        });
    }
    let signs = sheet.price_signs()?;
    sheet.for_each(&PRICES, |[item, buy, sell], optional| {
        if buy.is_empty() && sell.is_empty() {
            name(sheet, item).map_or(Ok(()), |name| take(Row::Untraded(name)))
        } else {
            take(Row::Offer(offer(sheet, item, [buy, sell], &signs, optional)?))
        }
    })
}

/// Whether the last row is named as a total, and each of its prices is the sum of those above.
fn ends_in_total(offers: &[Offer]) -> bool {
    let Some((last, above)) = offers.split_last() else { return false };
    let name = last.item.text.trim_end_matches(':').to_lowercase();
    let value = |price: &Option<Cell>| {
        price.as_ref().and_then(|it| parse_amount(&it.text, limits::DECIMALS).ok())
    };
    let adds_up = |price: for<'a> fn(&'a Offer) -> &'a Option<Cell<'a>>| {
        let sum = || above.iter().filter_map(|it| value(price(it))).sum::<Quantity>();
        price(last).is_none() || value(price(last)) == Some(sum())
    };
    matches!(&*name, "total" | "totals" | "grand total" | "sum" | "summe" | "gesamt")
        && adds_up(|it| &it.buy)
        && adds_up(|it| &it.sell)
}

fn offer<'a>(
    sheet: &Sheet,
    item: Cell<'a>,
    cells: [Cell<'a>; 2],
    header_signs: &[Option<Cell<'a>>; 2],
    optional: &[Option<Cell<'a>>],
) -> Result<Offer<'a>, Error> {
    let [stock, shop, currency, restocks] = optional else { unreachable!("see `PRICES`") };
    let item = name(sheet, item)?;
    let (mut prices, mut signs) = ([None, None], [None, None]);
    for (at, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
        let (price, sign) = amounts::price(sheet, cell)?;
        (prices[at], signs[at]) = (Some(price), sign.or_else(|| header_signs[at].clone()));
    }
    let ([buy, sell], signs) = (prices, signs.iter().any(Option::is_some).then(|| Box::new(signs)));
    // An empty cell may mean "as above" or "the usual one", so a row with a price must fill it.
    let named = |cell: &Option<Cell<'a>>| cell.clone().map(|it| name(sheet, it)).transpose();
    let restocks = match restocks.as_ref().map(|cell| (cell.text.to_lowercase(), cell.span)) {
        Some((word, _)) if matches!(&*word, "yes" | "y" | "true" | "1") => Some(true),
        Some((word, _)) if matches!(&*word, "no" | "n" | "false" | "0") => Some(false),
        Some((word, span)) if !word.is_empty() => {
            return Err(sheet.refuse(TableProblem::YesOrNo(word), span));
        }
        _ => None,
    };
    let stock = stock.as_ref().map_or(Ok(Stock::NoColumn), |cell| self::stock(sheet, cell))?;
    let (shop, currency) = (named(shop)?, named(currency)?);
    Ok(Offer { item, buy, sell, signs, stock, shop, currency, restocks })
}

fn stock<'a>(sheet: &Sheet, cell: &Cell<'a>) -> Result<Stock<'a>, Error> {
    if cell.is_empty() {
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

fn recipe<'a>(
    sheet: &Sheet,
    [id, inputs, outputs]: [Cell<'a>; 3],
    tools: Option<&Cell<'a>>,
) -> Result<Recipe<'a>, Error> {
    let name = name(sheet, id)?;
    if outputs.is_empty() {
        return Err(sheet.refuse(TableProblem::NoOutputs, outputs.span));
    }
    let (inputs, outputs) = (sum(sheet, &inputs)?, sum(sheet, &outputs)?);
    Ok(Recipe { name, sums: [inputs, outputs, tools.map_or(Ok(Vec::new()), |it| sum(sheet, it))?] })
}

fn sum<'a>(sheet: &Sheet, cell: &Cell<'a>) -> Result<Vec<Term<'a>>, Error> {
    if cell.is_empty() || cell.text.eq_ignore_ascii_case("nothing") {
        return Ok(Vec::new());
    }
    let parts = 1 + cell.text.bytes().filter(|&byte| byte == b'+').count();
    if parts > limits::SLOTS {
        return Err(sheet.refuse(TableProblem::LongSum, cell.span));
    }
    let (mut terms, mut start, mut quotes) = (Vec::with_capacity(parts), 0, 0);
    for (at, byte) in cell.text.bytes().enumerate() {
        quotes += usize::from(byte == b'"');
        if byte == b'+' && quotes % (2 * cell.quote().len()) == 0 {
            terms.push(term(sheet, cell.part(start..at))?);
            start = at + 1;
        }
    }
    terms.push(term(sheet, cell.part(start..cell.text.len()))?);
    Ok(terms)
}

fn term<'a>(sheet: &Sheet, cell: Cell<'a>) -> Result<Term<'a>, Error> {
    // A plain space ends the number, and a no-break one may part its thousands.
    let in_number = |c: char| c.is_ascii_digit() || c == '-' || c != ' ' && SEPARATORS.contains(&c);
    let number = &cell.text[..cell.text.find(|c| !in_number(c)).unwrap_or(cell.text.len())];
    let split = number.trim_end_matches(is_blank).len();
    let numeric = split > 0 && cell.text[split..].chars().next().is_none_or(is_blank);
    let split = if numeric { split } else { 0 };
    let item = cell.part(split..cell.text.len());
    if item.is_empty() {
        return Err(sheet.refuse(TableProblem::NoItem, cell.span));
    }
    let amount = numeric.then(|| amounts::count(sheet, cell.part(0..split))).transpose()?;
    let (quote, written) = (item.quote(), item.span);
    let quoted = item.text.strip_prefix(quote).is_some_and(|it| it.ends_with(quote));
    let item = if quoted { item.part(quote.len()..item.text.len() - quote.len()) } else { item };
    Ok(Term { amount, item: name(sheet, item)?, written })
}

fn name<'a>(sheet: &Sheet, mut cell: Cell<'a>) -> Result<Cell<'a>, Error> {
    let date = || cell.kind == Kind::Value && cell.is_date();
    let problem = (cell.is_empty().then_some(TableProblem::NoName).or_else(|| cell.fault()))
        .or_else(|| date().then(|| TableProblem::Date(cell.text.to_string())));
    if let Some(problem) = problem {
        return Err(sheet.refuse(problem, cell.span));
    }
    if cell.kind == Kind::Quoted && cell.text.contains('"') {
        cell.text = cell.text.replace("\"\"", "\"").into();
    }
    if !cell.text.is_ascii() && cell.text.contains(['\u{a0}', '\u{202f}']) {
        cell.text = cell.text.replace(['\u{a0}', '\u{202f}'], " ").into();
    }
    Ok(Cell { text: composed(cell.text), ..cell })
}
