//! The tables of activities, perks, items and draws.

use super::{each_period, per_period, table};
use crate::{
    jobs::balance::{Activity, Body, Draw, Item, Perk},
    page::{
        Writer,
        phrases::{figure, percent},
    },
};

/// Rows that a brief page has of each.
const ACTIVITIES: usize = 6;
const PERKS: usize = 5;
const ITEMS: usize = 3;
const DRAWS: usize = 2;

fn cell(amount: Option<f64>) -> String {
    amount.map_or(String::new(), figure)
}

pub(super) fn write(page: &mut Writer, body: &Body) {
    let each = each_period(body.per.as_deref());
    let alone = format!("alone, {each}");
    let titles = ["Activity", &alone, "in the plan", "would be used"];
    table(page, (&body.activities, ACTIVITIES, "activities"), titles, |page, it| {
        activity(page, body, it)
    });

    let (adds, per) = (format!("adds {each}"), body.per.as_deref().unwrap_or("period"));
    let perk = |page: &Writer, perk: &Perk| {
        let paid = match perk.paid_after {
            Some(periods) if per.contains(' ') => format!("{} × {per}", figure(periods)),
            Some(1.0) => format!("1 {per}"),
            Some(periods) => format!("{} {per}s", figure(periods)),
            None if perk.adds == Some(0.0) && perk.cost.is_some() => "never".to_owned(),
            None => String::new(),
        };
        [page.called(&perk.name).into_owned(), cell(perk.adds), cell(perk.cost), paid]
    };
    if body.per.is_some() {
        let titles = ["Tool or perk", &adds, "costs", "paid for after"];
        table(page, (&body.perks, PERKS, "tools"), titles, perk);
        if let Some(income) = body.without_perks {
            page.field("No perk", per_period(page, body, income));
        }
    }
    table(page, (&body.items, ITEMS, "items"), ["Item", "worth", "costs", "cheapest way"], item);
}

fn activity(page: &Writer, body: &Body, activity: &Activity) -> [String; 4] {
    let threshold = match (&activity.pays_at, activity.shortfall) {
        _ if activity.times > 0.0 => String::new(),
        (_, Some(0.0)) => "at no loss".to_owned(),
        (Some(it), _) => {
            let margin = body.margins.sales.iter().find(|margin| margin.rate == it.rate);
            let is_past = margin.is_some_and(|margin| it.to > margin.break_even);
            let (sale, warning) = (page.called(&it.rate), if is_past { ", a loop" } else { "" });
            format!("if {sale} paid {}{warning}", figure(it.to))
        }
        (None, Some(shortfall)) => format!("if it paid {} more", figure(shortfall)),
        (None, None) => String::new(),
    };
    let times = cell(Some(activity.times).filter(|times| *times > 0.0));
    [page.called(&activity.rate).into_owned(), cell(activity.income), times, threshold]
}

fn item(page: &Writer, item: &Item) -> [String; 4] {
    let worth = format!("{}{}", if item.exact { "" } else { "≥ " }, figure(item.worth));
    let way = item.made_by.as_ref().map(|rate| page.called(rate).into_owned());
    [page.called(&item.asset).into_owned(), worth, cell(item.cost), way.unwrap_or_default()]
}

pub(super) fn draws(page: &mut Writer, body: &Body) {
    let row = |page: &Writer, draw: &Draw| {
        let [cost, mean, best] = [draw.cost, draw.mean, draw.best].map(figure);
        [page.called(&draw.rate).into_owned(), cost, mean, best, percent(draw.chance)]
    };
    table(
        page,
        (&body.draws, DRAWS, "draws"),
        ["Draw", "costs", "mean", "best", "its chance"],
        row,
    );
}
