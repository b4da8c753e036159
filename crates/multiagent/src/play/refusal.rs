//! Why an exchange changed nothing.

use multiagent_kernel as kernel;
use serde::Serialize;

use super::duration;
use crate::{Amount, Comparison, Model};

/// Why an exchange or a plan changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Refusal {
    /// It is well formed, and this is everything that stands in its way.
    #[error("{}", obstacles.iter().map(Obstacle::to_string).collect::<Vec<_>>().join("; "))]
    #[non_exhaustive]
    Blocked { obstacles: Vec<Obstacle> },
    /// It asks for fewer than one unit or pass, or for a repeat of no step.
    #[error("it asks for nothing")]
    Empty,
    /// The model has no such rate.
    #[error("no rate `{}` is declared", rate.escape_debug())]
    #[non_exhaustive]
    UnknownRate { rate: String },
    /// The rate has no such role.
    #[error("the rate has no role `{}`", role.escape_debug())]
    #[non_exhaustive]
    UnknownRole { role: String },
    /// It leaves out a role of the rate.
    #[error("no account is given for role `{role}`")]
    #[non_exhaustive]
    UnboundRole { role: String },
    /// It gives a role an account from outside the role's set.
    #[error("`{}` may not play role `{role}`", account.escape_debug())]
    #[non_exhaustive]
    NotInRole { role: String, account: String },
    /// It makes one account two parties.
    #[error("`{account}` would have two roles")]
    #[non_exhaustive]
    TwoRoles { account: String },
    /// It has too many levels of repeats.
    #[error("its repeats are nested more than {} deep", kernel::limits::REPEAT_NESTING)]
    TooDeep,
    /// It is another player's to make, or the house's.
    #[error("it is not for `{player}` to make")]
    #[non_exhaustive]
    NotTheirs { player: String },
    /// A draw is pending, and its [outcome](crate::Economy::pending_outcome) must come first.
    #[error("a draw is pending, and its outcome must come first")]
    DrawPending,
    /// It is an outcome, but not the one that the seed gives to a pending draw.
    #[error("it is not the outcome that was drawn")]
    NotDrawn,
    /// It stands for several draws, and each needs an exchange for its outcome.
    #[error("it stands for more than one draw, and each needs its own outcome")]
    SeveralDraws,
    /// It is a draw or an outcome, and so cannot be part of a [`Composite`](crate::Composite).
    #[error("it is a draw, so it has no one effect")]
    Uncertain,
    /// It has a formula or waits on the clock, so only a state tells what it does.
    #[error("what it does depends on the state, so it has no one effect")]
    Varies,
    /// The rate has no such number to choose.
    #[error("the rate has no number `{}` to choose", name.escape_debug())]
    #[non_exhaustive]
    UnknownChoice { name: String },
    /// It leaves out a number that the rate lets it choose, or gives something else for it.
    #[error("no whole number of 0 or more is chosen for `{name}`")]
    #[non_exhaustive]
    Unchosen { name: String },
    /// A number that it chooses is outside its range.
    #[error("`{rate}` lets `{name}` be from {least} to {most} now")]
    #[non_exhaustive]
    OutOfRange { rate: String, name: String, least: Box<Amount>, most: Box<Amount> },
    /// A condition of the rate that is a formula does not hold.
    #[error("a condition of `{rate}` does not hold")]
    #[non_exhaustive]
    Unmet { rate: String },
    /// A formula divides by zero, gives a negative amount, or has no value for some other cause.
    #[error("`{rate}` cannot be worked out now, because {cause}")]
    #[non_exhaustive]
    Undefined { rate: String, cause: String },
    /// Only the clock fires the rate.
    #[error("only the clock fires `{rate}`")]
    #[non_exhaustive]
    Scheduled { rate: String },
    /// It waits, and nothing will ever be due.
    #[error("there is nothing to wait for")]
    NothingDue,
    /// It has too many firings with formulas or time. This is no rule of the model.
    #[error(
        "it has more than {} firings that must be played one at a time",
        kernel::limits::STEPWISE
    )]
    TooLong,
}

impl Refusal {
    /// Every shortfall, failed guard and broken cap. It is empty for an ill-formed exchange.
    pub fn obstacles(&self) -> &[Obstacle] {
        match self {
            Self::Blocked { obstacles } => obstacles,
            _ => &[],
        }
    }

    pub(crate) fn of(model: &Model, refusal: kernel::Refusal) -> Self {
        match refusal {
            kernel::Refusal::Blocked(all) => Self::Blocked {
                obstacles: all.into_iter().map(|it| Obstacle::of(model, it)).collect(),
            },
            kernel::Refusal::Empty => Self::Empty,
            kernel::Refusal::TooDeep => Self::TooDeep,
            kernel::Refusal::DrawPending => Self::DrawPending,
            kernel::Refusal::NotDrawn => Self::NotDrawn,
            kernel::Refusal::SeveralDraws => Self::SeveralDraws,
            kernel::Refusal::Uncertain => Self::Uncertain,
            kernel::Refusal::TwoRoles(account) => {
                Self::TwoRoles { account: model.checked().account_name(account).to_owned() }
            }
            kernel::Refusal::Varies => Self::Varies,
            kernel::Refusal::OutOfRange { rate, position, least, most } => Self::OutOfRange {
                rate: model.rate_name(rate),
                name: model.checked().rate(rate).choose[position].name.clone(),
                least: Box::new(Amount(least)),
                most: Box::new(Amount(most)),
            },
            kernel::Refusal::Unmet(rate) => Self::Unmet { rate: model.rate_name(rate) },
            kernel::Refusal::Undefined(rate, cause) => {
                Self::Undefined { rate: model.rate_name(rate), cause: cause.to_string() }
            }
            kernel::Refusal::Scheduled(rate) => Self::Scheduled { rate: model.rate_name(rate) },
            kernel::Refusal::NothingDue => Self::NothingDue,
            kernel::Refusal::TooLong => Self::TooLong,
            kernel::Refusal::UnknownRate
            | kernel::Refusal::ChoiceCount { .. }
            | kernel::Refusal::RoleCount { .. }
            | kernel::Refusal::NotInRole { .. } => unreachable!("every name was looked up first"),
        }
    }
}

