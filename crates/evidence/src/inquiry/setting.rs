//! The net that a query is asked in.
//!
//! Every kind of loop is the same question, whether some mix of moves pays and uses nothing up, in
//! a net with a few imagined moves. A *supply* gives a limit for nothing, so a pass may use that up.
//! A *find* gives money or an item, but only before the loop starts.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{Integer, Move, MoveId, Net, RateId, SlotId, Term};

use super::{
    Ask, Goods, Inquiry, Query,
    goods::Limit,
    trade::{Circles, Trade},
};
use crate::{CheckedModel, Shape};

/// How many times its outright price a wage may be worth in trade.
pub const WAGE_FACTOR: u8 = 10;

/// The moves of a model with their own ids, then the supplies, and then the finds. An imagined move
/// has the rate after the model's last.
#[derive(Debug)]
pub struct Setting {
    pub(super) query: Query,
    net: Net,
    repeats: Vec<bool>,
    pub(super) limits: BTreeMap<SlotId, Limit>,
    finds: BTreeMap<SlotId, MoveId>,
    money: BTreeSet<SlotId>,
    sets: BTreeSet<SlotId>,
    /// The circle of the target, whose other goods would get the same setting.
    pub(super) circle: BTreeSet<SlotId>,
    /// Whether it leaves out what a copying loop may use: time, and rationed rays.
    is_narrow: bool,
    rays: Vec<MoveId>,
}

impl Setting {
    pub(super) fn new(
        inquiry: &Inquiry,
        (model, real): (&CheckedModel, &Net),
        query: Query,
    ) -> Self {
        let Inquiry { goods, premises, .. } = inquiry;
        let Query { ask, target } = query;
        // There is room for a find or a supply of each slot, so that the list is not copied again.
        let mut moves = Vec::with_capacity(real.moves.len() + real.opening.len());
        moves.extend_from_slice(&real.moves);
        let mut setting = Self {
            query,
            net: Net {
                moves,
                opening: real.opening.clone(),
                caps: real.caps.clone(),
                loose: real.loose.clone(),
                ..*real
            },
            repeats: vec![false; real.moves.len()],
            limits: BTreeMap::new(),
            finds: BTreeMap::new(),
            money: goods.money.clone(),
            sets: goods.sets.clone(),
            circle: BTreeSet::from([target]),
            is_narrow: false,
            rays: real
                .move_ids()
                .filter(|&id| matches!(model.shape(id), Shape::Ray | Shape::RationedRay))
                .collect(),
        };
        let trades = goods.trades.iter();
        match ask {
            // A good is copied all the same if that takes time, so this is asked as widely of one.
            Ask::Endless if !goods.money.contains(&target) => {
                setting.allow(
                    trades.filter(|trade| goods.is_repeatable(trade) && !trade.is_scheduled),
                );
                setting.free_time(model);
            }
            Ask::Endless => {
                setting.is_narrow = trades.clone().any(|trade| trade.is_timed || trade.is_rationed);
                setting.allow(trades.filter(|trade| {
                    goods.is_repeatable(trade) && !trade.is_rationed && !trade.is_scheduled
                }));
                real.move_ids()
                    .filter(|&id| model.shape(id) == Shape::Pledge)
                    .for_each(|id| setting.repeats[id.index()] = true);
            }
            Ask::Copying => {
                let trades = trades.filter(|trade| !trade.intended && !trade.resets);
                setting.allow_within(goods, &goods.circles, trades);
                setting.free_time(model);
            }
            Ask::Limited | Ask::Refilled | Ask::Filling | Ask::Sliding | Ask::Wage => {
                setting.free_limits(inquiry, (model, real))
            }
        }
        if !premises.closed {
            for slot in model.findable(premises) {
                let find = setting.imagine(model, [(slot, Integer::ONE)], false);
                setting.finds.extend(find.map(|id| (slot, id)));
            }
        }
        setting
    }

    fn free_time(&mut self, model: &CheckedModel) {
        if let Some(clock) = model.rules().time() {
            self.imagine(model, [(clock.time, Integer::ONE)], true);
            self.limits.insert(clock.time, Limit::Stock { renewed: true });
        }
    }

