//! Gains by the hour or the day: the pace of a loop, and how play stands to each `allow`.

use multiagent_audit::{Pacer, Ratio};

use super::story::{goods, grouped};
use crate::{
    Allow, Amount, AuditReport, Loop, Model, Pace,
    jobs::audit::Routine,
    page::{
        Rule, Writer,
        phrases::{names, on_average},
        plan::{Plans, length},
        writer::Unit,
    },
    play::duration,
};

/// Pacers that a sentence names.
const PACERS: usize = 4;

/// `59,400 gold an hour`, or `150 gold an hour of play, and 300 a day`.
pub(super) fn gain(page: &Writer, found: &Loop, pace: &Pace) -> String {
    let number = |gain: &Ratio| {
        let about = if gain.is_int() { "" } else { "about " };
        format!("{about}{}", grouped(page, &Amount(gain.round()), found.decimals()))
    };
    let (target, how) = (page.called(found.target()), on_average(found.basis()));
    let (gain, per) = (number(&pace.exact), pace.per());
    match &pace.at_work {
        Some(hourly) => {
            format!("{} {target} an hour of play, and {gain} a {per}{how}", number(hourly))
        }
        None => format!("{gain} {target} {} {per}{how}", if per == "hour" { "an" } else { "a" }),
    }
}

/// `, paced by 12 plot`.
pub(super) fn pacers(page: &Writer, model: &Model, pace: &Pace) -> String {
    let word = |pacer: &Pacer| match pacer {
        Pacer::Time => "the time that it takes".to_owned(),
        Pacer::Every(rate) => page.called(&model.rate_name(*rate)).into_owned(),
        Pacer::Stock(slot, most) => {
            let most = grouped(page, &Amount(most.clone()), model.decimals_of(*slot));
            format!("{most} {}", page.called(&model.label(*slot)))
        }
    };
    let words: Vec<_> = pace.pacers.iter().map(word).collect();
    if words.is_empty() { String::new() } else { format!(", paced by {}", names(&words, PACERS)) }
}

/// `66 gold per day`, or `20 gold per 12 hours`.
fn per_period(page: &Writer, allow: &Allow, amount: &Amount) -> String {
    let period = duration(&allow.seconds.0);
    let period = period.strip_prefix("1 ").filter(|unit| !unit.contains(' ')).unwrap_or(&period);
    format!(
        "{} {} per {period}",
        grouped(page, amount, allow.decimals),
        page.called(allow.target())
    )
}

/// What a routine earns in the period of its `allow`.
fn earnings(page: &Writer, allow: &Allow, routine: &Routine) -> String {
    if routine.seconds.0 == 0 {
        return format!("any amount of {} in no time", page.called(allow.target()));
    }
    let (earned, time) = (&routine.gain.0 * &allow.seconds.0.0, &routine.seconds.0.0);
    let over = if (&earned % time).is_zero() { "" } else { "over " };
    format!(
        "{over}{}{}",
        per_period(page, allow, &Amount(earned / time)),
        on_average(routine.basis)
    )
}

/// The headline for an `allow` that is broken, or else for one that is left open.
pub(super) fn lead(page: &Writer, report: &AuditReport, is_broken: bool) -> Option<String> {
    let allow = report.allow().iter().find(|it| it.is_kept() == is_broken.then_some(false))?;
    let allowed = per_period(page, allow, &allow.amount);
    Some(match &allow.routine {
        Some(routine) => format!(
            "Too much: play can earn {}, and {allowed} is allowed",
            earnings(page, allow, routine)
        ),
        None => format!("Undecided: it is not known whether play can earn more than {allowed}"),
    })
}

pub(in crate::page) fn allowed(page: &mut Writer, report: &AuditReport) {
    for allow in report.allow() {
        let most = allow.most().map(|most| per_period(page, allow, most));
        let state = match (&allow.routine, allow.is_kept(), most) {
            (Some(routine), ..) => format!("play can earn {}", earnings(page, allow, routine)),
            (None, Some(true), Some(most)) => {
                format!("in the long run, no play earns more than {most}")
            }
            (None, _, Some(most)) => {
                format!("no play earns more than {most}, and none was found that passes it")
            }
            (None, _, None) => {
                "no limit was proved, and no play was found that passes it".to_owned()
            }
        };
        let allowed = per_period(page, allow, &allow.amount);
        page.gap();
        let field = page.prose("Allowed", format!("{allowed}; {state}"));
        match allow.is_kept() {
            Some(true) => {}
            Some(false) => _ = field.alert(Rule::MaxGain, &[allow.target(), &allowed]),
            None => _ = field.alert(Rule::Undecided, &[allow.target(), &allowed]),
        }
        // A loop that is listed shows the same in fewer steps.
        let is_shown = !page.is_brief() || !report.loops().iter().any(Loop::is_finding);
        allow
            .routine
            .iter()
            .filter(|_| is_shown)
            .for_each(|it| routine(page, report.model(), allow, it));
    }
}

fn routine(page: &mut Writer, model: &Model, allow: &Allow, routine: &Routine) {
    let plans = Plans { model, unit: Unit { name: allow.target(), decimals: allow.decimals } };
    if !routine.needs.is_empty() {
        page.prose(
            "Needs",
            format!("{} more than the start has", goods(page, model, &routine.needs)),
        );
    }
    if !routine.setup.is_empty() {
        page.field("Set-up", format!("{}, once", length(page, &routine.setup)));
        plans.table_after(page, (&routine.needs, &[]), &routine.setup);
    }
    let gain = plans.unit.of(page, &routine.gain);
    page.field("Routine", format!("+{gain} in {}, again and again", duration(&routine.seconds.0)));
    plans.table_after(page, (&routine.needs, &routine.setup), &routine.steps);
}
