//! What readers know about a model's parts beyond its rules. None of it is in the model's version.

use std::collections::BTreeSet;

/// The assets that stand for any of their members, such as "any planks".
#[derive(Clone, Debug, Default)]
pub struct Sets {
    /// Every set. One that was written in place is named in brackets: `(2 duck_egg or egg)`.
    pub assets: BTreeSet<String>,
    /// Those of them that only note which member of a kept set the player may take back.
    pub loans: BTreeSet<String>,
    /// The positions of the rates that turn a member into its set, or take it back. No other rate
    /// gives a set.
    pub rates: BTreeSet<usize>,
}

/// A price under the mix of ranks, perks and sales that is best for the player.
#[derive(Clone, Debug)]
pub struct Modified {
    /// The position of its rate.
    pub rate: usize,
    /// The position of the rate with the plain price.
    pub plain: usize,
    /// The names of the modifiers, in the order in which they apply.
    pub modifiers: Vec<String>,
}
