//! The sentence for each verdict.

use multiagent_audit::Allowance;

use crate::{
    Amount, AuditReport, Basis, Loop, TargetReport, Verdict,
    page::{
        Writer,
        phrases::{count, on_average},
        writer::Unit,
    },
};

/// The most targets that a headline names, and the most causes.
pub(super) const NAMED: usize = 4;

/// The verdict on the one target, or the worst of those on many.
pub(in crate::page) fn of_all(page: &Writer, report: &AuditReport) -> String {
    if let Some(only) = report.only() {
        return of_one(page, report, only);
    }
    let kind = if report.model().currencies().next().is_some() { "currency" } else { "asset" };
    let but = match report.loops().len() {
        _ if report.loops().iter().any(Loop::is_finding) => String::new(),
        0 if is_doubted(report) => HIDDEN.to_owned(),
        0 => String::new(),
        loops => format!(", but there is a gain in {}", count(loops, "loop")),
    };
    let targets = report.targets().iter();
    match report.verdict() {
        Verdict::Unbounded => {
            let growing = match report.grows() {
                few if few.len() <= NAMED => page.names(few, NAMED),
                many if kind == "asset" => count(many.len(), kind),
                many => format!("{} currencies", many.len()),
            };
            let causes: Vec<_> = report.loops().iter().map(Loop::cause).collect();
            let through = if causes.is_empty() { "" } else { ", through " };
            let causes = if causes.is_empty() { String::new() } else { page.names(&causes, NAMED) };
            format!("Unlimited: {growing} can grow from nothing{through}{causes}")
        }
        Verdict::Bounded => format!("Bounded: no {kind} can grow without end{but}"),
        Verdict::Fair => {
            let mut bases = targets.map(|target| target.basis).chain([report.basis()]);
            let luck = if bases.any(|it| it == Some(Basis::Expected)) { " or luck" } else { "" };
            format!("Fair: no {kind} grows without end but by intended rates{luck}{but}")
        }
        Verdict::Unknown => {
            format!("Unknown: it was not proved that no {kind} can grow from nothing")
        }
    }
}

/// Where no loop is a finding, that more can be gained than is allowed.
pub(super) fn past_allowance(page: &Writer, report: &AuditReport) -> Option<String> {
    let is_the_finding = report.body.allowance == Some(Allowance::Passed)
        && !report.loops().iter().any(Loop::is_finding);
    let (target, most) =
        report.only().zip(report.body.max_gain.as_ref()).filter(|_| is_the_finding)?;
    let unit = Unit { name: target.target(), decimals: target.decimals() };
    Some(format!("Too much: more than the allowed {} can be gained", unit.of(page, most)))
}

const HIDDEN: &str = ", but a loop could be hidden";

/// Whether the audit has a doubt of its own, besides those of the model.
fn is_doubted(report: &AuditReport) -> bool {
    report.open_assumptions().len() > report.model().open_assumptions().len()
        || !report.warnings().is_empty()
}

pub(super) fn of_one(page: &Writer, report: &AuditReport, target: &TargetReport) -> String {
    let (name, is_alone) = (target.target(), report.only().is_some());
    let is_its = |found: &&Loop| is_alone || found.target() == name && !found.is_further;
    let loops: Vec<_> = report.loops().iter().filter(is_its).collect();
    let called = page.called(name);
    let but = match loops.len() {
        _ if loops.iter().any(|found| found.is_finding()) => String::new(),
        0 if is_alone && is_doubted(report) => HIDDEN.to_owned(),
        0 if target.complete => format!(", and no loop pays{}", on_average(target.basis)),
        0 => String::new(),
        all if !report.allow().is_empty() && loops.iter().all(|found| found.is_allowed()) => {
            format!(
                ", and {} within what is allowed",
                if all == 1 { "1 loop pays".to_owned() } else { format!("{all} loops pay") }
            )
        }
        1 => ", but 1 loop pays".to_owned(),
        many => format!(", but {many} loops pay"),
    };
    match (target.verdict(), target.bound()) {
        (Verdict::Unbounded, _) if target.stockpile.is_some() => {
            format!("Unlimited {called}: goods can be piled up without end, and sold afterwards")
        }
        (Verdict::Unbounded, _) => {
            let is_told = |found: &&Loop| {
                found.is_endless() && found.target() == name && found.needs().is_empty()
            };
            let (told, others): (Vec<_>, Vec<_>) = loops.into_iter().partition(is_told);
            format!("Unlimited {called}: {}{}", repeating(&told), more_loops(others.len()))
        }
        (Verdict::Bounded, Some(bound)) => {
            let unit = Unit { name, decimals: target.decimals() };
            format!("Bounded: {}{but}", bounded(page, unit, bound))
        }
        (Verdict::Fair, _) => {
            let has_income = target.income().iter().any(|income| *income.worth() > 0);
            match report.model().checked().rules().time() {
                Some(_) => format!(
                    "Fair: {called} grows without end only with time or by intended rates{}{but}",
                    if target.basis == Some(Basis::Expected) { " and luck" } else { "" }
                ),
                None => format!("Fair: {}{but}", fair(&called, target.basis, has_income)),
            }
        }
        _ if loops.is_empty() => {
            format!("Unknown: no loop was found, and no bound on {called} was proved")
        }
        _ => format!("Unknown: no bound on {called} was proved{but}"),
    }
}

pub(in crate::page) fn bounded(page: &Writer, unit: Unit, bound: &Amount) -> String {
    if *bound == 0 {
        format!("{} never rises above its start", page.called(unit.name))
    } else {
        format!("at most {} can be gained", unit.of(page, bound))
    }
}

pub(in crate::page) fn fair(target: &str, basis: Option<Basis>, has_income: bool) -> String {
    match (basis, has_income) {
        (Some(Basis::Expected), true) => {
            format!("{target} grows without end only by intended rates and luck")
        }
        (Some(Basis::Expected), false) => format!("{target} grows without end only by luck"),
        _ => format!("{target} comes only from intended rates"),
    }
}

/// `; 2 more loops pay`.
pub(super) fn more_loops(loops: usize) -> String {
    match loops {
        0 => String::new(),
        1 => "; 1 more loop pays".to_owned(),
        many => format!("; {many} more loops pay"),
    }
}

/// `2 loops repeat forever, and 1 loop pays on average`.
fn repeating(loops: &[&Loop]) -> String {
    let certain = loops.iter().filter(|found| found.basis() == Basis::Certain).count();
    let kinds = [(certain, "repeat", "forever"), (loops.len() - certain, "pay", "on average")];
    let kinds = kinds.into_iter().filter(|(loops, ..)| *loops > 0).map(|(loops, verb, how)| {
        format!("{} {verb}{} {how}", count(loops, "loop"), if loops == 1 { "s" } else { "" })
    });
    kinds.collect::<Vec<_>>().join(", and ")
}
