//! Mended copies of the input files. No file that exists is ever replaced.

use std::{
    collections::BTreeSet,
    fs,
    io::{self, Write},
    path::{Component, Path, PathBuf},
};

use multiagent::{File, MendReport};

use crate::{failure::Failure, terminal};

#[derive(Debug, thiserror::Error)]
enum Obstacle {
    #[error("it exists, and --write-mended never replaces a file; name a new folder")]
    Exists,
    #[error("two inputs have this name, so their copies cannot share a folder")]
    SameName,
    #[error("--write-mended takes a folder, and this is a file")]
    NotFolder,
    #[error(
        "the model names this table by a path that leaves its folder, so no copy could find it"
    )]
    TableOutside,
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

    /// The copies, and the tables that they name from their own folder, each with its place.
    fn with_tables(&self, mend: &MendReport) -> Result<Vec<(PathBuf, File)>, Failure> {
        let mut copies: Vec<_> = self.paths.iter().cloned().zip(mend.files()).collect();
        for table in mend.tables()? {
            let (written, refuse) = (Path::new(table.name()), |path: &Path, why: Obstacle| {
                Err(Failure::Write(path.to_owned(), io::Error::other(why)))
            });
            // A copy reads a table at an absolute path where it lies, which does only if it is unchanged.
            if written.is_absolute() && fs::read(written).is_ok_and(|old| old == table.bytes()) {
                continue;
            } else if written.is_absolute()
                || written.components().any(|part| part == Component::ParentDir)
            {
                return refuse(written, Obstacle::TableOutside);
            }
            let path = self.folder.join(written);
            match copies.iter().find(|(taken, _)| *taken == path) {
                Some((_, other)) if other.bytes() == table.bytes() => {}
                Some(_) => return refuse(&path, Obstacle::SameName),
                None => copies.push((path, table)),
            }
        }
        Ok(copies)
    }

    /// Writes every copy or none, since some of them would read as another model.
    pub(super) fn write(&self, mend: Option<&MendReport>) -> Result<(), Failure> {
        let Some(mend) = mend else {
            terminal::complain("No number was changed, so --write-mended wrote nothing.\n");
            return Ok(());
        };
        let (copies, mut made) = (self.with_tables(mend)?, Vec::new());
        for (path, file) in &copies {
            let folder = fs::create_dir_all(path.parent().unwrap_or(&self.folder));
            let written = folder.and_then(|()| fs::File::create_new(path)).and_then(|mut copy| {
                made.push(path);
                copy.write_all(file.bytes())?;
                copy.sync_all()
            });
            if let Err(cause) = written {
                made.iter().for_each(|path| _ = fs::remove_file(path));
                return Err(Failure::Write(path.clone(), cause));
            }
        }
        Ok(())
    }
}
