//! Which goods can grow from nothing, and one proof for all the others.
//!
//! An imagined buyer takes any good, so one search for prices sorts them all at once. A good that is
//! seen to grow is free from then on, so what is made of it shows at the next look.

use std::collections::BTreeSet;

use multiagent_evidence::{Growth, Prices};
use multiagent_kernel::{Integer, MoveId, SlotId, Stop};
use multiagent_solve::lp::{self, Effort, Verdict};

use crate::{
    market::Market,
    mix,
    order::{Credit, Order, Pace},
    play::{self, Counts, State},
    program::Rows,
    scope::{Scope, passed},
};

/// What is proposed about some goods.
pub(crate) struct Sorting {
    /// They should clear every good but the suspects.
    pub(crate) prices: Prices,
    /// The goods that grow in the relaxation, those that others are made of first.
    pub(crate) suspects: Vec<SlotId>,
    /// Mixes that make them grow. Each uses up only what those before it make.
    pub(crate) stages: Vec<Counts>,
}

/// The relaxation in which a buyer pays for each of some goods.
pub(crate) fn market<'a>(scope: &'a Scope, moves: &'a [MoveId], goods: &'a [SlotId]) -> Market<'a> {
    Market::new(scope, moves, Rows { bought: goods, ..Rows::default() }, &mut { Effort::UNLIMITED })
}

pub(crate) fn sort(market: &mut Market) -> Result<Sorting, Stop> {
    let (mut suspects, mut stages, mut grown) = (Vec::new(), Vec::new(), BTreeSet::new());
    loop {
        let rays = match market.solve(&mut { Effort::UNLIMITED })? {
            Verdict::Priced(prices) => {
                market.set_free(BTreeSet::new());
                return Ok(Sorting { prices, suspects, stages });
            }
            Verdict::Rays(rays) => rays,
            Verdict::GaveUp => unreachable!("the effort was unlimited"),
        };
        for ray in &rays {
            let counts: Counts = lp::whole(&market.fractions(ray)).collect();
            let known = suspects.len();
            suspects
                .extend(gains(market.scope, &counts).into_iter().filter(|&it| grown.insert(it)));
            stages.extend((suspects.len() > known).then_some(counts));
        }
        market.set_free(grown.clone());
    }
}

/// The goods that a mix leaves more of, those that it also takes first.
pub(crate) fn gains(scope: &Scope, counts: &Counts) -> Vec<SlotId> {
    let mut changes = mix::changes(scope, counts);
    changes.insert(scope.target, mix::gain(scope, counts));
    let mut goods =
        Vec::from_iter(changes.into_iter().filter(|it| it.1 > Integer::ZERO).map(|it| it.0));
    let is_taken = |slot| counts.keys().any(|&id| scope.net[id].delta(slot) < Integer::ZERO);
    goods.sort_by_cached_key(|&slot| !is_taken(slot));
    goods
}

/// Has the stages checked that can be played from the start, with plenty of what has grown before.
pub(crate) fn play(scope: &Scope, stages: &[Counts]) -> Result<Growth, Stop> {
    let (mut growth, plenty) = (Growth::default(), Integer::from(scope.budget.largest.clone()));
    for counts in stages {
        let mut state = State::open(scope.net);
        let slots = counts.keys().flat_map(|&id| &scope.net[id].terms).map(|term| term.slot);
        slots
            .filter(|slot| growth.slots().contains(slot))
            .for_each(|slot| state.set(slot, plenty.clone()));
        let order = Order::new(scope, state, counts, (Pace::Batches, Credit::None), 0)?;
        if order.is_whole {
            passed(growth.add(scope.model, play::steps(scope.model, scope.net, &order.plays)))?;
        }
    }
    Ok(growth)
}
