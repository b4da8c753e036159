//! A known loop, which can be tried on a copy of its model at far less cost than an audit.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_audit::{Listed, Ratio};
use multiagent_evidence::{Loop, open_with};
use multiagent_formats::Dials;
use multiagent_kernel::{
    Budget, Effect, Exchange, Prize, Quantity, Rate, RateId, Rules, SlotId, Step, Unwatched,
};

use crate::Model;

/// What one pass of a loop fires.
#[derive(Clone)]
pub(super) struct Pass {
    pub(super) id: String,
    pub(super) target: SlotId,
    pub(super) payer: RateId,
    /// The dials that its rates depend on.
    pub(super) dials: BTreeSet<usize>,
    firings: Vec<Exchange>,
    /// Where amounts are worked out in play, the loop itself, which must then be replayed.
    replayed: Option<Loop>,
    /// The slots that it may use up.
    limits: BTreeSet<SlotId>,
    /// How many slots its model has. An amount of 0 can take one away, and so shift the ids.
    slots: usize,
}

impl Pass {
    pub(super) fn new(model: &Model, listed: &Listed, dials: &Dials) -> Self {
        let Listed { target, found, notes, .. } = listed;
        let firings = firings(found);
        let rates = found.rates().into_iter().filter(|&rate| !model.is_transfer(rate));
        let has_formulas =
            |it: &Exchange| model.checked().rules().rates()[it.rate.index()].has_formulas();
        Self {
            id: notes.id.clone(),
            target: *target,
            payer: notes.payer,
            dials: rates.flat_map(|rate| dials.of_rate(rate)).copied().collect(),
            replayed: firings
                .iter()
                .any(has_formulas)
                .then(|| found.clone())
                .filter(|it| it.strategy.is_none()),
            firings,
            limits: found.limited_by.keys().copied().collect(),
            slots: model.checked().rules().slots().len(),
        }
    }

    pub(super) fn rates(&self) -> impl Iterator<Item = RateId> {
        self.firings.iter().map(|firing| firing.rate)
    }

    /// What the same firings gain in a copy, on average. It is 0 where they are no loop there.
    pub(super) fn gain(&self, copy: &Model) -> Ratio {
        let rules = copy.checked().rules();
        if rules.slots().len() != self.slots {
            return Ratio::ZERO;
        }
        let mut changes = match &self.replayed {
            Some(found) => replay(copy, found).unwrap_or_default(),
            None => self.changes(rules),
        };
        let runs_out = |(slot, change): (&SlotId, &Ratio)| {
            *change < Ratio::ZERO && !self.limits.contains(slot)
        };
        if changes.iter().any(runs_out) {
            return Ratio::ZERO;
        }
        changes.remove(&self.target).unwrap_or_default().max(Ratio::ZERO)
    }

    fn changes(&self, rules: &Rules) -> BTreeMap<SlotId, Ratio> {
        let mut changes = BTreeMap::<SlotId, Ratio>::new();
        for Exchange { rate, accounts, units, .. } in &self.firings {
            for effect in rules.bind(*rate, accounts).into_iter().flat_map(|bound| bound.effects) {
                *changes.entry(effect.slot).or_default() += average(rules, *rate, &effect) * units;
            }
        }
        changes
    }

    pub(super) fn pays(&self, copy: &Model) -> bool {
        !self.gain(copy).is_zero()
    }

    /// Whether, in the second copy, one of its rates no longer gives something that it gave.
    pub(super) fn loses_a_good(&self, before: &Model, after: &Model) -> bool {
        let gifts = |copy: &Model, firing: &Exchange| {
            let bound = copy.checked().rules().bind(firing.rate, &firing.accounts);
            let effects = bound.into_iter().flat_map(|bound| bound.effects);
            effects
                .map(|effect| effect.prizes.len() + usize::from(!effect.produce.is_zero()))
                .sum::<usize>()
        };
        self.firings.iter().any(|firing| gifts(after, firing) < gifts(before, firing))
    }
}

/// What one pass of a loop fires in all, on average.
pub(crate) fn firings(found: &Loop) -> Vec<Exchange> {
    match &found.strategy {
        Some(strategy) => strategy.choices.iter().map(|(_, firing)| firing.clone()).collect(),
        None => Step::totals(&found.pass.steps)
            .into_iter()
            .map(|(firing, units)| Exchange { units, ..firing.clone() })
            .collect(),
    }
}

/// What a pass adds to each asset in a copy, if the copy lets it be played.
fn replay(copy: &Model, found: &Loop) -> Option<BTreeMap<SlotId, Ratio>> {
    let mut economy =
        open_with(copy.checked(), &found.needs, &Budget::new(&Unwatched)).ok()?.supposing();
    economy.run(&found.setup.steps).ok()?;
    let before = economy.clone();
    economy.run(&found.pass.steps).ok()?;
    let change = |slot| (slot, (economy.worth(slot) - before.worth(slot)).into());
    let slots = copy.checked().rules().slot_ids();
    Some(slots.filter(|slot| copy.checked().is_target(*slot)).map(change).collect())
}

/// What one firing adds to a slot, with each prize counted by its odds.
pub(crate) fn average(rules: &Rules, rate: RateId, effect: &Effect) -> Ratio {
    let law @ Rate { outcomes, .. } = &rules.rates()[rate.index()];
    let of_draw = |prizes: &[Prize]| {
        let rivals = (0..outcomes.len()).filter(|&at| law.draw_of(at) == prizes[0].draw);
        let won = prizes.iter().map(|prize| &outcomes[prize.outcome].weight * &prize.amount);
        Ratio::from_parts(won.sum::<Quantity>().into(), rivals.map(|at| &outcomes[at].weight).sum())
    };
    let draws = effect.prizes.chunk_by(|one, next| one.draw == next.draw);
    draws.map(of_draw).fold(effect.delta().into(), |sum: Ratio, won| sum + won)
}
