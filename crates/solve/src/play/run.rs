//! One run, from the opening state to its end.

use std::sync::OnceLock;

use multiagent_kernel::{Budget, Dice, Integer, Phase, SlotId, Stop};

use super::{
    Game, Policy, Record,
    book::pick,
    number::{Halt, Number},
    table::{CHOICES, Table, Turn},
};
/// The moves that may be tested between two looks at the watch.
const WATCHED: usize = 1 << 18;
/// The most steps between two looks, where the kernel plays some.
const WATCHED_STEPS: u64 = 16;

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
    /// The slot of the time, and how long runs are let go on for while that passes.
    date: Option<(SlotId, Integer)>,
    pub(super) budget: &'a Budget<'a>,
    words: Option<Table<i64>>,
    exact: OnceLock<Table<Integer>>,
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
        Self { game, policies, seed, steps, date: None, budget, words, exact: OnceLock::new() }
    }

    /// Lets a run take as many firings again whenever it has used them up before a date, if some
    /// time has passed in them.
    #[must_use]
    pub fn dated(self, time: SlotId, date: Integer) -> Self {
        Self { date: Some((time, date)), ..self }
    }

    /// The seed of Nature in a run, with which the kernel replays it.
    pub fn seed_of(&self, run: u64) -> u128 {
        u128::from(run) << 64 | u128::from(self.seed)
    }

    /// Plays a run, and gives its moves too.
    pub fn trace(&self, run: u64) -> Result<(Run, Record), Stop> {
        let mut path = Record::default();
        Ok((self.play(run, Some(&mut path))?, path))
    }

    pub(super) fn play(&self, run: u64, mut path: Option<&mut Record>) -> Result<Run, Stop> {
        match self.words.as_ref().map(|table| self.play_on(table, run, path.as_deref_mut())) {
            None | Some(Err(Halt::Outgrown)) => {
                path.iter_mut().for_each(|path| **path = Record::default())
            }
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
        mut path: Option<&mut Record>,
    ) -> Result<Run, Halt> {
        let (book, seed) = (&table.book, self.seed_of(run));
        let is_simple = |policy: &Policy| matches!(policy, Policy::Random | Policy::Priority(_));
        let are_simple = self.policies.iter().all(is_simple);
        let interval = match &self.game.varying {
            _ if !are_simple => 1,
            Some(_) => WATCHED_STEPS,
            None => (WATCHED / (self.game.net.moves.len() + 8)).max(1) as u64,
        };
        let (mut state, mut actions, mut waiting) = (book.opening.clone(), Vec::new(), Vec::new());
        let (mut dice, mut draws, mut steps, mut watch_at) =
            (Dice::new(seed, CHOICES, 0), 0u64, 0, interval);
        let (mut most_steps, mut renewed) = (self.steps, Integer::ZERO);
        let is_constant = book.is_constant();
        let ending = loop {
            if book.is_reached(&state)? {
                break Ending::Reached;
            }
            let mover = table.next(&state, &waiting, &mut dice, &mut actions);
            if actions.is_empty() {
                break if book.is_over(&state) { Ending::Over } else { Ending::Stuck };
            } else if steps == most_steps {
                let Some(now) = self.early(&state).filter(|now| *now > renewed) else {
                    break Ending::Cut;
                };
                (most_steps, renewed) = (most_steps.saturating_add(self.steps), now);
            }
            let thinker = mover.filter(|&it| !are_simple && !is_simple(&self.policies[it]));
            if is_constant && thinker.is_none() {
                let action = actions[pick(actions.len(), &mut dice)];
                book.act_alone(action, &mut state, (seed, &mut draws), path.as_deref_mut())?;
            } else {
                let decision = match thinker {
                    None => (actions[pick(actions.len(), &mut dice)], None),
                    Some(player) => {
                        let left =
                            if self.date.is_some() { self.steps } else { self.steps - steps };
                        let (policy, word) = (&self.policies[player], dice.word());
                        let turn = Turn { player, policy, left, word, actions: &actions };
                        match table.ask(self.game, &state, turn, self.budget)? {
                            Some(decision) => decision,
                            None => break Ending::Resigned,
                        }
                    }
                };
                if book.defers((decision.0, mover), &mut waiting) {
                    continue;
                }
                book.act(decision, &mut state, (seed, &mut draws), &mut dice, path.as_deref_mut())?;
            }
            steps += 1;
            if steps == watch_at {
                watch_at += interval;
                self.budget.check(Phase::States, 0)?;
                if path.as_ref().is_some_and(|it| 2 * it.bytes() as u64 > self.budget.memory) {
                    return Err(Stop::Memory.into());
                }
            }
        };
        Ok(Run { ending, steps, closing: state.iter().map(N::exact).collect() })
    }

    /// The time, if it is still before the date.
    fn early<N: Number>(&self, state: &[N]) -> Option<Integer> {
        let (time, date) = self.date.as_ref()?;
        Some(state[time.index()].exact()).filter(|now| now < date)
    }
}
