//! The state of a model, which changes by exchanges and in no other way.

use alloc::{sync::Arc, vec::Vec};

use crate::{
    AccountId, AssetId, BoundRate, Change, Condition, Effect, Exchange, Integer, Nature, Obstacle,
    Quantity, Receipt, Refusal, Rules, Slot, SlotId, balances::Balances, budget::largest_with,
    limits,
};

/// A model and its balances.
#[derive(Clone, Debug)]
pub struct Economy {
    rules: Arc<Rules>,
    pub(crate) balances: Balances,
    largest: Arc<Quantity>,
    pub(crate) is_supposing: bool,
}

/// A whole state in canonical form: the slots that hold anything, in order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Snapshot(pub Vec<(SlotId, Quantity)>);

impl Economy {
    /// The opening state.
    pub fn open(rules: Arc<Rules>) -> Self {
        let opening: Vec<_> = rules.slots().iter().map(|slot| slot.opening.clone()).collect();
        Self::holding(rules, &opening)
    }

    /// A saved state, or the first slot that does not exist, comes out of order, passes its cap,
    /// holds more turns than there were, or holds no seed, draw or time that there could be. Only a replay
    /// can show that the state is reachable.
    pub fn resume(rules: Arc<Rules>, snapshot: &Snapshot) -> Result<Self, SlotId> {
        let mut balances = alloc::vec![Quantity::ZERO; rules.slots().len()];
        let mut previous = None;
        for (id, balance) in &snapshot.0 {
            let slot = rules.slots().get(id.index()).ok_or(*id)?;
            let is_clock = rules.clock() == Some(*id);
            let most = if is_clock { Some(&slot.opening) } else { slot.cap.as_ref() };
            if previous.replace(*id) >= Some(*id) || most.is_some_and(|most| balance > most) {
                return Err(*id);
            }
            let is_foreign = |nature: Nature| {
                let is_pending = *id == nature.pending && !balance.is_zero();
                is_pending && rules.ticket_holder(balance).is_none()
                    || nature.stage_of(*id).is_some() && !balance.is_zero()
                    || *id == nature.seed && u128::try_from(balance).is_err()
            };
            if rules.nature().is_some_and(is_foreign) {
                return Err(*id);
            }
            balances[id.index()] = balance.clone();
        }
        let economy = Self::holding(rules, &balances);
        let sum =
            economy.rules.sum().map(|(slot, _)| slot).filter(|it| !economy.balance(*it).is_zero());
        sum.or(economy.misstated_odds()).or(economy.misstated_time()).map_or(Ok(economy), Err)
    }

    fn holding(rules: Arc<Rules>, balances: &[Quantity]) -> Self {
        let largest = Arc::new(largest_with(limits::DEFAULT_DIGITS));
        Self { rules, balances: Balances::new(balances), largest, is_supposing: false }
    }

    /// The same model with a balance for each slot, for a solver that keeps its states in a form of
    /// its own. Unlike [`Self::resume`] it checks nothing, so they must be ones that play can leave.
    #[must_use]
    pub fn imagining(&self, balances: &[Quantity]) -> Self {
        let (rules, largest) = (self.rules.clone(), self.largest.clone());
        Self { rules, balances: Balances::new(balances), largest, ..*self }
    }

    /// Sets the balance past which growth is reported as [`Obstacle::Overflow`].
    #[must_use]
    pub fn with_largest(self, largest: Quantity) -> Self {
        Self { largest: Arc::new(largest), ..self }
    }

    /// The model.
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// What a slot holds.
    pub fn balance(&self, slot: SlotId) -> &Quantity {
        assert!(slot.index() < self.rules.slots().len(), "the slot is of another model");
        self.balances.get(slot)
    }

