//! Chance. A rate with outcomes leaves a draw pending, and the next exchange must be its outcome.
//!
//! All that decides an outcome is in the rate book and in Nature's account, so nobody picks one.

use alloc::vec::Vec;

use crate::{AccountId, Dice, Economy, Exchange, Quantity, Rate, RateId, Refusal, Rules, SlotId};

/// The slots of Nature's account, which no rate can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nature {
    /// The seed, of at most 128 bits. No exchange changes it.
    pub seed: SlotId,
    /// How many outcomes there have been.
    pub draws: SlotId,
    /// The firing that waits for its outcome, as a number. It is 0 where there is none.
    pub pending: SlotId,
}

impl Rate {
    /// The outcome that a seed gives at a draw. The rate must have outcomes.
    pub fn draw(&self, seed: u128, draw: u128) -> usize {
        let total = self.outcomes.iter().map(|outcome| &outcome.weight).sum();
        let (roll, mut passed) =
            (Dice::new(seed, Dice::NATURE, draw).below(&total), Quantity::ZERO);
        let drawn = self.outcomes.iter().position(|outcome| {
            passed += &outcome.weight;
            roll < passed
        });
        drawn.expect("the roll is below the total")
    }
}

impl Rules {
    /// The number of a firing: its rate and then its accounts are the digits, lowest first.
    pub(crate) fn ticket(&self, rate: RateId, accounts: &[AccountId]) -> Quantity {
        let cast =
            accounts.iter().rfold(Quantity::ZERO, |high, it| high * self.accounts() + it.index());
        cast * self.rates().len() + rate.index() + 1u8
    }

    /// The firing of a rate with outcomes that has this number.
    pub(crate) fn ticket_holder(&self, ticket: &Quantity) -> Option<(RateId, Vec<AccountId>)> {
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
        let is_firing = rest.is_zero() && self.bind(rate, &accounts).is_ok();
        (is_firing && !law.outcomes.is_empty()).then_some((rate, accounts))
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
        let (rate, accounts) = self.rules().ticket_holder(self.balance(nature.pending))?;
        let [seed, draws] = [nature.seed, nature.draws].map(|slot| self.balance(slot) & u128::MAX);
        let outcome = Some(self.rules().rates()[rate.index()].draw(seed, draws));
        Some(Exchange { rate, accounts, units: Quantity::ONE, outcome })
    }

    /// Whether Nature lets an exchange of a declared rate be the next.
    pub(crate) fn ask_nature(&self, exchange: &Exchange) -> Result<(), Refusal> {
        let Exchange { rate, accounts, units, outcome } = exchange;
        let outcomes = self.rules().rates()[rate.index()].outcomes.len();
        match (self.pending_outcome(), outcome) {
            (Some(_), None) => Err(Refusal::DrawPending),
            _ if outcomes > 0 && !units.is_one() => Err(Refusal::SeveralDraws),
            (None, None) => Ok(()),
            (Some(drawn), Some(_)) if drawn == *exchange => Ok(()),
            (Some(drawn), &Some(outcome))
                if self.is_supposing
                    && outcome < outcomes
                    && (drawn.rate, &drawn.accounts) == (*rate, accounts) =>
            {
                Ok(())
            }
            (_, Some(_)) => Err(Refusal::NotDrawn),
        }
    }
}
