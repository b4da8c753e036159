//! The report of an audit.

mod fixes;
mod loops;
mod survey;

use std::path::Path;

use multiagent::{
    Assumption, AuditReport, Conclusion, Lack, Loop, MendReport, Model, Status, Unplayed, Verdict,
    Warning,
};

pub(crate) use self::survey::survey;
use super::{Page, count, coverage, footer_with, page::Unit, plan::Plans, stopped};
use crate::{
    review::Standing,
    wording::{self, Allowance},
};

/// Unplayed mixes that an abridged report shows.
const MIXES: usize = 3;
/// Entries of any other list.
const ENTRIES: usize = 8;

pub(crate) fn audit(
    page: &mut Page,
    report: &AuditReport,
    mend: Option<&MendReport>,
    standing: &Standing,
) {
    let audit = Audit::new(report);
    let lead = wording::headline(report, |amount, decimals| page.number(amount, decimals));
    headline(page, report.conclusion(), report.status(), [&lead, &audit.answer(page)]);
    coverage(page, report.model());
    audit.owner(page);
    let loops: Vec<_> = report.loops().iter().collect();
    acceptance(page, &loops, report.stale(), report.conclusion());
    audit.allowance(page);
    stopped(page, report.stop());
    audit.details(page, (1..).zip(report.loops()).collect(), mend);
    fixes::mend(page, mend, &loops);
    let done = done(report.verdict(), report.conclusion(), &loops);
    ending(page, (report.model(), report.is_closed(), report.open_assumptions()), standing, done);
}

/// Says how to bring a baseline of version 1 up to date: by the same command, with one more flag.
pub(crate) fn renewal(page: &mut Page, baseline: &Path) {
    let given = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let words: Vec<_> =
        given.chain(["--write-baseline".into(), baseline.display().to_string()]).collect();
    let command = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
    page.gap();
    page.line("To renew the baseline:");
    page.line(format!("  multiagent {command}"));
}

/// What leads, and then the verdict if that is something else.
fn headline(page: &mut Page, conclusion: Conclusion, status: Status, [lead, verdict]: [&str; 2]) {
    let provisional = if status == Status::Definitive { "" } else { " (provisional)" };
    page.headline(conclusion, format!("{lead}{provisional}."));
    if lead != verdict {
        page.gap();
        page.prose("Verdict", format!("{verdict}, from the given start"));
    }
}

fn warnings(page: &mut Page, warnings: &[Warning]) {
    page.some(warnings, ENTRIES, "warning", |page, it| page.prose("Warning", it.to_string()));
}

fn ending(
    page: &mut Page,
    (model, is_closed, open): (&Model, bool, &[Assumption]),
    standing: &Standing,
    done: &str,
) {
    if is_closed && model.currency().is_some() {
        page.gap();
        page.field("Closed", "the start is taken to be all there is");
    }
    footer_with(page, model, open, standing, done);
}

/// What was done for a model that is settled.
fn done(verdict: Verdict, conclusion: Conclusion, loops: &[&Loop]) -> &'static str {
    match verdict {
        _ if conclusion == Conclusion::Undecided => "This is no all-clear",
        Verdict::Bounded | Verdict::Fair if loops.iter().any(|it| it.is_finding()) => "Replayed",
        Verdict::Unbounded if loops.iter().all(|it| it.certificate().is_none()) => {
            "Averaged exactly, with no certificate,"
        }
        Verdict::Unbounded => "Replayed and certified",
        Verdict::Bounded | Verdict::Fair => "Proved and certified",
        _ => "This is no all-clear",
    }
}

/// What a baseline has made of the loops.
fn acceptance(page: &mut Page, loops: &[&Loop], stale: &[String], conclusion: Conclusion) {
    let accepted = loops.iter().filter(|found| found.is_accepted()).count();
    let new = loops.iter().filter(|found| found.is_finding()).count();
    page.gap();
    if accepted > 0 {
        let others = match (new, conclusion) {
            (0, Conclusion::Clear) => "it is proved that there is no new one".to_owned(),
            (0, Conclusion::Finding) => "more can be gained besides".to_owned(),
            (0, _) => "no new one was found, but that is not certified".to_owned(),
            (1, _) => "1 is new or has grown".to_owned(),
            (new, _) => format!("{new} are new or have grown"),
        };
        page.field("Baseline", format!("it accepts {}, and {others}", count(accepted, "loop")));
    }
    if !stale.is_empty() {
        let gone = count(stale.len(), "accepted loop");
        page.field("Gone", format!("{gone}; --write-baseline brings the file up to date"));
    }
}

struct Audit<'a> {
    report: &'a AuditReport,
    unit: Unit<'a>,
    plans: Plans<'a>,
}

impl<'a> Audit<'a> {
    fn new(report: &'a AuditReport) -> Self {
        let unit = Unit { name: report.target(), decimals: report.decimals() };
        Self { report, unit, plans: Plans { model: report.model(), unit } }
    }

