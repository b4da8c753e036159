//! The few moves of a wide mix that a lucky pass needs.
//!
//! A box may hold a thousand prizes, each with its own sale. Whoever can pile up boxes can pile up
//! any of them, so a lucky pass only has to draw the best, and sell that.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{Draws, Integer, Move, MoveId, SlotId, Term};

use crate::scope::{Scope, raises};

/// How many trades are followed from a prize to its sale.
const DEPTH: usize = 6;

/// Some stocks from which the firings can make all the others that they need.
pub(super) fn seeds(
    scope: &Scope,
    firings: &BTreeSet<MoveId>,
    stocks: &BTreeSet<SlotId>,
) -> BTreeSet<SlotId> {
    let needs = |id: MoveId| {
        let asked = scope.net[id].terms.iter().filter(|term| !term.least.is_zero());
        asked.map(|term| term.slot).filter(|slot| stocks.contains(slot))
    };
    // Draws come first, since what a draw takes is a seed for all of its prizes.
    let mut waiting = Vec::from_iter(firings.iter().copied());
    waiting.sort_by_key(|&id| (scope.net[id].share.is_none(), scope.rank(id)));
    let mut seeds = BTreeSet::new();
    let mut plenty = BTreeSet::new();
    while let Some(&first) = waiting.first() {
        let count = waiting.len();
        waiting.retain(|&id| {
            let can_fire = needs(id).all(|slot| plenty.contains(&slot));
            if can_fire {
                let terms = Draws(scope.net.draw(id)).terms();
                plenty.extend(terms.filter(|term| raises(term)).map(|term| term.slot));
            }
            !can_fire
        });
        if waiting.len() == count {
            seeds.extend(needs(first).filter(|&slot| plenty.insert(slot)));
        }
    }
    seeds
}

/// The best few outcomes of each draw of some firings, and the other moves that those can feed.
pub(super) fn best(
    [scope, relaxed]: [&Scope; 2],
    firings: &BTreeSet<MoveId>,
    kept: usize,
) -> Vec<MoveId> {
    let worth = Worth::of(relaxed, firings);
    let mut moves = Vec::new();
    for &firing in firings {
        let mut ids = (firing.index()..).map(MoveId::new);
        for draw in Draws(scope.net.draw(firing)).each() {
            let outcomes = draw.iter().map(|outcome| worth.given_by(outcome));
            let mut outcomes: Vec<_> = outcomes.zip(&mut ids).collect();
            outcomes.sort_by(|one, other| other.0.total_cmp(&one.0));
            moves.extend(outcomes.iter().take(kept).map(|(_, id)| *id));
        }
    }
    loop {
        let goods = moves.iter().flat_map(|&id| scope.goods(id));
        let made: BTreeSet<_> = goods.filter(|term| raises(term)).map(|term| term.slot).collect();
        let count = moves.len();
        moves.retain(|&id| scope.goods(id).all(|term| made.contains(&term.slot)));
        if moves.len() == count {
            return moves;
        }
    }
}

/// A guess at what a unit of each slot brings in. It only ranks prizes, so floats will do.
struct Worth(BTreeMap<SlotId, f64>);

impl Worth {
    fn of(relaxed: &Scope, firings: &BTreeSet<MoveId>) -> Self {
        let mut worth = Self(BTreeMap::from([(relaxed.target, 1.0)]));
        for &id in (0..DEPTH).flat_map(|_| firings) {
            let given = worth.given_by(&relaxed.net[id]);
            for term in relaxed.goods(id).filter(|term| term.delta < Integer::ZERO) {
                let each = worth.0.entry(term.slot).or_default();
                *each = each.max(given / -amount(term));
            }
        }
        worth
    }

    fn given_by(&self, step: &Move) -> f64 {
        let given = step.terms.iter().filter(|term| raises(term));
        given.filter_map(|term| Some(self.0.get(&term.slot)? * amount(term))).sum()
    }
}

fn amount(term: &Term) -> f64 {
    term.delta.to_f64().value()
}
