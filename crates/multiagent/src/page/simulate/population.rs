//! A population: its groups, its faucets and sinks, and its money from week to week.

use super::{
    figures::{WHOLE_FLOATS, figures, share},
    subject::Subject,
};
use crate::{
    Money, SimulateReport, Source, Total,
    page::{
        Block, Setting, Writer,
        phrases::{compact, count, figure, names, with_commas},
    },
};

/// The faucets, and the sinks, on a brief page.
const SOURCES: usize = 6;
const WEEKS: usize = 14;
/// The most groups that a headline names.
const HEADLINED: usize = 3;
/// The most groups that get a column each, beside the whole.
const COLUMNS: usize = 6;

fn money(report: &SimulateReport) -> Option<&Money> {
    report.flows()?.money.as_ref()
}

pub(super) fn answer(report: &SimulateReport, subject: &Subject) -> String {
    of_money(report).unwrap_or_else(|| {
        let groups = report.groups().iter().filter(|group| group.runs() > 0);
        let means = groups.map(|group| {
            let [mean, ..] = figures(subject.values(group));
            format!("{mean} for {}", group.policy().unwrap_or_default())
        });
        let (whole, means) = (super::answer(report, subject), means.collect::<Vec<_>>());
        let is_telling = means.len() > 1 && report.unfinished() == 0;
        if is_telling { format!("{whole}: {}", names(&means, HEADLINED)) } else { whole }
    })
}

/// The headline where runs end at a date or after some steps, and so the money is what is asked.
fn of_money(report: &SimulateReport) -> Option<String> {
    let money = money(report).filter(|_| report.unfinished() == 0)?;
    let when = match (report.until(), report.settings().max_days) {
        (Some(_), _) if !report.is_dated() => return None,
        (Some(until), _) => format!("when {until}"),
        (None, Some(days)) if report.endings().all(|it| it.0 == crate::Ending::Elapsed) => {
            format!("after {}", count(days, "day"))
        }
        _ => "at the end".to_owned(),
    };
    let (opening, closing) = (&money.opening, &money.supply.total);
    let change = match closing.amount().cmp(opening.amount()) {
        std::cmp::Ordering::Greater => format!("up from {}", amount(opening)),
        std::cmp::Ordering::Less => format!("down from {}", amount(opening)),
        std::cmp::Ordering::Equal => "as at the start".to_owned(),
    };
    let hold = if report.runs() == 1 { "holds" } else { "hold" };
    let players = count(with_commas(report.runs().to_string()), "player");
    Some(format!("{players} {hold} {} {} {when}, {change}", amount(closing), money.asset))
}

/// The fields that sum up the money.
pub(super) fn summary(page: &mut Writer, report: &SimulateReport) {
    if report.stop().is_some() && report.groups().len() > 1 {
        page.prose("Caution", "Groups are played in turn, so these players are not the whole mix.");
    }
    let Some(Money { asset, faucets, sinks, supply, weeks, .. }) = money(report) else {
        let target = page.option(Setting::Target);
        page.prose("Money", format!("none is followed, with no currency; name one with {target}"));
        return;
    };
    let taken_back = match faucets.major() {
        0.0 => String::new(),
        given => format!(", which is {} of that", part_of(sinks.major() / given)),
    };
    let (given, taken) = (amount(faucets), amount(sinks));
    page.prose(
        "Money",
        format!("faucets gave {given} {asset}, and sinks took {taken}{taken_back}"),
    );
    if let Some((gini, top)) = supply.gini.zip(supply.top_tenth) {
        let top = part_of(top);
        page.prose("Spread", format!("the richest tenth hold {top}, and the Gini is {gini:.2}"));
    }
    if weeks.is_empty() {
        let per = page.option(Setting::Per);
        let why = format!("none, as no time passes; {per} names an intended rate that ends a day");
        page.prose("Weeks", why);
    }
}

/// The tables.
pub(super) fn write(page: &mut Writer, report: &SimulateReport, subject: &Subject) {
    groups(page, report, subject);
    let Some(whole) = money(report) else { return };
    let groups = report.groups().iter().filter(|_| (2..=COLUMNS).contains(&report.groups().len()));
    let columns: Vec<_> = groups.filter_map(|it| Some((it, money(it)?))).collect();
    sources(page, ("faucet", |source| &source.faucet), (whole, &whole.faucets), &columns);
    sources(page, ("sink", |source| &source.sink), (whole, &whole.sinks), &columns);
    weeks(page, whole, &columns);
    if !columns.is_empty() {
        page.note("The column of a group is the mean of one of its players.");
    }
}

