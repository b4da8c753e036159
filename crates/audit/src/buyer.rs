//! An imagined buyer, who pays a coin for goods. They can grow exactly where selling them pays, so
//! the usual search for prices or a mix says whether they can.

use multiagent_kernel::{Integer, Move, Net, RateId, SlotId, Term};

/// A net of some moves over the slots of another, and over one more: the coin.
pub(crate) fn with_coin(real: &Net, moves: Vec<Move>) -> (Net, SlotId) {
    let opening = real.opening.iter().cloned().chain([Integer::ZERO]).collect();
    let caps = real.caps.iter().cloned().chain([None]).collect();
    (
        Net { opening, caps, moves, clock: real.clock, loose: Vec::new() },
        SlotId::new(real.opening.len()),
    )
}

/// The sale of one of each of some goods, which come in order. It borrows a rate only for a name to
/// break ties with: a model in which anything grows has one.
pub(crate) fn sale(goods: impl IntoIterator<Item = SlotId>, coin: SlotId) -> Move {
    let term = |slot, least: u8, delta: i8| Term {
        slot,
        least: least.into(),
        most: None,
        delta: delta.into(),
    };
    let terms = goods.into_iter().map(|slot| term(slot, 1, -1)).chain([term(coin, 0, 1)]);
    Move {
        rate: RateId::new(0),
        accounts: Vec::new(),
        terms: terms.collect(),
        share: None,
        chosen: Vec::new(),
    }
}
