//! Play that waits for some of its players, who choose from outside, one action at a time.
//!
//! Learners take balances in machine words, so an episode is cut where one outgrows its word.

use std::iter;

use multiagent_kernel::{Budget, Dice, MoveId, Unwatched, limits};

use super::{
    Ending, Game, Policy,
    book::{Need, is_action, pick},
    number::{Halt, Number},
    table::{CHOICES, Table, Turn},
};

/// What one choice by tree search counts as, against the firings that others may make in a row.
const SEARCH_STEPS: u64 = 1_000;

/// A game, and a policy for each player who is not outside. Every method must be given that game.
pub struct Arena {
    table: Table<i64>,
    policies: Vec<Option<Policy<'static>>>,
    /// For each player, all its actions in rising order.
    actions: Vec<Vec<MoveId>>,
    /// For each action, its position among those of its player.
    positions: Vec<u32>,
    rewards: Vec<Vec<(usize, i64)>>,
    solo: Option<Solo>,
}

/// The actions of a small game in which only one outside player ever moves, each as a bit.
struct Solo {
    all: u64,
    needs: Vec<(Need<i64>, u64)>,
}

impl Solo {
    /// The most actions, and the most needs of them all.
    const MOST: usize = 64;

    fn new(game: &Game, actions: &[MoveId]) -> Option<Self> {
        let mut solo =
            (actions.len() <= Self::MOST).then_some(Self { all: 0, needs: Vec::new() })?;
        for (at, &action) in actions.iter().enumerate() {
            solo.all |= 1 << at;
            solo.needs.extend(Need::of(&game.net[action])?.into_iter().map(|it| (it, 1 << at)));
        }
        (solo.needs.len() <= Self::MOST).then_some(solo)
    }

    /// Which needs are met is as good as random, so nothing branches on it.
    #[inline(always)]
    fn enabled(&self, state: &[i64]) -> u64 {
        let failed = |(need, bit): &(Need<i64>, u64)| bit * u64::from(!need.is_met(state));
        self.needs.iter().fold(self.all, |bits, it| bits & !failed(it))
    }
}

/// One play of an [`Arena`]. Until it ends, it is an outside player's move.
#[derive(Clone, Debug)]
pub struct Episode {
    /// The balance of each slot.
    pub state: Vec<i64>,
    /// That of Nature and of all choices.
    pub seed: u128,
    /// Every move so far.
    pub path: Vec<MoveId>,
    /// The outside player who has a choice, unless none has.
    pub mover: Option<usize>,
    /// Why it has ended.
    pub ending: Option<Ending>,
    /// The mover's actions in rising order, unless they are in `bits`.
    offered: Vec<MoveId>,
    bits: u64,
    dice: Dice,
    draws: u64,
}

impl Arena {
    /// There is none where a number of the game does not fit a word.
    pub fn new(game: &Game, policies: Vec<Option<Policy<'static>>>) -> Option<Self> {
        let offers: Vec<_> =
            policies.iter().map(|it| it.clone().unwrap_or(Policy::Random)).collect();
        let table = Table::new(game, &offers, &Budget::new(&Unwatched))?;
        let (mut actions, mut positions) =
            (vec![Vec::new(); policies.len()], vec![0; game.movers.len()]);
        for id in game.net.move_ids().filter(|&id| is_action(&game.net[id])) {
            if let Some(player) = game.movers[id.index()] {
                positions[id.index()] = actions[player].len() as u32;
                actions[player].push(id);
            }
        }
        let rewards = game.seats.iter().map(|seat| {
            seat.rewards
                .iter()
                .map(|(slot, weight)| Some((slot.index(), i64::of(weight)?)))
                .collect()
        });
        let rewards = rewards.collect::<Option<_>>()?;
        let is_solo = matches!(policies[..], [None]) && table.book.house.is_none();
        let solo = is_solo.then(|| Solo::new(game, &actions[0])).flatten();
        Some(Self { table, policies, actions, positions, rewards, solo })
    }

    /// All that a player could ever do.
    pub fn actions(&self, player: usize) -> &[MoveId] {
        &self.actions[player]
    }

