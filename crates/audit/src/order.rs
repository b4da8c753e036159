//! The solver's greedy order for firing counts, from the start that the audit supposes, and the
//! shortest way to write a loop.

use std::{cmp::min_by_key, collections::BTreeSet};

use multiagent_evidence::Range;
use multiagent_kernel::{Integer, SlotId, Stop, Term};
pub(crate) use multiagent_solve::order::Pace;
use multiagent_solve::order::{self, Manner, Ordered};

use crate::{
    effort::Task,
    play::{Counts, Play, State, Summary, nearest},
    ranges,
    scope::{Scope, magnitude},
    setup::{self, Pass},
};

/// How many lines a pass may have besides one for each move, before it is worth a longer set-up.
const SPARE_LINES: usize = 4;

/// What an order may suppose about its start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Credit {
    /// It starts from the state that it is given.
    None,
    /// It has its tools, and enough for one firing whenever it is stuck.
    Sparing,
    /// The same, and it has as much of the target as it likes.
    Ample,
}

pub(crate) struct Order {
    pub(crate) plays: Vec<Play>,
    pub(crate) summary: Summary,
    /// Between how many moves it could choose when it first took credit.
    pub(crate) choices: usize,
    pub(crate) is_whole: bool,
}

impl Order {
    /// Orders as much as it can. `choice` picks the move that it first takes credit for.
    pub(crate) fn new(
        scope: &Scope,
        mut state: State,
        counts: &Counts,
        (pace, credit): (Pace, Credit),
        choice: usize,
    ) -> Result<Self, Stop> {
        for term in tools(scope, counts).filter(|_| credit != Credit::None) {
            state.set(term.slot, nearest(term, state.get(term.slot)).clone());
        }
        if credit == Credit::Ample {
            let terms =
                counts.iter().filter_map(|(&id, n)| Some((scope.net[id].term(scope.target)?, n)));
            let plenty = terms.map(|(term, count)| &term.least + magnitude(&term.delta) * count);
            state.set(scope.target, plenty.sum());
        }
        let mut counts = Vec::from_iter(counts.clone());
        counts.sort_by_key(|(id, _)| scope.rank(*id));
        // No pass starts between the draws of a firing.
        let at_rest = Range { floor: Integer::ZERO, ceiling: Some(Integer::ZERO) };
        let pending = scope.model.rules().nature().map(|nature| nature.pending);
        let range = |slot: SlotId| match Some(slot) == pending {
            true => &at_rest,
            false => &scope.ranges[slot.index()],
        };
        let manner = Manner {
            pace,
            money: scope.target,
            start: &|slot| state.get(slot).clone(),
            credit: (credit != Credit::None).then_some(choice),
            range: &|slot| ranges::interval(slot, range(slot)),
        };
        let Ordered { plays, is_whole, choices } =
            order::greedy(scope.net, &counts, &manner, scope.budget)?;
        let summary = Summary::of(scope.net, &plays);
        debug_assert!(summary.is_some(), "the supposed start allows the whole order");
        Ok(Self { plays, summary: summary.unwrap_or_default(), choices, is_whole })
    }
}

/// A loop with the same firings in its pass, in as few lines as can be found. It needs nothing more
/// of the start, but its set-up may stock up, with the help of loops that are `known`.
pub(crate) fn shorten(
    scope: &Scope,
    known: &[Pass],
    [setup, mut pass]: [Vec<Play>; 2],
) -> Result<[Vec<Play>; 2], Stop> {
    let net = scope.net;
    let counts = Play::counts(&pass);
    let gather = |plays: &[Play], state: &State| {
        // One repeat around moves that each stand once reads as well as whole batches.
        if Play::lines(plays) <= Play::counts(plays).len() + 1 {
            return plays.to_vec();
        }
        order::gather(net, plays, &|slot| state.get(slot).clone())
    };
    let setup = gather(&setup, &State::open(net));
    if Play::lines(&pass) <= counts.len() + 1 {
        return Ok([setup, pass]);
    }

    // The pass was ordered for the least that would do, and a set-up often leaves more.
    let state = State::after(net, &setup);
    pass = gather(&pass, &state);
    let rounds = Order::new(scope, state.clone(), &counts, (Pace::Rounds, Credit::None), 0)?;
    if rounds.is_whole {
        pass = min_by_key(pass, gather(&rounds.plays, &state), |plays| Play::lines(plays));
    }
    // Where turns or goods run out, stocking up would cost passes.
    let runs_out = net.clock.is_some() || scope.setting.is_some_and(|it| !it.limits().is_empty());
    if runs_out || Play::lines(&pass) <= counts.len() + SPARE_LINES {
        return Ok([setup, pass]);
    }

    let once = Order::new(scope, state.clone(), &counts, (Pace::Once, Credit::Sparing), 0)?;
    if once.is_whole {
        let needs: Vec<_> = once.summary.terms().cloned().collect();
        let stocking = setup::find_from(state, scope, known, &needs, &mut Task::SetUp.effort())?;
        if let Some(stocking) = stocking.filter(|plays| !Play::need_luck(net, plays)) {
            let stocked =
                [gather(&[&setup[..], &stocking].concat(), &State::open(net)), once.plays];
            let lines = |[setup, pass]: &[Vec<Play>; 2]| Play::lines(setup) + Play::lines(pass);
            return Ok(min_by_key([setup, pass], stocked, lines));
        }
    }
    Ok([setup, pass])
}

/// What some moves ask of slots that none of them changes.
pub(crate) fn tools<'a>(scope: &Scope<'a>, counts: &Counts) -> impl Iterator<Item = &'a Term> {
    let terms = counts.keys().flat_map(|&id| &scope.net[id].terms);
    let changed = terms.clone().filter(|term| !term.delta.is_zero());
    let changed: BTreeSet<_> = changed.map(|term| term.slot).collect();
    terms.filter(move |term| !changed.contains(&term.slot))
}
