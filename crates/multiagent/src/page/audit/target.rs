//! What is known of one target: its loops, its best plan, its income and its proof.

use super::{ENTRIES, loops};
use crate::{
    AuditReport, Certificate, Loop, TargetReport, Verdict,
    jobs::audit::{Lack, Unplayed},
    page::{
        Rule, Setting, Writer, figure,
        phrases::{label, on_average},
        plan::{Plans, length},
        writer::Unit,
    },
};

/// Unplayed mixes that a brief page shows.
const MIXES: usize = 3;

pub(super) struct Target<'a> {
    report: &'a TargetReport,
    pub(super) plans: Plans<'a>,
}

impl<'a> Target<'a> {
    pub(super) fn new(audit: &'a AuditReport, report: &'a TargetReport) -> Self {
        let unit = Unit { name: report.target(), decimals: report.decimals() };
        Self { report, plans: Plans { model: audit.model(), unit } }
    }

    /// Says whose asset the target is, where the first account may not be the one that is meant.
    pub(super) fn owner(&self, page: &mut Writer) {
        let Plans { model, unit } = self.plans;
        let (player, has_others) = (model.player(), model.checked().document().accounts.len() > 1);
        if !unit.name.contains('.') && player != "player" && has_others {
            let other =
                page.options.spelling.of(Setting::Target, &format!("ACCOUNT.{}", unit.name));
            page.gap();
            page.prose(
                "Whose",
                format!("that of {player}, the first account; {other} audits another's"),
            );
        }
    }

    /// Each loop has its number. Where a mend is proved, no more is said of loops that may be left.
    pub(super) fn details(&self, page: &mut Writer, loops: Vec<(usize, &Loop)>, is_mended: bool) {
        let has_loops = !loops.is_empty();
        loops::list(page, self.plans.model, loops);
        self.stockpile(page, has_loops);
        self.best(page);
        self.income(page);
        page.gap();
        if !page.is_brief() {
            self.proof(page);
        }
        if !is_mended {
            self.others(page, has_loops);
        }
        page.some(&self.report.unplayed, MIXES, "unplayed set", |page, mix| {
            self.unplayed(page, mix)
        });
        page.gap();
        if !self.report.unobtainable.is_empty() {
            let names = page.names(&self.report.unobtainable, ENTRIES);
            page.prose("Unused", format!("some rates never fire, as nothing gives {names}"));
        }
    }

    /// It is a result of its own only where no loop stands for it.
    fn stockpile(&self, page: &mut Writer, has_loops: bool) {
        let Some(stockpile) = &self.report.stockpile else { return };
        let gain = self.plans.unit.of(page, &stockpile.gain);
        page.gap();
        let text = format!("gather first and sell last: for any N, these stages gain N × {gain}");
        let field = page.prose("Stockpile", text);
        if !has_loops {
            field.alert(Rule::Loop, &[self.plans.unit.name, "stockpile"]);
        }
        for stage in &stockpile.stages {
            for (label, steps) in [("Once", &stage.setup), ("N times", &stage.steps)] {
                if !steps.is_empty() {
                    page.field(label, length(page, steps));
                    self.plans.table(page, steps);
                }
            }
        }
    }

    fn best(&self, page: &mut Writer) {
        let Some(best) = self.report.best() else { return };
        let (gain, bound, unit) = (best.gain(), self.report.bound(), self.plans.unit);
        if bound.is_some_and(|bound| *bound == 0) {
            return;
        }
        let found = if *gain == 0 {
            "no gain was found".to_owned()
        } else {
            format!("+{} in {}", unit.of(page, gain), length(page, best.steps()))
        };
        let number = |amount| page.number(amount, unit.decimals);
        let quality = match bound {
            Some(bound) if bound == gain => ", the exact maximum".to_owned(),
            Some(bound) => {
                format!("; the maximum is between {} and {}", number(gain), number(bound))
            }
            None => "; more may be possible".to_owned(),
        };
        page.gap();
        page.field("Best", found + &quality);
        self.plans.played(page, best.steps());
        page.figure(|| figure::balance::of_plan(self.plans, best));
    }

    fn income(&self, page: &mut Writer) {
        let mut income: Vec<_> = self.report.income().iter().collect();
        income.sort_by(|a, b| b.worth().cmp(a.worth()));
        page.gap();
        page.some(&income, ENTRIES, "intended rate", |page, income| {
            let (rate, worth) =
                (page.called(income.rate()), self.plans.unit.of(page, income.worth()));
            let how = on_average(self.report.basis);
            page.field("Income", format!("{rate} is worth at most {worth} each time{how}"));
        });
    }

    fn proof(&self, page: &mut Writer) {
        let name = self.plans.unit.name;
        let proof = match (self.report.verdict(), self.report.certificate) {
            (Verdict::Unknown, _) => {
                let text = format!("none for a bound on {name}, so this is no all-clear");
                page.prose("Proof", text).alert(Rule::Undecided, &[name, ""]);
                return;
            }
            (Verdict::Unbounded, _) | (_, None) => return,
            (_, Some(Certificate::Exhaustion)) => {
                "every state that can be reached was counted, alone or in a group".to_owned()
            }
            (verdict, Some(_)) => format!(
                "each good, and any limited turn, was given a value, and it was checked exactly \
                 that no rate{} raises the total{}",
                if verdict == Verdict::Fair { " but an intended one" } else { "" },
                on_average(self.report.basis)
            ),
        };
        page.prose("Proof", proof);
    }

    pub(super) fn others(&self, page: &mut Writer, has_loops: bool) {
        let is_unknown = self.report.verdict() == Verdict::Unknown;
        let (label, text) = match (has_loops, self.report.complete) {
            (true, true) => ("Others", "none without these rates; audit again after a fix"),
            (true, false) => ("Others", "there may be more loops; audit again after a fix"),
            (false, false) if !is_unknown && self.report.stockpile.is_none() => {
                ("Loops", "none was found, but the proof does not rule them out")
            }
            (false, _) => return,
        };
        let field = page.field(label, text);
        if has_loops && !self.report.complete && !is_unknown {
            field.alert(Rule::Undecided, &[self.plans.unit.name, ""]);
        }
    }

    fn unplayed(&self, page: &mut Writer, unplayed: &Unplayed) {
        let gain = self.plans.unit.of(page, &unplayed.gain);
        page.gap();
        if unplayed.varies {
            let mut rates: Vec<_> = unplayed.mix.iter().map(|exchange| exchange.rate()).collect();
            rates.dedup();
            let rates = page.names(&rates, ENTRIES);
            page.prose(
                "Unproved",
                format!("{rates} might pay, by the best that the formulas can come to"),
            );
            page.prose("Tried", "the ends of each range, rounding boundaries and all that is affordable, in several orders; none gained");
            return;
        }
        page.field(
            "Unplayed",
            format!("these would gain {gain}, but no way was found to play them"),
        );
        let mix: Vec<_> = unplayed.mix.iter().cloned().map(Into::into).collect();
        self.plans.table(page, &mix);
        page.some(&unplayed.lacks, ENTRIES, "balance", |page, lack| self.lack(page, lack));
        if unplayed.lacks.is_empty() {
            page.field("Lacks", "an order in which every step is allowed");
        }
    }

    fn lack(&self, page: &mut Writer, Lack { needed: good, held }: &Lack) {
        let side = if good.amount() > held { "at least" } else { "at most" };
        let [needed, held] = [good.amount(), held].map(|it| page.number(it, good.decimals()));
        let name = label(self.plans.model, good);
        page.field("Lacks", format!("it needs {side} {needed} {name}, and the start has {held}"));
    }
}
