//! The page of an audit, of one target or of many.

mod fixes;
mod loops;
mod pace;
mod story;
mod target;
pub(super) mod verdict;

use multiagent_audit::Allowance;

use self::target::Target;
pub(super) use self::{
    loops::{list as list_loops, pass},
    pace::allowed,
};
use super::{
    Block, Heading, Rule, Setting, Writer,
    coverage::coverage,
    phrases::{count, on_average},
    standing::{self, footer, stopped},
};
use crate::{
    AuditReport, Conclusion, Loop, MendReport, Verdict, Warning,
    jobs::{audit::mend::Mending, balance::margins::Thinnest},
};

/// Targets that a brief page shows in full.
const FULL: usize = 3;
/// Entries of any other list there.
const ENTRIES: usize = 8;

/// `lacks_baseline` says that a new baseline was wanted, and that there was no time to make it.
pub(crate) fn write(
    page: &mut Writer,
    report: &AuditReport,
    mending: &Mending,
    thinnest: Option<&Thinnest>,
    lacks_baseline: bool,
) {
    let (model, answer) = (report.model(), verdict::of_all(page, report));
    // The headline leads with a finding that the verdict does not tell of.
    let lead = story::lead(page, report).filter(|_| report.verdict() != Verdict::Unbounded);
    let lead = lead.or_else(|| verdict::past_allowance(page, report));
    let is_found = report.loops().iter().any(Loop::is_finding);
    let lead = lead.or_else(|| {
        [true, false].into_iter().filter(|_| !is_found).find_map(|it| pace::lead(page, report, it))
    });
    let is_cut_short =
        lacks_baseline && matches!(report.verdict(), Verdict::Bounded | Verdict::Fair);
    let lead =
        lead.or(is_cut_short.then(|| "Undecided: there was no time for the baseline".into()));
    standing::headline(
        page,
        report.conclusion(),
        report.status(),
        lead.as_ref().unwrap_or(&answer),
    );
    if lead.is_some() {
        page.prose("Verdict", format!("{answer}, from the given start"));
    }
    coverage(page, model);
    let only = report.only().map(|only| Target::new(report, only));
    only.iter().for_each(|target| target.owner(page));
    baseline(page, report);
    only.iter().for_each(|target| allowance(page, report, target));
    allowed(page, report);
    stopped(page, report.stop());
    if lacks_baseline {
        page.prose(
            "Baseline",
            "none was written, since the audit was stopped before it had listed every loop",
        );
    }

    let is_mended = mending.mend.as_ref().is_some_and(MendReport::is_proved);
    match only {
        Some(target) => target.details(page, (1..).zip(report.loops()).collect(), is_mended),
        None => targets(page, report, is_mended),
    }
    page.some(report.warnings(), ENTRIES, "warning", |page, warning| {
        let target = report.only().map_or("", |only| only.target());
        let identity = [target, &format!("{warning}.")];
        page.prose("Warning", warning.to_string()).alert(Rule::HiddenLoop, &identity);
    });
    thinnest.into_iter().for_each(|margin| super::balance::margins::thinnest(page, margin));
    fixes::mending(page, mending, report.loops());
    if report.body.closed && model.currency().is_some() {
        page.gap();
        page.field("Closed", "the start is taken to be all there is");
    }
    footer(page, model, report.open_assumptions(), done(report));
}

