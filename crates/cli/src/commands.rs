//! Each command, from its flags to its conclusion.

use clap::CommandFactory;
use multiagent::{
    Conclusion, Limits,
    front::{Answer, Bytes, Detail, Job, PageOptions, Request, Setting, Spelling, draw},
};
use tracing_subscriber::fmt::{format::FmtSpan, time};

use crate::{
    accept,
    args::{Args, Check, Command, Verify},
    audit, convert,
    failure::Failure,
    input::{self, Inputs},
    interpret,
    job::{Paths, Run},
    ledger, review, simulate, solve, studio, terminal,
    watch::Watch,
};

/// `name` is that of the command, as it was typed.
pub(crate) fn run(args: &Args, name: &str) -> Result<Conclusion, Failure> {
    if args.verbose {
        let log = tracing_subscriber::fmt().with_writer(std::io::stderr).with_timer(time::uptime());
        let log = log.with_span_events(FmtSpan::NEW | FmtSpan::CLOSE);
        log.with_level(false).with_target(false).init();
    }
    match dispatch(args) {
        Err(Failure::Stopped(stop)) => show(args, &Answer::unread(name, stop)),
        ended => ended,
    }
}

fn dispatch(args: &Args) -> Result<Conclusion, Failure> {
    match &args.command {
        Command::Audit(flags) => audit::run(args, flags),
        Command::Search(flags) => Run::of_job(args, &flags.job, Paths::default())?
            .finish(Job::Search(flags.options.clone())),
        Command::Explore(flags) => Run::of_job(args, &flags.job, Paths::default())?
            .finish(Job::Explore(flags.options.clone())),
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

fn verify(args: &Args, Verify { evidence, limits }: &Verify) -> Result<Conclusion, Failure> {
    let watch = Watch::start(limits);
    let request =
        Request::of(Job::Verify(Bytes(watch.file(evidence, Limits::MAX_EVIDENCE_BYTES)?)));
    let (path, limits) = (evidence.clone(), watch.limits());
    let answer = watch.cover(move || {
        Answer::new(None, &request, &limits).map_err(|cause| Failure::InFile(path, cause))
    })?;
    drop(watch);
    show(args, &answer)
}

fn check(args: &Args, flags: &Check) -> Result<Conclusion, Failure> {
    let (model, _) = input::model(&flags.inputs, Limits::COMMAND_TIME)?;
    let (model, page) = review::look_up(model, flags)?;
    show_with(args, &Answer::new(Some(&model), &Request::of(Job::Check), &Limits::new())?, page)
}

fn review(args: &Args, inputs: &Inputs) -> Result<Conclusion, Failure> {
    let model = input::model(inputs, Limits::COMMAND_TIME)?.0.reviewed();
    let file = review::record(&model, inputs)?;
    show(args, &Answer::of_review(&model, file.display().to_string()))
}

/// Prints an answer that says nothing of a review.
pub(crate) fn show(args: &Args, answer: &Answer) -> Result<Conclusion, Failure> {
    let spelling = Spelling([(Setting::Review, "`multiagent review`".to_owned())].into());
    show_with(args, answer, PageOptions { spelling, ..PageOptions::default() })
}

pub(crate) fn show_with(
    args: &Args,
    answer: &Answer,
    page: PageOptions,
) -> Result<Conclusion, Failure> {
    let detail = if args.all { Detail::All } else { Detail::Brief };
    if args.json {
        terminal::print_json(answer)?;
    } else {
        terminal::print(&draw::text(&answer.page(&PageOptions { detail, ..page }), true))?;
    }
    Ok(answer.conclusion())
}
