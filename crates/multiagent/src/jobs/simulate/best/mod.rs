//! The policy `best`: the plans of `balance`, played from the model's own start, with the tools that
//! pay and on towards a goal. This makes the strategy, once for all runs, and the solvers play it.

mod aim;
mod career;
mod chores;
mod effort;
mod footing;
mod places;
mod plans;
mod stages;
mod ways;

use multiagent_kernel::{Integer, SlotId, Stop};
use multiagent_model::Problem;
use multiagent_solve::play::{Game, follow::Strategy};

pub(super) use self::effort::Effort;
use self::{aim::Aim, career::Career, chores::Chores, plans::Plans};
use super::SimulateOptions;
use crate::{Error, Model};

/// How a player with some effort plays a game best, unless a limit stops the planning.
pub(super) fn strategy(
    (model, game, seat): (&Model, &Game, usize),
    effort: &Effort,
    options: &SimulateOptions,
) -> Result<Result<Strategy, Stop>, Error> {
    // The plans are for the long run, and must speak of the slots that the game has.
    let has_same_slots = |it: &&Model| it.checked().rules().slots().len() == game.net.opening.len();
    let model = Some(model.endless()).filter(has_same_slots).unwrap_or(model);
    let period = model.period(options.per.as_deref())?;
    let mut chores = Chores::new((model, game, seat), &period)?;
    let (money, aim) = (money(model, seat), Aim::new(model, game, &chores));
    let first_want = aim.goals.iter().flatten().next().map(|want| SlotId::new(want.slot));
    let target = money.or(first_want).ok_or_else(|| Error::of(Unplannable::NoAim))?;
    let routes = places::routes(&chores, money.map(SlotId::index));
    for entry in &mut chores.entries {
        entry.tools.retain(|(slot, _)| !routes.contains_key(slot));
    }
    let planned = options.limits.spend(|budget| {
        let mut plans = Plans::new(&chores, money.map(SlotId::index), budget);
        let supplies = plans.limits(target.index())?;
        let mut footing = footing::footing(&chores, money.map(SlotId::index), &supplies);
        footing.routes = routes;
        plans.shares = effort.shares(&chores, &footing, &supplies)?;
        footing.rations = footing::rations(&chores, &footing, &supplies, &plans.shares);
        let legs = Career::new(&chores, &footing, &mut plans)?.legs(&aim)?;
        let stages = stages::of(&chores, &footing, &mut plans, legs)?;
        Ok(Strategy { footing, stages })
    });
    match planned {
        Ok(strategy) => Ok(Ok(strategy)),
        Err(Unplanned::Stopped(stop)) => Ok(Err(stop)),
        Err(Unplanned::Refused(error)) => Err(error),
    }
}

/// What a player earns: its own currency, or else the first thing that rewards it.
fn money(model: &Model, seat: usize) -> Option<SlotId> {
    let (checked, rules) = (model.checked(), model.checked().rules());
    let player = &checked.players()[seat];
    let own = |slot| rules.slot_of(player.account, rules.slot(slot).asset);
    let is_gain = |it: &&(SlotId, Integer)| it.1 > Integer::ZERO && rules.is_declared(it.0);
    model.chief_currency().and_then(own).or(player.rewards.iter().find(is_gain).map(|it| it.0))
}

/// Why planning has not ended. A limit is no error.
#[derive(Debug, thiserror::Error)]
enum Unplanned {
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error(transparent)]
    Refused(#[from] Error),
}

/// Why there is no best play.
#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum Unplannable {
    #[error("there is no best plan, since nothing paces the loop of {0}")]
    Unpaced(String),
    #[error("no best plan was found for this model")]
    Unknown,
    #[error("the best plan has nothing to aim at")]
    NoAim,
    #[error("`{0}` plays only in a simulation")]
    OutsideSimulation(String),
}

impl Problem for Unplannable {
    fn code(&self) -> &'static str {
        match self {
            Self::Unpaced(_) | Self::Unknown => "no-plan",
            Self::NoAim => "no-reward",
            Self::OutsideSimulation(_) => "bad-policy",
        }
    }

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::Unpaced(_) => {
                "`audit` shows the loop and its fixes; or let it take time, or something that a period brings"
            }
            Self::Unknown => "declare a `policy` in the model",
            Self::NoAim => "declare a currency or a goal, or give a condition to play until",
            Self::OutsideSimulation(_) => "use `random`, `mcts` or a policy of the model",
        };
        Some(help.to_owned())
    }
}
