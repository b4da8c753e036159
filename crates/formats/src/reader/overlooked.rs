//! The prices in a game's files that a user's reader never looks at.
//!
//! jq gives null for a field that is not there, so a renamed field would drop its price unseen.
//! Like the [meter](super::meter), the watch belongs to the thread that runs the reader.

use std::{cell::RefCell, collections::BTreeMap, sync::LazyLock};

use dashu_ratio::RBig;
use multiagent_model::{Sources, Span};
use regex::Regex;

use super::rows::{Assumed, Name, Rows};
use crate::tree::Value;

static PRICE_KEY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("(?i-u)buy|sell|price|worth|cost|payout|discount").expect("it is constant")
});

thread_local! {
    /// The key of each price that has not been seen yet.
    static UNSEEN: RefCell<BTreeMap<Span, String>> = const { RefCell::new(BTreeMap::new()) };
}

/// Starts a new watch, over each number above 0 in some files whose key sounds like a price.
pub(super) fn watch<'a>(files: impl IntoIterator<Item = &'a Value>) {
    let mut prices = BTreeMap::new();
    files.into_iter().for_each(|file| gather(file, &mut prices));
    UNSEEN.set(prices);
}

fn gather(value: &Value, prices: &mut BTreeMap<Span, String>) {
    if let Some(map) = value.map() {
        let element = map.get("tag").and_then(Value::text).zip(map.get("text"));
        for (key, value) in map.iter().map(|(key, value)| (key.as_str(), value)).chain(element) {
            if PRICE_KEY.is_match(key) && value.numeric().is_some_and(|it| it > RBig::ZERO) {
                prices.extend(value.place.map(|place| (place, key.to_owned())));
            }
        }
    }
    value.children().for_each(|child| gather(child, prices));
}

/// Notes that the reader has asked for a value by its key, or has put it in a row.
pub(super) fn see(value: &Value) {
    value.place.inspect(|place| _ = UNSEEN.with_borrow_mut(|unseen| unseen.remove(place)));
}

/// Ends the watch, and opens an assumption about what was never seen.
pub(super) fn report(sources: &Sources, rows: &mut Rows) {
    for (span, key) in UNSEEN.take() {
        let file = sources.name(span.file()).rsplit(['/', '\\']).next().unwrap_or_default();
        rows.assumptions.push(Assumed::about(
            "overlooked",
            format!("{key} in {file}"),
            "The reader never looks at these prices, which are taken not to count",
            "Correct the reader, or the name of the field",
        ));
        rows.skipped.push(("the reader never looks at it".into(), Name { text: key, span }));
    }
}
