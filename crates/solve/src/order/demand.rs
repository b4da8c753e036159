//! Picks the move that the next sale is waiting for.

use dashu_base::Abs;
use multiagent_kernel::{Integer, SlotId};

use super::{Order, agenda::Agenda, times};

/// How many links of a chain are worked out afresh after each firing. A by-product seldom changes
/// what is wanted further up, and a long chain would take quadratic time.
const RETRACED: usize = 16;

pub(super) struct Demand {
    money: Option<SlotId>,
    /// What each move adds to the money.
    pay: Vec<Integer>,
    /// The moves that add some.
    sales: Vec<usize>,
    /// Which of those can fire.
    pub(super) agenda: Agenda,
    /// For each slot, the moves that lower it and those that raise it.
    changers: Vec<[Vec<usize>; 2]>,
    /// Moves that each wait for the next, with how many firings of them are wanted.
    chain: Vec<(usize, Integer)>,
}

impl Demand {
    pub(super) fn new(order: &Order, money: Option<SlotId>) -> Self {
        let moves = &order.net.moves;
        let pay = moves.iter().map(|step| money.map_or(Integer::ZERO, |slot| step.delta(slot)));
        let pay: Vec<_> = pay.collect();
        let sales: Vec<_> = order.pending().filter(|&at| pay[at] > Integer::ZERO).collect();
        let agenda = Agenda::new(sales.iter().copied(), order.slots.len());
        let mut changers = vec![<[Vec<_>; 2]>::default(); order.slots.len()];
        for at in order.pending() {
            for term in order.terms(at).iter().filter(|term| !term.delta.is_zero()) {
                changers[term.slot.index()][usize::from(term.delta > Integer::ZERO)].push(at);
            }
        }
        Self { money, pay, sales, agenda, changers, chain: Vec::new() }
    }

    /// A sale that can be made now, or else the first thing that the best sale waits for.
    pub(super) fn wanted(&mut self, order: &Order) -> Option<(usize, Integer)> {
        let mut chain = std::mem::take(&mut self.chain);
        let is_pending = |at: usize| !order.left[at].is_zero();
        let one_sale = |at: usize| Integer::from(is_pending(at) && self.pay[at] > Integer::ZERO);
        if let Some((at, _)) = self.agenda.first(0, &order.net.moves, &order.net.opening, one_sale)
        {
            return Some((at, order.admitted(at)));
        }
        chain.truncate(chain.len().saturating_sub(RETRACED));
        if chain.last().is_none_or(|&(at, _)| !is_pending(at)) {
            let sales = self.sales.iter().copied().filter(|&at| is_pending(at));
            let best_sale = sales.max_by_key(|&at| &self.pay[at] * &order.left[at]);
            chain = vec![(best_sale.or_else(|| order.pending().next_back())?, Integer::ONE)];
        }
        loop {
            let (at, units) = chain.last()?;
            let at = *at;
            let units =
                times(order.terms(at), |slot| order.balance(slot), units.min(&order.left[at]));
            if !units.is_zero() {
                self.chain = chain;
                return Some((at, units));
            }
            let (slot, gap) = order.lacks(at, self.money).next()?;
            let is_free = |&at: &usize| is_pending(at) && chain.iter().all(|link| link.0 != at);
            let helpers = &self.changers[slot.index()][usize::from(gap > Integer::ZERO)];
            let helper = helpers.iter().copied().find(is_free)?;
            let enough = (gap.abs() - 1u8) / order.net.moves[helper].delta(slot).abs() + 1u8;
            chain.push((helper, enough));
        }
    }
}
