//! Mended or tuned copies of the input files. No file that exists is ever replaced.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use multiagent::{
    File, Model,
    front::{Files, LocalDisk},
};

use crate::{failure::Failure, output::create_all, terminal};

#[derive(Debug, thiserror::Error)]
enum Obstacle {
    #[error("it exists, and {0} never replaces a file; name a new folder")]
    Exists(&'static str),
    #[error("{0} takes a folder, and this is a file")]
    NotFolder(&'static str),
}

/// A folder in which no copy would take the place of a file, when it was checked.
pub(crate) struct Copies {
    /// The flag that has named it.
    flag: &'static str,
    folder: PathBuf,
}

impl Copies {
    pub(crate) fn new(flag: &'static str, folder: &Path, files: &Files) -> Result<Self, Failure> {
        let refuse = |path, why: Obstacle| Err(Failure::Write(path, io::Error::other(why)));
        if folder.exists() && !folder.is_dir() {
            return refuse(folder.to_owned(), Obstacle::NotFolder(flag));
        }
        let mut paths = files.places_of_copies()?.into_iter().flatten().map(|it| folder.join(it));
        match paths.find(|path| path.symlink_metadata().is_ok()) {
            Some(path) => refuse(path, Obstacle::Exists(flag)),
            None => Ok(Self { flag, folder: folder.to_owned() }),
        }
    }

    /// Writes every copy or none, since some of them would read as another model.
    pub(crate) fn write(
        &self,
        files: &Files,
        changed: Option<&Model>,
        baseline: Option<File>,
    ) -> Result<(), Failure> {
        let Some(changed) = changed else {
            terminal::complain(&format!(
                "No number was changed, so {} wrote nothing.\n",
                self.flag
            ));
            return Ok(());
        };
        let mut copies = files.copies(changed, baseline, &LocalDisk)?;
        // A folder that has other files in it must not be passed over.
        let is_new = !fs::read_dir(&self.folder).is_ok_and(|mut entries| entries.next().is_some());
        let real = fs::create_dir_all(&self.folder).and_then(|()| fs::canonicalize(&self.folder));
        let real = real.map_err(|cause| Failure::Write(self.folder.clone(), cause))?;
        let mark = files.mark_of_copies(&real).filter(|_| is_new);
        copies.extend(mark.map(|mark| (mark.name().into(), mark)));
        create_all(copies.iter().map(|(place, file)| (self.folder.join(place), file.bytes())))
    }
}
