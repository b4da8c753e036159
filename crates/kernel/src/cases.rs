//! A rate with formulas as constant firings, each for a range of the balances that it reads.
//!
//! This is for solvers, where the cases are few. The ranges are halved until interval arithmetic
//! shows every formula to be constant on each, and neighbours that come to the same are joined.

use alloc::{collections::BTreeMap, vec, vec::Vec};

use crate::{
    AssetId, BoundRate, Bounds, Comparison, Effect, Formula, Formulas, Guard, Operator, Part,
    Quantity, Ratio, Reading, Rules, SlotId,
};

/// The whole numbers from one end to the other, or with no end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stretch {
    /// The least.
    pub low: Quantity,
    /// The most.
    pub high: Option<Quantity>,
}

/// A stretch for everything that some formulas read.
pub type Region = BTreeMap<Reading, Stretch>;

/// What a rate comes to in one region.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// The numbers that the exchange chooses.
    pub chosen: Vec<Quantity>,
    /// The firing, with guards that keep it to the region.
    pub firing: BoundRate,
}

impl Stretch {
    /// One number.
    pub fn exactly(value: Quantity) -> Self {
        Self { high: Some(value.clone()), low: value }
    }

    /// Whether it is one number.
    pub fn is_point(&self) -> bool {
        self.high.as_ref() == Some(&self.low)
    }

    /// The same, for interval arithmetic.
    pub fn bounds(&self) -> Bounds {
        Bounds::new(self.low.clone(), self.high.clone())
    }

    /// Its lower and its upper part. With no end, the lower part is finite.
    pub fn halves(&self) -> [Self; 2] {
        let middle =
            self.high.as_ref().map_or_else(|| (&self.low << 1) + 63u8, |it| (it + &self.low) >> 1);
        let upper = Self { low: &middle + 1u8, high: self.high.clone() };
        [Self { low: self.low.clone(), high: Some(middle) }, upper]
    }
}

impl Formulas {
    /// The formulas that must each be constant for a firing to be. What is set counts by its change.
    pub fn changes(&self) -> impl Iterator<Item = (Part<SlotId>, Formula<Reading>)> {
        self.parts.iter().map(|(part, formula)| match part {
            Part::Set(slot) => {
                let held = Formula::Variable(Reading::Balance(*slot));
                (*part, Operator::Subtract.of([formula.clone(), held]))
            }
            _ => (*part, formula.clone()),
        })
    }

    /// Whether interval arithmetic shows that the rate fires nowhere in a region.
    pub fn rule_out(&self, region: &Region) -> bool {
        let bounds = |formula: &Formula<Reading>| formula.bounds(&|it| region[it].bounds());
        let is_below =
            |formula, least: Ratio| bounds(formula).high.is_some_and(|high| high < least);
        let is_unchosen = |(at, [least, most]): (usize, &[Formula<Reading>; 2])| {
            let Stretch { low, high } = &region[&Reading::Chosen(at)];
            let is_above = |low: Ratio| high.clone().is_some_and(|high| low > high.into());
            bounds(most).high.is_some_and(|most| most < low.clone().into())
                || bounds(least).low.is_some_and(is_above)
        };
        self.choose.iter().enumerate().any(is_unchosen)
            || self.parts.iter().any(|(part, formula)| match part {
                Part::When => bounds(formula).truth() == Some(false),
                _ => is_below(formula, Ratio::ZERO),
            })
    }
}

impl Rules {
    /// For each slot, a most that it never passes, by its cap or by a glance at the rates. `is_found`
    /// says of a slot whether more may come from outside the model.
    pub fn ceilings(&self, is_found: impl Fn(SlotId) -> bool) -> Vec<Option<Quantity>> {
        let caps: Vec<_> = self.slots().iter().map(|slot| slot.cap.clone()).collect();
        let mut tops: Vec<_> = self.slots().iter().map(|it| Some(it.opening.clone())).collect();
        let mut totals = BTreeMap::<_, Option<Quantity>>::new();
        for slot in self.slots() {
            *totals.entry(slot.asset).or_default().get_or_insert_default() += &slot.opening;
        }
        for slot in self.declared_slots().filter(|slot| is_found(*slot)) {
            tops[slot.index()] = None;
            totals.insert(self.slot(slot).asset, None);
        }
        for bound in self.rate_ids().flat_map(|rate| self.bindings(rate)) {
            let formulas = self.formulas(&bound);
            let region = self.region(&bound, &formulas, &caps).unwrap_or_default();
            for effect in &bound.effects {
                let top = &mut tops[effect.slot.index()];
                let reached = self.highest_after(effect, &formulas, &region);
                *top = top.take().zip(reached).map(|(top, reached)| top.max(reached));
                let asset = self.slot(effect.slot).asset;
                if totals[&asset].is_some() && !self.conserves(&bound, &formulas, asset) {
                    totals.insert(asset, None);
                }
            }
        }
        let ceiling = |(id, top): (SlotId, Option<Quantity>)| {
            let slot = self.slot(id);
            let derived = top.into_iter().chain(totals[&slot.asset].clone());
            derived.filter(|_| self.is_declared(id)).chain(slot.cap.clone()).min()
        };
        self.slot_ids().zip(tops).map(ceiling).collect()
    }