    /// The same, or for the slot of a [sum](Rules::sum), what the sum comes to. A debt that is on
    /// its way counts already, or to put one off would be a gain.
    pub fn worth(&self, slot: SlotId) -> Integer {
        match self.rules.sum().filter(|(sum, _)| *sum == slot) {
            Some((_, terms)) => {
                let term = |(slot, weight): &(SlotId, Integer)| match *weight < Integer::ZERO {
                    true => weight * (self.coming(*slot) + self.balance(*slot)),
                    false => weight * self.balance(*slot),
                };
                terms.iter().map(term).sum()
            }
            None => self.balance(slot).clone().into(),
        }
    }

    /// How much of an asset an account holds.
    pub fn balance_of(&self, account: AccountId, asset: AssetId) -> Quantity {
        let slot = self.rules.slot_of(account, asset);
        slot.map_or(Quantity::ZERO, |slot| self.balance(slot).clone())
    }

    /// Whether every condition of a goal holds.
    pub fn matches(&self, goal: &[Condition]) -> bool {
        goal.iter().all(|part| part.guard.admits(&self.balance_of(part.account, part.asset)))
    }

    /// An isolated copy, in constant time.
    #[must_use]
    pub fn fork(&self) -> Self {
        self.clone()
    }

    /// The whole state.
    pub fn snapshot(&self) -> Snapshot {
        let held = self.rules.slot_ids().map(|slot| (slot, self.balance(slot).clone()));
        Snapshot(held.filter(|(_, balance)| !balance.is_zero()).collect())
    }

    /// Every exchange of one unit that would be accepted now, in the order of the rate book, and then
    /// of the numbers that it chooses. While a draw is pending, that is its outcome alone.
    pub fn applicable_exchanges(&self) -> impl Iterator<Item = Exchange> {
        self.applicable_among(|bound| self.choices(bound))
    }

    /// The same, of the choices that are offered for each bound rate.
    pub fn applicable_among<Choices: Iterator<Item = Vec<Quantity>>>(
        &self,
        offered: impl Fn(&BoundRate) -> Choices,
    ) -> impl Iterator<Item = Exchange> {
        let outcome = self.pending_outcome();
        let rates = self.rules.rate_ids().take(if outcome.is_some() { 0 } else { usize::MAX });
        let bindings = rates.flat_map(|rate| self.rules.bindings(rate));
        let accepted = bindings.flat_map(move |bound| {
            offered(&bound).filter_map(move |chosen| {
                let exchange = Exchange {
                    accounts: bound.accounts.clone(),
                    chosen,
                    ..Exchange::once(bound.rate)
                };
                self.assess_any(bound.clone(), &exchange).ok().map(|_| exchange)
            })
        });
        accepted.chain(outcome)
    }

    /// The receipt that an exchange would get. Nothing changes.
    pub fn assess(&self, exchange: &Exchange) -> Result<Receipt, Refusal> {
        if exchange.units.is_zero() {
            return Err(Refusal::Empty);
        }
        let bound = self.rules.bind(exchange.rate, &exchange.accounts)?;
        self.ask_nature(exchange)?;
        self.assess_any(bound, exchange)
    }

    #[inline]
    fn assess_any(&self, bound: BoundRate, exchange: &Exchange) -> Result<Receipt, Refusal> {
        if self.rules.is_constant(bound.rate) && exchange.chosen.is_empty() {
            self.assess_bound(bound, &exchange.units, exchange.outcome)
        } else {
            self.assess_stepwise(&bound, exchange)
        }
    }

    /// Commits an exchange whole, or changes nothing.
    pub fn apply(&mut self, exchange: &Exchange) -> Result<Receipt, Refusal> {
        let receipt = self.assess(exchange)?;
        for change in receipt.changes.iter().filter(|change| change.before != change.after) {
            self.balances.set(change.slot, change.after.clone());
        }
        Ok(receipt)
    }

