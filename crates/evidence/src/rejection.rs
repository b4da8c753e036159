//! Why a witness is not accepted.

use multiagent_kernel::{NoNet, RateId, Refusal, SlotId, Stop};

use crate::Withheld;

/// A witness is wrong, or a limit kept it from being checked. The two must never be confused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    /// It is wrong.
    #[error(transparent)]
    Flawed(#[from] Flaw),
    /// Nothing is known about it.
    #[error(transparent)]
    Stopped(#[from] Stop),
}

impl From<Refusal> for Rejection {
    fn from(refusal: Refusal) -> Self {
        refusal.stop().map_or_else(|| Flaw::Refused(refusal).into(), Self::Stopped)
    }
}

/// What is wrong with a witness.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Flaw {
    #[error("a step is refused, because {0}")]
    Refused(Refusal),
    #[error("the steps are no loop")]
    NoLoop(Withheld),
    #[error("the strategy cannot be kept up")]
    Strategy,
    #[error("a pass of the stockpile is intended income or a draw")]
    IncomeOrLuck(RateId),
    #[error("with more passes, a slot runs out or passes a most")]
    DoesNotScale(SlotId),
    #[error("more passes gain no more")]
    NoGain,
    #[error("a gauge's weights, stride and width must be positive")]
    Gauge,
    #[error("a joint follows a rate that makes several draws")]
    SeveralDraws,
    #[error("the value of a state is negative")]
    NegativeValue,
    #[error("a slot opens outside its stated range")]
    OpensOutside(SlotId),
    #[error("a rate can take a slot out of its stated range")]
    LeavesRange(RateId, SlotId),
    #[error("a rate raises a weighting")]
    RaisesWeighting(RateId),
    #[error("the proof needs a ceiling on a slot that has none")]
    NoCeiling(SlotId),
    #[error("the target's price must be positive, and the same at every level")]
    TargetPrice,
    #[error("a rate adds value")]
    AddsValue(RateId),
    #[error("the stated count of states is wrong")]
    StateCount,
    #[error("the stated count of edges, or what is stated of a deadlock, is wrong")]
    Census,
    #[error("a state that it covers breaks the condition")]
    BreaksCondition,
    #[error("a rate is set aside that no listed loop uses")]
    NotInLoop(RateId),
    #[error("the proof does not rule out loops")]
    LoopsLeft,
    #[error("the control slots have too many states, or other phases than it has prices for")]
    Phases,
    #[error("it adds to the start what cannot be found")]
    NotFound(SlotId),
    #[error("a limit does not last for a second pass")]
    OnlyOnce(SlotId),
    #[error("a replay passes the bound that is proved")]
    Contradiction,
    #[error("the steps and the outcome do not fit the objective")]
    Objective,
    #[error("the steps do not reach the goal")]
    GoalMissed,
    #[error("the proof follows the balance of a slot of which only totals are known")]
    Loose,
    #[error("it takes for granted that no more of an asset is ever found")]
    Found,
    #[error(
        "the barrier has a weight that is not positive, or the model has draws or late goods that it cannot follow"
    )]
    Barrier,
    #[error("more can be on its way at once than is stated")]
    Pace,
    #[error("the steps cannot be played for ever, or earn no more than is allowed")]
    NoRoutine,
    #[error("the target is no asset of an account")]
    Target,
    #[error(transparent)]
    NoNet(#[from] NoNet),
}