fn groups(page: &mut Writer, report: &SimulateReport, subject: &Subject) {
    let name = subject.name(report);
    let mut titles = ["group", "players"].map(str::to_owned).to_vec();
    titles.extend([format!("mean {name}"), "10%".into(), "median".into(), "90%".into()]);
    titles.extend((report.unfinished() > 0).then(|| "unfinished".to_owned()));
    titles
        .extend(money(report).iter().flat_map(|_| ["faucets", "sinks", "Gini"]).map(str::to_owned));
    let whole = Some(report).filter(|_| report.groups().len() > 1);
    let rows = report.groups().iter().chain(whole).filter(|it| it.runs() > 0).map(|group| {
        let [mean, _, _, p10, median, p90, _] = figures(subject.values(group));
        let policy = group.policy().unwrap_or("all").to_owned();
        let mut row = vec![policy, group.runs().to_string(), mean, p10, median, p90];
        row.extend((report.unfinished() > 0).then(|| share(group.unfinished(), group.runs())));
        let money = money(group).into_iter();
        row.extend(
            money.flat_map(|it| [amount(&it.faucets), amount(&it.sinks), gini(it.supply.gini)]),
        );
        row
    });
    page.block(Block::Table { rows: [titles].into_iter().chain(rows).collect() });
}

/// The faucets or the sinks, the largest first.
fn sources(
    page: &mut Writer,
    (kind, part): (&str, fn(&Source) -> &Total),
    (whole, all): (&Money, &Total),
    columns: &[(&SimulateReport, &Money)],
) {
    let mut sources: Vec<_> = whole.sources.iter().filter(|it| *part(it).amount() > 0).collect();
    if sources.is_empty() {
        return;
    }
    sources.sort_by(|one, other| part(other).amount().cmp(part(one).amount()));
    let (shown, rest) = sources.split_at(page.room(sources.len(), SOURCES));
    let titles = [kind, &whole.asset, "share"].map(str::to_owned).into_iter().chain(named(columns));
    let rows = shown.iter().map(|source| {
        let each = columns.iter().map(|(group, money)| {
            let own = money.sources.iter().find(|it| it.rate == source.rate);
            mean(own.map_or(0.0, |it| part(it).major()) / group.runs() as f64)
        });
        let (name, share) =
            (page.called(&source.rate), part_of(part(source).major() / all.major()));
        [name.into_owned(), amount(part(source)), share].into_iter().chain(each).collect()
    });
    let rows = [titles.collect()].into_iter().chain(rows).collect();
    page.gap();
    page.block(Block::Table { rows });
    page.left_out(rest.len(), kind);
}

fn weeks(page: &mut Writer, whole: &Money, columns: &[(&SimulateReport, &Money)]) {
    if whole.weeks.is_empty() {
        return;
    }
    let (shown, rest) = whole.weeks.split_at(page.room(whole.weeks.len(), WEEKS));
    let titles = ["week", "faucets", "sinks", "supply", "10%", "median", "90%", "Gini"];
    let titles = titles.map(str::to_owned).into_iter().chain(named(columns));
    let rows = shown.iter().enumerate().map(|(at, week)| {
        let held = &week.supply;
        let amounts = [&week.faucets, &week.sinks, &held.total, &held.p10, &held.median, &held.p90];
        let each = columns.iter().map(|(_, money)| {
            let own = money.weeks.get(at).map_or(&money.supply, |week| &week.supply);
            mean(own.mean)
        });
        let name = format!("{}{}", week.week, if at + 1 == Money::MAX_WEEKS { " on" } else { "" });
        [name].into_iter().chain(amounts.map(amount)).chain([gini(held.gini)]).chain(each).collect()
    });
    page.gap();
    page.block(Block::Table { rows: [titles.collect()].into_iter().chain(rows).collect() });
    page.left_out(rest.len(), "week");
}

fn named<'a>(columns: &'a [(&SimulateReport, &Money)]) -> impl Iterator<Item = String> + 'a {
    columns.iter().map(|(group, _)| group.policy().unwrap_or_default().to_owned())
}

fn amount(total: &Total) -> String {
    with_commas(compact(total.amount(), total.decimals()))
}

fn mean(mean: f64) -> String {
    if mean < WHOLE_FLOATS { figure(mean) } else { format!("{mean:.3e}") }
}

/// A share, to a tenth of a percent.
fn part_of(share: f64) -> String {
    if share.is_finite() { format!("{:.1}%", 100.0 * share) } else { String::new() }
}

fn gini(gini: Option<f64>) -> String {
    gini.map(|gini| format!("{gini:.2}")).unwrap_or_default()
}
