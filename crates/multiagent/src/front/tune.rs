//! The options of a tuning. Their doc comments are the text of the command's `--help`.

use std::num::NonZeroU64;

use multiagent_formats::period;
use serde::Deserialize;

use super::{Audit, project::Defaults};
use crate::{Error, Limits, Model, Policy, TuneOptions, jobs::tune::BadTuning, reprice::decimal};

const DAY_MILLISECONDS: f64 = 86_400_000.0;

/// The options of a tuning.
#[derive(Clone, Debug, Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[group(skip)]
pub struct Tune {
    /// What may change: the money of rates such as 'sell(*)', an amount such as mine.energy, a `let`, or a cell
    /// such as 'game.xlsx:crops!C2'. Bounds and a step may follow, as in 'sell(*)=-20%..+50%' or
    /// 'buy(house)=10000..80000:500'. It may be repeated
    #[arg(long, value_name = "NAME[=FROM..TO:STEP]", required = true)]
    pub vary: Vec<String>,
    /// The best income to reach, in major units for one period
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub income: Option<String>,
    /// The goal whose time is to be reached, such as 'house >= 1'
    #[arg(long, value_name = "CONDITION")]
    pub until: Option<String>,
    /// The mean time that the goal should take, such as '30 days'
    #[arg(long, value_name = "TIME", allow_negative_numbers = true)]
    pub time: Option<String>,
    /// How far a result may be from the target, such as 0.5%, 20 or '1 day' (default: 1% of an income, 2% of a time)
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    pub tolerance: Option<String>,
    /// What the income is for: an intended rate such as day, or else a time such as hour (default: day)
    #[arg(long, value_name = "PERIOD")]
    pub per: Option<String>,
    /// What is earned: an asset of the player's, or account.asset (default: the currency)
    #[arg(long, value_name = "ASSET")]
    pub target: Option<String>,
    /// Aim at the income without this tool, perk, modifier or rate; it may be repeated
    #[arg(long, value_name = "NAME", conflicts_with = "until")]
    pub without: Vec<String>,
    /// Take the start to be all there is, as an audit's --closed does
    #[arg(long)]
    pub closed: bool,
    /// Whose time it is: a policy that `simulate` takes (default: best)
    #[arg(long, value_name = "NAME", requires = "until")]
    pub policy: Option<String>,
    /// The runs that a time is the mean of.
    #[arg(long, value_name = "N", allow_negative_numbers = true, requires = "until")]
    #[arg(help = format!("The runs that a time is the mean of [default: {}]", TuneOptions::DEFAULT_RUNS))]
    pub runs: Option<NonZeroU64>,
    /// The seed of those runs
    #[arg(long, value_name = "S", default_value_t = 0, allow_negative_numbers = true)]
    pub seed: u64,
}

impl Tune {
    /// The library's options, with the project's where none is given.
    pub(super) fn options(&self, model: &Model, limits: &Limits) -> Result<TuneOptions, Error> {
        let refuse = |problem, flag| Error::of(problem).within(flag);
        let (mut options, wanted) = match (&self.income, &self.until, &self.time) {
            (Some(income), None, None) => {
                let income = number(income).ok_or_else(|| refuse(BadTuning::Income, "--income"))?;
                (TuneOptions::income(income), income)
            }
            (None, Some(until), Some(time)) => {
                let days = days(time).ok_or_else(|| refuse(BadTuning::Time, "--time"))?;
                (TuneOptions::days_until(days, until), days)
            }
            _ => return Err(Error::of(BadTuning::Aim)),
        };
        if let Some(text) = &self.tolerance {
            let tolerance = match text.strip_suffix('%') {
                Some(share) => number(share).map(|share| share * wanted / 100.0),
                None if self.time.is_some() => days(text),
                None => number(text),
            };
            options = options
                .tolerance(tolerance.ok_or_else(|| refuse(BadTuning::Tolerance, "--tolerance"))?);
        }
        let given = Audit { target: self.target.clone(), closed: self.closed, ..Audit::default() };
        let Audit { target, closed, .. } = Defaults::of(model)?.audit(&given);
        options = options.closed(closed).seed(self.seed).limits(limits.clone());
        options = target.iter().fold(options, TuneOptions::target);
        options = self.per.iter().fold(options, TuneOptions::per);
        options = self.without.iter().fold(options, TuneOptions::without);
        options = self
            .policy
            .as_deref()
            .map(Policy::named)
            .into_iter()
            .fold(options, TuneOptions::policy);
        options = self.runs.map(NonZeroU64::get).into_iter().fold(options, TuneOptions::runs);
        Ok(self.vary.iter().fold(options, TuneOptions::vary))
    }
}

fn number(text: &str) -> Option<f64> {
    decimal(text.trim()).map(|number| number.to_f64().value())
}

fn days(text: &str) -> Option<f64> {
    period(text).map(|time| time.to_f64().value() / DAY_MILLISECONDS)
}
