//! What a tuning has come to, by names.

use serde::Serialize;

use super::{
    Aim, Obstacle,
    dials::{DialSet, Site, Turned},
    proof::Proof,
    time::horizon,
    tuner::{Halt, Quest, Trial, Tuner},
};
use crate::{
    Conclusion, Error, File, Location, Model, Status, Stop,
    jobs::{Head, Standing, balance::tidy},
};

/// What a tuner knows.
#[derive(Default)]
pub(super) struct Outcome {
    pub(super) before: Option<Trial>,
    /// The nearest trial at which no loop was found.
    pub(super) after: Option<Trial>,
    pub(super) proof: Proof,
    pub(super) obstacles: Vec<Obstacle>,
    pub(super) stop: Option<Stop>,
}

/// What [`tune`](crate::tune) has come to. Incomes are in major units, and times in days.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct TuneReport {
    pub(crate) body: Body,
    #[serde(skip)]
    tuned: Option<Model>,
    /// The changed files of `table` statements that were loaded, each under its loader's name.
    #[serde(skip)]
    tables: Vec<File>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Body {
    #[serde(flatten)]
    head: Head,
    conclusion: Conclusion,
    #[serde(flatten)]
    standing: Standing,
    pub(crate) met: bool,
    /// Whether an audit has proved that the changes open no loop, and make none greater.
    pub(crate) proved: bool,
    pub(crate) target: Option<String>,
    pub(crate) per: Option<String>,
    pub(crate) income: Figures,
    pub(crate) time: Option<Time>,
    pub(crate) changes: Vec<DialChange>,
    /// The sum of their relative sizes.
    pub(crate) total_change: f64,
    /// How many numbers might have changed.
    pub(crate) dials: usize,
    pub(crate) obstacles: Vec<Obstacle>,
    /// The loops that the model had before, if it was audited.
    pub(crate) old_loops: Option<usize>,
    /// An assumption that only the changed files open.
    pub(crate) new_assumption: Option<String>,
    tuned_version: Option<String>,
}

/// A figure before and after the changes, and what was wanted of it.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Figures {
    pub(crate) before: Option<f64>,
    pub(crate) after: Option<f64>,
    pub(crate) wanted: Option<f64>,
    pub(crate) tolerance: Option<f64>,
}

/// The mean days to a goal. There is no figure where some run was given up.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Time {
    #[serde(flatten)]
    pub(crate) days: Figures,
    pub(crate) until: String,
    pub(crate) policy: String,
    pub(crate) runs: u64,
    pub(crate) seed: String,
    pub(crate) given_up_after: f64,
}

/// One number that a tuning has changed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DialChange {
    name: String,
    /// For a rate's own amount, that rate and the asset.
    rate: Option<String>,
    pub(crate) asset: Option<String>,
    from: String,
    to: String,
    /// The share of the old value that was added. It is negative for a fall.
    pub(crate) relative: f64,
    #[serde(flatten)]
    location: Option<Location>,
}

impl DialChange {
    /// The rate, as in `sell(wine)` or `mine.energy`, the `let`, or the cell, as in `price of torch`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The old value, as it is written: `135`, `0.50` or `12%`.
    pub fn from(&self) -> &str {
        &self.from
    }

    /// The new value.
    pub fn to(&self) -> &str {
        &self.to
    }

    /// Where the number is written.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    fn new(dials: &DialSet, (&at, &notch): (&usize, &i64), copy: &Model) -> Self {
        let dial = &dials.all[at];
        // A file may hold a price in other units, and round it there.
        let read = match &dial.site {
            Site::Amount { rate, goods, .. } => {
                copy.checked().names().rate(rate).ok().and_then(|it| goods[0].amount(copy, it))
            }
            Site::Number(_) => None,
        };
        let [from, to] = [dial.grid.value(0), read.unwrap_or_else(|| dial.grid.value(notch))];
        let (rate, asset) = match &dial.site {
            Site::Amount { rate, goods, .. } => (Some(rate.clone()), Some(goods[0].asset.clone())),
            Site::Number(_) => {
                (dial.rates.first().filter(|_| dial.rates.len() == 1).cloned(), None)
            }
        };
        Self {
            name: dial.name.clone(),
            rate,
            asset,
            from: dials.spell(at, &from),
            to: dials.spell(at, &to),
            relative: tidy((to - from).to_f64_fast() / dial.grid.scale()),
            location: dial.location.clone(),
        }
    }
}

