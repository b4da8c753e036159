//! What a reader can search and sort a list of loops by.

use std::collections::BTreeSet;

use super::{audit::pass, phrases::label, plan::effects, sets};
use crate::{Amount, Loop, Model, Step};

/// A loop as an entry of a list.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// What a pass gains, in major units.
    pub(super) gain: String,
    pub(super) steps: Amount,
    pub(super) payer: String,
    /// The file and the line of the payer.
    pub(super) place: Option<(String, usize)>,
    /// Its rates, its goods and its file, which an abridged loop does not all show.
    pub(super) names: BTreeSet<String>,
}

impl Entry {
    pub(super) fn of(model: &Model, found: &Loop) -> Self {
        let (gain, steps) = pass(found);
        let place = found.location().map(|place| (place.file().to_owned(), place.line()));
        let exchanges = Step::tally(&sets::folded(model, steps));
        let goods = exchanges.iter().flat_map(effects(model, steps));
        let mut names: BTreeSet<_> = goods.map(|it| label(model, &it.good)).collect();
        let rates = found.rates().filter(|rate| !model.is_of_set(rate));
        names.extend(rates.map(|rate| model.called_with_ids(rate).into_owned()));
        names.extend(place.iter().map(|(file, _)| file.clone()));
        Self {
            gain: gain.to_major(found.decimals()),
            steps: sets::firings(model, steps),
            payer: model.called(found.payer()).into_owned(),
            place,
            names,
        }
    }
}
