//! What pages call assets and rates. Reports in JSON keep to the ids.

use std::{borrow::Cow, collections::HashMap};

use multiagent_model::{Built, Modified};

use crate::Model;

/// The labels that can take the place of their ids: those that name nothing else.
pub(crate) fn unique(built: &Built) -> HashMap<String, String> {
    let mut uses = HashMap::<&str, usize>::new();
    built.labels.values().for_each(|label| *uses.entry(label).or_default() += 1);
    let is_unique = |label: &str| uses[label] == 1 && built.model.names().asset(label).is_err();
    let unique = built.labels.iter().filter(|(_, label)| is_unique(label));
    unique.map(|(id, label)| (id.clone(), label.clone())).collect()
}

impl Model {
    /// An asset's label, or a rate with the labels of its arguments. Other text stays as it is.
    pub(crate) fn called<'a>(&'a self, name: &'a str) -> Cow<'a, str> {
        self.relabelled(name, |label, _| label.into())
    }

    /// The same with each id too, for a reader who must find it in a file.
    pub(crate) fn called_with_ids<'a>(&'a self, name: &'a str) -> Cow<'a, str> {
        self.relabelled(name, |label, id| format!("{label} ({id})").into())
    }

    fn relabelled<'a>(
        &'a self,
        name: &'a str,
        show: fn(&'a str, &'a str) -> Cow<'a, str>,
    ) -> Cow<'a, str> {
        let asset = |id: &'a str| match self.labels.get(id) {
            Some(label) => show(label, id),
            None => id.strip_prefix('#').filter(|_| self.is_set(id)).unwrap_or(id).into(),
        };
        let is_rate = !self.labels.contains_key(name) && self.checked().names().rate(name).is_ok();
        match name.strip_suffix(')').and_then(|it| it.split_once('(')).filter(|_| is_rate) {
            Some((verb, args)) => {
                let args: Vec<_> = args.split(", ").map(asset).collect();
                format!("{verb}({})", args.join(", ")).into()
            }
            None => asset(name),
        }
    }

    pub(crate) fn has_sets(&self) -> bool {
        !self.built().sets.assets.is_empty()
    }

    pub(crate) fn is_set(&self, asset: &str) -> bool {
        self.built().sets.assets.contains(asset)
    }

    /// Whether a rate only turns a member into its set, or back.
    pub(crate) fn is_of_set(&self, rate: &str) -> bool {
        let id = self.checked().names().rate(rate);
        id.is_ok_and(|id| self.built().sets.rates.contains(&id.index()))
    }

    /// Whether the clock fires a rate.
    pub(crate) fn is_scheduled(&self, rate: &str) -> bool {
        let id = self.checked().names().rate(rate);
        id.is_ok_and(|id| self.checked().rules().rates()[id.index()].period().is_some())
    }

    /// How modifiers made the rate at a position, if they did.
    pub(crate) fn modified(&self, rate: usize) -> Option<&Modified> {
        let all = &self.built().modified;
        all.binary_search_by_key(&rate, |it| it.rate).ok().map(|at| &all[at])
    }
}
