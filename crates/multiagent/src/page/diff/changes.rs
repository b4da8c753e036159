//! The changes of a patch, each with its place.

use crate::{
    Location, PatchChange,
    jobs::diff::{Difference, Part},
    page::{
        Writer,
        balance::table,
        phrases::{cited, count},
    },
};

/// Numbers that a brief page shows, and other changes.
const NUMBERS: usize = 15;
const OTHERS: usize = 8;

pub(super) fn write(page: &mut Writer, changes: &[PatchChange]) {
    let is_in_words = |it: &&PatchChange| {
        matches!(it.difference.part, Part::Rate | Part::Rule | Part::Declaration)
    };
    let (others, numbers): (Vec<_>, Vec<_>) = changes.iter().partition(is_in_words);
    let mut files = numbers.iter().filter_map(|it| it.location()).map(Location::file);
    let only_file = files.next().filter(|first| files.all(|file| file == *first));
    let row = |page: &Writer, change: &&PatchChange| {
        let place = change.location().map(|it| match (only_file, it.cell()) {
            (Some(_), Some(cell)) => cell.to_owned(),
            (Some(_), None) => format!("line {}", it.line()),
            (None, _) => cited(Some(it)).trim_start_matches(" (").trim_end_matches(')').to_owned(),
        });
        let [before, after] =
            [change.before(), change.after()].map(|it| it.unwrap_or("none").to_owned());
        [
            subject(page, &change.difference) + &reach(change),
            before,
            after,
            place.unwrap_or_default(),
        ]
    };
    table(page, (&numbers, NUMBERS, "numbers"), ["Change", "before", "after", "at"], row);
    if let Some(file) = only_file {
        page.field("In", file);
    }

    page.gap();
    page.some(&others, OTHERS, "change", |page, change| {
        let (subject, place) = (subject(page, &change.difference), cited(change.location()));
        let reach = reach(change);
        match (change.difference.part, change.before(), change.after()) {
            (Part::Rate, None, Some(rate)) => page.field("Added", format!("{rate}{place}")),
            (Part::Rate, Some(rate), None) => page.field("Removed", format!("{rate}{place}")),
            (_, before, after) if before == after => {
                page.field("Changed", format!("{subject}{reach}{place}"))
            }
            (_, before, after) => {
                page.field("Changed", format!("{subject}{reach}{place}"));
                page.field("", format!("before: {}", before.unwrap_or("none")));
                page.field("", format!("after:  {}", after.unwrap_or("none")))
            }
        };
    });
}

/// `sell(wine) gives 110 gold, not 135`.
pub(super) fn sentence(page: &Writer, change: &PatchChange) -> String {
    let Difference { part, rate, name, before, after } = &change.difference;
    let [rate, name] = [rate, name].map(|it| page.called(it.as_deref().unwrap_or_default()));
    let [before, after] = [before, after].map(|it| it.as_deref().unwrap_or("none"));
    match part {
        Part::Rate if change.before().is_none() => format!("{rate} is added"),
        Part::Rate => format!("{rate} is removed"),
        Part::Takes | Part::Gives | Part::Keeps => {
            format!("{rate} {} {after} {name}, not {before}{}", verb(*part), reach(change))
        }
        Part::Rule | Part::Declaration => {
            format!("{} has changed", subject(page, &change.difference))
        }
        _ => format!("{} is {after}, not {before}", subject(page, &change.difference)),
    }
}

/// What a value is that of.
fn subject(page: &Writer, Difference { part, rate, name, .. }: &Difference) -> String {
    let [rate, name] = [rate, name].map(|it| page.called(it.as_deref().unwrap_or_default()));
    match part {
        Part::Rate | Part::Rule => rate.into_owned(),
        Part::Takes | Part::Gives | Part::Keeps => format!("{rate} {} {name}", verb(*part)),
        Part::Chance => format!("the chance of {name} in {rate}"),
        Part::Duration => format!("the time that {rate} takes"),
        Part::Delay => format!("the wait for {rate}"),
        Part::Every => format!("the period of {rate}"),
        Part::Start => format!("{name} at the start"),
        Part::Max => format!("the max of {name}"),
        Part::Declaration => format!("`{name}`"),
        Part::Number => name.into_owned(),
    }
}

fn verb(part: Part) -> &'static str {
    match part {
        Part::Takes => "takes",
        Part::Gives => "gives",
        _ => "keeps",
    }
}

/// How many other rates a change reaches. A price with a perk is no other rate to its author.
fn reach(change: &PatchChange) -> String {
    match (change.reach, change.rate()) {
        (0, _) | (1, None) => String::new(),
        (rates, None) => format!(", in {}", count(rates, "rate")),
        (rates, Some(_)) => format!(", with {}", count(rates, "more rate")),
    }
}
