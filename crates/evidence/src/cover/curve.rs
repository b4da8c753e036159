//! Price curves: rates whose prices follow one stock.
//!
//! A sweep over the levels of the stock finds, for each, the most money that trade can have brought in
//! on the way there from the opening level. If those sums settle, no round trip pays. The best price
//! for each unit that the stock has risen is then a bid, the best for each that it has fallen is an
//! ask, and no play does better than trade at those two.

use std::collections::BTreeSet;

use multiagent_kernel::{
    Formula, Integer, Part, Quantity, Ratio, Reading, Region, Rules, SlotId, Stretch,
};

use super::market::Directions;
use crate::{
    polynomial::{Depth, Expansion},
    sketch::Sketch,
};

/// The most levels on either side of the opening one.
const LEVELS: usize = 1 << 20;
/// The most firings that are worked out, over all levels.
const FIRINGS: usize = 6_000_000;
/// Sums that still rise after so many sweeps up and down are taken not to settle.
const SWEEPS: usize = 12;

/// One binding of a rate, as far as it bears on the money and the stock.
struct Trader<'a> {
    sketch: &'a Sketch<'a>,
    parts: Vec<&'a (Part<SlotId>, Formula<Reading>)>,
    /// What else those formulas read.
    readings: Vec<Reading>,
    /// Each way to give those their values.
    settings: Vec<Vec<Quantity>>,
}

/// Past its first level, trade is known only to do no better than at one price.
struct Tail {
    first: usize,
    price: Integer,
    /// The most that one firing moves the stock there.
    stride: usize,
}

struct Curve<'a> {
    slots: [SlotId; 2],
    ceiling: Option<&'a Quantity>,
    /// The level that positions are counted from.
    base: Quantity,
    opening: usize,
    top: usize,
    tail: Option<Tail>,
}

/// The directions of the money and the stock, if the `traders` are fair, and the `movers`, which are
/// income, only ever undo what trade has done to the price.
pub(super) fn directions(
    rules: &Rules,
    [traders, movers]: [&[&Sketch]; 2],
    slots @ [_, stock]: [SlotId; 2],
    ceilings: &[Option<Quantity>],
) -> Option<Directions> {
    let (held, ceiling) = (&rules.slot(stock).opening, ceilings[stock.index()].as_ref());
    let base = held.clone().max(LEVELS.into()) - LEVELS;
    let opening = usize::try_from(held - &base).ok()?;
    let top = ceiling
        .and_then(|it| usize::try_from(it - &base).ok())
        .filter(|it| *it <= opening + LEVELS);
    let mut traders: Vec<_> =
        traders.iter().map(|it| Trader::new(it, &slots, stock)).collect::<Option<_>>()?;
    let movers: Vec<_> =
        movers.iter().map(|it| Trader::new(it, &[stock], stock)).collect::<Option<_>>()?;
    let mut curve =
        Curve { slots, ceiling, base, opening, top: top.unwrap_or(opening + LEVELS), tail: None };
    if top.is_none() {
        let firsts = (6..=LEVELS.ilog2()).map(|bits| opening + (1 << bits));
        curve.tail = firsts.into_iter().find_map(|first| curve.tail_from(first, &traders, &movers));
        curve.top = curve.tail.as_ref().map_or(curve.top, |tail| tail.first);
    }
    // An unfair curve most often shows it in its smallest and largest trades, which is soon seen.
    if traders.iter().any(|trader| trader.settings.len() > 2) {
        let all: Vec<_> = traders.iter_mut().map(|it| it.keep_the_ends()).collect();
        curve.sums(&traders)?;
        traders.iter_mut().zip(all).for_each(|(trader, all)| trader.settings = all);
    }
    let sums = curve.sums(&traders)?;

    let price = |(at, sum): (usize, &Option<Integer>)| {
        Some(Ratio::from(sum.clone()?) / (Integer::from(at) - opening))
    };
    let ask = sums.iter().enumerate().take(opening).filter_map(price).min();
    let in_tail =
        curve.tail.as_ref().filter(|_| sums[curve.top].is_some()).map(|it| it.price.clone().into());
    let bid = sums.iter().enumerate().skip(opening + 1).filter_map(price).chain(in_tail).max();
    let ends = [ask.map(|ask| [-ask, Ratio::NEG_ONE]), bid.map(|bid| [bid, Ratio::ONE])];
    curve.only_undo(&movers, &sums, &ends)?;
    Some(ends.into_iter().flatten().chain([[Ratio::NEG_ONE, Ratio::ZERO]]).collect())
}

