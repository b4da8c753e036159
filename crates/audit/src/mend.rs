//! One small set of price changes that ends every loop.
//!
//! It picks the change that ends most loops, again and again, and audits the result. That audit may
//! list loops that the first ones hid, or that a changed price has made, so it goes round.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use multiagent_evidence::{CheckedModel, Flaw, Verdict};
use multiagent_kernel::{Budget, Integer, RateId, SlotId, Stop};
use rustc_hash::FxHashMap;
use tracing::info_span;

use crate::{
    notes::Listed,
    report::{Report, Request, audit, ends_all_work, major_unit},
};

/// How many new audits there may be.
const ROUNDS: usize = 24;
/// How many may follow one that could not list every loop.
const UNSETTLED: usize = 2;
/// The states that one gets at first. Any bound will do, so more would only be spent on tightening.
const STATES: u64 = 50_000;

/// A price: a rate, and the slot that it gives or takes.
type Price = (RateId, SlotId);

/// Whether a price is written where it can be changed. One that follows from another is not.
type CanSet<'a> = &'a dyn Fn(RateId, SlotId) -> bool;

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
    /// The loops that can be ended.
    loops: Vec<Choices>,
    has_loops: bool,
    verdict: Verdict,
    stop: Option<Stop>,
    /// Whether it has ruled out the loops that its verdict does not speak of.
    is_settled: bool,
}

/// The ways to end one loop, the best first.
struct Choices {
    id: String,
    rates: usize,
    fixes: Vec<(Price, Integer)>,
}

/// Looks for one small set of changes that ends every loop of a report. There is none where no loop
/// has a price to change.
///
/// The audit knows no file, so its caller does the writing. `with` gives the model in which one
/// firing of each of some rates adds so much to its slot, and what to ask of it. That model may have
/// other ids, and other decimal places. `flawed` words a flaw in its audit.
pub fn mend<M, E>(
    report: &Report,
    can_set: CanSet,
    with: impl Fn(&BTreeMap<Price, Integer>) -> Result<(M, Request), E>,
    checked: fn(&M) -> &CheckedModel,
    flawed: fn(&M, &Flaw) -> E,
    budget: &Budget,
) -> Result<Option<Mend<M>>, E> {
    let first = FirstModel::new(report.model);
    let (mut round, mut mended, mut unsettled) = (first.round(report, can_set), None, 0);
    let (mut prices, mut ended) = (BTreeMap::new(), BTreeMap::<Price, Vec<String>>::new());
    let listed: BTreeSet<_> = report.loops.iter().map(|listed| listed.notes.id.as_str()).collect();
    for number in 1..=ROUNDS {
        unsettled += usize::from(!round.is_settled);
        if round.loops.is_empty() || unsettled > UNSETTLED || ends_all_work(round.stop) {
            break;
        }
        let _span = info_span!("mend", round = number).entered();
        if report.is_of_every_asset() {
            // The other loops may only feed on the simplest.
            round.loops.sort_by_key(|choices| choices.rates);
            round.loops.truncate(1);
        }
        for (price, adds, ids) in cover(&round.loops) {
            let lowest = prices.entry(price).or_insert(adds.clone());
            *lowest = adds.min(lowest.clone());
            let loops = ended.entry(price).or_default();
            for id in ids.into_iter().filter(|id| listed.contains(id)) {
                if !loops.iter().any(|known| known == id) {
                    loops.push(id.to_owned());
                }
            }
        }
        // The last copy goes before the next is read, since each is as large as the model.
        drop(mended.take());
        let (model, request) = with(&prices)?;
        let again = |budget: &Budget| {
            let report = audit(checked(&model), request.clone(), budget);
            Ok(first.round(&report.map_err(|flaw| flawed(&model, &flaw))?, can_set))
        };
        round = again(&Budget { states: budget.states.min(STATES), ..budget.clone() })?;
        if round.stop == Some(Stop::States) && !round.has_loops && budget.states > STATES {
            round = again(budget)?;
        }
        mended = Some(model);
    }

    let Some(model) = mended else { return Ok(None) };
    let changes = prices.into_iter().zip(ended.into_values());
    let changes = changes.map(|(((rate, slot), to), loops)| PriceChange { rate, slot, to, loops });
    let mut changes: Vec<_> = changes.collect();
    changes.sort_by_key(|change| Reverse(change.loops.len()));
    let Round { has_loops, verdict, stop, is_settled, .. } = round;
    // A copy that raises a doubt of its own, as stale formulas do, may not be what was audited.
    let doubts: BTreeSet<_> = report.model.open_assumptions().map(|doubt| &doubt.id).collect();
    let is_proved = !has_loops
        && is_settled
        && matches!(verdict, Verdict::Bounded | Verdict::Fair)
        && checked(&model).open_assumptions().all(|doubt| doubts.contains(&doubt.id));
    Ok(Some(Mend { changes, model, is_proved, verdict, stop }))
}

