//! Between the kernel's ids and the reference's names, so that their answers can be compared.

use multiagent_evidence::{CheckedModel, Document};
use multiagent_kernel::{AccountId, Economy, Exchange, Quantity, RateId};

use crate::{Firing, State};

/// The state of an economy, by names. The kernel counts turns only under a cap, so without one
/// the turn is given as 0.
pub fn state_of<'a>(model: &'a CheckedModel, economy: &Economy) -> State<'a> {
    let rules = model.rules();
    let taken = rules.clock().map(|clock| &rules.slot(clock).opening - economy.balance(clock));
    let turn = taken.map_or(0, |taken| taken.try_into().expect("the turn fits the reference"));
    let balances = economy.snapshot().0.into_iter().filter_map(|(slot, balance)| {
        let asset = model.asset_of(slot)?.name.as_str();
        Some(((model.account_name(rules.slot(slot).account), asset), balance.into()))
    });
    State { turn, balances: balances.collect() }
}

/// One firing of an exchange, by names.
pub fn firing_of<'a>(model: &'a CheckedModel, exchange: &Exchange) -> Firing<'a> {
    let accounts = exchange.accounts.iter().map(|&account| model.account_name(account));
    Firing { rate: &model.rate(exchange.rate).name, accounts: accounts.collect() }
}

/// The exchange that makes a firing some number of times.
pub fn exchange_of(
    model: &CheckedModel,
    firing: &Firing<'_>,
    units: impl Into<Quantity>,
) -> Exchange {
    let Document { accounts, rates, .. } = model.document();
    let account = |name: &&str| {
        AccountId::new(accounts.iter().position(|it| it.name == *name).expect("it is declared"))
    };
    Exchange {
        rate: RateId::new(
            rates.iter().position(|it| it.name == firing.rate).expect("it is declared"),
        ),
        accounts: firing.accounts.iter().map(account).collect(),
        units: units.into(),
        outcome: None,
        chosen: Vec::new(),
    }
}
