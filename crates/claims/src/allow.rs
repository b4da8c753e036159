//! What is known of an `allow`, by names.

use multiagent_evidence::{Allowed, CheckedModel, Digits, Inquiry, Lasso, PaceProof, Tie};
use multiagent_kernel::{Budget, Integer, Quantity};
use multiagent_model::Model;
use serde::{Deserialize, Serialize};

use crate::{
    Held, Invalid, NamedStep, VerifyError,
    claims::at,
    proofs::{NamedPrices, Weight},
    slot_named,
};

/// One `allow`. A provisional claim has no proof.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AllowClaim {
    /// The slot that it is about.
    pub target: String,
    /// Whether it is proved that no play earns more.
    pub kept: bool,
    #[serde(deserialize_with = "Option::deserialize")]
    proof: Option<NamedPace>,
    /// Steps that earn more, and can be played for ever.
    #[serde(deserialize_with = "Option::deserialize")]
    pub excess: Option<RoutineClaim>,
}

/// A pass that leaves the clock as it found it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoutineClaim {
    needs: Vec<Held>,
    setup: Vec<NamedStep>,
    steps: Vec<NamedStep>,
    /// What it gains.
    pub gain: Digits<Integer>,
    /// How long it takes.
    pub milliseconds: Digits<Integer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct NamedPace {
    ties: Vec<NamedTie>,
    prices: NamedPrices,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct NamedTie {
    slot: String,
    weights: Vec<Weight>,
    total: Digits<Integer>,
}

impl AllowClaim {
    pub(crate) fn of(model: &CheckedModel, allowed: &Allowed, is_certified: bool) -> Self {
        let proof =
            allowed.most.as_ref().filter(|_| is_certified).map(|(_, PaceProof { ties, proof })| {
                let tie = |(&slot, Tie { weights, total }): (_, &Tie)| NamedTie {
                    slot: model.slot_name(slot),
                    weights: Weight::all(model, weights),
                    total: Digits(total.clone()),
                };
                NamedPace {
                    ties: ties.iter().map(tie).collect(),
                    prices: NamedPrices::of(model, proof),
                }
            });
        let excess = allowed.excess.as_ref().map(|routine| {
            let mut turn = Quantity::ZERO;
            RoutineClaim {
                needs: Held::all(model, &routine.needs),
                setup: NamedStep::trace(model, &routine.setup.receipts, &mut turn),
                steps: NamedStep::trace(model, &routine.pass.receipts, &mut turn),
                gain: Digits(routine.gain.clone()),
                milliseconds: Digits(routine.elapsed.clone()),
            }
        });
        Self {
            target: model.slot_name(allowed.target),
            kept: is_certified && allowed.is_kept(),
            proof,
            excess,
        }
    }

    /// Hands its witnesses to an inquiry, for the `allow` at a position.
    pub(crate) fn redo(
        &self,
        model: &Model,
        inquiry: &mut Inquiry,
        position: usize,
        budget: &Budget,
    ) -> Result<(), VerifyError> {
        let part = format!("what is said of the `allow` on {}", self.target.escape_debug());
        if let Some(NamedPace { ties, prices }) = &self.proof {
            let ties = ties.iter().map(|NamedTie { slot, weights, total }| {
                Ok((
                    slot_named(model, slot)?,
                    Tie { weights: Weight::resolve(model, weights)?, total: total.0.clone() },
                ))
            });
            let proof = PaceProof {
                ties: ties.collect::<Result<_, Invalid>>()?,
                proof: prices.resolve(model)?,
            };
            inquiry.add_pace(model, position, proof, budget).map_err(at(model, &part))?;
        }
        if let Some(RoutineClaim { needs, setup, steps, .. }) = &self.excess {
            let plan = |steps: &[NamedStep]| NamedStep::plan(steps, model).map_err(Invalid::Step);
            let lasso = Lasso { setup: plan(setup)?, steps: plan(steps)?, strategy: None };
            inquiry
                .add_excess(model, position, (Held::resolve(model, needs)?, lasso), budget)
                .map_err(at(model, &part))?;
        }
        Ok(())
    }

    pub(crate) fn plans(&self) -> impl Iterator<Item = &[NamedStep]> {
        self.excess.iter().flat_map(|routine| [&routine.setup[..], &routine.steps])
    }
}
