//! The `simulate` command.

mod flags;
mod histogram;
mod page;
mod summary;
mod sweep;
mod timeline;
mod trajectories;

use std::path::PathBuf;

use multiagent::{Amount, Conclusion, Limits, Model, SimulateOptions, SimulateReport};

pub(crate) use self::{
    flags::{EXIT_CODES, Misuse, Simulate},
    histogram::Histogram,
    summary::{Summary, Table, share},
    sweep::Swept,
};
use self::{summary::Subject, timeline::Timeline, trajectories::Trajectories};
use crate::{
    args::Args,
    commands::show,
    failure::Failure,
    input,
    output::{Destination, Output},
    report, review,
    watch::Watch,
};

pub(crate) fn run(args: &Args, flags: &Simulate) -> Result<Conclusion, Failure> {
    let (inputs, patience) = (&flags.model.inputs, flags.limits.max_seconds);
    let watch = Watch::start_doing(&flags.limits, Some("Simulating"));
    let owned = inputs.clone();
    let files = watch.cover(move || input::files(&owned, patience))?;
    let load = |path: &PathBuf| watch.file(path, Limits::MAX_EVIDENCE_BYTES);
    let parts = flags.merge.iter().map(load).collect::<Result<Vec<_>, _>>()?;
    let options = flags.options(flags.runs.get())?.limits(watch.limits());
    if !flags.sweep.is_empty() {
        let swept = sweep::play(flags, &files, &options, &watch)?;
        drop(watch);
        show(args, &swept, |page| report::sweep(page, &swept))?;
        return Ok(swept.conclusion);
    }

    let owned = inputs.clone();
    let (model, mut paths) = watch.cover(move || input::model_and_paths(&owned, files))?;
    let (model, _) = review::look_up(model, &flags.model)?;
    let target = slot(&model, "--target", &flags.target)?;
    let clock = slot(&model, "--clock", &flags.clock)?;
    paths.extend_from_slice(&flags.merge);
    let others = [&flags.html, &flags.trajectories];
    let totals = Destination::of_flag(Output::Totals, &flags.totals, &paths, &others)?;
    let html = Destination::of_flag(Output::Html, &flags.html, &paths, &[&flags.trajectories])?;
    let trajectories = Trajectories::new(&flags.trajectories, &paths)?;

    let slots = Column::all(&model)?;
    let report = match trajectories {
        Some(trajectories) => trajectories.play(&model, &options, &slots)?,
        None if parts.is_empty() => multiagent::simulate(&model, &options)?,
        None => multiagent::merge(&model, &parts)?,
    };
    if let Some(destination) = totals {
        destination.write(&report.totals())?;
    }
    let summary = Summary::new(&report, Subject::new(&report, target), &slots);
    if let Some(destination) = html {
        // Totals hold no steps, so merged runs have no charts over time.
        let timeline = parts.is_empty().then(|| {
            let options = flags.options(Timeline::sample_size(&report))?.limits(watch.limits());
            Timeline::sample(&summary, &options, &slots, clock.as_deref())
        });
        destination.write(&page::write(&summary, timeline.transpose()?.as_ref(), &inputs.files))?;
    }
    drop(watch);
    show(args, &report, |page| report::simulate(page, &summary))?;
    Ok(report.conclusion())
}

/// The full name of the slot that a flag names.
fn slot(model: &Model, flag: &'static str, it: &Option<String>) -> Result<Option<String>, Failure> {
    let name = it.as_deref().map(|it| model.slot_name(it));
    name.transpose().map_err(|cause| Failure::InFlag(flag, cause))
}

/// `shop.gold`, or just `gold` where it is the only player's.
fn label(report: &SimulateReport, slot: &str) -> String {
    let model = report.model();
    let bare = slot.strip_prefix(model.player()).and_then(|rest| rest.strip_prefix('.'));
    let is_alone = model.players().eq([model.player()]);
    bare.filter(|_| is_alone).unwrap_or(slot).to_owned()
}

/// A slot, at its place among the balances of a report or a trace.
struct Column {
    name: String,
    decimals: u32,
    opening: Amount,
}

impl Column {
    fn all(model: &Model) -> Result<Vec<Self>, Failure> {
        let unplayed = multiagent::simulate(model, &SimulateOptions::runs(1).steps(0))?;
        let columns = unplayed.balances().map(|(name, held)| Self {
            name,
            decimals: held.decimals(),
            opening: held.min().unwrap_or_default(),
        });
        Ok(columns.collect())
    }
}
