//! What each firing needs, takes and gives, in floats, with each draw at its average.

use multiagent_evidence::{CheckedModel, Premises};
use multiagent_kernel::{
    BoundRate, Bounds, Comparison, Formula, Formulas, Part, Quantity, RateId, Ratio, Reading,
    Rules, SlotId,
};

use super::Aims;

/// So many minor units of a slot.
pub(super) type Lot = (SlotId, f64);

/// One binding of a rate. Each list is in slot order, and has only declared slots.
#[derive(Debug)]
pub(super) struct Firing {
    pub(super) rate: RateId,
    /// The least that must be held beforehand.
    pub(super) needs: Vec<(SlotId, Quantity)>,
    /// What it uses up, and what it adds. Where it [varies](Self::varies), only the slots count.
    pub(super) takes: Vec<Lot>,
    pub(super) gives: Vec<Lot>,
    /// What it keeps, tests, reads or ties up.
    pub(super) reads: Vec<SlotId>,
    /// The milliseconds of work, and those of waiting afterwards.
    pub(super) durations: [f64; 2],
    /// Whether it has formulas.
    pub(super) varies: bool,
    /// Whether it fires even at a loss: it is the clock's, or it is the period.
    pub(super) is_forced: bool,
}

/// The part that a slot plays.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Good {
    pub(super) is_money: bool,
    pub(super) is_set: bool,
    /// Whether it counts for its own sake.
    pub(super) is_prized: bool,
    /// Whether more of it may stand in the way, by a cap, a guard or a formula.
    pub(super) is_burden: bool,
    /// Whether a report may name it: it is the player's, and is no set or business of others.
    pub(super) is_listed: bool,
}

pub(super) struct Game<'a> {
    pub(super) model: &'a CheckedModel,
    pub(super) firings: Vec<Firing>,
    /// By slot.
    pub(super) goods: Vec<Good>,
    /// The slots that the target adds up, with their weights.
    pub(super) target: Vec<Lot>,
}

impl<'a> Game<'a> {
    pub(super) fn new(model: &'a CheckedModel, premises: &Premises, aims: &Aims) -> Self {
        let rules = model.rules();
        let mut goods = vec![Good::default(); rules.slots().len()];
        let mut is_named = vec![false; goods.len()];
        let mut firings = Vec::with_capacity(rules.rates().len());
        for bound in rules.rate_ids().flat_map(|rate| rules.bindings(rate)) {
            let formulas = rules.formulas(&bound);
            for effect in &bound.effects {
                is_named[effect.slot.index()] = true;
                goods[effect.slot.index()].is_burden |=
                    effect.guards.iter().any(|guard| guard.comparison != Comparison::AtLeast);
            }
            for slot in balances(&formulas) {
                is_named[slot.index()] = true;
                goods[slot.index()].is_burden = true;
            }
            firings.push(Firing::new(rules, &bound, &formulas, aims.period));
        }

        let mut has_other_holder = vec![false; model.document().assets.len()];
        for slot in rules.declared_slots().map(|slot| rules.slot(slot)) {
            has_other_holder[slot.asset.index()] |= slot.account != model.player();
        }
        for id in rules.declared_slots() {
            let (slot, good) = (rules.slot(id), &mut goods[id.index()]);
            good.is_money = premises.currencies.contains(&slot.asset);
            good.is_set = premises.sets.contains(&slot.asset);
            good.is_prized = aims.prized.contains(&id);
            good.is_burden |= slot.cap.is_some();
            good.is_listed = slot.account == model.player()
                && !good.is_set
                && (is_named[id.index()] || !has_other_holder[slot.asset.index()]);
        }
        let terms = model.terms_of(aims.target).into_iter();
        let target: Vec<_> = terms.map(|(slot, weight)| (slot, weight.to_f64().value())).collect();
        target.iter().for_each(|(slot, _)| goods[slot.index()].is_money = true);
        Self { model, firings, goods, target }
    }

    pub(super) fn good(&self, slot: SlotId) -> Good {
        self.goods[slot.index()]
    }

    pub(super) fn opening(&self, slot: SlotId) -> &Quantity {
        &self.model.rules().slot(slot).opening
    }

    /// The goods among some that are the players' own, and no money.
    pub(super) fn wares<'l>(&'l self, lots: &'l [Lot]) -> impl Iterator<Item = SlotId> {
        let slots = lots.iter().map(|lot| lot.0);
        slots.filter(|&slot| self.model.is_a_players(slot) && !self.good(slot).is_money)
    }

    /// Whether a firing only turns a member into its set.
    pub(super) fn fills_a_set(&self, firing: &Firing) -> bool {
        firing.gives.iter().any(|lot| self.good(lot.0).is_set)
    }
}

