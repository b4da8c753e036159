//! Dead content by names: what cannot be had, what nothing uses, and what is never worth making.

use std::collections::BTreeSet;

use multiagent_audit::balance::dead::{
    Aims, DeadContent, Gap, Unobtainable, Unused, Useless, Waste,
};
use multiagent_kernel::{RateId, SlotId};
use multiagent_model::{Place, Side};
use serde::Serialize;

use super::Scale;
use crate::{Location, Model};

/// The dead content of a model. Each list of names is sorted.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Dead {
    pub(crate) unobtainable: Vec<String>,
    pub(crate) useless: Vec<String>,
    pub(crate) unused: Vec<String>,
    /// The same in turn, each with its reason.
    #[serde(rename = "dead")]
    pub(crate) entries: Vec<DeadEntry>,
}

/// An item or a recipe that is dead.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct DeadEntry {
    pub(crate) name: String,
    pub(crate) kind: DeadKind,
    #[serde(flatten)]
    pub(crate) reason: Reason,
    #[serde(flatten)]
    pub(crate) location: Option<Location>,
    /// The items that cannot be had for want of it.
    pub(crate) lost: Vec<String>,
    /// The rates that never fire for want of it.
    pub(crate) lost_rates: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum DeadKind {
    Unobtainable,
    Useless,
    Unused,
}

/// Why something is dead. Each is that of [`Gap`] or [`Waste`] with the same name.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
pub(crate) enum Reason {
    NoSource,
    Circle {
        with: Vec<String>,
    },
    Stuck {
        rate: String,
    },
    NoUse,
    MakesUseless {
        makes: Vec<String>,
    },
    LeadsNowhere {
        makes: Vec<String>,
    },
    /// In major units of the target.
    Loses {
        inputs: f64,
        outputs: f64,
    },
    Outdone {
        rate: String,
    },
}

impl Dead {
    /// `period` is the rate that a period is one firing of.
    pub(crate) fn of(model: &Model, target: SlotId, period: Option<RateId>) -> Self {
        let aims = Aims { target, prized: prized(model), period };
        let found = DeadContent::of(model.checked(), &model.premises(None, false), &aims);
        let names = Names { model, money: Scale::of(model, target) };
        let unused = found.unused.iter().filter(|it| names.is_written(it.rate));
        let mut entries: Vec<_> =
            found.unobtainable.iter().map(|it| names.unobtainable(it)).collect();
        entries.extend(found.useless.iter().map(|it| names.useless(it)));
        entries.extend(unused.map(|it| names.unused(it)));
        entries.sort_by(|one, other| (one.kind, &one.name).cmp(&(other.kind, &other.name)));
        let of =
            |kind| entries.iter().filter(|it| it.kind == kind).map(|it| it.name.clone()).collect();
        Self {
            unobtainable: of(DeadKind::Unobtainable),
            useless: of(DeadKind::Useless),
            unused: of(DeadKind::Unused),
            entries,
        }
    }
}

/// The slots that a goal, an end, a cost, a reward or a policy names.
fn prized(model: &Model) -> BTreeSet<SlotId> {
    let checked = model.checked();
    let policies = checked.document().policies.iter().filter_map(|it| checked.policy(&it.name));
    let guards = policies.flatten().flat_map(|choice| &choice.when);
    let tested = checked.goal().iter().chain(checked.ends()).chain(guards);
    let tested = tested.filter_map(|it| checked.rules().slot_of(it.account, it.asset));
    let costs = checked.costs().iter().flat_map(|cost| &cost.weights);
    let rewards = checked.players().iter().flat_map(|player| &player.rewards);
    tested.chain(costs.chain(rewards).map(|(slot, _)| *slot)).collect()
}

struct Names<'a> {
    model: &'a Model,
    money: Scale,
}

impl Names<'_> {
    fn unobtainable(&self, found: &Unobtainable) -> DeadEntry {
        let reason = match &found.gap {
            Gap::NoSource => Reason::NoSource,
            Gap::Circle(others) => Reason::Circle { with: self.goods(others) },
            Gap::Stuck(rate) => Reason::Stuck { rate: self.model.rate_name(*rate) },
        };
        let rates = found.lost_rates.iter().filter(|&&rate| self.is_written(rate));
        let rates: BTreeSet<_> = rates.map(|&rate| self.model.rate_name(rate)).collect();
        DeadEntry {
            lost: self.goods(&found.lost_goods),
            lost_rates: rates.into_iter().collect(),
            ..self.item(found.slot, DeadKind::Unobtainable, reason, found.needed_by)
        }
    }

    fn useless(&self, found: &Useless) -> DeadEntry {
        self.item(found.slot, DeadKind::Useless, Reason::NoUse, found.given_by)
    }

    fn unused(&self, Unused { rate, waste }: &Unused) -> DeadEntry {
        let reason = match waste {
            Waste::MakesUseless(goods) => Reason::MakesUseless { makes: self.goods(goods) },
            Waste::LeadsNowhere(goods) => Reason::LeadsNowhere { makes: self.goods(goods) },
            Waste::Loses { inputs, outputs } => Reason::Loses {
                inputs: self.money.major(*inputs),
                outputs: self.money.major(*outputs),
            },
            Waste::Outdone(rival) => Reason::Outdone { rate: self.model.rate_name(*rival) },
        };
        let location = self.model.origins().rate(*rate).map(Location::of);
        let (name, lost, lost_rates) = (self.model.rate_name(*rate), Vec::new(), Vec::new());
        DeadEntry { name, kind: DeadKind::Unused, reason, location, lost, lost_rates }
    }

    /// An item is cited where a rate names it, or else where it is declared.
    fn item(
        &self,
        slot: SlotId,
        kind: DeadKind,
        reason: Reason,
        rate: Option<RateId>,
    ) -> DeadEntry {
        let (name, origins) = (self.model.label(slot), self.model.origins());
        let in_rate = |rate| {
            let mut sides = [Side::Consume, Side::Keep, Side::Produce].into_iter();
            sides
                .find_map(|side| origins.amount(rate, side, None, &name))
                .or_else(|| origins.rate(rate))
        };
        let asset = self.model.checked().rules().slot(slot).asset;
        let place = rate.and_then(in_rate).or_else(|| origins.place(Place::Asset(asset.index())));
        let (location, lost, lost_rates) = (place.map(Location::of), Vec::new(), Vec::new());
        DeadEntry { name, kind, reason, location, lost, lost_rates }
    }

    fn goods<'s>(&self, slots: impl IntoIterator<Item = &'s SlotId>) -> Vec<String> {
        let names: BTreeSet<_> = slots.into_iter().map(|&slot| self.model.label(slot)).collect();
        names.into_iter().collect()
    }

    /// Whether a designer wrote a rate, and neither a set nor a modifier brought it about.
    fn is_written(&self, rate: RateId) -> bool {
        !self.model.built().sets.rates.contains(&rate.index())
            && self.model.modified(rate.index()).is_none()
    }
}
