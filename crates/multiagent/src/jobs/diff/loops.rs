//! The loops that a patch opens, makes greater or ends.
//!
//! Every loop of the old version goes into a baseline, and the new version is audited with that. So
//! the audit looks behind the old loops, and none of them can hide a new one with the same cause.

use std::collections::{BTreeSet, HashMap};

use multiagent_audit as audit;
use serde::Serialize;

use super::{
    PatchChange,
    versions::{Subject, Versions},
};
use crate::{Amount, AuditOptions, AuditReport, Baseline, Conclusion, Error, Limits, Loop, Stop};

/// A loop that is new, greater or gone.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct ChangedLoop {
    #[serde(flatten)]
    pub(crate) found: Loop,
    /// What a pass of the same rates gained in the old version, where a loop has only grown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) before: Option<Gain>,
    /// The positions of the changes that are in its rates.
    pub(crate) changes: Vec<usize>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Gain {
    pub(crate) gain: Amount,
    pub(crate) decimals: u32,
}

/// The audits of both versions, and what they come to.
pub(super) struct Audits {
    pub(super) reports: [AuditReport; 2],
    pub(super) opened: Vec<ChangedLoop>,
    pub(super) ended: Vec<ChangedLoop>,
    /// Whether every loop of the old version is known.
    pub(super) is_old_complete: bool,
    pub(super) conclusion: Conclusion,
    pub(super) stop: Option<Stop>,
}

pub(super) fn compare(
    versions: &Versions,
    changes: &[PatchChange],
    options: &AuditOptions,
    limits: &Limits,
) -> Result<Audits, Error> {
    let ([old, new], time_left) = (versions.models, limits.countdown());
    let old = crate::audit(old, &options.clone().limits(time_left(3)))?;
    let (known, is_listed) = every_loop(&old, &time_left(2))?;
    let options = options.clone().baseline(Baseline::of(&known));
    let new = crate::audit(new, &options.limits(time_left(1)))?;

    let touching = Touching::new(changes);
    let by_id: HashMap<_, _> = known.iter().map(|it| (it.id(), it)).collect();
    let opened = new.loops().iter().filter(|found| found.is_finding()).map(|found| {
        let before = by_id.get(found.id());
        let before = before.map(|it| Gain { gain: it.gain().clone(), decimals: it.decimals() });
        ChangedLoop { found: found.clone(), before, changes: touching.of(found) }
    });
    let opened: Vec<_> = opened.collect();
    let may_have_ended = !known.is_empty() && !changes.is_empty();
    let left = may_have_ended.then(|| every_loop(&new, &time_left(1))).transpose()?;
    let left = left.filter(|(_, is_listed)| *is_listed && new.is_complete());
    let ended = left.map(|(left, _)| ended(&old, &known, &left, &touching)).unwrap_or_default();

    let is_old_complete = is_listed && old.is_complete();
    let conclusion = conclusion([&old, &new], !opened.is_empty(), changes.is_empty());
    Ok(Audits { stop: new.stop(), reports: [old, new], opened, ended, is_old_complete, conclusion })
}

/// The loops of a report with those that they hide, and whether there was time to list them all.
fn every_loop(report: &AuditReport, limits: &Limits) -> Result<(Vec<Loop>, bool), Error> {
    if report.loops().is_empty() {
        return Ok((Vec::new(), true));
    }
    Ok(report
        .every_loop(limits)?
        .map_or_else(|| (report.loops().to_vec(), false), |all| (all, true)))
}

/// The old loops that are gone. One stands for all those with its cause, where none of them is left.
fn ended(
    old: &AuditReport,
    known: &[Loop],
    left: &[Loop],
    touching: &Touching,
) -> Vec<ChangedLoop> {
    let ids: BTreeSet<_> = left.iter().map(Loop::id).collect();
    let payers: BTreeSet<_> = left.iter().flat_map(payers).collect();
    // Not every way to a payer is listed, so one that nothing has touched may only have gone unlisted.
    let is_gone = |found: &&Loop| {
        !ids.contains(found.id())
            && (!payers.contains(found.payer()) || !touching.of(found).is_empty())
    };
    let (mut ended, mut told) = (Vec::new(), BTreeSet::new());
    for found in old.loops().iter().chain(known).filter(is_gone) {
        if told.insert(found.payer()) {
            told.extend(found.also_pays());
            ended.push(ChangedLoop {
                found: found.clone(),
                before: None,
                changes: touching.of(found),
            });
        }
    }
    ended
}

fn payers(found: &Loop) -> impl Iterator<Item = &str> {
    found.also_pays().chain([found.payer()])
}

/// Only a new or a greater loop is a finding, and a model that is not reviewed is no doubt.
fn conclusion([old, new]: [&AuditReport; 2], has_opened: bool, is_same: bool) -> Conclusion {
    let has_stockpile = |report: &AuditReport| {
        report.report().targets.iter().any(|it| it.findings.has_unlisted_stockpile())
    };
    let is_settled = match new.report().conclusion() {
        audit::Conclusion::Clear => true,
        audit::Conclusion::Undecided => false,
        // It may be only that an `allow` is broken, which is no loop.
        audit::Conclusion::Finding => {
            new.is_complete() && new.stop().is_none() && (is_same || !has_stockpile(new))
        }
    };
    if has_opened || has_stockpile(new) && !has_stockpile(old) {
        Conclusion::Finding
    } else if is_settled {
        Conclusion::Clear
    } else {
        Conclusion::Undecided
    }
}

/// The positions of the changes in each rate.
struct Touching<'a>(HashMap<&'a str, Vec<usize>>);

impl<'a> Touching<'a> {
    fn new(changes: &'a [PatchChange]) -> Self {
        let mut by_rate = HashMap::<_, Vec<_>>::new();
        for (at, change) in changes.iter().enumerate() {
            for subject in &change.subjects {
                if let Subject::Rate(rate) = subject {
                    by_rate.entry(&**rate).or_default().push(at);
                }
            }
        }
        Self(by_rate)
    }

    fn of(&self, found: &Loop) -> Vec<usize> {
        let changes = found.rates().filter_map(|rate| self.0.get(rate)).flatten().copied();
        BTreeSet::from_iter(changes).into_iter().collect()
    }
}
