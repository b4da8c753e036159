//! What a diff has shown, by names.

use serde::Serialize;

use super::{
    Cause, ChangedLoop, MarginShift, PatchChange, Shift, income::PlanShift, loops::Audits,
};
use crate::{
    AuditReport, Conclusion, Loop, Model, Status, Stop,
    jobs::{Head, Standing, balance::dead::DeadEntry},
};

/// What [`diff`](crate::diff) has shown. Incomes and prices are in major units, for one period.
#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct DiffReport {
    pub(crate) body: Body,
    #[serde(skip)]
    model: Model,
    /// That of the new version, with the loops of the old one as its baseline.
    #[serde(skip)]
    pub(crate) audit: AuditReport,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Body {
    /// Its version is the new one.
    #[serde(flatten)]
    pub(crate) head: Head,
    pub(crate) old_version: String,
    conclusion: Conclusion,
    #[serde(flatten)]
    standing: Standing,
    pub(crate) changes: Vec<PatchChange>,
    /// Those that have only grown are among them.
    pub(crate) new_loops: Vec<ChangedLoop>,
    pub(crate) ended_loops: Vec<ChangedLoop>,
    /// How many loops of the new version are no finding, since they were there or are allowed.
    pub(crate) other_loops: usize,
    /// Whether it is proved of each version that it has no loop but those that were found.
    pub(crate) complete: Shift<bool>,
    pub(crate) target: Option<String>,
    pub(crate) per: Option<String>,
    pub(crate) income: Shift,
    pub(crate) causes: Vec<Cause>,
    /// How many changes were not tried by themselves.
    pub(crate) unweighed: usize,
    pub(crate) plan: Vec<PlanShift>,
    pub(crate) entered: Vec<String>,
    pub(crate) left: Vec<String>,
    pub(crate) margins: Vec<MarginShift>,
    pub(crate) new_dead: Vec<DeadEntry>,
}

impl Body {
    /// Whether only the old version has a best income.
    pub(crate) fn has_lost_its_top(&self) -> bool {
        self.income.before.is_some() && self.income.after.is_none()
    }

    pub(super) fn new(old: &Model, new: &Model, changes: Vec<PatchChange>) -> Self {
        Self {
            head: Head::new(new.version(), None),
            old_version: old.version().to_owned(),
            conclusion: Conclusion::Undecided,
            standing: Standing::of(new),
            changes,
            new_loops: Vec::new(),
            ended_loops: Vec::new(),
            other_loops: 0,
            complete: Shift::default(),
            target: None,
            per: None,
            income: Shift::default(),
            causes: Vec::new(),
            unweighed: 0,
            plan: Vec::new(),
            entered: Vec::new(),
            left: Vec::new(),
            margins: Vec::new(),
            new_dead: Vec::new(),
        }
    }
}

impl DiffReport {
    pub(super) fn new(model: &Model, mut body: Body, audits: Audits) -> Self {
        let Audits { reports: [_, audit], opened, ended, is_old_complete, conclusion, stop } =
            audits;
        body.head.stop = stop.or(body.head.stop);
        body.conclusion = match (conclusion, body.head.stop) {
            (Conclusion::Clear, Some(_)) => Conclusion::Undecided,
            (Conclusion::Clear, None) if body.has_lost_its_top() => Conclusion::Undecided,
            _ => conclusion,
        };
        body.standing.status = audit.status();
        body.standing.open_assumptions = audit.open_assumptions().to_vec();
        body.other_loops = audit.loops().len() - opened.len();
        body.complete = Shift { before: Some(is_old_complete), after: Some(audit.is_complete()) };
        (body.new_loops, body.ended_loops) = (opened, ended);
        Self { body, model: model.clone(), audit }
    }

    /// A new or a greater loop is a finding. It is clear if there is none, even provisionally, and
    /// undecided if a limit was reached or the audit of the new version cannot tell.
    pub fn conclusion(&self) -> Conclusion {
        self.body.conclusion
    }

    /// How far what it says of the new version can be relied on.
    pub fn status(&self) -> Status {
        self.body.standing.status
    }

    /// The limit that ended the job early.
    pub fn stop(&self) -> Option<Stop> {
        self.body.head.stop
    }

    /// The new version.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// What the patch has changed.
    pub fn changes(&self) -> &[PatchChange] {
        &self.body.changes
    }

    /// The loops of the new version that the old one has not, or that gain more than they did.
    pub fn new_loops(&self) -> impl Iterator<Item = &Loop> {
        self.body.new_loops.iter().map(|it| &it.found)
    }

    /// The loops of the old version that are gone.
    pub fn ended_loops(&self) -> impl Iterator<Item = &Loop> {
        self.body.ended_loops.iter().map(|it| &it.found)
    }

    /// The best income of the old version and of the new one. There is none where nothing paces it.
    pub fn income(&self) -> (Option<f64>, Option<f64>) {
        (self.body.income.before, self.body.income.after)
    }

    /// The rates that only the new best plan has.
    pub fn entered(&self) -> &[String] {
        &self.body.entered
    }

    /// The rates that only the old best plan has.
    pub fn left(&self) -> &[String] {
        &self.body.left
    }

    /// The change that has moved the income furthest the way that it went.
    pub fn chief_cause(&self) -> Option<&PatchChange> {
        Some(&self.body.changes[self.body.causes.first()?.changes[0]])
    }
}
