//! The header of a table: which column is which.

use multiagent_model::{Error, Sources, nearest};

use super::{
    cells::{Cell, span_of},
    problem::TableProblem,
    signs,
};

/// The columns of a kind of table. Each is its own name, and then its other names, best first,
/// with no spaces in them.
pub(super) type Columns<const N: usize> = [&'static str; N];

pub(super) const PRICES: Columns<7> = [
    "item items itemname product productname name material good goods article itemid",
    "buy buyprice buyingprice buying buycost buyfor buyat pricebuy pricetobuy costtobuy \
     purchaseprice purchase cost price",
    "sell sellprice sellingprice selling sellvalue sellfor sellsfor sellat pricesell pricetosell \
     saleprice salesprice sale resaleprice resalevalue resale worth value",
    "stock instock stocklevel stockcount stockquantity stockqty quantityinstock shopstock inventory",
    "shop shopname",
    "currency",
    "restocks restock",
];
pub(super) const RECIPES: Columns<4> = [
    "recipe recipes recipename name recipeid",
    "inputs input ingredients ingredient inputitems materials consumes",
    "outputs output results result outputitems products product produces makes",
    "tools tool requiredtools toolsrequired toolsneeded",
];
/// In each kind of table, so many of the first columns are required.
pub(super) const REQUIRED: usize = 3;

pub(super) struct Header<'a>(pub(super) Vec<Cell<'a>>);

/// How well a row serves as the header of a kind of table.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fit {
    /// The required columns that it names.
    pub(super) named: usize,
    /// Those, and the ones that it nearly names.
    pub(super) resembled: usize,
}

fn own_name(names: &'static str) -> &'static str {
    names.split(' ').next().unwrap_or(names)
}

impl<'a> Header<'a> {
    pub(super) fn fit(&self, columns: &[&'static str]) -> Fit {
        let mut fit = Fit::default();
        for &names in &columns[..REQUIRED] {
            let named = self.cells().any(|(_, cell)| rank(cell, names).is_some());
            let near = || self.cells().any(|(_, cell)| resembles(&cell.text, own_name(names)));
            fit.named += usize::from(named);
            fit.resembled += usize::from(named || near());
        }
        fit
    }

    fn cells(&self) -> impl Iterator<Item = (usize, &Cell<'a>)> {
        let short = |cell: &Cell| (1..=128).contains(&cell.text.len());
        self.0.iter().enumerate().filter(move |(_, it)| short(it) && !it.text.starts_with('#'))
    }

    /// The position of each column, if the table has it.
    pub(super) fn find<const N: usize>(
        &self,
        columns: &Columns<N>,
        sources: &Sources,
    ) -> Result<[Option<usize>; N], Error> {
        let refuse = |problem, span| Err(Error::at(problem, sources, span));
        let mut found = [None; N];
        for (found, &names) in found.iter_mut().zip(columns) {
            let ranks = self.cells().filter_map(|(at, cell)| Some((rank(cell, names)?, at)));
            let mut ranks: Vec<_> = ranks.collect();
            ranks.sort_unstable();
            if let [(best, _), (next, at), ..] = ranks[..]
                && best == next
            {
                return refuse(TableProblem::DuplicateColumn(own_name(names)), self.0[at].span);
            }
            *found = ranks.first().map(|&(_, at)| at);
        }
        for column in (0..N).filter(|&column| found[column].is_none()) {
            let near = own_name(columns[column]);
            // Any other column that is left unread, such as `shop notes`, is judged by its cells.
            // Those would not show that prices are in several currencies.
            let is_near = if column < REQUIRED || near == "currency" { resembles } else { is_typo };
            let could_be = |&(at, cell): &(usize, &Cell)| {
                !found.contains(&Some(at)) && is_near(&cell.text, near)
            };
            if let Some((_, cell)) = self.cells().find(could_be) {
                let name = cell.text.to_string();
                return refuse(TableProblem::NearColumn { name, near }, cell.span);
            }
            if column < REQUIRED {
                return refuse(TableProblem::MissingColumn(near), span_of(&self.0));
            }
        }
        Ok(found)
    }
}

/// A header without the currency at its end, and that currency: `Buy (€)`, `Buy in EUR`.
pub(super) fn split_sign<'a>(cell: &Cell<'a>) -> (Cell<'a>, Option<Cell<'a>>) {
    let text = cell.text.trim_end_matches([')', ']']);
    let bracketed = text.len() < cell.text.len();
    let opens = if bracketed { &['(', '['][..] } else { &[' ', '_'] };
    let split = text.rfind(opens).map(|at| (cell.part(0..at), cell.part(at + 1..text.len())));
    match split {
        Some((name, note)) if matches!(&*note.text.to_lowercase(), "each" | "per unit") => {
            (name, None)
        }
        Some((name, sign))
            if signs::is_money(&sign.text) || bracketed && signs::is_word(&sign.text) =>
        {
            (name, Some(sign))
        }
        _ => (cell.clone(), None),
    }
}

/// Which of a column's names a header is.
fn rank(cell: &Cell, names: &str) -> Option<usize> {
    let is_price = names == PRICES[1] || names == PRICES[2];
    let name = if is_price { split_sign(cell).0 } else { cell.clone() };
    let name = name.text.to_lowercase();
    position(if is_price { name.trim_end_matches(" in") } else { &name }, names)
}

fn position(lowercase: &str, names: &str) -> Option<usize> {
    let name = lowercase.trim_end_matches("(s)").replace(|c: char| !c.is_alphanumeric(), "");
    names.split(' ').position(|it| it == name)
}

/// Whether a text is a name of a column that some kind of table requires.
pub(super) fn names_a_column(text: &str) -> bool {
    let (mut required, text) =
        (PRICES[..REQUIRED].iter().chain(&RECIPES[..REQUIRED]), text.to_lowercase());
    required.any(|names| position(&text, names).is_some())
}

/// Whether a header is a typo of a name, or has it in it: `Sel` or `buy64`.
fn resembles(header: &str, name: &str) -> bool {
    let (lower, stem) = (header.to_lowercase(), name.trim_end_matches('s'));
    is_typo(header, name)
        || lower.split(|c: char| !c.is_alphabetic()).any(|it| it.starts_with(stem))
}

fn is_typo(header: &str, name: &str) -> bool {
    let header = header.to_lowercase();
    header.starts_with(&name[..1])
        && !["stack", "store", "total", "current", "show", "ship", "slot"].contains(&&*header)
        && nearest(&header, [name]).is_some()
}
