//! The episodes that one thread steps, and the rows that it fills in.

use multiagent::{
    Ending,
    environment::{Environment, Episode},
};

/// What holds for every episode.
pub(crate) struct Terms {
    pub(crate) environment: Environment,
    /// Those who choose from outside.
    pub(crate) players: Vec<usize>,
    pub(crate) max_steps: u64,
}

/// One of the episodes, and what is counted beside it.
pub(crate) struct Lane {
    pub(crate) episode: Episode,
    /// The calls of `step`, refused ones too.
    steps: u64,
    /// Whether a step has said that it has ended. One may end before its first step.
    is_done: bool,
}

impl Lane {
    fn start(environment: &Environment, seed: u128) -> Self {
        Self { episode: environment.start(seed), steps: 0, is_done: false }
    }

    /// Whether it has terminated, and whether it has been truncated.
    pub(crate) fn flags(&self, max_steps: u64) -> (bool, bool) {
        match self.episode.ending() {
            None => (false, self.steps >= max_steps),
            Some(ending) => (ending != Ending::Cut, ending == Ending::Cut),
        }
    }
}

/// Its rows are kept from step to step, so that none is allocated again.
#[derive(Default)]
pub(crate) struct Shard {
    pub(crate) lanes: Vec<Lane>,
    /// For each lane, the reward so far of each player.
    totals: Vec<i128>,
    /// What the last step has added to each of those.
    pub(crate) rewards: Vec<f64>,
    /// For each lane, whether it has terminated, been truncated, and refused its action.
    pub(crate) flags: [Vec<i8>; 3],
    pub(crate) observations: Vec<i64>,
    pub(crate) masks: Vec<i8>,
    /// The player whom those two are up to date for.
    observer: Option<usize>,
}

impl Shard {
    pub(crate) fn new(terms: &Terms, seeds: &[u128]) -> Self {
        let lanes: Vec<_> = seeds.iter().map(|&it| Lane::start(&terms.environment, it)).collect();
        let totals: Vec<_> = (lanes.iter())
            .flat_map(|lane| terms.players.iter().map(|&player| lane.episode.reward(player)))
            .collect();
        let (rewards, flags) = (vec![0.0; totals.len()], [(); 3].map(|()| vec![0; seeds.len()]));
        Self { lanes, totals, rewards, flags, ..Self::default() }
    }

    /// A lane that had ended starts its next episode if it `restarts`, and else refuses.
    pub(crate) fn step(&mut self, terms: &Terms, actions: &[i64], restarts: bool) {
        let Terms { environment, players, max_steps } = terms;
        let mut sums = self.totals.iter_mut().zip(&mut self.rewards);
        let [ends, cuts, refusals] = self.flags.each_mut().map(|row| &mut row[..actions.len()]);
        for (at, (lane, &action)) in self.lanes.iter_mut().zip(actions).enumerate() {
            let is_new = lane.is_done && restarts;
            let ((terminated, truncated), is_refused) = if is_new {
                *lane = Lane::start(environment, lane.episode.seed().wrapping_add(1 << 64));
                ((false, false), false)
            } else {
                lane.steps += u64::from(!lane.is_done);
                let is_refused = lane.is_done || !lane.episode.step(action as usize);
                (lane.flags(*max_steps), is_refused)
            };
            lane.is_done = terminated || truncated;
            [ends[at], cuts[at], refusals[at]] = [terminated, truncated, is_refused].map(i8::from);
            for (&player, (total, gain)) in players.iter().zip(&mut sums) {
                let now = lane.episode.reward(player);
                *gain = if is_new { 0.0 } else { to_float(now.wrapping_sub(*total)) };
                *total = now;
            }
        }
        self.observer = None;
        // It will be asked for, and the lanes are now in this core's cache.
        if let [only] = players[..] {
            self.observe(environment, only);
        }
    }

    /// Fills in what a player sees and may do in each lane.
    pub(crate) fn observe(&mut self, environment: &Environment, player: usize) {
        if self.observer.replace(player) == Some(player) {
            return;
        }
        let (seen, width) = (environment.observed(player).len(), environment.actions(player).len());
        self.observations.resize(seen * self.lanes.len(), 0);
        self.masks.clear();
        self.masks.resize(width * self.lanes.len(), 0);
        let (observations, masks) = (&mut self.observations[..], &mut self.masks[..]);
        for (at, Lane { episode, .. }) in self.lanes.iter().enumerate() {
            let row = &mut observations[at * seen..][..seen];
            row.iter_mut().zip(episode.observe(player)).for_each(|(cell, held)| *cell = held);
            if episode.mover() == Some(player) {
                episode.offered().for_each(|action| masks[at * width + action] = 1);
            }
        }
    }
}

/// A word converts much faster, and the compiler would otherwise do both.
#[inline]
fn to_float(gain: i128) -> f64 {
    #[cold]
    #[inline(never)]
    fn vast(gain: i128) -> f64 {
        gain as f64
    }
    i64::try_from(gain).map_or_else(|_| vast(gain), |word| word as f64)
}
