//! Mended copies of the input files. No file that exists is ever replaced.

use std::{
    collections::BTreeSet,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use multiagent::MendReport;

use crate::{failure::Failure, terminal};

#[derive(Debug, thiserror::Error)]
enum Obstacle {
    #[error("it exists, and --write-mended never replaces a file; name a new folder")]
    Exists,
    #[error("two inputs have this name, so their copies cannot share a folder")]
    SameName,
    #[error("--write-mended takes a folder, and this is a file")]
    NotFolder,
}

/// Where the copy of each input goes.
pub(super) struct Copies {
    folder: PathBuf,
    paths: Vec<PathBuf>,
}

impl Copies {
    pub(super) fn new(folder: &Path, inputs: &[PathBuf]) -> Result<Self, Failure> {
        let refuse =
            |path: &Path, why| Failure::Write(path.to_owned(), io::Error::other::<Obstacle>(why));
        if folder.exists() && !folder.is_dir() {
            return Err(refuse(folder, Obstacle::NotFolder));
        }
        let paths: Vec<_> =
            inputs.iter().map(|it| folder.join(it.file_name().unwrap_or_default())).collect();
        let mut seen = BTreeSet::new();
        for path in &paths {
            if path.symlink_metadata().is_ok() {
                return Err(refuse(path, Obstacle::Exists));
            } else if !seen.insert(path) {
                return Err(refuse(path, Obstacle::SameName));
            }
        }
        Ok(Self { folder: folder.to_owned(), paths })
    }

    /// Writes every copy or none, since some of them would read as another model.
    pub(super) fn write(&self, mend: Option<&MendReport>) -> Result<(), Failure> {
        let Some(mend) = mend else {
            terminal::complain("No price was changed, so --write-mended wrote nothing.\n");
            return Ok(());
        };
        fs::create_dir_all(&self.folder).map_err(|it| Failure::Write(self.folder.clone(), it))?;
        let mut made = Vec::new();
        for (path, file) in self.paths.iter().zip(mend.files()) {
            let written = fs::File::create_new(path).and_then(|mut copy| {
                made.push(path);
                copy.write_all(file.bytes())?;
                copy.sync_all()
            });
            if let Err(cause) = written {
                made.iter().for_each(|path| _ = fs::remove_file(path));
                return Err(Failure::Write(path.clone(), cause));
            }
        }
        if mend.changes().iter().any(|it| it.fix().cell().is_some_and(|cell| cell.contains('!'))) {
            terminal::complain(
                "Formulas in the copy keep their old values. If any reads a changed price, open \
                 the copy, recalculate, save, and audit it again.\n",
            );
        }
        Ok(())
    }
}
