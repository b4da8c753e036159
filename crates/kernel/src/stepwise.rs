//! Exchanges that depend on the state or move the clock. They are played on a fork, one firing at a
//! time, and all that they do is added up into one receipt.

use alloc::{collections::BTreeMap, vec, vec::Vec};

use dashu_base::BitTest;

use crate::{
    BoundRate, Change, Economy, Effect, Exchange, Integer, InvariantId, Obstacle, Part, Quantity,
    Reading, Receipt, Refusal, SlotId, Undefined, limits, pairs, varying::Value,
};

/// An exchange that is under way.
struct Stepwise {
    economy: Economy,
    changes: BTreeMap<SlotId, Change>,
    minted: BTreeMap<InvariantId, Integer>,
    due: Vec<Receipt>,
}

impl Economy {
    /// What a formula reads here, in an exchange that chooses these numbers.
    pub fn reading(&self, reading: &Reading, chosen: &[Quantity]) -> Quantity {
        match *reading {
            Reading::Balance(slot) => self.balance(slot).clone(),
            Reading::Coming(slot) => self.coming(slot),
            Reading::Chosen(at) => chosen[at].clone(),
        }
    }

    pub(crate) fn assess_stepwise(
        &self,
        bound: &BoundRate,
        exchange: &Exchange,
    ) -> Result<Receipt, Refusal> {
        let law = &self.rules().rates()[bound.rate.index()];
        let expected = if exchange.outcome.is_some() { 0 } else { law.choose.len() };
        if exchange.chosen.len() != expected {
            return Err(Refusal::ChoiceCount { expected, given: exchange.chosen.len() });
        } else if law.period().is_some() {
            return Err(Refusal::Scheduled(bound.rate));
        }
        let units = usize::try_from(&exchange.units).ok().filter(|it| *it <= limits::STEPWISE);
        let mut play = Stepwise::new(self);
        for _ in 0..units.ok_or(Refusal::TooLong)? {
            match exchange.outcome {
                Some(outcome) => play.settle(bound, outcome)?,
                None if law.waits() => play.wait(bound)?,
                None => play.fire(bound, &exchange.chosen)?,
            }
            play.finish_work()?;
        }
        Ok(play.into_receipt(exchange.clone()))
    }

    /// What the formulas came to in the firing whose draw is pending.
    pub(crate) fn pending_values(&self) -> Vec<Value> {
        let odds = self.rules().nature().and_then(|nature| nature.odds);
        odds.map_or(Vec::new(), |slot| pairs::unpack(self.balance(slot)))
    }
}

impl Stepwise {
    fn new(economy: &Economy) -> Self {
        let (changes, minted, due) = Default::default();
        Self { economy: economy.fork(), changes, minted, due }
    }

    fn into_receipt(self, exchange: Exchange) -> Receipt {
        let minted = self.minted.into_iter().filter(|(_, change)| !change.is_zero()).collect();
        Receipt { exchange, changes: self.changes.into_values().collect(), minted, due: self.due }
    }

    fn fire(&mut self, bound: &BoundRate, chosen: &[Quantity]) -> Result<(), Refusal> {
        let rules = self.economy.rules().clone();
        let values =
            rules.formulas(bound).values(bound.rate, &|it| self.economy.reading(it, chosen));
        // A guard is often there to keep a formula from being worked out, and so says more.
        let values = values.map_err(|refusal| {
            let mut obstacles = Vec::new();
            for effect in &bound.effects {
                self.economy.assess_effect(effect, &Quantity::ONE, &mut obstacles);
            }
            obstacles
                .retain(|it| matches!(it, Obstacle::Guard { .. } | Obstacle::Shortfall { .. }));
            if obstacles.is_empty() { refusal } else { Refusal::Blocked(obstacles) }
        })?;
        let firing = rules.fill(bound.clone(), &values)?;
        self.commit(&firing, None)?;
        if let Some(odds) =
            rules.nature().and_then(|it| it.odds).filter(|_| !firing.weights.is_empty())
        {
            self.put_list(odds, &values)?;
        }
        if let Some(busy) = rules.busy_slot(&firing).filter(|_| !firing.takes.is_zero()) {
            self.put(busy, firing.takes);
        }
        Ok(())
    }

