//! Where a search hands in its loops.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::{Exemptions, Findings, Lasso};
use multiagent_kernel::{Integer, RateId, SlotId, Stop};

use crate::{notes::LoopNotes, scope::Scope};

/// What becomes of a rate of a listed loop while the next is sought.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    SetAside(RateId),
    /// It counts as paying so much less.
    Levied(RateId, Integer),
}

impl Fate {
    pub(crate) fn is_set_aside(&self) -> bool {
        matches!(self, Self::SetAside(_))
    }

    pub(crate) fn apply(&self, target: SlotId, exemptions: &mut Exemptions) {
        match self {
            Self::SetAside(rate) => drop(exemptions.without.insert(*rate)),
            Self::Levied(payer, levy) => {
                let most = exemptions.levies.entry((*payer, target)).or_default();
                *most = levy.max(most).clone();
            }
        }
    }
}

pub(crate) trait LoopList {
    /// Whether what is listed fails the audit already, so that more loops are worth only so much work.
    fn has_enough(&self) -> bool {
        false
    }

    /// Whether a loop that is listed already has all of some rates, and so the same cause.
    fn explains(&mut self, scope: &Scope, rates: &BTreeSet<RateId>) -> bool;

    /// Has a loop checked, with what it adds to the start, and lists it if it holds.
    fn enter(
        &mut self,
        scope: &Scope,
        proposal: (BTreeMap<SlotId, Integer>, Lasso),
        notes: &LoopNotes,
    ) -> Result<Option<Fate>, Stop>;
}

impl LoopList for Findings<'_> {
    fn explains(&mut self, _: &Scope, _: &BTreeSet<RateId>) -> bool {
        false
    }

    fn enter(
        &mut self,
        scope: &Scope,
        (_, lasso): (BTreeMap<SlotId, Integer>, Lasso),
        notes: &LoopNotes,
    ) -> Result<Option<Fate>, Stop> {
        Ok(scope.accepted(self.add_loop(lasso, scope.budget))?.map(|_| Fate::SetAside(notes.cause)))
    }
}
