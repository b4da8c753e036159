//! A stockpile by names.

use multiagent_evidence::{CheckedModel, Digits, Stage, Stockpile};
use multiagent_kernel::{Integer, Quantity, Step};
use multiagent_model::Model;
use serde::{Deserialize, Serialize};

use crate::{Invalid, NamedStep};

/// Stages that gain as much as one likes, when the `steps` of each are played that much more often.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StockpileClaim {
    /// The stages, with each pass played once.
    pub stages: Vec<StageClaim>,
    /// What one more of each pass gains.
    pub gain: Digits<Integer>,
}

/// A part of a stockpile.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StageClaim {
    /// What is played once.
    pub setup: Vec<NamedStep>,
    /// One pass.
    pub steps: Vec<NamedStep>,
}

impl StockpileClaim {
    pub(crate) fn of(model: &CheckedModel, stockpile: &Stockpile) -> Self {
        let mut turn = Quantity::ZERO;
        let stages = stockpile.stages.iter().map(|Stage { setup, pass }| StageClaim {
            setup: NamedStep::trace(model, &setup.receipts, &mut turn),
            steps: NamedStep::trace(model, &pass.receipts, &mut turn),
        });
        Self { stages: stages.collect(), gain: Digits(stockpile.gain.clone()) }
    }

    pub(crate) fn resolve(&self, model: &Model) -> Result<Vec<Stage<Vec<Step>>>, Invalid> {
        let plan = |steps: &[NamedStep]| NamedStep::plan(steps, model).map_err(Invalid::Step);
        let resolved = |stage: &StageClaim| {
            Ok(Stage { setup: plan(&stage.setup)?, pass: plan(&stage.steps)? })
        };
        self.stages.iter().map(resolved).collect()
    }

    pub(crate) fn plans(&self) -> impl Iterator<Item = &[NamedStep]> {
        self.stages.iter().flat_map(|stage| [&stage.setup[..], &stage.steps])
    }
}
