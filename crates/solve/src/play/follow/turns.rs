//! Who moves next where some players are followers. A follower knows whether it would move only once
//! it has chosen, so the players are asked in a random order, and the first that would move does.

use multiagent_kernel::{Dice, MoveId, Quantity, Stop};

use super::{Follower, Sight};
use crate::play::{Policy, book::pick, number::Number, table::Table};

/// The followers of one run.
pub(in crate::play) struct Followers<'a> {
    seats: Vec<Option<Follower<'a>>>,
    order: Vec<usize>,
}

impl<'a> Followers<'a> {
    /// There are none unless some player is one.
    pub(in crate::play) fn of(policies: &'a [Policy]) -> Result<Option<Self>, Stop> {
        if !policies.iter().any(|it| matches!(it, Policy::Follow(_))) {
            return Ok(None);
        }
        let follower = |policy: &'a Policy| match policy {
            Policy::Follow(Ok(strategy)) => Ok(Some(Follower::new(strategy))),
            Policy::Follow(Err(stop)) => Err(*stop),
            _ => Ok(None),
        };
        let seats = policies.iter().map(follower).collect::<Result<_, _>>()?;
        Ok(Some(Self { seats, order: (0..policies.len()).collect() }))
    }

    /// As [`Table::next`]. A follower lists the one action that it has chosen, and gives its numbers.
    #[inline]
    pub(in crate::play) fn next<N: Number>(
        &mut self,
        table: &Table<N>,
        (state, waiting): (&[N], &[usize]),
        dice: &mut Dice,
        actions: &mut Vec<MoveId>,
    ) -> (Option<usize>, Option<Vec<Quantity>>) {
        actions.clear();
        table.book.house.iter().for_each(|house| table.book.sift((house, None), state, actions));
        if !actions.is_empty() {
            return (None, None);
        }
        for at in 0..self.order.len() {
            let picked = at + pick(self.order.len() - at, dice);
            self.order.swap(at, picked);
            let player = self.order[at];
            if let Some(follower) = &mut self.seats[player] {
                let Some((action, chosen)) = follower.choose(&Sight { table, state }) else {
                    continue;
                };
                actions.push(action);
                return (Some(player), chosen);
            } else if !waiting.contains(&player) {
                table.offer(player, state, actions);
            }
            if !actions.is_empty() {
                return (Some(player), None);
            }
        }
        table.book.let_time_pass(state, actions);
        (None, None)
    }
}
