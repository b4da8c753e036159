//! The part that each good plays in a model: money, item, limit or wage.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{AccountId, Integer, Net, SlotId, Term};

use super::{
    Premises,
    trade::{self, Circles, Trade},
};
use crate::Model;

/// How a slot holds a loop back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// It runs out, as time, stock or a purse does.
    Stock {
        /// Whether income fills it again.
        renewed: bool,
    },
    /// It counts up to a most, as the uses of a coupon do.
    Tally,
}

/// What the rates do to one slot.
#[derive(Clone, Debug, Default)]
struct Usage {
    /// Whether an intended rate raises it, and whether another does.
    granted: bool,
    traded: bool,
    /// Whether a rate that is not intended lowers it.
    spent: bool,
    /// The lowest balance from which some rate can take from it twice.
    twice: Option<Integer>,
    /// Whether some rate adds to it under a most, and whether any asks for more than room.
    counted: bool,
    read: bool,
    /// Whether some rate takes only this, and gives money.
    sold: bool,
}

/// What every query about one model starts from.
#[derive(Debug)]
pub(super) struct Goods {
    pub(super) trades: Vec<Trade>,
    pub(super) players: BTreeSet<AccountId>,
    /// The players' slots for each currency, and any slot that is asked about alone.
    pub(super) money: BTreeSet<SlotId>,
    /// The players' slots for what can be found.
    pub(super) items: BTreeSet<SlotId>,
    /// The circles of the rates that are not intended.
    pub(super) circles: Circles,
    bought: Vec<bool>,
    usages: Vec<Usage>,
}

impl Goods {
    pub(super) fn new(model: &Model, net: &Net, premises: &Premises) -> Self {
        let (rules, trades) = (model.rules(), Trade::all(model, net));
        let players = model.players().iter().map(|player| player.account);
        let players: BTreeSet<_> = players.chain([model.player()]).collect();
        let held = |assets: &BTreeSet<_>| -> BTreeSet<_> {
            let pairs = players.iter().flat_map(|&owner| assets.iter().map(move |&it| (owner, it)));
            pairs.filter_map(|(owner, asset)| rules.slot_of(owner, asset)).collect()
        };
        let (mut money, items) = (held(&premises.currencies), held(&premises.items));
        money.extend(premises.only);

        let mut usages = vec![Usage::default(); net.opening.len()];
        for trade in &trades {
            for term in net.draw(trade.id).iter().flat_map(|outcome| &outcome.terms) {
                usages[term.slot.index()].note(term, trade.intended);
            }
            if let [good] = trade.takes[..] {
                usages[good.index()].sold |= trade.gives.iter().any(|it| money.contains(it));
            }
        }
        let links = trades.iter().filter(|trade| !trade.intended && !trade.resets);
        let links = links.map(|trade| (&trade.takes[..], &trade.gives[..]));
        let circles = Circles::new(usages.len(), links, |_| false);
        let bought = trade::bought(&trades, usages.len(), &money);
        Self { trades, players, money, items, circles, bought, usages }
    }

    /// Whether a loop may use a trade: it is no income, or else money alone repeats it.
    pub(super) fn is_repeatable(&self, trade: &Trade) -> bool {
        let is_bought = |slot: &SlotId| self.bought[slot.index()];
        !trade.intended || !trade.takes.is_empty() && trade.takes.iter().all(is_bought)
    }

    /// The slots that can hold back a loop of one account's. Those of its own that trade refills
    /// are left out unless they are asked for, since they may as well be wares that it starts with.
    pub(super) fn limits(
        &self,
        (model, net): (&Model, &Net),
        owner: AccountId,
        refilled: bool,
    ) -> BTreeMap<SlotId, Limit> {
        let rules = model.rules();
        let limit = |slot: SlotId| {
            let (usage, opening) = (&self.usages[slot.index()], &net.opening[slot.index()]);
            let is_own = rules.slot(slot).account == owner;
            if is_own && (self.money.contains(&slot) || self.items.contains(&slot) || usage.sold) {
                return None;
            } else if !usage.spent {
                return (usage.counted && !usage.read).then_some(Limit::Tally);
            }
            let lasts = usage.granted || usage.twice.as_ref().is_some_and(|twice| opening >= twice);
            let is_wanted = refilled || !is_own || !usage.traded;
            (lasts && is_wanted).then_some(Limit::Stock { renewed: usage.granted })
        };
        let declared = net.slot_ids().filter(|&slot| rules.is_declared(slot));
        declared.filter_map(|slot| Some((slot, limit(slot)?))).collect()
    }

    /// Whether a limit lets a term fire only once in all.
    pub(super) fn allows_once(&self, net: &Net, term: &Term) -> bool {
        let (usage, opening) = (&self.usages[term.slot.index()], &net.opening[term.slot.index()]);
        if term.delta < Integer::ZERO {
            !usage.granted && !usage.traded && opening + &term.delta < term.least
        } else {
            usage.twice.is_none()
                && term.most.as_ref().is_some_and(|it| opening + &term.delta > *it)
        }
    }

    /// The goods that an intended rate gives and that sell outright for a target. Each has the sale
    /// that pays best: how many it takes, and how much it gives.
    pub(super) fn wages(
        &self,
        (model, net): (&Model, &Net),
        target: SlotId,
    ) -> BTreeMap<SlotId, (Integer, Integer)> {
        let mut wages = BTreeMap::<_, (Integer, Integer)>::new();
        for trade in self.trades.iter().filter(|trade| trade.gives.contains(&target)) {
            let [good] = trade.takes[..] else { continue };
            let is_own = model.rules().slot(good).account == model.rules().slot(target).account;
            if !is_own || !self.usages[good.index()].granted || self.money.contains(&good) {
                continue;
            }
            let total = |slot| -> Integer {
                net.draw(trade.id).iter().map(|it| it.delta(slot) * it.weight()).sum()
            };
            let (count, pay) = (-total(good), total(target));
            let is_best = wages.get(&good).is_none_or(|best| &pay * &best.0 > &best.1 * &count);
            if count > Integer::ZERO && pay > Integer::ZERO && is_best {
                wages.insert(good, (count, pay));
            }
        }
        wages
    }
}

impl Usage {
    fn note(&mut self, term: &Term, intended: bool) {
        if term.delta > Integer::ZERO {
            *(if intended { &mut self.granted } else { &mut self.traded }) = true;
            self.counted |= !intended && term.most.is_some();
        } else if term.delta < Integer::ZERO {
            self.spent |= !intended;
            self.twice = self.twice.take().into_iter().chain([&term.delta * -2]).min();
        }
        self.read |= !intended && !term.least.is_zero();
    }
}