impl TuneReport {
    pub(super) fn new(tuner: &Tuner, quest: Quest, outcome: Outcome) -> Result<Self, Error> {
        let (model, options) = (&tuner.dials.model, tuner.options);
        let Outcome { before, after, proof, obstacles, stop } = outcome;
        let proved = after.is_some() && matches!(proof, Proof::Holds);
        let met = proved && after.as_ref().is_some_and(|it| quest.is_met(it));
        let is_unpaced = before.is_none() && !obstacles.is_empty();
        let figures = |most: f64| {
            let [before, after] = [&before, &after]
                .map(|it| it.as_ref().map(|it| tidy(it.figure)).filter(|it| *it <= most));
            Figures {
                before,
                after,
                wanted: Some(quest.wanted),
                tolerance: Some(tidy(quest.tolerance)),
            }
        };
        let (income, time) = match &options.aim {
            Aim::Income(_) => (figures(f64::INFINITY), None),
            Aim::Time { until, days } => {
                let income = |trial: &Option<Trial>| match trial
                    .as_ref()
                    .map(|it| tuner.income(&it.turned.model))
                {
                    Some(Ok(Ok((income, _)))) => Ok(Some(income)),
                    Some(Err(Halt::Failed(error))) => Err(error),
                    _ => Ok(None),
                };
                let time = Time {
                    days: figures(horizon(*days)),
                    until: until.clone(),
                    policy: format!("{:?}", options.policy),
                    runs: options.runs,
                    seed: options.seed.to_string(),
                    given_up_after: horizon(*days),
                };
                (
                    Figures {
                        before: income(&before)?,
                        after: income(&after)?,
                        ..Figures::default()
                    },
                    Some(time),
                )
            }
        };
        let changes = after.iter().flat_map(|it| {
            it.point.iter().map(|dial| DialChange::new(tuner.dials, dial, &it.turned.model))
        });
        let mut changes = Vec::from_iter(changes);
        changes.sort_by(|one, other| other.relative.abs().total_cmp(&one.relative.abs()));
        let turned = after.map(|it| it.turned).filter(|_| proved && (met || !changes.is_empty()));
        let (tuned, tables) = turned.map(|Turned { model, tables }| (model, tables)).unzip();
        let earned = before.map(|it| it.mix.target).filter(|_| !quest.is_time);
        let target = model.target(options.target.as_ref()).ok().map(|slot| model.label(slot));
        let body = Body {
            head: Head::new(model.version(), stop),
            conclusion: match met {
                true => Conclusion::Clear,
                false if proved || is_unpaced => Conclusion::Finding,
                false => Conclusion::Undecided,
            },
            standing: Standing::of(model),
            met,
            proved,
            target: earned.or(target),
            per: model
                .period(options.per.as_deref())
                .ok()
                .and_then(|period| model.period_name(&period)),
            income,
            time,
            total_change: tidy(changes.iter().map(|it| it.relative.abs()).sum()),
            changes,
            dials: tuner.dials.all.len(),
            obstacles,
            old_loops: tuner.prover.old_loops(),
            new_assumption: if let Proof::Assumes(id) = proof { Some(id) } else { None },
            tuned_version: tuned.as_ref().map(|it| it.version().to_owned()),
        };
        Ok(Self { body, tuned, tables: tables.unwrap_or_default() })
    }

    /// It is clear where the target is met, even in a provisional model, and a finding where it cannot be.
    pub fn conclusion(&self) -> Conclusion {
        self.body.conclusion
    }

    /// How far it can be relied on.
    pub fn status(&self) -> Status {
        self.body.standing.status
    }

    /// The limit that ended it early.
    pub fn stop(&self) -> Option<Stop> {
        self.body.head.stop
    }

    /// Whether the target is met within the tolerance, and it is proved that no loop has opened or grown.
    pub fn is_met(&self) -> bool {
        self.body.met
    }

    /// The changes, the greatest first. Where the target is not met, they are those that come nearest.
    pub fn changes(&self) -> &[DialChange] {
        &self.body.changes
    }

    /// The best income before the changes, and after them.
    pub fn income(&self) -> [Option<f64>; 2] {
        [self.body.income.before, self.body.income.after]
    }

    /// The same for the mean days to the goal.
    pub fn days(&self) -> [Option<f64>; 2] {
        self.body.time.as_ref().map_or([None; 2], |time| [time.days.before, time.days.after])
    }

    /// The model with the changes made. There is none unless it is proved that they open no loop, nor
    /// where the target is missed and nothing comes nearer.
    pub fn model(&self) -> Option<&Model> {
        self.tuned.as_ref()
    }

    /// A copy of each of that model's files under its old name, in which only the changed numbers differ.
    /// After them come the changed files that its `table` statements have loaded.
    pub fn files(&self) -> Vec<File> {
        self.tuned.iter().flat_map(Model::files).chain(self.tables.iter().cloned()).collect()
    }
}
