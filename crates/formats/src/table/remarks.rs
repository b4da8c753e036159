//! Rows that are for people to read: titles, comments, notes, summaries and headings.

use multiagent_model::Error;

use super::{
    amounts::{self, PER},
    body::{Rest, Row},
    cells::Cell,
    comments::Comment,
    layout::Layout,
    problem::TableProblem,
    role::{Kind, Role},
    summary::Summary,
    words::is_among,
};

/// What opens a line such as `Version, 3` above a table.
const TITLES: &str = "author date exported generated patch revision season updated version year";
/// What opens a note below a table, besides those.
const NOTES: &str = "note nb ps todo comment remark reminder source legend";

/// What stands between the last row that was read and this one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    None,
    EmptyRow,
    Note,
}

impl<'a> Layout<'_, 'a> {
    /// A row that opens with `# `. One with a price or goods is noted, and is not lost unseen.
    pub(super) fn is_comment(&self, row: &Row<'_, 'a>, rest: &mut Rest<'a>) -> bool {
        let Some(name) = row.cells[0].text.strip_prefix("# ").filter(|_| self.key == 0) else {
            return false;
        };
        let text = self.sheet.rows.text;
        // In `# Ana, 2024` the comma is part of the sentence.
        let is_sentence = |cell: &Cell| {
            row.cells.len() < self.roles.len() && text[..cell.span.bytes().start].ends_with(", ")
        };
        let number = |cell: &Cell<'a>| {
            amounts::price(self.sheet, &amounts::split_per(cell, PER).0).ok().map(|it| it.0)
        };
        let is_data = |cell: &Cell<'a>| {
            !is_sentence(cell) && (self.kind != Kind::Prices || number(cell).is_some())
        };
        if !row.main().any(is_data) {
            return true;
        } else if name.starts_with("of ") {
            // `# of arrows` is a number of them.
            return false;
        }
        rest.skipped.push(("a comment", row.key()));
        if self.kind == Kind::Prices {
            let prices = [Role::Buy, Role::Sell].map(|role| number(&row.get(role)?));
            rest.comments.push(Comment { name: row.key(), prices });
        }
        true
    }

    /// A row such as `Notes:,check the eggs`, whose words stand where amounts would.
    pub(super) fn is_note(&self, row: &Row, gap: Gap) -> bool {
        let Some(first) = row.cells.iter().find(|cell| !cell.is_empty()) else { return false };
        let (is_prices, has_colon) = (self.kind == Kind::Prices, first.text.ends_with(':'));
        let may_be_note = gap > Gap::None || has_colon || is_prices && is_among(&first.text, NOTES);
        if !may_be_note || row.main().next().is_none() {
            return false;
        }
        let word = first.text.trim_end_matches(':').rsplit(' ').next().unwrap_or_default();
        let is_labelled = is_among(word, NOTES) || is_among(word, TITLES);
        let is_amount = |cell: &Cell| {
            cell.is_numeric()
                || cell.opens_with_digit() && !cell.is_date() && !(is_labelled && has_colon)
                || cell.fault().is_some()
        };
        let is_prose = |cell: &Cell| {
            cell.text.split_whitespace().count() > 2
                && !cell.text.contains(|c: char| c.is_numeric() || c == '+')
                && !amounts::is_untraded(cell)
        };
        // `music note,paper + ink,scroll` is a recipe, and so is `note,paper` under `item,inputs`.
        let lacks_outputs =
            !self.is_tall && row.get(Role::Outputs).is_some_and(|it| it.is_unfilled());
        let cannot_be_data =
            is_prices || if row.key().is_empty() { gap == Gap::Note } else { lacks_outputs };
        !row.main().any(is_amount)
            && (is_labelled && (cannot_be_data || has_colon)
                || cannot_be_data && row.main().all(is_prose))
    }

    /// Whether a row is the header again, or a lone cell that is no name and no amount.
    pub(super) fn is_heading(&self, cells: &[Cell<'a>]) -> Result<bool, Error> {
        let mut filled = self.filled(cells);
        if filled.clone().all(|(at, it)| it.is_unfilled() || self.sheet.is_heading(at, &it.text)) {
            return Ok(true);
        }
        let (Some((at, cell)), None) = (filled.next(), filled.next()) else { return Ok(false) };
        let is_first = self.sheet.header.0[..at].iter().all(|it| it.cell.is_empty());
        if (is_first || at == self.key) && cell.holds_a_row() {
            let delimiter = self.sheet.rows.delimiter.into();
            return Err(self.sheet.refuse(TableProblem::OneCell(delimiter), cell.span));
        }
        let is_data = self.is_main(at) && (!is_first || cell.is_numeric());
        Ok(at != self.key && !self.is_tall && !is_data)
    }

    /// A `Total` or an `Average` with nothing but numbers beside it. `Max` may well be a rank, and
    /// a row of prices is judged later, by whether it adds up.
    pub(super) fn is_summary(&self, cells: &[Cell<'a>]) -> bool {
        let mut filled = self.filled(cells).map(|(_, cell)| cell);
        self.kind != Kind::Prices
            && !self.is_shared
            && matches!(
                filled.next().and_then(Summary::named),
                Some(Summary::Total | Summary::Subtotal | Summary::Average)
            )
            && filled.clone().any(Cell::is_numeric)
            && filled.all(|cell| !cell.text.trim_matches('x').contains(char::is_alphabetic))
    }

    /// Sorting a sheet can carry rows above its header, and a title can say what prices are for.
    pub(super) fn note_above(&self, rest: &mut Rest) {
        let (mut rows, mut cells) = (self.sheet.rows.rewound(), Vec::new());
        let header = self.sheet.header.0.iter().map(|it| it.cell.span.bytes().start).min();
        while self.sheet.start == 0 && rows.read(&mut cells) == Ok(true) && Some(rows.at) <= header
        {
            rest.note_counts(&cells);
            let row = Row { layout: self, cells: &cells, is_apart: false };
            let is_data = match self.kind {
                Kind::Prices => row.main().next().is_some() && row.main().all(Cell::is_numeric),
                _ => row.main().count() > usize::from(!self.is_keyed_by_product()),
            };
            let name = row.key().text.to_lowercase();
            let is_title = name.starts_with('#')
                || name.ends_with(':')
                || name.contains(": ")
                || name.split(' ').any(|word| TITLES.split(' ').any(|it| it == word));
            rest.above
                .extend((is_data && !is_title && !name.is_empty()).then(|| row.key().text.into()));
        }
    }
}
