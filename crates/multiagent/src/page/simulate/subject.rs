//! What a simulation is asked about.

use multiagent_evidence::document::TIME;

use crate::{Amount, Distribution, Error, Model, SimulateOptions, SimulateReport, simulate};

/// The number that a report leads with.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Subject {
    Steps,
    /// Where those are the firings of a rate.
    Days,
    /// By the slot's full name.
    Balance(String),
    /// By the player.
    Reward(String),
}

impl Subject {
    /// The target, or else what the model and the condition suggest is asked.
    pub(crate) fn new(report: &SimulateReport, target: Option<String>) -> Self {
        let model = report.model();
        let currency = model.currency().and_then(|it| model.slot_name(it).ok());
        let has_rivals = model.players().nth(1).is_some();
        let reward = report.rewards().next().filter(|_| has_rivals || currency.is_none());
        match (target, reward, currency) {
            (Some(target), ..) => Self::Balance(target),
            _ if report.until().is_some() && !report.is_dated() => {
                report.days().map_or_else(|| Self::length(report), |_| Self::Days)
            }
            (_, Some((player, _)), _) => Self::Reward(player.to_owned()),
            (.., Some(currency)) => Self::Balance(currency),
            _ => Self::length(report),
        }
    }

    /// What says how long a run is: the time, or the steps where no time has passed.
    pub(super) fn length(report: &SimulateReport) -> Self {
        match report.time().and_then(|time| time.max()) {
            Some(longest) if longest > 0 => Self::Balance(TIME.to_owned()),
            _ => Self::Steps,
        }
    }

    pub(crate) fn name(&self, report: &SimulateReport) -> String {
        match self {
            Self::Steps => "steps".to_owned(),
            Self::Days => "days".to_owned(),
            Self::Balance(slot) => label(report, slot),
            Self::Reward(player) => format!("reward of {player}"),
        }
    }

    pub(crate) fn values<'a>(&self, report: &'a SimulateReport) -> Distribution<'a> {
        let values = match self {
            Self::Steps => Some(report.steps()),
            Self::Days => report.days(),
            Self::Balance(slot) => report.balances().find(|it| it.0 == *slot).map(|it| it.1),
            Self::Reward(player) => report.reward(player.as_str()).ok(),
        };
        values.expect("its name came from the model")
    }
}

/// `shop.gold`, or just `gold` where it is the only player's.
pub(super) fn label(report: &SimulateReport, slot: &str) -> String {
    let model = report.model();
    let bare = slot.strip_prefix(model.player()).and_then(|rest| rest.strip_prefix('.'));
    let is_alone = model.players().eq([model.player()]);
    bare.filter(|_| is_alone).unwrap_or(slot).to_owned()
}

/// A slot, at its place among the balances of a report or a trace.
pub struct Column {
    /// `account.asset`.
    pub name: String,
    /// The places of its major unit.
    pub decimals: u32,
    pub(super) opening: Amount,
}

impl Column {
    /// Every slot of a model.
    pub fn all(model: &Model) -> Result<Vec<Self>, Error> {
        let unplayed = simulate(model, &SimulateOptions::runs(1).steps(0))?;
        let columns = unplayed.balances().map(|(name, held)| Self {
            name,
            decimals: held.decimals(),
            opening: held.min().unwrap_or_default(),
        });
        Ok(columns.collect())
    }

    pub(super) fn is_changed(&self, closing: &Distribution) -> bool {
        [closing.min(), closing.max()].into_iter().flatten().any(|it| it != self.opening)
    }
}
