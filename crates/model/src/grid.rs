//! Places in a table, as a spreadsheet names them.

use crate::Span;

/// How a table was read.
#[derive(Debug)]
pub struct Grid {
    /// What stands between its cells.
    pub delimiter: u8,
    /// Whether a comma marks decimals in it.
    pub decimal_comma: bool,
    /// The cells that were read, in the order of the text.
    pub cells: Vec<GridCell>,
}

/// A cell of a [`Grid`].
#[derive(Clone, Copy, Debug)]
pub struct GridCell {
    /// Its text, without its quotes and the spaces round it.
    pub span: Span,
    row: u32,
    column: u32,
}

impl Grid {
    /// The cell that a span lies in.
    pub fn cell(&self, span: Span) -> Option<GridCell> {
        let after = self.cells.partition_point(|it| it.span.bytes().start <= span.bytes().start);
        self.cells[..after].last().copied().filter(|it| span.bytes().end <= it.span.bytes().end)
    }
}

impl GridCell {
    /// The limit on files keeps the row and the column in 32 bits.
    pub fn new(span: Span, row: usize, column: usize) -> Self {
        Self { span, row: row as u32, column: column as u32 }
    }

    /// From 1.
    pub fn row(self) -> usize {
        self.row as usize
    }

    /// From 0.
    pub fn column(self) -> usize {
        self.column as usize
    }
}

/// `B7`, `Prices!B7` or `'Old prices'!B7`, for row 7 and column 1.
pub fn cell_name(sheet: Option<&str>, row: usize, column: usize) -> String {
    let cell = format!("{}{row}", letters(column));
    match sheet {
        None => cell,
        Some(name) if name.chars().all(|c| c.is_alphanumeric() || c == '_') => {
            format!("{name}!{cell}")
        }
        Some(name) => format!("'{}'!{cell}", name.replace('\'', "''")),
    }
}

/// `A` for the first column, `AA` for the 27th.
fn letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    let before = (column / 26).checked_sub(1).map(letters).unwrap_or_default();
    format!("{before}{last}")
}