impl<'a> Trader<'a> {
    fn new(sketch: &'a Sketch, slots: &[SlotId], stock: SlotId) -> Option<Self> {
        sketch.law.outcomes.is_empty().then_some(())?;
        let bears = |it: &&(Part<SlotId>, _)| it.0.place().is_some_and(|slot| slots.contains(slot));
        let mut parts: Vec<_> = sketch.formulas.parts.iter().filter(bears).collect();
        let mut read: BTreeSet<_> = parts.iter().flat_map(|it| it.1.variables()).copied().collect();
        parts.iter().all(|it| !matches!(it.0, Part::Set(slot) if slot != stock)).then_some(())?;
        read.insert(Reading::Balance(stock));
        let is_known = |it: &&(Part<SlotId>, Formula<Reading>)| {
            it.0 == Part::When && it.1.variables().all(|it| read.contains(it))
        };
        parts.extend(sketch.formulas.parts.iter().filter(is_known));
        read.remove(&Reading::Balance(stock));
        let mut settings = vec![Vec::new()];
        for Stretch { low, high } in read.iter().map(|reading| &sketch.region[reading]) {
            let count = usize::try_from(high.as_ref()? - low + 1u8).ok()?;
            (count.checked_mul(settings.len())? <= LEVELS).then_some(())?;
            let with = |others: &Vec<Quantity>, step: usize| [&others[..], &[low + step]].concat();
            settings = settings
                .iter()
                .flat_map(|others| (0..count).map(|step| with(others, step)))
                .collect();
        }
        Some(Self { sketch, parts, readings: Vec::from_iter(read), settings })
    }

    /// Keeps the first setting, the middle one and the last, and gives all that there were.
    fn keep_the_ends(&mut self) -> Vec<Vec<Quantity>> {
        let count = self.settings.len();
        let ends = BTreeSet::from([0, count / 2, count - 1])
            .into_iter()
            .map(|at| self.settings[at].clone())
            .collect();
        std::mem::replace(&mut self.settings, ends)
    }

    /// The level that a firing leaves and the money that it brings in, unless it is refused. There is
    /// no answer where only an operational limit stands in its way.
    fn fire(
        &self,
        setting: &[Quantity],
        level: &Quantity,
        [money, stock]: [SlotId; 2],
    ) -> Option<Option<[Integer; 2]>> {
        let read = |reading: &Reading| {
            self.readings.binary_search(reading).map_or(level, |at| &setting[at]).clone()
        };
        let effect = self.sketch.bound.effect(stock)?;
        let (mut next, mut needed) = (effect.delta() + level, &effect.consume + &effect.keep);
        let (mut gain, mut set) =
            (self.sketch.bound.effect(money).map(|it| it.delta()).unwrap_or_default(), None);
        if !effect.guards.iter().all(|guard| guard.admits(level)) {
            return Some(None);
        }
        for (part, formula) in &self.parts {
            let amount = match part {
                Part::When => formula.value(&read).map(|it| u8::from(!it.is_zero()).into()),
                _ => formula.amount(&read),
            };
            match (*part, amount) {
                (_, Err(multiagent_kernel::Undefined::TooLarge)) => return None,
                (_, Err(_)) => return Some(None),
                (Part::When, Ok(holds)) if holds.is_zero() => return Some(None),
                (Part::Consume(slot), Ok(amount)) if slot == money => gain -= amount,
                (Part::Produce(slot), Ok(amount)) if slot == money => gain += amount,
                (Part::Consume(_), Ok(amount)) => {
                    (next, needed) = (next - &amount, needed + amount)
                }
                (Part::Produce(_), Ok(amount)) => next += amount,
                (Part::Keep(slot), Ok(amount)) if slot == stock => needed += amount,
                (Part::Set(_), Ok(amount)) => set = Some(amount.into()),
                _ => {}
            }
        }
        Some((needed <= *level).then(|| [set.unwrap_or(next), gain]))
    }

