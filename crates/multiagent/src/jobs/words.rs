//! The words that reports answer with.

use multiagent_evidence as evidence;
use serde::Serialize;

/// What a report comes to, for a program that must pass or fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Conclusion {
    /// All is well, and that is proved.
    Clear,
    /// Something is wrong, even if only provisionally.
    Finding,
    /// Neither was shown, or the all-clear is only provisional.
    Undecided,
}

/// How far a finding can be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Status {
    /// The model is reviewed, and has no open assumption.
    Definitive,
    /// The analysis is the same, but carries no certificate.
    Provisional,
}

impl Status {
    pub(crate) fn of(status: evidence::Status) -> Self {
        match status {
            evidence::Status::Definitive => Self::Definitive,
            evidence::Status::Provisional => Self::Provisional,
        }
    }
}

/// The answer of an audit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// A loop repeats forever, or pays on average and has nothing to stop it.
    Unbounded,
    /// The target never passes a bound.
    Bounded,
    /// Only intended rates and luck add value.
    Fair,
    /// None of these was shown. This is no all-clear.
    Unknown,
}

impl Verdict {
    pub(super) fn of(verdict: evidence::Verdict) -> Self {
        match verdict {
            evidence::Verdict::Unbounded => Self::Unbounded,
            evidence::Verdict::Bounded => Self::Bounded,
            evidence::Verdict::Fair => Self::Fair,
            evidence::Verdict::Unknown => Self::Unknown,
        }
    }
}

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    /// It reached the gain that it looked for.
    Found,
    /// It covered every state within its depth.
    Exhausted,
    /// A limit stopped it.
    Stopped,
}

impl Outcome {
    pub(super) fn of(ending: evidence::Ending) -> Self {
        match ending {
            evidence::Ending::Found => Self::Found,
            evidence::Ending::Exhausted(_) => Self::Exhausted,
            evidence::Ending::Stopped => Self::Stopped,
        }
    }
}

/// In what sense a loop pays, or a verdict of fair holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Basis {
    /// Whatever is drawn.
    Certain,
    /// With each draw counted as its exact average.
    Expected,
}

impl Basis {
    pub(super) fn of(on_average: bool) -> Self {
        if on_average { Self::Expected } else { Self::Certain }
    }
}

/// The kind of proof that evidence holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Certificate {
    /// A loop repeats forever: the target rises, and everything else is restored.
    Cycle,
    /// The same, with leftovers that can never be in the way.
    Surplus,
    /// Each slot has a value, and only intended rates raise the total.
    Prices,
    /// Every state was counted, or an outline that covers them all.
    Exhaustion,
    /// Goods can be gathered for as long as one likes, and then turned into the target.
    Stockpile,
}

impl Certificate {
    pub(super) fn of(certificate: evidence::Certificate) -> Self {
        match certificate {
            evidence::Certificate::Cycle => Self::Cycle,
            evidence::Certificate::Surplus => Self::Surplus,
        }
    }

    pub(super) fn of_proof(proof: &evidence::Proof) -> Self {
        match proof {
            evidence::Proof::Prices(..)
            | evidence::Proof::Joint(..)
            | evidence::Proof::Barrier(_) => Self::Prices,
            evidence::Proof::Exhaustion { .. } | evidence::Proof::Outline { .. } => {
                Self::Exhaustion
            }
        }
    }
}

/// Why steps are not certified to repeat forever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Withheld {
    /// Nobody has reviewed this version of the model.
    Unreviewed,
    /// The model has an open assumption.
    OpenAssumptions,
    /// Turns are capped.
    TurnsCapped,
    /// The target has a cap.
    TargetCapped,
    /// A step reads the target with `<=` or `==`.
    TargetGuarded,
    /// Each pass uses up some of a limit, such as time, stock or someone's money.
    Limited,
    /// The target does not rise.
    NoGain,
    /// Something else is used up, or piles up against a limit.
    NotRestored,
    /// A step is intended income.
    Intended,
    /// A step is a draw.
    Draw,
}

impl Withheld {
    pub(super) fn of(reason: &evidence::Withheld) -> Self {
        match reason {
            evidence::Withheld::Unreviewed => Self::Unreviewed,
            evidence::Withheld::OpenAssumptions => Self::OpenAssumptions,
            evidence::Withheld::TurnsCapped => Self::TurnsCapped,
            evidence::Withheld::TargetCapped => Self::TargetCapped,
            evidence::Withheld::TargetGuarded => Self::TargetGuarded,
            evidence::Withheld::Limited => Self::Limited,
            evidence::Withheld::NoGain => Self::NoGain,
            evidence::Withheld::NotRestored => Self::NotRestored,
            evidence::Withheld::Intended => Self::Intended,
            evidence::Withheld::Draw => Self::Draw,
        }
    }
}
