//! What a change of the clock's slots means: the time that has passed, and the goods that were sent.

use alloc::vec::Vec;

use crate::{Clock, Quantity, SlotId, pairs};

/// Goods that are on their way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Delivery {
    /// Where to.
    pub slot: SlotId,
    /// How much.
    pub amount: Quantity,
    /// The time until they arrive.
    pub after: Quantity,
}

impl Clock {
    /// What the list of a [queue](Self::queues) holds while these are
    /// [on their way](crate::Economy::on_the_way).
    pub fn list(coming: &[[Quantity; 2]]) -> Quantity {
        pairs::pack(coming)
    }

    /// What was sent while a slot went from one balance to another and some time passed, and has yet
    /// to arrive. It is nothing unless the slot is the list of a [queue](Self::queues).
    pub fn sent(
        &self,
        list: SlotId,
        [before, after]: [&Quantity; 2],
        elapsed: &Quantity,
    ) -> Vec<Delivery> {
        let Ok(at) = self.queues.binary_search_by_key(&list, |it| it.1) else { return Vec::new() };
        let earlier = pairs::unpack(before);
        let sent = pairs::unpack(after).into_iter().map(|[after, mut amount]| {
            if let Ok(same) = earlier.binary_search_by_key(&&(&after + elapsed), |[due, _]| due) {
                amount -= &earlier[same][1];
            }
            Delivery { slot: self.queues[at].0, amount, after }
        });
        sent.filter(|it| !it.amount.is_zero()).collect()
    }
}
