//! One table: its delimiter, its header, and its rows by the names of their columns.

use multiagent_kernel::limits;
use multiagent_model::{Error, Sources, Span, nearest};

use super::{
    cells::{Cell, Rows, column_letters},
    problem::TableProblem,
};

/// In each kind of table, the first three are required.
pub(super) const PRICES: [&str; 7] =
    ["item", "buy", "sell", "stock", "shop", "currency", "restocks"];
pub(super) const RECIPES: [&str; 4] = ["recipe", "inputs", "outputs", "tools"];
const REQUIRED: usize = 3;

/// A column is for people to read if its header has only these words, or their plurals.
const REMARKS: &str = "author category comment date desc description display extra group icon id \
    image index internal item kind label last link memo name note rarity recipe remark row tag \
    tier type updated url";

/// Rows that are looked at in search of the header.
const TITLE_ROWS: usize = 20;

pub(crate) struct Sheet<'a> {
    pub(super) sources: &'a Sources,
    /// It stands just after the header.
    rows: Rows<'a>,
    header: Vec<Cell<'a>>,
}

impl<'a> Sheet<'a> {
    /// Finds the header, with the delimiter under which it names the most known columns.
    pub(crate) fn open(sources: &'a Sources, file: usize) -> Result<Self, Error> {
        let (mut sheets, mut failure) = (Vec::new(), None);
        for delimiter in *b";\t," {
            match Self::find_header(Rows::new(sources, file, delimiter), sources) {
                Ok(sheet) => sheets.extend(sheet),
                Err(error) => failure = Some(error),
            }
        }
        let best = sheets
            .into_iter()
            .max_by_key(|it| (it.named(&PRICES) + it.named(&RECIPES), it.header.len()));
        let first_line = sources.text(file).split(['\n', '\r']).next().map_or(0, str::len);
        let no_header =
            || Error::at(TableProblem::NoHeader, sources, Span::new(file, 0..first_line));
        match best {
            Some(sheet) if sheet.named(&PRICES) + sheet.named(&RECIPES) > 0 => Ok(sheet),
            Some(sheet) => Err(Error::at(TableProblem::NoHeader, sources, span_of(&sheet.header))),
            None => Err(failure.unwrap_or_else(no_header)),
        }
    }

    /// A row with one cell filled is a title. No row of data is that bare, so none is lost.
    fn find_header(mut rows: Rows<'a>, sources: &'a Sources) -> Result<Option<Self>, Error> {
        let mut header = Vec::new();
        for _ in 0..TITLE_ROWS {
            if rows.read(&mut header)? && header.iter().filter(|cell| !cell.is_empty()).count() > 1
            {
                return Ok(Some(Self { sources, rows, header }));
            }
        }
        Ok(None)
    }

