//! What an audit has replayed, by names.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use multiagent_audit::Listed;
use multiagent_evidence::{self as evidence, Played};
use multiagent_kernel::{self as kernel, Integer, Quantity, SlotId};
use serde::Serialize;

use super::{
    Fix, Location,
    baseline::{Entry, Margin},
    pace::{Pace, Seconds},
};
use crate::{Amount, Basis, Certificate, Good, Model, Step, Withheld};

/// An average pass with more firings than this is also given in round numbers.
const LONG_PASS: u32 = 100_000;

/// Steps that raise their target, can be played again, and use up nothing but limits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Loop {
    id: String,
    target: String,
    decimals: u32,
    accepted: bool,
    allowed: bool,
    needs: Vec<Good>,
    setup: Vec<Step>,
    steps: Vec<Step>,
    gain: Amount,
    pub(super) margin: Margin,
    limited_by: Vec<Good>,
    /// How long a pass takes, if any time at all.
    pub(crate) seconds: Option<Seconds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pace: Option<Pace>,
    #[serde(skip_serializing_if = "Option::is_none")]
    compounds: Option<Good>,
    basis: Basis,
    /// An average pass in round numbers, where the exact one is too long to read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rounded: Option<Plan>,
    certificate: Option<Certificate>,
    withheld: Vec<Withheld>,
    endless: bool,
    payer: String,
    cause: String,
    also_pays: BTreeSet<String>,
    location: Option<Location>,
    rates: BTreeSet<String>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    modifiers: BTreeSet<String>,
    /// The least that the target must hold for a pass to start.
    pub(crate) capital: Amount,
    leftovers: Vec<Good>,
    pub(super) fixes: Vec<Fix>,
    /// What a baseline needs of the other loops with its cause.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) folded: Vec<Entry>,
    /// Whether no verdict speaks of it.
    #[serde(skip)]
    pub(crate) is_further: bool,
}

impl Loop {
    pub(super) fn new(model: &Model, listed: &Listed) -> Self {
        let &Listed { target, ref found, ref notes, .. } = listed;
        let mix = found.strategy.as_ref().map(average_pass);
        let payers =
            listed.with_folded().flat_map(|it| it.notes.also_pays.iter().chain([&it.notes.payer]));
        let payers = payers.filter(|&&rate| rate != notes.payer);
        let goods = |amounts: &BTreeMap<SlotId, Integer>| {
            amounts.iter().map(|(&slot, it)| Good::new(model, slot, it.clone())).collect()
        };
        // What a sum adds up is its gain, and no leftover.
        let mut leftovers = found.leftovers.clone();
        model.checked().terms_of(target).iter().for_each(|(slot, _)| drop(leftovers.remove(slot)));
        let modified = found.rates().into_iter().filter_map(|rate| model.modified(rate.index()));
        let elapsed =
            model.checked().rules().time().and_then(|clock| found.limited_by.get(&clock.time));
        Self {
            seconds: elapsed.cloned().map(Amount).map(Seconds),
            pace: listed
                .pace
                .as_ref()
                .map(|pace| Pace::new(model, pace, elapsed.filter(|_| mix.is_none()))),
            compounds: notes.compounds.clone().map(|(slot, from)| Good::new(model, slot, from)),
            modifiers: modified.flat_map(|it| it.modifiers.iter().cloned()).collect(),
            id: notes.id.clone(),
            target: model.label(target),
            decimals: model.decimals_of(target),
            accepted: listed.is_accepted,
            allowed: listed.is_allowed,
            needs: goods(&found.needs),
            margin: Margin::of(&notes.margin),
            limited_by: goods(&found.limited_by),
            is_further: listed.is_further,
            setup: Step::of(model, &found.setup.steps),
            steps: mix
                .as_ref()
                .map_or_else(|| Step::of(model, &found.pass.steps), |it| named(model, it)),
            gain: Amount(found.gain.clone()),
            basis: Basis::of(mix.is_some()),
            rounded: mix.and_then(|mix| Plan::rounded(model, mix, &found.gain)),
            certificate: found.certificate.map(Certificate::of),
            withheld: found.withheld.iter().map(Withheld::of).collect(),
            endless: found.is_endless(),
            payer: model.rate_name(notes.payer),
            cause: model.rate_name(notes.cause),
            also_pays: payers.map(|&rate| model.rate_name(rate)).collect(),
            location: model.origins().rate(notes.payer).map(Location::of),
            rates: found.rates().into_iter().map(|rate| model.rate_name(rate)).collect(),
            capital: Amount(notes.capital.clone()),
            leftovers: goods(&leftovers),
            fixes: notes.fixes.iter().map(|fix| Fix::of(model, fix)).collect(),
            folded: listed.folded.iter().map(|other| Entry::of(&Self::new(model, other))).collect(),
        }
    }

    /// The same, where it stands for no other loop with its cause.
    pub(crate) fn alone(&self) -> Self {
        Self { folded: Vec::new(), ..self.clone() }
    }

    /// A short hash of the names of its target and its rates, which does not change with their prices.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// What it raises: an asset of the player's, or `account.asset`.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// The decimal places of the target's major unit.
    pub fn decimals(&self) -> u32 {
        self.decimals
    }

    /// Whether a [`Baseline`](crate::Baseline) accepts it.
    pub fn is_accepted(&self) -> bool {
        self.accepted
    }

    /// Whether it is limited, and all that can be gained is within the
    /// [allowed gain](crate::AuditOptions::max_gain) or an [`Allow`](crate::Allow).
    pub fn is_allowed(&self) -> bool {
        self.allowed
    }

