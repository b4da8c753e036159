//! One least set of changes that ends every loop.
//!
//! It makes the changes that the [fixes](crate::fixes) of a report come to, and audits the result. That
//! audit may list loops of another kind, or those that a price which follows from a changed one has
//! made, so it goes round.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use multiagent_evidence::{CheckedModel, Flaw, Verdict};
use multiagent_kernel::{Budget, Integer, RateId, SlotId, Stop};
use multiagent_solve::lp::Ratio;
use rustc_hash::FxHashMap;
use tracing::info_span;

use crate::{
    fixes::CanSet,
    report::{Report, Request, audit, ends_all_work, major_unit},
    scope::magnitude,
};

/// How many new audits there may be.
const ROUNDS: usize = 24;
/// How many may follow one that could not list every loop.
const UNSETTLED: usize = 2;
/// The states that one gets at first. Any bound will do, so more would only be spent on tightening.
const STATES: u64 = 50_000;

/// A price: a rate, and the slot that it gives or takes.
type Price = (RateId, SlotId);

/// Changes of prices, and what a new audit says of them.
#[derive(Debug)]
pub struct Mend<M> {
    /// The changes, those that end most loops first.
    pub changes: Vec<PriceChange>,
    /// The model with every change made.
    pub model: M,
    /// Whether the new audit has proved that no loop of any kind is left.
    pub is_proved: bool,
    /// Its verdict.
    pub verdict: Verdict,
    /// The limit that ended it early.
    pub stop: Option<Stop>,
}

/// A change of one price.
#[derive(Debug)]
pub struct PriceChange {
    /// The rate.
    pub rate: RateId,
    /// What the price is in.
    pub slot: SlotId,
    /// What one firing is to add to that.
    pub to: Integer,
    /// The ids of the first audit's loops that it ends.
    pub loops: Vec<String>,
}

/// What one audit has shown, in the terms of the first model.
struct Round {
    /// The changes that its loops ask for.
    changes: Vec<(Price, Integer)>,
    has_loops: bool,
    verdict: Verdict,
    stop: Option<Stop>,
    /// Whether it has ruled out the loops that its verdict does not speak of.
    is_settled: bool,
}

