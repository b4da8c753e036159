//! Keeps the list of loops, and says what each later query may leave out because of them.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::{Ask, CheckedModel, Exemptions, Inquiry, Lasso, Loop, Query};
use multiagent_kernel::{Integer, RateId, SlotId, Stop};

use super::Accepts;
use crate::{
    ladder::TargetAudit,
    loops::{Fate, LoopList},
    notes::LoopNotes,
    scope::{Scope, passed},
};

/// A loop of an audit, or of the inquiry.
pub(super) struct Listed {
    pub(super) query: Query,
    pub(super) payer: RateId,
    pub(super) rates: BTreeSet<RateId>,
    pub(super) fate: Fate,
}

pub(super) struct Listing<'a> {
    model: &'a CheckedModel,
    pub(super) inquiry: Inquiry,
    pub(super) notes: Vec<LoopNotes>,
    pub(super) listed: Vec<Listed>,
    accepts: Accepts<'a>,
    is_thorough: bool,
}

impl<'a> Listing<'a> {
    pub(super) fn new(
        (model, inquiry): (&'a CheckedModel, Inquiry),
        audits: &[&TargetAudit],
        accepts: Accepts<'a>,
        is_thorough: bool,
    ) -> Self {
        let mut listing =
            Self { model, inquiry, notes: Vec::new(), listed: Vec::new(), accepts, is_thorough };
        for TargetAudit { findings, notes, .. } in audits {
            let query = Query { ask: Ask::Endless, target: findings.subject().2 };
            for (found, notes) in findings.loops().iter().zip(notes) {
                listing.add(query, found, notes);
            }
        }
        listing
    }

    /// Where a loop may yet be excused, only its payer is set aside, so that it hides the fewest.
    fn add(&mut self, query: Query, found: &Loop, notes: &LoopNotes) -> Fate {
        let fate = match (self.accepts)(query.target, found, notes) {
            true if notes.varies() => Fate::SetAside(notes.payer),
            true => Fate::Levied(notes.payer, notes.margin.ceil()),
            false => Fate::SetAside(if self.is_thorough { notes.payer } else { notes.cause }),
        };
        self.listed.push(Listed {
            query,
            payer: notes.payer,
            rates: found.rates(),
            fate: fate.clone(),
        });
        fate
    }

    /// An audit sets every cause aside, so what it asked is asked again behind an accepted loop.
    pub(super) fn accepted_queries(&self) -> impl Iterator<Item = Query> {
        self.listed.iter().filter(|it| !it.fate.is_set_aside()).map(|it| it.query)
    }

    /// Whether a loop on one slot accounts for those on another that share its cause. A good that
    /// grows because of a listed loop is no new cause. Another player's money is.
    pub(super) fn speaks_for(&self, listed: SlotId, other: SlotId) -> bool {
        let (money, owner) = (self.inquiry.money(), |slot| self.model.owner(slot));
        listed == other
            || !money.contains(&other)
            || money.contains(&listed) && owner(listed) == owner(other) && !self.is_thorough
    }

    pub(super) fn exemptions(&self, query: Query) -> Exemptions {
        let mut exemptions = Exemptions::default();
        for listed in self.listed.iter().filter(|it| self.speaks_for(it.query.target, query.target))
        {
            listed.fate.apply(listed.query.target, &mut exemptions);
        }
        exemptions
    }
}

impl LoopList for Listing<'_> {
    fn has_enough(&self) -> bool {
        !self.is_thorough && self.listed.iter().any(|listed| listed.fate.is_set_aside())
    }

    fn explains(&mut self, scope: &Scope, rates: &BTreeSet<RateId>) -> bool {
        let mut related =
            self.listed.iter().filter(|it| self.speaks_for(it.query.target, scope.target));
        related.any(|listed| rates.is_subset(&listed.rates))
    }

    fn enter(
        &mut self,
        scope: &Scope,
        (needs, lasso): (BTreeMap<SlotId, Integer>, Lasso),
        notes: &LoopNotes,
    ) -> Result<Option<Fate>, Stop> {
        let setting = scope.setting.expect("a query is asked in a setting");
        let added = self.inquiry.add_loop((scope.model, setting), needs, lasso, scope.budget);
        let Some(found) = passed(added)?.cloned() else { return Ok(None) };
        self.notes.push(notes.clone());
        Ok(Some(self.add(setting.query(), &found, notes)))
    }
}
