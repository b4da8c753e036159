//! The page of a tuning.

mod pictures;

use super::{
    Block, Writer,
    balance::each_period,
    phrases::{cited, count, figure, percent},
    standing::{self, footer, stopped},
};
use crate::{
    Conclusion, DialChange, Model, TuneReport,
    jobs::tune::{Body, Hindrance, Obstacle},
};

/// The changes and the obstacles that a brief page lists, and the names in one sentence.
const CHANGES: usize = 20;
const OBSTACLES: usize = 8;
const NAMED: usize = 6;

pub(crate) fn write(page: &mut Writer, model: &Model, report: &TuneReport) {
    let body = &report.body;
    standing::headline(page, report.conclusion(), report.status(), &headline(page, report));
    if report.conclusion() != Conclusion::Undecided {
        page.page.outcome = if body.met { "Met" } else { "Not met" }.to_owned();
    }
    stopped(page, report.stop());
    page.gap();
    changes(page, body);
    page.gap();
    figures(page, body);
    loops(page, model, body);
    page.gap();
    let mut label = "Obstacle";
    page.some(&body.obstacles, OBSTACLES, "obstacle", |page, obstacle| {
        let text = hindrance(page, body, obstacle);
        page.prose(std::mem::take(&mut label), text);
    });
    page.chart(|page| pictures::changes(page, &body.changes));
    footer(page, model, &model.open_assumptions(), "Tuned");
}

fn headline(page: &Writer, report: &TuneReport) -> String {
    let body = &report.body;
    let aimed = body.time.as_ref().map_or(body.income, |time| time.days);
    let wanted = said(page, body, aimed.wanted);
    let subject = match &body.time {
        Some(time) => format!("the time until {}", time.until),
        None => "the best income".to_owned(),
    };
    let [before, after] = [aimed.before, aimed.after].map(|it| said(page, body, it));
    match (report.conclusion(), body.changes.len()) {
        (Conclusion::Clear, 0) => format!("No change is needed: {subject} is {before}"),
        (Conclusion::Clear, changes) => {
            format!("With {}, {subject} is {after}, and no loop opens", count(changes, "change"))
        }
        (Conclusion::Finding, _) if !body.proved => {
            "Not tuned: nothing limits today's income".to_owned()
        }
        (Conclusion::Finding, 0) => {
            format!("Not met: no change brings {subject} nearer to {wanted}; it is {before}")
        }
        (Conclusion::Finding, _) => {
            format!("Not met: the nearest that {subject} comes to {wanted} is {after}")
        }
        (_, 0) => format!("Undecided: no way was found to bring {subject} to {wanted}"),
        _ => format!(
            "Undecided: {subject} would be {after}, but it is not proved that no loop opens"
        ),
    }
}

/// The figure that is aimed at, with its unit.
fn said(page: &Writer, body: &Body, amount: Option<f64>) -> String {
    match (&body.time, amount) {
        (Some(_), Some(days)) => span(days),
        (Some(time), None) => format!("more than {} in some runs", span(time.given_up_after)),
        (None, _) => income(page, body, amount),
    }
}

fn income(page: &Writer, body: &Body, amount: Option<f64>) -> String {
    let Some(amount) = amount else { return "not known".to_owned() };
    let target =
        body.target.as_deref().map(|it| format!(" {}", page.called(it))).unwrap_or_default();
    format!("{}{target} {}", figure(amount), each_period(body.per.as_deref()))
}

/// `30.12 days`, or `45 minutes`.
fn span(days: f64) -> String {
    let units = [("day", 1.0), ("hour", 24.0), ("minute", 1_440.0)];
    let (unit, in_a_day) =
        units.into_iter().find(|(_, it)| days * it >= 1.0).unwrap_or(("second", 86_400.0));
    count(figure((days * in_a_day * 100.0).round() / 100.0), unit)
}

