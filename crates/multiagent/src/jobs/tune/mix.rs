//! Some firings, known by the names of their rates, so that they can be made in any copy of a model.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::Loop;
use multiagent_kernel::{AccountId, RateId};
use multiagent_model::Side;

use super::dials::{Good, unit};
use crate::{Model, jobs::audit::mend::pass};

/// Differences below this share of an amount are those of floats.
pub(super) const NOISE: f64 = 1e-9;

/// A plan or a loop, and the balance that it is to raise.
#[derive(Clone)]
pub(super) struct Mix {
    pub(super) target: String,
    firings: Vec<Firing>,
    /// The plain rates.
    pub(super) rates: BTreeSet<String>,
}

#[derive(Clone)]
struct Firing {
    rate: String,
    /// What stands in for a modified price in a copy where rounding has made the two the same.
    plain: String,
    /// With none, any binding of its roles will do.
    accounts: Option<Vec<AccountId>>,
    times: f64,
}

/// What a mix adds to each balance, in major units.
pub(super) struct Yield {
    pub(super) gain: f64,
    others: BTreeMap<String, f64>,
}

impl Mix {
    pub(super) fn new(
        model: &Model,
        target: String,
        firings: impl Iterator<Item = (RateId, f64)>,
    ) -> Self {
        Self::of(target, firings.map(|(rate, times)| Firing::new(model, rate, None, times)))
    }

    pub(super) fn of_loop(model: &Model, target: String, found: &Loop) -> Self {
        let firings = pass::firings(found).into_iter().map(|it| {
            Firing::new(model, it.rate, Some(it.accounts.to_vec()), it.units.to_f64().value())
        });
        Self::of(target, firings)
    }

    fn of(target: String, firings: impl Iterator<Item = Firing>) -> Self {
        let firings = Vec::from_iter(firings);
        Self { target, rates: firings.iter().map(|it| it.plain.clone()).collect(), firings }
    }

    /// What it comes to in a copy, by its constant amounts and with each draw at its average.
    pub(super) fn yield_in(&self, copy: &Model) -> Yield {
        let (rules, mut others) = (copy.checked().rules(), BTreeMap::<String, f64>::new());
        for (firing, rate) in self.firings.iter().filter_map(|it| Some((it, it.rate_in(copy)?))) {
            let bound = match &firing.accounts {
                Some(accounts) => rules.bind(rate, accounts).ok(),
                None => rules.bindings(rate).next(),
            };
            for effect in
                bound.into_iter().flat_map(|it| it.effects).filter(|it| rules.is_declared(it.slot))
            {
                let each =
                    pass::average(rules, rate, &effect) / unit(copy.decimals_of(effect.slot));
                *others.entry(copy.label(effect.slot)).or_default() +=
                    firing.times * each.to_f64_fast();
            }
        }
        Yield { gain: others.remove(&self.target).unwrap_or(0.0), others }
    }

    /// What its gain rises by for each unit more of one amount of a plain rate, if that is an amount of
    /// its target. A modified price is taken to follow in proportion.
    pub(super) fn slope(&self, copy: &Model, plain: &str, good: &Good) -> Option<f64> {
        if good.of.is_some() || good.asset != self.target {
            return None;
        }
        let amount = |rate: RateId| good.amount(copy, rate).map(|it| it.to_f64_fast());
        let whole = amount(copy.checked().names().rate(plain).ok()?);
        let slopes = self.firings.iter().filter(|it| it.plain == plain).map(|firing| {
            let share =
                firing.rate_in(copy).and_then(amount).zip(whole).map(|(own, whole)| own / whole);
            firing.times * share.unwrap_or(1.0)
        });
        Some(slopes.sum::<f64>() * if good.side == Side::Produce { 1.0 } else { -1.0 })
    }
}

impl Firing {
    fn new(model: &Model, rate: RateId, accounts: Option<Vec<AccountId>>, times: f64) -> Self {
        Self { rate: model.rate_name(rate), plain: model.plain_name(rate), accounts, times }
    }

    fn rate_in(&self, copy: &Model) -> Option<RateId> {
        let names = copy.checked().names();
        names.rate(&self.rate).or_else(|_| names.rate(&self.plain)).ok()
    }
}

impl Yield {
    /// Whether the same firings use and make the same goods in another copy, so that they are still a
    /// plan or a loop there. A purse that pays the gain may differ with it.
    pub(super) fn has_goods_of(&self, other: &Self) -> bool {
        let paid = self.gain - other.gain;
        let is_same = |one: f64, other: f64| {
            (one - other).abs() <= NOISE * one.abs().max(other.abs()).max(1.0)
        };
        self.others.keys().chain(other.others.keys()).all(|slot| {
            let [own, others] = [self, other].map(|it| it.others.get(slot).copied().unwrap_or(0.0));
            is_same(own, others) || slot.contains('.') && is_same(own + paid, others)
        })
    }
}