    /// The most that a firing which raises a slot leaves in it.
    fn highest_after(
        &self,
        effect: &Effect,
        formulas: &Formulas,
        region: &Region,
    ) -> Option<Quantity> {
        let highest = |formula: &Formula<Reading>| {
            let high = formula
                .bounds(&|it| region.get(it).map_or(Bounds::default(), Stretch::bounds))
                .high?;
            Some(Quantity::try_from(high.floor()).unwrap_or_default())
        };
        let is_awaited = self.slot(effect.slot).coming.is_some();
        let mut given = &effect.produce + effect.top_prize();
        for (part, formula) in formulas.parts.iter().filter(|it| it.0.place() == Some(&effect.slot))
        {
            match part {
                Part::Set(_) => return highest(formula).filter(|_| !is_awaited),
                Part::Produce(_) | Part::Prize(..) => given += highest(formula)?,
                _ => {}
            }
        }
        if given <= effect.consume {
            return Some(Quantity::ZERO);
        }
        let guards =
            effect.guards.iter().filter(|it| it.comparison != Comparison::AtLeast && !is_awaited);
        Some(guards.map(|guard| &guard.value).min()? + given - &effect.consume)
    }

    /// Whether a firing plainly gives no more of an asset than it takes, over all accounts.
    fn conserves(&self, bound: &BoundRate, formulas: &Formulas, asset: AssetId) -> bool {
        let is_of = |slot: &SlotId| self.slot(*slot).asset == asset;
        let effects = || bound.effects.iter().filter(|effect| is_of(&effect.slot));
        let given: Quantity = effects().map(|it| &it.produce + it.top_prize()).sum();
        let parts = || formulas.parts.iter().filter(|(part, _)| part.place().is_some_and(is_of));
        let mut taken: Vec<_> =
            parts().filter(|it| matches!(it.0, Part::Consume(_))).map(|it| &it.1).collect();
        given <= effects().map(|effect| &effect.consume).sum()
            && parts().all(|(part, formula)| match part {
                Part::Consume(_) | Part::Keep(_) => true,
                Part::Set(_) => false,
                _ => {
                    taken.iter().position(|it| *it == formula).map(|at| taken.remove(at)).is_some()
                }
            })
    }

    /// Where a bound rate may fire, by its constant parts and some ceilings, unless that is nowhere.
    pub fn region(
        &self,
        bound: &BoundRate,
        formulas: &Formulas,
        ceilings: &[Option<Quantity>],
    ) -> Option<Region> {
        let mut region = Region::new();
        for reading in formulas.readings() {
            let stretch = match reading {
                Reading::Coming(slot) => {
                    Stretch { low: Quantity::ZERO, high: ceilings[slot.index()].clone() }
                }
                Reading::Balance(slot) => {
                    let effect = bound.effect(slot).expect("each slot that is read has an effect");
                    let values = |except| {
                        effect
                            .guards
                            .iter()
                            .filter(move |it| it.comparison != except)
                            .map(|it| it.value.clone())
                    };
                    Stretch {
                        low: values(Comparison::AtMost)
                            .fold(&effect.consume + &effect.keep, Ord::max),
                        high: values(Comparison::AtLeast)
                            .chain(ceilings[slot.index()].clone())
                            .min(),
                    }
                }
                Reading::Chosen(at) => {
                    let [least, most] = formulas.choose[at]
                        .each_ref()
                        .map(|end| end.bounds(&|it| region[it].bounds()));
                    let low =
                        least.low.and_then(|low| low.ceil().try_into().ok()).unwrap_or_default();
                    let high =
                        most.high.map(|high| Quantity::try_from(high.floor())).transpose().ok()?;
                    let takes_from = |slot| {
                        formulas.parts.iter().any(|it| it.0 == Part::Consume(slot))
                            || bound.effect(slot).is_some_and(|it| !it.consume.is_zero())
                    };
                    // Nobody chooses to pay more than they can hold, or to get more than fits.
                    let held = formulas.parts.iter().filter_map(|(part, formula)| match part {
                        Part::Produce(slot)
                            if *formula == Formula::Variable(reading) && !takes_from(*slot) =>
                        {
                            self.slot(*slot).cap.clone()
                        }
                        Part::Consume(slot) if *formula == Formula::Variable(reading) => {
                            ceilings[slot.index()].clone()
                        }
                        _ => None,
                    });
                    Stretch { low, high: held.chain(high).min() }
                }
            };
            if stretch.high.as_ref().is_some_and(|high| *high < stretch.low) {
                return None;
            }
            region.insert(reading, stretch);
        }
        Some(region)
    }