    /// Where it fires with one setting, from some level up.
    fn region_from(&self, setting: &[Quantity], stock: SlotId, low: Quantity) -> Region {
        let settled = self
            .readings
            .iter()
            .zip(setting)
            .map(|(it, value)| (*it, Stretch::exactly(value.clone())));
        settled.chain([(Reading::Balance(stock), Stretch { low, high: None })]).collect()
    }
}

impl Curve<'_> {
    /// The tail that starts at a position, if every trade there is no better than at one price, and
    /// nothing else raises the stock there or lowers it by a varying amount.
    fn tail_from(&self, first: usize, traders: &[Trader], movers: &[Trader]) -> Option<Tail> {
        let [money, stock] = self.slots;
        let (mut trades, mut stride) = (Vec::new(), 0);
        for (trader, is_mover) in
            traders.iter().map(|it| (it, false)).chain(movers.iter().map(|it| (it, true)))
        {
            let guards = trader.sketch.bound.effect(stock)?.guards.iter();
            let limits =
                guards.filter(|it| it.comparison != multiagent_kernel::Comparison::AtLeast);
            let is_constant_set = |it: &&(Part<SlotId>, Formula<Reading>)| {
                it.0 == Part::Set(stock)
                    && trader.sketch.bounds(&it.1).is_at_most(&(&self.base + first).into())
                    && it.1.variables().next().is_none()
            };
            if limits.into_iter().any(|it| it.value < &self.base + first)
                || is_mover && trader.parts.iter().any(is_constant_set)
            {
                continue;
            }
            // A rate that is refused at the first levels of the tail, and not later, would be missed.
            (trader
                .sketch
                .bound
                .effect(stock)?
                .guards
                .iter()
                .all(|it| it.value <= &self.base + first))
            .then_some(())?;
            for setting in &trader.settings {
                let region = trader.region_from(setting, stock, &self.base + first);
                let expansion = Expansion::new(&region, Depth::Corners);
                let step = expansion.bounds(&trader.sketch.change(stock)).point()?.floor();
                stride = stride.max(
                    usize::try_from(step.clone().into_parts().1).ok().filter(|it| *it <= LEVELS)?,
                );
                if is_mover {
                    (step <= Integer::ZERO).then_some(())?;
                } else {
                    trades.push((step, expansion.bounds(&trader.sketch.change(money)).high?));
                }
            }
        }
        let each = |(step, gain): &(Integer, Ratio)| gain / step;
        let bid = trades.iter().filter(|it| it.0 > Integer::ZERO).map(|it| each(it).ceil()).max();
        let ask = trades.iter().filter(|it| it.0 < Integer::ZERO).map(|it| each(it).floor()).min();
        let price = bid.or(ask).unwrap_or_default();
        trades.iter().all(|(step, gain)| *gain <= (step * &price).into()).then_some(Tail {
            first,
            price,
            stride,
        })
    }

    /// The position of a level, and how far into the tail it is. There is none outside the sweep.
    fn place(&self, level: &Integer) -> Option<(usize, Integer)> {
        let at = level - &self.base;
        let beyond = (&at - self.top).max(Integer::ZERO);
        (beyond.is_zero() || self.tail.is_some())
            .then_some((usize::try_from(at - &beyond).ok()?, beyond))
    }

    /// The positions that a position stands for: itself, and those of the tail that can lead out of it.
    fn levels(&self, at: usize) -> std::ops::RangeInclusive<usize> {
        at..=at + self.tail.as_ref().filter(|tail| tail.first == at).map_or(0, |tail| tail.stride)
    }

    /// What trade in the tail brings in for so many levels.
    fn in_tail(&self, levels: Integer) -> Integer {
        self.tail.as_ref().map_or(Integer::ZERO, |tail| &tail.price * levels)
    }

    /// Each firing from a position: its level, the level that it leads to, and what it brings in.
    fn firings(
        &self,
        traders: &[Trader],
        at: usize,
        mut each: impl FnMut(usize, Integer, Integer) -> Option<()>,
    ) -> Option<()> {
        for from in self.levels(at) {
            let level = &self.base + from;
            for (trader, setting) in
                traders.iter().flat_map(|it| it.settings.iter().map(move |setting| (it, setting)))
            {
                let fired = trader.fire(setting, &level, self.slots)?;
                if let Some([next, gain]) = fired
                    .filter(|[next, _]| self.ceiling.is_none_or(|it| *next <= it.clone().into()))
                {
                    each(from, next, gain)?;
                }
            }
        }
        Some(())
    }

    /// For each position, the most that trade can have brought in on the way there, if it can get there.
    fn sums(&self, traders: &[Trader]) -> Option<Vec<Option<Integer>>> {
        let each_level: usize = traders.iter().map(|trader| trader.settings.len()).sum();
        (each_level <= 8 || (self.levels(self.top).end() + 1).checked_mul(each_level)? <= FIRINGS)
            .then_some(())?;
        let mut edges = Vec::<(u32, Integer)>::new();
        let mut runs = vec![None; self.top + 1];
        let mut waiting = vec![self.opening];
        while let Some(at) = waiting.pop() {
            if runs[at].is_some() {
                continue;
            }
            let first = edges.len();
            self.firings(traders, at, |from, next, gain| {
                let (to, beyond) = self.place(&next)?;
                waiting.extend(runs[to].is_none().then_some(to));
                edges.push((to.try_into().ok()?, gain - self.in_tail(beyond - (from - at))));
                Some(())
            })?;
            runs[at] = Some(first..edges.len());
            (edges.len() <= FIRINGS).then_some(())?;
        }
        let mut sums = vec![None; runs.len()];
        sums[self.opening] = Some(Integer::ZERO);
        for _ in 0..SWEEPS {
            let mut has_risen = false;
            for at in (0..runs.len()).chain((0..runs.len()).rev()) {
                let (Some(sum), Some(run)) = (sums[at].clone(), runs[at].clone()) else { continue };
                for (to, gain) in &edges[run] {
                    let reached = Some(&sum + gain);
                    if reached > sums[*to as usize] {
                        (sums[*to as usize], has_risen) = (reached, true);
                    }
                }
            }
            if !has_risen {
                return Some(sums);
            }
        }
        None
    }

    /// Checks that no mover leaves more to be gained from the curve, at either of its prices. With
    /// no price on one side, nothing may move the stock to the other.
    fn only_undo(
        &self,
        movers: &[Trader],
        sums: &[Option<Integer>],
        [ask, bid]: &[Option<[Ratio; 2]>; 2],
    ) -> Option<()> {
        let each_level: usize = movers.iter().map(|mover| mover.settings.len()).sum();
        (each_level.checked_mul(sums.len())? <= FIRINGS).then_some(())?;
        for (at, sum) in sums.iter().enumerate().filter(|_| !movers.is_empty()) {
            let Some(sum) = sum else { continue };
            self.firings(movers, at, |from, next, _| {
                let (to, beyond) = self.place(&next)?;
                let step = Integer::from(to) + &beyond - from;
                let rise = sums[to].as_ref()? - sum + self.in_tail(beyond - (from - at));
                let keeps = |end: &Option<[Ratio; 2]>, without: bool| match end {
                    Some([money, stock]) => money / stock * &step <= rise.clone().into(),
                    None => without,
                };
                let is_flat = ask.is_some() || bid.is_some() || rise >= Integer::ZERO;
                (keeps(ask, step <= Integer::ZERO) && keeps(bid, step >= Integer::ZERO) && is_flat)
                    .then_some(())
            })?;
        }
        Some(())
    }
}