    fn settle(&mut self, bound: &BoundRate, outcome: usize) -> Result<(), Refusal> {
        let rules = self.economy.rules().clone();
        let firing = rules.fill(bound.clone(), &self.economy.pending_values())?;
        if firing.weights[outcome].is_zero() {
            return Err(Refusal::NotDrawn);
        }
        self.commit(&firing, Some(outcome))?;
        let nature = rules.nature().filter(|nature| self.economy.balance(nature.pending).is_zero());
        nature.and_then(|nature| nature.odds).map_or(Ok(()), |odds| self.put_list(odds, &[]))
    }

    fn wait(&mut self, bound: &BoundRate) -> Result<(), Refusal> {
        let span = self.economy.next_due().ok_or(Refusal::NothingDue)?;
        self.commit(bound, None)?;
        self.pass(&self.economy.time_left().into_iter().fold(span, Ord::min))
    }

    /// Lets the time pass for which a lone worker is busy, once no draw is pending.
    fn finish_work(&mut self) -> Result<(), Refusal> {
        let rules = self.economy.rules().clone();
        let is_drawing =
            rules.nature().is_some_and(|it| !self.economy.balance(it.pending).is_zero());
        let clock = rules.time().filter(|clock| clock.is_solo && !is_drawing);
        let Some((clock, &(_, busy))) = clock.and_then(|it| Some((it, it.busy.first()?))) else {
            return Ok(());
        };
        let passed = self.changes.get(&clock.time).map_or(Quantity::ZERO, |it| it.produced.clone());
        clock.meter(&(passed + self.economy.balance(busy)))?;
        while !self.economy.balance(busy).is_zero() {
            self.pass(&self.economy.next_due().expect("the worker will be free"))?;
        }
        Ok(())
    }

    /// Makes one constant firing, or one of its outcomes. It is checked as if its goods came at once,
    /// so there is room for them when they do.
    fn commit(&mut self, firing: &BoundRate, outcome: Option<usize>) -> Result<(), Refusal> {
        let rules = self.economy.rules().clone();
        let receipt = self.economy.assess_bound(firing.clone(), &Quantity::ONE, outcome)?;
        let (law, delay) = (&rules.rates()[firing.rate.index()], &firing.takes + &firing.after);
        let is_set = |slot| {
            let mut parts = law.formulas.iter();
            parts.any(|it| matches!(it.0, Part::Set(at) if rules.slot_at(law, &firing.accounts, at) == slot))
        };
        for mut change in receipt.changes {
            let list = rules.slot(change.slot).coming;
            let is_late = !delay.is_zero() && !change.produced.is_zero() && !is_set(change.slot);
            if let Some(list) = list.filter(|_| is_late) {
                let mut coming = self.economy.on_the_way(change.slot);
                let amount = core::mem::take(&mut change.produced);
                change.after -= &amount;
                match coming.binary_search_by_key(&&delay, |[due, _]| due) {
                    Ok(at) => coming[at][1] += amount,
                    Err(at) => coming.insert(at, [delay.clone(), amount]),
                }
                self.put_list(list, &coming)?;
            }
            self.record(change);
        }
        self.mint(receipt.minted);
        Ok(())
    }

