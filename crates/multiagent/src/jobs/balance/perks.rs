//! What tools, perks and modifiers add to the best income, and how a plan does without one.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_audit::balance::{Details, Handicap};
use multiagent_kernel::RateId;
use multiagent_model::{Problem, nearest};
use serde::Serialize;

use super::{Scale, tidy};
use crate::{Error, Model};

/// A tool, a perk or a modifier.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Perk {
    pub(crate) name: String,
    /// To the income of a player who has all the others.
    pub(crate) adds: Option<f64>,
    pub(crate) cost: Option<f64>,
    /// In periods.
    pub(crate) paid_after: Option<f64>,
}

#[derive(Debug, thiserror::Error)]
#[error("the model has no asset, modifier or rate `{0}` to do without")]
struct Unknown(String, Option<String>);

impl Problem for Unknown {
    fn code(&self) -> &'static str {
        "unknown-name"
    }

    fn help(&self) -> Option<String> {
        self.1.as_ref().map(|nearest| format!("did you mean `{nearest}`?"))
    }
}

/// The rates that modifiers added to a model.
pub(super) struct Ranks<'a> {
    model: &'a Model,
    by_name: BTreeMap<&'a str, BTreeSet<RateId>>,
}

impl<'a> Ranks<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        let mut by_name = BTreeMap::<_, BTreeSet<_>>::new();
        for modified in &model.built().modified {
            for name in &modified.modifiers {
                by_name.entry(name.as_str()).or_default().insert(RateId::new(modified.rate));
            }
        }
        Self { model, by_name }
    }

    /// A name stands for all that it names.
    pub(super) fn handicap(&self, without: &[String]) -> Result<Handicap, Error> {
        let (model, mut handicap) = (self.model, Handicap::default());
        for name in without {
            let (good, rank) =
                (model.target(Some(&name.as_str().into())), self.by_name.get(&**name));
            let rate = model.checked().names().rate(name).ok();
            if good.is_err() && rank.is_none() && rate.is_none() {
                let document = model.checked().document();
                let assets = document.assets.iter().map(|it| &*it.name);
                let names = assets.chain(document.rates.iter().map(|it| &*it.name));
                let nearest = nearest(name, names.chain(self.by_name.keys().copied()));
                return Err(Error::of(Unknown(name.clone(), nearest.map(str::to_owned))));
            }
            let forms =
                model.built().modified.iter().filter(|it| Some(RateId::new(it.plain)) == rate);
            handicap.barred.extend(forms.map(|it| RateId::new(it.rate)).chain(rate));
            handicap.barred.extend(rank.into_iter().flatten());
            handicap.without.extend(good);
        }
        Ok(handicap)
    }

    /// The modifiers that everyone has. One that keeps a perk counts as that perk.
    fn free(&self) -> impl Iterator<Item = (&'a str, &BTreeSet<RateId>)> {
        let kept = |rate: usize| self.model.checked().rate(RateId::new(rate)).keep.len();
        let is_free = move |rate: &RateId| {
            self.model.modified(rate.index()).is_some_and(|it| kept(it.rate) == kept(it.plain))
        };
        self.by_name
            .iter()
            .filter(move |(_, rates)| rates.iter().any(is_free))
            .map(|(name, it)| (*name, it))
    }

    /// The sets of rates to do without: all modified prices, and then those of each free modifier.
    pub(super) fn questions(&self) -> Vec<BTreeSet<RateId>> {
        let all =
            (!self.by_name.is_empty()).then(|| self.by_name.values().flatten().copied().collect());
        all.into_iter().chain(self.free().map(|(_, rates)| rates.clone())).collect()
    }

    /// Each tool and perk, the greatest first, and the income with no modified price.
    pub(super) fn perks(
        &self,
        money: Scale,
        income: f64,
        details: &Details,
    ) -> (Vec<Perk>, Option<f64>) {
        let perk = |name: String, adds: Option<f64>, cost: Option<f64>| Perk {
            name,
            paid_after: cost
                .zip(adds)
                .filter(|it| it.1 > 0.0)
                .map(|(cost, adds)| tidy(cost / adds)),
            adds: adds.map(|it| money.major(it)),
            cost: cost.map(|it| money.major(it)),
        };
        let tools =
            details.tools.iter().map(|it| perk(self.model.label(it.slot), it.adds, it.cost));
        let ranks = self.free().zip(details.without.iter().skip(1));
        let ranks =
            ranks.map(|((name, _), rest)| perk(name.to_owned(), rest.map(|it| income - it), None));
        let mut perks = Vec::from_iter(tools.chain(ranks));
        perks.sort_by(|a, b| b.adds.unwrap_or(-1.0).total_cmp(&a.adds.unwrap_or(-1.0)));
        (perks, details.without.first().copied().flatten().map(|it| money.major(it)))
    }
}
