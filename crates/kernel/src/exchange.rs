//! A proposal, and the two answers that it can get.

use alloc::vec::Vec;

use crate::{AccountId, Guard, Integer, InvariantId, Quantity, RateId, SlotId, Undefined};

/// A proposal to fire a rate some number of times in a row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Exchange {
    /// The rate.
    pub rate: RateId,
    /// The accounts of the roles that are not fixed, in the order of the roles.
    pub accounts: Vec<AccountId>,
    /// How many firings.
    pub units: Quantity,
    /// With this, it is no firing but Nature's answer to one: the position of the outcome.
    pub outcome: Option<usize>,
    /// The numbers that the rate lets it choose, in order. An outcome has none.
    pub chosen: Vec<Quantity>,
}

impl Exchange {
    /// One firing of a rate that has no role to bind and no number to choose.
    pub fn once(rate: RateId) -> Self {
        Self { rate, accounts: Vec::new(), units: Quantity::ONE, outcome: None, chosen: Vec::new() }
    }
}

/// The whole effect of an exchange.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Receipt {
    /// What was proposed.
    pub exchange: Exchange,
    /// One entry for each slot that was read or changed, in slot order.
    pub changes: Vec<Change>,
    /// How much of each invariant was minted, or burned where it is negative.
    pub minted: Vec<(InvariantId, Integer)>,
    /// The firings that the clock made as time passed, in order. The changes above include theirs.
    pub due: Vec<Receipt>,
}

/// What an exchange did to one slot, over all of its units.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// The slot.
    pub slot: SlotId,
    /// What left it.
    pub consumed: Quantity,
    /// What entered it.
    pub produced: Quantity,
    /// What it had to hold on top of what left it.
    pub kept: Quantity,
    /// Its balance before.
    pub before: Quantity,
    /// Its balance after.
    pub after: Quantity,
}

/// Why an exchange or a plan changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// It asks for zero units, or for a repeat of zero times or of no step.
    #[error("it asks for nothing")]
    Empty,
    /// The rate book has no such rate.
    #[error("there is no such rate")]
    UnknownRate,
    /// It does not give exactly one account for each role that is not fixed.
    #[error("it binds {given} roles, and the rate has {expected}")]
    RoleCount {
        /// How many roles need an account.
        expected: usize,
        /// How many accounts were given.
        given: usize,
    },
    /// It gives a role an account from outside the role's set.
    #[error("an account may not play its role")]
    NotInRole {
        /// The position among the roles that are not fixed.
        role: usize,
        /// The account.
        account: AccountId,
    },
    /// It gives one account two roles.
    #[error("one account has two roles")]
    TwoRoles(AccountId),
    /// Its repeats are nested past [`crate::limits::REPEAT_NESTING`].
    #[error("its repeats are nested too deeply")]
    TooDeep,
    /// A draw is pending, and this is no outcome.
    #[error("a draw is pending")]
    DrawPending,
    /// It is an outcome, but not the one that the seed gives to a pending draw.
    #[error("it is not the outcome that was drawn")]
    NotDrawn,
    /// It would make several draws at once, and each needs an exchange for its outcome.
    #[error("it stands for more than one draw")]
    SeveralDraws,
    /// It is a draw or an outcome, and so cannot be part of a [`Composite`](crate::Composite).
    #[error("it is a draw, so it has no one effect")]
    Uncertain,
    /// It has formulas or waits on the clock, and so cannot be part of a composite either.
    #[error("what it does depends on the state")]
    Varies,
    /// It does not give exactly the numbers that the rate lets it choose.
    #[error("it chooses {given} numbers, and the rate has {expected}")]
    ChoiceCount {
        /// How many there are to choose.
        expected: usize,
        /// How many were given.
        given: usize,
    },
    /// A number that it chooses is outside its range.
    #[error("a chosen number is not from {least} to {most}")]
    OutOfRange {
        /// The rate.
        rate: RateId,
        /// The position of the number.
        position: usize,
        /// The least that may be chosen now.
        least: Integer,
        /// The most.
        most: Integer,
    },
    /// A condition of the rate that is a formula does not hold.
    #[error("a condition of its rate does not hold")]
    Unmet(RateId),
    /// A formula of the rate has no value that it could fire with.
    #[error("a formula of its rate has no value: {1}")]
    Undefined(RateId, Undefined),
    /// Only the clock fires the rate.
    #[error("only the clock fires its rate")]
    Scheduled(RateId),
    /// It waits, and nothing will ever be due.
    #[error("there is nothing to wait for")]
    NothingDue,
    /// It is past [`crate::limits::STEPWISE`]. This is no rule of the model.
    #[error("it has too many firings that must be played one at a time")]
    TooLong,
    /// It is well formed, and this is everything that stands in its way.
    #[error("the balances do not allow it")]
    Blocked(Vec<Obstacle>),
}

/// One reason that the balances do not allow an exchange.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// A slot holds too little. On the clock, this means that too few turns are left.
    Shortfall {
        /// The slot.
        slot: SlotId,
        /// What it must hold.
        needed: Quantity,
        /// What it holds.
        held: Quantity,
    },
    /// A guard fails, before the first firing or before the last that finds a balance to test.
    Guard {
        /// The slot that it reads.
        slot: SlotId,
        /// The guard.
        guard: Guard,
        /// The balance that it fails on.
        found: Quantity,
    },
    /// A slot would pass its cap.
    Cap {
        /// The slot.
        slot: SlotId,
        /// Its cap.
        cap: Quantity,
        /// What it would hold.
        reached: Quantity,
    },
    /// An invariant would change, and the rate does not mint or burn it.
    Invariant {
        /// The invariant.
        invariant: InvariantId,
        /// By how much its sum would change.
        change: Integer,
    },
    /// A balance would outgrow the operational limit on digits. This is no rule of the model.
    Overflow {
        /// The slot.
        slot: SlotId,
    },
}
