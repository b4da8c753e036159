//! Names that still look like a sum, once the grammar has read them.
//!
//! A table declares nothing, so `2 kg wheat` in a recipe would be a new item that nobody sells. The
//! recipe could then never be made, and a loop through it would pass unseen.

use multiagent_model::{Error, Errors};

use super::{assets::Mentions, problem::TableProblem, signs};
use crate::assembly::Assembly;

/// What people put between a count and an item.
const UNITS: [&str; 12] =
    ["g", "kg", "l", "lb", "lbs", "ml", "oz", "pcs", "stack", "stacks", "unit", "units"];

/// Refuses each name that nothing lists, and that the grammar has left in doubt.
pub(super) fn check(mentions: &Mentions, assembly: &Assembly) -> Result<(), Error> {
    let known = |name: &str| mentions.get(name).is_some() || assembly.asset(name).is_some();
    let doubtful = mentions.all.iter().filter(|mention| !mention.listed && !mention.quoted);
    Errors::each(doubtful.filter(|mention| hides_a_sum(mention.name, known)), |mention| {
        Err(assembly.draft.error(TableProblem::NotASum(mention.name.into()), mention.first))
    })
}

/// Whether a name still looks like a count or a list: `2 kg wheat`, `wheat 2 egg`, `a | b`, `$5`.
fn hides_a_sum(name: &str, known: impl Fn(&str) -> bool) -> bool {
    let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    let times = |text: &str| {
        text.strip_prefix(['x', 'X']).is_some_and(|it| starts_with_digit(it.trim_start()))
    };
    let counted = |(at, _): (usize, &str)| {
        let rest = name[at + 1..].trim_start();
        times(rest)
            || (starts_with_digit(rest) || rest.starts_with("and ") || rest.starts_with("or "))
                && known(name[..at].trim_end())
    };
    let sign = name.trim_end_matches(|c: char| c.is_ascii_digit() || ",. ".contains(c));
    let is_measured = |(unit, rest): (&str, &str)| {
        UNITS.contains(&unit) && known(rest.strip_prefix("of ").unwrap_or(rest))
    };
    name.contains([',', ';', '*', '×', '&', '|', '"', '=', '+'])
        || starts_with_digit(name)
        || ["-", "none", "n/a"].iter().any(|it| it.eq_ignore_ascii_case(name))
        || !sign.contains(char::is_alphabetic) && signs::is_money(sign)
        || name.split_once(' ').is_some_and(is_measured)
        || name.match_indices([' ', ':', '(']).take(8).any(counted)
}
