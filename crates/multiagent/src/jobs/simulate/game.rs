//! A model's players, views and rewards, in the solvers' form.

use multiagent_formats::File;
use multiagent_kernel::Integer;
use multiagent_model::{Formula, Player, Relation};
use multiagent_solve::play::{Game, Playbook, Seat, Test};

use crate::{Error, Model, jobs::solve::intervals};

/// Reads what play is to go on until.
pub(crate) fn condition(model: &Model, text: &str) -> Result<Formula, Error> {
    File { name: "condition".into(), bytes: text.into() }.condition(model.checked()).map_err(Error)
}

pub(crate) fn game<'a>(model: &'a Model, until: Option<&Formula>) -> Result<Game<'a>, Error> {
    let checked = model.checked();
    let Playbook { net, varying } = model.playbook()?;
    let seat = |player: &Player| Seat {
        sees: net.slot_ids().map(|slot| player.sees(checked.rules(), slot)).collect(),
        rewards: player.rewards.clone(),
    };
    Ok(Game {
        net,
        varying: varying.clone(),
        seats: checked.players().iter().map(seat).collect(),
        movers: net.moves.iter().map(|it| checked.mover(it.rate, &it.accounts)).collect(),
        ends: intervals(checked, checked.ends()).expect("each end has made its slot"),
        until: until.map(test),
    })
}

fn test(formula: &Formula) -> Test {
    let (sum, op, value) = match formula {
        Formula::All(parts) => return Test::All(parts.iter().map(test).collect()),
        Formula::Any(parts) => return Test::Any(parts.iter().map(test).collect()),
        Formula::Compare { sum, op, value } => (sum, op, Integer::from(value.0.clone())),
    };
    let sum: Vec<_> = sum.iter().map(|(slot, weight)| (*slot, weight.0.clone().into())).collect();
    let within = |least, most| Test::Within { sum: sum.clone(), least, most };
    let up_to = |most| within(Integer::ZERO, Some(most));
    match op {
        Relation::Gte => within(value, None),
        Relation::Gt => within(value + 1, None),
        Relation::Lte => up_to(value),
        Relation::Lt => up_to(value - 1),
        Relation::Eq => within(value.clone(), Some(value)),
        Relation::Ne => Test::Any(vec![up_to(&value - 1), within(value + 1, None)]),
    }
}
