//! One binding of a rate, with a formula for what it does to each slot.

use std::collections::BTreeSet;

use multiagent_kernel::{
    BoundRate, Bounds, Formula, Formulas, Integer, Operator, Part, Quantity, Rate, Reading, Region,
    Rules, SlotId,
};

use crate::polynomial::{Depth, Expansion};

/// A bound rate, and where it may fire.
#[derive(Clone, Debug)]
pub(crate) struct Sketch<'a> {
    pub(crate) law: &'a Rate,
    pub(crate) bound: BoundRate,
    pub(crate) formulas: Formulas,
    pub(crate) region: Region,
}

impl<'a> Sketch<'a> {
    /// There is none where it cannot fire within some ceilings.
    pub(crate) fn new(
        rules: &'a Rules,
        mut bound: BoundRate,
        ceilings: &[Option<Quantity>],
    ) -> Option<Self> {
        leave_out_the_clock(rules, &mut bound);
        let formulas = rules.formulas(&bound);
        let region =
            rules.region(&bound, &formulas, ceilings).filter(|it| !formulas.rule_out(it))?;
        Some(Self { law: &rules.rates()[bound.rate.index()], bound, formulas, region })
    }

    /// Every binding of every rate but the one that waits.
    pub(crate) fn all(rules: &'a Rules, ceilings: &[Option<Quantity>]) -> Vec<Self> {
        let rates = rules.rate_ids().filter(|rate| !rules.rates()[rate.index()].waits());
        rates
            .flat_map(|rate| rules.bindings(rate))
            .filter_map(|it| Self::new(rules, it, ceilings))
            .collect()
    }

    /// A constant and the formulas of one part, added up.
    pub(crate) fn amount(&self, part: Part<SlotId>, constant: &Quantity) -> Formula<Reading> {
        let formulas = self.formulas.parts.iter().filter(|it| it.0 == part).map(|it| it.1.clone());
        Operator::Add.of(formulas.chain([Formula::number(constant.clone())]))
    }

    /// What a firing must find in a slot.
    pub(crate) fn need(&self, slot: SlotId) -> Formula<Reading> {
        let constant = self.bound.effect(slot).map(|it| &it.consume + &it.keep).unwrap_or_default();
        Operator::Add.of([
            self.amount(Part::Consume(slot), &constant),
            self.amount(Part::Keep(slot), &Quantity::ZERO),
        ])
    }

    /// What a firing adds to a slot, before any outcome.
    pub(crate) fn change(&self, slot: SlotId) -> Formula<Reading> {
        let Some(effect) = self.bound.effect(slot) else { return Formula::number(0) };
        match self.formulas.parts.iter().find(|it| it.0 == Part::Set(slot)) {
            Some((_, value)) => Operator::Subtract.of([value.clone(), balance(slot)]),
            None => Operator::Subtract.of([
                self.amount(Part::Produce(slot), &effect.produce),
                self.amount(Part::Consume(slot), &effect.consume),
            ]),
        }
    }

    /// What an outcome adds to it.
    pub(crate) fn prize(&self, outcome: usize, slot: SlotId) -> Formula<Reading> {
        let constant = self.bound.effect(slot).map(|it| it.prize(outcome).clone());
        self.amount(Part::Prize(outcome, slot), &constant.unwrap_or_default())
    }

    /// The slots that a firing or an outcome may change.
    pub(crate) fn changed(&self) -> BTreeSet<SlotId> {
        let effects = self
            .bound
            .effects
            .iter()
            .filter(|it| it.consume != it.produce || !it.prizes.is_empty());
        let parts = self.formulas.parts.iter().filter(|it| !matches!(it.0, Part::Keep(_)));
        effects.map(|it| it.slot).chain(parts.filter_map(|it| it.0.place().copied())).collect()
    }

    /// The slots whose balances its formulas depend on.
    pub(crate) fn read(&self) -> impl Iterator<Item = SlotId> {
        self.region
            .keys()
            .filter_map(|it| if let Reading::Balance(slot) = it { Some(*slot) } else { None })
    }

    /// An expansion that knows that whoever chooses to give up so much has that much.
    pub(crate) fn expansion<'r>(&self, region: &'r Region, depth: Depth) -> Expansion<'r> {
        let mut expansion = Expansion::new(region, depth);
        for (part, formula) in &self.formulas.parts {
            if let (Part::Consume(slot), Formula::Variable(chosen @ Reading::Chosen(_))) =
                (part, formula)
            {
                expansion.assume_holds(Reading::Balance(*slot), *chosen);
            }
        }
        expansion
    }

    pub(crate) fn bounds(&self, formula: &Formula<Reading>) -> Bounds {
        Expansion::new(&self.region, Depth::Corners).bounds(formula)
    }

    pub(crate) fn sets(&self, slot: SlotId) -> bool {
        self.formulas.parts.iter().any(|it| it.0 == Part::Set(slot))
    }

    fn least(&self, part: Part<SlotId>, constant: &Quantity) -> Integer {
        let low = self.bounds(&self.amount(part, constant)).low;
        low.map_or(Integer::ZERO, |low| low.ceil()).max(constant.clone().into())
    }

    pub(crate) fn least_takes(&self) -> Integer {
        self.least(Part::Takes, &self.bound.takes)
    }

    pub(crate) fn least_after(&self) -> Integer {
        self.least(Part::After, &self.bound.after)
    }

    /// The least that each firing puts on its way to each slot.
    pub(crate) fn surely_sent(&self) -> impl Iterator<Item = (SlotId, Integer)> {
        let sent = self
            .bound
            .effects
            .iter()
            .map(|it| (it.slot, self.least(Part::Produce(it.slot), &it.produce)));
        sent.filter(|(_, amount)| self.law.may_come_after() && !amount.is_zero())
    }
}

pub(crate) fn balance(slot: SlotId) -> Formula<Reading> {
    Formula::Variable(Reading::Balance(slot))
}

/// Drops what a firing asks of the clock's slots and does to them. Its durations stay.
pub(crate) fn leave_out_the_clock(rules: &Rules, firing: &mut BoundRate) {
    if let Some(clock) = rules.time() {
        firing.effects.retain(|effect| !clock.has(effect.slot));
    }
}
