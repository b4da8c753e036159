//! The cheapest way to get each good once, by Knuth's form of Dijkstra's search, and errands made of those.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, BinaryHeap},
};

use multiagent_solve::play::follow::{Chore, Errand, Footing, Line, Want};

use super::{
    Unplanned,
    chores::{Chores, Entry},
    plans::BySlot,
};

/// What is only held counts as so many periods each, so that it is used where nothing else will do.
const HELD: f64 = 1e6;
/// The most cases of a way, such as one for each level.
const CASES: usize = 256;

pub(super) struct Ways<'a> {
    chores: &'a Chores<'a>,
    footing: &'a Footing,
    owned: &'a [f64],
    /// For each good that can be had, what one costs in periods, and the chore unless it needs none.
    found: BTreeMap<usize, (f64, Option<&'a Chore>)>,
}

impl<'a> Ways<'a> {
    /// `sources` is the cost of what comes by itself, such as money and limits.
    pub(super) fn new(
        chores: &'a Chores,
        footing: &'a Footing,
        owned: &'a [f64],
        sources: &BySlot,
    ) -> Self {
        let mut ways = Self { chores, footing, owned, found: BTreeMap::new() };
        let own = Vec::from_iter(chores.own().map(|entry| &entry.chore));
        let (mut users, mut lacking) = (BTreeMap::<_, Vec<_>>::new(), vec![0; own.len()]);
        for (at, chore) in own.iter().enumerate() {
            for slot in ways.needs(chore) {
                users.entry(slot).or_default().push(at);
                lacking[at] += 1;
            }
        }
        // A cost is never negative, so its bits are in its own order.
        let offer =
            |cost: f64, slot: usize, way: Option<usize>| Reverse((cost.to_bits(), slot, way));
        let held =
            (0..owned.len()).filter(|&slot| owned[slot] > 0.0).map(|slot| offer(HELD, slot, None));
        let mut offers = BinaryHeap::from_iter(
            sources.iter().map(|(&slot, &cost)| offer(cost, slot, None)).chain(held),
        );
        let mut ready = Vec::from_iter((0..own.len()).filter(|&at| lacking[at] == 0));
        loop {
            for at in ready.drain(..) {
                let cost = ways.cost(own[at]).expect("all that it needs is found");
                let is_made = |(slot, _): &(usize, f64)| {
                    footing.money != Some(*slot) || !sources.contains_key(slot)
                };
                let made = own[at].outputs().filter(is_made);
                offers.extend(made.map(|(slot, amount)| offer(cost / amount, slot, Some(at))));
            }
            let Some(Reverse((cost, slot, way))) = offers.pop() else { return ways };
            if ways.found.contains_key(&slot) {
                continue;
            }
            ways.found.insert(slot, (f64::from_bits(cost), way.map(|at| own[at])));
            for &at in users.get(&slot).into_iter().flatten() {
                lacking[at] -= 1;
                ready.extend((lacking[at] == 0).then_some(at));
            }
        }
    }

