//! The net in which one move, the tick, stands for a whole period, and what that period brings.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::{CheckedModel, Flaw, Pacing, Premises, Tie};
use multiagent_kernel::{Integer, Move, MoveId, Net, RateId, Ratio, SlotId};

use crate::means::Means;

/// With more cases than this, a refill would make a small game a large program.
const MANY_CASES: usize = 1_000;

/// What an income is for. With neither part, nothing comes again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Period {
    /// An intended rate that fires once in it.
    pub rate: Option<RateId>,
    /// Its milliseconds. With none, time costs nothing.
    pub time: Option<Integer>,
}

/// Something of which a period brings only so much.
#[derive(Clone, Debug)]
pub(crate) struct Supply {
    /// What a designer calls it: a good, or the clock's time.
    pub(crate) slot: SlotId,
    /// The slot that holds it in the net. For plots, that is the time for which they can be tied up.
    pub(crate) store: SlotId,
    /// Whether it is room under a most, as the rest of a daily quota is.
    pub(crate) is_room: bool,
    /// How much of `slot` a period brings.
    pub(crate) amount: Ratio,
    /// How much of `store` one of those is.
    pub(crate) each: Integer,
}

impl Supply {
    /// How much of its store a move uses up.
    pub(crate) fn used_by(&self, step: &Move) -> Integer {
        if self.is_room { step.delta(self.store) } else { -step.delta(self.store) }
    }
}

pub(crate) struct Timetable {
    pub(crate) period: Period,
    pub(crate) pacing: Pacing,
    pub(crate) means: Option<Means>,
    pub(crate) ties: BTreeMap<SlotId, Tie>,
    /// In the order of their stores.
    pub(crate) supplies: Vec<Supply>,
    /// The slots of those that are tied up, and not used up.
    pub(crate) plots: BTreeSet<SlotId>,
    /// The moves that some mix of others adds up to.
    pub(crate) spare: BTreeSet<MoveId>,
}

impl Timetable {
    pub(super) fn new(
        model: &CheckedModel,
        premises: &Premises,
        target: SlotId,
        period: Period,
        ties: BTreeMap<SlotId, Tie>,
    ) -> Result<Self, Flaw> {
        let pacing = match model.rules().time() {
            Some(_) => Pacing::new(model, premises, &ties)?,
            None => Pacing::timeless(model, premises)?,
        };
        let (supplies, plots, spare) = Default::default();
        let mut table = Self { period, pacing, means: None, ties, supplies, plots, spare };
        table.stretch(model);
        table.outgrow(target);
        table.bind_dues(model, target);
        table.thin_refills(model);
        table.means = Means::of(&table.pacing.net);
        table.supplies = [table.times(model), table.refills(model, target)].concat();
        table.supplies.sort_by_key(|supply| supply.store);
        table
            .plots
            .extend(table.supplies.iter().filter(|it| it.slot != it.store).map(|it| it.slot));
        Ok(table)
    }

    /// The supply that a slot of the net holds, if any.
    pub(crate) fn supply(&self, store: SlotId) -> Option<&Supply> {
        let at = self.supplies.binary_search_by_key(&store, |supply| supply.store).ok()?;
        Some(&self.supplies[at])
    }

    /// The net with each draw as its average.
    pub(crate) fn averaged(&self) -> &Net {
        self.means.as_ref().map_or(&self.pacing.net, |means| &means.net)
    }

    /// Whether a move is the passing of time, or comes with it.
    pub(crate) fn is_given(&self, model: &CheckedModel, id: MoveId) -> bool {
        let rate = self.pacing.net[id].rate;
        let law = model.rules().rates().get(rate.index());
        self.period.rate == Some(rate)
            || law.is_none_or(|law| law.waits() || law.period().is_some())
    }

