//! What a player lives on: the limits that periods bring, and how much of each it lets itself use.

use multiagent_kernel::Part;
use multiagent_solve::play::follow::{Chore, Clearing, Footing, Limit, Ration};

use super::{
    chores::{Chores, Entry},
    plans::BySlot,
};

/// It has no rations or routes yet. `supplies` is how much a period brings of each limit.
pub(super) fn footing(chores: &Chores, money: Option<usize>, supplies: &BySlot) -> Footing {
    let rest = chores.rest.clone();
    let clearing = |&(slot, most): &(usize, f64)| {
        let users = chores.own().map(|entry| &entry.chore).filter(|it| it.added(slot) < 0.0);
        let fullest = chores.opening[slot].max(most + supplies.get(&slot)?);
        Some(Clearing::new(slot, [most, fullest], users.cloned().collect()))
    };
    Footing {
        caps: chores.caps.clone(),
        money,
        clock: chores.clock,
        clearings: rest.iter().flat_map(|rest| &rest.most).filter_map(clearing).collect(),
        limits: supplies
            .iter()
            .filter_map(|(&slot, &supply)| limit(chores, slot, supply))
            .collect(),
        rest,
        ..Footing::default()
    }
}

/// There is none for what is only tied up, as a plot is, or for room that a period makes.
fn limit(chores: &Chores, slot: usize, supply: f64) -> Option<Limit> {
    let rules = chores.model.checked().rules();
    let law = |entry: &Entry| &rules.rates()[entry.rate.index()];
    if chores.clock.is_some_and(|(time, _)| time == slot) {
        return Some(Limit { slot, supply, renewal: 0.0, lasting: 0.0 });
    }
    let refills = || chores.given().filter(|entry| entry.chore.added(slot) > 0.0);
    let renewal = |entry: &Entry| match law(entry).period().zip(chores.clock) {
        Some((every, (_, period))) if chores.rest.is_none() => every.to_f64().value() / period,
        _ => 0.0,
    };
    let lasting = |entry: &Entry| {
        let asset = rules.slots()[slot].asset;
        let is_set =
            law(entry).formulas.iter().any(|it| matches!(it.0, Part::Set(at) if at.1 == asset));
        if is_set { 0.0 } else { (chores.caps[slot] - entry.chore.added(slot)).max(0.0) }
    };
    Some(Limit {
        slot,
        supply,
        renewal: refills().map(renewal).reduce(f64::min)?,
        lasting: refills().map(lasting).reduce(f64::min)?,
    })
}

/// Whether the player's chores fill a slot up to a most, and the periods empty it again.
pub(super) fn is_quota(chores: &Chores, slot: usize) -> bool {
    let fills = |chore: &Chore| chore.added(slot) > 0.0 && chore.allowed(slot).is_finite();
    chores.own().any(|entry| fills(&entry.chore))
        && chores.given().any(|entry| entry.chore.added(slot) < 0.0)
}

/// Where the player ends each period itself, nothing else keeps its work within the period's time.
pub(super) fn rations(
    chores: &Chores,
    footing: &Footing,
    supplies: &BySlot,
    shares: &BySlot,
) -> Vec<Ration> {
    let time = footing.clock.filter(|_| footing.rest.is_some()).map(|(time, _)| (time, 1.0));
    let shares = BySlot::from_iter(time.into_iter().chain(shares.clone()));
    let ration = |(slot, share): (usize, f64)| {
        let direction = if footing.limit(slot).is_some() { -1.0 } else { 1.0 };
        let largest = chores.own().map(|it| it.chore.added(slot) * direction).fold(0.0, f64::max);
        Some(Ration { slot, change: direction * share * supplies.get(&slot)?, saved: largest })
    };
    shares.into_iter().filter_map(ration).collect()
}
