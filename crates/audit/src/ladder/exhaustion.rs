//! The last rung: counting states, for a verdict or for the exact maximum.

use multiagent_evidence::{PriceProof, Pruning, Verdict};
use multiagent_kernel::{Integer, Stop, Term};
use multiagent_solve::{End, Searched};

use super::{Ladder, offer};
use crate::{
    effort::Task,
    exhaust::{self, Part},
    play::Play,
    setup,
};

/// With more moves than this, joint prices and a count of all states take long.
const COSTLY: usize = 512;

impl Ladder<'_, '_, '_> {
    /// Enumerates states, for a verdict where there is none, and otherwise for the exact maximum.
    pub(super) fn exhaustion(&mut self, prices: Option<PriceProof>) -> Result<(), Stop> {
        let moves: Vec<_> = self.scope.net.move_ids().collect();
        let whole = Part::exact(&self.scope, &moves);
        if self.findings.verdict() == Verdict::Unknown || self.is_only_lucky() {
            self.glance(&whole)?;
        }
        // Each of these decides models that have more states than can be counted.
        for attempt in [Self::stockpile, Self::outline] {
            if self.findings.verdict() == Verdict::Unknown {
                attempt(self)?;
            }
        }
        if self.findings.verdict() == Verdict::Unknown {
            let is_costly = self.scope.live.len() > COSTLY && self.means.is_none();
            self.is_put_off = self.may_put_off && is_costly && !self.search.unplayed.is_empty();
            if self.is_put_off {
                return Ok(());
            }
            self.joint_prices()?;
        }
        if self.findings.verdict() == Verdict::Unbounded {
            return Ok(());
        }
        for gain in self.findings.bound().cloned().into_iter().chain(self.sought()) {
            self.aim_for(gain)?;
        }
        match prices {
            Some(proof) => self.close_gap(whole, &proof),
            None => self.exhaust(whole),
        }
    }

    /// Whether luck alone stands between the verdict and a bound.
    fn is_only_lucky(&self) -> bool {
        self.findings.income().is_some_and(|income| income.is_empty())
    }

    /// The least gain that is not allowed, while it is neither reached nor ruled out.
    pub(super) fn sought(&self) -> Option<Integer> {
        let allowed = self.max_gain.filter(|allowed| self.findings.best().gain <= **allowed)?;
        self.findings.bound().is_none_or(|bound| bound > allowed).then(|| allowed + 1u8)
    }

    fn aim_for(&mut self, gain: Integer) -> Result<(), Stop> {
        let Self { scope, search, findings, .. } = self;
        if findings.best().gain >= gain {
            return Ok(());
        }
        let least = scope.opening(scope.target) + gain;
        let need = Term { slot: scope.target, least, most: None, delta: Integer::ZERO };
        let plays = setup::find(scope, &search.passes, &[need], &mut Task::SetUp.effort())?;
        offer(scope, findings, &plays.unwrap_or_default())
    }

    /// Looks whether the states are few, or would be with some slots left out.
    fn glance(&mut self, whole: &Part) -> Result<(), Stop> {
        let coarser = exhaust::abstractions(&self.scope).into_iter();
        let coarser = coarser.map(|ignored| Part { ignored, ..whole.clone() });
        for part in [whole.clone()].into_iter().chain(coarser) {
            let searched = self.enumerate(
                &part,
                None,
                exhaust::affordable(&self.scope, Task::Advice.states()),
            )?;
            if searched.end == End::Exhausted {
                return self.prove(part.into_proof(searched.states));
            }
        }
        Ok(())
    }

    /// Enumerates every state: to the limits where something is undecided, and otherwise briefly.
    fn exhaust(&mut self, whole: Part) -> Result<(), Stop> {
        let verdict = self.findings.verdict();
        let states = match verdict {
            // Time never runs out, so neither do the states.
            _ if self.is_tight() || self.scope.model.rules().time().is_some() => return Ok(()),
            _ if verdict == Verdict::Unknown || self.sought().is_some() => u64::MAX,
            Verdict::Bounded => exhaust::affordable(&self.scope, Task::Proof.states()),
            _ => exhaust::affordable(&self.scope, Task::Advice.states()),
        };
        let searched =
            self.enumerate(&whole, self.sought().filter(|_| verdict != Verdict::Unknown), states)?;
        match searched.end {
            End::Stopped(stop) => Err(stop),
            End::Exhausted => self.prove(whole.into_proof(searched.states)),
            End::Found => Ok(()),
        }
    }

    /// Enumerates only the states that could lead to a gain near the bound, then to one further
    /// below it, and so on. The nearer the gain, the less value a state may have lost.
    fn close_gap(&mut self, whole: Part, proof: &PriceProof) -> Result<(), Stop> {
        let Some(mut bound) = self.findings.bound().cloned() else { return Ok(()) };
        let (mut stride, mut lowest) = (Integer::ONE, None);
        let mut states = exhaust::affordable(&self.scope, 2 * Task::Proof.states());
        while bound > self.findings.best().gain {
            let mut gain = (&bound - &stride).max(self.findings.best().gain.clone());
            let sought = self.sought().filter(|sought| *sought <= bound);
            if let Some(sought) = &sought {
                gain = sought - 1u8;
            } else if states == 0 {
                break;
            }
            let pruning = Some(Pruning { proof: proof.clone(), gain: gain.clone() });
            let part = Part { pruning, ..whole.clone() };
            let limit = if sought.is_some() { u64::MAX } else { states };
            let searched = self.enumerate(&part, sought.or(Some(bound.clone())), limit)?;
            match searched.end {
                End::Exhausted => {
                    bound = gain.max(searched.gain);
                    lowest = Some(part.into_proof(searched.states));
                }
                End::Found if self.findings.best().gain >= searched.gain => {}
                End::Found | End::Stopped(_) => break,
            }
            states = states.saturating_sub(searched.states + self.scope.net.moves.len() as u64);
            stride *= 3u8;
        }
        lowest.map_or(Ok(()), |proof| self.prove(proof))
    }

    /// Enumerates until the bound or some other gain is reached, and records the best plan.
    pub(super) fn enumerate(
        &mut self,
        part: &Part,
        enough: Option<Integer>,
        states: u64,
    ) -> Result<Searched, Stop> {
        let Self { scope, findings, .. } = self;
        let enough = enough.or(findings.bound().cloned());
        part.enumerate(scope, enough.as_ref(), states, |searched| {
            let better = searched.gain > findings.best().gain;
            if better { offer(scope, findings, &Play::path(&searched.path)) } else { Ok(()) }
        })
    }
}