/// The model that is being mended, with its ids by the names that its copies share.
struct FirstModel<'a> {
    model: &'a CheckedModel,
    rates: FxHashMap<&'a str, RateId>,
    slots: FxHashMap<String, SlotId>,
}

impl<'a> FirstModel<'a> {
    fn new(model: &'a CheckedModel) -> Self {
        let rates = model.rules().rate_ids().map(|rate| (model.rate(rate).name.as_str(), rate));
        let slots = model.rules().slot_ids().map(|slot| (model.slot_name(slot), slot));
        Self { model, rates: rates.collect(), slots: slots.collect() }
    }

    fn round(&self, report: &Report, can_set: CanSet) -> Round {
        let loops =
            report.loops.iter().filter_map(|listed| self.choices(report.model, listed, can_set));
        Round {
            loops: loops.collect(),
            has_loops: !report.loops.is_empty(),
            verdict: report.verdict(),
            stop: report.stop,
            is_settled: report.is_further_complete(),
        }
    }

    /// The fixes of a loop in some copy that can be made, and that are worth making.
    fn choices(&self, copy: &CheckedModel, listed: &Listed, can_set: CanSet) -> Option<Choices> {
        let slot = *self.slots.get(&copy.slot_name(listed.target))?;
        // A copy may have lost decimal places, since the prices that are written decide them.
        let scale =
            (major_unit(self.model, slot) / major_unit(copy, listed.target)).max(Integer::ONE);
        let settable = |rate| {
            let rate = *self.rates.get(copy.rate(rate).name.as_str())?;
            (self.model.rate(rate).roles.is_empty() && can_set(rate, slot)).then_some(rate)
        };
        let mut fixes = Vec::new();
        for fix in listed.notes.offered(|rate| settable(rate).is_some()) {
            let more_than_doubles = fix.from < Integer::ZERO && fix.to < &fix.from * 2;
            if let Some(rate) =
                settable(fix.rate).filter(|_| fixes.is_empty() || !more_than_doubles)
            {
                fixes.push(((rate, slot), &fix.to * &scale));
            }
        }
        let (id, rates) = (listed.notes.id.clone(), listed.found.rates().len());
        (!fixes.is_empty()).then_some(Choices { id, rates, fixes })
    }
}

/// Few prices that between them end all the loops, each with its new amount and its loops' ids.
fn cover(offers: &[Choices]) -> Vec<(Price, Integer, Vec<&str>)> {
    let mut sharers = BTreeMap::<Price, Vec<(usize, usize)>>::new();
    for (at, Choices { fixes, .. }) in offers.iter().enumerate() {
        (0..fixes.len())
            .for_each(|rank| sharers.entry(fixes[rank].0).or_default().push((at, rank)));
    }
    // Of prices that end equally many loops, the one that those loops offer first is the best.
    let merit = |loops: &[(usize, usize)]| {
        (loops.len(), Reverse(loops.iter().map(|it| it.1).sum::<usize>()))
    };
    let mut queue: BTreeSet<_> = sharers.iter().map(|(key, loops)| (merit(loops), *key)).collect();
    let (mut ended, mut chosen) = (vec![false; offers.len()], Vec::new());
    while let Some((stale, key)) = queue.pop_last() {
        let loops = sharers.entry(key).or_default();
        loops.retain(|(at, _)| !ended[*at]);
        let Some(adds) = loops.iter().map(|&(at, rank)| &offers[at].fixes[rank].1).min() else {
            continue;
        };
        if merit(loops) != stale {
            queue.insert((merit(loops), key));
            continue;
        }
        loops.iter().for_each(|(at, _)| ended[*at] = true);
        chosen.push((
            key,
            adds.clone(),
            loops.iter().map(|(at, _)| offers[*at].id.as_str()).collect(),
        ));
    }
    chosen
}
