//! From the best mix for a period to a cycle that the kernel replays: so many periods that end as
//! they began, with no less of anything.
//!
//! The cycle starts with its tools and with stock in hand, and must give all of that back. So its
//! order matters only for what a period brings, and the move that is furthest behind goes first.
//! Each draw has its outcomes in their exact shares.

mod course;

use std::collections::BTreeMap;

use dashu_base::Gcd;
use multiagent_kernel::{Integer, MoveId, Ratio, SlotId, Stop};
use multiagent_solve::lp::common_denominator;

use super::Trials;
use crate::{
    balance::timetable::Timetable,
    effort::Task,
    play::Counts,
    scope::{Scope, ceil_div},
};

/// About the most firings of a cycle that are played one at a time.
const FIRINGS: u32 = 12_000;
/// How often counts are cut to what the other moves supply.
const CUTS: usize = 2_000;

/// The most that a period earns in the cycles that are tried. `most` is the gain of the mix.
pub(crate) fn earnings(
    scope: &Scope,
    table: &Timetable,
    mix: &[(MoveId, Ratio)],
    most: &Ratio,
) -> Result<Option<Ratio>, Stop> {
    let played = mix.iter().filter(|(id, _)| !table.is_given(scope.model, *id));
    let cycle = Cycle { scope, table, mix: played.cloned().collect() };
    let has_timers = scope.model.rules().time().is_some_and(|clock| !clock.timers.is_empty());
    if most.is_zero() && !has_timers {
        // To do nothing is a plan.
        return Ok(Some(Ratio::ZERO));
    }
    let (trials, mut best) = (Trials::new(Task::Loop.trials(), scope.budget), None);
    for periods in cycle.lengths() {
        let earned = cycle.play(&periods, &trials).filter(|earned| earned <= most);
        trials.check()?;
        best = best.max(earned);
        if best.as_ref() == Some(most) {
            break;
        }
    }
    Ok(best)
}

struct Cycle<'a> {
    /// The scope of the averages.
    scope: &'a Scope<'a>,
    table: &'a Timetable,
    /// How much of each of the player's moves a period has.
    mix: Vec<(MoveId, Ratio)>,
}

fn lcm(one: Integer, other: &Integer) -> Integer {
    &one / (&one).gcd(other) * other
}