    /// Whether it is neither [accepted](Self::is_accepted) nor [allowed](Self::is_allowed).
    pub fn is_finding(&self) -> bool {
        !self.accepted && !self.allowed
    }

    /// The money or the items that are added to the start before the set-up. It gives them back.
    pub fn needs(&self) -> &[Good] {
        &self.needs
    }

    /// What one pass uses up, such as time, a shop's stock or someone's money.
    pub fn limited_by(&self) -> &[Good] {
        &self.limited_by
    }

    /// How long one pass takes, unless it takes no time.
    pub fn milliseconds(&self) -> Option<&Amount> {
        self.seconds.as_ref().map(|seconds| &seconds.0)
    }

    /// What it gains by the hour or the day, where time holds it back.
    pub fn pace(&self) -> Option<&Pace> {
        self.pace.as_ref()
    }

    /// Where it gains more the more the player has, the least balance from which a pass gains at all.
    pub fn compounds(&self) -> Option<&Good> {
        self.compounds.as_ref()
    }

    /// The rates that one pass fires, in the order of their names.
    pub fn rates(&self) -> impl Iterator<Item = &str> {
        self.rates.iter().map(String::as_str)
    }

    /// The ranks, perks and sales that its prices are with, in the order of their names.
    pub fn modifiers(&self) -> impl Iterator<Item = &str> {
        self.modifiers.iter().map(String::as_str)
    }

    /// Where its payer is written.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// From the opening state to where the loop starts. It may need luck, and then names its outcomes.
    pub fn setup(&self) -> &[Step] {
        &self.setup
    }

    /// One pass. Where the [basis](Self::basis) is expected, this is how often each rate fires on
    /// average, with no outcomes and in no order that must be playable.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// What one pass adds to the target.
    pub fn gain(&self) -> &Amount {
        &self.gain
    }

    /// In what sense it pays.
    pub fn basis(&self) -> Basis {
        self.basis
    }

    /// Why it repeats forever, unless that is [withheld](Self::withheld).
    pub fn certificate(&self) -> Option<Certificate> {
        self.certificate
    }

    /// Every reason that it has no certificate.
    pub fn withheld(&self) -> &[Withheld] {
        &self.withheld
    }

    /// Whether it repeats forever in the model as written, reviewed or not, if only on average, once
    /// the player has what it [needs](Self::needs).
    pub fn is_endless(&self) -> bool {
        self.endless
    }

    /// The rate that pays at a profit.
    pub fn payer(&self) -> &str {
        &self.payer
    }

    /// The rate that is taken to be at fault. It is the payer, unless another explains more.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The other rates that pay for the same cause, in the order of their names.
    pub fn also_pays(&self) -> impl Iterator<Item = &str> {
        self.also_pays.iter().map(String::as_str)
    }

    /// What each pass leaves over, besides its gain.
    pub fn leftovers(&self) -> &[Good] {
        &self.leftovers
    }

    /// Changes, any one of which ends every loop with its cause. The first is the one that a mend makes.
    pub fn fixes(&self) -> &[Fix] {
        &self.fixes
    }
}

/// How often a strategy makes each exchange, in all its states together.
fn average_pass(strategy: &evidence::Strategy) -> Vec<kernel::Exchange> {
    let (mut mix, mut places) = (Vec::new(), HashMap::new());
    for (_, exchange) in &strategy.choices {
        let at = *places
            .entry((exchange.rate, &exchange.accounts, &exchange.chosen))
            .or_insert_with(|| {
                mix.push(kernel::Exchange { units: Quantity::ZERO, ..exchange.clone() });
                mix.len() - 1
            });
        mix[at].units += &exchange.units;
    }
    mix
}

fn named(model: &Model, mix: &[kernel::Exchange]) -> Vec<Step> {
    mix.iter().map(|exchange| crate::Exchange::of(model, exchange).into()).collect()
}

/// Steps, and what they gain.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Plan {
    gain: Amount,
    steps: Vec<Step>,
}

impl Plan {
    pub(super) fn new(model: &Model, played: &Played) -> Self {
        Self { gain: Amount(played.gain.clone()), steps: Step::of(model, &played.steps) }
    }

    /// A long mix, scaled to a power of ten firings that shows three digits of its gain.
    fn rounded(model: &Model, mut mix: Vec<kernel::Exchange>, gain: &Integer) -> Option<Self> {
        let all: Quantity = mix.iter().map(|exchange| &exchange.units).sum();
        let mut firings = Quantity::from(10_000u16);
        while gain * &firings < Integer::from(&all * 100u8) {
            firings *= 10u8;
        }
        if all <= LONG_PASS.into() || all <= firings {
            return None;
        }
        let nearest = |amount: &Quantity| (amount * &firings + &all / 2u8) / &all;
        mix.iter_mut().for_each(|exchange| exchange.units = nearest(&exchange.units));
        let sum: Quantity = mix.iter().map(|exchange| &exchange.units).sum();
        let most = mix.iter_mut().max_by(|a, b| a.units.cmp(&b.units))?;
        most.units = Quantity::try_from(Integer::from(&most.units + &firings) - sum).ok()?;
        mix.retain(|exchange| !exchange.units.is_zero());
        let gain = Amount::of(nearest(&gain.clone().into_parts().1));
        Some(Self { gain, steps: named(model, &mix) })
    }

    /// By how much they raise the target.
    pub fn gain(&self) -> &Amount {
        &self.gain
    }

    /// The steps. There are none where nothing is gained.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }
}