/// Looks for one small set of changes that ends every loop of a report. There is none where no loop
/// has a price to change.
///
/// Each change goes a share further than break-even, which is the `margin`.
///
/// The audit knows no file, so its caller does the writing. `with` gives the model in which one
/// firing of each of some rates adds so much to its slot, and what to ask of it. That model may have
/// other ids, and other decimal places. `flawed` words a flaw in its audit.
pub fn mend<M, E>(
    report: &Report,
    can_set: CanSet,
    margin: &Ratio,
    with: impl Fn(&BTreeMap<Price, Integer>) -> Result<(M, Request), E>,
    checked: fn(&M) -> &CheckedModel,
    flawed: fn(&M, &Flaw) -> E,
    budget: &Budget,
) -> Result<Option<Mend<M>>, E> {
    let settable = |rate, slot| report.model.rate(rate).roles.is_empty() && can_set(rate, slot);
    let changes = report.changes(&settable, budget);
    let mut round =
        Round::of(report, changes.iter().map(|(&price, (to, _))| (price, to.clone())).collect());
    let (mut prices, mut mended, mut unsettled) = (BTreeMap::new(), None, 0);
    for number in 1..=ROUNDS {
        unsettled += usize::from(!round.is_settled);
        if round.changes.is_empty() || unsettled > UNSETTLED || ends_all_work(round.stop) {
            break;
        }
        let _span = info_span!("mend", round = number).entered();
        prices.extend(round.changes.drain(..).map(|(price, to)| (price, with_room(to, margin))));
        // The last copy goes before the next is read, since each is as large as the model.
        drop(mended.take());
        let (model, request) = with(&prices)?;
        let again = |budget: &Budget| {
            let copy = audit(checked(&model), request.clone(), budget);
            let copy = copy.map_err(|flaw| flawed(&model, &flaw))?;
            Ok(Round::of(&copy, in_terms_of(report.model, &copy, &settable, budget)))
        };
        round = again(&Budget { states: budget.states.min(STATES), ..budget.clone() })?;
        if round.stop == Some(Stop::States) && !round.has_loops && budget.states > STATES {
            round = again(budget)?;
        }
        mended = Some(model);
    }

    let Some(model) = mended else { return Ok(None) };
    let mut ends = BTreeMap::<RateId, Vec<&str>>::new();
    for listed in &report.loops {
        let rates: BTreeSet<_> = listed.with_folded().flat_map(|it| it.found.rates()).collect();
        rates.into_iter().for_each(|rate| ends.entry(rate).or_default().push(&listed.notes.id));
    }
    let change = |((rate, slot), to): (Price, Integer)| {
        let ids = ends.get(changes.get(&(rate, slot)).map_or(&rate, |(_, cause)| cause));
        PriceChange {
            rate,
            slot,
            to,
            loops: ids.into_iter().flatten().map(|&id| id.to_owned()).collect(),
        }
    };
    let place = |id: &String| report.loops.iter().position(|listed| listed.notes.id == *id);
    let mut changes: Vec<_> = prices.into_iter().map(change).collect();
    changes.sort_by_cached_key(|it| (Reverse(it.loops.len()), it.loops.first().map(place)));
    let Round { has_loops, verdict, stop, is_settled, .. } = round;
    // A copy that raises a doubt of its own, as stale formulas do, may not be what was audited.
    let doubts: BTreeSet<_> = report.model.open_assumptions().map(|doubt| &doubt.id).collect();
    let is_proved = !has_loops
        && is_settled
        && matches!(verdict, Verdict::Bounded | Verdict::Fair)
        && checked(&model).open_assumptions().all(|doubt| doubts.contains(&doubt.id));
    Ok(Some(Mend { changes, model, is_proved, verdict, stop }))
}

/// An amount that is a share further from break-even. What was to give something still does.
fn with_room(even: Integer, margin: &Ratio) -> Integer {
    let lower = (Ratio::from(even.clone()) - margin * magnitude(&even)).floor();
    if even > Integer::ZERO { lower.max(Integer::ONE) } else { lower }
}

impl Round {
    fn of(report: &Report, changes: Vec<(Price, Integer)>) -> Self {
        let (has_loops, is_settled) = (!report.loops.is_empty(), report.is_further_complete());
        Self { changes, has_loops, verdict: report.verdict(), stop: report.stop, is_settled }
    }
}

/// The changes that the loops of a copy ask for, on the ids of the model that it is a copy of.
fn in_terms_of(
    first: &CheckedModel,
    copy: &Report,
    can_set: CanSet,
    budget: &Budget,
) -> Vec<(Price, Integer)> {
    if copy.loops.is_empty() {
        return Vec::new();
    }
    let rates = first.rules().rate_ids().map(|rate| (first.rate(rate).name.as_str(), rate));
    let slots = first.rules().slot_ids().map(|slot| (first.slot_name(slot), slot));
    let (rates, slots): (FxHashMap<_, _>, FxHashMap<_, _>) = (rates.collect(), slots.collect());
    let original = |rate, slot| {
        let rate = rates.get(copy.model.rate(rate).name.as_str())?;
        Some((*rate, *slots.get(&copy.model.slot_name(slot))?))
    };
    let settable =
        |rate, slot| original(rate, slot).is_some_and(|(rate, slot)| can_set(rate, slot));
    let changes =
        copy.changes(&settable, budget).into_iter().filter_map(|((rate, slot), (to, _))| {
            let price = original(rate, slot)?;
            // A copy may have other decimal places, since the prices that are written decide them.
            let major = Ratio::from(to) / major_unit(copy.model, slot);
            Some((price, (major * major_unit(first, price.1)).floor()))
        });
    changes.collect()
}
