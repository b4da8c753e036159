//! One header and the rows under it. A file or a workbook's sheet may have several.

use multiagent_model::{Error, Sources, Span, cell_name};

use super::{
    cells::{Cell, span_of},
    delimited::{Rows, TITLE_ROWS},
    header::{Fit, Header},
    heading::{Given, names_a_column},
    problem::TableProblem,
    role::{PRICES, Role},
    words::fold,
};

pub(super) struct Sheet<'a> {
    pub(super) sources: &'a Sources,
    /// It stands just after the header, and ends before the next.
    pub(super) rows: Rows<'a>,
    pub(super) header: Header<'a>,
    /// The header's last row.
    top: Vec<Cell<'a>>,
    /// Where the sheet above ends, or 0.
    pub(super) start: usize,
    pub(super) fit: Fit,
}

fn filled<'r, 'a>(row: &'r [Cell<'a>]) -> impl Iterator<Item = &'r Cell<'a>> {
    row.iter().filter(|cell| !cell.is_empty())
}

impl<'a> Sheet<'a> {
    /// The tables of a file, from the top down. There is at least one.
    pub(super) fn open(
        sources: &'a Sources,
        file: usize,
        given: Given,
    ) -> Result<Vec<Self>, Error> {
        let (mut sheets, mut last) = (Vec::new(), Self::first(sources, file, given)?);
        let (mut rows, mut row, mut is_empty) = (last.rows.clone(), Vec::new(), true);
        loop {
            let (start, above) = (rows.at, rows.number);
            if rows.read(&mut row) != Ok(true) {
                sheets.push(last);
                return Ok(sheets);
            }
            let Some(mut next) = last.next(&rows, &row, rows.number > above + 1, given) else {
                is_empty = false;
                continue;
            };
            // A header with no rows was a title.
            next.start = if is_empty { last.start } else { start };
            last.rows.text = &last.rows.text[..start];
            sheets.extend((!is_empty).then_some(last));
            (rows, last, is_empty) = (next.rows.clone(), next, true);
        }
    }

    /// Finds the first header: the row and the delimiter that fit best.
    fn first(sources: &'a Sources, file: usize, given: Given) -> Result<Self, Error> {
        let (mut best, mut failure) = (None::<Self>, None);
        for mut rows in Rows::candidates(sources, file) {
            let mut row = Vec::new();
            for _ in 0..TITLE_ROWS {
                match rows.read(&mut row) {
                    Ok(true) if filled(&row).count() > 1 => {}
                    Ok(true) => continue,
                    Ok(false) => break,
                    Err(error) => {
                        failure = failure.or(Some(error));
                        break;
                    }
                }
                let sheet = Self::under(sources, &rows, &row, given);
                let fit = sheet.fit;
                if fit.is_whole {
                    return Ok(sheet);
                } else if best.as_ref().is_none_or(|best| fit > best.fit) {
                    best = Some(sheet);
                }
                if fit.is_enough {
                    break;
                }
            }
        }
        let first_line = sources.text(file).split(['\n', '\r']).next().map_or(0, str::len);
        let no_header = |span| Error::at(TableProblem::NoHeader, sources, span);
        match best {
            Some(sheet) if sheet.fit.is_enough || sheet.fit.resembled > 0 => Ok(sheet),
            Some(sheet) => Err(no_header(sheet.header_span())),
            None => Err(failure.unwrap_or_else(|| no_header(Span::new(file, 0..first_line)))),
        }
    }

