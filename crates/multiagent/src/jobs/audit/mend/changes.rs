//! The changes of a mend, by names.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use multiagent_audit::Report;
use multiagent_formats::Dials;
use multiagent_kernel::{Effect, Integer, RateId, SlotId};

use super::{PriceChange, mender::Draft, pass::Pass, path::Values};
use crate::{Error, Fix, Model};

/// Those that end most of the report's loops come first.
pub(super) fn of(
    model: &Model,
    report: &Report,
    draft: &Draft,
    dials: Option<&Dials>,
) -> Result<Vec<PriceChange>, Error> {
    let mut changes = match dials.filter(|_| !draft.values.is_empty()) {
        Some(dials) => of_dials(model, report, dials, &draft.values)?,
        None => Vec::new(),
    };
    // After a dial was turned, the amounts are those of another audit, with loops of its own.
    let listed: BTreeSet<_> = report.loops.iter().map(|listed| &listed.notes.id).collect();
    let prices: Vec<_> = draft.amounts.iter().map(|it| (it.rate, it.slot, &it.to)).collect();
    let mut made = BTreeMap::<usize, Vec<String>>::new();
    for (change, strictest) in draft.amounts.iter().zip(model.strictest(&prices)) {
        let loops = made.entry(strictest).or_default();
        for id in change.loops.iter().filter(|id| listed.contains(id)) {
            loops.extend((!loops.contains(id)).then(|| id.clone()));
        }
    }
    for (at, loops) in made {
        let (rate, slot, to) = prices[at];
        changes.push(PriceChange::new(Fix::new(model, slot, rate, to.clone()), loops));
    }
    changes.sort_by_key(|change| Reverse(change.loops.len()));
    Ok(changes)
}

fn of_dials(
    model: &Model,
    report: &Report,
    dials: &Dials,
    values: &Values,
) -> Result<Vec<PriceChange>, Error> {
    let copy = model.turned(dials, values)?;
    let passes = report.loops.iter().map(|listed| Pass::new(model, listed, dials));
    let ended: Vec<_> = passes.filter(|pass| !pass.pays(&copy)).collect();
    let ended_by = |dial: usize| ended.iter().filter(move |pass| pass.dials.contains(&dial));

    let mut fixes = Vec::new();
    for (&dial, value) in values {
        let alone =
            (values.len() > 1).then(|| model.turned(dials, &[(dial, value.clone())].into()));
        let alone = alone.and_then(Result::ok).unwrap_or_else(|| copy.clone());
        let own = ended_by(dial).flat_map(Pass::rates);
        let rates = own.chain(model.checked().rules().rate_ids());
        let rates: Vec<_> = rates.filter(|&rate| dials.of_rate(rate).contains(&dial)).collect();
        let target = ended_by(dial).next().map_or(report.loops[0].target, |pass| pass.target);
        // Under a rounding, a number may have no effect until another is changed too.
        let (rate, slot, from, to) = [&alone, &copy]
            .into_iter()
            .find_map(|copy| rates.iter().find_map(|&rate| difference(model, copy, rate, target)))
            .unwrap_or((rates[0], target, Integer::ZERO, Integer::ZERO));
        fixes.push((dial, Fix::of_dial(model, (rate, slot), (from, to), (dials, dial), value)));
    }
    let change = |(dial, fix): &(usize, Fix)| {
        let shares_a_loop = |other: &usize| ended_by(*dial).any(|pass| pass.dials.contains(other));
        let others = fixes.iter().filter(|(other, _)| other != dial && shares_a_loop(other));
        let fix = fix.clone().together_with(others.map(|(_, fix)| fix.clone()).collect());
        PriceChange::new(fix, ended_by(*dial).map(|pass| pass.id.clone()).collect())
    };
    Ok(fixes.iter().map(change).collect())
}

/// An amount or a prize of a rate that differs in a copy, before and after. One of the target's is
/// the first choice.
fn difference(
    model: &Model,
    copy: &Model,
    rate: RateId,
    target: SlotId,
) -> Option<(RateId, SlotId, Integer, Integer)> {
    let [before, after] = [model, copy].map(|model| {
        let bound = model.checked().rules().bindings(rate).next();
        bound.map(|bound| bound.effects).unwrap_or_default()
    });
    let mut slots: Vec<_> = before.iter().chain(&after).map(|effect| effect.slot).collect();
    slots.sort_by_key(|&slot| slot != target);
    let outcomes = model.checked().rules().rates()[rate.index()].outcomes.len();
    // An amount of 0 leaves no effect behind.
    let amounts = |effects: &[Effect], slot: SlotId| {
        let Some(effect) = effects.iter().find(|effect| effect.slot == slot) else {
            return vec![Integer::ZERO; outcomes + 1];
        };
        let prizes = (0..outcomes).map(|outcome| effect.prize(outcome).clone().into());
        [effect.delta()].into_iter().chain(prizes).collect()
    };
    slots.into_iter().find_map(|slot| {
        let mut pairs = amounts(&before, slot).into_iter().zip(amounts(&after, slot));
        pairs.find(|(from, to)| from != to).map(|(from, to)| (rate, slot, from, to))
    })
}
