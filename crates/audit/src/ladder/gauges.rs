//! Which gauges an outline should have. Any are sound, so these are only guesses.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::Gauge;
use multiagent_kernel::{Integer, MoveId, SlotId, Term};
use multiagent_solve::lp::{Ratio, common_denominator, common_factor};

use crate::scope::{Scope, magnitude, raises};

/// The most remainders that a fine gauge tells apart.
const REMAINDERS: u8 = 12;

/// How much a gauge tells of a slot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grain {
    /// It reads up to the ceiling, or else one step past the last guard.
    Coarse,
    /// It reads a few steps further, and then keeps the remainder by each size of step.
    Fine,
    /// It reads so far that a good which sells is unlikely ever to count as endless.
    Deep,
    /// It is coarse, and rounds a slot that has a ceiling to its smallest step.
    Rough,
}

/// The live moves of a scope, by the slots that they read or change.
pub(crate) struct Uses<'a> {
    scope: &'a Scope<'a>,
    terms: BTreeMap<SlotId, Vec<(MoveId, &'a Term)>>,
}

impl<'a> Uses<'a> {
    pub(crate) fn new(scope: &'a Scope<'a>) -> Self {
        let is_declared = |term: &&Term| scope.model.rules().is_declared(term.slot);
        let mut terms = BTreeMap::<_, Vec<_>>::new();
        for &id in &scope.live {
            for term in scope.net[id].terms.iter().filter(is_declared) {
                terms.entry(term.slot).or_default().push((id, term));
            }
        }
        // A slot that nothing asks for never decides anything.
        terms.retain(|&slot, uses| slot == scope.target || uses.iter().any(|(_, term)| asks(term)));
        Self { scope, terms }
    }

    /// The slots that matter.
    pub(crate) fn slots(&self) -> impl Iterator<Item = SlotId> {
        self.terms.keys().copied()
    }

    /// Those that a move reads or changes.
    pub(crate) fn slots_of(&self, id: MoveId) -> impl Iterator<Item = SlotId> {
        let slots = self.scope.net[id].terms.iter().map(|term| term.slot);
        slots.filter(|slot| self.terms.contains_key(slot))
    }

    pub(crate) fn of(&self, slot: SlotId) -> impl Iterator<Item = (MoveId, &'a Term)> + Clone {
        self.terms.get(&slot).into_iter().flatten().copied()
    }

    pub(crate) fn changers(&self, slot: SlotId) -> impl Iterator<Item = MoveId> {
        self.of(slot).filter(|(_, term)| !term.delta.is_zero()).map(|(id, _)| id)
    }

    /// A gauge of one slot.
    pub(crate) fn gauge(&self, slot: SlotId, grain: Grain) -> Gauge {
        let terms = self.of(slot).map(|(_, term)| term);
        let steps = terms.clone().map(|term| magnitude(&term.delta));
        let steps: BTreeSet<_> = steps.filter(|step| !step.is_zero()).collect();
        let marks = terms.flat_map(|term| term.most.iter().chain([&term.least]));
        let last_mark = marks.fold(self.scope.opening(slot), Ord::max);
        let reach: u16 = match grain {
            Grain::Coarse | Grain::Rough => 1,
            Grain::Fine => 4,
            Grain::Deep => 1_000,
        };
        let past_marks = last_mark + steps.last().unwrap_or(&Integer::ZERO) * reach;

        let unit = common_factor(&steps);
        let mut stride = unit.clone();
        for step in steps.iter().filter(|_| grain == Grain::Fine) {
            let multiple = &stride / common_factor([&stride, step]) * step;
            if multiple <= &unit * REMAINDERS {
                stride = multiple;
            }
        }
        let ceiling = self.scope.ranges[slot.index()].ceiling.clone();
        let is_rounded = grain == Grain::Rough && ceiling.is_some();
        let width = steps.first().filter(|_| is_rounded).cloned().unwrap_or(Integer::ONE);
        let top = ceiling.unwrap_or(past_marks) + &width - 1u8;
        Gauge { weights: [(slot, Integer::ONE)].into(), top, stride, width }
    }

