//! The least and the most that each good can be worth in a best plan, whatever its limits are worth.
//!
//! Take the prices that prove a plan to be the best. Under them no firing gains, and each that the
//! plan chooses breaks even. So a good that flows in the plan is worth:
//!
//! - at least what it sells for, and at least what the cheapest way to it costs;
//! - at most what a shop asks for it, and at most what its best use fetches.
//!
//! Each round narrows the bounds by those rules, and they hold after any number of rounds.

use multiagent_kernel::SlotId;

use super::firings::{Firing, Game, Lot};

/// The longest chain of recipes along which a bound is passed on.
const ROUNDS: usize = 32;

/// By slot, in minor units of the target for one minor unit.
#[derive(Clone, PartialEq)]
pub(super) struct Worths {
    pub(super) least: Vec<f64>,
    pub(super) most: Vec<f64>,
}

impl Worths {
    pub(super) fn new(game: &Game, can_fire: &[bool], is_sink: &[bool]) -> Self {
        let outright = Self::outright(game, can_fire);
        let before_any_rate = Self::before_any_rate(game, is_sink);
        let mut worths = outright.clone();
        for _ in 0..ROUNDS {
            let mut next = before_any_rate.clone();
            for firing in game.firings.iter().filter(|it| !it.varies && !it.is_forced) {
                worths.weigh(firing, &mut next);
            }
            for slot in 0..game.goods.len() {
                let cost = Some(next.least[slot]).filter(|cost| cost.is_finite());
                next.least[slot] = cost.unwrap_or(f64::NEG_INFINITY).max(worths.least[slot]);
                next.most[slot] = next.most[slot].min(worths.most[slot]);
            }
            if next == worths {
                break;
            }
            worths = next;
        }
        worths
    }

    /// What some goods are worth at the least.
    pub(super) fn cost(&self, lots: &[Lot]) -> Sum {
        Sum::of(lots, &self.least, f64::NEG_INFINITY)
    }

    /// What they are worth at the most.
    pub(super) fn proceeds(&self, lots: &[Lot]) -> Sum {
        Sum::of(lots, &self.most, f64::INFINITY)
    }

    /// The bounds from the trades that are always open: one good for the target, at once.
    fn outright(game: &Game, can_fire: &[bool]) -> Self {
        let floor = |is_burden| if is_burden { f64::NEG_INFINITY } else { 0.0 };
        let mut least: Vec<_> = game.goods.iter().map(|good| floor(good.is_burden)).collect();
        let mut most = vec![f64::INFINITY; least.len()];
        let weight = |slot: SlotId| game.target.iter().find(|it| it.0 == slot).map(|it| it.1);
        let is_open = |(firing, can_fire): &(&Firing, &bool)| {
            let is_instant = firing.durations == [0.0; 2] && game.model.rules().clock().is_none();
            let is_plain = !firing.varies && !firing.is_forced && firing.reads.is_empty();
            **can_fire && is_instant && is_plain
        };
        for (firing, _) in game.firings.iter().zip(can_fire).filter(is_open) {
            let (&[(taken, count)], &[(given, yielded)]) = (&*firing.takes, &*firing.gives) else {
                continue;
            };
            match (weight(taken), weight(given)) {
                (None, Some(each)) => raise(&mut least[taken.index()], each * yielded / count),
                (Some(each), None) => lower(&mut most[given.index()], each * count / yielded),
                _ => {}
            }
        }
        // A good that sells for more than it costs is a loop, and no reason to stop making it.
        most.iter_mut().zip(&least).for_each(|(most, &least)| raise(most, least));
        for &(slot, weight) in &game.target {
            (least[slot.index()], most[slot.index()]) = (weight, weight);
        }
        Self { least, most }
    }

    /// Where each round starts: with no way to a good and no use for it, but for those that are not weighed.
    fn before_any_rate(game: &Game, is_sink: &[bool]) -> Self {
        let (mut least, mut most) = (Vec::new(), Vec::new());
        for (slot, good) in game.model.rules().slot_ids().zip(&game.goods) {
            let is_free = !game.opening(slot).is_zero() || good.is_money;
            least.push(if is_free { f64::NEG_INFINITY } else { f64::INFINITY });
            let is_wanted = good.is_money || good.is_prized || is_sink[slot.index()];
            most.push(if is_wanted { f64::INFINITY } else { 0.0 });
        }
        for firing in &game.firings {
            firing.reads.iter().for_each(|slot| most[slot.index()] = f64::INFINITY);
            if firing.varies || firing.is_forced {
                firing.takes.iter().for_each(|lot| most[lot.0.index()] = f64::INFINITY);
                firing.gives.iter().for_each(|lot| least[lot.0.index()] = f64::NEG_INFINITY);
            }
        }
        Self { least, most }
    }

    /// Counts a firing as a use for each good that it takes, and as a way to each that it gives.
    fn weigh(&self, firing: &Firing, next: &mut Self) {
        let (cost, proceeds) = (self.cost(&firing.takes), self.proceeds(&firing.gives));
        for &(slot, count) in &firing.takes {
            let fetched = proceeds.total() - cost.without(self.least[slot.index()], count);
            raise(&mut next.most[slot.index()], fetched / count);
        }
        for &(slot, count) in firing.gives.iter().filter(|lot| lot.1 > 0.0) {
            let spent = cost.total() - proceeds.without(self.most[slot.index()], count);
            lower(&mut next.least[slot.index()], spent / count);
        }
    }
}

/// A sum of bounds, from which one term can be taken out again even if it is infinite.
pub(super) struct Sum {
    finite: f64,
    open_terms: usize,
    open_end: f64,
}

impl Sum {
    fn of(lots: &[Lot], each: &[f64], open_end: f64) -> Self {
        let terms = lots.iter().map(|&(slot, count)| each[slot.index()] * count);
        let finite = terms.clone().filter(|term| term.is_finite()).sum();
        Self { finite, open_terms: terms.filter(|term| !term.is_finite()).count(), open_end }
    }

    pub(super) fn total(&self) -> f64 {
        self.without(0.0, 0.0)
    }

    fn without(&self, each: f64, count: f64) -> f64 {
        let term = Some(each * count).filter(|term| term.is_finite());
        let is_open = self.open_terms > usize::from(term.is_none());
        if is_open { self.open_end } else { self.finite - term.unwrap_or(0.0) }
    }
}

fn raise(bound: &mut f64, to: f64) {
    *bound = bound.max(to);
}

fn lower(bound: &mut f64, to: f64) {
    *bound = bound.min(to);
}
