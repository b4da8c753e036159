//! The prices that are nearest to a loop, by names and in major units.

use std::collections::BTreeSet;

use multiagent_audit::balance::{self as found, Handicap, Sweep};
use multiagent_evidence::{Premises, Rejection};
use multiagent_kernel::{Budget, SlotId};
use serde::Serialize;

use super::{Scale, tidy};
use crate::{Location, Model};

/// A sale, and how far its price can rise before a loop opens. Prices are in major units.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Margin {
    pub(crate) rate: String,
    pub(crate) price: f64,
    pub(crate) break_even: f64,
    /// The modifiers that are in the price.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) with: Vec<String>,
    pub(crate) location: Option<Location>,
}

impl Margin {
    /// The sale.
    pub fn rate(&self) -> &str {
        &self.rate
    }

    /// What it pays, with the modifiers that are best for the player.
    pub fn price(&self) -> f64 {
        self.price
    }

    /// The most that it may pay. That is below its price where a loop is open.
    pub fn break_even(&self) -> f64 {
        self.break_even
    }
}

/// The one margin that an all-clear names.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Thinnest {
    #[serde(flatten)]
    pub(crate) margin: Margin,
    /// Whether all others were worked out too.
    #[serde(rename = "certain")]
    pub(crate) is_certain: bool,
}

/// The margins of a model.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Margins {
    /// The thinnest first.
    #[serde(rename = "margins")]
    pub(crate) sales: Vec<Margin>,
    /// How many sales may have one that was not worked out.
    #[serde(rename = "unsettledMargins")]
    pub(crate) unsettled: usize,
    /// The share that may come off every purchase.
    pub(crate) safe_sale: Option<f64>,
    /// The share that may be added to every sale. There is none where any may.
    pub(crate) safe_bonus: Option<f64>,
}

/// Where an audit `is_clear`, a mix that pays is no loop, and its sales have no margin that is known.
pub(crate) fn of(
    model: &Model,
    (premises, target): (&Premises, SlotId),
    how: (Sweep, &Handicap),
    is_clear: bool,
    budget: &Budget,
) -> Result<Margins, Rejection> {
    let found = found::margins(model.checked(), premises, target, how, budget)?;
    let (money, mut named) = (Scale::of(model, target), BTreeSet::new());
    let thinnest = found.sales.iter().filter(|margin| named.insert(model.plain_name(margin.rate)));
    let (doubtful, sure): (Vec<_>, Vec<_>) = thinnest.partition(|it| is_clear && it.is_past);
    let margin = |margin: &found::Margin| {
        let modified = model.modified(margin.rate.index());
        Margin {
            rate: model.plain_name(margin.rate),
            price: money.major(margin.price),
            break_even: money.major(margin.break_even),
            with: modified.map(|it| it.modifiers.clone()).unwrap_or_default(),
            location: model.origins().rate(margin.rate).map(Location::of),
        }
    };
    let best_return = found.best_return.map(|it| it.to_f64_fast());
    Ok(Margins {
        sales: sure.into_iter().map(margin).collect(),
        unsettled: found.unsettled + doubtful.len(),
        safe_sale: best_return.map(|it| tidy(1.0 - it)),
        safe_bonus: best_return.filter(|it| *it > 0.0).map(|it| tidy(1.0 / it - 1.0)),
    })
}
