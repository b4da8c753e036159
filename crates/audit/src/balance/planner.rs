//! The plan that earns most in a period, in the long run and with each draw at its average.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use multiagent_evidence::{CheckedModel, PaceProof, Premises, Rejection};
use multiagent_kernel::{Budget, Integer, Move, MoveId, RateId, Ratio, SlotId, Stop, Term};
use multiagent_solve::lp::{self, Effort, Optimum, Program, Solution};
use tracing::info_span;

use super::timetable::{Period, Supply, Timetable};
use crate::{
    effort::Task,
    pace,
    program::{Flows, Rows},
    scope::{LARGE, Scope, passed},
    trials::cycle,
};

/// What a player does without.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Handicap {
    /// Tools and perks. No rate fires that needs any of one.
    pub without: BTreeSet<SlotId>,
    /// Rates that never fire.
    pub barred: BTreeSet<RateId>,
    /// Moves that never fire, such as the cases of a rate for the levels that are not reached.
    pub unplayed: BTreeSet<MoveId>,
    /// For some [limits](Planner::limits), the share of what a period brings that is used.
    pub shares: BTreeMap<SlotId, Ratio>,
    /// For some goods that work ties up, such as plots, how many the player has.
    pub tied: BTreeMap<SlotId, Integer>,
}

impl Handicap {
    /// Whether the player may make a move.
    pub fn allows(&self, id: MoveId, step: &Move) -> bool {
        let lacks = |term: &Term| !term.least.is_zero() && self.without.contains(&term.slot);
        !self.unplayed.contains(&id)
            && !self.barred.contains(&step.rate)
            && !step.terms.iter().any(lacks)
    }
}

/// What play comes to in the long run.
#[derive(Clone, Debug)]
pub enum Outlook {
    /// A period earns only so much.
    Paced(Schedule),
    /// These moves pay, and nothing that a period brings holds them back.
    Unpaced(Vec<MoveId>),
    /// Neither was shown.
    Unknown,
}

/// The best plan for one period. Amounts are in minor units.
#[derive(Clone, Debug)]
pub struct Schedule {
    /// What it earns.
    pub income: Ratio,
    /// How often each move of the model's audited net fires. A draw is known by its first move.
    pub firings: Vec<(MoveId, Ratio)>,
    /// For each slot, one price in the target at which no move gains.
    pub worths: Vec<Ratio>,
    /// The same firings by their rates.
    pub flows: BTreeMap<RateId, Flow>,
}

/// What one rate does in a period.
#[derive(Clone, Debug, Default)]
pub struct Flow {
    /// How often it fires.
    pub times: Ratio,
    /// What it adds to each good, and takes of each [limit](Planner::limits).
    pub changes: BTreeMap<SlotId, Ratio>,
}

/// Finds the best plans of one model, for one target and period.
pub struct Planner<'a> {
    pub(super) model: &'a CheckedModel,
    pub(super) target: SlotId,
    pub(super) table: Timetable,
    pub(super) budget: &'a Budget<'a>,
}

/// What a program takes in besides the totals of the moves that play can make.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Plain,
    /// It follows small slots from level to level.
    Levels,
    /// It has the moves that lack only a good which nothing gives.
    Wide,
}

/// A program with its optimum. Its first columns are the moves, and the very first is the tick.
pub(super) struct Solved<'a> {
    pub(super) scope: &'a Scope<'a>,
    pub(super) flows: &'a Flows<'a>,
    pub(super) moves: &'a [MoveId],
    /// The first so many are those that play can make.
    pub(super) live: usize,
    pub(super) program: &'a Program,
    /// Where the effort ran out, it is the best solution so far, and has no prices.
    pub(super) optimum: Optimum,
}

impl Solved<'_> {
    /// The row that runs out as a supply is used, if anything uses it.
    pub(super) fn row_of(&self, supply: &Supply) -> Option<usize> {
        self.flows.rows_of(supply.store)[usize::from(supply.is_room)]
    }

    pub(super) fn is_optimal(&self) -> bool {
        !self.optimum.prices.is_empty()
    }

    /// Whether its optimum has only moves that play can make.
    pub(super) fn is_playable(&self) -> bool {
        self.optimum.amounts.iter().all(|(at, _)| !(self.live..self.moves.len()).contains(at))
    }

    fn prices(&self) -> multiagent_evidence::Prices {
        self.flows.prices(lp::Prices::of(&self.optimum.prices))
    }
}

