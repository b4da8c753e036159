//! Writing a file whole or not at all, and never over one that the same flag did not write.

mod kind;

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use multiagent::{File, Limits};
use tempfile::NamedTempFile;

pub(crate) use self::kind::Output;
use crate::{failure::Failure, input};

/// A path that could be written when it was checked.
pub(crate) struct Destination {
    named: PathBuf,
    /// The file that is replaced, behind any link. A pipe or a device is written in place.
    file: Option<PathBuf>,
}

impl Destination {
    /// Where a flag writes, if it is given. `taken` is what the command's other flags name.
    pub(crate) fn of_flag(
        output: Output,
        path: &Option<PathBuf>,
        inputs: &[PathBuf],
        taken: &[&Option<PathBuf>],
    ) -> Result<Option<Self>, Failure> {
        let Some(path) = path else { return Ok(None) };
        if taken.iter().copied().flatten().any(|other| is_same_place(path, other)) {
            return Err(Failure::NamedTwice(output.flag(), path.to_owned()));
        }
        Self::replacing(output.flag(), path, inputs, |path| output.wrote(path)).map(Some)
    }

    /// Where `-o` writes a model. `is_own` knows one that the command wrote, from its bytes.
    pub(crate) fn of_model(
        path: &Path,
        inputs: &[PathBuf],
        is_own: impl FnOnce(File) -> bool,
    ) -> Result<Self, Failure> {
        Self::replacing("--output", path, inputs, |path| {
            input::file(path, Limits::MAX_FILE_BYTES, Duration::ZERO).is_ok_and(is_own)
        })
    }

    fn replacing(
        flag: &'static str,
        path: &Path,
        inputs: &[PathBuf],
        is_own: impl FnOnce(&Path) -> bool,
    ) -> Result<Self, Failure> {
        // An empty file, as `mktemp` makes one, holds nothing to lose.
        let has_contents = fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() > 0);
        if is_one_of(path, inputs) {
            Err(Failure::OverwriteInput(flag, path.to_owned()))
        } else if has_contents && !is_own(path) {
            Err(Failure::Overwrite(flag, path.to_owned()))
        } else {
            Self::new(path)
        }
    }

    /// A file that is new, or that the caller has read and writes again with more in it.
    pub(crate) fn new(path: &Path) -> Result<Self, Failure> {
        let named = path.to_owned();
        let unwritable = |cause| Failure::Write(path.to_owned(), cause);
        let file = match fs::metadata(path) {
            Ok(found) if found.is_dir() => return Err(Failure::Folder(named)),
            Ok(found) if !found.is_file() => return Ok(Self { named, file: None }),
            Ok(found) if found.permissions().readonly() => {
                return Err(unwritable(io::ErrorKind::PermissionDenied.into()));
            }
            Ok(_) => fs::canonicalize(path).map_err(unwritable)?,
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(unwritable(cause)),
            Err(_) if path.to_string_lossy().ends_with(std::path::is_separator) => {
                return Err(Failure::Folder(named));
            }
            Err(_) => std::path::absolute(path).map_err(unwritable)?,
        };
        // The trial file is gone at once, so a run that is killed leaves nothing behind.
        draft_of(&file).map_err(unwritable)?;
        Ok(Self { named, file: Some(file) })
    }

    pub(crate) fn write(&self, text: &str) -> Result<(), Failure> {
        self.stream(|file| file.write_all(text.as_bytes()).map_err(|it| self.unwritable(it)))
    }

    /// Writes piece by piece. The old file stays until `fill` has succeeded.
    pub(crate) fn stream<T>(
        &self,
        fill: impl FnOnce(&mut fs::File) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let unwritable = |cause| self.unwritable(cause);
        let Some(file) = &self.file else {
            return fill(&mut fs::File::create(&self.named).map_err(unwritable)?);
        };
        let mut draft = draft_of(file).map_err(unwritable)?;
        if let Ok(old) = fs::metadata(file) {
            draft.as_file().set_permissions(old.permissions()).map_err(unwritable)?;
        }
        let filled = fill(draft.as_file_mut())?;
        draft.as_file().sync_all().map_err(unwritable)?;
        draft.persist(file).map_err(|it| unwritable(it.error))?;
        Ok(filled)
    }

    pub(crate) fn unwritable(&self, cause: io::Error) -> Failure {
        Failure::Write(self.named.clone(), cause)
    }
}

/// Whether a path leads to one of some files on disk, by any name or link.
fn is_one_of(path: &Path, files: &[PathBuf]) -> bool {
    let is_it = |it: &PathBuf| it.is_file() && same_file::is_same_file(it, path).unwrap_or(false);
    path.is_file() && files.iter().any(is_it)
}

/// Whether two paths lead to one file, which need not exist yet.
fn is_same_place(one: &Path, other: &Path) -> bool {
    let place = |path: &Path| {
        fs::canonicalize(path).ok().or_else(|| {
            let path = std::path::absolute(path).ok()?;
            Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?))
        })
    };
    one == other || place(one).is_some_and(|it| Some(it) == place(other))
}

/// A new file beside another, with the permissions of any new file rather than private ones.
fn draft_of(file: &Path) -> io::Result<NamedTempFile> {
    let folder = file.parent().ok_or(io::ErrorKind::InvalidInput)?;
    tempfile::Builder::new().prefix(".multiagent-").make_in(folder, |it| fs::File::create_new(it))
}

/// Makes every one of some new files, with their folders, or else none of them.
pub(crate) fn create_all<'a>(
    files: impl Iterator<Item = (PathBuf, &'a [u8])>,
) -> Result<(), Failure> {
    let mut made = Vec::new();
    for (path, bytes) in files {
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        let written = folder.and_then(|()| fs::File::create_new(&path)).and_then(|mut file| {
            made.push(path.clone());
            file.write_all(bytes)
        });
        if let Err(cause) = written {
            made.iter().for_each(|path| _ = fs::remove_file(path));
            return Err(Failure::Write(path, cause));
        }
    }
    Ok(())
}
