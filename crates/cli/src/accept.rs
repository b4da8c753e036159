//! `accept`: writing down each name that tables leave in doubt. No row is ever lost.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use multiagent::{CheckReport, Conclusion, File, Limits};
use serde::Serialize;

use crate::{
    args::Args,
    commands::show,
    failure::Failure,
    input::{self, Inputs},
    output::Destination,
    report,
};

#[derive(Debug, thiserror::Error)]
enum Obstacle {
    #[error("it exists; give it with the other files to add rows to it")]
    NotGiven,
    #[error("only a table on disk can take more rows")]
    Pipe,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    model: CheckReport,
    /// The file that was written.
    accepted: Option<String>,
}

pub(crate) fn run(args: &Args, inputs: &Inputs) -> Result<Conclusion, Failure> {
    let mut files = input::files(inputs, Limits::COMMAND_TIME)?;
    let before = input::model(inputs, files.clone())?;
    let (mut after, mut written) = (before.clone(), None);
    if let Some(table) = before.accepting_names() {
        let path = place(&table, &mut files, inputs)?;
        after = input::model(inputs, files)?;
        let destination = Destination::new(&path)?;
        let fill = |file: &mut std::fs::File| file.write_all(table.bytes());
        destination.stream(|file| fill(file).map_err(|cause| destination.unwritable(cause)))?;
        written = Some(path.display().to_string());
    }
    let report = Report { model: multiagent::check(&after), accepted: written };
    show(args, &report, |page| {
        report::accepted(page, &before, &after, report.accepted.as_deref())
    })?;
    Ok(Conclusion::Clear)
}

/// Puts the table among the files, in place of the one that it adds to, and says where it goes.
fn place(table: &File, files: &mut Vec<File>, inputs: &Inputs) -> Result<PathBuf, Failure> {
    let refuse = |path, why: Obstacle| Err(Failure::Write(path, io::Error::other(why)));
    let is_extended =
        |old: &File| old.name() == table.name() && table.bytes().starts_with(old.bytes());
    if let Some(at) = files.iter().rposition(is_extended) {
        let path = inputs.files[at].clone();
        files[at] = table.clone();
        return if path.is_file() { Ok(path) } else { refuse(path, Obstacle::Pipe) };
    }
    let path = inputs.files[0].with_file_name(table.name());
    files.push(table.clone());
    if path.symlink_metadata().is_ok() { refuse(path, Obstacle::NotGiven) } else { Ok(path) }
}
