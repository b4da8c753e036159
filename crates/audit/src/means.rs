//! The net in which each draw is its exact average.
//!
//! The first move of a draw stands for the fewest firings in which each amount comes a whole number
//! of times, and does what they do together. Moves keep their ids.

use std::collections::BTreeMap;

use multiagent_kernel::{Integer, Move, MoveId, Net, Term};
use multiagent_solve::lp::common_factor;

pub(crate) struct Means {
    pub(crate) net: Net,
    batches: BTreeMap<MoveId, Batch>,
}

struct Batch {
    firings: Integer,
    /// For each term, each amount that a firing may add, and in how many of the firings it does.
    odds: Vec<Vec<(Integer, Integer)>>,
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
            let (draw, Move { rate, accounts, .. }) = (real.draw(id), &real[id]);
            let mut terms = draw.first().map(|it| it.terms.clone()).unwrap_or_default();
            if draw.first().is_some_and(|it| it.share.is_some()) {
                let batch = Batch::of(draw);
                for (term, odds) in terms.iter_mut().zip(&batch.odds) {
                    term.delta = odds.iter().map(|(delta, times)| delta * times).sum();
                }
                batches.insert(id, batch);
            }
            Move { rate: *rate, accounts: accounts.clone(), terms, share: None }
        });
        let (opening, caps) = (real.opening.clone(), real.caps.clone());
        let net = Net { opening, caps, moves: moves.collect(), clock: real.clock };
        Some(Self { net, batches })
    }

    /// How many firings a move stands for, if it is a draw.
    pub(crate) fn batch(&self, id: MoveId) -> Option<&Integer> {
        self.batches.get(&id).map(|batch| &batch.firings)
    }

    pub(crate) fn change<'a>(&'a self, id: MoveId, at: usize, term: &'a Term) -> Change<'a> {
        Change { term, odds: self.batches.get(&id).map(|batch| &batch.odds[at][..]) }
    }
}

impl Batch {
    fn of(draw: &[Move]) -> Self {
        let mut odds = vec![BTreeMap::<_, Integer>::new(); draw[0].terms.len()];
        let mut total = Integer::ZERO;
        for outcome in draw {
            let weight = outcome.weight();
            for (odds, term) in odds.iter_mut().zip(&outcome.terms) {
                *odds.entry(&term.delta).or_default() += &weight;
            }
            total += weight;
        }
        let common = common_factor(odds.iter().flat_map(BTreeMap::values).chain([&total]));
        let reduced = |(delta, weight): (&Integer, Integer)| (delta.clone(), weight / &common);
        let odds = odds.into_iter().map(|odds| odds.into_iter().map(reduced).collect()).collect();
        Self { firings: total / &common, odds }
    }
}
