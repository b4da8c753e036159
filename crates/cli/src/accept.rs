//! `accept`: writing down each name that is left in doubt. No row is ever lost.

use std::io::{self, Write};

use multiagent::{Conclusion, File, Limits, front::Answer};

use crate::{
    failure::Failure,
    flags::Style,
    input::{self, Inputs, Loaded},
    output::Destination,
    show::show,
};

#[derive(Debug, thiserror::Error)]
enum Obstacle {
    #[error("it exists; give it with the other files to add rows to it")]
    NotGiven,
    #[error("only a table on disk can take more rows")]
    Pipe,
}

pub(crate) fn run(style: &Style, inputs: &Inputs) -> Result<Conclusion, Failure> {
    let Loaded { model, files, .. } = input::model(inputs, Limits::COMMAND_TIME)?;
    let answer = Answer::of_accepting(&model, |table: &File| {
        // The table goes in place of the one that it adds to, or else where a review would.
        let extended = model.files().iter().rposition(|old| table.extends(old));
        let beside = || files.reviews()[0].with_file_name(table.name());
        let path = extended.map_or_else(beside, |at| files.paths().swap_remove(at));
        let refuse = |why: Obstacle| Err(Failure::Write(path.clone(), io::Error::other(why)));
        match extended {
            Some(_) if !path.is_file() => return refuse(Obstacle::Pipe),
            None if path.symlink_metadata().is_ok() => return refuse(Obstacle::NotGiven),
            _ => {}
        }
        let destination = Destination::new(&path)?;
        destination.stream(|file| {
            file.write_all(table.bytes()).map_err(|it| destination.unwritable(it))
        })?;
        Ok(path.display().to_string())
    })?;
    show(style, &answer)
}
