//! Dead content in words.

use crate::{
    jobs::balance::dead::{DeadEntry, DeadKind, Reason},
    page::{
        Writer,
        phrases::{cited, figure},
    },
};

/// Entries of each kind that a brief page shows.
const ENTRIES: usize = 4;
/// Names that it lists within one of them.
const NAMES: usize = 3;

/// `target` is what amounts are in.
pub(in crate::page) fn write(page: &mut Writer, dead: &[DeadEntry], target: &str) {
    page.gap();
    for entries in dead.chunk_by(|one, next| one.kind == next.kind) {
        let (mut label, noun) = match entries[0].kind {
            DeadKind::Unobtainable => ("Missing", "unobtainable item"),
            DeadKind::Useless => ("Useless", "useless item"),
            DeadKind::Unused => ("Unused", "unused recipe"),
        };
        let mut gravest: Vec<_> = entries.iter().collect();
        gravest.sort_by_key(|entry| std::cmp::Reverse(entry.lost.len()));
        page.some(&gravest, ENTRIES, noun, |page, entry| {
            let (reason, place) = (reason(page, entry, target), cited(entry.location.as_ref()));
            page.field(std::mem::take(&mut label), format!("{reason}{place}"));
            // A game often calls a recipe after what it makes.
            let rates = entry.lost_rates.iter().filter(|it| entry.lost.binary_search(it).is_err());
            let lost: Vec<_> = entry.lost.iter().chain(rates).collect();
            if !lost.is_empty() {
                page.prose("", format!("lost with it: {}", page.names(&lost, 2 * NAMES)));
            }
        });
    }
}

/// Why something is dead, in a sentence that names it.
pub(in crate::page) fn reason(page: &Writer, entry: &DeadEntry, target: &str) -> String {
    let name = page.called(&entry.name);
    match &entry.reason {
        Reason::NoSource => format!("nothing gives {name}"),
        Reason::Circle { with } if with.is_empty() => format!("{name} is made only from itself"),
        Reason::Circle { with } => {
            format!("{name} is made only in a circle with {}", page.names(with, NAMES))
        }
        Reason::Stuck { rate } => {
            format!("no rate that gives {name} can ever fire, such as {}", page.called(rate))
        }
        Reason::NoUse => format!("nothing uses or buys {name}"),
        Reason::MakesUseless { makes } | Reason::LeadsNowhere { makes }
            if makes[..] == [&*entry.name] =>
        {
            format!("the recipe for {name} makes nothing of use")
        }
        Reason::MakesUseless { makes } => format!("{name} makes only {}", page.names(makes, NAMES)),
        Reason::LeadsNowhere { makes } => {
            format!("{name} makes only {}, of which no use pays", page.names(makes, NAMES))
        }
        Reason::Loses { inputs, outputs } => format!(
            "{name} turns {} {} of goods into {} at most",
            figure(*inputs),
            page.called(target),
            figure(*outputs)
        ),
        Reason::Outdone { rate } => format!("{name} costs more than {}", page.called(rate)),
    }
}
