//! The count of states behind an exploration, taken again.

use std::collections::BTreeSet;

use multiagent_kernel::{Budget, Integer, Move, Net, Quantity, SlotId};
use serde::{Deserialize, Serialize};

use crate::{CheckedModel, Flaw, Rejection, exhaustion::Graph, reach::Reach};

/// The states that were covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Census {
    /// How many they are.
    pub states: u64,
    /// The moves that they enable, in all.
    pub edges: u64,
    /// Whether one of them enables none.
    pub deadlock: bool,
}

impl Census {
    /// Checks that it is the census of the states within a depth, and that each keeps a condition.
    /// Every time from the horizon on counts as one, so nothing may tell those apart.
    pub fn recount(
        self,
        model: &CheckedModel,
        depth: Option<u64>,
        horizon: &Quantity,
        keeps: impl Fn(&dyn Fn(SlotId) -> Quantity) -> bool,
        budget: &Budget,
    ) -> Result<(), Rejection> {
        let mut kept = true;
        let counted = if let Some(net) = model.net().ok().filter(|_| horizon.is_zero()) {
            let time = model.rules().time().map(|clock| clock.time);
            self.of_net(net, &time.into_iter().collect(), depth, budget, |balances| {
                kept &= keeps(&|slot| balances[slot.index()].clone().into_parts().1);
            })?
        } else {
            let reach = Reach { model, depth, counts_turns: false, horizon: Some(horizon) };
            reach.enumerate(self.states, budget, |economy| {
                kept &= keeps(&|slot| economy.balance(slot).clone());
            })?
        };
        match (kept, counted == self) {
            (true, true) => Ok(()),
            (true, false) => Err(Flaw::Census.into()),
            (false, _) => Err(Flaw::BreaksCondition.into()),
        }
    }

    fn of_net(
        self,
        net: &Net,
        ignored: &BTreeSet<SlotId>,
        depth: Option<u64>,
        budget: &Budget,
        mut see: impl FnMut(&[Integer]),
    ) -> Result<Self, Rejection> {
        let mut counted = Self { edges: 0, deadlock: false, ..self };
        let graph = Graph::new(net, &net.move_ids().collect::<Vec<_>>(), ignored);
        graph.without_turns().enumerate(depth, self.states, budget, |balances| {
            let fires = |it: &&Move| it.terms.iter().all(|t| t.admits(&balances[t.slot.index()]));
            let enabled = net.moves.iter().filter(fires).count() as u64;
            counted.edges += enabled;
            counted.deadlock |= enabled == 0;
            see(balances);
        })?;
        Ok(counted)
    }
}
