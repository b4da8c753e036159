//! Runs of one contender on one net. Each is a process of its own, measured from start to exit.

use std::{
    env, fs,
    io::{ErrorKind, Read},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use multiagent_kernel::{Budget, SlotId, Unwatched};
use multiagent_solve::{Coverage, Exploration, Objective, Query, explore, search};
use serde::{Deserialize, Serialize};
use wait4::Wait4;

use crate::{
    contest::{Counts, Instance},
    median, peers, spin,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
pub(crate) enum Contender {
    Explore,
    TwoThreads,
    /// A state of `search` includes its turn, so it is stopped at as many states as the net has.
    Search,
    Pathfinding,
    Stateright,
    Spin,
}

/// What a process used.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Cost {
    pub(crate) cpu_seconds: f64,
    pub(crate) wall_seconds: f64,
    pub(crate) peak_bytes: f64,
}

impl Contender {
    /// Explores a net, and fails unless the counts are the published ones.
    pub(crate) fn run_here(self, instance: &Instance) -> Result<()> {
        let (net, published) = (instance.read()?, instance.published);
        let threads = if self == Self::TwoThreads { 2 } else { 1 };
        let budget =
            Budget { states: u64::MAX, memory: u64::MAX, threads, ..Budget::new(&Unwatched) };
        let states = match self {
            Self::Explore | Self::TwoThreads => {
                let explored = explore(&net, &Exploration::default(), &budget);
                let highest = explored.highest.iter().max();
                let found = Counts {
                    states: explored.states,
                    edges: explored.edges,
                    highest: highest.map_or(0, |most| u64::try_from(most).unwrap_or(u64::MAX)),
                    deadlock: explored.deadlock.is_some(),
                };
                let (name, end) = (&instance.name, explored.end);
                ensure!(end == Coverage::Complete, "{name}: it ended with {end:?}");
                ensure!(found == published, "{name}: found {found:?}, published {published:?}");
                found.states
            }
            Self::Search => {
                let (target, objective) = (SlotId::new(0), Objective::Highest);
                let query = Query { target, depth: u64::MAX, objective, restore: false };
                search(&net, &query, &Budget { states: published.states, ..budget }).states
            }
            Self::Pathfinding => peers::compact(&net, published.highest)?.by_pathfinding(),
            Self::Stateright => peers::compact(&net, published.highest)?.by_stateright(),
            Self::Spin => spin::run(instance)?.0,
        };
        self.check(instance, states)
    }

    fn run_apart(self, instance: &Instance) -> Result<Cost> {
        if self == Self::Spin {
            let (states, cost) = spin::run(instance)?;
            return self.check(instance, states).map(|()| cost);
        }
        let name = self.to_possible_value().expect("no contender is skipped");
        let mut child = Command::new(env::current_exe()?);
        child.args(["--child", name.get_name(), "--nets", &instance.name]);
        Ok(measure(child.arg("--folder").arg(&instance.folder))?.1)
    }

    fn check(self, instance: &Instance, states: u64) -> Result<()> {
        let (name, published) = (&instance.name, instance.published.states);
        ensure!(states == published, "{name}: {self:?} found {states} states, not {published}");
        Ok(())
    }
}

/// Runs a command that has to succeed, and gives what it printed and what it used.
pub(crate) fn measure(command: &mut Command) -> Result<(String, Cost)> {
    let (start, mut printed) = (Instant::now(), String::new());
    let spawned = command.stdout(Stdio::piped()).spawn();
    let mut child = spawned.with_context(|| format!("cannot start {command:?}"))?;
    child.stdout.take().expect("it is piped").read_to_string(&mut printed)?;
    let used = child.wait4()?;
    ensure!(used.status.success(), "{command:?} failed\n{printed}");
    let cost = Cost {
        cpu_seconds: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
        wall_seconds: start.elapsed().as_secs_f64(),
        peak_bytes: used.rusage.maxrss as f64,
    };
    Ok((printed, cost))
}

#[derive(Serialize, Deserialize)]
struct Run {
    net: String,
    contender: Contender,
    cost: Cost,
}

/// The runs so far, and the file that keeps them.
pub(crate) struct Runs {
    done: Vec<Run>,
    file: Option<PathBuf>,
}

impl Runs {
    pub(crate) fn open(file: Option<&Path>) -> Result<Self> {
        let load = |file: &Path| match fs::read(file) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            bytes => serde_json::from_slice(&bytes?)
                .with_context(|| format!("{} is not a file of runs", file.display())),
        };
        Ok(Self { done: file.map_or(Ok(Vec::new()), load)?, file: file.map(Into::into) })
    }

    /// Runs a round, unless that has been done. Rounds count from zero.
    pub(crate) fn ensure(&mut self, net: &Instance, contender: Contender, round: u8) -> Result<()> {
        if self.costs(net, contender).count() > round.into() {
            return Ok(());
        }
        let cost = contender.run_apart(net)?;
        eprintln!("{}: {contender:?} took {:.2} s", net.name, cost.wall_seconds);
        self.done.push(Run { net: net.name.clone(), contender, cost });
        if let Some(file) = &self.file {
            fs::write(file, serde_json::to_vec(&self.done)?)?;
        }
        Ok(())
    }

    /// The median of each cost, for a contender that has run.
    pub(crate) fn typical(&self, net: &Instance, contender: Contender) -> Cost {
        let of = |cost: fn(Cost) -> f64| median(self.costs(net, contender).map(cost));
        Cost {
            cpu_seconds: of(|it| it.cpu_seconds),
            wall_seconds: of(|it| it.wall_seconds),
            peak_bytes: of(|it| it.peak_bytes),
        }
    }

    fn costs(&self, net: &Instance, contender: Contender) -> impl Iterator<Item = Cost> {
        let own = move |run: &&Run| run.net == net.name && run.contender == contender;
        self.done.iter().filter(own).map(|run| run.cost)
    }
}
