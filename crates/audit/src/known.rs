//! Loops that are known and accepted, and how to take their profit out of a model.
//!
//! Setting the payer of such a loop aside would hide a new and better way to the same payer. So its
//! price is only lowered to where the known way breaks even, and whatever pays then is new.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::{Model, Rejection};
use multiagent_kernel::{Budget, Integer, MoveId, RateId, SlotId, Stop};
use multiagent_solve::lp::{Effort, Ratio};

use crate::{
    advice::break_even,
    chance::Means,
    program::{Answer, Flows, Rows},
    scope::Scope,
};

/// How to end the loops that use only a payer and the rates that it is known with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BreakEven {
    /// It may add this much to the target.
    Price(Integer),
    /// No price would do, so it must not fire.
    Ban {
        /// Whether that may hide a better way to it.
        hides: bool,
    },
}

/// What to do about each payer.
pub fn break_evens(
    model: &Model,
    target: SlotId,
    known: &BTreeMap<RateId, BTreeSet<RateId>>,
    budget: &Budget,
) -> Result<BTreeMap<RateId, BreakEven>, Rejection> {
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
            [&id] if net[id].accounts.is_empty() => {
                break_even(&scope, &moves, id, &mut { Effort::UNLIMITED })?
            }
            _ => None,
        };
        let ban = || {
            let is_open = |rate: &RateId| rates.contains(rate) || !known.contains_key(rate);
            let all: Vec<_> =
                bindings.iter().filter(|it| is_open(it.0)).flat_map(|it| it.1).copied().collect();
            let (old, new) = (profit(&scope, &moves, *payer)?, profit(&scope, &all, *payer)?);
            Ok::<_, Stop>(BreakEven::Ban { hides: new.is_none() || new != old })
        };
        prices.insert(*payer, price.map_or_else(ban, |price| Ok(BreakEven::Price(price)))?);
    }
    Ok(prices)
}

/// The most that some moves gain on paper for one firing of each binding of a payer, if it is finite.
fn profit(scope: &Scope, moves: &[MoveId], payer: RateId) -> Result<Option<Ratio>, Stop> {
    let paying = moves.iter().filter(|&&id| scope.net[id].rate == payer);
    let quotas: Vec<_> = paying.map(|&id| (id, Integer::ONE)).collect();
    let rows = Rows { gain: Some(scope.target), income: true, quotas: &quotas, ..Rows::default() };
    let answer = Flows::new(scope, &scope.ranges, moves, rows).solve(&mut { Effort::UNLIMITED })?;
    Ok(if let Answer::Best(best) = answer { Some(best.gain) } else { None })
}