    /// How many firings a move of the averaged net stands for. A ray is counted by a constant amount
    /// of its rate, and is none if that has no such amount.
    pub(crate) fn firings(&self, model: &CheckedModel, id: MoveId) -> Integer {
        let (batch, step) = (self.means.as_ref().and_then(|it| it.batch(id)), &self.averaged()[id]);
        let firings = model.piece(id).map_or(Integer::ONE, |piece| piece.firings.clone());
        if !firings.is_zero() || self.is_given(model, id) {
            return firings * batch.unwrap_or(&Integer::ONE);
        }
        let effects =
            model.rules().bind(step.rate, &step.accounts).into_iter().flat_map(|it| it.effects);
        let constant = effects.filter(|it| it.prizes.is_empty() && it.delta() < Integer::ZERO);
        let counts = constant.map(|effect| step.delta(effect.slot) / effect.delta());
        counts.max().unwrap_or_default().max(Integer::ZERO)
    }

    /// Makes the tick a period's time, and one leave to fire the period's rate.
    fn stretch(&mut self, model: &CheckedModel) {
        let pacing = &mut self.pacing;
        let (tick, leave) = (pacing.tick.index(), SlotId::new(pacing.net.opening.len()));
        pacing.net.opening.push(Integer::ZERO);
        pacing.net.caps.push(None);
        let moment = std::mem::take(&mut pacing.net.moves[tick].terms);
        match &self.period.time {
            Some(time) => {
                moment.iter().for_each(|it| pacing.net.moves[tick].add(it.slot, &it.delta * time));
            }
            None => pacing.imagine(model, true).terms = moment,
        }
        pacing.net.moves[tick].add(leave, Integer::ONE);
        for (id, step) in pacing.net.move_ids().zip(&mut pacing.net.moves) {
            if Some(step.rate) == self.period.rate && step.draw() == 0 {
                step.add(leave, model.piece(id).map_or(Integer::NEG_ONE, |it| -&it.firings));
            }
        }
    }

    /// A player whose target grows for ever cannot go on with what only the poor may do.
    fn outgrow(&mut self, target: SlotId) {
        let net = &self.pacing.net;
        let is_for_the_poor = |id: &MoveId| {
            net.caps[target.index()].is_none()
                && net[*id].term(target).is_some_and(|term| term.most.is_some())
        };
        for id in Vec::from_iter(net.move_ids().filter(is_for_the_poor)) {
            self.pacing.retire(id);
        }
    }

    /// Such a player can always pay the rent, so the clock never skips it, and its time cannot pile up.
    fn bind_dues(&mut self, model: &CheckedModel, target: SlotId) {
        let summed = BTreeSet::from_iter(model.terms_of(target).into_iter().map(|it| it.0));
        for timer in model.rules().time().iter().flat_map(|clock| &clock.timers) {
            let (net, tick) = (&self.pacing.net, self.pacing.tick);
            let asks_only_money = |id: &MoveId| {
                net[*id].terms.iter().all(|term| {
                    let is_at_hand = [target, timer.next].contains(&term.slot)
                        || summed.contains(&term.slot)
                        || Some(term.slot) == net.clock;
                    term.most.is_none() && (is_at_hand || term.least.is_zero())
                })
            };
            let moves = Vec::from_iter(net.move_ids().filter(|&id| net[id].rate == timer.rate));
            let is_a_due =
                |id: &MoveId| net[*id].delta(target) < Integer::ZERO && asks_only_money(id);
            if !moves.iter().any(is_a_due) || net[tick].term(timer.next).is_none() {
                continue;
            }
            let longest = moves.iter().map(|&id| -net[id].delta(timer.next)).max();
            let most = longest.unwrap_or_default() + &net.opening[timer.next.index()];
            let cap = &most + net[tick].delta(timer.next);
            let net = &mut self.pacing.net;
            net.caps[timer.next.index()] = Some(cap);
            let terms = net.moves[tick.index()].terms.iter_mut();
            terms.filter(|it| it.slot == timer.next).for_each(|it| it.most = Some(most.clone()));
        }
    }

