//! Amounts that are given as text, and are read once the model's assets are known.

use multiagent_evidence::{
    Digits, Document,
    document::{self, Good, Part, Timing, Varying},
};
use multiagent_formats::Meaning;
use multiagent_kernel::Quantity;

use crate::{Amount, Error, error::Misuse};

/// An amount or a weight in a [`Rate`](crate::Rate).
///
/// An integer is a constant, in minor units. A string is arithmetic as `.econ` has it, which is in
/// major units and may read balances and [chosen](crate::Rate::choose) numbers.
///
/// ```
/// # use multiagent::Rate;
/// Rate::new("fly").consume(1, "fuel").produce("floor(5% * saved)", "saved");
/// ```
#[derive(Clone, Debug)]
pub struct Formula(Given);

#[derive(Clone, Debug)]
enum Given {
    Fixed(Amount),
    Text(String),
}

impl<Number: Into<Amount>> From<Number> for Formula {
    fn from(amount: Number) -> Self {
        Self(Given::Fixed(amount.into()))
    }
}

impl From<&str> for Formula {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<String> for Formula {
    fn from(text: String) -> Self {
        Self(Given::Text(text))
    }
}

/// What the formulas of one rate may name.
pub(super) struct Reader<'a> {
    pub(super) document: &'a Document,
    pub(super) chosen: Vec<String>,
}

impl Reader<'_> {
    pub(super) fn read(
        &self,
        given: Formula,
        meaning: Meaning,
    ) -> Result<document::Formula, Error> {
        match given.0 {
            Given::Fixed(amount) => {
                amount.quantity().map(document::Formula::number).map_err(Error::of)
            }
            Given::Text(text) => {
                multiagent_formats::formula(&text, meaning, self.document, &self.chosen)
                    .map_err(Error)
            }
        }
    }

    /// The milliseconds of a duration that must be constant.
    pub(super) fn period(&self, text: String) -> Result<Digits<Quantity>, Error> {
        let period = self.read(text.as_str().into(), Meaning::Duration)?;
        constant(&period).ok_or_else(|| Error::of(Misuse::VaryingPeriod(text)))
    }

    /// Adds a part to a rate, or to its outcome at a position. A constant takes the form that is
    /// quickest to play.
    pub(super) fn add(
        &self,
        rate: &mut document::Rate,
        (outcome, part): (Option<usize>, Part),
        given: Formula,
    ) -> Result<(), Error> {
        let meaning = match &part {
            Part::When => Meaning::Condition,
            Part::Takes | Part::After => Meaning::Duration,
            _ => part.place().map_or(Meaning::Number, |place| Meaning::Amount(&place.asset)),
        };
        let formula = self.read(given, meaning)?;
        let good = |document::Place { of, asset }, amount| Good { of, asset, amount };
        match (outcome.map(|at| &mut rate.outcomes[at]), part, constant(&formula)) {
            (Some(outcome), Part::Weight, Some(weight)) => outcome.weight = weight,
            (Some(outcome), Part::Produce(it), Some(amount)) => {
                outcome.produce.push(good(it, amount))
            }
            (Some(outcome), part, _) => outcome.formulas.push(Varying { part, formula }),
            (None, Part::Consume(it), Some(amount)) => rate.consume.push(good(it, amount)),
            (None, Part::Produce(it), Some(amount)) => rate.produce.push(good(it, amount)),
            (None, Part::Keep(it), Some(amount)) => rate.keep.push(good(it, amount)),
            (None, part @ (Part::Takes | Part::After), Some(Digits(time))) => {
                let no_time =
                    || Timing::Work { takes: Digits::default(), after: Digits::default() };
                match &mut **rate.timing.get_or_insert_with(|| no_time().into()) {
                    Timing::Work { takes, .. } if part == Part::Takes => takes.0 += time,
                    Timing::Work { after, .. } => after.0 += time,
                    // The model refuses this, in a rate of the clock's.
                    _ => rate.formulas.push(Varying { part, formula }),
                }
            }
            (None, part, _) => rate.formulas.push(Varying { part, formula }),
        }
        Ok(())
    }
}

/// What a formula is, if that is a whole number of 0 or more.
fn constant(formula: &document::Formula) -> Option<Digits<Quantity>> {
    let document::Formula::Number(number) = formula else { return None };
    number.is_int().then(|| number.numerator().clone().try_into().ok().map(Digits))?
}
