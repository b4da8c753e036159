//! One small set of price changes that ends every loop, made in copies of the model's files.

use multiagent_audit::{Mend, Report};
use serde::Serialize;

use super::{AuditOptions, Fix};
use crate::{Error, File, Limits, Model, Stop, Verdict};

/// Changes of prices that end the loops of an audit, and what a new audit says of them.
#[derive(Clone, Debug, Serialize)]
pub struct MendReport {
    changes: Vec<PriceChange>,
    proved: bool,
    verdict: Verdict,
    stop: Option<Stop>,
    #[serde(skip)]
    model: Model,
}

/// A change of one price, and the loops that share it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PriceChange {
    target: String,
    decimals: u32,
    #[serde(flatten)]
    fix: Fix,
    loops: Vec<String>,
}

impl MendReport {
    pub(super) fn new(
        model: &Model,
        report: &Report,
        options: &AuditOptions,
        limits: &Limits,
    ) -> Result<Option<Self>, Error> {
        let can_set = |rate, slot| model.can_set(rate, slot);
        let with = |prices: &_| {
            let copy = model.with_prices(prices)?;
            options.request(&copy).map(|request| (copy, request))
        };
        let mend = limits.spend(|budget| {
            multiagent_audit::mend(
                report,
                &can_set,
                with,
                |copy| copy.checked(),
                Error::of_flaw,
                budget,
            )
        })?;
        let Some(Mend { changes, model: mended, is_proved, verdict, stop }) = mend else {
            return Ok(None);
        };
        let changes = changes.into_iter().map(|change| PriceChange {
            target: model.label(change.slot),
            decimals: model.decimals_of(change.slot),
            fix: Fix::new(model, change.slot, change.rate, change.to),
            loops: change.loops,
        });
        let (verdict, stop) = (Verdict::of(verdict), stop.map(Stop::of));
        Ok(Some(Self {
            changes: changes.collect(),
            proved: is_proved,
            verdict,
            stop,
            model: mended,
        }))
    }

    /// The changes, those that end most loops first. They are meant to be made together.
    pub fn changes(&self) -> &[PriceChange] {
        &self.changes
    }

    /// Whether a new audit, with every change made, has proved that no loop of any kind is left.
    /// Unless the audit was closed, that holds for any start.
    pub fn is_proved(&self) -> bool {
        self.proved
    }

    /// The answer of that audit.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The limit that ended it early.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    /// The model with every change made.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// A copy of each file that the model was read from, under the same name, in which only the
    /// changed prices differ. There are none for a model that was built in Rust.
    pub fn files(&self) -> Vec<File> {
        self.model.files()
    }

    /// The files that the `table` statements of those copies name, each under its path as it is
    /// written there. They are loaded again, and no price in them is ever changed.
    pub fn tables(&self) -> Result<Vec<File>, Error> {
        let Some((files, options)) = self.model.files.as_deref() else { return Ok(Vec::new()) };
        let tables = multiagent_formats::table_files(files, options).map_err(Error)?;
        Ok(tables.into_iter().map(File).collect())
    }
}

impl PriceChange {
    /// What the price is in: an asset of the player's, or `account.asset`.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// The decimal places of its major unit.
    pub fn decimals(&self) -> u32 {
        self.decimals
    }

    /// The rate, its price before and after, and where that is written.
    pub fn fix(&self) -> &Fix {
        &self.fix
    }

    /// The ids of the listed loops that it ends. It has none if it ends a loop that showed only once
    /// other changes were made.
    pub fn loops(&self) -> &[String] {
        &self.loops
    }
}
