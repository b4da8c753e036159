//! How much a player puts into the best plan: `best`, `casual`, or `best:30minutes:80%efficiency`.

use std::fmt;

use multiagent_formats::period;
use multiagent_kernel::SlotId;
use multiagent_model::{Problem, nearest};
use multiagent_solve::play::follow::Footing;

use super::{chores::Chores, footing::is_quota, plans::BySlot};
use crate::Error;

const EFFICIENCY: &str = "efficiency";
const TIME: &str = "time";

/// The handicaps of a player. With none it is the best.
#[derive(Clone, Debug, Default)]
pub(in crate::jobs::simulate) struct Effort {
    cuts: Vec<Cut>,
    is_casual: bool,
}

/// So much of something, as in `30minutes` or `80%efficiency`.
#[derive(Clone, Debug)]
struct Cut {
    number: f64,
    is_percent: bool,
    /// It is empty for the time.
    name: String,
}

impl Effort {
    pub(in crate::jobs::simulate) const BEST: &str = "best";
    pub(in crate::jobs::simulate) const CASUAL: &str = "casual";
    const CASUAL_CUTS: &str = "25%:80%efficiency";

    /// There is none for the name of another policy.
    pub(in crate::jobs::simulate) fn named(name: &str) -> Option<Result<Self, Error>> {
        let cuts = match name.split_once(':') {
            Some((best, cuts)) if best.trim() == Self::BEST => cuts,
            None if name == Self::BEST => return Some(Ok(Self::default())),
            None if name == Self::CASUAL => Self::CASUAL_CUTS,
            _ => return None,
        };
        let cut = |text: &str| {
            Cut::read(text).ok_or_else(|| Error::of(BadEffort::Spelling(text.to_owned())))
        };
        let cuts = cuts.split(':').map(cut).collect::<Result<_, _>>();
        Some(cuts.map(|cuts| Self { cuts, is_casual: name == Self::CASUAL }))
    }

    /// The share of each limit that is used, where that is not all. `supplies` is what a period brings.
    pub(super) fn shares(
        &self,
        chores: &Chores,
        footing: &Footing,
        supplies: &BySlot,
    ) -> Result<BySlot, Error> {
        let used = chores.used();
        let is_cut = |slot: &usize| match footing.limit(*slot) {
            Some(_) => used.contains(slot),
            None => is_quota(chores, *slot),
        };
        let limits =
            Limits { chores, supplies, slots: supplies.keys().copied().filter(is_cut).collect() };
        let mut shares = BySlot::new();
        for cut in &self.cuts {
            for (slot, share) in limits.cut(cut).map_err(|cause| self.refusal(cause))? {
                *shares.entry(slot).or_insert(1.0) *= share;
            }
        }
        shares.retain(|_, share| *share < 1.0);
        let has_timers =
            chores.model.checked().rules().time().is_some_and(|it| !it.timers.is_empty());
        let must_go =
            |slot: &&usize| footing.rest.as_ref().is_some_and(|it| it.allowed(**slot).is_finite());
        if let Some(&slot) = shares.keys().find(must_go) {
            return Err(self.refusal(BadEffort::MustUse(chores.label(slot))));
        } else if !shares.is_empty() && !has_timers && footing.rest.is_none() {
            return Err(self.refusal(BadEffort::NoPause));
        }
        Ok(shares)
    }

    fn refusal(&self, cause: BadEffort) -> Error {
        Error::of(cause).within(&format!("`{self}`"))
    }
}

impl Cut {
    fn read(text: &str) -> Option<Self> {
        let text = text.trim();
        let end = text.find(|it: char| !it.is_ascii_digit() && it != '.').unwrap_or(text.len());
        let (number, rest) = (text[..end].parse::<f64>().ok()?, text[end..].trim_start());
        let (is_percent, name) =
            rest.strip_prefix('%').map_or((false, rest), |it| (true, it.trim_start()));
        let fits = match is_percent {
            true => number <= 100.0,
            false => number.is_finite() && !name.is_empty() && name != EFFICIENCY,
        };
        (fits && number > 0.0).then(|| Self { number, is_percent, name: name.to_owned() })
    }
}

/// The limits that a player could use less of.
struct Limits<'a> {
    chores: &'a Chores<'a>,
    supplies: &'a BySlot,
    slots: Vec<usize>,
}

