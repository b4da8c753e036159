//! Episodes side by side, which are stepped and read through the buffers of arrays.

use multiagent::{
    Ending,
    environment::{Environment, Episode, Options},
};
use pyo3::{buffer::PyBuffer, prelude::*};
use serde_json::json;

use crate::{failure::Failure, model::Model, to_json, wait::wait};

/// An environment.
#[pyclass(frozen, module = "multiagent_economy._engine")]
pub(crate) struct Stage(Environment);

#[pymethods]
impl Stage {
    #[new]
    fn new(
        py: Python<'_>,
        model: &Model,
        policies: Vec<(String, String)>,
        until: Option<String>,
    ) -> PyResult<Self> {
        let it = policies
            .into_iter()
            .fold(Options::new(), |it, (player, name)| it.policy_of(player, name));
        let (model, options) = (model.0.clone(), until.into_iter().fold(it, Options::until));
        wait(py, move |_| Ok(Self(Environment::new(&model, &options)?)))
    }

    fn describe(&self, player: usize) -> String {
        let (actions, observed): (Vec<_>, Vec<_>) =
            (self.0.actions(player).collect(), self.0.observed(player).collect());
        to_json(
            &json!({ "actions": actions, "observed": observed, "rewarded": self.0.is_rewarded(player) }),
        )
    }
}

/// One of the episodes, and what is counted beside it.
struct Lane {
    episode: Episode,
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
    fn flags(&self, max_steps: u64) -> (bool, bool) {
        match self.episode.ending() {
            None => (false, self.steps >= max_steps),
            Some(ending) => (ending != Ending::Cut, ending == Ending::Cut),
        }
    }
}

/// Rows that are kept from step to step, so that none is allocated again.
#[derive(Default)]
struct Rows {
    observations: Vec<i64>,
    masks: Vec<i8>,
    rewards: Vec<f64>,
    flags: Vec<i8>,
}

#[pyclass(module = "multiagent_economy._engine")]
pub(crate) struct Episodes {
    environment: Environment,
    lanes: Vec<Lane>,
    max_steps: u64,
    /// Those who choose from outside.
    players: Vec<usize>,
    /// For each lane, the reward so far of each of them.
    totals: Vec<i128>,
    rows: Rows,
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

#[pymethods]
impl Episodes {
    #[new]
    fn new(
        py: Python<'_>,
        stage: &Stage,
        seeds: Vec<u128>,
        players: Vec<usize>,
        max_steps: u64,
    ) -> Self {
        let environment = stage.0.clone();
        let start = |seed| Lane::start(&environment, seed);
        let lanes: Vec<_> = py.detach(|| seeds.into_iter().map(start).collect());
        let totals = (lanes.iter())
            .flat_map(|lane| players.iter().map(|&player| lane.episode.reward(player)))
            .collect();
        Self { environment, lanes, max_steps, players, totals, rows: Rows::default() }
    }

    /// Steps each lane, and fills in the rewards of the players and three rows of flags:
    /// terminated, truncated and refused. A lane that had ended starts its next episode if it
    /// `restarts`, and else refuses.
    fn step(
        &mut self,
        py: Python<'_>,
        actions: PyBuffer<i64>,
        restarts: bool,
        rewards: PyBuffer<f64>,
        flags: PyBuffer<i8>,
    ) -> PyResult<()> {
        let (actions, count) = (actions.to_vec(py)?, self.lanes.len());
        let Self { environment, lanes, max_steps, players, totals, rows } = self;
        py.detach(|| {
            rows.rewards.resize(totals.len(), 0.0);
            rows.flags.resize(3 * count, 0);
            let (max_steps, flags) = (*max_steps, &mut rows.flags[..]);
            let mut sums = totals.iter_mut().zip(&mut rows.rewards);
            for (at, (lane, action)) in lanes.iter_mut().zip(actions).enumerate() {
                let is_new = lane.is_done && restarts;
                let ((terminated, truncated), is_refused) = if is_new {
                    *lane = Lane::start(environment, lane.episode.seed().wrapping_add(1 << 64));
                    ((false, false), false)
                } else {
                    lane.steps += u64::from(!lane.is_done);
                    let is_refused = lane.is_done || !lane.episode.step(action as usize);
                    (lane.flags(max_steps), is_refused)
                };
                lane.is_done = terminated || truncated;
                flags[at] = terminated.into();
                flags[count + at] = truncated.into();
                flags[2 * count + at] = is_refused.into();
                for (&player, (total, gain)) in players.iter().zip(&mut sums) {
                    let now = lane.episode.reward(player);
                    *gain = if is_new { 0.0 } else { to_float(now.wrapping_sub(*total)) };
                    *total = now;
                }
            }
        });
        rewards.copy_from_slice(py, &rows.rewards)?;
        flags.copy_from_slice(py, &rows.flags)
    }

    /// Fills in what a player sees and may do in each lane.
    fn observe(
        &mut self,
        py: Python<'_>,
        player: usize,
        observations: PyBuffer<i64>,
        masks: PyBuffer<i8>,
    ) -> PyResult<()> {
        let Self { environment, lanes, rows, .. } = self;
        py.detach(|| {
            let (seen, width) =
                (environment.observed(player).len(), environment.actions(player).len());
            rows.observations.resize(seen * lanes.len(), 0);
            rows.masks.clear();
            rows.masks.resize(width * lanes.len(), 0);
            let (observations, masks) = (&mut rows.observations[..], &mut rows.masks[..]);
            for (at, Lane { episode, .. }) in lanes.iter().enumerate() {
                let row = &mut observations[at * seen..][..seen];
                row.iter_mut().zip(episode.observe(player)).for_each(|(cell, held)| *cell = held);
                if episode.mover() == Some(player) {
                    episode.offered().for_each(|action| masks[at * width + action] = 1);
                }
            }
        });
        observations.copy_from_slice(py, &rows.observations)?;
        masks.copy_from_slice(py, &rows.masks)
    }

    fn mover(&self, lane: usize) -> Option<usize> {
        self.lanes[lane].episode.mover()
    }

    /// Whether a lane has terminated, and whether it has been truncated.
    fn flags(&self, lane: usize) -> (bool, bool) {
        self.lanes[lane].flags(self.max_steps)
    }

    /// The JSON of why an action has just been refused.
    fn refusal(&self, lane: usize, action: usize) -> String {
        let refusal = self.lanes[lane].episode.refusal(action).map(Failure::from);
        let ended = || {
            Failure(
                json!({ "code": "refused", "message": "the episode has ended", "refusal": { "kind": "ended" } }),
            )
        };
        refusal.unwrap_or_else(ended).0.to_string()
    }

    fn seed(&self, lane: usize) -> u128 {
        self.lanes[lane].episode.seed()
    }

    fn exchanges(&self, lane: usize) -> String {
        to_json(&self.lanes[lane].episode.exchanges().collect::<Vec<_>>())
    }
}
