//! The rates that take or give one item.

use super::{
    Writer,
    phrases::{cited, count, names},
    standing::scope,
};
use crate::{
    Conclusion, Model,
    jobs::item::{ItemReport, Use},
};

pub(crate) fn write(page: &mut Writer, model: &Model, ItemReport { items, rates }: &ItemReport) {
    let labelled = |id: &String| match model.built().labels.get(id) {
        Some(label) if label != id => format!("{id} ({label})"),
        _ => id.clone(),
    };
    let items = names(&items.iter().map(labelled).collect::<Vec<_>>(), usize::MAX);
    let headline = match rates.len() {
        0 => format!("No rate takes or gives {items}."),
        1 => format!("1 rate takes or gives {items}."),
        many => format!("{} take or give {items}.", count(many, "rate")),
    };
    page.headline(Conclusion::Clear, headline);
    for label in ["Given by", "Taken by", "Kept by"] {
        page.gap();
        for (at, found) in rates.iter().filter(|it| heading(it) == label).enumerate() {
            let through = match &found.through[..] {
                [] => String::new(),
                sets => format!(", as {}", names(sets, usize::MAX)),
            };
            let text = format!("{}: {}{through}", found.rate, found.exchange);
            page.field(if at == 0 { label } else { "" }, text);
            if let Some(source) = &found.source {
                let place = cited(found.location.as_ref());
                // The first line of a JSON file says nothing.
                let source = if source.contains(char::is_alphanumeric) { source } else { "" };
                page.field("", format!("  {}  {source}", place.trim_start()).trim_end());
            }
        }
    }
    scope(page, "These are the rates of", model.version());
}

fn heading(found: &Use) -> &'static str {
    match found {
        Use { gives: true, .. } => "Given by",
        Use { takes: true, .. } => "Taken by",
        _ => "Kept by",
    }
}
