//! A compiled game with a policy for each player: who moves next, and among which actions.

use multiagent_kernel::{Budget, Dice, MoveId, Quantity};

use super::{
    Entry, Game, Policy,
    book::{Book, Need, pick},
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
    /// What each move needs, where a follower asks about one at a time.
    pub(super) needs: Vec<Vec<Need<N>>>,
}

/// Where an entry applies, and its actions.
type Choice<N> = (Vec<Need<N>>, Sieve<N>);

impl<N: Number> Table<N> {
    pub(super) fn new(game: &Game, policies: &[Policy], budget: &Budget) -> Option<Self> {
        let net = game.net;
        let list = |(player, policy): (usize, &Policy)| {
            let mut own = game.actions(Some(player));
            let Policy::Priority(entries) = policy else {
                return Some(vec![(Vec::new(), Book::sieve(game, &own)?)]);
            };
            own.sort_by_key(|&id| net[id].rate);
            let highest = |id| game.varying.as_ref().map_or(id, |varying| varying.highest(id));
            let entry = |Entry { rates, when }: &Entry| {
                let of_rate = |&rate| {
                    let rest = &own[own.partition_point(|&id| net[id].rate < rate)..];
                    rest.iter().copied().take_while(move |&id| net[id].rate == rate)
                };
                let actions: Vec<_> = rates.iter().flat_map(of_rate).map(highest).collect();
                Some((Need::all(when)?, Book::sieve(game, &actions)?))
            };
            entries.iter().map(entry).collect()
        };
        let lists = policies.iter().enumerate().map(list).collect::<Option<_>>()?;
        let is_followed = policies.iter().any(|it| matches!(it, Policy::Follow(_)));
        let needs =
            net.moves.iter().filter(|_| is_followed).map(Need::of).collect::<Option<_>>()?;
        Some(Self { book: Book::new(game, budget)?, lists, needs })
    }

    /// Adds the actions that a player would choose among.
    #[inline(always)]
    pub(super) fn offer(&self, player: usize, state: &[N], actions: &mut Vec<MoveId>) {
        let earlier = actions.len();
        for (when, sieve) in &self.lists[player] {
            if when.iter().all(|need| need.is_met(state)) {
                self.book.sift((sieve, Some(player)), state, actions);
                if actions.len() > earlier {
                    return;
                }
            }
        }
    }

    /// Lists the actions of one of the players who have any, and says which.
    fn offer_any(
        &self,
        state: &[N],
        waiting: &[usize],
        dice: &mut Dice,
        actions: &mut Vec<MoveId>,
    ) -> usize {
        let mut able = Vec::new();
        for player in (0..self.lists.len()).filter(|player| !waiting.contains(player)) {
            self.offer(player, state, actions);
            able.extend((!actions.is_empty()).then_some(player));
            actions.clear();
        }
        if able.is_empty() {
            return 0;
        }
        let player = able[pick(able.len(), dice)];
        self.offer(player, state, actions);
        player
    }

    /// Lists the actions of whoever moves next, and says which player that is, unless it is the
    /// house or the clock. The list is empty where nobody would move.
    #[inline(always)]
    pub(super) fn next(
        &self,
        state: &[N],
        waiting: &[usize],
        dice: &mut Dice,
        actions: &mut Vec<MoveId>,
    ) -> Option<usize> {
        actions.clear();
        if let Some(house) = &self.book.house {
            self.book.sift((house, None), state, actions);
        }
        let player = if !actions.is_empty() {
            return None;
        } else if self.lists.len() == 1 {
            self.offer(0, state, actions);
            0
        } else {
            self.offer_any(state, waiting, dice, actions)
        };
        if actions.is_empty() {
            self.book.let_time_pass(state, actions);
            return None;
        }
        Some(player)
    }

    /// The true state goes no further than this: a policy gets the sight of it.
    #[inline(never)]
    pub(super) fn ask(
        &self,
        game: &Game,
        state: &[N],
        Turn { player, policy, left, word, actions }: Turn,
        budget: &Budget,
    ) -> Result<Option<Decision>, Halt> {
        let sight: Vec<_> = game.seats[player].sight(&self.book.exact(state));
        if let Policy::Asked(agent) = policy {
            let answer = agent(&sight, actions, word).filter(|it| actions.contains(&it.0));
            return Ok(answer.map(|(action, chosen)| (action, Some(chosen))));
        }
        let mut options = actions.to_vec();
        self.book.spell_out(state, &mut options);
        let action = match policy {
            Policy::Mcts(settings) if options.len() > 1 => {
                let question =
                    Question { player, sight: &sight, seed: word, depth: settings.depth.min(left) };
                mcts::choose(game, &self.book, &question, settings.iterations, budget)?
            }
            _ => options.first().copied(),
        };
        Ok(action.map(|action| (action, None)))
    }
}

/// An action, and its numbers unless it picks its own.
pub(super) type Decision = (MoveId, Option<Vec<Quantity>>);

/// A player's moment to choose.
pub(super) struct Turn<'a> {
    pub(super) player: usize,
    pub(super) policy: &'a Policy<'a>,
    /// The single firings that may still come.
    pub(super) left: u64,
    pub(super) word: u64,
    pub(super) actions: &'a [MoveId],
}
