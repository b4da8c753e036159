//! The states that a search on the kernel has reached, each stored once and within the budget.
//!
//! A state is kept as bytes: for each slot that is not as it opened, its id and its balance.

use std::{rc::Rc, sync::Arc};

use multiagent_kernel::{
    Budget, Economy, Exchange, Move, MoveId, NoNet, Phase, Quantity, Rules, Share, SlotId, Stop,
    Successors,
};
use rustc_hash::FxHashMap;

use crate::{StateId, engine::Firing};

/// Generous guesses at what a state and a move take beyond their own bytes, while tables grow.
const STATE_BYTES: usize = 160;
const MOVE_BYTES: usize = 768;

/// A firing out of a stored state.
pub(super) struct Edge<'a> {
    from: StateId,
    /// The firing, and then any outcome.
    pub(super) steps: &'a [Exchange],
    pub(super) before: &'a Economy,
    pub(super) after: &'a Economy,
}

pub(super) struct Space<'a> {
    pub(super) store: Store,
    successors: Successors<'a>,
    opening: Economy,
}

pub(super) struct Store {
    /// The slots that tell states apart, each with the most that it counts for.
    slots: Vec<(SlotId, Option<Quantity>)>,
    states: Vec<Rc<[u8]>>,
    /// The firing that first reached each state after the opening one.
    arrivals: Vec<Firing>,
    ids: FxHashMap<Rc<[u8]>, StateId>,
    pub(super) moves: Vec<Move>,
    move_ids: FxHashMap<Vec<Exchange>, MoveId>,
    /// The last state that was looked for.
    key: Vec<u8>,
    most_states: usize,
    /// The bytes that are left.
    pub(super) spare: usize,
}

impl<'a> Space<'a> {
    /// A space that holds the opening state. The slots that are `ignored`, which must be in order,
    /// are as they opened in every state, and so is the count of draws. No time is past the horizon.
    pub(super) fn open(
        rules: &Arc<Rules>,
        ignored: &[SlotId],
        horizon: Option<&Quantity>,
        budget: &'a Budget<'a>,
    ) -> Result<Self, NoNet> {
        let (time, draws) = (rules.time().map(|it| it.time), rules.nature().map(|it| it.draws));
        let kept =
            rules.slot_ids().filter(|it| Some(*it) != draws && ignored.binary_search(it).is_err());
        let start: Rc<[u8]> = Rc::new([]);
        let store = Store {
            slots: kept.map(|it| (it, horizon.filter(|_| Some(it) == time).cloned())).collect(),
            states: vec![start.clone()],
            arrivals: Vec::new(),
            ids: FxHashMap::from_iter([(start, StateId::START)]),
            moves: Vec::new(),
            move_ids: FxHashMap::default(),
            key: Vec::new(),
            most_states: budget.states.min(u32::MAX.into()) as usize,
            spare: usize::try_from(budget.memory).unwrap_or(usize::MAX),
        };
        let opening = Economy::open(rules.clone()).with_largest(budget.largest.clone());
        Ok(Self { store, successors: Successors::new(rules, budget, Phase::States)?, opening })
    }

    pub(super) fn len(&self) -> usize {
        self.store.states.len()
    }

    pub(super) fn economy(&self, id: StateId) -> Economy {
        let slots = self.opening.rules().slots();
        let mut balances: Vec<_> = slots.iter().map(|slot| slot.opening.clone()).collect();
        let numbers = self.store.states[id.index()].split_inclusive(|byte| *byte < 0x80);
        let mut numbers = numbers.map(|digits| {
            digits.iter().rfold(Quantity::ZERO, |high, low| (high << 7) + (low & 0x7f))
        });
        while let Some((slot, held)) = numbers.next().zip(numbers.next()) {
            balances[usize::try_from(slot).expect("it is the id of a slot")] = held;
        }
        self.opening.imagining(&balances)
    }

