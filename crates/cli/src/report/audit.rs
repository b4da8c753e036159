//! The report of an audit.

use multiagent::{AuditReport, Fix, Lack, Loop, Status, Unplayed, Verdict};

use super::{Page, count, footer, obstacles, page::Unit, plan::Plans, stopped};
use crate::review::Standing;

/// Loops that an abridged report shows step by step, and then in a line each.
const FULL_LOOPS: usize = 3;
const BRIEF_LOOPS: usize = 25;
/// Fixes that it offers for one loop.
const FIXES: usize = 2;
/// Entries of any other list.
const ENTRIES: usize = 8;

pub(crate) fn audit(page: &mut Page, report: &AuditReport, standing: &Standing) {
    let unit = Unit { name: report.target(), decimals: report.decimals() };
    let audit = Audit { report, unit, plans: Plans { model: report.model(), unit } };
    let provisional = if report.status() == Status::Definitive { "" } else { " (provisional)" };
    page.headline(report.conclusion(), format!("{}{provisional}.", audit.answer(page)));
    audit.allowance(page);
    stopped(page, report.stop());
    audit.best(page);
    audit.income(page);
    audit.loops(page);
    page.some(report.unplayed(), FULL_LOOPS, "unplayed set", |page, it| audit.unplayed(page, it));
    page.gap();
    page.some(report.warnings(), ENTRIES, "warning", |page, it| {
        page.prose("Warning", it.to_string());
    });
    let done = match report.verdict() {
        Verdict::Unbounded => "Replayed and certified",
        Verdict::Bounded | Verdict::Fair => "Proved and certified",
        _ => "This is no all-clear",
    };
    footer(page, report.model(), standing, done);
}

struct Audit<'a> {
    report: &'a AuditReport,
    unit: Unit<'a>,
    plans: Plans<'a>,
}

impl Audit<'_> {
    fn answer(&self, page: &Page) -> String {
        let (report, target) = (self.report, self.unit.name);
        let endless = report.loops().iter().filter(|found| found.is_endless()).count();
        let loops = match report.loops().len() {
            0 if !report.warnings().is_empty() => ", but a loop could be hidden".to_owned(),
            0 if report.is_complete() => ", and no loop pays".to_owned(),
            0 => String::new(),
            1 => ", but 1 loop pays".to_owned(),
            loops => format!(", but {loops} loops pay"),
        };
        match (report.verdict(), report.bound()) {
            (Verdict::Unbounded, _) => {
                let verb = if endless == 1 { "repeats" } else { "repeat" };
                format!("Unlimited {target}: {} {verb} forever", count(endless, "loop"))
            }
            (Verdict::Bounded, Some(bound)) if *bound == 0 => {
                format!("Bounded: {target} never rises above its start{loops}")
            }
            (Verdict::Bounded, Some(bound)) => {
                format!("Bounded: at most {} can be gained{loops}", self.unit.of(page, bound))
            }
            (Verdict::Fair, _) => format!("Fair: {target} comes only from intended rates{loops}"),
            _ if report.loops().is_empty() => {
                format!("Unknown: no loop was found, and no bound on {target} was proved")
            }
            _ => format!("Unknown: no bound on {target} was proved{loops} for a while"),
        }
    }

    fn allowance(&self, page: &mut Page) {
        let report = self.report;
        let Some(most) = report.max_gain() else { return };
        let passed = report.best().is_some_and(|best| best.gain() > most);
        let state = if passed || report.verdict() == Verdict::Unbounded {
            "more can be gained"
        } else if report.bound().is_none_or(|bound| bound > most) {
            "it is not known whether more can be gained"
        } else if report.loops().is_empty() {
            "no more can be gained"
        } else {
            "no more can be gained, but any loop is a finding"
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
            page.field("Income", format!("{} is worth at most {worth} each time", it.rate()));
        });
    }

    fn loops(&self, page: &mut Page) {
        let loops: Vec<_> = (1..).zip(self.report.loops()).collect();
        let (full, brief) = loops.split_at(page.room(loops.len(), FULL_LOOPS));
        for &(number, found) in full {
            page.gap();
            self.one_loop(page, number, found);
        }
        page.gap();
        page.some(brief, BRIEF_LOOPS, "loop", |page, &(number, found)| {
            let fix = found.fixes().first().map(|fix| format!("; {}", self.fix(page, fix)));
            let (gain, payer) = (self.unit.of(page, found.gain()), found.payer());
            let line = format!("+{gain}{}", fix.unwrap_or(format!(" from {payer}")));
            page.field(&format!("Loop {number}"), line);
        });
        if (1..=BRIEF_LOOPS + 1).contains(&brief.len()) {
            page.field("", "--all shows their steps");
        }
        page.gap();
        match (loops.is_empty(), self.report.is_complete()) {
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
        let length = self.plans.length(page, found.steps());
        let pace = if length == "1 step" { "step" } else { &length };
        let mut summary = format!("+{} every {pace}", self.unit.of(page, found.gain()));
        if *found.capital() > 0 {
            summary += &format!(", needs {} to start", self.unit.of(page, found.capital()));
        }
        page.field(&format!("Loop {number}"), summary);
        if !found.setup().is_empty() {
            page.field("Set-up", format!("{}, once", self.plans.length(page, found.setup())));
            self.plans.table(page, found.setup());
            page.field("Then", "again and again");
        }
        self.plans.table(page, found.steps());
        if !found.leftovers().is_empty() {
            page.field("Leaves", self.plans.changes(page, found.leftovers()) + " each time");
        }
        if let Some(reasons) = obstacles(found.withheld()) {
            page.field("Ends", format!("it has no certificate, because {reasons}"));
        }
        let fixes = &found.fixes()[..page.room(found.fixes().len(), FIXES)];
        for (at, fix) in fixes.iter().enumerate() {
            let (label, or) = if at == 0 { ("Fix", "") } else { ("", "or ") };
            page.field(label, format!("{or}{}", self.fix(page, fix)));
        }
    }

    fn fix(&self, page: &Page, fix: &Fix) -> String {
        let change = if *fix.from() > 0 && *fix.to() >= 0 {
            let now = page.number(fix.from(), self.unit.decimals);
            format!("pay at most {}, not {now}", self.unit.of(page, fix.to()))
        } else {
            let now = page.number(&-fix.from().clone(), self.unit.decimals);
            format!("cost at least {}, not {now}", self.unit.of(page, &-fix.to().clone()))
        };
        let net = if fix.is_net() { ", on balance" } else { "" };
        let place = fix.file().zip(fix.line()).map(|(file, line)| format!(" ({file}:{line})"));
        format!("let {} {change}{net}{}", fix.rate(), place.unwrap_or_default())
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
