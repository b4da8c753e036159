//! What users type. The doc comments here are the text of `--help`.

use std::{
    num::{NonZeroU64, NonZeroUsize},
    path::PathBuf,
    time::Duration,
};

use clap::{ArgGroup, Parser, Subcommand, builder::RangedU64ValueParser};
use multiagent::{Limits, front};

use crate::{
    audit::Audit,
    convert::Convert,
    input::Inputs,
    interpret::{self, Interpret},
    ledger::{self, Ledger},
    simulate::{self, Simulate},
    solve::{self, Solve},
    studio::Studio,
};

const EXIT_CODES: &str = "\
Exit codes:
  0   all is well, and that is proved
  1   a finding, even a provisional one
  2   bad input or usage
  3   undecided: a limit was reached, or the all-clear is only provisional
  70  a bug in multiagent; there is no answer";

/// Find the loops that make money from nothing, or prove that there are none.
#[derive(Debug, Parser)]
#[command(name = "multiagent", bin_name = "multiagent", version, after_help = EXIT_CODES)]
pub(crate) struct Args {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// Print the report, or the error, as JSON
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Show every loop, step and digit, where the report would abridge them
    #[arg(long, global = true)]
    pub(crate) all: bool,
    /// Say on stderr what is being tried, and how long it takes
    #[arg(short, long, global = true)]
    pub(crate) verbose: bool,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Find the loops that make money from nothing, or prove a bound
    #[command(after_help = EXIT_CODES)]
    Audit(Audit),
    /// Find the shortest way to a gain, or the highest gain within a depth
    #[command(after_help = EXIT_CODES)]
    Search(Search),
    /// Count the reachable states, find deadlocks, and check a condition in every state
    #[command(after_help = EXIT_CODES)]
    Explore(Explore),
    /// Reach the model's goal at the least cost
    #[command(after_help = solve::EXIT_CODES)]
    Solve(Solve),
    /// Play the model many times, by chance and by policies, and sum up how the runs ended
    #[command(after_help = simulate::EXIT_CODES)]
    Simulate(Simulate),
    /// Check a file that --evidence wrote, trusting nothing in it
    Verify(Verify),
    /// Validate a model, and print its version, its sizes and its open assumptions
    Check(Check),
    /// Accept each name that tables leave in doubt, in accepted.csv beside the first file
    Accept(Inputs),
    /// Mark this version of a model as reviewed, in FILE.review beside the first file
    Review(Inputs),
    /// Write a model as .econ or as PNML
    Convert(Convert),
    /// Draft a rulebook from rules in prose, with a language model
    #[command(after_help = interpret::SETTINGS)]
    Interpret(Interpret),
    /// Serve the studio to a browser on this computer
    #[command(after_help = interpret::SETTINGS)]
    Studio(Studio),
    /// Run a model for real, in a durable and signed journal
    #[command(subcommand, after_help = ledger::EXIT_CODES)]
    Ledger(Ledger),
    /// Print the JSON Schema of a rulebook
    Schema,
    /// Print a script that completes commands and flags in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Debug, clap::Args)]
#[command(group(ArgGroup::new("objective").required(true).args(["min_gain", "highest"])))]
pub(crate) struct Search {
    #[command(flatten)]
    pub(crate) options: front::Search,
    /// Find the highest gain
    #[arg(long)]
    highest: bool,
    #[command(flatten)]
    pub(crate) job: JobFlags,
}

#[derive(Debug, clap::Args)]
#[command(mut_arg("max_states", |it| it.default_value(Limits::EXPLORE_STATES.to_string())))]
#[command(mut_arg("max_seconds", |it| it.default_value(Limits::EXPLORE_TIME.as_secs().to_string())))]
pub(crate) struct Explore {
    #[command(flatten)]
    pub(crate) options: front::Explore,
    #[command(flatten)]
    pub(crate) job: JobFlags,
}

#[derive(Debug, clap::Args)]
pub(crate) struct Verify {
    /// The evidence, which holds its own model
    pub(crate) evidence: PathBuf,
    #[command(flatten)]
    pub(crate) limits: LimitArgs,
}

#[derive(Debug, clap::Args)]
pub(crate) struct Check {
    /// Vouch for the model, for this run
    #[arg(long)]
    pub(crate) reviewed: bool,
    #[command(flatten)]
    pub(crate) inputs: Inputs,
}

/// What each job that gives evidence takes.
#[derive(Debug, clap::Args)]
pub(crate) struct JobFlags {
    /// Write the model and the findings to a file that `verify` checks
    #[arg(long, value_name = "FILE")]
    pub(crate) evidence: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) model: Check,
    #[command(flatten)]
    pub(crate) limits: LimitArgs,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Limits")]
pub(crate) struct LimitArgs {
    /// The most states to store
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(default_value = Limits::DEFAULT_STATES.to_string())]
    pub(crate) max_states: NonZeroU64,
    /// The most time to take, such as 0.5
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = seconds)]
    #[arg(default_value = Limits::COMMAND_TIME.as_secs().to_string())]
    pub(crate) max_seconds: Duration,
    /// The most memory for states: bytes, or such as 512M or 2G [default: half of what is free]
    #[arg(long, value_name = "SIZE", allow_negative_numbers = true, value_parser = size)]
    pub(crate) max_memory: Option<u64>,
    /// The most digits that a balance may grow to
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::from(1..=Limits::MAX_DIGITS as u64))]
    #[arg(default_value_t = Limits::DEFAULT_DIGITS)]
    pub(crate) max_digits: usize,
    /// The most threads. They change the time, never the answer [default: one for each core]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(crate) threads: Option<NonZeroUsize>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum BadValue {
    #[error("give seconds as a number of 0 or more, such as 30 or 0.5")]
    Seconds,
    #[error("give a size above 0 in bytes, or such as 512M or 2G")]
    Size,
}

pub(crate) fn seconds(text: &str) -> Result<Duration, BadValue> {
    let seconds = text.parse::<f64>().ok().filter(|it| it.is_finite() && *it >= 0.0);
    Ok(Duration::try_from_secs_f64(seconds.ok_or(BadValue::Seconds)?).unwrap_or(Duration::MAX))
}

fn size(text: &str) -> Result<u64, BadValue> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text);
    bytes.ok().filter(|&bytes| bytes > 0).ok_or(BadValue::Size)
}
