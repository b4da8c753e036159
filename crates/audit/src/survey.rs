//! One proof for every asset that cannot grow from nothing.
//!
//! It imagines a buyer who pays one coin for any asset. An asset can grow exactly where selling it
//! to that buyer pays, so the usual search for prices sorts them all at once.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::{Flaw, Model, PriceProof, Rejection};
use multiagent_kernel::{Budget, Integer, Move, MoveId, RateId, SlotId, Term};
use multiagent_solve::lp::Effort;

use crate::{
    hunt::{Probe, probe},
    program::Rows,
    scope::Scope,
};

/// What is proposed about all the slots of a model.
#[derive(Debug)]
pub struct Sorting {
    /// Ceilings and prices that should clear every slot but the suspects.
    pub proof: PriceProof,
    /// The slots that grow on paper, those that take the fewest rates first.
    pub suspects: Vec<SlotId>,
}

/// Sorts the slots of a model into those that need an audit of their own, and the rest.
pub fn sort_slots(model: &Model, budget: &Budget) -> Result<Sorting, Rejection> {
    let real = model.net().map_err(Flaw::from)?;
    let coin = SlotId::new(real.opening.len());
    let mut net = real.clone();
    net.opening.push(Integer::ZERO);
    net.caps.push(None);
    let scope = Scope::new(model, &net, coin, &BTreeSet::new(), budget)?;
    let endless: Vec<_> = real.slot_ids().filter(|&slot| !scope.has_ceiling(slot)).collect();
    let mut proof = scope.proof(BTreeMap::new());
    proof.ceilings.ranges.remove(&coin);
    let (mut ranges, mut moves) = (scope.ranges.clone(), scope.by_name().to_vec());
    moves.retain(|&id| !scope.is_intended(id));
    drop(scope);

    let term = |slot, least: u8, delta: i8| Term {
        slot,
        least: least.into(),
        most: None,
        delta: delta.into(),
    };
    let mut sales = BTreeMap::new();
    for slot in endless {
        sales.insert(MoveId::new(net.moves.len()), slot);
        // A sale borrows a rate only for a name to break ties with. A slot with no ceiling has one.
        let terms = vec![term(slot, 1, -1), term(coin, 0, 1)];
        net.moves.push(Move { rate: RateId::new(0), accounts: Vec::new(), terms, share: None });
    }
    // The sales must not bring to life what the real rates leave dead.
    let mut scope = Scope::new(model, &net, coin, &BTreeSet::new(), budget)?;
    ranges[coin.index()].ceiling = None;
    scope.ranges = ranges;

    let mut suspects = Vec::new();
    loop {
        let moves: Vec<_> = moves.iter().chain(sales.keys()).copied().collect();
        let mixes = match probe(&scope, &moves, Rows::default(), &mut { Effort::UNLIMITED })? {
            Probe::Proved(prices) => break proof.prices = prices,
            Probe::Mixes(mixes) => mixes,
        };
        for mix in &mixes {
            suspects.extend(mix.keys().filter_map(|id| sales.remove(id)).map(|it| (mix.len(), it)));
        }
    }
    proof.prices.remove(&coin);
    suspects.sort_unstable();
    Ok(Sorting { proof, suspects: suspects.into_iter().map(|(_, slot)| slot).collect() })
}