impl Cycle<'_> {
    /// The periods in which every rate of the clock's comes round.
    fn round(&self) -> Integer {
        let timers = self.scope.model.rules().time().into_iter().flat_map(|clock| &clock.timers);
        self.spanning(timers.map(|timer| timer.period.clone().into()))
    }

    /// The fewest periods that hold each of some times a whole number of times.
    fn spanning(&self, times: impl Iterator<Item = Integer>) -> Integer {
        let Some(period) = &self.table.period.time else { return Integer::ONE };
        let periods = times.filter(|it| !it.is_zero()).map(|time| Ratio::from(time) / period);
        periods.fold(Integer::ONE, |all, it| lcm(all, it.numerator()))
    }

    /// The periods in which every count is whole, and as many as can be played.
    fn lengths(&self) -> Vec<Integer> {
        let (model, round) = (self.scope.model, self.round());
        let delays = self.mix.iter().filter_map(|(id, _)| Some(model.piece(*id)?.after.clone()));
        let harvest = lcm(self.spanning(delays), &round);
        let exact = lcm(common_denominator(self.mix.iter().map(|it| &it.1)), &harvest);

        let slow = self.mix.iter().filter(|(id, _)| !self.is_batched(*id));
        let firings = slow.map(|(id, amount)| amount * self.table.firings(model, *id));
        let firings = firings.fold(Ratio::from(!self.is_given_at_once() as u8), |sum, it| sum + it);
        if firings.is_zero() {
            return vec![exact];
        }
        let most = (Ratio::from(FIRINGS) / firings).floor();
        let fitting = [&exact, &harvest, &round].into_iter().find(|unit| **unit <= most);
        let longest = fitting.map_or(round.clone(), |unit| &most / unit * unit);
        if exact < longest { vec![exact, longest] } else { vec![longest] }
    }

    /// Whether a slot may hold any amount, with no effect on what rates do.
    fn is_deep(&self, slot: SlotId) -> bool {
        let is_minded = |(id, _): &(MoveId, Ratio)| {
            self.scope.net[*id].term(slot).is_some_and(|term| term.most.is_some())
        };
        !self.scope.net.is_loose(slot)
            && self.scope.net.caps[slot.index()].is_none()
            && !self.mix.iter().any(is_minded)
    }

    fn is_good(&self, slot: SlotId) -> bool {
        let rules = self.scope.model.rules();
        slot.index() < rules.slots().len() && rules.is_declared(slot)
    }

    fn is_limit(&self, slot: SlotId) -> bool {
        self.table.supply(slot).is_some()
    }

    /// Whether all firings of a move can be made in one go.
    fn is_batched(&self, id: MoveId) -> bool {
        let mut goods = self.scope.goods(id).filter(|term| self.is_good(term.slot));
        self.scope.model.rules().is_constant(self.scope.net[id].rate)
            && goods.all(|it| {
                self.is_deep(it.slot) && (self.is_given_at_once() || !self.is_limit(it.slot))
            })
    }

    /// Whether what all periods bring can be had at the start, since none of it lapses.
    fn is_given_at_once(&self) -> bool {
        let rules = self.scope.model.rules();
        let mut goods = self.table.supplies.iter().filter(|supply| self.is_good(supply.store));
        rules.time().is_none_or(|clock| clock.is_simple)
            && self.table.period.rate.is_none_or(|rate| {
                rules.is_constant(rate) && rules.rates()[rate.index()].outcomes.is_empty()
            })
            && goods.all(|supply| self.is_deep(supply.store))
    }

    /// Whether work fills no more than half of the time.
    fn has_leisure(&self) -> bool {
        let model = self.scope.model;
        let work = self.mix.iter().filter_map(|(id, amount)| {
            Some(amount * self.scope.batch(*id) * &model.piece(*id)?.takes)
        });
        let work = work.fold(Ratio::ZERO, |sum, it| sum + it);
        self.table.period.time.as_ref().is_some_and(|time| work <= Ratio::from(time / 2u8))
    }

    /// Whole counts of the moves for some periods, cut until no good is used faster than it is made.
    fn counts(&self, periods: &Integer) -> Option<Counts> {
        let (net, target) = (self.scope.net, self.scope.target);
        let mut counts =
            Counts::from_iter(self.mix.iter().map(|(id, it)| (*id, (it * periods).floor())));
        for _ in 0..CUTS {
            let mut sums = BTreeMap::<SlotId, Integer>::new();
            for (&id, count) in &counts {
                for term in self.scope.goods(id) {
                    *sums.entry(term.slot).or_default() += &term.delta * count;
                }
            }
            let is_short = |(slot, sum): &(SlotId, Integer)| {
                *sum < Integer::ZERO && self.is_good(*slot) && !self.is_limit(*slot)
            };
            let Some((slot, sum)) = sums.into_iter().find(is_short) else { return Some(counts) };
            let users = counts
                .iter_mut()
                .filter(|(id, count)| !count.is_zero() && net[**id].delta(slot) < Integer::ZERO);
            // To cut a sale harms no other move.
            let (id, count) = users.max_by_key(|(id, _)| net[**id].delta(target))?;
            *count -= ceil_div(&-sum, &-net[*id].delta(slot)).min(count.clone());
        }
        None
    }

    /// What the start is given: tools, plots, and all of each deep good that the counts take.
    fn needs(&self, counts: &Counts) -> BTreeMap<SlotId, Integer> {
        let mut needs = BTreeMap::<SlotId, Integer>::new();
        for (&id, count) in counts {
            let firings = count * self.table.firings(self.scope.model, id);
            let outcomes = self.table.pacing.net.draw(id).iter().flat_map(|step| &step.terms);
            for term in outcomes.filter(|it| self.is_good(it.slot) && !self.is_limit(it.slot)) {
                let need = needs.entry(term.slot).or_default();
                if term.slot == self.scope.target || self.is_deep(term.slot) {
                    *need += (-&term.delta).max(Integer::ZERO) * &firings;
                }
                if term.delta >= Integer::ZERO {
                    *need = need.clone().max(term.least.clone());
                }
            }
        }
        for supply in self.table.supplies.iter().filter(|it| it.store != it.slot) {
            needs.entry(supply.slot).and_modify(|need| *need = supply.amount.floor());
        }
        let lacking = needs.into_iter().map(|(slot, need)| (slot, need - self.scope.opening(slot)));
        lacking.filter(|(_, lack)| *lack > Integer::ZERO).collect()
    }
}
