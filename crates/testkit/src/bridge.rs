//! Between the kernel's ids and the reference's names, so that their answers can be compared.

use multiagent_evidence::{CheckedModel, Document};
use multiagent_kernel::{AccountId, Economy, Exchange, Integer, Quantity, RateId, SlotId, Step};

use crate::{Calendar, Firing, Slot, State};

/// The state of an economy, by names. The kernel counts turns only under a cap, so without one
/// the turn is given as 0.
pub fn state_of<'a>(model: &'a CheckedModel, economy: &Economy) -> State<'a> {
    let rules = model.rules();
    let taken = rules.clock().map(|clock| &rules.slot(clock).opening - economy.balance(clock));
    let turn = taken.map_or(0, |taken| taken.try_into().expect("the turn fits the reference"));
    let held = economy.snapshot().0.into_iter();
    let balances = held.filter_map(|(slot, balance)| Some((named(model, slot)?, balance.into())));
    State { turn, balances: balances.collect(), calendar: calendar_of(model, economy) }
}

fn named(model: &CheckedModel, slot: SlotId) -> Option<Slot<'_>> {
    let asset = model.asset_of(slot)?.name.as_str();
    Some((model.account_name(model.rules().slot(slot).account), asset))
}

fn calendar_of<'a>(model: &'a CheckedModel, economy: &Economy) -> Calendar<'a> {
    let Some(clock) = model.rules().time() else { return Calendar::default() };
    let now = Integer::from(economy.balance(clock.time).clone());
    let mut calendar = Calendar { now: now.clone(), ..Calendar::default() };
    for &(worker, slot) in clock.busy.iter().filter(|it| !economy.balance(it.1).is_zero()) {
        calendar.busy.insert(worker.map(|it| model.account_name(it)), &now + economy.balance(slot));
    }
    for &(slot, _) in &clock.queues {
        let name = named(model, slot).expect("goods go to a declared slot");
        for [due, amount] in economy.on_the_way(slot) {
            calendar.coming.insert((&now + due, name), amount.into());
        }
    }
    calendar
}

/// One firing of an exchange, by names. It has no outcomes yet.
pub fn firing_of<'a>(model: &'a CheckedModel, exchange: &Exchange) -> Firing<'a> {
    Firing {
        accounts: exchange.accounts.iter().map(|&account| model.account_name(account)).collect(),
        chosen: exchange.chosen.iter().cloned().map(Integer::from).collect(),
        ..Firing::of(&model.rate(exchange.rate).name)
    }
}

/// The exchange of one firing, and then that of each of its outcomes.
pub fn steps_of(model: &CheckedModel, firing: &Firing<'_>) -> Vec<Step> {
    let once = exchange_of(model, firing, 1u8);
    let outcome = |&at: &usize| Exchange { outcome: Some(at), chosen: Vec::new(), ..once.clone() };
    let outcomes = firing.outcomes.iter().map(outcome);
    [once.clone()].into_iter().chain(outcomes).map(Step::Exchange).collect()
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
        chosen: firing.chosen.iter().map(|it| it.clone().into_parts().1).collect(),
    }
}