impl Firing {
    fn new(rules: &Rules, bound: &BoundRate, formulas: &Formulas, period: Option<RateId>) -> Self {
        let law = &rules.rates()[bound.rate.index()];
        let mut firing = Self {
            rate: bound.rate,
            needs: Vec::new(),
            takes: Vec::new(),
            gives: Vec::new(),
            reads: Vec::new(),
            durations: [&bound.takes, &bound.after].map(float),
            varies: law.has_formulas(),
            is_forced: law.period().is_some() || period == Some(bound.rate),
        };
        let starts = || std::iter::once(0).chain(law.later_draws.iter().copied());
        let draws = starts().zip(starts().skip(1).chain([law.outcomes.len()]));
        let totals: Vec<f64> = draws
            .map(|(from, to)| law.outcomes[from..to].iter().map(|it| float(&it.weight)).sum())
            .collect();

        for effect in bound.effects.iter().filter(|effect| rules.is_declared(effect.slot)) {
            let floors = effect.guards.iter().filter(|it| it.comparison != Comparison::AtMost);
            let least =
                floors.map(|it| it.value.clone()).fold(&effect.consume + &effect.keep, Ord::max);
            firing.needs.extend((!least.is_zero()).then_some((effect.slot, least)));

            let prizes = effect.prizes.iter().map(|prize| {
                float(&prize.amount) * float(&law.outcomes[prize.outcome].weight)
                    / totals[prize.draw]
            });
            let (taken, given) =
                (float(&effect.consume), float(&effect.produce) + prizes.sum::<f64>());
            // With luck a firing may add to a slot that it lowers on average.
            let may_rise = effect.produce > effect.consume || !effect.prizes.is_empty();
            firing.gives.extend(may_rise.then_some((effect.slot, (given - taken).max(0.0))));
            firing.takes.extend((taken > given).then_some((effect.slot, taken - given)));
            let is_tied = taken > 0.0 && given > 0.0;
            let is_read = is_tied || !effect.keep.is_zero() || !effect.guards.is_empty();
            firing.reads.extend(is_read.then_some(effect.slot));
        }
        if firing.varies {
            firing.add_formulas(formulas);
        }
        firing
    }

    fn add_formulas(&mut self, formulas: &Formulas) {
        let mut chosen: Vec<Bounds> = Vec::new();
        let range = |formula: &Formula<Reading>, chosen: &[Bounds]| {
            formula.bounds(&|reading| match reading {
                Reading::Chosen(at) => chosen[*at].clone(),
                _ => Bounds::new(0, None::<Ratio>),
            })
        };
        for [least, most] in &formulas.choose {
            let least = range(least, &chosen).low.unwrap_or_default();
            chosen.push(Bounds::new(least, range(most, &chosen).high));
        }
        for (part, formula) in &formulas.parts {
            let amount = range(formula, &chosen);
            match *part {
                Part::Consume(slot) | Part::Keep(slot) => {
                    self.needs
                        .extend(amount.is_at_least(&Ratio::ONE).then_some((slot, Quantity::ONE)));
                    self.takes.push((slot, 0.0));
                }
                Part::Produce(slot) | Part::Prize(_, slot) | Part::Set(slot) => {
                    self.gives.extend((!amount.is_at_most(&Ratio::ZERO)).then_some((slot, 0.0)));
                }
                Part::When | Part::Weight(_) | Part::Takes | Part::After => {}
            }
        }
        self.reads.extend(balances(formulas));
        self.reads.sort_unstable();
        self.reads.dedup();
        for lots in [&mut self.takes, &mut self.gives] {
            lots.sort_by_key(|lot| lot.0);
            lots.dedup_by_key(|lot| lot.0);
        }
        self.needs.sort_by_key(|need| need.0);
    }

    /// Every slot that it takes or reads.
    pub(super) fn uses(&self) -> impl Iterator<Item = SlotId> {
        self.takes.iter().map(|lot| lot.0).chain(self.reads.iter().copied())
    }
}

/// The slots whose balances some formulas read.
fn balances(formulas: &Formulas) -> impl Iterator<Item = SlotId> {
    formulas.all().flat_map(Formula::variables).filter_map(|reading| match reading {
        Reading::Balance(slot) => Some(*slot),
        _ => None,
    })
}

fn float(amount: &Quantity) -> f64 {
    amount.to_f64().value()
}