fn changes(page: &mut Writer, body: &Body) {
    let row = |change: &DialChange| {
        let sign = if change.relative > 0.0 { "+" } else { "" };
        let place = cited(change.location());
        vec![
            page.called_with_ids(change.name()).into_owned(),
            change.from().to_owned(),
            change.to().to_owned(),
            format!("{sign}{}", percent(change.relative)),
            place
                .strip_prefix(" (")
                .and_then(|it| it.strip_suffix(')'))
                .unwrap_or_default()
                .to_owned(),
        ]
    };
    let (shown, rest) = body.changes.split_at(page.room(body.changes.len(), CHANGES));
    if !shown.is_empty() {
        let titles = ["number", "from", "to", "change", "where"].map(str::to_owned).to_vec();
        let rows = [titles].into_iter().chain(shown.iter().map(row)).collect();
        page.block(Block::Table { rows });
        page.left_out(rest.len(), "change");
    }
}

fn figures(page: &mut Writer, body: &Body) {
    let is_changed = !body.changes.is_empty();
    let aimed = body.time.as_ref().map_or(body.income, |time| time.days);
    let tolerance =
        aimed.tolerance.map(|it| if body.time.is_some() { span(it) } else { figure(it) });
    let wanted =
        format!("{}, within {}", said(page, body, aimed.wanted), tolerance.unwrap_or_default());
    page.field("Target", wanted);
    if let Some(time) = body.time.as_ref().filter(|_| body.proved || is_changed) {
        let [before, after] = [time.days.before, time.days.after].map(|it| said(page, body, it));
        let moved = if is_changed { format!("{before} before, and {after} after") } else { before };
        let runs = count(time.runs, "run");
        page.prose(
            "Time",
            format!(
                "{moved}: the mean of {runs} by the policy {}, with the seed {}",
                time.policy, time.seed
            ),
        );
    }
    if let Some(before) = body.income.before {
        let moved = match body.income.after.filter(|after| *after != before) {
            Some(after) => {
                format!("{} before, and {} after", income(page, body, Some(before)), figure(after))
            }
            None => income(page, body, Some(before)),
        };
        page.field("Income", moved);
    }
    if is_changed {
        let (total, dials) = (percent(body.total_change), count(body.dials, "number"));
        page.field("Change", format!("{total} in all, to {} of {dials}", body.changes.len()));
    }
}

fn loops(page: &mut Writer, model: &Model, body: &Body) {
    if body.changes.is_empty() {
        return;
    }
    let text = match (&body.new_assumption, body.old_loops.unwrap_or(0)) {
        (Some(id), _) => format!("the changed files open the assumption `{id}`, so the game may not be what was audited. No file is written"),
        _ if !body.proved => "the audit cannot clear today's model, and so cannot clear the changed one. No file is written".to_owned(),
        _ if !model.checked().document().allow.is_empty() => "an audit of the changed files proves that none is new or greater, but for those that an `allow` excuses".to_owned(),
        (_, 0) => "an audit of the changed files proves that there is none".to_owned(),
        (_, old) => format!("an audit of the changed files proves that none is new or greater; the model had {old} before"),
    };
    page.prose("Loops", text);
}

fn hindrance(page: &Writer, body: &Body, obstacle: &Obstacle) -> String {
    let (dials, at) =
        (page.names(&obstacle.dials, NAMED), obstacle.at.as_deref().unwrap_or_default());
    let rates = page.names(&Vec::from_iter(&obstacle.rates), NAMED);
    match obstacle.kind {
        Hindrance::Unpaced => {
            format!("a loop through {rates} pays without end; mend it first, as an audit shows")
        }
        Hindrance::Loop if obstacle.rates.len() == 1 => {
            format!("{dials} stops at {at}: one more step opens a loop")
        }
        Hindrance::Loop => format!(
            "{dials} stops at {at}: one more step opens a loop through {rates}, or makes it greater"
        ),
        Hindrance::Audit => format!(
            "{dials} stops at {at}: one more step breaks an `allow`, or leaves the audit undecided"
        ),
        Hindrance::Bound => format!("{dials} is at its bound, {at}"),
        Hindrance::Step => {
            let next = obstacle
                .next
                .filter(|next| body.time.as_ref().is_none_or(|time| *next <= time.given_up_after));
            format!(
                "the step of {dials} is too coarse: one more from {at} gives {}",
                said(page, body, next)
            )
        }
        Hindrance::Invalid => {
            format!("{dials} stops at {at}: with one more step, the files are no valid model")
        }
        Hindrance::Idle => format!("no further change of {dials} was found to help"),
    }
}
