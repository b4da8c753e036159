//! The version of a model, which binds a finding to it.

use crate::{Document, fingerprint};

impl Document {
    /// The hash of the canonical JSON, in which declarations are in the order of their names.
    pub(crate) fn version(&self) -> String {
        let mut estimates = self.estimates.clone();
        estimates.sort();
        estimates.dedup();
        // With its name beside it, a rate is not fetched for each comparison.
        let mut rates: Vec<_> = self.rates.iter().map(|rate| (rate.name.as_str(), rate)).collect();
        rates.sort_by_key(|&(name, _)| name);
        // No `..` here: a new field must not be able to stay out of the version.
        fingerprint(&Document {
            format: self.format,
            name: self.name.clone(),
            source: self.source.clone(),
            currency: self.currency.clone(),
            player: self.player.clone(),
            turns: self.turns.clone(),
            assets: by_name(self.assets.clone(), |asset| &asset.name),
            accounts: by_name(self.accounts.clone(), |account| &account.name),
            rates: rates.into_iter().map(|(_, rate)| rate).collect(),
            invariants: by_name(self.invariants.clone(), |invariant| &invariant.name),
            goal: self.goal.clone(),
            minimize: self.minimize.clone(),
            estimates,
            players: by_name(self.players.clone(), |player| &player.account),
            ends: self.ends.clone(),
            policies: by_name(self.policies.clone(), |policy| &policy.name),
            assumptions: by_name(self.assumptions.clone(), |assumption| &assumption.id),
            // It says what an audit asks, as an option can, and is no rule.
            target: Vec::new(),
            allow: self.allow.clone(),
        })
    }
}

fn by_name<T>(mut items: Vec<T>, name: impl Fn(&T) -> &String) -> Vec<T> {
    items.sort_unstable_by(|one, other| name(one).cmp(name(other)));
    items
}