    /// The sheet whose header starts with the row that was just read.
    fn under(sources: &'a Sources, rows: &Rows<'a>, row: &[Cell<'a>], given: Given) -> Self {
        let sheet = |rows: &Rows<'a>, header: Header<'a>, top: &[Cell<'a>]| {
            let (rows, fit, top) = (rows.clone(), header.fit(), top.to_vec());
            Self { sources, rows, header, top, start: 0, fit }
        };
        let (mut below, mut lower) = (rows.clone(), Vec::new());
        let alone = sheet(rows, Header::new(row, given), row);
        if below.read(&mut lower) != Ok(true) || lower.iter().any(Cell::opens_with_digit) {
            return alone;
        }
        let has = |row: &[Cell], at: usize| row.get(at).is_some_and(|it| !it.is_unfilled());
        let is_tall = (0..row.len()).any(|at| has(row, at) && !has(&lower, at));
        let has_group = (1..lower.len()).any(|at| !has(row, at) && has(&lower, at));
        let words = Header::new(&lower, given);
        let is_lower = match words.0.iter().filter(|it| it.is_known()).count() {
            0 | 1 => has_group && has(row, 0) && !has(&lower, 0),
            _ => (is_tall || has_group) && !words.fit().is_whole,
        };
        let both = is_lower.then(|| sheet(&below, Header::stacked(row, &lower, given), &lower));
        both.filter(|both| both.fit.is_enough || alone.fit.is_enough).unwrap_or(alone)
    }

    /// The sheet that a later row opens, if that is another header.
    fn next(
        &self,
        rows: &Rows<'a>,
        row: &[Cell<'a>],
        after_gap: bool,
        given: Given,
    ) -> Option<Self> {
        let is_word = |cell: &Cell| {
            names_a_column(&cell.text) || given.iter().any(|it| fold(&it.0) == fold(&cell.text))
        };
        let is_same = |(cell, own): (&Cell, &Cell)| cell.is_empty() || cell.text == own.text;
        if row.iter().any(Cell::opens_with_digit)
            || filled(row).count() < 2
            || !filled(row).take(3).any(is_word)
            || row.iter().zip(&self.top).all(is_same)
        {
            return None;
        }
        let next = Self::under(self.sources, rows, row, given);
        let has_prices = self.header.has(Role::Buy) || self.header.has(Role::Sell);
        let may_be_matrix = after_gap && has_prices && filled(row).take(1).any(is_word);
        // Elsewhere a row of names, such as `press,material,product`, is more likely a recipe.
        let is_apart = after_gap
            || has_prices
            || next.header.0.iter().all(|it| it.is_known() || it.cell.is_empty());
        (next.fit.is_enough && is_apart || may_be_matrix).then_some(next)
    }

    pub(super) fn file(&self) -> usize {
        self.top[0].span.file()
    }

    /// Whether it has a slip at most, and is otherwise the header of prices or of recipes.
    pub(super) fn is_nearly_whole(&self) -> bool {
        self.fit.resembled == PRICES.len() && self.fit.named > 0
    }

    pub(super) fn header_span(&self) -> Span {
        span_of(&self.top)
    }

    /// Whether a text is what the header has in a column.
    pub(super) fn is_heading(&self, at: usize, text: &str) -> bool {
        self.header.0.get(at).is_some_and(|heading| heading.cell.text == text)
    }

    /// The cells of some columns in each row, up to the first row that cannot be read.
    pub(super) fn scan<const N: usize>(
        &self,
        columns: [Option<usize>; N],
    ) -> impl Iterator<Item = [Cell<'a>; N]> + use<'a, N> {
        let (mut rows, mut row) = (self.rows.clone(), Vec::new());
        std::iter::from_fn(move || {
            let cell = |row: &[Cell<'a>], at: Option<usize>| match at.and_then(|at| row.get(at)) {
                Some(cell) if !cell.is_unfilled() => cell.clone(),
                _ => row[0].part(0..0),
            };
            (rows.read(&mut row) == Ok(true)).then(|| columns.map(|at| cell(&row, at)))
        })
    }

    /// The cells of a column that hold something.
    pub(super) fn cells(&self, at: usize) -> impl Iterator<Item = Cell<'a>> + use<'a> {
        self.scan([Some(at)]).map(|[cell]| cell).filter(|cell| !cell.is_nothing())
    }

    pub(super) fn refuse(&self, problem: TableProblem, span: Span) -> Error {
        Error::at(problem, self.sources, span)
    }

    /// Opens each message with the cell that it points into, as a spreadsheet names it.
    pub(super) fn cite(&self, error: Error) -> Error {
        let top = (self.rows.clone(), self.top.clone());
        let ((mut rows, mut row), mut reached) = (top.clone(), 0);
        let is_last = self.rows.text.len() == self.sources.text(self.file()).len();
        let own = self.start..self.rows.text.len() + usize::from(is_last);
        let is_own = |span: &Span| span.file() == self.file() && own.contains(&span.bytes().start);
        error.map_each(|error| {
            let Some(span) = error.span().filter(is_own) else { return error };
            // All but the first are in order, so the table is read twice at most.
            let start = span.bytes().start;
            if start < std::mem::replace(&mut reached, start) {
                (rows, row) = top.clone();
            }
            let mut end = if row.is_empty() { rows.at } else { span_of(&row).bytes().end + 1 };
            while end <= start {
                end = match rows.read(&mut row) {
                    Ok(true) => span_of(&row).bytes().end + 1,
                    // A row that cannot be read has no cells to name.
                    faulty => {
                        row.clear();
                        if faulty.is_ok() { usize::MAX } else { rows.at }
                    }
                };
            }
            error.within(&self.place(span, &row, rows.number))
        })
    }

    /// The name of the cell of a row that a span lies in, or else of the row.
    fn place(&self, span: Span, row: &[Cell], number: usize) -> String {
        let sheet = self.sources.sheet(self.file()).map(|(_, name)| name);
        let holds = |cell: &Cell| {
            cell.span.bytes().start <= span.bytes().start
                && span.bytes().end <= cell.span.bytes().end
        };
        let Some(column) = row.iter().position(holds) else {
            let sheet = sheet.map(|name| format!("sheet `{name}`, ")).unwrap_or_default();
            return format!("{sheet}row {number}");
        };
        let cell = format!("cell {}", cell_name(sheet, number, column));
        let heading = self.header.0.get(column).map(|heading| &heading.cell);
        match heading.filter(|it| number > self.rows.number && !it.is_empty()) {
            Some(heading) => format!("{cell} ({})", heading.text),
            None => cell,
        }
    }
}
