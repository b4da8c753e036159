//! From a mix to a loop that can be played: an order for its pass, and a set-up that leads there.

use std::collections::BTreeSet;

use multiagent_kernel::{Stop, Term};
use multiagent_solve::lp::Effort;

use super::{LoopSearch, SMALL, imagined::split_finds};
use crate::{
    nearby::{NearbyStates, Test},
    order::{Credit, Order, Pace},
    play::{Counts, Play, State, Summary},
    scope::Scope,
    setup,
};

/// How many nearby states are kept for shortening a loop, and for finding any at all.
const NEARBY_STATES: [usize; 2] = [3_000, 60_000];

/// The ways to order a mix, those that give the plainest loops first.
const MANNERS: [(Pace, Credit); 3] = [
    (Pace::Batches, Credit::Ample),
    (Pace::Batches, Credit::Sparing),
    (Pace::OnDemand, Credit::Ample),
];

impl LoopSearch {
    /// Finds an order for a mix and a set-up for that order, or else what its likeliest order asks.
    pub(crate) fn realize(
        &mut self,
        scope: &Scope,
        counts: &Counts,
        effort: &mut Effort,
    ) -> Result<Result<[Vec<Play>; 2], Option<Summary>>, Stop> {
        let (mut best, mut likeliest) = (None::<(_, [Vec<Play>; 2])>, None::<Summary>);
        for manner in MANNERS {
            let (mut choice, mut choices) = (0, 1);
            while choice < choices {
                let order = Order::new(scope, State::open(scope.net), counts, manner, choice)?;
                (choice, choices) =
                    (choice + 1, order.choices.min(if effort.spend(1) { 6 } else { 1 }));
                if !order.is_whole {
                    continue;
                }
                let needs: Vec<_> = order.summary.terms().cloned().collect();
                if let Some(setup) = self.way_to(scope, &needs, effort)? {
                    let length = (split_finds(scope, &setup).0.len(), Play::firings(&setup));
                    if setup.is_empty() {
                        return Ok(Ok([setup, order.plays]));
                    } else if best.as_ref().is_none_or(|(shortest, _)| length < *shortest) {
                        best = Some((length, [setup, order.plays]));
                    }
                }
                if choice == 1 || likeliest.is_none() {
                    likeliest = Some(order.summary);
                }
            }
        }
        Ok(best.map(|(_, lasso)| lasso).ok_or(likeliest))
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

/// Whether a shortest plan is also the one to show. A long one tends to interleave its moves in a
/// way that saves a few firings and takes many more lines, or to take a short cut by luck.
pub(super) fn is_plainer(scope: &Scope, shortest: &[Play], other: &[Play]) -> bool {
    Play::need_luck(scope.net, shortest) <= Play::need_luck(scope.net, other)
        && (Play::firings(shortest) <= 16.into() || Play::lines(shortest) <= Play::lines(other))
}
