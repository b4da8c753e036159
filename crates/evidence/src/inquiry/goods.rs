//! The part that each good plays in a model: money, item, limit or wage.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{AccountId, Draws, Integer, Net, SlotId, Term};

use super::{
    Ask, Premises,
    trade::{self, Circles, Trade},
};
use crate::CheckedModel;

/// What no player can hold more of than this is a rank or a perk, and no savings.
const SMALL_HOLDING: u16 = 1_000;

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
    /// It has room to fall and to rise, as the stock of a shop that buys and sells has.
    Level,
}

/// What the rates do to one slot.
#[derive(Clone, Debug, Default)]
struct Usage {
    /// Whether an intended rate raises it, and whether another does.
    granted: bool,
    traded: bool,
    /// Whether a rate that is not intended lowers it.
    spent: bool,
    /// The least that any rate takes from it, as a change below zero.
    least_fall: Option<Integer>,
    /// Whether a rate that is not intended adds to it under a most, and whether any rate does.
    counted: bool,
    limited: bool,
    /// Whether a rate that is not intended asks for some of it, and does not add to it.
    read: bool,
    /// Whether some rate gives only this.
    sought: bool,
    /// Whether some rate can add to it at more than one level, as none can to a counter of steps.
    grows: bool,
    /// Whether some rate takes only this, and gives money.
    sold: bool,
}

/// What every query about one model starts from.
#[derive(Debug)]
pub struct Goods {
    /// Every firing.
    pub trades: Vec<Trade>,
    pub(super) players: BTreeSet<AccountId>,
    /// The players' slots for each currency, and any slot that is asked about alone.
    pub money: BTreeSet<SlotId>,
    /// The players' slots for what can be found.
    pub items: BTreeSet<SlotId>,
    pub(super) sets: BTreeSet<SlotId>,
    /// The circles of the rates that are not intended.
    pub(super) circles: Circles,
    /// The same with the clock's rates, where there is no money for interest to show in.
    timed_circles: Option<Circles>,
    /// What money can buy, and what income alone turns into. Only income asks about the first.
    bought: Vec<bool>,
    earned: Vec<bool>,
    usages: Vec<Usage>,
    /// The positions of the trades that take only one good, which is income and no money.
    wage_sales: Vec<usize>,
}