    /// Lets some time pass, within which nothing is due. At its end the clock fires its rates, and
    /// then goods arrive.
    fn pass(&mut self, span: &Quantity) -> Result<(), Refusal> {
        let rules = self.economy.rules().clone();
        let clock = rules.time().expect("something is due");
        for &(_, busy) in &clock.busy {
            if !self.economy.balance(busy).is_zero() {
                self.put(busy, self.economy.balance(busy) - span);
            }
        }
        // An end by the clock stops what is due after it, but not what is due just then.
        self.add(clock.time, span - 1u8)?;
        for timer in &clock.timers {
            let left = self.economy.balance(timer.next) - span;
            if left.is_zero() {
                self.strike(&rules.bind(timer.rate, &[])?)?;
            }
            self.put(timer.next, if left.is_zero() { timer.period.clone() } else { left });
        }
        for &(slot, list) in &clock.queues {
            if self.economy.balance(list).is_zero() {
                continue;
            }
            let mut coming = self.economy.on_the_way(slot);
            coming.iter_mut().for_each(|[due, _]| *due -= span);
            let arrived = coming[0][0].is_zero().then(|| coming.remove(0));
            self.put_list(list, &coming)?;
            if let Some([_, amount]) = arrived {
                self.add(slot, amount)?;
            }
        }
        self.add(clock.time, Quantity::ONE)
    }

    /// Fires a rate of the clock's. One that the rules refuse is skipped.
    fn strike(&mut self, bound: &BoundRate) -> Result<(), Refusal> {
        let mut firing = Self::new(&self.economy);
        match firing.fire(bound, &[]) {
            Err(refusal) if refusal.is_operational() => return Err(refusal),
            Err(_) => return Ok(()),
            Ok(()) if self.due.len() == limits::STEPWISE => return Err(Refusal::TooLong),
            Ok(()) => {}
        }
        let receipt = firing.into_receipt(Exchange::once(bound.rate));
        receipt.changes.iter().for_each(|change| self.record(change.clone()));
        self.mint(receipt.minted.clone());
        self.due.push(receipt);
        Ok(())
    }

    fn add(&mut self, slot: SlotId, produce: Quantity) -> Result<(), Refusal> {
        let (effect, mut obstacles) = (Effect { produce, ..Effect::on(slot) }, Vec::new());
        let change = self.economy.assess_effect(&effect, &Quantity::ONE, &mut obstacles);
        change.into_iter().for_each(|change| self.record(change));
        if obstacles.is_empty() { Ok(()) } else { Err(Refusal::Blocked(obstacles)) }
    }

    fn put_list(&mut self, slot: SlotId, list: &[[Quantity; 2]]) -> Result<(), Refusal> {
        let packed = pairs::pack(list);
        if packed.bit_len() > limits::FORMULA_BITS {
            return Err(Refusal::Blocked(vec![Obstacle::Overflow { slot }]));
        }
        self.put(slot, packed);
        Ok(())
    }

    /// Gives a slot that no rate can name a new balance. Its receipt shows only the difference.
    fn put(&mut self, slot: SlotId, after: Quantity) {
        let before = self
            .changes
            .remove(&slot)
            .map_or_else(|| self.economy.balance(slot).clone(), |it| it.before);
        let common = (&before).min(&after);
        let (consumed, produced) = (&before - common, &after - common);
        self.record(Change { slot, consumed, produced, kept: Quantity::ZERO, before, after });
    }

    fn record(&mut self, change: Change) {
        self.economy.balances.set(change.slot, change.after.clone());
        match self.changes.get_mut(&change.slot) {
            None => drop(self.changes.insert(change.slot, change)),
            Some(whole) => {
                whole.consumed += change.consumed;
                whole.produced += change.produced;
                whole.kept = change.kept.max(core::mem::take(&mut whole.kept));
                whole.after = change.after;
            }
        }
    }

    fn mint(&mut self, minted: Vec<(InvariantId, Integer)>) {
        for (invariant, change) in minted {
            *self.minted.entry(invariant).or_default() += change;
        }
    }
}

impl Refusal {
    /// Whether only an operational limit stands in the way, and no rule of the model.
    pub fn is_operational(&self) -> bool {
        match self {
            Self::Blocked(all) => all.iter().all(|it| matches!(it, Obstacle::Overflow { .. })),
            Self::Undefined(_, Undefined::TooLarge) | Self::TooLong => true,
            _ => false,
        }
    }
}
