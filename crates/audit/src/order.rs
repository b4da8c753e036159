//! The solver's greedy order for firing counts, from the start that the audit supposes.

use std::collections::BTreeSet;

use multiagent_evidence::Range;
use multiagent_kernel::{Integer, SlotId, Stop, Term};
pub(crate) use multiagent_solve::order::Pace;
use multiagent_solve::order::{self, Manner, Ordered};

use crate::{
    play::{Counts, Play, State, Summary, nearest},
    ranges,
    scope::{Scope, magnitude},
};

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

/// What some moves ask of slots that none of them changes.
pub(crate) fn tools<'a>(scope: &Scope<'a>, counts: &Counts) -> impl Iterator<Item = &'a Term> {
    let terms = counts.keys().flat_map(|&id| &scope.net[id].terms);
    let changed = terms.clone().filter(|term| !term.delta.is_zero());
    let changed: BTreeSet<_> = changed.map(|term| term.slot).collect();
    terms.filter(move |term| !changed.contains(&term.slot))
}