impl<'a> Planner<'a> {
    /// The player may come by any amount of money, but by no item that play does not give.
    pub fn new(
        model: &'a CheckedModel,
        premises: &Premises,
        target: SlotId,
        period: Period,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Rejection> {
        let timetable = |closed: bool| {
            let premises = Premises { items: BTreeSet::new(), closed, ..premises.clone() };
            let ties = pace::ties(model, &premises, budget)?.unwrap_or_default();
            Ok::<_, Rejection>(Timetable::new(model, &premises, target, period.clone(), ties)?)
        };
        // Some covers hold only from the given start.
        let table = timetable(premises.closed).or_else(|_| timetable(true))?;
        Ok(Self { model, target, table, budget })
    }

    /// What a period brings only so much of: goods, plots and the clock's time. Each has that amount.
    pub fn limits(&self) -> impl Iterator<Item = (SlotId, &Ratio)> {
        self.table.supplies.iter().map(|supply| (supply.slot, &supply.amount))
    }

    /// The player's goods that some rate needs and does not use up.
    pub fn tools(&self) -> Vec<SlotId> {
        let terms = self.table.averaged().moves.iter().flat_map(|step| &step.terms);
        let tools = terms.filter(|term| self.is_tool(term)).map(|term| term.slot);
        BTreeSet::from_iter(tools).into_iter().collect()
    }

    pub(super) fn is_tool(&self, term: &Term) -> bool {
        term.delta.is_zero()
            && !term.least.is_zero()
            && self.is_own(term.slot)
            && self.table.supply(term.slot).is_none()
            && !self.table.plots.contains(&term.slot)
    }

    /// Whether a slot is a good, and no part of the clock.
    pub(super) fn is_good(&self, slot: SlotId) -> bool {
        let rules = self.model.rules();
        slot.index() < rules.slots().len() && rules.is_declared(slot)
    }

    /// Whether it is a good of the player's, besides the target.
    pub(super) fn is_own(&self, slot: SlotId) -> bool {
        self.is_good(slot)
            && slot != self.target
            && self.model.owner(slot) == self.model.owner(self.target)
    }

    pub(super) fn is_large(&self) -> bool {
        self.table.pacing.net.moves.len() - self.table.spare.len() > LARGE
    }

    /// The effort for one kind of figure. A large model has so many that most get none anyway.
    pub(super) fn effort(&self) -> Effort {
        if self.is_large() { Task::Advice } else { Task::Bound }.effort()
    }

    /// The best plan.
    pub fn best(&self, handicap: &Handicap) -> Result<Outlook, Stop> {
        self.outlook(handicap, Effort::UNLIMITED, |_| Ok(()))
    }

    pub(super) fn outlook(
        &self,
        handicap: &Handicap,
        effort: Effort,
        mut then: impl FnMut(&Solved) -> Result<(), Stop>,
    ) -> Result<Outlook, Stop> {
        // Following small slots from level to level is dear in a large model, and seldom tells there.
        if self.is_large() {
            match self.solve(handicap, Form::Plain, effort, &mut then)? {
                Outlook::Unpaced(_) => {}
                outlook => return Ok(outlook),
            }
        }
        self.solve(handicap, Form::Levels, effort, then)
    }

    /// The moves that play could make, if it were handed the goods that they use up.
    pub(super) fn starved(&self, scope: &Scope) -> impl Iterator<Item = MoveId> {
        let is_empty = |term: &Term| scope.ranges[term.slot.index()].ceiling == Some(Integer::ZERO);
        let is_lacked = move |term: &Term| term.delta < Integer::ZERO && is_empty(term);
        let is_met = |term: &Term| scope.ranges[term.slot.index()].admitted_by(term).is_some();
        scope.net.move_ids().filter(move |&id| {
            let mut terms = scope.net[id].terms.iter();
            terms.clone().any(is_lacked) && terms.all(|term| is_lacked(term) || is_met(term))
        })
    }

    pub(super) fn solve(
        &self,
        handicap: &Handicap,
        form: Form,
        mut effort: Effort,
        then: impl FnOnce(&Solved) -> Result<(), Stop>,
    ) -> Result<Outlook, Stop> {
        let span = info_span!("income").entered();
        let Timetable { pacing, means, supplies, .. } = &self.table;
        let mut scope =
            Scope::new(self.model, &pacing.net, self.target, &BTreeSet::new(), self.budget)?;
        scope.tick = Some(pacing.tick);
        let averaged = means.as_ref().map(|means| scope.averaged(means));
        let scope = averaged.as_ref().unwrap_or(&scope);
        let is_played = |id: &MoveId| {
            pacing.repeats(*id)
                && !self.table.spare.contains(id)
                && handicap.allows(*id, &scope.net[*id])
        };
        let others = scope.live.iter().copied().filter(|id| *id != pacing.tick && is_played(id));
        let mut moves = Vec::from_iter([pacing.tick].into_iter().chain(others));
        let (live, mut ranges) = (moves.len(), Cow::from(&scope.ranges));
        if form == Form::Wide {
            moves.extend(self.starved(scope).filter(is_played));
            for term in moves[live..].iter().flat_map(|&id| &scope.net[id].terms) {
                ranges.to_mut()[term.slot.index()].ceiling =
                    scope.net.caps[term.slot.index()].clone();
            }
        }

        let levels = form == Form::Levels;
        let rows = Rows { gain: Some(self.target), income: true, levels, ..Rows::default() };
        let mut flows = Flows::new(scope, &ranges, &moves, rows);
        let mut program = flows.take_program();
        for supply in supplies {
            let Some(share) = handicap.shares.get(&supply.slot) else { continue };
            let (allowed, parts) = (share * &supply.amount * &supply.each).into_parts();
            let own =
                moves.iter().enumerate().filter(|(_, id)| !self.table.is_given(self.model, **id));
            program
                .bound(allowed, own.map(|(at, &id)| (at, supply.used_by(&scope.net[id]) * &parts)));
        }

        for ((slot, count), time) in handicap.tied.iter().zip(self.table.period.time.iter().cycle())
        {
            let ties_up = |(at, &id): (usize, &MoveId)| {
                let piece =
                    self.model.piece(id).filter(|_| scope.net[id].delta(*slot).is_zero())?;
                let (_, sent) = piece.sends.iter().find(|(own, _)| own == slot)?;
                Some((at, sent * (&piece.takes + &piece.after) * scope.batch(id)))
            };
            program.bound(count * time, moves.iter().enumerate().skip(1).filter_map(ties_up));
        }

        let mut amounts = Vec::new();
        let mut solution = program.approach(&mut amounts, &mut effort, self.budget)?;
        // With no plan to fall back on, only the caller's limits end the work.
        if solution == Solution::GaveUp && amounts.is_empty() {
            solution = program.maximize(&mut { Effort::UNLIMITED }, self.budget)?;
        }
        let optimum = match solution {
            Solution::Optimal(optimum) => optimum,
            Solution::Ray(ray) => {
                let ray = flows.fractions(ray).into_iter().map(|(id, _)| id);
                return Ok(Outlook::Unpaced(ray.filter(|&id| scope.is_real(id)).collect()));
            }
            Solution::GaveUp if amounts.is_empty() => return Ok(Outlook::Unknown),
            Solution::GaveUp => {
                Optimum { gain: program.gain_of(&amounts), amounts, prices: Vec::new() }
            }
        };
        drop(span);
        let solved =
            Solved { scope, flows: &flows, moves: &moves, live, program: &program, optimum };
        then(&solved)?;
        Ok(Outlook::Paced(self.schedule(&solved)))
    }

    fn schedule(&self, solved: &Solved) -> Schedule {
        let (Solved { scope, flows: rows, optimum, .. }, mut firings) = (solved, Vec::new());
        let mut flows = BTreeMap::<RateId, Flow>::new();
        for (id, amount) in rows.fractions(optimum.amounts.clone()) {
            if id == self.table.pacing.tick || !scope.is_real(id) {
                continue;
            }
            let flow = flows.entry(scope.net[id].rate).or_default();
            flow.times += &amount * self.table.firings(self.model, id);
            for term in &scope.net[id].terms {
                let supply = self.table.supply(term.slot);
                let (slot, each) = match supply {
                    Some(supply) => (supply.slot, &supply.each),
                    None if self.is_good(term.slot) => (term.slot, &Integer::ONE),
                    None => continue,
                };
                *flow.changes.entry(slot).or_default() += &amount * &term.delta / each;
            }
            flow.changes.retain(|_, change| !change.is_zero());
            firings.push((id, amount * scope.batch(id)));
        }
        let worth = |slot: SlotId| {
            let [floor, ceiling] = rows
                .rows_of(slot)
                .map(|row| row.and_then(|it| optimum.prices.get(it).cloned()).unwrap_or_default());
            if slot == self.target { Ratio::ONE } else { floor - ceiling }
        };
        let worths = self.model.rules().slot_ids().map(worth).collect();
        Schedule { income: optimum.gain.clone(), firings, worths, flows }
    }

    /// Whether the evidence agrees that the prices of an optimum bound the income by its gain.
    pub(super) fn is_proved(&self, solved: &Solved) -> Result<bool, Stop> {
        let proof =
            PaceProof { ties: self.table.ties.clone(), proof: solved.scope.proof(solved.prices()) };
        let mut pacing = self.table.pacing.clone();
        // What a handicap leaves out is no part of the play that the bound is about.
        let played = BTreeSet::from_iter(solved.moves.iter().chain(&self.table.spare).copied());
        let is_live = BTreeSet::from_iter(solved.scope.live.iter().copied());
        is_live.difference(&played).for_each(|&id| pacing.retire(id));
        let most = passed(proof.check_in(self.model, &pacing, self.target, self.budget))?;
        Ok(most.is_some_and(|most| most <= solved.optimum.gain))
    }

    /// What a period earns in a replay of an optimum.
    pub(super) fn replay(&self, solved: &Solved) -> Result<Option<Ratio>, Stop> {
        let mix = solved.flows.fractions(solved.optimum.amounts.clone());
        cycle::earnings(solved.scope, &self.table, &mix, &solved.optimum.gain)
    }
}
