//! What there is to say of a model without playing it.

use multiagent_model::schema;
use serde::Serialize;

use super::{Head, Standing};
use crate::{Amount, Location, Model};

/// Lists the version, the sizes and the open assumptions of a model.
///
/// It cannot fail: a [`Model`] has passed every check when it was made.
pub fn check(model: &Model) -> CheckReport {
    let (document, rules) = (model.checked().document(), model.checked().rules());
    CheckReport {
        head: Head::new(model.version(), None),
        standing: Standing::of(model),
        name: document.name.clone(),
        currency: document.currency.clone(),
        decimals: model.checked().currency().map_or(0, |slot| model.decimals_of(slot)),
        turns: document.turns.as_ref().map(|turns| Amount::of(turns.0.clone())),
        assets: document.assets.len(),
        accounts: document.accounts.len(),
        slots: rules.declared_slots().count(),
        rates: document.rates.iter().filter(|rate| !rate.waits()).count(),
        invariants: document.invariants.len(),
        players: document.players.len(),
        policies: document.policies.len(),
        schemas: model.built().expansions.iter().map(|it| Expansion::of(model, it)).collect(),
    }
}

/// The sizes of a model. Its JSON also has the [`Model`]'s version, status and open assumptions.
#[derive(Clone, Debug, Serialize)]
pub struct CheckReport {
    #[serde(flatten)]
    head: Head,
    #[serde(flatten)]
    standing: Standing,
    pub(crate) name: Option<String>,
    currency: Option<String>,
    decimals: u32,
    /// How many single firings there may be in all.
    pub(crate) turns: Option<Amount>,
    assets: usize,
    accounts: usize,
    /// How many balances its accounts have. The clock's and Nature's are not among them.
    pub(crate) slots: usize,
    rates: usize,
    pub(crate) invariants: usize,
    pub(crate) players: usize,
    pub(crate) policies: usize,
    schemas: Vec<Expansion>,
}

impl CheckReport {
    /// How many assets it has, the currency included.
    pub fn assets(&self) -> usize {
        self.assets
    }

    /// How many accounts it has.
    pub fn accounts(&self) -> usize {
        self.accounts
    }

    /// How many rates it has. The one that waits for the clock is not among them.
    pub fn rates(&self) -> usize {
        self.rates
    }

    /// How far each of its schemas and families expands.
    pub fn schemas(&self) -> &[Expansion] {
        &self.schemas
    }
}

/// A schema or a family, and how far it expands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Expansion {
    kind: &'static str,
    name: String,
    count: usize,
    location: Option<Location>,
}

impl Expansion {
    fn of(model: &Model, it: &schema::Expansion) -> Self {
        let location = it.span.map(|span| Location::of(model.origins().sources().locate(span)));
        Self { kind: it.family.noun(), name: it.name.clone(), count: it.count, location }
    }

    /// What it expands to, such as `rate`, `asset` or `account`.
    pub fn kind(&self) -> &str {
        self.kind
    }

    /// Its name, with no arguments.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many it expands to.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Where it was written, if that was in a file.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }
}