/// One reason that the balances do not allow an exchange. Amounts are in minor units.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Obstacle {
    /// A slot holds too little, by `missing`.
    #[error("{account} needs {needed} {asset}, and holds {held}")]
    #[non_exhaustive]
    Shortfall { account: String, asset: String, needed: Amount, held: Amount, missing: Amount },
    /// A guard fails, before the first firing or before the last.
    #[error("{account} must hold {comparison} {value} {asset}, and would hold {found}")]
    #[non_exhaustive]
    Guard { account: String, asset: String, comparison: Comparison, value: Amount, found: Amount },
    /// A slot would pass its cap, with the goods that are on their way to it.
    #[error("{account} may hold {cap} {asset}, and would hold {reached}")]
    #[non_exhaustive]
    Cap { account: String, asset: String, cap: Amount, reached: Amount },
    /// Too few turns are left.
    #[error("it takes {needed} turns, with {left} left")]
    #[non_exhaustive]
    Turns { needed: Amount, left: Amount },
    /// Whoever fires the rate is still at work, for `left` milliseconds. The house has no name.
    #[error("{} is busy for another {}", worker.as_deref().unwrap_or("the house"), duration(left))]
    #[non_exhaustive]
    Busy { worker: Option<String>, left: Amount },
    /// Play has ended, now that `time` milliseconds have passed.
    #[error("play is over after {}", duration(time))]
    #[non_exhaustive]
    Over { time: Amount },
    /// An invariant would change, and the rate does not mint or burn it.
    #[error("{invariant} would change by {change}")]
    #[non_exhaustive]
    Invariant { invariant: String, change: Amount },
    /// A balance would outgrow [`Limits::DEFAULT_DIGITS`](crate::Limits::DEFAULT_DIGITS). This is
    /// no rule of the model.
    #[error("the {asset} of {account} would have too many digits")]
    #[non_exhaustive]
    Overflow { account: String, asset: String },
    /// Too many deliveries are on their way to one slot. This is no rule of the model.
    #[error("too many deliveries of {asset} are on their way to {account}")]
    #[non_exhaustive]
    Backlog { account: String, asset: String },
}

impl Obstacle {
    fn of(model: &Model, obstacle: kernel::Obstacle) -> Self {
        match obstacle {
            kernel::Obstacle::Shortfall { slot, needed, held } => {
                let (needed, held) = (Amount::of(needed), Amount::of(held));
                if model.is_clock(slot) {
                    return Self::Turns { needed, left: held };
                }
                let (account, asset) = model.names_of(slot);
                Self::Shortfall { account, asset, missing: needed.clone() - &held, needed, held }
            }
            kernel::Obstacle::Guard { slot, found, .. } if model.time_slot() == Some(slot) => {
                Self::Over { time: Amount::of(found) }
            }
            kernel::Obstacle::Guard { slot, guard, found } => {
                if let Some(worker) = model.worker_of(slot) {
                    let worker = worker.map(|it| model.checked().account_name(it).to_owned());
                    return Self::Busy { worker, left: Amount::of(found) };
                }
                let (account, asset) = model.names_of(slot);
                let (comparison, value) =
                    (Comparison::of(guard.comparison), Amount::of(guard.value));
                Self::Guard { account, asset, comparison, value, found: Amount::of(found) }
            }
            kernel::Obstacle::Cap { slot, cap, reached } => {
                let (account, asset) = model.names_of(slot);
                Self::Cap { account, asset, cap: Amount::of(cap), reached: Amount::of(reached) }
            }
            kernel::Obstacle::Invariant { invariant, change } => {
                let declared = &model.checked().document().invariants[invariant.index()];
                Self::Invariant { invariant: declared.name.clone(), change: Amount(change) }
            }
            kernel::Obstacle::Overflow { slot } => {
                let awaiting = model.awaiting(slot);
                let (account, asset) = model.names_of(awaiting.unwrap_or(slot));
                if awaiting.is_some() {
                    Self::Backlog { account, asset }
                } else {
                    Self::Overflow { account, asset }
                }
            }
        }
    }
}

/// Why receipts are not a history of an economy. An `index` counts receipts from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum ReplayError {
    /// The exchange of a receipt is refused.
    #[error("receipt {index} is refused: {refusal}")]
    #[non_exhaustive]
    Refused { index: usize, refusal: Refusal },
    /// The exchange of a receipt has another effect than the receipt says.
    #[error("receipt {index} does not state the effect of its exchange")]
    #[non_exhaustive]
    Differs { index: usize },
}
