//! What `--per` names.

use multiagent_audit::balance::Period;
use multiagent_formats::{period, spell_period};
use multiagent_kernel::RateId;
use multiagent_model::Problem;

use crate::{Error, Model};

const DEFAULT: &str = "day";
/// The intended rates that an error names.
const NAMED: usize = 6;

#[derive(Debug, thiserror::Error)]
enum BadPeriod {
    #[error("`{0}` is no intended rate, and no time")]
    Unknown(String, Vec<String>),
    #[error("nothing in the model takes time, and no intended rate is called `{0}`")]
    NoClock(String, Vec<String>),
}

impl Problem for BadPeriod {
    fn code(&self) -> &'static str {
        "bad-period"
    }

    fn help(&self) -> Option<String> {
        let (Self::Unknown(_, rates) | Self::NoClock(_, rates)) = self;
        let rates = rates.join("`, `");
        Some(match self {
            Self::Unknown(..) if rates.is_empty() => {
                "give a time, such as `day` or `12 hours`".into()
            }
            Self::Unknown(..) => format!("give a time such as `day`, or one of `{rates}`"),
            Self::NoClock(..) => format!(
                "give `--per` the rate that comes once in a period, such as `{rates}`; or say \
                 what a day brings, as in `intended rate day: nothing -> 100 energy`"
            ),
        })
    }
}

impl Model {
    /// The period of that name. By default it is a day, or else the one intended rate that takes nothing.
    pub(crate) fn period(&self, name: Option<&str>) -> Result<Period, Error> {
        let (checked, rules) = (self.checked(), self.checked().rules());
        let law = |rate: &RateId| &rules.rates()[rate.index()];
        let mut intended = Vec::from_iter(
            rules.rate_ids().filter(|it| checked.is_intended(*it) && !law(it).waits()),
        );
        let takes = |rate: &RateId| !checked.rate(*rate).consume.is_empty();
        intended.sort_by_key(takes);

        let word = name.unwrap_or(DEFAULT).trim();
        let rate = intended.iter().copied().find(|&rate| checked.rate(rate).name == word);
        let every = rate.as_ref().and_then(|rate| law(rate).period());
        let time = every.cloned().or_else(|| period(word));
        let named = || intended.iter().take(NAMED).map(|&rate| self.rate_name(rate)).collect();
        if rate.is_none() && time.is_none() {
            return Err(Error::of(BadPeriod::Unknown(word.to_owned(), named())));
        } else if rules.time().is_some() {
            return Ok(Period {
                rate: rate.filter(|_| every.is_none()),
                time: time.map(Into::into),
            });
        }
        let mut gifts = intended.iter().copied().filter(|rate| name.is_none() && !takes(rate));
        let rate = rate.or_else(|| gifts.next().filter(|_| gifts.next().is_none()));
        if rate.is_none() && !intended.iter().all(takes) {
            return Err(Error::of(BadPeriod::NoClock(word.to_owned(), named())));
        }
        Ok(Period { rate, time: None })
    }

    /// What a report calls a period: `day`, or `12 hours`. There is none where nothing comes again.
    pub(crate) fn period_name(&self, period: &Period) -> Option<String> {
        let time = || Some(spell_period(&period.time.clone()?.into_parts().1));
        period.rate.map(|rate| self.rate_name(rate)).or_else(time)
    }
}
