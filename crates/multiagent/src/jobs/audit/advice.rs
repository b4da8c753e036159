//! What an audit has to say besides its loops and its bound.

use std::collections::BTreeMap;

use multiagent_evidence::{Ask, Query};
use multiagent_kernel::{Integer, RateId};
use serde::{Serialize, Serializer};

use crate::{Amount, Exchange, Good, Model};

/// What an intended rate brings in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Income {
    rate: String,
    worth: Amount,
}

impl Income {
    pub(super) fn all(model: &Model, worth: &BTreeMap<RateId, Integer>) -> Vec<Self> {
        let checked = model.checked();
        let intended = checked.rules().rate_ids().filter(|&rate| checked.rate(rate).intended);
        let worth = |rate| Amount(worth.get(&rate).cloned().unwrap_or_default());
        intended.map(|rate| Self { rate: model.rate_name(rate), worth: worth(rate) }).collect()
    }

    /// The full name of the rate.
    pub fn rate(&self) -> &str {
        &self.rate
    }

    /// The most that one firing is worth, in the target, with each draw as its average.
    pub fn worth(&self) -> &Amount {
        &self.worth
    }
}

/// A mix of rates that pays on paper. It is no finding, since no way was found to play it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Unplayed {
    mix: Vec<Exchange>,
    gain: Amount,
    lacks: Vec<Lack>,
}

impl Unplayed {
    pub(super) fn new(model: &Model, unplayed: &multiagent_audit::Unplayed) -> Self {
        let mix = (unplayed.mix.iter())
            .map(|(rate, n)| Exchange::new(model.rate_name(*rate)).times(Amount::of(n.clone())));
        let lacks = unplayed.lacks.iter().map(|lack| Lack {
            needed: Good::new(model, lack.slot, lack.needed.clone()),
            held: Amount(lack.held.clone()),
        });
        Self { mix: mix.collect(), gain: Amount(unplayed.gain.clone()), lacks: lacks.collect() }
    }

    /// How often each rate fires in one pass, in no order and with no roles bound.
    pub fn mix(&self) -> &[Exchange] {
        &self.mix
    }

    /// What a pass would gain.
    pub fn gain(&self) -> &Amount {
        &self.gain
    }

    /// The opening balances that are in its way. There are none where the trouble is the order.
    pub fn lacks(&self) -> &[Lack] {
        &self.lacks
    }
}

/// A balance that is in the way of a mix.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Lack {
    needed: Good,
    held: Amount,
}

impl Lack {
    /// The nearest balance that would do.
    pub fn needed(&self) -> &Good {
        &self.needed
    }

    /// The opening balance.
    pub fn held(&self) -> &Amount {
        &self.held
    }
}

/// Something that could hide a loop.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Warning {
    /// Some rates pay on paper, perhaps only with more money or found items, and it was not decided
    /// whether they can be played.
    #[error("a loop on {target} was neither found nor ruled out")]
    #[non_exhaustive]
    UnsettledLoop {
        /// What such a loop would raise.
        target: String,
    },
    /// The same for a loop that uses up time, stock or someone's money.
    #[error(
        "a loop on {target} that uses up time, stock or a purse was neither found nor ruled out"
    )]
    #[non_exhaustive]
    UnsettledLimitedLoop {
        /// What such a loop would raise.
        target: String,
    },
    /// The baseline is of version 1.
    #[error(
        "the baseline records no gains, so a loop that has grown would pass. `audit --write-baseline FILE` renews it"
    )]
    OutdatedBaseline,
}

/// Each warning with its text.
pub(in crate::jobs) fn with_messages<S: Serializer>(
    all: &[Warning],
    to: S,
) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Worded<'a> {
        #[serde(flatten)]
        warning: &'a Warning,
        message: String,
    }
    to.collect_seq(all.iter().map(|warning| Worded { warning, message: warning.to_string() }))
}

impl Warning {
    pub(super) fn new(model: &Model, Query { ask, target }: Query) -> Self {
        let target = model.label(target);
        match ask {
            Ask::Endless | Ask::Copying => Self::UnsettledLoop { target },
            Ask::Limited | Ask::Refilled | Ask::Filling | Ask::Sliding | Ask::Wage => {
                Self::UnsettledLimitedLoop { target }
            }
        }
    }
}
