//! The net in which each draw is its exact average.
//!
//! The first move of a draw stands for the fewest firings in which each amount comes a whole number
//! of times, and does what they do together. Moves keep their ids.

use std::collections::BTreeMap;

use multiagent_kernel::{Draws, Integer, Move, MoveId, Net, Term};
use multiagent_solve::lp::common_factor;

pub(crate) struct Means {
    pub(crate) net: Net,
    batches: BTreeMap<MoveId, Batch>,
}

struct Batch {
    firings: Integer,
    /// For each term, each amount that a firing may add, and in how many of the firings it does.
    /// Where several draws give too many different sums, only their average is known.
    odds: Vec<Option<Vec<(Integer, Integer)>>>,
}

/// What a move does to one slot, firing by firing.
#[derive(Clone, Copy)]
pub(crate) struct Change<'a> {
    pub(crate) term: &'a Term,
    odds: Option<&'a [(Integer, Integer)]>,
}

impl<'a> Change<'a> {
    pub(crate) fn certain(term: &'a Term) -> Self {
        Self { term, odds: None }
    }

    /// Each amount that a firing may add, and how many of the move's firings do.
    pub(crate) fn jumps(self) -> impl Iterator<Item = (&'a Integer, &'a Integer)> + Clone {
        static ONCE: Integer = Integer::ONE;
        let odds = self.odds.into_iter().flatten().map(|(delta, times)| (delta, times));
        odds.chain(self.odds.is_none().then_some((&self.term.delta, &ONCE)))
    }

    pub(crate) fn is_drawn(self) -> bool {
        self.odds.is_some()
    }

    pub(crate) fn stirs(self) -> bool {
        self.jumps().any(|(delta, _)| !delta.is_zero())
    }
}

impl Means {
    /// There are none for a net without chance.
    pub(crate) fn of(real: &Net) -> Option<Self> {
        real.moves.iter().find(|it| it.share.is_some())?;
        let mut batches = BTreeMap::new();
        let moves = real.move_ids().map(|id| {
            let (draw, Move { rate, accounts, chosen, .. }) = (real.draw(id), &real[id]);
            let terms = match draw {
                [] => Vec::new(),
                [certain @ Move { share: None, .. }] => certain.terms.clone(),
                _ => {
                    let (batch, terms) = Batch::of(Draws(draw));
                    batches.insert(id, batch);
                    terms
                }
            };
            Move {
                rate: *rate,
                accounts: accounts.clone(),
                terms,
                share: None,
                chosen: chosen.clone(),
            }
        });
        let (opening, caps) = (real.opening.clone(), real.caps.clone());
        let net = Net {
            opening,
            caps,
            moves: moves.collect(),
            clock: real.clock,
            loose: real.loose.clone(),
        };
        Some(Self { net, batches })
    }

    /// How many firings a move stands for, if it is a draw.
    pub(crate) fn batch(&self, id: MoveId) -> Option<&Integer> {
        self.batches.get(&id).map(|batch| &batch.firings)
    }

    pub(crate) fn change<'a>(&'a self, id: MoveId, at: usize, term: &'a Term) -> Change<'a> {
        Change { term, odds: self.batches.get(&id).and_then(|batch| batch.odds[at].as_deref()) }
    }
}

impl Batch {
    /// The batch of a firing, and what it does.
    fn of(draws: Draws) -> (Self, Vec<Term>) {
        let total = draws.total();
        let (odds, mut terms): (Vec<_>, Vec<_>) =
            draws.swings().map(|swing| (swing.odds(), swing.term)).unzip();
        let weights = odds.iter().flatten().flat_map(BTreeMap::values);
        let sums = terms.iter().map(|term| &term.delta);
        let common = common_factor(weights.chain(sums).chain([&total]));
        terms.iter_mut().for_each(|term| term.delta /= &common);
        let reduced = |odds: BTreeMap<_, Integer>| {
            odds.into_iter().map(|(delta, weight)| (delta, weight / &common)).collect()
        };
        let odds = odds.into_iter().map(|odds| odds.map(reduced)).collect();
        (Self { firings: total / &common, odds }, terms)
    }
}
