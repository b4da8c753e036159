//! One firing as a follower thinks of it.

use std::sync::Arc;

use multiagent_kernel::{MoveId, Quantity};

/// Amounts in some slots, which are known by their positions.
pub type Amounts = Vec<(usize, f64)>;

/// What one firing asks for, and does on average.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chore {
    /// An action for each case of the firing. There is none where another makes it, as the clock does.
    pub actions: Arc<[MoveId]>,
    /// Its numbers. With none, an action picks its own.
    pub chosen: Vec<Quantity>,
    /// The least that slots must hold.
    pub least: Amounts,
    /// The most that slots may hold.
    pub most: Amounts,
    /// What it adds to slots. It takes the time of its work from the slot of the time.
    pub adds: Amounts,
    /// The slots of which it takes some, and gives it back with its goods, as a crop does a plot.
    pub ties: Vec<usize>,
    /// The periods until its goods arrive, once the work is done.
    pub after: f64,
}

pub(super) fn amount(amounts: &[(usize, f64)], slot: usize) -> Option<f64> {
    amounts.iter().find(|(own, _)| *own == slot).map(|(_, amount)| *amount)
}

impl Chore {
    /// What it adds to a slot.
    pub fn added(&self, slot: usize) -> f64 {
        amount(&self.adds, slot).unwrap_or(0.0)
    }

    /// The least that a slot must hold.
    pub fn needed(&self, slot: usize) -> f64 {
        amount(&self.least, slot).unwrap_or(0.0)
    }

    /// The most that a slot may hold.
    pub fn allowed(&self, slot: usize) -> f64 {
        amount(&self.most, slot).unwrap_or(f64::INFINITY)
    }

    /// What it uses up.
    pub fn inputs(&self) -> impl Iterator<Item = (usize, f64)> + Clone {
        self.adds.iter().filter(|(_, added)| *added < 0.0).map(|&(slot, added)| (slot, -added))
    }

    /// What it makes.
    pub fn outputs(&self) -> impl Iterator<Item = (usize, f64)> + Clone {
        self.adds.iter().copied().filter(|(_, added)| *added > 0.0)
    }

    /// Whether the follower can make it.
    pub fn is_own(&self) -> bool {
        !self.actions.is_empty()
    }

    /// Whether it gives goods at once, for money alone.
    pub fn is_purchase(&self, money: Option<usize>) -> bool {
        self.is_own() && self.after == 0.0 && self.inputs().map(|it| Some(it.0)).eq([money])
    }

    /// The good that it turns into money at once, if it takes nothing else.
    pub fn sold(&self, money: Option<usize>) -> Option<usize> {
        let (good, _) = self.inputs().next()?;
        let is_plain = self.is_own() && self.after == 0.0 && self.inputs().count() == 1;
        (is_plain && self.added(money?) > 0.0).then_some(good)
    }
}