    /// Hands over each firing that a state accepts.
    pub(super) fn expand<E: From<Stop>>(
        &mut self,
        from: StateId,
        mut take: impl FnMut(&mut Store, Edge) -> Result<(), E>,
    ) -> Result<(), E> {
        let (before, states) = (&self.economy(from), self.len() as u64);
        self.successors.each(before, states, |steps, after| {
            take(&mut self.store, Edge { from, steps, before, after })
        })
    }

    /// The moves from the opening state to a state.
    pub(super) fn path(&self, id: StateId) -> Vec<MoveId> {
        let arrival = |id: StateId| Some(self.store.arrivals[id.index().checked_sub(1)?]);
        let back = std::iter::successors(arrival(id), |firing| arrival(firing.from));
        let mut path: Vec<_> = back.map(|firing| firing.by).collect();
        path.reverse();
        path
    }

    pub(super) fn into_moves(self) -> Vec<Move> {
        self.store.moves
    }
}

impl Store {
    /// The id of a state, if it is stored.
    pub(super) fn find(&mut self, economy: &Economy) -> Option<StateId> {
        self.key.clear();
        for (slot, most) in &self.slots {
            let held = economy.balance(*slot);
            let held = most.as_ref().map_or(held, |most| held.min(most));
            if *held != economy.rules().slot(*slot).opening {
                write(slot.index().into(), &mut self.key);
                write(held.clone(), &mut self.key);
            }
        }
        self.ids.get(&self.key[..]).copied()
    }

    /// The id of the state that an edge leads to, and whether it had to be stored.
    pub(super) fn reach(&mut self, edge: &Edge) -> Result<(StateId, bool), Stop> {
        if let Some(known) = self.find(edge.after) {
            return Ok((known, false));
        } else if self.states.len() >= self.most_states {
            return Err(Stop::States);
        }
        self.spend(STATE_BYTES + self.key.len())?;
        let by = self.move_id(edge.steps)?;
        let (id, state) = (StateId::new(self.states.len()), Rc::<[u8]>::from(&self.key[..]));
        self.arrivals.push(Firing { from: edge.from, by });
        self.states.push(state.clone());
        self.ids.insert(state, id);
        Ok((id, true))
    }

    /// The position of a firing and its outcome among the moves.
    pub(super) fn move_id(&mut self, steps: &[Exchange]) -> Result<MoveId, Stop> {
        if let Some(&known) = self.move_ids.get(steps) {
            return Ok(known);
        }
        let Exchange { rate, accounts, chosen, .. } = steps[0].clone();
        let words = chosen.iter().map(|number| number.as_words().len());
        self.spend(MOVE_BYTES + 2 * size_of::<u64>() * words.sum::<usize>())?;
        // Only the outcome of its share is known here.
        let share = steps.get(1).and_then(|step| step.outcome).map(|outcome| {
            let [weight, total] = [Quantity::ONE; 2];
            Box::new(Share { draw: 0, outcome, is_first: true, weight, total })
        });
        let id = MoveId::new(self.moves.len());
        self.moves.push(Move { rate, accounts, terms: Vec::new(), share, chosen });
        self.move_ids.insert(steps.to_vec(), id);
        Ok(id)
    }

    /// Lets later states equal those stored so far.
    pub(super) fn forget(&mut self) {
        self.ids = FxHashMap::default();
    }

    pub(super) fn spend(&mut self, bytes: usize) -> Result<(), Stop> {
        self.spare = self.spare.checked_sub(bytes).ok_or(Stop::Memory)?;
        Ok(())
    }
}

/// Seven bits to a byte, lowest first, with the top bit set on all but the last.
fn write(mut number: Quantity, bytes: &mut Vec<u8>) {
    while number > Quantity::from(0x7fu8) {
        bytes.push((&number & 0x7fu8) | 0x80);
        number >>= 7;
    }
    bytes.push(&number & 0x7fu8);
}
