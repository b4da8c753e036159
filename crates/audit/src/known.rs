//! Loops that are known and accepted, and how to take their profit out of a model.
//!
//! Setting the payer of such a loop aside would hide a new and better way to the same payer. So its
//! price is only lowered to where the known way breaks even, and whatever pays then is new.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::{Model, Rejection};
use multiagent_kernel::{Budget, Integer, RateId, SlotId};
use multiagent_solve::lp::Effort;

use crate::{advice::break_even, chance::Means, scope::Scope};

/// For each payer, the most that it may add to the target if no loop is to pay that uses only it
/// and the rates that it is known with. There is none where no price would do.
pub fn break_evens(
    model: &Model,
    target: SlotId,
    known: &BTreeMap<RateId, BTreeSet<RateId>>,
    budget: &Budget,
) -> Result<BTreeMap<RateId, Option<Integer>>, Rejection> {
    let net = model.net().map_err(multiagent_evidence::Flaw::from)?;
    let (means, mut scope) =
        (Means::of(net), Scope::new(model, net, target, &BTreeSet::new(), budget)?);
    if let Some(means) = &means {
        scope = scope.averaged(means);
    }
    let mut bindings = BTreeMap::<_, Vec<_>>::new();
    for &id in scope.live.iter().filter(|&&id| !scope.is_intended(id)) {
        bindings.entry(net[id].rate).or_default().push(id);
    }
    let mut prices = BTreeMap::new();
    for (payer, rates) in known {
        let paying = bindings.get(payer).into_iter().flatten();
        let paying: Vec<_> = paying.filter(|&&id| scope.pay(id) > Integer::ZERO).collect();
        let rates = rates | &[*payer].into();
        let moves: Vec<_> =
            rates.iter().filter_map(|it| bindings.get(it)).flatten().copied().collect();
        let price = match paying[..] {
            [] => continue,
            [&id] => break_even(&scope, &moves, id, &mut { Effort::UNLIMITED })?,
            _ => None,
        };
        prices.insert(*payer, price);
    }
    Ok(prices)
}