    /// How many of the required columns of a kind of table the header names, or nearly names.
    fn named(&self, names: &[&'static str]) -> usize {
        let is_named =
            |name| self.header.iter().any(|cell| resembled(&cell.text, [name]).is_some());
        names[..REQUIRED].iter().filter(|&&name| is_named(name)).count()
    }

    pub(crate) fn holds_prices(&self) -> bool {
        self.named(&PRICES) >= self.named(&RECIPES)
    }

    /// Whether a point may mark thousands, as it does where spreadsheets save with semicolons.
    pub(super) fn groups_with_points(&self) -> bool {
        self.rows.delimiter == b';'
    }

    /// Hands over the required and the optional cells of each row, in the order of `names`. A
    /// column that the table lacks gives `None`, and one that a row stops short of an empty cell.
    ///
    /// Returns the headers of the other columns that hold something, and are not plainly remarks.
    pub(super) fn for_each<const N: usize>(
        &self,
        names: &[&'static str; N],
        mut take: impl FnMut([Cell<'a>; REQUIRED], &[Option<Cell<'a>>]) -> Result<(), Error>,
    ) -> Result<Vec<String>, Error> {
        let columns = self.columns(names)?;
        let unknown =
            |&at: &usize| !columns.contains(&Some(at)) && !is_remark(&self.header[at].text);
        let mut unread: Vec<_> =
            (0..self.header.len()).map(|at| unknown(&at).then_some(false)).collect();
        let (mut rows, mut row, mut count) = (self.rows.clone(), Vec::new(), 0);
        let mut widths = Widths::default();
        while rows.read(&mut row)? {
            count += 1;
            self.check_shape(&row, count)?;
            if let Some(span) = widths.overlong(&row, self.header.len()) {
                return Err(self.refuse(TableProblem::ExtraCells, span));
            }
            for (filled, cell) in unread.iter_mut().zip(&row) {
                *filled = filled.map(|filled| filled || !cell.is_empty());
            }
            let last = &row[row.len() - 1];
            let absent = last.part(last.text.len()..last.text.len());
            let cell =
                |at: usize| columns[at].map(|column| row.get(column).unwrap_or(&absent).clone());
            let required = std::array::from_fn(|at| cell(at).expect("the header has the column"));
            let all: [_; N] = std::array::from_fn(|at| if at < REQUIRED { None } else { cell(at) });
            take(required, &all[REQUIRED..])?;
        }
        let unread = self.header.iter().zip(unread).filter(|(_, filled)| *filled == Some(true));
        Ok(unread.map(|(cell, _)| cell.text.to_lowercase()).collect())
    }

    fn check_shape(&self, row: &[Cell], count: usize) -> Result<(), Error> {
        let unheaded = |&(at, cell): &(usize, &Cell)| {
            !cell.is_empty() && self.header.get(at).is_none_or(Cell::is_empty)
        };
        if let Some((_, cell)) = row.iter().enumerate().find(unheaded) {
            Err(self.refuse(TableProblem::NoColumn, cell.span))
        } else if row.len() == 1 {
            Err(self.refuse(TableProblem::OneCell(self.rows.delimiter.into()), row[0].span))
        } else if count > limits::RATES {
            Err(self.refuse(TableProblem::TooLong, row[0].span))
        } else {
            Ok(())
        }
    }

    fn columns<const N: usize>(
        &self,
        names: &[&'static str; N],
    ) -> Result<[Option<usize>; N], Error> {
        let (mut columns, mut others) = ([None; N], Vec::new());
        for (at, cell) in self.header.iter().enumerate() {
            match names.iter().position(|name| name.eq_ignore_ascii_case(&cell.text)) {
                Some(name) if columns[name].replace(at).is_some() => {
                    return Err(self.refuse(TableProblem::DuplicateColumn(names[name]), cell.span));
                }
                None if !cell.text.starts_with('#') => others.push(cell),
                _ => {}
            }
        }
        let absent = || (0..N).filter(|&at| columns[at].is_none()).map(|at| names[at]);
        for cell in others {
            if let Some(near) = resembled(&cell.text, absent()) {
                let name = cell.text.to_string();
                return Err(self.refuse(TableProblem::NearColumn { name, near }, cell.span));
            }
        }
        match columns[..REQUIRED].iter().position(Option::is_none) {
            Some(at) => {
                Err(self.refuse(TableProblem::MissingColumn(names[at]), span_of(&self.header)))
            }
            None => Ok(columns),
        }
    }

    pub(super) fn refuse(&self, problem: TableProblem, span: Span) -> Error {
        Error::at(problem, self.sources, span)
    }

    /// Opens an error's message with the cell that it points into, as a spreadsheet names it.
    pub(crate) fn cite(&self, error: Error) -> Error {
        let Some(span) = error.span().filter(|span| span.file() == self.header[0].span.file())
        else {
            return error;
        };
        let (mut rows, mut row, span) = (self.rows.clone(), self.header.clone(), span.bytes());
        let mut in_header = true;
        while span_of(&row).bytes().end < span.start {
            in_header = false;
            if rows.read(&mut row) != Ok(true) {
                return error.within(&format!("row {}", rows.number));
            }
        }
        let holds = |cell: &Cell| {
            cell.span.bytes().start <= span.start && span.end <= cell.span.bytes().end
        };
        let Some(column) = row.iter().position(holds) else {
            return error.within(&format!("row {}", rows.number));
        };
        let cell = format!("cell {}{}", column_letters(column), rows.number);
        match self.header.get(column).filter(|header| !in_header && !header.is_empty()) {
            Some(header) => error.within(&format!("{cell} ({})", header.text)),
            None => error.within(&cell),
        }
    }
}

/// Tells rows that a comma in a number has widened from padding, which widens every row alike.
#[derive(Default)]
struct Widths {
    first: Option<usize>,
    ragged: bool,
    overlong: Option<Span>,
}

impl Widths {
    /// The first row that is wider than the header, once the rows are known to differ in width.
    fn overlong(&mut self, row: &[Cell], header: usize) -> Option<Span> {
        self.ragged |= row.len() != *self.first.get_or_insert(row.len());
        self.overlong = self.overlong.or((row.len() > header).then(|| span_of(row)));
        self.overlong.filter(|_| self.ragged)
    }
}

fn span_of(row: &[Cell]) -> Span {
    row[0].span.to(row[row.len() - 1].span)
}

fn words(header: &str) -> impl Iterator<Item = &str> {
    header.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// The name that a header is, is a typo of, or has in it: `Sel`, `buyPrice` or `in stock`.
fn resembled(header: &str, names: impl IntoIterator<Item = &'static str>) -> Option<&'static str> {
    let header = header.to_lowercase();
    names.into_iter().find(|&name| {
        let stem = name.trim_end_matches('s');
        words(&header).any(|word| word.starts_with(stem)) || nearest(&header, [name]).is_some()
    })
}

fn is_remark(header: &str) -> bool {
    let header = header.to_lowercase();
    let remarks =
        |word: &str| REMARKS.split(' ').any(|it| it == word.strip_suffix('s').unwrap_or(word));
    header.starts_with('#') || words(&header).next().is_some() && words(&header).all(remarks)
}
