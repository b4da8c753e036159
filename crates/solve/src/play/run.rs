//! One run, from the opening state to its end.

use std::sync::OnceLock;

use multiagent_kernel::{Budget, Dice, Integer, MoveId, Phase, Stop};

use super::{
    Entry, Game, Policy,
    book::{Book, Need, is_action, pick},
    mcts::{self, Question},
    number::{Halt, Number},
    sieve::Sieve,
};

/// The lane of the choices that are no part of the model.
const CHOICES: u64 = 1;
/// The moves that may be tested between two looks at the watch.
const WATCHED: usize = 1 << 18;

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ending {
    /// What it was waiting for holds.
    Reached,
    /// The model says that play is over.
    Over,
    /// Nobody has a move that it would make.
    Stuck,
    /// An agent picked no action, or one that was not enabled.
    Resigned,
    /// It took all the steps that it was allowed, and could have gone on.
    Cut,
}

/// What came of a run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    /// Why it ended.
    pub ending: Ending,
    /// Its single firings.
    pub steps: u64,
    /// The closing balance of each slot.
    pub closing: Vec<Integer>,
}

/// A game with a policy for each player. Each run of it is a function of its number.
pub struct Simulation<'a> {
    pub(super) game: &'a Game<'a>,
    policies: Vec<Policy<'a>>,
    seed: u64,
    steps: u64,
    pub(super) budget: &'a Budget<'a>,
    words: Option<Table<i64>>,
    exact: OnceLock<Table<Integer>>,
}

struct Table<N> {
    book: Book<N>,
    /// For each player, its priority list. Any other policy has one entry, with all its actions.
    lists: Vec<Vec<Choice<N>>>,
}

/// Where an entry applies, and its actions.
type Choice<N> = (Vec<Need<N>>, Sieve<N>);

impl<N: Number> Table<N> {
    fn new(game: &Game, policies: &[Policy], budget: &Budget) -> Option<Self> {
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
}

impl<'a> Simulation<'a> {
    /// Runs of at most so many single firings.
    pub fn new(
        game: &'a Game<'a>,
        policies: Vec<Policy<'a>>,
        seed: u64,
        steps: u64,
        budget: &'a Budget<'a>,
    ) -> Self {
        assert_eq!(policies.len(), game.seats.len(), "each player needs a policy");
        let words = Table::new(game, &policies, budget);
        Self { game, policies, seed, steps, budget, words, exact: OnceLock::new() }
    }

    /// The seed of Nature in a run, with which the kernel replays it.
    pub fn seed_of(&self, run: u64) -> u128 {
        u128::from(run) << 64 | u128::from(self.seed)
    }

    /// Plays a run, and gives its moves too.
    pub fn trace(&self, run: u64) -> Result<(Run, Vec<MoveId>), Stop> {
        let mut path = Vec::new();
        Ok((self.play(run, Some(&mut path))?, path))
    }

    pub(super) fn play(&self, run: u64, mut path: Option<&mut Vec<MoveId>>) -> Result<Run, Stop> {
        match self.words.as_ref().map(|table| self.play_on(table, run, path.as_deref_mut())) {
            None | Some(Err(Halt::Outgrown)) => path.iter_mut().for_each(|path| path.clear()),
            Some(played) => return Ok(played?),
        }
        let exact =
            || Table::new(self.game, &self.policies, self.budget).expect("every number fits");
        Ok(self.play_on(self.exact.get_or_init(exact), run, path)?)
    }

    fn play_on<N: Number>(
        &self,
        table: &Table<N>,
        run: u64,
        mut path: Option<&mut Vec<MoveId>>,
    ) -> Result<Run, Halt> {
        let (book, seed) = (&table.book, self.seed_of(run));
        let is_simple = |policy: &Policy| matches!(policy, Policy::Random | Policy::Priority(_));
        let are_simple = self.policies.iter().all(is_simple);
        let interval =
            if are_simple { (WATCHED / (self.game.net.moves.len() + 8)).max(1) as u64 } else { 1 };
        let (mut state, mut actions) = (book.opening.clone(), Vec::new());
        let (mut dice, mut draws, mut steps, mut watch_at) =
            (Dice::new(seed, CHOICES, 0), 0u64, 0, interval);
        let ending = loop {
            if book.is_reached(&state)? {
                break Ending::Reached;
            }
            actions.clear();
            if let Some(house) = &book.house {
                house.sift(&state, &mut actions);
            }
            let mut mover = None;
            if actions.is_empty() && table.lists.len() == 1 {
                table.offer(0, &state, &mut actions);
                mover = Some(0);
            } else if actions.is_empty() {
                mover = Some(table.offer_any(&state, &mut dice, &mut actions));
            }
            if actions.is_empty() {
                break if book.is_over(&state) { Ending::Over } else { Ending::Stuck };
            } else if steps == self.steps {
                break Ending::Cut;
            }
            let action = match mover.filter(|&it| !are_simple && !is_simple(&self.policies[it])) {
                None => actions[pick(actions.len(), &mut dice)],
                Some(player) => {
                    let turn = Turn { player, steps, word: dice.word(), actions: &actions };
                    match self.ask(book, &state, turn)? {
                        Some(action) => action,
                        None => break Ending::Resigned,
                    }
                }
            };
            let drawn = book.draw(action, || Dice::new(seed, Dice::NATURE, draws.into()));
            let step = drawn.unwrap_or(action);
            book.fire(step, &mut state)?;
            (steps, draws) = (steps + 1, draws + u64::from(drawn.is_some()));
            if let Some(path) = &mut path {
                path.push(step);
            }
            if steps == watch_at {
                watch_at += interval;
                self.budget.check(Phase::States, 0)?;
                if path
                    .as_ref()
                    .is_some_and(|it| 2 * size_of_val(&it[..]) as u64 > self.budget.memory)
                {
                    return Err(Stop::Memory.into());
                }
            }
        };
        Ok(Run { ending, steps, closing: state.iter().map(N::exact).collect() })
    }

    /// The true state goes no further than this: a policy gets the sight of it.
    #[inline(never)]
    fn ask<N: Number>(
        &self,
        book: &Book<N>,
        state: &[N],
        Turn { player, steps, word, actions }: Turn,
    ) -> Result<Option<MoveId>, Halt> {
        let sight: Vec<_> = self.game.seats[player].sight(state).iter().map(N::exact).collect();
        match &self.policies[player] {
            Policy::Mcts(settings) if actions.len() > 1 => {
                let depth = settings.depth.min(self.steps - steps);
                let question = Question { player, sight: &sight, seed: word, depth };
                mcts::choose(self.game, book, &question, settings.iterations, self.budget)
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
struct Turn<'a> {
    player: usize,
    steps: u64,
    word: u64,
    actions: &'a [MoveId],
}
