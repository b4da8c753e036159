//! The flags that several commands share. The doc comments here are the text of `--help`.

use std::{
    num::{NonZeroU64, NonZeroUsize},
    path::PathBuf,
    time::Duration,
};

use clap::builder::RangedU64ValueParser;
use multiagent::{Limits, front::Detail};

use crate::input::Inputs;

// How any command speaks. A doc comment here would take the place of the program's own in `--help`.
#[derive(Debug, clap::Args)]
pub(crate) struct Style {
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

impl Style {
    pub(crate) fn detail(&self) -> Detail {
        if self.all { Detail::All } else { Detail::Brief }
    }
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
