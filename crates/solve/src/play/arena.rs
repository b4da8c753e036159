//! Play that waits for some of its players, who choose from outside, one action at a time.
//!
//! Learners take balances in machine words, so an episode is cut where one outgrows its word.

use std::{iter, mem};

use multiagent_kernel::{Budget, Dice, Integer, MoveId, Unwatched, limits};

use super::{
    Ending, Game, Policy, Record, Varying,
    book::{Need, pick},
    diary::Notes,
    number::{Halt, Number},
    table::{CHOICES, Table, Turn},
};

/// What one choice by tree search counts as, against the firings that others may make in a row.
const SEARCH_STEPS: u64 = 1_000;

/// A game, and a policy for each player who is not outside. Every method must be given that game.
pub struct Arena {
    table: Table<i64>,
    /// Where goods can be on their way, play is on this instead, since no word holds a list of them.
    exact: Option<Table<Integer>>,
    policies: Vec<Option<Policy<'static>>>,
    /// For each player, all its actions in rising order. The cases of a firing count as the first.
    actions: Vec<Vec<MoveId>>,
    /// For each action, its position among those of its player. The one that waits is past the last.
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
    /// The balance of each slot. A list of what is on its way shows as its total, and after all the
    /// slots comes the time to the first arrival of each list.
    pub state: Vec<i64>,
    /// That of Nature and of all choices.
    pub seed: u128,
    /// Every move so far.
    pub record: Record,
    /// The outside player who has a choice, unless none has.
    pub mover: Option<usize>,
    /// Why it has ended.
    pub ending: Option<Ending>,
    /// The mover's actions in rising order, unless they are in `bits`.
    offered: Vec<MoveId>,
    bits: u64,
    /// The true state, where play is not on words.
    exact: Vec<Integer>,
    /// The players who have said that they wait.
    waiting: Vec<usize>,
    dice: Dice,
    draws: u64,
}

impl Arena {
    /// There is none where a number of the game does not fit a word.
    pub fn new(game: &Game, policies: Vec<Option<Policy<'static>>>) -> Option<Self> {
        let offers: Vec<_> =
            policies.iter().map(|it| it.clone().unwrap_or(Policy::Random)).collect();
        let budget = Budget::new(&Unwatched);
        let table = Table::new(game, &offers, &budget)?;
        let clock = game.varying.as_ref().and_then(|it| it.opening.rules().time());
        let has_lists = clock.is_some_and(|clock| !clock.queues.is_empty());
        let exact = has_lists.then(|| Table::new(game, &offers, &budget)).flatten();
        let (mut actions, mut positions) =
            (vec![Vec::new(); policies.len()], vec![0; game.movers.len()]);
        let mut has_cases = false;
        for (player, actions) in actions.iter_mut().enumerate() {
            let is_same = |one: &MoveId, next: &MoveId| {
                let [one, next] = [one, next].map(|id| &game.net[*id]);
                (one.rate, &one.accounts) == (next.rate, &next.accounts)
            };
            let is_folded = |id| game.varying.as_ref().is_none_or(|it| it.way(id).is_none());
            for cases in game.menus(player).chunk_by(|a, b| is_folded(*a) && is_same(a, b)) {
                cases.iter().for_each(|id| positions[id.index()] = actions.len() as u32);
                actions.push(cases[0]);
                has_cases |= cases.len() > 1;
            }
        }
        game.wait().iter().for_each(|wait| positions[wait.index()] = u32::MAX);
        let rewards = game.seats.iter().map(|seat| {
            seat.rewards
                .iter()
                .map(|(slot, weight)| Some((slot.index(), i64::of(weight)?)))
                .collect()
        });
        let rewards = rewards.collect::<Option<_>>()?;
        let is_solo = matches!(policies[..], [None]) && table.book.house.is_none();
        let is_solo = is_solo && game.varying.is_none() && !has_cases;
        let solo = is_solo.then(|| Solo::new(game, &actions[0])).flatten();
        Some(Self { table, exact, policies, actions, positions, rewards, solo })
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
        let player = episode.mover.unwrap_or_default();
        set.chain(episode.offered.iter().map(move |&action| self.position(player, action)))
    }

    #[inline]
    fn position(&self, player: usize, action: MoveId) -> usize {
        (self.positions[action.index()] as usize).min(self.actions[player].len() - 1)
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
        let (record, offered, bits, mover, ending, draws, waiting) = Default::default();
        let exact = self.exact.as_ref().map_or(Vec::new(), |table| table.book.opening.clone());
        let mut episode = Episode {
            state,
            seed,
            record,
            mover,
            ending,
            offered,
            bits,
            exact,
            waiting,
            dice,
            draws,
        };
        self.play_on(game, &mut episode, None);
        episode
    }