    /// A refill of two goods has a case for each pair of their levels, and the corners of those stand
    /// for all. Its goods are then known only in total.
    fn thin_refills(&mut self, model: &CheckedModel) {
        let net = &self.pacing.net;
        let given =
            net.move_ids().filter(|&id| self.is_given(model, id) && net[id].share.is_none());
        let (given, mut loose) = (Vec::from_iter(given), BTreeSet::from_iter(net.loose.clone()));
        let rates = given.chunk_by(|one, next| net[*one].rate == net[*next].rate);
        for cases in rates.filter(|cases| cases.len() > MANY_CASES) {
            let slots =
                BTreeSet::from_iter(cases.iter().flat_map(|&id| &net[id].terms).map(|it| it.slot));
            let deltas =
                |id: &MoveId| Vec::from_iter(slots.iter().map(|&slot| net[*id].delta(slot)));
            let points = BTreeSet::from_iter(cases.iter().map(deltas));
            let axis = |at: usize| BTreeSet::from_iter(points.iter().map(|point| &point[at]));
            let axes = Vec::from_iter((0..slots.len()).map(axis));
            if axes.iter().try_fold(1, |all: usize, it| all.checked_mul(it.len()))
                != Some(points.len())
            {
                continue;
            }
            let is_corner = |id: &MoveId| {
                let is_end = |(delta, axis): (&Integer, &BTreeSet<&Integer>)| {
                    [axis.first(), axis.last()].contains(&Some(&delta))
                };
                deltas(id).iter().zip(&axes).all(is_end)
            };
            self.spare.extend(cases.iter().filter(|id| !is_corner(id)));
            loose.extend(slots.iter().zip(&axes).filter(|it| it.1.len() > 1).map(|it| *it.0));
        }
        self.pacing.net.loose = loose.into_iter().collect();
    }

    /// The player's own time, and the goods that can be tied up for a time.
    fn times(&self, model: &CheckedModel) -> Vec<Supply> {
        let (rules, net) = (model.rules(), &self.pacing.net);
        let Some((clock, time)) = rules.time().zip(self.period.time.as_ref()) else {
            return Vec::new();
        };
        let own = clock.busy.iter().find(|it| it.0 == Some(model.player()) && !clock.is_solo);
        let work = Supply {
            slot: clock.time,
            store: own.map_or(clock.time, |it| it.1),
            is_room: false,
            amount: time.clone().into(),
            each: Integer::ONE,
        };
        let tied = self.ties.iter().filter_map(|(&own, tie)| {
            let (slot, weight) = tie.held(net).unwrap_or((own, Integer::ONE));
            Some(Supply {
                slot,
                store: rules.slot(own).coming?,
                is_room: false,
                amount: Ratio::from(tie.total.clone()) / &weight,
                each: weight * time,
            })
        });
        [work].into_iter().chain(tied).collect()
    }

    /// What the period's rate and the clock's rates give at the most, or make room for.
    fn refills(&self, model: &CheckedModel, target: SlotId) -> Vec<Supply> {
        let (rules, net) = (model.rules(), self.averaged());
        let mut most = BTreeMap::<(SlotId, bool, RateId), Ratio>::new();
        for id in net.move_ids().filter(|&id| self.is_given(model, id)) {
            let (rate, firings) = (net[id].rate, self.firings(model, id));
            let every = rules.rates().get(rate.index()).and_then(|law| law.period());
            let times = match every.zip(self.period.time.as_ref()) {
                _ if firings.is_zero() => continue,
                Some((every, time)) => Ratio::from(time.clone()) / every,
                None if self.period.rate == Some(rate) => Ratio::ONE,
                None => continue,
            };
            let goods = net[id].terms.iter().filter(|it| it.slot.index() < rules.slots().len());
            for term in goods.filter(|it| rules.is_declared(it.slot) && it.slot != target) {
                let brought = &times * &term.delta / &firings;
                let is_room = brought < Ratio::ZERO;
                let known = most.entry((term.slot, is_room, rate)).or_default();
                *known = known.clone().max(if is_room { -brought } else { brought });
            }
        }
        let mut sums = BTreeMap::<_, Ratio>::new();
        for ((slot, is_room, _), amount) in most.into_iter().filter(|it| !it.1.is_zero()) {
            *sums.entry((slot, is_room)).or_default() += amount;
        }
        // A `set` takes whatever is left before it gives, and that is no room to be used.
        let is_meant =
            |(slot, is_room): (SlotId, bool)| !is_room || !sums.contains_key(&(slot, false));
        let supply = |(&(slot, is_room), amount): (&(SlotId, bool), &Ratio)| {
            let (store, amount, each) = (slot, amount.clone(), Integer::ONE);
            Supply { slot, store, is_room, amount, each }
        };
        sums.iter().filter(|it| is_meant(*it.0)).map(supply).collect()
    }
}
