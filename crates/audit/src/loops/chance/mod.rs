//! Loops that pay on average.
//!
//! The programs see each draw as its [mean](crate::means::Means). A mix that pays there becomes a finding in two
//! steps: a [lucky pass](lucky) that gathers its stocks, and a [strategy](chain) that keeps it up.

mod chain;
mod lucky;
mod prizes;

use std::collections::BTreeSet;

use multiagent_evidence::Strategy;
use multiagent_kernel::{Integer, MoveId, Quantity, Stop};
use multiagent_solve::lp::{Effort, common_factor};

use self::lucky::LuckyPass;
use crate::{
    loops::LoopSearch,
    play::{Counts, Play, State, Summary},
    scope::{Scope, ceil_div},
};

/// A firing with more outcomes than this is too wide to gather and to read prize by prize.
const WIDE: usize = 16;

/// A loop through chance, ready to be checked.
pub(crate) struct Gamble {
    pub(crate) setup: Vec<Play>,
    pub(crate) lucky_pass: Vec<Play>,
    pub(crate) strategy: Strategy,
    /// About how often the strategy fires each move of the means.
    pub(crate) counts: Counts,
}

/// Finds a way to play a mix of the means, or one of much the same moves.
pub(crate) fn realize(
    search: &mut LoopSearch,
    [scope, relaxed]: [&Scope; 2],
    mix: &Counts,
    effort: &mut Effort,
) -> Result<Option<Gamble>, Stop> {
    let mut draws = mix.keys().copied().collect();
    let Some(LuckyPass { mut setup, pass, roles }) =
        lucky::find(search, [scope, relaxed], &mut draws, effort)?
    else {
        return Ok(None);
    };
    let followed: Vec<_> = roles.followed.iter().copied().collect();
    let stirs = |id: &MoveId| roles.are_stirred_by(scope, *id);
    let is_still = draws.len() == mix.len() && !draws.iter().any(stirs);
    // The lucky pass may do without some moves of the mix, and so start where they cannot fire.
    let asked = mix.keys().flat_map(|&id| &scope.net[id].terms);
    let asked: Vec<_> = asked.filter(|term| roles.followed.contains(&term.slot)).collect();
    if is_still && !State::after(scope.net, &setup).admits(asked.iter().copied()) {
        let lucky_pass = Summary::of(scope.net, &pass).expect("some state allows the pass");
        let needs: Vec<_> = asked.into_iter().chain(lucky_pass.terms()).cloned().collect();
        let Some(further) = search.way_to(scope, &needs, effort)? else { return Ok(None) };
        setup = further;
    }
    let start = State::after(scope.net, &setup);
    let start: Vec<_> = followed.iter().map(|&slot| start.get(slot).clone()).collect();
    let at_start = |(&id, count): (_, &Integer)| (start.clone(), id, count * relaxed.batch(id));
    let mut choices: Vec<_> = mix.iter().map(at_start).collect();
    if !is_still {
        // The relaxation knows each slot's own levels only, so the true way may take other moves.
        let others = search.candidates(relaxed).into_iter().filter(|&id| roles.cover(scope, id));
        let draws: BTreeSet<_> = others.filter(stirs).chain(draws).collect();
        let Some(found) = chain::solve(scope, &draws, &followed, start)? else { return Ok(None) };
        choices = found;
    }
    if choices.iter().all(|(_, id, _)| scope.net[*id].share.is_none()) {
        return Ok(None);
    }
    choices.sort_by_key(|(_, id, _)| scope.rank(*id));
    let mut counts = Counts::new();
    choices.iter().for_each(|(_, id, firings)| *counts.entry(*id).or_default() += firings);
    counts.iter_mut().for_each(|(&id, count)| *count = ceil_div(count, &relaxed.batch(id)));
    if is_still && mix.keys().any(|&id| is_wide(scope, id)) {
        shorten(relaxed, mix, &mut choices);
        // A long list is shown by its two ends, so the greatest sales go last.
        choices.sort_by_cached_key(|(_, id, firings)| {
            let is_sale = scope.net[*id].share.is_none() && scope.pay(*id) > Integer::ZERO;
            is_sale.then(|| scope.pay(*id) * firings)
        });
    }
    let choices = choices.into_iter().map(|(state, id, firings)| {
        (state, scope.net[id].exchange(Quantity::try_from(firings).unwrap_or_default()))
    });
    let strategy = Strategy { followed, choices: choices.collect() };
    Ok(Some(Gamble { setup, lucky_pass: pass, strategy, counts }))
}

fn is_wide(scope: &Scope, id: MoveId) -> bool {
    scope.net.draw(id).len() > WIDE
}

/// Makes a pass the shortest in which the average of each choice is whole. The batch of a mean is
/// longer, since each way for its draws to fall must come a whole number of times there.
fn shorten(relaxed: &Scope, mix: &Counts, choices: &mut chain::Choices) {
    let changes = mix
        .iter()
        .flat_map(|(&id, count)| relaxed.net[id].terms.iter().map(move |term| &term.delta * count));
    let changes: Vec<_> = changes.collect();
    let common = common_factor(choices.iter().map(|(.., firings)| firings).chain(&changes));
    choices.iter_mut().for_each(|(.., firings)| *firings /= &common);
}
