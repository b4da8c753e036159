//! One audit of a model, for one target or for many, and what it comes to.

use std::collections::BTreeSet;

use multiagent_evidence::{
    Allowed, Ask, CheckedModel, Clearance, Findings, Flaw, Growth, Loop, Premises, Query, Review,
    Verdict, Withheld,
};
use multiagent_kernel::{Budget, Integer, RateId, SlotId, Stop};
use tracing::info_span;

use crate::{
    baseline::{self, Baseline},
    best_plan,
    fixes::Changes,
    further::{Accepts, Brief, Further, inquire},
    ladder::{Question, TargetAudit, audit_target, climb},
    notes::{Listed, LoopNotes},
    pace::Pacemaker,
};

/// Up to so many targets times rates, each of several targets gets a ladder of its own.
const EACH_ALONE: usize = 100_000;
/// The most loops that are given a pace.
const TIMED: usize = 100;

/// What to audit a model for.
#[derive(Clone, Debug)]
pub struct Request {
    /// The slots that get a verdict.
    pub targets: Targets,
    /// What is taken as given.
    pub premises: Premises,
    /// Whether someone vouches for the model.
    pub review: Review,
    /// The loops that are no finding.
    pub baseline: Baseline,
}

/// The slots that get a verdict.
#[derive(Clone, Debug)]
pub enum Targets {
    /// One slot, and the gain that is allowed on it.
    One(SlotId, Option<Integer>),
    /// Each of these.
    Each(Vec<SlotId>),
    /// Every slot but those of sets. One proof clears most of them.
    All,
}

/// What an audit has shown.
#[derive(Debug)]
pub struct Report<'a> {
    pub(crate) model: &'a CheckedModel,
    request: Request,
    sets: BTreeSet<SlotId>,
    /// The verdict on each target that is not cleared.
    pub targets: Vec<TargetAudit<'a>>,
    /// The proof for the slots that needed no audit of their own.
    pub clearance: Option<Clearance>,
    /// The proof for slots that grow with those of the audits.
    pub growth: Growth,
    /// The targets that there was no time for.
    pub unaudited: Vec<SlotId>,
    /// What was found past the verdicts. There is none where there was no time to look.
    pub further: Option<Further>,
    /// The loops of every kind: those on money first, and then by their gain.
    pub loops: Vec<Listed>,
    /// The changes that end them together, once the report is advised.
    pub(crate) changes: Option<Changes>,
    /// The rates whose price is a number that other rates have too. A fix changes those last.
    pub sharing: BTreeSet<RateId>,
    /// How the gain stands to what is allowed, where that was asked.
    pub allowance: Option<Allowance>,
    /// The limit that ended some of the work early.
    pub stop: Option<Stop>,
    /// Whether a ladder may leave out its costliest rungs.
    may_put_off: bool,
}

/// How the gain stands to what is allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allowance {
    /// It is proved that no more can be gained.
    Kept,
    /// The same, once the profit of accepted loops is taken out.
    KeptBesidesAccepted,
    /// Steps that were replayed gain more.
    Passed,
    /// Neither was shown.
    Open,
}

/// What a report comes to, if the model can be relied on. They are in order of gravity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Conclusion {
    /// All is well, and that is proved.
    Clear,
    /// Nothing was found, and something is not ruled out.
    Undecided,
    /// Something is wrong.
    Finding,
}

/// Gives each target a verdict, and lists the loops of every kind.
pub fn audit<'a>(
    model: &'a CheckedModel,
    request: Request,
    budget: &Budget,
) -> Result<Report<'a>, Flaw> {
    // A loop that is out of the start's reach fails the audit too, and is found at far less cost.
    let may_put_off =
        !request.premises.closed && !matches!(request.targets, Targets::One(_, Some(_)));
    let first = attempt(model, request, may_put_off, budget)?;
    let is_put_off = first.targets.iter().any(|audit| audit.is_put_off);
    if is_put_off && !first.has_finding() {
        attempt(model, first.request, false, budget)
    } else {
        Ok(first)
    }
}

