//! The report of an audit with no single target.

use multiagent::{AuditReport, Basis, Conclusion, MendReport, SurveyReport, Verdict};

use super::{Audit, acceptance, done, fixes, headline};
use crate::{
    report::{Page, count, coverage, footer, stopped},
    review::Standing,
    wording::on_average,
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
    headline(page, report.conclusion(), report.status(), &answer(page, report));
    coverage(page, report.model());
    let loops: Vec<_> = report.loops().collect();
    let stale: Vec<_> = report.audits().iter().flat_map(AuditReport::stale).cloned().collect();
    acceptance(page, &loops, &stale, report.conclusion());
    stopped(page, report.stop());

    let mut first = 1;
    let mut audits = Vec::new();
    for audit in report.audits() {
        audits.push(Audit::new(audit, first));
        first += audit.loops().len();
    }
    audits.sort_by_key(|audit| audit.report.conclusion() != Conclusion::Finding);
    let (full, brief) = audits.split_at(page.room(audits.len(), FULL));
    for audit in full {
        page.gap();
        page.headline(audit.report.conclusion(), audit.answer(page) + ".");
        audit.details(page, mend);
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
    fixes::mend(page, mend, &loops);
    footer(page, report.model(), standing, done(report.verdict(), &loops));
}

fn answer(page: &Page, report: &SurveyReport) -> String {
    let with = |verdict| {
        let audits = report.audits().iter().filter(|audit| audit.verdict() == verdict);
        audits.map(AuditReport::target).collect::<Vec<_>>()
    };
    let kind = if report.model().currencies().next().is_some() { "currency" } else { "asset" };
    let loops = match report.loops().count() {
        0 => String::new(),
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
