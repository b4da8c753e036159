//! Whether a rate makes something from nothing. Where formulas leave that open, it is taken to.

use std::collections::BTreeMap;

use multiagent_kernel::{
    AssetId, Basket, Bounds, Formula, Part, Quantity, Rate, RateId, Ratio, Variable,
};
use multiagent_model::Model;

/// A rate mints if it says so, or if it may add to the total of an asset and is either intended income
/// or not sure to use up any. Any other rate only converts, and the audit shows whether that can pay.
pub(crate) fn mints(model: &Model, id: RateId) -> bool {
    let rate = &model.rules().rates()[id.index()];
    let changes = highest_changes(rate);
    let makes = changes.values().any(|most| most.as_ref().is_none_or(|it| *it > Ratio::ZERO));
    let uses_up = changes.values().flatten().any(|most| *most < Ratio::ZERO);
    !rate.mints.is_empty() || makes && (!uses_up || model.rate(id).intended)
}

/// The most that a firing adds to each asset over all accounts, on average, where there is a most.
fn highest_changes(rate: &Rate) -> BTreeMap<AssetId, Option<Ratio>> {
    let mut changes = BTreeMap::new();
    let mut add = |asset, most: Option<Ratio>| {
        let sum = changes.entry(asset).or_insert(Some(Ratio::ZERO));
        *sum = sum.take().zip(most).map(|(sum, most)| sum + most);
    };
    let odds = highest_odds(rate);
    let mut add_all = |basket: &Basket, times: Ratio| {
        basket.iter().for_each(|(asset, amount)| add(asset, Some(&times * amount)));
    };
    for role in &rate.roles {
        add_all(&role.produce, Ratio::ONE);
        add_all(&role.consume, Ratio::NEG_ONE);
    }
    for (outcome, odds) in rate.outcomes.iter().zip(&odds) {
        outcome.produce.iter().for_each(|prize| add_all(prize, odds.clone()));
    }
    let mut taken: Vec<_> =
        (rate.formulas.iter())
            .filter_map(|(part, it)| {
                if let Part::Consume((_, asset)) = *part { Some((asset, it)) } else { None }
            })
            .collect();
    for (part, formula) in &rate.formulas {
        match *part {
            // What is taken and given by one formula only changes hands.
            Part::Produce((_, asset)) => {
                match taken.iter().position(|it| *it == (asset, formula)) {
                    Some(at) => drop(taken.swap_remove(at)),
                    None => add(asset, bounds(rate, formula).high),
                }
            }
            Part::Set((_, asset)) => add(asset, bounds(rate, formula).high),
            Part::Prize(outcome, (_, asset)) => {
                add(asset, bounds(rate, formula).high.map(|most| most * &odds[outcome]));
            }
            _ => {}
        }
    }
    for (asset, formula) in taken {
        add(asset, Some(-bounds(rate, formula).low.unwrap_or_default().max(Ratio::ZERO)));
    }
    changes
}

/// For each outcome, a most for how likely it is.
fn highest_odds(rate: &Rate) -> Vec<Ratio> {
    let of_draw = |draw: std::ops::Range<usize>| {
        let varies = |(part, _): &(Part, _)| matches!(part, Part::Weight(at) if draw.contains(at));
        let total = (!rate.formulas.iter().any(varies)).then(|| rate.weight_of(draw.clone()));
        rate.outcomes[draw].iter().map(move |outcome| {
            let share = |total| Ratio::from_parts(outcome.weight.clone().into(), total);
            total.clone().map_or(Ratio::ONE, share)
        })
    };
    rate.draws().flat_map(of_draw).collect()
}

/// What a formula of a rate can come to, whatever is held.
fn bounds(rate: &Rate, formula: &Formula<Variable>) -> Bounds {
    let within = |formula: &Formula<Variable>, chosen: &[Bounds]| {
        formula.bounds(&|variable| match variable {
            Variable::Chosen(at) => chosen[*at].clone(),
            Variable::Balance(_) | Variable::Room(_) => Bounds::new(0u8, None::<Quantity>),
        })
    };
    let mut chosen = Vec::new();
    for [least, most] in &rate.choose {
        let least = within(least, &chosen).low.unwrap_or_default().max(Ratio::ZERO);
        let most = within(most, &chosen).high.map(|most| most.max(least.clone()));
        chosen.push(Bounds::new(least, most));
    }
    within(formula, &chosen)
}
