//! Strategies by names.

use multiagent_evidence::{CheckedModel, Digits, Strategy};
use multiagent_kernel::{Integer, Step};
use multiagent_model::Model;
use serde::{Deserialize, Serialize};

use crate::{Invalid, NamedStep, StepError, slot_named};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NamedStrategy {
    followed: Vec<String>,
    choices: Vec<Choice>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Choice {
    at: Vec<Digits<Integer>>,
    step: NamedStep,
}

impl NamedStrategy {
    pub(crate) fn of(model: &CheckedModel, Strategy { followed, choices }: &Strategy) -> Self {
        let choices = choices.iter().map(|(state, exchange)| Choice {
            at: state.iter().cloned().map(Digits).collect(),
            step: NamedStep::of(model, &Step::Exchange(exchange.clone())),
        });
        let followed = followed.iter().map(|&slot| model.slot_name(slot));
        Self { followed: followed.collect(), choices: choices.collect() }
    }

    pub(crate) fn resolve(&self, model: &Model) -> Result<Strategy, Invalid> {
        let choices = self.choices.iter().map(|Choice { at, step }| match step.resolve(model)? {
            Step::Exchange(exchange) => Ok((at.iter().map(|it| it.0.clone()).collect(), exchange)),
            Step::Repeat { .. } => Err(StepError::Shape),
        });
        let followed = self.followed.iter().map(|name| slot_named(model, name));
        Ok(Strategy {
            followed: followed.collect::<Result<_, _>>()?,
            choices: choices.collect::<Result<_, _>>().map_err(Invalid::Step)?,
        })
    }
}