impl Goods {
    /// Works out the part of each good.
    pub fn new(model: &CheckedModel, net: &Net, premises: &Premises) -> Self {
        let (rules, mut trades) = (model.rules(), Trade::all(model, net));
        let players = model.players.clone();
        let held = |assets| model.held(assets);
        let (mut money, items) = (held(&premises.currencies), held(&premises.items));
        let sets = held(&premises.sets);
        money.extend(premises.only);
        money.extend(premises.only.into_iter().flat_map(|it| model.terms_of(it)).map(|it| it.0));

        let mut usages = vec![Usage::default(); net.opening.len()];
        for trade in &trades {
            for term in Draws(net.draw(trade.id)).terms() {
                usages[term.slot.index()].note(&term, trade.intended);
            }
            if let [good] = trade.gives[..] {
                usages[good.index()].sought |= !trade.intended;
            }
        }
        for trade in &mut trades {
            // Midnight takes the count of the day's sales, but nobody pays for a midnight with it.
            let clears = |slot: &SlotId| {
                let (usage, term) = (&usages[slot.index()], net[trade.id].term(*slot));
                let takes_all = term.is_some_and(|it| it.most.as_ref() == Some(&it.least));
                let is_a_count = usage.limited && !usage.spent;
                is_a_count && (trade.gives.is_empty() || takes_all && !usage.sought)
            };
            trade.takes.retain(|slot| !(trade.intended && clears(slot)));
            if let [good] = trade.takes[..] {
                usages[good.index()].sold |= trade.gives.iter().any(|it| money.contains(it));
            }
        }
        // Interest takes nothing, and yet it is earned by savings, as a crop is by its seed.
        let is_savings = |slot: &SlotId, is_scheduled: bool| {
            let is_deep =
                rules.slot(*slot).cap.as_ref().is_none_or(|cap| *cap > SMALL_HOLDING.into());
            let usage = &usages[slot.index()];
            let is_wealth = players.contains(&rules.slot(*slot).account)
                && (money.is_empty() || usage.sold || is_scheduled && usage.traded);
            is_deep && (is_wealth || money.contains(slot))
        };
        for trade in &mut trades {
            let savings: Vec<_> = trade::paid_by(rules, &net[trade.id])
                .into_iter()
                .filter(|it| is_savings(it, trade.is_scheduled))
                .collect();
            if !savings.is_empty() {
                trade.takes = BTreeSet::from_iter(trade.takes.iter().copied().chain(savings))
                    .into_iter()
                    .collect();
            }
        }
        let circles_of = |has_the_clock: bool| {
            let is_link = |it: &&Trade| {
                if it.is_scheduled { has_the_clock } else { !it.intended && !it.resets }
            };
            let links = trades.iter().filter(is_link);
            let links = links.map(|trade| (&trade.takes[..], &trade.gives[..]));
            Circles::new(usages.len(), links, |_| false)
        };
        let circles = circles_of(false);
        let timed_circles = (money.is_empty() && rules.time().is_some()).then(|| circles_of(true));
        let has_income = trades.iter().any(|trade| trade.intended);
        let spent = money.iter().copied().filter(|_| has_income);
        let bought = trade::downstream(&trades, usages.len(), spent, |trade, bought| {
            is_repeatable(trade, bought, &usages)
        });
        let income = trades.iter().filter(|trade| trade.intended || trade.takes.is_empty());
        let income = income.flat_map(|trade| &trade.gives).copied();
        let earned = trade::downstream(&trades, usages.len(), income, |trade, earned| {
            trade.takes.iter().all(|slot| earned[slot.index()] && !money.contains(slot))
        });
        let is_wage = |good: SlotId| usages[good.index()].granted && !money.contains(&good);
        let sells_wage = |at: &usize| matches!(trades[*at].takes[..], [good] if is_wage(good));
        let wage_sales = (0..trades.len()).filter(sells_wage).collect();
        Self {
            trades,
            players,
            money,
            items,
            sets,
            circles,
            timed_circles,
            bought,
            earned,
            usages,
            wage_sales,
        }
    }

    /// Whether a slot could be copied: it turns back into itself, and is no counter of steps.
    pub(super) fn may_be_copied(&self, slot: SlotId) -> bool {
        self.timed_circles.as_ref().unwrap_or(&self.circles).has(slot)
            && self.usages[slot.index()].grows
            && !self.sets.contains(&slot)
    }

    /// Whether a loop may use a trade: it is no income, or else money alone repeats it.
    pub(super) fn is_repeatable(&self, trade: &Trade) -> bool {
        is_repeatable(trade, &self.bought, &self.usages)
    }

    /// The slots that can hold back a loop of one account's, in a kind of query.
    pub(super) fn limits(
        &self,
        (model, net): (&CheckedModel, &Net),
        owner: AccountId,
        ask: Ask,
    ) -> BTreeMap<SlotId, Limit> {
        let rules = model.rules();
        let currencies: BTreeSet<_> = self.money.iter().map(|&it| rules.slot(it).asset).collect();
        let summed =
            |slot| rules.sum().is_some_and(|(_, terms)| terms.iter().any(|it| it.0 == slot));
        let is_currency = |slot| currencies.contains(&rules.slot(slot).asset);
        let limit = |slot: SlotId| {
            let (usage, opening) = (&self.usages[slot.index()], &net.opening[slot.index()]);
            let is_own = rules.slot(slot).account == owner || summed(slot);
            if is_own && (usage.sold || self.money.contains(&slot) || self.items.contains(&slot)) {
                return None;
            } else if !usage.spent {
                return (usage.counted && !usage.read).then_some(Limit::Tally);
            }
            match (!is_own && usage.counted && !is_currency(slot), ask) {
                (true, Ask::Filling) => return Some(Limit::Tally),
                (true, Ask::Sliding) => return Some(Limit::Level),
                _ => {}
            }
            let lasts = usage.granted
                || !is_own && self.earned[slot.index()]
                || net.is_loose(slot) && !opening.is_zero()
                || usage.least_fall.as_ref().is_some_and(|fall| *opening >= fall * -2);
            let is_wanted = ask != Ask::Limited || !is_own || !usage.traded;
            (lasts && is_wanted).then_some(Limit::Stock { renewed: usage.granted })
        };
        let time = rules.time().map(|clock| (clock.time, Limit::Stock { renewed: true }));
        rules.declared_slots().filter_map(|slot| Some((slot, limit(slot)?))).chain(time).collect()
    }

