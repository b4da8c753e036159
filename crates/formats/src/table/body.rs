//! The rows of a table, without its headings, notes and comments.

use multiagent_kernel::limits;
use multiagent_model::{Error, GridCell, Span};

use super::{
    amounts::{self, PER},
    cells::{Cell, span_of},
    comments::Comment,
    layout::{Kind, Layout},
    problem::TableProblem,
    role::Role,
    signs::is_among,
    unread::UnreadColumn,
};

/// What opens a line such as `Version, 3` above a table.
const TITLES: &str = "author date exported generated patch revision season updated version year";
/// What opens a note below a table, besides those.
const NOTES: &str = "note nb ps todo comment remark reminder source legend";

/// A row that says something.
pub(super) struct Row<'r, 'a> {
    layout: &'r Layout<'r, 'a>,
    cells: &'r [Cell<'a>],
}

/// What is left to say of the tables, once their rows are handed over.
#[derive(Default)]
pub(super) struct Rest<'a> {
    pub(super) cells: Vec<GridCell>,
    /// The columns that are not read, and have something in them.
    pub(super) columns: Vec<UnreadColumn<'a>>,
    /// The names in rows above a header that look like data.
    pub(super) above: Vec<String>,
    pub(super) comments: Vec<Comment<'a>>,
    /// The first cells of rows that are left out, each after what its row is taken for.
    pub(super) skipped: Vec<(&'static str, Cell<'a>)>,
}

impl Rest<'_> {
    pub(super) fn append(&mut self, other: Self) {
        self.cells.extend(other.cells);
        self.columns.extend(other.columns);
        self.above.extend(other.above);
        self.skipped.extend(other.skipped);
    }
}

impl<'a> Row<'_, 'a> {
    /// A row that stops short of a column has an empty cell there.
    pub(super) fn at(&self, column: usize) -> Cell<'a> {
        let last = &self.cells[self.cells.len() - 1];
        let absent = || last.part(last.text.len()..last.text.len());
        self.cells.get(column).map_or_else(absent, Cell::clone)
    }

    /// `None` if the table has no such column.
    pub(super) fn get(&self, role: Role) -> Option<Cell<'a>> {
        self.layout.column(role).map(|at| self.at(at))
    }

    /// `None` too if the cell is empty, or says that there is nothing in it.
    pub(super) fn filled(&self, role: Role) -> Option<Cell<'a>> {
        self.get(role).filter(|cell| !cell.is_nothing())
    }

    pub(super) fn key(&self) -> Cell<'a> {
        self.at(self.layout.key)
    }

    /// The cells with prices, factors or goods.
    fn main(&self) -> impl Iterator<Item = &Cell<'a>> + Clone {
        let main = self.cells.iter().enumerate().filter(|&(at, _)| self.layout.is_main(at));
        main.map(|(_, cell)| cell).filter(|cell| !cell.is_unfilled())
    }
}

/// What stands between the last row that was read and this one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    None,
    EmptyRow,
    Note,
}

