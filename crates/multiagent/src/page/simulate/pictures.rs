//! The charts of a simulation: an average period as a Sankey diagram, and the money week by week.

use std::collections::HashMap;

use super::appraisal::Appraisal;
use crate::{
    Flows, Money, SimulateReport, Source, Total,
    page::{
        Chart, Course, Plot, Series, Writer,
        balance::{each_period, pictures::grey},
        chart::day::Day,
        phrases::count,
    },
};

/// The faucets that have a colour of their own, and the sinks.
const SOURCES: usize = 5;

pub(super) fn write(page: &mut Writer, report: &SimulateReport, appraisal: Option<&Appraisal>) {
    let Some((flows, money)) = report.flows().and_then(|it| Some((it, it.money.as_ref()?))) else {
        return;
    };
    // A game with neither periods nor a population is spared the library, and its megabytes.
    let is_paced = flows.per.is_some() || !report.groups().is_empty();
    if page.options.figures && is_paced && !money.sources.is_empty() {
        period(page, report, flows, &money.asset, appraisal);
        page.chart(|page| faucets_and_sinks(page, money, report.runs()));
        // Any other simulation has each balance over time among its figures.
        if !report.groups().is_empty() {
            page.chart(|page| supply(page, money));
            page.chart(|page| spread(page, report, money));
        }
    }
}

fn period(
    page: &mut Writer,
    report: &SimulateReport,
    flows: &Flows,
    target: &str,
    appraisal: Option<&Appraisal>,
) {
    let mut day = Day { plan: &flows.plan, target, ..Day::default() };
    let per = flows.per.as_deref();
    let (each, money) = (per.map_or("a run".into(), |_| each_period(per)), page.called(target));
    let caption = match appraisal {
        Some(Appraisal { worths, limits, dead }) => {
            day.worths = worths.iter().map(|(good, worth)| (&**good, *worth)).collect();
            day.limits = limits.iter().map(String::as_str).collect();
            grey(page, &mut day, dead);
            format!(
                "Each flow is as wide as its goods are worth to the best plan, in {money} {each}. \
                 Where less leaves a node than reaches it, worth is lost or kept. What is given back, \
                 such as a plot, is not drawn."
            )
        }
        None => {
            format!("Where one player's {money} comes from, and where it goes, in {money} {each}.")
        }
    };
    let title = format!("An average {}", per.unwrap_or("run"));
    day.write(page, report.model(), [&title, &caption], &each);
}

/// The series start at the end of the week `first`.
fn course(values: String, first: usize, money: &Money, series: Vec<Series>) -> Option<Course> {
    let times = (first..=money.weeks.len()).map(|week| week as f64).collect();
    (!money.weeks.is_empty()).then(|| Course { clock: "week".to_owned(), values, times, series })
}

fn faucets_and_sinks(page: &Writer, money: &Money, runs: u64) -> Option<Chart> {
    let faucets = stack(page, money, "faucet", |source| source.faucet.major());
    let sinks = stack(page, money, "sink", |source| -source.sink.major());
    let caption = format!(
        "Faucets stand above the axis, and sinks hang below it. Each bar is the sum for {}, and \
         the last may be for a part of a week.",
        count(runs, "player")
    );
    let values = format!("{} a week", page.called(&money.asset));
    let course = course(values, 1, money, [faucets, sinks].concat())?;
    course.chart(Plot::Stacks, "Faucets and sinks", caption)
}

/// A series for each of the greatest faucets or sinks, and one for the others.
fn stack(page: &Writer, money: &Money, noun: &str, amount: fn(&Source) -> f64) -> Vec<Series> {
    let mut sources = Vec::from_iter(money.sources.iter().filter(|it| amount(it) != 0.0));
    sources.sort_by(|one, other| amount(other).abs().total_cmp(&amount(one).abs()));
    let named = if sources.len() > SOURCES + 1 { SOURCES } else { sources.len() };
    let (named, others) = sources.split_at(named);
    let rest = (!others.is_empty()).then(|| count(others.len(), &format!("other {noun}")));
    let names = named.iter().map(|source| page.called(&source.rate).into_owned()).chain(rest);
    let empty = |(at, name)| {
        let values = vec![0.0; money.weeks.len()];
        Series { name, values, band: Vec::new(), rest: at == named.len() }
    };
    let mut series = Vec::from_iter(names.enumerate().map(empty));
    let positions: HashMap<_, _> = named.iter().map(|source| &source.rate).zip(0..).collect();
    for (at, week) in money.weeks.iter().enumerate() {
        for source in week.sources.iter().filter(|it| amount(it) != 0.0) {
            let position = positions.get(&source.rate).copied().unwrap_or(named.len());
            series[position].values[at] += amount(source);
        }
    }
    series
}

fn supply(page: &Writer, money: &Money) -> Option<Chart> {
    let name = page.called(&money.asset).into_owned();
    let totals = [&money.opening].into_iter().chain(money.weeks.iter().map(|it| &it.supply.total));
    let series = Series {
        name: name.clone(),
        values: totals.map(Total::major).collect(),
        ..Series::default()
    };
    let caption = "What all players hold together, at the start and at the end of each week.";
    course(name, 0, money, vec![series])?.chart(Plot::Lines, "The money supply", caption.to_owned())
}

/// A line for each group of a population.
fn spread(page: &Writer, report: &SimulateReport, money: &Money) -> Option<Chart> {
    let series = |group: &SimulateReport| {
        let own = group.flows()?.money.as_ref()?;
        // A group that has ended keeps what it closed with.
        let at = |week: usize| own.weeks.get(week).map_or(&own.supply, |week| &week.supply);
        let weeks = (0..money.weeks.len()).map(at);
        let weeks = weeks.map(|it| (it.median.major(), [it.p10.major(), it.p90.major()]));
        let opening = own.opening.major() / group.runs() as f64;
        let (values, band) = [(opening, [opening; 2])].into_iter().chain(weeks).unzip();
        Some(Series { name: group.policy()?.to_owned(), values, band, rest: false })
    };
    let caption = "A line is the median player of a group, and its band reaches from the 10th to \
                   the 90th percentile.";
    let values = format!("{} of one player", page.called(&money.asset));
    let course = course(values, 0, money, report.groups().iter().filter_map(series).collect())?;
    course.chart(Plot::Lines, "How the money is spread", caption.to_owned())
}