    /// A firing and its outcome change an invariant together, which the outcome's receipt states.
    /// That of a later draw states what its own prize changes.
    pub(crate) fn assess_bound(
        &self,
        bound: BoundRate,
        units: &Quantity,
        outcome: Option<usize>,
    ) -> Result<Receipt, Refusal> {
        let is_certain = self.rules.rates()[bound.rate.index()].outcomes.is_empty();
        let drawing = (!is_certain).then(|| self.rules.with_nature(&bound, outcome));
        let mut obstacles = Vec::new();
        let changes = (drawing.as_ref().unwrap_or(&bound.effects).iter())
            .filter_map(|effect| self.assess_effect(effect, units, &mut obstacles))
            .collect();
        let mut minted = Vec::new();
        if is_certain || outcome.is_some() {
            let changes = self.rules.invariant_changes(&bound, outcome);
            minted.extend(changes.map(|(id, each)| (id, each * units)));
        }
        // A certain rate that changes no invariant can break none.
        if !is_certain || !minted.is_empty() {
            obstacles.extend(
                (self.rules.broken_invariants(&bound).into_iter()).map(|(invariant, each)| {
                    Obstacle::Invariant { invariant, change: each * units }
                }),
            );
        }
        if !obstacles.is_empty() {
            return Err(Refusal::Blocked(obstacles));
        }
        let BoundRate { rate, accounts, .. } = bound;
        Ok(Receipt {
            exchange: Exchange {
                rate,
                accounts,
                units: units.clone(),
                outcome,
                chosen: Vec::new(),
            },
            changes,
            minted,
            due: Vec::new(),
        })
    }

    /// A balance moves in a straight line over the firings, and a guard admits an interval, so a
    /// guard that holds before the first firing and before the last holds before all of them.
    pub(crate) fn assess_effect(
        &self,
        effect: &Effect,
        units: &Quantity,
        obstacles: &mut Vec<Obstacle>,
    ) -> Option<Change> {
        let (slot, before) = (effect.slot, self.balance(effect.slot));
        let (consumed, produced) = (&effect.consume * units, &effect.produce * units);
        let needed = &consumed + &effect.keep;
        if *before < needed {
            obstacles.push(Obstacle::Shortfall { slot, needed, held: before.clone() });
        }
        let gross = before + &produced;
        let after = (gross >= consumed).then(|| &gross - &consumed);
        for guard in &effect.guards {
            // Where the slot runs dry on the way, the last firing is the last that finds a balance.
            let before_last = Quantity::try_from(effect.delta() * (units - 1u8) + before)
                .unwrap_or_else(|_| before % effect.delta().into_parts().1);
            let mut ends = [before, &before_last].into_iter();
            if let Some(found) = ends.find(|balance| !guard.admits(balance)) {
                obstacles.push(Obstacle::Guard {
                    slot,
                    guard: guard.clone(),
                    found: found.clone(),
                });
            }
        }
        let after = after?;
        let with_prize = (!effect.prizes.is_empty()).then(|| effect.top_prize() + &after);
        obstacles.extend(self.excess(slot, with_prize.as_ref().unwrap_or(&after)));
        let (kept, before) = (effect.keep.clone(), before.clone());
        Some(Change { slot, consumed, produced, kept, before, after })
    }

    /// What keeps a slot from coming to hold this much.
    pub(crate) fn excess(&self, slot: SlotId, reached: &Quantity) -> Option<Obstacle> {
        let Slot { cap, coming, .. } = self.rules.slot(slot);
        match cap {
            Some(cap) if coming.is_some() && self.coming(slot) + reached > *cap => {
                Some(Obstacle::Cap { slot, cap: cap.clone(), reached: self.coming(slot) + reached })
            }
            Some(cap) if reached > cap => {
                Some(Obstacle::Cap { slot, cap: cap.clone(), reached: reached.clone() })
            }
            _ if *reached > *self.largest && reached > self.balance(slot) => {
                Some(Obstacle::Overflow { slot })
            }
            _ => None,
        }
    }
}