fn attempt<'a>(
    model: &'a CheckedModel,
    request: Request,
    may_put_off: bool,
    budget: &Budget,
) -> Result<Report<'a>, Flaw> {
    let (targets, clearance, growth, unaudited, further) = Default::default();
    let (loops, changes, sharing, allowance, stop) = Default::default();
    let is_set = |&slot: &SlotId| request.premises.sets.contains(&model.rules().slot(slot).asset);
    let sets = model.rules().declared_slots().filter(is_set).collect();
    let mut report = Report {
        model,
        request,
        sets,
        targets,
        clearance,
        growth,
        unaudited,
        further,
        loops,
        changes,
        sharing,
        allowance,
        stop,
        may_put_off,
    };
    let size = model.rules().rates().len();
    let mut max_gain = None;
    match report.request.targets.clone() {
        Targets::One(slot, allowed) => {
            report.add_target(slot, allowed.clone(), budget)?;
            max_gain = allowed;
        }
        Targets::Each(slots) if slots.len() > 2 && slots.len() * size > EACH_ALONE => {
            report.survey(Some(&slots), budget)?;
        }
        Targets::Each(slots) => {
            slots.into_iter().try_for_each(|slot| report.add_target(slot, None, budget))?;
        }
        Targets::All => report.survey(None, budget)?,
    }
    let baseline = &report.request.baseline;
    let accepts = |target, found: &Loop, notes: &LoopNotes| baseline.accepts(target, found, notes);
    report.further = report.look_further(&accepts, max_gain.is_some(), budget)?;
    report.stop = report.stop.or(report.further.as_ref().and_then(|further| further.stop));
    report.loops = report.list(report.further.as_ref());
    for Listed { target, found, .. } in
        report.loops.iter().filter(|it| it.found.needs.is_empty()).take(8)
    {
        let audits = report.targets.iter_mut().filter(|it| it.findings.subject().2 == *target);
        audits
            .for_each(|audit| best_plan::repeat(model.rules(), &mut audit.findings, found, budget));
    }
    if let Some(max_gain) = max_gain {
        report.weigh(max_gain, budget)?;
    }
    Ok(report)
}

/// Whether a loop is a limited one that an `allow` excuses.
fn is_paced(further: Option<&Further>, target: SlotId, found: &Loop) -> bool {
    found.withheld.contains(&Withheld::Limited) && further.is_some_and(|it| it.allows(target))
}

/// The other limits are each solver's own, and the next may keep within them.
pub(crate) fn ends_all_work(stop: Option<Stop>) -> bool {
    matches!(stop, Some(Stop::Time | Stop::Interrupt))
}

