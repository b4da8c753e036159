//! EssentialsX's `config.yml`, of which only `sell-multipliers` is read.
//!
//! `/sell` pays an item's worth times `default`, or times the greatest multiplier of the player's
//! ranks if that is more. Ranks are granted elsewhere, so anyone is taken to be able to have any.

use multiagent_model::{Error, Sources};

use super::{
    price::{self, Decimal},
    problem::GameProblem,
};
use crate::tree::yaml::{self, Member};

const MULTIPLIERS: &str = "sell-multipliers";

#[derive(Default)]
pub(super) struct Multipliers {
    /// What everyone gets, unless it is 1.
    pub(super) default: Option<Decimal>,
    /// The rank that gets the most, if that is more. No other can open a loop that it does not.
    pub(super) best: Option<(String, Decimal)>,
}

/// Whether a key at the top of a file is one of `config.yml`'s. Old releases have only the second.
pub(super) fn is_root(key: &str) -> bool {
    [MULTIPLIERS, "ops-name-color"].contains(&key)
}

pub(super) fn read(sources: &Sources, file: usize) -> Result<Multipliers, Error> {
    let root = yaml::parse(sources, file, yaml::Twice::Refused)?;
    let section = root.as_ref().and_then(|root| yaml::field(root.members()?, MULTIPLIERS));
    let Some(section) = section else { return Ok(Multipliers::default()) };
    let expected = |what, span| Error::at(GameProblem::Expected(what), sources, span);
    let ranks = section.members();
    let ranks = ranks.ok_or_else(|| expected("ranks and their multipliers", section.span))?;
    let (mut default, mut others) = (Decimal::ONE, Vec::new());
    for Member { key, node, .. } in ranks {
        let factor = node.text().map(|_| price::read(node, sources)).transpose()?.flatten();
        let factor = factor.ok_or_else(|| expected("a multiplier of 0 or more", node.span))?;
        match &**key {
            "default" => default = factor.value,
            rank => others.push((rank.to_owned(), factor.value)),
        }
    }
    let best = others.into_iter().max_by(|one, other| (&one.1, &one.0).cmp(&(&other.1, &other.0)));
    let best = best.filter(|(_, factor)| *factor > default);
    Ok(Multipliers { default: Some(default).filter(|it| *it != Decimal::ONE), best })
}
