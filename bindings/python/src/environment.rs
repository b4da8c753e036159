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
    rows: Rows,
}

#[pymethods]
impl Episodes {
    #[new]
    fn new(py: Python<'_>, stage: &Stage, seeds: Vec<u128>, max_steps: u64) -> Self {
        let environment = stage.0.clone();
        let start = |seed| Lane::start(&environment, seed);
        let lanes = py.detach(|| seeds.into_iter().map(start).collect());
        Self { environment, lanes, max_steps, rows: Rows::default() }
    }

    /// Steps each lane, and fills in the rewards of some players and three rows of flags:
    /// terminated, truncated and refused. A lane that had ended starts its next episode if it
    /// `restarts`, and else refuses.
    fn step(
        &mut self,
        py: Python<'_>,
        actions: PyBuffer<i64>,
        players: Vec<usize>,
        restarts: bool,
        rewards: PyBuffer<f64>,
        flags: PyBuffer<i8>,
    ) -> PyResult<()> {
        let (actions, count) = (actions.to_vec(py)?, self.lanes.len());
        let Self { environment, lanes, max_steps, rows } = self;
        py.detach(|| {
            rows.rewards.clear();
            rows.flags.resize(3 * count, 0);
            let mut before = vec![0; players.len()];
            for (at, (lane, action)) in lanes.iter_mut().zip(actions).enumerate() {
                let has_ended = lane.is_done;
                if has_ended && restarts {
                    *lane = Lane::start(environment, lane.episode.seed().wrapping_add(1 << 64));
                }
                before
                    .iter_mut()
                    .zip(&players)
                    .for_each(|(it, &player)| *it = lane.episode.reward(player));
                let is_refused = if has_ended {
                    !restarts
                } else {
                    lane.steps += 1;
                    !lane.episode.step(action as usize)
                };
                let gains = players
                    .iter()
                    .zip(&before)
                    .map(|(&it, was)| lane.episode.reward(it).wrapping_sub(*was));
                // A word converts much faster.
                rows.rewards.extend(
                    gains.map(|gain| {
                        i64::try_from(gain).map_or_else(|_| gain as f64, |it| it as f64)
                    }),
                );
                let (terminated, truncated) =
                    if has_ended && restarts { (false, false) } else { lane.flags(*max_steps) };
                lane.is_done = terminated || truncated;
                for (row, flag) in [terminated, truncated, is_refused].into_iter().enumerate() {
                    rows.flags[row * count + at] = flag.into();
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
            let width = environment.actions(player).len();
            rows.observations.clear();
            rows.masks.clear();
            rows.masks.resize(width * lanes.len(), 0);
            for (at, Lane { episode, .. }) in lanes.iter().enumerate() {
                rows.observations.extend(episode.observe(player));
                if episode.mover() == Some(player) {
                    episode.offered().for_each(|action| rows.masks[at * width + action] = 1);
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
