//! Short ways to write small blueprints.

use std::sync::Arc;

use multiagent_kernel::*;

pub(crate) const GOLD: AssetId = AssetId::new(0);
pub(crate) const ORE: AssetId = AssetId::new(1);
pub(crate) const TOOL: AssetId = AssetId::new(2);
pub(crate) const ANN: AccountId = AccountId::new(0);
pub(crate) const BOB: AccountId = AccountId::new(1);
pub(crate) const CAT: AccountId = AccountId::new(2);

pub(crate) fn q(amount: u64) -> Quantity {
    amount.into()
}

pub(crate) fn basket(goods: &[(AssetId, u64)]) -> Basket {
    goods.iter().map(|&(asset, amount)| (asset, q(amount))).collect()
}

/// A rate of Ann's alone.
pub(crate) fn swap(consume: &[(AssetId, u64)], produce: &[(AssetId, u64)]) -> Rate {
    let (consume, produce) = (basket(consume), basket(produce));
    Rate {
        roles: vec![Role { consume, produce, ..Role::new(Holder::Fixed(ANN)) }],
        ..Rate::default()
    }
}

pub(crate) fn when(mut rate: Rate, asset: AssetId, comparison: Comparison, value: u64) -> Rate {
    rate.roles[0].guards.push((asset, Guard { comparison, value: q(value) }));
    rate
}

/// Three accounts and three uncapped assets.
pub(crate) fn blueprint(opening: &[(AccountId, AssetId, u64)], rates: Vec<Rate>) -> Blueprint {
    let opening = opening.iter().map(|&(account, asset, held)| (account, asset, q(held))).collect();
    Blueprint { accounts: 3, asset_caps: vec![None; 3], opening, rates, ..Blueprint::default() }
}

pub(crate) fn open(blueprint: Blueprint) -> Economy {
    Economy::open(Arc::new(Rules::new(blueprint).unwrap()))
}

pub(crate) fn fire(rate: usize, units: impl Into<Quantity>) -> Exchange {
    Exchange {
        rate: RateId::new(rate),
        accounts: Vec::new(),
        units: units.into(),
        outcome: None,
        chosen: Vec::new(),
    }
}

pub(crate) fn slot(economy: &Economy, account: AccountId, asset: AssetId) -> SlotId {
    economy.rules().slot_of(account, asset).unwrap()
}

pub(crate) fn blocked<T>(obstacles: impl Into<Vec<Obstacle>>) -> Result<T, Refusal> {
    Err(Refusal::Blocked(obstacles.into()))
}

/// Applies the exchanges of some receipts, if each has exactly the effect that it states. Otherwise
/// it gives the position of the first that does not, and its refusal if it has one.
pub(crate) fn replay(
    economy: &mut Economy,
    receipts: &[Receipt],
) -> Result<(), (usize, Option<Refusal>)> {
    let mut fork = economy.fork();
    for (at, receipt) in receipts.iter().enumerate() {
        if fork.apply(&receipt.exchange).map_err(|why| (at, Some(why)))? != *receipt {
            return Err((at, None));
        }
    }
    *economy = fork;
    Ok(())
}