    /// Every case of a bound rate while the slots keep to some ceilings. Each region that is looked at
    /// takes one from `effort`, and there is no answer once that is spent.
    pub fn cases(
        &self,
        bound: &BoundRate,
        ceilings: &[Option<Quantity>],
        effort: &mut usize,
    ) -> Option<Vec<Case>> {
        let formulas = self.formulas(bound);
        let Some(whole) = self.region(bound, &formulas, ceilings) else { return Some(Vec::new()) };
        let ends = formulas.choose.iter().flatten().cloned();
        let varying: Vec<_> = formulas.changes().map(|(_, formula)| formula).chain(ends).collect();
        if varies_for_ever(&formulas, &varying, whole.clone()) {
            return None;
        }
        let mut found: Vec<(Region, BoundRate)> = Vec::new();
        let mut waiting = vec![whole.clone()];
        while let Some(region) = waiting.pop() {
            *effort = effort.checked_sub(1)?;
            if formulas.rule_out(&region) {
                continue;
            }
            let Some(reading) = unsettled(&varying, &region) else {
                match self.resolve(bound, &formulas, &|it| region[it].low.clone()) {
                    Ok(firing) => join(&mut found, region, firing),
                    Err(refusal) if refusal.is_operational() => return None,
                    Err(_) => {}
                }
                continue;
            };
            for half in region[&reading].halves().into_iter().rev() {
                // No formula that still varies this far out will settle.
                Some(&half.low).filter(|low| u128::try_from(*low).is_ok())?;
                let mut part = region.clone();
                part.insert(reading, half);
                waiting.push(part);
            }
        }
        Some(found.into_iter().map(|(region, firing)| Case::new(firing, &region, &whole)).collect())
    }
}

/// Whether the last of the regions that a search would come to is too far out, which spares it.
fn varies_for_ever(formulas: &Formulas, varying: &[Formula<Reading>], mut region: Region) -> bool {
    while let Some(reading) = unsettled(varying, &region).filter(|_| !formulas.rule_out(&region)) {
        let [_, upper] = region[&reading].halves();
        if u128::try_from(&upper.low).is_err() {
            return true;
        }
        region.insert(reading, upper);
    }
    false
}

/// What a region must be split by: a chosen number, or else the narrowest that a varying formula reads.
fn unsettled(formulas: &[Formula<Reading>], region: &Region) -> Option<Reading> {
    let is_open = |reading: &&Reading| !region[reading].is_point();
    let varies = |formula: &&Formula<Reading>| {
        let bounds = formula.bounds(&|it| region[it].bounds());
        !bounds.is_defined || bounds.point().is_none()
    };
    let width = |it: &&Reading| {
        (region[it].high.is_none(), region[it].high.as_ref().map(|high| high - &region[it].low))
    };
    let chosen = region.keys().filter(is_open).find(|it| matches!(it, Reading::Chosen(_)));
    chosen
        .or_else(|| {
            formulas
                .iter()
                .filter(varies)
                .flat_map(Formula::variables)
                .filter(is_open)
                .min_by_key(width)
        })
        .copied()
}

/// Adds a case, or widens the last where the two are neighbours that do the same.
fn join(found: &mut Vec<(Region, BoundRate)>, region: Region, firing: BoundRate) {
    if let Some((last, _)) = found.last_mut().filter(|it| it.1 == firing) {
        let mut differing = last.iter_mut().filter(|(reading, it)| region[reading] != **it);
        if let (Some((reading, lower)), None) = (differing.next(), differing.next()) {
            let touches = lower.high.as_ref().is_some_and(|high| high + 1u8 == region[reading].low);
            if touches && !matches!(reading, Reading::Chosen(_)) {
                return lower.high.clone_from(&region[reading].high);
            }
        }
    }
    found.push((region, firing));
}

impl Case {
    /// A firing that is kept to a part of the whole region of its rate.
    pub fn new(mut firing: BoundRate, region: &Region, whole: &Region) -> Self {
        let mut chosen = Vec::new();
        for (reading, Stretch { low, high }) in region {
            match *reading {
                Reading::Chosen(_) => chosen.push(low.clone()),
                Reading::Coming(_) => {}
                Reading::Balance(slot) => {
                    let guards = &mut firing.effect_mut(slot).guards;
                    let guard =
                        |comparison, value: &Quantity| Guard { comparison, value: value.clone() };
                    guards.push(guard(Comparison::AtLeast, low));
                    let is_cut = low > &whole[reading].low && high.as_ref() == Some(low)
                        || *high != whole[reading].high;
                    guards.extend(
                        high.iter().filter(|_| is_cut).map(|it| guard(Comparison::AtMost, it)),
                    );
                }
            }
        }
        Self { chosen, firing }
    }
}
