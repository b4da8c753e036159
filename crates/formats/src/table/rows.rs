//! What the rows of a price table and of a recipe table say.

use multiagent_kernel::limits;
use multiagent_model::{AmountError, Error, decimals_written};

use super::{
    cells::{Cell, is_blank},
    problem::TableProblem,
    sheet::{PRICES, RECIPES, Sheet},
};
use crate::file::composed;

/// The rows of all the tables. Each amount in them is well formed.
#[derive(Default)]
pub(crate) struct Tables<'a> {
    pub(super) offers: Vec<Offer<'a>>,
    pub(super) recipes: Vec<Recipe<'a>>,
    /// The headers of columns that are not read, and might have mattered.
    pub(super) unread: Vec<String>,
}

/// A row of a price table.
pub(super) struct Offer<'a> {
    pub(super) item: Cell<'a>,
    pub(super) buy: Option<Cell<'a>>,
    pub(super) sell: Option<Cell<'a>>,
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
    pub(super) quoted: bool,
}

impl Offer<'_> {
    pub(super) fn prices(&self) -> impl Iterator<Item = &Cell<'_>> {
        self.buy.iter().chain(&self.sell)
    }

    pub(super) fn is_traded(&self) -> bool {
        self.prices().next().is_some()
    }
}

impl<'a> Tables<'a> {
    pub(crate) fn add(&mut self, sheet: &Sheet<'a>) -> Result<(), Error> {
        let unread = if sheet.holds_prices() {
            sheet.for_each(&PRICES, |required, optional| {
                offer(sheet, required, optional).map(|offer| self.offers.push(offer))
            })
        } else {
            sheet.for_each(&RECIPES, |required, optional| {
                recipe(sheet, required, optional[0].as_ref()).map(|it| self.recipes.push(it))
            })
        };
        self.unread.extend(unread?);
        Ok(())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.recipes.is_empty() && !self.offers.iter().any(Offer::is_traded)
    }
}

fn offer<'a>(
    sheet: &Sheet,
    [item, buy, sell]: [Cell<'a>; 3],
    optional: &[Option<Cell<'a>>],
) -> Result<Offer<'a>, Error> {
    let [stock, shop, currency, restocks] = optional else { unreachable!("see `PRICES`") };
    let price = |cell: Cell<'a>| (!cell.is_empty()).then(|| amount(sheet, cell)).transpose();
    let (item, buy, sell) = (name(sheet, item)?, price(buy)?, price(sell)?);
    // An empty cell may mean "as above" or "the usual one", so a row with a price must fill it.
    let traded = buy.is_some() || sell.is_some();
    let named = |cell: &Option<Cell<'a>>| {
        cell.clone().filter(|_| traded).map(|it| name(sheet, it)).transpose()
    };
    let restocks = match restocks.as_ref().map(|cell| (cell.text.to_lowercase(), cell.span)) {
        Some((word, _)) if matches!(&*word, "yes" | "true") => Some(true),
        Some((word, _)) if matches!(&*word, "no" | "false") => Some(false),
        Some((word, span)) if !word.is_empty() => {
            return Err(sheet.refuse(TableProblem::YesOrNo(word), span));
        }
        _ => None,
    };
    let stock = stock.as_ref().map_or(Ok(Stock::NoColumn), |cell| self::stock(sheet, cell))?;
    Ok(Offer { item, buy, sell, stock, shop: named(shop)?, currency: named(currency)?, restocks })
}

fn stock<'a>(sheet: &Sheet, cell: &Cell<'a>) -> Result<Stock<'a>, Error> {
    if cell.is_empty() {
        return Ok(Stock::Empty);
    }
    if cell.text.eq_ignore_ascii_case("unlimited") {
        return Ok(Stock::Unlimited);
    }
    if let Err(AmountError::Malformed(text) | AmountError::Negative(text)) =
        decimals_written(&cell.text)
    {
        return Err(sheet.refuse(TableProblem::Stock(text), cell.span));
    }
    // A program that writes a column with gaps in it often gives whole numbers a decimal place.
    let whole =
        cell.text.strip_suffix(".0").or(cell.text.strip_suffix(".00")).filter(|it| !it.is_empty());
    amount(sheet, cell.part(0..whole.unwrap_or(&cell.text).len())).map(Stock::Count)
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
    let (mut terms, mut start, mut quoted) = (Vec::with_capacity(parts), 0, false);
    for (at, byte) in cell.text.bytes().enumerate() {
        quoted ^= byte == b'"';
        if byte == b'+' && !quoted {
            terms.push(term(sheet, cell.part(start..at))?);
            start = at + 1;
        }
    }
    terms.push(term(sheet, cell.part(start..cell.text.len()))?);
    Ok(terms)
}

fn term<'a>(sheet: &Sheet, cell: Cell<'a>) -> Result<Term<'a>, Error> {
    let first = cell.text.split(is_blank).next().unwrap_or_default();
    let numeric = first.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | ',' | '-'));
    let split = if numeric { first.len() } else { 0 };
    let item = cell.part(split..cell.text.len());
    if item.is_empty() {
        return Err(sheet.refuse(TableProblem::NoItem, cell.span));
    }
    let amount = numeric.then(|| amount(sheet, cell.part(0..split))).transpose()?;
    let quoted = item.text.len() > 1 && item.text.starts_with('"') && item.text.ends_with('"');
    let item = if quoted { item.part(1..item.text.len() - 1) } else { item };
    Ok(Term { amount, item: name(sheet, item)?, quoted })
}

fn name<'a>(sheet: &Sheet, cell: Cell<'a>) -> Result<Cell<'a>, Error> {
    if cell.is_empty() {
        return Err(sheet.refuse(TableProblem::NoName, cell.span));
    }
    Ok(Cell { text: composed(cell.text), ..cell })
}

fn amount<'a>(sheet: &Sheet, cell: Cell<'a>) -> Result<Cell<'a>, Error> {
    let places =
        decimals_written(&cell.text).map_err(|it| Error::at(it, sheet.sources, cell.span))?;
    let problem = match cell.text.as_bytes() {
        [b'0', b'0'..=b'9', ..] => TableProblem::LeadingZero,
        digits @ [b'1'..=b'9', ..]
            if places == 3 && digits.len() <= 7 && sheet.groups_with_points() =>
        {
            TableProblem::Point
        }
        _ => return Ok(cell),
    };
    Err(sheet.refuse(problem(cell.text.into_owned()), cell.span))
}
