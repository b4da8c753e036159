//! One proof for every asset that cannot grow from nothing.
//!
//! The [buyer](crate::buyer) takes any asset, so one search for prices sorts them all at once.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::{CheckedModel, Flaw, PriceProof, Rejection};
use multiagent_kernel::{Budget, MoveId, SlotId, Stop};
use multiagent_solve::lp::Effort;

use crate::{
    buyer::{sale, with_coin},
    means::Means,
    probe::{Probe, probe},
    program::Rows,
    scope::Scope,
};

const SORTED: &str = "any number of suspects was allowed";

/// What is proposed about all the slots of a model.
#[derive(Debug)]
pub struct Sorting {
    /// Ceilings and prices that should clear every slot but the suspects.
    pub proof: PriceProof,
    /// The slots that grow in the relaxation, those that take the fewest rates first.
    pub suspects: Vec<SlotId>,
}

/// Sorts the slots of a model into those that need an audit of their own, and the rest.
pub fn sort_slots(model: &CheckedModel, budget: &Budget) -> Result<Sorting, Rejection> {
    let net = model.net().map_err(Flaw::from)?;
    // No slot is the target until there is a coin.
    let scope = Scope::new(model, net, SlotId::new(net.opening.len()), &BTreeSet::new(), budget)?;
    let goods = net.slot_ids().filter(|&slot| !scope.has_ceiling(slot)).collect();
    let sort = |scope: &Scope, all_or_none| {
        let moves = scope.by_name().iter().copied().filter(|&id| !scope.is_income(id));
        sort(scope, &moves.collect::<Vec<_>>(), &goods, all_or_none)
    };
    let Some(means) = Means::of(net) else { return Ok(sort(&scope, false)?.expect(SORTED)) };
    let sorting = sort(&scope.averaged(&means), false)?.expect(SORTED);
    // A proof for every outcome says more, where there is one.
    let sure = if sorting.suspects.is_empty() { sort(&scope, true)? } else { None };
    Ok(sure.unwrap_or(sorting))
}

/// Sorts some goods by whether some moves make them grow. With `all_or_none`, it gives up at the first
/// suspect.
pub(crate) fn sort(
    real: &Scope,
    moves: &[MoveId],
    goods: &BTreeSet<SlotId>,
    all_or_none: bool,
) -> Result<Option<Sorting>, Stop> {
    let (mut net, coin) = with_coin(real.net, real.net.moves.clone());
    let mut proof = real.proof(BTreeMap::new());
    let mut sales = BTreeMap::new();
    for &slot in goods {
        sales.insert(MoveId::new(net.moves.len()), slot);
        net.moves.push(sale([slot], coin));
    }
    let scope = real.over(&net, coin, real.live.iter().chain(sales.keys()).copied().collect());

    let mut suspects = Vec::new();
    loop {
        let moves: Vec<_> = moves.iter().chain(sales.keys()).copied().collect();
        let mixes = match probe(&scope, &moves, Rows::default(), &mut { Effort::UNLIMITED })? {
            Probe::Proved(prices) => break proof.prices = prices,
            Probe::Mixes(_) if all_or_none => return Ok(None),
            Probe::Mixes(mixes) => mixes,
        };
        for mix in &mixes {
            suspects.extend(mix.keys().filter_map(|id| sales.remove(id)).map(|it| (mix.len(), it)));
        }
    }
    proof.prices.remove(&coin);
    suspects.sort_unstable();
    Ok(Some(Sorting { proof, suspects: suspects.into_iter().map(|(_, slot)| slot).collect() }))
}
