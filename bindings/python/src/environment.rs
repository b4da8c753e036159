//! Episodes side by side, which are stepped and read through the buffers of arrays.

use std::thread;

use multiagent::environment::{Environment, Options};
use pyo3::{
    buffer::{Element, PyBuffer},
    prelude::*,
};
use serde_json::json;

use crate::{
    failure::Failure,
    model::Model,
    shard::{Lane, Shard, Terms},
    to_json,
    wait::wait,
};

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
        let shares: Vec<_> = self.0.shares(player).collect();
        to_json(
            &json!({ "actions": actions, "shares": shares, "observed": observed, "rewarded": self.0.is_rewarded(player) }),
        )
    }
}

#[pyclass(module = "multiagent_economy._engine")]
pub(crate) struct Episodes {
    terms: Terms,
    shards: Vec<Shard>,
    /// The lanes of each shard but the last.
    width: usize,
}

impl Episodes {
    fn lane(&self, lane: usize) -> &Lane {
        &self.shards[lane / self.width].lanes[lane % self.width]
    }
}

/// Writes some rows into an array, one after another.
fn fill<'a, T: Element + 'a>(
    py: Python<'_>,
    array: &PyBuffer<T>,
    rows: impl Iterator<Item = &'a Vec<T>>,
) -> PyResult<()> {
    array.copy_from_slice(py, &rows.map(Vec::as_slice).collect::<Vec<_>>().concat())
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
        threads: usize,
    ) -> Self {
        let terms = Terms { environment: stage.0.clone(), players, max_steps };
        let width = seeds.len().div_ceil(threads);
        let shards = py.detach(|| seeds.chunks(width).map(|it| Shard::new(&terms, it)).collect());
        Self { terms, shards, width }
    }

    /// Steps each lane, and fills in the rewards of the players and three rows of flags.
    fn step(
        &mut self,
        py: Python<'_>,
        actions: PyBuffer<i64>,
        restarts: bool,
        rewards: PyBuffer<f64>,
        flags: PyBuffer<i8>,
    ) -> PyResult<()> {
        let (actions, terms) = (actions.to_vec(py)?, &self.terms);
        let mut parts = self.shards.iter_mut().zip(actions.chunks(self.width));
        let step = |(shard, actions): (&mut Shard, _)| shard.step(terms, actions, restarts);
        // No thread outlives a step, since a pool would not survive a fork.
        py.detach(|| {
            thread::scope(|scope| {
                let own = parts.next();
                parts.for_each(|part| drop(scope.spawn(move || step(part))));
                own.map(step)
            })
        });
        let shards = &self.shards;
        fill(py, &rewards, shards.iter().map(|it| &it.rewards))?;
        fill(py, &flags, (0..3).flat_map(|row| shards.iter().map(move |it| &it.flags[row])))
    }

    /// Fills in what a player sees and may do in each lane.
    fn observe(
        &mut self,
        py: Python<'_>,
        player: usize,
        observations: PyBuffer<i64>,
        masks: PyBuffer<i8>,
    ) -> PyResult<()> {
        self.shards.iter_mut().for_each(|it| it.observe(&self.terms.environment, player));
        fill(py, &observations, self.shards.iter().map(|it| &it.observations))?;
        fill(py, &masks, self.shards.iter().map(|it| &it.masks))
    }

    fn mover(&self, lane: usize) -> Option<usize> {
        self.lane(lane).episode.mover()
    }

    /// Whether a lane has terminated, and whether it has been truncated.
    fn flags(&self, lane: usize) -> (bool, bool) {
        self.lane(lane).flags(self.terms.max_steps)
    }

    /// The JSON of why an action has just been refused.
    fn refusal(&self, lane: usize, action: usize) -> String {
        let refusal = self.lane(lane).episode.refusal(action).map(Failure::from);
        let ended = || {
            Failure(
                json!({ "code": "refused", "message": "the episode has ended", "refusal": { "kind": "ended" } }),
            )
        };
        refusal.unwrap_or_else(ended).0.to_string()
    }

    fn seed(&self, lane: usize) -> u128 {
        self.lane(lane).episode.seed()
    }

    fn exchanges(&self, lane: usize) -> String {
        to_json(&self.lane(lane).episode.exchanges().collect::<Vec<_>>())
    }
}
