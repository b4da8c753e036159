//! The legs of a career, each with its routine: its plan, the plans for what that leaves, and its sales.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_solve::play::follow::{Chore, Errand, Footing, Plan, Routine, Stage, Stores};

use super::{
    Unplanned,
    career::Leg,
    chores::Chores,
    plans::{BySlot, Plans, Without, income},
};

/// The most limits that each get a plan for when only that one is left.
const FILLED: usize = 4;

pub(super) fn of(
    chores: &Chores,
    footing: &Footing,
    plans: &mut Plans,
    legs: Vec<Leg>,
) -> Result<Vec<Stage>, Unplanned> {
    let mut held =
        BTreeSet::from_iter((0..chores.opening.len()).filter(|&slot| chores.opening[slot] > 0.0));
    let mut routines = Vec::new();
    for (at, leg) in legs.iter().enumerate() {
        let fillers = fillers(chores, footing, plans, leg)?;
        let planned = fillers.iter().chain([&leg.plan]).flatten().map(|(chore, _)| chore);
        let fetched = errands(leg).flat_map(|errand| &errand.0).flat_map(|line| &line.ways);
        held.extend(planned.chain(fetched).flat_map(Chore::outputs).map(|(slot, _)| slot));
        let stores =
            Stores { hoard: hoard(chores, &legs[at..]), ..trades(chores, footing, leg, &held) };
        routines.push(Routine::new(footing, &leg.plan, &fillers, &stores));
    }
    let cushions = Vec::from_iter(routines.iter().map(|routine| routine.cushion));
    let stage = |(at, (mut leg, routine)): (usize, (Leg, Routine))| {
        // A player who spent all on a tool could not afford to use it.
        let lines = leg.purchase.iter_mut().flat_map(|errand| &mut errand.0);
        let earns = leg.earning.as_ref().is_some_and(|plan| income(plan) > 0.0);
        for line in lines.filter(|line| earns && footing.money == Some(line.want.slot)) {
            line.want.amount += cushions[at..].iter().take(2).copied().fold(0.0, f64::max);
        }
        leg.errands.extend(leg.purchase);
        leg.errands.retain(|errand| errand.0.iter().any(|line| !line.ways.is_empty()));
        leg.errands.dedup();
        Stage { ends: leg.ends, errands: leg.errands, routine }
    };
    Ok(legs.into_iter().zip(routines).enumerate().map(stage).collect())
}

fn errands(leg: &Leg) -> impl Iterator<Item = &Errand> {
    leg.errands.iter().chain(&leg.purchase)
}

/// The plan that earns most, the one that needs no money, the next best should the rules bar the best,
/// and one for each limit that is left alone.
fn fillers(
    chores: &Chores,
    footing: &Footing,
    plans: &mut Plans,
    leg: &Leg,
) -> Result<Vec<Plan>, Unplanned> {
    let Some((earning, money)) = leg.earning.as_ref().zip(footing.money) else {
        return Ok(Vec::new());
    };
    let spends = |chore: &Chore| chore.needed(money) > 0.0;
    let mut fillers = vec![Some(earning.clone())];
    if leg.plan.iter().any(|(chore, _)| spends(chore)) {
        fillers.push(plans.earning(&leg.owned, Without::Chores(&spends))?);
    }
    let limits = footing.limits.iter().map(|limit| limit.slot);
    let scarce = limits.clone().filter(|&slot| earning.worths[slot].to_f64().value() > 0.0);
    for slot in scarce.take(FILLED) {
        let is_other =
            |other: &usize| *other != slot && footing.clock.is_none_or(|(time, _)| time != *other);
        let others = Vec::from_iter(limits.clone().filter(is_other));
        if !others.is_empty() {
            fillers.push(plans.earning(&leg.owned, Without::Limits(&others))?);
        }
    }
    let is_paced = |chore: &Chore| chore.inputs().any(|(slot, _)| footing.limit(slot).is_some());
    let is_planned =
        |chore: &Chore| is_paced(chore) && leg.plan.iter().any(|it| it.0.actions == chore.actions);
    fillers.push(plans.earning(&leg.owned, Without::Chores(&is_planned))?);
    Ok(fillers.iter().flatten().map(|plan| chores.plan([(plan, 1.0)])).collect())
}

/// What the goal takes, the tools, and all that a later errand needs and cannot get again.
fn hoard(chores: &Chores, legs: &[Leg]) -> Vec<(usize, f64)> {
    let owned = &legs[0].owned;
    let tools = chores.entries.iter().flat_map(|entry| &entry.tools);
    let tools = tools.map(|&(slot, least)| (slot, least.max(owned[slot])));
    let lines = legs.iter().flat_map(errands).flat_map(|errand| &errand.0);
    let is_given = |slot| chores.given().any(|entry| entry.chore.added(slot) > 0.0);
    let rare = lines.filter(|line| line.ways.is_empty()).map(|line| line.want.slot);
    let rare = BTreeSet::from_iter(rare)
        .into_iter()
        .filter(|&slot| !is_given(slot))
        .map(|slot| (slot, owned[slot]));
    let mut hoard = BySlot::new();
    for (slot, amount) in legs[0].hoard.iter().copied().chain(tools).chain(rare) {
        hoard.entry(slot).and_modify(|most| *most = most.max(amount)).or_insert(amount);
    }
    hoard.into_iter().collect()
}

/// The best sale of each good that may be held, and the cheapest purchase of each good.
fn trades<'a>(
    chores: &'a Chores,
    footing: &Footing,
    leg: &Leg,
    held: &BTreeSet<usize>,
) -> Stores<'a> {
    let (mut sales, mut purchases) = (BTreeMap::new(), BTreeMap::new());
    let Some(money) = footing.money else { return Stores::default() };
    for chore in
        chores.own().filter(|entry| entry.is_equipped(&leg.owned)).map(|entry| &entry.chore)
    {
        let price = |chore: &Chore, good| chore.added(money) / -chore.added(good);
        if let Some(good) = chore.sold(Some(money)).filter(|good| held.contains(good)) {
            let best = sales.entry(good).or_insert(chore);
            *best = if price(chore, good) > price(best, good) { chore } else { best };
        }
        for (good, _) in chore.outputs().filter(|_| chore.is_purchase(Some(money))) {
            let best = purchases.entry(good).or_insert(chore);
            *best = if price(chore, good) < price(best, good) { chore } else { best };
        }
    }
    Stores { sales: sales.into_values().collect(), purchases, hoard: Vec::new() }
}
