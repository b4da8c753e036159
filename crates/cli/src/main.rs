//! The `multiagent` command: files, flags and the terminal around the library.

#![forbid(unsafe_code)]

mod accept;
mod args;
mod audit;
mod commands;
mod convert;
mod explore;
mod failure;
mod html;
mod input;
mod interpret;
mod ledger;
mod memory;
mod output;
mod report;
mod review;
mod simulate;
mod solve;
mod studio;
mod terminal;
mod watch;
mod wording;

use std::{panic, process::ExitCode};

use clap::Parser;
use multiagent::Conclusion;

use crate::{args::Args, failure::Failure};

fn main() -> ExitCode {
    // A usage error comes before there are any parsed flags, and must be JSON too.
    let json = std::env::args_os().take_while(|arg| arg != "--").any(|arg| arg == "--json");
    let ended = match Args::try_parse() {
        Ok(args) => panic::catch_unwind(|| commands::run(&args)).unwrap_or(Err(Failure::Panic)),
        Err(usage) if usage.use_stderr() => Err(Failure::Usage(usage)),
        Err(help) => terminal::print(&help.render().ansi().to_string()).map(|()| Conclusion::Clear),
    };
    ExitCode::from(match ended {
        Ok(Conclusion::Clear) => 0,
        Ok(Conclusion::Finding) => 1,
        Ok(_) => 3,
        Err(failure) => failure.report(json),
    })
}
