//! Loops that a team knows of and accepts, so that only a new or a greater one is a finding.

use std::collections::BTreeMap;

use multiagent_evidence::{CheckedModel, Loop, document::Good};
use multiagent_kernel::{Integer, Quantity, RateId, SlotId};
use multiagent_solve::lp::Ratio;

use crate::notes::{Listed, LoopNotes};

/// The accepted loops of one model.
#[derive(Clone, Debug, Default)]
pub struct Baseline {
    /// The loops, by their target and their payer.
    pub loops: BTreeMap<(SlotId, RateId), Vec<Accepted>>,
    /// Whether it may lack terms, so that a loop could have grown unseen. No audit with it is clear.
    pub is_outdated: bool,
}

/// One accepted loop.
#[derive(Clone, Debug)]
pub struct Accepted {
    /// The [id](LoopNotes::id) of its rates.
    pub id: String,
    /// With none, any loop through its payer is accepted.
    pub terms: Option<Terms>,
}

/// What a loop was like when it was accepted. Amounts are in today's minor units.
#[derive(Clone, Debug)]
pub struct Terms {
    /// What one pass gained.
    pub gain: Ratio,
    /// Its [margin](LoopNotes::margin).
    pub margin: Ratio,
    /// Whether it used up a limit.
    pub is_limited: bool,
    /// Whether it repeated forever.
    pub is_endless: bool,
}

impl Baseline {
    /// A loop stays accepted while it fires the same rates, gains no more and keeps its limits.
    pub(crate) fn accepts(&self, target: SlotId, found: &Loop, notes: &LoopNotes) -> bool {
        let covers = |Accepted { id, terms }: &Accepted| {
            terms.as_ref().is_none_or(|was| {
                *id == notes.id
                    && Ratio::from(found.gain.clone()) <= was.gain
                    && notes.margin <= was.margin
                    && (!was.is_limited || !found.limited_by.is_empty())
                    && (was.is_endless || !found.is_endless())
            })
        };
        self.loops.get(&(target, notes.payer)).is_some_and(|accepted| accepted.iter().any(covers))
    }
}

/// The model in which some loops gain nothing, since each payer gives so much less. A payer that
/// cannot, as when it pays by chance or through a role, is left out.
pub(crate) fn at_break_even(model: &CheckedModel, loops: &[&Listed]) -> CheckedModel {
    let mut levies = BTreeMap::<_, Integer>::new();
    for Listed { target, notes, .. } in loops {
        let levy = levies.entry((notes.payer, *target)).or_default();
        *levy = notes.margin.ceil().max(levy.clone());
    }
    let mut document = model.document().clone();
    let invariants: Vec<_> = document.invariants.iter().map(|sum| sum.name.clone()).collect();
    let mut is_kept = vec![true; document.rates.len()];
    for ((payer, target), levy) in levies {
        let account = model.rules().slot(target).account;
        let of = (account != model.player()).then(|| model.account_name(account));
        let asset = model.asset_of(target).map(|asset| &asset.name);
        let is_target = |good: &Good| good.of.as_deref() == of && Some(&good.asset) == asset;
        let rate = &mut document.rates[payer.index()];
        let taken: Quantity =
            rate.consume.iter().filter(|it| is_target(it)).map(|it| &it.amount.0).sum();
        let levy = Quantity::try_from(levy).unwrap_or_default();
        match rate.produce.iter_mut().find(|good| is_target(good)) {
            Some(given) if rate.roles.is_empty() && given.amount.0 >= &taken + &levy => {
                given.amount.0 -= levy;
                // A rate that now mints or burns where it did not must stay as playable as it was.
                (rate.mints, rate.burns) = (invariants.clone(), invariants.clone());
            }
            _ => is_kept[payer.index()] = false,
        }
        rate.produce.retain(|good| !good.amount.0.is_zero());
    }
    let mut is_kept = is_kept.into_iter();
    document.rates.retain(|_| is_kept.next() == Some(true));
    CheckedModel::new(document).expect("fewer rates and smaller amounts break no rule")
}
