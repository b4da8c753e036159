//! From a mix to a loop that can be played: an order for its pass, and a set-up that leads there.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{Integer, MoveId, Stop, Term};
use multiagent_solve::lp::Effort;

use super::{LoopSearch, SMALL, imagined::split_finds};
use crate::{
    effort::Task,
    nearby::{NearbyStates, Test},
    order::{self, Credit, Order, Pace},
    play::{Counts, Play, State, Summary},
    scope::{Scope, raises},
    setup,
    trials::{Actor, Trials},
};

/// How many nearby states are kept for shortening a loop, and for finding any at all.
const NEARBY_STATES: [usize; 2] = [3_000, 60_000];

/// The ways to order a mix, those that give the plainest loops first.
const MANNERS: [(Pace, Credit); 3] = [
    (Pace::Batches, Credit::Ample),
    (Pace::Batches, Credit::Sparing),
    (Pace::OnDemand, Credit::Ample),
];
/// For counts so large that those never come to an end.
const LAST_RESORTS: [(Pace, Credit); 2] =
    [(Pace::Rounds, Credit::Sparing), (Pace::Once, Credit::Sparing)];
/// How many moves are tried as the first to be given credit.
const CHOICES: usize = 6;
/// Where an order has this many plays and is not whole, another first move seldom helps.
const FAR: usize = 500;

/// What has come of the orders that were tried for one mix.
#[derive(Default)]
struct Attempts {
    /// The set-up and the pass that take least to reach.
    nearest: Option<[Vec<Play>; 2]>,
    /// What the likeliest order asks for.
    likeliest: Option<Summary>,
    /// What each order asks for, since several manners often come to the same.
    sought: Vec<Vec<Term>>,
}

impl LoopSearch {
    /// Finds an order for a mix and a set-up for that order, or else what its likeliest order asks.
    pub(crate) fn realize(
        &mut self,
        scope: &Scope,
        counts: &Counts,
        effort: &mut Effort,
    ) -> Result<Result<[Vec<Play>; 2], Option<Summary>>, Stop> {
        let mut attempts = Attempts::default();
        self.attempt(scope, counts, &MANNERS, &mut attempts, effort)?;
        let likeliest = attempts.likeliest.take();
        if attempts.nearest.is_none() {
            self.attempt(scope, counts, &LAST_RESORTS, &mut attempts, effort)?;
        }
        Ok(match attempts.nearest {
            Some(lasso) => Ok(order::shorten(scope, &self.passes, lasso)?),
            None => Err(likeliest.or(attempts.likeliest)),
        })
    }

    /// Orders a mix in some manners, until an order needs no set-up.
    fn attempt(
        &mut self,
        scope: &Scope,
        counts: &Counts,
        manners: &[(Pace, Credit)],
        attempts: &mut Attempts,
        effort: &mut Effort,
    ) -> Result<(), Stop> {
        let distance = |setup: &[Play]| (split_finds(scope, setup).0.len(), Play::firings(setup));
        for &manner in manners {
            for choice in 0..CHOICES {
                let order = Order::new(scope, State::open(scope.net), counts, manner, choice)?;
                let is_last = !effort.spend(1)
                    || choice + 1 >= order.choices
                    || !order.is_whole && order.plays.len() > FAR;
                let needs: Vec<_> = order.summary.terms().cloned().collect();
                if order.is_whole && (choice == 0 || attempts.likeliest.is_none()) {
                    attempts.likeliest = Some(order.summary);
                }
                if order.is_whole && !attempts.sought.contains(&needs) {
                    if let Some(setup) = self.way_to(scope, &needs, effort)? {
                        let is_at_hand = setup.is_empty();
                        let nearest = attempts.nearest.as_ref();
                        if nearest.is_none_or(|[other, _]| distance(&setup) < distance(other)) {
                            attempts.nearest = Some([setup, order.plays]);
                        }
                        if is_at_hand {
                            return Ok(());
                        }
                    }
                    attempts.sought.push(needs);
                }
                if is_last {
                    break;
                }
            }
        }
        Ok(())
    }

    pub(crate) fn way_to(
        &mut self,
        scope: &Scope,
        needs: &[Term],
        effort: &mut Effort,
    ) -> Result<Option<Vec<Play>>, Stop> {
        let allowance = (effort.0 / 64).max(2_000);
        match self.way_from_the_start(scope, needs, allowance, effort)? {
            None => self.way_with_finds(scope, needs, allowance),
            Some(plays) if is_eaten_by_rent(scope, &plays, needs) => {
                Ok(self.way_with_finds(scope, needs, allowance)?.or(Some(plays)))
            }
            found => Ok(found),
        }
    }

