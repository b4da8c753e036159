//! The ladder: ceilings, prices, loops and exhaustion, until a rung decides the verdict.

use std::collections::BTreeSet;

use multiagent_evidence::{Findings, Prices, Proof, Rejection, Verdict};
use multiagent_kernel::{Integer, MoveId, SlotId, Stop, Term};
use multiagent_solve::{End, lp::Effort};

use crate::{
    exhaust, harvest,
    hunt::{Hunt, Probe, probe},
    play::{Play, Summary},
    program::{Answer, Flows, Rows},
    scope::{Scope, accepted},
    setup,
};

/// What a program gets that would only make a bound tighter.
const TIGHTENING: Effort = Effort(40_000_000);
/// The states that are tried on the chance that there are few, and to close the gap below a bound.
const GLANCE: u64 = 100_000;
const CLOSING: u64 = 2_000_000;

pub(crate) struct Ladder<'a, 'f, 'm> {
    pub(crate) scope: Scope<'a>,
    pub(crate) hunt: Hunt,
    pub(crate) findings: &'f mut Findings<'m>,
    pub(crate) max_gain: Option<&'a Integer>,
}

impl Ladder<'_, '_, '_> {
    /// Loops are sought before any bound is recorded, so a run that is stopped after that has
    /// decided all that its verdict says.
    pub(crate) fn climb(&mut self) -> Result<(), Stop> {
        let prices = self.hunt.run(&mut self.scope, self.findings)?;
        let spotless = self.hunt.without.is_empty();
        if !spotless {
            self.prove_rest(prices.clone())?;
        }
        if self.findings.verdict() == Verdict::Unbounded {
            return Ok(());
        }
        for (setup, pump) in self.hunt.setups.iter().zip(&self.hunt.pumps).take(64) {
            offer(&self.scope, self.findings, &harvest::from_loop(&self.scope, setup, pump))?;
        }
        if let Some(prices) = prices.filter(|_| spotless) {
            self.prove_fair(prices)?;
        }
        self.bound_on_paper()?;
        self.enumerate()
    }

    fn prove(&mut self, proof: Proof) -> Result<(), Stop> {
        accepted(self.findings.add_proof(proof, self.scope.budget)).map(drop)
    }

    /// Whether the highest gain is known exactly.
    fn is_tight(&self) -> bool {
        self.findings.bound() == Some(&self.findings.best().gain)
    }

    /// Shows that no loop is left without the payers. Where a mix is left that could not be played,
    /// that may be only because nothing pays for its set-up any more.
    fn prove_rest(&mut self, prices: Option<Prices>) -> Result<(), Stop> {
        let Scope { model, net, target, budget, .. } = self.scope;
        let without = self.hunt.without.clone();
        let mut proof = prices.map(|prices| self.scope.proof(prices));
        if proof.is_none() {
            let mut rest = Scope::new(model, net, target, &without, budget)?;
            rest.sharpen()?;
            let rows = Rows { levels: true, ..Rows::default() };
            let mut effort = TIGHTENING;
            if let Probe::Proved(prices) =
                probe(&rest, &self.hunt.candidates(&rest), rows, &mut effort)?
            {
                proof = Some(rest.proof(prices));
            }
        }
        let moves: Vec<_> = net.move_ids().filter(|&id| !without.contains(&net[id].rate)).collect();
        let limits = |&id: &MoveId| net[id].term(target).is_some_and(|term| term.most.is_some());
        if proof.is_none() && !moves.iter().any(limits) {
            let ignored = exhaust::unread(&self.scope).into_iter().chain(net.clock).collect();
            let states = exhaust::affordable(&self.scope, GLANCE);
            let searched = exhaust::run(&self.scope, &moves, &ignored, None, states);
            if patience(searched.end)? == End::Exhausted {
                proof = Some(Proof::Exhaustion { states: searched.states, ignored });
            }
        }
        let Some(proof) = proof else { return Ok(()) };
        accepted(self.findings.add_rest(without, proof, budget)).map(drop)
    }

    /// Records prices under which only intended rates add value, and as little as can be shown.
    fn prove_fair(&mut self, mut prices: Prices) -> Result<(), Stop> {
        let scope = &self.scope;
        if scope.live.iter().any(|&id| scope.is_intended(id)) {
            let rows =
                Rows { gain: Some(scope.target), income: true, levels: true, ..Rows::default() };
            let flows = Flows::new(scope, &scope.ranges, &scope.live, rows);
            if let Answer::Best(least) = flows.solve(&mut { TIGHTENING })? {
                prices = least.prices;
            }
        }
        self.prove(self.scope.proof(prices))
    }

    /// Lets every live move fire and the turns run out, and tries to reach what that gains on paper.
    fn bound_on_paper(&mut self) -> Result<(), Stop> {
        let mut effort = TIGHTENING;
        for levels in [false, true] {
            if self.is_tight() {
                break;
            }
            if levels && !std::mem::replace(&mut self.hunt.sharp, true) {
                self.scope.sharpen()?;
            }
            if self.scope.has_ceiling(self.scope.target) {
                self.prove(self.scope.proof(Prices::new()))?;
            }
            let scope = &self.scope;
            let rows = Rows { gain: Some(scope.target), timed: true, levels, ..Rows::default() };
            let flows = Flows::new(scope, &scope.ranges, &scope.live, rows);
            // Nothing else will bound a model that only its clock holds back.
            let needed = scope.net.clock.is_some() && self.findings.bound().is_none();
            let answer = if needed {
                flows.solve(&mut { Effort::UNLIMITED })
            } else {
                flows.solve(&mut effort)
            };
            if let Answer::Best(best) = answer? {
                accepted(self.findings.add_proof(scope.proof(best.prices), scope.budget))?;
                offer(
                    scope,
                    self.findings,
                    &harvest::from_paper(scope, &best.plan, &mut { TIGHTENING })?,
                )?;
                if levels && !self.is_tight() {
                    let moves: Vec<_> = best.plan.iter().map(|(id, _)| *id).collect();
                    self.search(&moves, exhaust::unread(scope), GLANCE)?;
                }
            }
        }
        Ok(())
    }

    fn enumerate(&mut self) -> Result<(), Stop> {
        let moves: Vec<_> = self.scope.net.move_ids().collect();
        let unread = exhaust::unread(&self.scope);
        if self.findings.verdict() == Verdict::Unknown {
            let mut attempts = exhaust::abstractions(&self.scope);
            attempts.insert(0, unread.clone());
            for ignored in attempts {
                let states = exhaust::affordable(&self.scope, GLANCE);
                if self.search(&moves, ignored, states)? == End::Exhausted {
                    break;
                }
            }
        }
        let allowed = self.max_gain.map(|allowed| allowed + 1u8);
        for gain in self.findings.bound().cloned().into_iter().chain(allowed) {
            self.aim_for(gain)?;
        }
        let states = match self.findings.verdict() {
            _ if self.is_tight() => return Ok(()),
            Verdict::Unknown => u64::MAX,
            _ if self.sought().is_some() => u64::MAX,
            Verdict::Bounded => exhaust::affordable(&self.scope, CLOSING),
            Verdict::Fair | Verdict::Unbounded => exhaust::affordable(&self.scope, GLANCE),
        };
        match self.search(&moves, unread, states)? {
            End::Stopped(stop) => Err(stop),
            End::Found | End::Exhausted => Ok(()),
        }
    }

    /// The least gain that is not allowed, while it is neither reached nor ruled out.
    fn sought(&self) -> Option<Integer> {
        let allowed = self.max_gain.filter(|allowed| self.findings.best().gain <= **allowed)?;
        self.findings.bound().is_none_or(|bound| bound > allowed).then(|| allowed + 1u8)
    }

    fn aim_for(&mut self, gain: Integer) -> Result<(), Stop> {
        let Self { scope, hunt, findings, .. } = self;
        if findings.best().gain >= gain || findings.bound().is_some_and(|bound| gain > *bound) {
            return Ok(());
        }
        let least = scope.opening(scope.target) + gain;
        let need = Term { slot: scope.target, least, most: None, delta: Integer::ZERO };
        let plays = setup::find(scope, &hunt.pumps, &[need], &mut Effort(300_000))?;
        offer(scope, findings, &plays.unwrap_or_default())
    }

    /// Enumerates, and records the best plan. With every move, an exhausted search is a proof.
    fn search(
        &mut self,
        moves: &[MoveId],
        ignored: BTreeSet<SlotId>,
        states: u64,
    ) -> Result<End, Stop> {
        let decided = self.findings.verdict() != Verdict::Unknown;
        let enough = self.sought().filter(|_| decided && states == u64::MAX);
        let enough = enough.or(self.findings.bound().cloned());
        let searched = exhaust::run(&self.scope, moves, &ignored, enough.as_ref(), states);
        if searched.gain > self.findings.best().gain {
            offer(&self.scope, self.findings, &Play::path(&searched.path))?;
        }
        let tighter = self.findings.bound().is_none_or(|bound| searched.gain < *bound);
        let whole = moves.len() == self.scope.net.moves.len();
        if patience(searched.end)? == End::Exhausted && whole && tighter {
            self.prove(Proof::Exhaustion { states: searched.states, ignored })?;
        }
        Ok(searched.end)
    }
}

/// Has a plan checked, if the opening state allows it. A plan that was found is kept even when the
/// time is up, so its check is not watched.
fn offer(scope: &Scope, findings: &mut Findings, plays: &[Play]) -> Result<(), Stop> {
    let playable = Summary::of(scope.net, plays)
        .is_some_and(|summary| summary.terms().all(|term| term.admits(scope.opening(term.slot))));
    if !playable {
        return Ok(());
    }
    let budget =
        multiagent_kernel::Budget { watch: &multiagent_kernel::Unwatched, ..scope.budget.clone() };
    match findings.add_plan(Play::steps(scope.model, scope.net, plays), &budget) {
        Err(Rejection::Stopped(Stop::Digits)) => Ok(()),
        checked => accepted(checked).map(drop),
    }
}

/// Running out of room ends only one enumeration. The caller's clock and cancel end the audit.
fn patience(end: End) -> Result<End, Stop> {
    match end {
        End::Stopped(stop @ (Stop::Time | Stop::Interrupt)) => Err(stop),
        end => Ok(end),
    }
}
