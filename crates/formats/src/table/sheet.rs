//! One table: its delimiter, its header, and its rows by the names of their columns.

use multiagent_kernel::limits;
use multiagent_model::{Error, GridCell, Sources, Span, cell_name};

use super::{
    cells::{Cell, Rows, TITLE_ROWS, span_of},
    header::{Columns, Fit, Header, PRICES, RECIPES, REQUIRED, split_sign},
    problem::TableProblem,
    unread::UnreadColumn,
};

pub(super) struct Sheet<'a> {
    pub(super) sources: &'a Sources,
    /// It stands just after the header.
    pub(super) rows: Rows<'a>,
    header: Header<'a>,
    pub(super) fit: Fit,
    pub(super) holds_prices: bool,
}

/// What is left to say of a table, once its rows are handed over.
#[derive(Default)]
pub(super) struct Rest<'a> {
    pub(super) cells: Vec<GridCell>,
    /// The columns that are not read, and have something in them.
    pub(super) columns: Vec<UnreadColumn<'a>>,
    /// The names in rows above the header that look like data.
    pub(super) rows: Vec<String>,
}

impl<'a> Sheet<'a> {
    /// Finds the header: the row and the delimiter that name the most required columns.
    pub(super) fn open(sources: &'a Sources, file: usize) -> Result<Self, Error> {
        let (mut best, mut failure) = (None::<Self>, None);
        for mut rows in Rows::candidates(sources, file) {
            let mut row = Vec::new();
            for _ in 0..TITLE_ROWS {
                match rows.read(&mut row) {
                    Ok(true) if row.iter().filter(|cell| !cell.is_empty()).count() > 1 => {}
                    Ok(true) => continue,
                    Ok(false) => break,
                    Err(error) => {
                        failure = failure.or(Some(error));
                        break;
                    }
                }
                let header = Header(row.clone());
                let (prices, recipes) = (header.fit(&PRICES), header.fit(&RECIPES));
                let (fit, holds_prices) = (prices.max(recipes), prices >= recipes);
                if best.as_ref().is_none_or(|best| fit > best.fit) {
                    best = Some(Self { sources, rows: rows.clone(), header, fit, holds_prices });
                }
                if let Some(sheet) = best.take_if(|best| best.fit.named == REQUIRED) {
                    return Ok(sheet);
                }
            }
        }
        let first_line = sources.text(file).split(['\n', '\r']).next().map_or(0, str::len);
        let no_header = |span| Error::at(TableProblem::NoHeader, sources, span);
        match best {
            Some(sheet) if sheet.fit.resembled > 0 => Ok(sheet),
            Some(sheet) => Err(no_header(span_of(&sheet.header.0))),
            None => Err(failure.unwrap_or_else(|| no_header(Span::new(file, 0..first_line)))),
        }
    }

    pub(super) fn file(&self) -> usize {
        self.header.0[0].span.file()
    }

    fn columns<const N: usize>(&self, columns: &Columns<N>) -> Result<[Option<usize>; N], Error> {
        self.header.find(columns, self.sources)
    }

    /// The currencies that the headers of `buy` and of `sell` name.
    pub(super) fn price_signs(&self) -> Result<[Option<Cell<'a>>; 2], Error> {
        let [_, buy, sell, ..] = self.columns(&PRICES)?;
        Ok([buy, sell].map(|at| split_sign(&self.header.0[at?]).1))
    }

