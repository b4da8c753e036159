//! The ladder: ceilings, loops, prices and exhaustion, until a rung decides the verdict on a target.

mod barrier;
mod exhaustion;
mod gauges;
mod joint;
mod karp_miller;
mod outline;
mod stockpile;

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::{
    CheckedModel, Exemptions, Findings, Flaw, PriceProof, Prices, Proof, Rejection, Review, Verdict,
};
use multiagent_kernel::{Budget, Integer, SlotId, Stop, Unwatched};
use multiagent_solve::{End, lp::Effort};
use tracing::info_span;

pub(crate) use self::joint::{JointPrices, Reply};
use crate::{
    advice::{self, UNPLAYED},
    best_plan,
    effort::Task,
    exhaust::{self, Part},
    loops::LoopSearch,
    market::{Probe, probe},
    means::Means,
    notes::{LoopNotes, Unplayed},
    play::{self, Play, State, Summary},
    program::{Answer, Flows, Rows},
    scope::Scope,
    trials::{Actor, Trials},
    weightings,
};

/// What is asked about one slot.
#[derive(Clone, Debug)]
pub struct Question {
    /// The slot that should not grow from nothing.
    pub target: SlotId,
    /// Whether someone vouches for the model.
    pub review: Review,
    /// The gain that is allowed. The audit works on until it knows whether more can be had.
    pub max_gain: Option<Integer>,
}

/// What the ladder has shown of one target, from the given start.
#[derive(Debug)]
pub struct TargetAudit<'a> {
    /// The verdict, the loops, the bound and the best plan.
    pub findings: Findings<'a>,
    /// The limit that ended the run. With one, the verdict is `unbounded` or `unknown`.
    pub stop: Option<Stop>,
    /// Advice on each loop of the findings, in the same order.
    pub notes: Vec<LoopNotes>,
    /// Mixes of rates that pay in the relaxation, but that no way was found to play.
    pub unplayed: Vec<Unplayed>,
    /// Where no loop pays, the slots that some rates need and that nothing fills.
    pub unobtainable: Vec<SlotId>,
    /// Whether it has stopped at its first loop, since the model is too large to look for more.
    pub is_cut_short: bool,
    /// Whether it has left out the costliest rungs, since a richer start may show a loop at once.
    pub(crate) is_put_off: bool,
    /// The set-up and the pass of each loop.
    pub(crate) lassos: Vec<[Vec<Play>; 2]>,
}

/// Climbs the ladder until a rung decides the verdict.
pub fn audit_target<'a>(
    model: &'a CheckedModel,
    question: &Question,
    budget: &Budget,
) -> Result<TargetAudit<'a>, Flaw> {
    climb(model, question, &[question.target], &BTreeSet::new(), false, budget)
}

/// The same, where prices are written in some slots, and others are sets.
pub(crate) fn climb<'a>(
    model: &'a CheckedModel,
    &Question { target, review, ref max_gain }: &Question,
    money: &[SlotId],
    sets: &BTreeSet<SlotId>,
    may_put_off: bool,
    budget: &Budget,
) -> Result<TargetAudit<'a>, Flaw> {
    let _span = info_span!("audit", target = model.slot_name(target)).entered();
    let findings = Findings::new(model, review, target)?;
    let (stop, notes, unplayed, unobtainable, lassos) = Default::default();
    let mut audit = TargetAudit {
        findings,
        stop,
        notes,
        unplayed,
        unobtainable,
        lassos,
        is_cut_short: false,
        is_put_off: false,
    };
    let net = model.audited()?;
    let ceilings = || Scope::new(model, net, target, &BTreeSet::new(), budget);
    let mut scope = match info_span!("ceilings").in_scope(ceilings) {
        Ok(scope) => scope,
        Err(stop) => return Ok(TargetAudit { stop: Some(stop), ..audit }),
    };
    (scope.money, scope.sets) = (money, sets);
    let (findings, max_gain, means) = (&mut audit.findings, max_gain.as_ref(), Means::of(net));
    let search = LoopSearch::new(net, &[], Exemptions::default());
    let mut ladder = Ladder {
        scope,
        means: means.as_ref(),
        search,
        findings,
        max_gain,
        is_cut_short: false,
        may_put_off,
        is_put_off: false,
    };
    let stop = ladder.climb().err();

    let Ladder { scope, search, is_cut_short, is_put_off, .. } = ladder;
    (audit.is_cut_short, audit.is_put_off) = (is_cut_short, is_put_off);
    let proved = matches!(audit.findings.verdict(), Verdict::Bounded | Verdict::Fair);
    audit.stop = stop.filter(|_| !proved);
    audit.notes = search.notes;
    if proved && audit.notes.is_empty() {
        audit.unobtainable = advice::unobtainable(&scope);
    }
    let lassos = search.setups.into_iter().zip(search.passes);
    audit.lassos = lassos.map(|(setup, pass)| [setup, pass.plays]).collect();
    if !proved && !audit.findings.is_complete() {
        let scope = means.as_ref().map(|means| scope.averaged(means)).unwrap_or(scope);
        let mixes = search.unplayed.iter().take(UNPLAYED);
        let unplayed =
            mixes.map(|(counts, order)| advice::unplayed(&scope, counts, order.as_ref()));
        audit.unplayed = unplayed.collect();
    }
    Ok(audit)
}

