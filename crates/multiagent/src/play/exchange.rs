//! A proposal to fire a rate.

use std::{
    hash::{Hash, Hasher},
    num::NonZeroUsize,
};

use multiagent_evidence::Pairs;
use multiagent_kernel::{self as kernel, Integer, Quantity};
use serde::{Deserialize, Serialize};

use crate::{Amount, Good, Model, Name, Refusal, name::text};

/// A proposal to fire a rate some number of times in a row.
///
/// It needs all that its units consume at the start, and is valid only if each of the single
/// firings would be. In JSON it is `{"rate": "buy", "units": "3"}`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
#[cfg_attr(test, derive(ts_rs::TS))]
#[cfg_attr(
    test,
    ts(type = "{ rate: string, units: string, roles?: Record<string, string>, outcome?: number }")
)]
pub struct Exchange {
    rate: String,
    units: Amount,
    /// They follow from the rate, so they are only ever shown.
    #[serde(default, skip_serializing_if = "Pairs::is_empty")]
    args: Pairs,
    #[serde(default, skip_serializing_if = "Pairs::is_empty")]
    roles: Pairs,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    outcome: Option<NonZeroUsize>,
}

impl Exchange {
    /// One firing of the rate with this full name.
    pub fn new(rate: impl Name) -> Self {
        let (args, roles) = Default::default();
        Self { rate: text(rate), units: 1.into(), args, roles, outcome: None }
    }

    /// This many firings instead.
    pub fn times(self, units: impl Into<Amount>) -> Self {
        Self { units: units.into(), ..self }
    }

    /// Says which account plays a role of the rate.
    pub fn bind(mut self, role: impl Name, account: impl Name) -> Self {
        let role = text(role);
        self.roles.0.retain(|(bound, _)| *bound != role);
        self.roles.0.push((role, text(account)));
        self
    }

    /// The full name of the rate.
    pub fn rate(&self) -> &str {
        &self.rate
    }

    /// How many firings.
    pub fn units(&self) -> &Amount {
        &self.units
    }

    /// Each parameter of the rate's schema, and its value. Only an exchange that a model has
    /// listed or applied has them.
    pub fn args(&self) -> impl Iterator<Item = (&str, &str)> {
        self.args.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Each role, and the account that plays it.
    pub fn roles(&self) -> impl Iterator<Item = (&str, &str)> {
        self.roles.0.iter().map(|(role, account)| (role.as_str(), account.as_str()))
    }

    /// Where this is no firing but [Nature's answer](crate::Economy::pending_outcome) to one, which
    /// of the rate's outcomes it is, from 1.
    pub fn outcome(&self) -> Option<usize> {
        self.outcome.map(NonZeroUsize::get)
    }

    pub(crate) fn of(model: &Model, exchange: &kernel::Exchange) -> Self {
        let (model, units) = (model.checked(), Amount::of(exchange.units.clone()));
        let rate = model.rate(exchange.rate);
        let accounts = exchange.accounts.iter().map(|&it| model.account_name(it).to_owned());
        let roles = Pairs(rate.roles.iter().map(|role| role.name.clone()).zip(accounts).collect());
        let outcome = exchange.outcome.map(|at| NonZeroUsize::MIN.saturating_add(at));
        Self { rate: rate.name.clone(), units, args: rate.args.clone(), roles, outcome }
    }

    pub(crate) fn lower(&self, model: &Model) -> Result<kernel::Exchange, Refusal> {
        let (model, names) = (model.checked(), model.checked().names());
        let rate = names.rate(&self.rate);
        let rate = rate.map_err(|_| Refusal::UnknownRate { rate: self.rate.clone() })?;
        let roles = &model.rate(rate).roles;
        if let Some((role, _)) = self.roles().find(|it| roles.iter().all(|role| role.name != it.0))
        {
            return Err(Refusal::UnknownRole { role: role.to_owned() });
        }
        let accounts = roles.iter().map(|role| {
            let given = self.roles().find(|it| it.0 == role.name);
            let (_, account) = given.ok_or(Refusal::UnboundRole { role: role.name.clone() })?;
            let allowed = role.accounts.iter().any(|allowed| allowed == account);
            names.account(account).ok().filter(|_| allowed).ok_or_else(|| Refusal::NotInRole {
                role: role.name.clone(),
                account: account.to_owned(),
            })
        });
        let accounts = accounts.collect::<Result<_, _>>()?;
        let units = self.units.quantity().map_err(|_| Refusal::Empty)?;
        Ok(kernel::Exchange { rate, accounts, units, outcome: self.outcome().map(|it| it - 1) })
    }

    /// What it means, whatever the order in which its roles were bound.
    fn key(&self) -> (&str, &Amount, Vec<(&str, &str)>, Option<usize>) {
        let mut roles: Vec<_> = self.roles().collect();
        roles.sort_unstable();
        (&self.rate, &self.units, roles, self.outcome())
    }
}

impl PartialEq for Exchange {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Exchange {}

impl Hash for Exchange {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl Model {
    /// The net change of each balance that an exchange changes, in any state that allows it.
    /// The firing of a draw gives no prize yet, and its outcome gives nothing else.
    pub fn effect(&self, exchange: &Exchange) -> Result<Vec<Good>, Refusal> {
        self.changes(exchange, |effect, exchange| match exchange.outcome {
            Some(outcome) => (effect.prize(outcome) * &exchange.units).into(),
            None => effect.delta() * &exchange.units,
        })
    }

    /// The same for some firings together with their outcomes, on average, to the nearest minor unit.
    pub fn mean_effect(&self, exchange: &Exchange) -> Result<Vec<Good>, Refusal> {
        let law = &self.checked().rules().rates()[exchange.lower(self)?.rate.index()];
        let totals: Vec<_> = law.draws().map(|outcomes| law.weight_of(outcomes)).collect();
        let total: Quantity = totals.iter().product();
        self.changes(exchange, |effect, exchange| {
            let scaled = |prize: &kernel::Prize| {
                &prize.amount * &law.outcomes[prize.outcome].weight * (&total / &totals[prize.draw])
            };
            let prizes: Quantity = effect.prizes.iter().map(scaled).sum();
            effect.delta() * &exchange.units + (prizes * &exchange.units + &total / 2u8) / &total
        })
    }

    fn changes(
        &self,
        exchange: &Exchange,
        change: impl Fn(&kernel::Effect, &kernel::Exchange) -> Integer,
    ) -> Result<Vec<Good>, Refusal> {
        let exchange = exchange.lower(self)?;
        let bound = self.checked().rules().bind(exchange.rate, &exchange.accounts);
        let effects = bound.map_err(|refusal| Refusal::of(self, refusal))?.effects;
        let changes = effects.iter().map(|effect| (effect.slot, change(effect, &exchange)));
        let changes = changes.filter(|(slot, change)| !change.is_zero() && !self.is_clock(*slot));
        Ok(changes.map(|(slot, change)| Good::new(self, slot, change)).collect())
    }
}
