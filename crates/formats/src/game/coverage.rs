//! How much of a game's files reached the model.

use serde::Serialize;

/// How much of a game's files reached the model. A price is a key of `worth.yml`, or an entry of a
/// shop.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Coverage {
    /// The prices that are traded.
    pub prices: usize,
    /// Those that matched an item of another file.
    pub matched: usize,
    /// Those that the player can buy at.
    pub buyable: usize,
    /// The further prices that the files switch off.
    pub disabled: usize,
    /// The recipes.
    pub recipes: usize,
    /// What did not match, as aliases name it, in order.
    pub unmatched: Vec<String>,
}
