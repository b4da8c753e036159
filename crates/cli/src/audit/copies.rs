//! Mended copies of the input files. No file that exists is ever replaced.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use multiagent::{
    File, MendReport,
    front::{Files, LocalDisk},
};

use crate::{failure::Failure, output::create_all, terminal};

#[derive(Debug, thiserror::Error)]
enum Obstacle {
    #[error("it exists, and --write-mended never replaces a file; name a new folder")]
    Exists,
    #[error("--write-mended takes a folder, and this is a file")]
    NotFolder,
}

/// A folder in which no copy would take the place of a file, when it was checked.
pub(super) struct Copies(PathBuf);

impl Copies {
    pub(super) fn new(folder: &Path, files: &Files) -> Result<Self, Failure> {
        let refuse = |path, why: Obstacle| Err(Failure::Write(path, io::Error::other(why)));
        if folder.exists() && !folder.is_dir() {
            return refuse(folder.to_owned(), Obstacle::NotFolder);
        }
        let mut paths = files.places_of_copies()?.into_iter().flatten().map(|it| folder.join(it));
        match paths.find(|path| path.symlink_metadata().is_ok()) {
            Some(path) => refuse(path, Obstacle::Exists),
            None => Ok(Self(folder.to_owned())),
        }
    }

    /// Writes every copy or none, since some of them would read as another model.
    pub(super) fn write(
        &self,
        files: &Files,
        mend: Option<&MendReport>,
        baseline: Option<File>,
    ) -> Result<(), Failure> {
        let Some(mend) = mend else {
            terminal::complain("No number was changed, so --write-mended wrote nothing.\n");
            return Ok(());
        };
        let mut copies = files.copies(mend, baseline, &LocalDisk)?;
        // A folder that has other files in it must not be passed over.
        let is_new = !fs::read_dir(&self.0).is_ok_and(|mut entries| entries.next().is_some());
        let real = fs::create_dir_all(&self.0).and_then(|()| fs::canonicalize(&self.0));
        let real = real.map_err(|cause| Failure::Write(self.0.clone(), cause))?;
        let mark = files.mark_of_copies(&real).filter(|_| is_new);
        copies.extend(mark.map(|mark| (mark.name().into(), mark)));
        create_all(copies.iter().map(|(place, file)| (self.0.join(place), file.bytes())))
    }
}
