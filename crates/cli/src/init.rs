//! `init`: a project file for a folder. No file that exists is ever replaced.

use std::{
    io,
    path::{Path, PathBuf},
};

use multiagent::{
    Conclusion, Limits,
    front::{Answer, LocalDisk, NewProject, Reading},
};

use crate::{
    failure::Failure,
    flags::Style,
    input::{self, Inputs},
    output::create_all,
    show::show,
};

#[derive(Debug, clap::Args)]
pub(crate) struct Init {
    /// The folder of the game or the server
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Leave out the files and folders that match, as in "old/**". It may be repeated
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Debug, thiserror::Error)]
enum Obstacle {
    #[error("it exists, and `init` never replaces a file; `multiagent check` says what it reads")]
    Exists,
    #[error("`init` takes a folder that exists")]
    NotFolder,
}

pub(crate) fn run(
    style: &Style,
    Init { folder, exclude, reading }: &Init,
) -> Result<Conclusion, Failure> {
    let refuse =
        |path: &Path, why: Obstacle| Failure::Write(path.to_owned(), io::Error::other(why));
    let path = NewProject::path(folder);
    if !folder.is_dir() {
        return Err(refuse(&path, Obstacle::NotFolder));
    } else if path.symlink_metadata().is_ok() {
        return Err(refuse(&path, Obstacle::Exists));
    }
    let (new, files) = NewProject::new(folder, exclude, reading, &LocalDisk)?;
    let known = new.is_known().then(|| input::model_of(files, reading)).transpose()?;
    create_all(new.files().iter().map(|(path, text)| (path.clone(), text.as_bytes())))?;
    let project = Inputs { files: vec![path], reading: Reading::default() };
    let model = match known.map_or_else(|| input::model(&project, Limits::COMMAND_TIME), Ok) {
        Ok(loaded) => Ok(loaded.model),
        Err(Failure::Library(error)) => Err(error),
        Err(failure) => return Err(failure),
    };
    show(style, &Answer::of_new_project(new, model))
}
