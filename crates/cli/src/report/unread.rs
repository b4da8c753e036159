//! The report of a run that was stopped before it had read its input.

use multiagent::{Conclusion, Stop};
use serde_json::{Value, json};

use super::{Page, stopped};
use crate::args::Command;

pub(crate) fn unread(page: &mut Page, stop: Stop) {
    page.headline(Conclusion::Undecided, "Undecided: the input was not worked through to its end.");
    stopped(page, Some(stop));
    page.gap();
    page.line("Nothing is known of it, and no file was written.");
}

/// What every report opens with, and the field that holds the command's answer.
pub(crate) fn unread_json(command: &Command, stop: Stop) -> Value {
    let mut report = json!({
        "schemaVersion": 1,
        "engine": concat!("multiagent ", env!("CARGO_PKG_VERSION")),
        "version": null,
        "stop": stop,
        "conclusion": Conclusion::Undecided,
    });
    match command {
        Command::Audit(_) => (report["verdict"], report["loops"]) = (json!("unknown"), json!([])),
        Command::Search(_) | Command::Solve(_) => report["outcome"] = json!("stopped"),
        Command::Explore(_) => report["complete"] = json!(false),
        Command::Simulate(_) => report["runs"] = json!(0),
        Command::Verify(_) => report["valid"] = json!(false),
        _ => {}
    }
    report
}
