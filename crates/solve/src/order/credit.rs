//! Supposes that an order had started with what it lacks.

use std::collections::BTreeSet;

use dashu_base::Abs;
use multiagent_kernel::{Integer, Net, SlotId, Term};

use super::{Manner, Order, Play, Summary, nearest};
use crate::Interval;

pub(super) struct Credit {
    money: Option<SlotId>,
    /// Which of its choices it takes the first time.
    first_choice: usize,
    /// Between how many moves it could choose then.
    pub(super) choices: usize,
    /// For each slot, the plays so far as one term: the starts within its range that allow them, if any.
    whole: Vec<Option<Term>>,
    /// How much each move lacked, besides money, when credit was last taken.
    debts: Vec<Integer>,
    /// The moves that were then still to fire, by their debts.
    debtors: BTreeSet<(Integer, usize)>,
    /// For each slot but the money, the moves that it may hinder.
    users: Vec<Vec<usize>>,
    /// The slots that may have changed since.
    changed: BTreeSet<SlotId>,
}

impl Credit {
    /// There is none where the manner allows none.
    pub(super) fn new(order: &Order, money: Option<SlotId>, manner: &Manner) -> Option<Self> {
        let first_choice = manner.credit?;
        let unplayed = |(at, &slot)| {
            let Interval { least, most, .. } = (manner.range)(slot);
            Some(Term { slot: SlotId::new(at), least, most, delta: Integer::ZERO })
        };
        let mut users = vec![Vec::new(); order.slots.len()];
        for at in order.pending() {
            let goods = order.terms(at).iter().filter(|term| Some(term.slot) != money);
            let asked = goods.filter(|term| !term.least.is_zero() || term.most.is_some());
            asked.for_each(|term| users[term.slot.index()].push(at));
        }
        Some(Self {
            money,
            first_choice,
            choices: 0,
            whole: order.slots.iter().enumerate().map(unplayed).collect(),
            debts: vec![Integer::ZERO; order.left.len()],
            debtors: order.pending().map(|at| (Integer::ZERO, at)).collect(),
            users,
            changed: order.net.slot_ids().collect(),
        })
    }

    /// Takes note of the next play.
    pub(super) fn book(&mut self, order: &Order, play: &Play) {
        let played = std::slice::from_ref(play);
        for term in Summary::of(&order.net, played).iter().flat_map(Summary::terms) {
            let whole = &mut self.whole[term.slot.index()];
            *whole = whole.as_ref().and_then(|whole| whole.then(term));
            self.changed.insert(term.slot);
        }
        for at in Play::counts(played).into_keys().map(|id| id.index()) {
            if order.left[at].is_zero() {
                self.debtors.remove(&(self.debts[at].clone(), at));
            }
        }
    }

    /// Supposes a start from which one more move can fire, preferring one that lacks least.
    pub(super) fn take(&mut self, order: &mut Order) -> Option<usize> {
        self.reckon(order);
        let can_follow = |term: &Term| {
            self.whole[term.slot.index()].as_ref().is_some_and(|whole| whole.then(term).is_some())
        };
        let by_debt = self.debtors.iter().map(|&(_, at)| at);
        let mut options = by_debt.filter(|&at| order.terms(at).iter().all(can_follow));
        let mut choice = 0;
        if self.choices == 0 {
            choice = self.first_choice;
            self.choices = options.clone().count();
        }
        let at = options.nth(choice)?;
        let Net { opening, moves, .. } = &mut order.net;
        for term in &moves[at].terms {
            opening[term.slot.index()] = nearest(term, &opening[term.slot.index()]).clone();
        }
        Some(at)
    }

    /// Brings the debts up to date.
    fn reckon(&mut self, order: &Order) {
        let changed = std::mem::take(&mut self.changed);
        let users = changed.iter().flat_map(|slot| &self.users[slot.index()]);
        for &at in users.filter(|&&at| !order.left[at].is_zero()) {
            let debt: Integer = order.lacks(at, self.money).map(|(_, gap)| gap.abs()).sum();
            if debt != self.debts[at] {
                self.debtors.remove(&(std::mem::replace(&mut self.debts[at], debt.clone()), at));
                self.debtors.insert((debt, at));
            }
        }
    }
}
