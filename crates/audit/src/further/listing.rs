//! Keeps the list of loops, and says what each later query may leave out because of them.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::{Ask, Exemptions, Inquiry, Lasso, Loop, Query};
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
    pub(super) inquiry: Inquiry,
    pub(super) notes: Vec<LoopNotes>,
    pub(super) listed: Vec<Listed>,
    accepts: Accepts<'a>,
    is_thorough: bool,
}

impl<'a> Listing<'a> {
    pub(super) fn new(
        inquiry: Inquiry,
        audits: &[&TargetAudit],
        accepts: Accepts<'a>,
        is_thorough: bool,
    ) -> Self {
        let mut listed = Vec::new();
        for TargetAudit { findings, notes, .. } in audits {
            let query = Query { ask: Ask::Endless, target: findings.subject().2 };
            let loops = findings.loops().iter().zip(notes);
            listed.extend(loops.map(|(found, notes)| Listed::new(query, found, notes, accepts)));
        }
        Self { inquiry, notes: Vec::new(), listed, accepts, is_thorough }
    }

    /// An audit sets every payer aside, so what it asked is asked again behind an accepted one.
    pub(super) fn accepted_queries(&self) -> impl Iterator<Item = Query> {
        self.listed.iter().filter(|it| it.fate != Fate::SetAside).map(|it| it.query)
    }

    /// A good that grows because of a listed loop is no new cause. Another player's money is.
    pub(super) fn exemptions(&self, query: Query) -> Exemptions {
        let is_money = self.inquiry.money().contains(&query.target);
        let mut exemptions = Exemptions::default();
        for listed in self.listed.iter().filter(|it| !is_money || it.query.target == query.target) {
            listed.fate.apply(listed.payer, listed.query.target, &mut exemptions);
        }
        exemptions
    }
}

impl Listed {
    fn new(query: Query, found: &Loop, notes: &LoopNotes, accepts: Accepts) -> Self {
        let is_accepted = accepts(query.target, found, notes);
        let fate = if is_accepted { Fate::Levied(notes.margin.ceil()) } else { Fate::SetAside };
        Self { query, payer: notes.payer, rates: found.rates(), fate }
    }
}

impl LoopList for Listing<'_> {
    fn has_enough(&self) -> bool {
        !self.is_thorough && self.listed.iter().any(|listed| listed.fate == Fate::SetAside)
    }

    fn explains(&mut self, scope: &Scope, rates: &BTreeSet<RateId>) -> bool {
        let is_money = self.inquiry.money().contains(&scope.target);
        let mut related =
            self.listed.iter().filter(|it| !is_money || it.query.target == scope.target);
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
        let Some(found) = passed(added)? else { return Ok(None) };
        let listed = Listed::new(setting.query(), found, notes, self.accepts);
        let fate = listed.fate.clone();
        self.listed.push(listed);
        self.notes.push(notes.clone());
        Ok(Some(fate))
    }
}