    /// Makes the mover's action at a position, and plays on to the next choice from outside. If
    /// that is not enabled, nothing changes and this is false.
    #[inline]
    pub fn step(&self, game: &Game, episode: &mut Episode, position: usize) -> bool {
        let Some(player) = episode.mover.filter(|_| episode.ending.is_none()) else { return false };
        let action = if self.solo.is_some() {
            self.actions[player].get(position).filter(|_| episode.bits >> position & 1 == 1)
        } else {
            let at =
                episode.offered.binary_search_by_key(&position, |&it| self.position(player, it));
            at.ok().map(|at| &episode.offered[at])
        };
        let Some(&action) = action else { return false };
        self.play_on(game, episode, Some(action));
        true
    }

    #[inline(always)]
    fn play_on(&self, game: &Game, episode: &mut Episode, first: Option<MoveId>) {
        let first = first.map(|action| (action, episode.mover));
        (episode.mover, episode.bits) = (None, 0);
        let ending = if let Some((table, varying)) = self.exact.as_ref().zip(game.varying.as_ref())
        {
            let mut state = mem::take(&mut episode.exact);
            let ending = self.advance((game, table), episode, &mut state, first, |_| 0);
            episode.exact = state;
            episode.show(varying).and(ending)
        } else {
            let mut state = mem::take(&mut episode.state);
            let solo = |state: &[i64]| self.solo.as_ref().map_or(0, |solo| solo.enabled(state));
            let ending = self.advance((game, &self.table), episode, &mut state, first, solo);
            episode.state = state;
            ending
        };
        episode.ending = ending.unwrap_or(Some(Ending::Cut));
        if episode.ending.is_some() {
            episode.mover = None;
            episode.offered.clear();
        }
    }

    /// `solo` gives the bits of a [`Solo`] game.
    #[inline(always)]
    fn advance<N: Number>(
        &self,
        (game, table): (&Game, &Table<N>),
        episode: &mut Episode,
        state: &mut Vec<N>,
        mut chosen: Option<(MoveId, Option<usize>)>,
        solo: impl Fn(&[N]) -> u64,
    ) -> Result<Option<Ending>, Halt> {
        let Episode { seed, record, offered, dice, draws, waiting, .. } = episode;
        let (book, mut left) = (&table.book, limits::DEFAULT_STEPS);
        loop {
            if let Some((action, _)) = chosen.filter(|&chosen| !book.defers(chosen, waiting)) {
                let mut notes = Notes { record: Some(&mut *record), diary: None };
                book.act((action, None), state, (*seed, &mut *draws), dice, &mut notes)?;
            }
            if book.is_reached(state)? {
                return Ok(Some(Ending::Reached));
            }
            episode.bits = solo(state);
            if episode.bits != 0 {
                episode.mover = Some(0);
                return Ok(None);
            }
            let mover = table.next(state, waiting, dice, offered);
            if offered.is_empty() {
                let is_out_of_turns =
                    game.net.clock.is_some_and(|clock| state[clock.index()] == N::default());
                let unended = if is_out_of_turns { Ending::Cut } else { Ending::Stuck };
                return Ok(Some(if book.is_over(state) { Ending::Over } else { unended }));
            }
            let action = match mover.map(|player| (player, &self.policies[player])) {
                Some((_, None)) => {
                    book.spell_out(state, offered);
                    episode.mover = mover;
                    return Ok(None);
                }
                _ if left == 0 => return Ok(Some(Ending::Cut)),
                Some((player, Some(policy @ Policy::Mcts(_)))) => {
                    left = left.saturating_sub(SEARCH_STEPS);
                    let (word, budget) = (dice.word(), Budget::new(&Unwatched));
                    let turn = Turn { player, policy, left: u64::MAX, word, actions: offered };
                    table.ask(game, state, turn, &budget)?.map(|(action, _)| action)
                }
                _ => Some(offered[pick(offered.len(), dice)]),
            };
            chosen = action.map(|action| (action, mover));
            left = left.saturating_sub(1);
        }
    }
}

impl Episode {
    /// What each slot truly holds.
    pub fn balances(&self) -> Vec<Integer> {
        if self.exact.is_empty() {
            return self.state.iter().map(Number::exact).collect();
        }
        self.exact.clone()
    }

    /// Puts the true state into words, as far as they go.
    fn show(&mut self, varying: &Varying) -> Result<(), Halt> {
        let mut shown: Vec<_> = self.exact.iter().map(|it| it.clone().into_parts().1).collect();
        let economy = varying.opening.imagining(&shown);
        for &(slot, list) in economy.rules().time().iter().flat_map(|clock| &clock.queues) {
            shown[list.index()] = economy.coming(slot);
            let [due, _] = economy.on_the_way(slot).into_iter().next().unwrap_or_default();
            shown.push(due);
        }
        let words = shown.into_iter().map(|held| i64::of(&held.into()).unwrap_or(i64::MAX));
        self.state = words.collect();
        if self.state.contains(&i64::MAX) { Err(Halt::Outgrown) } else { Ok(()) }
    }
}
