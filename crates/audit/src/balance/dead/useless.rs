//! The goods that no rate takes, keeps or reads, and that are not there for their own sake.

use multiagent_kernel::{RateId, SlotId};

use super::firings::{Firing, Game};

/// A good that nothing uses or buys.
#[derive(Clone, Debug)]
pub struct Useless {
    /// The good.
    pub slot: SlotId,
    /// The first rate that gives it.
    pub given_by: Option<RateId>,
}

/// The useless goods in slot order. And by slot, whether nothing uses it and yet it is meant to be
/// there, as a money sink or as a counter.
pub(super) fn find(game: &Game) -> (Vec<Useless>, Vec<bool>) {
    let mut givers = vec![Vec::new(); game.goods.len()];
    for firing in &game.firings {
        firing.gives.iter().for_each(|lot| givers[lot.0.index()].push(firing));
    }
    let is_used = used(game, &givers);
    let (mut useless, mut is_sink) = (Vec::new(), vec![false; game.goods.len()]);
    for slot in game.model.rules().declared_slots().filter(|slot| !is_used[slot.index()]) {
        let (good, givers) = (game.good(slot), &givers[slot.index()]);
        let is_meant = |giver: &&Firing| is_purchase(game, giver) || counts(game, giver, slot);
        is_sink[slot.index()] = !givers.is_empty() && givers.iter().all(is_meant);
        if good.is_listed && !good.is_money && !good.is_prized && !is_sink[slot.index()] {
            useless.push(Useless { slot, given_by: givers.first().map(|giver| giver.rate) });
        }
    }
    (useless, is_sink)
}

/// By slot, whether some rate has a use for it. A member of a set has one only if its set has.
fn used(game: &Game, givers: &[Vec<&Firing>]) -> Vec<bool> {
    let users = game.firings.iter().filter(|firing| !game.fills_a_set(firing));
    let mut pending: Vec<_> = users.flat_map(Firing::uses).collect();
    let mut is_used = vec![false; game.goods.len()];
    while let Some(slot) = pending.pop() {
        if !std::mem::replace(&mut is_used[slot.index()], true) && game.good(slot).is_set {
            pending.extend(givers[slot.index()].iter().flat_map(|member| member.uses()));
        }
    }
    is_used
}

/// Whether the player pays for a firing with money, and with nothing else.
fn is_purchase(game: &Game, firing: &Firing) -> bool {
    let is_price = |slot| game.good(slot).is_money && game.model.is_a_players(slot);
    firing.takes.iter().any(|lot| is_price(lot.0)) && game.wares(&firing.takes).next().is_none()
}

/// Whether a slot only keeps count of a firing: of the days, of the money, or of uses up to a most.
fn counts(game: &Game, firing: &Firing, slot: SlotId) -> bool {
    let law = &game.model.rules().rates()[firing.rate.index()];
    let given = firing.gives.iter().find(|lot| lot.0 == slot).map(|lot| lot.1);
    let is_a_day = game.model.is_intended(firing.rate) && firing.takes.is_empty();
    let mut lots = firing.takes.iter().chain(&firing.gives);
    let is_aside = firing.gives.len() > 1;
    law.outcomes.is_empty()
        && (is_a_day && given == Some(1.0)
            || lots.any(|lot| game.good(lot.0).is_money && Some(lot.1) == given)
            || is_aside && game.model.rules().slot(slot).cap.is_some())
}
