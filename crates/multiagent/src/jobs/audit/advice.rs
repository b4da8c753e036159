//! What an audit has to say besides its loops and its bound.

use std::collections::BTreeMap;

use multiagent_kernel::{Integer, RateId, SlotId};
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
    /// An intended rate consumes the target, or something that the target can buy.
    #[error(
        "{rate} is intended, but takes {asset}, which can be paid for. A loop through it would not \
         be listed"
    )]
    #[non_exhaustive]
    IntendedTakesGoods {
        /// The rate.
        rate: String,
        /// Whose asset it consumes.
        account: String,
        /// What it consumes.
        asset: String,
    },
    /// A loop would pay if the player started with more of the target.
    #[error("a loop through {rate} would pay with {} {asset} to start", capital.to_major(*decimals))]
    #[non_exhaustive]
    NeedsCapital {
        /// The rate that would bring in most.
        rate: String,
        /// Whose asset the target is.
        account: String,
        /// The target.
        asset: String,
        /// An opening balance that would do, though perhaps not the least.
        capital: Amount,
        /// The decimal places of its major unit.
        decimals: u32,
    },
}

/// Each warning with its text.
pub(super) fn with_messages<S: Serializer>(all: &[Warning], to: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Worded<'a> {
        #[serde(flatten)]
        warning: &'a Warning,
        message: String,
    }
    to.collect_seq(all.iter().map(|warning| Worded { warning, message: warning.to_string() }))
}

impl Warning {
    pub(super) fn new(model: &Model, target: SlotId, warning: &multiagent_audit::Warning) -> Self {
        match *warning {
            multiagent_audit::Warning::IntendedTakesGoods { rate, slot } => {
                let (account, asset) = model.names_of(slot);
                Self::IntendedTakesGoods { rate: model.rate_name(rate), account, asset }
            }
            multiagent_audit::Warning::NeedsCapital { payer, ref capital } => {
                let ((account, asset), rate) = (model.names_of(target), model.rate_name(payer));
                let (capital, decimals) = (Amount(capital.clone()), model.decimals_of(target));
                Self::NeedsCapital { rate, account, asset, capital, decimals }
            }
        }
    }
}
