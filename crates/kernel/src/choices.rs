//! The numbers that an exchange may choose in one state.

use alloc::vec::Vec;
use core::borrow::Borrow;

use crate::{
    BoundRate, Bounds, Economy, Formula, Formulas, Part, Quantity, Reading, Region, Stretch,
};

/// Which way a search goes through a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the lowest number up.
    Rising,
    /// From the highest down.
    Falling,
}

/// What a search for choices has looked at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sifted {
    /// A choice that is not plainly refused.
    Choice(Vec<Quantity>),
    /// A region that it has dropped or halved. A wide range may have any number of these between two
    /// choices, so they give the caller a chance to stop.
    Region(Region),
}

impl Economy {
    /// The choices for a bound rate that are not plainly refused now, in rising order. A rate with
    /// nothing to choose has one, which is empty.
    pub fn choices(&self, bound: &BoundRate) -> impl Iterator<Item = Vec<Quantity>> + use<'_> {
        let sifted = self.sift_choices(bound);
        sifted.filter_map(|it| if let Sifted::Choice(chosen) = it { Some(chosen) } else { None })
    }

    /// The same, with the regions that are looked at on the way.
    pub(crate) fn sift_choices(&self, bound: &BoundRate) -> impl Iterator<Item = Sifted> + use<'_> {
        let chooses = !self.rules().rates()[bound.rate.index()].choose.is_empty();
        let search = chooses.then(|| (bound.clone(), self.rules().formulas(bound)));
        let search = search.and_then(|(bound, formulas)| {
            let region = self.choice_region(&bound, &formulas)?;
            Some(self.sift((bound, formulas), region, (0, Direction::Rising)))
        });
        search.into_iter().flatten().chain((!chooses).then(|| Sifted::Choice(Vec::new())))
    }

    /// Halves a region down to its choices, and drops each half that is [ruled out](Self::rules_out).
    /// They come in the order of the number at one position, and then of the others.
    pub fn sift<B: Borrow<BoundRate>, F: Borrow<Formulas>>(
        &self,
        (bound, formulas): (B, F),
        region: Region,
        (first, direction): (usize, Direction),
    ) -> impl Iterator<Item = Sifted> {
        let mut waiting = alloc::vec![region];
        core::iter::from_fn(move || {
            let (region, formulas) = (waiting.pop()?, formulas.borrow());
            if self.rules_out(bound.borrow(), formulas, &region) {
                return Some(Sifted::Region(region));
            }
            let chosen = (0..formulas.choose.len()).map(Reading::Chosen);
            let mut order = [Reading::Chosen(first)].into_iter().chain(chosen.clone());
            let Some(reading) = order.find(|it| !region[it].is_point()) else {
                return Some(Sifted::Choice(chosen.map(|it| region[&it].low.clone()).collect()));
            };
            let mut halves = region[&reading].halves();
            if direction == Direction::Rising {
                halves.reverse();
            }
            waiting.extend(halves.map(|half| {
                let mut part = region.clone();
                part.insert(reading, half);
                part
            }));
            Some(Sifted::Region(region))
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
        // A range whose end has no value would otherwise be searched for ever.
        let has_no_value = |end: &Formula<Reading>| {
            end.variables().all(|it| region[it].is_point())
                && end.value(&|it| region[it].low.clone()).is_err()
        };
        formulas.rule_out(region)
            || formulas.choose.iter().flatten().any(has_no_value)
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