struct Ladder<'a, 'f, 'm> {
    scope: Scope<'a>,
    /// The average of each draw, in a model with chance.
    means: Option<&'a Means>,
    search: LoopSearch,
    findings: &'f mut Findings<'m>,
    max_gain: Option<&'a Integer>,
    is_cut_short: bool,
    /// Whether the costliest rungs may be put off, and whether they were.
    may_put_off: bool,
    is_put_off: bool,
}

impl Ladder<'_, '_, '_> {
    /// Loops are sought before any bound is recorded, so a run that is stopped after that has
    /// decided all that its verdict says.
    fn climb(&mut self) -> Result<(), Stop> {
        // No program of that size would end in time, so the one loop is all that is listed.
        self.is_cut_short = self.search.list_round_trip(&self.scope, self.findings)?
            && self.findings.verdict() == Verdict::Unbounded;
        if self.is_cut_short {
            return Ok(());
        }
        let fair_prices = info_span!("loops").in_scope(|| self.loops())?;
        if self.findings.verdict() == Verdict::Unbounded {
            return Ok(());
        }
        let bounding_prices = info_span!("prices").in_scope(|| self.prices(fair_prices))?;
        if self.is_enough() {
            return Ok(());
        } else if !self.scope.net.loose.is_empty() {
            return info_span!("barrier").in_scope(|| self.barrier());
        }
        info_span!("exhaustion").in_scope(|| self.exhaustion(bounding_prices))
    }

    /// Lists every loop. Where there is none, this gives the prices that show it.
    fn loops(&mut self) -> Result<Option<Prices>, Stop> {
        let prices = self.search.run(&mut self.scope, self.means, self.findings)?;
        if self.search.notes.is_empty() {
            return Ok(prices);
        }
        self.prove_rest(prices)?;
        Ok(None)
    }

    /// Proves the least bound that prices can, and plays for as much of it as it can.
    fn prices(&mut self, fair: Option<Prices>) -> Result<Option<PriceProof>, Stop> {
        for (setup, pass) in self.search.setups.iter().zip(&self.search.passes).take(64) {
            offer(&self.scope, self.findings, &best_plan::from_loop(&self.scope, setup, pass))?;
        }
        fair.map_or(Ok(()), |prices| self.prove_fair(prices))?;
        self.bound_by_relaxation()
    }

    /// Whether a large model has its verdict, so that a better bound is worth only so much work.
    fn is_enough(&self) -> bool {
        self.scope.is_large()
            && self.findings.verdict() != Verdict::Unknown
            && self.sought().is_none()
    }

    fn prove(&mut self, proof: Proof) -> Result<(), Stop> {
        self.scope.accepted(self.findings.add_proof(proof, self.scope.budget)).map(drop)
    }

    /// Whether the highest gain is known exactly.
    fn is_tight(&self) -> bool {
        self.findings.bound() == Some(&self.findings.best().gain)
    }

    /// Shows that no loop is left without the causes. Where a mix is left that could not be played,
    /// that may be only because nothing pays for its set-up any more.
    fn prove_rest(&mut self, prices: Option<Prices>) -> Result<(), Stop> {
        let Scope { model, net, target, budget, .. } = self.scope;
        let without = self.search.exemptions.without.clone();
        let mut proof = prices.map(|prices| Proof::Prices(self.scope.proof(prices)));
        if proof.is_none() {
            let mut rest = Scope::new(model, net, target, &without, budget)?;
            weightings::tighten(&mut rest)?;
            let rest = self.means.map(|means| rest.averaged(means)).unwrap_or(rest);
            let (moves, rows) =
                (self.search.candidates(&rest), Rows { levels: true, ..Rows::default() });
            if let Probe::Proved(prices) = probe(&rest, &moves, rows, &mut Task::Bound.effort())? {
                proof = Some(Proof::Prices(rest.proof(prices)));
            }
        }
        let moves: Vec<_> = net.move_ids().filter(|&id| !without.contains(&net[id].rate)).collect();
        if proof.is_none()
            && net.loose.is_empty()
            && !moves.iter().any(|&id| self.scope.limits_target(id))
        {
            let mut part = Part::exact(&self.scope, &moves);
            part.ignored.extend(net.clock);
            let states = exhaust::affordable(&self.scope, Task::Advice.states());
            let searched = part.enumerate(&self.scope, None, states, |_| Ok(()))?;
            proof = (searched.end == End::Exhausted).then(|| part.into_proof(searched.states));
        }
        let Some(proof) = proof else { return Ok(()) };
        self.scope.accepted(self.findings.add_rest(without, proof, budget)).map(drop)
    }

    /// Records prices under which only intended rates add value, and as little as can be shown.
    fn prove_fair(&mut self, mut prices: Prices) -> Result<(), Stop> {
        let averaged = self.means.map(|means| self.scope.averaged(means));
        let scope = averaged.as_ref().unwrap_or(&self.scope);
        if scope.live.iter().any(|&id| scope.is_income(id)) {
            let rows =
                Rows { gain: Some(scope.target), income: true, levels: true, ..Rows::default() };
            let flows = Flows::new(scope, &scope.ranges, &scope.live, rows);
            if let Answer::Best(least) = flows.solve(&mut Task::Bound.effort())? {
                prices = least.prices;
            }
        }
        self.prove(Proof::Prices(self.scope.proof(prices)))
    }

    /// Lets every live move fire and the turns run out, and tries to reach what that gains in the relaxation.
    fn bound_by_relaxation(&mut self) -> Result<Option<PriceProof>, Stop> {
        let task = if self.is_enough() { Task::Advice } else { Task::Bound };
        let (mut effort, mut proof) = (task.effort(), None);
        for levels in [false, true] {
            if self.is_tight() || !effort.spend(0) || levels && self.is_enough() && proof.is_some()
            {
                break;
            }
            if levels {
                weightings::tighten(&mut self.scope)?;
            }
            if self.scope.has_ceiling(self.scope.target) {
                self.prove(Proof::Prices(self.scope.proof(Prices::new())))?;
            }
            let scope = &self.scope;
            let rows = Rows { gain: Some(scope.target), timed: true, levels, ..Rows::default() };
            // Nothing else will bound a model that only its clock holds back.
            let needed = scope.net.clock.is_some() && self.findings.verdict() == Verdict::Unknown;
            let effort = if needed { &mut { Effort::UNLIMITED } } else { &mut effort };
            let answer = Flows::new(scope, &scope.ranges, &scope.live, rows).solve(effort)?;
            let Answer::Best(best) = answer else { continue };
            if best.plan.iter().all(|(id, _)| scope.is_exact(*id)) {
                offer(
                    scope,
                    self.findings,
                    &best_plan::from_fractions(scope, &best.plan, &mut task.effort())?,
                )?;
            }
            let prices = proof.insert(scope.proof(best.prices));
            self.prove(Proof::Prices(prices.clone()))?;
            if levels && !self.is_tight() && self.scope.net.loose.is_empty() {
                let moves: Vec<_> = best.plan.iter().map(|(id, _)| *id).collect();
                self.enumerate(&Part::exact(&self.scope, &moves), None, Task::Advice.states())?;
            }
        }
        Ok(proof)
    }
}

/// Has a plan checked, if the opening state allows it. A plan that was found is kept even when the
/// time is up, so its check is not watched.
fn offer(scope: &Scope, findings: &mut Findings, plays: &[Play]) -> Result<(), Stop> {
    if !Summary::of(scope.net, plays).is_some_and(|it| State::open(scope.net).admits(it.terms())) {
        return Ok(());
    }
    let budget = Budget { watch: &Unwatched, ..scope.budget.clone() };
    let trials = Trials::new(Task::Loop.trials(), &budget);
    let steps = match scope.model.is_plain() {
        true => Some(play::steps(scope.model, scope.net, plays)),
        false => Actor::open(scope.model, &BTreeMap::new(), &trials)
            .and_then(|mut it| it.perform_whole(scope.net, plays)),
    };
    match findings.add_plan(steps.unwrap_or_default(), &budget) {
        Err(Rejection::Stopped(Stop::Digits)) => Ok(()),
        checked => scope.accepted(checked).map(drop),
    }
}
