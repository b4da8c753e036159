//! The loops that no verdict speaks of: out of reach, limited, bought, or on another target.

use std::cmp::Reverse;

use multiagent_audit::{Accepts, Audit, Brief, Inquest, Ratio, inquire};
use multiagent_evidence::{Ask, Clearance, Inquiry, Premises, WAGE_FACTOR};
use multiagent_kernel::{Budget, Integer, SlotId};

use super::{Baseline, Loop, Unplayed, Warning};
use crate::{Assumption, Error, Model, Slot, Stop};

/// How far an audit looks past its verdict.
#[derive(Clone, Debug, Default)]
pub(in crate::jobs) struct Reach {
    /// The one target that is of concern, where one was named.
    pub(in crate::jobs) only: Option<Slot>,
    pub(in crate::jobs) closed: bool,
}

impl Reach {
    /// Whether the start is all there is, by the user's word or by the kind of the model.
    pub(in crate::jobs) fn is_closed(&self, model: &Model) -> bool {
        self.closed || model.built().closed
    }

    pub(in crate::jobs) fn premises(&self, model: &Model) -> Result<Premises, Error> {
        let (built, names) = (model.built(), model.checked().names());
        let assets = |all: &[String]| all.iter().filter_map(|it| names.asset(it).ok()).collect();
        Ok(Premises {
            only: self.only.as_ref().map(|slot| model.target(Some(slot))).transpose()?,
            currencies: assets(&built.currencies),
            items: assets(&built.items),
            closed: self.is_closed(model),
        })
    }
}

/// What was found past the verdicts of some audits. It is empty where there was no time to look.
#[derive(Debug, Default)]
pub(in crate::jobs) struct Further(Option<Inquest>);

impl Further {
    pub(in crate::jobs) fn run(
        model: &Model,
        reach: &Reach,
        (audits, clearance): (&[&Audit], Option<&Clearance>),
        (accepts, is_thorough): (Accepts, bool),
        budget: &Budget,
    ) -> Result<Self, Error> {
        let mut stops = audits.iter().filter_map(|audit| audit.stop.map(Stop::of));
        if stops.any(|stop| matches!(stop, Stop::Time | Stop::Interrupt)) {
            return Ok(Self(None));
        }
        let (premises, review) = (reach.premises(model)?, model.review);
        let brief = Brief { premises, review, audits, clearance, accepts, is_thorough };
        let inquest = inquire(model.checked(), brief, budget);
        Ok(Self(Some(inquest.map_err(|flaw| Error::of_flaw(model, &flaw))?)))
    }

    pub(in crate::jobs) fn inquiry(&self) -> Option<&Inquiry> {
        self.0.as_ref().map(|inquest| &inquest.inquiry)
    }

    pub(in crate::jobs) fn stop(&self) -> Option<Stop> {
        self.0.as_ref()?.stop.map(Stop::of)
    }

    pub(in crate::jobs) fn loops(&self, model: &Model, baseline: Option<&Baseline>) -> Vec<Loop> {
        let loops = self.0.iter().flat_map(|it| it.inquiry.loops().iter().zip(&it.notes));
        let loops = loops
            .map(|((query, found), notes)| Loop::new(model, query.target, found, notes, baseline));
        loops.collect()
    }

    /// Whether no loop is left but those that are listed.
    pub(in crate::jobs) fn is_complete(&self) -> bool {
        self.0.as_ref().is_some_and(|it| it.unsettled.is_empty() && it.underpriced.is_empty())
    }

    /// Whether any loop that is left must be a limited one on this target.
    pub(super) fn leaves_only_limited(&self, target: SlotId) -> bool {
        let is_limited = |ask| !matches!(ask, Ask::Endless | Ask::Copying);
        let inquest = self.0.as_ref();
        inquest.is_some_and(|it| {
            it.unsettled.iter().all(|it| is_limited(it.ask) && it.target == target)
        })
    }

    pub(in crate::jobs) fn warnings(&self, model: &Model) -> Vec<Warning> {
        let unsettled = self.0.iter().filter(|it| it.stop.is_none()).flat_map(|it| &it.unsettled);
        let mut warnings: Vec<_> = unsettled.map(|&query| Warning::new(model, query)).collect();
        warnings.dedup();
        warnings
    }

    pub(super) fn unplayed(&self, model: &Model, target: SlotId) -> Vec<Unplayed> {
        let mixes = self.0.iter().flat_map(|it| &it.unplayed).filter(|(on, _)| *on == target);
        mixes.map(|(_, mix)| Unplayed::new(model, mix)).collect()
    }

    /// One for each good whose outright sale could hide a loop.
    pub(in crate::jobs) fn assumptions(&self, model: &Model) -> Vec<Assumption> {
        let assumption = |&good: &SlotId| {
            let (id, name) = (Inquiry::wage_assumption(model.checked(), good), model.label(good));
            let text = format!(
                "{name} is a ware and no limit, since a rate sells it outright, though trade makes \
                 it worth over {WAGE_FACTOR} times that price. To have the loop listed, take that \
                 sale out. To accept it, mark the rate that uses {name} `intended`"
            );
            Assumption::new(id, text)
        };
        self.0.iter().flat_map(|it| &it.underpriced).map(assumption).collect()
    }
}

/// Puts money before goods, and then the greatest gain first. Goods stay in the order of their
/// first loops, since their gains cannot be compared.
pub(in crate::jobs) fn sort(model: &Model, loops: &mut [Loop]) {
    let mut goods = std::collections::HashMap::new();
    for found in loops.iter() {
        let asset = model.checked().asset_of(found.slot()).map(|asset| asset.name.as_str());
        let place =
            if model.currencies().any(|it| Some(it) == asset) { 0 } else { goods.len() + 1 };
        goods.entry(found.slot()).or_insert(place);
    }
    loops.sort_by_cached_key(|found| {
        let unit = Integer::from(10).pow(found.decimals() as usize);
        let gain = Ratio::from(found.gain().0.clone()) / unit;
        (goods[&found.slot()], Reverse(gain), !found.is_endless())
    });
}
