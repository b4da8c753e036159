//! A lucky pass that leaves more of the target, and more of every stock that some draws take.
//!
//! What no luck can pile up, such as a turn token or a pity counter, is followed instead.

use std::collections::BTreeSet;

use multiagent_kernel::{Draws, Integer, MoveId, SlotId, Stop, Term};
use multiagent_solve::lp::Effort;

use super::{is_wide, prizes};
use crate::{
    buyer::{sale, with_coin},
    effort::Task,
    loops::LoopSearch,
    mix,
    play::{self, Counts, Play, Summary},
    program::{Answer, Flows, Rows},
    scope::{Scope, raises},
};

/// How often a lucky pass may take in further moves, which have needs of their own.
const WIDENINGS: usize = 3;
/// With how many of the best outcomes of each wide draw a lucky pass is first tried.
const KEPT: [usize; 2] = [1, 8];

pub(super) struct LuckyPass {
    pub(super) setup: Vec<Play>,
    pub(super) pass: Vec<Play>,
    pub(super) roles: Roles,
}

/// The slots that some draws ask anything of, but for the target, the clock and Nature's.
#[derive(Clone, Default)]
pub(super) struct Roles {
    pub(super) followed: BTreeSet<SlotId>,
    stocks: BTreeSet<SlotId>,
}

impl Roles {
    fn asked<'a>(scope: &'a Scope, id: MoveId) -> impl Iterator<Item = &'a Term> {
        let (target, rules) = (scope.target, scope.model.rules());
        let terms = scope.net[id].terms.iter().filter(|term| !scope.is_awaited(term.slot));
        let others = terms.filter(move |term| term.slot != target && rules.is_declared(term.slot));
        others.filter(|term| term.most.is_some() || !term.least.is_zero())
    }

    fn add(&mut self, scope: &Scope, draws: &BTreeSet<MoveId>) {
        let terms = draws.iter().flat_map(|&id| Draws(scope.net.draw(id)).terms());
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

    /// Whether a firing may change what is followed.
    pub(super) fn are_stirred_by(&self, scope: &Scope, id: MoveId) -> bool {
        let mut terms = Draws(scope.net.draw(id)).terms();
        terms.any(|term| !term.delta.is_zero() && self.followed.contains(&term.slot))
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
    [scope, relaxed]: [&Scope; 2],
    draws: &mut BTreeSet<MoveId>,
    effort: &mut Effort,
) -> Result<Option<LuckyPass>, Stop> {
    if draws.iter().any(|&id| is_wide(scope, id))
        && let Some(found) = with_best_prizes(search, [scope, relaxed], draws, effort)?
    {
        return Ok(Some(found));
    }
    let mut roles = Roles::default();
    for _ in 0..WIDENINGS {
        roles.add(scope, draws);
        let outcomes = |id: &MoveId| (id.index()..).take(scope.net.draw(*id).len());
        let moves: Vec<_> = draws.iter().flat_map(outcomes).map(MoveId::new).collect();
        let Some(counts) = relaxation(scope, &moves, &mut roles)? else { return Ok(None) };
        let mut lasso = search.realize(scope, &counts, effort)?.ok();
        if lasso.is_none() && scope.is_tightened {
            lasso = search.lucky_lasso(scope, &|change| roles.admit(change))?;
        }
        // A search may come upon a loop in between the draws of a firing, where none can start.
        let lasso = lasso.filter(|[setup, _]| play::draws_left(scope.net, setup).is_empty());
        let Some([setup, pass]) = lasso else { return Ok(None) };
        let first = |id: MoveId| scope.net.first_of_firing(id);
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

/// A lucky pass that gathers only the stocks from which the draws make the others. That is enough
/// where they leave all that is followed as it is.
fn with_best_prizes(
    search: &mut LoopSearch,
    [scope, relaxed]: [&Scope; 2],
    draws: &BTreeSet<MoveId>,
    effort: &mut Effort,
) -> Result<Option<LuckyPass>, Stop> {
    let mut roles = Roles::default();
    roles.add(scope, draws);
    if draws.iter().any(|&id| roles.are_stirred_by(scope, id)) {
        return Ok(None);
    }
    let stocks = prizes::seeds(scope, draws, &roles.stocks);
    let seeds = Roles { stocks, ..roles.clone() };
    for kept in KEPT {
        let moves = prizes::best([scope, relaxed], draws, kept);
        let Some(counts) = relaxation(scope, &moves, &mut seeds.clone())? else { continue };
        let Ok([setup, pass]) = search.realize(scope, &counts, effort)? else { continue };
        let summary = Summary::of(scope.net, &pass).expect("some state allows the pass");
        if seeds.admit(&|slot| summary.delta(slot)) {
            return Ok(Some(LuckyPass { setup, pass, roles }));
        }
    }
    Ok(None)
}

/// The counts of a lucky pass. It imagines a buyer who pays a coin for one of each stock, and where no
/// mix pays, the prices say which stocks are in truth limited.
fn relaxation(scope: &Scope, ids: &[MoveId], roles: &mut Roles) -> Result<Option<Counts>, Stop> {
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