    /// Whether a limit lets a term fire only once in all.
    pub(super) fn allows_once(&self, net: &Net, term: &Term) -> bool {
        let (usage, opening) = (&self.usages[term.slot.index()], &net.opening[term.slot.index()]);
        if net.is_loose(term.slot) {
            false
        } else if term.delta < Integer::ZERO {
            !usage.granted && !usage.traded && opening + &term.delta < term.least
        } else {
            usage.least_fall.is_none()
                && term.most.as_ref().is_some_and(|it| opening + &term.delta > *it)
        }
    }

    /// Whether a term can move a [level](Limit::Level) away from where it opens. The prices on the
    /// way back are better, but a player gets them only after paying for the way out.
    pub(super) fn leads_away(&self, net: &Net, term: &Term) -> bool {
        let (usage, opening) = (&self.usages[term.slot.index()], &net.opening[term.slot.index()]);
        if net.is_loose(term.slot) {
            true
        } else if term.delta >= Integer::ZERO {
            term.most.as_ref().is_none_or(|most| most >= opening)
        } else if usage.granted {
            term.least <= *opening || term.least == -&term.delta
        } else {
            term.least <= *opening && *opening >= &term.delta * -2
        }
    }

    /// The goods that an intended rate gives and that sell outright for a target. Each has the sale
    /// that pays best: how many it takes, and how much it gives.
    pub(super) fn wages(
        &self,
        (model, net): (&CheckedModel, &Net),
        target: SlotId,
    ) -> BTreeMap<SlotId, (Integer, Integer)> {
        let mut wages = BTreeMap::<_, (Integer, Integer)>::new();
        for trade in self.wage_sales.iter().map(|&at| &self.trades[at]) {
            let good = trade.takes[0];
            let is_own = model.owner(good) == model.owner(target);
            if !is_own || !trade.gives.contains(&target) {
                continue;
            }
            let total = |slot| Draws(net.draw(trade.id)).sum(|outcome| outcome.delta(slot));
            let (count, pay) = (-total(good), total(target));
            let is_best = wages.get(&good).is_none_or(|best| &pay * &best.0 > &best.1 * &count);
            if count > Integer::ZERO && pay > Integer::ZERO && is_best {
                wages.insert(good, (count, pay));
            }
        }
        wages
    }
}

/// A rate of the clock's must take something. An intended rate must take no time, and something that
/// money buys. The rest may come of any other rate, since a pass that cannot get it back without
/// income uses it up, and so is no loop.
fn is_repeatable(trade: &Trade, bought: &[bool], usages: &[Usage]) -> bool {
    let is_bought = |slot: &SlotId| bought[slot.index()];
    let is_at_hand = |slot: &SlotId| is_bought(slot) || usages[slot.index()].traded;
    let is_for_sale = || trade.takes.iter().any(is_bought) && trade.takes.iter().all(is_at_hand);
    !trade.intended
        || trade.is_scheduled && !trade.takes.is_empty()
        || !trade.is_timed && is_for_sale()
}

impl Usage {
    fn note(&mut self, term: &Term, intended: bool) {
        if term.delta > Integer::ZERO {
            *(if intended { &mut self.granted } else { &mut self.traded }) = true;
            self.counted |= !intended && term.most.is_some();
            self.limited |= term.most.is_some();
            self.grows |= term.most.as_ref() != Some(&term.least);
        } else if term.delta < Integer::ZERO {
            self.spent |= !intended;
            if self.least_fall.as_ref().is_none_or(|fall| term.delta > *fall) {
                self.least_fall = Some(term.delta.clone());
            }
        }
        self.read |= !intended && !term.least.is_zero() && term.delta <= Integer::ZERO;
    }
}
