//! The report of an audit with no single target.

use std::collections::{HashMap, HashSet};

use multiagent::{AuditReport, Basis, Conclusion, Loop, MendReport, SurveyReport, Verdict};

use super::{Audit, acceptance, done, ending, fixes, headline, loops, warnings};
use crate::{
    report::{Page, count, coverage, stopped},
    review::Standing,
    wording::{self, on_average},
};

/// Targets that an abridged report shows in full, and names in one list.
const FULL: usize = 3;
const NAMES: usize = 8;

pub(crate) fn survey(
    page: &mut Page,
    report: &SurveyReport,
    mend: Option<&MendReport>,
    standing: &Standing,
) {
    let (verdict, lead) = (answer(page, report), wording::lead(report.model(), report.loops()));
    let lead = lead.filter(|_| report.verdict() != Verdict::Unbounded);
    headline(
        page,
        report.conclusion(),
        report.status(),
        [lead.as_ref().unwrap_or(&verdict), &verdict],
    );
    coverage(page, report.model());
    let loops: Vec<_> = report.loops().collect();
    acceptance(page, &loops, report.stale(), report.conclusion());
    stopped(page, report.stop());

    let mut numbered = HashMap::<_, Vec<_>>::new();
    let audited: HashSet<_> =
        report.audits().iter().flat_map(AuditReport::loops).map(Loop::id).collect();
    for (number, found) in (1..).zip(report.loops()) {
        let audit = audited.contains(found.id()).then(|| found.target());
        numbered.entry(audit).or_default().push((number, found));
    }
    loops::list(page, report.model(), numbered.remove(&None).unwrap_or_default());
    let mut audits: Vec<_> = report.audits().iter().map(Audit::new).collect();
    audits.sort_by_key(|audit| audit.report.conclusion() != Conclusion::Finding);
    let (full, brief) = audits.split_at(page.room(audits.len(), FULL));
    for audit in full {
        page.gap();
        page.headline(audit.report.conclusion(), audit.answer(page) + ".");
        let loops = numbered.remove(&Some(audit.report.target()));
        audit.details(page, loops.unwrap_or_default(), mend);
    }
    page.gap();
    page.some(brief, NAMES, "audit", |page, audit| page.field("Also", audit.answer(page)));
    page.gap();
    let cleared = report.cleared();
    if !cleared.is_empty() {
        page.prose(
            "Cleared",
            format!(
                "{} cannot grow from nothing{}",
                names(page, &cleared),
                on_average(report.basis())
            ),
        );
    }
    if !report.unsettled().is_empty() {
        page.prose("Left", format!("there was no time for {}", names(page, report.unsettled())));
    }
    warnings(page, report.warnings());
    fixes::mend(page, mend, &loops);
    let done = done(report.verdict(), report.conclusion(), &loops);
    ending(page, (report.model(), report.is_closed(), report.open_assumptions()), standing, done);
}

fn answer(page: &Page, report: &SurveyReport) -> String {
    let with = |verdict| {
        let audits = report.audits().iter().filter(|audit| audit.verdict() == verdict);
        audits.map(AuditReport::target).collect::<Vec<_>>()
    };
    let kind = if report.model().currencies().next().is_some() { "currency" } else { "asset" };
    let loops = match report.loops().count() {
        0 if !report.warnings().is_empty() => ", but a loop could be hidden".to_owned(),
        loops if loops == 0 || report.loops().any(Loop::is_finding) => String::new(),
        loops => format!(", but there is a gain in {}", count(loops, "loop")),
    };
    match report.verdict() {
        Verdict::Unbounded => {
            format!("Unlimited: {} can grow from nothing", names(page, &with(Verdict::Unbounded)))
        }
        Verdict::Bounded => format!("Bounded: no {kind} can grow without end{loops}"),
        Verdict::Fair => {
            let mut bases =
                report.audits().iter().filter_map(AuditReport::basis).chain([report.basis()]);
            let luck = if bases.any(|basis| basis == Basis::Expected) { " or luck" } else { "" };
            format!("Fair: no {kind} grows without end but by intended rates{luck}{loops}")
        }
        _ => format!("Unknown: it was not proved that no {kind} can grow from nothing"),
    }
}

/// `a, b and 3 more`.
fn names(page: &Page, names: &[impl AsRef<str>]) -> String {
    let (shown, rest) = names.split_at(page.room(names.len(), NAMES));
    let mut words: Vec<_> = shown.iter().map(|name| name.as_ref().to_owned()).collect();
    words.extend((!rest.is_empty()).then(|| format!("{} more", rest.len())));
    match words.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => words.concat(),
    }
}
