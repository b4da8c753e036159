//! A population as it is typed: `casual=700,best=300`.

use multiagent_model::Problem;

use crate::Error;

/// The name of each group's policy, and how many players it has.
pub(super) fn groups(texts: &[String]) -> Result<Vec<(&str, u64)>, Error> {
    let mut groups = Vec::new();
    for text in texts.iter().flat_map(|text| text.split(',')) {
        let group = text.rsplit_once('=').map(|(name, count)| (name.trim(), count.trim().parse()));
        let Some((name, Ok(players))) = group.filter(|(name, _)| !name.is_empty()) else {
            return Err(Error::of(BadPopulation::Group(text.trim().to_owned())));
        };
        if groups.iter().take(crate::SimulateOptions::MAX_GROUPS).any(|&(it, _)| it == name) {
            return Err(Error::of(BadPopulation::Twice(name.to_owned())));
        }
        groups.push((name, players));
    }
    Ok(groups)
}

#[derive(Debug, thiserror::Error)]
pub(super) enum BadPopulation {
    #[error("`{}` in the population is not a policy with a whole number of players", .0.escape_debug())]
    Group(String),
    #[error("the population names `{}` twice", .0.escape_debug())]
    Twice(String),
    #[error("a population does not go with a number of runs: each of its players is one run")]
    Runs,
    #[error("a population does not go with a policy for all players: each group has its own")]
    Policy,
    #[error("a population does not go with totals, which hold no groups, faucets or sinks")]
    Totals,
    #[error("a population does not go with a balance as its clock: its charts are by week")]
    Clock,
}

impl Problem for BadPopulation {
    fn code(&self) -> &'static str {
        "usage"
    }

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::Group(_) | Self::Runs => {
                "count the players of each group, as in casual=700,best=300"
            }
            Self::Twice(_) => "give each policy once, with all its players",
            Self::Policy => {
                "name the player that keeps one policy in all groups, as in rival=random"
            }
            Self::Totals | Self::Clock => return None,
        };
        Some(help.to_owned())
    }
}
