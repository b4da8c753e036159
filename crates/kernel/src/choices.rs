//! The numbers that an exchange may choose in one state.

use alloc::vec::Vec;

use crate::{
    BoundRate, Bounds, Economy, Formula, Formulas, Part, Quantity, Reading, Region, Stretch,
};

impl Economy {
    /// The choices for a bound rate that are not plainly refused now, in rising order. A rate with
    /// nothing to choose has one, which is empty.
    pub fn choices(&self, bound: &BoundRate) -> impl Iterator<Item = Vec<Quantity>> + use<'_> {
        self.sift_choices(bound).flatten()
    }

    /// The same, with a `None` for each region that is looked at on the way. A wide range may have
    /// any number of those between two choices, so this is for a caller that has to be able to stop.
    pub fn sift_choices(
        &self,
        bound: &BoundRate,
    ) -> impl Iterator<Item = Option<Vec<Quantity>>> + use<'_> {
        let count = self.rules().rates()[bound.rate.index()].choose.len();
        let formulas = if count == 0 { Formulas::default() } else { self.rules().formulas(bound) };
        let mut waiting = Vec::from_iter(self.choice_region(bound, &formulas));
        let bound = (count > 0).then(|| bound.clone());
        core::iter::from_fn(move || {
            let region = waiting.pop()?;
            if bound.as_ref().is_some_and(|bound| self.rules_out(bound, &formulas, &region)) {
                return Some(None);
            }
            let chosen = (0..count).map(|at| (Reading::Chosen(at), &region[&Reading::Chosen(at)]));
            let Some((reading, stretch)) = chosen.clone().find(|(_, it)| !it.is_point()) else {
                return Some(Some(chosen.map(|(_, it)| it.low.clone()).collect()));
            };
            waiting.extend(stretch.halves().into_iter().rev().map(|half| {
                let mut part = region.clone();
                part.insert(reading, half);
                part
            }));
            Some(None)
        })
    }

    /// The balances that some formulas read now, and a stretch that holds each choice, if there is any.
    pub fn choice_region(&self, bound: &BoundRate, formulas: &Formulas) -> Option<Region> {
        let mut region = Region::new();
        for reading in formulas.readings() {
            let stretch = match reading {
                Reading::Chosen(at) => {
                    let [least, most] = formulas.choose[at]
                        .each_ref()
                        .map(|end| end.bounds(&|it| region[it].bounds()));
                    let low =
                        least.low.and_then(|it| it.ceil().try_into().ok()).unwrap_or_default();
                    // The most may be known only once the numbers before it are.
                    let high =
                        most.high.map(|it| Quantity::try_from(it.floor())).transpose().ok()?;
                    if high.as_ref().is_some_and(|high| *high < low) {
                        return None;
                    }
                    Stretch { low, high }
                }
                _ => Stretch::exactly(self.reading(&reading, &[])),
            };
            region.insert(reading, stretch);
        }
        let is_short = |it: &crate::Effect| &it.consume + &it.keep > *self.balance(it.slot);
        (formulas.choose.is_empty() || !bound.effects.iter().any(is_short)).then_some(region)
    }

    /// Whether interval arithmetic shows that every choice in a region is refused now.
    pub fn rules_out(&self, bound: &BoundRate, formulas: &Formulas, region: &Region) -> bool {
        let sum = |parts: &[Part<_>], constant: Quantity| {
            let terms = formulas.parts.iter().filter(|(part, _)| parts.contains(part));
            let bounds = |formula: &Formula<Reading>| formula.bounds(&|it| region[it].bounds());
            terms.fold(Bounds::exactly(constant.into()), |sum, (_, it)| sum.plus(&bounds(it)))
        };
        let has_no_range = |at: usize| {
            region[&Reading::Chosen(at)].high.is_none()
                && (0..at).all(|earlier| region[&Reading::Chosen(earlier)].is_point())
                && formulas.range(at, &|it| region[it].low.clone()).is_err()
        };
        // A range whose end has no value would otherwise be searched for ever.
        let has_no_value = |end: &Formula<Reading>| {
            end.variables().all(|it| region[it].is_point())
                && end.value(&|it| region[it].low.clone()).is_err()
        };
        formulas.rule_out(region)
            || formulas.choose.iter().flatten().any(has_no_value)
            || (0..formulas.choose.len()).any(has_no_range)
            || bound.effects.iter().any(|effect| {
                let (slot, held) = (effect.slot, self.balance(effect.slot));
                let needed =
                    sum(&[Part::Consume(slot), Part::Keep(slot)], &effect.consume + &effect.keep);
                let passes_cap = |cap: &Quantity| {
                    let reached = sum(&[Part::Produce(slot)], &effect.produce + held).low;
                    let room = sum(&[Part::Consume(slot)], &effect.consume + cap).high;
                    reached.zip(room).is_some_and(|(reached, room)| reached > room)
                };
                needed.low.is_some_and(|needed| needed > held.clone().into())
                    || !effect.guards.iter().all(|guard| guard.admits(held))
                    || self.rules().slot(slot).cap.as_ref().is_some_and(passes_cap)
            })
    }
}