    fn details(&self, page: &mut Page, loops: Vec<(usize, &Loop)>, mend: Option<&MendReport>) {
        loops::list(page, self.report.model(), loops);
        self.best(page);
        self.income(page);
        if !mend.is_some_and(MendReport::is_proved) {
            self.others(page);
        }
        page.some(self.report.unplayed(), MIXES, "unplayed set", |page, it| {
            self.unplayed(page, it)
        });
        page.gap();
        self.unobtainable(page);
        warnings(page, self.report.warnings());
    }

    /// Says whose asset the target is, where the first account may not be the one that is meant.
    fn owner(&self, page: &mut Page) {
        let (model, target) = (self.report.model(), self.report.target());
        let (player, is_first) = (model.player(), !target.contains('.'));
        if is_first && player != "player" && multiagent::check(model).accounts() > 1 {
            let other = format!("--target ACCOUNT.{target} audits another's");
            page.gap();
            page.prose("Whose", format!("that of {player}, the first account; {other}"));
        }
    }

    fn unobtainable(&self, page: &mut Page) {
        let all = self.report.unobtainable();
        let (shown, more) = all.split_at(page.room(all.len(), ENTRIES));
        let more = if more.is_empty() { String::new() } else { format!(" or {} more", more.len()) };
        if !shown.is_empty() {
            let names = shown.join(", ");
            page.prose("Unused", format!("some rates never fire, as nothing gives {names}{more}"));
        }
    }

    fn answer(&self, page: &Page) -> String {
        wording::answer(self.report, |amount, decimals| page.number(amount, decimals))
    }

    fn allowance(&self, page: &mut Page) {
        let report = self.report;
        let Some(most) = report.max_gain() else { return };
        let Some((allowance, _)) = wording::allowance(report) else { return };
        let has_loops = report.loops().iter().any(Loop::is_finding);
        let state = match allowance {
            _ if report.loops().iter().any(Loop::is_accepted)
                && report.conclusion() == Conclusion::Clear =>
            {
                "no more can be gained, but for the profit of accepted loops"
            }
            Allowance::Passed => "more can be gained",
            Allowance::Open => "it is not known whether more can be gained",
            Allowance::Kept if has_loops => {
                "no more can be gained, but that excuses only limited loops within reach"
            }
            Allowance::Kept => "no more can be gained",
        };
        page.gap();
        page.field("Allowed", format!("{}; {state}", self.unit.of(page, most)));
    }

    fn best(&self, page: &mut Page) {
        let Some(best) = self.report.best() else { return };
        let (gain, bound) = (best.gain(), self.report.bound());
        if bound.is_some_and(|bound| *bound == 0) {
            return;
        }
        let found = if *gain == 0 {
            "no gain was found".to_owned()
        } else {
            format!("+{} in {}", self.unit.of(page, gain), self.plans.length(page, best.steps()))
        };
        let number = |amount| page.number(amount, self.unit.decimals);
        let quality = match bound {
            Some(bound) if bound == gain => ", the exact maximum".to_owned(),
            Some(bound) => {
                format!("; the maximum is between {} and {}", number(gain), number(bound))
            }
            None => "; more may be possible".to_owned(),
        };
        page.gap();
        page.field("Best", found + &quality);
        self.plans.table(page, best.steps());
    }

    fn income(&self, page: &mut Page) {
        let mut income: Vec<_> = self.report.income().iter().collect();
        income.sort_by(|a, b| b.worth().cmp(a.worth()));
        page.gap();
        page.some(&income, ENTRIES, "intended rate", |page, it| {
            let worth = self.unit.of(page, it.worth());
            let how = wording::on_average(self.report.basis());
            page.field("Income", format!("{} is worth at most {worth} each time{how}", it.rate()));
        });
    }

    fn others(&self, page: &mut Page) {
        page.gap();
        match (self.report.loops().is_empty(), self.report.is_complete()) {
            (false, true) => {
                page.field("Others", "none without these rates; audit again after a fix")
            }
            (false, false) => {
                page.field("Others", "there may be more loops; audit again after a fix")
            }
            (true, false) if self.report.verdict() != Verdict::Unknown => {
                page.field("Loops", "none was found, but the proof does not rule them out");
            }
            (true, _) => {}
        }
    }

    fn unplayed(&self, page: &mut Page, unplayed: &Unplayed) {
        let gain = self.unit.of(page, unplayed.gain());
        page.gap();
        page.field("Unplayed", format!("+{gain} on paper, but no way was found to play it"));
        let mix: Vec<_> = unplayed.mix().iter().cloned().map(Into::into).collect();
        self.plans.table(page, &mix);
        page.some(unplayed.lacks(), ENTRIES, "balance", |page, it| self.lack(page, it));
        if unplayed.lacks().is_empty() {
            page.field("Lacks", "an order in which every step is allowed");
        }
    }

    fn lack(&self, page: &mut Page, lack: &Lack) {
        let (good, held) = (lack.needed(), lack.held());
        let side = if good.amount() > held { "at least" } else { "at most" };
        let [needed, held] = [good.amount(), held].map(|it| page.number(it, good.decimals()));
        let name = self.plans.name(good);
        page.field("Lacks", format!("it needs {side} {needed} {name}, and the start has {held}"));
    }
}
