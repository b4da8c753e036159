//! What an exchange takes and gives, where that can be told from the rate alone.

use multiagent_kernel::{self as kernel, BoundRate, Formula, Integer, Part, Quantity, Reading};

use crate::{Exchange, Good, Model, Refusal};

impl Model {
    /// The net change of each balance that an exchange changes, in any state that allows it.
    /// The firing of a draw gives no prize yet, and its outcome gives nothing else.
    ///
    /// Goods that come later count, and what the clock does meanwhile does not. An exchange whose
    /// amounts follow the balances is refused with [`Refusal::Varies`]: only its
    /// [receipt](crate::Economy::assess) tells what it does.
    pub fn effect(&self, exchange: &Exchange) -> Result<Vec<Good>, Refusal> {
        let exchange = exchange.lower(self)?;
        let firing = self.firing(&exchange, |part| match (part, exchange.outcome) {
            (Part::Prize(outcome, _), drawn) => drawn == Some(outcome),
            (Part::Consume(_) | Part::Produce(_) | Part::Set(_), None) => true,
            _ => false,
        })?;
        Ok(self.changes(&firing, |effect| match exchange.outcome {
            Some(outcome) => (effect.prize(outcome) * &exchange.units).into(),
            None => effect.delta() * &exchange.units,
        }))
    }

    /// The same for some firings together with their outcomes, on average, to the nearest minor unit.
    pub fn mean_effect(&self, exchange: &Exchange) -> Result<Vec<Good>, Refusal> {
        let exchange = exchange.lower(self)?;
        let firing = self.firing(&exchange, |part| {
            !matches!(part, Part::When | Part::Keep(_) | Part::Takes | Part::After)
        })?;
        let draws = self.checked().rules().rates()[exchange.rate.index()].draws();
        let totals: Vec<Quantity> = draws.map(|draw| firing.weights[draw].iter().sum()).collect();
        let total: Quantity = totals.iter().product();
        Ok(self.changes(&firing, |effect| {
            let scaled = |prize: &kernel::Prize| {
                &prize.amount * &firing.weights[prize.outcome] * (&total / &totals[prize.draw])
            };
            let prizes: Quantity = effect.prizes.iter().map(scaled).sum();
            effect.delta() * &exchange.units + (prizes * &exchange.units + &total / 2u8) / &total
        }))
    }

    /// One firing of an exchange, if the parts that matter read nothing but what it chooses.
    fn firing(
        &self,
        exchange: &kernel::Exchange,
        matters: impl Fn(Part<kernel::SlotId>) -> bool,
    ) -> Result<BoundRate, Refusal> {
        let (rules, named) = (self.checked().rules(), |refusal| Refusal::of(self, refusal));
        let bound = rules.bind(exchange.rate, &exchange.accounts).map_err(named)?;
        let mut formulas = rules.formulas(&bound);
        formulas.choose.clear();
        for (part, formula) in &mut formulas.parts {
            if !matters(*part) {
                let is_factor = matches!(part, Part::When | Part::Weight(_));
                *formula = Formula::number(u8::from(is_factor));
                continue;
            }
            let is_known =
                |it: &Reading| matches!(it, Reading::Chosen(at) if *at < exchange.chosen.len());
            if matches!(part, Part::Set(_)) || !formula.variables().all(is_known) {
                return Err(Refusal::Varies);
            }
        }
        let read = |reading: &Reading| match reading {
            Reading::Chosen(at) => exchange.chosen[*at].clone(),
            _ => Quantity::ZERO,
        };
        rules.resolve(&bound, &formulas, &read).map_err(named)
    }

    fn changes(
        &self,
        firing: &BoundRate,
        change: impl Fn(&kernel::Effect) -> Integer,
    ) -> Vec<Good> {
        let effects =
            firing.effects.iter().filter(|it| self.checked().rules().is_declared(it.slot));
        let changes = effects.map(|effect| (effect.slot, change(effect)));
        let changes = changes.filter(|(_, change)| !change.is_zero());
        changes.map(|(slot, change)| Good::new(self, slot, change)).collect()
    }
}
