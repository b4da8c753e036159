//! The loops that a patch opens, makes greater or ends.
//!
//! Every loop of the old version goes into a baseline, and the new version is audited with that. So
//! the audit looks behind the old loops, and none of them can hide a new one with the same cause.

use std::collections::HashSet;

use multiagent_audit as audit;
use serde::Serialize;

use super::{
    PatchChange,
    patch::{Patch, payers, steps},
    versions::Versions,
};
use crate::{
    Amount, AuditOptions, AuditReport, Baseline, Conclusion, Error, Limits, Loop, Model, Stop,
};

/// How often the new version is audited again, with more loops accepted.
const ROUNDS: usize = 6;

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
    /// Whether the new pass has the same steps and gains more, so that the two gains compare.
    #[serde(skip)]
    pub(crate) is_passed: bool,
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
    let (time_left, patch) = (limits.countdown(), Patch::new(changes, versions.models[1]));
    let audit = |model: &Model, baseline: &[Loop], parts: u32| {
        let options = options.clone().baseline(Baseline::of(baseline));
        crate::audit(model, &options.limits(time_left(parts)))
    };
    let old = audit(versions.models[0], &[], 3)?;
    let (known, is_listed) = every_loop(&old, &time_left(2))?;
    let mut new = audit(versions.models[1], &known, 1)?;

    // No baseline has every way to play its loops, and a lower gain may come in a longer pass. So a
    // finding may be one that the old version had too. It is then accepted, to see what it hides.
    let is_old = |found: &&Loop| !known.is_empty() && !patch.may_help(found);
    let mut accepted = known.clone();
    for _ in 0..ROUNDS {
        if patch.helps_nothing() || new.stop().is_some() || !findings(&new).any(|it| is_old(&it)) {
            break;
        }
        accepted.extend(findings(&new).filter(is_old).map(Loop::alone));
        new = audit(versions.models[1], &accepted, 1)?;
    }
    let (as_old, opened): (Vec<_>, Vec<_>) = findings(&new).partition(is_old);
    let may_hide = !as_old.is_empty() && !patch.helps_nothing();
    let conclusion = match conclusion([&old, &new], changes.is_empty()) {
        _ if !opened.is_empty() => Conclusion::Finding,
        Conclusion::Clear if may_hide => Conclusion::Undecided,
        conclusion => conclusion,
    };
    let opened = opened.into_iter().map(|found| {
        let before = known.iter().find(|it| it.id() == found.id());
        let before = before.map(|it| Gain {
            gain: it.gain().clone(),
            decimals: it.decimals(),
            is_passed: it.steps() == found.steps() && it.gain() != found.gain(),
        });
        ChangedLoop { before, ..ChangedLoop::new(found, &patch) }
    });
    let opened = opened.collect();

    let (mut ended, mut told, mut stop) = (Vec::new(), HashSet::new(), new.stop());
    for found in old.loops().iter().chain(&known).filter(|it| patch.may_end(it, &new)) {
        if stop.is_some() || told.contains(found.payer()) {
            continue;
        }
        // That the new audit does not list a loop is no proof, since another loop may stand for it.
        let Some(confined) = versions.confined(&steps(found)) else { continue };
        let alone = audit(&confined, &[], 1)?;
        stop = alone.stop().filter(|stop| matches!(stop, Stop::Time | Stop::Interrupt));
        if alone.loops().is_empty() && alone.is_complete() {
            told.extend(payers(found));
            ended.push(ChangedLoop::new(found, &patch));
        }
    }

    let is_old_complete = is_listed && old.is_complete();
    Ok(Audits { reports: [old, new], opened, ended, is_old_complete, conclusion, stop })
}

impl ChangedLoop {
    fn new(found: &Loop, patch: &Patch) -> Self {
        Self { found: found.clone(), before: None, changes: patch.changes_in(found) }
    }
}

fn findings(report: &AuditReport) -> impl Iterator<Item = &Loop> {
    report.loops().iter().filter(|found| found.is_finding())
}

/// The loops of a report with those that they hide, and whether there was time to list them all.
fn every_loop(report: &AuditReport, limits: &Limits) -> Result<(Vec<Loop>, bool), Error> {
    if report.loops().is_empty() {
        return Ok((Vec::new(), true));
    }
    let all = report.every_loop(limits)?;
    Ok(all.map_or_else(|| (report.loops().to_vec(), false), |all| (all, true)))
}

/// What the audits come to where no listed loop is new. A model that is not reviewed is no doubt.
fn conclusion([old, new]: [&AuditReport; 2], is_same: bool) -> Conclusion {
    let has_stockpile = |report: &AuditReport| {
        report.report().targets.iter().any(|it| it.findings.has_unlisted_stockpile())
    };
    let is_settled = match new.report().conclusion() {
        audit::Conclusion::Clear => true,
        audit::Conclusion::Undecided => false,
        // It may be only an old loop, or a broken `allow`.
        audit::Conclusion::Finding => {
            new.is_complete() && new.stop().is_none() && (is_same || !has_stockpile(new))
        }
    };
    if has_stockpile(new) && !has_stockpile(old) {
        Conclusion::Finding
    } else if is_settled {
        Conclusion::Clear
    } else {
        Conclusion::Undecided
    }
}