    /// How many of its smallest steps a slot takes to the top of a coarse gauge.
    pub(crate) fn size(&self, slot: SlotId) -> Integer {
        let steps = self.of(slot).map(|(_, term)| magnitude(&term.delta));
        let smallest = steps.filter(|step| !step.is_zero()).min().unwrap_or(Integer::ONE);
        self.gauge(slot, Grain::Coarse).top / smallest
    }

    /// The slots that have a ceiling, and those that seem to pass a token round: whatever adds to one
    /// takes from one. Weightings would prove that, but are given up where the moves are many.
    pub(crate) fn bounded(&self, candidates: impl Iterator<Item = SlotId>) -> BTreeSet<SlotId> {
        let Scope { net, .. } = self.scope;
        let mut bounded: BTreeSet<_> = candidates.collect();
        let mut suspects = bounded.clone();
        while let Some(slot) = suspects.pop_first() {
            if !bounded.contains(&slot) || self.scope.has_ceiling(slot) {
                continue;
            }
            let is_paid = |term: &Term| term.delta < Integer::ZERO && bounded.contains(&term.slot);
            let is_held_back = |(id, term): (MoveId, &Term)| {
                !raises(term) || term.most.is_some() || net[id].terms.iter().any(is_paid)
            };
            if !self.of(slot).all(is_held_back) {
                bounded.remove(&slot);
                suspects.extend(self.changers(slot).flat_map(|id| self.slots_of(id)));
            }
        }
        bounded
    }

    /// The target together with what it buys outright, at the least price. A purchase leaves that sum
    /// as it is, so it no longer matters when each is made, and far fewer states are left.
    pub(crate) fn wealth(&self) -> Wealth {
        let scope = self.scope;
        let mut purchases = BTreeMap::<SlotId, (Ratio, MoveId)>::new();
        for (id, paid) in self.of(scope.target).filter(|(_, paid)| paid.delta < Integer::ZERO) {
            let bought: Vec<_> = scope.goods(id).filter(|term| raises(term)).collect();
            let [good] = bought[..] else { continue };
            // What a move only keeps is a tool, and a state must tell whether it is there.
            if self.of(good.slot).any(|(_, term)| term.delta < Integer::ZERO) {
                let purchase = (Ratio::from(-&paid.delta) / &good.delta, id);
                let cheapest = purchases.entry(good.slot).or_insert(purchase.clone());
                *cheapest = purchase.min(cheapest.clone());
            }
        }
        let unit = common_denominator(purchases.values().map(|(price, _)| price));
        let mut wealth = Wealth::plain(scope.target, unit.clone());
        for (good, (price, id)) in purchases {
            wealth.weights.insert(good, (price * &unit).floor());
            let lot = scope.net[id].delta(good);
            for stock in scope.goods(id).filter(|term| !raises(term)) {
                let weights = BTreeMap::from([(good, -&stock.delta), (stock.slot, lot.clone())]);
                let top = sum_at_opening(scope, &weights);
                wealth.details.push(Gauge::new(weights, top));
            }
            if !lot.is_one() {
                let weights = [(good, Integer::ONE)].into();
                wealth.details.push(Gauge { stride: lot, ..Gauge::new(weights, Integer::NEG_ONE) });
            }
        }
        wealth
    }
}

/// A sum that has the target in it.
pub(crate) struct Wealth {
    pub(crate) weights: BTreeMap<SlotId, Integer>,
    /// What the sum forgets: how much of a good there is to be had, and how much is left of a lot.
    pub(crate) details: Vec<Gauge>,
}

impl Wealth {
    pub(crate) fn plain(target: SlotId, weight: Integer) -> Self {
        Self { weights: [(target, weight)].into(), details: Vec::new() }
    }
}

pub(crate) fn sum_at_opening(scope: &Scope, weights: &BTreeMap<SlotId, Integer>) -> Integer {
    weights.iter().map(|(&slot, weight)| weight * scope.opening(slot)).sum()
}

pub(crate) fn asks(term: &Term) -> bool {
    !term.least.is_zero() || term.most.is_some()
}