/// The loops of all targets, what grows with them, and then each target that has more to say.
fn targets(page: &mut Writer, report: &AuditReport, is_mended: bool) {
    loops::list(page, report.model(), (1..).zip(report.loops()).collect());
    page.gap();
    if report.grows().len() > verdict::NAMED {
        page.prose("Grows", page.names(report.grows(), ENTRIES));
    }
    let (growing, mut targets): (Vec<_>, Vec<_>) = report
        .targets()
        .iter()
        .partition(|it| it.verdict() == Verdict::Unbounded && it.stockpile.is_none());
    if let Some(worst) = growing.iter().min_by_key(|target| target.complete).filter(|_| !is_mended)
    {
        Target::new(report, worst).others(page, true);
    }
    targets.sort_by_key(|target| target.conclusion != Conclusion::Finding);
    let (full, brief) = targets.split_at(page.room(targets.len(), FULL));
    for target in full {
        let text = verdict::of_one(page, report, target) + ".";
        page.gap();
        page.block(Block::Heading(Heading { conclusion: target.conclusion, text }));
        Target::new(report, target).details(page, Vec::new(), is_mended);
    }
    page.gap();
    page.some(brief, ENTRIES, "audit", |page, target| {
        page.field("Also", verdict::of_one(page, report, target));
    });
    page.gap();
    if !report.cleared().is_empty() {
        let (names, how) = (page.names(report.cleared(), ENTRIES), on_average(report.basis()));
        page.prose("Cleared", format!("{names} cannot grow from nothing{how}"));
    }
    if !report.unsettled().is_empty() {
        let text = format!("there was no time for {}", page.names(report.unsettled(), ENTRIES));
        page.prose("Left", text).alert(Rule::Undecided, &["", "left"]);
    }
}

/// What a baseline has made of the loops.
fn baseline(page: &mut Writer, report: &AuditReport) {
    let accepted = report.loops().iter().filter(|found| found.is_accepted()).count();
    let new = report.loops().iter().filter(|found| found.is_finding()).count();
    page.gap();
    if accepted > 0 || new > 0 && report.has_baseline() {
        let others = match (new, report.conclusion()) {
            (0, Conclusion::Clear) => "it is proved that there is no new one".to_owned(),
            (0, Conclusion::Finding) => "more can be gained besides".to_owned(),
            (0, _) => "no new one was found, but that is not certified".to_owned(),
            (1, _) => "1 is new or has grown".to_owned(),
            (new, _) => format!("{new} are new or have grown"),
        };
        page.field("Baseline", format!("it accepts {}, and {others}", count(accepted, "loop")));
    }
    let gone = report.body.stale.len();
    if gone > 0 {
        page.field("Gone", count(gone, "accepted loop"));
    }
    if gone > 0 || report.warnings().contains(&Warning::OutdatedBaseline) {
        page.field("Renew", "the baseline with:");
        page.field("", format!("  {}", page.option(Setting::WriteBaseline)));
    }
}

/// How the answer stands to the gain that is allowed.
fn allowance(page: &mut Writer, report: &AuditReport, target: &Target) {
    let Some((most, allowance)) = report.body.max_gain.as_ref().zip(report.body.allowance) else {
        return;
    };
    let state = match allowance {
        Allowance::Passed => "more can be gained",
        Allowance::Open => "it is not known whether more can be gained",
        Allowance::KeptBesidesAccepted => {
            "no more can be gained, but for the profit of accepted loops"
        }
        Allowance::Kept if report.loops().iter().any(Loop::is_finding) => {
            "no more can be gained, but that excuses only limited loops within reach"
        }
        Allowance::Kept => "no more can be gained",
    };
    let unit = target.plans.unit;
    page.gap();
    let field = page.field("Allowed", format!("{}; {state}", unit.of(page, most)));
    match allowance {
        Allowance::Passed => _ = field.alert(Rule::MaxGain, &[unit.name, ""]),
        Allowance::Open => _ = field.alert(Rule::Undecided, &[unit.name, "max-gain"]),
        Allowance::Kept | Allowance::KeptBesidesAccepted => {}
    }
}

/// What was done for a model that is settled.
fn done(report: &AuditReport) -> &'static str {
    let loops = report.loops();
    match report.verdict() {
        _ if report.conclusion() == Conclusion::Undecided => "This is no all-clear",
        Verdict::Bounded | Verdict::Fair if report.conclusion() == Conclusion::Finding => {
            "Replayed"
        }
        Verdict::Bounded | Verdict::Fair => "Proved and certified",
        Verdict::Unbounded if report.targets().iter().any(|target| target.stockpile.is_some()) => {
            "Replayed and certified"
        }
        Verdict::Unbounded if loops.iter().all(|found| found.certificate().is_none()) => {
            "Averaged exactly, with no certificate,"
        }
        Verdict::Unbounded => "Replayed and certified",
        Verdict::Unknown => "This is no all-clear",
    }
}
