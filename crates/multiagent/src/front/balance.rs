//! The options of a balance. Their doc comments are the text of the command's `--help`.

use serde::Deserialize;

use super::{Audit, project::Defaults};
use crate::{BalanceOptions, Error, Limits, Model};

/// The options of a balance.
#[derive(Clone, Debug, Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[group(skip)]
pub struct Balance {
    /// What the income is for: an intended rate such as day, or else a time such as hour (default: day)
    #[arg(long, value_name = "PERIOD")]
    pub per: Option<String>,
    /// What is earned: an asset of the player's, or account.asset (default: the currency)
    #[arg(long, value_name = "ASSET")]
    pub target: Option<String>,
    /// Plan without this tool, perk, modifier or rate; it may be repeated
    #[arg(long, value_name = "NAME")]
    pub without: Vec<String>,
    /// Take the start to be all there is, as an audit's --closed does
    #[arg(long)]
    pub closed: bool,
}

impl Balance {
    /// The library's options, with the project's where none is given.
    pub(super) fn options(&self, model: &Model, limits: &Limits) -> Result<BalanceOptions, Error> {
        let given = Audit { target: self.target.clone(), closed: self.closed, ..Audit::default() };
        let Audit { target, closed, .. } = Defaults::of(model)?.audit(&given);
        let options = BalanceOptions::new().closed(closed).limits(limits.clone());
        let options = target.iter().fold(options, BalanceOptions::target);
        let options = self.per.iter().fold(options, BalanceOptions::per);
        Ok(self.without.iter().fold(options, BalanceOptions::without))
    }
}
