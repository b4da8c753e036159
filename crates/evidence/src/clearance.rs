//! One price proof for many targets: it holds for every slot that it gives a positive price.

use std::collections::BTreeSet;

use multiagent_kernel::{Budget, SlotId};

use crate::{CheckedModel, PriceProof, Proof, Rejection, Verdict, rejection::Flaw};

/// Slots that cannot grow from nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clearance {
    proof: PriceProof,
    slots: BTreeSet<SlotId>,
    verdict: Verdict,
    on_average: bool,
}

impl Clearance {
    /// Works out which slots a proof clears. It may not rest on the clock, or on any weighting.
    pub fn check(
        model: &CheckedModel,
        proof: PriceProof,
        budget: &Budget,
    ) -> Result<Self, Rejection> {
        let net = model.audited().map_err(Flaw::from)?;
        let timed = net.clock.is_some_and(|clock| proof.prices.contains_key(&clock));
        if timed || !proof.ceilings.weightings.is_empty() {
            return Err(Flaw::LoopsLeft.into());
        }
        let priced = proof.prices.iter().filter(|(_, price)| price.is_unit());
        let mut slots: BTreeSet<_> = priced.map(|(slot, _)| *slot).collect();
        let (mut verdict, mut on_average) = (Verdict::Bounded, false);
        if let Some(&unit) = slots.first() {
            let proved =
                Proof::Prices(proof.clone()).check(model, unit, &BTreeSet::new(), budget)?;
            on_average = proved.on_average;
            if on_average || !proved.income.is_empty() {
                verdict = Verdict::Fair;
            }
        }
        let reach = proof.ceilings.check(net, &net.move_ids().collect::<Vec<_>>(), budget)?;
        let capped = net.slot_ids().filter(|slot| reach.ranges[slot.index()].ceiling.is_some());
        slots.extend(capped.filter(|&slot| model.rules().is_declared(slot)));
        Ok(Self { proof, slots, verdict, on_average })
    }

    /// The proof.
    pub fn proof(&self) -> &PriceProof {
        &self.proof
    }

    /// The slots.
    pub fn slots(&self) -> &BTreeSet<SlotId> {
        &self.slots
    }

    /// Whether it holds only for the average of each draw.
    pub fn is_on_average(&self) -> bool {
        self.on_average
    }

    /// `bounded`, or `fair` where intended rates or luck may raise some of them without end.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }
}