    /// What a chore uses up, and what it keeps that is not owned.
    fn needs<'c>(&self, chore: &'c Chore) -> impl Iterator<Item = usize> + use<'a, 'c> {
        let owned = self.owned;
        let kept = chore
            .least
            .iter()
            .filter(move |&&(slot, least)| chore.added(slot) >= 0.0 && owned[slot] < least);
        chore.inputs().map(|(slot, _)| slot).chain(kept.map(|(slot, _)| *slot))
    }

    fn cost(&self, chore: &Chore) -> Option<f64> {
        let of_need =
            |slot| Some(self.found.get(&slot)?.0 * chore.needed(slot).max(-chore.added(slot)));
        Some(self.needs(chore).map(of_need).sum::<Option<f64>>()? + chore.after)
    }

    /// The best chore for a want. If that has guards, it comes with the others that have.
    fn ways_to(&self, want: &Want) -> Vec<Chore> {
        let helps = |entry: &&Entry| entry.chore.added(want.slot) * want.direction() > 0.0;
        let helpers = || self.chores.own().filter(helps).map(|entry| &entry.chore);
        let each = |chore: &'a Chore| {
            let own = self.found.get(&want.slot)?.0
                * chore.needed(want.slot).max(-chore.added(want.slot));
            Some(((self.cost(chore)? - own) / -chore.added(want.slot), chore))
        };
        let best = match want.is_ceiling {
            true => helpers()
                .filter_map(each)
                .min_by(|one, other| one.0.total_cmp(&other.0))
                .map(|it| it.1),
            false => self.found.get(&want.slot).and_then(|(_, way)| *way),
        };
        let has_guards = |chore: &&Chore| {
            chore
                .most
                .iter()
                .any(|&(slot, most)| most + chore.added(slot).max(0.0) < self.chores.caps[slot])
        };
        let cases = best.filter(has_guards).into_iter().flat_map(|_| helpers().filter(has_guards));
        // A debt that is no whole number of instalments is cleared by a smaller one.
        let smaller = want.is_ceiling.then(helpers).into_iter().flatten();
        best.into_iter().chain(cases).chain(smaller).take(CASES).cloned().collect()
    }

    /// How to get some things. It waits for the goods that `comes` says will come, and starts once what
    /// it takes of each limit is at most `patience` periods away.
    pub(super) fn errand(
        &self,
        wants: &[Want],
        patience: f64,
        mut comes: impl FnMut(usize) -> Result<bool, Unplanned>,
    ) -> Result<Errand, Unplanned> {
        let (mut lines, mut seen) = (Vec::new(), BTreeSet::new());
        let mut waiting = Vec::from_iter(wants.iter().map(|want| (want.slot, None)));
        while let Some((slot, line)) = waiting.pop() {
            if line.is_some() || !seen.insert(slot) {
                lines.extend(line);
                continue;
            }
            let own = wants.iter().filter(|want| want.slot == slot);
            let want = own.max_by(|one, other| one.distance(0.0).total_cmp(&other.distance(0.0)));
            let want = want.copied().unwrap_or(Want::at_least(slot, 0.0));
            let is_awaited = !want.is_ceiling && comes(slot)?;
            let ways = if is_awaited { Vec::new() } else { self.ways_to(&want) };
            let awaited = match self.footing.limit(slot) {
                _ if self.footing.clock.is_some_and(|(time, _)| time == slot) => f64::INFINITY,
                Some(limit) => limit.supply * patience,
                None => 0.0,
            };
            let needs = BTreeSet::from_iter(ways.iter().flat_map(|way| self.needs(way)));
            waiting.push((slot, Some(Line { want, ways, awaited })));
            waiting.extend(needs.into_iter().map(|slot| (slot, None)));
        }
        lines.reverse();
        Ok(Errand(lines))
    }

    /// The same, with a way to all that has one.
    pub(super) fn whole(&self, wants: &[Want], patience: f64) -> Errand {
        self.errand(wants, patience, |_| Ok(false)).expect("nothing fails")
    }

    /// What an errand costs. There is no price if it takes something that cannot be had.
    pub(super) fn price(&self, errand: &Errand) -> Option<Price> {
        let mut price = Price::default();
        for (line, (slot, amount)) in errand.0.iter().zip(errand.bill(self.owned)) {
            match line.ways.first() {
                Some(way) if line.want.is_ceiling || amount > self.owned[slot] => {
                    price.periods += way.after
                }
                Some(_) => {}
                None if line.want.is_ceiling => return None,
                None if self.footing.money == Some(slot) => price.money += amount,
                None if self.footing.limit(slot).is_some() => {
                    price.periods += amount * self.found.get(&slot)?.0
                }
                None if amount > self.owned[slot] => return None,
                None => {}
            }
        }
        Some(price)
    }
}

/// What something costs in money, and in periods besides the time to earn that.
#[derive(Clone, Copy, Default)]
pub(super) struct Price {
    pub(super) money: f64,
    pub(super) periods: f64,
}

impl Price {
    /// The periods until it is paid, for a player with an income and some money.
    pub(super) fn wait(&self, income: f64, purse: f64) -> f64 {
        self.periods + if self.money > purse { (self.money - purse) / income.max(0.0) } else { 0.0 }
    }
}
