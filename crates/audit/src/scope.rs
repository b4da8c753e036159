//! A model as the audit sees it: the moves that may fire, and the range of each slot.

use std::{cell::OnceCell, collections::BTreeSet};

use multiagent_evidence::{Ceilings, Flaw, Model, PriceProof, Prices, Range, Reach, Rejection};
use multiagent_kernel::{Budget, Integer, MoveId, Net, RateId, SlotId, Stop, Term};
use multiagent_solve::lp::Effort;

use crate::{ranges, weightings};

pub(crate) struct Scope<'a> {
    pub(crate) model: &'a Model,
    pub(crate) net: &'a Net,
    pub(crate) target: SlotId,
    pub(crate) budget: &'a Budget<'a>,
    /// The range of each slot.
    pub(crate) ranges: Vec<Range>,
    /// The moves that may fire, each after some that make it possible.
    pub(crate) live: Vec<MoveId>,
    ceilings: Ceilings,
    changers: OnceCell<Vec<[Vec<MoveId>; 2]>>,
    by_name: OnceCell<Vec<MoveId>>,
    ranks: Vec<usize>,
}

impl<'a> Scope<'a> {
    /// The scope in which some rates never fire, with ceilings that take near-linear time.
    pub(crate) fn new(
        model: &'a Model,
        net: &'a Net,
        target: SlotId,
        without: &BTreeSet<RateId>,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Stop> {
        let moves = net.move_ids().filter(|&id| !without.contains(&net[id].rate));
        let Reach { ranges, live } = ranges::spread(net, moves, budget)?;
        let mut ranks = vec![0; net.moves.len()];
        live.iter().enumerate().for_each(|(rank, id)| ranks[id.index()] = rank);
        let ceilings = Ceilings { ranges: ranges::claim(net, &ranges), weightings: Vec::new() };
        let (changers, by_name) = Default::default();
        Ok(Self { model, net, target, budget, ranges, live, ceilings, changers, by_name, ranks })
    }

    /// Narrows the scope with weightings, where that is affordable.
    pub(crate) fn sharpen(&mut self) -> Result<(), Stop> {
        let Some(ceilings) = weightings::find(self, &mut Effort(20_000_000))? else {
            return Ok(());
        };
        if let Some(reach) = accepted(ceilings.check(self.net, &self.live, self.budget))? {
            (self.ranges, self.live, self.ceilings) = (reach.ranges, reach.live, ceilings);
            (self.changers, self.by_name) = Default::default();
        }
        Ok(())
    }

    pub(crate) fn proof(&self, prices: Prices) -> PriceProof {
        PriceProof { ceilings: self.ceilings.clone(), prices }
    }

    /// Where a move stands in the order of [`Self::live`].
    pub(crate) fn rank(&self, id: MoveId) -> usize {
        self.ranks[id.index()]
    }

    pub(crate) fn name(&self, id: MoveId) -> &'a str {
        &self.model.rate(self.net[id].rate).name
    }

    /// The live moves, in the order of their names.
    pub(crate) fn by_name(&self) -> &[MoveId] {
        self.by_name.get_or_init(|| {
            let mut named: Vec<_> = self.live.iter().map(|&id| (self.name(id), id)).collect();
            named.sort_unstable();
            named.into_iter().map(|(_, id)| id).collect()
        })
    }

    /// The live moves that raise a slot, or else those that lower it.
    pub(crate) fn changers(&self, slot: SlotId, raise: bool) -> &[MoveId] {
        let index = self.changers.get_or_init(|| {
            let mut index = vec![<[Vec<_>; 2]>::default(); self.ranges.len()];
            for &id in &self.live {
                for term in self.net[id].terms.iter().filter(|term| !term.delta.is_zero()) {
                    index[term.slot.index()][usize::from(raises(term))].push(id);
                }
            }
            index
        });
        &index[slot.index()][usize::from(raise)]
    }

    /// The terms by which a move changes anything but the target and the clock.
    pub(crate) fn goods(&self, id: MoveId) -> impl Iterator<Item = &'a Term> + Clone + use<'a> {
        let (target, clock) = (self.target, self.net.clock);
        let is_good = move |it: &&Term| it.slot != target && Some(it.slot) != clock;
        self.net[id].terms.iter().filter(is_good).filter(|term| !term.delta.is_zero())
    }

    /// What a move adds to the target.
    pub(crate) fn pay(&self, id: MoveId) -> Integer {
        self.net[id].delta(self.target)
    }

    /// Whether a move can be stopped by too much of the target.
    pub(crate) fn limits_target(&self, id: MoveId) -> bool {
        self.net[id].term(self.target).is_some_and(|term| term.most.is_some())
    }

    pub(crate) fn is_intended(&self, id: MoveId) -> bool {
        self.model.rate(self.net[id].rate).intended
    }

    pub(crate) fn has_ceiling(&self, slot: SlotId) -> bool {
        self.ranges[slot.index()].ceiling.is_some()
    }

    pub(crate) fn opening(&self, slot: SlotId) -> &'a Integer {
        &self.net.opening[slot.index()]
    }
}

pub(crate) fn raises(term: &Term) -> bool {
    term.delta > Integer::ZERO
}

/// The answer of a check on one of the audit's own proposals. A flaw is a bug here, which costs a
/// finding and can never make a wrong one.
pub(crate) fn accepted<T>(checked: Result<T, Rejection>) -> Result<Option<T>, Stop> {
    match checked {
        Ok(value) => Ok(Some(value)),
        Err(Rejection::Stopped(stop)) => Err(stop),
        Err(Rejection::Flawed(flaw)) => Ok(overlook(&flaw)),
    }
}

fn overlook<T>(flaw: &Flaw) -> Option<T> {
    debug_assert!(false, "the audit made a flawed proposal: {flaw:?}");
    None
}

/// `a / b`, rounded up, for a positive `b` and an `a` that is not negative.
pub(crate) fn ceil_div(a: &Integer, b: &Integer) -> Integer {
    (a + b - 1u8) / b
}

pub(crate) fn magnitude(number: &Integer) -> Integer {
    if *number < Integer::ZERO { -number } else { number.clone() }
}