    /// Hands over the required and the optional cells of each row, in the order of `names`. A
    /// column that the table lacks gives `None`, and one that a row stops short of an empty cell.
    pub(super) fn for_each<const N: usize>(
        &self,
        names: &Columns<N>,
        mut take: impl FnMut([Cell<'a>; REQUIRED], &[Option<Cell<'a>>]) -> Result<(), Error>,
    ) -> Result<Rest<'a>, Error> {
        let columns = self.columns(names)?;
        let mut rest = Rest { rows: self.data_above(&columns), ..Rest::default() };
        columns.iter().flatten().for_each(|&at| self.sources.note_column(self.file(), at));
        let mut unread = Vec::new();
        let (mut widths, mut count) = (Widths::default(), 0);
        self.rows.clone().each(|rows, row| {
            count += 1;
            if count > limits::RATES {
                return Err(self.refuse(TableProblem::TooLong, row[0].span));
            }
            if columns[0] == Some(0) && row[0].text.starts_with("# ") {
                return Ok(());
            }
            self.note_unread(row, &columns, &mut unread);
            if self.is_remark(row, &columns)? {
                return Ok(());
            }
            if rows.may_split_numbers() {
                self.check_width(row, &mut widths)?;
            }
            let read = row.iter().enumerate().filter(|(at, _)| columns.contains(&Some(*at)));
            let filled = read.filter(|(_, cell)| !cell.is_empty());
            rest.cells.extend(filled.map(|(at, cell)| GridCell::new(cell.span, rows.number, at)));
            let last = &row[row.len() - 1];
            let absent = last.part(last.text.len()..last.text.len());
            let cell =
                |at: usize| columns[at].map(|column| row.get(column).unwrap_or(&absent).clone());
            let required = std::array::from_fn(|at| cell(at).expect("the header has the column"));
            let all: [_; N] = std::array::from_fn(|at| if at < REQUIRED { None } else { cell(at) });
            take(required, &all[REQUIRED..])
        })?;
        rest.columns = unread.into_iter().flatten().filter(|it| !it.is_idle()).collect();
        Ok(rest)
    }

    /// Shows each cell that is not read to its column. A row that has no other counts too.
    fn note_unread(
        &self,
        row: &[Cell<'a>],
        columns: &[Option<usize>],
        unread: &mut Vec<Option<UnreadColumn<'a>>>,
    ) {
        let header = |at: usize| self.header.0.get(at);
        let new = |at| UnreadColumn::new(at, header(at)).filter(|_| !columns.contains(&Some(at)));
        unread.extend((unread.len()..row.len()).map(new));
        let name = columns[0].and_then(|at| row.get(at)).map_or("", |cell| &cell.text);
        let is_header = columns[0].and_then(header).is_some_and(|it| it.text == name);
        for (column, cell) in unread.iter_mut().zip(row).filter(|_| !is_header) {
            if let Some(column) = column.as_mut().filter(|_| !cell.is_empty()) {
                column.note(cell, name);
            }
        }
    }

    /// Whether a row is a heading, a note or the header again. None of them has a price or a sum.
    fn is_remark(&self, row: &[Cell], columns: &[Option<usize>]) -> Result<bool, Error> {
        let read = |&at: &Option<usize>| Some((at?, row.get(at?).filter(|it| !it.is_empty())?));
        let mut filled = columns.iter().filter_map(read);
        let is_header = |(at, cell): (usize, &Cell)| cell.text == self.header.0[at].text;
        if filled.clone().all(is_header) {
            return Ok(true);
        }
        let (Some((at, cell)), None) = (filled.next(), filled.next()) else { return Ok(false) };
        if cell.holds_a_row() {
            return Err(self.refuse(TableProblem::OneCell(self.rows.delimiter.into()), cell.span));
        }
        let is_first = self.header.0[..at].iter().all(Cell::is_empty);
        Ok(match columns.iter().position(|&it| it == Some(at)) {
            // An item with no price still vouches for its spelling.
            Some(0) => !self.holds_prices,
            Some(1 | 2) => is_first && !cell.is_numeric(),
            _ => true,
        })
    }

    /// Sorting a sheet can carry rows above its header.
    fn data_above(&self, columns: &[Option<usize>]) -> Vec<String> {
        let (mut rows, mut row, mut names) = (self.rows.rewound(), Vec::new(), Vec::new());
        while rows.read(&mut row) == Ok(true) && rows.number < self.rows.number {
            let cell = |at: usize| row.get(columns[at]?).filter(|it: &&Cell| !it.is_empty());
            let is_data = match (cell(1), cell(2)) {
                (None, None) => false,
                (buy, sell) if self.holds_prices => {
                    buy.into_iter().chain(sell).all(Cell::is_numeric)
                }
                (inputs, outputs) => inputs.and(outputs).is_some(),
            };
            let is_label = |name: &&Cell| {
                let name = name.text.to_lowercase();
                name.starts_with('#')
                    || name.ends_with(':')
                    || name.contains(": ")
                    || name.split(' ').any(|word| LABELS.contains(&word))
            };
            names.extend(
                cell(0).filter(|it| is_data && !is_label(it)).map(|it| it.text.to_string()),
            );
        }
        names
    }

    /// A comma in a number widens its row, where padding widens every row alike.
    fn check_width(&self, row: &[Cell], widths: &mut Widths) -> Result<(), Error> {
        let width = self.header.0.len();
        let headed = self.header.0.iter().rposition(|cell| !cell.is_empty()).map_or(0, |at| at + 1);
        let mut unheaded = row.iter().enumerate().skip(headed);
        let spilt =
            |(at, cell): &(usize, &Cell)| cell.is_numeric() || *at >= width && !cell.is_empty();
        if let Some((_, cell)) = unheaded.find(spilt) {
            return Err(self.refuse(TableProblem::NoColumn, cell.span));
        }
        if row.len() > 1 {
            widths.ragged |= row.len() != *widths.first.get_or_insert(row.len());
        }
        widths.overlong = widths.overlong.or((row.len() > width).then(|| span_of(row)));
        let Some(span) = widths.overlong.filter(|_| widths.ragged) else { return Ok(()) };
        // The rows below are judged among themselves, so that this fault is not theirs too.
        *widths = Widths::default();
        Err(self.refuse(TableProblem::ExtraCells, span))
    }

    pub(super) fn refuse(&self, problem: TableProblem, span: Span) -> Error {
        Error::at(problem, self.sources, span)
    }

    /// Opens each message with the cell that it points into, as a spreadsheet names it.
    pub(super) fn cite(&self, error: Error) -> Error {
        let top = (self.rows.clone(), self.header.0.clone());
        let ((mut rows, mut row), mut reached) = (top.clone(), 0);
        error.map_each(|error| {
            let Some(span) = error.span().filter(|span| span.file() == self.file()) else {
                return error;
            };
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
        match self.header.0.get(column).filter(|it| number > self.rows.number && !it.is_empty()) {
            Some(header) => format!("{cell} ({})", header.text),
            None => cell,
        }
    }
}

/// What opens a line such as `Version, 3` above a table.
const LABELS: [&str; 10] = [
    "author",
    "date",
    "exported",
    "generated",
    "patch",
    "revision",
    "season",
    "updated",
    "version",
    "year",
];

#[derive(Default)]
struct Widths {
    first: Option<usize>,
    ragged: bool,
    /// The first row that is wider than the header.
    overlong: Option<Span>,
}
