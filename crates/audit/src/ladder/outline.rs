//! Bounds from an outline of the states, where the states themselves are too many.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::{Flaw, Gauge, Outline, Proof, Rejection};
use multiagent_kernel::{Integer, MoveId, SlotId, Stop};

use super::{
    Ladder,
    gauges::{Grain, Uses, Wealth, asks, sum_at_opening},
};
use crate::{
    effort::Task,
    exhaust,
    scope::{Scope, magnitude},
};

/// How many times the slots that are read may be widened.
const RINGS: usize = 4;

impl Ladder<'_, '_, '_> {
    /// Tries outlines from the coarsest on, until one keeps the target under a ceiling.
    pub(super) fn outline(&mut self) -> Result<(), Stop> {
        let scope = &self.scope;
        let uses = Uses::new(scope);
        let moves: Vec<_> = scope.net.move_ids().collect();
        let sums = [uses.wealth(), Wealth::plain(scope.target, Integer::ONE)];
        let most = exhaust::affordable(scope, Task::Advice.states() / 4);

        // An outline that reads far past the best plan is likely to go on without end.
        let steps = uses.of(scope.target).map(|(_, term)| magnitude(&term.delta));
        let step = steps.max().unwrap_or_default();
        let headroom = (&self.findings.best().gain + scope.opening(scope.target) + step) * 4u8;

        let mut tried = Vec::new();
        for grain in [Grain::Coarse, Grain::Deep, Grain::Rough, Grain::Fine] {
            for Wealth { weights, details } in &sums {
                let top = sum_at_opening(scope, weights) + &headroom * &weights[&scope.target];
                let wealth = Gauge::new(weights.clone(), top);
                for ring in rings(scope, &uses, weights) {
                    let mut gauges = [std::slice::from_ref(&wealth), details].concat();
                    gauges.extend(ring.iter().map(|&slot| uses.gauge(slot, grain)));
                    if tried.contains(&gauges) {
                        continue;
                    }
                    let outline =
                        Outline::new(scope.net, &gauges).expect("the gauges are well formed");
                    match outline.highest(&moves, scope.target, most, scope.budget) {
                        Ok((states, _)) => return self.prove(Proof::Outline { gauges, states }),
                        Err(Rejection::Flawed(Flaw::NoCeiling(_))) => tried.push(gauges),
                        too_many => {
                            // A wider ring would only have more states.
                            fitting(too_many)?;
                            tried.push(gauges);
                            break;
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

/// The slots that are asked for by the moves that change a sum, then by those that change these, and so on.
fn rings(scope: &Scope, uses: &Uses, sum: &BTreeMap<SlotId, Integer>) -> Vec<BTreeSet<SlotId>> {
    let changes_sum = |id: &MoveId| {
        let terms = scope.net[*id].terms.iter();
        let changes = terms.filter_map(|term| Some(sum.get(&term.slot)? * &term.delta));
        !changes.sum::<Integer>().is_zero()
    };
    let mut moves: Vec<_> = scope.live.iter().copied().filter(changes_sum).collect();
    let mut rings = Vec::new();
    let mut ring = BTreeSet::new();
    for _ in 0..RINGS {
        let asked = moves.iter().flat_map(|&id| &scope.net[id].terms).filter(|term| asks(term));
        let asked =
            asked.map(|term| term.slot).filter(|&slot| scope.model.rules().is_declared(slot));
        ring.extend(asked.filter(|slot| !sum.contains_key(slot)));
        moves = ring.iter().flat_map(|&slot| uses.changers(slot)).collect();
        rings.push(ring.clone());
    }
    rings
}

/// The answer for a guess. Running out of room ends only that guess.
pub(super) fn fitting<T>(guess: Result<T, Rejection>) -> Result<Option<T>, Stop> {
    match guess {
        Err(Rejection::Stopped(stop @ (Stop::Time | Stop::Interrupt))) => Err(stop),
        guess => Ok(guess.ok()),
    }
}
