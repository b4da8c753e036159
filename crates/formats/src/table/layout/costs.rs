//! The columns that say what a recipe costs besides its inputs: time, and assets such as energy.

use super::casting::Casting;
use crate::econ::units::DAY;
use crate::table::{
    cells::Cell,
    role::Role,
    times::{Meanwhile, Time, TimeHeading, words},
    words::fold,
};

/// What may follow the name of an asset in a header.
const SPENT: [&str; 4] = ["", " cost", " used", " spent"];

/// What a column costs. One that is named for an asset may be a time too, if `--column` says so.
#[derive(Clone)]
pub(in crate::table) enum Cost {
    Time(TimeHeading),
    Asset(String),
}

/// An asset that a `.econ` file declares.
pub(in crate::table) struct DeclaredAsset {
    pub(in crate::table) name: String,
    pub(in crate::table) is_money: bool,
}

/// The declared asset that has a folded name.
pub(in crate::table) type Assets<'d> = &'d dyn Fn(&str) -> Option<DeclaredAsset>;

/// Each such column that has no role yet, and its cost.
pub(super) fn find(casting: &Casting, has_prices: bool) -> Vec<(usize, Cost)> {
    let is_free = |&at: &usize| casting.roles[at].is_none() && !casting.is_accepted[at];
    let free = (0..casting.roles.len()).filter(is_free);
    // Beside prices, a column of money is more likely another price than a fee.
    let asset = |at| Some((at, asset(casting, at).filter(|it| !(it.is_money && has_prices))?));
    let assets = free.clone().filter_map(asset).map(|(at, it)| (at, Cost::Asset(it.name)));
    let times = work_and_wait(free.filter_map(|at| Some((at, time(casting, at)?))).collect());
    assets.chain(times.map(|(at, heading)| (at, Cost::Time(heading)))).collect()
}

fn asset(casting: &Casting, at: usize) -> Option<DeclaredAsset> {
    let header = fold(&casting.heading(at).cell.text);
    let asset = SPENT.iter().find_map(|word| (casting.assets)(header.strip_suffix(word)?))?;
    let is_count = |cell: Cell| cell.is_numeric() || cell.fault().is_some();
    casting.sheet.cells(at).any(is_count).then_some(asset)
}

/// A column of words such as `night`, or of `20 ticks`, stays unread. So does one that seems to
/// speak of a declared asset, as `minutes` does of `minute`.
fn time(casting: &Casting, at: usize) -> Option<TimeHeading> {
    let heading = casting.heading(at);
    let time = heading.time.filter(|_| heading.may_be(Role::Time))?;
    let is_declared = |word: &String| {
        let is_time = TimeHeading::new(word).is_some();
        is_time
            && [word, word.trim_end_matches('s')]
                .into_iter()
                .any(|it| (casting.assets)(it).is_some())
    };
    let is_asset = asset(casting, at).is_some()
        || time.meanwhile.is_none() && words(&heading.cell.text).iter().any(is_declared);
    let is_time = |cell: Cell| Time::new(&cell, &heading.cell, time).is_some();
    (heading.is_given() || !is_asset && casting.sheet.cells(at).any(is_time)).then_some(time)
}

/// The first column of work and the first of waiting. Days beside a shorter unit are a wait.
fn work_and_wait(
    mut columns: Vec<(usize, TimeHeading)>,
) -> impl Iterator<Item = (usize, TimeHeading)> {
    let is_wait = |it: &TimeHeading| it.meanwhile == Some(Meanwhile::IsFree);
    let is_days = |it: &TimeHeading| it.meanwhile.is_none() && it.unit >= Some(DAY);
    if columns.iter().any(|(_, it)| !is_wait(it) && !is_days(it)) {
        let days = columns.iter_mut().filter(|(_, it)| is_days(it));
        days.for_each(|(_, it)| it.meanwhile = Some(Meanwhile::IsFree));
    }
    let first = |wait| columns.iter().copied().find(|(_, it)| is_wait(it) == wait);
    [first(false), first(true)].into_iter().flatten()
}