    fn allow<'a>(&mut self, trades: impl Iterator<Item = &'a Trade>) {
        for trade in trades {
            self.repeats[trade.id.index()..][..self.net.draw(trade.id).len()].fill(true);
        }
    }

    /// A loop must spend what it gains, so nothing may feed the target's circle from outside.
    fn allow_within<'a>(
        &mut self,
        goods: &Goods,
        circles: &Circles,
        trades: impl Iterator<Item = &'a Trade>,
    ) {
        let target = self.query.target;
        let open = goods.sets_beside(|_, slot| circles.join(target, slot));
        let is_open = |trade: &Trade| trade.gives.iter().any(|set| open.contains(set));
        self.allow(trades.filter(|trade| !circles.is_fed_by(target, trade) || is_open(trade)));
        self.circle = self.net.slot_ids().filter(|&slot| circles.join(target, slot)).collect();
    }

    fn free_limits(&mut self, inquiry: &Inquiry, whole @ (model, real): (&CheckedModel, &Net)) {
        let (goods, Query { ask, target }) = (&inquiry.goods, self.query);
        let mut limits = goods.limits(whole, model.owner(target), ask);
        let is_a_limit = limits.remove(&target).is_some();
        let wages = if ask == Ask::Wage { inquiry.wages(whole, target) } else { BTreeMap::new() };

        // Each is looked up for every term of every move.
        let mut by_slot = vec![None; real.opening.len()];
        limits.iter().for_each(|(slot, &limit)| by_slot[slot.index()] = Some(limit));
        let limit_of = |slot: &SlotId| by_slot[slot.index()];
        let is_given = |slot: &SlotId| limit_of(slot).is_some() || wages.contains_key(slot);
        let given_sets = goods.sets_of_only(is_given);
        let is_given = |slot: &SlotId| is_given(slot) || given_sets.contains(slot);
        let traded = goods.sets_beside(|trade, slot| !trade.intended && !is_given(&slot));
        let fills_up = |slot: &SlotId| matches!(limit_of(slot), Some(Limit::Tally | Limit::Level));
        let is_income = |trade: &&Trade| {
            let uses_a_limit = trade.takes.iter().any(is_given) || trade.gives.iter().any(fills_up);
            let is_traded = trade.gives.iter().any(|set| traded.contains(set));
            trade.takes.iter().all(is_given) && !is_traded
                || trade.intended && !trade.is_scheduled && uses_a_limit
        };
        let is_held_back = |trade: &&Trade| {
            real[trade.id].terms.iter().any(|term| match limit_of(&term.slot) {
                Some(Limit::Level) => !goods.leads_away(real, term),
                Some(_) => goods.allows_once(real, term),
                None => false,
            })
        };
        let (income, trades): (Vec<_>, Vec<_>) = goods.trades.iter().partition(is_income);
        let trades = trades.into_iter().filter(|it| goods.is_repeatable(it) && !is_held_back(it));
        let trades: Vec<_> = trades.collect();
        let links = trades.iter().map(|trade| (&trade.takes[..], &trade.gives[..]));
        let circles = Circles::new(real.opening.len(), links, |slot| is_given(&slot));
        self.allow_within(goods, &circles, trades.into_iter());
        if is_a_limit || ask == Ask::Wage {
            self.circle = BTreeSet::from([target]);
        } else {
            let kin = goods.limits(whole, model.owner(target), Ask::Refilled);
            let owner = |slot: SlotId| model.owner(slot);
            self.circle.retain(|&slot| owner(slot) == owner(target) && !kin.contains_key(&slot));
            self.circle.insert(target);
        }

        for slot in income.iter().flat_map(|trade| &trade.gives) {
            if let Some(Limit::Stock { renewed }) = limits.get_mut(slot) {
                *renewed = true;
            }
        }
        for (&slot, limit) in &limits {
            let changes: &[i8] = match limit {
                Limit::Stock { .. } => &[1],
                Limit::Tally => &[-1],
                Limit::Level => &[1, -1],
            };
            for &change in changes {
                self.imagine(model, [(slot, change.into())], true);
            }
        }
        for (slot, (count, pay)) in wages {
            self.imagine(model, [(slot, count), (target, -pay * WAGE_FACTOR)], true);
        }
        self.limits = limits;
    }

    /// Adds a move that is of no rate, unless a cap leaves it no room.
    fn imagine<const N: usize>(
        &mut self,
        model: &CheckedModel,
        changes: [(SlotId, Integer); N],
        repeats: bool,
    ) -> Option<MoveId> {
        let term = |(slot, delta): (SlotId, Integer)| {
            let cap = self.net.caps[slot.index()].as_ref().filter(|_| delta > Integer::ZERO);
            let (least, most) = ((-&delta).max(Integer::ZERO), cap.map(|cap| cap - &delta));
            Term { slot, least, most, delta }
        };
        let mut terms = Vec::from(changes.map(term));
        if !terms.iter().all(|term| term.admits(&term.least)) {
            return None;
        }
        terms.sort_by_key(|term| term.slot);
        let rate = RateId::new(model.rules().rates().len());
        self.net.moves.push(Move {
            rate,
            accounts: Vec::new(),
            terms,
            share: None,
            chosen: Vec::new(),
        });
        self.repeats.push(repeats);
        Some(MoveId::new(self.repeats.len() - 1))
    }

    /// The query that it was made for.
    pub fn query(&self) -> Query {
        self.query
    }

    /// The net.
    pub fn net(&self) -> &Net {
        &self.net
    }

    /// Whether a slot holds a player's money.
    pub fn is_money(&self, slot: SlotId) -> bool {
        self.money.contains(&slot)
    }

    /// The moves that stand for no number of firings, so that no levy on each could make up for them.
    pub(super) fn rays(&self) -> &[MoveId] {
        &self.rays
    }

    /// The slots that only stand for their members.
    pub fn sets(&self) -> &BTreeSet<SlotId> {
        &self.sets
    }

    /// Whether a pass may use a move. Any real one may be in a set-up.
    pub fn repeats(&self, id: MoveId) -> bool {
        self.repeats[id.index()]
    }

    /// What may be added to the start, each with the move that adds one.
    pub fn finds(&self) -> &BTreeMap<SlotId, MoveId> {
        &self.finds
    }

    /// What a pass may use up.
    pub fn limits(&self) -> &BTreeMap<SlotId, Limit> {
        &self.limits
    }

    /// Whether a proof in this setting also holds for another query.
    pub fn serves(&self, other: Query) -> bool {
        match self.query.ask {
            Ask::Endless if self.is_narrow => {
                other.ask == Ask::Endless && self.money.contains(&other.target)
            }
            Ask::Endless => matches!(other.ask, Ask::Endless | Ask::Copying),
            ask => ask == other.ask && self.circle.contains(&other.target),
        }
    }

    /// Whether a pass may use some binding of a rate.
    pub(crate) fn repeats_rate(&self, rate: RateId) -> bool {
        let first = self.net.moves.partition_point(|it| it.rate < rate);
        let bindings = self.net.moves[first..].iter().take_while(|it| it.rate == rate);
        bindings.zip(&self.repeats[first..]).any(|(_, repeats)| *repeats)
    }
}
