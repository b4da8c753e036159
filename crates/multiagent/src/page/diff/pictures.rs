//! The charts of a diff: what moves the income, and how the best plan moves.

use super::income::{changes, signed};
use crate::{
    Model,
    jobs::diff::{Body, Cause},
    page::{
        Bar, Chart, Ranking, Tone, Writer, balance::each_period, chart::foremost, phrases::figure,
    },
};

pub(super) fn write(page: &mut Writer, model: &Model, body: &Body) {
    page.chart(|page| causes(page, body));
    page.chart(|page| plan(page, model, body));
}

fn tone(shift: f64) -> Tone {
    if shift < 0.0 { Tone::Alert } else { Tone::Rate }
}

fn causes(page: &Writer, body: &Body) -> Option<Chart> {
    let mut causes = Vec::from_iter(body.causes.iter().filter(|cause| cause.effect() != 0.0));
    causes.sort_by(|one, other| other.effect().abs().total_cmp(&one.effect().abs()));
    let (shown, rest) = foremost(&causes, "changes");
    let bar = |cause: &&Cause| {
        let (first, words) =
            (&body.changes[cause.changes[0]].difference, changes(page, body, cause));
        let name = first.rate.as_ref().or(first.name.as_ref());
        let effects = [(cause.alone, "alone"), (cause.last, "with the rest")].into_iter();
        let effects =
            effects.filter_map(|(effect, how)| Some(format!("{} {how}", signed(effect?))));
        Bar {
            name: name.map_or(words.clone(), |name| page.called(name).into_owned()),
            value: cause.effect(),
            label: signed(cause.effect()),
            tone: tone(cause.effect()),
            tip: [words].into_iter().chain(effects).collect(),
        }
    };
    let values =
        format!("{} {}", page.called(body.target.as_ref()?), each_period(body.per.as_deref()));
    let caption = format!(
        "Each bar is the mean of what a change does alone, and of what it does with all the rest \
         made.{rest}"
    );
    let ranking = Ranking { names: "change".into(), values, bars: shown.iter().map(bar).collect() };
    let key = [(Tone::Rate, "raises the income"), (Tone::Alert, "lowers it")];
    ranking.chart("What moves the income", caption, &key)
}

fn plan(page: &Writer, model: &Model, body: &Body) -> Option<Chart> {
    let shifts = body.plan.iter().filter(|it| it.before != it.after && !model.is_of_set(&it.rate));
    let bars = shifts.map(|it| {
        let (name, value) = (page.called(&it.rate).into_owned(), it.after - it.before);
        let label = format!("{} to {}", figure(it.before), figure(it.after));
        Bar { tip: vec![name.clone(), label.clone()], name, value, label, tone: tone(value) }
    });
    let mut bars = Vec::from_iter(bars);
    bars.sort_by(|one, other| other.value.abs().total_cmp(&one.value.abs()));
    let (shown, rest) = foremost(&bars, "rates");
    let values = format!("more firings {}", each_period(body.per.as_deref()));
    let caption = format!("How often each rate fires before the patch, and after it.{rest}");
    let ranking = Ranking { names: "rate".into(), values, bars: shown.to_vec() };
    let key = [(Tone::Rate, "more often"), (Tone::Alert, "less often")];
    ranking.chart("How the best plan moves", caption, &key)
}
