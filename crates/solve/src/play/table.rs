//! A compiled game with a policy for each player: who moves next, and among which actions.

use multiagent_kernel::{Budget, Dice, MoveId};

use super::{
    Entry, Game, Policy,
    book::{Book, Need, is_action, pick},
    mcts::{self, Question},
    number::{Halt, Number},
    sieve::Sieve,
};

/// The lane of the choices that are no part of the model.
pub(super) const CHOICES: u64 = 1;

pub(super) struct Table<N> {
    pub(super) book: Book<N>,
    /// For each player, its priority list. Any other policy has one entry, with all its actions.
    lists: Vec<Vec<Choice<N>>>,
}

/// Where an entry applies, and its actions.
type Choice<N> = (Vec<Need<N>>, Sieve<N>);

impl<N: Number> Table<N> {
    pub(super) fn new(game: &Game, policies: &[Policy], budget: &Budget) -> Option<Self> {
        let net = game.net;
        let list = |(player, policy): (usize, &Policy)| {
            let is_own =
                |id: &MoveId| game.movers[id.index()] == Some(player) && is_action(&net[*id]);
            let own: Vec<_> = net.move_ids().filter(is_own).collect();
            let Policy::Priority(entries) = policy else {
                return Some(vec![(Vec::new(), Book::sieve(game, &own)?)]);
            };
            let entry = |Entry { rates, when }: &Entry| {
                let of_rate = |&rate| {
                    let rest = &own[own.partition_point(|&id| net[id].rate < rate)..];
                    rest.iter().copied().take_while(move |&id| net[id].rate == rate)
                };
                let actions: Vec<_> = rates.iter().flat_map(of_rate).collect();
                Some((Need::all(when)?, Book::sieve(game, &actions)?))
            };
            entries.iter().map(entry).collect()
        };
        let lists = policies.iter().enumerate().map(list).collect::<Option<_>>()?;
        Some(Self { book: Book::new(game, budget)?, lists })
    }

    /// Adds the actions that a player would choose among.
    #[inline(always)]
    fn offer(&self, player: usize, state: &[N], actions: &mut Vec<MoveId>) {
        let earlier = actions.len();
        for (when, sieve) in &self.lists[player] {
            if when.iter().all(|need| need.is_met(state)) {
                sieve.sift(state, actions);
                if actions.len() > earlier {
                    return;
                }
            }
        }
    }

    /// Lists the actions of one of the players who have any, and says which.
    fn offer_any(&self, state: &[N], dice: &mut Dice, actions: &mut Vec<MoveId>) -> usize {
        let mut able = Vec::new();
        for player in 0..self.lists.len() {
            self.offer(player, state, actions);
            able.extend((!actions.is_empty()).then_some(player));
            actions.clear();
        }
        let player = if able.is_empty() { 0 } else { able[pick(able.len(), dice)] };
        self.offer(player, state, actions);
        player
    }

    /// Lists the actions of whoever moves next, and says which player that is, unless it is the
    /// house. The list is empty where nobody would move.
    #[inline(always)]
    pub(super) fn next(
        &self,
        state: &[N],
        dice: &mut Dice,
        actions: &mut Vec<MoveId>,
    ) -> Option<usize> {
        actions.clear();
        if let Some(house) = &self.book.house {
            house.sift(state, actions);
        }
        if !actions.is_empty() {
            None
        } else if self.lists.len() == 1 {
            self.offer(0, state, actions);
            Some(0)
        } else {
            Some(self.offer_any(state, dice, actions))
        }
    }

    /// The true state goes no further than this: a policy gets the sight of it.
    #[inline(never)]
    pub(super) fn ask(
        &self,
        game: &Game,
        state: &[N],
        Turn { player, policy, left, word, actions }: Turn,
        budget: &Budget,
    ) -> Result<Option<MoveId>, Halt> {
        let sight: Vec<_> = game.seats[player].sight(state).iter().map(N::exact).collect();
        match policy {
            Policy::Mcts(settings) if actions.len() > 1 => {
                let question =
                    Question { player, sight: &sight, seed: word, depth: settings.depth.min(left) };
                mcts::choose(game, &self.book, &question, settings.iterations, budget)
            }
            Policy::Asked(agent) => {
                let action = agent(&sight, actions, word);
                Ok(action.filter(|action| actions.contains(action)))
            }
            _ => Ok(actions.first().copied()),
        }
    }
}

/// A player's moment to choose.
pub(super) struct Turn<'a> {
    pub(super) player: usize,
    pub(super) policy: &'a Policy<'a>,
    /// The single firings that may still come.
    pub(super) left: u64,
    pub(super) word: u64,
    pub(super) actions: &'a [MoveId],
}
