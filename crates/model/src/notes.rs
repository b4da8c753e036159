//! What readers know about a model's parts beyond its rules. None of it is in the model's version.

use std::collections::BTreeSet;

/// The assets that stand for any of their members, such as "any planks".
#[derive(Clone, Debug, Default)]
pub struct Sets {
    /// Every set.
    pub assets: BTreeSet<String>,
    /// Those that were written in place, as `egg or 2 duck_egg`, and have no name of their own.
    pub inline: BTreeSet<String>,
    /// The positions of the member rates. Each gives one set, and no other rate gives any.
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
