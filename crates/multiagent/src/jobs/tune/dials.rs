//! The numbers that may change, and copies of the model in which they have.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_audit::Ratio;
use multiagent_formats::{Change, Dials};
use multiagent_kernel::{Integer, Quantity, RateId};
use multiagent_model::{Side, format_amount};

use super::grid::Grid;
use crate::{Error, File, Location, Model, ReadOptions};

/// The notch of each dial that is not at today's value, by the dial's position.
pub(super) type Point = BTreeMap<usize, i64>;

/// One number that may change.
pub(super) struct Dial {
    /// `sell(wine)`, `mine.energy`, the name of a `let`, or `yield of wheat_seed`.
    pub(super) name: String,
    pub(super) site: Site,
    pub(super) grid: Grid,
    /// The plain rates whose amounts follow it. There are none where it may bear on anything.
    pub(super) rates: BTreeSet<String>,
    /// Whether more of it is better for the player, where that is plain.
    pub(super) helps: Option<bool>,
    pub(super) location: Option<Location>,
}

/// Where a dial is turned.
pub(super) enum Site {
    /// An amount with a place of its own, and the same amount in the purse of the other party.
    Amount {
        rate: String,
        goods: Vec<Good>,
        decimals: u32,
        /// Its cell among the [`Dials`], where it moves in finer steps than its asset has today.
        cell: Option<usize>,
    },
    /// One of the [`Dials`] that amounts are worked out from.
    Number(usize),
}

/// One of the things that a rate takes or gives.
pub(super) struct Good {
    pub(super) side: Side,
    pub(super) of: Option<String>,
    pub(super) asset: String,
}

/// The dials of a tuning.
pub(super) struct DialSet {
    pub(super) model: Model,
    pub(super) all: Vec<Dial>,
    /// There are none in a model that was built in Rust.
    pub(super) numbers: Option<Dials>,
}

/// A model at some point.
#[derive(Clone)]
pub(super) struct Turned {
    pub(super) model: Model,
    /// The changed files of `table` statements that were loaded, each under its loader's name.
    pub(super) tables: Vec<File>,
}

/// A point with one dial at another notch.
pub(super) fn moved(point: &Point, dial: usize, notch: i64) -> Point {
    let mut point = point.clone();
    point.insert(dial, notch);
    point.retain(|_, notch| *notch != 0);
    point
}

pub(super) fn notch(point: &Point, dial: usize) -> i64 {
    point.get(&dial).copied().unwrap_or(0)
}

impl Dial {
    /// Whether it may change what any of some plain rates does.
    pub(super) fn bears_on(&self, rates: &BTreeSet<String>) -> bool {
        self.rates.is_empty() || !self.rates.is_disjoint(rates)
    }
}

impl DialSet {
    /// The sum of the relative changes.
    pub(super) fn cost(&self, point: &Point) -> f64 {
        point.iter().map(|(&dial, &notch)| self.cost_of(dial, notch)).sum::<f64>() + 0.0
    }

    pub(super) fn cost_of(&self, dial: usize, notch: i64) -> f64 {
        let grid = &self.all[dial].grid;
        grid.change(notch).abs() / grid.scale()
    }

    /// A value of a dial, as it is written.
    pub(super) fn spell(&self, dial: usize, value: &Ratio) -> String {
        match (&self.all[dial].site, &self.numbers) {
            (Site::Number(at) | Site::Amount { cell: Some(at), .. }, Some(numbers)) => {
                numbers.all()[*at].spell(value)
            }
            (Site::Amount { decimals, .. }, _) => {
                format_amount(&minor(value, *decimals).into(), *decimals)
            }
            (Site::Number(_), None) => unreachable!("a number was found in the files"),
        }
    }

    /// Writes a point into copies of the files, and reads them.
    pub(super) fn turn(&self, point: &Point) -> Result<Turned, Error> {
        let (mut values, mut amounts) = (BTreeMap::new(), Vec::new());
        for (&dial, &notch) in point {
            let Dial { site, grid, .. } = &self.all[dial];
            match site {
                Site::Number(at) | Site::Amount { cell: Some(at), .. } => {
                    drop(values.insert(*at, grid.value(notch)))
                }
                Site::Amount { rate, goods, .. } => amounts.push((rate, goods, grid.value(notch))),
            }
        }
        let (mut model, mut tables) = (self.model.clone(), Vec::new());
        if let Some(numbers) = self.numbers.as_ref().filter(|_| !values.is_empty()) {
            let copies = numbers.turned(&values).map_err(Error)?;
            model = Model::read(copies.files.into_iter().map(File), &ReadOptions(copies.options))?;
            tables.extend(copies.tables.into_iter().map(File));
        }
        let (checked, mut changes) = (model.checked(), Vec::new());
        for (name, goods, value) in amounts {
            // A `let` may have taken the rate away.
            let Ok(rate) = checked.names().rate(name) else { continue };
            for Good { side, of, asset } in goods {
                let amount = minor(&value, decimals(&model, asset));
                changes.push(Change {
                    rate,
                    side: *side,
                    of: of.clone(),
                    asset: asset.clone(),
                    amount,
                });
            }
        }
        let mut model = if changes.is_empty() { model } else { model.with_amounts(changes)? };
        // Whoever vouches for the model has also asked for these changes.
        model.review = self.model.review;
        Ok(Turned { model, tables })
    }
}

impl Good {
    /// How much of it a rate of a copy has, in major units.
    pub(super) fn amount(&self, copy: &Model, rate: RateId) -> Option<Ratio> {
        let rate = copy.checked().rate(rate);
        let goods = if self.side == Side::Produce { &rate.produce } else { &rate.consume };
        let found = goods.iter().find(|it| it.of == self.of && it.asset == self.asset)?;
        Some(Ratio::from(found.amount.0.clone()) / unit(decimals(copy, &self.asset)))
    }
}

pub(super) fn decimals(model: &Model, asset: &str) -> u32 {
    let asset = model.checked().names().asset(asset);
    asset.map_or(0, |asset| model.checked().document().assets[asset.index()].decimals)
}

/// The minor units in one major unit.
pub(super) fn unit(decimals: u32) -> Integer {
    Integer::from(10).pow(decimals as usize)
}

fn minor(major: &Ratio, decimals: u32) -> Quantity {
    (major * unit(decimals)).round().into_parts().1
}
