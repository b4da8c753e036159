//! The `explore` command. The doc comments on its flags are the text of `--help`.

use std::path::PathBuf;

use multiagent::{Conclusion, ExploreOptions, Limits};

use crate::{
    args::{Args, Check, LimitArgs},
    commands::show,
    failure::Failure,
    output::{Destination, Output},
    report, review,
    watch::Watch,
};

#[derive(Debug, clap::Args)]
#[command(mut_arg("max_states", |it| it.default_value(Limits::EXPLORE_STATES.to_string())))]
#[command(mut_arg("max_seconds", |it| it.default_value(Limits::EXPLORE_TIME.as_secs().to_string())))]
pub(crate) struct Explore {
    /// What must hold in every state, such as 'gold <= 500 and p1 + p2 <= 1'
    #[arg(long, value_name = "CONDITION")]
    always: Option<String>,
    /// Cover only the states within this many steps, each one firing of a rate
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    depth: Option<u64>,
    /// Write the model, and the counterexample or the counts, to a file that `verify` checks
    #[arg(long, value_name = "FILE")]
    evidence: Option<PathBuf>,
    #[command(flatten)]
    model: Check,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(crate) fn run(args: &Args, flags: &Explore) -> Result<Conclusion, Failure> {
    let inputs = &flags.model.inputs;
    let watch = Watch::start(&flags.limits);
    let evidence = Destination::of_flag(Output::Evidence, &flags.evidence, &inputs.files, &[])?;
    let (model, standing) = review::look_up(watch.model(inputs)?, &flags.model)?;
    let mut options = ExploreOptions::new().limits(watch.limits());
    if let Some(condition) = &flags.always {
        options = options.always(condition);
    }
    if let Some(depth) = flags.depth {
        options = options.depth(depth);
    }
    let report = multiagent::explore(&model, &options)?;
    drop(watch);
    if let Some(destination) = evidence {
        destination.write(&report.evidence())?;
    }
    show(args, &report, |page| report::explore(page, &report, &standing))?;
    Ok(report.conclusion())
}
