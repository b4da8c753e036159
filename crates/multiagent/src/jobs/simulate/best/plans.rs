//! The best plans of one player, for any target and any tools.

use std::collections::{BTreeMap, BTreeSet, btree_map};

use multiagent_audit::balance::{Handicap, Outlook, Planner, Schedule};
use multiagent_evidence::Rejection;
use multiagent_kernel::{Budget, Integer, MoveId, Ratio, SlotId};
use multiagent_solve::play::follow::Chore;

use super::{Unplannable, Unplanned, chores::Chores};
use crate::Error;

/// The most rates that an error names of a loop.
const NAMED: usize = 8;

/// For some slots, a number.
pub(super) type BySlot = BTreeMap<usize, f64>;

pub(super) struct Plans<'a> {
    chores: &'a Chores<'a>,
    money: Option<usize>,
    budget: &'a Budget<'a>,
    planners: BTreeMap<usize, Planner<'a>>,
    /// The share of each limit that the player uses.
    pub(super) shares: BySlot,
    /// How many have been solved.
    pub(super) solved: usize,
}

/// What a plan does without, besides the tools that are not owned.
#[derive(Clone, Copy)]
pub(super) enum Without<'a> {
    Nothing,
    Chores(&'a dyn Fn(&Chore) -> bool),
    Limits(&'a [usize]),
}

pub(super) fn income(schedule: &Schedule) -> f64 {
    schedule.income.to_f64().value()
}

impl<'a> Plans<'a> {
    pub(super) fn new(chores: &'a Chores, money: Option<usize>, budget: &'a Budget<'a>) -> Self {
        Self { chores, money, budget, planners: BTreeMap::new(), shares: BySlot::new(), solved: 0 }
    }

    fn planner(&mut self, target: usize) -> Result<&Planner<'a>, Unplanned> {
        let (Chores { model, period, .. }, slot) = (self.chores, SlotId::new(target));
        Ok(match self.planners.entry(target) {
            btree_map::Entry::Occupied(known) => known.into_mut(),
            btree_map::Entry::Vacant(place) => {
                let is_currency = model.chief_currency() == Some(slot);
                let premises = model.premises(Some(slot).filter(|_| !is_currency), false);
                let planner =
                    Planner::new(model.checked(), &premises, slot, (*period).clone(), self.budget);
                place.insert(planner.map_err(|rejection| match rejection {
                    Rejection::Stopped(stop) => stop.into(),
                    Rejection::Flawed(flaw) => Unplanned::from(Error::of_flaw(model, &flaw)),
                })?)
            }
        })
    }

    /// How much a period brings of each limit.
    pub(super) fn limits(&mut self, target: usize) -> Result<BySlot, Unplanned> {
        let limits = self.planner(target)?.limits();
        Ok(limits.map(|(slot, amount)| (slot.index(), amount.to_f64().value())).collect())
    }

    /// The plan that gets the most of a target. There is none for a good that is free.
    pub(super) fn best(
        &mut self,
        target: usize,
        owned: &[f64],
        without: Without,
    ) -> Result<Option<Schedule>, Unplanned> {
        let unplayed = self.chores.entries.iter().filter(|entry| {
            let is_barred = matches!(without, Without::Chores(bars) if entry.chore.is_own() && bars(&entry.chore));
            is_barred || entry.is_foreign || !entry.is_equipped(owned)
        });
        let unplayed = unplayed.map(|entry| entry.id).collect();
        let mut shares = self.shares.clone();
        if let Without::Limits(limits) = without {
            shares.extend(limits.iter().map(|&slot| (slot, 0.0)));
        }
        let exact = |(slot, share)| Some((SlotId::new(slot), Ratio::simplest_from_f64(share)?));
        let shares = shares.into_iter().filter_map(exact).collect();
        self.solved += 1;
        let count = |plot: usize| Some((SlotId::new(plot), Integer::try_from(owned[plot]).ok()?));
        let tied = self
            .chores
            .plots()
            .into_iter()
            .filter(|&it| owned[it].is_finite())
            .filter_map(count)
            .collect();
        let handicap = Handicap { unplayed, shares, tied, ..Handicap::default() };
        match self.planner(target)?.best(&handicap)? {
            Outlook::Paced(schedule) => Ok(Some(schedule)),
            _ if self.money != Some(target) => Ok(None),
            Outlook::Unpaced(moves) => {
                Err(Error::of(Unplannable::Unpaced(self.named(&moves))).into())
            }
            Outlook::Unknown => Err(Error::of(Unplannable::Unknown).into()),
        }
    }

    /// The plan that earns the most money, where there is any.
    pub(super) fn earning(
        &mut self,
        owned: &[f64],
        without: Without,
    ) -> Result<Option<Schedule>, Unplanned> {
        self.money.map_or(Ok(None), |money| self.best(money, owned, without))
    }

    fn named(&self, moves: &[MoveId]) -> String {
        let entries = self.chores.entries.iter().filter(|entry| moves.contains(&entry.id));
        let rates = BTreeSet::from_iter(entries.map(|entry| entry.rate));
        let names = rates
            .iter()
            .take(NAMED)
            .map(|&rate| format!("`{}`", self.chores.model.rate_name(rate)));
        let others = (rates.len() > NAMED).then(|| format!("{} more", rates.len() - NAMED));
        Vec::from_iter(names.chain(others)).join(", ")
    }
}