impl Report<'_> {
    /// Climbs the ladder for one more target, if there is time.
    pub(crate) fn add_target(
        &mut self,
        target: SlotId,
        max_gain: Option<Integer>,
        budget: &Budget,
    ) -> Result<(), Flaw> {
        if ends_all_work(self.stop) {
            self.unaudited.push(target);
            return Ok(());
        }
        let slots = self.model.rules().declared_slots();
        let is_asked = |slot| self.request.premises.only == Some(slot);
        let owner = |slot| self.model.owner(slot);
        let is_price =
            |&slot: &SlotId| is_asked(slot) || owner(slot) == owner(target) && self.is_money(slot);
        let money: Vec<_> = slots.filter(is_price).chain(self.summed(target)).collect();
        let question = Question { target, review: self.request.review, max_gain };
        let audit = climb(self.model, &question, &money, &self.sets, self.may_put_off, budget)?;
        self.stop = audit.stop.or(self.stop);
        self.targets.push(audit);
        Ok(())
    }

    /// Where the target is a sum, its own slot and those that it adds up.
    fn summed(&self, target: SlotId) -> Vec<SlotId> {
        let sum = self.model.rules().sum().filter(|(sum, _)| *sum == target);
        sum.into_iter().flat_map(|(sum, terms)| terms.iter().map(|it| it.0).chain([sum])).collect()
    }

    fn look_further(
        &self,
        accepts: Accepts,
        is_thorough: bool,
        budget: &Budget,
    ) -> Result<Option<Further>, Flaw> {
        let has_failed = |TargetAudit { findings, notes, is_cut_short, .. }: &TargetAudit| {
            let mut loops = findings.loops().iter().zip(notes);
            *is_cut_short
                && loops.any(|(found, notes)| !accepts(findings.subject().2, found, notes))
        };
        let has_ended = |audit| has_failed(audit) || ends_all_work(audit.stop);
        if !self.unaudited.is_empty() || self.targets.iter().any(has_ended) {
            return Ok(None);
        }
        let audits = &self.targets.iter().collect::<Vec<_>>();
        let (premises, review) = (self.request.premises.clone(), self.request.review);
        let clearance = self.clearance.as_ref();
        let brief = Brief { premises, review, audits, clearance, accepts, is_thorough };
        inquire(self.model, brief, budget).map(Some)
    }

    fn list(&self, further: Option<&Further>) -> Vec<Listed> {
        let listed = |Query { ask, target }, found: &Loop, notes: &LoopNotes, is_further| Listed {
            target,
            found: found.clone(),
            notes: notes.clone(),
            is_further,
            is_accepted: self.request.baseline.accepts(target, found, notes),
            is_allowed: is_paced(further, target, found),
            pace: None,
            folded: Vec::new(),
            ask,
        };
        let mut loops = Vec::new();
        for TargetAudit { findings, notes, .. } in &self.targets {
            let query = Query { ask: Ask::Endless, target: findings.subject().2 };
            let own = findings.loops().iter().zip(notes);
            loops.extend(own.map(|(found, notes)| listed(query, found, notes, false)));
        }
        let others = further.iter().flat_map(|it| it.inquiry.loops().iter().zip(&it.notes));
        loops.extend(others.map(|((query, found), notes)| listed(*query, found, notes, true)));

        self.order(&mut loops);
        loops
    }

    pub(crate) fn is_money(&self, slot: SlotId) -> bool {
        let currencies = &self.request.premises.currencies;
        !self.summed(slot).is_empty()
            || self.model.asset_of(slot).is_some_and(|asset| {
                currencies.contains(&self.model.rules().slot(slot).asset)
                    || currencies.is_empty()
                        && self.model.document().currency.as_ref() == Some(&asset.name)
            })
    }

    /// Settles how the one target stands to the gain that is allowed.
    fn weigh(&mut self, max_gain: Integer, budget: &Budget) -> Result<(), Flaw> {
        let findings = &self.targets[0].findings;
        let (target, allowance) = (findings.subject().2, Allowance::of(findings, &max_gain));
        for Listed { target: raised, found, is_allowed, .. } in &mut self.loops {
            let is_covered =
                *raised == target && found.needs.is_empty() && !found.limited_by.is_empty();
            *is_allowed |= is_covered && allowance == Allowance::Kept;
        }
        self.allowance = Some(allowance);
        let accepted: Vec<_> = self.loops.iter().filter(|listed| listed.is_accepted).collect();
        if accepted.is_empty() || allowance == Allowance::Kept || self.has_finding() {
            return Ok(());
        }
        let _span = info_span!("without the profit of accepted loops").entered();
        let rest = baseline::at_break_even(self.model, &accepted);
        let name = self.model.slot_name(target);
        let mut slots = rest.rules().slot_ids();
        self.allowance = Some(Allowance::KeptBesidesAccepted);
        // A slot that no rate names any more can gain nothing.
        let Some(target) = slots.find(|&slot| rest.slot_name(slot) == name) else { return Ok(()) };
        let question =
            Question { target, review: self.request.review, max_gain: Some(max_gain.clone()) };
        let TargetAudit { findings, stop, .. } = audit_target(&rest, &question, budget)?;
        self.stop = self.stop.or(stop);
        match Allowance::of(&findings, &max_gain) {
            _ if !findings.loops().is_empty() => self.allowance = Some(Allowance::Passed),
            Allowance::Kept => {}
            other => self.allowance = Some(other),
        }
        Ok(())
    }

    /// Works out how fast each loop gains that time holds back. Where a limit stops that, some have no pace.
    pub fn time_loops(&mut self, budget: &Budget) {
        let pacemaker = (!self.loops.is_empty())
            .then(|| Pacemaker::new(self.model, &self.request.premises, budget));
        let Some(Ok(Some(pacemaker))) = pacemaker else { return };
        for listed in self.loops.iter_mut().take(TIMED) {
            listed.pace = pacemaker.of(listed).ok().flatten();
        }
        // A long pass gains more than a short one, however slow it is.
        let alike = |one: &Listed, next: &Listed| {
            one.target == next.target && one.pace.is_some() && next.pace.is_some()
        };
        for loops in self.loops.chunk_by_mut(alike) {
            loops.sort_by_cached_key(|it| {
                std::cmp::Reverse(it.pace.as_ref().map(|it| it.gain.clone()))
            });
        }
    }

    /// Each `allow` that is of concern, unless there was no time to look.
    pub fn allowed(&self) -> &[Allowed] {
        self.further.as_ref().map_or(&[], |further| further.inquiry.allowed())
    }

    /// What was asked.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// What was found past the verdicts, where nothing graver makes it beside the point.
    pub fn further_of_concern(&self) -> Option<&Further> {
        let has_stockpile =
            self.targets.iter().any(|audit| audit.findings.has_unlisted_stockpile());
        let is_grave = self.has_finding() || has_stockpile || self.verdict() == Verdict::Unknown;
        self.further.as_ref().filter(|_| !is_grave)
    }

    /// The queries that were asked to the end, and left open.
    pub fn open_queries(&self) -> impl Iterator<Item = Query> {
        let further = self.further_of_concern().filter(|further| further.stop.is_none());
        further
            .into_iter()
            .flat_map(|it| it.unsettled.iter().filter(|query| !it.allows(query.target)))
            .copied()
    }

    /// Every loop, also those that are not listed because they share a payer with one that is.
    /// There is no such list where the time ran out, or the audit was interrupted.
    pub fn every_loop(&self, budget: &Budget) -> Result<Option<Vec<Listed>>, Flaw> {
        let further = self.look_further(&|_, _, _| true, true, budget)?;
        let further = further.filter(|further| !ends_all_work(further.stop));
        Ok(further.map(|further| self.list(Some(&further))))
    }

    /// The worst answer for any target: unbounded, then unknown, then fair, then bounded.
    pub fn verdict(&self) -> Verdict {
        let audited = self.targets.iter().map(|audit| audit.findings.verdict());
        let cleared = self.clearance.iter().map(Clearance::verdict);
        let unaudited = self.unaudited.first().map(|_| Verdict::Unknown);
        let grown = self.growth.slots().iter().find(|&&slot| self.is_target(slot));
        let grown = grown.map(|_| Verdict::Unbounded);
        let all: Vec<_> = audited.chain(cleared).chain(unaudited).chain(grown).collect();
        let mut by_gravity = [Verdict::Unbounded, Verdict::Unknown, Verdict::Fair].into_iter();
        by_gravity.find(|verdict| all.contains(verdict)).unwrap_or(Verdict::Bounded)
    }

    /// Whether some loop has no excuse.
    pub fn has_finding(&self) -> bool {
        self.loops.iter().any(|listed| !listed.is_accepted && !listed.is_allowed)
    }

    /// Whether the loops that no verdict speaks of are all listed.
    pub(crate) fn is_further_complete(&self) -> bool {
        self.further.as_ref().is_some_and(Further::is_complete)
    }

    /// Whether it is proved that, with the listed loops mended, no other is left.
    pub fn is_complete(&self) -> bool {
        self.is_further_complete() && self.targets.iter().all(|audit| audit.findings.is_complete())
    }

    /// What the verdict on one target comes to by itself.
    pub fn conclusion_on(&self, TargetAudit { findings, notes, .. }: &TargetAudit) -> Conclusion {
        let (target, mut loops) = (findings.subject().2, findings.loops().iter().zip(notes));
        match self.allowance {
            _ if loops.any(|(found, notes)| {
                !self.request.baseline.accepts(target, found, notes)
                    && !is_paced(self.further.as_ref(), target, found)
            }) =>
            {
                Conclusion::Finding
            }
            _ if findings.has_unlisted_stockpile() => Conclusion::Finding,
            Some(Allowance::Passed) => Conclusion::Finding,
            Some(Allowance::Open) => Conclusion::Undecided,
            // Behind an accepted loop there is no bound to prove, but only that no other loop pays.
            None if notes.is_empty() && findings.verdict() == Verdict::Unknown => {
                Conclusion::Undecided
            }
            _ => Conclusion::Clear,
        }
    }

    /// It is clear only if every target is, and no loop of any kind is left without an excuse.
    pub fn conclusion(&self) -> Conclusion {
        if self.has_finding() || self.allowed().iter().any(|allowed| allowed.excess.is_some()) {
            return Conclusion::Finding;
        }
        // A bound on all that a closed model can gain holds for limited loops too, listed or not.
        let is_covered = |further: &Further| {
            self.request.premises.closed
                && self.allowance == Some(Allowance::Kept)
                && further.leaves_only_limited(self.targets[0].findings.subject().2)
                || further.underpriced.is_empty()
                    && further.unsettled.iter().all(|it| further.allows(it.target))
        };
        let is_settled = (self.is_further_complete()
            || self.further.as_ref().is_some_and(is_covered))
            && self.allowed().iter().all(Allowed::is_kept)
            && self.stop.is_none()
            && !self.request.baseline.is_outdated;
        // Whatever grows must do so by a loop that is listed, and excused.
        let is_settled =
            is_settled && (self.verdict() != Verdict::Unbounded || !self.loops.is_empty());
        let rest = if is_settled { Conclusion::Clear } else { Conclusion::Undecided };
        self.targets.iter().map(|audit| self.conclusion_on(audit)).fold(rest, Ord::max)
    }

    /// Whether a slot is among those that get a verdict.
    pub fn is_target(&self, slot: SlotId) -> bool {
        match &self.request.targets {
            Targets::One(target, _) => *target == slot,
            Targets::Each(targets) => targets.contains(&slot),
            Targets::All => self.model.rules().is_declared(slot) && !self.sets.contains(&slot),
        }
    }

    /// Whether every asset was a target, so that one loop may make many of them grow.
    pub(crate) fn is_of_every_asset(&self) -> bool {
        matches!(self.request.targets, Targets::All)
    }
}

impl Allowance {
    fn of(findings: &Findings, max_gain: &Integer) -> Self {
        if findings.verdict() == Verdict::Unbounded || findings.best().gain > *max_gain {
            Self::Passed
        } else if findings.bound().is_some_and(|bound| bound <= max_gain) {
            Self::Kept
        } else {
            Self::Open
        }
    }
}

/// The minor units in one major unit of a slot.
pub(crate) fn major_unit(model: &CheckedModel, slot: SlotId) -> Integer {
    Integer::from(10).pow(model.decimals(slot) as usize)
}
