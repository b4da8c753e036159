//! The result of an exploration by names: written out, and worked out again.

use std::convert::Infallible;

use multiagent_kernel::{Budget, Quantity};
use serde::{Deserialize, Serialize};

use super::{Invalid, NamedStep, VerifyError, slot_named};
use crate::{ExploreFindings, Extent, Formula, Model, Question, Review};

/// The result of an exploration.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExploreClaim {
    /// What had to hold in every state.
    #[serde(deserialize_with = "Option::deserialize")]
    pub always: Option<Formula<String>>,
    /// The most single firings.
    #[serde(deserialize_with = "Option::deserialize")]
    pub depth: Option<u64>,
    /// How it ended.
    pub outcome: Extent,
    pub(super) steps: Vec<NamedStep>,
}

impl ExploreClaim {
    pub(super) fn of(findings: &ExploreFindings) -> Self {
        let (model, Question { always, depth }) = (findings.model, &findings.question);
        let named = |it: &Formula| it.rename(&|&slot| Ok::<_, Infallible>(model.slot_name(slot)));
        let Ok(always) = always.as_ref().map(named).transpose();
        let steps = NamedStep::trace(model, &findings.outcomes, &mut Quantity::default());
        Self { always, depth: *depth, outcome: findings.extent, steps }
    }

    pub(super) fn redo(
        &self,
        model: &Model,
        review: Review,
        budget: &Budget,
    ) -> Result<Self, VerifyError> {
        let always = self.always.as_ref().map(|it| it.rename(&|name| slot_named(model, name)));
        let question = Question { always: always.transpose()?, depth: self.depth };
        let steps = NamedStep::plan(&self.steps, model).map_err(Invalid::Step)?;
        ExploreFindings::new(model, review, question, self.outcome, &steps, budget)
            .and_then(|findings| findings.recount(budget).map(|()| Self::of(&findings)))
            .map_err(|rejection| VerifyError::of(model, "the exploration".to_owned(), rejection))
    }
}
