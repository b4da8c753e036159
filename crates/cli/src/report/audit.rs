//! The report of an audit.

mod fixes;
mod survey;

use multiagent::{
    AuditReport, Basis, Conclusion, Lack, Loop, MendReport, Status, Unplayed, Verdict,
};

pub(crate) use self::survey::survey;
use super::{Page, count, coverage, footer, obstacles, page::Unit, plan::Plans, stopped};
use crate::{
    review::Standing,
    wording::{self, Allowance},
};

/// Loops that an abridged report shows step by step, and then in a line each.
const FULL_LOOPS: usize = 3;
const BRIEF_LOOPS: usize = 25;
/// Fixes that it offers for one loop.
const FIXES: usize = 2;
/// Entries of any other list.
const ENTRIES: usize = 8;

pub(crate) fn audit(
    page: &mut Page,
    report: &AuditReport,
    mend: Option<&MendReport>,
    standing: &Standing,
) {
    let audit = Audit::new(report, 1);
    headline(page, report.conclusion(), report.status(), &audit.answer(page));
    coverage(page, report.model());
    audit.owner(page);
    let loops: Vec<_> = report.loops().iter().collect();
    acceptance(page, &loops, report.stale(), report.conclusion());
    audit.allowance(page);
    stopped(page, report.stop());
    audit.details(page, mend);
    fixes::mend(page, mend, &loops);
    footer(page, report.model(), standing, done(report.verdict(), &loops));
}

fn headline(page: &mut Page, conclusion: Conclusion, status: Status, answer: &str) {
    let provisional = if status == Status::Definitive { "" } else { " (provisional)" };
    page.headline(conclusion, format!("{answer}{provisional}."));
}

/// What was done for a model that is settled.
fn done(verdict: Verdict, loops: &[&Loop]) -> &'static str {
    match verdict {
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
    page.gap();
    if accepted > 0 {
        let others = match (loops.len() - accepted, conclusion) {
            (0, Conclusion::Clear) => "it is proved that there is no new one".to_owned(),
            (0, Conclusion::Finding) => "more can be gained besides".to_owned(),
            (0, _) => "no new one was found, but that is not certified".to_owned(),
            (1, _) => "1 is new".to_owned(),
            (new, _) => format!("{new} are new"),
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
    /// The number of its first loop.
    first: usize,
}

impl<'a> Audit<'a> {
    fn new(report: &'a AuditReport, first: usize) -> Self {
        let unit = Unit { name: report.target(), decimals: report.decimals() };
        Self { report, unit, plans: Plans { model: report.model(), unit }, first }
    }

    fn details(&self, page: &mut Page, mend: Option<&MendReport>) {
        self.best(page);
        self.income(page);
        self.loops(page);
        if !mend.is_some_and(MendReport::is_proved) {
            self.others(page);
        }
        page.some(self.report.unplayed(), FULL_LOOPS, "unplayed set", |page, it| {
            self.unplayed(page, it)
        });
        page.gap();
        self.unobtainable(page);
        page.some(self.report.warnings(), ENTRIES, "warning", |page, it| {
            page.prose("Warning", it.to_string());
        });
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
        let has_loops = !report.loops().is_empty();
        let state = match allowance {
            _ if has_loops && report.conclusion() == Conclusion::Clear => {
                "no more can be gained, but for the profit of accepted loops"
            }
            Allowance::Passed => "more can be gained",
            Allowance::Open => "it is not known whether more can be gained",
            Allowance::Kept if has_loops => "no more can be gained, but any loop is a finding",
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

    fn loops(&self, page: &mut Page) {
        let mut loops: Vec<_> = (self.first..).zip(self.report.loops()).collect();
        loops.sort_by_key(|(_, found)| found.is_accepted());
        let new = loops.iter().filter(|(_, found)| !found.is_accepted()).count();
        let full = if page.room(loops.len(), 0) == loops.len() {
            loops.len()
        } else {
            page.room(new, FULL_LOOPS)
        };
        let (full, brief) = loops.split_at(full);
        for &(number, found) in full {
            page.gap();
            self.one_loop(page, number, found);
        }
        page.gap();
        page.some(brief, BRIEF_LOOPS, "loop", |page, &(number, found)| {
            let fix =
                found.fixes().first().map(|fix| format!("; {}", fixes::fix(page, self.unit, fix)));
            let gain =
                self.unit.of(page, wording::pass(found).0) + wording::on_average(found.basis());
            let payer = found.payer();
            let line = format!("+{gain}{}", fix.unwrap_or(format!(" from {payer}")));
            let line =
                if found.is_accepted() { format!("accepted: +{gain} from {payer}") } else { line };
            page.field(&format!("Loop {number}"), line);
        });
        if (1..=BRIEF_LOOPS + 1).contains(&brief.len()) {
            page.field("", "--all shows their steps");
        }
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

    fn one_loop(&self, page: &mut Page, number: usize, found: &Loop) {
        let mut summary = wording::pace_with(self.report, found, |amount, decimals| {
            page.number(amount, decimals)
        });
        if *found.capital() > 0 {
            summary += &format!(", needs {} to start", self.unit.of(page, found.capital()));
        }
        if found.is_accepted() {
            summary += "; accepted";
        }
        page.field(&format!("Loop {number}"), summary);
        if !found.setup().is_empty() {
            page.field("Set-up", format!("{}, once", self.plans.length(page, found.setup())));
            self.plans.table(page, found.setup());
            page.field("Then", "again and again");
        }
        self.plans.table(page, wording::pass(found).1);
        if found.basis() == Basis::Expected {
            page.field("Chance", "each draw counts as its average; bad luck can end a run");
        }
        if !found.leftovers().is_empty() && found.rounded().is_none() {
            page.field("Leaves", self.plans.changes(page, found.leftovers()) + " each time");
        }
        if let Some(reasons) = obstacles(found.withheld()) {
            page.field("Ends", format!("it has no certificate, because {reasons}"));
        }
        let fixes = &found.fixes()[..page.room(found.fixes().len(), FIXES)];
        for (at, fix) in fixes.iter().enumerate() {
            let (label, or) = if at == 0 { ("Fix", "") } else { ("", "or ") };
            page.field(label, format!("{or}{}", fixes::fix(page, self.unit, fix)));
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
