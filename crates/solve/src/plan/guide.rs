//! An estimate of the cost to a goal that is derived from the net, and is never too high.
//!
//! It is the largest of the distances in some projections, some counting bounds, and the first of
//! those bounds together with the distances under the costs that it leaves over. Costs are rounded
//! down to machine words for this, which can only lower it.

use dashu_base::BitTest;
use multiagent_kernel::{Budget, Integer, Net, Stop};

use super::{
    costs::Costs,
    counting::{self, Count},
    projection::{self, Projection},
    regions::Regions,
    variables::Variables,
};
use crate::engine::{Meter, Space, StateId, Survey};

/// The most that a cost or a distance counts for.
pub(super) const FAR: u64 = 1 << 62;
/// The bits that are kept of the cheapest move that costs anything.
const PRECISION: usize = 40;

/// What a guide is derived from.
pub(super) struct Subject<'a> {
    pub(super) net: &'a Net,
    pub(super) survey: &'a Survey,
    pub(super) regions: &'a Regions<'a>,
    pub(super) variables: &'a Variables<'a>,
    pub(super) budget: &'a Budget<'a>,
}

#[derive(Default)]
pub(super) struct Guide {
    /// Whether counting rules out every goal.
    is_hopeless: bool,
    /// The low bits that were dropped from each cost.
    shift: usize,
    projections: Vec<Projection>,
    counts: Vec<Count>,
    /// Projections that add to the first count.
    beside: Vec<Projection>,
}

impl Guide {
    /// The guide to one sum.
    pub(super) fn derive(
        subject: &Subject,
        costs: &Costs,
        sum: usize,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let Subject { net, survey, variables, budget, .. } = subject;
        let charges = costs.prices.iter().map(|price| &price.charged[sum]);
        let weights = costs.levels[sum].iter().map(|level| &level.weight);
        let bits = charges.clone().chain(weights).filter(|it| !it.is_zero()).map(BitTest::bit_len);
        let shift = bits.min().unwrap_or(0).saturating_sub(PRECISION);
        let rough = |cost: &Integer| u64::try_from(cost >> shift).map_or(FAR, |it| it.min(FAR));
        let charges: Vec<_> = charges.map(rough).collect();
        let mut of_moves = vec![0; net.moves.len()];
        survey.live.iter().for_each(|&id| of_moves[id.index()] = charges[costs.class(id)]);
        let levels: Vec<_> =
            costs.levels[sum].iter().map(|it| (it.slot, rough(&it.weight))).collect();

        let Some(counts) = counting::counts(subject, &of_moves, &levels, meter)? else {
            return Ok(Self { is_hopeless: true, ..Self::default() });
        };
        let mut beside = Vec::new();
        if let Some(count) = counts.first() {
            let mut rest = of_moves.clone();
            for &id in &survey.live {
                meter.tick(16 * net[id].terms.len())?;
                rest[id.index()] -= count.fall(&net[id]);
            }
            if rest.iter().any(|&cost| cost > 0) {
                beside = projection::partition(variables, rest, budget, meter)?;
            }
        }
        let projections = projection::partition(variables, of_moves, budget, meter)?;
        Ok(Self { is_hopeless: false, shift, projections, counts, beside })
    }

    /// The least that is still to be charged from a state, or nothing if it leads to no goal.
    #[inline]
    pub(super) fn ahead(&self, space: &Space, id: StateId) -> Option<Integer> {
        if self.is_hopeless {
            return None;
        }
        let total = |projections: &[Projection]| {
            projections
                .iter()
                .try_fold(0, |total, it| Some(FAR.min(total + it.distance(space, id)?)))
        };
        let (alone, mut beside) = (total(&self.projections)?, total(&self.beside)?);
        let counts = self.counts.iter().map(|it| it.at(space, id) + std::mem::take(&mut beside));
        Some(Integer::from(counts.fold(alone, u64::max)) << self.shift)
    }

    /// About what [`Self::ahead`] takes.
    pub(super) fn work(&self) -> usize {
        let projections = self.projections.iter().chain(&self.beside).map(Projection::work);
        projections.chain(self.counts.iter().map(Count::work)).sum()
    }
}
