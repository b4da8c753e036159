//! What users type after `simulate`. The doc comments on the flags are the text of `--help`.

use std::{collections::HashSet, num::NonZeroU64, path::PathBuf};

use multiagent::{Policy, SimulateOptions};

use super::sweep::{self, Sweep};
use crate::args::{Check, LimitArgs};

pub(crate) const EXIT_CODES: &str = "\
Exit codes:
  0   every run was played, finished or not
  2   bad input or usage
  3   a limit was reached; the report is of the runs before it
  70  a bug in multiagent; there is no answer";

const MCTS: &str = "mcts";
/// The flags that totals have already settled, or that need the runs themselves.
const OF_PLAY: [&str; 11] = [
    "runs",
    "first_run",
    "seed",
    "steps",
    "until",
    "policy",
    "iterations",
    "look_ahead",
    "sweep",
    "trajectories",
    "clock",
];

#[derive(Debug, clap::Args)]
pub(crate) struct Simulate {
    /// How many times to play
    #[arg(long, value_name = "N", default_value = "1000", allow_negative_numbers = true)]
    pub(super) runs: NonZeroU64,
    /// The seed of all draws and choices
    #[arg(long, value_name = "S", default_value_t = 0, allow_negative_numbers = true)]
    seed: u64,
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(help = format!(
        "The most firings in a run [default: the model's turns, or {}]",
        SimulateOptions::DEFAULT_STEPS
    ))]
    steps: Option<u64>,
    /// End each run as soon as this holds, such as 'sword >= 1'
    #[arg(long, value_name = "CONDITION")]
    until: Option<String>,
    /// How all players choose, or one: a policy of the model, random or mcts. It may be repeated [default: random]
    #[arg(long, value_name = "[PLAYER=]NAME")]
    policy: Vec<String>,
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(help = format!(
        "The games that mcts plays out for each choice [default: {}]",
        Policy::MCTS_ITERATIONS
    ))]
    iterations: Option<NonZeroU64>,
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(help = format!("The firings that mcts looks ahead [default: {}]", Policy::MCTS_DEPTH))]
    look_ahead: Option<NonZeroU64>,
    /// The balance to lead with [default: the steps under --until, or a reward, or the currency]
    #[arg(long, value_name = "ASSET")]
    pub(super) target: Option<String>,
    /// Simulate each value of a `let`, as in price=10,20,50 or odds=1%..5% or price=10..50:10. Several are crossed
    #[arg(long, value_name = "NAME=VALUES", value_parser = Sweep::parse)]
    #[arg(conflicts_with_all = ["trajectories", "html", "totals"])]
    pub(super) sweep: Vec<Sweep>,
    /// Write every step of every run to a .csv or .jsonl file
    #[arg(long, value_name = "FILE")]
    pub(super) trajectories: Option<PathBuf>,
    /// Write the report as one self-contained page, with charts over time
    #[arg(long, value_name = "FILE")]
    pub(super) html: Option<PathBuf>,
    /// The balance that counts time in those charts, such as day [default: the steps]
    #[arg(long, value_name = "ASSET", requires = "html")]
    pub(super) clock: Option<String>,
    /// Number the runs from here
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    #[arg(help_heading = "Ranges of runs")]
    first_run: u64,
    /// Write the totals of the runs, for --merge
    #[arg(long, value_name = "FILE", help_heading = "Ranges of runs")]
    pub(super) totals: Option<PathBuf>,
    /// Play nothing, and report the runs of these totals as one simulation
    #[arg(long, value_name = "TOTALS", num_args = 1.., conflicts_with_all = OF_PLAY)]
    #[arg(help_heading = "Ranges of runs")]
    pub(super) merge: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) model: Check,
    #[command(flatten)]
    pub(super) limits: LimitArgs,
}

/// Flags that make no sense as they stand.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Misuse {
    #[error("--policy is given twice for {0}")]
    PolicyTwice(String),
    #[error("--iterations and --look-ahead are for the policy `mcts`, which no player has")]
    NoSearch,
    #[error("`{0}` is given values by more than one --sweep or --set")]
    SweptTwice(String),
    #[error("the sweeps cross to more than {} simulations", sweep::POINTS)]
    TooManyPoints,
    #[error("--trajectories cannot tell a format from the name `{}`", .0.display())]
    Format(PathBuf),
}

impl Misuse {
    pub(crate) fn help(&self) -> &'static str {
        match self {
            Self::PolicyTwice(_) => "give one player a policy of its own as in `--policy x=mcts`",
            Self::NoSearch => "add `--policy mcts`",
            Self::SweptTwice(_) => "list all its values in one --sweep",
            Self::TooManyPoints => "take fewer values, or longer strides as in `0..1000:100`",
            Self::Format(_) => "end it in `.csv` or `.jsonl`",
        }
    }
}

impl Simulate {
    /// The first so many of the runs that were asked for.
    pub(super) fn options(&self, runs: u64) -> Result<SimulateOptions, Misuse> {
        let mut options = SimulateOptions::runs(runs).first_run(self.first_run).seed(self.seed);
        if let Some(steps) = self.steps {
            options = options.steps(steps);
        }
        if let Some(condition) = &self.until {
            options = options.until(condition);
        }
        let is_tuned = self.iterations.or(self.look_ahead).is_some();
        let (mut players, mut searches) = (HashSet::new(), false);
        for text in &self.policy {
            let (player, name) = match text.split_once('=') {
                Some((player, name)) => (Some(player.trim()), name.trim()),
                None => (None, text.trim()),
            };
            if !players.insert(player) {
                let whom = player.map_or("all players".to_owned(), |it| format!("`{it}`"));
                return Err(Misuse::PolicyTwice(whom));
            }
            searches |= name == MCTS;
            let policy = if name == MCTS && is_tuned { self.mcts() } else { Policy::named(name) };
            options = match player {
                Some(player) => options.policy_of(player, policy),
                None => options.policy(policy),
            };
        }
        if is_tuned && !searches { Err(Misuse::NoSearch) } else { Ok(options) }
    }

    fn mcts(&self) -> Policy {
        Policy::mcts(
            self.iterations.map_or(Policy::MCTS_ITERATIONS, NonZeroU64::get),
            self.look_ahead.map_or(Policy::MCTS_DEPTH, NonZeroU64::get),
        )
    }
}