impl Limits<'_> {
    fn cut(&self, Cut { number, is_percent, name }: &Cut) -> Result<BySlot, BadEffort> {
        let labels = Vec::from_iter(self.slots.iter().map(|&slot| self.chores.label(slot)));
        let named = labels.iter().position(|label| label == name);
        let (share, times) = (number / 100.0, self.times());
        let each = |slots: &[usize]| slots.iter().map(|&slot| (slot, share)).collect();
        match named.map(|at| self.slots[at]) {
            _ if self.slots.is_empty() => Err(BadEffort::NoLimit),
            Some(slot) if *is_percent => Ok(each(&[slot])),
            Some(slot) => self.part(slot, number * self.unit(slot)).map(|it| [it].into()),
            None if *is_percent && name == EFFICIENCY => Ok(each(&self.slots)),
            None if *is_percent && [TIME, ""].contains(&name.as_str()) => {
                Ok(each(if times.is_empty() { &self.slots } else { &times }))
            }
            None => {
                let span = length(name).filter(|_| !is_percent).map(|unit| unit * number);
                let part = |&slot: &usize| Some(self.part(slot, span? / self.milliseconds(slot)?));
                let parts = Vec::from_iter(times.iter().filter_map(part));
                if parts.is_empty() {
                    let nearest =
                        nearest(name, labels.iter().map(String::as_str).chain([EFFICIENCY]));
                    let known = nearest.map_or_else(|| labels.join("`, `"), str::to_owned);
                    return Err(BadEffort::Unknown(name.clone(), known));
                }
                parts.into_iter().collect()
            }
        }
    }

    /// Those that are named for time, such as `minutes`, or else the clock's own.
    fn times(&self) -> Vec<usize> {
        let (clock, goods): (Vec<_>, Vec<_>) =
            self.slots.iter().partition(|slot| self.is_clock(**slot));
        let is_time = |slot: &usize| {
            self.words(*slot).iter().any(|word| word.ends_with(TIME) || length(word).is_some())
        };
        Some(Vec::from_iter(goods.into_iter().filter(is_time)))
            .filter(|it| !it.is_empty())
            .unwrap_or(clock)
    }

    fn is_clock(&self, slot: usize) -> bool {
        self.chores.clock.is_some_and(|(time, _)| time == slot)
    }

    fn words(&self, slot: usize) -> Vec<String> {
        self.chores
            .label(slot)
            .split(|it: char| !it.is_alphabetic())
            .map(str::to_lowercase)
            .collect()
    }

    /// The minor units in one that a user writes.
    fn unit(&self, slot: usize) -> f64 {
        10f64.powi(self.chores.model.decimals_of(SlotId::new(slot)) as i32)
    }

    /// How long one minor unit of a limit is, if its name tells.
    fn milliseconds(&self, slot: usize) -> Option<f64> {
        let named = || self.words(slot).iter().find_map(|word| length(word));
        if self.is_clock(slot) { Some(1.0) } else { named().map(|length| length / self.unit(slot)) }
    }

    fn part(&self, slot: usize, amount: f64) -> Result<(usize, f64), BadEffort> {
        let supply = self.supplies[&slot];
        if amount <= supply {
            return Ok((slot, amount / supply));
        }
        let name = if self.is_clock(slot) { "seconds".to_owned() } else { self.chores.label(slot) };
        Err(BadEffort::TooMuch(supply / self.unit(slot), name))
    }
}

/// The milliseconds of a unit of time.
fn length(word: &str) -> Option<f64> {
    period(word).filter(|_| word.chars().all(char::is_alphabetic)).map(|it| it.to_f64().value())
}

/// Its one spelling.
impl fmt::Display for Effort {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.is_casual {
            return formatter.write_str(Self::CASUAL);
        }
        formatter.write_str(Self::BEST)?;
        self.cuts.iter().try_for_each(|Cut { number, is_percent, name }| {
            write!(formatter, ":{number}{}{name}", if *is_percent { "%" } else { "" })
        })
    }
}

#[derive(Clone, Debug, thiserror::Error)]
enum BadEffort {
    #[error("`{0}` is not an amount above 0 with its unit, or a share above 0% and up to 100%")]
    Spelling(String),
    #[error("`{0}` is nothing that a period brings and the player uses")]
    Unknown(String, String),
    #[error("a period brings only {0} {1}")]
    TooMuch(f64, String),
    #[error("a period brings nothing that a player could use less of")]
    NoLimit,
    #[error("a player cannot pause here, since no rate ends a period and the clock fires none")]
    NoPause,
    #[error("a period cannot end while too much `{0}` is left, so a player cannot use less")]
    MustUse(String),
}

impl Problem for BadEffort {
    fn code(&self) -> &'static str {
        "bad-policy"
    }

    fn help(&self) -> Option<String> {
        Some(match self {
            Self::Spelling(_) => {
                "write `best:50%`, `best:30minutes` or `best:80%efficiency`".into()
            }
            Self::Unknown(_, known) => format!("use `{known}`"),
            Self::TooMuch(..) => return None,
            Self::NoLimit | Self::NoPause => {
                "add a refill, such as `every day: set energy to 100`".into()
            }
            Self::MustUse(name) => format!("refill it with `up to`, or with `set {name} to`"),
        })
    }
}
