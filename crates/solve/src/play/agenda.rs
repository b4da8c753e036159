//! The goods that are on their way, in a state of machine words.
//!
//! The kernel packs what is on its way to a slot into one long number, and counts each entry down.
//! Here the slot of that list holds only its total. The deliveries follow the last slot of the
//! state, each with the date when it is due and the soonest last, so time passes without touching them.

use multiagent_kernel::{Clock, Economy, Integer, Quantity, Rules, limits};

use super::number::{Halt, Number};

/// The date when it is due, the position of its queue, and the amount.
type Delivery = [i64; 3];

/// So many deliveries fit the kernel's list, however large their numbers are.
const FEW: usize = limits::FORMULA_BITS / 8 / 20;

/// Goods on their way to one slot.
#[derive(Clone, Copy)]
struct Queue {
    slot: usize,
    list: usize,
}

pub(super) struct Agenda {
    slots: usize,
    time: usize,
    queues: Box<[Queue]>,
}

impl Agenda {
    pub(super) fn new(rules: &Rules) -> Self {
        let queues = rules.time().into_iter().flat_map(|clock| &clock.queues).copied();
        Self {
            slots: rules.slots().len(),
            time: rules.time().map_or(0, |clock| clock.time.index()),
            queues: queues
                .map(|(slot, list)| Queue { slot: slot.index(), list: list.index() })
                .collect(),
        }
    }

    /// Whether a state can differ from the kernel's.
    pub(super) fn has_queues(&self) -> bool {
        !self.queues.is_empty()
    }

    fn deliveries<'a>(&self, state: &'a [i64]) -> &'a [Delivery] {
        state[self.slots..].as_chunks().0
    }

    /// The date of the next delivery.
    #[inline]
    pub(super) fn next(&self, state: &[i64]) -> Option<i64> {
        self.deliveries(state).last().map(|&[due, ..]| due)
    }

    /// Each delivery, the soonest first: the slot of its list, the time until it is due, and the amount.
    pub(super) fn listed(&self, state: &[i64]) -> impl Iterator<Item = (usize, [i64; 2])> {
        self.deliveries(state).iter().rev().map(|&[due, queue, amount]| {
            (self.queues[queue as usize].list, [due - state[self.time], amount])
        })
    }

    /// Puts goods on their way. Those that are due together in one queue are one delivery.
    #[inline]
    pub(super) fn send(
        &self,
        state: &mut Vec<i64>,
        queue: usize,
        [delay, amount]: [i64; 2],
    ) -> Result<(), Halt> {
        let (due, list) = (state[self.time] + delay, self.queues[queue].list);
        state[list] += amount;
        let (deliveries, key) = (self.deliveries(state), [due, queue as i64]);
        let count = deliveries.len();
        match deliveries.binary_search_by(|&[due, queue, _]| key.cmp(&[due, queue])) {
            Ok(at) => state[self.slots + 3 * at + 2] += amount,
            Err(at) => {
                state.extend([due, queue as i64, amount]);
                state[self.slots + 3 * at..].rotate_right(3);
            }
        }
        if count >= FEW && self.packed_bits(state, list) > limits::FORMULA_BITS {
            return Err(Halt::Outgrown);
        }
        Ok(())
    }

    /// At least the size of the kernel's list, which has a byte for each seven bits of a number.
    fn packed_bits(&self, state: &[i64], list: usize) -> usize {
        let numbers = self.listed(state).filter(|it| it.0 == list).flat_map(|it| it.1);
        8 + 8 * numbers.map(|number| number.max(1).ilog2() as usize / 7 + 1).sum::<usize>()
    }

    /// Hands over all that is due now.
    #[inline]
    pub(super) fn deliver(&self, state: &mut Vec<i64>, largest: i64) -> Result<(), Halt> {
        while let Some(&[due, queue, amount]) = self.deliveries(state).last()
            && due == state[self.time]
        {
            let Queue { slot, list } = self.queues[queue as usize];
            state.truncate(state.len() - 3);
            state[list] -= amount;
            if !state[slot].grow(&amount, &largest) {
                return Err(Halt::Outgrown);
            }
        }
        Ok(())
    }

    /// The balances as the kernel holds them.
    pub(super) fn pack(&self, state: &[i64]) -> Vec<Integer> {
        let mut balances: Vec<_> = state[..self.slots].iter().map(Number::exact).collect();
        let mut listed: Vec<_> = self.listed(state).collect();
        listed.sort_by_key(|it| it.0);
        for queue in listed.chunk_by(|one, next| one.0 == next.0) {
            let entries = queue.iter().map(|it| it.1.map(|word| Quantity::from(word as u64)));
            balances[queue[0].0] = Clock::list(&entries.collect::<Vec<_>>()).into();
        }
        balances
    }

    /// Puts the deliveries of an economy in place of those of a state that is at the same date.
    pub(super) fn unpack(&self, economy: &Economy, state: &mut Vec<i64>) -> Result<(), Halt> {
        state.truncate(self.slots);
        let queues = economy.rules().time().into_iter().flat_map(|clock| &clock.queues);
        for (queue, &(slot, list)) in queues.enumerate() {
            state[list.index()] = 0;
            if economy.balance(list).is_zero() {
                continue;
            }
            let word = |number: Quantity| i64::of(&number.into()).ok_or(Halt::Outgrown);
            word(economy.coming(slot))?;
            for [delay, amount] in economy.on_the_way(slot) {
                self.send(state, queue, [word(delay)?, word(amount)?])?;
            }
        }
        Ok(())
    }
}