impl<'a> Layout<'_, 'a> {
    /// Hands over each row that says something, and gives the faults of them all.
    pub(super) fn each_row(
        &self,
        rest: &mut Rest<'a>,
        mut take: impl FnMut(&Row<'_, 'a>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let sheet = self.sheet;
        let read = (0..self.roles.len()).filter(|&at| self.is_read(at));
        read.for_each(|at| sheet.sources.note_column(sheet.file(), at));
        // Of two tables in the same rows, the first checks what neither reads.
        let checks = !self.is_shared || self.kind == Kind::Prices;
        rest.above.extend(self.data_above());
        let (mut unread, mut widths, mut count) = (Vec::new(), Widths::default(), 0);
        let (mut gap, mut last) = (Gap::None, sheet.rows.number);
        sheet.rows.clone().each(|rows, cells| {
            count += 1;
            if count > limits::RATES {
                return Err(sheet.refuse(TableProblem::TooLong, cells[0].span));
            }
            let row = Row { layout: self, cells };
            let is_apart = rows.number > std::mem::replace(&mut last, rows.number) + 1;
            gap = gap.max(if is_apart { Gap::EmptyRow } else { Gap::None });
            if self.is_comment(&row, rest) {
                return Ok(());
            } else if self.is_note(&row, gap) {
                gap = Gap::Note;
                let first = cells.iter().find(|cell| !cell.is_empty());
                rest.skipped.extend(first.map(|cell| ("a note", cell.clone())));
                return Ok(());
            } else if checks {
                self.note_unread(&row, &mut unread);
            }
            if self.is_remark(cells)? {
                return Ok(());
            }
            if row.main().next().is_some() {
                gap = Gap::None;
            }
            if checks && rows.may_split_numbers() {
                self.check_width(cells, &mut widths)?;
            }
            let read = self.filled(cells).map(|(at, it)| GridCell::new(it.span, rows.number, at));
            rest.cells.extend(read);
            take(&row)
        })?;
        rest.columns.extend(unread.into_iter().flatten().filter(|it| !it.is_idle()));
        Ok(())
    }

    fn filled<'r>(
        &'r self,
        cells: &'r [Cell<'a>],
    ) -> impl Iterator<Item = (usize, &'r Cell<'a>)> + Clone {
        cells.iter().enumerate().filter(|(at, cell)| self.is_read(*at) && !cell.is_empty())
    }

    /// A row that opens with `# `. One with a price or goods is noted, and is not lost unseen.
    fn is_comment(&self, row: &Row<'_, 'a>, rest: &mut Rest<'a>) -> bool {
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
    fn is_note(&self, row: &Row, gap: Gap) -> bool {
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
    fn is_remark(&self, cells: &[Cell<'a>]) -> Result<bool, Error> {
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

    /// Shows each cell that is not read to its column. A row that has no other counts too.
    fn note_unread(&self, row: &Row<'_, 'a>, unread: &mut Vec<Option<UnreadColumn<'a>>>) {
        let heading = |at: usize| self.sheet.header.0.get(at).map(|it| &it.cell);
        let is_unread = |at: &usize| self.roles.get(*at).is_none_or(Option::is_none);
        let new = |at| is_unread(&at).then(|| UnreadColumn::new(at, heading(at)));
        unread.extend((unread.len()..row.cells.len()).map(new));
        let name = row.cells.get(self.key).map_or("", |cell| &cell.text);
        let is_header = self.sheet.is_heading(self.key, name);
        for (column, cell) in unread.iter_mut().zip(row.cells).filter(|_| !is_header) {
            if let Some(column) = column.as_mut().filter(|_| !cell.is_empty()) {
                column.note(cell, name);
            }
        }
    }

    /// Sorting a sheet can carry rows above its header.
    fn data_above(&self) -> Vec<String> {
        let (mut rows, mut cells, mut names) = (self.sheet.rows.rewound(), Vec::new(), Vec::new());
        let header = self.sheet.header.0.iter().map(|it| it.cell.span.bytes().start).min();
        while self.sheet.start == 0 && rows.read(&mut cells) == Ok(true) && Some(rows.at) <= header
        {
            let row = Row { layout: self, cells: &cells };
            let is_data = match self.kind {
                Kind::Prices => row.main().next().is_some() && row.main().all(Cell::is_numeric),
                _ => row.main().count() > usize::from(!self.is_keyed_by_product()),
            };
            let name = row.key().text.to_lowercase();
            let is_title = name.starts_with('#')
                || name.ends_with(':')
                || name.contains(": ")
                || name.split(' ').any(|word| TITLES.split(' ').any(|it| it == word));
            names.extend((is_data && !is_title && !name.is_empty()).then(|| row.key().text.into()));
        }
        names
    }

    /// A comma in a number widens its row, where padding widens every row alike.
    fn check_width(&self, row: &[Cell], widths: &mut Widths) -> Result<(), Error> {
        let header = &self.sheet.header.0;
        let headed = header.iter().rposition(|it| !it.cell.is_empty()).map_or(0, |at| at + 1);
        let mut unheaded = row.iter().enumerate().skip(headed);
        let spilt = |(at, cell): &(usize, &Cell)| {
            cell.is_numeric() || *at >= header.len() && !cell.is_empty()
        };
        if let Some((_, cell)) = unheaded.find(spilt) {
            return Err(self.sheet.refuse(TableProblem::NoColumn, cell.span));
        }
        if row.len() > 1 {
            widths.ragged |= row.len() != *widths.first.get_or_insert(row.len());
        }
        widths.overlong = widths.overlong.or((row.len() > header.len()).then(|| span_of(row)));
        let Some(span) = widths.overlong.filter(|_| widths.ragged) else { return Ok(()) };
        // The rows below are judged among themselves, so that this fault is not theirs too.
        *widths = Widths::default();
        Err(self.sheet.refuse(TableProblem::ExtraCells, span))
    }
}

#[derive(Default)]
struct Widths {
    first: Option<usize>,
    ragged: bool,
    /// The first row that is wider than the header.
    overlong: Option<Span>,
}
