//! Chance. A rate with outcomes leaves a draw pending, and the next exchange must be its outcome.
//! That leaves the rate's next draw pending, if it has one.
//!
//! All that decides an outcome is in the rate book and in Nature's account, so nobody picks one.

use alloc::vec::Vec;
use core::ops::Range;

use crate::{
    AccountId, Dice, Economy, Exchange, Quantity, Rate, RateId, Refusal, Rules, SlotId, pairs,
};

/// The slots of Nature's account, which no rate can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nature {
    /// The seed, of at most 128 bits. No exchange changes it.
    pub seed: SlotId,
    /// How many outcomes there have been.
    pub draws: SlotId,
    /// The draw that waits for its outcome, as a number. It is 0 where there is none.
    pub pending: SlotId,
    /// Where a rate with outcomes has formulas, what they came to in the firing that is pending.
    pub odds: Option<SlotId>,
    /// How many [stages](Self::stage_of) follow `pending`.
    pub stages: usize,
}

impl Nature {
    /// Which stage a slot is. There is one for each later draw of each rate, in order. Only a
    /// [net](crate::Net) puts anything there.
    pub fn stage_of(self, slot: SlotId) -> Option<usize> {
        slot.index().checked_sub(self.pending.index() + 1).filter(|stage| *stage < self.stages)
    }
}

impl Rate {
    /// The positions of the outcomes of each draw.
    pub fn draws(&self) -> impl Iterator<Item = Range<usize>> + Clone {
        let count = self.later_draws.len() + usize::from(!self.outcomes.is_empty());
        (0..count).map(|draw| self.outcomes_of(draw))
    }

    pub(crate) fn outcomes_of(&self, draw: usize) -> Range<usize> {
        let start = draw.checked_sub(1).map_or(0, |earlier| self.later_draws[earlier]);
        start..self.later_draws.get(draw).copied().unwrap_or(self.outcomes.len())
    }

    /// The position of the draw that an outcome is of.
    pub fn draw_of(&self, outcome: usize) -> usize {
        self.later_draws.partition_point(|&start| start <= outcome)
    }

    /// The weight of some outcomes together, as it is before any formula.
    pub fn weight_of(&self, outcomes: Range<usize>) -> Quantity {
        self.outcomes[outcomes].iter().map(|outcome| &outcome.weight).sum()
    }

    /// The weight of an outcome, where there may be some that formulas have given.
    pub(crate) fn weight<'a>(&'a self, outcome: usize, resolved: &'a [Quantity]) -> &'a Quantity {
        resolved.get(outcome).unwrap_or(&self.outcomes[outcome].weight)
    }

    /// The outcome that some dice give to a draw.
    fn roll(&self, draw: usize, resolved: &[Quantity], mut dice: Dice) -> usize {
        let mut outcomes = self.outcomes_of(draw);
        let roll = dice.below(&outcomes.clone().map(|it| self.weight(it, resolved)).sum());
        let mut passed = Quantity::ZERO;
        let drawn = outcomes.find(|&outcome| {
            passed += self.weight(outcome, resolved);
            roll < passed
        });
        drawn.expect("the roll is below the total")
    }
}

impl Rules {
    /// The number of a draw of a firing. Its digits, lowest first, are the rate, the accounts, and
    /// the position of the draw.
    pub(crate) fn ticket(&self, rate: RateId, accounts: &[AccountId], draw: usize) -> Quantity {
        let digit = |high: Quantity, account: &AccountId| high * self.accounts() + account.index();
        accounts.iter().rfold(draw.into(), digit) * self.rates().len() + rate.index() + 1u8
    }

    /// The firing and the draw that have this number.
    pub(crate) fn ticket_holder(
        &self,
        ticket: &Quantity,
    ) -> Option<(RateId, Vec<AccountId>, usize)> {
        let mut rest = (!ticket.is_zero()).then(|| ticket - 1u8)?;
        let mut digit = |base: usize| {
            let digit = &rest % base;
            rest /= base;
            digit
        };
        let rate = RateId::new(digit(self.rates().len()));
        let law = &self.rates()[rate.index()];
        let accounts: Vec<_> =
            law.bound_roles().map(|_| AccountId::new(digit(self.accounts()))).collect();
        let draw = usize::try_from(rest).ok().filter(|&draw| draw < law.draws().count())?;
        self.bind(rate, &accounts).is_ok().then_some((rate, accounts, draw))
    }
}

impl Economy {
    /// The opening state, with a seed. [`Self::open`] gives the seed 0.
    pub fn open_with_seed(rules: alloc::sync::Arc<Rules>, seed: u128) -> Self {
        Self::open(rules).with_seed(seed)
    }

    /// The same balances under another seed.
    #[must_use]
    pub fn with_seed(mut self, seed: u128) -> Self {
        if let Some(nature) = self.rules().nature() {
            self.balances.set(nature.seed, seed.into());
        }
        self
    }

    /// Accepts any outcome of a pending draw. What is played then shows what luck could bring.
    #[must_use]
    pub fn supposing(mut self) -> Self {
        self.is_supposing = true;
        self
    }

    /// The outcome that the seed gives to the pending draw, if there is one.
    pub fn pending_outcome(&self) -> Option<Exchange> {
        let nature = self.rules().nature()?;
        let (rate, accounts, draw) = self.rules().ticket_holder(self.balance(nature.pending))?;
        let [seed, draws] = [nature.seed, nature.draws].map(|slot| self.balance(slot) & u128::MAX);
        let dice = Dice::new(seed, Dice::NATURE, draws);
        let law = &self.rules().rates()[rate.index()];
        let resolved =
            if law.has_formulas() { law.weights(&self.pending_values())? } else { Vec::new() };
        Some(Exchange {
            accounts,
            outcome: Some(law.roll(draw, &resolved, dice)),
            ..Exchange::once(rate)
        })
    }

    /// Nature's slot for the odds, if it holds what the pending firing could not have left there.
    pub(crate) fn misstated_odds(&self) -> Option<SlotId> {
        let nature = self.rules().nature()?;
        let (odds, values) = (nature.odds?, self.pending_values());
        let is_sound = match self.rules().ticket_holder(self.balance(nature.pending)) {
            None => values.is_empty(),
            Some((rate, ..)) => {
                let law = &self.rules().rates()[rate.index()];
                values.len() == law.formulas.len() && law.weights(&values).is_some()
            }
        };
        (!is_sound || pairs::pack(&values) != *self.balance(odds)).then_some(odds)
    }

    /// Whether Nature lets an exchange of a declared rate be the next.
    pub(crate) fn ask_nature(&self, exchange: &Exchange) -> Result<(), Refusal> {
        let Exchange { rate, accounts, units, outcome, .. } = exchange;
        let law = &self.rules().rates()[rate.index()];
        let outcomes = law.outcomes.len();
        match (self.pending_outcome(), outcome) {
            (Some(_), None) => Err(Refusal::DrawPending),
            _ if outcomes > 0 && !units.is_one() => Err(Refusal::SeveralDraws),
            (None, None) => Ok(()),
            (Some(drawn), Some(_)) if drawn == *exchange => Ok(()),
            (Some(drawn), &Some(outcome))
                if self.is_supposing
                    && outcome < outcomes
                    && drawn.outcome.map(|drawn| law.draw_of(drawn))
                        == Some(law.draw_of(outcome))
                    && (drawn.rate, &drawn.accounts) == (*rate, accounts) =>
            {
                Ok(())
            }
            (_, Some(_)) => Err(Refusal::NotDrawn),
        }
    }
}