    /// The positions of the actions that the mover has now.
    #[inline]
    pub fn offered(&self, episode: &Episode) -> impl Iterator<Item = usize> {
        let mut bits = episode.bits;
        let set = iter::from_fn(move || {
            let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(lowest)
        });
        set.chain(episode.offered.iter().map(|action| self.positions[action.index()] as usize))
    }

    /// A player's reward, which wraps around. The difference of two is therefore exact if it fits.
    #[inline]
    pub fn reward(&self, episode: &Episode, player: usize) -> i128 {
        let terms = self.rewards[player].iter();
        terms.fold(0, |sum, &(slot, weight)| {
            sum.wrapping_add(i128::from(episode.state[slot]) * i128::from(weight))
        })
    }

    /// Plays from the opening state to the first choice from outside.
    pub fn start(&self, game: &Game, seed: u128) -> Episode {
        let (state, dice) = (self.table.book.opening.clone(), Dice::new(seed, CHOICES, 0));
        let (path, offered, bits, mover, ending, draws) = Default::default();
        let mut episode = Episode { state, seed, path, mover, ending, offered, bits, dice, draws };
        self.play_on(game, &mut episode, None);
        episode
    }

    /// Makes the mover's action at a position, and plays on to the next choice from outside. If
    /// that is not enabled, nothing changes and this is false.
    #[inline]
    pub fn step(&self, game: &Game, episode: &mut Episode, position: usize) -> bool {
        let mover = episode.mover.filter(|_| episode.ending.is_none());
        let action = mover.and_then(|player| self.actions[player].get(position).copied());
        let is_enabled = action.is_some_and(|action| match self.solo {
            Some(_) => episode.bits >> position & 1 == 1,
            None => episode.offered.binary_search(&action).is_ok(),
        });
        if is_enabled {
            self.play_on(game, episode, action);
        }
        is_enabled
    }

    #[inline(always)]
    fn play_on(&self, game: &Game, episode: &mut Episode, first: Option<MoveId>) {
        (episode.mover, episode.bits) = (None, 0);
        episode.ending = self.advance(game, episode, first).unwrap_or(Some(Ending::Cut));
        if episode.mover.is_none() {
            episode.offered.clear();
        }
    }

    #[inline(always)]
    fn advance(
        &self,
        game: &Game,
        episode: &mut Episode,
        mut chosen: Option<MoveId>,
    ) -> Result<Option<Ending>, Halt> {
        let Episode { state, seed, path, offered, dice, draws, .. } = episode;
        let (book, mut left) = (&self.table.book, limits::DEFAULT_STEPS);
        loop {
            if let Some(action) = chosen {
                book.act(action, state, (*seed, &mut *draws), |step| path.push(step))?;
            }
            if book.is_reached(state)? {
                return Ok(Some(Ending::Reached));
            }
            episode.bits = self.solo.as_ref().map_or(0, |solo| solo.enabled(state));
            if episode.bits != 0 {
                episode.mover = Some(0);
                return Ok(None);
            }
            let mover = self.table.next(state, dice, offered);
            if offered.is_empty() {
                let is_out_of_turns = game.net.clock.is_some_and(|clock| state[clock.index()] == 0);
                let unended = if is_out_of_turns { Ending::Cut } else { Ending::Stuck };
                return Ok(Some(if book.is_over(state) { Ending::Over } else { unended }));
            }
            chosen = match mover.map(|player| (player, &self.policies[player])) {
                Some((_, None)) => {
                    episode.mover = mover;
                    return Ok(None);
                }
                _ if left == 0 => return Ok(Some(Ending::Cut)),
                Some((player, Some(policy @ Policy::Mcts(_)))) => {
                    left = left.saturating_sub(SEARCH_STEPS);
                    let turn = Turn {
                        player,
                        policy,
                        left: u64::MAX,
                        word: dice.word(),
                        actions: offered,
                    };
                    self.table.ask(game, state, turn, &Budget::new(&Unwatched))?
                }
                _ => Some(offered[pick(offered.len(), dice)]),
            };
            left = left.saturating_sub(1);
        }
    }
}
