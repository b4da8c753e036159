//! A lucky pass that leaves more of the target, and more of every stock that some draws take.
//!
//! What no luck can pile up, such as a turn token or a pity counter, is followed instead.

use std::collections::BTreeSet;

use multiagent_kernel::{Integer, MoveId, SlotId, Stop, Term};
use multiagent_solve::lp::Effort;

use crate::{
    buyer::{sale, with_coin},
    effort::Task,
    loops::LoopSearch,
    mix,
    play::{Counts, Play, Summary},
    program::{Answer, Flows, Rows},
    scope::{Scope, raises},
};

/// How often a lucky pass may take in further moves, which have needs of their own.
const WIDENINGS: usize = 3;

pub(super) struct LuckyPass {
    pub(super) setup: Vec<Play>,
    pub(super) pass: Vec<Play>,
    pub(super) roles: Roles,
}

/// The slots that some draws ask anything of, but for the target and the clock.
#[derive(Default)]
pub(super) struct Roles {
    pub(super) followed: BTreeSet<SlotId>,
    stocks: BTreeSet<SlotId>,
}

impl Roles {
    fn asked<'a>(scope: &Scope<'a>, id: MoveId) -> impl Iterator<Item = &'a Term> + use<'a> {
        let (target, clock) = (scope.target, scope.net.clock);
        let others = scope.net[id]
            .terms
            .iter()
            .filter(move |it| it.slot != target && Some(it.slot) != clock);
        others.filter(|term| term.most.is_some() || !term.least.is_zero())
    }

    fn add(&mut self, scope: &Scope, draws: &BTreeSet<MoveId>) {
        let terms = draws.iter().flat_map(|&id| scope.net.draw(id)).flat_map(|it| &it.terms);
        let made: BTreeSet<_> = terms.filter(|term| raises(term)).map(|term| term.slot).collect();
        for term in draws.iter().flat_map(|&id| Self::asked(scope, id)) {
            let piles =
                term.most.is_none() && made.contains(&term.slot) && !scope.has_ceiling(term.slot);
            if piles { &mut self.stocks } else { &mut self.followed }.insert(term.slot);
        }
        self.stocks.retain(|slot| !self.followed.contains(slot));
    }

    /// Whether they meet all that a move asks.
    pub(super) fn cover(&self, scope: &Scope, id: MoveId) -> bool {
        let is_stock = |term: &Term| term.most.is_none() && self.stocks.contains(&term.slot);
        Self::asked(scope, id).all(|term| self.followed.contains(&term.slot) || is_stock(term))
    }

    /// Whether a pass that makes these changes is a lucky pass.
    fn admit(&self, change: &dyn Fn(SlotId) -> Integer) -> bool {
        self.followed.iter().all(|&slot| change(slot).is_zero())
            && self.stocks.iter().all(|&slot| change(slot) > Integer::ZERO)
    }
}

/// Finds a lucky pass for some draws, and adds to them whatever else it fires.
pub(super) fn find(
    search: &mut LoopSearch,
    scope: &Scope,
    draws: &mut BTreeSet<MoveId>,
    effort: &mut Effort,
) -> Result<Option<LuckyPass>, Stop> {
    let mut roles = Roles::default();
    for _ in 0..WIDENINGS {
        roles.add(scope, draws);
        let Some(counts) = relaxation(scope, draws, &mut roles)? else { return Ok(None) };
        let mut lasso = search.realize(scope, &counts, effort)?.ok();
        if lasso.is_none() && scope.is_tightened {
            lasso = search.lucky_lasso(scope, &|change| roles.admit(change))?;
        }
        let Some([setup, pass]) = lasso else { return Ok(None) };
        let first = |id: MoveId| {
            MoveId::new(id.index() - scope.net[id].share.as_ref().map_or(0, |it| it.outcome))
        };
        draws.extend(Play::counts(&pass).into_keys().map(first));
        let summary = Summary::of(scope.net, &pass).expect("some state allows the pass");
        if draws.iter().all(|&id| roles.cover(scope, id))
            && roles.admit(&|slot| summary.delta(slot))
        {
            return Ok(Some(LuckyPass { setup, pass, roles }));
        }
    }
    Ok(None)
}

/// The counts of a lucky pass. It imagines a buyer who pays a coin for one of each stock, and where no
/// mix pays, the prices say which stocks are in truth limited.
fn relaxation(
    scope: &Scope,
    draws: &BTreeSet<MoveId>,
    roles: &mut Roles,
) -> Result<Option<Counts>, Stop> {
    let outcomes =
        |id: &MoveId| (id.index()..id.index() + scope.net.draw(*id).len()).map(MoveId::new);
    let ids: Vec<_> = draws.iter().flat_map(outcomes).collect();
    let (mut net, coin) =
        with_coin(scope.net, ids.iter().map(|&id| scope.net[id].clone()).collect());
    loop {
        net.moves.truncate(ids.len());
        net.moves.push(sale(&roles.stocks | &[scope.target].into(), coin));
        let market = scope.over(&net, coin, net.move_ids().collect());
        let pinned: Vec<_> = roles.followed.iter().copied().collect();
        let rows = Rows { gain: Some(coin), levels: true, pinned: &pinned, ..Rows::default() };
        match Flows::new(&market, &market.ranges, &market.live, rows)
            .solve(&mut Task::Bound.effort())?
        {
            Answer::Ray(ray) => {
                let counts = mix::whole(&market, &ray).into_iter();
                return Ok(Some(
                    counts.filter_map(|(id, n)| Some((*ids.get(id.index())?, n))).collect(),
                ));
            }
            Answer::Best(best) => {
                let limited =
                    roles.stocks.iter().copied().filter(|slot| best.prices.contains_key(slot));
                let limited: BTreeSet<_> = limited.collect();
                if limited.is_empty() {
                    return Ok(None);
                }
                roles.stocks = &roles.stocks - &limited;
                roles.followed.extend(limited);
            }
            Answer::GaveUp => return Ok(None),
        }
    }
}
