//! Each command, from its flags to its conclusion.

use std::path::PathBuf;

use clap::CommandFactory;
use multiagent::{Amount, Conclusion, Limits, Model, SearchOptions};
use serde::Serialize;

use crate::{
    accept,
    args::{Args, Check, Command, Job, Search, Verify},
    audit, convert, explore,
    failure::Failure,
    input::{self, Inputs},
    interpret, ledger,
    output::{Destination, Output},
    report::{self, Page},
    review::{self, Standing},
    simulate, solve, studio, terminal,
    watch::Watch,
};

pub(crate) fn run(args: &Args) -> Result<Conclusion, Failure> {
    match dispatch(args) {
        Err(Failure::Stopped(stop)) => {
            let json = report::unread_json(&args.command, stop);
            show(args, &json, |page| report::unread(page, stop)).map(|()| Conclusion::Undecided)
        }
        ended => ended,
    }
}

fn dispatch(args: &Args) -> Result<Conclusion, Failure> {
    match &args.command {
        Command::Audit(flags) => audit::run(args, flags),
        Command::Search(flags) => search(args, flags),
        Command::Explore(flags) => explore::run(args, flags),
        Command::Solve(flags) => solve::run(args, flags),
        Command::Simulate(flags) => simulate::run(args, flags),
        Command::Convert(flags) => convert::run(args, flags),
        Command::Interpret(flags) => interpret::run(args, flags),
        Command::Studio(flags) => studio::run(args, flags),
        Command::Ledger(command) => ledger::run(args, command),
        Command::Verify(flags) => verify(args, flags),
        Command::Check(flags) => check(args, flags),
        Command::Accept(inputs) => accept::run(args, inputs),
        Command::Review(inputs) => review(args, inputs),
        Command::Schema => {
            terminal::print(&multiagent::rulebook_schema()).map(|()| Conclusion::Clear)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Args::command(), "multiagent", &mut script);
            terminal::print(&String::from_utf8_lossy(&script)).map(|()| Conclusion::Clear)
        }
    }
}

fn search(args: &Args, flags: &Search) -> Result<Conclusion, Failure> {
    let ready = Ready::new(&flags.job, &[])?;
    let mut options =
        SearchOptions::depth(flags.depth).target(ready.target()?).limits(ready.watch.limits());
    let min_gain = flags.min_gain.as_ref().map(|it| ready.amount("--min-gain", it)).transpose()?;
    match &min_gain {
        Some(gain) if *gain <= 0 => return Err(Failure::NoGain),
        Some(gain) => options = options.min_gain(gain),
        None => {}
    }
    if flags.restore {
        options = options.restore();
    }
    let report = multiagent::search(&ready.model, &options)?;
    let standing = ready.finish(|| report.evidence())?;
    let asked = report::Asked { depth: flags.depth, min_gain, restore: flags.restore };
    show(args, &report, |page| report::search(page, &report, &asked, &standing))?;
    Ok(report.conclusion())
}

fn verify(args: &Args, Verify { evidence, limits }: &Verify) -> Result<Conclusion, Failure> {
    let watch = Watch::start(limits);
    let file = watch.file(evidence, Limits::MAX_EVIDENCE_BYTES)?;
    let (path, limits) = (evidence.clone(), watch.limits());
    let report = watch.cover(move || {
        multiagent::verify(file.bytes(), &limits).map_err(|cause| Failure::InFile(path, cause))
    })?;
    drop(watch);
    show(args, &report, |page| report::verify(page, &report))?;
    Ok(report.conclusion())
}

fn check(args: &Args, flags: &Check) -> Result<Conclusion, Failure> {
    let model = input::model(&flags.inputs, input::files(&flags.inputs, Limits::COMMAND_TIME)?)?;
    let (model, standing) = review::look_up(model, flags)?;
    let report = multiagent::check(&model);
    show(args, &report, |page| report::check(page, &model, &report, &standing))?;
    Ok(Conclusion::Clear)
}

fn review(args: &Args, inputs: &Inputs) -> Result<Conclusion, Failure> {
    #[derive(Serialize)]
    struct Recorded<T> {
        #[serde(flatten)]
        report: T,
        review: String,
    }
    let model = input::model(inputs, input::files(inputs, Limits::COMMAND_TIME)?)?.reviewed();
    let sidecar = review::record(&model, inputs)?.display().to_string();
    let recorded = Recorded { report: multiagent::check(&model), review: sidecar };
    show(args, &recorded, |page| report::review(page, &model, &recorded.review))?;
    Ok(Conclusion::Clear)
}

pub(crate) fn show(
    args: &Args,
    report: &impl Serialize,
    write: impl FnOnce(&mut Page),
) -> Result<(), Failure> {
    if args.json {
        return terminal::print_json(report);
    }
    let mut page = Page::new(args.all);
    write(&mut page);
    terminal::print(&page.into_text())
}

/// A job with all of its input checked, so that no work is lost to a slip in a flag.
pub(crate) struct Ready {
    pub(crate) model: Model,
    standing: Standing,
    /// The target that is named, or else the currency, or else the file to blame.
    target: Result<String, PathBuf>,
    evidence: Option<Destination>,
    pub(crate) watch: Watch,
}

impl Ready {
    /// `taken` is every other file that a flag of the command names.
    pub(crate) fn new(job: &Job, taken: &[&Option<PathBuf>]) -> Result<Self, Failure> {
        let inputs = &job.model.inputs;
        let watch = Watch::start(&job.limits);
        let evidence = Destination::of_flag(Output::Evidence, &job.evidence, &inputs.files, taken)?;
        let (model, standing) = review::look_up(watch.model(inputs)?, &job.model)?;
        let target = job.target.as_deref().or(model.currency());
        if let Some(target) = target {
            model.decimals(target).map_err(|it| Failure::InFlag("--target", it))?;
        }
        let target = target.map(str::to_owned).ok_or_else(|| inputs.files[0].clone());
        Ok(Self { model, standing, target, evidence, watch })
    }

    pub(crate) fn target(&self) -> Result<&str, Failure> {
        self.target.as_deref().map_err(|file| Failure::NoTarget(file.clone()))
    }

    pub(crate) fn amount(&self, flag: &'static str, text: &str) -> Result<Amount, Failure> {
        Amount::from_major(text, self.model.decimals(self.target()?)?)
            .map_err(|cause| Failure::InFlag(flag, cause))
    }

    /// Writes the evidence, if any was asked for, and clears the progress from the terminal.
    pub(crate) fn finish(self, evidence: impl FnOnce() -> String) -> Result<Standing, Failure> {
        if let Some(destination) = &self.evidence {
            destination.write(&evidence())?;
        }
        Ok(self.standing)
    }
}
