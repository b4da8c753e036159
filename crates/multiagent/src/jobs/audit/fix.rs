//! A change of one price, and where in a file it is made.

use multiagent_kernel::{Integer, RateId, SlotId};
use serde::Serialize;

use crate::{Amount, Model, reprice::Price};

/// A change of how much of the target one rate gives or takes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Fix {
    rate: String,
    from: Amount,
    to: Amount,
    /// Whether the rate both takes and gives the target, so that these are its net amounts.
    pub(crate) net: bool,
    #[serde(flatten)]
    #[cfg_attr(test, ts(skip))]
    location: Option<Location>,
    edit: Option<Edit>,
}

impl Fix {
    pub(super) fn new(model: &Model, target: SlotId, rate: RateId, to: Integer) -> Self {
        let (price, origins) = (Price::new(model, rate, target), model.origins());
        let place = origins.amount(rate, price.side(), price.of.as_deref(), &price.asset);
        // A price that is paid through a role shows only once the role is bound.
        let bound = || {
            let effects = model.checked().rules().bindings(rate).flat_map(|bound| bound.effects);
            effects.filter(|it| it.slot == target).map(|it| it.delta()).find(|it| !it.is_zero())
        };
        let from = Some(&price.gives - &price.takes).filter(|it| !it.is_zero()).or_else(bound);
        Self {
            rate: model.rate_name(rate),
            from: Amount(from.unwrap_or_default()),
            edit: model.can_set(rate, target).then(|| Edit::new(model, &price, &to)).flatten(),
            to: Amount(to),
            net: !price.takes.is_zero() && !price.gives.is_zero(),
            location: place.or_else(|| origins.rate(rate)).map(Location::of),
        }
    }

    /// The full name of the rate.
    pub fn rate(&self) -> &str {
        &self.rate
    }

    /// What one firing adds to the target now. It is negative for a cost.
    pub fn from(&self) -> &Amount {
        &self.from
    }

    /// The most that it may add.
    pub fn to(&self) -> &Amount {
        &self.to
    }

    /// Where the price is written, or else its rate.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// The edit that makes the change. There is none in a workbook, in a model that was built in
    /// code, or for a price that follows from another.
    pub fn edit(&self) -> Option<&Edit> {
        self.edit.as_ref()
    }
}

/// New text for a range of a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Edit {
    /// The name of the file.
    pub file: String,
    /// The first character that is replaced.
    pub start: Position,
    /// The one after the last. It is the start, where text is only put in.
    pub end: Position,
    /// What takes their place.
    pub text: String,
}

/// A place between two characters of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Position {
    /// The line, from 1.
    pub line: usize,
    /// The column, in characters from 1.
    pub column: usize,
}

impl Edit {
    fn new(model: &Model, price: &Price, adds: &Integer) -> Option<Self> {
        let (span, text) = multiagent_formats::text_edit(model.built(), &price.change(adds))?;
        let (sources, bytes) = (model.origins().sources(), span.bytes());
        let places = [bytes.start, bytes.end].map(|byte| sources.position(span.file(), byte));
        let [start, end] = places.map(|(line, column)| Position { line, column });
        Some(Self { file: sources.name(span.file()).to_owned(), start, end, text })
    }
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Location {
    file: String,
    line: usize,
    column: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<String>,
}

impl Location {
    pub(crate) fn of(
        multiagent_model::Location { file, line, column, cell }: multiagent_model::Location,
    ) -> Self {
        Self { file, line, column, cell }
    }

    /// The name of the file.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, or the row of a sheet, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column, in characters from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// In a table, the cell: `B7`, or `Prices!B7` in a workbook.
    pub fn cell(&self) -> Option<&str> {
        self.cell.as_deref()
    }
}
