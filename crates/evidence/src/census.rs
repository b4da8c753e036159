//! The count of states behind an exploration, taken again.

use std::collections::BTreeSet;

use multiagent_kernel::{Budget, Integer, Move};
use serde::{Deserialize, Serialize};

use crate::{CheckedModel, Flaw, Rejection, exhaustion::Graph};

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
    pub fn recount(
        self,
        model: &CheckedModel,
        depth: Option<u64>,
        keeps: impl Fn(&[Integer]) -> bool,
        budget: &Budget,
    ) -> Result<(), Rejection> {
        let net = model.net().map_err(Flaw::from)?;
        let (mut counted, mut kept) = (Self { edges: 0, deadlock: false, ..self }, true);
        let graph = Graph::new(net, &net.move_ids().collect::<Vec<_>>(), &BTreeSet::new());
        graph.without_turns().enumerate(depth, self.states, budget, |balances| {
            let fires = |it: &&Move| it.terms.iter().all(|t| t.admits(&balances[t.slot.index()]));
            let enabled = net.moves.iter().filter(fires).count() as u64;
            counted.edges += enabled;
            counted.deadlock |= enabled == 0;
            kept &= keeps(balances);
        })?;
        match (kept, counted == self) {
            (true, true) => Ok(()),
            (true, false) => Err(Flaw::Census.into()),
            (false, _) => Err(Flaw::BreaksCondition.into()),
        }
    }
}
