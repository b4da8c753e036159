//! A function and a serializable report for each job.

mod attest;
pub(crate) mod audit;
pub(crate) mod balance;
mod check;
mod convert;
pub(crate) mod diff;
mod explore;
pub(crate) mod item;
mod search;
mod simulate;
mod solve;
pub(crate) mod tune;
pub(crate) mod verify;
mod words;

use std::collections::BTreeMap;

pub(crate) use multiagent_claims::ENGINE;
use serde::Serialize;

pub use self::{
    attest::*,
    audit::*,
    balance::{BalanceOptions, BalanceReport, Margin, PlanEntry, balance},
    check::*,
    convert::*,
    diff::{DiffOptions, DiffReport, PatchChange, diff},
    explore::*,
    search::*,
    simulate::*,
    solve::*,
    tune::{DialChange, TuneOptions, TuneReport, tune},
    verify::*,
    words::*,
};
use crate::{Assumption, Model, Stop};

/// The format of the reports that this engine writes.
pub(crate) const SCHEMA_VERSION: u32 = 1;

/// What every report opens with.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Head {
    schema_version: u32,
    engine: &'static str,
    version: String,
    pub(crate) stop: Option<Stop>,
}

impl Head {
    pub(crate) fn new(version: &str, stop: Option<Stop>) -> Self {
        Self { schema_version: SCHEMA_VERSION, engine: ENGINE, version: version.to_owned(), stop }
    }
}

/// How far a report can be relied on, and why.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Standing {
    status: Status,
    reviewed: bool,
    open_assumptions: Vec<Assumption>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    labels: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    coverage: Option<multiagent_formats::Coverage>,
}

impl Standing {
    fn of(model: &Model) -> Self {
        let (status, reviewed) = (model.status(), model.is_reviewed());
        Self {
            status,
            reviewed,
            open_assumptions: model.open_assumptions(),
            labels: model.built().labels.clone(),
            coverage: model.coverage().cloned(),
        }
    }

    /// Adds assumptions that a job has opened.
    fn doubt(&mut self, assumptions: Vec<Assumption>) {
        if !assumptions.is_empty() {
            self.status = Status::Provisional;
        }
        self.open_assumptions.extend(assumptions);
    }

    /// An all-clear on a provisional model is none.
    fn conclusion(&self, of_model: multiagent_audit::Conclusion) -> Conclusion {
        match of_model {
            multiagent_audit::Conclusion::Clear => self.all_clear(),
            multiagent_audit::Conclusion::Undecided => Conclusion::Undecided,
            multiagent_audit::Conclusion::Finding => Conclusion::Finding,
        }
    }

    /// Where nothing was found and nothing is left to look at.
    fn all_clear(&self) -> Conclusion {
        match self.status {
            Status::Definitive => Conclusion::Clear,
            Status::Provisional => Conclusion::Undecided,
        }
    }
}
