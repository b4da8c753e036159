//! Tuning: the least change of some written numbers that reaches a target, and opens no loop.
//!
//! A setting of the [dials] is a [point](dials::Point), and its cost is the sum of their relative
//! changes. Nothing is taken on trust: each point that is tried is written into copies of the files,
//! read again, and balanced or played. [Linear forms](linear) only say where to look next.
//!
//! An audit is dear, so only the point that a search ends at gets one. Each loop that it finds becomes
//! a [guard](proof), and the search is made again.

mod dials;
mod grid;
mod income;
mod line;
mod linear;
mod mix;
mod obstacles;
mod problem;
mod proof;
mod report;
mod selection;
mod settle;
mod time;
mod tuner;
mod vary;

pub use self::report::{DialChange, TuneReport};
use self::{dials::DialSet, tuner::Tuner};
pub(crate) use self::{
    obstacles::{Hindrance, Obstacle},
    problem::BadTuning,
    report::Body,
};
use crate::{BalanceOptions, Error, Limits, Model, Policy, Slot};

/// What a tuning is to reach.
#[derive(Clone, Debug)]
enum Aim {
    /// In major units, for one period.
    Income(f64),
    /// The mean days until a condition holds.
    Time { until: String, days: f64 },
}

/// What to tune a model for, and which numbers may change.
#[derive(Clone, Debug)]
#[must_use]
pub struct TuneOptions {
    aim: Aim,
    vary: Vec<String>,
    tolerance: Option<f64>,
    per: Option<String>,
    target: Option<Slot>,
    without: Vec<String>,
    closed: bool,
    policy: Policy,
    runs: u64,
    seed: u64,
    limits: Limits,
}

impl TuneOptions {
    /// The share of a target income by which a result may miss it, unless told otherwise.
    pub const INCOME_TOLERANCE: f64 = 0.01;
    /// The same for a target time.
    pub const TIME_TOLERANCE: f64 = 0.02;
    /// The runs that a time is the mean of, unless told otherwise.
    pub const DEFAULT_RUNS: u64 = 50;

    fn new(aim: Aim) -> Self {
        Self {
            aim,
            vary: Vec::new(),
            tolerance: None,
            per: None,
            target: None,
            without: Vec::new(),
            closed: false,
            policy: Policy::named("best"),
            runs: Self::DEFAULT_RUNS,
            seed: 0,
            limits: Limits::new(),
        }
    }

    /// A best income of so many major units in a [period](Self::per), as [`balance`](crate::balance)
    /// works it out.
    pub fn income(income: f64) -> Self {
        Self::new(Aim::Income(income))
    }

    /// A mean of so many [days](crate::SimulateOptions::days) until a condition holds, such as `house >= 1`.
    pub fn days_until(days: f64, condition: impl Into<String>) -> Self {
        Self::new(Aim::Time { until: condition.into(), days })
    }

    /// Some numbers that may change: the money of some rates, as in `sell(*)`; another amount, as in
    /// `mine.energy`; a `let`; or a cell, as in `game.xlsx:crops!C2`. Bounds and a step may follow, as in
    /// `sell(*)=-20%..+50%` or `buy(house)=10000..80000:500`. It may be given many times.
    pub fn vary(mut self, dials: impl Into<String>) -> Self {
        self.vary.push(dials.into());
        self
    }

    /// By how many major units, or days, a result may miss the target.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance: Some(tolerance), ..self }
    }

    /// See [`BalanceOptions::per`].
    pub fn per(self, period: impl Into<String>) -> Self {
        Self { per: Some(period.into()), ..self }
    }

    /// What is earned, in place of the currency. Loops on anything else are still of concern.
    pub fn target(self, slot: impl Into<Slot>) -> Self {
        Self { target: Some(slot.into()), ..self }
    }

    /// See [`BalanceOptions::without`]. No loop may open for a player who has it either.
    pub fn without(mut self, name: impl Into<String>) -> Self {
        self.without.push(name.into());
        self
    }

    /// Whether the start is all there is. See [`AuditOptions::closed`](crate::AuditOptions::closed).
    pub fn closed(self, closed: bool) -> Self {
        Self { closed, ..self }
    }

    /// Whose time it is. The default is the policy `best`.
    pub fn policy(self, policy: Policy) -> Self {
        Self { policy, ..self }
    }

    /// The runs that a time is the mean of.
    pub fn runs(self, runs: u64) -> Self {
        Self { runs, ..self }
    }

    /// The seed of those runs. Every setting of the dials is played with the same one.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// What the job may use. Its time is for all of its balances, simulations and audits together.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    fn balance(&self, limits: Limits) -> BalanceOptions {
        let options = BalanceOptions::new().income_only().closed(self.closed).limits(limits);
        let options = self.per.iter().fold(options, BalanceOptions::per);
        let options = self.target.iter().cloned().fold(options, BalanceOptions::target);
        self.without.iter().fold(options, BalanceOptions::without)
    }

    fn check(&self) -> Result<(), BadTuning> {
        let is_size = |number: f64| number.is_finite() && number >= 0.0;
        match self.aim {
            _ if self.vary.is_empty() => Err(BadTuning::NothingVaries),
            _ if !self.tolerance.is_none_or(is_size) => Err(BadTuning::Tolerance),
            Aim::Income(income) if !is_size(income) => Err(BadTuning::Income),
            Aim::Time { days, .. } if !is_size(days) || days == 0.0 => Err(BadTuning::Time),
            _ => Ok(()),
        }
    }
}

/// Changes some numbers of a model as little as it can, so that it has a target income, or takes a
/// target time to a goal. An audit of the changed files then proves that no loop has opened or grown.
///
/// ```
/// use multiagent::{File, Model, ReadOptions, TuneOptions, tune};
///
/// let text = "currency gold
/// asset energy, ore
/// intended rate day: nothing -> 100 energy
/// rate mine: 4 energy -> ore
/// rate sell: ore -> 10 gold";
/// let model = Model::read([File::new("mine.econ", text)], &ReadOptions::new())?;
/// let report = tune(&model, &TuneOptions::income(300.0).per("day").vary("sell"))?;
/// assert!(report.is_met());
/// assert!(report.files()[0].text()?.ends_with("rate sell: ore -> 12 gold"));
/// # Ok::<(), multiagent::Error>(())
/// ```
pub fn tune(model: &Model, options: &TuneOptions) -> Result<TuneReport, Error> {
    options.check().map_err(Error::of)?;
    let time_left = options.limits.countdown();
    let dials = DialSet::new(model, &options.vary, options.target.as_ref())?;
    Tuner::new(&dials, options, &|| time_left(1)).run()
}