    fn way_from_the_start(
        &mut self,
        scope: &Scope,
        needs: &[Term],
        allowance: u64,
        effort: &mut Effort,
    ) -> Result<Option<Vec<Play>>, Stop> {
        let mut share = Effort(allowance);
        let planned = setup::find(scope, &self.passes, needs, &mut share)?;
        effort.spend((allowance - share.0) as usize);
        if planned.as_ref().is_some_and(|plays| plays.is_empty() || scope.live.len() > SMALL) {
            return Ok(planned);
        }
        let thorough = scope.is_tightened && planned.is_none() && effort.spend(NEARBY_STATES[1]);
        let searched = self.nearby_states(scope, usize::from(thorough))?.way_to(needs);
        let plainer =
            |searched: &Vec<_>| planned.as_ref().is_none_or(|it| is_plainer(scope, searched, it));
        Ok(searched.filter(plainer).or(planned))
    }

    fn nearby_states(&mut self, scope: &Scope, size: usize) -> Result<&NearbyStates, Stop> {
        let states = self.nearby[size]
            .take()
            .map_or_else(|| NearbyStates::new(scope, NEARBY_STATES[size]), Ok)?;
        Ok(self.nearby[size].insert(states))
    }

    pub(super) fn shortest(
        &mut self,
        scope: &Scope,
        size: usize,
        depth: usize,
    ) -> Result<Option<[Vec<Play>; 2]>, Stop> {
        let allowed =
            self.candidates(scope).into_iter().filter(|&id| self.levy(scope, id).is_none());
        let allowed: BTreeSet<_> = allowed.collect();
        self.nearby_states(scope, size)?.lasso(scope, depth, |id| allowed.contains(&id), &|_| true)
    }

    /// The nearest set-up and pass that gain with some luck, and meet a test.
    pub(crate) fn lucky_lasso(
        &mut self,
        scope: &Scope,
        test: Test,
    ) -> Result<Option<[Vec<Play>; 2]>, Stop> {
        let allowed = scope.live.iter().copied().filter(|&id| self.allows_with_luck(scope, id));
        let allowed: BTreeSet<_> = allowed.collect();
        self.nearby_states(scope, 1)?.lasso(scope, usize::MAX, |id| allowed.contains(&id), test)
    }
}

/// Whether a set-up falls short once the clock has taken its dues, which a cover lets a player skip.
fn is_eaten_by_rent(scope: &Scope, setup: &[Play], needs: &[Term]) -> bool {
    let mut timers = scope.model.rules().time().into_iter().flat_map(|clock| &clock.timers);
    let takes_money =
        |id: MoveId| scope.net[id].terms.iter().any(|it| scope.is_price(it) && !raises(it));
    if setup.is_empty()
        || scope.setting.is_none()
        || !timers.any(|timer| scope.moves_of(scope.first_move(timer.rate)).any(takes_money))
    {
        return false;
    }
    let trials = Trials::new(Task::Extra.trials(), scope.budget);
    Actor::open(scope.model, &BTreeMap::new(), &trials).is_some_and(|mut actor| {
        let mut money = needs.iter().filter(|term| scope.is_money(term.slot));
        actor.perform_whole(scope.net, setup).is_none()
            || money.any(|term| actor.holds(term.slot) < term.least)
    })
}

/// Whether a shortest plan is also the one to show. A long one tends to interleave its moves in a
/// way that saves a few firings and takes many more lines, or to take a short cut by luck.
pub(super) fn is_plainer(scope: &Scope, shortest: &[Play], other: &[Play]) -> bool {
    Play::need_luck(scope.net, shortest) <= Play::need_luck(scope.net, other)
        && (Play::firings(shortest) <= 16.into() || Play::lines(shortest) <= Play::lines(other))
}

/// Whether a short pass is only a part of another, which sells goods that the short one leaves over.
pub(super) fn skips_sales(scope: &Scope, short: &[Play], other: &[Play]) -> bool {
    let left_over = |pass| -> Vec<_> {
        let Some(summary) = Summary::of(scope.net, pass) else { return Vec::new() };
        let terms = summary.terms().filter(|term| raises(term));
        terms.map(|term| term.slot).collect()
    };
    let (moves, left) = (Play::counts(other), left_over(other));
    let is_sold = |slot| {
        let mut takers = scope.changers(slot, false).iter();
        !left.contains(&slot)
            && takers.any(|&id| moves.contains_key(&id) && scope.pay(id) > Integer::ZERO)
    };
    Play::counts(short).keys().all(|id| moves.contains_key(id))
        && left_over(short).into_iter().any(is_sold)
}
