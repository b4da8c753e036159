//! Steps from elsewhere, such as a learner or another solver, made into evidence.

use multiagent_claims::{Evidence, History, Solution};
use multiagent_evidence::{Findings, Flaw, Lasso, Rejection};
use multiagent_kernel::Budget;
use multiagent_model::Problem;

use crate::{Error, Limits, Model, Refusal, Slot, Step, Stop, error::Misuse};

/// What someone says of some steps.
#[derive(Clone, Debug)]
#[must_use]
pub struct Proposal {
    steps: Vec<Step>,
    says: Says,
}

#[derive(Clone, Debug)]
enum Says {
    Trace { seed: u128 },
    Plan,
    Loop { setup: usize, target: Option<Slot> },
}

impl Proposal {
    /// They can be played from the opening state, with each draw as this seed gives it.
    pub fn trace(seed: u128, steps: impl Into<Vec<Step>>) -> Self {
        Self { steps: steps.into(), says: Says::Trace { seed } }
    }

    /// They reach the model's goal.
    pub fn plan(steps: impl Into<Vec<Step>>) -> Self {
        Self { steps: steps.into(), says: Says::Plan }
    }

    /// After a set-up, a pass with no draw gains the target, or else the currency, and uses
    /// nothing up.
    pub fn cycle(setup: &[Step], pass: &[Step], target: Option<Slot>) -> Self {
        Self { steps: [setup, pass].concat(), says: Says::Loop { setup: setup.len(), target } }
    }

    /// The first step that the kernel refuses.
    fn refused(&self, model: &Model) -> Option<Untrue> {
        let mut economy = match self.says {
            Says::Trace { seed } => model.open_with_seed(seed),
            Says::Plan | Says::Loop { .. } => model.open().supposing(),
        };
        let mut answers = self.steps.chunks(1).map(|step| economy.run(step).err()).enumerate();
        let (at, refusal) = answers.find_map(|(at, refusal)| Some((at, refusal?)))?;
        let step = match self.says {
            Says::Loop { setup, .. } if at < setup => format!("step {} of the set-up", at + 1),
            Says::Loop { setup, .. } => format!("step {} of the pass", at - setup + 1),
            _ => format!("step {}", at + 1),
        };
        Some(Untrue::Refused(step, refusal))
    }
}

/// Replays a proposal, and gives evidence of it that anyone can [`verify`](crate::verify).
///
/// It is an error with the code `rejected` if the proposal is not true. The inner error is the
/// limit that kept it from being checked.
pub fn attest(
    model: &Model,
    proposal: &Proposal,
    limits: &Limits,
) -> Result<Result<String, Stop>, Error> {
    let (checked, review) = (model.checked(), model.review);
    let refused =
        |flaw: Flaw| Error::of(proposal.refused(model).unwrap_or_else(|| Untrue::of(model, &flaw)));
    let mut steps = Step::lower(&proposal.steps, model, 0).map_err(|why| {
        Error::of(proposal.refused(model).unwrap_or(Untrue::Refused("a step".into(), why)))
    })?;
    let attested = match &proposal.says {
        Says::Trace { seed } => limits.spend(|budget| {
            Ok(Evidence::of_history(
                checked,
                review,
                &History::check(checked, *seed, steps, budget)?,
            ))
        }),
        Says::Plan if checked.goal().is_empty() => return Err(Error::of(Misuse::NoGoal)),
        Says::Plan if checked.has_chance() => return Err(Error::of(Misuse::HasChance)),
        Says::Plan => limits.spend(|budget| {
            Ok(Evidence::of_solutions(checked, review, &[Solution::check(checked, steps, budget)?]))
        }),
        Says::Loop { setup, target } => {
            let (target, pass) = (model.target(target.as_ref())?, steps.split_off(*setup));
            limits.spend(|budget: &Budget| {
                let mut findings = Findings::new(checked, review, target)?;
                findings.add_loop(Lasso { setup: steps, steps: pass, strategy: None }, budget)?;
                Ok(Evidence::of_audit(&findings))
            })
        }
    };
    match attested {
        Ok(evidence) => Ok(Ok(evidence.to_json())),
        Err(Rejection::Stopped(stop)) => Ok(Err(Stop::of(stop))),
        Err(Rejection::Flawed(flaw)) => Err(refused(flaw)),
    }
}

#[derive(Debug, thiserror::Error)]
enum Untrue {
    #[error("{0} is refused: {1}")]
    Refused(String, Refusal),
    #[error("the steps are no loop: {0}")]
    NoLoop(&'static str),
    #[error("{0}")]
    Flawed(String),
}

impl Untrue {
    fn of(model: &Model, flaw: &Flaw) -> Self {
        use multiagent_evidence::Withheld::{Intended, NoGain, NotRestored};
        match flaw {
            Flaw::NoLoop(NoGain) => Self::NoLoop("a pass gains nothing"),
            Flaw::NoLoop(NotRestored) => {
                Self::NoLoop("a pass uses something up, or piles it up against a limit")
            }
            Flaw::NoLoop(Intended) => Self::NoLoop("a step is intended income"),
            Flaw::NoLoop(_) => Self::NoLoop("a step is a draw, and one pass shows only luck"),
            flaw => Self::Flawed(model.checked().explain(flaw)),
        }
    }
}

impl Problem for Untrue {
    fn code(&self) -> &'static str {
        "rejected"
    }
}
