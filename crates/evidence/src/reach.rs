//! The verifier's enumeration of states where a net will not do. Every firing is the kernel's own.

use multiagent_kernel::{Budget, Economy, Phase, Quantity, SlotId, Stop, Successors};
use rustc_hash::FxHashSet;

use crate::{Census, CheckedModel, Flaw, Rejection, open};

/// A generous guess at what a state takes, and each balance in it beyond its own bytes.
const STATE_BYTES: usize = 256;
const BALANCE_BYTES: usize = 2 * size_of::<(SlotId, Quantity)>();

/// The balances that are not the opening ones.
type State = Vec<(SlotId, Quantity)>;

/// Which states are to be counted, and what tells two apart. Nature's slots never do.
pub(crate) struct Reach<'a> {
    pub(crate) model: &'a CheckedModel,
    /// The most firings to a state.
    pub(crate) depth: Option<u64>,
    /// Whether the number of those firings is part of a state.
    pub(crate) counts_turns: bool,
    /// Any later time counts as this one.
    pub(crate) horizon: Option<&'a Quantity>,
}

impl Reach<'_> {
    /// Shows every state to `see`, and checks that there are exactly `stated` of them. Where turns
    /// count, the edges of the last ones do not.
    pub(crate) fn enumerate(
        &self,
        stated: u64,
        budget: &Budget,
        mut see: impl FnMut(&Economy),
    ) -> Result<Census, Rejection> {
        if stated > budget.states {
            return Err(Stop::States.into());
        }
        let (rules, opening) = (self.model.rules(), open(self.model, budget));
        let mut successors =
            Successors::new(rules, budget, Phase::Verifying).map_err(Flaw::from)?;
        let (mut layer, mut seen) = (vec![State::new()], FxHashSet::from_iter([State::new()]));
        let (mut census, mut bytes) = (Census { states: 1, edges: 0, deadlock: false }, 0);
        for turn in 0.. {
            let is_last = self.depth == Some(turn);
            if layer.is_empty() {
                break;
            } else if self.counts_turns {
                (seen, bytes) = (FxHashSet::default(), layer.iter().map(size).sum());
            }
            for state in std::mem::take(&mut layer) {
                let mut balances: Vec<_> =
                    rules.slots().iter().map(|slot| slot.opening.clone()).collect();
                state.into_iter().for_each(|(slot, held)| balances[slot.index()] = held);
                let (economy, edges) = (opening.imagining(&balances), census.edges);
                see(&economy);
                if is_last && self.counts_turns {
                    continue;
                }
                successors.each(&economy, census.states, |_, after| {
                    census.edges += 1;
                    let next = self.state(after);
                    if !is_last && seen.insert(next.clone()) {
                        (census.states, bytes) = (census.states + 1, bytes + size(&next));
                        layer.push(next);
                    }
                    if census.states > stated {
                        return Err(Rejection::from(Flaw::StateCount));
                    }
                    if bytes > budget.memory { Err(Stop::Memory.into()) } else { Ok(()) }
                })?;
                census.deadlock |= census.edges == edges;
            }
        }
        if census.states == stated { Ok(census) } else { Err(Flaw::StateCount.into()) }
    }

    fn state(&self, economy: &Economy) -> State {
        let rules = economy.rules();
        let (time, draws) = (rules.time().map(|it| it.time), rules.nature().map(|it| it.draws));
        let held = rules.slot_ids().filter(|&slot| Some(slot) != draws).map(|slot| {
            let (held, most) = (economy.balance(slot), self.horizon.filter(|_| Some(slot) == time));
            (slot, most.map_or(held, |most| held.min(most)))
        });
        let changed = held.filter(|(slot, held)| **held != rules.slot(*slot).opening);
        changed.map(|(slot, held)| (slot, held.clone())).collect()
    }
}

/// It is held twice.
fn size(state: &State) -> u64 {
    let balances = state.iter().map(|(_, held)| BALANCE_BYTES + 2 * size_of_val(held.as_words()));
    (STATE_BYTES + balances.sum::<usize>()) as u64
}
